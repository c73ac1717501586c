"""Fixtures and their results."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from core.endpoints import validated
from core.pictures import picture_response
from leagues import fixtures, results, rulings
from leagues.access import Visit, find_division, find_entry, find_fixture, find_result, one
from leagues.api import game_serializers as shapes
from leagues.api.common import LeagueView, entries_named
from leagues.api.game_serializers import FixtureSerializer
from leagues.api.serializers import LeagueReasonSerializer
from leagues.models import Fixture, ResultPhoto
from leagues.selectors import fixtures_in_full


def _fixture(fixture: Fixture, visit: Visit, status: int = 200) -> Response:
    fresh = fixtures_in_full().get(pk=fixture.pk)
    return Response(FixtureSerializer(fresh, context={"visit": visit}).data, status)


class Fixtures(LeagueView, generics.ListAPIView[Fixture]):
    """In the order in which they were drawn."""

    serializer_class = FixtureSerializer
    queryset = Fixture.objects.none()
    visit: Visit | None = None

    def get_queryset(self) -> QuerySet[Fixture]:
        division, self.visit = find_division(self.request, self.kwargs["uuid"])
        return fixtures_in_full().filter(division=division)

    def get_serializer_context(self) -> dict[str, Any]:
        return {"visit": self.visit}

    @extend_schema(request=shapes.LeagueArrangingSerializer, responses={201: FixtureSerializer})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Arrange a friendly of your own, or as a secretary any extra game."""
        data = validated(shapes.LeagueArrangingSerializer, request)
        division, visit = find_division(request, uuid, secretary=data["counts"])
        sides = [entries_named(division, side, "sides") for side in data.pop("sides")]
        visit.require_for(*(entry for side in sides for entry in side))
        made = fixtures.fixture_arrange(division, by=signed_in(request), sides=sides, **data)
        return _fixture(made, visit, 201)


class Challenge(LeagueView):
    @extend_schema(request=shapes.LeagueChallengeSerializer, responses={201: FixtureSerializer})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Challenge an entry higher up the ladder."""
        entry, visit = find_entry(request, uuid)
        visit.require_for(entry)
        data = validated(shapes.LeagueChallengeSerializer, request)
        (defender,) = entries_named(entry.division, [data["defender"]], "defender")
        made = fixtures.challenge_make(entry, by=signed_in(request), defender=defender)
        return _fixture(made, visit, 201)


class OneFixture(LeagueView):
    @extend_schema(responses=FixtureSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        return _fixture(*find_fixture(request, uuid))


class Date(LeagueView):
    @extend_schema(request=shapes.FixtureDateSerializer, responses=FixtureSerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Set its date, or postpone it."""
        fixture, visit = find_fixture(request, uuid)
        visit.require_for(*(seat.entry for seat in fixture.seats.all()))
        data = validated(shapes.FixtureDateSerializer, request)
        fixtures.fixture_schedule(fixture, by=signed_in(request), **data)
        return _fixture(fixture, visit)


class Results(LeagueView):
    @extend_schema(responses=shapes.LeagueVersionSerializer(many=True))
    def get(self, request: Request, uuid: UUID) -> Response:
        """Every version of its result, the earliest first. It is for members."""
        fixture, visit = find_fixture(request, uuid)
        visit.require_member()
        versions = fixture.results.select_related("entered_by")
        return Response(shapes.LeagueVersionSerializer(versions, many=True).data)

    @extend_schema(request=shapes.LeagueReportSerializer, responses={201: FixtureSerializer})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Report your game, for your opponent to confirm."""
        fixture, visit = find_fixture(request, uuid)
        data = validated(shapes.LeagueReportSerializer, request)
        results.result_report(fixture, by=signed_in(request), **data)
        return _fixture(fixture, visit, 201)


class Ruling(LeagueView):
    @extend_schema(request=shapes.LeagueRulingSerializer, responses=FixtureSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """As a secretary, enter, settle or correct the result."""
        fixture, visit = find_fixture(request, uuid, secretary=True)
        data = validated(shapes.LeagueRulingSerializer, request)
        rulings.result_rule(fixture, by=signed_in(request), **data)
        return _fixture(fixture, visit)


class TakeBack(LeagueView):
    @extend_schema(request=shapes.LeagueTakeBackSerializer, responses=FixtureSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """As a secretary, take back the result so that the game is open again."""
        fixture, visit = find_fixture(request, uuid, secretary=True)
        data = validated(shapes.LeagueTakeBackSerializer, request)
        rulings.result_take_back(fixture, by=signed_in(request), **data)
        return _fixture(fixture, visit)


class CallOff(LeagueView):
    @extend_schema(request=LeagueReasonSerializer, responses=FixtureSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """The game then scores nothing for anyone."""
        fixture, visit = find_fixture(request, uuid)
        data = validated(LeagueReasonSerializer, request)
        rulings.fixture_call_off(fixture, by=signed_in(request), **data)
        return _fixture(fixture, visit)


class Confirm(LeagueView):
    @extend_schema(request=None, responses=FixtureSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Agree to your opponent's report."""
        result, visit = find_result(request, uuid)
        results.result_confirm(result, by=signed_in(request))
        return _fixture(result.fixture, visit)


class Dispute(LeagueView):
    @extend_schema(request=LeagueReasonSerializer, responses=FixtureSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Send your opponent's report to the secretary."""
        result, visit = find_result(request, uuid)
        data = validated(LeagueReasonSerializer, request)
        results.result_dispute(result, by=signed_in(request), **data)
        return _fixture(result.fixture, visit)


class Withdraw(LeagueView):
    @extend_schema(request=None, responses=FixtureSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Take back your own report."""
        result, visit = find_result(request, uuid)
        results.result_withdraw(result, by=signed_in(request))
        return _fixture(result.fixture, visit)


class Photo(LeagueView):
    @extend_schema(responses={(200, "image/jpeg"): bytes})
    def get(self, request: Request, uuid: UUID) -> HttpResponse:
        result, _ = find_result(request, uuid)
        return picture_response(one(ResultPhoto.objects.all(), result=result).jpeg)
