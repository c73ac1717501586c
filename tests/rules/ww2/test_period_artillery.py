"""Radios, phone lines, the fall of shot, high explosive and paratroops, through real orders."""

import pytest
from msgspec.structs import replace

from rules.dirtside import orders
from rules.dirtside.equipment import Grade, Munition
from rules.dirtside.events.fire import ChitsDrawn
from rules.dirtside.events.signals import ShotRanged
from rules.dirtside.orders import Sheaf
from rules.dirtside.pieces import Place
from rules.engine.dice import Die
from rules.engine.gunnery import Salvo, Troop
from rules.engine.report import Fate
from rules.engine.setup import Posting
from rules.engine.troops import Quality
from rules.ww2.spec import Nation
from tests.rules.dirtside.game import firing_range as future
from tests.rules.dirtside.game.firing_range import at, blanks, rank, why
from tests.rules.ww2.period import HULK, PZ3, RIFLES, SHERMAN, SHIPPED, T34, TRUCK, battle
from tests.support.skirmish import BLUE, RED, ScriptedDice, Skirmish, unit

D4, D6, D8, D10, D12 = Die
OBSERVER, HEADQUARTERS = SHIPPED["Forward Observer"], SHIPPED["Company HQ"]
AIM = at(20)
HEARD = ON_AIM = 1


def guns(name="LVC/4", tubes=2, *, on_table=None, design=None, **details):
    piece = design or SHIPPED[f"Towed {name}"]
    placed = [(piece, on_table and (on_table[0], on_table[1] + n)) for n in range(tubes)]
    posting = Posting.TABLE if on_table else Posting.OFF_TABLE
    return unit("g", *placed, posting=posting, munitions={"HEF": 3}, **details)


def shoot(caller=OBSERVER, battery=None, targets=(), **terms):
    red = [unit("y", (HULK, (70, 2))), *([unit("x", *targets)] if targets else [])]
    return battle([rank("a", 0, caller), battery or guns()], red, **terms)


def call(aim=AIM, sheaf=Sheaf.CONVERGED):
    return orders.CallFire("a1", "g", aim, Munition.HEF, sheaf)


def mission(fight, *dice, aim=AIM, sheaf=Sheaf.CONVERGED):
    """A call that is heard, the enemy's activation, and the fall of shot."""
    fight.do(call(aim, sheaf), HEARD)
    fight.do(orders.End())
    fight.do(orders.Activate("y"))
    fight.do(orders.End())
    if fight["g"].place is Place.TABLE:
        return fight.do(orders.Activate("g"), *dice)
    fight.do(orders.Activate("g"))
    return fight.do(orders.Resolve(), *dice)


def needs(events):
    return next(each.needs for each in events if isinstance(each, ShotRanged))


def struck(events):
    return [(each.target, each.draw.count) for each in events if isinstance(each, ChitsDrawn)]


@pytest.mark.rule("WW-4")
@pytest.mark.parametrize(
    ("caller", "most"),
    [
        (SHERMAN, 2),
        (replace(SHERMAN, korea=True), 3),
        (replace(T34, command=True), 1),
        (replace(T34, command=True, korea=True, nation=Nation.NORTH_KOREAN), 2),
        (replace(HEADQUARTERS, nation=Nation.JAPANESE), 1),
        (HEADQUARTERS, 2),
        (SHIPPED["US Platoon HQ"], 2),
    ],
)
def test_a_radio_gets_through_on_a_low_roll(caller, most):
    for score in (most, most + 1):
        fight = shoot(caller)
        fight.do(call(), score)
        assert (fight.rolled, BLUE in fight.state.missions) == ([D6], score == most)


@pytest.mark.rule("WW-4")
@pytest.mark.parametrize("caller", [T34, RIFLES, SHIPPED["Platoon HQ"]])
def test_most_have_no_radio(caller):
    assert why(shoot(caller).refused(call())) == ("no_contact", "WW-4")


