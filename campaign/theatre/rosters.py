"""What every group of a war has fit to fight. Each map page reads it, so it reads bare rows."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from campaign.designs.models import Design
from campaign.forces.models import Element, ElementStatus, Unit, UnitStatus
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
    """Groups are named by their primary keys."""

    def __init__(self, turn: Turn) -> None:
        self._rules = turn.rules
        self._units: dict[int, list[_Unit]] = defaultdict(list)
        self.engaged: dict[int, int] = {}  # each group in a battle, and its engagement
        for unit in _fit_units(turn.campaign_id):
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
        tanks = [unit.fuel or 0 for unit in self._units[group] if unit.burns_fuel]
        return routes_for(tanks, self._rules)


def _fit_units(campaign: int) -> list[_Unit]:
    units = {pk: _Unit(*row) for pk, *row in _units.all(campaign=campaign)}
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
def _units(campaign: Campaign) -> QuerySet[Unit, Any]:
    fuel = Holding.objects.filter(account__unit=OuterRef("pk"), store=FUEL).order_by()
    units = Unit.objects.filter(force__faction__campaign=campaign, status=UnitStatus.ACTIVE)
    return units.order_by("position", "key").values_list(
        *("pk", "group", "uuid", "name", "quality", "leadership", "is_command", "posting"),
        *("engagement", Subquery(fuel.values("quantity"))),
    )


@Prepared
def _elements(campaign: Campaign) -> QuerySet[Element, tuple[int, int, int | None]]:
    fit = Element.objects.filter(
        unit__force__faction__campaign=campaign,
        unit__status=UnitStatus.ACTIVE,
        status=ElementStatus.FIT,
    )
    return fit.order_by("position", "key").values_list("unit", "design", "carrier")
