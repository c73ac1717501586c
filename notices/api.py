"""The API for one's inbox and e-mail."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, permissions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from accounts.throttle import address_of
from core.endpoints import validated, validated_query
from notices import postbox
from notices.models import Kind, Notice
from notices.services import notices_read


class InboxNoticeSerializer(serializers.ModelSerializer[Notice]):
    class Meta:
        model = Notice
        fields = [
            *("uuid", "kind", "about", "title", "body", "url"),
            *("due_at", "created_at", "read_at", "mail"),
        ]


class InboxFilterSerializer(serializers.Serializer[Any]):
    unread = serializers.BooleanField(default=False, help_text="Only what has not been read.")
    kind = serializers.ChoiceField(Kind.choices, required=False)


class EmailKindsSerializer(serializers.Serializer[Any]):
    kinds = serializers.ListField(child=serializers.ChoiceField(Kind.choices), max_length=50)


class EmailSettingsSerializer(EmailKindsSerializer):
    address = serializers.CharField(allow_blank=True)
    new_address = serializers.CharField(allow_blank=True, help_text="Not yet confirmed.")
    trouble = serializers.CharField(allow_blank=True, help_text="The mail server's last refusal.")


class EmailAddressSerializer(serializers.Serializer[Any]):
    address = serializers.EmailField(allow_blank=True, max_length=254)
    password = serializers.CharField(trim_whitespace=False)


class ForgottenPasswordSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=254, help_text="A username or an e-mail address.")


@extend_schema(parameters=[InboxFilterSerializer])
class Inbox(generics.ListAPIView[Notice]):
    """What you have been told, newest first."""

    queryset = Notice.objects.none()
    serializer_class = InboxNoticeSerializer

    def get_queryset(self) -> QuerySet[Notice]:
        wanted = validated_query(InboxFilterSerializer, self.request)
        notices = signed_in(self.request).notices.all()
        notices = notices.filter(read_at=None) if wanted["unread"] else notices
        return notices.filter(kind=wanted["kind"]) if wanted.get("kind") else notices


class ReadAll(APIView):
    @extend_schema(operation_id="me_notices_read_all", request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Mark every notice as read."""
        notices_read(signed_in(request).notices.all())
        return Response(status=status.HTTP_204_NO_CONTENT)


class Read(APIView):
    @extend_schema(request=None, responses=InboxNoticeSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Mark a notice as read."""
        notices = signed_in(request).notices.filter(uuid=uuid)
        notice = get_object_or_404(notices)
        notices_read(notices)
        notice.refresh_from_db()
        return Response(InboxNoticeSerializer(notice).data)


class Email(APIView):
    @extend_schema(responses=EmailSettingsSerializer)
    def get(self, request: Request) -> Response:
        """Your address, and the kinds of notice that are sent to it."""
        return _email_settings(request)

    @extend_schema(request=EmailKindsSerializer, responses=EmailSettingsSerializer)
    def put(self, request: Request) -> Response:
        """Choose the kinds of notice that are e-mailed."""
        postbox.kinds_choose(signed_in(request), validated(EmailKindsSerializer, request)["kinds"])
        return _email_settings(request)


class Address(APIView):
    @extend_schema(request=EmailAddressSerializer, responses=EmailSettingsSerializer)
    def put(self, request: Request) -> Response:
        """Change your address. It is used once you open the link that is sent to it."""
        postbox.address_set(signed_in(request), **validated(EmailAddressSerializer, request))
        return _email_settings(request)


class Trial(APIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Send yourself a test e-mail."""
        postbox.trial_send(signed_in(request))
        return Response(status=status.HTTP_202_ACCEPTED)


class Forgotten(APIView):
    permission_classes = [permissions.AllowAny]

    @extend_schema(request=ForgottenPasswordSerializer, responses={202: None})
    def post(self, request: Request) -> Response:
        """Ask for a password link by e-mail. The answer is the same for an unknown name."""
        name = validated(ForgottenPasswordSerializer, request)["name"]
        postbox.password_link_ask(name, address=address_of(request))
        return Response(status=status.HTTP_202_ACCEPTED)


def _email_settings(request: Request) -> Response:
    user = signed_in(request)
    box = postbox.postbox_of(user)
    shown = {"address": user.email, "new_address": box.new_address, "trouble": box.trouble}
    return Response(shown | {"kinds": postbox.kinds_wanted(user)})
