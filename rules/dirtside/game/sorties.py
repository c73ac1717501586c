"""An aerospace flight's pass across the table: in through the defences, one attack, and out."""

from msgspec import structs

from rules.dirtside.conditions import weatherbound
from rules.dirtside.equipment import Mobility, Munition
from rules.dirtside.events import air as events
from rules.dirtside.game import aiming, air_defence, batteries, bombardment, hidden, shots, volley
from rules.dirtside.game.actions import spend_action
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.orders import Bombs, FlyPass, Resolve, Sheaf
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.procedures import (
    Acting,
    Attack,
    Attacking,
    Inbound,
    PassStage,
    Sortie,
    Volley,
    Zone,
)
from rules.dirtside.state import State
from rules.engine.decisions import Refused
from rules.engine.geometry import Point
from rules.ww2.flight import craft_of

BOMB_RUN = (4, 8)


def airworthy(state: State, unit: str) -> list[Element]:
    """A damaged craft makes no more passes. One of WWII makes them only to set troops down."""
    craft = (each for each in state.members(unit) if each.mobility is Mobility.AEROSPACE)
    fit = [each for each in craft if not (each.damaged or each.immobilised or each.carrier)]
    own_way = any(each.design.period for each in fit) and craft_of(state, unit)
    return [] if own_way else fit


def in_flight(craft: Element, at: Point | None, heading: float) -> Element:
    return structs.replace(
        craft, at=at, facing=heading, mode=Mode.HIGH, placed=True, moves=craft.moves + 1
    )


def check_pass(scene: Scene, acting: Acting, order: FlyPass) -> Sortie:
    state = scene.state
    craft = airworthy(state, acting.unit)
    if not craft or any(scene.effort(each).acted for each in craft):
        raise Refused(
            "no_aircraft",
            "DS-10.2",
            "The unit has no undamaged aerospace craft left to fly a pass.",
        )
    if weatherbound(craft[0].design, state.house_rules.weather):
        message = f"Nothing can fly in {state.house_rules.weather}. End the activation."
        raise Refused("weather", "DS-11.23", message)
    at, heading = scene.table.checked_point(order.at, "DS-10.2"), order.heading % 360
    overhead = {each.key: in_flight(each, at, heading) for each in craft}
    attackers = [each.element for each in order.shots] + [each.element for each in order.bombs]
    if (
        len(set(attackers)) < len(attackers)
        or set(attackers) - overhead.keys()
        or (attackers and (order.land or any(each.design.period for each in craft)))
    ):
        message = "Each craft of the flight makes one attack in a pass, or else the flight lands."
        raise Refused("one_attack", "DS-10.2", message)
    lead = overhead[craft[0].key]
    if order.land and not scene.table.can_land(lead):
        raise Refused(
            "cannot_land", "DS-10.2", "It cannot land on water or among trees. Pick clear ground."
        )
    attacks = _attacks(scene, acting.side, order, overhead)
    for bombs in order.bombs:
        _check_bombs(scene, overhead[bombs.element], bombs, order)
    zone_guns = scene.table.under_flight_path(
        lead, air_defence.active_ads(scene, acting.side), air_defence.ZONE_RANGE
    )
    raiders = ((each, _provoked(scene, each, order)) for each in overhead.values())
    return Sortie(
        acting.unit,
        tuple(overhead),
        at,
        heading,
        tuple(gun.key for gun in zone_guns),
        air_defence.local_guns(scene, raiders),
        attacks,
        order.bombs,
        order.land,
    )


def _provoked(scene: Scene, craft: Element, order: FlyPass) -> set[str]:
    """The units whose local defences may answer a craft: those it attacks, or any if it lands."""
    armed = {gun.unit for gun in air_defence.local_weapons(scene, craft.side)}
    if order.land:
        return armed
    victims = [scene.state.elements[s.target] for s in order.shots if s.element == craft.key]
    defended = [each for each in scene.enemies(craft.side) if each.unit in armed]
    for bombs in (each for each in order.bombs if each.element == craft.key):
        grounded = [each for each in defended if not each.airborne]
        victims += scene.table.beaten(bomb_zone(scene, craft, bombs), grounded)
    return {each.unit for each in victims}


def _attacks(
    scene: Scene, side: str, order: FlyPass, overhead: dict[str, Element]
) -> tuple[Attack, ...]:
    attacks: list[Attack] = []
    for shot in order.shots:
        firer = overhead[shot.element]
        shots.check_can_fire(scene, firer)
        arms, target = (
            shots.ready_arms(scene, firer, shot.weapon),
            scene.enemy_element(side, shot.target),
        )
        attacks += aiming.aim(scene, firer, arms, target, module=shot.module)
    return tuple(attacks)


