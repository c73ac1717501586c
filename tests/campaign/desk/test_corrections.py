import pytest
from django.urls import reverse

from campaign.desk import api_urls, urls
from campaign.desk.amendments import report_amend
from campaign.desk.positions import control_set, group_place
from campaign.desk.rolls import roll_correct
from campaign.desk.selectors import corrections_of, loose_ends_of
from campaign.desk.units import Condition, unit_correct
from campaign.history.models import Roll
from campaign.logistics.ledger import Books
from campaign.logistics.models import LedgerEntry
from campaign.logistics.services import store_set
from campaign.war.rollback import campaign_roll_back
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from rules.engine.report import Fate
from tests.support.tab import Tab, fill
from tests.support.war import HARD_FIGHT, War

pytestmark = [pytest.mark.django_db, pytest.mark.rule("CA-33")]
TO_CORRECT = ("desk:units", "desk:rolls", "logistics:stores")


def test_a_unit_is_corrected_on_its_page_and_a_rollback_undoes_it(war, umpire, client_for):
    first, lancers = war.turn, war.unit("Lancers")
    tab = Tab(client_for(umpire), reverse("desk:unit", args=[war.slug, lancers.uuid]))
    unit_correct(lancers, {"quality": "veteran"}, {}, reason="Meanwhile", by=umpire)
    fill(tab.page, "experience", "5")
    fill(tab.page, "reason", "Miscounted")
    tab.tap("Correct the unit")
    tab.post(tab.sent)
    elements = {"e1": Condition("lost"), "e2": Condition("fit", ("damaged",))}
    unit_correct(lancers, {}, elements, reason="A mine", by=umpire)

    lancers = war.unit("Lancers")
    assert (lancers.quality, lancers.experience) == ("veteran", 5)
    assert [e.damage for e in lancers.fit_elements] == [["damaged"], [], []]
    told = "The umpire corrected Lancers (Experience: 0 → 5): Miscounted"
    assert war.news("blue").count(told) == 1
    assert not any("Miscounted" in line for line in war.news("red") + war.news())
    assert lancers.history.filter(kind="correction").count() == 3
    assert war.faults() == []

    campaign_roll_back(first, reason="Again", by=umpire)
    assert (war.unit("Lancers").experience, len(war.unit("Lancers").fit_elements)) == (0, 4)
    undone = [entry.undone for entry in corrections_of(war.campaign, {"blue"})]
    assert (undone, war.faults()) == ([False, True, True, True], [])


@pytest.mark.full
def test_a_unit_can_be_wiped_out_and_brought_back(war, umpire):
    gone = {f"e{n}": Condition("lost") for n in range(1, 5)}
    unit_correct(war.unit("Lancers"), {}, gone, reason="Sunk", by=umpire)
    assert (war.unit("Lancers").status, war.faults()) == ("destroyed", [])
    war.publish()
    unit_correct(war.unit("Lancers"), {}, {"e1": Condition("fit")}, reason="Not so", by=umpire)
    assert (war.unit("Lancers").status, war.faults()) == ("active", [])


@pytest.mark.parametrize(
    ("traits", "elements", "reason"),
    [
        ({"experience": 1}, {}, " "),
        ({"experience": 1, "leadership": 4}, {}, "Why"),
        ({"experience": 1}, {"e9": Condition("lost")}, "Why"),
        ({"experience": 1}, {"e1": Condition("fit", ("haunted",))}, "Why"),
    ],
)
def test_a_bad_correction_changes_nothing(war, umpire, traits, elements, reason):
    with pytest.raises(RefusedError):
        unit_correct(war.unit("Lancers"), traits, elements, reason=reason, by=umpire)
    assert (war.unit("Lancers").experience, corrections_of(war.campaign, {"blue"})) == (0, [])


def test_positions_control_and_stores_are_corrected_and_listed(war, umpire):
    first = war.turn
    for _ in range(2):
        group_place(war.blue, war.group("Lancers").key, "wood", reason="Misread", by=umpire)
        control_set(war.campaign, "town", "blue", reason="Ceded", by=umpire)
        store_set(Books(first, war.blue).treasury, "requisition", 7, reason="Fined", by=umpire)
    assert (war.places()["Lancers"], war.control()["town"], war.faults()) == ("wood", "blue", [])
    for sight, reasons in (("blue", ["Fined", "Ceded", "Misread"]), ("red", ["Ceded"])):
        assert [entry.reason for entry in corrections_of(war.campaign, {sight})] == reasons

    campaign_roll_back(first, reason="Again", by=umpire)
    assert (war.places()["Lancers"], war.control()["town"]) == ("west", "red")


