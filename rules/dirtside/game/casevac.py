"""Casualty evacuation: picking up a unit's wounded, and taking them to an aid post or the rear."""

from rules.dirtside.events import casevac as events
from rules.dirtside.events.morale import ConfidenceChanged
from rules.dirtside.game import morale
from rules.dirtside.game.play import Play
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.state import State
from rules.dirtside.table.ground import CONTACT
from rules.engine.troops import Confidence


def tend(play: Play, unit: str) -> None:
    """As a casevac's move ends."""
    for casevac in play.state.exposed(unit):
        if casevac.vehicle and casevac.vehicle.ambulance and casevac.mode is not Mode.HIGH:
            (_deliver if casevac.wounded else _collect)(play, casevac)


def _deliver(play: Play, casevac: Element) -> None:
    posts = [e for e in play.state.in_view(casevac.side) if e.vehicle and e.vehicle.medical_post]
    if play.table.near(casevac, posts, CONTACT):
        play.emit(events.WoundedDelivered(casevac.unit, casevac.key))


def _wounded(state: State, unit: str) -> tuple[str, ...]:
    elements = (state.elements[key] for key in state.units[unit].elements)
    return tuple(each.key for each in elements if each.casualty and not each.collected)


def _collect(play: Play, casevac: Element) -> None:
    """From one unit only."""
    state = play.state
    troops = (e for e in state.in_view(casevac.side) if not state.units[e.unit].fearless)
    met = play.table.near(casevac, [e for e in troops if _wounded(state, e.unit)], CONTACT)
    if not met:
        return
    unit = state.units[met[0].unit]
    play.emit(
        events.WoundedCollected(casevac.unit, casevac.key, unit.key, _wounded(state, unit.key))
    )
    if unit.confidence is not Confidence.CONFIDENT and morale.reaction_test(
        play, unit.key, 0, to="take heart", why="its wounded going out", rule="DS-11.22"
    ):
        higher = unit.confidence.shifted(1)
        play.emit(
            ConfidenceChanged(unit.key, higher, "its wounded are safe", "DS-11.22", rises=True)
        )


def leave(play: Play, element: Element) -> None:
    """One that leaves with wounded spends the next turn off the table, and then comes back."""
    if element.wounded:
        play.emit(
            events.WoundedDelivered(element.unit, element.key, play.state.turn + 1, element.at)
        )


def come_back(play: Play) -> None:
    for element in list(play.state.elements.values()):
        if element.back_after is not None and element.back_after < play.state.turn:
            play.emit(events.CasevacReturned(element.unit, element.key))
