"""What happens to a battle outside its rules of play."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol, Self

from msgspec import Struct

from rules.engine.decisions import Control, Decision, Field, Option, OrderData, Refused
from rules.engine.dice import Dice, Throw
from rules.engine.events import Event, Names, Viewer
from rules.engine.picture import Line, Tone

# In every ruleset this order gives up the battle, and the report says who gave it.
CONCEDE: OrderData = {"action": "concede"}

FURTHEST = 1000  # inches: it keeps infinities and NaNs out of the geometry
ASK = "ask"  # the standing order that leaves a decision to the player


class Remark(Event, frozen=True, tag="remark"):
    """A line of the account that belongs to no ruleset, and changes no state."""

    text: str
    side: str | None = None
    only_for: tuple[str, ...] | None = None  # the sides that are told; with none, everyone is
    # A new number for these sides' decision keys, so that commands from before it are stale.
    renews: dict[str, int] = {}

    def shown_to(self, viewer: Viewer) -> Self | None:
        return self if self.only_for is None or not viewer.isdisjoint(self.only_for) else None

    def tell(self, names: Names) -> Line:
        return Line(self.text, Tone.PLAIN, self.side)


class Interrupt(Struct, frozen=True):
    """A kind of decision that a standing order can answer."""

    kind: str  # as in Decision.kind
    label: str
    policies: tuple[Option, ...]
    units: tuple[Option, ...] = ()  # those that can be given an order of their own


class Orders(Struct, frozen=True):
    """A side's standing orders for one kind of decision."""

    policy: str = ASK
    units: dict[str, str] = {}

    def for_unit(self, unit: str) -> str:
        return self.units.get(unit, self.policy)


class Answer(Struct, frozen=True):
    order: OrderData
    words: str = ""  # for its own side's account, unless it is not worth a line


class Ruling(Struct, frozen=True):
    """Something that the umpire can set, by choices, whole numbers and points."""

    subject: str
    group: str
    label: str
    fields: tuple[Field, ...]  # each one's default is how it stands now

    def changes(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the values that would change anything. Raises Refused for a bad one."""
        fields = {field.name: field for field in self.fields}
        for name, value in values.items():
            if name not in fields:
                raise Refused("no_such_field", "", f'{self.label} has no "{name}" to set.')
            if wanted := _wanted(fields[name], value):
                raise Refused("bad_value", "", f"{fields[name].label} must be {wanted}.")
        return {name: value for name, value in values.items() if value != fields[name].default}

    def in_words(self, values: Mapping[str, Any], withheld: Collection[str] = ()) -> str:
        parts = (
            f"{field.label}: {'changed' if field.name in withheld else _told(field, value)}."
            for field in self.fields
            if (value := values.get(field.name)) is not None
        )
        return " ".join((f"{self.label}.", *parts))


def _wanted(field: Field, value: object) -> str:
    """What the field takes, if this is not it."""
    if field.options:
        if any(value == each.value and type(value) is type(each.value) for each in field.options):
            return ""
        return f"one of these: {', '.join(each.label for each in field.options)}"
    if field.control is Control.POINT:
        pair: list[Any] = value if isinstance(value, list) and len(value) == 2 else [None]
        sound = all(type(each) in (int, float) and abs(each) <= FURTHEST for each in pair)
        return "" if sound else "two distances in inches, from the west edge and from the north"
    low, high = field.low or 0, field.high or 0
    sound = type(value) is int and low <= value <= high
    return "" if sound else f"a whole number from {low:g} to {high:g}"


def _told(field: Field, value: Any) -> str:
    if field.control is Control.POINT:
        return f'{value[0]:g}" from the west edge, {value[1]:g}" from the north'
    if field.options:
        return next(each.label for each in field.options if each.value == value)
    return f"{value:g}"


class Referee(Protocol):
    """Like `Ruleset.decide`, these leave the state alone, and may raise Refused."""

    def interrupts(self, view: Any, side: str) -> Sequence[Interrupt]: ...

    def answer(self, view: Any, decision: Decision, orders: Orders) -> Answer | None:
        """What standing orders say to a decision, or None if the player must be asked."""

    def concede(self, state: Any, side: str) -> Sequence[Event]:
        """End the battle in a side's defeat, whoever has the next decision."""

    def draw(self, state: Any) -> Sequence[Event]: ...

    def is_harmless(self, events: Sequence[Event], throws: Sequence[Throw]) -> bool:
        """Whether a step rolled and revealed nothing, so that its player may take it back."""

    def rulings(self, view: Any) -> Sequence[Ruling]: ...

    def rule(
        self, state: Any, ruling: Ruling, values: dict[str, Any], dice: Dice
    ) -> Sequence[Event]:
        """Set values that `ruling.changes` has passed.

        It leaves a battle that can be played on. Each side is shown only what it may know.
        """
