"""A war as someone knows it, laid out for `theatre/map.html`. It reads nothing but the map."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import msgspec

from campaign.atlas.drawing import DrawnSector, MapDrawing
from campaign.logistics.picture import ConvoyMark, DepotMark, SupplyPicture
from campaign.theatre import marks
from campaign.theatre.knowledge import KnownBattle, KnownWar
from campaign.theatre.marks import Arrow, Counter, Point
from campaign.war.models import Faction
from rules.campaign.atlas import Sector
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.orders import Order, order_in_words


@dataclass
class Place:
    """All that is known to be in a sector."""

    sector: Sector
    counters: list[Counter] = field(default_factory=list)
    battles: list[KnownBattle] = field(default_factory=list)
    convoys: list[tuple[Faction, ConvoyMark]] = field(default_factory=list)
    depot: DepotMark | None = None

    @property
    def is_contested(self) -> bool:
        return any(not battle.outcomes for battle in self.battles)


class WarDrawing(MapDrawing):
    """`supply` is by faction. `link(sector, group)` says where a tap leads, if anywhere.

    While a `group` is being given its order, `offered` are the sectors that it may choose, and
    `draft` is drawn in place of the order that it has.
    """

    foot = 45

    def __init__(
        self,
        war: KnownWar,
        supply: Mapping[str, SupplyPicture] | None = None,
        *,
        link: Callable[[str, Group | None], str] = lambda sector, group: "",
        group: str = "",
        offered: frozenset[str] = frozenset(),
        draft: Order | None = None,
    ) -> None:
        holders = {sector: war.factions[key] for sector, key in war.board.control.items()}
        super().__init__(war.turn.campaign.war_map, holders)
        self.war, self.supply, self.link = war, supply or {}, link
        self.group, self.offered, self.draft = group, offered, draft
        self._depots = {d.sector for s in self.supply.values() for d in s.depots if d.supplies}

    def as_it_stands(self, sector: Sector) -> Sector:
        return msgspec.structs.replace(sector, depot=True) if sector.key in self._depots else sector

    @property
    def links(self) -> list[tuple[DrawnSector, str]]:
        return [(drawn, self.link(drawn.key, None)) for drawn in self.sectors]

    @property
    def offered_outlines(self) -> list[str]:
        return [drawn.outline for drawn in self.sectors if drawn.key in self.offered]

    @property
    def factions(self) -> list[Faction]:
        return list(self.war.factions.values())

    @cached_property
    def counters(self) -> list[Counter]:
        counters = [*map(self._counter, self.war.board.groups.values()), *self._sightings()]
        by_sector = defaultdict(list)
        for counter in counters:
            by_sector[counter.sector].append(counter)
        for row in by_sector.values():
            marks.line_up(row)
        return counters

    @cached_property
    def places(self) -> dict[str, Place]:
        places = {sector.key: Place(sector) for sector in self.atlas.sectors}
        for counter in self.counters:
            places[counter.sector].counters.append(counter)
        for battle in self.war.battles:
            places[battle.sector].battles.append(battle)
        for key, picture in self.supply.items():
            for convoy in picture.convoys:
                places[convoy.sector].convoys.append((self.war.factions[key], convoy))
            for depot in picture.depots:
                if depot.stock is not None or not places[depot.sector].depot:
                    places[depot.sector].depot = depot
        return places

    @property
    def occupied(self) -> list[Place]:
        return [p for p in self.places.values() if p.counters or p.battles or p.convoys]

    @cached_property
    def supply_lines(self) -> list[tuple[int, str]]:
        """Each route that feeds a group or carries a convoy, with the faction's number."""
        legs = {
            (self.war.factions[key].number, min(leg), max(leg))
            for key, picture in self.supply.items()
            for way in (*picture.lines.values(), *(convoy.way for convoy in picture.convoys))
            for leg in pairwise(way)
        }
        return [(side, marks.spelt([self._at(a), self._at(b)])) for side, a, b in sorted(legs)]

    @cached_property
    def arrows(self) -> list[Arrow]:
        return [
            marks.arrow(kind, counter.faction.number, points, float(self.scale))
            for counter in self.counters
            if counter.is_own and counter.group and counter.faction
            for kind, points in self._courses(counter, counter.group)
            if len(points) > 1
        ]

    @property
    def kinds(self) -> set[str]:
        """Of the things that are drawn, for the key."""
        found = {
            "presence": any(c.sighting and not c.faction for c in self.counters),
            "stale": any(counter.is_stale for counter in self.counters),
            "hungry": any(counter.out_of_supply for counter in self.counters),
            "battle": self.war.battles,
            "convoy": any(picture.convoys for picture in self.supply.values()),
        }
        return {kind for kind, drawn in found.items() if drawn}

    @property
    def arrow_kinds(self) -> list[str]:
        return sorted({arrow.kind for arrow in self.arrows})

    def _counter(self, group: Group) -> Counter:
        war, picture = self.war, self.supply.get(group.faction)
        is_own = group.faction in war.own
        return replace(
            marks.group_counter(group, war.factions[group.faction]),
            is_own=is_own,
            order=order_in_words(war.order_of(group.key), self.atlas) if is_own else "",
            has_order=group.key in war.orders,
            out_of_supply=bool(picture and picture.lines.get(group.key) == ()),
            href=self.link(group.sector, group),
        )

    def _sightings(self) -> Iterator[Counter]:
        """A bare "something" is left out where more was seen in the same turn."""
        war = self.war
        fuller = {(s.sector, s.turn) for s in war.sightings if s.group and not s.gone}
        for seen in war.sightings:
            if seen.group or (seen.sector, seen.turn) not in fuller:
                faction = war.factions.get(seen.faction)
                counter = marks.sighting_counter(seen, faction, war.turn.number)
                yield replace(counter, href=self.link(seen.sector, None))

    def _courses(self, counter: Counter, group: Group) -> Iterator[tuple[str, list[Point]]]:
        """Where it went or, until the turn is resolved, where it is to go."""
        conduct, order = self.war.conduct.get(group.key), self.war.order_of(group.key)
        (x, y), scale = self._at(group.sector), float(self.scale)
        start: Point = x + counter.x * scale, y + marks.COUNTERS_Y * scale
        if self.draft and group.key == self.group:
            order = self.draft
        elif conduct:
            trail = [self._at(key) for key in conduct.march.trail] if conduct.march else [(x, y)]
            yield "march", trail
            if conduct.retreated_to:
                yield "retreat", [trail[-1], self._at(conduct.retreated_to)]
            if order.path:
                return
        if order.route:
            (ax, ay), (bx, by) = map(self._at, order.route)
            yield "raid", [start, ((ax + bx) / 2, (ay + by) / 2)]
        else:
            stops = [key for key in (*order.path, order.target) if key not in ("", group.sector)]
            yield order.kind.value, [start, *map(self._at, stops)]

    def _at(self, sector: str) -> Point:
        return self.atlas.by_key[sector].at
