"""The commander that picks any legal action, in any ruleset."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from rules.engine.decisions import Decision, Field, Offer, Option, OrderData
from rules.engine.ruleset import Ruleset


class RandomCommander:
    def __init__(self, ruleset: Ruleset[Any], seed: str) -> None:
        self.ruleset = ruleset
        self.seed = seed

    def choose(self, view: Any, decision: Decision) -> OrderData:
        chance = Random(f"{self.seed}/{decision.key}")
        return filled_in(chance.choice(self.ruleset.offers(view, decision)), chance)


def filled_in(offer: Offer, chance: Random) -> OrderData:
    """The offer's order, with a legal value picked for each of its fields."""
    return offer.order | {field.name: _value(field, chance) for field in offer.fields}


def _value(field: Field, chance: Random) -> Any:
    if field.options:
        if field.many:
            return [option.value for option in _some(field.options, chance)]
        return chance.choice(field.options).value
    if field.low is not None and field.high is not None:
        low, high = math.ceil(field.low), math.floor(field.high)
        return chance.randint(low, high) if low <= high else field.low
    return [] if field.many and field.default is None else field.default


def _some(options: Sequence[Option], chance: Random) -> list[Option]:
    """One or more options, in their own order, and at most one of each group."""
    groups: dict[str | int, list[Option]] = {}
    for place, option in enumerate(options):
        groups.setdefault(option.group or place, []).append(option)
    alternatives = list(groups.values())
    places = chance.sample(range(len(alternatives)), chance.randint(1, len(alternatives)))
    return [chance.choice(alternatives[place]) for place in sorted(places)]
