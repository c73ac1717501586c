"""The fall of shells and bombs: who is in the beaten zone, and what each munition does there."""

from collections.abc import Sequence

from msgspec import structs

from rules.dirtside import weapons
from rules.dirtside.equipment import Munition
from rules.dirtside.events.artillery import ImpactCleared, ShotFell
from rules.dirtside.events.terrain import HazardPlaced, MinesRemoved
from rules.dirtside.game import batteries, fires, hidden, shells, structures, terror, works
from rules.dirtside.game.damage import strike
from rules.dirtside.game.play import Play
from rules.dirtside.game.toll import Toll
from rules.dirtside.orders import Sheaf
from rules.dirtside.pieces import Element, Place
from rules.dirtside.procedures import Mission, Zone
from rules.dirtside.scars import Danger, Hazard
from rules.dirtside.state import State
from rules.engine.battlefield import Terrain
from rules.ww2 import shells as period_shells
from rules.ww2 import signals

# An off-table battery stands in a row, square to the line of fire, this far apart.
ROW_SPACING = 2
DFO_CHITS = 2
IMPACT = "the point of impact"


def falls_off_table(state: State, mission: Mission) -> bool:
    return mission.against is not None and state.units[mission.against].place is Place.OFF_TABLE


def drifts(state: State, mission: Mission) -> bool:
    orbital = state.units[mission.battery].place is Place.ORBIT
    return orbital or state.house_rules.all_shot_drifts or mission.laying is not None


def land(play: Play, mission: Mission) -> None:
    state, battery = play.state, play.state.units[mission.battery]
    guns = batteries.working_guns(state, mission.battery)
    if mission.against is None:
        play.emit(ImpactCleared(battery.side))
    toll = Toll(play, mission.battery)
    if falls_off_table(state, mission):
        caught = caught_in_row(state, mission)
        play.emit(ShotFell(mission.battery, len(caught)))
        strike_all(toll, guns, caught, mission.munition, converged=mission.sheaf is Sheaf.CONVERGED)
    elif _goes_astray(play, mission):
        play.emit(ShotFell(mission.battery, 0))
    else:
        beat(toll, guns, mission.zone, mission.munition, converged=mission.sheaf is Sheaf.CONVERGED)
    toll.settle()


def _goes_astray(play: Play, mission: Mission) -> bool:
    """Smoke or mines that drift off the table are lost. A blast may still reach onto it."""
    harmless = mission.munition in (Munition.SMOKE, Munition.MINES)
    return (
        harmless and drifts(play.state, mission) and not play.table.holds(IMPACT, mission.zone.at)
    )


def caught_in_row(state: State, mission: Mission) -> list[Element]:
    row = state.members(mission.against or "")
    reach = mission.zone.radius + (mission.zone.length / 2 if mission.sheaf is Sheaf.ACROSS else 0)
    middle = (len(row) - 1) // 2
    return [each for place, each in enumerate(row) if abs(place - middle) * ROW_SPACING <= reach]


def beat(
    toll: Toll, guns: Sequence[Element], zone: Zone, munition: Munition | None, *, converged: bool
) -> None:
    """On the table. For bombs, the aircraft stands in `guns` once for each load."""
    play, firer = toll.play, guns[0]
    if munition is Munition.SMOKE:
        fires.lay_smoke(play, zone.at, len(guns))
    elif munition is Munition.MINES:
        play.emit(
            HazardPlaced(Hazard(play.next_name("Minefield"), zone.at, Danger.MINES, firer.side))
        )
    elif munition is Munition.NUKE:
        zone = structs.replace(zone, radius=terror.OUTER)
        _turn_over_markers(play, zone)
        terror.nuke(toll, firer, zone.at)
    else:
        _turn_over_markers(play, zone)
        caught = play.table.beaten(
            zone, [each for each in play.state.in_view() if not each.airborne]
        )
        play.emit(ShotFell(firer.unit, len(caught)))
        strike_all(toll, guns, caught, munition, converged=converged)
        if munition in batteries.SHELLS:
            _strike_terrain(play, guns, zone, munition, converged=converged)
    if batteries.calibre(firer):
        if munition not in (None, Munition.SMOKE, Munition.MINES):
            _sweep_mines(play, zone)
            signals.shell_lines(play, zone)
        fires.ignite(play, IMPACT, zone.at)


def _turn_over_markers(play: Play, zone: Zone) -> None:
    markers = [marker for side in play.state.sides for marker in hidden.markers_of(play, side)]
    hidden.turn_over(play, play.table.markers_beaten(zone, markers))


def strike_all(
    toll: Toll,
    guns: Sequence[Element],
    caught: Sequence[Element],
    munition: Munition | None,
    *,
    converged: bool,
) -> None:
    """Each gun's draw stands alone. In an open sheaf only one gun's shells fall on any element."""
    for target in caught:
        toll.fired_on(target, bombarded=True)
        if munition is None:
            toll.mark(target)
    if munition is Munition.BIOCHEM:
        terror.biochem(toll, guns[0], caught)
    elif munition and (pieces := period_shells.pieces_of(guns)):
        tubes = period_shells.tubes_on_each(pieces, converged=converged)
        for number, target in enumerate(caught):
            for blow in period_shells.blows_on(target, tubes):
                if toll.play.state.elements[target.key].present:
                    strike(toll, guns[number % len(guns)], target.key, blow)
    elif munition:
        for number, target in enumerate(caught):
            for gun in guns if converged else [guns[number % len(guns)]]:
                shells.burst(
                    toll, gun, target.key, burst_of(gun, munition, team=target.team is not None)
                )


def burst_of(gun: Element, munition: Munition, *, team: bool) -> shells.Burst:
    if size := batteries.calibre(gun):
        count = weapons.shell_chits(size, team=team)
        return shells.Burst(
            munition, count, munition.value, "DS-9.8", (f"{size.capitalize()} artillery",)
        )
    return shells.Burst(munition, DFO_CHITS, f"{munition} bombs", "DS-10.4")


def _strike_terrain(
    play: Play, guns: Sequence[Element], zone: Zone, munition: Munition, *, converged: bool
) -> None:
    validity = weapons.shell_validity(munition, team=False, dug_in=False)
    for index, (name, middle) in structures.buildings(play.state).items():
        if validity and play.table.zone_covers(zone, name, middle):
            if pieces := period_shells.pieces_of(guns):
                tubes = period_shells.tubes_on_each(pieces, converged=converged)
                structures.strike_building(play, index, "HE", tubes, period_shells.HALVED_RED)
                continue
            for gun in guns if converged else guns[:1]:
                burst = burst_of(gun, munition, team=False)
                structures.strike_building(play, index, burst.cause, burst.count, validity)
    shelled = converged and munition is Munition.HEF and batteries.calibre(guns[0])
    if shelled and play.table.terrain_at(IMPACT, zone.at, fires.FLAMMABLE) is Terrain.URBAN:
        structures.rubble(play, zone.at)
        for unit in list(play.state.units.values()):
            if unit.known:
                works.occupy(
                    play,
                    unit.key,
                    [e for e in play.state.exposed(unit.key) if e.team and not e.dug_in],
                )


def _sweep_mines(play: Play, zone: Zone) -> None:
    for hazard in list(play.state.hazards.values()):
        if hazard.side and play.table.zone_covers(zone, hazard.name, hazard.at):
            play.emit(MinesRemoved(hazard.name, "is blown away by the shelling"))
