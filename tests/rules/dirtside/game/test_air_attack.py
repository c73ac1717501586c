"""A flight's pass: its guns, missiles and bombs, and landing."""

import pytest

from rules.dirtside import orders
from rules.dirtside.design.spec import Gun
from rules.dirtside.equipment import Grade, GunType, Mobility, Munition
from rules.dirtside.events.fire import ChitsDrawn, ShotRolled
from rules.dirtside.orders import Bombs, Shot
from rules.dirtside.pieces import Place
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.report import Fate
from rules.engine.troops import Confidence
from tests.rules.dirtside.drill import HULL, KILL, RIFLES, TANK, VTOL, fire, vehicle
from tests.rules.dirtside.game.gunnery import (
    AIM,
    HEF,
    MAK,
    RESOLVE,
    STEADY,
    Shoot,
    blank,
    flight,
    jet,
    run,
)
from tests.support.skirmish import BLUE, RED, box, unit

TARGET = unit("x", (HULL, AIM))
CANNON, MISSILES = Shot("f1", "MDC/2", "x1"), Shot("f1", "GMS/H", "x1")
AGREED = {"mass_destruction": True}


@pytest.mark.rule("DS-10.1", "DS-10.2")
def test_a_flight_is_unseen_until_it_comes_and_its_pass_is_one_activation():
    game = Shoot([flight(2)], [TARGET]).begin("f")
    game.do(run())
    assert "f" not in game.view(RED).units
    assert (game.pending.kind, game.pending.staff) == ("air support", True)
    game.do(RESOLVE)
    assert game.told(RED)[-2:] == [
        "F arrives over the field, on a bearing of 090.",
        "F1 and F2 are away, the pass complete.",
    ]
    assert (game.asking, game.state.exposed("f")) == ((RED, "activation"), [])
    assert game.idle("x").refuses(orders.Activate("f"))[0] == "activated"


@pytest.mark.rule("DS-10.1")
def test_aircraft_have_no_confidence_to_lose():
    game = Shoot([flight(confidence=Confidence.ROUTED)], [TARGET])
    assert game.fly(run(Bombs("f1", MAK)), blank(2)).struck == ["x1"]


@pytest.mark.rule("DS-10.2")
@pytest.mark.parametrize(
    "order",
    [
        run(CANNON, MISSILES),
        run(CANNON, Bombs("f1", MAK)),
        run(Bombs("f1", HEF), Bombs("f1", MAK)),
        run(CANNON, land=True),
        run(Shot("west1", "rifles", "x1")),
    ],
)
def test_each_craft_makes_one_attack_or_the_flight_lands(order):
    assert Shoot([flight()], [TARGET]).begin("f").refuses(order) == ("one_attack", "DS-10.2")


@pytest.mark.rule("DS-10.2")
def test_a_pass_takes_aerospace_craft_and_a_point_on_the_table():
    assert Shoot([unit("f", (VTOL, (9, 9)))]).begin("f").refuses(run())[0] == "no_aircraft"
    assert Shoot([flight()]).begin("f").refuses(run(at=(-1, 9))) == ("off_the_table", "DS-10.2")


@pytest.mark.rule("DS-10.2")
def test_a_landed_craft_is_a_ground_target():
    lake = box(Terrain.OPEN_WATER, 0, 0, 9, 9)
    game = Shoot([flight()], [unit("x", (TANK, AIM))], terrain=[lake]).begin("f")
    assert game.refuses(run(at=(5, 5), land=True)) == ("cannot_land", "DS-10.2")
    game.do(run(land=True))
    game.do(RESOLVE)
    game.end()
    game.begin("x").do(fire("x1", "f1"), *KILL)
    assert game.elements["f1"].fate is Fate.KNOCKED_OUT


