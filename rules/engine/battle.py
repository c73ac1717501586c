"""A battle of any ruleset: the fold of its steps."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, reduce
from operator import or_
from typing import Any, Generic, Self, TypeVar

import msgspec
from msgspec import Struct, structs

from rules.engine.decisions import (
    Command,
    Decision,
    Offer,
    Question,
    Refusal,
    Refused,
    Unanswered,
)
from rules.engine.dice import SeededDice, Throw, TypedDice
from rules.engine.events import Event, Names, Viewer
from rules.engine.picture import Line, Picture
from rules.engine.referee import CONCEDE, Remark
from rules.engine.report import Report
from rules.engine.ruleset import Ruleset
from rules.engine.setup import Setup, check_setup

STEP_FORMAT = 1

EventT = TypeVar("EventT", bound=Event, covariant=True)


class Step(Struct, Generic[EventT], frozen=True):
    """An accepted command and all that it caused. It holds secrets: show only its account."""

    turn: int
    command: Command
    events: tuple[EventT, ...]
    throws: tuple[Throw, ...] = ()
    format: int = STEP_FORMAT

    @property
    def intervenes(self) -> bool:
        """It answers no decision: a ruling, a concession, an undo or a change of hands."""
        return not self.command.decision


class Battle:
    def __init__(self, ruleset: Ruleset[Any], setup: Setup, *, on_paper: bool = False) -> None:
        """On paper a battle may have more sides than the engine can play, and is only to view."""
        check_setup(setup)
        self.ruleset = ruleset
        self.setup = setup
        self.state = ruleset.clerk.begin(setup) if on_paper else ruleset.begin(setup)
        # Counted by side, so that a decision's key betrays nothing of the enemy's hidden steps.
        self._answered: Counter[str] = Counter()
        self._renewed: Counter[str] = Counter()
        self._tally: Counter[str] = Counter()
        self._conceded: str | None = None

    @classmethod
    def restored(cls, ruleset: Ruleset[Any], setup: Setup, snapshot: bytes) -> Self:
        """As `restore`, without first mustering the forces."""
        battle = cls.__new__(cls)
        battle.ruleset, battle.setup = ruleset, setup
        battle.restore(snapshot)
        return battle

    @classmethod
    def replayed(cls, ruleset: Ruleset[Any], setup: Setup, steps: Iterable[Step[Event]]) -> Self:
        battle = cls(ruleset, setup)
        for step in steps:
            battle.apply(step)
        return battle

    @property
    def turn(self) -> int:
        return self.ruleset.turn(self.state)

    @property
    def over(self) -> bool:
        return not self.ruleset.pending(self.state)

    @property
    def all_seeing(self) -> Viewer:
        return frozenset(side.key for side in self.setup.sides)

    @cached_property
    def names(self) -> dict[str, str]:
        return self.setup.names()

    def pending(self) -> tuple[Decision, ...]:
        pending = self.ruleset.pending(self.state)
        return tuple(structs.replace(due, key=self._key(due)) for due in pending)

    def _key(self, due: Decision) -> str:
        renewal = f".{count}" if (count := self._renewed[due.side]) else ""
        return f"{due.side}:{self._answered[due.side] + 1}{renewal}:{due.kind}"

    def expects(self, step: Step[Event]) -> bool:
        """Whether a recorded step is in its place."""
        pending = self.pending()
        return bool(pending) and (
            step.intervenes or any(due.key == step.command.decision for due in pending)
        )

    def renewals(self, sides: Iterable[str]) -> dict[str, int]:
        """For a `Remark` that gives these sides' decisions keys which they have never had."""
        return {side: self._renewed[side] + 1 for side in sorted(sides)}

    def dice(self, seed: str) -> SeededDice:
        return SeededDice(seed, self.turn, self._tally)

    def decide(
        self, command: Command, seed: str, *, typed_dice: bool = False
    ) -> Step[Event] | Refusal | Question:
        """What a command would cause. Nothing changes until the step is applied."""
        if not any(d.key == command.decision and d.side == command.side for d in self.pending()):
            if self.over:
                return Refusal("battle_over", "", "The battle is over. Read its report.")
            message = "That decision is not yours to make now. Look at the battle as it stands."
            return Refusal("stale", "", message)
        turn = self.turn
        dice = (
            TypedDice(seed, turn, self._tally, command.answers, self.names)
            if typed_dice
            else self.dice(seed)
        )
        try:
            events = self.ruleset.decide(self.state, command, dice)
        except Refused as stop:
            return stop.refusal
        except Unanswered as stop:
            return stop.question
        return Step(turn, command, tuple(events), tuple(dice.throws))

    def apply(self, step: Step[Event]) -> None:
        for event in step.events:
            if isinstance(event, Remark):
                self._renewed |= Counter(event.renews)
            else:
                self.ruleset.apply(self.state, event)
        if step.command.order == CONCEDE:
            self._conceded = step.command.side
        if not step.intervenes:
            self._answered[step.command.side] += 1
        self._tally.update(throw.key.rpartition("/")[0] for throw in step.throws)

    def view(self, viewer: Viewer) -> Any:
        return self.ruleset.view(self.state, viewer)

    def offers(self, decision: Decision) -> Sequence[Offer]:
        return self.ruleset.offers(self.view(frozenset({decision.side})), decision)

    def picture(self, viewer: Viewer) -> Picture:
        return self.ruleset.picture(self.view(viewer))

    def report(self) -> Report:
        report = self.ruleset.report(self.setup, self.state)
        return structs.replace(report, conceded=self._conceded)

    def digest(self) -> str:
        """A hash of the state, the same in every process."""
        # Read back through its type first, or 30 and 30.0 would hash differently.
        state = msgspec.json.decode(msgspec.json.encode(self.state), type=self.ruleset.state_type)
        plain = msgspec.to_builtins(state, str_keys=True, order="deterministic")
        return hashlib.sha256(msgspec.json.encode(plain)).hexdigest()

    def snapshot(self) -> bytes:
        counts = (self._answered, self._renewed, self._tally)
        return msgspec.json.encode((self.state, counts, self._conceded))

    def restore(self, snapshot: bytes) -> None:
        """Raises msgspec.DecodeError for a snapshot of another version: replay instead."""
        shape = tuple[self.ruleset.state_type, list[dict[str, int]], str | None]  # type: ignore[name-defined]
        self.state, counts, self._conceded = msgspec.json.decode(snapshot, type=shape)
        self._answered, self._renewed, self._tally = map(Counter, counts)


def events_shown(steps: Iterable[Step[Event]], viewer: Viewer) -> list[Event]:
    """The viewer's own log. Its length is the viewer's cursor."""
    shown = (event.shown_to(viewer) for step in steps for event in step.events)
    return [event for event in shown if event is not None]


def account(setup: Setup, steps: Iterable[Step[Event]], viewer: Viewer) -> list[Line]:
    return lines_of(events_shown(steps, viewer), setup.names())


def lines_of(events: Iterable[Event], names: Names) -> list[Line]:
    """Tell events that have been shown to a viewer, joining those that belong together."""
    lines: list[Line] = []
    last: Event | None = None
    for shown in events:
        joined = last.joined_to(shown) if last else None
        event = joined or shown
        if line := event.tell(names):
            lines[len(lines) - (joined is not None) :] = [line]
            last = event
    return lines


@cache
def step_type(ruleset: Ruleset[Any]) -> Any:
    """The type to give msgspec when reading this ruleset's steps back."""
    return Step[reduce(or_, (Remark, *ruleset.event_types))]  # type: ignore[misc]
