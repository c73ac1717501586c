"""Interface landings and drops."""

import math
from itertools import combinations

import pytest

from rules.dirtside import orders
from rules.dirtside.design.spec import Delivery, Team
from rules.dirtside.equipment import Artillery, Mobility, Troops
from rules.dirtside.events.terrain import HazardPlaced
from rules.dirtside.orders import Drop, KeepAloft, Land, Landing, UnloadDropship
from rules.dirtside.pieces import Place
from rules.dirtside.scars import Danger, Hazard
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.report import Fate
from tests.rules.dirtside.drill import HULL, RIFLES, to, vehicle
from tests.rules.dirtside.game.gunnery import RESOLVE, Shoot
from tests.support.skirmish import BLUE, RED, box, unit

LANDED = vehicle(delivery=Delivery.INTERFACE)
PARAS, MARINES, LEVIES = (
    Team(troops, delivery=Delivery.DROP) for troops in (Troops.LINE, Troops.POWERED, Troops.MILITIA)
)
JEEP = vehicle(size=1, armour=1, delivery=Delivery.DROP)
WALKER = vehicle(Mobility.INFANTRY_WALKER, 1, 1, delivery=Delivery.DROP)
SITE = (30, 20)
DROP, ONTO_SITE = Drop("a", (23, 20)), (3, 3, 4)  # seven inches east


def opening(*designs, units="a", **terms):
    blue = [unit(key, *((design, None) for design in designs)) for key in units]
    game = Shoot(blue, [unit("x", (HULL, None))], idlers=False, deploy=False, **terms)
    game.do(RESOLVE)
    return game


def aloft(*designs, units="a", **terms):
    """Blue, all of it overhead, is to activate. Red's one tank stands at (70, 20)."""
    game = opening(*designs, units=units, **terms)
    for key in units:
        game.do(KeepAloft(key))
    game.do(orders.Deploy("x", (70, 20)))
    game.do(orders.ChooseFirst(BLUE))
    return game


def landers(units):
    return Land(tuple(Landing((key,), (30, 10 + 10 * n)) for n, key in enumerate(units)))


def fates(game, key="a"):
    return [game.elements[each].fate for each in game.units[key].elements]


@pytest.mark.rule("DS-10.11")
def test_all_landings_are_one_activation_and_landers_unload_at_once():
    game = aloft(LANDED, LANDED, units="ab")
    assert not {"a", "b"} & game.view(RED).units.keys()
    game.do(landers("ab"))
    assert [len(game.state.exposed(key)) for key in "ab"] == [2, 2]
    assert (game.units["a"].activated, game.asking) == (True, (RED, "activation"))
    assert game.told(RED)[-2:] == ["B comes out of its landing craft", "B deploys."]


@pytest.mark.rule("DS-10.11")
def test_each_dropship_takes_a_later_activation_to_unload():
    game = aloft(LANDED, units="abcd")
    game.do(Land((Landing(("a", "b"), SITE), Landing(("c", "d"), (30, 40)))))
    assert (game.state.in_view(BLUE), list(game.view(RED).units)) == ([], ["x"])
    assert game.told(RED)[-1] == "Dropship 2 of Blue lands."
    game.idle("x")
    assert game.refuses(orders.Activate("a"))[0] == "not_fielded"
    game.do(UnloadDropship("Dropship 1"))
    assert [each.key for each in game.state.in_view(BLUE)] == ["a1", "b1"]
    assert game.refuses(UnloadDropship("Dropship 1")) == ("bad_landing", "DS-10.11")
    assert game.units["c"].place is Place.ABOARD


@pytest.mark.rule("DS-10.11")
@pytest.mark.parametrize("loads", [[], [""], ["abcdef"], ["a", "a"], ["x"]])
def test_a_craft_carries_one_to_five_of_the_units_that_are_waiting(loads):
    order = Land(tuple(Landing(tuple(units), SITE) for units in loads))
    assert aloft(LANDED, units="abcdef").refuses(order) == ("bad_landing", "DS-10.11")


@pytest.mark.rule("DS-10.11")
def test_a_landing_keeps_twelve_inches_from_the_enemy_and_needs_ground():
    game = aloft(LANDED, terrain=[box(Terrain.OPEN_WATER, 0, 0, 30, 48)])
    assert game.refuses(Land((Landing(("a",), (58.1, 20)),))) == ("too_close", "DS-10.11")
    assert game.refuses(Land((Landing(("a",), (10, 20)),))) == ("no_room", "DS-10.11")
    game.do(Land((Landing(("a",), (58, 20)),)))
    assert game.elements["a1"].at == (58, 20)


