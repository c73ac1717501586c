"""A design in brief, for rosters and maps."""

from collections import Counter
from collections.abc import Iterator

from rules.dirtside.design.spec import Delivery, Design, Team, Vehicle
from rules.dirtside.design.words import (
    DELIVERY_NAMES,
    armour_name,
    capital,
    chassis_name,
    counted,
    mount_name,
    team_name,
)
from rules.dirtside.equipment import (
    AIRCRAFT,
    BOATS,
    WALKERS,
    Artillery,
    Grade,
    Mobility,
    Mount,
    Munition,
    Power,
    Speciality,
    Troops,
)
from rules.dirtside.mobility import base_movement
from rules.engine.picture import Symbol
from rules.engine.workshop import Kind, Profile
from rules.ww2.spec import Mounting, Trade

READY_MARKERS = 3

_SWIFT = {Mobility.SLOW_GEV, Mobility.FAST_GEV, Mobility.GRAV, *AIRCRAFT}
_SHELLS = (Munition.HEF, Munition.MAK)
_MASS_DESTRUCTION = (Munition.BIOCHEM, Munition.NUKE)
_SOLD_WHOLE = (Munition.MINES, *_MASS_DESTRUCTION)
_MUNITIONS = {
    Artillery.LIGHT: (*_SHELLS, Munition.SMOKE),
    Artillery.MEDIUM: (*_SHELLS, Munition.SMOKE, Munition.MINES),
    Artillery.HEAVY: (*_SHELLS, Munition.SMOKE, Munition.MINES, *_MASS_DESTRUCTION),
    Artillery.HEAVY_ROCKET: (*_SHELLS, Munition.MINES, *_MASS_DESTRUCTION),
}
_TEAM_SYMBOL = {
    Speciality.GMS: Symbol.ANTI_ARMOUR,
    Speciality.LAD: Symbol.AIR_DEFENCE,
    Speciality.OBSERVER: Symbol.OBSERVER,
    Speciality.ENGINEER: Symbol.ENGINEER,
}


def profile(design: Design, points: int, *, legal: bool) -> Profile:
    if isinstance(design, Team):
        mark = symbol(design)
        engineer = mark is Symbol.ENGINEER
        return Profile(
            Kind.TEAM,
            mark,
            points,
            summary(design),
            legal=legal,
            engineer=engineer,
            pace=base_movement(design),
        )
    piece = design.artillery
    return Profile(
        Kind.AIRCRAFT if design.mobility in AIRCRAFT else Kind.VEHICLE,
        symbol(design),
        points,
        summary(design),
        burns_fuel=design.mobility is not Mobility.STATIC and design.power is not Power.FGP,
        gun_class=(Artillery.HEAVY if piece is Artillery.HEAVY_ROCKET else piece or "").lower(),
        munitions=tuple(munition.value for munition in munitions(design)),
        ready_markers=READY_MARKERS if piece else design.dfo_loads or int(design.minelayer),
        whole_markers=tuple(kind.value for kind in munitions(design) if kind in _SOLD_WHOLE),
        recovers=design.recovery,
        legal=legal,
        swift=design.mobility in _SWIFT,
        engineer=design.engineering or design.minelayer,
        strongpoint=design.mobility is Mobility.STATIC and not design.towed,
        pace=base_movement(design),
    )


def munitions(vehicle: Vehicle) -> tuple[Munition, ...]:
    if vehicle.artillery and vehicle.period:
        return Munition.HEF, Munition.SMOKE
    if vehicle.artillery:
        return _MUNITIONS[vehicle.artillery]
    if vehicle.dfo_loads:
        return (Munition.HEF,) if vehicle.period else (*_SHELLS, *_MASS_DESTRUCTION)
    return (Munition.MINES,) if vehicle.minelayer else ()


