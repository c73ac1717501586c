"""Calling for fire, firing the mission, and counter-battery work."""

import math

from msgspec import structs

from rules.dirtside import hit
from rules.dirtside.equipment import Grade, Munition, Speciality
from rules.dirtside.events import artillery as events
from rules.dirtside.events.fire import RocketsFired
from rules.dirtside.events.sequence import ActivationNoticed
from rules.dirtside.game import activation, batteries, bombardment, hidden, willingness
from rules.dirtside.game.actions import (
    check_can_act,
    check_whole_activation,
    spend_action,
    spend_activation,
)
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import CallFire, CancelFire, CounterBattery, Relocate, Resolve, Sheaf
from rules.dirtside.pieces import Element, Place, Unit
from rules.dirtside.procedures import Acting, Choosing, Falling, Locating, Measuring, Mission, Zone
from rules.dirtside.state import State
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point, clock_bearing
from rules.engine.troops import Confidence
from rules.ww2 import laying, shells, signals
from rules.ww2.spec import CannonType

LEADER_DIE = {1: Die.D10, 2: Die.D8, 3: Die.D6}
CALL_NEEDS = {Place.TABLE: 4, Place.OFF_TABLE: 6, Place.ORBIT: 6}
RADAR_NEEDS = 6


def call_die(state: State, element: Element) -> Die | None:
    """None if the element is neither an observer nor its unit's leader."""
    if element.design.period:
        return Die.D6 if signals.may_call(state, element) else None
    team, vehicle = element.team, element.vehicle
    if (team and team.speciality is Speciality.OBSERVER) or (vehicle and vehicle.observer):
        return Die.D12
    leads = state.leader(element.unit) == element.key
    return LEADER_DIE[state.units[element.unit].leadership] if leads else None


def call_chance(scene: Scene, caller: Element, battery: Unit) -> tuple[int, int]:
    """The scores that get through, and the sides of the die."""
    die = call_die(scene.state, caller) or Die.D6
    if caller.design.period:
        return signals.contact(scene, caller), int(die)
    return max(die - CALL_NEEDS[battery.place] + 1, 0), int(die)


def _zone(scene: Scene, battery: Unit, guns: list[Element], at: Point | None, sheaf: Sheaf) -> Zone:
    line: float | None = scene.state.sides[battery.side].role.baseline.inward
    if battery.place is Place.TABLE:
        line = scene.table.line_of_fire(guns, at)
    if line is None:
        message = (
            f"That is outside the front 180° of {battery.name}. Turn the guns, or aim elsewhere."
        )
        raise Refused("out_of_arc", "DS-3.8", message)
    axis = line + 90 if sheaf is Sheaf.ACROSS else line
    if shells.pieces_of(guns):
        return laying.zone(scene, guns, at, axis, sheaf)
    return Zone(at, axis, batteries.sheaf_length(sheaf, len(guns)))


def check_call(scene: Scene, acting: Acting, order: CallFire) -> Mission:
    state = scene.state
    (observer,) = scene.members(acting.unit, [order.observer])
    check_can_act(scene, observer)
    die = call_die(state, observer)
    contact = signals.contact(scene, observer) if die and observer.design.period else 0
    if observer.design.period and not contact:
        message = (
            "Only an observer, a commander or a leader, with a radio or a phone line, can call."
        )
        raise Refused("no_contact", "WW-4", message)
    if die is None or state.units[acting.unit].confidence is Confidence.ROUTED:
        message = "Only an observer, or the leader of a unit that is not Routed, can call for fire."
        raise Refused("not_observer", "DS-9.5", message)
    if acting.side in state.missions:
        raise Refused(
            "mission_pending", "DS-9.6", "A fire mission is on its way. Wait for it to land."
        )
    battery = scene.own_unit(acting.side, order.battery)
    if battery.activated:
        message = f"{battery.name} has been activated this turn. Call another battery."
        raise Refused("activated", "DS-9.6", message)
    guns = batteries.check_battery(state, battery, order.munition, order.sheaf)
    if battery.scattered and not scene.table.in_formation(state.mobile(battery.key)):
        message = f"{battery.name} is scattered from its drop. Close it up, or call another."
        raise Refused("scattered", "DS-10.12", message)
    at = scene.table.checked_point(order.at, "DS-9.5")
    if not scene.table.sees_aim(scene.standpoint(observer), at):
        sight = state.house_rules.weather.sight
        message = f'{observer.name} cannot see that point within {sight}". Aim at one that it can.'
        raise Refused("no_sight", "DS-9.5", message)
    zone = _zone(scene, battery, guns, at, order.sheaf)
    laid = laying.laying(scene, observer, battery, guns, at) if shells.pieces_of(guns) else None
    return Mission(
        battery.key, order.munition, order.sheaf, zone, die, contact=contact, laying=laid
    )


