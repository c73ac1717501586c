"""A campaign's die rolls, each with all that is needed to explain it."""

from msgspec import Struct

from rules.engine.dice import Dice, Die


class Modifier(Struct, frozen=True):
    reason: str
    amount: int


class Check(Struct, frozen=True):
    """One roll, which passes if its score and modifiers reach `needs`."""

    subject: str  # what people call whoever it was rolled for
    purpose: str
    die: Die
    score: int
    needs: int
    modifiers: tuple[Modifier, ...] = ()

    @property
    def total(self) -> int:
        return self.score + sum(modifier.amount for modifier in self.modifiers)

    @property
    def passed(self) -> bool:
        return self.total >= self.needs


class Roller:
    """Rolls for one unit or element, and keeps every roll so that none goes unrecorded."""

    def __init__(self, dice: Dice, key: str, name: str) -> None:
        self.checks: list[Check] = []
        self._dice = dice
        self._key = key
        self._name = name

    def passes(self, purpose: str, needs: int, *modifiers: Modifier, die: Die = Die.D6) -> bool:
        score = self._dice.roll(die, self._key, purpose).score
        counted = tuple(modifier for modifier in modifiers if modifier.amount)
        self.checks.append(Check(self._name, purpose, die, score, needs, counted))
        return self.checks[-1].passed
