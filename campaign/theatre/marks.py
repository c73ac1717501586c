"""What is drawn over a war's map: counters and arrows, and the words that go with them."""

import math
from collections import Counter as Tally
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.text import Truncator

from battles.drawing.symbols import symbol_paths
from campaign.war.models import Faction
from rules.campaign.theatre.board import Group, UnitBrief
from rules.campaign.theatre.fog import Detail, Sighting
from rules.campaign.theatre.orders import counted
from rules.engine.picture import Symbol

Point = tuple[float, float]
COUNTERS_Y = 54  # below a sector's name
WIDEST_ROW = 132


@dataclass
class Counter:
    """A group that is known in full, or a sighting."""

    sector: str
    name: str
    description: str
    faction: Faction | None = None
    symbol: Symbol | None = None
    group: Group | None = None
    sighting: Sighting | None = None
    age: int = 0  # in turns
    is_own: bool = False
    order: str = ""
    has_order: bool = False  # for this turn, as against a standing one
    out_of_supply: bool = False
    href: str = ""
    x: int = 0
    label: str = ""

    @property
    def paths(self) -> SafeString | None:
        if self.symbol and self.faction:
            return symbol_paths(self.symbol, self.faction.number)
        return None

    @property
    def units(self) -> tuple[UnitBrief, ...]:
        return self.group.units if self.group else self.sighting.roster if self.sighting else ()

    @property
    def is_stale(self) -> bool:
        return bool(self.age or (self.sighting and self.sighting.gone))


@dataclass(frozen=True)
class Arrow:
    kind: str
    side: int
    line: str
    head: str


def group_counter(group: Group, faction: Faction) -> Counter:
    weights: Tally[Symbol] = Tally()
    for unit in group.units:
        weights[unit.symbol] += unit.points
    size = f"{counted(len(group.units), 'unit')}, {counted(group.points, 'point')}"
    description = size if group.units else "nothing fit to fight"
    symbol = max(weights, key=weights.__getitem__, default=None)
    return Counter(group.sector, group.name, description, faction, symbol, group=group)


def sighting_counter(seen: Sighting, faction: Faction | None, turn: int) -> Counter:
    age = turn - seen.turn
    when = f"seen in turn {seen.turn}" if seen.turn else "seen at the muster"
    if seen.detail == Detail.PRESENCE:
        name = "Something was here" if age else "Something is here"
        return Counter(seen.sector, name, when, sighting=seen, age=age)
    facts = (
        f"{counted(seen.elements, 'element')}, {counted(seen.points, 'point')}",
        ", ".join(f"{count} {symbol}" for symbol, count in seen.types.items()),
        when + ", and since gone" * seen.gone,
    )
    symbol = max(seen.types, key=seen.types.__getitem__, default=None)
    name, description = seen.name or f"A group of {faction}", "; ".join(filter(None, facts))
    return Counter(seen.sector, name, description, faction, symbol, sighting=seen, age=age)


def line_up(counters: Sequence[Counter]) -> None:
    """Stand a sector's counters in a row, each with as much of its name as there is room for."""
    pitch = min(68, WIDEST_ROW // len(counters))
    for place, counter in enumerate(counters):
        counter.x = pitch * place - pitch * (len(counters) - 1) // 2
        counter.label = _label(counter, {1: 16, 2: 10, 3: 6, 4: 4, 5: 3}.get(len(counters), 0))


def _label(counter: Counter, room: int) -> str:
    if not room:
        return ""
    if seen := counter.sighting:
        size = f"{seen.points:,} pts" if seen.points else ""
        when = f"turn {seen.turn}" if counter.is_stale else ""
        wordings = (", ".join(filter(None, [size, when])), when, f"T{seen.turn}" * bool(when), "")
        return next(words for words in wordings if len(words) <= room)
    return shortened(counter.name, room)


def shortened(name: str, room: int) -> str:
    """Groups are told apart by the last word but "Group", as in "Combat Group Crown"."""
    telling = [word for word in name.split() if word.casefold() != "group"] or [name]
    return name if len(name) <= room else Truncator(telling[-1]).chars(room)


def arrow(kind: str, side: int, points: Sequence[Point], scale: float) -> Arrow:
    """A curve through the points, which stops short of the last so as not to hide it."""
    *way, end = points
    if len(way) == 1:
        (ax, ay), (bx, by) = way[0], end
        bow = math.copysign(0.18, bx - ax)  # upward, clear of the sectors' names
        pull = (ax + bx) / 2 + (by - ay) * bow, (ay + by) / 2 - (bx - ax) * bow
    else:
        pull = way[-1]
    length = math.dist(pull, end) or 1
    dx, dy = (end[0] - pull[0]) / length * scale, (end[1] - pull[1]) / length * scale

    def back(by: float, aside: float = 0) -> Point:
        return end[0] - dx * by - dy * aside, end[1] - dy * by + dx * aside

    gap, size = (0 if kind == "raid" else 15), (19 if kind in ("move", "march") else 13)
    head = (back(gap), back(gap + size, size * 0.55), back(gap + size, -size * 0.55))
    return Arrow(kind, side, f"M{spelt(way[:1])}Q{spelt([pull, back(gap + size)])}", spelt(head))


def spelt(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
