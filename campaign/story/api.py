"""The war's story."""

from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.history.models import Bulletin
from campaign.story.charts import readings_of
from campaign.story.dispatches import dispatch_send, dispatches_mark_read, dispatches_seen
from campaign.story.editions import readable
from campaign.story.models import LONGEST_DISPATCH, Dispatch
from campaign.war.access import find_campaign
from core.endpoints import validated, validated_query
from core.filters import ByTurn
from core.pagination import KeysFirstPagination


def _key(source: str, hint: str) -> serializers.SlugField:
    return serializers.SlugField(
        source=f"{source}.key", read_only=True, allow_null=True, help_text=hint
    )


class BulletinSerializer(serializers.ModelSerializer[Bulletin]):
    turn = serializers.IntegerField(source="turn.number")
    rolled_back = serializers.BooleanField(source="turn.abandoned")
    faction = _key("faction", "Null for the gazette.")

    class Meta:
        model = Bulletin
        fields = ["uuid", "turn", "rolled_back", "faction", "heading", "sector", "text", "urgent"]


class NewsQuerySerializer(serializers.Serializer[Any]):
    turn = serializers.IntegerField(required=False, min_value=0, max_value=100_000)


class DispatchSerializer(serializers.ModelSerializer[Dispatch]):
    turn = serializers.IntegerField(source="turn_number")
    author = serializers.CharField()
    sender = _key("sender", "Null for the umpire.")
    recipient = _key("recipient", "If the audience is a faction.")

    class Meta:
        model = Dispatch
        fields = ["uuid", "turn", "created_at", "author", "sender", "audience", "recipient", "text"]


class NewDispatchSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField(required=False, help_text="Makes a repeated request harmless.")
    to = serializers.CharField(max_length=60, help_text="A faction's key, @umpire or @everyone.")
    text = serializers.CharField(max_length=LONGEST_DISPATCH)
    as_umpire = serializers.BooleanField(default=False, help_text="For an umpire who also plays.")


class WarFigureSerializer(serializers.Serializer[Any]):
    figure = serializers.CharField()
    turn = serializers.IntegerField()
    faction = serializers.SlugField()
    value = serializers.IntegerField()


@extend_schema(parameters=[NewsQuerySerializer])
class NewsView(generics.ListAPIView[Bulletin]):
    """The lines of the gazette, and of the situation reports that you may read. Newest first."""

    serializer_class = BulletinSerializer
    queryset = Bulletin.objects.none()
    pagination_class = KeysFirstPagination

    def get_queryset(self) -> QuerySet[Bulletin]:
        campaign, standing = find_campaign(self.request, **self.kwargs)
        query = validated_query(NewsQuerySerializer, self.request)
        told = Q(faction=None) | Q(faction__in=readable(campaign, standing))
        rows = Bulletin.objects.filter(told, turn__campaign=campaign)
        if "turn" in query:
            rows = rows.filter(turn__number=query["turn"])
        light = rows.select_related("turn", "faction").defer("turn__checkpoint", "turn__settings")
        return light.order_by("-id")


class FiguresView(APIView):
    @extend_schema(responses=WarFigureSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What the charts show you: territory, strength and supply as each turn ended."""
        return Response(
            [
                {"figure": title, "turn": turn, "faction": faction, "value": value}
                for title, readings in readings_of(*find_campaign(request, slug))
                for turn, faction, value in readings
                if value is not None
            ]
        )


class DispatchFilter(ByTurn):
    class Meta:
        model = Dispatch
        fields = ["audience"]


class DispatchesView(generics.ListAPIView[Dispatch]):
    """The dispatches that you may read, newest first."""

    serializer_class = DispatchSerializer
    queryset = Dispatch.objects.none()
    filterset_class = DispatchFilter

    def get_queryset(self) -> QuerySet[Dispatch]:
        return dispatches_seen(*find_campaign(self.request, **self.kwargs))

    @extend_schema(request=NewDispatchSerializer, responses={201: DispatchSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Send a dispatch."""
        campaign, standing = find_campaign(request, slug)
        asked = validated(NewDispatchSerializer, request)
        sent = dispatch_send(campaign, signed_in(request), **asked)
        shown = dispatches_seen(campaign, standing).get(pk=sent.pk)
        return Response(DispatchSerializer(shown).data, status.HTTP_201_CREATED)


class DispatchesReadView(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Mark every dispatch so far as read."""
        if latest := dispatches_seen(*find_campaign(request, slug)).first():
            dispatches_mark_read(signed_in(request), latest)
        return Response(status=status.HTTP_204_NO_CONTENT)