def _check_bombs(scene: Scene, craft: Element, bombs: Bombs, order: FlyPass) -> None:
    shots.check_can_fire(scene, craft)
    needed = sum(each.loads for each in order.bombs if each.munition is bombs.munition)
    batteries.check_munition(scene.state, [craft], bombs.munition, needed)
    aboard = (craft.vehicle.dfo_loads if craft.vehicle else 0) - craft.loads_used
    if bombs.loads > (min(aboard, 1) if bombs.munition is Munition.NUKE else aboard):
        message = f"{craft.name} has {aboard} loads left, and drops a nuke by itself. Drop fewer."
        raise Refused("no_marker", "DS-10.4", message)
    impact = bomb_zone(scene, craft, bombs).at
    off_table = impact is not None and not scene.state.scenario.battlefield.holds(impact)
    if off_table or not BOMB_RUN[0] <= bombs.ahead <= BOMB_RUN[1]:
        raise Refused(
            "bad_aim", "DS-10.4", 'Aim bombs at a point on the table, 4" to 8" ahead of the craft.'
        )


def bomb_zone(scene: Scene, craft: Element, bombs: Bombs) -> Zone:
    """Biochem falls as an open sheaf, each load counting as a gun."""
    sheaf = Sheaf.ALONG if bombs.munition is Munition.BIOCHEM else Sheaf.CONVERGED
    at = scene.table.shifted(craft.at, craft.facing, bombs.ahead)
    return Zone(at, craft.facing, batteries.sheaf_length(sheaf, bombs.loads))


def fly_pass(play: Play, acting: Acting, order: FlyPass) -> None:
    """A unit with anything on the table afterwards goes on with its activation."""
    sortie = check_pass(play, acting, order)
    spend_action(play, acting.unit, (play.state.elements[key] for key in sortie.craft))
    if not order.land and all(each.key in sortie.craft for each in play.state.exposed(acting.unit)):
        play.pop()
    play.push(sortie)
    play.push(Inbound(acting.side))


def arrive(play: Play, _pending: Inbound, _order: Resolve) -> None:
    play.pop()
    sortie = play.latest(Sortie)
    hidden.reveal(play, sortie.unit)
    play.emit(events.FlewIn(sortie.unit, sortie.craft, sortie.at, sortie.heading))
    air_defence.offer_local(play, sortie.unit, sortie.local_guns)
    air_defence.offer(play, sortie.unit, sortie.zone_guns)


def proceed(play: Play, sortie: Sortie) -> None:
    state = play.state
    flying = tuple(
        each.key for each in air_defence.flying_high(state, sortie.unit) if each.key in sortie.craft
    )
    if not flying:
        play.pop()
    elif sortie.stage is PassStage.APPROACH:
        play.revise(Sortie, stage=PassStage.ATTACK)
        _await_measuring(play, sortie)
    elif sortie.stage is PassStage.ATTACK:
        _attack(play, sortie, flying)
    elif sortie.stage is PassStage.EXIT:
        play.revise(Sortie, stage=PassStage.GONE)
        manned = {gun.key for gun in air_defence.active_ads(play, state.units[sortie.unit].side)}
        unfired = manned - set(state.activations[sortie.unit].engaged_by)
        air_defence.offer(
            play, sortie.unit, (key for key in sortie.zone_guns if key in unfired), leaving=True
        )
    else:
        play.emit(events.FlewOff(sortie.unit, flying, "away, the pass complete"))


def _await_measuring(play: Play, sortie: Sortie) -> None:
    if play.table.asks_people:
        play.push(Attacking(play.state.units[sortie.unit].side))


def measure(play: Play, _pending: Attacking, _order: Resolve) -> None:
    play.pop()


def _attack(play: Play, sortie: Sortie, flying: tuple[str, ...]) -> None:
    """Each craft's bombs are an attack of their own, and are measured apart."""
    if drops := tuple(bombs for bombs in sortie.bombs if bombs.element in flying):
        play.revise(Sortie, bombs=drops[1:])
        _bomb(play, drops[0])
        if drops[1:]:
            _await_measuring(play, sortie)
        return
    play.revise(Sortie, stage=PassStage.EXIT)
    hidden.spot(play, [play.state.elements[key] for key in flying])
    if sortie.land:
        play.emit(events.TouchedDown(sortie.unit, flying))
    elif attacks := tuple(attack for attack in sortie.attacks if attack.firer in flying):
        volley.open_fire(play, Volley(sortie.unit, attacks))


def _bomb(play: Play, bombs: Bombs) -> None:
    craft = play.state.elements[bombs.element]
    toll = Toll(play, craft.unit)
    play.emit(events.OrdnanceDropped(craft.unit, craft.key, bombs.munition, bombs.loads))
    zone = bomb_zone(play, craft, bombs)
    bombardment.beat(toll, [craft] * bombs.loads, zone, bombs.munition, converged=True)
    toll.settle()
