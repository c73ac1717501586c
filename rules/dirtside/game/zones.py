"""Where a side may deploy."""

from rules.dirtside.state import State
from rules.engine.battlefield import Edge

BASELINE_DEPTH = 6


def prepared(state: State, side: str) -> bool:
    """A defender at the start: it may deploy deep, dig in, hide and lay mines."""
    return state.sides[side].role.defends and state.turn == 0


def deployment_zone(state: State, side: str) -> tuple[Edge, float]:
    """An edge of the table, and how far in from it."""
    role = state.sides[side].role
    if state.turn == 0 and role.depth is not None:
        return role.baseline, role.depth
    if prepared(state, side):
        return role.baseline, state.scenario.battlefield.length_from(role.baseline) * 2 / 3
    arriving_by = role.reinforcements.edge if state.turn else None
    return arriving_by or role.baseline, BASELINE_DEPTH
