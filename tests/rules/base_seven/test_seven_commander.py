"""The computer commander. benchmarks/base_seven.py has its longer trials."""

from collections import Counter

import pytest

from rules.commander.autoplay import fight, play_turn
from rules.commander.base_seven.situation import Situation
from rules.commander.trials import trial
from rules.engine.battlefield import Feature, Terrain
from rules.engine.doctrine import Boldness, Doctrine, Spending
from rules.engine.troops import Quality
from rules.scenarios import scenario_named
from tests.rules.base_seven.field import APC, GUN, MBT, RIFLES, RULES, Field, abreast, cm, unit

CLASH = scenario_named("base-seven-clash")
BLUE, RED = (side.key for side in CLASH.sides)
FAR = [unit("x", (RIFLES, 298, 2))]


def chosen(field, **doctrine):
    commander, due = RULES.commander("seed", Doctrine(**doctrine)), field.due
    return commander.choose(field.battle.view(frozenset({due.side})), due)


def obeyed(field):
    """The actions with which the commander carries out the order that has been revealed."""
    actions = []
    while field.state.activation:
        order = chosen(field)
        actions.append(order["action"])
        field.do(**order)
    return actions


@pytest.mark.parametrize(
    ("quality", "fire"),
    [
        (Quality.REGULAR, {("Heavy Weapon", "x"), ("Firefight", "y")}),
        (Quality.GREEN, {("Heavy Weapon", "y"), ("Firefight", "y")}),
    ],
)
def test_its_guns_take_the_tank_and_its_small_arms_the_squad_unless_it_is_green(quality, fire):
    red = [unit("x", (MBT, 70)), unit("y", (RIFLES, 20, 58))]
    field = Field([unit("a", (MBT, 20), quality=quality)], red).go("a", "Engage")
    order = chosen(field)
    field.do(order.pop("action"), *[1] * 5, **order)
    assert {(e.weapon, e.target) for e in field.events if e.type == "fired"} == fire


def test_fire_converges_on_the_formation_that_is_worn():
    red = [unit("x", (MBT, 70, 40)), unit("y", (MBT, 70, 60), (MBT, 70, 63), damaged=["y1", "y2"])]
    field = Field([unit("a", (MBT, 20))], red).go("a", "Engage")
    assert chosen(field) == {"action": "fire", "target": "y"}


def test_an_attacker_goes_in_strength_for_what_is_lightly_held():
    blue = [unit(key, (MBT, 150, 40 + 5 * n)) for n, key in enumerate("abcde")]
    objectives, roles = [("Fort", 230), ("Farm", 70)], {"red": {"defends": True}}
    field = Field(blue, [unit("x", *abreast(MBT, 4, 230))], objectives=objectives, roles=roles)
    goals = Situation(field.battle.view(frozenset({"blue"})), "blue", Doctrine()).goals
    assert Counter(goals.values()) == {tuple(cm(70)): 3, tuple(cm(230)): 2}


def test_squads_far_from_their_goal_walk_to_their_carriers_and_ride():
    blue = unit("a", (APC, 20), (APC, 20, 53), (RIFLES, 20, 56), (RIFLES, 20, 58.5))
    field = Field([blue], FAR, objectives=[("Mill", 120)]).go("a", "Advance", 10)
    assert obeyed(field) == ["move", "mount", "move", "end"]
    assert {field.state.elements[key].carrier for key in ("a3", "a4")} == {"a1", "a2"}
    assert field.x("a1") == pytest.approx(35, abs=1)  # half of 20 + 10


def test_it_goes_round_a_lake_to_an_objective():
    shore = ((45, 15), (70, 15), (70, 80), (45, 80))
    lake = Feature(Terrain.OPEN_WATER, tuple(tuple(cm(*each)) for each in shore))
    blue = unit("a", *abreast(APC, 2, 20))
    field = Field([blue], FAR, terrain=[lake], objectives=[("Mill", 100)])
    fight(field.battle, "lake", strict=True)
    assert field.state.objectives[0].holder == "blue"


def test_a_defender_keeps_its_sandbags_while_the_enemy_is_far_off():
    terms = {"objectives": [("Mill", 250)], "roles": {"red": {"defends": True}}}
    field = Field([unit("a", (RIFLES, 5))], [unit("x", (MBT, 230))], **terms)
    play_turn(field.battle, "post", {side: RULES.commander(side) for side in ("blue", "red")})
    assert (field.state.turn, field.x("x1"), field.state.elements["x1"].cover) == (2, 230, 3)


def test_the_commander_keeps_its_shells_if_told_to():
    blue = [unit("a", (RIFLES, 20)), unit("g", GUN, GUN, GUN, munitions={"HE": 1})]
    field = Field(blue, [unit("x", (MBT, 90))]).go("a", "Engage")
    assert chosen(field)["action"] == "call"
    assert chosen(field, ammunition=Spending.NONE)["action"] == "end"


def test_only_a_bold_commander_assaults_at_evens_and_never_with_a_spared_unit():
    field = Field([unit("a", (RIFLES, 60))], [unit("x", (RIFLES, 70))])
    doctrines = ({}, {"boldness": Boldness.BOLD}, {"boldness": Boldness.BOLD, "spared": ("a",)})
    orders = [chosen(field, **each)["orders"][0]["order"] for each in doctrines]
    assert orders == ["Advance", "Assault", "Advance"]


def test_the_commander_breaks_off_and_withdraws_as_its_doctrine_says():
    blue = unit("a", *abreast(APC, 2, 20), damaged=["a1"])
    field = Field([blue], [unit("x", (APC, 70))]).go("x", "Engage").do("fire", 10, target="a")
    field.do("allocate", 1, element="a1").orders()
    assert chosen(field, break_off_at=50) == {"action": "concede"}
    assert chosen(field, break_off_at=75, spared=("a",))["orders"][0]["order"] == "Fall-Back"


@pytest.mark.parametrize("battles", [1, pytest.param(20, marks=pytest.mark.full)])
def test_the_commander_beats_random_play_from_either_side(battles):
    results = Counter(
        trial(CLASH, str(seed), {foe: "random"}, strict=True)[0].report().winner == side
        for seed in range(battles)
        for side, foe in ((BLUE, RED), (RED, BLUE))
    )
    assert results[True] >= 0.9 * results.total()