@pytest.mark.full
def test_nothing_in_a_battle_is_moved_or_changed(make_attack, umpire):
    war, how = make_attack(), {"reason": "Why", "by": umpire}
    with pytest.raises(RefusedError, match="caught up in a battle"):
        group_place(war.blue, war.group("Lancers").key, "wood", **how)
    with pytest.raises(RefusedError, match="Make a ruling there"):
        unit_correct(war.unit("Lancers"), {"experience": 2}, {}, **how)


def test_what_follows_from_a_corrected_roll_is_applied(linked, umpire):
    how = {"reason": "A cocked die", "by": umpire}
    unit_correct(linked.unit("Lancers"), {"quality": "green", "experience": 1}, {}, **how)
    linked.play(elements={"Lancers 1": {"fate": Fate.KNOCKED_OUT}})
    rolls = Roll.objects.filter(unit=linked.unit("Lancers"))
    for score, quality, status in ((1, "green", "lost"), (6, "regular", "wreck")):
        for purpose in {roll.purpose for roll in rolls.all()}:
            latest = rolls.filter(purpose=purpose).last()
            for _ in range(2):
                roll_correct(latest, score, **how)
        now = (linked.unit("Lancers").quality, linked.element("Lancers 1").status)
        assert now == (quality, status)
    assert rolls.filter(purpose="salvage").last().instead_of == 1
    assert (campaign_faults(linked.campaign), loose_ends_of(linked.campaign).count()) == ([], 0)


@pytest.mark.full
def test_any_other_roll_is_followed_up_in_the_same_step_or_left_loose(war, umpire, client_for):
    fields = {"subject": "Lancers", "die": 6, "score": 1, "needs": 4, "unit": war.unit("Lancers")}
    first, second = (war.turn.rolls.create(faction=war.blue, purpose=p, **fields) for p in "ab")
    tab = Tab(client_for(umpire), reverse("desk:roll", args=[war.slug, first.uuid]))
    for name, value in {"score": "5", "experience": "2", "reason": "Misread"}.items():
        fill(tab.page, name, value)
    tab.tap("Correct the roll")
    assert (war.unit("Lancers").experience, loose_ends_of(war.campaign).count()) == (2, 0)
    roll_correct(second, 4, reason="Misread", by=umpire)
    assert "is now made" in loose_ends_of(war.campaign).get().text


@pytest.mark.full
def test_a_battle_is_opened_early_and_everyone_hears(make_attack, umpire, api_for, opponent):
    war = make_attack()
    battle = war.play("blue").battle
    url = reverse("api:desk:open_battle", args=[war.slug, battle.uuid])
    for user, status, is_open in ((opponent, 403, False), (umpire, 204, True), (umpire, 204, True)):
        assert api_for(user).post(url, {"reason": "To learn"}, format="json").status_code == status
        battle.refresh_from_db()
        assert battle.is_open == is_open
    assert sum("all-seeing replay" in line for line in war.news()) == 1


def test_an_umpire_who_plays_must_open_a_faction_to_correct_it(
    make_attack, umpire, opponent, client_for, api_for
):
    war = make_attack(players={"blue": umpire, "red": opponent})
    engagement = war.play("blue", units={"Hussars": {"used_ammunition": True}})
    client, slug = client_for(umpire), war.slug
    pages = [
        reverse("desk:unit", args=[slug, war.unit("Hussars").uuid]),
        reverse("desk:faction", args=[slug, "red"]),
        reverse("logistics:correct", args=[slug, "red"]),
        *(reverse(f"api:{name}", args=[slug, "red"]) for name in TO_CORRECT),
    ]
    assert {client.get(page).status_code for page in pages} == {404}
    void = {"claim": None, "reason": "Why"}
    amend = reverse("api:desk:amend", args=[slug, engagement.battle.uuid])
    shown = api_for(umpire).post(amend, void, format="json").text
    assert ("Lancers" in shown, "Hussars" in shown) == (True, False)

    client.post(reverse("desk:open_secrets", args=[slug, "red"]), {"reason": "Red asked"})
    assert war.news()[-1] == f"{umpire}, who also plays, opened the secrets of Red: Red asked"
    assert {client.get(page).status_code for page in pages} == {200}
    unit_correct(war.unit("Lancers"), {"experience": 9}, {}, reason="Luck", by=umpire)
    seen = client_for(opponent).get(reverse("desk:corrections", args=[slug])).text
    assert ("made a correction for Blue" in seen, "Lancers" in seen) == (True, False)
    war.publish()
    assert {client.get(page).status_code for page in pages} == {404}


