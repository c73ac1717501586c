"""Expected values are worked out from the wording of the campaign rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.campaign import experience, stores
from rules.campaign.confidence import entering_battle, recovered
from rules.campaign.experience import Dilution
from rules.campaign.ladder import LADDERS, Outcome, RungPlan, income, outcome_for, unreachable
from rules.campaign.leaders import leader_name
from rules.campaign.rolls import Modifier, Roller
from rules.campaign.salvage import Ground, Sequel, repair_spares, sequel
from rules.campaign.settings import Settings
from rules.campaign.stores import Appetite
from rules.engine.dice import Die, Roll
from rules.engine.report import ElementReport, Fate, UnitReport
from rules.engine.troops import Confidence, Quality
from rules.engine.workshop import Kind
from rules.forces.roster import guns_served
from rules.registry import ruleset_named

RULES = Settings()


class Loaded:
    def __init__(self, scores):
        self.scores = list(scores)

    def roll(self, die, actor, purpose):
        return Roll(die, self.scores.pop(0))


def rolling(*scores):
    return Roller(Loaded(scores), "u1", "Lancers")


def reported(**fields):
    return UnitReport(key="u1", elements=(), confidence=Confidence.STEADY, leadership=2, **fields)


@pytest.mark.rule("CA-3")
def test_a_roll_keeps_its_purpose_die_and_modifiers():
    roller = rolling(2)
    assert experience.is_promoted(Quality.REGULAR, 10, RULES, roller)
    (check,) = roller.checks
    assert (check.subject, check.purpose, check.die) == ("Lancers", "promotion", Die.D6)
    assert (check.score, check.modifiers) == (2, (Modifier("experience beyond 8", 2),))


@pytest.mark.rule("CA-5")
@pytest.mark.parametrize(
    ("winner", "players", "paid"), [("a", 1, 400), (None, 2, 800), ("b", 3, 1500), ("b", 0, 500)]
)
def test_income_is_400_a_player_and_500_after_a_loss(winner, players, paid):
    assert income(outcome_for("a", winner), players, RULES) == paid


def test_every_rung_of_a_preset_ladder_can_be_reached():
    assert [unreachable(plan.rungs) for plan in LADDERS.values()] == [[]] * len(LADDERS)
    assert unreachable((RungPlan("", "", 1, 2, 1), RungPlan("", "", 1, 2, 1))) == [2]
    assert outcome_for("a", "b") is Outcome.LOSS


@pytest.mark.rule("CA-28")
@pytest.mark.parametrize(
    ("fields", "won", "destroyed", "gain"),
    [
        ({}, False, 0, 1),
        ({}, True, 0, 2),
        ({}, False, 199, 1),
        ({}, False, 200, 2),
        ({"objectives_taken": 2}, True, 400, 3),
        ({"routed": True}, False, 0, 0),
        ({"fought": False}, True, 0, 0),
    ],
)
def test_experience_for_a_unit_of_400_points(fields, won, destroyed, gain):
    awards = experience.experience_awards(
        reported(**fields), won=won, own_points=400, points_destroyed=destroyed, settings=RULES
    )
    assert sum(award.amount for award in awards) == gain


@pytest.mark.rule("CA-28")
@pytest.mark.parametrize(
    ("quality", "points", "scores", "rises"),
    [
        (Quality.GREEN, 2, [], False),
        (Quality.GREEN, 3, [3], False),
        (Quality.GREEN, 3, [4], True),
        (Quality.GREEN, 4, [3], True),
        (Quality.REGULAR, 7, [], False),
        (Quality.REGULAR, 8, [4], True),
        (Quality.VETERAN, 30, [], False),
    ],
)
def test_promotion(quality, points, scores, rises):
    roller = rolling(*scores)
    assert experience.is_promoted(quality, points, RULES, roller) is rises
    assert len(roller.checks) == len(scores)


@pytest.mark.rule("CA-31")
@pytest.mark.parametrize(
    ("grade", "wins", "scores", "improves"),
    [
        (2, 2, [], False),
        (2, 3, [4], False),
        (2, 3, [5], True),
        (3, 6, [6], True),
        (1, 3, [], False),
    ],
)
def test_a_leader_rolls_after_three_wins(grade, wins, scores, improves):
    assert experience.leader_improves(grade, wins, RULES, rolling(*scores)) is improves


def test_a_leader_is_named_by_the_seed_and_the_key():
    assert leader_name("seed", "u1") == leader_name("seed", "u1")
    assert len({leader_name("seed", f"u{number}") for number in range(20)}) > 15


@pytest.mark.rule("CA-30")
def test_confidence_recovers_a_level_and_the_routed_come_back_broken():
    after = [recovered(level, RULES).value for level in Confidence]
    assert after == ["broken", "shaken", "steady", "confident", "confident"]
    assert recovered(Confidence.ROUTED, Settings(recovery_levels=2)) is Confidence.BROKEN
    assert recovered(Confidence.ROUTED, Settings(carried_confidence=False)) is Confidence.CONFIDENT


@pytest.mark.rule("CA-30")
@pytest.mark.parametrize(
    ("carried", "wanting", "levels"),
    [
        (True, False, ["broken", "broken", "shaken", "steady", "confident"]),
        (True, True, ["broken", "broken", "shaken", "steady", "steady"]),
        (False, False, ["confident"] * 5),
        (False, True, ["steady"] * 5),
    ],
)
def test_the_level_at_which_a_unit_starts_even_with_no_upkeep_since_its_last_battle(
    carried, wanting, levels
):
    rules = Settings(carried_confidence=carried)
    assert [entering_battle(each, rules, wants_for_stores=wanting) for each in Confidence] == levels


@pytest.mark.rule("CA-27")
def test_spares_for_a_tank_of_172_points():
    cases = [(False, False), (True, False), (False, True), (True, True)]
    costs = [repair_spares(172, wreck=w, captured=c, settings=RULES) for w, c in cases]
    assert costs == [18, 43, 36, 86]


@pytest.mark.rule("CA-25")
@pytest.mark.parametrize(
    ("fate", "stranded", "ground", "scores", "result"),
    [
        (Fate.KNOCKED_OUT, False, Ground.HELD, [4], Sequel.SALVAGED),
        (Fate.KNOCKED_OUT, False, Ground.HELD, [3], Sequel.LOST),
        (Fate.KNOCKED_OUT, False, Ground.LOST, [6], Sequel.SALVAGED),
        (Fate.KNOCKED_OUT, False, Ground.LOST, [5, 6], Sequel.CAPTURED),
        (Fate.KNOCKED_OUT, False, Ground.LOST, [5, 5], Sequel.LOST),
        (Fate.KNOCKED_OUT, False, Ground.CONTESTED, [], Sequel.LOST),
        (Fate.DESTROYED, False, Ground.HELD, [], Sequel.LOST),
        (Fate.SURVIVED, True, Ground.LOST, [4], Sequel.KEPT),
        (Fate.SURVIVED, True, Ground.LOST, [3], Sequel.CAPTURED),
        (Fate.SURVIVED, True, Ground.CONTESTED, [], Sequel.KEPT),
        (Fate.ABANDONED, False, Ground.HELD, [], Sequel.KEPT),
        (Fate.ABANDONED, False, Ground.CONTESTED, [], Sequel.KEPT),
        (Fate.ABANDONED, False, Ground.LOST, [], Sequel.CAPTURED),
        (Fate.SURVIVED, True, Ground.HELD, [], Sequel.KEPT),
        (Fate.DESTROYED, False, Ground.LOST, [], Sequel.LOST),
        (Fate.SURRENDERED, False, Ground.LOST, [], Sequel.CAPTURED),
        (Fate.SURRENDERED, False, Ground.HELD, [], Sequel.LOST),
    ],
)
def test_salvage(fate, stranded, ground, scores, result):
    element, roller = ElementReport(key="e1", fate=fate, stranded=stranded), rolling(*scores)
    assert sequel(element, Kind.VEHICLE, ground, RULES, roller) is result
    assert len(roller.checks) == len(scores)


@pytest.mark.rule("CA-25")
@pytest.mark.parametrize(
    ("ground", "scores", "result"),
    [
        (Ground.HELD, [3], Sequel.SALVAGED),
        (Ground.HELD, [2], Sequel.LOST),
        (Ground.LOST, [5, 5], Sequel.LOST),
        (Ground.CONTESTED, [], Sequel.LOST),
    ],
)
def test_a_recovery_vehicle_helps_only_the_side_that_holds_the_field(ground, scores, result):
    wreck = ElementReport(key="e1", fate=Fate.KNOCKED_OUT)
    assert sequel(wreck, Kind.VEHICLE, ground, RULES, rolling(*scores), recovery=True) is result


@pytest.mark.rule("CA-26")
@pytest.mark.parametrize(
    ("fate", "evacuated", "scores", "returns"),
    [
        (Fate.LOST, False, [4], False),
        (Fate.LOST, False, [5], True),
        (Fate.LOST, True, [3], False),
        (Fate.LOST, True, [4], True),
        (Fate.ASTRAY, False, [], True),
    ],
)
def test_a_lost_team_may_return(fate, evacuated, scores, returns):
    team = ElementReport(key="e1", fate=fate, evacuated=evacuated)
    result = sequel(team, Kind.TEAM, Ground.LOST, RULES, rolling(*scores))
    assert result is (Sequel.RETURNING if returns else Sequel.LOST)


def test_replacements_risk_quality_from_a_quarter_and_cost_it_from_a_half():
    effects = [experience.dilution(Quality.REGULAR, new, 8, RULES) for new in (1, 2, 3, 4)]
    assert effects == [Dilution.NONE, Dilution.TEST, Dilution.TEST, Dilution.DROP]
    assert experience.dilution(Quality.GREEN, 8, 8, RULES) is Dilution.NONE
    passes = [
        experience.absorbs_replacements(Quality.REGULAR, 2, RULES, rolling(n)) for n in (3, 4)
    ]
    assert passes == [False, True]


def test_prices():
    workshop = ruleset_named("dirtside").workshop
    asked = ("ammunition", "fuel", "spares", stores.rounds("HEF", "medium"))
    assert [stores.price(store, RULES, workshop) for store in asked] == [10, 10, 1, 30]
    assert stores.price(asked[-1], Settings(munitions_percent=200), workshop) == 60


@pytest.mark.parametrize("size", [1, 3])
def test_resupply_charges_for_a_marker_what_the_force_builder_does(size):
    workshop = ruleset_named("dirtside").workshop
    profiles = [workshop.profile(spec) for spec in workshop.library().values()]
    for guns, kind in (([each] * size, kind) for each in profiles for kind in each.munitions):
        ((store, quantity),) = Appetite.of(guns).stock_for({kind: 1}).items()
        built = workshop.marker_points(kind, guns[0].gun_class, guns_served(guns))
        assert quantity * stores.price(store, RULES, workshop) == built


@pytest.mark.rule("CA-23")
def test_only_a_unit_that_fired_spends_a_load():
    tanks, held = Appetite(3), {"ammunition": 2}
    assert tanks.full_load({}, RULES) == held | {"rations": 3}
    assert stores.spent_in_battle(tanks, held, reported(), RULES) == {}
    fired = reported(used_ammunition=True)
    assert stores.spent_in_battle(tanks, held, fired, RULES) == {"ammunition": 1}
    assert stores.spent_in_battle(tanks, {}, fired, RULES) == {}


@pytest.mark.rule("CA-23")
@given(
    st.integers(1, 6), st.integers(0, 5), st.integers(0, 9), st.integers(0, 9), st.integers(0, 5)
)
def test_a_battery_keeps_the_markers_it_left_whatever_guns_it_loses(guns, lost, left, fired, odd):
    survivors = max(1, guns - lost)
    before, after = (
        Appetite(guns, False, guns, "light"),
        Appetite(survivors, False, survivors, "light"),
    )
    held = {stores.rounds("HEF", "light"): guns * (left + fired) + odd % survivors}
    spent = stores.spent_in_battle(before, held, reported(munitions_spent={"HEF": fired}), RULES)
    held = stores.lacking(held, spent)
    held = stores.lacking(held, stores.lost_in_battle(before, after, held))
    assert after.markers(held).get("HEF", 0) == left
