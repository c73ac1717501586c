"""Exact odds, from the same target numbers and damage track that resolve a battle."""

from collections.abc import Iterable
from fractions import Fraction

from rules.base_seven.numbers import Health, Number
from rules.engine.odds import Outcome

Throws = Iterable[tuple[int, Number, Number]]  # so many dice, what hits, and what saves


def outcomes(throws: Throws, health: Health) -> tuple[Outcome, ...]:
    """Of one attack, if every hit is put on one element."""
    chances, all_miss = {health: Fraction(1)}, Fraction(1)
    for dice, hit, save in throws:
        all_miss *= (1 - hit.chance) ** dice
        harm = hit.chance * (1 - save.chance)
        for _ in range(dice):
            after = {state: chance * (1 - harm) for state, chance in chances.items()}
            for state, chance in chances.items():
                after[state.struck()] = after.get(state.struck(), Fraction(0)) + chance * harm
            chances = after
    lost = sum((chance for state, chance in chances.items() if state.lost), Fraction(0))
    damaged = (chance for state, chance in chances.items() if state.damaged and not state.lost)
    return (
        Outcome("Unsaved hit", 1 - chances[health]),
        Outcome("Hit", 1 - all_miss),
        *[Outcome("Damaged", sum(damaged, Fraction(0)))] * (not health.damaged),
        Outcome("Destroyed", lost),
    )
