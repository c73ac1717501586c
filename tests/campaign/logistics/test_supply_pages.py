"""The quartermaster's pages and API."""

import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import strip_tags

from campaign.designs.selectors import design_shipped
from campaign.forces.models import Element, Unit
from campaign.logistics import phases
from campaign.logistics.models import Convoy, LedgerEntry, Purchase
from campaign.logistics.services import stores_buy, unit_replace
from tests.support.toy import toy_unit

PAGES = ("supply", "priorities", "purchases", "convoys", "ledger")
READERS = ("supply", "supply_map", "by_turn", "ledger", "stores", "designs", "choices")


def text_of(response):
    return " ".join(unescape(strip_tags(response.text.replace("><", "> <"))).split())


def url(front, name, api=""):
    return reverse(f"{api}logistics:{name}", args=[front.slug, "blue"])


@pytest.fixture
def worn(make_front):
    units = [toy_unit("l", "Lancers", size=4), toy_unit("d", "Dragoons", size=3)]
    front = make_front({"Van": ("blue", "mill", units), "Hussars": ("red", "east", 4)})
    lost = Element.objects.filter(name__in=["Lancers 1", "Dragoons 1"])
    phases.elements_lose(front.turn, lost, "Lost")
    front.rest()
    stores_buy(front.blue, store="fuel", quantity=1)
    return front


def test_stocks_are_secret_and_only_the_umpire_corrects_them(
    worn, owner, opponent, stranger, umpire, client_for
):
    unit = [worn.unit("Lancers").uuid]
    convoy, purchase = [Convoy.objects.get().uuid], [Purchase.objects.get().uuid]
    reads = [
        *(url(worn, name) for name in PAGES),
        *(url(worn, name, "api:") for name in READERS),
        url(worn, "statement", "api:") + "?store=fuel",
        reverse("logistics:reorganise", args=unit),
    ]
    writes = [
        *(
            url(worn, name)
            for name in ("priorities", "purchases", "convoys", "free_depot", "correct")
        ),
        *(url(worn, n, "api:") for n in ("priorities", "buy", "convoys", "free_depot", "stores")),
        *(reverse(f"{api}logistics:convoy", args=convoy) for api in ("", "api:")),
        reverse("logistics:cancel", args=purchase),
        reverse("api:logistics:regroup", args=unit),
    ]
    for user in (opponent, stranger):
        client = client_for(user)
        assert {client.get(each).status_code for each in reads} == {404}
        assert {client.post(each).status_code for each in writes} == {404}
        assert client.delete(reverse("api:logistics:purchase", args=purchase)).status_code == 404
    player = client_for(owner)
    assert {player.get(each).status_code for each in reads} == {200}
    assert player.get(url(worn, "correct")).status_code == 403
    assert player.post(url(worn, "stores", "api:")).status_code == 403
    order = {"holder": worn.unit("Lancers").account.uuid, "store": "fuel", "quantity": 0}
    said = client_for(umpire).post(url(worn, "correct"), order | {"reason": "A leak"}, follow=True)
    assert "Lancers now holds 0 fuel" in text_of(said)


@pytest.mark.full
def test_a_page_takes_as_few_queries_in_a_big_war_as_in_a_small_one(make_front, umpire, client_for):
    def queries(groups):
        many = {f"G{n}": ("blue", "mill", 2) for n in range(groups)}
        front, counts = make_front(many | {"H": ("red", "east", 1)}), []
        front.rest()
        client = client_for(umpire)
        for each in (
            *(url(front, name) for name in (*PAGES, "correct")),
            url(front, "ledger") + "?store=rations",
            reverse("logistics:reorganise", args=[front.unit("G0").uuid]),
        ):
            with CaptureQueriesContext(connection) as made:
                assert client.get(each).status_code == 200
            counts.append(len(made))
        return counts

    small = queries(1)
    assert queries(6) == small
    assert max(small) <= 20


@pytest.mark.rule("CA-19")
def test_resupplying_with_too_little(worn, owner, client_for):
    client, lancers = client_for(owner), worn.unit("Lancers")
    phases.stores_lose(worn.turn, worn.blue, "ammunition", 8, "A fire")
    worn.campaign.turns.update(settings=worn.campaign.settings | {"automatic_purchases": False})
    for name in ("Lancers", "Dragoons"):
        worn.use_up(name, ammunition=2)
    lack = "Next turn it will lack {}"
    assert text_of(client.get(url(worn, "supply"))).count(lack.format("1 ammunition load")) == 2
    saved = client.post(url(worn, "priorities"), {str(lancers.uuid): "first"}, follow=True)
    assert re.findall(r"(\w+) Next turn it will lack (\d)", text_of(saved)) == [("Dragoons", "2")]

    order = {"action": "stores", "request_key": "k", "ammunition": 2, "rations": 5000}
    mixed = client.post(url(worn, "purchases"), order)
    assert "Ordered 2 ammunition loads, for 20" in text_of(mixed)
    assert "That takes 50,000 requisition, and the treasury has" in text_of(mixed)
    kept = mixed.context["forms"]["stores"]
    assert (kept["ammunition"].value(), kept["rations"].value()) == ("", "5000")
    assert "Next turn it will lack" not in text_of(client.get(url(worn, "supply")))

    order = {"destination": "group:blue.g1", "ammunition": 2, "request_key": "c"}
    sent = text_of(client.post(url(worn, "convoys"), order, follow=True))
    assert "2 ammunition loads for Van" in sent
    assert "West → Mill" in sent
    account = text_of(client.get(url(worn, "ledger"), {"store": "ammunition"}))
    assert "16 came in and 12 went out, which leaves 4" in account


