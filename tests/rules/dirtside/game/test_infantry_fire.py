"""Firefights, APSWs, APFCs, IAVRs, and fire between vehicles and infantry."""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Coating
from rules.dirtside.events.fire import ChitsDrawn
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.troops import Quality
from tests.rules.dirtside.game.firing_range import (
    BOOM,
    FIRER_DOWN,
    MOBILITY,
    POWERED,
    RED_AND_YELLOW,
    RED_ONLY,
    RIFLES,
    TANK,
    TARGET_DOWN,
    TRUCK,
    YELLOW_ONLY,
    Battle,
    at,
    blanks,
    counted,
    cover,
    duel,
    go,
    rank,
    scores,
    shot,
    tank,
    team,
    volley,
    why,
)
from tests.support.skirmish import unit

D4, D6, D8, D10, D12 = Die
FULL = 6  # an effectiveness roll on which everyone fires
COVERS = [
    pytest.param({}, RED_AND_YELLOW, id="open"),
    pytest.param({"terrain": [cover(4)]}, RED_ONLY, id="soft cover"),
    pytest.param({"terrain": [cover(4, Terrain.URBAN)]}, YELLOW_ONLY, id="town"),
    pytest.param({"x": {"dug_in": True}}, YELLOW_ONLY, id="dug in"),
    pytest.param({"x": {"dug_in": True}, "terrain": [cover(4)]}, YELLOW_ONLY, id="dug in a wood"),
]


def who_drew(battle):
    return [draw.by for draw in battle.happened(ChitsDrawn)]


def all_fire(count):
    return volley(*((f"a{n}", "rifles", "x1") for n in range(1, count + 1)))


@pytest.mark.rule("DS-8.1")
class TestFirefights:
    @pytest.mark.rule("DS-8.3")
    @pytest.mark.parametrize(
        ("firer", "weapon", "reach", "chits"),
        [
            (team(troops="militia"), "rifles", 4, 2),
            (RIFLES, "rifles", 6, 2),
            (POWERED, "rifles", 8, 3),
            (team("APSW", "militia"), "APSW", 12, 3),
            (team("APSW", "powered"), "APSW", 12, 3),
        ],
    )
    def test_reach_and_chits(self, firer, weapon, reach, chits):
        battle = duel(firer, RIFLES, reach)
        battle.do(shot(weapon), FULL, blanks(chits))
        assert battle.rolled == [D8, chits]
        beyond = duel(firer, RIFLES, reach + 0.1)
        assert why(beyond.refused(shot(weapon))) == ("out_of_range", "DS-8.1")

    @pytest.mark.parametrize("speciality", ["assault", "observer", "GMS", "LAD", "engineer"])
    def test_no_other_team_takes_part(self, speciality):
        battle = duel(team(speciality), RIFLES, 1)
        assert battle.refused(shot("rifles")).code == "no_such_weapon"

    @pytest.mark.rule("DS-8.3", "DS-8.12")
    def test_the_worked_example(self):
        blue = rank("a", 0, RIFLES, RIFLES, RIFLES, team("APSW"))
        battle = Battle([blue], [rank("x", 3, POWERED, POWERED, TANK)])
        order = volley(
            ("a1", "rifles", "x1"),
            ("a4", "APSW", "x1"),
            ("a2", "rifles", "x2"),
            ("a3", "IAVR", "x3"),
        )
        hands = (
            ["red 2", "green 1"],
            ["yellow 2", "yellow 3", "red 1"],
            ["green 3", "red 1"],
            ["yellow 3", "green 1"],
        )
        battle.do(order, FULL, *hands)
        assert [draw.harm.total for draw in battle.happened(ChitsDrawn)] == [2, 6, 1, 3]
        assert [battle.condition(f"x{n}") for n in (1, 2, 3)] == ["lost", "unharmed", "damaged"]
        first = battle.lines("DS-8.3")[0]
        assert counted(first) == [True, False]
        assert first.reasons == (
            "Target in the open",
            "Counts red and yellow: 2 against a kill number of 5",
        )


