"""The table of random events (CA-15)."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from rules.campaign import stores

MOST_ROWS = 40
LARGEST_DIE = 100
LONGEST_WORDS = 200
LARGEST_AMOUNT = 100_000
STORES = (
    stores.REQUISITION,
    stores.FUEL,
    stores.RATIONS,
    stores.AMMUNITION,
    stores.SPARES,
    stores.REPLACEMENTS,
)


class Effect(StrEnum):
    NOTHING = "nothing"
    WORDS = "words only"
    CONVOY_LATE = "convoy late"
    LOSE = "lose stores"
    GAIN = "gain stores"
    FREE_RECON = "free recon"

    @property
    def moves_stores(self) -> bool:
        return self in (Effect.LOSE, Effect.GAIN)


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    low: int
    high: int
    effect: Effect
    words: str = ""
    store: str = ""
    amount: int = 0


class Fault(NamedTuple):
    row: int | None  # counted from 0, as the table was given
    field: str
    reason: str


USUAL_TABLE = (
    Entry(1, 1, Effect.CONVOY_LATE, "A bridge is down on the supply road."),
    Entry(2, 2, Effect.LOSE, "Fire breaks out in a fuel dump.", stores.FUEL, 5),
    Entry(3, 4, Effect.NOTHING),
    Entry(5, 5, Effect.FREE_RECON, "A local guide offers to lead a patrol."),
    Entry(6, 6, Effect.GAIN, "Home votes more money for the war.", stores.REQUISITION, 100),
)


def die_of(table: Sequence[Entry]) -> int:
    return max(entry.high for entry in table)


def entry_for(table: Sequence[Entry], score: int) -> Entry:
    return next(entry for entry in table if entry.low <= score <= entry.high)


def faults_in(table: Sequence[Entry]) -> Iterator[Fault]:
    """Every score from 1 to the highest must be in exactly one row."""
    if not 0 < len(table) <= MOST_ROWS:
        yield Fault(None, "", f"A table has from 1 to {MOST_ROWS} rows.")
        return
    for row, entry in enumerate(table):
        yield from (Fault(row, *fault) for fault in _entry_faults(entry))
    reached = 0
    for row, entry in sorted(enumerate(table), key=lambda each: each[1].low):
        if entry.low <= reached:
            yield Fault(row, "low", f"Another row already has a roll of {entry.low}.")
        elif entry.low > reached + 1:
            yield Fault(row, "low", f"No row has a roll of {reached + 1}.")
        reached = max(reached, entry.high)


def _entry_faults(entry: Entry) -> Iterator[tuple[str, str]]:
    if not 1 <= entry.low <= entry.high <= LARGEST_DIE:
        yield "high", f"A range runs upward, between 1 and {LARGEST_DIE}."
    if len(entry.words) > LONGEST_WORDS:
        yield "words", f"An event has {LONGEST_WORDS} characters at most."
    if entry.effect is Effect.WORDS and not entry.words:
        yield "words", "Say what happens."
    if entry.effect.moves_stores and entry.store not in STORES:
        yield "store", f"Choose a store: {', '.join(STORES)}."
    if entry.effect.moves_stores and not 1 <= entry.amount <= LARGEST_AMOUNT:
        yield "amount", f"Give an amount from 1 to {LARGEST_AMOUNT:,}."