def wired(turns):
    """The observer stands 4" from his baseline."""
    fight = battle([unit("a", (OBSERVER, (4, 24))), guns()], [unit("y", (HULK, (70, 2)))])
    for _ in range(turns):
        fight.do(orders.LayLine("a1"))
        assert fight.refused(orders.LayLine("a1")).code == "has_acted"
        fight.next_turn()
    return fight


@pytest.mark.rule("WW-5")
@pytest.mark.parametrize(("turns", "score", "heard"), [(1, 3, False), (2, 5, True), (2, 6, False)])
def test_a_phone_line_works_once_it_reaches(turns, score, heard):
    fight = wired(turns)
    fight.do(call(), score)
    assert (BLUE in fight.state.missions) == heard
    assert why(shoot(RIFLES).refused(orders.LayLine("a1"))) == ("cannot_lay_line", "WW-5")
    assert shoot(SHIPPED["Engineer Squad"]).do(orders.LayLine("a1"))


@pytest.mark.rule("WW-5")
@pytest.mark.parametrize(
    ("aim", "rolls", "left"), [((1, 25), [2], 0), ((1, 25), [3], 4), ((1, 27), [], 4)]
)
def test_shelling_may_cut_the_whole_line(aim, rolls, left):
    fight = wired(2)
    mission(fight, ON_AIM, *rolls, aim=aim)
    assert fight["a1"].line_laid == left


@pytest.mark.rule("WW-13")
def test_the_worked_mission_falls_short_and_is_corrected():
    fight = shoot(targets=[(HULK, at(14)), (HULK, at(20))])
    events = mission(fight, 5, 1, 6, blanks(2))
    assert (needs(events), fight.rolled) == (4, [D10, D8, D10, 2])
    assert struck(events) == [("x1", 2)]
    assert '6" toward the guns' in fight.line("WW-13").text
    fight.next_turn()
    assert needs(mission(fight, 5, blanks(2))) == 5
    fight.next_turn()
    assert needs(mission(fight, 4, aim=at(30))) == 4


@pytest.mark.rule("WW-13")
@pytest.mark.parametrize(
    ("caller", "battery", "number", "dice"),
    [
        (SHERMAN, guns(quality=Quality.GREEN), 2, [D12, D8, D10]),
        (HEADQUARTERS, guns(quality=Quality.VETERAN), 3, [D8, D8, D10]),
        (replace(OBSERVER, conscripts=True), guns(), 3, [D10, D8, D10]),
        (SHERMAN, guns(on_table=at(2, 5)), 3, [D10, D8, D4]),
        (SHERMAN, guns("UR/2", on_table=at(2, 5)), 3, [D10, D8, D6]),
    ],
)
def test_who_calls_and_who_fires_set_the_dice(caller, battery, number, dice):
    fight = shoot(caller, battery)
    assert needs(mission(fight, 8, 1, 1)) == number
    assert fight.rolled == dice


@pytest.mark.rule("WW-13")
def test_a_miss_goes_clockwise_from_the_guns():
    """The guns are to the west, so a 3 is north."""
    fight = shoot(targets=[(HULK, at(20, -4)), (HULK, at(20, 4))])
    assert struck(mission(fight, 10, 3, 4, blanks(2))) == [("x1", 2)]


@pytest.mark.rule("WW-13")
def test_fire_plotted_before_the_battle_is_surer_and_secret():
    sides = [rank("a", 0, OBSERVER), guns()], [rank("x", 50, HULK)]
    opening = Skirmish(*sides, ruleset="ww2", deploy=False)
    while opening.pending.side != BLUE or opening.pending.staff:
        offers = opening.ruleset.offers(opening.state, opening.pending)
        order = orders.Resolve() if opening.pending.staff else orders.Deploy("x", (70, 24))
        opening.do(order if offers[-1].order["action"] != "ready" else orders.Ready())
    events = opening.do(orders.PlotFire("g", AIM))
    assert why(opening.refused(orders.PlotFire("g", at(5)))) == ("cannot_plot", "WW-13")
    assert not [line for line in opening.account(RED) if "plots" in line.text]
    for aim, number in ((AIM, 7), (at(25), 4)):
        fight = shoot()
        fight._apply(events)
        assert needs(mission(fight, ON_AIM, aim=aim)) == number


