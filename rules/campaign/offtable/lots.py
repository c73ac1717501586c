"""Rolls that choose among outcomes, and so neither pass nor fail."""

from collections.abc import Sequence
from typing import cast

from rules.campaign.rolls import Check
from rules.engine.dice import Dice, Die


def table_roll(dice: Dice, sides: int, actor: str, subject: str, purpose: str) -> Check:
    """The die has as many sides as there are outcomes, whether or not such a die is made."""
    (face,) = dice.lot([str(score) for score in range(1, sides + 1)], 1, actor, purpose)
    return Check(subject, purpose, cast("Die", sides), int(face), needs=0)


def choose(dice: Dice, names: Sequence[str], actor: str, purpose: str) -> tuple[int, list[Check]]:
    """The place of the one chosen, and the roll if there was a choice."""
    if len(names) == 1:
        return 0, []
    roll = table_roll(dice, len(names), actor, "", purpose)
    return roll.score - 1, [Check(names[roll.score - 1], purpose, roll.die, roll.score, needs=0)]
