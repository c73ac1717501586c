"""Opportunity fire, which interrupts an enemy's move and spends the firer's activation."""

from collections.abc import Iterator

from rules.dirtside.game import activation, shots, volley, willingness
from rules.dirtside.game.actions import spend_action
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import Fire, HoldFire
from rules.dirtside.pieces import Mode, Place, Unit
from rules.dirtside.procedures import Opportunity, Volley
from rules.dirtside.table.protocol import Elements
from rules.engine.decisions import Refused


def _seen_to_watch(scene: Scene, side: str) -> Iterator[Unit]:
    """A hidden unit is not among them: the pause for its decision would give it away."""
    for unit in scene.state.units.values():
        free = unit.known and not unit.activated and not unit.panicked
        on_watch = unit.side == side and free and unit.place is Place.TABLE
        if on_watch and not willingness.must_move(scene, unit.key):
            yield unit


def watchers(scene: Scene, side: str) -> Iterator[Unit]:
    """A battery that has been called owes its activation to the mission, which is a secret."""
    mission = scene.state.missions.get(side)
    units = _seen_to_watch(Scene(scene.state) if scene.table.asks_people else scene, side)
    return (unit for unit in units if not (mission and mission.battery == unit.key))


def offered(scene: Scene, unit: str, elements: Elements) -> bool:
    """Whether any enemy could fire on the unit, with its elements standing as given."""
    state = scene.state
    if state.activations[unit].unwatched:
        return False
    targets = [element for element in elements if element.mode is not Mode.HIGH]
    # Players at a real table can see for themselves whether they have a shot.
    assumed = Scene(state)
    return any(
        any(shots.possible_shots(assumed, state.exposed(watcher.key), targets, opportunity=True))
        for watcher in _seen_to_watch(assumed, state.enemy_of(state.units[unit].side))
    )


def withdraw_if_moot(play: Play, pending: Opportunity) -> bool:
    moot = not offered(play, pending.unit, play.state.exposed(pending.unit))
    if moot:
        play.pop()
    return moot


def check_fire(scene: Scene, pending: Opportunity, order: Fire) -> Volley:
    state = scene.state
    firers = [scene.own_element(pending.side, shot.element) for shot in order.shots]
    if not firers or firers[0].unit not in {unit.key for unit in watchers(scene, pending.side)}:
        message = (
            "Give the shots of one revealed unit that has not been activated, and owes no forced "
            "move or fire mission. Or hold fire."
        )
        raise Refused("not_watching", "DS-4.10", message)
    for shot in order.shots:
        if scene.enemy_element(pending.side, shot.target).unit != pending.unit:
            message = (
                f"Opportunity fire is only at {state.units[pending.unit].name}, which is moving."
            )
            raise Refused("not_moving", "DS-4.10", message)
    return shots.plan_volley(scene, firers[0].unit, order, opportunity=True)


def fire(play: Play, pending: Opportunity, order: Fire) -> None:
    """The decision stays on the stack, so that other units may fire at the same moment."""
    planned = check_fire(play, pending, order)
    activation.begin(play, planned.unit, "takes opportunity fire", within=True)
    spend_action(play, planned.unit, (play.state.elements[each.firer] for each in planned.attacks))
    volley.open_fire(play, planned)


def hold_fire(play: Play, pending: Opportunity, order: HoldFire) -> None:
    play.pop()
    if order.whole_move:
        play.note(pending.unit, unwatched=True)
