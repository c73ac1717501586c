"""A draw from the pot against an element, and what it does to the element and its passengers."""

from enum import StrEnum
from typing import cast

from msgspec import Struct, structs

from rules.dirtside.chits import (
    KILL_NUMBER,
    SOFTSKIN_KILL_NUMBER,
    Against,
    Draw,
    Harm,
    Validity,
    harm_done,
)
from rules.dirtside.conditions import survives_on
from rules.dirtside.design.spec import Vehicle
from rules.dirtside.equipment import Mobility
from rules.dirtside.events import fire as events
from rules.dirtside.events.movement import Unloaded
from rules.dirtside.events.preparation import Stand
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.weapons import Shelter
from rules.engine.dice import Die
from rules.engine.report import Fate
from rules.ww2.carriage import carries_outside, is_period_gun

PASSENGER_DIES_IF_DAMAGED = 6
PASSENGER_DIES_IF_KNOCKED_OUT = 3
CREW_BAILS_OUT = 3


class Face(StrEnum):
    FRONT = "front"
    SIDE = "side or rear"
    TOP = "top"
    OPEN_TOP = "open top"
    BOTTOM = "underside"
    ANY = "any"

    @property
    def struck(self) -> str:
        return "The same armour all round" if self is Face.ANY else f"Strikes the {self}"


class Blow(Struct, frozen=True):
    """A draw, and how to tell of it."""

    draw: Draw
    cause: str
    rule: str
    reasons: tuple[str, ...] = ()
    module: int | None = None


def armour_rating(vehicle: Vehicle, module: int | None = None) -> int:
    if vehicle.modules:
        modules = vehicle.modules if module is None else (vehicle.modules[module],)
        return max(each.armour for each in modules)
    return 0 if vehicle.towed else vehicle.armour


def armour_of(vehicle: Vehicle, face: Face, module: int | None = None) -> int:
    if face is Face.OPEN_TOP:
        return 0
    if vehicle.period and face in (Face.FRONT, Face.ANY):
        return vehicle.armour
    if vehicle.period and face is not Face.BOTTOM:
        return vehicle.period.side_armour
    thinner = {Face.FRONT: 0, Face.ANY: 0, Face.BOTTOM: 2}.get(face, 1)
    return max(armour_rating(vehicle, module) - thinner, 0)


def armour_draw(
    count: int,
    validity: Validity,
    target: Element,
    face: Face,
    module: int | None = None,
    *,
    by_vehicle: bool = False,
) -> Draw:
    """A fortification is a building: it has one armour all round."""
    vehicle = cast("Vehicle", target.design)
    if target.fortification:
        return Draw(count, validity, Against.STRUCTURE, vehicle.armour)
    return Draw(count, validity, Against.ARMOUR, armour_of(vehicle, face, module), by_vehicle)


def face_hit(scene: Scene, firer: Element, target: Element, vehicle: Vehicle) -> Face:
    """A flying craft has its full rating all round, and no armour is no armour on any face."""
    bare = armour_rating(vehicle) == 0 and not is_period_gun(vehicle)
    if target.airborne or target.fortification or bare:
        return Face.ANY
    if firer.airborne:
        return Face.TOP
    return Face.FRONT if scene.table.strikes_front(firer, target) else Face.SIDE


def shelter_of(scene: Scene, target: Element, firer: Element | None = None) -> Shelter:
    if target.dug_in:
        return Shelter.DUG_IN
    return Shelter.OPEN if target.airborne else scene.table.shelter(target, firer)


def anti_personnel_draw(count: int, validity: Validity, target: Element) -> Draw:
    if target.team:
        return Draw(count, validity, Against.TEAM, KILL_NUMBER[target.team.troops])
    return Draw(count, validity, Against.SOFTSKIN, SOFTSKIN_KILL_NUMBER)


def standing_modules(target: Element) -> list[int]:
    modules = target.vehicle.modules if target.vehicle else ()
    return [index for index in range(len(modules)) if index not in target.modules_lost]


def module_hit(play: Play, target: Element, chosen: int | None = None) -> int | None:
    """None unless the target is modular."""
    standing = standing_modules(target)
    if not standing or chosen in standing:
        return chosen
    pot = [f"module {index + 1}" for index in standing]
    return standing[pot.index(play.dice.draw(pot, 1, target.key, "module hit")[0])]


def strike(toll: Toll, firer: Element | None, target_key: str, blow: Blow) -> Harm:
    """Mines and wildlife have no firer."""
    play = toll.play
    target, by = play.state.elements[target_key], firer.key if firer else None
    chits = play.dice.draw(play.pot, blow.draw.count, by or target_key, "damage")
    harm = harm_done(blow.draw, chits)
    play.emit(
        events.ChitsDrawn(
            target.unit,
            target.key,
            blow.cause,
            by,
            blow.draw,
            chits,
            harm,
            blow.reasons,
            blow.rule,
            blow.module,
        )
    )
    if (vehicle := target.vehicle) and carries_outside(vehicle) and not harm.firer_down:
        for rider in (each for each in play.state.passengers(target.key) if each.team):
            how = f"is swept off {target.name}", "WW-9"
            kill(toll, rider, by, catastrophic=False, how=how)
    if harm.firer_down and firer:
        play.emit(events.SystemsFailed(firer.unit, firer.key))
        _crew_may_bail_out(toll, firer.key, None)
    elif harm.killed and target.vehicle and blow.draw.against is Against.TEAM:
        _abandon(toll, target, by)
    elif harm.catastrophic or (harm.killed and not _outlives_module(target, blow.module)):
        kill(toll, target, by, catastrophic=harm.catastrophic)
    elif harm.killed or harm.damaged or harm.immobilised or harm.systems_down:
        _hurt(toll, target, harm, blow.module, by)
        _crew_may_bail_out(toll, target.key, by)
    return harm


