import re
from html import unescape
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from battles.models import Battle, Status
from campaign.scenarios import services
from campaign.scenarios.models import WrittenScenario
from rules.scenarios import MOST_BYTES, read_scenario, scenario_named, scenarios
from rules.scenarios.landscapes import Landscape, generate_battlefield
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.django_db
NEW = "/scenarios/new/"


@pytest.fixture
def client(client_for, umpire):
    return client_for(umpire)


def typed(response):
    return unescape(re.search(r"(?s)<textarea.*?>\n(.*)</textarea>", response.text)[1])


def test_every_built_in_scenario_is_listed_shown_and_downloads_as_itself(client):
    listing = client.get("/scenarios/").text
    for setup in scenarios():
        key = setup.scenario.key
        assert f'href="/scenarios/{key}/"' in listing
        page = unescape(client.get(f"/scenarios/{key}/").text)
        assert all(unit.name in page for unit in setup.units)
        assert read_scenario(client.get(f"/scenarios/{key}/file/").content, key) == setup


def test_terms_and_forces_are_put_in_words(client):
    convoy = client.get("/scenarios/convoy/").text
    assert "two thirds of the escorted elements off the east edge, and draws with half" in convoy
    assert "3 × Supply Truck" in convoy
    port = client.get("/scenarios/spaceport-defence/").text
    assert (
        "arrives by the south edge from turn 1, when a D6 plus the turns elapsed reaches 6" in port
    )


def test_a_double_click_saves_once_and_a_second_text_is_not_lost(client, text):
    form = {"uuid": uuid4(), "text": text.replace("\n", "\r\n")}
    assert client.post(NEW, form).url == client.post(NEW, form).url
    assert WrittenScenario.objects.get().text == text
    client.post(NEW, {**form, "text": text.replace("Fog", "Mist")})
    assert WrittenScenario.objects.count() == 2


def test_faults_are_listed_by_place_and_the_text_is_kept(client, text):
    wrong = text.replace("Scout Car", "Scout Cat").replace("[18, 12]", "[99, 12]")
    response = client.post(NEW, {"text": wrong})
    places = re.findall(r"<li><code>(.*?)</code>", unescape(response.text))
    assert places == ["objectives[1].at", 'sides[1].units[1].elements."Scout Cat"']
    assert (typed(response), WrittenScenario.objects.count()) == (wrong, 0)


def test_a_faulty_upload_lands_in_the_text_box_and_a_sound_one_is_saved(client, text):
    wrong = text.replace("west", "wést")
    response = client.post(
        NEW, {"text": "x", "file": SimpleUploadedFile("a", wrong.encode("cp1252"))}
    )
    assert typed(response) == wrong
    client.post(NEW, {"file": SimpleUploadedFile("a.toml", text.encode("utf-16"))})
    assert WrittenScenario.objects.get().text == text


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"#" * (MOST_BYTES + 1), "at most 1 MB"), (b"PK\3\4\0\0", "not a text file")],
    ids=["too big", "binary"],
)
def test_an_unreadable_upload_keeps_what_was_typed(client, content, message):
    response = client.post(NEW, {"text": "mine", "file": SimpleUploadedFile("a.toml", content)})
    assert message in response.text
    assert typed(response) == "mine"


def test_a_preview_keeps_nothing_and_users_text_stays_text(client, text):
    page = client.post(NEW, {"text": text, "check": ""}).text
    assert "Weather: Fog" in page
    assert "<script>mill" not in page
    assert "<b>Patrol" not in page
    assert not WrittenScenario.objects.exists()


def test_an_edit_over_another_is_refused_once_and_keeps_the_text(client, written, text):
    url = f"{written.get_absolute_url()}edit/"
    first = {"text": text.replace("Fog", "First"), "revision": 1}
    assert [client.post(url, first).status_code for _ in range(2)] == [302, 302]
    second = text.replace("Fog", "Second")
    response = client.post(url, {"text": second, "revision": 1})
    assert "changed after you opened it" in response.text
    assert typed(response) == second
    client.post(url, {"text": second, "revision": response.context["form"]["revision"].value()})
    written.refresh_from_db()
    assert (written.text, written.revision) == (second, 3)


def test_a_private_scenario_is_nobody_elses_and_a_shared_one_is_only_theirs_to_read(
    client, client_for, stranger, written
):
    other, url = client_for(stranger), written.get_absolute_url()

    def answers():
        reads = [other.get(each) for each in (url, f"{url}file/", f"{NEW}?from={written.uuid}")]
        writes = [other.post(f"{url}{verb}/") for verb in ("fight", "edit", "share")]
        return [response.status_code for response in reads + writes]

    assert answers() == [404] * 6
    assert url not in other.get("/scenarios/shared/").text
    other.post(f"{url}delete/")
    client.post(f"{url}share/", {"shared": "yes"})
    assert answers() == [200, 200, 200, 302, 403, 403]
    assert other.post(f"{url}delete/").status_code == 403
    assert url in other.get("/scenarios/shared/").text
    assert url not in other.get("/scenarios/yours/").text
    assert [client.post(f"{url}delete/").status_code for _ in range(2)] == [302, 302]
    assert other.get(url).status_code == 404


def test_the_computer_fights_it_once_under_its_house_rules(client, written):
    url, form = written.get_absolute_url(), {"token": uuid4()}
    page = client.post(f"{url}fight/", form).url
    assert client.post(f"{url}fight/", form).url == page
    run_jobs()
    battle = Battle.objects.get()
    assert (battle.status, battle.setup.options) == (Status.FINISHED, {"weather": "fog"})
    assert page in client.get(url).text
    services.scenario_delete(written)
    assert client.get(page).status_code == 200


@pytest.mark.parametrize("landscape", Landscape)
def test_the_battlefield_previewed_is_the_one_that_its_scenario_gets(client, landscape):
    query = {"landscape": landscape.value, "seed": 12, "width": 60}
    shown = client.get("/scenarios/battlefields/", query).context["map"].table
    written = read_scenario(
        typed(client.get(NEW, {**query, "as": "text"})).encode(), "x"
    ).scenario.battlefield
    assert shown == written == generate_battlefield(landscape, "12", 60, 48)


def test_a_bad_seed_is_explained(client):
    assert "Enter a whole number" in client.get("/scenarios/battlefields/?seed=x").text


def test_a_copy_starts_from_the_original(client):
    copy = typed(client.get(f"{NEW}?from=convoy&as=text"))
    assert read_scenario(copy.encode(), "convoy") == scenario_named("convoy")


def test_there_is_a_limit_to_one_persons_scenarios(client, written, text, monkeypatch):
    monkeypatch.setattr(services, "MOST_SCENARIOS", 1)
    assert "which is the limit" in client.post(NEW, {"text": text}).text


def test_a_list_takes_as_many_queries_however_long_it_is(client, written, make_user, text):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get("/scenarios/shared/")
        return len(captured)

    services.scenario_update(written, shared=True)
    few = queries()
    for name in ("ann", "bea", "cat"):
        services.scenario_create(owner=make_user(name), text=text, shared=True)
    assert queries() == few <= 20
