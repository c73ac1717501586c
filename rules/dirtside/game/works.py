"""Taking over dug-in positions and rubble."""

from collections.abc import Sequence

from rules.dirtside.events.movement import WorksOccupied
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.pieces import Element, Works


def usable(scene: Scene, unit: str, works: Sequence[Works]) -> list[Works]:
    """Those in plain sight. A position holds one unit at a time; rubble holds any infantry."""
    state, table = scene.state, scene.table.assuming()
    seen = [each for each in works if each.dug_for is None or state.units[each.dug_for].known]
    holders = [e for e in state.in_view() if e.dug_in and e.unit != unit] if seen else []
    return [each for each in seen if each.rubble or not table.on_works(holders, [each])]


def occupy(play: Play, unit: str, elements: Sequence[Element]) -> None:
    """A position serves whoever stops in it."""
    grounded = [element for element in elements if not element.airborne]
    table, reached = play.table, play.state.works
    if not table.asks_people:
        if not (over := table.on_works(grounded, reached)):
            return
        reached = tuple(each for each in reached if table.on_works(over, [each]))
    free = usable(play, unit, reached) if grounded else []
    if not any(element.team for element in grounded):
        free = [each for each in free if not each.rubble]
    if not any(not each.rubble for each in free):
        grounded = [element for element in grounded if element.team]
    if free and (entering := play.table.on_works(grounded, free)):
        play.emit(WorksOccupied(unit, tuple(element.key for element in entering)))
