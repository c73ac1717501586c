"""Declaring a close assault, and the charge that brings it to contact."""

from rules.dirtside.events.assault import AssaultDeclared
from rules.dirtside.events.bookkeeping import Advanced
from rules.dirtside.game import activation, marching, morale, moves, routes, willingness
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import Assault, End, Move
from rules.dirtside.pieces import Element, Unit
from rules.dirtside.procedures import Acting, Assaulting, Charging, Moving, Nerve, Track
from rules.dirtside.state import State
from rules.dirtside.table.mapped.moving import ASSAULT_REACH
from rules.dirtside.table.pricing import TOLERANCE
from rules.engine.decisions import Refused
from rules.engine.troops import Confidence

THREAT = {Confidence.CONFIDENT: 0, Confidence.STEADY: 1, Confidence.SHAKEN: 3}


def on_the_ground(state: State, *units: str) -> list[Element]:
    return [element for unit in units for element in state.exposed(unit) if not element.airborne]


def check_assault(scene: Scene, acting: Acting, order: Assault) -> list[Unit]:
    state = scene.state
    target = scene.enemy_unit(acting.side, order.target)
    if not on_the_ground(state, target.key):
        raise Refused("no_such_target", "DS-8.4", "Choose an enemy unit that is on the ground.")
    current = state.activations[acting.unit]
    efforts = current.efforts.values()
    if (
        current.no_actions
        or current.nerve is Nerve.WILL_NOT_MOVE
        or any(e.moved or e.acted for e in efforts)
    ):
        message = "An assault is declared before the unit moves or fights. Try next turn."
        raise Refused("too_late", "DS-8.4", message)
    partners = [scene.own_unit(acting.side, key) for key in dict.fromkeys(order.partners)]
    for unit in partners:
        if unit.activated or unit.panicked or acting.side in state.missions:
            message = f"{unit.name} is not free to be activated. Leave it out of the assault."
            raise Refused("activated", "DS-8.8", message)
    units = [state.units[acting.unit], *partners]
    for unit in units:
        _check_fit(scene, unit)
        willingness.check_quarry(scene, unit.key, target.key)
        _check_reach(scene, unit, target)
    return units


def _check_fit(scene: Scene, unit: Unit) -> None:
    if not any(element.team for element in scene.state.exposed(unit.key)):
        message = f"{unit.name} has no dismounted infantry to assault with. Unload some first."
        raise Refused("no_infantry", "DS-8.4", message)
    if unit.scattered:
        message = f"{unit.name} is scattered from its drop. Close it up first."
        raise Refused("scattered", "DS-10.12", message)
    if unit.confidence not in THREAT:
        message = f"{unit.name} is {unit.confidence.capitalize()} and will not assault. Rally it."
        raise Refused("broken", "DS-8.4", message)
    if willingness.without_orders(scene, unit.key):
        message = f"Command was lost this turn, so {unit.name} cannot assault until the next."
        raise Refused("command_lost", "DS-5.11", message)


def _check_reach(scene: Scene, unit: Unit, target: Unit) -> None:
    """Or a distant enemy would be an excuse for a double move. A real table measures later."""
    if scene.table.asks_people:
        return
    enemies = on_the_ground(scene.state, target.key)
    for element in on_the_ground(scene.state, unit.key):
        reach = routes.allowance(scene, element, charging=True) + ASSAULT_REACH
        if any(scene.table.within(element, enemy, reach) for enemy in enemies):
            return
    message = f'A double move cannot bring {unit.name} within 2" of {target.name}. Get closer.'
    raise Refused("out_of_reach", "DS-8.4", message)


def declare(play: Play, acting: Acting, order: Assault) -> None:
    """A unit that fails its test keeps an activation in which it may only move."""
    units = check_assault(play, acting, order)
    play.pop()
    willing = []
    for unit in units:
        if unit.key != acting.unit:
            activation.begin(play, unit.key, "joins the assault", within=True)
            activation.repair_systems(play, unit.key)
        play.emit(AssaultDeclared(unit.key, order.target))
        play.note(unit.key, no_actions=True)
        if _dares(play, unit):
            willing.append(unit.key)
        else:
            play.push(Acting(acting.side, unit.key))
    if willing:
        play.push(Assaulting(tuple(willing), order.target))
        for key in reversed(willing):
            play.push(Charging(acting.side, key, order.target))


def threat_of_charging(state: State, unit: Unit) -> tuple[int, str]:
    if state.activations[unit.key].under_fire and not THREAT[unit.confidence]:
        return 1, "being under fire"
    return THREAT[unit.confidence], f"being {unit.confidence.capitalize()}"


def _dares(play: Play, unit: Unit) -> bool:
    threat, why = threat_of_charging(play.state, unit)
    return morale.reaction_test(play, unit.key, threat, to="assault", why=why, rule="DS-8.4")


def check_charge(scene: Scene, pending: Charging, order: Move) -> tuple[Track, ...]:
    if order.travel or order.evade or any(route.leaves for route in order.routes):
        message = "A charge cannot use travel mode, evade or leave the table. Give plain routes."
        raise Refused("bad_charge", "DS-8.4", message)
    if not order.routes:
        return ()
    elements = scene.members(pending.unit, (route.element for route in order.routes))
    tracks = tuple(
        routes.plan_track(scene, element, route, charging=True)[0]
        for element, route in zip(elements, order.routes, strict=True)
    )
    ends = list(map(routes.at_end, elements, tracks))
    enemies = on_the_ground(scene.state, pending.target)
    for element, end, track in zip(elements, ends, tracks, strict=True):
        doubled = track.waypoints[-1].spent > routes.allowance(scene, element) + TOLERANCE
        measured = doubled and not scene.table.asks_people
        if measured and not scene.table.advances([element], [end], enemies):
            target = scene.state.units[pending.target].name
            message = f"{element.name} has a double move only toward {target}. Go at the enemy."
            raise Refused("bad_charge", "DS-8.4", message)
    moves.check_integrity(scene, pending.unit, ends)
    return tracks


def charge(play: Play, pending: Charging, order: Move) -> None:
    tracks = check_charge(play, pending, order)
    play.pop()
    play.emit(Advanced(pending.unit))
    marching.march(play, Moving(pending.unit, tracks, charging=True))


def abort(play: Play, pending: Charging, _order: End) -> None:
    play.pop()
    attackers = play.latest(Assaulting).attackers
    play.revise(Assaulting, attackers=tuple(key for key in attackers if key != pending.unit))