@pytest.mark.rule("DS-8.2")
class TestEffectiveness:
    @pytest.mark.parametrize(
        ("leadership", "score", "firing"),
        [
            (2, 1, 0),
            (2, 2, 2),
            (2, 3, 2),
            (2, 4, 4),
            (1, 1, 2),
            (1, 2, 4),
            (3, 2, 0),
            (3, 3, 2),
            (3, 5, 2),
            (3, 6, 4),
        ],
    )
    def test_leadership_brings_in_half_and_double_brings_in_all(self, leadership, score, firing):
        blue = rank("a", 0, *[RIFLES] * 4, leadership=leadership)
        battle = Battle([blue], [rank("x", 4, RIFLES)])
        battle.do(all_fire(4), score, *[blanks(2)] * firing)
        assert len(who_drew(battle)) == firing
        assert battle["x"].under_fire

    @pytest.mark.parametrize(
        ("quality", "die", "under_fire"),
        [(Quality.GREEN, D6, D4), (Quality.REGULAR, D8, D6), (Quality.VETERAN, D10, D8)],
    )
    def test_it_is_the_quality_die_and_a_step_down_under_fire(self, quality, die, under_fire):
        assert duel(RIFLES, RIFLES, 4, a={"quality": quality}).dice_for(shot("rifles")) == [die]
        battle = duel(RIFLES, RIFLES, 4, x={"quality": quality})
        keeps_its_head = [6] * (quality is Quality.GREEN)
        battle.do(shot("rifles"), 1, *keeps_its_head)
        battle.hand_over("x")
        battle.do(shot("rifles", "x1", "a1"), 1)
        line = battle.lines("DS-8.2")[-2]
        assert scores(line) == {"Effectiveness": [(under_fire, 1)]}
        assert "Under Fire: down 1 die type" in line.reasons

    def test_half_is_rounded_up_and_the_apsw_is_among_them_though_it_is_listed_last(self):
        battle = Battle([rank("a", 0, RIFLES, RIFLES, team("APSW"))], [rank("x", 4, RIFLES)])
        order = volley(("a2", "rifles", "x1"), ("a1", "rifles", "x1"), ("a3", "APSW", "x1"))
        battle.do(order, 2, blanks(2), blanks(3))
        assert who_drew(battle) == ["a2", "a3"]

    def test_those_unable_to_fire_are_not_the_half_that_holds_back(self):
        placed = [(RIFLES, at(0)), (RIFLES, at(0, 1)), (RIFLES, at(-2)), (team("LAD"), at(0, 2))]
        battle = Battle([unit("a", *placed)], [rank("x", 5, RIFLES)])
        battle.do(all_fire(2), 2, blanks(2))
        assert who_drew(battle) == ["a1"]

    def test_those_able_to_fire_count_toward_the_half_though_they_were_given_no_target(self):
        battle = Battle([rank("a", 0, *[RIFLES] * 4)], [rank("x", 4, RIFLES)])
        battle.do(all_fire(2), 2, blanks(2), blanks(2))
        assert who_drew(battle) == ["a1", "a2"]

    def test_every_unit_fired_on_is_marked_even_by_wild_fire(self):
        battle = Battle(
            [rank("a", 0, RIFLES, RIFLES)], [rank("x", 4, RIFLES), rank("y", 5, RIFLES)]
        )
        battle.do(volley(("a1", "rifles", "x1"), ("a2", "rifles", "y1")), 1)
        assert (battle["x"].under_fire, battle["y"].under_fire) == (True, True)


