from uuid import uuid4

import pytest
from django.urls import reverse

from accounts.invitations import invitation_accept
from campaign.war.members import campaign_invite
from campaign.war.models import Campaign
from core.errors import RefusedError
from jobs.models import Job
from tests.support.jobs import run_jobs
from tests.support.war import GONE, HARD_FIGHT, SHELLS

NEW = {
    "name": "<b>Winter</b> War",
    "first": "North",
    "first_command": "umpire",
    "second": "South",
    "second_command": "computer",
    "ladder": "short-war",
    "preset": "light",
    "points_limit": 4000,
}
PLAN = {"name": "New", "factions": [{"name": "North"}, {"name": "South"}]}
FORCE = {"force": "meeting-engagement.blue-force"}


def text_of(response):
    return response.content.decode()


def test_the_form_makes_one_campaign_however_often_it_is_sent(umpire, client_for):
    client, data = client_for(umpire), {**NEW, "uuid": uuid4()}
    for _ in range(2):
        page = text_of(client.post(reverse("war:create"), data, follow=True))
    campaign = Campaign.objects.get()
    assert "&lt;b&gt;Winter" in page
    assert (campaign.rungs.count(), campaign.rules.salvage) == (4, False)
    assert campaign.memberships.get().faction.name == "North"
    for key in ("north", "south", "south"):
        client.post(reverse("war:muster", args=[campaign.slug, key]), FORCE)
    assert [faction.forces.count() for faction in campaign.factions.all()] == [1, 1]
    assert client.get(reverse("forces:roster", args=[campaign.slug, "south"])).status_code == 404


@pytest.mark.parametrize(
    ("change", "message"),
    [({"second": "NORTH"}, "both be called"), ({"second_command": "umpire"}, "only one faction")],
)
def test_a_refused_form_keeps_what_was_typed(umpire, client_for, change, message):
    page = text_of(client_for(umpire).post(reverse("war:create"), {**NEW, **change}))
    assert message in page
    assert 'value="North"' in page
    assert not Campaign.objects.exists()


def test_a_ladder_is_laid_by_hand(umpire, client_for):
    client = client_for(umpire)
    url = client.post(reverse("war:create"), {**NEW, "ladder": "own"}).url

    def lay(*rows):
        data = {"form-TOTAL_FORMS": len(rows), "form-INITIAL_FORMS": 1}
        for number, row in enumerate(rows):
            fields = {"attacker": 1, "defender": 2, **row}
            data |= {f"form-{number}-{name}": value for name, value in fields.items()}
        return text_of(client.post(url, data, follow=True))

    raid, hold = {"scenario": "border-raid"}, {"scenario": "hold-the-line"}
    assert "No result leads to battle 2" in lay(raid, hold)
    assert "battle 2, which has no scenario" in lay({**raid, "on_win": 2}, {})
    assert "attacks itself" in lay({**raid, "defender": 1})
    assert "Saved the ladder" in lay({**raid, "on_win": 3, "on_draw": 1}, {}, hold)
    first, second = Campaign.objects.get().rungs.all()
    assert (first.on_win, first.on_draw, first.on_loss) == (second, first, None)
    added = client.post(url, {"add_faction": "", "name": "East", "command": "player"}, follow=True)
    assert "Added East" in text_of(added)


def test_a_campaign_is_set_up_through_the_api(umpire, owner, api_for, client_for):
    api = api_for(umpire)
    slug = api.post(reverse("api:war:list"), PLAN).json()["campaign"]["slug"]

    def url(name, *args):
        return reverse(f"api:war:{name}", args=[slug, *args])

    assert slug == "new-2"
    assert api.post(url("start")).json()["code"] == "no_force"
    assert api.post(url("factions"), {"name": "Запад"}).json()["key"] == "faction-3"
    link = api.post(url("invitations"), {"faction": "north"}).json()["url"]
    client_for(owner).post(link)
    assert api_for(owner).post(url("muster", "north"), FORCE).status_code == 204
    for key in ("south", "faction-3"):
        api.post(url("muster", key), FORCE)
    assert api.post(url("start")).json()["code"] == "no_battle"
    ladder = [
        {"scenario": "border-raid", "on_win": 2},
        {"scenario": "hold-the-lime", "defender": 3},
    ]
    assert "hold-the-line" in api.put(url("ladder"), {"ladder": ladder}).json()["message"]
    ladder[1]["scenario"] = "hold-the-line"
    assert len(api.put(url("ladder"), {"ladder": ladder}).json()["ladder"]) == 2
    assert api.patch(url("rules"), {"incom": 1}).json()["field"] == "incom"
    assert api.patch(url("rules"), {"starting_spares": 7}).json()["income"] == 400
    assert api.post(url("start")).json()["turn"]["number"] == 1
    supply = api.get(reverse("api:logistics:supply", args=[slug, "north"])).json()
    assert {shelf["store"]: shelf["quantity"] for shelf in supply["depot"]}["spares"] == 7


