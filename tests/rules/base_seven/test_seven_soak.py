"""Random forces on random ground, by random players, with random rulings."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.base_seven.design import AntiVehicle
from rules.base_seven.table.ground import ground_of
from rules.engine.setup import ObjectiveSetup, Posting
from rules.engine.troops import Confidence, Quality
from rules.scenarios.landscapes import Landscape, generate_battlefield
from tests.rules.base_seven.field import AIRCRAFT, APC, GUN, MBT, RIFLES, SUPPORT, setup_of, unit
from tests.support.conformance import Checked

LORRY = replace(APC, soft_skin=True, armour=0, carries=2, heavy_weapon=0, reduced_heavy_weapon=0)
HUNTER = replace(MBT, ablative=True, anti_vehicle=AntiVehicle.GOOD, movement=35)
PATTERNS = ([MBT], [HUNTER, MBT], [APC, RIFLES], [RIFLES, SUPPORT], [RIFLES], [LORRY])
HOUSE_RULES = ("go_go_go", "spare_advance", "field_repairs")


def random_unit(chance, key, first):
    designs = chance.choice(PATTERNS if first else (*PATTERNS, [GUN], [AIRCRAFT]))
    return unit(
        key,
        *designs * chance.randint(1, 4),
        damaged=[f"{key}{n}" for n in range(1, 9) if chance.random() < 0.15],
        quality=chance.choice(list(Quality)),
        confidence=chance.choices(list(Confidence), (1, 1, 1, 4, 4))[0],
        posting=Posting.RESERVE if not first and chance.random() < 0.2 else Posting.TABLE,
        munitions={"HE": 2} if designs[0].supports else {},
        out_of_ammunition=chance.random() < 0.1,
        out_of_fuel=chance.random() < 0.1,
    )


def random_setup(chance, declared):
    sides = {
        side: [random_unit(chance, f"{side}-{key}", key == "a") for key in "abcd"]
        for side in ("blue", "red", "green")[: chance.choice((2, 2, 3))]
    }
    options = {name: chance.random() < 0.5 for name in HOUSE_RULES}
    options["weather"] = chance.choice(("clear", "clear", "rain", "fog"))
    roles = {"red": {"defends": chance.random() < 0.3}}
    setup = setup_of(sides, turns=5, declared=declared, roles=roles, **options)
    field = generate_battlefield(chance.choice(list(Landscape)), str(chance.random()), 30, 24)
    scenario = replace(
        setup.scenario,
        battlefield=field,
        roles=tuple(replace(role, depth=None) for role in setup.scenario.roles),
        objectives=(ObjectiveSetup(name="Cross", at=(15, 12)),) * chance.randint(0, 1),
    )
    return replace(setup, scenario=scenario)


def check_state(state):
    ground = ground_of(state.scenario.battlefield)
    for each in state.elements.values():
        assert 0 <= each.health.capacity <= each.design.damage_capacity
        if each.present and each.carrier:
            carrier = state.elements[each.carrier]
            assert (carrier.present, each.at) == (True, None)
            assert len(state.riders(carrier.key)) <= carrier.design.carries
        elif each.present and state.table == "mapped" and state.units[each.unit].place == "table":
            assert state.scenario.battlefield.holds(each.at)
            assert ground.spot(each.at).passable
    for key, order in state.orders.items():
        assert not (state.units[key].suppressed and order in ("Advance", "Assault"))
    assert all(stores.markers >= 0 for stores in state.stores.values())


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.full) for n in range(3, 150))]
)
def test_any_battle_runs_to_a_sound_report(seed):
    chance = Random(seed)
    game = Checked(random_setup(chance, declared=seed % 3 == 2), seed)
    while not game.battle.over:
        if seed % 2 and chance.random() < 0.05:
            game.rule()
        else:
            game.step(by_computer=seed % 3 == 1 and chance.random() < 0.8)
        check_state(game.battle.state)
    game.check_replay()
    game.check_report()
