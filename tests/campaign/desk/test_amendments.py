import pytest
from django.urls import reverse

from campaign.desk import amendments
from campaign.desk.amendments import loose_end_settle, report_amend
from campaign.desk.selectors import loose_ends_of
from campaign.forces.story import story_of
from campaign.history.models import Roll
from campaign.logistics.ledger import Books
from campaign.logistics.regrouping import units_merge
from campaign.logistics.services import store_set
from campaign.war.rollback import campaign_roll_back
from campaign.war.selectors import scores_of
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from rules.engine.report import Fate
from tests.support.tab import Tab, fill
from tests.support.toy import toy_unit
from tests.support.war import GONE, HARD_FIGHT, SHELLS, War, report_of

pytestmark = [pytest.mark.django_db, pytest.mark.rule("CA-34")]


def amend(war, engagement, winner="blue", *, preview=False, **changes):
    report = report_of(engagement.battle.setup, winner, **changes)
    umpire = war.campaign.memberships.get(role="umpire").user
    return report_amend(engagement, report, reason="Misreported", by=umpire, preview=preview)


def points(war):
    return {s.faction.key: (s.victory_points, s.points_destroyed) for s in scores_of(war.campaign)}


def loose_ends(war):
    return [each.text for each in loose_ends_of(war.campaign)]


def test_an_amended_report_leaves_the_war_as_the_right_one_would_have(umpire, owner, opponent):
    right, wrong = (War(umpire, owner, opponent).by_hand() for _ in range(2))
    right.play("blue", **HARD_FIGHT)
    mistaken = {"Lancers 3": GONE, "Hussars 4": {"damage": ("damaged",), "kills": ["Lancers 3"]}}
    engagement = wrong.play(
        "red", elements=mistaken, units={"Thunder": {"munitions_spent": {"shell": 3}}}
    )
    before = wrong.state(), wrong.records()
    assert amend(wrong, engagement, preview=True, **HARD_FIGHT).standings
    assert (wrong.state(), wrong.records()) == before

    amend(wrong, engagement, **HARD_FIGHT)
    assert amend(wrong, engagement, **HARD_FIGHT) is None
    assert wrong.state()["units"] == right.state()["units"]
    assert (points(wrong), wrong.held("Thunder")[SHELLS]) == (
        {"blue": (2, 200), "red": (0, 100)},
        3,
    )
    assert wrong.state()["stores"] == right.state()["stores"]
    stories = [story_of(war.unit("Lancers")) for war in (wrong, right)]
    assert len({(story.tally, story.points_destroyed) for story in stories}) == 1
    assert (loose_ends(wrong), campaign_faults(wrong.campaign)) == ([], [])


def test_later_battles_stand_and_what_they_overtook_is_listed(linked, umpire):
    first = linked.play(elements={"Lancers 1": GONE})
    later = linked.play(
        elements={"Lancers 2": GONE}, units={"Thunder": {"munitions_spent": {"shell": 3}}}
    )
    stored, rolls = later.battle.report_json, list(Roll.objects.all())
    amend(
        linked,
        first,
        elements={"Lancers 2": {"damage": ("damaged",)}},
        units={"Thunder": {"munitions_spent": {"shell": 1}}},
    )
    later.battle.refresh_from_db()
    assert (later.battle.report_json, list(Roll.objects.all())) == (stored, rolls)
    assert [linked.element(f"Lancers {n}").status for n in (1, 2)] == ["fit", "lost"]
    tank, shells = loose_ends(linked)
    assert "Lancers 2 should have come out damaged, not fit, but has since been destroyed" in tank
    assert "Overspent: it owes 3 " in shells

    loose_end_settle(loose_ends_of(linked.campaign)[0], reason="Let it be", by=umpire)
    assert (loose_ends(linked), campaign_faults(linked.campaign)) == ([shells], [])


def test_amending_back_cancels_a_debt_and_refunds_nothing_that_was_never_paid(linked, umpire):
    first = linked.play()
    linked.play(None, units={"Thunder": {"munitions_spent": {"shell": 3}}})
    store_set(Books(linked.turn, linked.red).treasury, "requisition", 30, reason="Spent", by=umpire)
    before = linked.state()
    amend(linked, first, "red", units={"Thunder": {"munitions_spent": {"shell": 2}}})
    amend(linked, first, "red", units={"Thunder": {"munitions_spent": {"shell": 1}}})
    assert sorted(text.split("owes ")[1][:4] for text in loose_ends(linked)) == ["3 li", "70 r"]
    amend(linked, first)
    assert (linked.state(), loose_ends(linked)) == (before, [])


