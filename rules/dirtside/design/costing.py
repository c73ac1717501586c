"""A design's points and capacity, line by line. Each line is rounded by itself, half up."""

from collections.abc import Iterator

from rules.dirtside.design import prices
from rules.dirtside.design.prices import Price
from rules.dirtside.design.spec import Delivery, Design, Module, Team, Vehicle
from rules.dirtside.design.words import (
    DELIVERY_NAMES,
    capital,
    counted,
    launcher_name,
    module_name,
    mount_name,
)
from rules.dirtside.equipment import (
    WALKERS,
    Coating,
    Grade,
    Missile,
    Mobility,
    Mount,
    Power,
    Speciality,
)
from rules.engine.workshop import CostLine

Lines = Iterator[CostLine]


def cost_lines(design: Design) -> tuple[CostLine, ...]:
    lines = list(_team(design) if isinstance(design, Team) else _vehicle(design))
    if design.delivery is not Delivery.GROUND:
        label, total = DELIVERY_NAMES[design.delivery], sum(line.points for line in lines)
        lines.append(share(capital(label), prices.DELIVERY_SHARE[design.delivery], total))
    return tuple(lines)


def capacity(design: Design) -> int:
    if isinstance(design, Team):
        return 0
    if design.towed and design.artillery:
        return prices.ARTILLERY_CAPACITY * design.artillery.size  # a carriage holds just its gun
    return prices.SIZE_CAPACITY * design.hull_size


