from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaign.scenarios.models import WrittenScenario

pytestmark = pytest.mark.django_db
ROOT = "/api/v1/scenarios/"


@pytest.fixture
def api(api_for, umpire):
    return api_for(umpire)


def test_a_scenario_is_saved_once_changed_shared_and_deleted(api, api_for, stranger, text):
    wanted = {"text": text, "uuid": str(uuid4())}
    made = [api.post(ROOT, wanted, format="json") for _ in range(2)][-1].json()
    url, other = f"{ROOT}{made['key']}/", api_for(stranger)
    assert (made["sides"][0]["points"], made["sides"][0]["points_limit"]) == (102, 200)
    assert WrittenScenario.objects.count() == 1
    assert other.get(url).status_code == other.delete(url).status_code == 404
    assert made["key"] not in other.get(ROOT).text

    assert api.patch(url, {"shared": True}, format="json").json()["revision"] == 1
    assert {"convoy", made["key"]} <= {each["key"] for each in other.get(ROOT).json()["results"]}
    assert other.get(f"{url}file/").text == text
    assert other.delete(url).status_code == api.delete(f"{ROOT}convoy/").status_code == 403

    assert api.patch(url, {"text": f"{text}#", "revision": 1}, format="json").json()["shared"]
    assert api.patch(url, {"text": f"{text}##", "revision": 1}, format="json").status_code == 409
    assert [api.delete(url).status_code for _ in range(2)] == [204, 404]


def test_each_fault_of_an_upload_is_a_problem(api, text):
    wrong = text.replace('"west"', '"up"').replace("turn_limit = 2", "turn_limit = 0")
    response = api.post(
        ROOT, {"file": SimpleUploadedFile("a.toml", wrong.encode())}, format="multipart"
    )
    problems = [(p["code"], p["message"].partition(":")[0]) for p in response.json()["problems"]]
    assert response.status_code == 400
    assert problems == [("faulty_scenario", "turn_limit"), ("faulty_scenario", "sides[1].baseline")]


def test_a_check_keeps_nothing(api, text):
    assert api.post(f"{ROOT}check/", {"text": text}, format="json").json()["turn_limit"] == 2
    assert api.post(f"{ROOT}check/", {}, format="json").json()["field"] == "text"
    assert not WrittenScenario.objects.exists()


def test_a_one_off_battle_is_made_once_for_a_token(api):
    wanted = {"token": str(uuid4())}
    first, second = (api.post(f"{ROOT}convoy/battles/", wanted, format="json") for _ in range(2))
    assert (first.status_code, first.json()) == (202, second.json())
    assert api.get(f"/api/v1/battles/{first.json()['uuid']}/").status_code == 200


def test_a_battlefield_is_generated(api):
    field = api.get(f"{ROOT}battlefield/", {"landscape": "marsh", "width": 48}).json()
    assert field["width"] == 48
    assert "swamp" in {feature["terrain"] for feature in field["features"]}
    assert api.get(f"{ROOT}battlefield/", {"landscape": "moon"}).json()["field"] == "landscape"
