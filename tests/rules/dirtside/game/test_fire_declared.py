"""Fire, assault and transport on a real table, where the engine asks only what it must know."""

import pytest
from msgspec.structs import replace

from rules.dirtside import orders
from rules.dirtside.arms import armoury
from rules.dirtside.equipment import Grade, Mount
from rules.dirtside.pieces import Posture
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from tests.rules.dirtside.game.firing_range import (
    APC,
    BOOM,
    HIT,
    RIFLES,
    TANK,
    TRUCK,
    Battle,
    at,
    blanks,
    duel,
    fortress,
    gun,
    launcher,
    measured,
    rank,
    shot,
    tank,
    team,
    volley,
    vtol,
    why,
)
from tests.support.skirmish import RED, unit

D4, D6, D8, D10, D12 = Die
MEDIUM, LONG = 30, 42


def declared(firer, target, **terms):
    return duel(firer, target, declared=True, **terms)


@pytest.mark.rule("DS-7.2", "DS-7.3", "DS-7.4")
def test_the_worked_example_of_direct_fire():
    battle = declared(TANK, tank(size=4, armour=4))
    dice = (7, 2, 6, ["green 2", "yellow 3", "red 1"])
    asked = battle.declare(shot("HKP/3"), *dice, range=MEDIUM, aspect="front, in cover")
    assert asked == ["range", "aspect"]
    assert (battle.rolled, battle.condition()) == ([D8, D6, D6, 3], "damaged")


@pytest.mark.rule("DS-7.2")
def test_the_range_question_gives_the_guns_own_bands():
    question = declared(TANK, TANK).asks(shot("HKP/3"))
    labels = [option.label for option in question.field.options]
    assert labels[:3] == ['Close, to 18"', 'Medium, to 30"', 'Long, to 42"']
    assert labels[3:] == ["Out of range", "Out of sight"]


@pytest.mark.rule("DS-7.2")
@pytest.mark.parametrize(
    ("firer", "weapon", "target", "dice", "questions"),
    [
        (TANK, "HKP/3", TANK, (1, 1), "range aspect"),
        (TANK, "HKP/3", TRUCK, (*HIT, blanks(3)), "range cover"),
        (TANK, "HKP/3", vtol(), (*HIT, blanks(3)), "range"),
        (TANK, "HKP/3", fortress(), (1, 1), "range"),
        (tank(gun("HKP/3", Mount.FIXED)), "HKP/3", TANK, (1, 1), "range aspect"),
        (
            vtol(gun("HKP/3", Mount.FIXED)),
            "HKP/3",
            TANK,
            (*HIT, blanks(3)),
            "range cover",
        ),
        (launcher(), "GMS/L", TANK, (*HIT, blanks(3)), "range face"),
        (tank("MDC/3"), "MDC/3", RIFLES, (blanks(2),), "range"),
        (TANK, "APSW", RIFLES, (blanks(3),), "range cover"),
        (RIFLES, "rifles", RIFLES, (1,), "range"),
        (RIFLES, "IAVR", TANK, (8, blanks(2)), "range face"),
    ],
)
def test_a_shot_asks_only_for_facts_that_can_change_it(firer, weapon, target, dice, questions):
    assert declared(firer, target).declare(shot(weapon), *dice) == questions.split()


@pytest.mark.rule("DS-7.3")
def test_cover_is_not_asked_of_a_target_known_to_be_dug_in():
    battle = declared(TANK, TANK, x={"dug_in": True})
    assert battle.declare(shot("HKP/3"), 1, 1, 1) == ["range"]
    assert battle.rolled == [D10, D8, D10]


@pytest.mark.rule("DS-7.1")
def test_one_answer_can_serve_a_platoon():
    battle = Battle([rank("a", 0, *[TANK] * 3)], [rank("x", 9, *[TANK] * 3)], declared=True)
    order = volley(*((f"a{n}", "HKP/3", f"x{n}") for n in (1, 2, 3)))
    assert battle.declare(order, *[1] * 6, range=LONG) == ["range", "aspect"]
    assert battle.rolled == [D6, D8] * 3


