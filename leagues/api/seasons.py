"""Leagues, their secretaries and their seasons."""

from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet, prefetch_related_objects
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from accounts.models import User
from core.endpoints import validated
from core.errors import RefusedError
from leagues import closing, seasons
from leagues.access import find_league, find_season, leagues_of, one
from leagues.agenda import Desk
from leagues.api import serializers as shapes
from leagues.api.common import LeagueView
from leagues.models import Change, Division, Entry, League, Season
from leagues.selectors import record_of
from rules.league.table import Scoring


def _league(league: League, status: int = 200) -> Response:
    prefetch_related_objects([league], "secretaries__user")
    return Response(shapes.LeagueDetailSerializer(league).data, status)


def _season(season: Season, status: int = 200) -> Response:
    return Response(shapes.SeasonDetailSerializer(season).data, status)


def _with_scoring(data: dict[str, Any], base: Scoring) -> dict[str, Any]:
    scoring = {**msgspec.structs.asdict(base), **data.get("scoring", {})}
    return {**data, "scoring": msgspec.convert(scoring, Scoring)}


class Leagues(LeagueView, generics.ListAPIView[League]):
    """Your own leagues and the public ones."""

    serializer_class = shapes.LeagueSerializer

    def get_queryset(self) -> QuerySet[League]:
        user = self.request.user
        own = leagues_of(user) if isinstance(user, User) else League.objects.none()
        return League.objects.filter(Q(is_public=True) | Q(pk__in=own))

    @extend_schema(responses={201: shapes.LeagueDetailSerializer})
    def post(self, request: Request) -> Response:
        """Found a league, with you as its secretary."""
        data = validated(shapes.LeagueSerializer, request)
        return _league(seasons.league_create(by=signed_in(request), **data), 201)


class OneLeague(LeagueView):
    @extend_schema(responses=shapes.LeagueDetailSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return _league(find_league(request, slug)[0])

    @extend_schema(request=shapes.LeagueSerializer, responses=shapes.LeagueDetailSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        league, _ = find_league(request, slug, secretary=True)
        data = validated(shapes.LeagueSerializer, request, partial=True)
        return _league(seasons.league_update(league, by=signed_in(request), **data))


class Secretaries(LeagueView):
    @extend_schema(
        request=shapes.LeagueSecretarySerializer, responses=shapes.LeagueDetailSerializer
    )
    def post(self, request: Request, slug: str) -> Response:
        league, _ = find_league(request, slug, secretary=True)
        data = validated(shapes.LeagueSecretarySerializer, request)
        seasons.secretary_add(league, by=signed_in(request), **data)
        return _league(league)


class OneSecretary(LeagueView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, uuid: UUID) -> Response:
        league, _ = find_league(request, slug, secretary=True)
        leaver = one(league.secretaries.all(), uuid=uuid).user
        seasons.secretary_remove(league, by=signed_in(request), user=leaver)
        return Response(status=204)


class Record(generics.ListAPIView[Change]):
    """Every change, the latest first. It is for members."""

    serializer_class = shapes.LeagueChangeSerializer
    queryset = Change.objects.none()

    def get_queryset(self) -> QuerySet[Change]:
        league, visit = find_league(self.request, self.kwargs["slug"])
        visit.require_member()
        return record_of(league)


class Seasons(LeagueView):
    @extend_schema(request=shapes.SeasonSerializer, responses={201: shapes.SeasonDetailSerializer})
    def post(self, request: Request, slug: str) -> Response:
        league, _ = find_league(request, slug, secretary=True)
        data = _with_scoring(validated(shapes.SeasonSerializer, request), Scoring())
        return _season(seasons.season_create(league, by=signed_in(request), **data), 201)


class OneSeason(LeagueView):
    @extend_schema(responses=shapes.SeasonDetailSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        return _season(find_season(request, uuid)[0])

    @extend_schema(request=shapes.SeasonSerializer, responses=shapes.SeasonDetailSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        season, _ = find_season(request, uuid, secretary=True)
        data = _with_scoring(
            validated(shapes.SeasonSerializer, request, partial=True), season.scoring
        )
        return _season(seasons.season_update(season, by=signed_in(request), **data))


class SeasonDesk(LeagueView):
    @extend_schema(responses=shapes.LeagueDeskSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """What waits for a secretary."""
        season, _ = find_season(request, uuid, secretary=True)
        return Response(shapes.LeagueDeskSerializer(Desk(season)).data)


class Close(LeagueView):
    @extend_schema(request=shapes.SeasonClosingSerializer, responses=shapes.SeasonDetailSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Lock the season."""
        season, _ = find_season(request, uuid, secretary=True)
        data = validated(shapes.SeasonClosingSerializer, request)
        closing.season_close(season, by=signed_in(request), **data)
        return _season(season)


class Reopen(LeagueView):
    @extend_schema(request=shapes.LeagueReasonSerializer, responses=shapes.SeasonDetailSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        season, _ = find_season(request, uuid, secretary=True)
        data = validated(shapes.LeagueReasonSerializer, request)
        closing.season_reopen(season, by=signed_in(request), **data)
        return _season(season)


class NextSeason(LeagueView):
    @extend_schema(responses=shapes.LeagueMoveSerializer(many=True))
    def get(self, request: Request, uuid: UUID) -> Response:
        """Who would go up and down, as the tables stand."""
        season, _ = find_season(request, uuid, secretary=True)
        return Response(shapes.LeagueMoveSerializer(closing.moves_of(season), many=True).data)

    @extend_schema(
        request=shapes.NextSeasonSerializer, responses={201: shapes.SeasonDetailSerializer}
    )
    def post(self, request: Request, uuid: UUID) -> Response:
        """Open the season that follows a closed one."""
        season, _ = find_season(request, uuid, secretary=True)
        data = validated(shapes.NextSeasonSerializer, request)
        entries = {entry.uuid: entry for entry in Entry.objects.filter(division__season=season)}
        divisions: dict[UUID | None, Division | None] = {None: None}
        divisions.update((each.uuid, each) for each in season.divisions.all())
        try:
            choices = {entries[c["entry"]]: divisions[c["to"]] for c in data.pop("choices", ())}
        except KeyError as error:
            message = f"{season} has no entry or division {error.args[0]}."
            raise RefusedError("unknown_entry", message, "choices") from None
        made = closing.season_follow(season, by=signed_in(request), choices=choices, **data)
        return _season(made, 201)
