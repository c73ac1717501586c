"""Fire between battles, resolved as fire on an off-table unit is in a battle."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rules.dirtside.equipment import Grade, Munition
from rules.dirtside.events.fire import ChitsDrawn
from rules.dirtside.game import batteries
from rules.dirtside.game.artillery import RADAR_NEEDS
from rules.dirtside.game.bombardment import caught_in_row, strike_all
from rules.dirtside.game.play import Play
from rules.dirtside.game.toll import Toll
from rules.dirtside.lasting_damage import lasting_damage
from rules.dirtside.muster import muster
from rules.dirtside.orders import Sheaf
from rules.dirtside.procedures import Mission, Zone
from rules.dirtside.state import State
from rules.engine.battlefield import Edge
from rules.engine.dice import Dice
from rules.engine.gunnery import Hit, Salvo, Search, Troop
from rules.engine.setup import Posting, Role, Scenario, Setup, SideSetup
from rules.ww2.shells import pieces_of, reach

_REAR = Scenario(
    key="rear",
    title="Behind the lines",
    roles=(
        Role(key="firing side", name="Firer", baseline=Edge.WEST),
        Role(key="target side", name="Target", baseline=Edge.EAST),
    ),
)


class DirtsideGunnery:
    def shells(self, battery: Troop, *, at_infantry: bool) -> Sequence[str]:
        in_order = (Munition.HEF, Munition.MAK) if at_infantry else (Munition.MAK, Munition.HEF)
        held = [kind.value for kind in in_order if battery.unit.munitions.get(kind)]
        guns = batteries.working_guns(_rear(battery), battery.unit.key) if held else []
        # The mortars and rockets of WWII reach no further than across a table.
        return held if guns and not any(map(reach, pieces_of(guns))) else []

    def search(self, battery: Troop, missions: int) -> Search | None:
        radar = batteries.best_radar(_rear(battery), battery.unit.key)
        if radar is Grade.NONE:
            return None
        return Search(radar.die.shifted(missions > 1) or radar.die, RADAR_NEEDS)

    def bombard(self, salvo: Salvo, caught: Sequence[str], dice: Dice) -> Sequence[Hit]:
        return _fall(_play(salvo, dice), salvo, caught, converged=False)

    def counter_battery(self, salvo: Salvo, dice: Dice) -> Sequence[Hit]:
        play, firer, target = _play(salvo, dice), salvo.battery.unit.key, salvo.target.unit.key
        aim = Mission(firer, Munition(salvo.munition), Sheaf.CONVERGED, Zone(None), against=target)
        caught = [element.key for element in caught_in_row(play.state, aim)]
        return _fall(play, salvo, caught, converged=True)


def _rear(
    battery: Troop, target: Troop | None = None, options: Mapping[str, Any] | None = None
) -> State:
    sides = tuple(
        SideSetup(
            key=role.key,
            name=role.name,
            role=role.key,
            units=(replace(troop.unit, posting=Posting.OFF_TABLE),) if troop else (),
        )
        for role, troop in zip(_REAR.roles, (battery, target), strict=True)
    )
    setup = Setup(
        ruleset="dirtside",
        scenario=_REAR,
        sides=sides,
        designs={**battery.designs, **(target.designs if target else {})},
        # With no enemy near, a crew that bails out climbs back in.
        options={**(options or {}), "abandoned_vehicles": False},
    )
    return muster(setup)


def _play(salvo: Salvo, dice: Dice) -> Play:
    state = _rear(salvo.battery, salvo.target, salvo.options)
    for element in salvo.target.unit.elements:
        state.amend_element(element.key, dug_in=salvo.target.dug_in)
    return Play(state, None, dice)


def _fall(play: Play, salvo: Salvo, caught: Sequence[str], *, converged: bool) -> list[Hit]:
    """The toll is never settled: nerves have days in which to recover."""
    elements, battery = play.state.elements, salvo.battery.unit.key
    guns = batteries.working_guns(play.state, battery)
    targets = [elements[key] for key in caught]
    strike_all(Toll(play, battery), guns, targets, Munition(salvo.munition), converged=converged)
    draws = [event for event in play.events if isinstance(event, ChitsDrawn)]
    return [
        Hit(
            key,
            lost=not elements[key].present,
            damage=lasting_damage(elements[key]),
            draws=tuple(", ".join(draw.chits) for draw in draws if draw.target == key),
        )
        for key in caught
    ]
