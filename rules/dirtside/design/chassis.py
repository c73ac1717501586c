"""The chassis whose size and armour are set, and the one way to write each design."""

from msgspec.structs import replace

from rules.dirtside.design.spec import MOST_CLASS, Design, Gun, Team, Vehicle
from rules.dirtside.equipment import (
    DUTIES,
    WALKERS,
    Artillery,
    Grade,
    GunType,
    Mobility,
    Mount,
    Power,
    Speciality,
)

AMBULANCE_SIZE = 2
AMBULANCE_ARMOUR = 1


def towed_gun(artillery: Artillery) -> Vehicle:
    size = artillery.size - 1
    return Vehicle(size, Mobility.STATIC, Power.NONE, artillery=artillery, towed=True)


def ambulance(mobility: Mobility) -> Vehicle:
    power = Power.FGP if mobility in (Mobility.GRAV, Mobility.VTOL) else Power.CFE
    return Vehicle(AMBULANCE_SIZE, mobility, power, AMBULANCE_ARMOUR, ambulance=True)


def default_mount(mobility: Mobility, gun: Gun) -> Mount:
    """A turret, wherever one is allowed."""
    fixed = mobility is Mobility.AEROSPACE or (mobility is Mobility.VTOL and gun.size > 1)
    return Mount.FIXED if fixed else Mount.TURRET


def tidied(design: Design) -> Design:
    """The same design, less every choice that makes no difference to it."""
    if isinstance(design, Team):
        guidance = design.guidance if design.speciality is Speciality.GMS else Grade.BASIC
        iavrs = design.iavrs or design.speciality is not Speciality.RIFLE
        return replace(design, guidance=guidance, iavrs=iavrs)
    if design.ambulance:
        design = replace(design, power=ambulance(design.mobility).power)
    if design.modules:
        largest = max(design.modules, key=lambda module: (not module.tread, module.size))
        design = replace(design, size=largest.size, armour=largest.armour)
    if design.mobility in WALKERS and sum(gun.barrels for gun in design.guns) <= MOST_CLASS:
        design = replace(design, guns=_walker_mounts(design.guns))
    if design.mobility in DUTIES and design.duty is DUTIES[design.mobility][0]:
        design = replace(design, duty=None)
    if not design.guns:
        design = replace(design, fire_control=Grade.NONE, fire_controls=1)
    return design


def _walker_mounts(guns: tuple[Gun, ...]) -> tuple[Gun, ...]:
    """Like guns are one mount, whichever limbs hold them, and all traverse 180°."""
    barrels: dict[tuple[GunType, int], int] = {}
    for gun in guns:
        barrels[gun.type, gun.size] = barrels.get((gun.type, gun.size), 0) + gun.barrels
    return tuple(Gun(*like, Mount.RESTRICTED, count) for like, count in barrels.items())
