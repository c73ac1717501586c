"""What a viewer sees of a battle, in terms that any page can draw whatever the ruleset."""

from enum import StrEnum

from msgspec import Struct

from rules.engine.battlefield import Battlefield
from rules.engine.dice import Roll
from rules.engine.geometry import Point
from rules.engine.troops import Confidence, Quality


class Symbol(StrEnum):
    """The military map symbol of an element or a unit."""

    ARMOUR = "armour"
    MECHANISED = "mechanised"
    INFANTRY = "infantry"
    POWERED_INFANTRY = "powered infantry"
    CAVALRY = "cavalry"
    ANTI_ARMOUR = "anti-armour"
    ARTILLERY = "artillery"
    AIR_DEFENCE = "air defence"
    OBSERVER = "observer"
    ENGINEER = "engineer"
    MEDICAL = "medical"
    COMMAND = "command"
    TRANSPORT = "transport"
    WALKER = "walker"
    VTOL = "VTOL"
    AEROSPACE = "aerospace"
    BOAT = "boat"


class Piece(Struct, frozen=True):
    key: str
    unit: str
    side: str
    name: str
    symbol: Symbol
    at: Point | None  # none: off the table, riding in another, or on a declared table
    facing: float
    markers: tuple[str, ...] = ()  # in words, such as "damaged"
    fallen: bool = False
    about: str = ""  # what it is, in a line


class UnitStatus(Struct, frozen=True):
    key: str
    side: str
    name: str
    quality: Quality
    leadership: int
    confidence: Confidence
    markers: tuple[str, ...] = ()  # in words, such as "under fire" or "off table"
    munitions: tuple[tuple[str, int], ...] = ()  # how many of each are left, if the viewer may know
    acted: bool = False  # it has had its go this turn
    suppressed: bool = False  # enemy fire is telling on it


class MarkerKind(StrEnum):
    OBJECTIVE = "objective"
    HIDDEN = "hidden"
    DUG_IN = "dug in"
    IMPACT = "impact"
    MINES = "mines"
    WILDLIFE = "wildlife"
    SMOKE = "smoke"
    FIRE = "fire"
    RUIN = "ruin"
    CRATER = "crater"
    BRIDGE = "bridge"
    DROPSHIP = "dropship"


class Marker(Struct, frozen=True):
    kind: MarkerKind
    at: Point
    label: str = ""
    side: str | None = None  # who holds or placed it
    value: int | None = None  # an objective's, if the viewer knows it
    radius: float = 0  # of the ground that it affects
    to: Point | None = None  # the far end of smoke or a bridge


class Picture(Struct, frozen=True):
    turn: int
    battlefield: Battlefield
    units: tuple[UnitStatus, ...]
    pieces: tuple[Piece, ...]
    markers: tuple[Marker, ...]


class Tone(StrEnum):
    TURN = "turn"  # starts a turn of the account
    HEADING = "heading"  # starts an activation
    PLAIN = "plain"
    HARM = "harm"  # something was damaged, lost or shaken
    OFF_TABLE = "off table"  # the staff's work
    OUTCOME = "outcome"  # objectives and victory


class ShownDice(Struct, frozen=True):
    label: str  # whose they are, such as "Firer"
    rolls: tuple[Roll, ...]


class ShownChit(Struct, frozen=True):
    face: str  # such as "3" or "BOOM"
    colour: str  # "red", "yellow", "green", or "black" for a special chit
    counted: bool


class Line(Struct, frozen=True, omit_defaults=True):
    """One entry in a battle's account. All of it is plain text."""

    text: str
    tone: Tone = Tone.PLAIN
    side: str | None = None
    rule: str = ""
    dice: tuple[ShownDice, ...] = ()
    chits: tuple[ShownChit, ...] = ()
    reasons: tuple[str, ...] = ()  # why those dice, and why those chits counted
