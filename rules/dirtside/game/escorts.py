"""Convoys and retreats, where the battle turns on who gets through."""

from rules.dirtside.events.movement import Surrendered
from rules.dirtside.game import morale
from rules.dirtside.game.play import Play
from rules.dirtside.pieces import Element
from rules.dirtside.state import State
from rules.dirtside.table.ground import CONTACT
from rules.engine.battlefield import Edge

ESCORT_RANGE = 6


def exit_of(state: State, element: Element) -> Edge:
    """The edge by which it may choose to leave."""
    role = state.sides[element.side].role
    return role.escort.edge if role.escort and element.escorted else role.baseline


def shares(state: State, side: str) -> tuple[float, float]:
    """Of the escorted elements: the share that has got through, and the share that still could."""
    escorted = [e for e in state.elements.values() if e.side == side and e.escorted]
    through = sum(element.got_through for element in escorted)
    hopeful = sum(e.present and (e.movement > 0 or e.carrier is not None) for e in escorted)
    return through / (len(escorted) or 1), (through + hopeful) / (len(escorted) or 1)


def surrender(play: Play, element: Element, why: str, rule: str) -> None:
    play.emit(Surrendered(element.unit, (element.key,), why, rule))
    for passenger in play.state.passengers(element.key):
        surrender(play, passenger, why, rule)
    if element.command:
        morale.lose_command(play, element.side)


def capture(play: Play, unit: str) -> None:
    """As its activation ends, a unit takes any enemy truck that it has caught unescorted."""
    state = play.state
    side = state.units[unit].side
    terms = state.sides[state.enemy_of(side)].role.escort
    if not (terms and terms.capturable):
        return
    enemies = play.enemies(side)
    trucks, guards = ([e for e in enemies if e.escorted is escorted] for escorted in (True, False))
    for captor in (each for each in state.exposed(unit) if not each.airborne and not each.medical):
        for truck in play.table.near(captor, trucks, CONTACT):
            if state.elements[truck.key].present and not play.table.near(
                truck, guards, ESCORT_RANGE
            ):
                surrender(play, truck, "caught without an escort", "DS-12.5")
