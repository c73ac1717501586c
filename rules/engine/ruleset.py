"""The protocol that a game implements to be played in Warroom."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from rules.engine.aide import Aide
from rules.engine.clerk import Clerk
from rules.engine.decisions import Command, Decision, Offer, OrderData
from rules.engine.dice import Dice
from rules.engine.doctrine import USUAL_DOCTRINE, Doctrine
from rules.engine.events import Event, Viewer
from rules.engine.gunnery import Gunnery
from rules.engine.picture import Picture
from rules.engine.referee import Referee
from rules.engine.report import Report
from rules.engine.setup import Setup
from rules.engine.workshop import Workshop

StateT = TypeVar("StateT")


class Choice(Struct, frozen=True):
    value: bool | str
    label: str
    help: str = ""  # what this choice does, where the rule's own help cannot say


OFF, ON = Choice(False, "Off"), Choice(True, "On")


class HouseRule(Struct, frozen=True):
    """One key of `Setup.options`, described for people. Its first choice is the default.

    With no choices it is a table of counts, which only a scenario's file can set.
    """

    name: str
    label: str
    help: str
    choices: tuple[Choice, ...] = (OFF, ON)
    always_stated: bool = False  # a briefing gives it even when it is as usual


class Commander(Protocol):
    """A computer player. It is given its own side's view and nothing else.

    Its choice depends on nothing but the view, the decision, its seed and its doctrine, so a battle
    resumed after a crash goes the same way.
    """

    def choose(self, view: Any, decision: Decision) -> OrderData: ...


class Ruleset(Protocol[StateT]):
    """A view has the type of the state, and holds only what its viewer may know."""

    @property
    def key(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def usual_turns(self) -> int:
        """How long a battle lasts, unless its scenario says."""

    @property
    def state_type(self) -> type[StateT]:
        """A msgspec type, so that a state can be kept as a snapshot."""

    @property
    def event_types(self) -> Sequence[type[Event]]: ...

    @property
    def workshop(self) -> Workshop: ...

    @property
    def aide(self) -> Aide: ...

    @property
    def referee(self) -> Referee: ...

    @property
    def clerk(self) -> Clerk: ...

    @property
    def gunnery(self) -> Gunnery: ...

    @property
    def house_rules(self) -> Sequence[HouseRule]: ...

    def __hash__(self) -> int: ...

    def begin(self, setup: Setup) -> StateT:
        """The state before any event. Raises SetupError."""

    def turn(self, state: StateT) -> int: ...

    def pending(self, state: StateT) -> Sequence[Decision]:
        """Who must decide what. Empty only when the battle is over."""

    def decide(self, state: StateT, command: Command, dice: Dice) -> Sequence[Event]:
        """What a command causes. Leaves the state alone. Raises Refused or Unanswered."""

    def apply(self, state: StateT, event: Event) -> None:
        """The only way a state changes. It never rolls, and consults no rule."""

    def view(self, state: StateT, viewer: Viewer) -> StateT: ...

    def offers(self, view: StateT, decision: Decision) -> Sequence[Offer]:
        """The legal answers to a decision; there is always at least one."""

    def picture(self, view: StateT) -> Picture: ...

    def report(self, setup: Setup, state: StateT) -> Report:
        """The after-action report of a finished battle."""

    def commander(self, seed: str, doctrine: Doctrine = USUAL_DOCTRINE) -> Commander: ...
