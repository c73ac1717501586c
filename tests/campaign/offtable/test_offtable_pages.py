from uuid import uuid4

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign.designs.selectors import design_shipped
from campaign.offtable.events import event_table_of
from campaign.offtable.models import Reinforcement
from campaign.war.models import Membership
from rules.campaign.offtable.events import USUAL_TABLE, Effect, Entry
from tests.support.jobs import run_jobs
from tests.support.offtable import told
from tests.support.toy import toy_unit


@pytest.fixture
def war(make_war, client, umpire):
    client.force_login(umpire)
    return make_war()


def page(war, name):
    return reverse(f"offtable:{name}", args=[war.slug])


def api(war, path):
    return f"/api/v1/campaigns/{war.slug}/{path}/"


def relief(**changes):
    tank = design_shipped("toy", "Toy tank").uuid
    terms = {"faction": "blue", "from_turn": 2, "name": "Relief", "uuid": uuid4()}
    return terms | {"design_1": tank, "quantity_1": 3} | changes


def table_of(*rows):
    typed = {"form-TOTAL_FORMS": len(rows), "form-INITIAL_FORMS": 0}
    for n, row in enumerate(rows):
        typed |= {f"form-{n}-{name}": v for name, v in ({"effect": "words only"} | row).items()}
    return typed


def test_a_unit_is_scheduled_once_and_seen_only_by_its_faction(war, client, owner, opponent):
    typed = relief()
    for _ in range(2):
        assert client.post(page(war, "reinforcements"), typed).status_code == 302
    coming = Reinforcement.objects.get()
    for user, sees in ((owner, True), (opponent, False)):
        client.force_login(user)
        assert ("3 × Toy tank" in client.get(page(war, "reinforcements")).text) == sees
        assert len(client.get(api(war, "reinforcements")).json()["results"]) == sees
        one = api(war, f"reinforcements/{coming.uuid}")
        assert client.get(one).status_code == (200 if sees else 404)
        assert client.delete(one).status_code == 403
        assert client.post(page(war, "reinforcements"), relief()).status_code == 403
        assert client.post(page(war, "events"), table_of()).status_code == 403
    client.force_login(war.umpire)
    client.post(reverse("offtable:cancel", args=[war.slug, coming.uuid]))
    assert "Nothing is on its way" in client.get(page(war, "reinforcements")).text


def test_a_stranger_finds_none_of_it(war, client, stranger):
    client.force_login(stranger)
    paths = ("weather", "event-table", "reinforcements", "reinforcements/ready-made")
    for url in (page(war, "events"), page(war, "reinforcements"), *(api(war, p) for p in paths)):
        assert client.get(url).status_code == 404


@pytest.mark.full
def test_a_bad_schedule_says_why_and_keeps_what_was_typed(war, client):
    for changes, words in (
        ({"from_turn": 1}, "Choose a turn from 2"),
        ({"quantity_1": 9}, "Relief "),
        ({"quantity_1": ""}, "Say how many."),
        ({"design_1": "", "quantity_1": ""}, "Choose a ready-made unit, or one design"),
        ({"sector": "wood"}, "Select a valid choice"),
    ):
        shown = client.post(page(war, "reinforcements"), relief(**changes)).text
        assert words in shown
        assert 'value="Relief"' in shown
    assert not Reinforcement.objects.exists()


@pytest.mark.full
def test_an_umpire_who_plays_is_logged_and_does_not_see_it_land(make_war, client, umpire, owner):
    war = make_war(players={"blue": owner})
    Membership.objects.filter(user=umpire).update(faction=war.red)
    client.force_login(umpire)
    client.post(page(war, "reinforcements"), relief())
    assert told(war, None, "who also plays, has scheduled reinforcements for Blue")
    assert client.get(api(war, "reinforcements")).json()["results"]
    war.publish()
    assert not client.get(api(war, "reinforcements")).json()["results"]