@pytest.mark.rule("DS-8.3")
class TestCasualties:
    @pytest.mark.parametrize(("terms", "worth"), COVERS)
    def test_colours_go_by_cover(self, terms, worth):
        assert duel(RIFLES, RIFLES, 4, **terms).worth(shot("rifles"), FULL, chits=2) == worth

    @pytest.mark.parametrize(("troops", "kills"), [("militia", 3), ("line", 4), ("powered", 5)])
    def test_reaching_the_kill_number_removes_the_team(self, troops, kills):
        for total, condition in ((kills - 1, "unharmed"), (kills, "lost")):
            battle = duel(RIFLES, team("observer", troops), 4)
            battle.do(shot("rifles"), FULL, ["red 2", f"yellow {total - 2}"])
            assert battle.condition() == condition

    def test_draws_are_never_pooled(self):
        battle = Battle([rank("a", 0, RIFLES, RIFLES)], [rank("x", 4, RIFLES)])
        battle.do(all_fire(2), FULL, ["red 3", BOOM], ["red 3", MOBILITY])
        assert battle.condition() == "unharmed"


@pytest.mark.rule("DS-8.10")
class TestVehicleApsw:
    @pytest.mark.parametrize(("terms", "worth"), COVERS)
    def test_it_draws_three_with_no_roll_and_colours_go_by_cover(self, terms, worth):
        assert duel(TANK, RIFLES, 4, **terms).worth(shot("APSW"), chits=3) == worth

    def test_it_reaches_12_inches_all_round_even_from_a_damaged_vehicle(self):
        details = {"damage": ("damaged",), "facing": 270}
        battle = duel(TANK, RIFLES, 12, a=details)
        battle.do(shot("APSW"), blanks(3))
        assert battle["x"].under_fire
        assert duel(TANK, RIFLES, 12.1).refused(shot("APSW")).code == "out_of_range"

    def test_it_is_the_vehicles_one_action(self):
        battle = Battle([rank("a", 0, TANK)], [rank("x", 4, RIFLES, TANK)])
        order = volley(("a1", "APSW", "x1"), ("a1", "HKP/3", "x2"))
        assert battle.refused(order).code == "one_system"

    def test_it_fires_though_its_units_teams_are_ineffective(self):
        blue = unit("a", (TANK, at(0)), (RIFLES, at(0, 1)))
        battle = Battle([blue], [rank("x", 4, RIFLES)])
        battle.do(volley(("a2", "rifles", "x1"), ("a1", "APSW", "x1")), 1, blanks(3))
        assert who_drew(battle) == ["a1"]


BELTED = tank(apfc=True)
UNARMED = team("observer")


@pytest.mark.rule("DS-8.11")
class TestApfc:
    def test_it_draws_two_on_each_team_that_comes_within_an_inch(self):
        battle = Battle([unit("a", *[(UNARMED, at(0))] * 3)], [rank("x", 2, BELTED)])
        ends = {"a1": at(1), "a2": at(1.5), "a3": at(0.9)}
        move = orders.Move(tuple(orders.Route(key, (end,)) for key, end in ends.items()))
        battle.do(move)
        battle.do(orders.HoldFire(), ["red 3", "yellow 1"], ["red 3", "green 3"])
        assert [battle.condition(key) for key in ends] == ["lost", "unharmed", "unharmed"]
        assert len(battle.lines("DS-8.11")) == 2

    def test_it_fires_on_teams_that_the_vehicle_drives_past_once_each_without_running_out(self):
        battle = duel(BELTED, UNARMED, 4)
        for end in (8, 0, 8):
            battle.do(go("a1", at(end)), blanks(2))
            assert battle["x"].under_fire
            battle.next_turn()
        assert len(battle.lines("DS-8.11")) == 3

    def test_it_is_off_while_the_vehicles_systems_are_down(self):
        battle = duel(BELTED, UNARMED, 4)
        battle.state.amend_element("a1", systems_down=True)
        battle.do(go("a1", at(3)))
        assert not battle.happened(ChitsDrawn)

    def test_it_leaves_the_vehicle_its_action(self):
        battle = duel(BELTED, UNARMED, 4)
        battle.do(go("a1", at(3)), blanks(2))
        battle.do(shot("APSW"), blanks(3, "red 3", "red 1"))
        assert battle.condition() == "lost"

    @pytest.mark.parametrize(("terms", "worth"), COVERS)
    def test_colours_go_by_cover(self, terms, worth):
        assert duel(BELTED, UNARMED, 4, **terms).worth(go("a1", at(3)), chits=2) == worth

    @pytest.mark.parametrize(("escort", "fires"), [(2, False), (2.1, True)])
    def test_it_is_off_with_friendly_foot_within_two_inches(self, escort, fires):
        blue = [rank("a", 0, BELTED), unit("b", (RIFLES, at(3, escort)))]
        battle = Battle(blue, [rank("x", 4, UNARMED)])
        battle.do(go("a1", at(3)), *[blanks(2)] * fires)
        assert bool(battle.happened(ChitsDrawn)) == fires


