import pytest
from django.db import IntegrityError, transaction

from campaign.history.models import Roll
from campaign.logistics.models import Holding
from campaign.logistics.selectors import supply_of
from campaign.logistics.services import element_repair, stores_buy, unit_replace, unit_resupply
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from tests.support.war import GONE, HARD_FIGHT, SHELLS


@pytest.fixture
def worn(war):
    """Thunder has 3 of its 9 rounds, and Blue has 800 requisition."""
    war.by_hand().play(**HARD_FIGHT)
    return war


@pytest.mark.rule("CA-16")
@pytest.mark.fault("Debit without credit")
def test_the_depot_loses_what_the_battery_gains_and_nothing_once_it_is_full(worn):
    stores_buy(worn.blue, store=SHELLS, quantity=10)
    issued = [unit_resupply(worn.unit("Thunder")) for _ in range(3)]
    assert issued == [{SHELLS: 6}, {}, {}]
    assert (worn.held("Thunder")[SHELLS], worn.depot()[SHELLS]) == (9, 4)
    assert worn.depot()["requisition"] == 700
    assert campaign_faults(worn.campaign) == []


def test_rounds_are_issued_by_the_whole_marker(worn):
    stores_buy(worn.blue, store=SHELLS.upper(), quantity=5)
    assert unit_resupply(worn.unit("Thunder")) == {SHELLS: 3}
    with pytest.raises(RefusedError, match="lacks 3 light shell rounds"):
        unit_resupply(worn.unit("Thunder"))
    assert unit_resupply(worn.unit("Thunder"), buying=True) == {SHELLS: 3}
    assert worn.depot()["requisition"] == 800 - 60


@pytest.mark.rule("CA-16")
def test_no_holding_can_go_negative(worn):
    before = worn.state(), worn.records()
    with pytest.raises(RefusedError, match="810 requisition, and the depot has 800"):
        stores_buy(worn.blue, store="fuel", quantity=81)
    assert (worn.state(), worn.records()) == before
    with pytest.raises(IntegrityError), transaction.atomic():
        Holding.objects.update(quantity=-1)


@pytest.mark.parametrize(("store", "quantity"), [("requisition", 1), ("rounds/x", 1), ("fuel", -1)])
def test_nonsense_cannot_be_bought(war, store, quantity):
    with pytest.raises(RefusedError):
        stores_buy(war.blue, store=store, quantity=quantity)


def test_a_double_click_buys_repairs_and_replaces_once(worn):
    tank, lost = worn.element("Lancers 2"), [worn.element("Lancers 1").uuid]
    for is_first in (True, False):
        assert stores_buy(worn.blue, store="fuel", quantity=1, request_key="k") is is_first
        assert element_repair(tank) is is_first
        assert unit_replace(worn.unit("Lancers"), lost) == is_first
    assert worn.depot() == {"requisition": 690, "spares": 190, "ammunition": 10, "fuel": 21}
    assert [e.damage for e in worn.unit("Lancers").fit_elements] == [[]] * 4


def test_upkeep_resupplies_a_unit_unless_its_player_says_otherwise(war):
    war.units.filter(name="Lancers").update(auto_resupply=False)
    war.play(**HARD_FIGHT)
    assert (war.held("Thunder")[SHELLS], war.held("Lancers")["ammunition"]) == (9, 1)
    assert war.depot()["requisition"] == 800 - 60


def test_the_player_sees_what_replacements_will_cost_in_quality(war):
    war.play(elements={f"Lancers {n}": GONE for n in (1, 2)})
    assert supply_of(war.blue).units[0].dilutions == {"test": 1, "drop": 2}
    unit_replace(war.unit("Lancers"), [war.element("Lancers 1").uuid])
    roll = Roll.objects.get(purpose="absorbing replacements")
    assert (roll.die, roll.needs) == (8, 4)
    assert war.unit("Lancers").quality == ("regular" if roll.score >= 4 else "green")
    unit_replace(war.unit("Lancers"), [war.element("Lancers 2").uuid])
    assert war.unit("Lancers").quality == "green"


def test_a_destroyed_unit_can_be_formed_again(war):
    war.play(elements={f"Lancers {n}": GONE for n in range(1, 5)})
    unit_replace(war.unit("Lancers"), [war.element("Lancers 3").uuid])
    lancers = war.unit("Lancers")
    assert (lancers.status, lancers.quality, lancers.points) == ("active", "green", 100)
    assert campaign_faults(war.campaign) == []
