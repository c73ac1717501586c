"""The war at one moment: who stands where, and who controls what. Everything is named by key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from msgspec import Struct

from rules.campaign.atlas import Atlas, Route, RouteKind
from rules.campaign.settings import Settings
from rules.engine.picture import Symbol
from rules.engine.troops import Quality


class UnitBrief(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A unit with something fit to fight."""

    name: str
    symbol: Symbol
    quality: Quality
    leadership: int
    points: int
    designs: dict[str, int]  # how many fit elements of each
    command: bool = False
    uuid: str = ""  # for its own side's links; no rule reads it

    @property
    def elements(self) -> int:
        return sum(self.designs.values())


class Group(Struct, frozen=True, kw_only=True, omit_defaults=True):
    key: str
    name: str
    faction: str
    sector: str
    units: tuple[UnitBrief, ...] = ()
    swift: bool = False  # all of it is GEV, grav or airborne
    flies: bool = False  # all of it is airborne
    engineers: bool = False
    supports: bool = False  # it has artillery or aircraft
    munitions: tuple[str, ...] = ()  # what those can fire or drop
    burners: int = 0  # units that burn fuel
    fuel: int | None = None  # the routes that it has fuel for; None is no limit
    locked: bool = False  # in a fight that is not over

    @property
    def points(self) -> int:
        return sum(unit.points for unit in self.units)

    @property
    def elements(self) -> int:
        return sum(unit.elements for unit in self.units)

    @property
    def commander(self) -> UnitBrief:
        """Its command unit, or else the one with the best leader."""
        return min(self.units, key=lambda u: (not u.command, u.leadership, -u.quality.rank))

    def can_use(self, route: Route) -> bool:
        return self.flies or route.kind is not RouteKind.AIR


class Board(Struct, frozen=True, kw_only=True, dict=True):
    atlas: Atlas
    settings: Settings
    sides: Mapping[str, str]  # each faction's side, which allies share
    control: Mapping[str, str]  # each controlled sector's faction
    groups: Mapping[str, Group]  # those with nothing fit to fight are among them
    closed: frozenset[str] = frozenset()  # sectors where a carried battle is being fought

    @cached_property
    def fielded(self) -> list[Group]:
        """The groups that have something fit to fight, in the order of their keys."""
        return [group for _, group in sorted(self.groups.items()) if group.units]

    @cached_property
    def occupants(self) -> dict[str, list[Group]]:
        return by_sector((group, group.sector) for group in self.fielded)

    def side_of(self, group: Group) -> str:
        return self.sides[group.faction]

    def is_friendly(self, sector: str, side: str) -> bool:
        return self.sides.get(self.control.get(sector, "")) == side

    def is_small(self, group: Group) -> bool:
        return group.points < self.settings.small_group

    def enemies(self, among: Iterable[Group], side: str) -> list[Group]:
        return [group for group in among if self.side_of(group) != side]

    def blocked(self, among: Iterable[Group], side: str) -> bool:
        """Whether any of these is an enemy big enough to bar the way."""
        return any(not self.is_small(enemy) for enemy in self.enemies(among, side))

    def points(self, groups: Iterable[str]) -> int:
        return sum(self.groups[key].points for key in groups if key in self.groups)


def by_sector(placed: Iterable[tuple[Group, str]]) -> dict[str, list[Group]]:
    found = defaultdict(list)
    for group, sector in placed:
        found[sector].append(group)
    return dict(found)
