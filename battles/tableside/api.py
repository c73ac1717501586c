"""Sharing one phone, for programs. The battle itself is played through its commands."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import access
from battles.access import find_battle, takes_part
from battles.models import Battle
from battles.tableside import services
from core.endpoints import validated


class SharedPhoneSerializer(serializers.Serializer[Any]):
    owner = serializers.CharField(allow_null=True, help_text="The user name of who offers it.")
    guest = serializers.CharField(allow_null=True, help_text="Who has agreed to play on it.")


class PhoneAcceptanceSerializer(serializers.Serializer[Any]):
    owner = serializers.CharField(max_length=40, help_text="The user name of who offers it.")


def _find(request: Request, uuid: UUID) -> Battle:
    battle, standing = find_battle(request, uuid)
    if not takes_part(standing):
        raise PermissionDenied("Only a player or the umpire of this battle may do that.")
    return battle


def _sharing(battle: Battle) -> Response:
    phone = services.shared_phone(battle)
    owner, guest = (phone.owner, phone.guest) if phone else (None, None)
    return Response({"owner": owner and owner.username, "guest": guest and guest.username})


class Phone(APIView):
    @extend_schema(responses=SharedPhoneSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """Whose phone is on offer or shared, if anyone's is."""
        return _sharing(_find(request, uuid))

    @extend_schema(request=None, responses=SharedPhoneSerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Offer your phone to the other side."""
        battle = _find(request, uuid)
        services.phone_offer(battle, access.signed_in(request))
        return _sharing(battle)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Go back to a phone each."""
        services.phone_part(_find(request, uuid), access.signed_in(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class PhoneAcceptance(APIView):
    @extend_schema(request=PhoneAcceptanceSerializer, responses=SharedPhoneSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Let the other side's phone show and command your side."""
        battle = _find(request, uuid)
        asked = validated(PhoneAcceptanceSerializer, request)
        services.phone_accept(battle, access.signed_in(request), **asked)
        return _sharing(battle)
