"""The rules of design. Each broken one names the designer's field that breaks it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rules.dirtside.design import prices
from rules.dirtside.design.chassis import ambulance, towed_gun
from rules.dirtside.design.costing import capacity
from rules.dirtside.design.spec import Delivery, Design, Gun, Team, Vehicle
from rules.dirtside.design.words import counted, module_name
from rules.dirtside.equipment import (
    AIRCRAFT,
    BOATS,
    DUTIES,
    TRACKED,
    WALKERS,
    WHEELED,
    Grade,
    GunType,
    Mobility,
    Mount,
    Power,
    Speciality,
    Troops,
)
from rules.dirtside.weapons import RANGE_LIMITS
from rules.engine.workshop import Problem

Problems = Iterator[Problem]

LARGEST_NORMAL = 5
LARGEST_OVERSIZE = 7
SMALLEST_WALKER = 4
LARGEST_AIRCRAFT_GUN = 3
MODULAR_FIRE_CONTROLS = 4

_AIRCRAFT_ARMOUR = {Mobility.VTOL: 2, Mobility.AEROSPACE: 3}
# The largest hull that each lesser power plant can lift.
_LIFT = {
    Mobility.SLOW_GEV: {Power.CFE: 3, Power.HMT: 4},
    Mobility.FAST_GEV: {Power.CFE: 2, Power.HMT: 3},
}
# How many classes below the hull's own a HEL or an MDC must stay.
_POWER_SHORTFALL = {Power.CFE: 2, Power.HMT: 1}


class DesignOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """The book's optional rules of design."""

    gun_cap: bool = True
    walkers: bool = True
    oversize: bool = True
    modular: bool = True


def problems(design: Design, capacity_used: int, options: DesignOptions) -> tuple[Problem, ...]:
    if isinstance(design, Team):
        return tuple(_team(design))
    if design.towed:
        return (*_towed(design), *_dropped(design))
    if design.ambulance:
        return (*_ambulance(design), *_dropped(design))
    return (
        *(_modules(design, options) if design.modules else _hull(design, options)),
        *_walker(design, options),
        *_power(design),
        *_running_gear(design),
        *_room(design, capacity_used),
        *_guns(design, options),
        *_systems(design),
        *_dropped(design),
    )


def most_fire_controls(vehicle: Vehicle) -> int:
    if vehicle.modules:
        return MODULAR_FIRE_CONTROLS
    return 1 + max(0, min(vehicle.size, LARGEST_OVERSIZE) - LARGEST_NORMAL)


def _team(team: Team) -> Problems:
    if team.troops is Troops.POWERED and team.speciality is Speciality.ASSAULT:
        message = "Only militia and line troops form assault teams; powered rifles fight as well."
        yield Problem("DS-3.9", "speciality", message)
    if team.speciality is Speciality.GMS and team.guidance is Grade.NONE:
        yield Problem("DS-3.5", "guidance", "A missile launcher needs a guidance system.")
    if team.delivery is Delivery.DROP and team.troops is Troops.MILITIA:
        yield Problem("DS-10.12", "delivery", "Only line and powered troops can be dropped.")


def _towed(vehicle: Vehicle) -> Problems:
    if vehicle.artillery is None:
        yield Problem("DS-3.8", "artillery", "Only artillery is towed.")
    elif replace(vehicle, delivery=Delivery.GROUND) != (proper := towed_gun(vehicle.artillery)):
        message = (
            f"Towed {vehicle.artillery} artillery is size {proper.size} with armour 0, "
            "and has no power plant or other equipment."
        )
        yield Problem("DS-3.8", "artillery", message)


def _ambulance(vehicle: Vehicle) -> Problems:
    proper = ambulance(vehicle.mobility)
    if vehicle.mobility not in prices.AMBULANCE_POINTS:
        message = "An ambulance is wheeled, tracked, GEV, grav or VTOL."
        yield Problem("DS-13.4", "mobility", message)
    elif replace(vehicle, delivery=Delivery.GROUND) != proper:
        message = (
            f"An ambulance is bought complete: size {proper.size}, armour {proper.armour}, "
            "and no other equipment."
        )
        yield Problem("DS-13.4", "kind", message)


def _hull(vehicle: Vehicle, options: DesignOptions) -> Problems:
    size = vehicle.size
    if size > LARGEST_OVERSIZE:
        message = f"The largest hull is class {LARGEST_OVERSIZE}. Build bigger from modules."
        yield Problem("DS-3.13", "size", message)
    elif size > LARGEST_NORMAL and not options.oversize:
        message = f"Oversize vehicles are not in use: the largest hull is class {LARGEST_NORMAL}."
        yield Problem("DS-3.1", "size", message)
    if vehicle.mobility in AIRCRAFT:
        rule, most = "DS-3.11", min(size - 1, _AIRCRAFT_ARMOUR[vehicle.mobility])
        what = "VTOL" if vehicle.mobility is Mobility.VTOL else "aerospace craft"
    elif vehicle.mobility in BOATS:
        rule, what, most = "DS-3.10", "boat", max(0, size - 2)
    else:
        rule, what, most = "DS-3.4", "hull", size
    if vehicle.armour > most:
        message = f"A class {size} {what} carries armour {most} at most, not {vehicle.armour}."
        yield Problem(rule, "armour", message)


