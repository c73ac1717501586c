"""The conditions and house rules of a set-up, in words."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from rules.engine.ruleset import HouseRule, Ruleset


class InForce(Struct, frozen=True):
    label: str
    setting: str
    help: str


def in_force(ruleset: Ruleset[Any], options: Mapping[str, Any]) -> list[InForce]:
    """Whatever differs from the usual game, and what the ruleset always states."""
    stated = {}
    for rule in ruleset.house_rules:
        usual: object = rule.choices[0].value if rule.choices else {}
        if (value := options.get(rule.name, usual)) != usual or rule.always_stated:
            stated[rule.name] = value
    return spelt_out(ruleset, stated)


def spelt_out(ruleset: Ruleset[Any], options: Mapping[str, Any]) -> list[InForce]:
    """Exactly these options, in the ruleset's order."""
    return [_words(r, options[r.name]) for r in ruleset.house_rules if r.name in options]


def _words(rule: HouseRule, value: Any) -> InForce:
    if not rule.choices:
        counts = ", ".join(f"{count} × {what}" for what, count in value.items())
        return InForce(rule.label, counts, rule.help)
    choice = next(each for each in rule.choices if each.value == value)
    return InForce(rule.label, choice.label, choice.help or rule.help)
