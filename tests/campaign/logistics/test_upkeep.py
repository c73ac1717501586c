"""Rations, confidence, repairs and purchases on a map."""

import pytest

from campaign.designs.selectors import design_shipped
from campaign.forces.models import Element, Unit
from campaign.history.models import Roll
from campaign.logistics import phases
from campaign.logistics.haulage import convoy_send
from campaign.logistics.models import Purchase, PurchaseKind
from campaign.logistics.purchases import Wanted, purchase_cancel, purchase_make, purchases_make
from campaign.logistics.repairs import Delay
from campaign.logistics.selectors import holders_of
from campaign.logistics.services import element_repair, store_set, stores_buy, unit_replace
from campaign.war.rollback import campaign_roll_back
from core.errors import RefusedError
from tests.support.supply import Front, long_road
from tests.support.toy import toy_unit


def tank():
    return design_shipped("toy", "Toy tank")


def lose(front, *names):
    phases.elements_lose(front.turn, Element.objects.filter(name__in=names), "Lost in a retreat")


def cut_off(front):
    front.put("Lancers", "town")


@pytest.mark.rule("CA-21")
def test_a_unit_cut_off_eats_three_days_and_then_wavers_and_starves(make_front):
    front = make_front({"Lancers": ("blue", "town", 8), "Hussars": ("red", "east", 4)})
    course = []
    for _ in range(6):
        front.rest()
        lancers = front.unit("Lancers")
        course.append((front.held("Lancers").get("rations", 0), lancers.confidence))
        assert Roll.objects.count() == (8 if len(course) == 6 else 0)
    assert course == [
        *((left, "confident") for left in (2, 1, 0)),
        *((0, nerve) for nerve in ("steady", "shaken", "shaken")),
    ]
    dead = {roll.subject for roll in Roll.objects.filter(die=6, score=1)}
    assert {e.name for e in lancers.elements_that_are("lost")} == dead != set()
    assert front.faults() == []


@pytest.mark.rule("CA-5", "CA-21")
def test_rations_count_between_linked_battles_too(make_war):
    war = make_war(rations=True, rations_carried=1)
    war.units.filter(name="Lancers").update(auto_resupply=False)
    war.play()
    war.play()
    assert (war.unit("Lancers").confidence, war.unit("Thunder").confidence) == (
        "steady",
        "confident",
    )
    assert war.depot()["rations"] == 18


@pytest.mark.rule("CA-30")
@pytest.mark.parametrize(
    ("sector", "refit", "before", "after"),
    [
        ("mill", [], "broken", "shaken"),
        ("mill", ["Lancers"], "broken", "steady"),
        ("town", ["Lancers"], "broken", "broken"),
        ("town", [], "routed", "broken"),
    ],
)
def test_confidence_recovers_in_supply_and_twice_as_fast_on_refit(
    front, sector, refit, before, after
):
    front.put("Lancers", sector)
    Unit.objects.filter(name="Lancers").update(confidence=before)
    front.rest(refit=refit)
    assert front.unit("Lancers").confidence == after


@pytest.mark.rule("CA-27")
def test_damage_is_mended_at_upkeep_and_a_wreck_needs_refit_in_supply(front):
    Element.objects.filter(name="Lancers 1").update(damage=["damaged"])
    Element.objects.filter(name="Lancers 2").update(status="wreck")
    Element.objects.filter(name="Lancers 3").update(status="wreck", captured=True)
    assert [repair.delay for repair in front.card("Lancers").repairs] == [
        None,
        *[Delay.NO_REFIT] * 2,
    ]
    front.rest()
    assert (front.moved("repair", "spares"), len(front.unit("Lancers").fit_elements)) == (10, 2)
    cut_off(front)
    front.rest(refit=["Lancers"])
    assert front.moved("repair", "spares") == 10
    front.put("Lancers", "mill")
    front.rest(refit=["Lancers"])
    assert front.moved("repair", "spares") == 10 + 25 + 50
    assert [e.damage for e in front.unit("Lancers").fit_elements] == [[]] * 4


