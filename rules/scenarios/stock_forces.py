"""A plain force for a side that has only a points limit."""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from itertools import count
from typing import Any

UnitTable = dict[str, Any]

LONGEST_WORD = 20


def stock_patterns(ruleset: str, table: str = "units") -> list[UnitTable]:
    file = files("rules.scenarios") / "stock" / f"{ruleset}.toml"
    tables = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    patterns: list[UnitTable] = tables.get(table, [])
    return patterns


def stock_units(
    ruleset: str, side: str, points: int, price_of: Callable[[str], int]
) -> list[UnitTable]:
    """Units as a scenario file would list them, costing no more than `points` in all."""
    patterns = stock_patterns(ruleset)
    prices = [sum(price_of(d) * n for d, n in each["elements"].items()) for each in patterns]
    units: list[UnitTable] = []
    for lap in count(1):
        bought = len(units)
        for pattern, price in zip(patterns, prices, strict=True):
            if 0 < price <= points and not (pattern.get("command") and lap > 1):
                units.append(_named(pattern, side, lap))
                points -= price
        if len(units) == bought:
            break
    return units


def _named(pattern: UnitTable, side: str, lap: int) -> UnitTable:
    """After its side, so that an account can tell two stock forces apart."""
    word, number = side.partition(" ")[0][:LONGEST_WORD], f" No. {lap}" * (lap > 1)
    call_sign = f"{word} {pattern['name'].split()[0]}" + f" {lap} /" * (lap > 1)
    return {**pattern, "name": f"{word} {pattern['name']}{number}", "call_sign": call_sign}
