"""A battle fought with the book: what its form may say, and who has won by what it says."""

from collections.abc import Sequence
from typing import Any, Protocol, Self

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.picture import Symbol
from rules.engine.report import (
    ElementReport,
    Fate,
    Fault,
    ObjectiveReport,
    Report,
    UnitReport,
)
from rules.engine.setup import Document, Setup
from rules.engine.workshop import Stat, Tally


class Verdict(Document, frozen=True, kw_only=True):
    winner: str | None
    holds_field: str | None
    reason: str
    conceded: str | None = None


class Claim(Document, frozen=True, kw_only=True):
    """What people say happened. The clerk works out the rest of the report."""

    units: tuple[UnitReport, ...]
    objectives: tuple[ObjectiveReport, ...] = ()  # a value of 0 has not been given
    turns: int = 0
    ending: str = ""  # a key of Blank.endings
    counts: dict[str, int] = {}  # by the keys of Blank.counts
    ruling: Verdict | None = None  # the umpire's, in place of the book's
    left_early: tuple[str, ...] = ()  # keys of Setup.allies

    @classmethod
    def of(cls, report: Report) -> Self:
        """A stored report does not say how its verdict was reached, so that stands as a ruling."""
        ruling = Verdict(
            winner=report.winner,
            holds_field=report.holds_field,
            reason=report.reason,
            conceded=report.conceded,
        )
        return cls(
            units=report.units,
            objectives=report.objectives,
            turns=report.turns,
            ruling=ruling,
            left_early=report.left_early,
        )

    @property
    def elements(self) -> dict[str, ElementReport]:
        return {element.key: element for unit in self.units for element in unit.elements}

    def value_held(self, side: str) -> int:
        return sum(each.value for each in self.objectives if each.holder == side)


class ElementBlank(Struct, frozen=True):
    symbol: Symbol
    fates: tuple[Fate, ...]  # only those that can befall it in this battle
    damages: tuple[str, ...] = ()
    can_be_evacuated: bool = False
    tallies: tuple[Tally, ...] = ()

    def allowing(self, said: ElementReport) -> Self:
        fates = dict.fromkeys((*self.fates, said.fate))
        damages = dict.fromkeys((*self.damages, *said.damage))
        return replace(self, fates=tuple(fates), damages=tuple(damages))


class UnitBlank(Struct, frozen=True):
    elements: dict[str, ElementBlank]
    has_confidence: bool = True
    takes_objectives: bool = True
    note: str = ""  # for its roster


class Count(Struct, frozen=True):
    """A fact on which the victor depends, beyond losses and objectives."""

    key: str
    label: str
    yes_or_no: bool = False  # given as 1 or 0


class Blank(Struct, frozen=True):
    """The form before anything is typed. It holds every side's secrets."""

    start: Claim  # the starting state, or the state so far
    units: dict[str, UnitBlank]
    objective_values: dict[str, tuple[int, ...]]  # what each may be worth
    endings: dict[str, str]  # each in words
    counts: tuple[Count, ...] = ()

    def starting_from(self, start: Claim) -> Self:
        """What that says of an element is on offer too, even if only a ruling could cause it."""
        said = start.elements
        units = {
            key: replace(unit, elements={k: e.allowing(said[k]) for k, e in unit.elements.items()})
            for key, unit in self.units.items()
        }
        return replace(self, start=start, units=units)


class Envelope(Struct, frozen=True):
    """Off-table rolls, made beforehand. A player unfolds each when the rules call for it."""

    title: str
    instructions: str
    rolls: tuple[tuple[str, str], ...]  # the occasion, and what is under the fold


class ClaimError(ValueError):
    def __init__(self, *faults: Fault) -> None:
        super().__init__(" ".join(fault.message for fault in faults))
        self.faults = faults


class Clerk(Protocol):
    """`rules.engine.claims.report_from` makes the checks that hold for every game."""

    @property
    def inches(self) -> float:
        """How long the ruleset's unit of length is on a real table."""

    @property
    def ground_scale(self) -> str:
        """What that stands for, as a sentence."""

    def begin(self, setup: Setup) -> Any:
        """As `Ruleset.begin`, for any number of sides. Beyond the engine's, it is only to view."""

    def blank(self, setup: Setup, state: Any = None) -> Blank:
        """`state` is where the engine had got to, if play began in it."""

    def completed(self, setup: Setup, claim: Claim) -> Claim:
        """With all that follows from what is said, such as who is stranded. Raises ClaimError."""

    def verdict(self, setup: Setup, claim: Claim) -> Verdict:
        """Who has won and who holds the field, by the book. Raises ClaimError."""

    def play_sheet(self, setup: Setup) -> Sequence[Stat]:
        """The rules of this battle that players will not find in the book. It holds no secrets."""

    def sealed(self, setup: Setup, side: str, seed: str) -> Sequence[Envelope]:
        """They must tell nothing of the rolls that the engine would make from the same seed."""
