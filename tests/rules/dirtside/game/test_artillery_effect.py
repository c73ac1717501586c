"""What shells do where they fall, and fire from orbit."""

from fractions import Fraction
from math import comb, sqrt

import pytest

from rules.dirtside import orders
from rules.dirtside.design.spec import Team
from rules.dirtside.equipment import Artillery, Munition, Troops
from rules.dirtside.events.fire import ChitsDrawn
from rules.dirtside.game.dispatch import write_order
from rules.dirtside.odds import artillery_odds
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Command
from rules.engine.dice import Die, SeededDice
from rules.engine.report import Fate
from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality
from tests.rules.dirtside.drill import APC, DEFENCE, HULL, RIFLES, VTOL, abreast, vehicle
from tests.rules.dirtside.game.gunnery import (
    ACROSS,
    AIM,
    ALONG,
    CONVERGED,
    HEF,
    MAK,
    OBSERVER,
    RESOLVE,
    STEADY,
    Shoot,
    battery,
    blank,
    call,
)
from tests.support.skirmish import BLUE, RED, box, unit

LIGHT, MEDIUM, HEAVY, ROCKET = Artillery
TARGET = unit("x", (HULL, AIM))
ORBIT = {"posting": Posting.ORBIT}
SEEN = {"aim:eye": True}


def under(design, guns=1, calibre=LIGHT, terrain=(), **details):
    target = unit("x", (design, AIM), **details)
    return Shoot([OBSERVER, battery("g", guns, calibre)], [target], terrain=terrain)


def condition(element):
    marks = [mark for mark in ("damaged", "immobilised", "systems_down") if getattr(element, mark)]
    return marks if element.present else element.fate


@pytest.mark.rule("DS-9.4")
@pytest.mark.parametrize(
    ("sheaf", "inside", "outside"),
    [
        (CONVERGED, [(42, 20), (41.2, 21.6)], [(37.9, 20), (41.5, 21.5)]),
        (ALONG, [(46, 20), (36, 22)], [(33.9, 20), (40, 22.1), (45.5, 21.5)]),
        (ACROSS, [(40, 26), (42, 16)], [(40, 13.9), (42.1, 20), (41.5, 25.5)]),
    ],
)
def test_the_beaten_zone_of_three_guns_includes_its_boundary(sheaf, inside, outside):
    red = [unit("x", *((HULL, at) for at in inside + outside))]
    draws = 3 if sheaf is CONVERGED else 1
    game = Shoot([OBSERVER, battery(guns=3)], red).shell(call(MAK, sheaf), *[blank(1)] * 2 * draws)
    assert game.struck == ["x1"] * draws + ["x2"] * draws


@pytest.mark.rule("DS-9.4")
def test_shells_strike_friends_and_miss_what_is_flying():
    game = Shoot([OBSERVER, battery(), unit("a", (HULL, (41, 20)))], [unit("x", (VTOL, AIM))])
    game.shell(call(), ("red 3",))
    assert game.struck == ["a1"]
    assert game.reported("g").elements[0].kills == ()


@pytest.mark.rule("DS-9.4", "DS-4.11")
@pytest.mark.parametrize(("aim", "struck"), [(AIM, ["x1"]), ((42.1, 20), [])])
def test_shells_on_a_hidden_marker_turn_it_over_and_strike_the_unit(aim, struck):
    wood = box(Terrain.LIGHT_WOODS, 36, 16, 46, 24)
    game = Shoot(
        [OBSERVER, battery()], [TARGET], terrain=[wood], roles=DEFENCE, deploy=False, idlers=False
    )
    game.do(RESOLVE)
    game.do(orders.Deploy("x", AIM, hidden=True))
    game.do(orders.Deploy("eye", (5, 20)), 6, 1)
    game.do(orders.ChooseFirst(BLUE))
    game.lay(call(at=aim)).activate("g")
    game.do(RESOLVE, *[blank(1)] * len(struck), 6, 1)  # and the next turn's initiative
    assert (game.struck, "x" in game.view(BLUE).units) == (struck, bool(struck))


@pytest.mark.rule("DS-9.8")
@pytest.mark.parametrize(
    ("calibre", "on_vehicle", "on_team"),
    [(LIGHT, 1, 2), (MEDIUM, 2, 3), (HEAVY, 3, 4), (ROCKET, 3, 4)],
)
@pytest.mark.parametrize(("sheaf", "draws"), [(ALONG, 1), (CONVERGED, 3)])
def test_chits_by_calibre_and_draws_by_sheaf(calibre, on_vehicle, on_team, sheaf, draws):
    red = [unit("x", (HULL, AIM)), unit("y", (RIFLES, (41, 20)))]
    hands = [blank(on_vehicle)] * draws + [blank(on_team)] * draws
    game = Shoot([OBSERVER, battery("g", 3, calibre)], red).shell(call(HEF, sheaf), *hands, STEADY)
    assert game.struck == ["x1"] * draws + ["y1"] * draws


