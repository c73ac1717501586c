"""The scenario form, sent as a browser would send it."""

import re
from html import unescape

import pytest
from msgspec.structs import replace

from campaign.scenarios.models import WrittenScenario
from campaign.scenarios.services import scenario_check, scenario_create
from rules.engine.battlefield import Edge
from rules.engine.setup import Escort
from rules.scenarios import scenarios
from rules.scenarios.catalogue import scenario_text
from tests.conftest import PASSWORD
from tests.support.browser import PHONE, sign_in

pytestmark = pytest.mark.django_db
NEW = "/scenarios/new/"
ODDLY_SPELT = """\
```toml
# Our club's own
Title = “Mill”
Turn-Limit = "6"
Objectives = [{ Name = "Mill", At = [18, 12] }]
Table.Width = 36
Table.Depth = 24
[[Sides]]
Name = "Patrol"
Baseline = "West"
Points = 200
Reinforcements.Delayed-By = "mill"
[[terrain]]
type = "road"
points = [[0, 12], [36, 12]]
[[Sides]]
Name = "Militia"
Baseline = "East"
Defends = True
[[terrain]]
type = "river"
points = [[18, 0], [18, 24]]
[[Sides.units]]
name = "Guard"
elements = { "Scout Car" = 1 }
```"""


@pytest.fixture
def client(client_for, umpire):
    return client_for(umpire)


def filled(page):
    form, parts = page.context["form"], page.context["outline"].parts
    fields = [field for each in (form, *parts) for field in each if field.name != "file"]
    values = {field.html_name: field.value() for field in fields}
    sent = {
        name: str(value).replace("\n", "\r\n")
        for name, value in values.items()
        if value is not None and value is not False
    }
    return sent | {"outline": "yes"}


def send(client, address, changes, page=None):
    """None leaves a box unticked."""
    sent = filled(page or client.get(address)) | changes
    return client.post(address, {name: each for name, each in sent.items() if each is not None})


def saved(client, address, changes):
    answer = send(client, address, changes)
    assert answer.status_code == 302, re.findall(r"errorlist.*|<li>.*", answer.text)
    return WrittenScenario.objects.latest("updated_at").text


def copied(client, key, changes):
    return scenario_check(saved(client, f"{NEW}?from={key}", changes)).setup


def check_that_only_the_name_changes(client, key):
    before, after = scenario_text(key), saved(client, f"{NEW}?from={key}", {"title": "Ours"})
    assert after == re.sub(r"(?m)^title = .*", 'title = "Ours"', before)


@pytest.mark.parametrize("typed", [{}, {"briefing": "Hold the mill."}])
def test_a_new_scenario_has_only_the_briefing_that_was_typed(client, typed):
    scenario = scenario_check(saved(client, NEW, typed)).scenario
    assert scenario.briefing == typed.get("briefing", "")


@pytest.mark.parametrize("field", ["title", "sides-1-name"])
def test_an_invisible_name_is_refused_beside_its_field(client, field):
    parts = send(client, NEW, {field: "\u3164"}).context["outline"].parts
    (wrong,) = (each for part in parts for each in part if each.errors)
    assert (wrong.html_name, "This has only invisible" in wrong.errors[0]) == (field, True)


def test_a_new_name_changes_one_line_of_the_file(client):
    check_that_only_the_name_changes(client, "convoy")


@pytest.mark.full
def test_every_built_in_scenario_goes_through_the_form(client):
    for setup in scenarios():
        key, field = setup.scenario.key, setup.scenario.battlefield
        check_that_only_the_name_changes(client, key)
        larger = copied(client, key, {"table-width": field.width + 12, "sides-1-name": "Them"})
        assert larger.scenario.battlefield.width == field.width + 12
        assert larger.sides[1].name == "Them"


def test_a_scenario_is_made_without_a_line_of_its_file(client):
    briefing = 'Say "go".\r\nThen """run""" \\ hide"'
    changes = {
        "title": "The Ford",
        "briefing": briefing,
        "turn_limit": 5,
        "to_the_last_turn": "on",
        "table-width": 48,
        "table-depth": 36,
        "table-landscape": "",
        "objectives-1-name": "Ford",
        "objectives-1-east": 30,
        "objectives-1-south": 0,
        "sides-0-aim": "escort",
        "sides-0-wins": "75%",
        "sides-0-draws": "1/4",
        "sides-1-defends": "on",
        "sides-1-minefields": 3,
        "sides-1-points": 900,
    }
    entry = scenario_check(saved(client, NEW, changes))
    scenario = entry.scenario
    assert (scenario.title, scenario.turn_limit, scenario.to_the_last_turn) == ("The Ford", 5, True)
    assert scenario.briefing == briefing.replace("\r", "")
    field, (blue, red) = scenario.battlefield, scenario.roles
    assert (field.width, field.depth, field.features) == (48, 36, ())
    assert [(o.name, o.at, o.value) for o in scenario.objectives] == [("Ford", (30, 0), None)]
    assert blue.escort == Escort(edge=Edge.EAST, wins=0.75, draws=0.25)
    assert (red.defends, red.minefields, entry.points_limits[red.key]) == (True, 3, 900)


