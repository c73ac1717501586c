"""All that a computer faction is told, which is no more than a player in its place could read."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from rules.campaign.theatre.board import Board, Group, UnitBrief
from rules.campaign.theatre.fog import Sighting
from rules.engine.picture import Symbol
from rules.engine.troops import Quality

_QUALITY = {Quality.GREEN: 0.85, Quality.REGULAR: 1.0, Quality.VETERAN: 1.2}


class Condition(Struct, frozen=True, kw_only=True):
    """What the quartermaster's page says of a group."""

    readiness: float = 1.0  # the share of its worth that nerve, damage and ammunition leave it
    wrecks: int = 0  # in points, which a Refit would bring back
    shells: int = 0  # rounds and loads for its guns and aircraft
    force: int = 0  # the limit on groups is for each force


class Ware(Struct, frozen=True):
    """A design that the faction fields, and so can buy."""

    key: str
    name: str
    symbol: Symbol
    points: int  # its price, in requisition
    serving: int


class Briefing(Struct, frozen=True, kw_only=True, dict=True):
    faction: str
    turn: int
    board: Board  # with its own and its allies' groups, and the rest only if there is no fog
    sightings: tuple[Sighting, ...] = ()
    conditions: Mapping[str, Condition] = {}
    supplied: Mapping[str, int] = {}  # sectors, and their routes from a depot
    depots: tuple[str, ...] = ()  # its own
    scores: Mapping[str, int] = {}
    quiet_turns: int = 0  # since it last fought, or since the war began
    funds: int = 0
    wares: tuple[Ware, ...] = ()
    on_order: bool = False  # a unit that it bought has yet to arrive
    whim: str = ""  # seeds close choices, so that an opponent cannot work them out

    @property
    def side(self) -> str:
        return self.board.sides[self.faction]

    @cached_property
    def groups(self) -> list[Group]:
        """Its own, in the order of their keys."""
        return [g for _, g in sorted(self.board.groups.items()) if g.faction == self.faction]

    def condition(self, group: Group) -> Condition:
        return self.conditions.get(group.key, Condition())

    def strength(self, group: Group) -> float:
        """In points of fresh regulars."""
        worth = sum(unit.points * _QUALITY[unit.quality] for unit in group.units)
        return worth * self.condition(group).readiness


def is_battery(unit: UnitBrief) -> bool:
    return unit.symbol in (Symbol.ARTILLERY, Symbol.AEROSPACE)


def is_gun_line(group: Group) -> bool:
    """It is mostly guns and aircraft, and belongs behind the front."""
    return group.supports and 2 * sum(u.points for u in group.units if is_battery(u)) > group.points
