"""A design's specification: what it is built from. It need not be legal."""

from enum import StrEnum

import msgspec
from msgspec import Struct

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
from rules.engine.workshop import Spec, SpecError


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    pass


class Gun(Part, frozen=True):
    type: GunType
    size: int  # the book's class
    mount: Mount = Mount.TURRET
    barrels: int = 1

    @property
    def name(self) -> str:
        return f"{self.type}/{self.size}"


class Launcher(Part, frozen=True):
    missile: Missile
    guidance: Grade = Grade.BASIC


class Module(Part, frozen=True):
    size: int
    armour: int
    tread: bool = False


class Delivery(StrEnum):
    GROUND = "ground"
    INTERFACE = "interface"
    DROP = "drop"


class Vehicle(Part, frozen=True, tag="vehicle", tag_field="kind"):
    size: int
    mobility: Mobility
    power: Power
    armour: int = 0
    coating: Coating = Coating.NONE
    open_top: bool = False
    amphibious: bool = False
    duty: Duty | None = None
    modules: tuple[Module, ...] = ()  # a modular vehicle: these replace size and armour
    cybertank: bool = False

    guns: tuple[Gun, ...] = ()
    launchers: tuple[Launcher, ...] = ()
    extra_apsws: int = 0
    artillery: Artillery | None = None
    towed: bool = False
    dfo_loads: int = 0

    fire_control: Grade = Grade.NONE
    fire_controls: int = 1
    ecm: Grade = Grade.NONE
    pds: Grade = Grade.NONE
    ads: Grade = Grade.NONE
    lad: bool = False
    apfc: bool = False
    stealth: int = 0
    backup_systems: bool = False
    cbr: Grade = Grade.NONE
    observer: bool = False
    command_centre: bool = False

    infantry: int = 0  # places for line or militia teams
    powered_infantry: int = 0
    cargo: int = 0
    carried_vehicles: tuple[int, ...] = ()  # the size of each

    minelayer: bool = False
    engineering: bool = False
    recovery: bool = False
    bridge: int = 0  # the class that it bears
    ambulance: bool = False
    medical_post: bool = False
    delivery: Delivery = Delivery.GROUND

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


Design = Vehicle | Team


def read_spec(spec: Spec) -> Design:
    try:
        design: Design = msgspec.convert(spec, Design)
    except msgspec.ValidationError as error:
        raise SpecError(f"This is not a Dirtside II design: {error}.") from error
    return design


def write_spec(design: Design) -> Spec:
    spec: Spec = msgspec.json.decode(msgspec.json.encode(design))
    return spec
