"""The API for one's own account."""

from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import invitations, leaving, passwords, services
from accounts.access import signed_in
from accounts.models import ApiToken, Invitation, User
from core.endpoints import validated
from core.time_zones import known_time_zone


class MeSerializer(serializers.ModelSerializer[User]):
    is_administrator = serializers.BooleanField(source="is_staff", read_only=True)

    class Meta:
        model = User
        fields = ["uuid", "username", "display_name", "time_zone", "is_administrator"]
        read_only_fields = ["username"]

    def validate_time_zone(self, zone: str) -> str:
        return known_time_zone(zone)


class ApiTokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["uuid", "name", "read_only", "created_at"]
        read_only_fields = ["created_at"]


class NewApiTokenSerializer(serializers.Serializer[Any]):
    token = ApiTokenSerializer()
    secret = serializers.CharField(help_text="Shown this once.")


class InvitationAcceptedSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="The page of what was joined.")


class PasswordChangeSerializer(serializers.Serializer[Any]):
    old_password = serializers.CharField(trim_whitespace=False)
    new_password = serializers.CharField(trim_whitespace=False, validators=[validate_password])


class SuccessorSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField()
    name = serializers.CharField(source="__str__")


class OfficeSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    title = serializers.CharField()
    candidates = SuccessorSerializer(many=True)


class LeaveSiteSerializer(serializers.Serializer[Any]):
    password = serializers.CharField(trim_whitespace=False)
    keep_name = serializers.BooleanField(default=True)
    successors = serializers.DictField(
        child=serializers.UUIDField(), default=dict, help_text="By the key of each office."
    )


class Me(APIView):
    serializer_class = MeSerializer

    def get(self, request: Request) -> Response:
        """Who you are signed in as."""
        return Response(MeSerializer(signed_in(request)).data)

    def patch(self, request: Request) -> Response:
        """Change your name or time zone."""
        changes = MeSerializer(signed_in(request), data=request.data, partial=True)
        changes.is_valid(raise_exception=True)
        services.profile_update(signed_in(request), **changes.validated_data)
        return self.get(request)


class Tokens(generics.ListAPIView[ApiToken]):
    """Your personal API tokens."""

    queryset = ApiToken.objects.none()
    serializer_class = ApiTokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return signed_in(self.request).api_tokens.all()

    @extend_schema(responses={201: NewApiTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a personal API token."""
        wanted = validated(ApiTokenSerializer, request)
        token, secret = services.token_create(signed_in(request), **wanted)
        made = NewApiTokenSerializer({"token": token, "secret": secret})
        return Response(made.data, status.HTTP_201_CREATED, headers={"Cache-Control": "no-store"})


class Token(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: str) -> Response:
        """Revoke a personal API token."""
        services.token_revoke(get_object_or_404(signed_in(request).api_tokens, uuid=uuid))
        return Response(status=status.HTTP_204_NO_CONTENT)


class InvitationAccept(APIView):
    @extend_schema(request=None, responses=InvitationAcceptedSerializer)
    def post(self, request: Request, token: str) -> Response:
        """Accept an invitation, named by the last part of its link."""
        invitation = get_object_or_404(Invitation, token=token)
        return Response({"url": invitations.invitation_accept(invitation, signed_in(request))})


class Password(APIView):
    @extend_schema(request=PasswordChangeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password. Every browser is signed out."""
        asked = validated(PasswordChangeSerializer, request)
        old, new = asked["old_password"], asked["new_password"]
        passwords.password_change(signed_in(request), old=old, new=new)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Leave(APIView):
    @extend_schema(responses=OfficeSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The offices that you must hand on in order to leave."""
        return Response(OfficeSerializer(leaving.offices_of(signed_in(request)), many=True).data)

    @extend_schema(request=LeaveSiteSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Close your account for good."""
        asked = validated(LeaveSiteSerializer, request)
        leaving.account_leave(signed_in(request), **asked)
        return Response(status=status.HTTP_204_NO_CONTENT)
