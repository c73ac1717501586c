"""What minefields, dangerous plants and wild beasts do to those who come near."""

from msgspec import structs

from rules.dirtside import weapons
from rules.dirtside.chits import RED_YELLOW, Against
from rules.dirtside.conditions import sealed
from rules.dirtside.equipment import Artillery, Munition
from rules.dirtside.events import terrain as events
from rules.dirtside.game import shells, terror
from rules.dirtside.game.damage import (
    Blow,
    Face,
    anti_personnel_draw,
    armour_draw,
    module_hit,
    strike,
)
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.scars import MINEFIELD_RADIUS, MINES, Danger, Hazard
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.protocol import Elements, Paths
from rules.engine.dice import Die
from rules.engine.geometry import clock_bearing

MINE_CHITS = 2
NOBODY = ""


def entered(
    scene: Scene, unit: str, elements: Elements, paths: Paths
) -> list[tuple[Hazard, list[Element]]]:
    """The markers that these elements have come within, and have yet to answer for."""
    if not scene.state.hazards:
        return []
    done = _answered_for(scene, unit)
    found = []
    for hazard in scene.state.hazards.values():
        if hazard.layer or hazard.danger is Danger.BEAST:
            continue
        liable = [
            element
            for element in elements
            if f"{hazard.name}/{element.key}" not in done and _liable(scene, hazard, element)
        ]
        if liable and (
            inside := scene.table.around(hazard.name, hazard.at, liable, MINEFIELD_RADIUS, paths)
        ):
            found.append((hazard, inside))
    return found


def _answered_for(scene: Scene, unit: str) -> tuple[str, ...]:
    """A defender that falls back from an assault has no activation."""
    activation = scene.state.activations.get(unit)
    return activation.endangered if activation else ()


def _liable(scene: Scene, hazard: Hazard, element: Element) -> bool:
    if hazard.danger is Danger.PLANTS:
        return not element.airborne and not sealed(element.design)
    if hazard.face_up and element.engineer:
        return False
    # At a real table every face-down marker is asked about alike, or the question would tell.
    jumps = hazard.danger is Danger.JUMPING_MINES or (
        scene.table.asks_people and not hazard.face_up
    )
    return not element.airborne or (jumps and element.mode is Mode.LOW)


def _standing(element: Element) -> str:
    return f"{element.key}@{element.moves}/{element.mode}"


def endanger(play: Play, unit: str, elements: Elements, paths: Paths) -> None:
    """Each marker attacks an element once an activation. The survivors go on.

    Nobody is measured twice where it stands, so a real table is not asked again.
    """
    done = _answered_for(play, unit)
    elements = [element for element in elements if _standing(element) not in done]
    if not (elements and play.state.hazards):
        return
    toll, marks = Toll(play, NOBODY), [_standing(element) for element in elements]
    for hazard, inside in entered(play, unit, elements, paths):
        victims = [e for e in inside if not e.airborne or hazard.danger is Danger.JUMPING_MINES]
        marks += [f"{hazard.name}/{victim.key}" for victim in victims]
        if victims and hazard.danger is Danger.DUMMY:
            play.emit(events.MinesRemoved(hazard.name, "was a dummy", "DS-11.5"))
        elif victims and hazard.danger:
            if not hazard.face_up:
                play.emit(events.MinesWentLive(hazard.name, hazard.danger))
            for victim in victims:
                _attack(toll, hazard, play.state.elements[victim.key])
    if unit in play.state.activations:
        play.note(unit, endangered=(*done, *marks))
    toll.settle()


def _attack(toll: Toll, hazard: Hazard, victim: Element) -> None:
    if not victim.present:
        return
    if hazard.danger not in MINES:
        terror.poison(toll, None, victim, hazard.name, first_use=False)
    elif not victim.engineer:
        toll.fired_on(victim)
        strike(toll, None, victim.key, _mine_blow(toll.play, victim))


def _mine_blow(play: Play, victim: Element) -> Blow:
    if victim.vehicle is None:
        validity = weapons.shell_validity(Munition.HEF, team=True, dug_in=victim.dug_in)
        return Blow(
            anti_personnel_draw(MINE_CHITS, validity or RED_YELLOW, victim), "Mines", "DS-11.6"
        )
    face, module = Face.ANY if victim.airborne else Face.BOTTOM, module_hit(play, victim)
    draw = armour_draw(MINE_CHITS, RED_YELLOW, victim, face, module)
    if draw.against is Against.ARMOUR:
        draw = structs.replace(draw, against=Against.MINED)
    return Blow(draw, "Mines", "DS-11.6", (face.struck,), module)


def arm_mines(play: Play, unit: str) -> None:
    """A field goes live once the minelayer is clear of it, or gone."""
    for hazard in list(play.state.hazards.values()):
        layer = play.state.elements[hazard.layer] if hazard.layer else None
        if layer and (layer.unit == unit or not layer.present):
            there = layer.exposed and (
                not play.effort(layer).moved
                or play.table.around(hazard.name, hazard.at, [layer], MINEFIELD_RADIUS)
            )
            if not there:
                play.emit(events.MinesWentLive(hazard.name, Danger.MINES))


def roam(play: Play) -> None:
    for beast in [each for each in play.state.hazards.values() if each.danger is Danger.BEAST]:
        bearing, inches = (play.dice.roll(die, beast.name, "roaming") for die in (Die.D12, Die.D6))
        at = play.table.shifted(beast.at, clock_bearing(bearing.score), inches.score)
        at = at if at and play.state.scenario.battlefield.holds(at) else beast.at
        play.emit(events.BeastRoamed(beast.name, bearing, inches, at))
        toll = Toll(play, NOBODY)
        grounded = [element for element in play.state.in_view() if not element.airborne]
        # At a real table this is asked before the account has shown the roll.
        moved = f"{beast.name}, once it has gone {inches.score}\" toward {bearing.score} o'clock"
        for victim in play.table.around(moved, at, grounded, CONTACT):
            toll.fired_on(victim)
            count = weapons.shell_chits(Artillery.LIGHT, team=victim.team is not None)
            shells.burst(
                toll, None, victim.key, shells.Burst(Munition.HEF, count, beast.name, "DS-11.24")
            )
        toll.settle()
