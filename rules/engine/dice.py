"""Dice and chit draws: seeded, or typed in from the real ones."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Protocol

from msgspec import Struct

from rules.engine.decisions import Answers, Control, Field, Option, Question, Unanswered


class Die(IntEnum):
    D4 = 4
    D6 = 6
    D8 = 8
    D10 = 10
    D12 = 12

    def shifted(self, steps: int) -> "Die | None":
        """The die some types up or down. Nothing is above a D12; below a D4 there is no die."""
        sides = min(self + 2 * steps, Die.D12)
        return Die(sides) if sides >= Die.D4 else None


class Roll(Struct, frozen=True, array_like=True):
    die: Die
    score: int


class Dice(Protocol):
    """`actor` is the stable key of whoever rolls, and `purpose` says why, in a few words."""

    def roll(self, die: Die, actor: str, purpose: str) -> Roll: ...

    def draw(self, pot: Sequence[str], count: int, actor: str, purpose: str) -> tuple[str, ...]:
        """Draw without replacement. The pot is whole again for the next draw."""

    def lot(self, pot: Sequence[str], count: int, actor: str, purpose: str) -> tuple[str, ...]:
        """A secret draw, which the seed makes even when people roll their own dice."""


class Throw(Struct, frozen=True, array_like=True):
    """The audit trail of one roll or draw: enough to check it against the seed."""

    key: str
    size: int  # the die's sides, or the chits in the pot
    results: tuple[int, ...]  # scores, or places in the pot, counted from 1
    typed: bool = False


def seed_hash(seed: str) -> str:
    """Published when a battle starts, so that its seed cannot be changed afterwards."""
    return hashlib.sha256(seed.encode()).hexdigest()


def seeded_results(seed: str, key: str, size: int, count: int = 1) -> tuple[int, ...]:
    """`count` different numbers from 1 to `size`, which depend only on the seed and the key."""
    secret = hashlib.sha256(seed.encode()).digest()
    results: list[int] = []
    for index in range(count):
        digest = hashlib.blake2b(f"{key}#{index}".encode(), key=secret, digest_size=16).digest()
        result = int.from_bytes(digest) % (size - index) + 1  # counting only those that are left
        for taken in sorted(results):
            result += taken <= result
        results.append(result)
    return tuple(results)


class SeededDice:
    """Each result is a keyed hash of the turn, the actor, the purpose and a count.

    So a retried job rolls the same, and one actor's rolls never shift another's. `tally` is how
    often each has rolled before; `throws` lists what has been rolled here.
    """

    def __init__(self, seed: str, turn: int | str, tally: Mapping[str, int] | None = None) -> None:
        self.throws: list[Throw] = []
        self._seed = seed
        self._turn = turn
        self._before = tally or {}
        self._since: Counter[str] = Counter()

    def roll(self, die: Die, actor: str, purpose: str) -> Roll:
        return Roll(die, self._throw(die, 1, actor, purpose)[0])

    def draw(self, pot: Sequence[str], count: int, actor: str, purpose: str) -> tuple[str, ...]:
        return self.lot(pot, count, actor, purpose)

    def lot(self, pot: Sequence[str], count: int, actor: str, purpose: str) -> tuple[str, ...]:
        return tuple(pot[place - 1] for place in self._throw(len(pot), count, actor, purpose))

    def _throw(self, size: int, count: int, actor: str, purpose: str) -> tuple[int, ...]:
        key = self._next_key(actor, purpose)
        results = seeded_results(self._seed, key, size, count)
        self.throws.append(Throw(key, int(size), results))
        return results

    def _next_key(self, actor: str, purpose: str) -> str:
        series = f"{self._turn}/{actor}/{purpose}"
        self._since[series] += 1
        return f"{series}/{self._before.get(series, 0) + self._since[series]}"


class TypedDice(SeededDice):
    """People roll real dice and draw real chits. A result not yet given becomes a question."""

    def __init__(
        self,
        seed: str,
        turn: int,
        tally: Mapping[str, int],
        answers: Answers,
        names: Mapping[str, str],
    ) -> None:
        super().__init__(seed, turn, tally)
        self._answers = answers
        self._names = names

    def roll(self, die: Die, actor: str, purpose: str) -> Roll:
        key = self._next_key(actor, purpose)
        score = self._answers.get(key)
        if type(score) is not int or not 1 <= score <= die:
            label = f"{self._names.get(actor, actor)}: roll a {die.name} ({purpose})"
            error = "" if score is None else f"A {die.name} scores from 1 to {die.value}."
            field = Field(Control.DICE, "score", label, low=1, high=die.value)
            raise Unanswered(Question(key, field, error=error))
        self.throws.append(Throw(key, die.value, (score,), typed=True))
        return Roll(die, score)

    def draw(self, pot: Sequence[str], count: int, actor: str, purpose: str) -> tuple[str, ...]:
        key = self._next_key(actor, purpose)
        chits = self._answers.get(key)
        if not isinstance(chits, list) or not _could_be_drawn(chits, pot, count):
            label = f"{self._names.get(actor, actor)}: draw {count} from the pot ({purpose})"
            error = "" if chits is None else f"Give {count}, and no more of one than the pot holds."
            options = tuple(Option(chit, chit) for chit in dict.fromkeys(pot))
            field = Field(Control.DICE, "chits", label, options, many=True, count=count)
            raise Unanswered(Question(key, field, error=error))
        self.throws.append(Throw(key, len(pot), tuple(pot.index(c) + 1 for c in chits), typed=True))
        return tuple(chits)


def _could_be_drawn(chits: list[object], pot: Sequence[str], count: int) -> bool:
    return len(chits) == count and all(chits.count(chit) <= pot.count(chit) for chit in chits)