@pytest.mark.rule("DS-10.11")
@pytest.mark.parametrize(("defences", "lost_on"), [("light", 6), ("heavy", 5)])
def test_an_opposed_landing_rolls_for_each_craft_and_loses_all_aboard(defences, lost_on):
    troops = Team(Troops.LINE, delivery=Delivery.INTERFACE)
    game = aloft(LANDED, troops, units="abc", options={"landing_defences": defences})
    game.do(Land((Landing(("a", "b"), SITE), Landing(("c",), (30, 40)))), lost_on, lost_on - 1)
    assert game.rolled == [Die.D6, Die.D6]
    assert fates(game, "a") == fates(game, "b") == [Fate.DESTROYED, Fate.LOST]
    assert (len(game.state.exposed("c")), game.state.dropships) == (2, {})
    assert "B1 goes down with the landing craft." in game.told(BLUE)


@pytest.mark.rule("DS-10.11")
def test_a_declared_landing_asks_only_who_is_too_close():
    game, order = aloft(LANDED, declared=True), Land((Landing(("a",)),))
    question = game.asks(order)
    assert question.field.label == 'Which of these are within 12" of landing site 1?'
    assert game.refuses(order, answers={question.key: ["x1"]})[0] == "too_close"
    game.do(order, answers={question.key: []})
    assert game.elements["a1"].exposed


@pytest.mark.rule("DS-10.12")
@pytest.mark.parametrize("orbit", [False, True])
@pytest.mark.parametrize(
    ("design", "from_the_air", "from_orbit"),
    [
        (PARAS, True, False),
        (MARINES, True, True),
        (JEEP, True, False),
        (WALKER, True, True),
        (LEVIES, False, False),
        (vehicle(size=2, armour=1, delivery=Delivery.DROP), False, False),
        (RIFLES, False, False),
    ],
)
def test_who_may_drop(design, from_the_air, from_orbit, orbit):
    options = {"drops_from_orbit": orbit}
    if from_orbit if orbit else from_the_air:
        game = aloft(design, options=options)
        assert game.refuses(landers("a"))[0] == "bad_landing"
        game.do(DROP, *ONTO_SITE)
        assert (game.rolled, game.elements["a1"].at) == ([Die.D12, Die.D6, Die.D6], SITE)
    else:
        assert opening(design, options=options).refuses(KeepAloft("a")) == (
            "not_equipped",
            "DS-10.12",
        )


@pytest.mark.rule("DS-10.12")
def test_a_unit_that_drifts_off_the_table_misses_the_battle():
    game = aloft(PARAS, PARAS)
    game.do(Drop("a", (30, 6)), 12, 3, 4)
    assert [each.fate for each in game.reported("a").elements] == [Fate.ASTRAY] * 2
    assert "A1 comes down far from the battle." in game.told()


@pytest.mark.rule("DS-10.12")
@pytest.mark.parametrize("aim", [(23, 20), (65, 0)])
def test_elements_come_down_on_the_table_at_least_four_inches_apart(aim):
    game = aloft(*[PARAS] * 6)
    game.do(Drop("a", aim), *ONTO_SITE)
    spots = [each.at for each in game.state.exposed("a")]
    assert min(math.dist(*pair) for pair in combinations(spots, 2)) == 4
    assert all(0 <= x <= 72 and 0 <= y <= 48 for x, y in spots)
    assert (len(spots), game.asking) == (6, (RED, "activation"))


@pytest.mark.rule("DS-10.12")
def test_they_must_close_up_before_anything_else():
    game = aloft(JEEP, JEEP)
    game.do(DROP, *ONTO_SITE)
    game.idle("x").begin("a")
    smoke = orders.MakeSmoke(("a1",))
    assert game.refuses(smoke) == ("scattered", "DS-10.12")
    assert game.refuses(to("a1", (36, 26)))[0] == "disorganised"
    game.do(to("a2", (29, 20)))
    game.do(smoke)
    game.end(6, 1)  # the next turn's initiative
    assert "A has closed up." in game.told()


