"""The rulesets that this installation can play."""

from functools import cache
from typing import Any

from rules.dirtside.design.workshop import DirtsideWorkshop
from rules.engine.ruleset import Ruleset
from rules.engine.workshop import Workshop

DEFAULT_RULESET = "dirtside"

_added: dict[str, Ruleset[Any]] = {}


class UnknownRulesetError(LookupError):
    pass


@cache
def _built_in() -> dict[str, Ruleset[Any]]:
    # Imported late, so that only those who play wait for the geometry libraries to load.
    from rules.base_seven.ruleset import BaseSeven
    from rules.commander.base_seven.commander import BaseSevenCommander
    from rules.commander.dirtside.commander import DirtsideCommander
    from rules.dirtside.ruleset import Dirtside
    from rules.ww2.ruleset import WorldWarTwo

    games: tuple[Ruleset[Any], ...] = (
        Dirtside(DirtsideCommander),
        WorldWarTwo(DirtsideCommander),
        BaseSeven(BaseSevenCommander),
    )
    return {ruleset.key: ruleset for ruleset in games}


def rulesets() -> dict[str, Ruleset[Any]]:
    return _built_in() | _added


def register_ruleset(ruleset: Ruleset[Any]) -> None:
    """Plug in a ruleset from outside this package."""
    _added[ruleset.key] = ruleset


def workshop_named(key: str) -> Workshop:
    """Costing a design needs none of the battle engine, which is slow to import."""
    if key.lower() == DEFAULT_RULESET:
        return DirtsideWorkshop()
    return ruleset_named(key).workshop


def ruleset_named(key: str) -> Ruleset[Any]:
    if found := _added.get(key.lower()) or _built_in().get(key.lower()):
        return found
    raise UnknownRulesetError(f'There is no ruleset "{key}". Choose from: {", ".join(rulesets())}.')
