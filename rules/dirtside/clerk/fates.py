"""What can befall an element in one battle, by where it is and what the house rules allow."""

from rules.dirtside.design.organisation import damages
from rules.dirtside.design.profile import symbol
from rules.dirtside.design.spec import Delivery, Vehicle
from rules.dirtside.equipment import Mobility
from rules.dirtside.lasting_damage import DAMAGED
from rules.dirtside.pieces import Element, Place
from rules.dirtside.state import State
from rules.engine.clerk import ElementBlank
from rules.engine.report import Fate
from rules.ww2.tallies import tallies


def element_blank(state: State, element: Element) -> ElementBlank:
    unit, vehicle, mark = state.units[element.unit], element.vehicle, symbol(element.design)
    if unit.place is Place.ORBIT:
        return ElementBlank(mark, (Fate.SURVIVED,))
    carried = tallies(element.design.period, element.rockets_fired, element.bombs_dropped)
    if vehicle and _stays_aloft(vehicle):
        return ElementBlank(mark, (Fate.SURVIVED, Fate.DESTROYED), (DAMAGED,), tallies=carried)
    comes_on = unit.place is not Place.OFF_TABLE
    possible = {
        Fate.SURVIVED: True,
        Fate.KNOCKED_OUT: vehicle,
        Fate.DESTROYED: vehicle,
        Fate.LOST: not vehicle,
        Fate.ABANDONED: vehicle and _can_lose_crew(state, vehicle),
        # By routing with no way home, or as a truck that is caught without its escort.
        Fate.SURRENDERED: comes_on and (element.escorted or not unit.fearless),
        Fate.ASTRAY: comes_on and element.design.delivery is Delivery.DROP,
    }
    fates = tuple(fate for fate, can in possible.items() if can)
    harms = damages(element.design)
    return ElementBlank(mark, fates, harms, can_be_evacuated=not vehicle, tallies=carried)


def _stays_aloft(craft: Vehicle) -> bool:
    """It has nothing to land for, so only air defence and other aircraft can reach it."""
    carries = craft.infantry or craft.powered_infantry or craft.cargo or craft.carried_vehicles
    return craft.mobility is Mobility.AEROSPACE and not carries


def _can_lose_crew(state: State, vehicle: Vehicle) -> bool:
    """They bail out, or biochem or a poisonous plant kills them."""
    rules = state.house_rules
    bails_out = rules.abandoned_vehicles and vehicle.mobility is not Mobility.AEROSPACE
    poisoned = rules.mass_destruction or state.scenario.wildlife
    return bool(bails_out or poisoned) and not vehicle.cybertank
