"""The map of a war: sectors joined by routes (CA-7). It is public, and fixed once the war starts.

Factions are named by their numbers, so that one map can serve many wars.
"""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from rules.scenarios.landscapes import Landscape

ATLAS_FORMAT = 1
WIDTH = 1000  # of every map, in the units of `Sector.at`
USUAL_HEIGHT = 700


class RouteKind(StrEnum):
    ROAD = "road"
    TRACK = "track"
    RIVER = "river"
    AIR = "air corridor"


class Sector(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    key: str
    name: str
    at: tuple[int, int]
    landscape: Landscape = Landscape.PLAINS
    region: str = ""  # sectors of one region share their weather
    held_by: int | None = None  # at the start
    home: bool = False  # where that faction's groups start
    objective: bool = False
    depot: bool = False
    spaceport: bool = False
    fortified: bool = False
    income: int | None = None  # with none, as the campaign's rules say
    victory_value: int | None = None  # likewise


class Route(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    ends: tuple[str, str]
    kind: RouteKind = RouteKind.ROAD
    capacity: int | None = None  # loads a turn; with none, as the campaign's rules say


class Atlas(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, dict=True):
    format: int = ATLAS_FORMAT
    height: int = USUAL_HEIGHT
    sectors: tuple[Sector, ...] = ()
    routes: tuple[Route, ...] = ()

    @cached_property
    def by_key(self) -> dict[str, Sector]:
        return {sector.key: sector for sector in self.sectors}

    @cached_property
    def _exits(self) -> dict[str, dict[str, Route]]:
        exits: dict[str, dict[str, Route]] = defaultdict(dict)
        for route in self.routes:
            one, other = route.ends
            exits[one][other] = exits[other][one] = route
        return {key: dict(sorted(ways.items())) for key, ways in exits.items()}

    def exits(self, sector: str) -> dict[str, Route]:
        """Each adjacent sector and the route to it, in the order of their keys."""
        return self._exits.get(sector, {})

    def name(self, sector: str) -> str:
        return self.by_key[sector].name

    def homes(self, faction: int) -> list[Sector]:
        return [sector for sector in self.sectors if sector.home and sector.held_by == faction]

    def distances(self, sources: Iterable[str]) -> dict[str, int]:
        """How many routes each reachable sector is from the nearest of these."""
        found = dict.fromkeys(sources, 0)
        queue = list(found)
        for sector in queue:
            for neighbour in self.exits(sector):
                if neighbour not in found:
                    found[neighbour] = found[sector] + 1
                    queue.append(neighbour)
        return found
