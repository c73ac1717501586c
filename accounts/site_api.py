"""The API for invitations, and for the administrator's care of people."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import invitations, passwords, services
from accounts.access import require_administrator, signed_in
from accounts.models import Invitation, User
from accounts.site_views import link_to
from core.endpoints import validated, validated_query


class KeptInvitationSerializer(serializers.ModelSerializer[Invitation]):
    url = serializers.SerializerMethodField()
    state = serializers.SerializerMethodField(help_text="open, used, expired or revoked")
    uses = serializers.IntegerField()

    class Meta:
        model = Invitation
        fields = ["uuid", "offer", "url", "state", "single_use", "uses", "expires_at"]

    def get_url(self, invitation: Invitation) -> str:
        return link_to(self.context["request"], invitation.get_absolute_url())

    def get_state(self, invitation: Invitation) -> str:
        return invitations.invitation_state(invitation)


class SiteInvitationSerializer(serializers.Serializer[Any]):
    days = serializers.IntegerField(
        min_value=1, max_value=invitations.MOST_DAYS, default=invitations.LIFETIME.days
    )
    single_use = serializers.BooleanField(default=True)


class SignUpPolicySerializer(serializers.Serializer[Any]):
    invitation_only = serializers.BooleanField()


class SitePersonSerializer(serializers.ModelSerializer[User]):
    is_administrator = serializers.BooleanField(source="is_staff")
    can_sign_in = serializers.BooleanField(source="has_usable_password")
    signed_in_at = serializers.DateTimeField(source="last_login", allow_null=True)

    class Meta:
        model = User
        fields = [
            *("uuid", "username", "display_name"),
            *("is_administrator", "can_sign_in", "signed_in_at"),
        ]


class SiteRoleSerializer(serializers.Serializer[Any]):
    is_administrator = serializers.BooleanField(source="is_staff")


class PeopleFilterSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(default="", allow_blank=True, help_text="Part of a name.")


class PasswordLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="It works once, for a day.")


class Invitations(generics.ListAPIView[Invitation]):
    """The invitations that you have made, newest first."""

    queryset = Invitation.objects.none()
    serializer_class = KeptInvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.invitations_kept_by(signed_in(self.request))

    @extend_schema(request=SiteInvitationSerializer, responses={201: KeptInvitationSerializer})
    def post(self, request: Request) -> Response:
        """Invite someone to the site. For administrators."""
        user = require_administrator(signed_in(request))
        made = invitations.site_invite(user, **validated(SiteInvitationSerializer, request))
        shown = self.get_serializer(self.get_queryset().get(pk=made.pk))
        return Response(shown.data, status.HTTP_201_CREATED)


class InvitationRevoke(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Revoke an invitation."""
        kept = invitations.invitations_kept_by(signed_in(request))
        invitations.invitation_revoke(get_object_or_404(kept, uuid=uuid))
        return Response(status=status.HTTP_204_NO_CONTENT)


class SignUp(APIView):
    serializer_class = SignUpPolicySerializer

    def get(self, request: Request) -> Response:
        """Who may sign up. For administrators."""
        require_administrator(signed_in(request))
        return Response({"invitation_only": services.is_invitation_only()})

    def put(self, request: Request) -> Response:
        """Open or close sign-up. For administrators."""
        require_administrator(signed_in(request))
        services.door_set(**validated(SignUpPolicySerializer, request))
        return self.get(request)


@extend_schema(parameters=[PeopleFilterSerializer])
class People(generics.ListAPIView[User]):
    """Everyone with an account. For administrators."""

    queryset = User.objects.none()
    serializer_class = SitePersonSerializer

    def get_queryset(self) -> QuerySet[User]:
        require_administrator(signed_in(self.request))
        return services.people(validated_query(PeopleFilterSerializer, self.request)["q"])


class Person(APIView):
    @extend_schema(request=SiteRoleSerializer, responses=SitePersonSerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Make or unmake an administrator. For administrators."""
        require_administrator(signed_in(request))
        user = get_object_or_404(services.people(), uuid=uuid)
        services.administrator_set(user, **validated(SiteRoleSerializer, request))
        return Response(SitePersonSerializer(user).data)


class PasswordLink(APIView):
    @extend_schema(request=None, responses=PasswordLinkSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Make a link by which this person sets a password. For administrators."""
        administrator = require_administrator(signed_in(request))
        user = get_object_or_404(services.people(), uuid=uuid)
        path = passwords.password_link_issue(user, by=administrator)
        return Response({"url": link_to(request, path)})