@pytest.mark.rule("DS-10.12")
def test_dropped_mortars_answer_no_call_until_they_have_closed_up():
    mortar = vehicle(size=1, armour=1, artillery=Artillery.LIGHT, delivery=Delivery.DROP)
    game = aloft(mortar, mortar, units="ab")
    game.do(DROP, *ONTO_SITE)
    game.do(orders.StopForTurn())
    game.do(Drop("b", (23, 30)), *ONTO_SITE)
    game.begin("b").do(to("b2", (29, 30)))
    assert game.refuses(orders.CallFire("b1", "a", (60, 20))) == ("scattered", "DS-10.12")
    assert game.refused(orders.CallFire("b1", "a", (60, 20))).message.startswith("A is scattered")


@pytest.mark.rule("DS-11.6")
@pytest.mark.parametrize(
    ("design", "order", "scatter"),
    [(LANDED, Land((Landing(("a",), SITE),)), ()), (JEEP, DROP, ONTO_SITE)],
    ids=["landing", "drop"],
)
def test_to_come_down_in_a_minefield_is_to_enter_it(design, order, scatter):
    game = aloft(design)
    game._apply([HazardPlaced(Hazard("Minefield 1", SITE, Danger.MINES, RED))])
    game.do(order, *scatter, ("mobility", "green 3"))
    assert game.elements["a1"].immobilised


def dropped_into(terrain, *designs):
    return aloft(*designs, terrain=[box(terrain, 20, 10, 40, 30)])


@pytest.mark.rule("DS-10.13")
@pytest.mark.parametrize(
    ("terrain", "lost_on"),
    [
        (Terrain.LIGHT_WOODS, 5),
        (Terrain.DENSE_WOODS, 5),
        (Terrain.SWAMP, 5),
        (Terrain.MOUNTAIN, 5),
        (Terrain.URBAN, 4),
    ],
)
def test_each_element_rolls_in_bad_ground(terrain, lost_on):
    game = dropped_into(terrain, PARAS, MARINES)
    game.do(DROP, *ONTO_SITE, lost_on - 1, lost_on)
    assert fates(game) == [Fate.SURVIVED, Fate.LOST]
    assert [line.text for line in game.lines("DS-10.13")] == [
        "A1 lands safely.",
        "A2 is lost on landing.",
    ]


@pytest.mark.rule("DS-10.13")
def test_a_town_wrecks_every_vehicle_and_a_lost_leader_is_replaced():
    game = dropped_into(Terrain.URBAN, JEEP, WALKER, PARAS)
    game.do(DROP, *ONTO_SITE, 3, 3)
    assert fates(game) == [Fate.DESTROYED, Fate.DESTROYED, Fate.SURVIVED]
    assert game.reported("a").leader_lost


@pytest.mark.rule("DS-10.13")
def test_only_powered_troops_and_infantry_walkers_wade_out_of_open_water():
    game = dropped_into(Terrain.OPEN_WATER, MARINES, WALKER, PARAS, JEEP)
    game.do(DROP, *ONTO_SITE)
    assert fates(game) == [Fate.SURVIVED, Fate.SURVIVED, Fate.LOST, Fate.DESTROYED]
    game.idle("x").begin("a")
    game.do(to("a1", (29, 20)))
    game.do(to("a2", (27, 20)))
    assert [game.elements[key].at for key in ("a1", "a2")] == [(29, 20), (27, 20)]


@pytest.mark.rule("DS-10.13")
def test_the_marker_sets_the_losses_but_water_is_judged_for_each_element():
    terrain = [box(Terrain.SWAMP, 29, 19, 31, 21), box(Terrain.OPEN_WATER, 25, 19, 27, 21)]
    game = aloft(PARAS, PARAS, PARAS, terrain=terrain)
    game.do(DROP, *ONTO_SITE, 1, 5)
    assert fates(game) == [Fate.SURVIVED, Fate.LOST, Fate.LOST]
    assert "A2 comes down in open water, and is lost." in game.told()


@pytest.mark.rule("DS-10.12", "DS-10.13")
def test_a_declared_drop_says_where_the_marker_went_before_it_asks_about_it():
    game, answers, asked = aloft(MARINES, PARAS, declared=True), {}, []
    for answer in (True, "none of these", "open water"):
        question = game.asks(Drop("a"), *ONTO_SITE, answers=answers)
        answers[question.key] = answer
        asked.append(question.field.label)
    marker = "the drop marker (7\" toward 3 o'clock from the aim)"
    assert asked == [f"Is {marker} on the table?", f"What is {marker} in?", "What is A2 in?"]
    game.do(Drop("a"), *ONTO_SITE, answers=answers)
    assert fates(game) == [Fate.SURVIVED, Fate.LOST]