def test_a_turn_is_played_and_rolled_back_through_the_api(war, umpire, owner, api_for):
    war.by_hand().play(**HARD_FIGHT)
    player, judge, turn = api_for(owner), api_for(umpire), war.turn.uuid

    def post(name, subject, data=None):
        return player.post(reverse(f"api:logistics:{name}", args=subject), data or {}).json()

    bought = post("buy", [war.slug, "blue"], {"lines": [{"store": SHELLS, "quantity": 6}]})
    assert bought["receipts"][0]["purchase"]["cost"] == 60
    assert post("resupply", [war.unit("Thunder").uuid]) == {"issued": {SHELLS: 6}}
    assert post("repair", [war.element("Lancers 2").uuid]) == {"changed": True}
    lost = {"elements": [war.element("Lancers 1").uuid]}
    assert post("replace", [war.unit("Lancers").uuid], lost) == {"changed": True}
    entry = player.get(reverse("api:logistics:ledger", args=[war.slug, "blue"])).json()["results"][
        0
    ]
    assert (entry["cause"], entry["quantity"], entry["by"]) == ("replacement", 100, "Owner")

    battle = judge.post(reverse("api:war:fight", args=[war.slug]), {"turn": turn}).json()["battle"]
    run_jobs()
    effects = player.get(reverse("api:war:effects", args=[war.slug, battle])).json()["results"]
    assert [effect["name"] for effect in effects] == ["Lancers", "Thunder"]
    back = judge.post(
        reverse("api:war:rollback", args=[war.slug]), {"turn": turn, "reason": "Oops"}
    )
    assert (back.json()["turn"]["number"], back.json()["turn"]["rollback_reason"]) == (2, "Oops")
    assert (
        judge.post(reverse("api:war:end", args=[war.slug])).json()["campaign"]["status"]
        == "finished"
    )


def test_a_player_sees_to_the_units_from_the_pages(war, owner, client_for):
    war.by_hand().play(**HARD_FIGHT)
    client = client_for(owner)

    def post(name, subject, data=None):
        url = reverse(f"logistics:{name}", args=subject)
        return text_of(client.post(url, data or {}, follow=True))

    waiting = "2 units are short of stores, Lancers 2 needs repair, Lancers 1 has not been replaced"
    assert waiting in text_of(client.get("/"))
    thunder, lancers = [war.unit("Thunder").uuid], [war.unit("Lancers").uuid]
    order = {"action": "stores", SHELLS: 900, "request_key": "k"}
    assert "Buy some first" in post("resupply", thunder)
    assert "and the depot has 800" in post("purchases", [war.slug, "blue"], order)
    assert "Bought 6 light shell" in post("purchases", [war.slug, "blue"], {**order, SHELLS: 6})
    assert "Thunder drew 6 light shell rounds" in post("resupply", thunder)
    assert "drew 1 ammunition load, 1 fuel" in post("resupply", lancers)
    assert "has been repaired" in post("repair", [war.element("Lancers 2").uuid])
    lost = {"action": "replace", "elements": war.element("Lancers 1").uuid}
    assert "have joined" in post("reorganise", lancers, lost)
    assert "repair only" in post("upkeep", lancers, {"auto_repair": "on"})
    assert "All quiet" in text_of(client.get("/"))


def test_the_umpire_retries_a_failed_report_and_rolls_back(war, umpire, owner, client_for):
    engagement, client = war.play(apply=False, **HARD_FIGHT), client_for(umpire)
    Job.objects.update(state="failed", reason="The disk was full.")
    assert "Background work has failed" in text_of(client.get("/"))
    assert "could not be applied" in text_of(client.get(engagement.battle.get_absolute_url()))
    assert "The disk was full." in text_of(client.get(war.campaign.get_absolute_url()))
    client.post(reverse("war:retry", args=[war.slug, Job.objects.get().uuid]))
    run_jobs()
    assert "6 light shell rounds" in text_of(client.get(engagement.battle.get_absolute_url()))
    client.post(
        reverse("desk:rollback", args=[war.slug]), {"turn": engagement.turn.uuid, "reason": "Oops"}
    )
    page = text_of(client_for(owner).get(war.campaign.get_absolute_url()))
    assert "before battle 1: “Oops”" in page
    assert "Rolled back" in page


def test_an_invitation_never_seats_someone_on_two_sides(war, umpire, owner, spectator):
    link = campaign_invite(war.campaign, war.red, by=umpire)
    for user in (owner, umpire):
        with pytest.raises(RefusedError):
            invitation_accept(link, user)
    invitation_accept(link, spectator)
    assert war.red.memberships.get(user=spectator).role == "player"


def test_those_who_may_know_are_warned_of_a_side_under_strength(
    war, umpire, owner, opponent, client_for
):
    war.by_hand().play(elements={f"Lancers {number}": GONE for number in range(1, 5)})
    warning = "Blue: 3 of 7 elements are fit to fight."  # four lancers lost, three guns left
    pages = {
        user: client_for(user).get(war.campaign.get_absolute_url()).text
        for user in (umpire, owner, opponent)
    }
    assert [warning in page for page in pages.values()] == [True, True, False]
    assert "Lancers can be re-formed" in client_for(owner).get("/").text


def test_a_member_reads_how_the_rules_have_changed(war, umpire, spectator, api_for):
    api, address = api_for(spectator), reverse("api:war:rule_changes", args=[war.slug])
    assert api.get(address).json() == []
    api_for(umpire).patch(reverse("api:war:rules", args=[war.slug]), {"salvage": False})
    (change,) = api.get(address).json()
    assert (change["from_turn"], len(change["changes"])) == (2, 1)
    assert change["changes"][0].endswith(": no, where it was yes.")