@pytest.mark.full
def test_the_api_schedules_a_ready_made_unit_which_lands(make_war, client, umpire):
    tanks = [toy_unit("t", "Tanks", "Medium Battle Tank")]
    groups = {"A": ("blue", "west", tanks), "B": ("red", "east", tanks)}
    war = make_war(groups, ruleset="dirtside", reinforcement_needs=1)
    client.force_login(umpire)
    ready = client.get(api(war, "reinforcements/ready-made")).json()[0]
    terms = {"faction": "red", "from_turn": 2, "name": "Relief"}
    url, json = api(war, "reinforcements"), "application/json"
    for bad in ({}, {"ready_made": "none"}, {"elements": [{"design": uuid4(), "quantity": 1}]}):
        assert client.post(url, terms | bad, json).status_code == 400
    assert client.post(url, terms | {"ready_made": ready["key"]}, json).status_code == 201
    war.publish()
    assert [e.design.name for e in war.unit("Relief").fit_elements] == ready["design_names"]
    assert client.get(url).json()["results"][0]["landed_in"] == 2


def test_the_umpire_edits_the_table_and_players_read_it(war, client, owner):
    gift = {"low": 4, "effect": "gain stores", "store": "fuel", "amount": 7}
    gone = {"low": 9, "words": "Struck out", "DELETE": "on"}
    typed = table_of(gift, gone, {"low": 1, "high": 3, "words": "<b>Quiet</b>"}, {})
    assert client.post(page(war, "events"), typed).status_code == 302
    assert event_table_of(war.campaign) == (
        Entry(1, 3, Effect.WORDS, "<b>Quiet</b>"),
        Entry(4, 4, Effect.GAIN, "", "fuel", 7),
    )
    client.force_login(owner)
    shown = client.get(page(war, "events")).text
    for words in ("D4", "Gain 7 fuel", "&lt;b&gt;Quiet"):
        assert words in shown


@pytest.mark.full
def test_the_table_as_it_is_shown_saves_unchanged(war, client):
    form = client.get(page(war, "events")).context["form"]
    fields = [field for each in (form.management_form, *form) for field in each]
    typed = {field.html_name: field.value() for field in fields if field.value() is not None}
    assert client.post(page(war, "events"), typed).status_code == 302
    assert event_table_of(war.campaign) == USUAL_TABLE
    assert not told(war, None, "changed the table")


def test_a_faulty_table_is_refused_by_page_and_api(war, client):
    quiet = {"low": 1, "high": 3, "effect": "nothing"}
    for row, words in (
        (quiet | {"low": 3}, "Another row already has a roll of 3."),
        (quiet | {"low": 5, "high": 6}, "No row has a roll of 4."),
        (quiet | {"low": 4, "high": 2}, "A range runs upward"),
        ({"low": 4, "high": 4, "effect": "lose stores", "amount": 1}, "Choose a store"),
        ({"low": 4, "high": 4, "effect": "words only"}, "Say what happens."),
    ):
        assert words in client.post(page(war, "events"), table_of(quiet, row)).text
        answer = client.put(api(war, "event-table"), {"entries": [quiet, row]}, "application/json")
        assert (answer.status_code, f"Row 2: {words}" in answer.text) == (400, True)
    assert "A table has from 1" in client.post(page(war, "events"), table_of({})).text
    assert event_table_of(war.campaign) == USUAL_TABLE
    answer = client.put(api(war, "event-table"), {"entries": [quiet]}, "application/json")
    assert [entry["high"] for entry in answer.json()["entries"]] == [3]


def test_every_member_can_read_the_weather(make_war, dice, client, opponent):
    dice["weather"] = [5]
    war = make_war(weather=True)
    run_jobs()
    client.force_login(opponent)
    assert [each["sky"] for each in client.get(api(war, "weather")).json()["results"]] == ["rain"]
    assert "Weather: rain" in render_to_string("offtable/weather.html", {"turn": war.turn})


def test_the_schedule_takes_the_same_queries_however_long_it_is(war, client):
    counts = []
    for more in (1, 3):
        for _ in range(more):
            client.post(page(war, "reinforcements"), relief())
        with CaptureQueriesContext(connection) as queries:
            client.get(page(war, "reinforcements"))
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 20
