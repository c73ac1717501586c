"""Opening a battle, deploying, and the arrival of reinforcements."""

from collections.abc import Iterable
from string import ascii_uppercase

from msgspec import structs

from rules.dirtside.conditions import survives_on, weatherbound
from rules.dirtside.equipment import Mobility
from rules.dirtside.events import preparation as events
from rules.dirtside.events.preparation import Stand
from rules.dirtside.events.terrain import HazardPlaced
from rules.dirtside.game import fires, hidden, minelaying, objectives
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.zones import deployment_zone, prepared
from rules.dirtside.orders import Deploy, HoldBack, KeepAloft, PlaceDummy, Ready, Resolve
from rules.dirtside.pieces import Element, HiddenMarker, Mode, Place, Unit
from rules.dirtside.procedures import Arriving, Deploying, Opening, Placing
from rules.dirtside.scars import Danger, Hazard
from rules.dirtside.state import State
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point

DELAY = 2  # off the roll for reinforcements, while the enemy holds their way in


def open_battle(play: Play, _pending: Opening, _order: Resolve) -> None:
    play.pop()
    objectives.draw_markers(play)
    fires.set_wind(play)
    for life in play.state.scenario.wildlife:
        at = None if play.table.asks_people else life.at
        play.emit(
            HazardPlaced(Hazard(life.name, at, Danger.BEAST if life.roams else Danger.PLANTS))
        )
    for unit in play.state.units.values():
        leaders = play.dice.lot(unit.elements, len(unit.elements), unit.key, "leaders")
        play.emit(events.LeadersNamed(unit.side, unit.key, _command_first(play.state, leaders)))
    for key, side in reversed(play.state.sides.items()):
        if side.role.objectives:
            play.push(Placing(key))


def _command_first(state: State, leaders: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(leaders, key=lambda key: not state.elements[key].command))


def waiting(state: State, side: str) -> list[Unit]:
    return [u for u in state.units.values() if u.side == side and u.place is Place.WAITING]


def check_waiting(scene: Scene, pending: Deploying, order: Deploy | HoldBack | KeepAloft) -> Unit:
    unit = scene.own_unit(pending.side, order.unit)
    if unit.place is not Place.WAITING:
        raise Refused(
            "not_waiting", "DS-4.4", f"{unit.name} is {unit.place}. Choose a unit that is waiting."
        )
    return unit


def check_deploy(scene: Scene, pending: Deploying, order: Deploy) -> tuple[Stand, ...]:
    state, unit = scene.state, check_waiting(scene, pending, order)
    if (order.hidden or order.dug_in) and not prepared(state, pending.side):
        message = (
            "Only a defender, at the start, may hide or dig in. Deploy the unit in the usual way."
        )
        raise Refused("not_defending", "DS-4.11" if order.hidden else "DS-4.12", message)
    if order.dug_in and state.secrets[unit.key].unprepared:
        message = f"{unit.name} has had no time to dig in. Deploy it without."
        raise Refused("unprepared", "CA-8", message)
    if len(set(order.leaders)) < len(order.leaders) or set(order.leaders) - set(unit.elements):
        raise Refused("bad_leaders", "DS-5.7", f"Name leaders from {unit.name}, each once.")
    standing = [e for e in state.members(unit.key) if order.dismounted or e.carrier is None]
    rules = state.house_rules
    for element in standing:
        # Troops with no transport sit out a gale where they deploy.
        exposed_team = (
            element.team and element.carrier and weatherbound(element.design, rules.weather)
        )
        if exposed_team or not survives_on(element.design, rules.world):
            message = (
                f"{element.name} cannot be out in these conditions. Keep it aboard, or hold back."
            )
            raise Refused("unsuited", "DS-11.23" if exposed_team else "DS-11.24", message)
    baseline, depth = deployment_zone(state, pending.side)
    spots = scene.table.form_up(standing, order.at, order.positions, baseline, depth)
    stood = [structs.replace(element, at=at) for element, at in zip(standing, spots, strict=True)]
    if order.hidden:
        _check_letters_left(state)
        if order.positions and not scene.table.gathered(stood, order.at):
            message = "A hidden unit stands round its marker, within integrity. Close it up."
            raise Refused("scattered", "DS-4.11", message)
        if not order.dug_in and not scene.table.conceals(
            stood, order.at or scene.table.centre(stood)
        ):
            message = "A unit hides in a wood, among buildings or dug in. Move it, or dig it in."
            raise Refused("not_concealed", "DS-4.11", message)
    return tuple(Stand(e.key, e.at, _mode(state, e, order), _wading(scene, e)) for e in stood)


def check_can_come_down(state: State, units: Iterable[str]) -> None:
    """By landing craft or by drop."""
    rules = state.house_rules
    if rules.weather.grounds_aerospace:
        message = f"Nothing can land or drop in this weather ({rules.weather}). Do something else."
        raise Refused("weather", "DS-11.23", message)
    for element in (each for unit in units for each in state.members(unit)):
        if element.carrier is None and not survives_on(element.design, rules.world):
            message = f"{element.name} cannot be out in these conditions. Keep its unit aloft."
            raise Refused("unsuited", "DS-11.24", message)


