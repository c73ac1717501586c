"""Random but plausible battles, from the whole library of designs, on generated tables."""

import json
from random import Random

from rules.scenarios import read_scenario
from rules.scenarios.landscapes import Landscape

UNITS = [
    {"Medium Battle Tank": 3},
    {"Heavy Hover Tank": 2},
    {"Colonial Tank": 3},
    {"Grav Tank": 2},
    {"Laser Tank": 2},
    {"Twin-Gun Heavy Tank": 2},
    {"Tank Destroyer": 3},
    {"SLAM Carrier": 2},
    {"Missile Carrier": 2},
    {"Hover Scout": 3},
    {"Scout Car": 2, "Observer Car": 1},
    {"Raider Buggy": 3},
    {"Combat Walker": 1},
    {"Infantry Walker": 3},
    {"Land Dreadnought": 1},
    {"Modular Cybertank": 1},
    {"Gun Bunker": 1},
    {"VTOL Gunship": 2},
    {"River Gunboat": 2},
    {"Ground-Attack Fighter": 1},
    {"Area-Defence Vehicle": 2},
    {"Supply Truck": 2},
    {"Casevac VTOL": 1},
    {"Field Ambulance": 1},
    {"Flak Car": 2},
    {"Minelayer": 1, "Engineering Vehicle": 1},
    {"Assault Transport VTOL": 2, "Line Rifle Team": 4},
    {"Infantry Carrier": 2, "Line Rifle Team": 3, "Line GMS Team": 1},
    {"Light MICV": 3, "Line Assault Team": 3},
    {"Troop Truck": 2, "Militia Rifle Team": 4},
    {"Transport Walker": 1, "Line Rifle Team": 4},
    {"Grav Assault Carrier": 2, "Powered Rifle Team": 4},
    {"Powered Rifle Team": 3, "Powered GMS Team": 1},
    {"Line Rifle Team": 3, "Line APSW Team": 1, "Line Observer Team": 1},
    {"Cavalry Rifle Team": 4},
]
BATTERIES = [
    {"Mortar Carrier": 2},
    {"Towed Howitzer": 2, "Gun Tractor": 2},
    {"Medium Artillery Vehicle": 2, "Counter-Battery Radar": 1},
    {"Heavy Rocket Launcher": 1, "Counter-Battery Radar": 1},
]


def random_setup(seed, units=4):
    chance = Random(seed)
    edges = chance.choice([("west", "east"), ("south", "north"), ("east", "west")])
    terms = chance.choice(
        [
            ("objectives = 3", "objectives = 3"),
            ("", "defends = true\nobjectives = 4"),
            ("must_withdraw = true", "defends = true\nobjectives = 3"),
        ]
    )
    lines = [
        'title = "Random"',
        "turn_limit = 9",
        f'table = {{ landscape = "{chance.choice(list(Landscape))}", seed = {seed} }}',
        "house_rules = { follow_through = true }",
    ]
    for name, edge, role in zip(("Blue", "Red"), edges, terms, strict=True):
        lines += ["[[sides]]", f'name = "{name}"', f'baseline = "{edge}"', role]
        lines += _unit(chance, {"Command Vehicle": 1}, "command = true")
        for _ in range(units):
            posting = chance.choice(["table"] * 5 + ["reserve"])
            lines += _unit(chance, chance.choice(UNITS), f'posting = "{posting}"')
        posting = chance.choice(["table", "off table"])
        stores = "munitions = { HEF = 2, MAK = 2 }"
        lines += _unit(chance, chance.choice(BATTERIES), f'posting = "{posting}"', stores)
    return read_scenario("\n".join(lines).encode(), f"random-{seed}")


def _unit(chance, elements, *fields):
    return [
        "[[sides.units]]",
        f'name = "{next(iter(elements))}s"',
        f'quality = "{chance.choice(["green", "regular", "veteran"])}"',
        f"leadership = {chance.randint(1, 3)}",
        f"elements = {json.dumps(elements, separators=(', ', ' = '))}",
        *fields,
    ]
