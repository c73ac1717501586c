"""The weapon systems that an element can fire, each under the name that a shot gives."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cache

from msgspec import Struct, structs

from rules.dirtside import weapons
from rules.dirtside.design.spec import Design, Gun, Launcher, Team, Vehicle
from rules.dirtside.equipment import AIRCRAFT, WALKERS, Grade, Missile, Mount, Speciality
from rules.ww2.spec import Calibre, Sights

ALL_ROUND = 360
HALF_ROUND = 180
FRONT_ARC = 60
FIXED_ARC = 30
DEAD_AHEAD = 0


class System(StrEnum):
    GUN = "gun"
    MISSILE = "missile"
    APSW = "APSW"
    RIFLES = "rifles"
    IAVR = "IAVR"


class Arms(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """One system: like guns in a multiple mount, or like launchers in a salvo, count as one."""

    name: str
    system: System
    reach: int
    arc: int = ALL_ROUND
    barrels: int = 1
    gun: weapons.AnyGun | None = None
    fire_control: Grade = Grade.NONE
    launchers: tuple[Launcher, ...] = ()
    module: int | None = None  # where it sits in a modular vehicle
    # Only weapons of WWII and Korea have these.
    chits: int = 0
    sights: Sights | None = None
    calibre: Calibre | None = None
    casemate: bool = False
    skew: int = 0  # how far right of dead ahead its arc is centred
    sky: int = 0  # its range at aircraft
    ceiling: int = 0
    pintle: bool = False  # it fires at aircraft only to defend its own unit

    @property
    def period(self) -> bool:
        return self.chits > 0

    @property
    def pierces(self) -> int:
        """The thickest armour at which it may be fired as a small arm."""
        return int(self.calibre is Calibre.HMG)

    @property
    def fixed(self) -> bool:
        return self.casemate or (self.system is System.GUN and self.arc <= FIXED_ARC)


ADS = "ADS"
APSW = Arms("APSW", System.APSW, weapons.APSW_RANGE)
IAVR = Arms("IAVR", System.IAVR, weapons.IAVR_RANGE)


@cache
def armoury(design: Design) -> Mapping[str, Arms]:
    if design.period:
        from rules.ww2.arms import arms_of  # late, because it is built on this module

        return {arms.name: arms for arms in arms_of(design.period)}
    if isinstance(design, Team):
        return {arms.name: arms for arms in _team_arms(design)}
    fitted = [*_guns(design), *_missiles(design)]
    if design.ads is not Grade.NONE:
        fitted.append(_gun(ADS, weapons.ADS_GROUND_GUN, ALL_ROUND, 1, design.ads))
    if not (design.towed or design.ambulance or design.medical_post):
        fitted.append(structs.replace(APSW, barrels=1 + design.extra_apsws))
    if hulls := [index for index, module in enumerate(design.modules) if not module.tread]:
        # Systems are dealt out to the hull modules in turn.
        fitted = [structs.replace(a, module=hulls[n % len(hulls)]) for n, a in enumerate(fitted)]
    return {arms.name: arms for arms in fitted}


@cache
def longest_reach(design: Design) -> int:
    return max((arms.reach for arms in armoury(design).values()), default=0)


@cache
def most_shots(design: Design) -> int:
    """In one action: one for each fire control, or one from each machine gun of the period."""
    if isinstance(design, Team):
        return 1
    if design.period:
        return max(sum(arms.calibre is not None for arms in armoury(design).values()), 1)
    return design.fire_controls


def fire_together(design: Design, first: tuple[str, str], second: tuple[str, str]) -> bool:
    """Whether an element with shots to spare may take both. Each is a weapon and a target."""
    if first[0] == second[0]:
        return False
    if design.period:
        return all(armoury(design)[weapon].calibre for weapon, _ in (first, second))
    return first[1] != second[1]


def _team_arms(team: Team) -> Iterator[Arms]:
    if team.speciality is Speciality.RIFLE:
        yield Arms("rifles", System.RIFLES, weapons.RIFLE_RANGE[team.troops])
        if team.iavrs:
            yield IAVR
    elif team.speciality is Speciality.APSW:
        yield APSW
    elif team.speciality is Speciality.GMS:
        yield _salvo((Launcher(Missile.LIGHT, team.guidance),), ALL_ROUND)


def _guns(vehicle: Vehicle) -> Iterator[Arms]:
    """Like guns are one multiple mount, unless there are fire controls to lay them apart."""
    apart = vehicle.mobility not in WALKERS and (vehicle.fire_controls > 1 or bool(vehicle.modules))
    mounts: dict[tuple[str, int, int], list[Gun]] = {}
    for number, gun in enumerate(vehicle.guns, start=1):
        if weapons.range_limits(gun):
            mounts.setdefault((gun.name, _arc(vehicle, gun), number * apart), []).append(gun)
    names = [name for name, _, _ in mounts]
    for (name, arc, number), guns in mounts.items():
        which = f" no. {number}" if apart else f" ({guns[0].mount})"
        title = name + which * (names.count(name) > 1)
        yield _gun(title, guns[0], arc, sum(gun.barrels for gun in guns), vehicle.fire_control)


def _gun(name: str, gun: Gun, arc: int, barrels: int, fire_control: Grade) -> Arms:
    return Arms(name, System.GUN, weapons.range_limits(gun)[-1], arc, barrels, gun, fire_control)


def _arc(vehicle: Vehicle, gun: Gun) -> int:
    if vehicle.mobility in WALKERS or gun.mount is Mount.RESTRICTED:
        return HALF_ROUND
    if gun.mount is Mount.FIXED:
        return DEAD_AHEAD if vehicle.mobility in AIRCRAFT else FIXED_ARC
    return HALF_ROUND if vehicle.mobility in AIRCRAFT else ALL_ROUND


def _missiles(vehicle: Vehicle) -> Iterator[Arms]:
    arc = FIXED_ARC if vehicle.mobility in AIRCRAFT else ALL_ROUND
    for missile in Missile:
        if launchers := tuple(each for each in vehicle.launchers if each.missile is missile):
            yield _salvo(launchers, arc)


def _salvo(launchers: tuple[Launcher, ...], arc: int) -> Arms:
    missile = launchers[0].missile
    reach = weapons.MISSILE_RANGE[missile]
    return Arms(missile.value, System.MISSILE, reach, arc, launchers=launchers)
