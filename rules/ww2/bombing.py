"""Bombs: who may drop them, who talks the pilots in, and how well they are aimed."""

from collections.abc import Mapping, Sequence

from rules.dirtside.equipment import Munition
from rules.dirtside.events.flight import BombsReleased, StrikeCalled
from rules.dirtside.game import shots
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.mobility import WOODS
from rules.dirtside.orders import Stick
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import BombAim, Laying, Run, Zone
from rules.dirtside.state import State
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point
from rules.engine.troops import Confidence
from rules.ww2 import airmanship, bursts, signals, tables
from rules.ww2.airmanship import aircraft_of, role_of
from rules.ww2.spec import Bomb, Role

CONTROLLER_BONUS = 2
COVER = (*sorted(WOODS), Terrain.URBAN)


def aboard(state: State, element: Element) -> tuple[Bomb, ...]:
    """Its bombs, the next to drop first. It has none unless its unit has a marker for them."""
    craft = aircraft_of(element)
    loaded = element.bombs_dropped or state.secrets[element.unit].ready.get(Munition.HEF)
    return craft.bombs[element.bombs_dropped :] if craft and loaded else ()


def armed(state: State, flight: Sequence[Element]) -> list[Element]:
    """Those that can all bomb at once. With too few markers, the first in the flight have them."""
    markers = state.secrets[flight[0].unit].ready.get(Munition.HEF, 0)
    bombers = [each for each in flight if aboard(state, each)]
    fresh = [each for each in bombers if not each.bombs_dropped][:markers]
    return [each for each in bombers if each.bombs_dropped or each in fresh]


def check_sticks(scene: Scene, flight: Mapping[str, Element], sticks: Sequence[Stick]) -> None:
    state = scene.state
    droppers = [flight[key] for key in dict.fromkeys(stick.element for stick in sticks)]
    for craft in droppers:
        shots.check_can_fire(scene, craft)
        own = [stick for stick in sticks if stick.element == craft.key]
        left = len(aboard(state, craft)) if craft in armed(state, droppers) else 0
        if sum(stick.bombs for stick in own) > left:
            message = f"{craft.name} has {left or 'no'} bomb{'s' * (left != 1)} left. Drop fewer."
            raise Refused("no_bombs", "WW-15", message)
        if role_of(craft) is not Role.BOMBER and any(stick.beyond for stick in own):
            message = "Only a bomber attacks several points in one flight. Drop them on the aim."
            raise Refused("one_target", "WW-16", message)


def check_aim(scene: Scene, lead: Element, name: str, beyond: float, at: Point | None) -> BombAim:
    """A point in a wood or under smoke cannot be seen from the air, and must be called in."""
    terrain = scene.table.terrain_at(name, at, COVER)
    seen = terrain not in WOODS and scene.table.sees_aim(lead, at)
    contact, bonus = _call(scene, lead.side, at, controllers_only=seen)
    if not (seen or contact):
        message = (
            f"The pilots cannot see {name}, and nobody with a radio can see it to call them in. "
            "Aim at open ground."
        )
        raise Refused("no_sight", "WW-17", message)
    return BombAim(name, beyond, at, seen, terrain is None, contact, bonus)


def _call(scene: Scene, side: str, at: Point | None, *, controllers_only: bool) -> tuple[int, int]:
    """The best caller's chance of contact, and what he adds to the aim."""
    state, callers = scene.state, []
    for each in state.elements.values():
        if each.side == side and each.exposed and each.design.period and not each.systems_down:
            bonus = CONTROLLER_BONUS * signals.is_air_controller(each)
            unit = state.units[each.unit]
            fit = not unit.panicked and unit.confidence is not Confidence.ROUTED
            if fit and (bonus or not controllers_only) and signals.may_call(state, each):
                bonus += signals.is_company_officer(each)
                callers.append((bonus, signals.radio(each.design.period), each))
    for bonus, radio, caller in sorted(callers, key=lambda each: each[:2], reverse=True):
        in_cover = caller.airborne and scene.table.terrain_at("the aim", at, COVER) in WOODS
        if radio and not in_cover and scene.table.sees_aim(caller, at):
            return radio, bonus
    return 0, 0


def laying(craft: Element, aim: BombAim, *, heard: bool) -> Laying:
    role, period = role_of(craft), craft.design.period
    diving = role is Role.DIVE_BOMBER and craft.height == tables.Height.LOW
    needs, scatter = airmanship.bombing(diving=diving)
    modifiers = {
        "Ground attack, in the open": role is Role.GROUND_ATTACK and aim.in_the_open,
        "Called in": aim.bonus * heard,
        "Conscripts": -bool(period and period.conscripts),
    }
    reasons = (
        f"{'Dive' if diving else 'Level'} bombing: {needs} or less",
        *(f"{why}: {change:+d}" for why, change in modifiers.items() if change),
    )
    return Laying(needs + sum(modifiers.values()), scatter, 0, reasons)


def drop(play: Play, run: Run, sticks: Sequence[Stick]) -> None:
    """Each bomb is rolled for by itself, and all that fall on an element are totalled."""
    fallen: list[bursts.Burst] = []
    for aim in run.aims:
        here = [stick for stick in sticks if stick.beyond == aim.beyond]
        heard = bool(here) and _heard(play, run.unit, aim)
        for stick in here if heard or aim.seen else ():
            craft = play.state.elements[stick.element]
            load, laid = aboard(play.state, craft)[: stick.bombs], laying(craft, aim, heard=heard)
            play.emit(BombsReleased(run.unit, craft.key, len(load)))
            for bomb in load:
                zone = Zone(aim.at, run.heading, radius=tables.BOMB_BLAST[bomb] / 2)
                what = f"A {bomb} bomb from {craft.name}"
                fallen.append(bursts.ranged(play, craft, what, (aim.name, zone), laid, "WW-17"))
    if fallen:
        bursts.land(play, run.unit, fallen, "Bombs")


def _heard(play: Play, unit: str, aim: BombAim) -> bool:
    if not aim.contact:
        return False
    roll = play.dice.roll(Die.D6, unit, "calling in aircraft")
    play.emit(StrikeCalled(unit, roll, aim.contact, aim.seen))
    return roll.score <= aim.contact
