"""The score, and who is ready, in one query. Every member may know both."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from campaign.theatre.knowledge import KnownWar
from campaign.war.models import Faction, Participant, Tally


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
    for key, points, destroyed, is_out, ready, user, name, username in _figures(war):
        row = Row(war.factions[key], points, destroyed, held[key], objectives[key], bool(is_out))
        row = rows.setdefault(key, row)
        if user:
            row.players.append(Player(user, name or username, ready))
    return sorted(rows.values(), key=lambda row: (-row.victory_points, -row.points_destroyed))


def _figures(war: KnownWar) -> QuerySet[Any, Any]:
    """A row for each player, or for a faction that has none."""
    turn, theirs = war.turn, Q(faction=OuterRef("pk"))
    tallies = Tally.objects.filter(theirs, turn__abandoned=False, turn__number__lte=turn.number)
    battles = Participant.objects.filter(
        theirs, engagement__turn__abandoned=False, engagement__turn__number__lte=turn.number
    )
    points = _sum(tallies, "territory_points") + _sum(battles, "victory_points")
    destroyed = _sum(battles, "points_destroyed")
    if turn.abandoned:
        last = Tally.objects.filter(theirs, turn__pk__lte=turn.pk, turn__number__lte=turn.number)
        tallies = last.exclude(turn__number=turn.number, turn__pk__lt=turn.pk)
        points, destroyed = (
            Coalesce(_latest(tallies, name), 0) for name in ("victory_points", "points_destroyed")
        )
    speaks_for = Q(user=None) | Q(user=OuterRef("player"))
    return (
        turn.campaign.factions.annotate(player=F("memberships__user"))
        .order_by("number", "memberships__id")
        .values_list(
            "key",
            points,
            destroyed,
            _latest(tallies, "is_out"),
            Exists(turn.readiness.filter(theirs, speaks_for)),
            *(f"memberships__user__{name}" for name in ("uuid", "display_name", "username")),
        )
    )


def _sum(rows: QuerySet[Any], column: str) -> Any:
    total = Func(F(column), function="SUM", output_field=IntegerField())
    return Coalesce(Subquery(rows.order_by().values(total=total)), 0)


def _latest(tallies: QuerySet[Tally], column: str) -> Subquery:
    return Subquery(tallies.order_by("-pk").values(column)[:1])