def test_a_file_keeps_its_comments_and_its_spelling_and_stretches_with_its_table(client, umpire):
    address = f"{scenario_create(owner=umpire, text=ODDLY_SPELT).get_absolute_url()}edit/"
    changes = {
        "turn_limit": 9,
        "briefing": "Go.",
        "table-width": 72,
        "table-seed": 0,
        "objectives-0-name": "Old Mill",
        "objectives-0-value": 2,
        "objectives-1-name": "Inn",
        "objectives-1-east": 70,
        "objectives-1-south": 2.5,
        "sides-0-aim": "raid",
        "sides-1-defends": None,
        "sides-1-aim": "escort",
    }
    text = saved(client, address, changes)
    scenario = scenario_check(text).scenario
    assert "# Our club's own" in text
    assert "Turn-Limit = 9" in text
    assert [each.points for each in scenario.battlefield.features] == [
        ((0, 12), (72, 12)),
        ((36, 0), (36, 24)),
    ]
    assert [(o.name, o.at, o.value) for o in scenario.objectives] == [
        ("Old Mill", (36, 12), 2),
        ("Inn", (70, 2.5), None),
    ]
    patrol, militia = scenario.roles
    assert (patrol.must_withdraw, patrol.reinforcements.delayed_by) == (True, "Old Mill")
    assert (militia.defends, militia.escort.edge) == (False, Edge.WEST)
    assert WrittenScenario.objects.get().revision == 2


def test_objectives_are_removed_changed_and_added_at_once(client):
    changes = {
        "objectives-0-remove": "on",
        "objectives-2-remove": "on",
        "objectives-3-east": 20,
        "objectives-6-name": "Inn",
        "objectives-6-east": 1,
        "objectives-6-south": 2,
    }
    objectives = copied(client, "meeting-engagement", changes).scenario.objectives
    assert [(each.name, each.at) for each in objectives] == [
        ("North lane", (37, 11)),
        ("West Farm", (20, 24.2)),
        ("East Farm", (54, 23.8)),
        ("Inn", (1, 2)),
    ]


def test_the_only_objective_is_replaced(client, written):
    changes = {"objectives-0-remove": "on", "objectives-1-name": "Inn"}
    changes |= {"objectives-1-east": 1, "objectives-1-south": 2}
    (objective,) = copied(client, written.uuid, changes).scenario.objectives
    assert objective.name == "Inn"


def test_a_convoy_that_need_not_get_through_is_no_longer_escorted(client):
    before = scenario_check(scenario_text("convoy")).setup
    after = copied(client, "convoy", {"sides-0-aim": "hold"})
    assert after.scenario.roles[0].escort is None
    assert list(after.units) == [replace(unit, escorted=False) for unit in before.units]


@pytest.mark.parametrize(
    ("changes", "field", "message"),
    [
        ({"turn_limit": "ten"}, "turn_limit", "Enter a whole number"),
        ({"objectives-1-name": "Inn"}, "objectives-1-east", "An objective needs this"),
        ({"sides-1-baseline": "west"}, "sides-1-baseline", "Another side already has the west"),
        ({"sides-0-points": "20"}, "sides-0-points", "This is 20, but this side's units cost"),
        ({"sides-0-aim": "raid", "sides-0-defends": "on"}, "sides-0-aim", "A raider can neither"),
        ({"sides-0-aim": "escort", "sides-0-wins": "most"}, "sides-0-wins", "This must be a share"),
        (
            {"objectives-0-remove": "on", "objectives-2-name": "Inn"}
            | {"objectives-2-east": "99", "objectives-2-south": "1"},
            "objectives-2-east",
            "This lies off the table, which is 36 by 24",
        ),
    ],
)
def test_a_fault_stands_beside_its_field_and_all_is_kept(client, written, changes, field, message):
    changes = {"briefing": "Typed with care", **changes}
    page = send(client, f"{written.get_absolute_url()}edit/", changes)
    assert re.search(f'id="id_{field}_error"><li>{message}', unescape(page.text))
    kept = filled(page)
    assert all(kept[name] in (typed, "True") for name, typed in changes.items())
    assert WrittenScenario.objects.get().text == written.text


def test_changes_go_to_the_preview_and_the_text_and_back_and_nothing_is_kept(client):
    preview = send(client, NEW, {"table-width": 60, "shared": "on", "as": "form"})
    assert preview.context["map"].table.width == 60
    text = send(client, NEW, {"title": "Ours", "as": "text"}, preview).context["form"]
    assert 'title = "Ours"' in text["text"].value()
    typed = text["text"].value().replace("turn_limit = 8", "turn_limit = 3")
    again = filled(
        client.post(NEW, {"text": typed, "shared": text["shared"].value(), "as": "form"})
    )
    wanted = {"title": "Ours", "turn_limit": "3", "table-width": "60", "shared": "True"}
    assert wanted.items() <= again.items()
    assert not WrittenScenario.objects.exists()


def test_a_faulty_text_stays_text(client):
    page = client.post(NEW, {"text": "title = 3", "as": "form"})
    assert "must be text" in page.text
    assert "title = 3</textarea>" in page.text


def test_the_form_warns_once_of_another_edit(client, written):
    address = f"{written.get_absolute_url()}edit/"
    opened = client.get(address)
    saved(client, address, {"title": "First"})
    warned = send(client, address, {"title": "Second"}, opened)
    assert "changed after you opened it" in warned.text
    send(client, address, {}, warned)
    assert WrittenScenario.objects.get().title == "Second"


@pytest.mark.full
@pytest.mark.browser
def test_an_umpire_turns_a_copy_into_an_escort_on_a_phone(live_server, open_page, umpire):
    page = open_page(live_server.url, PHONE)
    sign_in(page, umpire.username, PASSWORD)
    page.goto("/scenarios/meeting-engagement/")
    page.get_by_role("link", name="Make a copy").click()
    blue = page.get_by_role("region", name="Blue Force")
    assert not blue.get_by_label("Share to win").is_visible()
    blue.get_by_label("It wins by").select_option("escort")
    blue.get_by_label("Share to win").fill("most")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("This must be a share").wait_for()
    blue.get_by_label("Share to win").fill("2/3")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("two thirds of its elements off the east edge").wait_for()
    before, after = scenario_text("meeting-engagement"), WrittenScenario.objects.get().text
    assert re.sub(r"escort = .*\n", "", after) == before
