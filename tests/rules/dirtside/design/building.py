"""Short ways to build a design and ask about it."""

from msgspec.structs import replace

from rules.dirtside.design.spec import Gun, Vehicle, write_spec
from rules.dirtside.design.workshop import DirtsideWorkshop
from rules.dirtside.equipment import Grade, GunType, Mobility, Mount, Power
from rules.engine.workshop import Limits

WORKSHOP = DirtsideWorkshop()
LIBRARY = WORKSHOP.library()


def gun(name, mount=Mount.TURRET, barrels=1):
    kind, size = name.split("/")
    return Gun(GunType(kind), int(size), mount, barrels)


def hull(size=3, mobility=Mobility.SLOW_TRACKED, power=Power.FGP, **parts):
    return Vehicle(size, mobility, power, **parts)


def armed(size, *guns, **parts):
    guns = tuple(gun(each) if isinstance(each, str) else each for each in guns)
    return hull(size, guns=guns, **{"fire_control": Grade.BASIC, **parts})


def appraised(design, **options):
    return WORKSHOP.appraise(write_spec(design), Limits(options))


def broken(design, **options):
    return [(problem.rule, problem.field) for problem in appraised(design, **options).problems]


def points(design):
    return appraised(design).points


def used(design):
    return appraised(design).capacity_used


def price_of(base, **parts):
    """What these parts add to a design: points, then capacity."""
    fitted = replace(base, **parts)
    return points(fitted) - points(base), used(fitted) - used(base)
