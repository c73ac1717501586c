"""A twin of a battle, the same but for everything that one side may not know."""

import copy

from msgspec import structs

from rules.dirtside.design.spec import Team
from rules.dirtside.equipment import Munition, Troops
from rules.dirtside.scars import Danger


def twin_of(battle, side):
    """The battle with the secrets of the enemy of `side` changed."""
    twin = copy.copy(battle)
    twin.state = state = battle.state.fork()
    enemy = state.enemy_of(side)
    for unit in battle.state.units.values():
        if unit.side == enemy:
            _change_secrets(state, unit)
            if not unit.known:
                _disguise(state, unit)
    if state.ending is None:
        state.objectives = tuple(
            each if side in each.known_to else structs.replace(each, value=each.value % 3 + 1)
            for each in state.objectives
        )
    for name, hazard in battle.state.hazards.items():
        if hazard.side == enemy and not hazard.face_up:
            other = Danger.JUMPING_MINES if hazard.danger is Danger.DUMMY else Danger.DUMMY
            state.hazards[name] = structs.replace(hazard, danger=other)
    if mission := state.missions.get(enemy):
        other = Munition.MAK if mission.munition is Munition.HEF else Munition.HEF
        state.missions[enemy] = structs.replace(mission, munition=other)
    return twin


def _change_secrets(state, unit):
    secrets = state.secrets[unit.key]
    state.amend_secrets(
        unit.key,
        leaders=secrets.leaders[::-1],
        munitions={kind.value: secrets.munitions.get(kind, 0) + 1 for kind in Munition},
        ready={kind.value: secrets.ready.get(kind, 0) + 1 for kind in Munition},
        out_of_ammunition=not secrets.out_of_ammunition,
        out_of_fuel=not secrets.out_of_fuel,
    )


def _disguise(state, unit):
    state.amend_unit(unit.key, name="Impostors", leadership=unit.leadership % 3 + 1)
    for key in unit.elements:
        at = state.elements[key].at
        state.amend_element(
            key,
            name="Impostor",
            design=Team(Troops.MILITIA, cavalry=True),
            at=at and (at[0] * 0.9, at[1] * 0.9),
            modules_damaged=(),
            modules_lost=(),
        )


def unseen(state, viewer):
    """The keys and names of the units that a viewer has not seen, and of their elements."""
    units = [each for each in state.units.values() if not (each.known or each.side in viewer)]
    keys = [key for unit in units for key in (unit.key, *unit.elements)]
    return [f'"{key}"' for key in keys] + [unit.name for unit in units if not unit.detached_from]
