"""A flight's move: its course over the table, the fire that meets it, and one attack on the way."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.dirtside.arms import armoury
from rules.dirtside.conditions import World, weatherbound
from rules.dirtside.events.air import FlewOff
from rules.dirtside.events.flight import ComingAbout, Flew
from rules.dirtside.game import aiming, air_defence, hidden, shots, volley
from rules.dirtside.game.actions import spend_action
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import Fly
from rules.dirtside.pieces import Element, Mode, Place
from rules.dirtside.procedures import Acting, Attack, Attacking, BombAim, PassStage, Run, Volley
from rules.dirtside.state import State
from rules.dirtside.table.pricing import TOLERANCE
from rules.engine.decisions import Refused
from rules.engine.geometry import Point, offset, rounded
from rules.ww2 import airmanship, bombing, dogfight, flak, signals, tables
from rules.ww2.airmanship import aircraft_of

STAND_OFF = 6  # it attacks from this far short of its aim, if its run is so long
AIM = "the aim"


class Course(Struct, frozen=True):
    """On a declared table it has no points, and the players measure it."""

    heading: float
    track: tuple[Point, ...] = ()
    aim: Point | None = None
    attack_from: Point | None = None
    end: Point | None = None
    inches: float = 0
    spare: float = math.inf  # how far it could go beyond the aim


def craft_of(state: State, unit: str) -> list[Element]:
    """Those fit to fly, with any that are aloft first. Troops are landed by Dirtside's pass."""
    if state.units[unit].place is not Place.AIRFIELD:
        return []
    members = state.members(unit)
    if not all(map(aircraft_of, members)):
        return []
    fit = (each for each in members if not (each.damaged or each.immobilised))
    return sorted(fit, key=lambda each: not each.airborne)


def limits(flight: Sequence[Element]) -> tables.Flight:
    """It keeps to the speed of its slowest craft, and the turn of its least nimble."""
    each = [tables.FLIGHT[craft.role] for craft in map(aircraft_of, flight) if craft]
    return tables.Flight(min(e.speed for e in each), max(e.radius for e in each), 0)


def check_ready(state: State, key: str) -> list[Element]:
    flight, unit, rules = craft_of(state, key), state.units[key], state.house_rules
    if not flight:
        raise Refused("no_aircraft", "WW-15", f"{unit.name} has no undamaged aircraft to fly.")
    if weatherbound(flight[0].design, rules.weather) or rules.world is World.VACUUM:
        message = "Aircraft cannot fly in these conditions. End the activation."
        raise Refused("weather", "DS-11.23", message)
    if unit.flew_in == state.turn:
        raise Refused("has_moved", "WW-15", f"{unit.name} has flown this turn. End its activation.")
    if unit.back_in > state.turn:
        message = f"{unit.name} is coming about off the table, and is back in turn {unit.back_in}."
        raise Refused("coming_about", "WW-15", message)
    return flight


def plot(scene: Scene, flight: Sequence[Element], order: Fly) -> Course:
    lead, field = flight[0], scene.state.scenario.battlefield
    heading = scene.state.sides[lead.side].role.baseline.inward
    heading = lead.facing if lead.airborne else heading if order.heading is None else order.heading
    aim, (speed, radius, _) = (
        scene.table.checked_point(order.at or lead.at, "WW-15"),
        limits(flight),
    )
    if aim is None:
        return Course(heading % 360)
    way = (
        airmanship.turning(lead.at, heading, aim, radius)
        if lead.at
        else airmanship.from_the_edge(field, aim, heading)
    )
    if way is None:
        message = f'That point is inside its turning radius of {radius}". Aim nearer its heading.'
        raise Refused("too_tight", "WW-15", message)
    inches = max(way.inches, speed / 2) if order.inches is None else order.inches
    if max(inches, way.inches) > speed + TOLERANCE:
        message = f'That is a flight of {max(inches, way.inches):.0f}", and it has {speed}" a turn.'
        raise Refused("too_far", "WW-15", f"{message} Aim nearer.")
    if inches < (least := max(way.inches, speed / 2)) - TOLERANCE:
        message = f'It must fly {least:.1f}" at least: half its speed, and as far as its aim.'
        raise Refused("too_slow", "WW-15", message)
    x, y = offset(aim, way.heading, -min(STAND_OFF, way.straight))
    attack_from = rounded((min(max(x, 0), field.width), min(max(y, 0), field.depth)))
    end = rounded(offset(aim, way.heading, inches - way.inches))
    track = (*map(rounded, way.points), end)
    return Course(round(way.heading, 1), track, aim, attack_from, end, inches, inches - way.inches)