@pytest.mark.rule("WW-12")
@pytest.mark.parametrize(("size", "across"), [(1, 1.5), (2, 2), (3, 2.5), (4, 3), (5, 4)])
def test_each_lvc_has_its_blast(size, across):
    targets = [(HULK, at(20, across / 2 - 0.05)), (HULK, at(20, -across / 2 - 0.05))]
    fight = shoot(battery=guns(f"LVC/{size}", 1, on_table=at(5, 5)), targets=targets)
    assert struck(mission(fight, ON_AIM, blanks(1))) == [("x1", 1)]


@pytest.mark.rule("WW-12", "WW-14")
@pytest.mark.parametrize(
    ("target", "chits", "result"),
    [
        (TRUCK, ["red 1", "yellow 3"], "knocked out"),
        (TRUCK, ["red 0", "yellow 3"], "unharmed"),
        (PZ3, ["red 3", "red 0"], "unharmed"),
        (PZ3, ["red 3", "red 1"], "damaged"),
        (PZ3, ["red 3", "red 2"], "knocked out"),
        (RIFLES, ["red 2", "yellow 1"], "lost"),
        (RIFLES, ["red 2", "green 3"], "unharmed"),
    ],
)
def test_the_chits_of_all_tubes_are_totalled_on_the_top(target, chits, result):
    fight = shoot(targets=[(target, AIM)])
    mission(fight, ON_AIM, chits)
    assert fight.condition() == result


@pytest.mark.rule("WW-12", "WW-20")
def test_mortars_fire_only_indirectly_and_only_so_far():
    fight = battle([rank("a", 0, SHIPPED["Towed LVC/2"])], [rank("x", 5, HULK)])
    assert fight.refused(future.shot("LVC/2")).code == "no_such_weapon"
    assert shoot(battery=guns("LVC/1")).refused(call()).code == "out_of_range"
    fight = shoot(battery=guns("LVC/1", 1, on_table=at(0, 2)))
    assert why(fight.refused(call(at(18.2, 2)))) == ("out_of_range", "WW-20")
    fight.do(call(at(18, 2)), HEARD)


@pytest.mark.rule("WW-6", "WW-20")
@pytest.mark.parametrize(("inches", "caught"), [(18, []), (25, [("x1", 1)])])
def test_rockets_fire_missions_with_their_circle_every_other_turn(inches, caught):
    fight = shoot(battery=guns("UR/1", 1, on_table=at(0, 2)), targets=[(HULK, at(inches, 1.5))])
    assert struck(mission(fight, ON_AIM, *[blanks(1)] * len(caught), aim=at(inches))) == caught
    fight.next_turn()
    assert why(fight.refused(call())) == ("reloading", "WW-6")


@pytest.mark.rule("WW-14")
def test_nine_tubes_draw_nine_or_three_under_each_of_three_templates():
    targets = [(HULK, at(20, across)) for across in (-4, 0, 4, 6.5)]
    fight = shoot(battery=guns("LVC/5", 9), targets=targets)
    assert struck(mission(fight, ON_AIM, blanks(9))) == [("x2", 9)]
    fight = shoot(battery=guns("LVC/5", 9), targets=targets)
    events = mission(fight, ON_AIM, *[blanks(3)] * 3, sheaf=Sheaf.ACROSS)
    assert struck(events) == [("x1", 3), ("x2", 3), ("x3", 3)]
    fight = shoot(battery=guns("LVC/5", 9), targets=targets)
    events = mission(fight, 10, 7, 3, *[blanks(3)] * 3, sheaf=Sheaf.ACROSS)
    assert struck(events) == [("x2", 3), ("x3", 3), ("x4", 3)]


def test_the_caller_and_the_guns_each_follow_their_own_era():
    fight = shoot(future.team("observer"))
    fight.do(call(), 6)
    assert fight.rolled == [D12]
    assert fight.state.missions[BLUE].laying.needs == 4


