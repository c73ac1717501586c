"""One run of a forecast: a whole battle, and the little that is kept of it."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from rules.commander.autoplay import AutoplayError, computer_commanders, fight
from rules.engine.battle import Battle
from rules.engine.report import Fate, Report
from rules.engine.setup import Setup
from rules.forecast.estimate import Estimator
from rules.forecast.premise import Premise, points_of
from rules.registry import ruleset_named


class UnitResult(Struct, frozen=True, array_like=True):
    lost: int
    spent: dict[str, int]
    used_ammunition: bool


class Result(Struct, frozen=True):
    winner: str | None
    turns: int
    points: dict[str, int]  # that each side fielded
    points_lost: dict[str, int]
    units: dict[str, UnitResult]  # of the sides that are known


def results(premise: Premise, numbers: Iterable[int]) -> Iterator[Result | None]:
    """Each depends on the premise and its number alone. None is a battle that got stuck."""
    ruleset, estimator = ruleset_named(premise.setup.ruleset), Estimator(premise)
    digest = premise.digest
    for number in numbers:
        seed = f"forecast/{digest}/{number}"
        battle = Battle(ruleset, estimator.setup(seed))
        if premise.position:
            battle.restore(premise.position)
        try:
            fight(battle, seed, computer_commanders(ruleset, battle.setup, seed, premise.doctrines))
        except AutoplayError:
            yield None
        else:
            yield result_of(battle.setup, battle.report(), premise.known)


def result_of(setup: Setup, report: Report, known: Iterable[str]) -> Result:
    lost = {e.key for e in report.elements if e.fate not in (Fate.SURVIVED, Fate.ASTRAY)}
    return Result(
        winner=report.winner,
        turns=report.turns,
        points={side.key: points_of(side.units, setup.designs) for side in setup.sides},
        points_lost={
            side.key: sum(
                setup.designs[element.design].points
                for unit in side.units
                for element in unit.elements
                if element.key in lost
            )
            for side in setup.sides
        },
        units={
            unit.key: UnitResult(
                sum(element.key in lost for element in unit.elements),
                unit.munitions_spent,
                unit.used_ammunition,
            )
            for side in report.sides
            if side.key in known
            for unit in side.units
        },
    )
