"""How the parts of a design are named to people."""

from rules.dirtside.design.spec import Delivery, Gun, Launcher, Module, Team, Vehicle
from rules.dirtside.equipment import Coating, Mobility, Speciality

SIZE_NAMES = {1: "very small", 2: "small", 3: "medium", 4: "large", 5: "very large"}
COATING_SUFFIX = {Coating.NONE: "", Coating.ABLATIVE: "A", Coating.REACTIVE: "R"}
BARREL_NAMES = {2: "twin", 3: "triple", 4: "quad"}
DELIVERY_NAMES = {Delivery.INTERFACE: "interface landing", Delivery.DROP: "drop capability"}


def capital(text: str) -> str:
    """Unlike str.capitalize, it leaves abbreviations alone."""
    return text[:1].upper() + text[1:]


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def size_name(size: int) -> str:
    return SIZE_NAMES.get(size, "oversize")


def armour_name(armour: int, coating: Coating) -> str:
    return f"{armour}{COATING_SUFFIX[coating]}"


def mount_name(gun: Gun) -> str:
    if gun.barrels == 1:
        return gun.name
    return f"{BARREL_NAMES.get(gun.barrels, f'{gun.barrels} x')} {gun.name}"


def launcher_name(launcher: Launcher) -> str:
    return f"{launcher.missile} {launcher.guidance}"


def module_name(module: Module) -> str:
    return f"class {module.size} {'tread' if module.tread else 'hull'}"


def team_name(team: Team) -> str:
    speciality = "GMS/L" if team.speciality is Speciality.GMS else team.speciality
    return f"{team.troops} {speciality} team"


def chassis_name(vehicle: Vehicle) -> str:
    if vehicle.towed:
        return "towed"
    if vehicle.duty and vehicle.mobility is Mobility.BOAT:
        return str(vehicle.duty)
    return f"{vehicle.mobility} {vehicle.duty}" if vehicle.duty else str(vehicle.mobility)
