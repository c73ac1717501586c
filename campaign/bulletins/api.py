"""The umpire's API for the webhook."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Role
from campaign.bulletins import webhook
from campaign.bulletins.models import Webhook
from campaign.war.access import find_campaign
from core.endpoints import validated


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    host = serializers.CharField(read_only=True)

    class Meta:
        model = Webhook
        fields = ["url", "host", "is_stopped", "trouble", "posted_at"]
        read_only_fields = ["is_stopped", "trouble", "posted_at"]
        extra_kwargs = {"url": {"write_only": True}}


class WebhookView(APIView):
    serializer_class = WebhookSerializer

    def get(self, request: Request, slug: str) -> Response:
        """How the campaign's webhook is faring. Its address is never shown."""
        campaign, _ = find_campaign(request, slug, Role.UMPIRE)
        return Response(WebhookSerializer(get_object_or_404(Webhook, campaign=campaign)).data)

    def put(self, request: Request, slug: str) -> Response:
        """Post the campaign's public news to this webhook, beginning with a greeting."""
        campaign, _ = find_campaign(request, slug, Role.UMPIRE)
        asked = validated(WebhookSerializer, request)
        webhook.webhook_set(campaign, asked["url"])
        return self.get(request, slug)

    def delete(self, request: Request, slug: str) -> Response:
        """Forget the webhook."""
        webhook.webhook_remove(find_campaign(request, slug, Role.UMPIRE)[0])
        return Response(status=status.HTTP_204_NO_CONTENT)


class WebhookTrial(APIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, slug: str) -> Response:
        """Post a test message."""
        webhook.webhook_try(find_campaign(request, slug, Role.UMPIRE)[0])
        return Response(status=status.HTTP_202_ACCEPTED)