def _heard(state: State, mission: Mission, score: int) -> tuple[bool, str]:
    """Whether a score reaches the battery, and why. It does not give away fire from orbit."""
    if mission.contact:
        means = "Field telephone" if mission.contact == signals.PHONE_NEEDS else "Radio"
        return score <= mission.contact, f"{means}: needs {mission.contact} or less"
    place = state.units[mission.battery].place
    needs, where = CALL_NEEDS[place], "on" if place is Place.TABLE else "off"
    return score >= needs, f"Guns {where} the table: needs {needs} or more"


def call(play: Play, acting: Acting, order: CallFire) -> None:
    mission = check_call(play, acting, order)
    spend_action(play, acting.unit, [play.state.elements[order.observer]])
    die = mission.call_die or Die.D6
    roll = play.dice.roll(die, acting.unit, "call for fire")
    heard, why = _heard(play.state, mission, roll.score)
    grade = play.state.units[acting.unit].leadership
    caller = "Observer" if die is Die.D12 else f"Grade {grade} leader"
    lie = [f"The sheaf is {mission.sheaf}"] * bool(heard and mission.zone.length)
    reasons = (*[f"{caller}: {die.name}"] * (not mission.contact), why, *lie)
    play.emit(events.FireCalled(acting.unit, roll, mission.zone if heard else None, reasons))
    if heard:
        play.emit(events.MissionLaid(acting.side, mission))


def lapse_if_silenced(play: Play, side: str) -> None:
    """The enemy's activation may have put the battery out of action."""
    mission = play.state.missions.get(side)
    if mission and not _can_fire(play.state, mission):
        play.emit(events.ImpactCleared(side, lapsed=True))


def _can_fire(state: State, mission: Mission) -> bool:
    battery = state.units[mission.battery]
    try:
        batteries.check_battery(state, battery, mission.munition, mission.sheaf)
    except Refused:
        return False
    return not battery.activated


def check_cancel(scene: Scene, pending: Choosing, _order: CancelFire) -> Mission:
    if pending.side not in scene.state.missions:
        raise Refused(
            "no_mission", "DS-9.7", "You have no fire mission to cancel. Activate a unit."
        )
    return scene.state.missions[pending.side]


def cancel(play: Play, pending: Choosing, order: CancelFire) -> None:
    mission = check_cancel(play, pending, order)
    activation.begin(play, mission.battery)
    roll = play.dice.roll(mission.call_die or Die.D6, pending.side, "cancelling fire")
    cancelled, why = _heard(play.state, mission, roll.score)
    if not cancelled:
        hidden.reveal(play, mission.battery)
    elif not play.state.units[mission.battery].known:
        play.emit(ActivationNoticed(pending.side, None))
    play.emit(events.CancellationRolled(pending.side, roll, cancelled, (why,)))
    if cancelled:
        play.emit(events.ImpactCleared(pending.side))
    else:
        fire_as_called(play, mission)


def fire_as_called(play: Play, mission: Mission) -> None:
    """A battery on the table may move afterwards. A gun repaired meanwhile widens no sheaf."""
    battery = play.state.units[mission.battery]
    if battery.place is Place.TABLE:
        play.push(Acting(battery.side, battery.key))
    _fire(play, mission, widest=mission.zone.length)


def _fire(play: Play, mission: Mission, *, widest: float = math.inf) -> None:
    """The marker is spent now. Off-table shot then falls as the staff's work."""
    state, battery = play.state, play.state.units[mission.battery]
    guns = batteries.working_guns(state, battery.key)
    hidden.reveal(play, battery.key)
    busy = state.members(battery.key) if mission.munition is Munition.NUKE else guns
    spend_action(play, battery.key, busy)
    play.emit(events.MissionFired(battery.key, mission.munition, mission.sheaf, len(guns)))
    length = min(batteries.sheaf_length(mission.sheaf, len(guns)), widest)
    if pieces := shells.pieces_of(guns):
        templates = shells.templates(pieces, converged=mission.sheaf is Sheaf.CONVERGED)
        length = min(2 * mission.zone.radius * (templates - 1), widest)
        for gun, piece in zip(guns, pieces, strict=True):
            if piece.type is CannonType.UR:
                play.emit(RocketsFired(battery.key, gun.key))
    mission = structs.replace(mission, zone=structs.replace(mission.zone, length=length))
    if battery.place is Place.TABLE:
        _come_down(play, mission)
    else:
        play.push(Falling(battery.side, mission))


def fall(play: Play, pending: Falling, _order: Resolve) -> None:
    play.pop()
    _come_down(play, pending.mission)


def _come_down(play: Play, mission: Mission) -> None:
    """On a real table the players first learn what was fired and where, and then measure."""
    battery = play.state.units[mission.battery]
    if bombardment.falls_off_table(play.state, mission):
        bombardment.land(play, mission)
        return
    if mission.laying:
        mission = structs.replace(mission, zone=laying.fall_of_shot(play, mission, mission.laying))
    elif bombardment.drifts(play.state, mission):
        mission = structs.replace(mission, zone=_drifted(play, mission))
    if play.table.asks_people:
        play.push(Measuring(battery.side, mission))
    else:
        bombardment.land(play, mission)


