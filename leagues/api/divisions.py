"""Divisions, and the players who are entered in them."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from core.endpoints import validated
from leagues import entries, seasons, signup
from leagues.access import find_division, find_entry, find_season
from leagues.api import serializers as shapes
from leagues.api.common import LeagueView, entries_named
from leagues.api.serializers import DivisionSerializer, LeagueEntrySerializer
from leagues.models import Division


def _entries(division: Division) -> Response:
    return Response(
        LeagueEntrySerializer(division.entries.select_related("player"), many=True).data
    )


class Divisions(LeagueView):
    @extend_schema(request=DivisionSerializer, responses={201: DivisionSerializer})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Add a division below the others."""
        season, _ = find_season(request, uuid, secretary=True)
        data = validated(DivisionSerializer, request)
        made = seasons.division_create(season, by=signed_in(request), **data)
        return Response(DivisionSerializer(made).data, 201)


class OneDivision(LeagueView):
    @extend_schema(responses=DivisionSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        return Response(DivisionSerializer(find_division(request, uuid)[0]).data)

    @extend_schema(request=DivisionSerializer, responses=DivisionSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        division, _ = find_division(request, uuid, secretary=True)
        data = validated(DivisionSerializer, request, partial=True)
        division = seasons.division_update(division, by=signed_in(request), **data)
        return Response(DivisionSerializer(division).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Only one that has no fixtures can be removed."""
        division, _ = find_division(request, uuid, secretary=True)
        seasons.division_delete(division, by=signed_in(request))
        return Response(status=204)


class Entries(LeagueView):
    @extend_schema(responses=LeagueEntrySerializer(many=True))
    def get(self, request: Request, uuid: UUID) -> Response:
        return _entries(find_division(request, uuid)[0])

    @extend_schema(request=shapes.LeagueNamesSerializer, responses=LeagueEntrySerializer(many=True))
    def post(self, request: Request, uuid: UUID) -> Response:
        """Enter all these players, or none."""
        division, _ = find_division(request, uuid, secretary=True)
        data = validated(shapes.LeagueNamesSerializer, request)
        signup.entries_paste(division, by=signed_in(request), **data)
        return _entries(division)


class Seeding(LeagueView):
    @extend_schema(
        request=shapes.LeagueSeedingSerializer, responses=LeagueEntrySerializer(many=True)
    )
    def put(self, request: Request, uuid: UUID) -> Response:
        """Name every entry, the best first."""
        division, _ = find_division(request, uuid, secretary=True)
        uuids = validated(shapes.LeagueSeedingSerializer, request)["order"]
        order = entries_named(division, uuids, "order")
        entries.entries_seed(division, by=signed_in(request), order=order)
        return _entries(division)


class SignUp(LeagueView):
    @extend_schema(request=None, responses=shapes.LeagueLinkSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """The link by which players enter themselves."""
        division, _ = find_division(request, uuid, secretary=True)
        link = signup.signup_open(division, by=signed_in(request))
        return Response(shapes.LeagueLinkSerializer(link).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        signup.signup_shut(find_division(request, uuid, secretary=True)[0])
        return Response(status=204)


class OneEntry(LeagueView):
    @extend_schema(request=LeagueEntrySerializer, responses=LeagueEntrySerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Rename the player, in every season."""
        entry, visit = find_entry(request, uuid)
        visit.require_for(entry)
        data = validated(LeagueEntrySerializer, request)["player"]
        entries.player_rename(entry.player, by=signed_in(request), **data)
        return Response(LeagueEntrySerializer(entry).data)


class Drop(LeagueView):
    @extend_schema(request=shapes.LeagueDropSerializer, responses={204: None})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Drop out of the division."""
        data = validated(shapes.LeagueDropSerializer, request)
        entry, visit = find_entry(request, uuid, secretary=data["void"])
        visit.require_for(entry)
        if visit.is_secretary or not entry.has_dropped:
            entries.entry_drop(entry, by=signed_in(request), **data)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Bring the player back."""
        entry, _ = find_entry(request, uuid, secretary=True)
        entries.entry_reinstate(entry, by=signed_in(request))
        return Response(status=204)


class Claim(LeagueView):
    @extend_schema(request=None, responses=shapes.LeagueLinkSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """The link by which a player with no account claims their place."""
        entry, _ = find_entry(request, uuid, secretary=True)
        link = signup.claim_link(entry.player, by=signed_in(request))
        return Response(shapes.LeagueLinkSerializer(link).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Take the place away from the account that has it."""
        entry, _ = find_entry(request, uuid, secretary=True)
        entries.player_release(entry.player, by=signed_in(request))
        return Response(status=204)
