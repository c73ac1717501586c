"""Convoys and retreats, where the battle turns on who gets through."""

from typing import NamedTuple

from rules.dirtside.events.movement import Surrendered
from rules.dirtside.game import morale
from rules.dirtside.game.play import Play
from rules.dirtside.pieces import Element
from rules.dirtside.state import State
from rules.dirtside.table.ground import CONTACT
from rules.engine.battlefield import Edge
from rules.engine.setup import Escort

ESCORT_RANGE = 6
ROUNDING = 1e-9


def exit_of(state: State, element: Element) -> Edge:
    """The edge by which it may choose to leave."""
    role = state.sides[element.side].role
    return role.escort.edge if role.escort and element.escorted else role.baseline


class Tally(NamedTuple):
    escorted: int
    through: int
    at_best: int  # those that are through, and those that still could be


def tally(state: State, side: str) -> Tally:
    escorted = [e for e in state.elements.values() if e.side == side and e.escorted]
    through = sum(element.got_through for element in escorted)
    hopeful = sum(e.present and (e.movement > 0 or e.carrier is not None) for e in escorted)
    return Tally(len(escorted), through, through + hopeful)


def grade(terms: Escort, through: int, escorted: int) -> int:
    """0 for a loss, 1 for a draw and 2 for a win."""
    share = through / (escorted or 1)
    return (share >= terms.draws - ROUNDING) + (share >= terms.wins - ROUNDING)


def surrender(play: Play, element: Element, why: str, rule: str) -> None:
    play.emit(Surrendered(element.unit, (element.key,), why, rule))
    for passenger in play.state.passengers(element.key):
        surrender(play, passenger, why, rule)
    if element.command:
        morale.lose_command(play, element.side)


def _unarmed(element: Element) -> bool:
    """Where a whole force is escorted, its tanks and troops guard its trucks."""
    vehicle = element.vehicle
    return vehicle is not None and not (
        vehicle.has_guns or vehicle.launchers or vehicle.extra_apsws
    )


def capture(play: Play, unit: str) -> None:
    """As its activation ends, a unit takes any enemy truck that it has caught unescorted."""
    state = play.state
    side = state.units[unit].side
    terms = state.sides[state.enemy_of(side)].role.escort
    if not (terms and terms.capturable):
        return
    enemies = play.enemies(side)
    trucks = [each for each in enemies if each.escorted and _unarmed(each) and not each.airborne]
    guards = [each for each in enemies if not _unarmed(each)]
    for captor in (each for each in state.exposed(unit) if not each.airborne and not each.medical):
        for truck in play.table.near(captor, trucks, CONTACT):
            if state.elements[truck.key].present and not play.table.near(
                truck, guards, ESCORT_RANGE
            ):
                surrender(play, truck, "caught without an escort", "DS-12.5")
