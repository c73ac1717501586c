"""Who may see and run a league. A public one is open to visitors who have not signed in."""

from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, Model, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest

from accounts.access import STRANGER, Role, Standing, Viewer
from accounts.models import User
from leagues.models import (
    Division,
    Entry,
    Fixture,
    League,
    Player,
    Result,
    Round,
    Season,
    Secretary,
)
from leagues.selectors import fixtures_in_full

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Visit:
    """What a viewer is to a league. Pages that extend `leagues/base.html` need it as `visit`."""

    league: League
    is_secretary: bool = False
    player_id: int | None = None

    @property
    def is_member(self) -> bool:
        return self.is_secretary or self.player_id is not None

    def require_for(self, *entries: Entry) -> None:
        """A player acts for themselves, and a secretary for anyone."""
        if not (self.is_secretary or any(entry.player_id == self.player_id for entry in entries)):
            raise PermissionDenied("Only that player or a secretary may do that.")

    def require_member(self) -> None:
        """The record, comments and photos stay within the league, though it be public."""
        if not self.is_member:
            raise Http404


def visit_of(viewer: Viewer, league: League) -> Visit:
    """One query, or none for a visitor who has not signed in."""
    if not isinstance(viewer, User) or not viewer.is_active:
        return Visit(league)
    own = {"league": OuterRef("pk"), "user": viewer}
    is_secretary, player_id = (
        League.objects.annotate(
            runs=Exists(Secretary.objects.filter(**own)),
            plays=Subquery(Player.objects.filter(**own).values("pk")),
        )
        .values_list("runs", "plays")
        .get(pk=league.pk)
    )
    return Visit(league, is_secretary, player_id)


def league_standing(user: User, league: League) -> Standing:
    """For `accounts.access`, in which a secretary is the umpire."""
    visit = visit_of(user, league)
    if visit.is_member:
        return Standing(Role.UMPIRE if visit.is_secretary else Role.PLAYER)
    return Standing(Role.SPECTATOR) if league.is_public else STRANGER


def leagues_of(user: User) -> QuerySet[League]:
    """Those that the user runs or plays in."""
    runs, plays = (rows.objects.filter(user=user).values("league") for rows in (Secretary, Player))
    return League.objects.filter(Q(pk__in=runs) | Q(pk__in=plays))


def admit(request: HttpRequest, league: League, *, secretary: bool = False) -> Visit:
    """What the viewer may not see is a 404. What they may see but not do is a 403."""
    visit = visit_of(request.user, league)
    if not (visit.is_member or league.is_public):
        raise Http404
    if secretary and not visit.is_secretary:
        raise PermissionDenied("Only a secretary of the league may do that.")
    return visit


def one(rows: QuerySet[M], **lookup: Any) -> M:
    if (row := rows.filter(**lookup).first()) is None:
        raise Http404
    return row


def find_league(
    request: HttpRequest, slug: str, *, secretary: bool = False
) -> tuple[League, Visit]:
    league = one(League.objects.all(), slug=slug)
    return league, admit(request, league, secretary=secretary)


def find_season(
    request: HttpRequest, uuid: UUID, *, secretary: bool = False
) -> tuple[Season, Visit]:
    season = one(Season.objects.select_related("league"), uuid=uuid)
    return season, admit(request, season.league, secretary=secretary)


def find_division(
    request: HttpRequest, uuid: UUID, *, secretary: bool = False
) -> tuple[Division, Visit]:
    division = one(Division.objects.select_related("season__league"), uuid=uuid)
    return division, admit(request, division.season.league, secretary=secretary)


def find_round(request: HttpRequest, uuid: UUID, *, secretary: bool = False) -> tuple[Round, Visit]:
    round_ = one(Round.objects.select_related("division__season__league"), uuid=uuid)
    return round_, admit(request, round_.division.season.league, secretary=secretary)


def find_fixture(
    request: HttpRequest, uuid: UUID, *, secretary: bool = False
) -> tuple[Fixture, Visit]:
    fixture = one(fixtures_in_full(), uuid=uuid)
    return fixture, admit(request, fixture.division.season.league, secretary=secretary)


def find_result(request: HttpRequest, uuid: UUID) -> tuple[Result, Visit]:
    result = one(Result.objects.select_related("fixture__division__season__league"), uuid=uuid)
    visit = admit(request, result.fixture.division.season.league)
    visit.require_member()
    return result, visit


def find_player(
    request: HttpRequest, uuid: UUID, *, secretary: bool = False
) -> tuple[Player, Visit]:
    player = one(Player.objects.select_related("league", "user"), uuid=uuid)
    return player, admit(request, player.league, secretary=secretary)


def find_entry(request: HttpRequest, uuid: UUID, *, secretary: bool = False) -> tuple[Entry, Visit]:
    entry = one(Entry.objects.select_related("division__season__league", "player"), uuid=uuid)
    return entry, admit(request, entry.division.season.league, secretary=secretary)
