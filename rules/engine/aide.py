"""What a player is shown before giving an order on the map.

A page lists a decision's `Tool`s. The player sketches with one: points, a facing, a target and some
settings. The aide turns each `Sketch` into a `Plan`: the order that it comes to, or the refusal
that it would meet, and what to draw. It reads only the player's own view, and changes nothing.
"""

from enum import StrEnum
from typing import Annotated, Any, Protocol

from msgspec import Meta, Struct

from rules.engine.decisions import Decision, Offer, OfferKind, Option, OrderData, Refusal
from rules.engine.geometry import Point

# The bounds keep infinities, NaNs and absurdly long paths out of the geometry.
_Length = Annotated[float, Meta(ge=-1000, le=1000)]
Path = Annotated[tuple[tuple[_Length, _Length], ...], Meta(max_length=30)]
Bearing = Annotated[float, Meta(ge=-360, le=720)]
ON = "on"


class Gesture(StrEnum):
    """What a tap or a drag on the map means to a tool."""

    NONE = "none"
    POINT = "point"
    PATH = "path"
    TARGET = "target"


class Tool(Struct, frozen=True):
    """One way of giving an order."""

    key: str
    label: str
    kind: OfferKind
    gesture: Gesture
    hint: str = ""  # what to do with it
    unit: str = ""  # if the player chooses among units, the one that this tool is for
    facing: str = ""  # if it takes a bearing, what that is called


class Kit(Struct, frozen=True):
    """Every way to answer a decision: the tools, and the offers that need no map."""

    tools: tuple[Tool, ...] = ()
    offers: tuple[Offer, ...] = ()
    first: str = ""  # the tool to take up at once
    unit: str = ""  # the unit that the decision is about, of any side


class Sketch(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the player has drawn so far. A piece's own path or facing overrides the unit's."""

    tool: str
    points: Path = ()  # where the plan's anchor goes; a tool that takes a point reads the last
    facing: Bearing | None = None
    paths: Annotated[dict[str, Path], Meta(max_length=200)] = {}
    facings: Annotated[dict[str, Bearing], Meta(max_length=200)] = {}
    piece: str = ""  # the one in hand, if they are being handled one at a time
    target: str = ""  # a piece or a unit
    settings: dict[str, str] = {}  # one that is missing or no longer possible takes its default


class Chance(Struct, frozen=True):
    label: str
    numerator: int
    denominator: int

    @property
    def share(self) -> float:
        return self.numerator / self.denominator

    @property
    def percent(self) -> str:
        """Never rounded to a certainty that it is not."""
        whole = round(100 * self.share)
        if whole == 0 and self.numerator:
            return "<1%"
        return ">99%" if whole == 100 and self.numerator < self.denominator else f"{whole}%"


class Setting(Struct, frozen=True, omit_defaults=True):
    """A choice among options, whose `group` heads them. With none it is a switch, ON or empty."""

    name: str
    label: str
    value: str = ""
    options: tuple[Option, ...] = ()
    chances: tuple[Chance, ...] = ()  # of what is chosen
    note: str = ""


class Ink(StrEnum):
    """How a shape is drawn. The first five are outlines, and the rest are lines."""

    ZONE = "zone"  # where something may be placed
    BARRED = "barred"
    REACH = "reach"
    TEMPLATE = "template"
    RANGE = "range"
    ROUTE = "route"
    BEYOND = "beyond"  # the part of a route that is out of reach
    SIGHT = "sight"
    BLOCKED = "blocked"
    SHOT = "shot"
    FLIGHT = "flight"

    @property
    def closed(self) -> bool:
        return self in (Ink.ZONE, Ink.BARRED, Ink.REACH, Ink.TEMPLATE, Ink.RANGE)


class Shape(Struct, frozen=True, omit_defaults=True):
    ink: Ink
    points: tuple[Point, ...]
    label: str = ""  # written at its last point


class Ghost(Struct, frozen=True):
    """Where the order would leave a piece."""

    piece: str
    at: Point
    facing: float


class Target(Struct, frozen=True):
    """An enemy piece, as the acting unit finds it."""

    piece: str
    distance: float
    seen: bool
    band: str = ""  # of the best shot at it
    chances: tuple[Chance, ...] = ()  # of that shot; the first is the one that matters most
    why_not: str = ""  # if there is no shot
    unit: str = '"'  # of the distance, as it is written after a number


class Plan(Struct, frozen=True, omit_defaults=True):
    """With neither an order nor a refusal, the sketch is not finished."""

    label: str = ""  # for the button that gives the order
    order: OrderData | None = None
    refusal: Refusal | None = None
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    settings: tuple[Setting, ...] = ()
    places: tuple[Option, ...] = ()  # suggestions, each with its `at`
    handles: tuple[str, ...] = ()  # the pieces that can be handled one at a time
    anchor: Point | None = None  # where a path for the whole unit starts
    shapes: tuple[Shape, ...] = ()
    ghosts: tuple[Ghost, ...] = ()
    targets: tuple[Target, ...] = ()
    aimed_at: str = ""  # the unit
    alternatives: tuple[Offer, ...] = ()  # other things to do with the same unit; none has fields


class Aide(Protocol):
    def kit(self, view: Any, decision: Decision) -> Kit:
        """From the deciding side's view. Between them, its tools and offers cover every order."""

    def plan(self, view: Any, decision: Decision, sketch: Sketch) -> Plan:
        """For a tool that the kit lacks, the plan is a refusal."""