def _modules(vehicle: Vehicle, options: DesignOptions) -> Problems:
    if not options.modular:
        yield Problem("DS-3.14", "kind", "Modular vehicles are not in use.")
    if vehicle.mobility not in TRACKED:
        yield Problem("DS-3.14", "mobility", "A modular vehicle runs on tracks.")
    if vehicle.stealth:
        yield Problem("DS-3.14", "stealth", "A modular vehicle is too big for stealth.")
    if len({module.tread for module in vehicle.modules}) == 1:
        message = "A modular vehicle needs at least one hull module and one tread module."
        yield Problem("DS-3.14", "module1", message)
    for number, module in enumerate(vehicle.modules, start=1):
        if module.size > LARGEST_OVERSIZE:
            message = f"The largest module is class {LARGEST_OVERSIZE}."
            yield Problem("DS-3.14", f"module{number}_size", message)
        most = min(LARGEST_OVERSIZE, module.size + (1 if module.tread else 2))
        if module.armour > most:
            part = f"{module_name(module)} module"
            message = f"A {part} carries armour {most} at most, not {module.armour}."
            yield Problem("DS-3.14", f"module{number}_armour", message)


def _walker(vehicle: Vehicle, options: DesignOptions) -> Problems:
    if vehicle.mobility not in WALKERS:
        return
    if not options.walkers:
        yield Problem("DS-3.12", "mobility", "Walkers are not in use.")
    if vehicle.mobility is Mobility.INFANTRY_WALKER:
        if vehicle.size != 1:
            yield Problem("DS-3.12", "size", "An infantry walker is always class 1.")
    elif vehicle.size < SMALLEST_WALKER:
        message = f"A {vehicle.mobility} is class {SMALLEST_WALKER} or larger."
        yield Problem("DS-3.12", "size", message)


def _power(vehicle: Vehicle) -> Problems:
    mobility, power = vehicle.mobility, vehicle.power
    if power is Power.FGP or (mobility is Mobility.STATIC and not vehicle.modules):
        return
    # An air cushion is priced as a slow GEV, and is lifted as one.
    lift = _LIFT.get(Mobility.SLOW_GEV if mobility is Mobility.AIR_CUSHION else mobility)
    if mobility in AIRCRAFT:
        yield Problem("DS-3.11", "power", "Every aircraft pays for an FGP.")
    elif mobility is Mobility.GRAV or mobility in WALKERS:
        what = "grav vehicle" if mobility is Mobility.GRAV else "walker"
        yield Problem("DS-3.3", "power", f"A {what} needs an FGP.")
    elif vehicle.modules or vehicle.size > LARGEST_NORMAL:
        yield Problem("DS-3.3", "power", "An oversize or modular vehicle needs an FGP.")
    elif power is Power.NONE:
        yield Problem("DS-3.3", "power", "A vehicle that moves needs a power plant.")
    elif lift and vehicle.size > lift[power]:
        message = (
            f"{power} power lifts no {mobility} larger than class {lift[power]}. "
            "Choose a stronger plant or a smaller hull."
        )
        yield Problem("DS-3.10" if mobility in BOATS else "DS-3.3", "power", message)


def _running_gear(vehicle: Vehicle) -> Problems:
    mobility = vehicle.mobility
    if vehicle.amphibious and mobility not in WHEELED | TRACKED:
        message = "Only wheeled and tracked vehicles are made amphibious."
        yield Problem("DS-13.1", "amphibious", message)
    if vehicle.duty and vehicle.duty not in DUTIES.get(mobility, ()):
        craft = "VTOL" if vehicle.duty in DUTIES[Mobility.VTOL] else "boat"
        rule = "DS-3.11" if craft == "VTOL" else "DS-3.10"
        yield Problem(rule, "mobility", f"Only a {craft} can be a {vehicle.duty}.")
    if vehicle.dfo_loads and mobility is not Mobility.AEROSPACE:
        yield Problem("DS-3.11", "dfo_loads", "Only aerospace craft carry DFO loads.")
    if vehicle.artillery and mobility in AIRCRAFT:
        yield Problem("DS-3.8", "artillery", "Aircraft cannot mount artillery.")


