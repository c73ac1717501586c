"""Small battles on tables whose halves are mirror images, each made from a seed."""

import json
from collections.abc import Sequence
from functools import cache
from random import Random

from msgspec.structs import replace

from rules.engine.battlefield import LINEAR, Battlefield
from rules.engine.setup import Setup
from rules.scenarios import read_scenario
from rules.scenarios.landscapes import Landscape, generate_battlefield

WIDTH, DEPTH = 60, 36
TABLES = 20
LANDSCAPES = (Landscape.PLAINS, Landscape.FARMLAND, Landscape.HILLS, Landscape.FOREST)
OBJECTIVES = ((WIDTH / 2, DEPTH / 2), (WIDTH / 2 - 12, 10), (WIDTH / 2 + 12, 10))

Elements = dict[str, int]

HEADQUARTERS = {"Command Vehicle": 1}
LINE: tuple[Elements, ...] = (
    {"Medium Battle Tank": 2},
    {"Colonial Tank": 3},
    {"Tank Destroyer": 3},
    {"Scout Car": 3},
    {"Missile Carrier": 2},
    {"Heavy Hover Tank": 2},
    {"Infantry Carrier": 2, "Line Rifle Team": 3, "Line GMS Team": 1},
    {"Medium Wheeled APC": 2, "Line Rifle Team": 2, "Line APSW Team": 1, "Line GMS Team": 1},
)


def equals(seed: int) -> Setup:
    force = _force(seed)
    return _battle(seed, [(force, "regular")] * 2)


def veterans_and_greens(seed: int, veterans: int) -> Setup:
    force = _force(seed)
    return _battle(seed, [(force, "veteran" if side == veterans else "green") for side in (0, 1)])


def half_again(seed: int, stronger: int) -> Setup:
    """Three units of each of two kinds, against two of each."""
    kinds = Random(f"force/{seed}").sample(LINE, 2)
    return _battle(seed, [(kinds * (3 if side == stronger else 2), "regular") for side in (0, 1)])


def _force(seed: int) -> list[Elements]:
    return [HEADQUARTERS, *Random(f"force/{seed}").choices(LINE, k=3)]


@cache
def _table(number: int) -> Battlefield:
    """The western half of a landscape, clear of the objectives, and its reflection."""
    landscape = LANDSCAPES[number % len(LANDSCAPES)]
    field = generate_battlefield(landscape, str(number), WIDTH, DEPTH)
    west = [
        feature
        for feature in field.features
        if feature.terrain not in LINEAR and max(x for x, _ in feature.points) < WIDTH / 2
        if not any(_surrounds(feature.points, at) for at in OBJECTIVES)
    ]
    east = [replace(f, points=tuple((WIDTH - x, y) for x, y in f.points)) for f in west]
    return replace(field, features=(*west, *east))


def _surrounds(points: Sequence[tuple[float, float]], at: tuple[float, float]) -> bool:
    xs, ys = zip(*points, strict=True)
    return min(xs) <= at[0] <= max(xs) and min(ys) <= at[1] <= max(ys)


def _battle(seed: int, forces: Sequence[tuple[Sequence[Elements], str]]) -> Setup:
    lines = [
        'title = "Mirror"',
        "turn_limit = 8",
        "[table]",
        f"width = {WIDTH}",
        f"depth = {DEPTH}",
    ]
    for number, at in enumerate(OBJECTIVES, 1):
        lines += ["[[objectives]]", f'name = "Objective {number}"', f"at = {list(at)}"]
    for edge, (units, quality) in zip(("west", "east"), forces, strict=True):
        lines += ["[[sides]]", f'name = "{edge}"', f'baseline = "{edge}"']
        for number, elements in enumerate(units):
            lines += [
                "[[sides.units]]",
                f'name = "{edge} {number}"',
                f'quality = "{quality}"',
                f"command = {json.dumps(number == 0)}",
                f"elements = {json.dumps(elements, separators=(', ', ' = '))}",
            ]
    setup = read_scenario("\n".join(lines).encode(), "mirror")
    return replace(setup, scenario=replace(setup.scenario, battlefield=_table(seed % TABLES)))