def overhead(
    flight: Iterable[Element], course: Course, height: tables.FlyingHeight
) -> list[Element]:
    """The craft as they will be when they attack."""
    where = {"at": course.attack_from, "facing": course.heading, "mode": Mode.HIGH, "placed": True}
    level = int(tables.FLYING_HEIGHTS[height])
    return [replace(each, **where, height=level, moves=each.moves + 1) for each in flight]


def check_fly(scene: Scene, acting: Acting, order: Fly) -> Run:
    flight = check_ready(scene.state, acting.unit)
    course = plot(scene, flight, order)
    craft = {each.key: each for each in overhead(flight, course, order.height)}
    firers, droppers = {s.element for s in order.shots}, {s.element for s in order.bombs}
    if firers & droppers or (firers | droppers) - craft.keys():
        message = "Each craft of the flight makes one attack: it fires, or else it bombs."
        raise Refused("one_attack", "DS-10.2", message)
    lead = craft[flight[0].key]
    attacks = _attacks(scene, craft, order)
    bombing.check_sticks(scene, craft, order.bombs)
    aims = tuple(_bomb_aims(scene, lead, course, order))
    ads = air_defence.active_ads(scene, acting.side)
    zone_guns = scene.table.near_track(lead, course.track, ads, air_defence.ZONE_RANGE)
    local_guns = _local_guns(scene, lead, course, _attacked(scene, lead, attacks, aims))
    return Run(
        acting.unit,
        tuple(craft),
        course.attack_from,
        course.heading,
        lead.height,
        course.end,
        tuple(gun.key for gun in zone_guns),
        tuple(gun.key for gun in local_guns),
        attacks,
        order.bombs,
        aims,
    )


def _attacks(scene: Scene, craft: dict[str, Element], order: Fly) -> tuple[Attack, ...]:
    shots.check_one_system_each(craft, order.shots)
    attacks: list[Attack] = []
    for shot in order.shots:
        firer = craft[shot.element]
        shots.check_can_fire(scene, firer)
        arms = shots.ready_arms(scene, firer, shot.weapon)
        target = scene.enemy_element(firer.side, shot.target)
        attacks += aiming.aim(scene, firer, arms, target, module=shot.module)
    return tuple(attacks)


def _bomb_aims(scene: Scene, lead: Element, course: Course, order: Fly) -> Iterable[BombAim]:
    for place, beyond in enumerate(sorted({stick.beyond for stick in order.bombs}), start=1):
        at = scene.table.shifted(course.aim, course.heading, beyond)
        if at and (beyond > course.spare + TOLERANCE or not scene.table.holds(AIM, at)):
            message = (
                "Bombs fall on the table, under the line of flight. Fly further, or aim nearer."
            )
            raise Refused("bad_aim", "WW-16", message)
        yield bombing.check_aim(scene, lead, f"aim {place}" if place > 1 else AIM, beyond, at)


def _attacked(
    scene: Scene, lead: Element, attacks: Sequence[Attack], aims: Sequence[BombAim]
) -> set[str]:
    """The units whose pintles and LAD may answer."""
    units = {scene.state.elements[attack.target].unit for attack in attacks}
    armed = {gun.unit for gun in air_defence.local_weapons(scene, lead.side)} if aims else set()
    near = [each for each in scene.enemies(lead.side) if each.unit in armed and not each.airborne]
    widest = max(tables.BOMB_BLAST.values()) / 2
    return units | {
        e.unit for aim in aims for e in scene.table.around(aim.name, aim.at, near, widest)
    }