def test_a_repair_that_is_asked_for_comes_first_and_buys_its_spares(make_front):
    front = make_front(starting_spares=0, automatic_purchases=False)
    Element.objects.filter(name__in=["Lancers 1", "Lancers 2"]).update(damage=["damaged"])
    asked = Element.objects.get(name="Lancers 2")
    assert [element_repair(asked) for _ in range(2)] == [True, False]
    front.rest()
    assert [e.name for e in front.unit("Lancers").fit_elements if e.damage] == ["Lancers 1"]


@pytest.mark.rule("CA-17")
def test_stores_cost_their_price_and_arrive_at_a_depot_or_spaceport_next_turn(make_front):
    groups = {"Guns": ("blue", "s0", [toy_unit("g", "Guns", "gun", munitions={"shell": 1})])}
    groups["Hussars"] = ("red", "s7", 1)
    front = make_front(groups, atlas=long_road(s2={"spaceport": True}))
    wanted = {"fuel": 1, "rations": 2, "ammunition": 3, "spares": 4, "replacements": 5}
    wanted["rounds/light/shell"] = 6
    lines = [Wanted(PurchaseKind.STORES, n, store, "s2") for store, n in wanted.items()]
    assert [each.cost for each in purchase_make(front.blue, *lines)] == [10, 20, 30, 4, 5, 60]
    assert front.depots()["s2"] == {}
    front.rest()
    assert front.depots()["s2"] == wanted
    assert phases.supply_distances(front.turn)["blue"]["s2"] == 2
    assert front.faults() == []


@pytest.mark.rule("CA-16", "CA-17", "CA-29")
@pytest.mark.fault("A batch skips the checks")
def test_seven_units_ordered_with_points_for_three_bring_three_green_ones(make_front):
    front = make_front(starting_requisition=650)
    lines = [Wanted(PurchaseKind.UNIT, 2, design=tank().uuid)] * 7
    receipts = purchases_make(front.blue, lines, request_key="k")
    assert [r.purchase.cost if r.purchase else r.refusal.code for r in receipts] == [
        *[200] * 3,
        *["not_enough"] * 4,
    ]
    assert (purchases_make(front.blue, lines, request_key="k"), front.funds()) == ([], 50)
    front.put("Lancers", "mill")
    front.rest()
    recruits = Unit.objects.filter(group__sector="west")
    assert [(u.quality, u.points, u.group.key) for u in recruits] == [("green", 200, "blue.g2")] * 3
    assert front.held(recruits[0].name) == {"ammunition": 2, "fuel": 4, "rations": 3}
    assert front.faults() == []


def test_a_new_unit_waits_while_its_player_may_have_no_more_groups(make_front):
    front = make_front({"Lancers": ("blue", "mill", 4), "H": ("red", "east", 4)}, most_groups=1)
    (order,) = purchase_make(front.blue, Wanted(PurchaseKind.UNIT, 1, design=tank().uuid))
    front.rest()
    assert phases.unit_arrive(front.turn, front.blue, [tank()]) is None
    assert any("needs a group to join" in line for line in front.news("blue"))
    funds = front.funds()
    assert [purchase_cancel(order) for _ in range(2)] == [True, False]
    assert front.funds() == funds + 100


def test_a_unit_from_home_is_free_and_loaded_and_its_troops_ride(make_front):
    front, rifles = make_front(), design_shipped("toy", "Toy rifles")
    phases.unit_arrive(front.turn, front.blue, [tank(), rifles, rifles], name="Relief")
    carrier, *teams = front.unit("Relief").fit_elements
    assert [team.carrier for team in teams] == [carrier, None]
    assert (front.funds(), front.held("Relief")["fuel"], front.faults()) == (400, 4, [])