def test_an_umpire_who_plays_finds_all_that_a_correction_needs_in_the_api(
    make_war, umpire, opponent, api_for
):
    war, api = make_war(players={"blue": umpire, "red": opponent}), api_for(umpire)
    war.turn.rolls.create(faction=war.red, subject="Hussars", purpose="a", die=6, score=1, needs=4)

    def address(name, *args):
        return reverse(f"api:{name}", args=[war.slug, *args])

    def post(name, subject, **said):
        assert api.post(address(name, subject), said | {"reason": "Why"}).status_code < 300

    post("desk:open_secrets", "red")
    units, rolls, holders = (api.get(address(name, "red")).json() for name in TO_CORRECT)
    hussars = next(each for each in units["results"] if each["name"] == "Hussars")
    first = {"key": hussars["elements"][0]["key"], "status": "lost"}
    post("desk:unit", hussars["uuid"], elements=[first])
    post("desk:place", "red", group=hussars["group"]["key"], sector="town")
    post("desk:roll", rolls["results"][0]["uuid"], score=5, seen_to=True)
    purse = next(each for each in holders if "requisition" in each["held"])
    seven_more = {"store": "requisition", "quantity": purse["held"]["requisition"] + 7}
    post("logistics:stores", "red", holder=purse["uuid"], **seven_more)

    assert war.unit("Hussars").establishment[0].status == "lost"
    assert (war.places()["Hussars"], loose_ends_of(war.campaign).count()) == ("town", 0)
    assert LedgerEntry.objects.filter(by=umpire).latest("id").quantity == 7
    record = api.get(address("desk:corrections"), {"page_size": 2}).json()
    assert (record["count"], len(record["results"])) == (5, 2)


def test_only_the_umpire_reaches_the_desk(war, owner, client_for):
    client, some = client_for(owner), {"key": "blue", "uuid": war.turn.uuid, "turn": war.turn.uuid}
    for prefix, module in (("desk", urls), ("api:desk", api_urls)):
        for route in module.desk:
            where = {name: some[name] for name in route.pattern.converters} | {"slug": war.slug}
            url = reverse(f"{prefix}:{route.name}", kwargs=where)
            assert 403 in {client.post(url).status_code, client.get(url).status_code}, url
            assert client.post(url).status_code in (403, 405), url


@pytest.mark.parametrize("kind", ["map", "linked"])
@pytest.mark.full
def test_every_page_takes_few_queries(
    kind, make_attack, umpire, owner, client_for, django_assert_max_num_queries
):
    war = make_attack() if kind == "map" else War(umpire, owner)
    wrecked = {"elements": {"Lancers 1": {"fate": Fate.KNOCKED_OUT}}}
    engagement = war.play("blue", **(wrecked if kind == "map" else HARD_FIGHT | wrecked))
    roll, slug, battle = Roll.objects.get(purpose="salvage"), war.slug, engagement.battle
    report_amend(engagement, None, reason="Void", by=umpire)
    store_set(Books(war.turn, war.blue).treasury, "requisition", 7, reason="Fined", by=umpire)
    member = war.campaign.memberships.get(user=owner)
    pages = {"correct": [], "corrections": [], "players": [], "rollback": [], "faction": ["blue"]}
    pages |= {"unit": [war.unit("Lancers").uuid], "roll": [roll.uuid], "amend": [battle.uuid]}
    pages |= {"replace": [member.uuid]}
    links = [reverse(f"desk:{name}", args=[slug, *args]) for name, args in pages.items()]
    links += [reverse(f"api:desk:{n}", args=[slug]) for n in ("desk", "corrections", "players")]
    client = client_for(umpire)
    for url in [*links, reverse("desk:turn", args=[slug]), battle.get_absolute_url()]:
        with django_assert_max_num_queries(20, info=url):
            assert client.get(url).status_code == 200
