"""What a ruleset tells the rest of Warroom about designs."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from typing import Any, Protocol

from msgspec import Struct

from rules.engine.decisions import Control, Field, Option
from rules.engine.odds import OddsSheet
from rules.engine.picture import Symbol
from rules.engine.troops import Quality
from rules.sheets.table import Column, Row

Spec = dict[str, Any]
SPEC_FORMAT = 1

# What a designer's form sends: the text of each value, by field name.
Entries = Mapping[str, Sequence[str]]


class Kind(StrEnum):
    VEHICLE = "vehicle"
    TEAM = "team"
    AIRCRAFT = "aircraft"


class Profile(Struct, frozen=True):
    """What a campaign needs to know of a design."""

    kind: Kind
    symbol: Symbol
    points: int
    summary: str  # one line for a roster
    burns_fuel: bool = False
    gun_class: str = ""  # "light", "medium" or "heavy" for an artillery piece
    munitions: tuple[str, ...] = ()  # the types of marker that it can fire or drop
    ready_markers: int = 0  # how many of them make a full load
    whole_markers: tuple[str, ...] = ()  # the types that cost the same however many guns fire
    recovers: bool = False  # it can haul wrecks off the field
    legal: bool = True  # with no limits set
    swift: bool = False  # it needs no road to cover two routes of a campaign's map
    engineer: bool = False  # it can lay mines and build before a battle
    strongpoint: bool = False  # a fixed emplacement that engineers can build
    pace: float = 0  # the inches that it covers in a usual turn over open ground


class Switch(Struct, frozen=True):
    """A tick box for an umpire: an optional design rule, or a technology to allow."""

    key: str
    label: str
    group: str = ""
    default: bool = True


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What an umpire allows. It is plain data, to be stored as JSON."""

    options: dict[str, bool] = {}  # by the keys of Workshop.design_options; others take defaults
    banned: tuple[str, ...] = ()  # keys of Workshop.technologies


NO_LIMITS = Limits()


class CostLine(Struct, frozen=True):
    label: str
    points: int
    capacity: int = 0
    working: str = ""  # how the points were reached, such as "40% of 24"


class Problem(Struct, frozen=True):
    """A broken rule."""

    rule: str  # such as "DS-3.4"; empty for an umpire's limit
    field: str  # the name of the designer's field that breaks it
    message: str

    def __str__(self) -> str:
        return f"{self.message} ({self.rule})" if self.rule else self.message


class Appraisal(Struct, frozen=True):
    """A design's bill and its faults. An illegal design is costed like any other."""

    lines: tuple[CostLine, ...]
    capacity: int  # 0 for what has no room to fill, such as infantry
    problems: tuple[Problem, ...]

    @property
    def points(self) -> int:
        return sum(line.points for line in self.lines)

    @property
    def capacity_used(self) -> int:
        return sum(line.capacity for line in self.lines)

    @property
    def legal(self) -> bool:
        return not self.problems


class Section(Struct, frozen=True):
    """Part of the designer: rows of choices and numbers, each `default` being the present value."""

    title: str
    rows: tuple[tuple[Field, ...], ...]


def tick_box(name: str, label: str, *, ticked: bool) -> Field:
    """A designer's yes or no: a choice of many, with one option."""
    options = (Option("yes", label),)
    return Field(Control.CHOICE, name, label, options, many=True, default=["yes"] * ticked)


class Stat(Struct, frozen=True):
    label: str
    value: str


class Tally(Struct, frozen=True):
    """A row of boxes on a roster, crossed off in a battle. No report asks for it."""

    label: str
    size: int
    crossed: int = 0

    @property
    def boxes(self) -> list[bool]:
        return [place < self.crossed for place in range(self.size)]


class CardCell(Struct, frozen=True):
    text: str
    colours: tuple[str, ...] = ()  # the chits that count: "red", "yellow" or "green"
    note: str = ""


class CardTable(Struct, frozen=True):
    """The first cell of a row names it. The last cell of a short row spans the rest."""

    headings: tuple[str, ...]
    rows: tuple[tuple[CardCell, ...], ...]


class Term(Struct, frozen=True):
    name: str
    meaning: str


class RecordCard(Struct, frozen=True):
    """Everything about a design that is needed at the table."""

    stats: tuple[Stat, ...]
    tables: tuple[CardTable, ...] = ()
    notes: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()  # the game's words that it uses


class Step(Struct, frozen=True):
    reach: int  # the chance holds from the last step's reach out to this one
    chance: Fraction


class Curve(Struct, frozen=True):
    weapon: str
    steps: tuple[Step, ...]


class KillChart(Struct, frozen=True):
    """The chance that one attack kills a target, by range."""

    curves: tuple[Curve, ...]
    unit: str  # of range, as it is written after a number
    caption: str  # what is assumed, or why there are no curves


class SpecError(ValueError):
    """A specification that this ruleset cannot read."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class Workshop(Protocol):
    """Battles and campaigns need only the first four members; the rest serve the designer.

    Whatever takes a spec raises SpecError if it cannot read it.
    """

    @property
    def requisition_a_point(self) -> int:
        """What one of its points costs in a campaign."""

    def profile(self, spec: Spec) -> Profile: ...

    def library(self) -> Mapping[str, Spec]:
        """The designs that ship with the ruleset, by name."""

    def marker_points(self, munition: str, gun_class: str, guns: int) -> int:
        """What one ammunition marker costs a battery."""

    def tidy(self, spec: Spec) -> Spec:
        """The one way to write this design, so that like designs compare equal."""

    def appraise(self, spec: Spec, limits: Limits = NO_LIMITS) -> Appraisal: ...

    def can_carry(self, carrier: Spec, passengers: Sequence[Spec]) -> bool: ...

    def damages(self, spec: Spec) -> Sequence[str]:
        """The lasting damage that an element of this design can have, in a set-up's words."""

    def tallies(self, spec: Spec, damage: Collection[str] = ()) -> Sequence[Tally]:
        """What an element with this lasting damage has to cross off, as a battle starts."""

    def quality_effect(self, quality: Quality) -> str:
        """What it does in a battle, in a few words for a roster. Empty if it does nothing."""

    def unit_problems(self, specs: Sequence[Spec], riders: Sequence[Spec] = ()) -> Sequence[str]:
        """Why these elements, and those that ride in them, cannot fight as one unit."""

    def design_options(self) -> Sequence[Switch]:
        """The optional rules of design."""

    def technologies(self) -> Sequence[Switch]:
        """What an umpire may ban."""

    def designer(self, spec: Spec) -> Sequence[Section]:
        """The fields that apply to this design."""

    def read_designer(self, entries: Entries) -> Spec:
        """With no entries, a design to start from. Raises SpecError, naming the field."""

    def record_card(self, spec: Spec) -> RecordCard: ...

    def kill_chart(self, spec: Spec, target: Spec) -> KillChart: ...

    def odds(self, entries: Entries, firer: Spec | None, target: Spec | None) -> OddsSheet:
        """A firer or target with no spec is stated in the entries, where all have usual values."""

    def columns(self) -> Sequence[Column]:
        """A spreadsheet's columns, apart from the name and notes that every design has."""

    def read_row(self, row: Row) -> Spec | None:
        """None if the row cannot be read, in which case it is told each of its faults."""

    def write_row(self, spec: Spec) -> Mapping[str, str | int]:
        """Cells by column key, which `read_row` turns into the same design."""
