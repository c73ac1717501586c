"""Random battles with every supporting arm, in any weather and on any world."""

import json
from random import Random

from rules.dirtside.conditions import Weather
from rules.scenarios import read_scenario
from rules.scenarios.landscapes import Landscape

LINE = [
    ({"Medium Battle Tank": 3}, ""),
    ({"Laser Tank": 2}, ""),
    ({"VTOL Gunship": 2}, ""),
    ({"Gun Bunker": 1}, ""),
    ({"Area-Defence Vehicle": 1, "Flak Car": 1}, ""),
    ({"Infantry Carrier": 2, "Line Rifle Team": 3, "Line Engineer Team": 1}, ""),
    ({"Line Rifle Team": 3, "Line LAD Team": 1, "Line Observer Team": 1}, ""),
    ({"Powered Rifle Team": 3, "Powered GMS Team": 1}, 'delivery = "drop"'),
    ({"Hover Scout": 2}, 'delivery = "interface"'),
    ({"Light MICV": 2, "Line Rifle Team": 2}, 'delivery = "interface"'),
]
SUPPORT = [
    ({"Ground-Attack Fighter": 2}, "munitions = { HEF = 2, MAK = 2, nuke = 1, biochem = 1 }"),
    ({"Strike Fighter": 2}, "munitions = { MAK = 2 }"),
    ({"Engineering Vehicle": 2}, ""),
    ({"Line Engineer Team": 2}, ""),
    ({"Minelayer": 1, "Engineering Vehicle": 1}, "munitions = { mines = 1 }"),
    ({"Bridgelayer": 1}, ""),
    ({"Recovery Vehicle": 1}, ""),
    ({"Field Ambulance": 2}, ""),
    ({"Casevac VTOL": 1}, ""),
    ({"Mobile Aid Post": 1}, ""),
]
MUNITIONS = ["HEF", "MAK", "smoke", "mines", "biochem", "nuke"]


def all_arms_setup(seed):
    chance = Random(seed)
    weather = chance.choice([Weather.CLEAR] * 6 + list(Weather))
    world = chance.choice(["earthlike"] * 8 + ["hostile", "vacuum"])
    lines = [
        'title = "All arms"',
        "turn_limit = 8",
        f'table = {{ landscape = "{chance.choice(list(Landscape))}", seed = {seed} }}',
        "[house_rules]",
        f'weather = "{weather}"',
        f'world = "{world}"',
        *(
            f"{rule} = {json.dumps(chance.random() < 0.5)}"
            for rule in ("mass_destruction", "dummy_minefields", "orbit_windows")
        ),
        "[[wildlife]]",
        'name = "Thorns"',
        "at = [36, 24]",
        f"roams = {json.dumps(chance.random() < 0.5)}",
    ]
    defence = "defends = true\nobjectives = 3\nminefields = 2\njumping_minefields = 1"
    roles = chance.choice([("objectives = 2", "objectives = 2"), ("", defence)])
    for name, edge, role in zip(("Blue", "Red"), ("west", "east"), roles, strict=True):
        lines += ["[[sides]]", f'name = "{name}"', f'baseline = "{edge}"', role]
        lines += [f"frenzy = {json.dumps(chance.random() < 0.2)}"]
        stores = ", ".join(f"{kind} = 1" for kind in chance.sample(MUNITIONS, 4))
        posting = chance.choice(["off table", "in orbit"])
        units = [
            ({"Command Vehicle": 1}, "command = true"),
            *chance.choices(LINE, k=4),
            *chance.sample(SUPPORT, 4),
            ({"Heavy Artillery Vehicle": 2}, f'posting = "{posting}"\nmunitions = {{ {stores} }}'),
        ]
        for number, (elements, details) in enumerate(units):
            listed = json.dumps(elements, separators=(", ", " = "))
            lines += [
                "[[sides.units]]",
                f'name = "{name} {number}"',
                f"elements = {listed}",
                details,
            ]
    return read_scenario("\n".join(lines).encode(), f"all-arms-{seed}")
