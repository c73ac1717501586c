"""The umpire's rulings, and what the roster of a battle under way has crossed."""

import pytest
from msgspec.structs import replace

from rules.engine.battle import Step
from rules.engine.decisions import Command, Refused
from rules.engine.troops import Confidence, Quality
from tests.rules.base_seven.field import APC, GUN, MBT, RULES, Field, Script, duel, unit


def ruling_on(field, subject):
    view = field.battle.view(field.battle.all_seeing)
    return next(each for each in RULES.referee.rulings(view) if each.subject == subject)


def rule(field, subject, **values):
    ruling = ruling_on(field, subject)
    events = RULES.referee.rule(field.state, ruling, ruling.changes(values), Script(()))
    field.battle.apply(Step(field.state.turn, Command("", "", {"action": "ruling"}), tuple(events)))
    return events


@pytest.mark.rule("B7-14")
@pytest.mark.parametrize(("quality", "needs"), [("green", 8), ("veteran", 6)])
def test_ruled_quality_shifts_the_seven(quality, needs):
    field = duel()
    rule(field, "unit:a", quality=quality)
    field.go("a", "Advance", 1).do("fire", 1, 1, 1, target="x")
    assert field.last("fired").number.needs == needs
    assert field.state.units["a"].quality is Quality(quality)


@pytest.mark.rule("B7-21")
def test_a_formation_ruled_shaken_checks_morale_one_harder():
    """5+, and 1 for the element by which it is over a check point of 0."""
    field = duel()
    rule(field, "unit:x", confidence="shaken")
    field.go("a", "Advance", 1).do("fire", 7, 7, 1, 1, 1, 7, target="x")
    assert field.last("morale_checked").number.needs == 7


@pytest.mark.parametrize(("was", "now"), [("confident", "broken"), ("shaken", "steady")])
def test_ruled_confidence_is_reported_and_nothing_else_follows(was, now):
    field = duel(fields={"confidence": Confidence(was)})
    rule(field, "unit:a", confidence=now)
    assert not field.state.units["a"].suppressed
    assert field.reported("a").confidence is Confidence(now)


def test_support_has_only_quality_and_a_ruling_on_it_is_its_sides_secret():
    field = Field([unit("a", (MBT, 20)), unit("g", GUN)], [unit("x", (APC, 70))])
    with pytest.raises(Refused):
        rule(field, "unit:g", confidence="shaken")
    (event,) = rule(field, "unit:g", quality="veteran")
    assert field.state.units["g"].quality is Quality.VETERAN
    assert event.shown_to(frozenset({"blue"})).words == "G. Quality: Veteran."
    assert event.shown_to(frozenset({"red"})) is None


@pytest.mark.rule("B7-17")
def test_ruled_sandbags_add_three_to_armour():
    field = duel()
    rule(field, "element:x1", cover=3)
    field.go("a", "Advance", 1).do("fire", 7, 1, 1, 5, target="x")
    assert field.last("struck").number.needs == 11 - 3 - 3


@pytest.mark.rule("B7-19")
def test_the_roster_crosses_what_has_been_lost_and_a_ruling_restores_it():
    def boxes():
        blank = RULES.clerk.blank(field.battle.setup, field.state)
        return {each.label: each.boxes for each in blank.units["x"].elements["x1"].tallies}

    field = duel(target=replace(MBT, ablative=True))
    field.go("a", "Advance", 1).do("fire", 7, 7, 7, 1, 1, 1, target="x")
    assert boxes() == {"Capacity": [True, True], "Ablative": [True]}
    rule(field, "element:x1", capacity=1, ablative=True)
    assert boxes() == {"Capacity": [True, False], "Ablative": [False]}