@pytest.mark.rule("DS-8.12")
class TestIavr:
    def test_it_reaches_four_inches_and_draws_two_with_no_roll_to_hit(self):
        battle = duel(POWERED, TANK, 4)
        battle.do(shot("IAVR"), FULL, ["red 3", "yellow 1"])
        assert (battle.rolled, battle.condition()) == ([D8, 2], "knocked out")
        assert why(duel(RIFLES, TANK, 4.1).refused(shot("IAVR"))) == ("out_of_range", "DS-8.12")

    def test_it_needs_the_effectiveness_roll(self):
        battle = duel(RIFLES, TANK, 4)
        battle.do(shot("IAVR"), 1)
        assert not who_drew(battle)

    def test_it_is_in_place_of_the_teams_rifles(self):
        battle = Battle([rank("a", 0, RIFLES)], [rank("x", 3, TANK, RIFLES)])
        order = volley(("a1", "IAVR", "x1"), ("a1", "rifles", "x2"))
        assert battle.refused(order).code == "one_system"

    @pytest.mark.parametrize(
        ("coating", "apfc", "worth"),
        [
            (Coating.NONE, False, RED_AND_YELLOW),
            (Coating.ABLATIVE, False, RED_AND_YELLOW),
            (Coating.REACTIVE, False, RED_ONLY),
            (Coating.NONE, True, YELLOW_ONLY),
            (Coating.REACTIVE, True, YELLOW_ONLY),
        ],
    )
    def test_reactive_armour_and_apfcs_change_the_colours(self, coating, apfc, worth):
        battle = duel(RIFLES, tank(coating=coating, apfc=apfc), 4)
        assert battle.worth(shot("IAVR"), FULL, chits=2) == worth

    def test_an_apfc_that_is_off_for_its_own_infantry_is_no_help(self):
        battle = Battle([rank("a", 0, RIFLES)], [rank("x", 4, BELTED, RIFLES)])
        assert battle.worth(shot("IAVR"), FULL, chits=2) == RED_AND_YELLOW

    @pytest.mark.parametrize(
        ("hand", "condition"),
        [
            ([BOOM, FIRER_DOWN], "destroyed"),
            ([MOBILITY, TARGET_DOWN], "immobilised and systems down"),
            (["red 2", FIRER_DOWN], "damaged"),
        ],
    )
    def test_from_the_side_specials_count_and_the_firers_chit_is_a_blank(self, hand, condition):
        battle = duel(RIFLES, TANK, 4, x={"facing": 0})
        battle.do(shot("IAVR"), FULL, hand)
        assert (battle.condition("a1"), battle.condition()) == ("unharmed", condition)

    @pytest.mark.parametrize("firer", [team(iavrs=False), team("APSW")])
    def test_only_a_rifle_team_that_was_issued_them_has_any(self, firer):
        assert duel(firer, TANK, 4).refused(shot("IAVR")).code == "no_such_weapon"