@pytest.mark.rule("DS-10.2")
def test_a_transport_lands_its_troops_and_an_empty_one_takes_off_to_be_on_call_again():
    game = Shoot([unit("f", (jet(infantry=1), None), (RIFLES, None))]).fly(run(land=True))
    game.do(orders.Unload(("f2",)))
    assert game.elements["f2"].exposed
    game = Shoot([flight()]).fly(run(land=True))
    assert game.units["f"].place is Place.TABLE
    game.next_turn()
    assert game.fly(run()).units["f"].place is Place.AIRFIELD


@pytest.mark.rule("DS-10.3")
def test_guns_fire_dead_ahead_at_the_full_die_and_strike_the_top():
    game = Shoot([flight()], [TARGET]).begin("f")
    assert game.refuses(run(CANNON, at=(34, 21.1))) == ("out_of_arc", "DS-10.3")
    assert game.refuses(run(CANNON, heading=270)) == ("out_of_arc", "DS-10.3")
    game.do(run(CANNON))
    game.do(RESOLVE, 8, 1, ("red 3", "red 0"))
    assert game.rolled[0] is Die.D8  # basic fire control, at Close range
    assert game.elements["x1"].fate is Fate.KNOCKED_OUT
    assert game.reported("f").used_ammunition


@pytest.mark.rule("DS-10.3")
def test_a_vtols_chin_turret_covers_the_front_half():
    gunship = vehicle(Mobility.VTOL, guns=(Gun(GunType.HEL, 3),), fire_control=Grade.BASIC)
    red = [unit("x", (HULL, (30, 30)), (HULL, (29.5, 30)))]
    game = Shoot([unit("v", (gunship, (30, 20)))], red).begin("v")
    assert game.refuses(fire("v1", "x2"))[0] == "out_of_arc"
    game.do(fire("v1", "x1"), 1, 8)


@pytest.mark.rule("DS-10.3")
def test_missiles_cover_thirty_degrees_one_a_launcher_and_never_run_out():
    game = Shoot([flight()], [TARGET])
    for _ in range(4):
        assert game.begin("f").refuses(run(MISSILES, heading=106))[0] == "out_of_arc"
        game.do(run(MISSILES, heading=105))
        game.do(RESOLVE, 1, 4, 1, 4)
        assert len(game.happened(ShotRolled)) == 2
        game.next_turn()


@pytest.mark.rule("DS-10.3")
def test_there_is_no_air_to_air_fire():
    game = Shoot([flight()], [unit("x", (VTOL, AIM))]).begin("f")
    assert game.refuses(run(CANNON)) == ("air_to_air", "DS-10.3")


@pytest.mark.rule("DS-10.4")
@pytest.mark.parametrize("ahead", [4, 8])
def test_bombs_fall_four_to_eight_inches_ahead_and_reach_two(ahead):
    x = 34 + ahead
    red = [unit("x", (HULL, (x + 2, 20)), (HULL, (x, 22.1))), unit("v", (VTOL, (x, 20)))]
    game = Shoot([flight()], red).fly(run(Bombs("f1", MAK, ahead=ahead)), blank(2))
    assert game.struck == ["x1"]


@pytest.mark.rule("DS-10.4")
@pytest.mark.parametrize(
    ("order", "refusal"),
    [
        (run(Bombs("f1", MAK, ahead=3.9)), ("bad_aim", "DS-10.4")),
        (run(Bombs("f1", MAK, ahead=8.1)), ("bad_aim", "DS-10.4")),
        (run(Bombs("f1", MAK), at=(70, 20)), ("bad_aim", "DS-10.4")),
        (run(Bombs("f1", MAK, 3)), ("no_marker", "DS-10.4")),
        (run(Bombs("f1", HEF), Bombs("f2", HEF)), ("no_marker", "DS-10.4")),
        (run(Bombs("f1", Munition.SMOKE)), ("wrong_munition", "DS-9.2")),
        (run(Bombs("f1", Munition.NUKE)), ("not_agreed", "DS-9.2")),
    ],
)
def test_bombs_that_cannot_be_dropped(order, refusal):
    assert Shoot([flight(2, munitions={"HEF": 1, "MAK": 3})]).begin("f").refuses(order) == refusal


