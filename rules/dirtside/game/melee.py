"""One round of a close assault, in which both sides strike at once."""

from collections.abc import Mapping

from rules.dirtside import weapons
from rules.dirtside.arms import APSW, IAVR, armoury
from rules.dirtside.events.bookkeeping import AmmunitionUsed
from rules.dirtside.game.blows import blow_from, iavr_blow
from rules.dirtside.game.charge import on_the_ground
from rules.dirtside.game.damage import (
    Blow,
    anti_personnel_draw,
    armour_rating,
    module_hit,
    shelter_of,
    strike,
)
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.game.toll import Toll
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Assaulting, Melee
from rules.dirtside.state import State
from rules.dirtside.weapons import Band, Shelter
from rules.engine.decisions import Refused
from rules.ww2 import fire as period_fire
from rules.ww2.spec import Calibre


def _has_iavr(state: State, element: Element) -> bool:
    """A vehicle's guns all count as one IAVR at such close quarters."""
    if vehicle := element.vehicle:
        return not vehicle.towed and (vehicle.has_guns or not vehicle.period)
    if element.design.period:
        return period_fire.rocket_in_hand(state, element) is not None
    return (
        IAVR.name in armoury(element.design) and not state.secrets[element.unit].out_of_ammunition
    )


def _bursts(vehicle: Element) -> list[int]:
    """The chits that each of its machine guns draws. An MMG is of no use so close."""
    carried = armoury(vehicle.design)
    if vehicle.design.period:
        return [a.chits for a in carried.values() if a.calibre and a.calibre is not Calibre.MMG]
    return [weapons.APSW_CHITS] * carried[APSW.name].barrels if APSW.name in carried else []


def can_strike(state: State, element: Element, target: Element) -> bool:
    if element.systems_down or element.medical:
        return False
    if target.vehicle is None:
        return element.team is not None or bool(_bursts(element))
    return _has_iavr(state, element) or (
        element.team is not None and armour_rating(target.vehicle) == 0
    )


def check_targets(scene: Scene, pending: Melee, targets: Mapping[str, str]) -> None:
    state = scene.state
    own = {element.key: element for element in on_the_ground(state, *pending.units)}
    enemies = {element.key: element for element in on_the_ground(state, *pending.enemies)}
    for key, target in targets.items():
        if (
            key not in own
            or target not in enemies
            or not can_strike(state, own[key], enemies[target])
        ):
            message = "Give each of your elements in the assault an enemy in it that it can hurt."
            raise Refused("bad_target", "DS-8.6", message)


def exchange_blows(play: Play, assault: Assaulting) -> dict[str, int]:
    """Returns each unit's casualties. Those who fall in this round still strike back."""
    state = play.state
    attackers, defenders = (
        on_the_ground(state, *assault.attackers),
        on_the_ground(state, assault.defender),
    )
    blows = [
        (element, target, blow)
        for own, enemies in ((attackers, defenders), (defenders, attackers))
        for element, target in _pairings(state, own, enemies, assault.targets)
        for blow in _blows(play, element, target, first_round=assault.round == 0)
    ]
    if spent := {element.key for element, _, _ in blows} - state.ammunition_used:
        play.emit(AmmunitionUsed(tuple(sorted(spent))))
    tolls = {
        attackers[0].side: Toll(play, assault.defender),
        defenders[0].side: Toll(play, assault.attackers[0]),
    }
    for element, target, blow in blows:
        if state.elements[target.key].present:
            tolls[target.side].fired_on(target)
            strike(tolls[target.side], element, target.key, blow)
    losses = {
        key: tolls[state.units[key].side].losses(key)
        for key in (*assault.attackers, assault.defender)
    }
    for toll in tolls.values():
        toll.settle(casualty_tests=False)
    return losses


def _pairings(
    state: State, own: list[Element], enemies: list[Element], named: Mapping[str, str]
) -> list[tuple[Element, Element]]:
    """Those with no named target share out the enemy's teams, or failing those its vehicles."""
    pairs = []
    for number, element in enumerate(own):
        possible = [enemy for enemy in enemies if can_strike(state, element, enemy)]
        chosen = [enemy for enemy in possible if enemy.key == named.get(element.key)]
        if choices := chosen or [enemy for enemy in possible if enemy.team] or possible:
            pairs.append((element, choices[number % len(choices)]))
    return pairs


def _blows(play: Play, element: Element, target: Element, *, first_round: bool) -> list[Blow]:
    if target.vehicle and _has_iavr(play.state, element):
        if rocket := period_fire.rocket_in_hand(play.state, element):
            period_fire.expend(play, element, rocket)
            return [blow_from(play, element, rocket, target, Band.CLOSE, module_hit(play, target))]
        return [iavr_blow(play, element, target, target.vehicle, module_hit(play, target))]
    shelter = shelter_of(play, target, element) if first_round else Shelter.OPEN
    counts = [weapons.assault_chits(element.team)] if element.team else _bursts(element)
    draws = (anti_personnel_draw(n, weapons.ASSAULT_VALIDITY[shelter], target) for n in counts)
    return [Blow(draw, "Close combat", "DS-8.6", (f"Target {shelter}",)) for draw in draws]
