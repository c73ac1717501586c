"""Who must decide what, what they may answer, and why an answer is refused."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from rules.engine.geometry import Point

# A ruleset's order as JSON: its "action", and that action's arguments.
OrderData = dict[str, Any]
Answers = dict[str, Any]


class Control(StrEnum):
    """The closed vocabulary in which rulesets ask for things. Pages have one control for each."""

    CHOICE = "choice"
    NUMBER = "number"
    UNIT = "unit"
    POINT = "point"
    PATH = "path"
    TEMPLATE = "template"
    DICE = "dice"


class OfferKind(StrEnum):
    """What sort of thing an offer does, so that pages can group offers. They come in this order."""

    PLACE = "place"  # puts a unit or a marker on the table
    ACTIVATE = "activate"
    MOVE = "move"
    FIRE = "fire"
    ASSAULT = "assault"
    ARTILLERY = "artillery"
    AIR = "air"
    STANCE = "stance"
    TRANSPORT = "transport"
    ENGINEERING = "engineering"
    ORGANISE = "organise"
    OTHER = "other"
    END = "end"  # declines, passes or finishes


class Option(Struct, frozen=True, omit_defaults=True):
    value: Any
    label: str
    group: str = ""  # where several may be picked, at most one of each group
    actor: str = ""  # the key of the piece that acts, or of the unit if it acts as one
    target: str = ""  # the key of the piece or unit acted on
    means: str = ""  # what the actor uses, in words: a weapon, say
    at: Point | None = None  # the place that a suggestion stands for, on a mapped table
    heading: str = ""  # a long list is folded under its options' headings


class Field(Struct, frozen=True, omit_defaults=True):
    """One thing to fill in.

    A choice or a unit lists every legal value. A point, path or template lists a few legal
    suggestions, and others are possible.
    """

    control: Control
    name: str
    label: str
    options: tuple[Option, ...] = ()
    many: bool = False  # the value is a list: of one or more options, or of dice or chits
    count: int = 1  # how many dice or chits
    low: float | None = None
    high: float | None = None
    default: Any = None
    help: str = ""


class Offer(Struct, frozen=True, omit_defaults=True):
    """A legal action: `order`, completed with a value for each field under the field's name."""

    label: str
    order: OrderData
    fields: tuple[Field, ...] = ()
    kind: OfferKind = OfferKind.OTHER
    unit: str = ""  # the key of the unit that it concerns, if the order itself names one
    note: str = ""  # what a player would want to know first, such as its odds


class Decision(Struct, frozen=True):
    side: str
    kind: str
    prompt: str
    # The staff answer off-table requests, such as a reinforcement roll, with STAFF_ORDER.
    staff: bool = False
    key: str = ""  # set by the battle; a command names it, so that a stale one is refused


STAFF_ORDER: OrderData = {"action": "resolve"}


class Command(Struct, frozen=True, omit_defaults=True):
    decision: str
    side: str
    order: OrderData
    answers: Answers = {}  # typed dice and declared facts so far, by Question.key or .topic


class Refusal(Struct, frozen=True):
    code: str
    rule: str  # such as "DS-7.2"; empty when no game rule is involved
    message: str  # what is wrong, and what could be done instead


class Question(Struct, frozen=True):
    """A die or a fact that a command needs. Send the command again with the answer added."""

    key: str
    field: Field
    topic: str = ""  # an answer under this key serves every like question of the command
    error: str = ""  # why the last answer would not do
    whole: str = ""  # its wording for the whole topic. Of a list, only "none" serves a topic
    singly: bool = False  # the last like question was answered for itself alone


class Refused(Exception):  # noqa: N818
    """Stops a rule that has met an illegal command."""

    def __init__(self, code: str, rule: str, message: str) -> None:
        self.refusal = Refusal(code, rule, message)


class Unanswered(Exception):  # noqa: N818
    """Stops a rule that needs an answer."""

    def __init__(self, question: Question) -> None:
        self.question = question
