"""A plain force for a side that has only a points limit."""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from itertools import count
from typing import Any

UnitTable = dict[str, Any]


def stock_units(ruleset: str, points: int, price_of: Callable[[str], int]) -> list[UnitTable]:
    """Units as a scenario file would list them, costing no more than `points` in all."""
    file = files("rules.scenarios") / "stock" / f"{ruleset}.toml"
    patterns = tomllib.loads(file.read_text(encoding="utf-8"))["units"] if file.is_file() else []
    prices = [sum(price_of(d) * n for d, n in each["elements"].items()) for each in patterns]
    units: list[UnitTable] = []
    for number in count(1):
        bought = len(units)
        for pattern, price in zip(patterns, prices, strict=True):
            if 0 < price <= points and not (pattern.get("command") and number > 1):
                name = (
                    pattern["name"] if pattern.get("command") else f"No. {number} {pattern['name']}"
                )
                call_sign = f"{pattern['name'].split()[0]} {number} /"
                units.append({**pattern, "name": name, "call_sign": call_sign})
                points -= price
        if len(units) == bought:
            break
    return units
