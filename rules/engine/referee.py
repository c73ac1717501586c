"""What happens to a battle outside its rules of play."""

from collections.abc import Sequence
from typing import Any, Protocol, Self

from msgspec import Struct

from rules.engine.decisions import Decision, Field, Option, OrderData
from rules.engine.dice import Dice
from rules.engine.events import Event, Names, Viewer
from rules.engine.picture import Line, Tone

# In every ruleset this order gives up the battle, and the report says who gave it.
CONCEDE: OrderData = {"action": "concede"}

ASK = "ask"  # the standing order that leaves a decision to the player


class Remark(Event, frozen=True, tag="remark"):
    """A line of the account that belongs to no ruleset, and changes no state."""

    text: str
    side: str | None = None
    only_for: tuple[str, ...] | None = None  # the sides that are told; with none, everyone is
    renews: tuple[str, ...] = ()  # sides whose decisions take new keys, so that old ones are stale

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


class Ruling(Struct, frozen=True):
    """Something that the umpire can set. A field that is left out stays as it is."""

    subject: str
    group: str
    label: str
    fields: tuple[Field, ...]  # each one's default is how it stands now


class Referee(Protocol):
    """Like `Ruleset.decide`, these leave the state alone, and raise Refused."""

    def interrupts(self, view: Any, side: str) -> Sequence[Interrupt]: ...

    def answer(self, view: Any, decision: Decision, orders: Orders) -> OrderData | None:
        """What standing orders say to a decision, or None if the player must be asked."""

    def concede(self, state: Any, side: str) -> Sequence[Event]:
        """End the battle in a side's defeat, whoever has the next decision."""

    def draw(self, state: Any) -> Sequence[Event]: ...

    def reveals(self, before: Any, after: Any, side: str, events: Sequence[Event]) -> bool:
        """Whether `side` learned anything from the step that led from one state to the other."""

    def rulings(self, view: Any, viewer: Viewer) -> Sequence[Ruling]: ...

    def rule(
        self, state: Any, viewer: Viewer, subject: str, values: dict[str, Any], dice: Dice
    ) -> Sequence[Event]:
        """Set values, which have been checked against the fields of one of `rulings`.

        It leaves a battle that can be played on. Each side sees only what it may know.
        """