def _wading(scene: Scene, element: Element) -> bool:
    return element.mobility is Mobility.COMBAT_WALKER and scene.table.in_water(element)


def _mode(state: State, element: Element, order: Deploy) -> Mode:
    if weatherbound(element.design, state.house_rules.weather):
        return Mode.GROUNDED
    flying = element.mobility is Mobility.VTOL and not element.immobilised
    return Mode.LOW if flying and not (order.hidden or order.dug_in) else Mode.GROUNDED


def deploy(play: Play, pending: Deploying, order: Deploy) -> None:
    stands = check_deploy(play, pending, order)
    state, side = play.state, pending.side
    marker = None
    if order.hidden:
        stood = [structs.replace(state.elements[stand.element], at=stand.at) for stand in stands]
        at = order.at if order.at and stands[0].at else play.table.centre(stood)
        marker = HiddenMarker(_next_letter(play, side), side, at)
    facing = deployment_zone(state, side)[0].inward if order.facing is None else order.facing % 360
    play.emit(events.Deployed(order.unit, stands, facing, order.dug_in, marker))
    if order.leaders:
        rest = tuple(key for key in state.secrets[order.unit].leaders if key not in order.leaders)
        play.emit(events.LeadersNamed(side, order.unit, order.leaders + rest))
    hidden.spot(play, state.exposed(order.unit))


def hold_back(play: Play, pending: Deploying, order: HoldBack) -> None:
    play.emit(events.HeldBack(check_waiting(play, pending, order).key))


def _check_letters_left(state: State) -> None:
    if len(state.markers) >= len(ascii_uppercase):
        raise Refused("no_markers", "DS-4.11", "All the hidden markers are in use. Deploy openly.")


def _next_letter(play: Play, side: str) -> str:
    free = [letter for letter in ascii_uppercase if letter not in play.state.markers]
    return play.dice.lot(free, 1, side, "hidden marker")[0]


def dummies_left(state: State, side: str) -> int:
    markers = sum(marker.side == side and not marker.shown for marker in state.markers.values())
    real = sum(bool(secret.marker) for secret in state.secrets.values() if secret.side == side)
    return (
        min(real // 2 - (markers - real), len(ascii_uppercase) - len(state.markers))
        if markers
        else 0
    )


def check_dummy(scene: Scene, pending: Deploying, order: PlaceDummy) -> Point | None:
    state, side = scene.state, pending.side
    if dummies_left(state, side) <= 0:
        message = "You may place one dummy for every two hidden units. Hide more, or go on."
        raise Refused("no_dummies", "DS-4.11", message)
    return scene.table.marker_spot(order.at, *deployment_zone(state, side))


def place_dummy(play: Play, pending: Deploying, order: PlaceDummy) -> None:
    at = check_dummy(play, pending, order)
    marker = HiddenMarker(_next_letter(play, pending.side), pending.side, at)
    play.emit(events.DummyPlaced(pending.side, marker))


def check_ready(scene: Scene, pending: Deploying, _order: Ready) -> None:
    if units := waiting(scene.state, pending.side):
        raise Refused(
            "undeployed", "DS-4.4", f"{units[0].name} is still waiting. Deploy it, or hold it back."
        )


def ready(play: Play, pending: Deploying, order: Ready) -> None:
    check_ready(play, pending, order)
    play.pop()
    letters = sorted(
        key for key, m in play.state.markers.items() if m.side == pending.side and not m.shown
    )
    if letters:
        play.emit(events.MarkersShown(pending.side, tuple(letters)))


def stop_if_deployed(play: Play, pending: Deploying) -> bool:
    state, side = play.state, pending.side
    done = not (
        waiting(state, side)
        or dummies_left(state, side) > 0
        or minelaying.still_to_place(state, side)
    )
    if done:
        ready(play, pending, Ready())
    return done


def reserves(state: State, side: str) -> list[Unit]:
    return [u for u in state.units.values() if u.side == side and u.place is Place.RESERVE]


def call_reserves(play: Play, side: str) -> None:
    """At the start of a turn: they come by the timetable, or the staff roll for them."""
    terms = play.state.sides[side].role.reinforcements
    if reserves(play.state, side) and play.state.turn >= terms.from_turn:
        if terms.needs:
            play.push(Arriving(side))
        else:
            _arrive(play, side)


def roll_arrival(play: Play, pending: Arriving, _order: Resolve) -> None:
    play.pop()
    terms = play.state.sides[pending.side].role.reinforcements
    enemy = play.state.enemy_of(pending.side)
    blocked = any(o.name == terms.delayed_by and o.holder == enemy for o in play.state.objectives)
    needs = terms.needs + DELAY * blocked
    roll, elapsed = play.dice.roll(Die.D6, pending.side, "reinforcements"), play.state.turn - 1
    arrives = roll.score + elapsed >= needs
    play.emit(events.ReinforcementRolled(pending.side, roll, elapsed, needs, arrives))
    if arrives:
        _arrive(play, pending.side)


def _arrive(play: Play, side: str) -> None:
    for unit in reserves(play.state, side):
        play.emit(events.Arrived(unit.key))
    play.push(Deploying(side))
