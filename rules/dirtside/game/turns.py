"""The game turn: who starts, whose activation it is, passing, and the turn's end."""

from collections.abc import Callable

from rules.dirtside.events import sequence as events
from rules.dirtside.events.bookkeeping import HandedOver
from rules.dirtside.events.morale import PanicEnded
from rules.dirtside.game import (
    activation,
    air_defence,
    artillery,
    casevac,
    deployment,
    fires,
    hazards,
    hidden,
    landings,
    morale,
    victory,
    willingness,
)
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import (
    Activate,
    CancelFire,
    ChooseFirst,
    Drop,
    Land,
    Pass,
    Rally,
    StopForTurn,
    UnloadDropship,
)
from rules.dirtside.pieces import FIELDED, Place, Unit
from rules.dirtside.procedures import Acting, Choosing, Initiative, Turns, TurnStart
from rules.dirtside.state import State
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.ww2 import flight


def unactivated(state: State, side: str) -> list[Unit]:
    return [
        unit
        for unit in state.units.values()
        if unit.side == side and not (unit.activated or unit.noncombatant)
        if unit.place in FIELDED and state.survives(unit)
    ]


def _apparent(scene: Scene, side: str, units: list[Unit]) -> int:
    """Sides count what both can see: a hidden marker is a unit, and a silent battery is not."""
    return sum(unit.known and not unit.noncombatant for unit in units) + len(
        hidden.markers_of(scene, side)
    )


def proceed(play: Play, _turns: Turns) -> None:
    state = play.state
    if victory.end_if_spent(play):
        return
    if state.next_side:
        for side in (state.next_side, state.enemy_of(state.next_side)):
            artillery.lapse_if_silenced(play, side)
            if state.sides[side].stopped:
                continue
            coming = (
                landings.overhead(state, side, place) for place in (Place.ALOFT, Place.ABOARD)
            )
            if unactivated(state, side) or any(coming):
                play.push(Choosing(side))
                return
            play.emit(events.Stopped(side))
        if _move_a_casevac(play):
            return
        flight.hold_course(play)
        fires.thin_smoke(play)
        hazards.roam(play)
    if state.turn >= state.scenario.turn_limit:
        victory.end_at_turn_limit(play)
        return
    play.emit(events.TurnBegan(state.turn + 1))
    casevac.come_back(play)
    play.push(TurnStart())
    for side in reversed(state.sides):
        deployment.call_reserves(play, side)


def _move_a_casevac(play: Play) -> bool:
    """They move as the turn ends, outside the sequence of activations."""
    for unit in play.state.units.values():
        if unit.noncombatant and not unit.activated and play.state.mobile(unit.key):
            activation.begin(play, unit.key, "goes for the wounded")
            activation.repair_systems(play, unit.key)
            play.push(Acting(unit.side, unit.key))
            return True
    return False


def start_turn(play: Play, _start: TurnStart) -> None:
    play.pop()
    state = play.state
    counts = {
        side: _apparent(play, side, [u for u in state.fielded(side) if u.place is Place.TABLE])
        for side in state.sides
    }
    if state.house_rules.roll_for_initiative:
        play.emit(events.FirstChosen(_roll_off(play)))
    elif len(set(counts.values())) == 1:
        play.push(Initiative(_roll_off(play)))
    else:
        play.push(Initiative(min(counts, key=counts.__getitem__)))


def _roll_off(play: Play) -> str:
    while True:
        rolls = {side: play.dice.roll(Die.D6, side, "initiative") for side in play.state.sides}
        play.emit(events.InitiativeRolled(rolls))
        if len({roll.score for roll in rolls.values()}) > 1:
            return max(rolls, key=lambda side: rolls[side].score)


def choose_first(play: Play, pending: Initiative, order: ChooseFirst) -> None:
    if order.first not in play.state.sides:
        raise Refused("no_such_side", "DS-4.5", "Choose one of the two sides to go first.")
    play.pop()
    play.emit(events.FirstChosen(order.first, pending.side))


def _check_no_mission(state: State, side: str, unit: str | None = None) -> None:
    mission = state.missions.get(side)
    if mission and mission.battery != unit:
        name = state.units[mission.battery].name
        message = f"You have called for fire. Activate {name} now, or try to cancel the mission."
        raise Refused("mission_due", "DS-9.6", message)