@pytest.mark.rule("DS-7.2", "DS-3.6")
@pytest.mark.parametrize(
    ("facts", "code"),
    [
        ({"range": "out of range"}, "out_of_range"),
        ({"range": "out of sight"}, "no_sight"),
        ({"range": "out of arc"}, "out_of_arc"),
    ],
)
def test_a_declared_fact_can_refuse_the_shot(facts, code):
    battle = declared(tank(gun("HKP/3", Mount.FIXED)), TANK)
    with pytest.raises(Refused) as caught:
        battle.declare(shot("HKP/3"), **facts)
    assert caught.value.refusal.code == code


@pytest.mark.rule("DS-7.10")
@pytest.mark.parametrize(
    ("face", "condition"), [("front", "unharmed"), ("side or rear", "damaged")]
)
def test_the_declared_face_sets_the_armour(face, condition):
    battle = declared(TANK, TANK)
    battle.declare(shot("HKP/3"), *HIT, blanks(3, "red 2"), aspect=f"{face}, in the open")
    assert battle.condition() == condition


@pytest.mark.rule("DS-7.3")
@pytest.mark.parametrize(("across", "dice"), [(True, [D10, D8, D10]), (False, [D10, D8])])
def test_hull_down_counts_if_the_fire_is_declared_to_cross_the_crest(across, dice):
    battle = declared(TANK, TANK)
    assert battle.declare(orders.TakePosture(("a1",), Posture.HULL_DOWN)) == ["crest"]
    battle.hand_over("x")
    battle.declare(shot("HKP/3", "x1", "a1"), *[1] * len(dice), across=across)
    assert battle.rolled == dice


@pytest.mark.rule("DS-7.7")
def test_a_slam_hit_asks_who_is_in_the_danger_area():
    battle = Battle([rank("a", 0, tank("SLAM/3"))], [rank("x", 9, *[TANK] * 3)], declared=True)
    dice = (*HIT, blanks(3), 5, blanks(3, BOOM))
    battle.declare(shot("SLAM/3"), *dice, range=24, near=["x3"])
    assert [battle.condition(key) for key in ("x2", "x3")] == ["unharmed", "destroyed"]


@pytest.mark.rule("DS-7.9")
def test_area_defence_asks_whether_it_covers_the_target():
    red = [rank("x", 9, TANK), rank("y", 12, tank(ads=Grade.BASIC))]
    battle = Battle([rank("a", 0, launcher())], red, declared=True)
    battle.hand_over("y")
    battle.do(orders.SwitchSensors("y1"))
    battle.next_turn()
    launch = {"range:a:x": 36}
    question = battle.asks(shot("GMS/L"), answers=launch)
    assert question.field.label == 'Is X1 within 12" of Y1?'
    assert battle.dice_for(shot("GMS/L"), launch | {question.key: False}) == [D8, D4]
    battle.declare(shot("GMS/L"))
    assert battle.declare(orders.Intercept((0,)), 6, 1) == []


@pytest.mark.rule("DS-4.10")
def test_opportunity_fire_is_offered_and_measured_only_if_it_is_taken():
    battle = declared(TANK, TANK)
    assert battle.declare(measured("a1", 7)) == []
    assert (battle.pending.side, battle.pending.kind) == (RED, "opportunity fire")
    assert battle.declare(shot("HKP/3", "x1", "a1"), 1, 1, 1) == ["range"]
    assert battle.rolled == [D10, D8, D6]
    battle.declare(shot("HKP/3"), 1, 1)
    assert battle.rolled[0] == D8, "7 of 12 is over half a move"


@pytest.mark.rule("DS-7.12")
def test_a_pop_up_can_be_answered():
    battle = declared(vtol(), TANK)
    battle.declare(orders.PopUp())
    battle.declare(shot("HKP/3", "x1", "a1"), 1, 1, 1)
    assert battle.rolled == [D10, D8, D6]


@pytest.mark.rule("DS-8.3")
@pytest.mark.parametrize(
    ("where", "condition"),
    [("in the open", "lost"), ("in soft cover", "unharmed"), ("in a town", "lost")],
)
def test_a_firefight_counts_colours_by_the_declared_cover(where, condition):
    battle = declared(RIFLES, RIFLES)
    battle.declare(shot("rifles"), 8, ["yellow 3", "yellow 1"], cover=where)
    assert battle.condition() == condition


@pytest.mark.rule("DS-8.11")
def test_an_apfc_asks_which_teams_came_close():
    red = rank("x", 9, *[team("observer")] * 2)
    battle = Battle([rank("a", 0, tank(apfc=True))], [red], declared=True)
    battle.declare(measured("a1", 3), ["red 3", "red 1"], near=["x2"])
    assert [battle.condition(key) for key in ("x1", "x2")] == ["unharmed", "lost"]