def _outlives_module(target: Element, module: int | None) -> bool:
    """A modular vehicle fights on while any of its hull is left."""
    if module is None or target.vehicle is None:
        return False
    modules = target.vehicle.modules
    return any(not modules[index].tread for index in standing_modules(target) if index != module)


def _hurt(toll: Toll, target: Element, harm: Harm, module: int | None, by: str | None) -> None:
    play = toll.play
    if module is None:
        after = structs.replace(target, damaged=target.damaged or harm.damaged)
    else:
        after = structs.replace(
            target,
            modules_damaged=tuple(sorted({*target.modules_damaged, *[module] * harm.damaged})),
            modules_lost=target.modules_lost + (module,) * harm.killed,
        )
    play.emit(
        events.Harmed(
            target.unit,
            target.key,
            casualty=target.casualty or after != target,
            damaged=after.damaged,
            immobilised=target.immobilised or harm.immobilised,
            systems_down=target.systems_down or harm.systems_down,
            mode=Mode.GROUNDED if harm.immobilised else target.mode,
            modules_damaged=after.modules_damaged,
            modules_lost=after.modules_lost,
        )
    )
    if harm.damaged or harm.killed:
        toll.mark(target)
        _passengers_roll(toll, target, PASSENGER_DIES_IF_DAMAGED, by)


def _crew_may_bail_out(toll: Toll, key: str, by: str | None) -> None:
    """Optional: one roll an attack, for a vehicle that is hit and survives."""
    play, element = toll.play, toll.play.state.elements[key]
    crewed = (
        element.vehicle
        and not element.vehicle.cybertank
        and element.mobility is not Mobility.AEROSPACE
    )
    if not (play.state.house_rules.abandoned_vehicles and crewed) or key in toll.crews_tested:
        return
    toll.crews_tested.add(key)
    roll = play.dice.roll(Die.D6, key, "bailing out")
    gone = roll.score <= CREW_BAILS_OUT
    outcome, reason = (
        "is abandoned" if gone else "keeps its crew",
        f"They bail out on {CREW_BAILS_OUT} or less",
    )
    play.emit(events.FateRolled(element.unit, key, roll, gone, outcome, reason, "DS-11.9"))
    if gone:
        _abandon(toll, element, by)


def _abandon(toll: Toll, target: Element, by: str | None) -> None:
    toll.play.emit(events.Killed(target.unit, target.key, Fate.ABANDONED, by))
    toll.mark(target)
    _passengers_get_out(toll, target, by)


def kill(
    toll: Toll,
    target: Element,
    by: str | None,
    *,
    catastrophic: bool,
    how: tuple[str, str] = ("", ""),
) -> None:
    """`how` is the words and the rule, where no draw or roll has told of it."""
    play = toll.play
    crashes = target.airborne and target.mobility is Mobility.AEROSPACE
    wreck = Fate.DESTROYED if catastrophic or crashes else Fate.KNOCKED_OUT
    play.emit(events.Killed(target.unit, target.key, Fate.LOST if target.team else wreck, by, *how))
    toll.mark(target)
    if catastrophic or target.airborne or target.carrier:
        for passenger in play.state.passengers(target.key):
            kill(
                toll,
                passenger,
                by,
                catastrophic=True,
                how=(f"is lost with {target.name}", "DS-8.16"),
            )
    else:
        _passengers_roll(toll, target, PASSENGER_DIES_IF_KNOCKED_OUT, by)
        _passengers_get_out(toll, target, by)


def _passengers_get_out(toll: Toll, carrier: Element, by: str | None) -> None:
    play = toll.play
    survivors = play.state.passengers(carrier.key)
    spots = play.table.beside(carrier, survivors) if survivors else {}
    for passenger in survivors:
        if passenger.key in spots and survives_on(passenger.design, play.state.house_rules.world):
            play.emit(
                Unloaded(passenger.unit, carrier.key, (Stand(passenger.key, spots[passenger.key]),))
            )
        else:
            kill(
                toll,
                passenger,
                by,
                catastrophic=False,
                how=("cannot get out, and is lost", "DS-8.16"),
            )


def _passengers_roll(toll: Toll, carrier: Element, dies_on: int, by: str | None) -> None:
    play = toll.play
    for passenger in play.state.passengers(carrier.key):
        roll = play.dice.roll(Die.D6, passenger.key, "passenger's fate")
        lost = roll.score >= dies_on
        outcome, reason = (
            f"{'is lost' if lost else 'survives'} inside {carrier.name}",
            f"Lost on {dies_on} or more",
        )
        play.emit(
            events.FateRolled(passenger.unit, passenger.key, roll, lost, outcome, reason, "DS-8.16")
        )
        if lost:
            kill(toll, passenger, by, catastrophic=False)
