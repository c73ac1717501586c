from typing import Any
from uuid import UUID

import msgspec
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import access
from battles.access import find_battle
from battles.doctrine.selectors import doctrines_in_force, require_instructs
from battles.doctrine.services import doctrine_leave, doctrine_withdraw
from battles.models import Battle
from core.documents import document_response
from core.endpoints import validated
from rules.engine.doctrine import TO_THE_LAST, USUAL_DOCTRINE, Boldness, Doctrine, Spending


class DoctrineSerializer(serializers.Serializer[Any]):
    boldness = serializers.ChoiceField([*map(str, Boldness)], default=str(USUAL_DOCTRINE.boldness))
    break_off_at = serializers.IntegerField(
        min_value=1,
        max_value=TO_THE_LAST,
        default=USUAL_DOCTRINE.break_off_at,
        help_text="The percentage of its points lost. At 100 it never breaks off.",
    )
    ammunition = serializers.ChoiceField(
        [*map(str, Spending)], default=str(USUAL_DOCTRINE.ammunition)
    )
    spared = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Units, by their keys in battle."
    )


def doctrine_sent(request: Request) -> Doctrine:
    sent = validated(DoctrineSerializer, request)
    return msgspec.convert(sent, Doctrine)


class SideDoctrine(APIView):
    @extend_schema(responses=DoctrineSerializer)
    def get(self, request: Request, uuid: UUID, side: str) -> Response:
        """What the computer would follow if it commanded your side in this battle."""
        return _in_force(_battle(request, uuid, side), side)

    @extend_schema(request=DoctrineSerializer, responses=DoctrineSerializer)
    def put(self, request: Request, uuid: UUID, side: str) -> Response:
        """Leave a doctrine for this battle alone."""
        battle = _battle(request, uuid, side)
        doctrine_leave(battle, side, doctrine_sent(request), by=access.signed_in(request))
        return _in_force(battle, side)

    @extend_schema(responses={200: DoctrineSerializer})
    def delete(self, request: Request, uuid: UUID, side: str) -> Response:
        """Go back to the faction's doctrine, or the usual one."""
        battle = _battle(request, uuid, side)
        doctrine_withdraw(battle, side)
        return _in_force(battle, side)


def _battle(request: Request, uuid: UUID, side: str) -> Battle:
    battle, standing = find_battle(request, uuid)
    require_instructs(battle, standing, side)
    return battle


def _in_force(battle: Battle, side: str) -> Response:
    return document_response(doctrines_in_force(battle, [side])[side])