@pytest.mark.rule("DS-8.13")
class TestGunsOnInfantry:
    @pytest.mark.parametrize(
        ("name", "reach", "chits", "worth"),
        [
            ("HEL/1", 36, 2, YELLOW_ONLY),
            ("HEL/5", 36, 2, YELLOW_ONLY),
            ("RFAC/1", 12, 2, YELLOW_ONLY),
            ("HVC/4", 27, 2, YELLOW_ONLY),
            ("MDC/5", 48, 2, YELLOW_ONLY),
            ("DFFG/1", 8, 3, RED_ONLY),
            ("DFFG/5", 24, 3, RED_ONLY),
            ("SLAM/3", 12, 3, YELLOW_ONLY),
            ("SLAM/5", 12, 5, YELLOW_ONLY),
        ],
    )
    def test_reach_chits_and_colours_with_no_roll_to_hit(self, name, reach, chits, worth):
        assert duel(tank(name), RIFLES, reach).worth(shot(name), chits=chits) == worth
        beyond = duel(tank(name), RIFLES, reach + 0.1)
        assert why(beyond.refused(shot(name))) == ("out_of_range", "DS-8.13")

    @pytest.mark.parametrize(
        ("name", "chits", "worth"), [("MDC/3", 2, YELLOW_ONLY), ("DFFG/3", 3, RED_ONLY)]
    )
    @pytest.mark.parametrize("terms", [{"terrain": [cover(4)]}, {"x": {"dug_in": True}}])
    def test_cover_and_close_range_change_nothing(self, name, chits, worth, terms):
        assert duel(tank(name), RIFLES, 4, **terms).worth(shot(name), chits=chits) == worth

    def test_the_kill_number_is_a_firefights_and_the_unit_is_marked(self):
        battle = Battle([rank("a", 0, tank("HVC/3"))], [rank("x", 10, RIFLES, RIFLES)])
        battle.do(shot("HVC/3"), ["yellow 2", "yellow 2"])
        assert (battle.condition(), battle["x"].under_fire) == ("lost", True)

    @pytest.mark.parametrize(("firer", "weapon"), [(TANK, "HKP/3"), (RIFLES, "IAVR")])
    def test_penetrators_and_iavrs_are_useless(self, firer, weapon):
        assert why(duel(firer, RIFLES, 3).refused(shot(weapon))) == ("not_on_infantry", "DS-8.13")


@pytest.mark.rule("DS-8.14")
class TestSmallArmsOnVehicles:
    @pytest.mark.parametrize(("firer", "weapon"), [(POWERED, "rifles"), (TANK, "APSW")])
    def test_armour_1_is_proof_even_from_behind(self, firer, weapon):
        battle = duel(firer, tank(armour=1), 4, x={"facing": 90})
        assert why(battle.refused(shot(weapon))) == ("armoured", "DS-8.14")

    @pytest.mark.parametrize(
        ("hand", "condition"),
        [
            (["red 0", "red 0"], "unharmed"),
            (["red 3", "yellow 1"], "unharmed"),
            (["red 3", "yellow 2"], "knocked out"),
            ([BOOM, "green 1"], "destroyed"),
            ([MOBILITY, TARGET_DOWN], "immobilised and systems down"),
        ],
    )
    def test_five_kills_a_softskin_and_specials_count(self, hand, condition):
        battle = duel(RIFLES, TRUCK, 4)
        battle.do(shot("rifles"), FULL, hand)
        assert battle.condition() == condition

    @pytest.mark.parametrize(("terms", "worth"), COVERS)
    def test_colours_go_by_cover(self, terms, worth):
        assert duel(TANK, TRUCK, 4, **terms).worth(shot("APSW"), chits=3) == worth

    def test_the_firers_chit_is_a_blank_for_an_apsw(self):
        battle = duel(TANK, TRUCK, 4)
        battle.do(shot("APSW"), ["red 3", "red 2", FIRER_DOWN])
        assert (battle.condition("a1"), battle.condition()) == ("unharmed", "knocked out")