@pytest.mark.rule("CA-29")
def test_rebuilding_a_platoon_shows_its_quality_first(worn, owner, client_for):
    client, lancers = client_for(owner), worn.unit("Lancers")
    page = reverse("logistics:reorganise", args=[worn.unit("Dragoons").uuid])
    add = {"action": "add", "design": design_shipped("toy", "Toy tank").uuid, "quantity": 2}
    assert "cost it a level of quality" in text_of(client.get(page, add | {"request_key": "a"}))
    merge = {"action": "merge", "to": lancers.uuid}
    assert "Fit 2 3 5 Quality Regular Regular Regular" in text_of(client.get(page, merge))
    assert worn.unit("Dragoons").is_active
    assert "has merged into Lancers" in text_of(client.post(page, merge, follow=True))
    assert "no longer a unit" in text_of(client.post(page, merge, follow=True))
    assert "serve on in Lancers" in text_of(client.get(worn.unit("Dragoons").get_absolute_url()))
    assert client.get(worn.blue.get_absolute_url()).status_code == 200


@pytest.mark.rule("CA-29")
def test_replacements_show_both_outcomes_of_their_test_before_anything_is_bought(
    worn, owner, client_for
):
    """One of four is a quarter. A regular D8 must beat leadership 2 plus 1: five faces of eight."""
    client, lancers = client_for(owner), worn.unit("Lancers")
    Unit.objects.filter(pk=lancers.pk).update(experience=5, leadership=2)
    page = reverse("logistics:reorganise", args=[lancers.uuid])
    order = {"action": "replace", "elements": lancers.elements.get(name="Lancers 1").uuid}
    entries = LedgerEntry.objects.count()
    shown = text_of(client.get(page, order))
    assert "Fit 3 4 4 Quality Regular Regular Green Experience 5 5 0" in shown
    assert "Its chance of passing is 62%" in shown
    assert (LedgerEntry.objects.count(), Purchase.objects.filter(unit=lancers).count()) == (
        entries,
        0,
    )

    assert "will join Lancers as the next turn" in text_of(client.post(page, order, follow=True))
    assert "no loss left to replace" in text_of(client.post(page, order, follow=True))
    assert f"That costs {Purchase.objects.filter(unit=lancers).get().cost} of your" in shown

    add = {"action": "add", "design": design_shipped("toy", "Toy tank").uuid, "request_key": "a"}
    both = text_of(client.get(page, add | {"quantity": 2}))
    assert "Fit 3 6 Quality Regular Green Experience 5 0 That counts the one already" in both
    refused = text_of(client.get(page, add | {"quantity": 5}))
    assert "would have 9 vehicles" in refused
    assert "What will happen" not in refused


def test_a_destroyed_unit_is_formed_again_after_a_preview(worn, owner, client_for):
    client, dragoons = client_for(owner), worn.unit("Dragoons")
    phases.elements_lose(worn.turn, dragoons.elements.filter(status="fit"), "Lost")
    page = reverse("logistics:reorganise", args=[dragoons.uuid])
    order = {"action": "replace", "elements": [each.uuid for each in dragoons.elements.all()]}
    shown = text_of(client.get(page, order))
    assert "Fit 0 3 Quality Regular Green" in shown
    assert "Transfer or split" not in shown
    client.post(page, order)
    assert Purchase.objects.filter(unit=dragoons).count() == 3
    assert "Its replacements are on order" in text_of(client.get(page))


@pytest.mark.rule("CA-29")
def test_a_merge_of_equals_offers_the_way_that_keeps_the_better_quality(worn, owner, client_for):
    client, lancers, dragoons = client_for(owner), worn.unit("Lancers"), worn.unit("Dragoons")
    Unit.objects.filter(pk=lancers.pk).update(quality="veteran")

    def preview(unit, into):
        page = reverse("logistics:reorganise", args=[unit.uuid])
        return text_of(client.get(page, {"action": "merge", "to": into.uuid}))

    assert "Quality Veteran Regular Veteran" in preview(lancers, dragoons)
    assert "Lancers is the larger" in preview(dragoons, lancers)
    phases.elements_lose(worn.turn, lancers.elements.filter(name="Lancers 2"), "Lost")
    level = preview(lancers, dragoons)
    assert "Quality Veteran Regular Regular" in level
    assert "to keep the name Lancers, and be veteran" in level
    assert "Quality Regular Veteran Veteran" in preview(dragoons, lancers)


