"""A war's map, laid out for `atlas/map.html`. Pages add their own layers over it."""

import math
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import shapely
from django.urls import reverse

from campaign.atlas.models import WarMap
from campaign.war.models import Faction
from rules.campaign.atlas import WIDTH, Route, Sector
from rules.campaign.maps.borders import Spot, cells

USUAL_GAP = 150  # between sectors, at which symbols are drawn full size


@dataclass(frozen=True)
class Holder:
    number: int
    name: str


@dataclass(frozen=True)
class DrawnSector:
    """It holds values and no rows, since what is drawn from it is remembered."""

    sector: Sector
    outline: str
    holder: Holder | None

    @property
    def key(self) -> str:
        return self.sector.key

    @property
    def classes(self) -> str:
        return f"sector held side-{self.holder.number}" if self.holder else "sector"

    @property
    def translation(self) -> str:
        return "translate({} {})".format(*self.sector.at)

    @property
    def label(self) -> str:
        return f"{self.sector.name}: {self.description}"

    @property
    def features(self) -> list[str]:
        flags = ("home", "objective", "depot", "spaceport", "fortified")
        return [flag for flag in flags if getattr(self.sector, flag)]

    @property
    def badges(self) -> list[tuple[str, int]]:
        """The features that stand in a row over the sector, each with its place in the row."""
        row = [each for each in self.features if each in ("depot", "spaceport", "fortified")]
        return [(name, 15 * place - 15 * (len(row) - 1) // 2) for place, name in enumerate(row)]

    @property
    def description(self) -> str:
        holder = f"held by {self.holder.name}" if self.holder else ""
        return ", ".join(filter(None, [self.sector.landscape.value, holder, *self.features]))


@dataclass(frozen=True)
class DrawnRoute:
    route: Route
    start: Sector
    end: Sector


class MapDrawing:
    """`holders` is who controls each sector, as far as the reader may know."""

    width = WIDTH
    foot = 0  # room below the map, for what hangs under its lowest sectors
    offered: frozenset[str] = frozenset()

    def __init__(self, war_map: WarMap, holders: Mapping[str, Faction]) -> None:
        self.atlas = war_map.atlas
        self.holders = holders
        self._war_map = war_map

    @property
    def backdrop_url(self) -> str:
        tag, slug = self._war_map.backdrop_tag, self._war_map.campaign.slug
        return f"{reverse('atlas:backdrop', args=[slug])}?v={tag}" if tag else ""

    @cached_property
    def scale(self) -> str:
        """Of every symbol: they shrink on a crowded map."""
        return f"{min(1.25, _layout(self._spots, self.atlas.height)[0] / USUAL_GAP + 0.15):.2f}"

    @cached_property
    def sectors(self) -> tuple[DrawnSector, ...]:
        _, outlines = _layout(self._spots, self.atlas.height)
        holders = {key: Holder(each.number, str(each)) for key, each in self.holders.items()}
        return tuple(
            DrawnSector(self.as_it_stands(sector), outline, holders.get(sector.key))
            for sector, outline in zip(self.atlas.sectors, outlines, strict=True)
        )

    def as_it_stands(self, sector: Sector) -> Sector:
        return sector

    @property
    def links(self) -> list[tuple[DrawnSector, str]]:
        """Each sector, and where a tap on it leads."""
        return [(drawn, f"?sector={drawn.key}") for drawn in self.sectors]

    @property
    def routes(self) -> tuple[DrawnRoute, ...]:
        known = self.atlas.by_key
        return tuple(DrawnRoute(r, known[r.ends[0]], known[r.ends[1]]) for r in self.atlas.routes)

    @property
    def factions(self) -> list[Faction]:
        return sorted(set(self.holders.values()), key=lambda faction: faction.number)

    @property
    def route_kinds(self) -> list[str]:
        return sorted({route.kind.value for route in self.atlas.routes})

    @property
    def features(self) -> list[str]:
        return sorted({feature for drawn in self.sectors for feature in drawn.features})

    @property
    def _spots(self) -> tuple[Spot, ...]:
        return tuple(sector.at for sector in self.atlas.sectors)


def opening_drawing(war_map: WarMap, factions: Iterable[Faction]) -> MapDrawing:
    numbered = {faction.number: faction for faction in factions}
    held = (sector for sector in war_map.atlas.sectors if sector.held_by in numbered)
    return MapDrawing(war_map, {sector.key: numbered[sector.held_by or 0] for sector in held})


@lru_cache(maxsize=32)
def _layout(spots: tuple[Spot, ...], height: int) -> tuple[float, list[str]]:
    """The usual gap between these sectors, and the outline of each."""
    if not spots:
        return USUAL_GAP, []
    gaps = (min((math.dist(a, b) for b in spots if b != a), default=USUAL_GAP) for a in spots)
    gap = statistics.median(gaps)
    reach = min(max(gap, 50), 200)
    # Swollen and shrunk again, so that the land has a coast and no holes.
    land = shapely.MultiPoint(spots).buffer(1.5 * reach).buffer(-0.8 * reach)
    grounds = cells(spots, land.intersection(shapely.box(0, 0, WIDTH, height)))
    outlines = (ground.exterior.simplify(0.7).coords[:-1] for ground in grounds)
    return gap, [" ".join(f"{x:.0f},{y:.0f}" for x, y in outline) for outline in outlines]
