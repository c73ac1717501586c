"""Maps of a scenario's ground, and of generated battlefields."""

from battles.drawing.field import FieldMap
from rules.engine.battlefield import Battlefield
from rules.engine.picture import Marker, MarkerKind, Picture
from rules.engine.setup import ObjectiveSetup, Scenario, Setup
from rules.registry import DEFAULT_RULESET
from rules.scenarios.landscapes import Landscape, generate_battlefield

_STARTER = """\
title = "My Scenario"
briefing = ""
turn_limit = 8

[table]
width = {width}
depth = {depth}
landscape = "{landscape}"
seed = {seed}

# Each side places two objectives, and is given a stock force to its points.
# To choose a side's force yourself, list its [[sides.units]] under it.

[[sides]]
name = "Blue Force"
baseline = "west"
objectives = 2
points = 2000

[[sides]]
name = "Red Force"
baseline = "east"
objectives = 2
points = 2000
"""


def starter_text(landscape: Landscape, seed: int, width: int, depth: int) -> str:
    """The shortest scenario that is worth fighting on a generated battlefield."""
    return _STARTER.format(landscape=landscape, seed=seed, width=width, depth=depth)


def scenario_map(setup: Setup) -> FieldMap:
    scenario = setup.scenario
    markers = [
        *(
            Marker(MarkerKind.OBJECTIVE, o.at, label=o.name, value=o.value)
            for o in scenario.objectives
        ),
        *(Marker(MarkerKind.WILDLIFE, life.at, label=life.name) for life in scenario.wildlife),
    ]
    picture = Picture(0, scenario.battlefield, (), (), tuple(markers))
    return FieldMap(setup, picture, {side.key: n for n, side in enumerate(setup.sides, 1)})


def landscape_map(landscape: Landscape, seed: int, width: int, depth: int) -> FieldMap:
    return ground_map(generate_battlefield(landscape, str(seed), width, depth))


def ground_map(field: Battlefield, objectives: tuple[ObjectiveSetup, ...] = ()) -> FieldMap:
    scenario = Scenario(key="", title="", battlefield=field, roles=(), objectives=objectives)
    return scenario_map(Setup(ruleset=DEFAULT_RULESET, scenario=scenario, sides=(), designs={}))