def test_no_convoy_is_offered_for_what_the_depot_has_not_got(worn, owner, client_for):
    client = client_for(owner)
    worn.use_up("Lancers", ammunition=2)
    assert "Fill in" in text_of(client.get(url(worn, "convoys")))
    phases.stores_lose(worn.turn, worn.blue, "ammunition", 10, "A fire")
    shown = text_of(client.get(url(worn, "convoys")))
    assert "West has none: buy some" in shown
    assert "Fill in" not in shown


def test_the_api_buys_sends_and_regroups(worn, owner, api_for):
    api, lancers = api_for(owner), worn.unit("Lancers")
    lines = [{"kind": "depot", "sector": "mill"}, {"store": "caviar"}]
    depot, caviar = api.post(url(worn, "buy", "api:"), {"lines": lines}).json()["receipts"]
    assert (depot["purchase"]["cost"], caviar["refusal"]["code"]) == (300, "no_such_store")
    cancel = reverse("api:logistics:purchase", args=[depot["purchase"]["uuid"]])
    assert api.delete(cancel).json() == {"changed": True}

    order = {"to_group": "blue.g1", "cargo": {"fuel": 3}}
    sent = api.post(url(worn, "convoys", "api:"), order).json()
    assert api.get(url(worn, "supply_map", "api:")).json()["convoys"][-1]["cargo"] == {"fuel": 3}
    assert api.get(url(worn, "convoys", "api:")).json()[0]["aboard"] == {"fuel": 3}
    api.post(reverse("api:logistics:convoy", args=[sent["uuid"]]), {"order": "recall"})
    assert worn.depots()["west"]["fuel"] == 20
    assert api.get(url(worn, "supply_map", "api:") + "?turn=9").status_code == 404

    regroup = reverse("api:logistics:regroup", args=[lancers.uuid])
    split = {"elements": [lancers.fit_elements[0].uuid], "name": "Pickets"}
    assert api.post(regroup, split | {"preview": True}).json()["unit"] is None
    assert api.post(regroup, split).json()["unit"] == str(worn.unit("Pickets").uuid)
    assert api.post(regroup, {}).json()["field"] == "to"
    assert worn.faults() == []


@pytest.mark.rule("CA-29")
def test_the_api_prices_newcomers_and_buys_nothing(worn, owner, opponent, api_for):
    """One of four is a quarter. A regular D8 must beat leadership 2 plus 1: five faces of eight."""
    api, lancers = api_for(owner), worn.unit("Lancers")
    Unit.objects.filter(pk=lancers.pk).update(experience=5, leadership=2)
    address = reverse("api:logistics:newcomers", args=[lancers.uuid])
    lost, theirs = (Element.objects.get(name=f"{name} 1").uuid for name in ("Lancers", "Dragoons"))
    entries = LedgerEntry.objects.count()

    quote = api.get(address, {"element": lost}).json()

    assert (quote["fit"], quote["effect"], quote["percent"]) == (4, "test", 62)
    assert (quote["after"]["quality"], quote["failed"]["quality"]) == ("regular", "green")
    assert LedgerEntry.objects.count() == entries
    assert api_for(opponent).get(address, {"element": lost}).status_code == 404
    for query in ({}, {"element": theirs}, {"element": lost, "design": lost}):
        assert api.get(address, query).json()["field"] == "element"
    assert api.get(address, {"element": lancers.fit_elements[0].uuid}).status_code in (400, 409)

    api.post(reverse("api:logistics:replace", args=[lancers.uuid]), {"elements": [lost]})
    assert Purchase.objects.get(unit=lancers).cost == quote["cost"]
    more = api.get(address, {"design": design_shipped("toy", "Toy tank").uuid, "quantity": 2})
    assert [more.json()[name] for name in ("on_order", "fit", "effect")] == [1, 6, "drop"]


def test_the_api_offers_the_sites_and_destinations_that_it_then_accepts(worn, owner, api_for):
    api = api_for(owner)
    worn.use_up("Lancers", ammunition=2)
    choices = api.get(url(worn, "choices", "api:")).json()
    (want,) = choices["wants"]
    (destination,) = choices["destinations"]["west"]
    assert (want["group"], want["stores"]["ammunition"]) == ("blue.g1", 2)
    order = destination | {"origin": "west", "cargo": {"ammunition": 2}}
    assert api.post(url(worn, "convoys", "api:"), order).status_code == 200
    assert "mill" in choices["depot_sites"]
    assert {"west", "east"}.isdisjoint(choices["depot_sites"])


def test_the_roster_asks_to_replace_only_the_losses_not_on_order(front, owner, client_for):
    lost = Element.objects.filter(name__in=["Lancers 1", "Lancers 2"])
    phases.elements_lose(front.turn, lost, "Lost in a retreat")

    def roster():
        page = client_for(owner).get(front.blue.get_absolute_url()).text
        return re.findall(r"\d replacements? on order|Replace losses", page)

    assert roster() == ["Replace losses"]
    unit_replace(front.unit("Lancers"), [lost[0].uuid])
    assert roster() == ["1 replacement on order", "Replace losses"]
    unit_replace(front.unit("Lancers"), [each.uuid for each in lost])
    assert roster() == ["2 replacements on order"]
