"""Fitting a sector's battle to the pace of those who advance on it (CA-9).

A slow force has made its approach march before the battle opens, and is given longer.
"""

from math import ceil

from msgspec.structs import replace

from rules.engine.setup import Posting, Role, Scenario, Setup, SideSetup
from rules.engine.workshop import Kind, Workshop

USUAL_START = 6  # inches in from its edge
ON_THE_MOVE = 0.75  # the share of its turns in which a force gains ground
NO_MANS_LAND = 10  # inches
CLEAR_OF_OBJECTIVES = 2
LONGEST = 2  # times the campaign's own turn limit


def fitted_to_pace(setup: Setup, workshop: Workshop) -> Setup:
    """Unchanged if every side that advances can reach the objectives from its own edge."""
    scenario = setup.scenario
    if len(scenario.roles) != 2:
        return setup
    roles, turns = {role.key: role for role in scenario.roles}, scenario.turn_limit
    defender = next((role for role in scenario.roles if role.defends), None)
    for side in (side for side in setup.sides if not roles[side.role].defends):
        role, pace = roles[side.role], pace_of(side, setup, workshop)
        nearest, goal = _distances(scenario, role, assault=defender is not None)
        if not pace or pace * scenario.turn_limit >= goal - USUAL_START:
            continue
        closest = nearest - CLEAR_OF_OBJECTIVES - NO_MANS_LAND * (defender is not None)
        start = min(closest, ceil(goal - pace * ON_THE_MOVE * scenario.turn_limit))
        turns = max(turns, ceil((goal - start) / (pace * ON_THE_MOVE)))
        roles[role.key] = replace(role, depth=start)
        if defender:
            length = scenario.battlefield.length_from(role.baseline)
            roles[defender.key] = replace(defender, depth=length - start - NO_MANS_LAND)
    turns = min(turns, LONGEST * scenario.turn_limit)
    return replace(setup, scenario=replace(scenario, roles=tuple(roles.values()), turn_limit=turns))


def pace_of(side: SideSetup, setup: Setup, workshop: Workshop) -> float:
    """What units worth half of its points can keep up. Teams ride if their unit has vehicles."""
    used = {element.design for unit in side.units for element in unit.elements}
    profiles = {key: workshop.profile(setup.designs[key].spec) for key in used}
    paces = []
    for unit in (unit for unit in side.units if unit.posting is Posting.TABLE):
        own = [profiles[element.design] for element in unit.elements]
        movers = [each for each in own if each.pace and each.kind is not Kind.AIRCRAFT]
        if movers := [each for each in movers if each.kind is Kind.VEHICLE] or movers:
            paces.append((min(each.pace for each in movers), sum(each.points for each in own)))
    wanted = sum(points for _, points in paces) / 2
    for pace, points in sorted(paces, reverse=True):
        if (wanted := wanted - points) <= 0:
            return pace
    return 0


def _distances(scenario: Scenario, role: Role, *, assault: bool) -> tuple[float, float]:
    """To the nearest objective, and to the last that it must reach: in a meeting, the middle."""
    field = scenario.battlefield
    away = [field.from_edge(each.at, role.baseline) for each in scenario.objectives]
    return min(away), max(away) if assault else field.length_from(role.baseline) / 2