@pytest.mark.rule("DS-10.4")
@pytest.mark.parametrize(("munition", "on_vehicle", "on_team"), [(HEF, 0, 1), (MAK, 1, 0)])
def test_two_loads_draw_two_pairs_on_any_target_in_artillery_colours(munition, on_vehicle, on_team):
    red = [TARGET, unit("y", (RIFLES, (41, 20)))]
    game = Shoot([flight(munitions={munition.value: 2})], red)
    game.fly(run(Bombs("f1", munition, 2)), *[("red 1", "green 3")] * 4, STEADY)
    totals = [each.harm.total for each in game.happened(ChitsDrawn)]
    assert totals == [on_vehicle, on_vehicle, on_team, on_team]
    assert not game.elements["x1"].damaged  # two draws of 1 do not make the 2 of its top
    assert [game.units[key].under_fire for key in "xy"] == [False, True]
    assert f"F1 drops 2 loads of {munition}." in game.told(RED)


@pytest.mark.rule("DS-10.4")
def test_loads_are_spent_and_reported():
    game = Shoot([flight()]).fly(run(Bombs("f1", MAK)))
    assert "f" not in game.view(RED).secrets
    game.next_turn()
    assert game.begin("f").refuses(run(Bombs("f1", MAK)))[0] == "no_marker"
    assert game.refuses(orders.Reload())[0] == "no_guns"
    assert game.reported("f").munitions_spent == {"MAK": 1}


@pytest.mark.rule("DS-10.4")
def test_a_nuke_is_dropped_by_itself_and_spares_the_flight():
    game = Shoot([flight(2, munitions={"nuke": 2})], [TARGET], options=AGREED).begin("f")
    assert game.refuses(run(Bombs("f1", Munition.NUKE, 2)))[0] == "no_marker"
    game.do(run(Bombs("f1", Munition.NUKE)))
    game.do(RESOLVE, STEADY, STEADY)
    assert game.elements["x1"].fate is Fate.DESTROYED
    assert len(game.state.members("f")) == 2
    assert "F1 drops a nuke." in game.told()


@pytest.mark.rule("DS-10.4")
def test_each_load_of_biochem_counts_as_a_gun_of_an_open_sheaf():
    red = [unit("x", (RIFLES, (44, 20)), (RIFLES, (44.1, 20)))]
    game = Shoot([flight(munitions={"biochem": 2})], red, options=AGREED)
    game.fly(run(Bombs("f1", Munition.BIOCHEM, 2)), ("red 0",) * 3, *[STEADY] * 3)
    assert game.struck == ["x1"]


@pytest.mark.rule("DS-10.4")
def test_on_a_declared_table_each_crafts_bombs_are_measured_apart():
    red = [TARGET, unit("y", (HULL, AIM))]
    game = Shoot([flight(2)], red, declared=True)
    game.fly(run(Bombs("f1", MAK), Bombs("f2", MAK), at=None))  # no defences, so no questions
    for victim, hand in (("x1", ("red 3", "red 3")), ("y1", blank(2))):
        assert (game.asking, game.pending.staff) == ((BLUE, "air attack"), False)
        game.do(RESOLVE, hand, answers={game.asks(RESOLVE).key: [victim]})
        assert game.struck == [victim]
    assert game.asking == (RED, "activation")


@pytest.mark.rule("DS-10.3")
def test_a_declared_strafing_run_asks_for_range_and_cover():
    game = Shoot([flight()], [TARGET], declared=True).begin("f")
    order, answers, asked = run(CANNON, at=None), {}, []
    for _ in range(2):
        question = game.asks(order, answers=answers)
        answers[question.key] = question.field.default
        asked.append(question.field.label)
    assert asked == [
        "How far is X1 from F1?",
        "Where is X1, as F1 sees it?",
    ]
    game.do(order, answers=answers)
    game.do(RESOLVE)
    game.do(RESOLVE, 8, 1, ("red 3", "red 0"))
    assert not game.elements["x1"].present