def charged(*, contact):
    battle = declared(RIFLES, team("observer"))
    assert battle.declare(orders.Assault("x"), 8) == []
    assert battle.refused(measured("a1", 4.1)).code == "too_far"
    assert battle.declare(measured("a1", 4), contact=contact) == ["contact"]
    return battle


@pytest.mark.rule("DS-8.4", "DS-8.6")
def test_an_assault_asks_for_contact_and_for_cover_in_its_first_round():
    assert charged(contact=False).pending.kind == "activation"
    battle = charged(contact=True)
    for questions in (["cover", "cover"], []):
        battle.do(orders.Fight())
        assert battle.declare(orders.Fight(), blanks(2), blanks(2)) == questions


@pytest.mark.rule("DS-8.5")
def test_players_are_told_how_far_to_move_the_models_that_fall_back():
    battle = charged(contact=True)
    before = len(battle.account())
    battle.declare(orders.FallBack())
    told = " ".join(f"{line.text} {line.reasons}" for line in battle.account()[before:])
    assert '2"' in told
    assert "half" in told


@pytest.mark.rule("DS-8.15")
def test_loading_asks_for_contact_and_unloading_for_footing():
    battle = Battle([rank("a", 0, APC, RIFLES)], [rank("x", 9, RIFLES)], declared=True)
    load = orders.Load("a1", ("a2",))
    refusal = battle.refused(load, answers={battle.asks(load).key: False})
    assert why(refusal) == ("not_in_contact", "DS-8.15")
    assert battle.declare(load) == ["within"]
    battle.next_turn()
    assert battle.declare(orders.Unload(("a2",))) == ["footing"]
    assert battle["a2"].exposed


@pytest.mark.rule("DS-8.16")
@pytest.mark.parametrize(("footing", "condition"), [(True, "unharmed"), (False, "lost")])
def test_survivors_of_a_wreck_need_declared_ground_to_stand_on(footing, condition):
    red = unit("x", (APC, at(9)), (RIFLES, None))
    battle = Battle([rank("a", 0, TANK)], [red], declared=True)
    battle.declare(shot("HKP/3"), *HIT, blanks(3, "red 3"), 1, footing=footing)
    assert battle.condition("x2") == condition


@pytest.mark.rule("DS-3.6", "DS-7.2")
def test_out_of_arc_for_a_platoon_does_not_put_its_turrets_at_close_range():
    blue = rank("a", 0, tank(gun("HKP/3", Mount.FIXED)), TANK)
    battle = Battle([blue], [rank("x", 9, TANK)], declared=True)
    order = replace(volley(("a1", "HKP/3", "x1"), ("a2", "HKP/3", "x1")), as_able=True)
    answers = {"range:a:x": "out of arc", "aspect:x:a": "front, in the open"}
    question = battle.asks(order, answers=answers)
    assert question.field.label == "How far is X1 from A2?"
    assert battle.dice_for(order, answers | {question.key: 'long, to 42"'}) == [D6, D8]


@pytest.mark.rule("DS-3.6")
def test_a_fixed_gun_is_asked_its_arc_when_the_range_was_asked_for_a_turret():
    battle = declared(tank(gun("HKP/3"), gun("HKP/3", Mount.FIXED), size=5), TANK)
    weapon = next(name for name, arms in armoury(battle["a1"].design).items() if arms.fixed)
    question = battle.asks(shot(weapon), answers={"range:a:x": MEDIUM})
    assert question.field.label == "Is X1 in the front 30° of A1?"


@pytest.mark.rule("DS-7.7")
def test_who_is_in_the_danger_area_is_asked_once_though_the_first_salvo_kills_them():
    blue = rank("a", 0, tank("SLAM/3"), tank("SLAM/3"))
    battle = Battle([blue], [rank("x", 9, *[TANK] * 3)], declared=True)
    order = volley(("a1", "SLAM/3", "x1"), ("a2", "SLAM/3", "x1"))
    dice = (*HIT, blanks(3), 5, blanks(3, BOOM), *HIT, blanks(3))
    assert battle.declare(order, *dice, range=24, near=["x3"]).count("near") == 1
    assert battle.condition("x3") == "destroyed"
