"""The score, and who is ready, in one query. Every member may know both."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from campaign.theatre.knowledge import KnownWar
from campaign.theatre.models import Readiness
from campaign.war.models import Campaign, Faction, Participant, Tally, Turn
from core.prepared import Prepared

THEIRS = Q(faction=OuterRef("pk"))


@dataclass(frozen=True)
class Player:
    uuid: UUID
    name: str
    is_ready: bool


@dataclass(frozen=True)
class Row:
    faction: Faction
    victory_points: int
    points_destroyed: int
    sectors: int
    objectives: int
    is_out: bool
    players: list[Player] = field(default_factory=list)

    @property
    def awaited(self) -> list[Player]:
        if self.is_out or self.faction.is_computer:
            return []
        return [player for player in self.players if not player.is_ready]


def standings_in(war: KnownWar) -> list[Row]:
    """The leader first, as the turn ended or as things stand."""
    control, sectors = war.board.control, war.board.atlas.by_key
    held = Counter(control.values())
    objectives = Counter(key for sector, key in control.items() if sectors[sector].objective)
    rows: dict[str, Row] = {}
    for key, points, destroyed, is_out, ready, user, name, username in _figures(war.turn):
        row = Row(war.factions[key], points, destroyed, held[key], objectives[key], bool(is_out))
        row = rows.setdefault(key, row)
        if user:
            row.players.append(Player(user, name or username, ready))
    return sorted(rows.values(), key=lambda row: (-row.victory_points, -row.points_destroyed))


def _figures(turn: Turn) -> list[Any]:
    figures = _as_abandoned if turn.abandoned else _as_it_stands
    return figures.all(campaign=turn.campaign_id, turn=turn.pk, number=turn.number)


@Prepared
def _as_it_stands(campaign: Campaign, turn: int, number: int) -> QuerySet[Any, Any]:
    tallies = Tally.objects.filter(THEIRS, turn__abandoned=False, turn__number__lte=number)
    battles = Participant.objects.filter(
        THEIRS, engagement__turn__abandoned=False, engagement__turn__number__lte=number
    )
    points = _sum(tallies, "territory_points") + _sum(battles, "victory_points")
    return _rows(campaign, turn, tallies, points, _sum(battles, "points_destroyed"))


@Prepared
def _as_abandoned(campaign: Campaign, turn: int, number: int) -> QuerySet[Any, Any]:
    last = Tally.objects.filter(THEIRS, turn__pk__lte=turn, turn__number__lte=number)
    tallies = last.exclude(turn__number=number, turn__pk__lt=turn)
    scores = (Coalesce(_latest(tallies, n), 0) for n in ("victory_points", "points_destroyed"))
    return _rows(campaign, turn, tallies, *scores)


def _rows(
    campaign: Campaign, turn: int, tallies: QuerySet[Tally], *scores: Any
) -> QuerySet[Any, Any]:
    """A row for each player, or for a faction that has none."""
    speaks_for = Q(user=None) | Q(user=OuterRef("player"))
    return (
        Faction.objects.filter(campaign=campaign)
        .annotate(player=F("memberships__user"))
        .order_by("number", "memberships__id")
        .values_list(
            "key",
            *scores,
            _latest(tallies, "is_out"),
            Exists(Readiness.objects.filter(THEIRS, speaks_for, turn=turn)),
            *(f"memberships__user__{name}" for name in ("uuid", "display_name", "username")),
        )
    )


def _sum(rows: QuerySet[Any], column: str) -> Any:
    total = Func(F(column), function="SUM", output_field=IntegerField())
    return Coalesce(Subquery(rows.order_by().values(total=total)), 0)


def _latest(tallies: QuerySet[Tally], column: str) -> Subquery:
    return Subquery(tallies.order_by("-pk").values(column)[:1])
