"""What a viewer may know of a battle. Anything that is not copied here stays secret."""

from msgspec import structs

from rules.dirtside.pieces import Objective
from rules.dirtside.procedures import Waiting
from rules.dirtside.state import State
from rules.engine.events import Viewer


def view_of(state: State, viewer: Viewer) -> State:
    units, elements = state.units.copy(), state.elements.copy()
    if unseen := [key for key, unit in units.items() if not unit.known and unit.side not in viewer]:
        for key in unseen:
            del units[key]
        elements = {key: element for key, element in elements.items() if element.unit in units}
    top = state.stack[-1] if state.stack else None
    return State(
        scenario=state.scenario,
        house_rules=state.house_rules,
        table=state.table,
        sides=state.sides.copy(),
        units=units,
        elements=elements,
        turn=state.turn,
        next_side=state.next_side,
        objectives=_objectives(state, viewer),
        markers={
            letter: marker
            for letter, marker in sorted(state.markers.items())
            if marker.shown or marker.side in viewer
        },
        works=tuple(
            [each for each in state.works if each.dug_for is None or each.dug_for in units]
        ),
        scars=state.scars,
        downwind=state.downwind,
        clouds=state.clouds,
        hazards={
            name: hazard
            if hazard.face_up or hazard.side in viewer
            else structs.replace(hazard, danger=None)
            for name, hazard in state.hazards.items()
        },
        dropships=state.dropships.copy(),
        terror_used=state.terror_used,
        ending=state.ending,
        secrets={key: each for key, each in state.secrets.items() if each.side in viewer},
        missions={side: each for side, each in state.missions.items() if side in viewer},
        activations={key: each for key, each in state.activations.items() if each.side in viewer},
        stack=[top] if isinstance(top, Waiting) and top.side in viewer else [],
    )


def _objectives(state: State, viewer: Viewer) -> tuple[Objective, ...]:
    if state.ending or viewer >= state.sides.keys():
        return state.objectives
    sides = len(state.sides)
    return tuple(
        each
        if len(each.known_to) == sides or not viewer.isdisjoint(each.known_to)
        else structs.replace(each, value=None)
        for each in state.objectives
    )
