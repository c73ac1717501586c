from functools import partial

import pytest

from battles.models import Battle
from campaign.logistics.services import element_repair, stores_buy, unit_resupply
from campaign.war.models import Campaign, Engagement, Faction
from campaign.war.services import campaign_fight, report_apply
from campaign.war.verify import campaign_faults
from tests.support.races import race
from tests.support.war import HARD_FIGHT, SHELLS

pytestmark = pytest.mark.django_db(transaction=True)


def test_racing_resupplies_and_repairs_act_once(war):
    war.by_hand().play(**HARD_FIGHT)
    stores_buy(war.blue, store=SHELLS, quantity=20)
    race(
        *(partial(unit_resupply, war.unit("Thunder")) for _ in range(3)),
        *(partial(element_repair, war.element("Lancers 2")) for _ in range(3)),
    )
    assert (war.held("Thunder")[SHELLS], war.depot()[SHELLS], war.depot()["spares"]) == (9, 14, 190)
    assert campaign_faults(war.campaign) == []


def test_seven_purchases_with_money_for_three(war):
    factions = [Faction.objects.get(pk=war.blue.pk) for _ in range(7)]
    results = race(*(partial(stores_buy, each, store="fuel", quantity=13) for each in factions))
    assert results.count(True) == 3
    assert (war.depot()["requisition"], war.depot()["fuel"]) == (10, 59)


def test_racing_workers_apply_a_report_once(war):
    war.play(apply=False, **HARD_FIGHT)
    results = race(*(partial(report_apply, Engagement.objects.get()) for _ in range(3)))
    assert (sorted(results), war.turn.number) == ([False, False, True], 2)


def test_a_resupply_that_races_the_fight_is_in_the_battle_or_refused(war):
    war.by_hand().play(**HARD_FIGHT)
    issued, *battles = race(
        partial(unit_resupply, war.unit("Thunder"), buying=True),
        *(partial(campaign_fight, Campaign.objects.get()) for _ in range(2)),
    )
    assert (battles[0], Battle.objects.count()) == (battles[1], 2)
    markers = 3 if issued == {SHELLS: 6} else 1
    assert battles[0].setup.units[1].munitions == {"shell": markers}
    assert war.held("Thunder")[SHELLS] == 3 * markers