def _room(vehicle: Vehicle, used: int) -> Problems:
    hull = "These hull modules" if vehicle.modules else f"A class {vehicle.size} hull"
    if used > (room := capacity(vehicle)):
        message = f"{hull} can hold {room} capacity, and this needs {used}."
        yield Problem("DS-3.1", "module1_size" if vehicle.modules else "size", message)
    fitted = {
        **{f"gun{place}": gun.barrels for place, gun in enumerate(vehicle.guns, start=1)},
        **{f"launcher{place}": 1 for place in range(1, len(vehicle.launchers) + 1)},
        "artillery": vehicle.artillery is not None,
        "extra_apsws": vehicle.extra_apsws,
        "pds": vehicle.pds is not Grade.NONE,
        "ads": vehicle.ads is not Grade.NONE,
        "lad": vehicle.lad,
    }
    if (weapons := sum(fitted.values())) > vehicle.hull_size:
        message = (
            f"{hull} can mount {counted(vehicle.hull_size, 'weapon')}, and this has {weapons}. "
            "Each barrel, launcher, artillery piece, extra APSW, PDS, ADS and LAD counts."
        )
        yield Problem("DS-3.7", [field for field, count in fitted.items() if count][-1], message)


def _guns(vehicle: Vehicle, options: DesignOptions) -> Problems:
    for place, gun in enumerate(vehicle.guns, start=1):
        for rule, message in (*_gun_fit(vehicle, gun, options), *_gun_power(vehicle, gun)):
            yield Problem(rule, f"gun{place}", message)
        if vehicle.mobility in AIRCRAFT and gun.mount is not Mount.FIXED:
            if vehicle.mobility is Mobility.AEROSPACE:
                message = f"An aerospace craft has no turrets: the {gun.name} must be fixed."
                yield Problem("DS-3.11", f"gun{place}_mount", message)
            elif gun.size > 1:
                message = f"A VTOL's turret holds only class 1 guns: the {gun.name} must be fixed."
                yield Problem("DS-3.11", f"gun{place}_mount", message)


def _gun_fit(vehicle: Vehicle, gun: Gun, options: DesignOptions) -> Iterator[tuple[str, str]]:
    size, made = vehicle.hull_size, RANGE_LIMITS[gun.type]
    if gun.size not in made:
        classes = f"classes {min(made)} to {max(made)}"
        yield "DS-3.2", f"There is no {gun.name}: the {gun.type} is made in {classes}."
    if vehicle.mobility in AIRCRAFT and gun.size > LARGEST_AIRCRAFT_GUN:
        yield "DS-3.11", f"The {gun.name} is too big: aircraft guns go up to class 3."
    elif vehicle.mobility in BOATS and gun.size > (most := max(1, size - 1)):
        yield (
            "DS-3.10",
            f"The {gun.name} is too big: a class {size} boat mounts up to class {most}.",
        )
    elif options.gun_cap and gun.size > (most := size + 1):
        yield "DS-3.7", f"The {gun.name} is too big: a class {size} hull mounts up to class {most}."


def _gun_power(vehicle: Vehicle, gun: Gun) -> Iterator[tuple[str, str]]:
    if gun.type not in (GunType.HEL, GunType.MDC) or vehicle.power is Power.FGP:
        return
    size, power = vehicle.hull_size, vehicle.power
    if power is Power.NONE:
        yield "DS-3.3", f"The {gun.name} needs a power plant."
    elif gun.size > (most := size - _POWER_SHORTFALL[power]):
        drives = f"a HEL or MDC of class {most} at most" if most > 0 else "no HEL or MDC"
        message = (
            f"The {gun.name} needs more power: in a class {size} hull, {power} drives {drives}."
        )
        yield "DS-3.3", message


def _systems(vehicle: Vehicle) -> Problems:
    if vehicle.guns and vehicle.fire_control is Grade.NONE:
        yield Problem("DS-3.5", "fire_control", "Guns need a fire control system.")
    if vehicle.fire_controls > (most := most_fire_controls(vehicle)):
        rule = "DS-3.14" if vehicle.modules else "DS-3.13" if most > 1 else "DS-3.5"
        message = f"This vehicle may have {counted(most, 'fire control')} at most."
        yield Problem(rule, "fire_controls", message)
    for place, launcher in enumerate(vehicle.launchers, start=1):
        if launcher.guidance is Grade.NONE:
            message = f"The {launcher.missile} needs a guidance system."
            yield Problem("DS-3.5", f"launcher{place}_guidance", message)
    if vehicle.bridge > (size := vehicle.hull_size):
        message = f"A class {size} vehicle lays a bridge of class {size} at most."
        yield Problem("DS-13.4", "bridge", message)


def _dropped(vehicle: Vehicle) -> Problems:
    if vehicle.delivery is Delivery.DROP and vehicle.hull_size > 1:
        message = (
            "Only class 1 vehicles can be dropped. Larger ones come down by interface landing."
        )
        yield Problem("DS-10.12", "delivery", message)
