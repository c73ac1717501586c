"""Guided missiles, and the area defence, ECM and point defence that meet them."""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Coating, Grade
from rules.dirtside.events.fire import ChitsDrawn, ShotRolled
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.troops import Confidence
from tests.rules.dirtside.game.firing_range import (
    FIRER_DOWN,
    GREEN_ONLY,
    HIT,
    HULK,
    RED_AND_YELLOW,
    RED_ONLY,
    RIFLES,
    TANK,
    Battle,
    at,
    blanks,
    counted,
    cover,
    duel,
    go,
    gun,
    launcher,
    rank,
    scores,
    shot,
    tank,
    team,
    volley,
    vtol,
    why,
)
from tests.support.skirmish import BLUE, RED, box, unit

D4, D6, D8, D10, D12 = Die
GRADES = [(Grade.BASIC, D6), (Grade.ENHANCED, D8), (Grade.SUPERIOR, D10)]
LAUNCH = shot("GMS/L")
ADS = tank(ads=Grade.ENHANCED)


@pytest.mark.rule("DS-7.8")
class TestMissiles:
    @pytest.mark.parametrize(("name", "reach", "chits"), [("GMS/L", 36, 3), ("GMS/H", 48, 5)])
    def test_reach_and_chits(self, name, reach, chits):
        battle = duel(launcher(name), HULK, reach)
        assert battle.worth(shot(name), *HIT, chits=chits) == RED_AND_YELLOW
        beyond = duel(launcher(name), HULK, reach + 0.1)
        assert why(beyond.refused(shot(name))) == ("out_of_range", "DS-7.8")

    @pytest.mark.rule("DS-3.4")
    @pytest.mark.parametrize(
        ("coating", "worth"), [(Coating.REACTIVE, RED_ONLY), (Coating.ABLATIVE, RED_AND_YELLOW)]
    )
    def test_reactive_armour_leaves_only_red_and_an_apfc_is_no_help(self, coating, worth):
        battle = duel(launcher(), tank(coating=coating, apfc=True))
        assert battle.worth(LAUNCH, *HIT, chits=3) == worth

    @pytest.mark.parametrize(("grade", "die"), GRADES)
    def test_guidance_ecm_and_pds_each_give_a_die(self, grade, die):
        plain = launcher(guidance=grade, fire_control=Grade.NONE)
        assert duel(plain, TANK).dice_for(LAUNCH) == [die, D4]
        assert duel(launcher(), tank(ecm=grade)).dice_for(LAUNCH) == [D8, die]
        assert duel(launcher(), tank(pds=grade)).dice_for(LAUNCH) == [D8, D4, die]

    @pytest.mark.parametrize(
        ("rolls", "hits"), [((5, 4, 4), True), ((5, 5, 1), False), ((5, 1, 5), False)]
    )
    def test_the_missile_must_beat_both_ecm_and_pds(self, rolls, hits):
        battle = duel(launcher(), tank(ecm=Grade.BASIC, pds=Grade.SUPERIOR))
        battle.do(LAUNCH, *rolls, *[blanks(3)] * hits)
        assert bool(battle.happened(ChitsDrawn)) == hits
        assert battle.line("DS-7.8").reasons == (
            "Enhanced guidance: D8",
            "Basic ECM: D6",
            "Superior PDS: second D10",
        )

    def test_each_launcher_fires_one_missile_with_an_opposed_roll_of_its_own(self):
        assert duel(launcher(count=3), TANK).dice_for(LAUNCH) == [D8, D4] * 3

    def test_a_vehicles_missiles_all_go_to_one_target(self):
        battle = Battle([rank("a", 0, launcher(count=2))], [rank("x", 10, TANK, TANK)])
        order = volley(("a1", "GMS/L", "x1"), ("a1", "GMS/L", "x2"))
        assert battle.refused(order).code == "one_system"

    def test_stealth_cover_range_and_damage_change_no_die(self):
        target = tank(stealth=2)
        details = {"a": {"damage": ("damaged",)}, "x": {"dug_in": True}}
        battle = duel(launcher(), target, 36, terrain=[cover(36)], **details)
        assert battle.dice_for(LAUNCH) == [D8, D4]

    def test_a_launcher_fires_all_round_before_or_after_a_whole_move(self):
        after, before = duel(launcher(), TANK), duel(launcher(), TANK)
        after.unopposed(go("a1", at(0, 12)))
        assert after.dice_for(LAUNCH) == [D8, D4]
        before.do(LAUNCH, 1, 1)
        before.unopposed(go("a1", at(0, 12)))
        assert before["a1"].at == at(0, 12)

    def test_it_needs_a_line_of_sight(self):
        assert duel(launcher(), TANK, 20, terrain=[cover(5)]).refused(LAUNCH).code == "no_sight"

    @pytest.mark.rule("DS-7.10")
    @pytest.mark.parametrize(
        ("firer", "facing", "condition"),
        [
            (launcher(), 270, "unharmed"),
            (launcher(), 0, "damaged"),
            (vtol(launchers=launcher().launchers), 270, "damaged"),
        ],
    )
    def test_it_strikes_the_face_toward_the_launcher(self, firer, facing, condition):
        battle = duel(firer, TANK, x={"facing": facing})
        battle.do(LAUNCH, *HIT, blanks(3, "red 2"))
        assert battle.condition() == condition

    @pytest.mark.rule("DS-7.6")
    def test_the_firers_chit_downs_the_vehicle_but_missiles_already_launched_go_on(self):
        battle = duel(launcher(count=2), TANK)
        battle.do(LAUNCH, *HIT, ["red 3", "red 3", FIRER_DOWN], *HIT, blanks(3, "red 3"))
        assert (battle.condition("a1"), battle.condition()) == ("systems down", "damaged")

    @pytest.mark.rule("DS-8.2")
    def test_a_team_rolls_no_effectiveness_and_its_firers_chit_is_a_blank(self):
        battle = duel(team("GMS", guidance=Grade.SUPERIOR), TANK, 36)
        battle.do(LAUNCH, *HIT, ["red 3", "red 3", FIRER_DOWN])
        assert battle.rolled == [D10, D4, 3]
        assert (battle.condition("a1"), battle.condition()) == ("unharmed", "knocked out")
        assert counted(battle.line("DS-7.4")) == [True, True, False]

    @pytest.mark.rule("DS-8.13")
    def test_it_cannot_be_fired_at_infantry(self):
        assert why(duel(launcher(), RIFLES).refused(LAUNCH)) == ("not_on_infantry", "DS-8.13")