def test_between_battles_heavy_guns_total_their_chits_and_mortars_cannot_reach():
    def troops(fight):
        units = {each.key: each for each in fight.setup.units}
        return [Troop(units[key], fight.setup.designs) for key in "gx"]

    fight = shoot(battery=guns(tubes=4), targets=[(TRUCK, AIM)])
    gunnery, (battery, target) = fight.ruleset.gunnery, troops(fight)
    assert gunnery.shells(battery, at_infantry=False) == ["HEF"]
    (hit,) = gunnery.bombard(
        Salvo(battery, target, "HEF"), ["x1"], ScriptedDice([blanks(2, "red 1")])
    )
    assert hit.lost
    mortars, _ = troops(shoot(battery=guns("LVC/2"), targets=[(TRUCK, AIM)]))
    assert not gunnery.shells(mortars, at_infantry=True)


@pytest.mark.rule("WW-9")
def test_each_squad_of_paratroops_rolls_for_itself():
    stick = rank("p", 0, *[SHIPPED["US Paratroop Squad"]] * 3)
    fight = battle([rank("a", 0, HULK), stick], [rank("x", 50, HULK)], first=None)
    for key in fight["p"].elements:
        fight.state.amend_element(key, placed=False, at=None)
    fight.state.amend_unit("p", place=Place.ALOFT)
    fight.do(orders.Drop("p", (30, 5)), 2, 3, 1, 4, 3, 3, 10)
    assert fight.rolled == [D10, D10, D8, D10, D10, D8, D10]
    assert [fight[key].at for key in ("p1", "p2")] == [(30, 5), (26, 5)]
    assert fight["p3"].fate is Fate.ASTRAY


def under_fire_from(enemy_at, name="LVC/4", *, radar=True):
    """Blue's two guns are to act, and Red's battery has just fired from one spot."""
    piece, sensor = SHIPPED[f"Towed {name}"], future.tank(cbr=Grade.BASIC)
    placed = [(piece, at(0)), (piece, at(0, 2)), *[(sensor, at(0, -2))] * radar]
    posting = Posting.TABLE if enemy_at else Posting.OFF_TABLE
    red = [unit("x", (SHIPPED["Towed LVC/4"], enemy_at), posting=posting), rank("y", 55, HULK)]
    fight = battle([unit("a", *placed, munitions={"HEF": 3})], red)
    fight.state.amend_unit("x", known=True, fired_mission_in=fight.state.turn, missions_from_spot=1)
    return fight


ANSWER = orders.CounterBattery("x", Munition.HEF, Sheaf.CONVERGED)


@pytest.mark.rule("DS-9.12")
def test_the_period_has_no_radar_and_so_no_counter_battery_fire():
    assert why(under_fire_from(at(30), radar=False).refused(ANSWER)) == ("no_radar", "DS-9.12")


@pytest.mark.rule("DS-9.12", "WW-13")
def test_guns_that_borrow_a_radar_still_roll_for_accuracy():
    fight = under_fire_from(at(30))
    fight.do(ANSWER)
    events = fight.do(orders.Resolve(), 6, 4, 1, 4)
    assert (fight.rolled, needs(events), struck(events)) == ([D6, D10, D8, D4], 3, [])
    fight = under_fire_from(at(30))
    fight.do(ANSWER)
    assert struck(fight.do(orders.Resolve(), 6, 3, blanks(2))) == [("x1", 2)]


@pytest.mark.rule("DS-9.12", "WW-20")
@pytest.mark.parametrize("name", ["LVC/2", "UR/5"])
def test_mortars_and_rockets_cannot_answer_a_battery_off_the_table(name):
    assert why(under_fire_from(None, name).refused(ANSWER)) == ("out_of_range", "WW-20")
    assert under_fire_from(None).do(ANSWER)


def test_laying_line_may_be_taken_back():
    fight = wired(0)
    assert fight.ruleset.referee.is_harmless(fight.do(orders.LayLine("a1")), ())
