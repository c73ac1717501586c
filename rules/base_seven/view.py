"""What a viewer may know of a battle. Anything that is not copied here stays secret."""

from rules.base_seven.state import Phase, State
from rules.engine.events import Viewer


def view_of(state: State, viewer: Viewer) -> State:
    units = {key: unit for key, unit in state.units.items() if unit.known or unit.side in viewer}
    own = {key for key, unit in units.items() if unit.side in viewer}
    # Once initiative is rolled, all can see which formations have a marker, but not what it says.
    laid = state.phase is Phase.REVEALING
    return State(
        scenario=state.scenario,
        house_rules=state.house_rules,
        table=state.table,
        sides=state.sides,
        units=units,
        elements={key: each for key, each in state.elements.items() if each.unit in units},
        stores={key: each for key, each in state.stores.items() if key in own},
        objectives=state.objectives,
        turn=state.turn,
        phase=state.phase if laid or not viewer.isdisjoint(state.waiting) else Phase.ORDERS,
        waiting=tuple(side for side in state.waiting if laid or side in viewer),
        orders={
            key: state.orders[key] if key in own else None
            for key in units
            if key in state.orders and (laid or key in own)
        },
        spare=state.spare,
        paces=state.paces.copy(),
        efforts=state.efforts.copy(),
        activation=state.activation,
        hits=state.hits,
        melee=state.melee,
        checks=state.checks,
        missions=tuple(each for each in state.missions if each.side in viewer),
        ending=state.ending,
    )