def defended(blue, *red, switch=("y1",), **terms):
    """Red's unit Y switched its sensors on last turn."""
    battle = Battle(blue, red, **terms)
    battle.hand_over("y")
    for key in switch:
        battle.do(orders.SwitchSensors(key))
    battle.next_turn()
    return battle


def umbrella(grade=Grade.ENHANCED, missiles=1, gap=12, firer=None, **terms):
    blue = [rank("a", 0, firer or launcher(guidance=Grade.BASIC, count=missiles))]
    ads = unit("y", (tank(ads=grade), at(20, gap)))
    return defended(blue, rank("x", 20, TANK), ads, **terms)


def engage(count):
    return orders.Intercept(tuple(range(count)))


@pytest.mark.rule("DS-7.9")
class TestAreaDefence:
    @pytest.mark.parametrize(
        ("grade", "dice"),
        [
            (Grade.BASIC, [D6, D4]),
            (Grade.ENHANCED, [D8, D6, D4]),
            (Grade.SUPERIOR, [D10, D8, D6, D4]),
        ],
    )
    def test_each_extra_missile_engaged_costs_a_step(self, grade, dice):
        battle = umbrella(grade, missiles=5)
        battle.do(LAUNCH)
        for count, die in enumerate(dice, start=1):
            assert battle.dice_for(engage(count)) == [die, D6] * count + [D6, D4] * 5
        assert why(battle.refused(engage(len(dice) + 1))) == ("below_d4", "DS-7.9")

    def test_it_goes_first_and_must_beat_the_missile_and_the_rest_face_ecm(self):
        battle = umbrella(missiles=2)
        battle.do(LAUNCH)
        assert (battle.pending.side, battle.pending.kind) == (RED, "area defence")
        battle.do(engage(2), 4, 3, 3, 3, *HIT, blanks(3, "red 3"))
        down, missed = battle.lines("DS-7.9")[-2:]
        assert ("shoots down" in down.text, "misses" in missed.text) == (True, True)
        assert scores(down) == {"ADS": [(D6, 4)], "Missile": [(D6, 3)]}
        assert {"Enhanced ADS: D8", "Engaging 2 missiles: down 1 die type"} <= set(down.reasons)
        assert battle.condition() == "damaged"

    def test_the_account_gives_the_missiles_target_and_the_reason_for_its_die(self):
        battle = umbrella()
        battle.do(LAUNCH)
        battle.do(engage(1), 4, 3)
        line = battle.line("DS-7.9")
        assert "X1" in line.text
        assert "Basic guidance: D6" in line.reasons

    def test_it_may_hold_its_fire(self):
        battle = umbrella()
        battle.do(LAUNCH)
        assert battle.dice_for(engage(0)) == [D6, D4]

    @pytest.mark.parametrize(
        "terms",
        [
            {"gap": 12.1},
            {"switch": ()},
            {"terrain": [box(Terrain.LIGHT_WOODS, 28, 28, 32, 32)]},
        ],
        ids=["beyond 12 inches", "sensors off", "out of sight"],
    )
    def test_otherwise_a_friend_is_not_covered(self, terms):
        assert umbrella(**terms).dice_for(LAUNCH) == [D6, D4]

    def test_it_covers_itself_with_nothing_to_measure(self):
        battle = umbrella(declared=True)
        at_a_friend = umbrella(declared=True).declare(LAUNCH)
        at_the_ads = battle.declare(shot("GMS/L", target="y1"))
        assert battle.pending.kind == "area defence"
        assert len(at_a_friend) - len(at_the_ads) == 2  # the ADS's range and sight of its friend

    def test_a_routed_crew_covers_nobody(self):
        battle = umbrella()
        battle.state.amend_unit("y", confidence=Confidence.ROUTED)
        assert battle.dice_for(LAUNCH) == [D6, D4]

    def test_its_player_is_offered_the_missiles_that_fly_at_any_one_target(self):
        blue = [rank("a", 0, launcher(count=2), launcher())]
        battle = defended(blue, rank("x", 20, TANK, TANK), unit("y", (ADS, at(22))))
        battle.do(volley(("a1", "GMS/L", "x1"), ("a2", "GMS/L", "x2")))
        (offer,) = (o for o in battle.ruleset.offers(battle.view(RED), battle.pending) if o.fields)
        choices = {each.label.split(" · ")[0]: each.value for each in offer.fields[0].options}
        assert choices == {
            "3 of 3": [0, 1, 2],
            "At X1: 2 of 3": [0, 1],
            "At X1: 1 of 3": [0],
            "At X2: 1 of 3": [2],
            "None": [],
        }

    def test_guns_are_not_intercepted(self):
        assert umbrella(firer=tank(gun("SLAM/3"))).dice_for(shot("SLAM/3")) == [D8, D8]

    def test_the_worked_example_covers_one_vehicle_and_not_the_other(self):
        red = unit("x", (TANK, at(20)), (TANK, at(20, -2))), unit("y", (ADS, at(20, 11)))
        battle = defended([rank("a", 0, launcher(), launcher())], *red)
        battle.do(volley(("a1", "GMS/L", "x1"), ("a2", "GMS/L", "x2")))
        for missiles in ((1,), (0, 0)):
            assert why(battle.refused(orders.Intercept(missiles))) == ("not_covered", "DS-7.9")
        battle.do(engage(1), 8, 1, 1, 1)
        assert [event.target for event in battle.happened(ShotRolled)] == ["x2"]

    def test_it_fires_once_at_a_units_whole_attack_and_again_at_the_next(self):
        blue = [rank("a", 0, launcher(), launcher()), rank("b", 2, launcher())]
        battle = defended(blue, rank("x", 20, TANK, TANK), unit("y", (ADS, at(22))))
        battle.do(volley(("a1", "GMS/L", "x1"), ("a2", "GMS/L", "x2")))
        battle.do(engage(1), 8, 1, 1, 1)
        assert (battle.pending.side, battle["y"].activated) == (BLUE, False)
        battle.hand_over("y")
        battle.hand_over("b")
        battle.do(shot("GMS/L", "b1"))
        battle.do(engage(1), 8, 1)
        assert not battle.happened(ShotRolled)

    def test_a_second_system_meets_only_what_got_past_the_first(self):
        red = rank("x", 20, TANK), rank("y", 22, ADS, ADS)
        battle = defended([rank("a", 0, launcher(count=2))], *red, switch=("y1", "y2"))
        battle.do(LAUNCH)
        battle.do(engage(1), 8, 1)
        assert battle.refused(engage(1)).code == "not_covered"
        battle.do(orders.Intercept((1,)), 8, 1)
        assert not battle.happened(ShotRolled)

    def test_it_meets_opportunity_fire_too(self):
        battle = Battle([rank("a", 0, ADS, TANK)], [rank("x", 20, launcher())])
        battle.do(orders.SwitchSensors("a1"))
        battle.do(go("a2", at(2, 1)))
        battle.do(shot("GMS/L", "x1", "a2"))
        battle.do(engage(1), 8, 1)
        assert battle["a2"].at == at(2, 1)

    @pytest.mark.rule("DS-7.6")
    def test_it_is_silent_while_its_systems_are_down(self):
        blue = [rank("a", 0, TANK), rank("b", 2, launcher())]
        battle = defended(blue, rank("x", 20, TANK), rank("y", 22, ADS))
        battle.do(shot("HKP/3", target="y1"), *HIT, blanks(3, "systems down (target)"))
        battle.hand_over("x")
        battle.hand_over("b")
        assert battle.dice_for(shot("GMS/L", "b1")) == [D8, D4]


