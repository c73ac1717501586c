"""The map, after an amendment has changed who won."""

import pytest
from django.urls import reverse

from campaign.desk.amendments import report_amend
from campaign.desk.selectors import loose_ends_of
from campaign.war.rollback import campaign_roll_back
from tests.support.war import report_of

pytestmark = [pytest.mark.django_db, pytest.mark.full, pytest.mark.rule("CA-34")]


def amend(war, fight, winner, **how):
    report = report_of(fight.battle.setup, winner)
    return report_amend(fight, report, reason="Misreported", by=war.umpire, redraw_map=True, **how)


def the_map(war):
    return war.places(), war.control()


def test_a_new_victor_leaves_the_map_to_the_umpire(make_attack, umpire, client_for):
    war = make_attack()
    fight = war.play("blue")
    report_amend(fight, report_of(fight.battle.setup, "red"), reason="Red won", by=umpire)
    assert war.control()["ford"] == "blue"
    blue, red = (end.text for end in loose_ends_of(war.campaign))
    assert "It was a win and is now a defeat. Retreats and the sector's control" in blue
    assert "It was a defeat and is now a win." in red
    page = client_for(umpire).get(reverse("desk:correct", args=[war.slug])).text
    assert f"{reverse('desk:faction', args=[war.slug, 'red'])}#move" in page


@pytest.mark.parametrize(("wrong", "right"), [("blue", "red"), ("red", "blue"), ("blue", None)])
def test_the_map_is_redrawn_as_the_right_report_would_have_left_it(make_attack, wrong, right):
    war, model = make_attack(), make_attack()
    fight = war.play(wrong)
    model.play(right)
    before = the_map(war)
    assert amend(war, fight, right, preview=True).known_to({"blue", "red"}).on_the_map
    assert the_map(war) == before != the_map(model)

    amend(war, fight, right)
    assert the_map(war) == the_map(model)
    assert (list(loose_ends_of(war.campaign)), war.faults()) == ([], [])
    campaign_roll_back(war.turn, reason="The first was right", by=war.umpire)
    assert (the_map(war), war.faults()) == (before, [])


def test_with_no_fog_the_preview_lists_the_groups_of_the_umpire_s_own_faction(make_attack):
    war = make_attack(fog_of_war=False)
    shown = amend(war, war.play("blue"), "red", preview=True).known_to({"blue"}).on_the_map
    assert list(map(str, shown)) == ["Ford, held by: Blue → Red", "Lancers of Blue: Ford → Mill"]


def test_a_group_that_has_marched_on_stays_where_it_is(make_attack):
    war = make_attack()
    fight = war.play("blue")
    war.order("Hussars", "move", "east")
    war.publish()
    amend(war, fight, "red")
    assert (war.places(), war.control()["ford"]) == ({"Lancers": "mill", "Hussars": "east"}, "red")


def test_a_later_battle_there_has_the_last_word(make_attack):
    war = make_attack()
    first = war.play("blue")
    war.order("Hussars", "move", "ford")
    war.publish().play("blue")
    before = the_map(war)
    assert not amend(war, first, "red").known_to({"blue", "red"}).can_redraw
    assert (the_map(war), loose_ends_of(war.campaign).count()) == (before, 2)


def test_a_retreat_that_is_still_to_come_follows_the_new_report(make_war):
    war = make_war(
        {
            "Lancers": ("blue", "mill", 4),
            "Hussars": ("red", "ford", 4),
            "Scouts": ("blue", "wood", 4),
            "Pickets": ("red", "wood", 4),
        }
    )
    war.order("Lancers", "move", "ford")
    at_the_ford, in_the_wood = war.publish().battles()
    war.play("blue", at_the_ford)
    (change,) = amend(war, at_the_ford, "red", preview=True).known_to(()).on_the_map
    assert str(change) == "Leaves Ford as the turn ends: Red → Blue"
    amend(war, at_the_ford, "red")
    war.play("red", in_the_wood)
    assert [war.places()[name] for name in ("Lancers", "Hussars")] == ["mill", "ford"]
    assert (war.control()["ford"], war.faults()) == ("red", [])


def test_the_api_redraws_it(make_attack, umpire, client_for):
    war = make_attack()
    address = reverse("api:desk:amend", args=[war.slug, war.play("blue").battle.uuid])
    said = {"claim": None, "reason": "Never played", "post": True, "redraw_map": True}
    answer = client_for(umpire).post(address, said, "application/json").json()
    assert (answer["can_redraw"], answer["loose_ends"]) == (True, [])
    assert war.places() == {"Lancers": "mill", "Hussars": "ford"}


def test_a_redrawing_made_by_mistake_can_be_amended_back(make_attack):
    war = make_attack()
    fight = war.play("blue")
    before = the_map(war)
    amend(war, fight, "red")
    amend(war, fight, "blue")
    assert (the_map(war), war.faults()) == (before, [])
