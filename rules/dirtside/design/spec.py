"""A design's specification: what it is built from. It need not be legal."""

from enum import StrEnum
from functools import lru_cache
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from rules.dirtside.equipment import (
    WALKERS,
    Artillery,
    Coating,
    Duty,
    Grade,
    GunType,
    Missile,
    Mobility,
    Mount,
    Power,
    Speciality,
    Troops,
)
from rules.engine.plain import plain_json
from rules.engine.workshop import Spec, SpecError
from rules.ww2.spec import Aircraft, Machine, Squad

# Well past anything legal: these only keep a specification within reason.
MOST_CLASS = 12
MOST_COUNT = 50
MOST_PARTS = 24

Class = Annotated[int, Meta(ge=1, le=MOST_CLASS)]
Level = Annotated[int, Meta(ge=0, le=MOST_CLASS)]
Count = Annotated[int, Meta(ge=0, le=MOST_COUNT)]
_FEW = Meta(max_length=MOST_PARTS)


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    pass


class Gun(Part, frozen=True):
    type: GunType
    size: Class  # the book's class
    mount: Mount = Mount.TURRET
    barrels: Class = 1

    @property
    def name(self) -> str:
        return f"{self.type}/{self.size}"


class Launcher(Part, frozen=True):
    missile: Missile
    guidance: Grade = Grade.BASIC


class Module(Part, frozen=True):
    size: Class
    armour: Level
    tread: bool = False


class Delivery(StrEnum):
    GROUND = "ground"
    INTERFACE = "interface"
    DROP = "drop"


class Vehicle(Part, frozen=True, tag="vehicle", tag_field="kind"):
    size: Class
    mobility: Mobility
    power: Power
    armour: Level = 0
    coating: Coating = Coating.NONE
    open_top: bool = False
    amphibious: bool = False
    duty: Duty | None = None
    modules: Annotated[tuple[Module, ...], _FEW] = ()  # if any, they replace size and armour
    cybertank: bool = False

    guns: Annotated[tuple[Gun, ...], _FEW] = ()
    launchers: Annotated[tuple[Launcher, ...], _FEW] = ()
    extra_apsws: Count = 0
    artillery: Artillery | None = None
    towed: bool = False
    dfo_loads: Count = 0

    fire_control: Grade = Grade.NONE
    fire_controls: Class = 1
    ecm: Grade = Grade.NONE
    pds: Grade = Grade.NONE
    ads: Grade = Grade.NONE
    lad: bool = False
    apfc: bool = False
    stealth: Level = 0
    backup_systems: bool = False
    cbr: Grade = Grade.NONE
    observer: bool = False
    command_centre: bool = False

    infantry: Count = 0  # places for line or militia teams
    powered_infantry: Count = 0
    cargo: Count = 0
    carried_vehicles: Annotated[tuple[Class, ...], _FEW] = ()  # the size of each

    minelayer: bool = False
    engineering: bool = False
    recovery: bool = False
    bridge: Level = 0  # the class that it bears
    ambulance: bool = False
    medical_post: bool = False
    delivery: Delivery = Delivery.GROUND
    period: Machine | Aircraft | None = None  # its blueprint, if it is of WWII or Korea

    @property
    def hull_size(self) -> int:
        """The size that holds its fittings: a modular vehicle pools its hull modules."""
        if self.modules:
            return sum(module.size for module in self.modules if not module.tread)
        return self.size

    @property
    def has_guns(self) -> bool:
        return bool(self.guns or (self.period and self.period.guns))

    @property
    def basic_signature(self) -> int:
        return self.size + (self.mobility in WALKERS)

    @property
    def signature(self) -> int:
        """The effective signature."""
        return max(1, self.basic_signature - self.stealth)


class Team(Part, frozen=True, tag="team", tag_field="kind"):
    troops: Troops
    speciality: Speciality = Speciality.RIFLE
    guidance: Grade = Grade.BASIC  # of a GMS team's launcher
    iavrs: bool = True  # only rifle teams ever have them
    cavalry: bool = False
    delivery: Delivery = Delivery.GROUND
    period: Squad | None = None


Design = Vehicle | Team


def read_spec(spec: Spec) -> Design:
    try:
        design: Design = msgspec.convert(spec, Design)
    except msgspec.ValidationError as error:
        raise SpecError(f"This is not a Dirtside II design: {error}.") from error
    if design.period:
        raise SpecError("This is not a Dirtside II design: it has parts from WWII or Korea.")
    return _shared(design)


@lru_cache(maxsize=1024)
def _shared(design: Design) -> Design:
    """Like designs are one object, since caches find a key far sooner by identity than by value."""
    return design


def write_spec(design: Design) -> Spec:
    spec: Spec = plain_json(design)
    return spec
