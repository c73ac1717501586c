"""The fall of shot: who is in the beaten zone, and what the shells do to them."""

from msgspec import structs

from rules.dirtside import weapons
from rules.dirtside.chits import Against, Draw
from rules.dirtside.equipment import Artillery, Munition
from rules.dirtside.events.artillery import ImpactCleared, ShotFell
from rules.dirtside.game import batteries, hidden
from rules.dirtside.game.damage import (
    Blow,
    Face,
    anti_personnel_draw,
    armour_of,
    standing_modules,
    strike,
)
from rules.dirtside.game.play import Play
from rules.dirtside.game.toll import Toll
from rules.dirtside.orders import Sheaf
from rules.dirtside.pieces import Element, Place
from rules.dirtside.procedures import Mission
from rules.dirtside.table.mapped import ZONE_RADIUS

# An off-table battery stands in a row, square to the line of fire, this far apart.
ROW_SPACING = 2


def sighted(play: Play, mission: Mission) -> Mission:
    """Settles who is in the zone while a player is still there to be asked."""
    guns = batteries.working_guns(play.state, mission.battery)
    zone = structs.replace(mission.zone, length=batteries.sheaf_length(mission.sheaf, len(guns)))
    mission = structs.replace(mission, zone=zone)
    return structs.replace(mission, caught=tuple(each.key for each in _caught(play, mission)))


def land(play: Play, mission: Mission) -> None:
    guns = batteries.working_guns(play.state, mission.battery)
    caught = [play.state.elements[key] for key in mission.caught]
    if mission.against is None:
        play.emit(ImpactCleared(play.state.units[mission.battery].side))
    play.emit(ShotFell(mission.battery, len(caught)))
    toll = Toll(play, mission.battery)
    for number, target in enumerate(caught):
        toll.fired_on(target, bombarded=True)
        if mission.munition is None:
            toll.mark(target)
            continue
        for gun in guns if mission.sheaf is Sheaf.CONVERGED else [guns[number % len(guns)]]:
            _shell(toll, gun, target.key, mission.munition)
    toll.settle()


def _caught(play: Play, mission: Mission) -> list[Element]:
    state = play.state
    if mission.against and state.units[mission.against].place is Place.OFF_TABLE:
        row = [element for element in state.members(mission.against) if element.carrier is None]
        along_row = mission.zone.length / 2 if mission.sheaf is Sheaf.ACROSS else 0
        middle = (len(row) - 1) // 2
        return [
            e for n, e in enumerate(row) if abs(n - middle) * ROW_SPACING <= ZONE_RADIUS + along_row
        ]
    if mission.against is None:
        markers = [marker for side in state.sides for marker in hidden.markers_of(play, side)]
        hidden.turn_over(play, play.table.markers_beaten(mission.zone, markers))
    return play.table.beaten(mission.zone, [e for e in state.in_view() if not e.airborne])


def _shell(toll: Toll, gun: Element, target_key: str, munition: Munition) -> None:
    """Each gun's draw stands alone, and a modular vehicle draws for each module."""
    state = toll.play.state
    target = state.elements[target_key]
    validity = weapons.shell_validity(munition, team=target.team is not None, dug_in=target.dug_in)
    if validity is None:
        return
    size = batteries.calibre(gun) or Artillery.LIGHT
    count = weapons.shell_chits(size, team=target.team is not None)
    reasons = (f"{size.capitalize()} artillery", *["Target dug in"] * target.dug_in)
    for module in standing_modules(target) or [None]:
        if not state.elements[target_key].present:
            return
        if vehicle := target.vehicle:
            face = Face.OPEN_TOP if vehicle.open_top else Face.TOP
            draw = Draw(count, validity, Against.ARMOUR, armour_of(vehicle, face, module))
            blow = Blow(draw, munition.value, "DS-9.8", (*reasons, f"Strikes the {face}"), module)
        else:
            blow = Blow(
                anti_personnel_draw(count, validity, target), munition.value, "DS-9.8", reasons
            )
        strike(toll, gun, target_key, blow)