@pytest.mark.rule("DS-4.9")
class TestSensors:
    def test_switching_on_or_off_is_the_elements_action_and_lasts(self):
        battle = duel(ADS, RIFLES)
        for sensors in (True, False):
            battle.do(orders.SwitchSensors("a1"))
            for order in (shot("APSW"), orders.SwitchSensors("a1")):
                assert battle.refused(order).code == "has_acted"
            battle.next_turn()
            assert battle["a1"].sensors is sensors
        assert [line.text.split()[-1] for line in battle.lines("DS-4.9")] == ["on.", "off."]

    def test_only_an_ads_has_them(self):
        assert why(duel(TANK, TANK).refused(orders.SwitchSensors("a1"))) == ("no_ads", "DS-4.9")

    @pytest.mark.parametrize(("switch", "die"), [((), D12), (("y1",), D6)])
    def test_when_on_the_signature_is_the_basic_one_plus_one(self, switch, die):
        red = rank("y", 10, tank(ads=Grade.BASIC, stealth=2))
        battle = defended([rank("a", 0, TANK)], red, switch=switch)
        assert battle.dice_for(shot("HKP/3", target="y1")) == [D10, die]

    def test_when_on_its_ecm_is_useless_but_it_defends_itself(self):
        red = rank("y", 10, tank(ads=Grade.BASIC, ecm=Grade.SUPERIOR, pds=Grade.BASIC))
        battle = defended([rank("a", 0, launcher())], red)
        battle.do(shot("GMS/L", target="y1"))
        assert battle.dice_for(engage(1)) == [D6, D8, D8, D4, D6]

    @pytest.mark.parametrize(
        ("firer", "weapon", "rule"), [(TANK, "HKP/3", "DS-7.2"), (launcher(), "GMS/L", "DS-7.8")]
    )
    def test_the_account_puts_the_worse_die_down_to_the_sensors(self, firer, weapon, rule):
        red = rank("y", 10, tank(ads=Grade.BASIC, ecm=Grade.SUPERIOR, stealth=2))
        battle = defended([rank("a", 0, firer)], red)
        if firer.launchers:
            battle.do(shot(weapon, target="y1"))
        battle.do(engage(0) if firer.launchers else shot(weapon, target="y1"), 1, 1)
        assert "sensors" in " ".join(battle.line(rule).reasons).lower()

    @pytest.mark.parametrize(
        ("inches", "die", "worth"),
        [(12, D12, RED_AND_YELLOW), (18, D10, RED_ONLY), (24, D8, GREEN_ONLY)],
    )
    def test_when_off_it_fires_as_an_rfac_2_with_its_own_grade(self, inches, die, worth):
        battle = duel(tank(ads=Grade.SUPERIOR, fire_control=Grade.NONE), TANK, inches)
        assert battle.dice_for(shot("ADS")) == [die, D8]
        assert battle.worth(shot("ADS"), *HIT, chits=2) == worth

    def test_it_reaches_no_further_than_an_rfac_2(self):
        assert duel(ADS, TANK, 24.1).refused(shot("ADS")).code == "out_of_range"

    def test_when_on_it_cannot_fire_at_the_ground(self):
        battle = duel(ADS, TANK)
        battle.do(orders.SwitchSensors("a1"))
        battle.next_turn()
        assert why(battle.refused(shot("ADS"))) == ("sensors_on", "DS-4.9")