@pytest.mark.rule("DS-9.8")
@pytest.mark.parametrize("chits", [("red 1", "yellow 1", "red 2"), ("red 2", "red 2", "yellow 2")])
def test_the_draws_of_a_converged_sheaf_are_never_added(chits):
    game = under(HULL, 3).shell(call(), *((chit,) for chit in chits), STEADY)
    assert condition(game.elements["x1"]) == ["damaged"]
    last = game.lines("DS-9.8")[-1]
    assert last.text == "MAK from G3 on X1: damaged."
    assert last.reasons == (
        "Light artillery",
        "Strikes the top",
        "Counts red and yellow: 2 against armour 2",
    )


@pytest.mark.rule("DS-9.8")
@pytest.mark.parametrize(
    ("design", "chit", "result"),
    [
        (HULL, "red 1", []),
        (HULL, "red 3", Fate.KNOCKED_OUT),
        (HULL, "boom", Fate.DESTROYED),
        (HULL, "mobility", ["immobilised"]),
        (HULL, "systems down (target)", ["systems_down"]),
        (HULL, "systems down (firer)", []),
        (vehicle(open_top=True), "red 1", Fate.KNOCKED_OUT),
        (vehicle(armour=0), "red 1", Fate.KNOCKED_OUT),
    ],
)
def test_what_one_chit_does_to_the_top_of_a_vehicle(design, chit, result):
    game = under(design).shell(call(), (chit,))
    assert condition(game.elements["x1"]) == result
    assert condition(game.elements["g1"]) == []


@pytest.mark.rule("DS-9.8")
def test_no_more_is_drawn_for_a_wreck_and_its_passengers_share_its_fate():
    game = Shoot([OBSERVER, battery(guns=3)], [unit("x", (APC, AIM), (RIFLES, None))])
    game.shell(call(), ("boom",))
    assert (game.struck, game.elements["x2"].fate) == (["x1"], Fate.LOST)
    assert game.reported("g").elements[0].kills == ("x1", "x2")


@pytest.mark.rule("DS-9.8")
@pytest.mark.parametrize(
    ("troops", "kills"), [(Troops.MILITIA, 3), (Troops.LINE, 4), (Troops.POWERED, 5)]
)
def test_teams_die_on_their_kill_number_and_ignore_special_chits(troops, kills):
    short, enough = (("red 2", f"yellow {total - 2}", "boom") for total in (kills - 1, kills))
    assert under(Team(troops), 1, MEDIUM).shell(call(HEF), short, STEADY).elements["x1"].present
    assert not under(Team(troops), 1, MEDIUM).shell(call(HEF), enough).elements["x1"].present


@pytest.mark.rule("DS-9.9")
@pytest.mark.parametrize("place", ["open", "wood", "dug in"])
@pytest.mark.parametrize(
    ("munition", "design", "in_the_open", "dug_in"),
    [(HEF, RIFLES, 3, 1), (HEF, HULL, 2, None), (MAK, RIFLES, 2, None), (MAK, HULL, 3, 1)],
)
def test_the_colours_that_count_and_that_soft_cover_is_no_help(
    place, munition, design, in_the_open, dug_in
):
    """Red alone totals 1, yellow alone 2, and both 3."""
    team = design is RIFLES
    wood = [box(Terrain.LIGHT_WOODS, 39.5, 15, 50, 25)] * (place == "wood")
    target = design if team else vehicle(armour=5)
    game = under(target, 1, MEDIUM if team else HEAVY, wood, dug_in=place == "dug in")
    total = dug_in if place == "dug in" else in_the_open
    hands = [("red 1", "yellow 2", "green 3")] * (total is not None)
    game.shell(call(munition), *hands, *[STEADY] * team)
    assert [each.harm.total for each in game.happened(ChitsDrawn)] == [total] * len(hands)


@pytest.mark.rule("DS-9.10")
@pytest.mark.parametrize(
    ("design", "dice", "marked"),
    [
        (HULL, [blank(1)], False),
        (HULL, [("red 2",), STEADY], True),
        (HULL, [("red 3",), STEADY], True),
        (RIFLES, [blank(2), STEADY], True),
    ],
)
def test_one_element_in_the_zone_marks_infantry_but_vehicles_only_if_harmed(design, dice, marked):
    red = [unit("b", (design, (40, 23.5)), (design, (40, 21.5)))]
    game = Shoot([OBSERVER, battery()], red).shell(call(), *dice)
    assert (game.struck, game.units["b"].under_fire) == (["b2"], marked)


