"""Casevacs: fetching the wounded, and taking them to an aid post or off the table."""

import math
from collections.abc import Iterator

from rules.commander.dirtside import ways
from rules.commander.dirtside.body import Body, nearest
from rules.commander.dirtside.situation import Situation
from rules.dirtside.equipment import Mobility
from rules.dirtside.orders import ChangeMode, Move, Order, Route
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.sight import spot

TOO_HOT = 6  # it does not go to a unit with the enemy this near


def rounds(sit: Situation, body: Body) -> Iterator[Order]:
    """Each casevac goes its own way, and moves once."""
    for casevac in body.mobile:
        if not (casevac.vehicle and casevac.vehicle.ambulance) or sit.effort(casevac).moved:
            continue
        calls = _aid_posts(sit) if casevac.wounded else _patients(sit, casevac)
        if not (calls or casevac.wounded):
            continue
        if casevac.mobility is Mobility.VTOL and casevac.mode is not Mode.LOW:
            yield ChangeMode((casevac.key,), Mode.LOW)
        for travel in (True, False):
            if not calls:
                yield Move(ways.leaving(sit, [casevac], travel=travel), travel)
            elif way := ways.up_to(
                sit, casevac, spot(nearest(spot(casevac), calls)), CONTACT, travel=travel
            ):
                yield Move((Route(casevac.key, way),), travel)


def is_busy(sit: Situation, body: Body) -> bool:
    casevacs = (each for each in body.mobile if each.vehicle and each.vehicle.ambulance)
    return any(each.wounded or _patients(sit, each) for each in casevacs)


def _aid_posts(sit: Situation) -> list[Element]:
    posts = (e for body in sit.army.values() if body.unit.known for e in body.standing)
    return [each for each in posts if each.vehicle and each.vehicle.medical_post]


def _patients(sit: Situation, casevac: Element) -> list[Element]:
    """The leads of the units with wounded to collect, that it can get to."""
    elements = sit.state.elements
    return [
        body.lead
        for body in sit.friends.values()
        if body.unit.known and not body.unit.fearless and not sit.foes_within(body.at, TOO_HOT)
        if any(elements[key].casualty and not elements[key].collected for key in body.unit.elements)
        if math.dist(body.at, spot(casevac)) <= 2 * casevac.movement * sit.turns_left
    ]
