"""Rounds: their terms, their draws and their force lists."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from core.endpoints import validated
from leagues import draws, lists, seasons
from leagues.access import find_division, find_round, one
from leagues.api import game_serializers as shapes
from leagues.api.common import LeagueView, entries_named
from leagues.api.serializers import LeagueRoundSerializer
from leagues.models import Round
from leagues.pairing import Drawer


def _draft(round_: Round) -> Response:
    pairings = Drawer(round_.division).draft(round_)
    draft = {"round": round_, "mark": draws.draft_mark(round_), "pairings": pairings}
    return Response(shapes.LeagueDraftSerializer(draft).data)


class Rounds(LeagueView):
    @extend_schema(responses=LeagueRoundSerializer(many=True))
    def get(self, request: Request, uuid: UUID) -> Response:
        division, _ = find_division(request, uuid)
        return Response(LeagueRoundSerializer(division.rounds.all(), many=True).data)

    @extend_schema(request=shapes.LeaguePlanSerializer, responses={201: LeagueRoundSerializer})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Plan a round ahead of its draw."""
        division, _ = find_division(request, uuid, secretary=True)
        round_ = seasons.round_plan(division, **validated(shapes.LeaguePlanSerializer, request))
        return Response(LeagueRoundSerializer(round_).data, 201)


class OneRound(LeagueView):
    @extend_schema(responses=LeagueRoundSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        return Response(LeagueRoundSerializer(find_round(request, uuid)[0]).data)

    @extend_schema(request=LeagueRoundSerializer, responses=LeagueRoundSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        round_, _ = find_round(request, uuid, secretary=True)
        data = validated(LeagueRoundSerializer, request, partial=True)
        seasons.round_update(round_, by=signed_in(request), **data)
        return Response(LeagueRoundSerializer(round_).data)


class Draft(LeagueView):
    @extend_schema(request=shapes.LeaguePreviewSerializer, responses=shapes.LeagueDraftSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Draft the next round, or return the draft that there is."""
        division, _ = find_division(request, uuid, secretary=True)
        data, user = validated(shapes.LeaguePreviewSerializer, request), signed_in(request)
        if "playoff" in data:
            return _draft(draws.playoff_preview(division, by=user, size=data["playoff"]))
        return _draft(draws.draw_preview(division, by=user, **data))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        draws.draw_discard(find_division(request, uuid, secretary=True)[0])
        return Response(status=204)


class Swap(LeagueView):
    @extend_schema(request=shapes.LeagueSwapSerializer, responses=shapes.LeagueDraftSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Two entries change places in the draft."""
        round_, _ = find_round(request, uuid, secretary=True)
        data = validated(shapes.LeagueSwapSerializer, request)
        for name in ("one", "other"):
            (data[name],) = entries_named(round_.division, [data[name]], name)
        return _draft(draws.draw_swap(round_, by=signed_in(request), **data))


class Publish(LeagueView):
    @extend_schema(request=shapes.LeaguePublishingSerializer, responses=LeagueRoundSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Publishing twice changes nothing."""
        round_, _ = find_round(request, uuid, secretary=True)
        data = validated(shapes.LeaguePublishingSerializer, request)
        draws.draw_publish(round_, by=signed_in(request), **data)
        return Response(LeagueRoundSerializer(round_).data)


class Lists(LeagueView):
    @extend_schema(responses=shapes.LeagueListingSerializer(many=True))
    def get(self, request: Request, uuid: UUID) -> Response:
        """Who has a list for this round. It is for members."""
        round_, visit = find_round(request, uuid)
        visit.require_member()
        return Response(
            shapes.LeagueListingSerializer(lists.listings(round_, visit), many=True).data
        )

    @extend_schema(
        request=shapes.LeagueHandInSerializer, responses={201: shapes.ForceListSerializer}
    )
    def post(self, request: Request, uuid: UUID) -> Response:
        """Hand in one of your forces, as it stands now."""
        round_, visit = find_round(request, uuid)
        data, user = validated(shapes.LeagueHandInSerializer, request), signed_in(request)
        (entry,) = entries_named(round_.division, [data["entry"]], "entry")
        visit.require_for(entry)
        force = one(user.forces.all(), uuid=data["force"])
        listed = lists.list_submit(entry, round_, by=user, force=force)
        return Response(shapes.ForceListSerializer(listed).data, 201)


class OneList(LeagueView):
    @extend_schema(responses=shapes.ForceListDetailSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        listed, _ = lists.find_list(request, uuid)
        whole = {**vars(listed), "units": lists.units_listed(listed)}
        return Response(shapes.ForceListDetailSerializer(whole).data)