@pytest.mark.rule("DS-9.10", "DS-9.3")
@pytest.mark.parametrize(("score", "level"), [(3, Confidence.CONFIDENT), (2, Confidence.STEADY)])
def test_harassing_fire_marks_all_that_it_touches_and_only_infantry_test(score, level):
    red = [
        unit("x", (APC, AIM), (RIFLES, None)),
        unit("y", (RIFLES, (41, 20))),
        unit("z", (RIFLES, (43, 20))),
    ]
    game = Shoot([OBSERVER, battery()], red).shell(call(None, ACROSS), score)
    assert [game.units[key].under_fire for key in "xyz"] == [True, True, False]
    assert game.units["y"].confidence is level


@pytest.mark.rule("DS-9.3")
def test_harassing_fire_can_panic_green_troops():
    assert under(HULL, quality=Quality.GREEN).shell(call(None, ACROSS), 4).units["x"].panicked


@pytest.mark.rule("DS-9.10")
@pytest.mark.parametrize("munition", [Munition.SMOKE, Munition.MINES])
def test_smoke_and_mines_neither_mark_nor_frighten(munition):
    guns = battery(calibre=MEDIUM, munitions={munition.value: 1})
    game = Shoot([OBSERVER, guns], [unit("x", (RIFLES, AIM), quality=Quality.GREEN)])
    assert not game.shell(call(munition)).units["x"].under_fire
    assert len(game.state.clouds) + len(game.state.hazards) == 1


@pytest.mark.rule("DS-9.13")
@pytest.mark.parametrize(
    ("dice", "falls_on"),
    [
        ((3, 8, 1), (47, 20)),
        ((6, 7, 2), (40, 25)),
        ((12, 6, 3), (40, 17)),
        ((9, 4, 4), AIM),
        ((9, 1, 6), AIM),
    ],
)
def test_fire_from_orbit_drifts_by_a_d8_less_a_d6(dice, falls_on):
    x, y = falls_on
    red = [unit("x", (HULL, (x - 2, y)), (HULL, (x + 2, y)))]
    game = Shoot([OBSERVER, battery(**ORBIT)], red).shell(call(), *dice, blank(1), blank(1))
    assert (game.rolled[:3], game.struck) == ([Die.D12, Die.D8, Die.D6], ["x1", "x2"])


@pytest.mark.rule("DS-9.13")
def test_the_whole_of_an_open_sheaf_drifts_and_may_reach_back_onto_the_table():
    game = Shoot([OBSERVER, battery(guns=3, **ORBIT)], [unit("x", (HULL, (40, 3)))])
    game.shell(call(MAK, ACROSS, (40, 1)), 12, 5, 1, blank(1))
    assert game.struck == ["x1"]
    assert "The fire of G drifts 4\" toward 12 o'clock." in game.told(RED)


@pytest.mark.rule("DS-9.13")
def test_mines_that_drift_off_the_table_are_lost():
    game = Shoot([OBSERVER, battery(calibre=HEAVY, munitions={"mines": 1}, **ORBIT)])
    game.shell(call(Munition.MINES, at=(40, 1)), 12, 5, 1)
    assert (game.state.hazards, game.ready()) == ({}, {})


@pytest.mark.rule("DS-9.13")
def test_by_house_rule_all_shot_drifts():
    game = Shoot(
        [OBSERVER, battery(at=(4, 20))],
        [unit("x", (HULL, (47, 20)))],
        options={"all_shot_drifts": True},
    )
    game.lay().activate("g", 3, 8, 1, blank(1))
    assert game.struck == ["x1"]


@pytest.mark.rule("DS-9.13")
@pytest.mark.parametrize(("windows", "turns"), [(True, [1, 5, 9]), (False, list(range(1, 10)))])
def test_by_house_rule_a_ship_is_overhead_every_fourth_turn(windows, turns):
    game = Shoot([OBSERVER, battery(**ORBIT)], options={"orbit_windows": windows})
    for turn in range(1, 10):
        game.begin("eye")
        if turn in turns:
            game.do(call(), 1)
        else:
            assert game.refuses(call()) == ("no_window", "DS-9.13")
        game.next_turn()


