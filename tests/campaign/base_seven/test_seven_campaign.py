"""Base Seven in a campaign."""

import re
from io import BytesIO

import pytest
from django.urls import reverse

from battles.log import position_of
from battles.models import Battle, Mode
from campaign.designs.models import Design
from campaign.designs.spreadsheets import import_start
from campaign.forces.services import force_copy, force_create
from campaign.logistics.models import Cause, LedgerEntry, PurchaseKind
from campaign.logistics.needs import repair_cost
from campaign.logistics.purchases import Wanted, purchase_make
from campaign.logistics.services import element_repair
from core.errors import RefusedError
from rules.engine.report import Fate
from rules.engine.troops import Confidence
from rules.sheets.table import SheetError
from tests.support import paper
from tests.support.forces import imported
from tests.support.jobs import run_jobs
from tests.support.tab import Tab, tick

pytestmark = pytest.mark.django_db


def test_a_battle_is_carried_into_the_next_and_a_point_costs_eight(make_war):
    war = make_war(scenario="border-raid").by_hand()
    scenario = war.play(
        units={
            "Paladin Squadron": {"used_ammunition": True, "confidence": Confidence.BROKEN},
            "Anvil Battery": {"munitions_spent": {"HE": 2}},
        },
        elements={
            "Paladin Squadron 1": {"damage": ("damaged",)},
            "Bison 1": {"fate": Fate.KNOCKED_OUT},
        },
    ).battle.setup.scenario
    assert (scenario.turn_limit, scenario.roles[0].must_withdraw) == (8, False)
    assert (war.campaign.points_limit, war.held("Paladin Squadron")["ammunition"]) == (500, 1)
    assert repair_cost(war.element("Paladin Squadron 1"), war.campaign.rules) == 16
    apc = Design.objects.get(name="Medium APC")
    (bought,) = purchase_make(war.blue, Wanted(PurchaseKind.UNIT, 2, design=apc.uuid))
    assert bought.cost == 2 * 10 * 8

    state = position_of(war.engage().battle).game.state
    named = {each.name: each for each in (*state.units.values(), *state.elements.values())}
    assert (
        named["Paladin Squadron 1"].health.damaged,
        named["Paladin Squadron 2"].health.capacity,
    ) == (True, 2)
    assert named["Paladin Squadron"].quality == "veteran"
    assert state.stores[named["Anvil Battery"].key].markers == 1
    assert ("Bison 1" in named, "Bison 2" in named) == (False, True)


def test_a_squad_is_made_good_with_replacements_and_a_vehicle_with_spares(
    make_war, client_for, owner
):
    war = make_war(blue="Phalanx,Medium APC,1,yes,,,\nPike,Rifle Squad,1,,,,\n").by_hand()
    names = ("Phalanx 1", "Pike 1")
    war.play(elements={name: {"damage": ("damaged",)} for name in names})
    # A tenth of 10 and of 5 points, at 8 requisition each.
    page = client_for(owner).get(reverse("logistics:supply", args=[war.slug, "blue"])).text
    assert ("8 spares" in page, "4 replacement points" in page) == (True, True)
    for name in names:
        assert element_repair(war.element(name), buying=True)
    paid = LedgerEntry.objects.filter(cause=Cause.REPAIR).values_list("store", "quantity")
    assert dict(paid) == {"spares": 8, "replacements": 4}
    assert war.element("Pike 1").damage == []


def test_a_force_of_another_game_is_refused_with_the_reason(make_war, owner):
    with pytest.raises(RefusedError, match="it is Dirtside II, and Tanner is fought by Base Seven"):
        force_copy(imported(owner), owner=owner, faction=make_war().blue)


def test_a_force_of_another_game_is_named_on_the_muster_page(make_war, client_for, owner):
    war = make_war()
    imported(owner, name="<Iron> Guard")
    page = client_for(owner).get(reverse("forces:muster", args=[war.campaign.slug])).text
    assert "Your forces for another game cannot join: &lt;Iron&gt; Guard." in page


def test_a_roster_of_another_game_is_refused_with_its_name(make_war, owner):
    refusal = r"^This force is for Dirtside II\. Tanner is fought by Base Seven\.$"
    with pytest.raises(SheetError, match=refusal):
        imported(owner, faction=make_war().blue)
    with pytest.raises(SheetError, match=r"^This force is for Base Seven\. Choose that"):
        imported(owner, "unit,design,count\nShrike Troop,Medium MBT,4")
    with pytest.raises(SheetError, match=r"^This force is for WWII and Korea\. Choose that"):
        imported(owner, "unit,design,count\nAble Tanks,M-4 Sherman,4")


