"""Guns and aircraft off the table."""

from msgspec.structs import replace

from rules.base_seven import commands as c
from rules.base_seven.events.combat import Called, MissionFlown, MissionLapsed
from rules.base_seven.events.sequence import Progressed
from rules.base_seven.game import fire
from rules.base_seven.game.play import Play, Scene
from rules.base_seven.numbers import Weapon, dice_of, hit_number
from rules.base_seven.state import Formation, Mission, Place, State
from rules.engine.decisions import Refused


def on_call(state: State, side: str) -> list[Formation]:
    busy = {mission.battery for mission in state.missions}
    batteries = state.posted(side, Place.OFF_TABLE)
    return [each for each in batteries if state.stores[each.key].markers and each.key not in busy]


def check_call(scene: Scene, order: c.Call) -> Mission:
    state, unit = scene.state, scene.state.acting
    fire.check_may_fire(scene)
    if unit.suppressed:
        raise Refused("suppressed", "B7-22", f"{unit.name} is suppressed, and cannot call support.")
    fire.check_has_fired(scene)  # Engage leaves it no fire to give up
    if order.battery not in (each.key for each in on_call(state, unit.side)):
        message = "Choose support that has ammunition, and no mission yet this turn."
        raise Refused("no_support", "", message)
    target, observers = scene.enemy(order.target), state.standing(unit.key)
    if not (observers and scene.table.spots(observers, state.standing(target.key))):
        raise Refused("unseen", "B7-3", f"{unit.name} cannot see {target.name}.")
    return Mission(unit.side, order.battery, target.key)


def call(play: Play, side: str, order: c.Call) -> None:
    mission = check_call(play, order)
    fire.note_cover(play, mission.target)  # the staff have nobody to ask
    play.emit(Called(play.activation.unit, mission))
    play.emit(Progressed(replace(play.activation, done=True)))


def salvo(state: State, battery: str, target: str) -> list[fire.Aim]:
    number, marks = hit_number(state.units[battery].quality), state.standing(target)
    return [
        fire.Aim(gun, Weapon.HEAVY, target, marks, dice, number)
        for gun in state.members(battery)
        if marks and (dice := dice_of(gun.design, Weapon.HEAVY, reduced=gun.health.damaged))
    ]


def fly_mission(play: Play, side: str, order: c.Resolve) -> None:
    state, mission = play.state, play.state.missions[0]
    shots = salvo(state, mission.battery, mission.target)
    if not (shots and state.stores[mission.battery].markers):
        play.emit(MissionLapsed(side, mission.battery))
        return
    play.emit(MissionFlown(mission))
    for shot in shots:
        if hits := fire.roll_to_hit(play, shot, "B7-18"):
            fire.owe_hits(play, shot, hits, shot.marks)
