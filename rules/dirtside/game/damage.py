"""A draw from the pot against an element, and all that it does to the element and its passengers."""

from enum import StrEnum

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
from rules.dirtside.design.spec import Vehicle
from rules.dirtside.events import fire as events
from rules.dirtside.events.movement import Unloaded
from rules.dirtside.events.preparation import Stand
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.weapons import Shelter
from rules.engine.dice import Die
from rules.engine.report import Fate

PASSENGER_DIES_IF_DAMAGED = 6
PASSENGER_DIES_IF_KNOCKED_OUT = 3


class Face(StrEnum):
    FRONT = "front"
    SIDE = "side or rear"
    TOP = "top"
    OPEN_TOP = "open top"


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
    return max(armour_rating(vehicle, module) - (face is not Face.FRONT), 0)


def face_hit(scene: Scene, firer: Element, target: Element, vehicle: Vehicle) -> Face:
    """A flying craft has its full rating all round, and no armour is no armour on any face."""
    if target.airborne or armour_rating(vehicle) == 0:
        return Face.FRONT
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


def strike(toll: Toll, firer: Element, target_key: str, blow: Blow) -> Harm:
    play = toll.play
    target = play.state.elements[target_key]
    chits = play.dice.draw(play.pot, blow.draw.count, firer.key, "damage")
    harm = harm_done(blow.draw, chits)
    play.emit(
        events.ChitsDrawn(
            target.unit,
            target.key,
            blow.cause,
            firer.key,
            blow.draw,
            chits,
            harm,
            blow.reasons,
            blow.rule,
            blow.module,
        )
    )
    if harm.firer_down:
        play.emit(events.SystemsFailed(firer.unit, firer.key))
    elif harm.catastrophic or (harm.killed and not _outlives_module(target, blow.module)):
        _kill(toll, target, firer.key, catastrophic=harm.catastrophic)
    elif harm.killed or harm.damaged or harm.immobilised or harm.systems_down:
        _hurt(toll, target, harm, blow.module, firer.key)
    return harm


def _outlives_module(target: Element, module: int | None) -> bool:
    """A modular vehicle fights on while any of its hull is left."""
    if module is None or target.vehicle is None:
        return False
    modules = target.vehicle.modules
    return any(not modules[index].tread for index in standing_modules(target) if index != module)


def _hurt(toll: Toll, target: Element, harm: Harm, module: int | None, by: str) -> None:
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


def _kill(toll: Toll, target: Element, by: str, *, catastrophic: bool, how: str = "") -> None:
    play = toll.play
    wreck = Fate.DESTROYED if catastrophic else Fate.KNOCKED_OUT
    fate = Fate.LOST if target.team else wreck
    play.emit(events.Killed(target.unit, target.key, fate, by, how, "DS-8.16" if how else ""))
    toll.mark(target)
    if catastrophic or target.airborne or target.carrier:
        for passenger in play.state.passengers(target.key):
            _kill(toll, passenger, by, catastrophic=True, how=f"is lost with {target.name}")
        return
    _passengers_roll(toll, target, PASSENGER_DIES_IF_KNOCKED_OUT, by)
    if survivors := play.state.passengers(target.key):
        spots = play.table.beside(target, survivors)
        for passenger in survivors:
            if passenger.key in spots:
                stand = Stand(passenger.key, spots[passenger.key])
                play.emit(Unloaded(passenger.unit, target.key, (stand,)))
            else:
                _kill(
                    toll, passenger, by, catastrophic=False, how="has nowhere to stand, and is lost"
                )


def _passengers_roll(toll: Toll, carrier: Element, dies_on: int, by: str) -> None:
    play = toll.play
    for passenger in play.state.passengers(carrier.key):
        roll = play.dice.roll(Die.D6, passenger.key, "passenger's fate")
        lost = roll.score >= dies_on
        play.emit(events.PassengerRolled(passenger.unit, passenger.key, roll, dies_on, lost))
        if lost:
            _kill(toll, passenger, by, catastrophic=False)