def _check_fresh(scene: Scene, side: str, key: str) -> Unit:
    unit = scene.own_unit(side, key)
    if unit.noncombatant:
        raise Refused(
            "noncombatant", "DS-11.22", f"{unit.name} moves when the turn ends. Choose another."
        )
    if unit.place not in FIELDED:
        raise Refused("not_fielded", "DS-4.5", f"{unit.name} is {unit.place}. Choose another unit.")
    if unit.activated:
        message = f"{unit.name} has been activated this turn. Choose another unit."
        raise Refused("activated", "DS-4.5", message)
    return unit


def _hand_over(play: Play, side: str) -> None:
    play.pop()
    play.emit(HandedOver(play.state.enemy_of(side)))


def check_activate(scene: Scene, pending: Choosing, order: Activate) -> Unit:
    _check_no_mission(scene.state, pending.side, order.unit)
    return _check_fresh(scene, pending.side, order.unit)


def activate(play: Play, pending: Choosing, order: Activate) -> None:
    unit = check_activate(play, pending, order)
    _hand_over(play, pending.side)
    activation.begin(play, unit.key)
    if unit.panicked:
        play.emit(PanicEnded(unit.key))
        return
    activation.repair_systems(play, unit.key)
    if mission := play.state.missions.get(pending.side):
        artillery.fire_as_called(play, mission)
    else:
        play.push(Acting(pending.side, unit.key))
        air_defence.watch_vtols(play, unit.key)


Arrival = Land | UnloadDropship | Drop
_ARRIVALS: dict[type[Arrival], tuple[Callable[..., object], Callable[..., None]]] = {
    Land: (landings.check_land, landings.land),
    UnloadDropship: (landings.check_unload, landings.unload),
    Drop: (landings.check_drop, landings.drop),
}


def check_arrival(scene: Scene, pending: Choosing, order: Arrival) -> None:
    _check_no_mission(scene.state, pending.side)
    _ARRIVALS[type(order)][0](scene, pending, order)


def arrive(play: Play, pending: Choosing, order: Arrival) -> None:
    """Each landing, unloading or drop takes the side's turn to activate."""
    check_arrival(play, pending, order)
    _hand_over(play, pending.side)
    _ARRIVALS[type(order)][1](play, pending, order)


def cancel_fire(play: Play, pending: Choosing, order: CancelFire) -> None:
    artillery.check_cancel(play, pending, order)
    _hand_over(play, pending.side)
    artillery.cancel(play, pending, order)


def check_rally(scene: Scene, pending: Choosing, order: Rally) -> Unit:
    _check_no_mission(scene.state, pending.side)
    unit = _check_fresh(scene, pending.side, order.unit)
    morale.check_rally(scene, unit)
    return unit


def rally(play: Play, pending: Choosing, order: Rally) -> None:
    unit = check_rally(play, pending, order)
    _hand_over(play, pending.side)
    activation.begin(play, unit.key, "tries to rally")
    morale.roll_rally(play, unit, morale.check_rally(play, unit))


def check_pass(scene: Scene, pending: Choosing, _order: Pass) -> None:
    state, side = scene.state, pending.side
    _check_no_mission(state, side)
    enemy = state.enemy_of(side)
    own, theirs = (_apparent(scene, key, unactivated(state, key)) for key in (side, enemy))
    if own >= theirs or state.sides[enemy].stopped:
        message = (
            "You may pass only with fewer unactivated units than the enemy. Activate one, or stop."
        )
        raise Refused("cannot_pass", "DS-4.5", message)


def pass_activation(play: Play, pending: Choosing, order: Pass) -> None:
    check_pass(play, pending, order)
    _hand_over(play, pending.side)
    play.emit(events.Passed(pending.side))


def check_stop(scene: Scene, pending: Choosing, _order: StopForTurn) -> None:
    _check_no_mission(scene.state, pending.side)
    for unit in unactivated(scene.state, pending.side):
        if willingness.must_charge(scene, unit.key):
            raise Refused("frenzy", "DS-11.24", f"{unit.name} is in a frenzy. Activate it first.")
        if willingness.must_withdraw(scene, unit.key):
            message = (
                f"{unit.name} is {unit.confidence.capitalize()}. Activate it or rally it first."
            )
            raise Refused("forced_move", "DS-5.2", message)


def stop(play: Play, pending: Choosing, order: StopForTurn) -> None:
    check_stop(play, pending, order)
    _hand_over(play, pending.side)
    play.emit(events.Stopped(pending.side))
