"""What the pack, the report and the table-side menu take from each game's own rules."""

import pytest
from django.urls import reverse
from msgspec.structs import replace

from battles.models import Mode
from battles.paper.pack import pack_for
from battles.play.forms import offer_form
from battles.tableside.menu import menu_of
from rules.engine.decisions import Decision, Offer, OfferKind
from rules.registry import ruleset_named
from rules.scenarios import scenario_named
from tests.support.paper import keys_of, paper_setup


def uses_ammunition(setup, killer):
    """Whether its unit does, once `killer` is credited with a kill and nothing else is said."""
    clerk, key = ruleset_named(setup.ruleset).clerk, keys_of(setup)[killer]
    claim = clerk.blank(setup).start
    unit = next(u for u in claim.units if any(e.key == key for e in u.elements))
    assert not unit.used_ammunition
    enemy = next(side for side in setup.sides if all(u.key != unit.key for u in side.units))
    victim = (enemy.units[0].elements[0].key,)
    elements = tuple(replace(e, kills=victim) if e.key == key else e for e in unit.elements)
    said = replace(claim, units=(replace(unit, elements=elements, fought=True),))
    return clerk.completed(setup, said).units[0].used_ammunition


@pytest.mark.parametrize(
    ("scenario", "killer", "uses"),
    [
        (None, "Lancers 1", True),
        (None, "Thunderclap 1", False),
        ("base-seven-clash", "Hammer 1", True),
        ("base-seven-clash", "Thunder 1", False),
    ],
)
def test_a_kill_takes_an_ammunition_load_unless_a_shell_made_it(scenario, killer, uses):
    setup = scenario_named(scenario) if scenario else paper_setup()
    assert uses_ammunition(setup, killer) is uses


def test_a_base_seven_pack_has_no_quality_die_and_no_loss_of_off_table_guns(make_battle):
    setup = scenario_named("base-seven-clash")
    battle = make_battle(setup, mode=Mode.REPORT_ONLY)
    pack = pack_for(battle, setup.sides[1].key)
    effects = {"green": "hits and morale 1 harder", "veteran": "hits and morale 1 easier"}
    assert all(each.quality_effect == effects.get(each.quality, "") for each in pack.rosters)
    guns = next(roster for roster in pack.rosters if roster.name == "Thunder Battery")
    assert [line.boxes for line in guns.lines] == [()] * 3
    assert all(place.value for place in pack.objectives)


def tallies_in(pack):
    lines = (line for roster in pack.rosters for line in roster.lines)
    return {line.design: [(each.label, each.boxes) for each in line.tallies] for line in lines}


@pytest.mark.rule("B7-19", "B7-20", "B7-23")
def test_a_base_seven_pack_has_damage_capacity_and_morale_check_points(make_battle):
    setup = scenario_named("base-seven-clash")
    pack = pack_for(make_battle(setup, mode=Mode.REPORT_ONLY), setup.sides[0].key)
    tallies, notes = tallies_in(pack), {roster.name: roster.notes for roster in pack.rosters}
    assert tallies["Medium MBT"] == [("Capacity", [False, False])]
    assert tallies["Medium APC"] == [("Capacity", [False])]
    assert tallies["Field Gun"] == []
    assert notes["Paladin Squadron"] == ("morale check point 2",)
    assert notes["Lancer Squadron"] == ("morale check point 1",)
    assert notes["Anvil Battery"] == ("off table",)


def test_a_base_seven_pack_prints_the_rules_that_the_book_lacks(make_battle, client_for, owner):
    battle = make_battle(scenario_named("base-seven-clash"), mode=Mode.REPORT_ONLY)
    page = client_for(owner).get(reverse("paper:pack", args=[battle.uuid])).text
    for words in ("within 20 cm of your edge", "Firefight at 5+", "only side within 5 cm"):
        assert words in page
    assert "A defender deploys first" not in page


@pytest.mark.rule("WW-10")
def test_a_wwii_pack_has_a_box_for_each_panzerfaust(make_battle):
    setup = scenario_named("ww2-bocage")
    battle = make_battle(setup, mode=Mode.REPORT_ONLY)
    tallies = {k: v for s in setup.sides for k, v in tallies_in(pack_for(battle, s.key)).items()}
    assert tallies["Panzerfaust Squad"] == [("Panzerfausts", [False, False])]
    assert tallies["Wirbelwind"] == []


@pytest.mark.parametrize("labels", [["Move", "Fire"], ["Fire", "Move"]])
def test_the_table_side_menu_keeps_the_games_order_of_moving_and_firing(labels):
    decision = Decision("blue", "acting", "Act.")
    offers = [Offer(each, {"action": each}, kind=OfferKind[each.upper()]) for each in labels]
    menu = menu_of([offer_form(decision, offer, {}) for offer in offers])
    assert [form.offer.label for form in menu.usual] == labels