def _local_guns(scene: Scene, lead: Element, course: Course, attacked: set[str]) -> list[Element]:
    """Each gun and interceptor that the course passes within range of."""
    by_range: dict[int, list[Element]] = {}
    for gun in air_defence.local_weapons(scene, lead.side):
        reach = air_defence.LOCAL_RANGE * (gun.unit in attacked)
        if gun.design.period:
            arms = flak.best_arms(gun, lead)
            reach = arms.sky if arms and (gun.unit in attacked or not arms.pintle) else 0
        by_range.setdefault(reach, []).append(gun)
    for enemy in (each for each in scene.enemies(lead.side) if each.height):
        if not enemy.systems_down and (attack := dogfight.interception(enemy, lead)):
            reach = airmanship.air_range(armoury(enemy.design)[attack.weapon])
            by_range.setdefault(reach, []).append(enemy)
    return [
        gun
        for reach, guns in by_range.items()
        if reach
        for gun in scene.table.near_track(lead, course.track, guns, reach)
    ]


def fly(play: Play, acting: Acting, order: Fly) -> None:
    """Only a spotter has anything left to do afterwards."""
    run, state = check_fly(play, acting, order), play.state
    attackers = [shot.element for shot in order.shots] + [stick.element for stick in order.bombs]
    spend_action(play, acting.unit, (state.elements[key] for key in attackers))
    if not any(signals.is_spotter(state.elements[key]) for key in run.craft):
        play.pop()
    play.push(run)
    how = "flies on" if any(state.elements[key].airborne for key in run.craft) else "flies in"
    hidden.reveal(play, run.unit)
    play.emit(Flew(run.unit, run.craft, run.at, run.heading, run.height, how))
    air_defence.offer_local(play, run.unit, dict.fromkeys(run.local_guns, run.craft))
    air_defence.offer(play, run.unit, run.zone_guns)


def proceed(play: Play, run: Run) -> None:
    flying = air_defence.flying_high(play.state, run.unit)
    keys = {each.key for each in flying}
    if not flying:
        play.pop()
    elif run.stage is PassStage.APPROACH:
        play.revise(Run, stage=PassStage.ATTACK)
        if play.table.asks_people and (run.local_guns or run.zone_guns):
            play.push(Attacking(flying[0].side))
    elif run.stage is PassStage.ATTACK:
        play.revise(Run, stage=PassStage.EXIT)
        hidden.spot(play, flying)
        bombing.drop(play, run, [stick for stick in run.sticks if stick.element in keys])
        if attacks := tuple(attack for attack in run.attacks if attack.firer in keys):
            volley.open_fire(play, Volley(run.unit, attacks))
    else:
        play.pop()
        _finish(play, flying, run.end, "at the end of its move", "")


def hold_course(play: Play) -> None:
    """As the turn ends, each flight over the table that has not flown goes straight on."""
    state = play.state
    for unit in [each for each in state.units.values() if 0 < each.flew_in < state.turn]:
        if flying := [each for each in state.exposed(unit.key) if each.height]:
            inches = limits(flying).speed / 2
            end = play.table.shifted(flying[0].at, flying[0].facing, inches)
            _finish(play, flying, end, f'moved {inches:g}" straight on', "holds its course")


def _finish(play: Play, flying: Sequence[Element], end: Point | None, when: str, how: str) -> None:
    lead, keys, state = flying[0], tuple(each.key for each in flying), play.state
    if play.table.holds(f"{state.units[lead.unit].name}, {when},", end):
        play.emit(Flew(lead.unit, keys, end, lead.facing, lead.height, how))
        return
    away = max(map(airmanship.turns_to_come_about, filter(None, map(aircraft_of, flying))))
    back_in = state.turn + away + 1
    play.emit(
        FlewOff(lead.unit, keys, f"off the table, coming about until turn {back_in}", "WW-15")
    )
    play.emit(ComingAbout(lead.unit, back_in))
