"""Objectives and the end of the battle."""

from collections.abc import Collection, Iterable, Mapping

from rules.base_seven import commands as c
from rules.base_seven.design import points_of
from rules.base_seven.events.sequence import BattleEnded, ObjectiveTaken
from rules.base_seven.game.play import Play, Scene
from rules.base_seven.state import Element, Ending, Objective, Place, State
from rules.base_seven.table.ground import BASE, gap
from rules.engine.decisions import Refused

HOLDING = 5  # centimetres from an objective
Scores = Mapping[str, tuple[int, int]]  # the value of a side's objectives, and points destroyed


def take_objectives(play: Play) -> None:
    """An objective goes to the only side near it, and stays with it until another takes it."""
    state = play.state
    placed = [(each.at, each) for each in state.elements.values() if each.at and each.present]
    for objective in state.objectives:
        near = [each for at, each in placed if gap(at, objective.at) <= HOLDING - BASE / 2]
        if len({each.side for each in near}) == 1 and near[0].side != objective.holder:
            play.emit(ObjectiveTaken(near[0].side, near[0].unit, objective.name))


def claimable(scene: Scene) -> list[Objective]:
    state, unit = scene.state, scene.state.acting
    able = scene.map is None and state.standing(unit.key)
    return [each for each in state.objectives if able and each.holder != unit.side]


def claim(play: Play, side: str, order: c.Claim) -> None:
    if order.objective not in (each.name for each in claimable(play)):
        message = "On a real table, claim an objective that your side does not hold."
        raise Refused("no_claim", "", message)
    play.emit(ObjectiveTaken(side, play.activation.unit, order.objective))


def points_destroyed(state: State, side: str, lost: Iterable[tuple[Element, str]]) -> int:
    """`lost` pairs each loss with its killer. Between two sides, every loss counts."""
    alone = len(state.sides) == 2
    return sum(
        points_of(each.design)
        for each, killer in lost
        if each.side != side and (alone or (killer and state.elements[killer].side == side))
    )


def value_held(state: State, side: str) -> int:
    return sum(each.value for each in state.objectives if each.holder == side)


def scores_in(state: State) -> Scores:
    lost = [(each, each.killed_by) for each in state.elements.values() if each.health.lost]
    return {
        key: (value_held(state, key), points_destroyed(state, key, lost)) for key in state.sides
    }


def judged(names: Mapping[str, str], scores: Scores, left: Collection[str]) -> Ending:
    """Among the sides that are `left` with anything to fight with."""
    if not left:
        return Ending(None, "Nobody is left on the field.")
    first, *others = sorted(left, key=lambda side: scores[side], reverse=True)
    if not others:
        return Ending(first, f"Only {names[first]} is left on the field.")
    (held, slain), (their_held, their_slain) = scores[first], scores[others[0]]
    if held > their_held:
        return Ending(first, f"{names[first]} holds objectives worth {held}, against {their_held}.")
    if slain > their_slain:
        margin = f"destroyed {slain} points, against {their_slain}"
        return Ending(first, f"With objectives level, {names[first]} {margin}.")
    return Ending(None, "The sides are level on objectives and on points destroyed.")


def sides_left(state: State) -> list[str]:
    places = (Place.TABLE, Place.WAITING, Place.RESERVE)
    units = [unit for unit in state.units.values() if unit.place in places]
    return [
        side
        for side in state.sides
        if any(state.elements[key].present for u in units if u.side == side for key in u.elements)
    ]


def ending_among(state: State, left: Collection[str]) -> Ending:
    return judged({key: side.name for key, side in state.sides.items()}, scores_in(state), left)


def concession(state: State, side: str) -> BattleEnded:
    winner = ending_among(state, [each for each in state.sides if each != side]).winner
    return BattleEnded(Ending(winner, f"{state.sides[side].name} conceded."))