def test_a_slip_in_a_roster_is_not_blamed_on_its_game(owner):
    with pytest.raises(SheetError, match="Medium Batle Tank") as refused:
        imported(owner, "unit,design,count\nLancers,Medium Batle Tank,4")
    assert "This force is for" not in str(refused.value)


def test_designs_imported_under_the_wrong_game_are_refused_with_its_name(owner):
    file = BytesIO(b"name,kind,movement,firefight,armour\nCar,vehicle,20/10,2/1,1")
    with pytest.raises(SheetError, match=r"^These are designs for Base Seven\. Choose"):
        import_start(owner, "dirtside", file, "cars.csv")


def test_the_printed_roster_and_the_unit_form_name_no_quality_die(make_war, client_for, owner):
    unit, client = make_war().unit("Paladin Squadron"), client_for(owner)
    roster = client.get(reverse("forces:print", args=[unit.force.uuid])).text
    assert "Veteran (hits and morale 1 easier)" in roster
    force = force_copy(unit.force, owner=owner)
    form = client.get(reverse("forces:edit_unit", args=[force.units.first().uuid])).text
    assert ("Green (hits and morale 1 harder)" in form, "(D8)" in form) == (True, False)


def test_the_printed_roster_has_a_box_for_each_point_of_damage_capacity(
    make_war, client_for, owner
):
    unit = make_war().unit("Paladin Squadron")
    worn, whole, *_ = unit.elements.all()
    unit.elements.filter(pk=worn.pk).update(damage=["damaged"])
    roster = client_for(owner).get(reverse("forces:print", args=[unit.force.uuid])).text
    for tank, boxes in ((worn, ["Crossed"] * 2), (whole, ["Empty"] * 2)):
        track = re.search(rf">{tank}</th>.*?Capacity(.*?)damaged", roster, re.DOTALL)[1]
        assert re.findall("Crossed|Empty", track)[:-1] == boxes


def test_a_force_outside_a_campaign_picks_its_game(client_for, owner):
    force_create(owner=owner, name="Old")
    client_for(owner).post(reverse("forces:list"), {"name": "New", "ruleset": "base-seven"})
    assert dict(owner.forces.values_list("name", "ruleset")) == {
        "Old": "dirtside",
        "New": "base-seven",
    }


@pytest.mark.full
def test_a_battle_is_fought_table_side_with_real_dice(make_war, client_for, owner, opponent):
    battle = make_war().open(Mode.TABLE_SIDE, typed_dice=True)
    url = reverse("tableside:play", args=[battle.uuid])
    blue, red = (Tab(client_for(user), url) for user in (owner, opponent))

    def taps(tab, *words):
        tab.reload()
        for each in words:
            tab.tap(each, tab.part("orders"))

    taps(blue, "The models are on the table")
    taps(red, "The models are on the table", "Give no orders")
    taps(blue, "Place these orders", "9", "2", "Paladin Squadron: Advance", "5")
    assert "20 cm to move" in blue.part("orders").text
    taps(blue, "Move", "Gate", "Bison Troop", "Up to 80 cm", "6", "6", *"1" * 10)
    tick(blue.page, "Bison 2")
    blue.tap("Answer", blue.part("orders"))
    taps(blue, "In the open", "7", "7")
    run_jobs()

    report = Battle.objects.get(pk=battle.pk).report
    assert report.winner == "blue"
    assert [each.damage for each in report.sides[1].units[0].elements] == [("damaged",), ()]


@pytest.mark.full
def test_a_battle_fought_with_the_book_is_typed_in(make_war, client_for, owner, opponent):
    war = make_war()
    battle, blue = war.open(Mode.REPORT_ONLY), client_for(owner)
    assert "measures in centimetres" in blue.get(paper.url("paper:pack", battle)).text
    said = {"ending": "time", "turns": "1", "Bison 1:fate": "knocked out"}
    paper.send(blue, battle, said | {"Bison 2:damage": "damaged"})
    paper.answer(client_for(opponent), battle, "confirm")
    run_jobs()

    report = Battle.objects.get(pk=battle.pk).report
    assert report.reason == "With objectives level, Blue destroyed 10 points, against 0."
    assert report.sides[1].units[0].confidence is Confidence.SHAKEN
    assert war.unit("Bison Troop").history.filter(text__contains="Bison 1").exists()