@pytest.mark.rule("DS-9.8", "DS-9.13")
def test_on_a_declared_table_the_staff_roll_the_drift_and_the_players_measure():
    red = [unit("x", *abreast(HULL, 2, 40)), unit("v", (VTOL, AIM))]
    game = Shoot([OBSERVER, battery(**ORBIT)], red, declared=True, options={"fires": False})
    game.lay(answers=SEEN).activate("g")
    game.do(RESOLVE, 3, 8, 1)
    assert (game.asking, game.pending.staff) == ((BLUE, "beaten zone"), False)
    question = game.asks(RESOLVE)
    assert [each.value for each in question.field.options] == ["eye1", "west1", "x1", "x2", "east1"]
    game.do(RESOLVE, blank(1), answers={question.key: ["x2"]})
    assert game.struck == ["x2"]


@pytest.mark.rule("DS-9.13")
def test_on_a_declared_table_guns_on_it_show_their_drift_before_anyone_measures():
    game = Shoot([OBSERVER, battery(at=(4, 20))], declared=True, options={"all_shot_drifts": True})
    game.lay(answers=SEEN | {"laid:g": True}).activate("g", 3, 8, 1)
    assert game.told()[-1] == "The fire of G drifts 7\" toward 3 o'clock."
    assert game.asking == (BLUE, "beaten zone")


# Of the book's 119 chits: how many are worth 0, 1, 2 and 3 in red and in yellow.
REDS, YELLOWS, POT, BOOMS = (5, 20, 15, 10), (3, 10, 7, 5), 119, 5


def survives(colours, chits, top):
    """Counts the hands with no BOOM that total no more than the armour, by a polynomial."""
    worth = [sum(colour[value] for colour in colours) for value in (1, 2, 3)]
    ways = {(0, 0): 1}
    for value, held in enumerate([POT - BOOMS - sum(worth), *worth]):
        grown = {}
        for (drawn, total), count in ways.items():
            for taken in range(chits - drawn + 1):
                key = drawn + taken, total + taken * value
                grown[key] = grown.get(key, 0) + count * comb(held, taken)
        ways = grown
    safe = sum(count for (drawn, total), count in ways.items() if drawn == chits and total <= top)
    return Fraction(safe, comb(POT, chits))


@pytest.mark.rule("DS-9.8", "DS-9.9")
@pytest.mark.parametrize(("calibre", "chits"), [(LIGHT, 1), (MEDIUM, 2), (HEAVY, 3), (ROCKET, 3)])
@pytest.mark.parametrize(
    ("munition", "dug_in", "colours"),
    [(MAK, False, (REDS, YELLOWS)), (MAK, True, (REDS,)), (HEF, False, (YELLOWS,))],
)
def test_the_odds_of_a_kill_match_a_count_of_hands(calibre, chits, munition, dug_in, colours):
    for top in (0, 2, 4):
        for converged, draws in ((False, 1), (True, 3)):
            odds = artillery_odds(calibre, 3, munition, top, converged=converged, dug_in=dug_in)
            assert odds.knocked_out == 1 - survives(colours, chits, top) ** draws


@pytest.mark.rule("DS-9.8", "DS-9.9")
def test_the_odds_of_lesser_harm_count_only_survivors():
    """One MAK chit on armour 2: 20 of the 119 kill, 22 damage, 7 immobilise, 5 hit systems."""
    odds = artillery_odds(LIGHT, 3, MAK, 2, converged=True)
    expected = [Fraction(99**3 - (99 - chits) ** 3, POT**3) for chits in (22, 7, 5)]
    assert [odds.damaged, odds.immobilised, odds.systems_down] == expected
    assert artillery_odds(HEAVY, 3, HEF, 0, converged=True, dug_in=True).knocked_out == 0


@pytest.mark.rule("DS-9.8")
def test_the_odds_match_missions_fired_in_the_engine():
    red = [unit(f"t{n}-", (vehicle(armour=4), (39 + n / 5, 20))) for n in range(10)]
    game = Shoot([OBSERVER, battery("g", 2, MEDIUM)], red).lay()
    game.activate("g")
    fall, targets = Command("", BLUE, write_order(RESOLVE)), []
    for seed in range(100):
        after = game.state.fork()
        for event in game.ruleset.decide(game.state, fall, SeededDice(str(seed), 1)):
            event.apply(after)
        targets += [after.elements[f"t{n}-1"] for n in range(10)]
    odds = artillery_odds(MEDIUM, 2, MAK, 3, converged=True)
    seen = {
        "knocked_out": sum(not each.present for each in targets),
        "damaged": sum(each.present and each.damaged for each in targets),
        "immobilised": sum(each.present and each.immobilised for each in targets),
    }
    for outcome, count in seen.items():
        chance = float(getattr(odds, outcome))
        assert abs(count / 1000 - chance) < 3.5 * sqrt(chance * (1 - chance) / 1000), outcome
