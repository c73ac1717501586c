"""Who must decide what, which rule answers each command, and what then happens by itself."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rules.base_seven import commands as c
from rules.base_seven.events import sequence as e
from rules.base_seven.events.base import counted
from rules.base_seven.events.combat import Rallied
from rules.base_seven.game import (
    assault,
    damage,
    deployment,
    fire,
    movement,
    orders,
    routes,
    support,
    transport,
    victory,
)
from rules.base_seven.game.play import Play, Scene
from rules.base_seven.state import Order, Phase, Place, State
from rules.engine.decisions import Decision, Refused

ACTING, ALLOCATION = "acting", "allocation"
Rule = Callable[[Play, str, Any], None]


def pending(state: State) -> list[Decision]:
    if state.ending:
        return []
    if state.hits:
        unit = state.units[state.hits[0].target]
        count = sum(each.count for each in state.hits if each.target == unit.key)
        return [Decision(unit.side, ALLOCATION, f"Allocate {counted(count, 'hit')} on {unit.name}")]
    if state.activation:
        return [Decision(state.acting.side, ACTING, _acting_prompt(state))]
    kind = state.phase.value
    match state.phase:
        case Phase.DEPLOYMENT:
            prompt = "Bring on your reserves" if state.turn else "Deploy your formations"
            return [Decision(side, kind, prompt) for side in deployment.deployers(state)]
        case Phase.ORDERS:
            return [Decision(side, kind, "Place your orders, face down") for side in state.waiting]
        case Phase.REVEALING:
            return [Decision(state.waiting[0], kind, "Reveal one order")]
        case Phase.RESERVES:
            return [Decision(state.waiting[0], kind, "Roll for the reserves", staff=True)]
    return [Decision(state.missions[0].side, kind, "Resolve a support mission", staff=True)]


def _acting_prompt(state: State) -> str:
    unit = state.acting
    left = max((movement.move_left(state, each) for each in state.standing(unit.key)), default=0)
    move = f", with {round(left, 1):g} cm to move" if left >= 1 else ""
    return f"{unit.name}: {state.paces[unit.key].order}{move}"


def check_end(scene: Scene) -> None:
    routes.check_has_moved(scene)
    fire.check_has_fired(scene)
    assault.check_has_fought(scene)


def _end(play: Play, side: str, order: c.End) -> None:
    check_end(play)
    play.emit(e.Progressed(replace(play.activation, done=True)))


_RULES: dict[str, dict[type[c.Action], Rule]] = {
    Phase.RESERVES: {c.Resolve: deployment.roll_for_reserves},
    Phase.DEPLOYMENT: {
        c.Deploy: deployment.deploy,
        c.DeployAll: deployment.deploy_all,
        c.HoldBack: deployment.hold_back,
    },
    Phase.ORDERS: {c.PlaceOrders: orders.place_orders},
    Phase.REVEALING: {c.Reveal: orders.reveal, c.Discard: orders.discard, c.Waive: orders.waive},
    ACTING: {
        c.Move: movement.move,
        c.Leave: movement.leave,
        c.Mount: transport.mount,
        c.Dismount: transport.dismount,
        c.Fire: fire.fire,
        c.Call: support.call,
        c.Assault: assault.assault,
        c.Claim: victory.claim,
        c.End: _end,
    },
    ALLOCATION: {c.Allocate: damage.allocate, c.Spread: damage.spread},
    Phase.SUPPORT: {c.Resolve: support.fly_mission},
}


def carry_out(play: Play, due: Decision, action: c.Action) -> None:
    if isinstance(action, c.Concede):
        play.emit(victory.concession(play.state, due.side))
        return
    if (rule := _RULES[due.kind].get(type(action))) is None:
        raise Refused("out_of_turn", "B7-4", f"That cannot be done now. {due.prompt}.")
    rule(play, due.side, action)
    run_on(play)


def run_on(play: Play) -> None:
    while not play.state.ending and _step(play):
        pass


def _step(play: Play) -> bool:
    """Does one thing that needs no decision, if there is one."""
    state = play.state
    if state.hits:
        return damage.settle_unchosen(play)
    if state.melee:
        assault.conclude(play, state.melee)
    elif state.checks:
        damage.check_next(play)
    elif state.activation:
        if not state.activation.done and state.members(state.activation.unit):
            return False
        _finish_order(play)
    elif state.turn and len(left := victory.sides_left(state)) < 2:
        play.emit(e.BattleEnded(victory.ending_among(state, left)))
    else:
        return _advance(play)
    return True


def _finish_order(play: Play) -> None:
    state, unit = play.state, play.state.acting
    # A gap that its own assault has just made is for its next order to close.
    strays = [] if play.activation.charged_whole else play.table.strays(unit.key)
    if strays and not play.table.excused(strays):
        damage.suppress(play, unit.key, "it has not restored its coherency")
    rallies = unit.suppressed and play.pace.order is Order.REFORM and not strays
    if rallies and state.members(unit.key):
        fire.note_cover(play, unit.key)
        if damage.passes_morale(play, unit.key):
            play.emit(Rallied(unit.side, unit.key))
    victory.take_objectives(play)
    play.emit(e.Progressed())
    orders.pass_the_go(play)


def _advance(play: Play) -> bool:
    state, phase = play.state, play.state.phase
    if phase is Phase.REVEALING and state.waiting:
        side = state.waiting[0]
        if orders.unrevealed(state, side) or orders.spares(state, side):
            return False
        play.emit(e.Awaited(phase, state.waiting[1:]))
    elif state.missions if phase is Phase.SUPPORT else state.waiting:
        return False
    elif phase is Phase.RESERVES:
        play.emit(e.Awaited(Phase.DEPLOYMENT, _sides_with(state, Place.WAITING)))
    elif phase is Phase.DEPLOYMENT and state.turn:
        play.emit(e.Awaited(Phase.ORDERS, _sides_with(state, Place.TABLE)))
    elif phase is Phase.ORDERS:
        orders.roll_initiative(play)
    elif phase is Phase.REVEALING:
        play.emit(e.Awaited(Phase.SUPPORT, ()))
    else:
        _next_turn(play)
    return True


def _sides_with(state: State, place: Place) -> tuple[str, ...]:
    return tuple(side for side in state.sides if state.posted(side, place))


def _next_turn(play: Play) -> None:
    state = play.state
    if state.turn:
        victory.take_objectives(play)
    if state.turn >= state.scenario.turn_limit:
        play.emit(e.BattleEnded(victory.ending_among(state, victory.sides_left(state))))
    else:
        play.emit(e.TurnBegan(state.turn + 1))
        play.emit(e.Awaited(Phase.RESERVES, deployment.sides_expecting_reserves(state)))