def share(label: str, percent: int, base: float) -> CostLine:
    # A base is a whole or a half, so this is exact.
    return CostLine(label, int(percent * base + 50) // 100, 0, f"{percent}% of {base:g}")


def _each(label: str, price: Price, count: int = 1) -> CostLine:
    return CostLine(label, price.points * count, price.capacity * count)


def by_class(label: str, rate: int, size: int, room: int = 0, times: int = 1) -> CostLine:
    working = f"{rate} × class {size}" + (f" × {times}" if times > 1 else "")
    return CostLine(label, rate * size * times, room, working)


def _team(team: Team) -> Lines:
    base = prices.TEAM_POINTS[team.troops]
    yield CostLine(f"{capital(team.troops)} team", base)
    if team.speciality is Speciality.GMS:
        points = prices.MISSILE_POINTS[Missile.LIGHT][team.guidance]
        yield CostLine(f"{Missile.LIGHT} {team.guidance}", points)
    elif team.speciality in prices.KIT_POINTS:
        yield CostLine(f"{capital(team.speciality)} equipment", prices.KIT_POINTS[team.speciality])
    if team.cavalry:
        yield share("Riding animals", prices.CAVALRY_SHARE, base)


def _vehicle(vehicle: Vehicle) -> Lines:
    if vehicle.ambulance and vehicle.mobility in prices.AMBULANCE_POINTS:
        yield CostLine("Ambulance, complete", prices.AMBULANCE_POINTS[vehicle.mobility])
    elif not vehicle.towed:
        yield from _chassis(vehicle)
    yield from _guns(vehicle)
    backed_up = [*_launchers(vehicle), *_electronics(vehicle)]
    yield from backed_up
    if vehicle.backup_systems:
        yield share("Backup systems", prices.BACKUP_SHARE, sum(each.points for each in backed_up))
    yield from _defences(vehicle)
    yield from _support(vehicle)
    yield from _engineering(vehicle)
    yield from _transport(vehicle)


def _chassis(vehicle: Vehicle) -> Lines:
    driven = 0.0
    if vehicle.modules:
        for number, module in enumerate(vehicle.modules, start=1):
            name = f"Module {number}: {module_name(module)}"
            yield from _module(vehicle, module, name)
            driven += _basic_points(module, vehicle.coating) * module.tread
    else:
        hull = Module(vehicle.size, vehicle.armour)
        yield from _module(vehicle, hull, f"Class {vehicle.size} hull")
        driven = _basic_points(hull, vehicle.coating)
    if vehicle.mobility is not Mobility.STATIC:
        yield share(capital(vehicle.mobility), prices.MOBILITY_SHARE[vehicle.mobility], driven)
    if vehicle.amphibious:
        yield share("Amphibious", prices.AMPHIBIOUS_SHARE, driven)


def _module(vehicle: Vehicle, module: Module, name: str) -> Lines:
    yield by_class(name, prices.SIZE_POINTS, module.size)
    if module.armour:
        coating = "" if vehicle.coating is Coating.NONE else f", {vehicle.coating}"
        percent = _armour_share(module, vehicle.coating)
        yield share(f"Armour {module.armour}{coating}", percent, prices.SIZE_POINTS * module.size)
    if vehicle.power is not Power.NONE:
        basic = _basic_points(module, vehicle.coating)
        yield share(f"{vehicle.power} power plant", prices.POWER_SHARE[vehicle.power], basic)


def _armour_share(module: Module, coating: Coating) -> int:
    coated = coating is not Coating.NONE
    return module.armour * (prices.ARMOUR_SHARE + prices.COATING_SHARE * coated)


def _basic_points(module: Module, coating: Coating) -> float:
    """The book's BVP, not rounded."""
    return prices.SIZE_POINTS * module.size * (100 + _armour_share(module, coating)) / 100


def _guns(vehicle: Vehicle) -> Lines:
    guns = vehicle.guns
    turreted = [place for place, gun in enumerate(guns) if gun.mount is not Mount.FIXED]
    main = max(turreted, key=lambda place: guns[place].size, default=None)
    for place, gun in enumerate(guns):
        label, room = capital(mount_name(gun)), prices.GUN_CAPACITY * gun.size * gun.barrels
        if place == main and vehicle.mobility not in WALKERS:
            label, room = f"{label} and turret", room + prices.TURRET_CAPACITY * gun.size
        yield by_class(label, prices.GUN_POINTS[gun.type], gun.size, room, gun.barrels)
    if count := vehicle.extra_apsws:
        yield _each(counted(count, "extra APSW"), prices.EXTRA_APSW, count)
    if piece := vehicle.artillery:
        room = prices.ARTILLERY_CAPACITY * piece.size
        yield CostLine(f"{capital(piece)} artillery", prices.ARTILLERY_POINTS[piece], room)


def _launchers(vehicle: Vehicle) -> Lines:
    for launcher in vehicle.launchers:
        points = prices.MISSILE_POINTS[launcher.missile][launcher.guidance]
        yield CostLine(launcher_name(launcher), points, prices.MISSILE_CAPACITY[launcher.missile])


def _electronics(vehicle: Vehicle) -> Lines:
    if vehicle.guns and (grade := vehicle.fire_control) is not Grade.NONE:
        rate, largest = prices.FIRE_CONTROL_POINTS[grade], max(gun.size for gun in vehicle.guns)
        yield by_class(f"{capital(grade)} fire control", rate, largest, 0, vehicle.fire_controls)
    if vehicle.ecm is not Grade.NONE:
        yield CostLine(f"{capital(vehicle.ecm)} ECM", prices.ECM_POINTS[vehicle.ecm])
    if levels := vehicle.stealth:
        yield by_class(f"Stealth {levels}", prices.STEALTH_POINTS, vehicle.hull_size, 0, levels)


def _defences(vehicle: Vehicle) -> Lines:
    if (pds := vehicle.pds) is not Grade.NONE:
        yield CostLine(f"{capital(pds)} PDS", prices.PDS_POINTS[pds], prices.PDS_CAPACITY[pds])
    if (ads := vehicle.ads) is not Grade.NONE:
        yield CostLine(f"{capital(ads)} ADS", prices.ADS_POINTS[ads], prices.ADS_CAPACITY[ads])
    if vehicle.lad:
        yield _each("LAD", prices.LAD)
    if vehicle.apfc:
        yield by_class("APFC", prices.APFC_POINTS, vehicle.hull_size, prices.APFC_CAPACITY)


def _support(vehicle: Vehicle) -> Lines:
    static = vehicle.mobility is Mobility.STATIC
    if (cbr := vehicle.cbr) is not Grade.NONE:
        label = f"{capital(cbr)} counter-battery radar"
        yield CostLine(label, prices.CBR_POINTS[cbr], prices.CBR_CAPACITY)
    if vehicle.observer:
        yield _each("Artillery observer", prices.OBSERVER)
    if vehicle.command_centre:
        price = prices.EMPLACED_COMMAND_CENTRE if static else prices.COMMAND_CENTRE
        yield _each("Command centre", price)
    if vehicle.medical_post:
        yield _each("Medical post", prices.STATIC_MEDICAL_POST if static else prices.MEDICAL_POST)


def _engineering(vehicle: Vehicle) -> Lines:
    if vehicle.engineering:
        yield _each("Engineering package", prices.ENGINEERING)
    if vehicle.recovery:
        yield by_class("Repair and recovery package", prices.RECOVERY_POINTS, vehicle.hull_size)
    if vehicle.bridge:
        yield by_class(f"Class {vehicle.bridge} bridge", prices.BRIDGE_POINTS, vehicle.bridge)
    if vehicle.minelayer:
        yield _each("Minelayer", prices.MINELAYER)


def _transport(vehicle: Vehicle) -> Lines:
    for count, thing, price in (
        (vehicle.infantry, "infantry team", prices.TEAM_PLACE),
        (vehicle.powered_infantry, "powered team", prices.POWERED_TEAM_PLACE),
        (vehicle.cargo, "cargo load", prices.CARGO_LOAD),
        (vehicle.dfo_loads, "DFO load", prices.DFO_RACK),
    ):
        if count:
            yield _each(f"Room for {counted(count, thing)}", price, count)
    for size in vehicle.carried_vehicles:
        yield CostLine(
            f"Room for a class {size} vehicle", 0, prices.CARRIED_VEHICLE_CAPACITY * size
        )