@pytest.mark.rule("CA-16", "CA-29")
def test_replacements_use_the_depots_points_and_reach_only_a_unit_in_supply(front):
    stores_buy(front.blue, store="replacements", quantity=130)
    front.rest()
    lose(front, "Lancers 1", "Lancers 2")
    lost = [each.element.uuid for each in front.card("Lancers").vacancies]
    assert front.card("Lancers").dilutions == {"test": 1, "drop": 2}
    assert [unit_replace(front.unit("Lancers"), lost) for _ in range(2)] == [2, 0]
    assert [purchase.cost for purchase in Purchase.objects.on_order()] == [0, 70]
    cut_off(front)
    front.rest()
    assert front.unit("Lancers").points == 200
    front.put("Lancers", "mill")
    front.rest()
    assert (front.unit("Lancers").points, front.unit("Lancers").quality) == (400, "green")
    assert (front.moved("replacement", "replacements"), front.faults()) == (200, [])


@pytest.mark.rule("CA-29")
def test_bought_elements_count_as_replacements_and_stop_at_eight_vehicles(make_front):
    front = make_front(starting_requisition=1000)
    more = {"design": tank().uuid, "unit": front.unit("Lancers").uuid}
    lines = [Wanted(PurchaseKind.ELEMENTS, count, **more) for count in (4, 1)]
    fits, too_many = purchases_make(front.blue, lines)
    assert fits.purchase.cost == 400
    assert too_many.refusal.message == "Lancers would have 9 vehicles, and a unit has 8 at most."
    rifles = Wanted(PurchaseKind.UNIT, 13, design=design_shipped("toy", "Toy rifles").uuid)
    with pytest.raises(RefusedError, match="13 teams, and a unit has 12"):
        purchase_make(front.blue, rifles)
    front.rest()
    assert (front.unit("Lancers").points, front.unit("Lancers").quality) == (800, "green")


def test_the_computer_replaces_its_losses_and_forms_dead_units_again(db, umpire):
    groups = {
        "Lancers": ("blue", "mill", 2),
        "Scouts": ("blue", "ford", 1),
        "H": ("red", "east", 1),
    }
    front = Front(umpire, groups, computer=["blue"])
    lose(front, "Lancers 1", "Scouts 1")
    assert front.unit("Scouts").status == "destroyed"
    front.rest()
    scouts = front.unit("Scouts")
    assert (front.unit("Lancers").points, scouts.points, scouts.group.sector) == (200, 100, "west")
    assert (front.held("Scouts")["fuel"], front.faults()) == (4, [])


@pytest.mark.rule("CA-33")
def test_the_umpire_sets_any_store_with_a_reason(front, umpire):
    holders = {str(account): account for account in holders_of(front.blue)}
    assert list(holders) == ["Treasury", "West depot", "Lancers"]
    changes = [
        store_set(holders[name], store, quantity, reason="A miscount.", by=umpire)
        for name, store, quantity in (
            ("Lancers", "fuel", 1),
            *[("Treasury", "requisition", 450)] * 2,
        )
    ]
    assert (changes, front.held("Lancers")["fuel"], front.funds()) == ([-3, 50, 0], 1, 450)
    assert (
        front.news("blue")[0] == "The umpire changed the fuel of Lancers from 4 to 1: A miscount."
    )
    for store, reason in (("requisition", "Why not?"), ("fuel", " ")):
        with pytest.raises(RefusedError):
            store_set(holders["Lancers"], store, 1, reason=reason, by=umpire)
    assert front.faults() == []


@pytest.mark.rule("CA-35")
def test_a_rollback_restores_depots_convoys_orders_and_hunger(front, umpire):
    def state():
        lancers = front.unit("Lancers")
        stores = front.depots(), front.depots(front.red), front.funds(), front.held("Lancers")
        return stores, front.convoys(), [*Purchase.objects.on_order()], lancers.hunger

    purchase_make(front.blue, Wanted(PurchaseKind.DEPOT, sector="mill"))
    front.rest()
    turn, before = front.turn, state()
    stores_buy(front.blue, store="fuel", quantity=2)
    convoy_send(front.blue, origin="west", to_group="blue.g1", cargo={"fuel": 1})
    front.rest(hold=["Lancers"])
    front.use_up("Lancers", rations=2)
    front.take("west", front.red)
    front.upkeep()
    assert all(now != then for now, then in zip(state(), before, strict=True))
    campaign_roll_back(turn, reason="A test.", by=umpire)
    assert (state(), front.faults()) == (before, [])
