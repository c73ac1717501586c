"""Reading the whole war into the rules' own terms, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from django.db.models import QuerySet

from campaign.atlas.selectors import atlas_of, control_of
from campaign.designs.models import Design
from campaign.forces.models import CombatGroup, Element, ElementStatus, UnitStatus
from campaign.logistics.marches import fuel_range
from campaign.logistics.quartermaster import staffs_of
from campaign.logistics.rear import Rear
from campaign.theatre.models import Clash
from campaign.war.models import Campaign, Faction, Turn
from rules.campaign.theatre.board import Board, Group, UnitBrief
from rules.engine.picture import Symbol
from rules.engine.setup import Posting
from rules.engine.troops import Quality
from rules.engine.workshop import Kind, Profile

Row = Mapping[str, Any]
_COLUMNS = ("uuid", "name", "group", "quality", "leadership", "is_command", "posting", "engagement")


def sides_of(factions: Iterable[Faction]) -> dict[str, str]:
    """An alliance's side has the key of its first faction."""
    firsts: dict[str, str] = {}
    return {
        f.key: firsts.setdefault(f.alliance, f.key) if f.alliance else f.key
        for f in sorted(factions, key=lambda faction: faction.number)
    }


def groups_on_map(campaign: Campaign) -> QuerySet[CombatGroup]:
    return CombatGroup.objects.filter(force__faction__campaign=campaign).exclude(sector="")


def board_of(
    turn: Turn, factions: Iterable[Faction], *, fuel: bool = False, rear: Rear | None = None
) -> Board:
    """The war as it stands now, with every secret. Only orders need `fuel` to be read.

    Fuel comes from the whole war's `rear`. Pass one to share what it reads.
    """
    campaign, rear = turn.campaign, rear or (Rear(turn) if fuel else None)
    open_clashes = list(turn.clashes.exclude(state=Clash.State.SETTLED))
    locked = {key for clash in open_clashes for key in clash.fight.groups}
    staffs = staffs_of(rear) if rear else []
    ranges = {key: fuel_range(staff, key) for staff in staffs for key in staff.groups}
    rosters = _Rosters(*(_fit_in(rear) if rear else _fit_of(campaign)))
    rows = groups_on_map(campaign).values_list("pk", "key", "name", "force__faction__key", "sector")
    # Units that were lent to a carried battle cannot fight another, so their sector is closed too.
    carried = {clash.engagement_id for clash in open_clashes if clash.carried or clash.postponed}
    closed = {clash.fight.sector for clash in open_clashes if not clash.is_ambush}
    closed |= {sector for pk, *_, sector in rows if rosters.engaged.get(pk, 0) in carried}
    return Board(
        atlas=atlas_of(campaign),
        settings=turn.rules,
        sides=sides_of(factions),
        control={s: f.key for s, f in rear.control.items()} if rear else control_of(campaign),
        closed=frozenset(closed),
        groups={
            key: Group(
                key=key,
                name=name,
                faction=faction,
                sector=sector,
                fuel=ranges.get(key),
                locked=key in locked or pk in rosters.engaged,
                **rosters.of(pk),
            )
            for pk, key, name, faction, sector in rows
        },
    )


def _fit_of(campaign: Campaign) -> tuple[Sequence[Row], Collection[Design]]:
    fit = Element.objects.filter(
        unit__force__faction__campaign=campaign,
        unit__status=UnitStatus.ACTIVE,
        status=ElementStatus.FIT,
    ).order_by("unit__position", "unit__key", "position", "key")
    rows = list(fit.values("unit", "design", "carrier", *(f"unit__{c}" for c in _COLUMNS)))
    return rows, list(Design.objects.filter(pk__in={row["design"] for row in rows}))


def _fit_in(rear: Rear) -> tuple[Sequence[Row], Collection[Design]]:
    """The same, from units that have already been read."""
    units = (unit for each in rear.units.values() for unit in each if unit.is_active)
    fit = [element for unit in units for element in unit.fit_elements]
    fit.sort(key=lambda e: (e.unit.position, e.unit.key, e.position, e.key))
    rows = [
        {name: element.serializable_value(name) for name in ("unit", "design", "carrier")}
        | {f"unit__{name}": element.unit.serializable_value(name) for name in _COLUMNS}
        for element in fit
    ]
    return rows, {element.design for element in fit}


class _Rosters:
    def __init__(self, rows: Sequence[Row], designs: Collection[Design]) -> None:
        self._units: dict[int, dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            self._units[row["unit__group"]][row["unit"]].append(row)
        self.engaged = {
            row["unit__group"]: row["unit__engagement"] for row in rows if row["unit__engagement"]
        }
        self._profiles = {design.pk: design.profile for design in designs}
        self._points = {design.pk: design.points for design in designs}
        self._names = {design.pk: str(design) for design in designs}

    def of(self, group: int) -> dict[str, Any]:
        units = list(self._units.get(group, {}).values())
        profiles = [self._profiles[row["design"]] for unit in units for row in unit]
        movers = [profile for unit in units for profile in self._self_propelled(unit)]
        fire = [p for p in profiles if p.gun_class or p.kind is Kind.AIRCRAFT]
        return {
            "units": tuple(map(self._brief, units)),
            "swift": bool(movers) and all(profile.swift for profile in movers),
            "flies": bool(movers) and all(profile.kind is Kind.AIRCRAFT for profile in movers),
            "engineers": any(profile.engineer for profile in profiles),
            "supports": bool(fire),
            "munitions": tuple(sorted({kind for profile in fire for kind in profile.munitions})),
            "burners": sum(any(self._profiles[r["design"]].burns_fuel for r in u) for u in units),
        }

    def _self_propelled(self, unit: Sequence[Row]) -> list[Profile]:
        """Teams ride with their unit's vehicles, and what is in orbit holds nobody up."""
        if unit[0]["unit__posting"] == Posting.ORBIT:
            return []
        afoot = [self._profiles[row["design"]] for row in unit if not row["carrier"]]
        return [profile for profile in afoot if profile.kind is not Kind.TEAM] or afoot

    def _brief(self, unit: Sequence[Row]) -> UnitBrief:
        first, designs = unit[0], [row["design"] for row in unit]
        symbols: Counter[Symbol] = Counter(self._profiles[design].symbol for design in designs)
        return UnitBrief(
            name=first["unit__name"],
            symbol=symbols.most_common(1)[0][0],
            quality=Quality(first["unit__quality"]),
            leadership=first["unit__leadership"],
            points=sum(self._points[design] for design in designs),
            designs=dict(Counter(self._names[design] for design in designs)),
            command=first["unit__is_command"],
            uuid=str(first["unit__uuid"]),
        )
