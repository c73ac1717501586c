"""Zone and local air defence."""

import pytest

from rules.dirtside import orders
from rules.dirtside.design.spec import Gun, Team
from rules.dirtside.equipment import Grade, GunType, Mobility, Speciality, Troops
from rules.dirtside.orders import Bombs, HoldFire, Shot
from rules.dirtside.pieces import Mode
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.report import Fate
from rules.engine.troops import Confidence, Quality
from tests.rules.dirtside.drill import HULL, TANK, VTOL, abreast, fire, to, together, vehicle
from tests.rules.dirtside.game.gunnery import (
    AIM,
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
BOMB = run(Bombs("f1", MAK))
LAD = vehicle(lad=True)
FLAK = (RED, "air defence")
PRESSES_ON = 4  # over leadership 2, +1


def ads(grade=Grade.BASIC, count=1, at=(60, 30)):
    return unit("z", *abreast(vehicle(ads=grade), count, *at))


def alert(blue, *red, **terms):
    """Red's ADS have used their activation to switch on, and Blue is to activate."""
    game = Shoot([blue], red, **terms).idle("west").begin("z")
    for element in game.state.members("z"):
        game.do(orders.SwitchSensors(element.key))
    game.end()
    return game


def engage(**targets):
    return orders.Fire(tuple(Shot(gun, "air defence", craft) for gun, craft in targets.items()))


def guns_offered(game):
    return game.state.stack[-1].guns if game.asking == FLAK else ()


@pytest.mark.rule("DS-10.2", "DS-10.5")
def test_a_pass_meets_zone_then_local_defence_then_attacks_then_the_ads_yet_to_fire():
    game = alert(flight(), ads(count=2), unit("x", (LAD, AIM))).fly(BOMB)
    assert guns_offered(game) == ("z1", "z2")
    game.do(engage(z1="f1"), PRESSES_ON, 1, 8)
    assert guns_offered(game) == ("x1",)
    game.do(engage(x1="f1"), 1, 8, blank(2))
    assert (game.struck, guns_offered(game)) == (["x1"], ("z2",))
    game.do(engage(z2="f1"), 3, 3)  # no reaction test on the way out, and nothing left to abort
    assert game.told()[-2:] == ["Z2 engages F1: a near miss.", "F1 is away, the pass complete."]
    assert not game.units["x"].activated  # its local defence has cost it nothing


@pytest.mark.rule("DS-10.2")
def test_an_ads_that_held_fire_can_shoot_a_craft_down_as_it_leaves_unless_it_was_bombed():
    game = alert(flight(), ads(), TARGET).fly(BOMB)
    game.do(HoldFire(), blank(2))
    game.do(engage(z1="f1"), 6, 1, ("red 3", "red 3"))
    report = game.reported("f")
    assert (report.elements[0].fate, report.munitions_spent) == (Fate.DESTROYED, {"MAK": 1})
    game = alert(flight(), ads(at=AIM)).fly(BOMB)
    game.do(HoldFire(), ("red 3", "red 3"))
    assert game.asking == (RED, "activation")


@pytest.mark.rule("DS-10.5")
def test_zone_defence_leaves_the_unit_its_activation():
    game = alert(flight(), ads())
    game.next_turn()
    game.fly(run()).do(engage(z1="f1"), 1)
    assert not game.units["z"].activated


@pytest.mark.rule("DS-10.5", "DS-10.6")
def test_neither_point_defence_nor_an_ads_with_its_sensors_off_joins_in():
    red = [ads(), unit("x", (vehicle(pds=Grade.SUPERIOR), AIM))]
    assert Shoot([flight()], red).fly(BOMB, blank(2)).asking == (RED, "activation")


@pytest.mark.rule("DS-10.6")
@pytest.mark.parametrize(
    ("at", "wooded", "guns"),
    [((70, 38), False, ("z1",)), ((70, 38.1), False, ()), ((60, 30), True, ())],
)
def test_zone_defence_reaches_thirty_six_inches_from_any_point_of_a_path_in_sight(at, wooded, guns):
    wood = [box(Terrain.LIGHT_WOODS, 55, 25, 65, 35)] * wooded
    assert guns_offered(alert(flight(), ads(at=at), terrain=wood).fly(run(at=(2, 2)))) == guns


@pytest.mark.rule("DS-5.2", "DS-10.9")
@pytest.mark.parametrize(
    ("design", "confidence", "guns"),
    [
        (Team(Troops.LINE, Speciality.LAD), Confidence.BROKEN, ("x1",)),
        (Team(Troops.LINE, Speciality.LAD), Confidence.ROUTED, ()),
        (LAD, Confidence.ROUTED, ("x1",)),
    ],
)
def test_routed_armour_returns_an_aircrafts_fire_but_routed_infantry_do_not(
    design, confidence, guns
):
    game = Shoot([flight()], [unit("x", (design, AIM), confidence=confidence)])
    game.fly(BOMB, *([] if guns else [blank(2), STEADY]))
    assert guns_offered(game) == guns


@pytest.mark.rule("DS-5.2", "DS-10.6")
@pytest.mark.parametrize(("confidence", "guns"), [("broken", ("z1",)), ("routed", ())])
def test_a_routed_ads_keeps_no_watch(confidence, guns):
    game = alert(flight(), ads())
    game.state.amend_unit("z", confidence=Confidence(confidence))
    assert guns_offered(game.fly(run())) == guns


@pytest.mark.rule("DS-6.4", "DS-10.5")
@pytest.mark.parametrize(("evade", "guns"), [(False, ("z1",)), (True, ())])
def test_an_evading_unit_has_no_air_defence(evade, guns):
    skimmer = vehicle(Mobility.GRAV, ads=Grade.BASIC, lad=True)
    game = alert(flight(), unit("z", (skimmer, (55, 20))))
    game.next_turn(RED)
    game.begin("z").do(to("z1", AIM, evade=evade))
    game.end()
    game.fly(BOMB, *[blank(2)] * evade)
    assert guns_offered(game) == guns


@pytest.mark.rule("DS-6.6", "DS-10.9")
def test_a_wading_walker_has_no_air_defence():
    walker = vehicle(Mobility.COMBAT_WALKER, size=4, lad=True)
    lake = box(Terrain.OPEN_WATER, 38, 18, 42, 22)
    game = Shoot([flight()], [unit("x", (walker, (43, 20)))], terrain=[lake]).idle("west")
    game.begin("x").do(to("x1", AIM))
    game.end()
    assert game.fly(BOMB, blank(2)).struck == ["x1"]


@pytest.mark.rule("DS-10.6")
def test_each_ads_takes_one_craft():
    game = alert(flight(2), ads()).fly(run())
    both = orders.Fire((Shot("z1", "ADS", "f1"), Shot("z1", "ADS", "f2")))
    for order in (both, engage(east1="f1"), engage(z1="west1"), engage()):
        assert game.refuses(order) == ("bad_target", "DS-10.6")


@pytest.mark.rule("DS-10.6", "DS-10.1")
def test_every_pilot_tests_once_and_one_who_fails_leaves_unshot_with_his_bombs():
    game = alert(flight(2), ads(count=2), TARGET).fly(run(Bombs("f1", MAK), Bombs("f2", MAK)))
    game.do(engage(z1="f1", z2="f1"), 3, 4, blank(2))
    assert game.rolled == [Die.D8, Die.D8, 2]
    assert game.lines("DS-10.6")[1].text == "F1 is breaking off until next turn."
    assert "F2 drops 1 load of MAK." in game.told()
    assert game.ready("f") == {"HEF": 2, "MAK": 1}


@pytest.mark.rule("DS-10.7", "DS-10.1")
@pytest.mark.parametrize(
    ("quality", "dice"),
    [(Quality.GREEN, (8, 6, 4)), (Quality.REGULAR, (10, 8, 6)), (Quality.VETERAN, (12, 10, 8))],
)
@pytest.mark.parametrize("nerve", [1, 2, 3])
def test_the_pilots_die(quality, dice, nerve):
    game = alert(flight(quality=quality, leadership=nerve), ads()).fly(run())
    game.do(engage(z1="f1"), nerve + 2, 1, 2)
    assert game.rolled == [dice[1], Die.D6, dice[nerve - 1]]


@pytest.mark.rule("DS-10.7")
@pytest.mark.parametrize(
    ("grade", "die", "chits"),
    [(Grade.BASIC, 6, 2), (Grade.ENHANCED, 8, 3), (Grade.SUPERIOR, 10, 4)],
)
def test_the_dice_of_ads_and_ecm_and_that_special_chits_are_blanks(grade, die, chits):
    game = alert(flight(design=jet(ecm=grade)), ads(grade)).fly(run())
    hand = ("boom", "mobility", "systems down (target)", "systems down (firer)")[:chits]
    game.do(engage(z1="f1"), PRESSES_ON, 5, 4, 4, hand)
    assert game.rolled[1:] == [die, Die.D8, die, chits]
    report = game.reported("f").elements[0]
    assert (report.fate, report.damage, game.elements["z1"].systems_down) == (
        Fate.SURVIVED,
        (),
        False,
    )


@pytest.mark.rule("DS-10.7")
@pytest.mark.parametrize(
    ("pilot", "ecm", "bombs"), [(5, 1, True), (1, 5, True), (4, 1, False), (1, 4, False)]
)
def test_the_higher_of_pilot_and_ecm_counts_and_a_tie_aborts(pilot, ecm, bombs):
    game = alert(flight(design=jet(ecm=Grade.BASIC)), ads(), TARGET).fly(BOMB)
    game.do(engage(z1="f1"), PRESSES_ON, 4, pilot, ecm, *[blank(2)] * bombs)
    assert game.struck == ["x1"] * bombs


@pytest.mark.rule("DS-10.7")
def test_each_ads_rolls_by_itself_until_the_craft_is_gone():
    game = alert(flight(), ads(count=3), TARGET).fly(BOMB)
    game.do(engage(z1="f1", z2="f1", z3="f1"), PRESSES_ON, 1, 8, 4, 4)
    assert [line.text for line in game.lines("DS-10.7")] == [
        "Z1 engages F1: a miss.",
        "Z2 engages F1: a near miss.",
        "F1 is breaking off until next turn.",
    ]


def hit_for(total):
    game = alert(flight(), ads(), TARGET).fly(BOMB)
    game.do(engage(z1="f1"), PRESSES_ON, 6, 1, ("green 1", f"yellow {total - 1}"))
    game.next_turn()
    return game


@pytest.mark.rule("DS-10.8")
def test_under_its_armour_a_craft_aborts_unharmed_and_returns_next_turn():
    game = hit_for(2).fly(BOMB)
    game.do(HoldFire(), blank(2))
    assert game.struck == ["x1"]


@pytest.mark.rule("DS-10.8")
def test_at_its_armour_it_limps_home_damaged():
    game = hit_for(3)
    assert "F1 is limping home, out of the battle." in game.told(RED)
    assert game.begin("f").refuses(BOMB)[0] == "no_aircraft"
    report = game.reported("f")
    (craft,) = report.elements
    assert (craft.fate, craft.damage, craft.stranded) == (Fate.SURVIVED, ("damaged",), False)
    assert report.munitions_spent == {}


@pytest.mark.rule("DS-10.8")
def test_over_its_armour_it_is_shot_down():
    game = hit_for(4)
    assert "ADS from Z1 on F1: shot down." in game.told()
    assert game.reported("f").elements[0].fate is Fate.DESTROYED
    assert game.reported("z").elements[0].kills == ("f1",)


@pytest.mark.rule("DS-10.9")
@pytest.mark.parametrize(("weapons", "die"), [(1, 6), (2, 8), (3, 10), (4, 12), (5, 12)])
def test_local_defence_rolls_one_die_without_a_reaction_test_and_draws_two(weapons, die):
    teams = abreast(Team(Troops.LINE, Speciality.LAD), weapons, *AIM, gap=1)
    game = Shoot([flight()], [unit("x", *teams)]).fly(BOMB)
    game.do(engage(**dict.fromkeys(guns_offered(game), "f1")), 6, 1, ("green 2", "green 2"))
    assert game.rolled == [die, Die.D8, 2]
    assert not game.elements["f1"].present


@pytest.mark.rule("DS-10.9")
def test_only_the_attacked_unit_answers_and_only_within_twelve_inches():
    red = [unit("x", (LAD, AIM), (LAD, (40.1, 20))), unit("y", (LAD, (30, 22)))]
    game = Shoot([flight()], red).fly(run(Shot("f1", "GMS/H", "x2"), at=(28, 20)))
    assert guns_offered(game) == ("x1",)


@pytest.mark.rule("DS-10.9")
def test_each_weapon_picks_one_of_the_craft_that_attack_its_own_unit():
    red = [unit("x", (LAD, AIM), (LAD, (41, 20))), unit("y", (LAD, (44, 20)))]
    shots = (Shot(f"f{n}", "MDC/2", key) for n, key in enumerate(("x1", "x2", "y1"), start=1))
    game = Shoot([flight(3)], red).fly(run(*shots))
    assert game.refuses(engage(y1="f1")) == ("bad_target", "DS-10.9")
    assert game.refuses(engage(x1="f3")) == ("bad_target", "DS-10.9")
    game.do(engage(x1="f1", x2="f2", y1="f3"), *[2, 2] * 3)
    assert game.rolled == [Die.D6, Die.D8] * 3


@pytest.mark.rule("DS-10.9")
def test_two_units_under_one_bomb_each_roll_their_own_die():
    game = Shoot([flight()], [unit("x", (LAD, AIM)), unit("y", (LAD, (41, 20)))]).fly(BOMB)
    game.do(engage(x1="f1", y1="f1"), 1, 8, 2, 2)
    assert game.rolled == [Die.D6, Die.D8] * 2


@pytest.mark.rule("DS-10.9", "DS-10.2")
def test_any_local_weapon_in_range_may_fire_on_a_landing():
    game = Shoot([flight()], [unit("x", (LAD, AIM))]).fly(run(land=True))
    game.do(engage(x1="f1"), 2, 2)
    assert game.state.exposed("f") == []


@pytest.mark.rule("DS-10.6", "DS-10.9")
def test_a_declared_pass_asks_its_player_who_can_reach_it_before_the_staff_bring_it_in():
    game = alert(flight(), ads(count=2), unit("x", (LAD, AIM)), declared=True).begin("f")
    answers, asked = {}, []
    for answer in (["z2"], ["x1"], True):
        question = game.asks(BOMB, answers=answers)
        answers[question.key] = answer
        asked.append(question.field.label)
    assert asked == [
        'Which of these can see the flight path, within 36"?',
        'Which elements are in the beaten zone, within 2" of the point of impact?',
        'Is F1 within 12" of X1?',
    ]
    game.do(BOMB, answers=answers)
    game.do(RESOLVE)
    assert guns_offered(game) == ("z2",)
    game.do(HoldFire())
    assert guns_offered(game) == ("x1",)
    game.do(HoldFire())
    assert game.asking == (BLUE, "air attack")


GUNSHIP = vehicle(Mobility.VTOL, armour=2, guns=(Gun(GunType.HEL, 3),), fire_control=Grade.BASIC)
PAIR = ("v1", "v2")
CLIMB = orders.ChangeMode(PAIR, Mode.HIGH)


def climbing(count=1):
    game = alert(unit("v", *abreast(VTOL, 2, 30)), ads(count=count, at=(60, 20))).begin("v")
    game.do(CLIMB)
    return game


def modes(game):
    return {game.elements[key].mode for key in PAIR}


@pytest.mark.rule("DS-10.5")
def test_low_vtols_face_direct_fire_instead_and_high_ones_do_not():
    game = alert(unit("v", *abreast(VTOL, 2, 30)), ads(), unit("x", (TANK, AIM))).begin("v")
    assert game.asking == (BLUE, "orders")
    game.do(orders.ChangeMode(("v2",), Mode.HIGH))
    assert game.refuses(engage(z1="v1"))[0] == "bad_target"
    game.do(HoldFire())
    game.end()
    assert game.begin("x").refuses(fire("x1", "v2"))[0] == "flying_high"
    game.do(fire("x1", "v1"), 1, 8)


@pytest.mark.rule("DS-10.10")
def test_high_vtols_test_as_a_unit_and_face_each_ads_once_an_activation():
    game = climbing()
    game.do(engage(z1="v1"), PRESSES_ON, 1, 8)
    game.do(together(v1=(35, 20), v2=(35, 22)))
    assert (modes(game), game.asking) == ({Mode.HIGH}, (BLUE, "orders"))
    game.next_turn()
    assert game.begin("v").asking == FLAK


@pytest.mark.rule("DS-10.10")
@pytest.mark.parametrize("dice", [(3,), (PRESSES_ON, 2, 2), (PRESSES_ON, 6, 1, ("red 1", "red 0"))])
def test_an_abort_drives_them_all_low_and_costs_one_level(dice):
    game = climbing(2)
    game.do(engage(z1="v1", z2="v2"), *dice)
    assert (modes(game), game.units["v"].confidence) == ({Mode.LOW}, Confidence.STEADY)
    assert "V1 and V2 are driven down to low mode." in game.told()


@pytest.mark.rule("DS-10.10")
def test_a_damaged_vtol_takes_the_usual_marker_and_stays_in_the_battle():
    game = climbing()
    game.do(engage(z1="v2"), PRESSES_ON, 6, 1, ("red 1", "green 1"), STEADY)
    assert (game.elements["v2"].damaged, game.elements["v2"].exposed) == (True, True)
    assert (modes(game), game.units["v"].confidence) == ({Mode.LOW}, Confidence.STEADY)


@pytest.mark.rule("DS-10.10")
def test_they_stay_low_until_they_are_out_of_the_ads_reach():
    game = climbing()
    game.do(engage(z1="v1"), 3)
    game.next_turn()
    assert game.begin("v").refuses(CLIMB) == ("kept_low", "DS-10.10")
    game.do(together(v1=(23, 20), v2=(23, 22)))
    game.do(CLIMB)
    assert (modes(game), game.asking) == ({Mode.HIGH}, (BLUE, "orders"))
    assert not game.units["v"].kept_low


@pytest.mark.rule("DS-10.10", "DS-10.6")
def test_a_high_move_is_engaged_where_it_comes_in_range_and_ends_there_on_an_abort():
    game = alert(unit("v", (VTOL, (20, 20))), ads(at=(60, 20))).begin("v")
    game.do(orders.ChangeMode(("v1",), Mode.HIGH))
    game.do(to("v1", (30, 20)))
    game.do(engage(z1="v1"), 3)
    assert (game.elements["v1"].at, game.asking) == ((24, 20), (BLUE, "orders"))


@pytest.mark.rule("DS-10.9", "DS-10.10")
@pytest.mark.parametrize(("dice", "mode"), [((2, 2), Mode.LOW), ((1, 8, 1, 8), Mode.HIGH)])
def test_local_defence_meets_a_high_gunship_before_it_fires(dice, mode):
    game = Shoot([unit("v", (GUNSHIP, (30, 20)))], [unit("x", (LAD, AIM))]).begin("v")
    game.do(orders.ChangeMode(("v1",), Mode.HIGH))
    game.do(fire("v1", "x1"))
    game.do(engage(x1="v1"), *dice)
    assert game.elements["v1"].mode is mode


@pytest.mark.rule("DS-10.10")
def test_two_aborts_in_one_activation_cost_one_level():
    climb = orders.ChangeMode(("v1",), Mode.HIGH)
    game = alert(unit("v", (GUNSHIP, (20, 20))), ads(at=(60, 20)), unit("x", (LAD, (20, 25))))
    game.begin("v").do(climb)
    game.next_turn()
    game.begin("v").do(fire("v1", "x1", then_move=True))
    game.do(engage(x1="v1"), 2, 2)
    game.do(climb)
    game.do(to("v1", (30, 20)))
    game.do(engage(z1="v1"), 3)
    assert game.told().count("V1 is driven down to low mode.") == 2
    assert game.units["v"].confidence is Confidence.STEADY
