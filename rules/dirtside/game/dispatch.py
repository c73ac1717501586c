"""Which rule answers which order, and running the stack on to the next decision."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any

import msgspec

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.game import (
    actions,
    activation,
    air_defence,
    area_defence,
    artillery,
    assault,
    batteries,
    charge,
    deployment,
    engineering,
    fires,
    landings,
    marching,
    minelaying,
    moves,
    objectives,
    opportunity,
    regrouping,
    sorties,
    stances,
    structures,
    transport,
    turns,
    victory,
    volley,
    withdrawal,
)
from rules.dirtside.game.play import Play, Scene
from rules.engine.decisions import OrderData, Refused
from rules.engine.plain import plain_json
from rules.ww2 import flight, gunfire, laying, signals

Check = Callable[[Scene, Any, Any], object]
CarryOut = Callable[[Play, Any, Any], None]

# For each decision, its orders: the check that tells whether one is legal (if it can be illegal),
# and the rule that carries it out, which runs the check itself.
RULES: dict[type[p.Waiting], dict[type[o.Order], tuple[Check | None, CarryOut]]] = {
    p.Opening: {o.Resolve: (None, deployment.open_battle)},
    p.Placing: {o.PlaceObjective: (objectives.check_placing, objectives.place)},
    p.Deploying: {
        o.Deploy: (deployment.check_deploy, deployment.deploy),
        o.HoldBack: (deployment.check_waiting, deployment.hold_back),
        o.PlaceDummy: (deployment.check_dummy, deployment.place_dummy),
        o.KeepAloft: (landings.check_keep_aloft, landings.keep_aloft),
        o.PlaceMines: (minelaying.check_place, minelaying.place),
        o.PlotFire: (laying.check_plot, laying.plot),
        o.Ready: (deployment.check_ready, deployment.ready),
    },
    p.Arriving: {o.Resolve: (None, deployment.roll_arrival)},
    p.Initiative: {o.ChooseFirst: (None, turns.choose_first)},
    p.Choosing: {
        o.Activate: (turns.check_activate, turns.activate),
        o.Rally: (turns.check_rally, turns.rally),
        o.Pass: (turns.check_pass, turns.pass_activation),
        o.StopForTurn: (turns.check_stop, turns.stop),
        o.CancelFire: (artillery.check_cancel, turns.cancel_fire),
        o.Land: (turns.check_arrival, turns.arrive),
        o.UnloadDropship: (turns.check_arrival, turns.arrive),
        o.Drop: (turns.check_arrival, turns.arrive),
        o.DeclareEnd: (victory.check_declare_end, victory.declare_end),
    },
    p.Acting: {
        o.Move: (moves.check_move, moves.move),
        o.Fire: (volley.check_fire, volley.fire),
        o.ChangeMode: (stances.check_mode, stances.change_mode),
        o.PopUp: (stances.check_pop_up, stances.pop_up),
        o.TakePosture: (stances.check_posture, stances.take_posture),
        o.Load: (transport.check_load, transport.load),
        o.Unload: (transport.check_unload, transport.unload),
        o.SwitchSensors: (actions.check_sensors, actions.switch_sensors),
        o.Split: (regrouping.check_split, regrouping.split),
        o.Regroup: (regrouping.check_regroup, regrouping.regroup),
        o.Assault: (charge.check_assault, charge.declare),
        o.CallFire: (artillery.check_call, artillery.call),
        o.CounterBattery: (artillery.check_counter_battery, artillery.counter_battery),
        o.Relocate: (artillery.check_relocate, artillery.relocate),
        o.Reload: (batteries.check_reload, batteries.reload),
        o.FlyPass: (sorties.check_pass, sorties.fly_pass),
        o.Fly: (flight.check_fly, flight.fly),
        o.FireHE: (gunfire.check_fire, gunfire.open_fire),
        o.MakeSmoke: (fires.check_smoke, fires.make_smoke),
        o.FireAtTerrain: (structures.check_shot, structures.shoot),
        o.LayMines: (minelaying.check_lay, minelaying.lay),
        o.ClearMines: (minelaying.check_clear, minelaying.clear),
        o.WorkBridge: (engineering.check_bridge, engineering.work_bridge),
        o.Demolish: (engineering.check_demolish, engineering.demolish),
        o.Repair: (engineering.check_repair, engineering.repair),
        o.LayLine: (signals.check_lay, signals.lay),
        o.DigIn: (engineering.check_dig, engineering.dig),
        o.FightFire: (engineering.check_fight_fire, engineering.fight_fire),
        o.End: (None, withdrawal.end_activation),
    },
    p.Opportunity: {
        o.Fire: (opportunity.check_fire, opportunity.fire),
        o.HoldFire: (None, opportunity.hold_fire),
    },
    p.Intercepting: {o.Intercept: (area_defence.check_intercept, area_defence.intercept)},
    p.Charging: {o.Move: (charge.check_charge, charge.charge), o.End: (None, charge.abort)},
    p.Melee: {o.Fight: (assault.check_fight, assault.fight), o.FallBack: (None, assault.fall_back)},
    p.Overrun: {
        o.FollowThrough: (None, assault.follow_through),
        o.End: (None, assault.hold_position),
    },
    p.Locating: {o.Resolve: (None, artillery.locate)},
    p.Falling: {o.Resolve: (None, artillery.fall)},
    p.Measuring: {o.Resolve: (None, artillery.measure)},
    p.Inbound: {o.Resolve: (None, sorties.arrive)},
    p.Attacking: {o.Resolve: (None, sorties.measure)},
    p.Flak: {
        o.Fire: (air_defence.check_fire, air_defence.fire),
        o.HoldFire: (None, air_defence.hold_fire),
    },
}

# Procedures that need nobody's decision.
RESUME: dict[type[p.Procedure], Callable[[Play, Any], None]] = {
    p.Turns: turns.proceed,
    p.TurnStart: turns.start_turn,
    p.Closing: activation.close,
    p.Moving: marching.resume,
    p.Firing: volley.resume,
    p.Assaulting: assault.proceed,
    p.Sortie: sorties.proceed,
    p.Run: flight.proceed,
}

# Decisions that can lose their point before they are made. Each says whether it withdrew itself.
LAPSE: dict[type[p.Waiting], Callable[[Play, Any], bool]] = {
    p.Placing: objectives.stop_if_placed,
    p.Deploying: deployment.stop_if_deployed,
    p.Acting: activation.stop_if_helpless,
    p.Opportunity: opportunity.withdraw_if_moot,
    p.Intercepting: area_defence.drop_those_stopped,
    p.Flak: air_defence.withdraw_if_moot,
}

_ORDERS: list[Any] = [o.Concede, *(kind for rules in RULES.values() for kind in rules)]
_AnyOrder = reduce(or_, _ORDERS)
_BY_ACTION = {kind.__struct_config__.tag: kind for kind in _ORDERS}


def read_order(data: OrderData) -> o.Order:
    # Naming the class saves msgspec from working out the whole union for each order.
    action = data.get("action") if isinstance(data, dict) else None
    kind = _BY_ACTION.get(action, _AnyOrder) if isinstance(action, str) else _AnyOrder
    try:
        order: o.Order = msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise Refused("malformed", "", f"That order cannot be read: {error}.") from error
    return order


def write_order(order: o.Order) -> OrderData:
    data: OrderData = plain_json(order)
    return data


def _rule(pending: p.Waiting, order: o.Order) -> tuple[Check | None, CarryOut]:
    if isinstance(order, o.Concede) and not pending.staff:
        return None, victory.concede
    rules = RULES[type(pending)]
    if type(order) not in rules:
        actions_now = ", ".join(str(kind.__struct_config__.tag).replace("_", " ") for kind in rules)
        raise Refused(
            "not_now", "DS-4.5", f"That cannot be done now. {pending.prompt} ({actions_now})."
        )
    return rules[type(order)]


def is_legal(scene: Scene, pending: p.Waiting, order: o.Order) -> bool:
    try:
        check, _ = _rule(pending, order)
        if check:
            check(scene, pending, order)
    except Refused:
        return False
    return True


def carry_out(play: Play, pending: p.Waiting, order: o.Order) -> None:
    _, rule = _rule(pending, order)
    rule(play, pending, order)
    run_on(play)


def run_on(play: Play) -> None:
    """Until somebody has a decision to make, or the battle is over."""
    while play.state.stack:
        top = play.state.stack[-1]
        if not isinstance(top, p.Waiting):
            RESUME[type(top)](play, top)
        elif type(top) not in LAPSE or not LAPSE[type(top)](play, top):
            return