def _drifted(play: Play, mission: Mission) -> Zone:
    bearing, d8, d6 = (
        play.dice.roll(die, mission.battery, "drift") for die in (Die.D12, Die.D8, Die.D6)
    )
    inches = max(d8.score - d6.score, 0)
    play.emit(events.ShotDrifted(mission.battery, bearing, (d8, d6), inches))
    at = play.table.shifted(mission.zone.at, clock_bearing(bearing.score), inches)
    return structs.replace(mission.zone, at=at)


def measure(play: Play, pending: Measuring, _order: Resolve) -> None:
    play.pop()
    bombardment.land(play, pending.mission)


def check_counter_battery(scene: Scene, acting: Acting, order: CounterBattery) -> Mission:
    state, battery = scene.state, scene.state.units[acting.unit]
    guns = batteries.check_battery(state, battery, order.munition, order.sheaf)
    if batteries.best_radar(state, acting.unit) is Grade.NONE:
        message = f"{battery.name} has no working counter-battery radar. Use an observer instead."
        raise Refused("no_radar", "DS-9.12", message)
    for gun in guns:
        check_can_act(scene, gun)
        if scene.effort(gun).moved:
            raise Refused(
                "has_moved", "DS-9.1", "Artillery cannot fire after moving. Fire first next time."
            )
    target = scene.enemy_unit(acting.side, order.target)
    if target.fired_mission_in != state.turn or not target.missions_from_spot:
        message = "Only a battery that has fired this turn, and not moved since, can be located."
        raise Refused("not_located", "DS-9.12", message)
    if target.place is Place.ORBIT:
        raise Refused(
            "in_orbit", "DS-9.13", f"{target.name} is in orbit, beyond any gun. Pick another."
        )
    if target.place is Place.OFF_TABLE:
        if order.munition not in (None, *batteries.SHELLS, Munition.BIOCHEM):
            message = "Off the table, counter-battery fire is HEF, MAK, biochem or harassing fire."
            raise Refused("wrong_munition", "DS-9.12", message)
        if any(map(shells.reach, shells.pieces_of(guns))):
            message = f"The mortars or rockets of {battery.name} cannot reach off the table."
            raise Refused("out_of_range", "WW-20", message)
        return Mission(battery.key, order.munition, order.sheaf, Zone(None), against=target.key)
    at = scene.table.centre([scene.standpoint(each) for each in state.members(target.key)])
    zone = _zone(scene, battery, guns, at, order.sheaf)
    laid = laying.laying(scene, None, battery, guns, at) if shells.pieces_of(guns) else None
    return Mission(battery.key, order.munition, order.sheaf, zone, against=target.key, laying=laid)


def counter_battery(play: Play, acting: Acting, order: CounterBattery) -> None:
    mission = check_counter_battery(play, acting, order)
    spend_action(play, acting.unit, batteries.working_guns(play.state, acting.unit))
    # Off the table it has nothing more to do. But the turn's end may need measuring, which the
    # staff cannot do, so on a real table a player ends the activation.
    if play.state.units[acting.unit].place is not Place.TABLE and not play.table.asks_people:
        play.pop()
    play.push(Locating(acting.side, mission))


def locate(play: Play, pending: Locating, _order: Resolve) -> None:
    play.pop()
    mission = pending.mission
    target = play.state.units[mission.against or ""]
    radar, careless = (
        batteries.best_radar(play.state, mission.battery),
        target.missions_from_spot > 1,
    )
    roll = play.dice.roll(
        radar.die.shifted(careless) or radar.die, mission.battery, "counter-battery radar"
    )
    reasons = (
        f"{radar.capitalize()} radar: {radar.die.name}",
        *[f"Target fired again from one spot: {hit.step_words(1)}"] * careless,
        f"Needs {RADAR_NEEDS} or more",
    )
    if located := roll.score >= RADAR_NEEDS:
        hidden.reveal(play, mission.battery)
    play.emit(events.RadarRolled(mission.battery, target.key, roll, located, reasons))
    if located:
        _fire(play, mission)
    else:
        spend_activation(play, mission.battery, play.state.members(mission.battery))


def check_relocate(scene: Scene, acting: Acting, _order: Relocate) -> None:
    unit = scene.state.units[acting.unit]
    guns = batteries.working_guns(scene.state, acting.unit)
    if unit.place is not Place.OFF_TABLE:
        raise Refused(
            "on_table",
            "DS-9.1",
            f"{unit.name} is {unit.place}. Only an off-table battery moves so.",
        )
    check_whole_activation(scene, (), "DS-9.1", idle=guns)
    if any(gun.immobilised or gun.fortification for gun in guns):
        message = f"{unit.name} has a gun that cannot move, so must stay where it is."
        raise Refused("immobile", "DS-9.12", message)


def relocate(play: Play, acting: Acting, order: Relocate) -> None:
    check_relocate(play, acting, order)
    play.pop()
    if willingness.steel(play, acting.unit):
        play.emit(events.Relocated(acting.unit))
