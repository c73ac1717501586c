"""What every group of a war has fit to fight. Each map page reads it, so it reads bare rows."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import FilteredRelation, OuterRef, Q, QuerySet, Subquery

from campaign.designs.models import Design
from campaign.forces.models import CombatGroup, Element, ElementStatus, UnitStatus
from campaign.logistics.marches import routes_for
from campaign.logistics.models import Holding
from campaign.logistics.needs import profile_of
from campaign.war.models import Campaign, Turn
from core.prepared import Prepared
from rules.campaign.stores import FUEL
from rules.campaign.theatre.board import UnitBrief
from rules.engine.setup import Posting
from rules.engine.troops import Quality
from rules.engine.workshop import Kind, Profile


class Station(NamedTuple):
    """A group, and where it stands."""

    pk: int
    key: str
    name: str
    faction: str
    sector: str


class _Make(NamedTuple):
    name: str
    points: int
    profile: Profile


@dataclass
class _Unit:
    group: int
    uuid: UUID
    name: str
    quality: str
    leadership: int
    is_command: bool
    posting: str
    engagement: int | None
    fuel: int | None
    fit: list[_Make] = field(default_factory=list)
    unmounted: list[Profile] = field(default_factory=list)  # of those that have no carrier

    @property
    def burns_fuel(self) -> bool:
        return any(make.profile.burns_fuel for make in self.fit)

    @property
    def self_propelled(self) -> list[Profile]:
        """Teams ride with their unit's vehicles, and what is in orbit holds nobody up."""
        if self.posting == Posting.ORBIT:
            return []
        return [each for each in self.unmounted if each.kind is not Kind.TEAM] or self.unmounted

    @property
    def brief(self) -> UnitBrief:
        return UnitBrief(
            name=self.name,
            symbol=Counter(make.profile.symbol for make in self.fit).most_common(1)[0][0],
            quality=Quality(self.quality),
            leadership=self.leadership,
            points=sum(make.points for make in self.fit),
            designs=dict(Counter(make.name for make in self.fit)),
            command=self.is_command,
            uuid=str(self.uuid),
        )


class Rosters:
    """Of the `groups` on the map, which the rest names by their primary keys."""

    def __init__(self, turn: Turn) -> None:
        rows = _groups_and_units.all(campaign=turn.campaign_id)
        self.groups = list(dict.fromkeys(Station(*row[:5]) for row in rows))
        units = {row[5]: _Unit(row[0], *row[6:]) for row in rows if row[5]}
        self.in_being = {row[1] for row in rows if row[5]}  # the keys of those not wiped out
        self._rules = turn.rules
        self._units: dict[int, list[_Unit]] = defaultdict(list)
        self.engaged: dict[int, int] = {}  # each group in a battle, and its engagement
        for unit in _fit_among(units, turn.campaign_id):
            self._units[unit.group].append(unit)
            if unit.engagement:
                self.engaged[unit.group] = unit.engagement

    def of(self, group: int) -> dict[str, Any]:
        """The fields of a `Group` that its units decide."""
        units = self._units[group]
        profiles = [make.profile for unit in units for make in unit.fit]
        movers = [profile for unit in units for profile in unit.self_propelled]
        fire = [p for p in profiles if p.gun_class or p.kind is Kind.AIRCRAFT]
        return {
            "units": tuple(unit.brief for unit in units),
            "swift": bool(movers) and all(profile.swift for profile in movers),
            "flies": bool(movers) and all(profile.kind is Kind.AIRCRAFT for profile in movers),
            "engineers": any(profile.engineer for profile in profiles),
            "supports": bool(fire),
            "munitions": tuple(sorted({kind for profile in fire for kind in profile.munitions})),
            "burners": sum(unit.burns_fuel for unit in units),
        }

    def fuel_range(self, group: int) -> int | None:
        """In routes. None if it burns no fuel."""
        tanks = [unit.fuel or 0 for unit in self._units[group] if unit.burns_fuel]
        return routes_for(tanks, self._rules)


def groups_on_map(campaign: Campaign) -> QuerySet[CombatGroup]:
    return CombatGroup.objects.filter(force__faction__campaign=campaign).exclude(sector="")


def _fit_among(units: dict[int, _Unit], campaign: int) -> list[_Unit]:
    elements = _elements.all(campaign=campaign)
    designs = Design.objects.filter(pk__in={design for _, design, _ in elements}).order_by()
    makes = {each.pk: _Make(str(each), each.points, profile_of(each)) for each in designs}
    for pk, design, carrier in elements:
        # A reader holds no lock, so a unit may have joined between the two queries.
        if unit := units.get(pk):
            unit.fit.append(makes[design])
            if not carrier:
                unit.unmounted.append(makes[design].profile)
    return [unit for unit in units.values() if unit.fit]


@Prepared
def _groups_and_units(campaign: Campaign) -> QuerySet[CombatGroup, Any]:
    """A row for each unit in being, or for a group that has none."""
    serving = FilteredRelation("units", condition=Q(units__status=UnitStatus.ACTIVE))
    fuel = Holding.objects.filter(account__unit=OuterRef("serving__pk"), store=FUEL).order_by()
    unit = ("pk", "uuid", "name", "quality", "leadership", "is_command", "posting", "engagement")
    return (
        groups_on_map(campaign)
        .annotate(serving=serving)
        .order_by("position", "id", "serving__position", "serving__key")
        .values_list(
            *("pk", "key", "name", "force__faction__key", "sector"),
            *(f"serving__{column}" for column in unit),
            Subquery(fuel.values("quantity")),
        )
    )


@Prepared
def _elements(campaign: Campaign) -> QuerySet[Element, tuple[int, int, int | None]]:
    fit = Element.objects.filter(
        unit__force__faction__campaign=campaign,
        unit__status=UnitStatus.ACTIVE,
        status=ElementStatus.FIT,
    )
    return fit.order_by("position", "key").values_list("unit", "design", "carrier")
