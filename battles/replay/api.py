"""The API of replays and their links."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework import serializers, status
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from battles.access import find_battle, viewer_of
from battles.models import Battle
from battles.replay import sharing
from battles.replay.selectors import Replay, Vantage, replay_of, vantage_named, vantages
from core.documents import document_response, schema_of


class Showing(Struct):
    vantage: str
    vantages: list[str]
    replay: Replay


class ReplayLinkSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField()
    sharer = serializers.CharField()
    token = serializers.CharField(help_text="For /replays/{token}/.")
    page = serializers.CharField(source="get_absolute_url")


_shows_a_replay = extend_schema(
    parameters=[OpenApiParameter("as", description="One of `vantages`; the first is the usual.")],
    responses={200: schema_of(Showing)},
)


def _show(request: Request, battle: Battle, offered: list[Vantage]) -> Response:
    vantage = vantage_named(offered, request.query_params.get("as"))
    keys = [each.key for each in offered]
    showing = Showing(vantage.key, keys, replay_of(battle, vantage.viewer))
    return document_response(showing)


class ReplayView(APIView):
    @_shows_a_replay
    def get(self, request: Request, uuid: UUID) -> Response:
        """A battle that is over, frame by frame, with strengths, luck and the check of its dice."""
        battle, standing = find_battle(request, uuid)
        return _show(request, battle, vantages(battle, viewer_of(battle, standing)))


class SharedReplay(APIView):
    authentication_classes = ()
    permission_classes = (AllowAny,)

    @_shows_a_replay
    def get(self, request: Request, token: str) -> Response:
        """A shared replay. It needs no sign-in."""
        return _show(request, *sharing.shared_by(token))


class Links(APIView):
    @extend_schema(responses=ReplayLinkSerializer(many=True))
    def get(self, request: Request, uuid: UUID) -> Response:
        """Your link to this replay, or for the umpire everyone's."""
        battle, standing = find_battle(request, uuid)
        links = sharing.links_seen(battle, signed_in(request), standing)
        return Response(ReplayLinkSerializer(links, many=True).data)

    @extend_schema(request=None, responses=ReplayLinkSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Share the replay. Asking again gives the same link."""
        battle, standing = find_battle(request, uuid)
        link = sharing.replay_share(battle, by=signed_in(request), standing=standing)
        return Response(ReplayLinkSerializer(link).data)


class Link(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: UUID, link: UUID) -> Response:
        """Withdraw a link."""
        battle, standing = find_battle(request, uuid)
        sharing.replay_unshare(battle, link, by=signed_in(request), standing=standing)
        return Response(status=status.HTTP_204_NO_CONTENT)