def test_voiding_reverses_everything_and_flags_overspending(linked, umpire, monkeypatch):
    heard = []
    monkeypatch.setattr(amendments, "_listeners", [lambda _, report: heard.append(report)])
    engagement = linked.play("blue", **HARD_FIGHT)
    linked.play(None)
    turn, before = linked.turn, (linked.state(), points(linked))
    store_set(Books(turn, linked.red).treasury, "requisition", 30, reason="Spent", by=umpire)

    report_amend(engagement, None, reason="Never played", by=umpire)
    lancers = linked.unit("Lancers")
    assert (lancers.experience, [e.damage for e in lancers.fit_elements]) == (1, [[]] * 4)
    assert (linked.held("Thunder")[SHELLS], points(linked)["blue"]) == (9, (0, 0))
    assert story_of(lancers).tally.battles == 1
    # A loser is paid 100 more, and Red has only 30 left.
    assert ["it owes 70 requisition" in text for text in loose_ends(linked)] == [True]
    assert campaign_faults(linked.campaign) == []

    campaign_roll_back(turn, reason="It was played", by=umpire)
    assert ((linked.state(), points(linked)), loose_ends(linked)) == (before, [])
    assert (heard, campaign_faults(linked.campaign)) == ([None, engagement.battle.report], [])


@pytest.mark.full
def test_a_capture_is_given_back(linked):
    engagement = linked.play(elements={"Hussars 1": {"fate": Fate.ABANDONED}})
    assert [len(linked.unit(name).fit_elements) for name in ("Lancers", "Hussars")] == [5, 3]
    amend(linked, engagement)
    assert [len(linked.unit(name).fit_elements) for name in ("Lancers", "Hussars")] == [4, 4]
    assert campaign_faults(linked.campaign) == []


@pytest.mark.full
def test_an_element_is_followed_into_the_unit_that_it_has_joined(umpire, owner):
    war = War(
        umpire, owner, blue=(toy_unit("a", "Lancers", size=3), toy_unit("b", "Sabres", size=3))
    )
    losses = {"Lancers 1": GONE, "Sabres 1": GONE}
    engagement = war.by_hand().play(elements=losses)
    units_merge(war.unit("Lancers"), war.unit("Sabres"), by=umpire)
    amend(war, engagement, elements=losses | {"Lancers 2": GONE, "Sabres 2": GONE})
    survivor = war.units.get(force__faction=war.blue, status="active")
    assert (len(survivor.fit_elements), campaign_faults(war.campaign)) == (2, [])


@pytest.mark.full
def test_a_unit_in_a_battle_is_not_amended(linked):
    engagement = linked.play()
    linked.engage()
    with pytest.raises(RefusedError, match="once the battle is over"):
        amend(linked, engagement, elements={"Lancers 1": GONE})


@pytest.mark.full
def test_the_page_shows_the_difference_first_and_keeps_both_versions(
    make_attack, umpire, opponent, client_for
):
    war = make_attack()
    battle = war.play("blue", elements={"Lancers 1": GONE}).battle
    tab = Tab(client_for(umpire), reverse("desk:amend", args=[war.slug, battle.uuid]))
    fill(tab.page, "why-reason", "Wrong week")
    tab.tap("See what voiding would do")
    assert "Lancers, Lancers 1 lost → fit" in tab.part("main").text
    assert len(war.unit("Lancers").fit_elements) == 3

    tab.tap("Void it, and leave the map")
    assert (len(war.unit("Lancers").fit_elements), war.faults()) == (4, [])
    page = Tab(client_for(opponent), battle.get_absolute_url()).part("main").text
    assert all(words in page for words in ("Voided in turn 2", "win → void", "The test says so."))

    tab.reload()
    fill(tab.page, "why-reason", "It was the right week")
    tab.tap("Show the difference")
    assert "void →" in tab.part("main").text
    tab.tap("Post the amendment")
    assert (len(war.unit("Lancers").fit_elements), war.faults()) == (3, [])


@pytest.mark.full
def test_the_api_amends_only_when_told_to_post(linked, umpire, api_for):
    api, url = (
        api_for(umpire),
        reverse("api:desk:amend", args=[linked.slug, linked.play().battle.uuid]),
    )
    claim = api.get(url).json()
    claim["units"][0]["elements"][0]["fate"] = "destroyed"
    for post, status in ((False, "fit"), (True, "lost")):
        said = api.post(url, {"claim": claim, "reason": "Hit", "post": post}, format="json").json()
        assert said["changes"] == [
            {"subject": "Blue: Lancers, Lancers 1", "was": "fit", "now": "lost"}
        ]
        assert linked.element("Lancers 1").status == status
