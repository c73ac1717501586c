"""Nuclear and biochemical weapons."""

from msgspec import structs

from rules.dirtside.chits import ALL, KILL_NUMBER, RED, RED_YELLOW, Against, Draw
from rules.dirtside.conditions import sealed
from rules.dirtside.equipment import Munition, Troops
from rules.dirtside.events.artillery import MassDestructionUsed
from rules.dirtside.events.terrain import GroundScarred
from rules.dirtside.game import shells, structures
from rules.dirtside.game.damage import Blow, kill, strike
from rules.dirtside.game.toll import Toll
from rules.dirtside.pieces import Element, Place
from rules.dirtside.procedures import Zone
from rules.dirtside.table.protocol import Elements
from rules.engine.battlefield import Terrain
from rules.engine.geometry import Point

GROUND_ZERO = "ground zero"
INNER, MIDDLE, OUTER = 2, 5, 9
RING_CHITS = {MIDDLE: 5, OUTER: 3}


def poison(
    toll: Toll, firer: Element | None, victim: Element, cause: str, *, first_use: bool
) -> None:
    """It is the crew who suffer, and they die as line infantry. Passengers draw for themselves."""
    if sealed(victim.design) or not toll.play.state.elements[victim.key].present:
        return
    number = KILL_NUMBER[victim.team.troops if victim.team else Troops.LINE]
    count, validity = (3, ALL) if first_use else (2, RED)
    why = "Nobody is ready for it" if first_use else "Troops have taken precautions"
    passengers = toll.play.state.passengers(victim.key)
    toll.fired_on(victim)
    strike(
        toll,
        firer,
        victim.key,
        Blow(Draw(count, validity, Against.TEAM, number), cause, "DS-11.21", (why,)),
    )
    for passenger in passengers:
        poison(toll, firer, passenger, cause, first_use=first_use)


def biochem(toll: Toll, firer: Element, caught: Elements) -> None:
    play = toll.play
    first_use = Munition.BIOCHEM not in play.state.terror_used
    play.emit(MassDestructionUsed(Munition.BIOCHEM))
    for victim in caught:
        toll.frighten(victim.unit, 0, "a biochemical attack")
        poison(toll, firer, victim, "Biochem", first_use=first_use)
    for unit in _on_table(toll) if first_use else ():
        own = play.state.units[unit].side == firer.side
        toll.frighten(unit, 1 if own else 3, "the first biochemical attack")


def nuke(toll: Toll, firer: Element, at: Point | None) -> None:
    play = toll.play
    first_use = Munition.NUKE not in play.state.terror_used
    play.emit(MassDestructionUsed(Munition.NUKE))
    outside = [
        element
        for element in play.state.in_view()
        if element.unit != firer.unit or not element.airborne
    ]
    for radius in (INNER, MIDDLE, OUTER):
        ring = play.table.around(GROUND_ZERO, at, outside, radius)
        outside = [element for element in outside if element not in ring]
        for victim in ring:
            _blast(toll, firer, play.state.elements[victim.key], radius)
    for unit in _on_table(toll):
        toll.frighten(unit, *_dread(toll, firer, unit, at, first_use=first_use))
    _flatten(toll, at)


def _blast(toll: Toll, firer: Element, victim: Element, radius: int) -> None:
    if not victim.present:
        return
    toll.fired_on(victim, bombarded=True)
    if radius == INNER or (radius == MIDDLE and victim.team):
        kill(toll, victim, firer.key, catastrophic=True, how=("perishes in the blast", "DS-11.19"))
        return
    validity = RED_YELLOW if radius == OUTER and victim.dug_in else ALL
    burst = shells.Burst(
        Munition.NUKE, RING_CHITS[radius], "Nuke", "DS-11.19", (f'Within {radius}"',)
    )
    shells.from_above(toll, firer, victim.key, burst, validity)


def _dread(
    toll: Toll, firer: Element, unit: str, at: Point | None, *, first_use: bool
) -> tuple[int, str]:
    play = toll.play
    if not first_use:
        return 1, "another nuclear blast"
    if play.state.units[unit].side == firer.side:
        return 2, "its own side's nuclear blast"
    # Asking about a hidden unit would name it.
    table = play.table if play.state.units[unit].known else play.table.assuming()
    if any(table.sees_aim(element, at) for element in play.state.exposed(unit)):
        return 4, "a nuclear blast in sight"
    return 2, "a nuclear blast"


def _flatten(toll: Toll, at: Point | None) -> None:
    play = toll.play
    for index, (name, middle) in structures.buildings(play.state).items():
        rings = (
            r
            for r in (INNER, MIDDLE, OUTER)
            if play.table.zone_covers(Zone(at, radius=r), name, middle)
        )
        radius = next(rings, None)
        if radius == INNER:
            structures.ruin(play, index, "DS-11.19")
        elif radius:
            structures.strike_building(play, index, "Nuke", RING_CHITS[radius], ALL)
    town = play.table.feature_at(GROUND_ZERO, at, Terrain.URBAN)
    if town is not None and town not in play.state.scars.ruined:
        structures.ruin(play, town, "DS-11.18")
    scars = structs.replace(play.state.scars, craters=(*play.state.scars.craters, at))
    what = 'The crater closes the ground for 2" around, and for 6" to all who are not sealed.'
    play.emit(GroundScarred(scars, what, "DS-11.19"))


def _on_table(toll: Toll) -> list[str]:
    """The units there that have a confidence to test."""
    state = toll.play.state
    units = (unit for unit in state.units.values() if unit.place is Place.TABLE)
    return [unit.key for unit in units if state.members(unit.key) and not unit.fearless]
