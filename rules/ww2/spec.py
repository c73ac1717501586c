"""What a vehicle, aircraft, towed piece or squad of the period is built from, legal or not."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

# Well past anything legal: these only keep a specification within reason.
MOST_CLASS = 12
MOST_MOUNTS = 8
MOST_ROOM = 60
MOST_BOMBS = 26  # of each weight
LARGEST = 5
PANZERFAUSTS = 2

Class = Annotated[int, Meta(ge=1, le=MOST_CLASS)]
Level = Annotated[int, Meta(ge=0, le=MOST_CLASS)]
_FEW = Meta(max_length=MOST_MOUNTS)


class Nation(StrEnum):
    US = "US"
    BRITISH = "British"
    GERMAN = "German"
    RUSSIAN = "Russian"
    JAPANESE = "Japanese"
    NORTH_KOREAN = "North Korean"
    OTHER = "other"


class Drive(StrEnum):
    TOWED = "towed"
    VERY_SLOW_WHEELED = "very slow wheeled"
    CROSS_COUNTRY = "very slow cross-country wheeled"
    SLOW_WHEELED = "slow wheeled"
    FAST_WHEELED = "fast wheeled"
    VERY_SLOW_TRACKED = "very slow tracked"
    SLOW_TRACKED = "slow tracked"
    IMPROVED_TRACKED = "improved tracked"
    FAST_TRACKED = "fast tracked"
    FLIGHT = "flight"


class Role(StrEnum):
    """What an aircraft is for, which also sets its speed."""

    SPOTTER = "spotter"
    FIGHTER = "fighter"
    DIVE_BOMBER = "dive-bomber"
    GROUND_ATTACK = "ground attack"
    BOMBER = "bomber"
    TRANSPORT = "transport"


class Bomb(StrEnum):
    LIGHT = "light"
    MEDIUM = "medium"
    HEAVY = "heavy"


class Sights(StrEnum):
    POOR = "poor"
    VERY_BASIC = "very basic"
    BASIC = "basic"


class CannonType(StrEnum):
    LVC = "LVC"
    MVC = "MVC"
    UR = "UR"


class Mounting(StrEnum):
    TURRET = "turret"
    CASEMATE = "casemate"
    SPONSON = "sponson"


class Calibre(StrEnum):
    LMG = "LMG"
    MMG = "MMG"
    HMG = "HMG"


class Trade(StrEnum):
    """What a squad carries, or is for."""

    RIFLE = "rifle"
    GARAND = "semi-automatic rifle"
    SMG = "SMG"
    HALF = "half"
    PLATOON_HQ = "platoon HQ"
    COMPANY_HQ = "company HQ"
    OBSERVER = "observer"
    ENGINEER = "engineer"
    LMG = "LMG"
    MMG = "MMG"
    HMG = "HMG"
    BAZOOKA = "bazooka"
    ANTI_TANK_RIFLE = "anti-tank rifle"


FULL_SQUADS = frozenset({Trade.RIFLE, Trade.GARAND, Trade.SMG})
HEADQUARTERS = frozenset({Trade.PLATOON_HQ, Trade.COMPANY_HQ})


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    pass


class Cannon(Part, frozen=True):
    type: CannonType
    size: Annotated[int, Meta(ge=1, le=LARGEST)]  # the book's class
    mount: Mounting = Mounting.TURRET
    barrels: Class = 1

    @property
    def name(self) -> str:
        return f"{self.type}/{self.size}"

    @property
    def mortar(self) -> bool:
        return self.type is CannonType.LVC and self.size <= 2


class MachineGun(Part, frozen=True):
    calibre: Calibre
    barrels: Class = 1


class Machine(Part, frozen=True, tag="period vehicle", tag_field="kind"):
    """A vehicle or a towed piece."""

    size: Class
    drive: Drive
    armour: Level = 0
    side_armour: Level = 0  # of every face but the front
    spaced: bool = False
    open_top: bool = False
    amphibious: bool = False
    stealth: Level = 0
    guns: Annotated[tuple[Cannon, ...], _FEW] = ()
    sights: Sights = Sights.POOR
    machine_guns: Annotated[tuple[MachineGun, ...], _FEW] = ()
    anti_aircraft: bool = False  # its MVCs, MMGs and HMGs are on AA or dual-purpose mounts
    indirect: bool = False  # its LVC or rockets are laid as artillery
    troop_room: Annotated[int, Meta(ge=0, le=MOST_ROOM)] = 0  # in capacity points
    cargo: Level = 0
    command: bool = False  # a company commander's
    nation: Nation = Nation.OTHER
    korea: bool = False
    conscripts: bool = False

    @property
    def towed(self) -> bool:
        return self.drive is Drive.TOWED

    @property
    def piece(self) -> Cannon | None:
        """The weapon that fires missions. A mortar or a towed LVC or UR always can."""
        shells = (gun for gun in self.guns if gun.type is not CannonType.MVC)
        return next((gun for gun in shells if self.indirect or self.towed or gun.mortar), None)


class Aircraft(Machine, frozen=True, tag="period aircraft"):
    """Its guns and machine guns are fixed, and fire forward."""

    drive: Drive = Drive.FLIGHT
    role: Role = Role.FIGHTER
    turrets: Annotated[int, Meta(ge=0, le=MOST_MOUNTS)] = 0  # each of two HMGs
    bombs: Annotated[tuple[Bomb, ...], Meta(max_length=len(Bomb) * MOST_BOMBS)] = ()

    @property
    def piece(self) -> None:
        return None


class Squad(Part, frozen=True, tag="period squad", tag_field="kind"):
    trade: Trade
    panzerfausts: Level = 0
    nation: Nation = Nation.OTHER
    korea: bool = False
    conscripts: bool = False
    delivery: Literal["ground", "drop"] = "ground"

    @property
    def paratroops(self) -> bool:
        return self.delivery == "drop"


Blueprint = Machine | Aircraft | Squad
