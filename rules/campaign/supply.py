"""Supply lines (CA-18): which sectors link a faction to its depots, and what their routes carry."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from rules.campaign.atlas import Atlas
from rules.campaign.rolls import Check
from rules.campaign.settings import Settings, share
from rules.campaign.stores import REPLACEMENTS, SPARES, Stock
from rules.engine.dice import Dice, Die

Way = tuple[str, ...]  # sectors from start to end, both included


class Network:
    """The map as one faction's lorries see it.

    They drive through friendly sectors that no enemy has `cut`, and may end in any sector.
    """

    def __init__(
        self, atlas: Atlas, friendly: Collection[str], cut: Collection[str], depots: Iterable[str]
    ) -> None:
        self._atlas = atlas
        self._open = set(friendly) - set(cut)
        self._depots = sorted(depots)
        self._trees: dict[str, dict[str, str | None]] = {}

    @cached_property
    def _lines(self) -> dict[str, str | None]:
        return dict(self._spread(self._depots))

    @cached_property
    def distances(self) -> dict[str, int]:
        """The sectors in supply, and how many routes each is from the nearest friendly depot."""
        found: dict[str, int] = {}
        for sector, previous in self._lines.items():
            found[sector] = 0 if previous is None else found[previous] + 1
        return found

    def line_to(self, sector: str) -> Way:
        """From the nearest friendly depot. Empty if the sector is out of supply."""
        return _traced(self._lines, sector)

    def way_out(self, depot: str, sector: str) -> Way:
        """Nothing leaves a depot while an enemy is in its sector."""
        if depot not in self._trees:
            self._trees[depot] = dict(self._spread([depot]))
        return _traced(self._trees[depot], sector)

    def way_on(self, start: str, is_goal: Callable[[str], bool]) -> Way:
        """For a convoy, which can always drive out of the sector that it is in."""
        found: dict[str, str | None] = {}
        for sector, previous in self._spread([start], leaving=True):
            found[sector] = previous
            if is_goal(sector):
                return _traced(found, sector)
        return ()

    def _spread(
        self, starts: list[str], *, leaving: bool = False
    ) -> Iterator[tuple[str, str | None]]:
        """Each sector that can be reached, nearest first, with the one before it."""
        yield from ((start, None) for start in starts)
        seen, queue = set(starts), [start for start in starts if leaving or start in self._open]
        for sector in queue:
            for neighbour in self._atlas.exits(sector):
                if neighbour not in seen:
                    seen.add(neighbour)
                    yield neighbour, sector
                    if neighbour in self._open:
                        queue.append(neighbour)


def _traced(tree: dict[str, str | None], end: str) -> Way:
    way: list[str] = []
    sector = end if end in tree else None
    while sector is not None:
        way.append(sector)
        sector = tree[sector]
    return tuple(reversed(way))


def turns_along(way: Way, settings: Settings) -> int:
    return -(-(len(way) - 1) // settings.convoy_speed)


def bulk(cargo: Stock, settings: Settings) -> int:
    """In loads, by which a route's capacity is measured."""
    return sum(
        -(-quantity // settings.points_a_load) if store in (SPARES, REPLACEMENTS) else quantity
        for store, quantity in cargo.items()
    )


class Traffic:
    """The loads that one faction has put on each route this turn."""

    def __init__(self, atlas: Atlas, settings: Settings) -> None:
        self._atlas = atlas
        self._settings = settings
        self._used: Counter[frozenset[str]] = Counter()

    def room(self, way: Way) -> int | None:
        """What the fullest route of a way can still take. None if there is no limit."""
        if not self._settings.route_capacities:
            return None
        return min((self._room(*ends) for ends in pairwise(way)), default=None)

    def fits(self, way: Way, loads: int) -> bool:
        room = self.room(way)
        return room is None or loads <= room

    def book(self, way: Way, loads: int) -> None:
        if self._settings.route_capacities:
            for ends in pairwise(way):
                self._used[frozenset(ends)] += loads

    def drive(self, way: Way, loads: int) -> Way:
        """The part of its way that a convoy covers this turn.

        One that has been diverted onto a route too small for it may still have it to itself.
        """
        leg = way[:1]
        for ends in pairwise(way[: self._settings.convoy_speed + 1]):
            if self._used[frozenset(ends)] and not self.fits(ends, loads):
                break
            leg = (*leg, ends[1])
        self.book(leg, loads)
        return leg

    def _room(self, one: str, other: str) -> int:
        capacity = self._atlas.exits(one)[other].capacity
        capacity = self._settings.route_capacity if capacity is None else capacity
        return max(0, capacity - self._used[frozenset((one, other))])


def part_of(stock: Stock, percent: int) -> dict[str, int]:
    """That much of each store, rounded up."""
    parts = {store: min(quantity, share(quantity, percent)) for store, quantity in stock.items()}
    return {store: quantity for store, quantity in parts.items() if quantity}


def raid_rolls(
    dice: Dice, key: str, raiders: tuple[str, Die], guards: tuple[str, Die]
) -> tuple[Check, Check]:
    """Each side's name and die give its half of the opposed roll. A tie goes to the guards."""
    attack = dice.roll(raiders[1], key, "raid").score
    defence = dice.roll(guards[1], key, "beating off a raid").score
    return (
        Check(raiders[0], "raid", raiders[1], attack, defence + 1),
        Check(guards[0], "beating off a raid", guards[1], defence, attack),
    )


def sector_income(atlas: Atlas, sectors: Iterable[str], settings: Settings) -> int:
    incomes = (atlas.by_key[sector].income for sector in sectors)
    return sum(settings.sector_income if income is None else income for income in incomes)


def catch_up(income: int, strength: float, strongest: float, settings: Settings) -> int:
    """What a weak faction gets on top of its income. Strengths are points a player (CA-17)."""
    is_behind = 100 * strength < settings.catch_up_below * strongest
    return share(income, settings.catch_up_percent) if is_behind else 0