def symbol(design: Design) -> Symbol:
    if isinstance(design, Team):
        if design.period and design.period.trade in (Trade.BAZOOKA, Trade.ANTI_TANK_RIFLE):
            return Symbol.ANTI_ARMOUR
        if design.speciality in _TEAM_SYMBOL:
            return _TEAM_SYMBOL[design.speciality]
        if design.troops is Troops.POWERED:
            return Symbol.POWERED_INFANTRY
        return Symbol.CAVALRY if design.cavalry else Symbol.INFANTRY
    carries_troops = design.infantry or design.powered_infantry
    traverses = any(gun.mount is not Mount.FIXED for gun in design.guns)
    if machine := design.period:
        traverses = not machine.towed and any(g.mount is Mounting.TURRET for g in machine.guns)
    by_precedence = (
        (design.ambulance or design.medical_post, Symbol.MEDICAL),
        (design.mobility is Mobility.AEROSPACE, Symbol.AEROSPACE),
        (design.mobility is Mobility.VTOL, Symbol.VTOL),
        (design.mobility in BOATS, Symbol.BOAT),
        (design.mobility in WALKERS, Symbol.WALKER),
        (design.modules, Symbol.ARMOUR),
        (design.command_centre, Symbol.COMMAND),
        (design.artillery, Symbol.ARTILLERY),
        (design.ads is not Grade.NONE, Symbol.AIR_DEFENCE),
        (design.observer or design.cbr is not Grade.NONE, Symbol.OBSERVER),
        (design.engineering or design.recovery, Symbol.ENGINEER),
        (design.bridge or design.minelayer, Symbol.ENGINEER),
        (carries_troops and design.armour, Symbol.MECHANISED),
        (traverses, Symbol.ARMOUR),
        (design.has_guns or design.launchers, Symbol.ANTI_ARMOUR),
        (design.lad, Symbol.AIR_DEFENCE),
    )
    return next((found for applies, found in by_precedence if applies), Symbol.TRANSPORT)


def summary(design: Design) -> str:
    parts = list(_team_parts(design) if isinstance(design, Team) else _vehicle_parts(design))
    if design.delivery is not Delivery.GROUND:
        parts.append(DELIVERY_NAMES[design.delivery])
    return capital(", ".join(parts))


def _team_parts(team: Team) -> Iterator[str]:
    yield team_name(team)
    if team.speciality is Speciality.GMS:
        yield f"{team.guidance} guidance"
    if team.speciality is Speciality.RIFLE:
        yield "IAVRs" if team.iavrs else "no IAVRs"
    if team.cavalry:
        yield "mounted"


def _vehicle_parts(vehicle: Vehicle) -> Iterator[str]:
    size = counted(len(vehicle.modules), "module") + "," if vehicle.modules else None
    yield f"{size or f'class {vehicle.size}'} {chassis_name(vehicle)}"
    yield f"armour {armour_name(vehicle.armour, vehicle.coating)}"
    yield from map(mount_name, vehicle.guns)
    for missile, count in Counter(launcher.missile for launcher in vehicle.launchers).items():
        yield f"{count} x {missile}" if count > 1 else missile
    features = (
        (vehicle.artillery, f"{vehicle.artillery} artillery"),
        (vehicle.dfo_loads, counted(vehicle.dfo_loads, "DFO load")),
        (vehicle.ads is not Grade.NONE, f"{vehicle.ads} ADS"),
        (vehicle.lad, "LAD"),
        (vehicle.cbr is not Grade.NONE, f"{vehicle.cbr} counter-battery radar"),
        (vehicle.observer, "observer"),
        (vehicle.command_centre, "command centre"),
        (vehicle.infantry, counted(vehicle.infantry, "team")),
        (vehicle.powered_infantry, counted(vehicle.powered_infantry, "powered team")),
        (vehicle.cargo, counted(vehicle.cargo, "cargo load")),
        (vehicle.carried_vehicles, f"carries {counted(len(vehicle.carried_vehicles), 'vehicle')}"),
        (vehicle.engineering, "engineering"),
        (vehicle.recovery, "recovery"),
        (vehicle.bridge, f"class {vehicle.bridge} bridge"),
        (vehicle.minelayer, "minelayer"),
        (vehicle.ambulance, "ambulance"),
        (vehicle.medical_post, "medical post"),
        (vehicle.cybertank, "cybertank"),
    )
    yield from (words for fitted, words in features if fitted)
