import pytest

from battles.paper.models import Version
from tests.battles.playing import reloaded
from tests.support.paper import url


@pytest.fixture
def post(battle, api_for):
    def send(user, name, body=None):
        return api_for(user).post(url(f"api:paper:{name}", battle), body, format="json")

    return send


@pytest.fixture
def claim(post, owner):
    start = post(owner, "start").json()["form"]["blank"]["start"]
    return start | {"ending": "conceded:red", "turns": 2}


def test_a_report_is_previewed_disputed_and_settled(battle, post, claim, owner, opponent, umpire):
    claim["units"][1]["munitions_spent"] = {"HEF": 2}
    outlook = post(owner, "preview", {"claim": claim}).json()
    assert outlook["result"]["winner"] == "blue"
    assert "Has 0 HEF left." in outlook["prospects"][1]["certain"]

    assert post(owner, "report", {"claim": claim}).json()["unconfirmed"] == ["red"]
    assert post(owner, "confirm", {"version": 1}).status_code == 403
    assert post(opponent, "dispute", {"version": 1, "note": " "}).json()["field"] == "note"
    parts = {"red.1": {"leadership": 2, "used_ammunition": True}}
    disputed = post(opponent, "dispute", {"version": 1, "note": "I did not.", "own_parts": parts})
    assert disputed.json()["stage"] == "disputed"
    assert post(opponent, "settle", {"version": 1, "after": 1}).status_code == 403

    for _ in range(2):
        assert post(umpire, "settle", {"version": 1, "after": 1}).json()["stage"] == "final"
    report = reloaded(battle).report
    assert (report.conceded, report.turns) == ("red", 2)
    assert report.sides[1].units[0].used_ammunition


def kill_twice(claim):
    claim["units"][2]["elements"][0]["fate"] = "destroyed"
    for element in claim["units"][0]["elements"][:2]:
        element["kills"] = ["red.1.1"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda c: c["units"].pop(), "The report leaves out Pikemen."),
        (lambda c: c["units"][0]["elements"].pop(), "The report leaves out Lancers 3."),
        (kill_twice, "Hussars 1 is claimed as a kill 2 times."),
        (
            lambda c: c["units"][1].update(munitions_spent={"smoke": 1}),
            "Thunderclap cannot have fired 1 smoke: it had 0.",
        ),
        (
            lambda c: c["units"][2].update(used_ammunition=True),
            "The ammunition and leader of Hussars are for its own side to give.",
        ),
        (
            lambda c: c["units"][0]["elements"][0].update(kills=["red.3.1"]),
            'Lancers claims "red.3.1", which is no known enemy.',
        ),
        (lambda c: c.update(turns="x"), "Expected `int`, got `str` - at `$.claim.turns`."),
    ],
)
def test_a_faulty_claim_is_refused_by_name(post, claim, owner, spoil, message):
    spoil(claim)
    refused = post(owner, "report", {"claim": claim})
    assert (refused.status_code, refused.json()["message"]) == (400, message)
    assert not Version.objects.exists()


def test_a_draft_and_sightings(battle, api_for, post, owner, opponent):
    draft, typed = url("api:paper:draft", battle), {"entries": {"turns": ["4"]}, "after": 0}
    api_for(owner).put(draft, typed, format="json")
    assert api_for(owner).get(draft).json() == typed
    assert api_for(opponent).get(draft).status_code == 404

    seen = url("api:paper:seen", battle)
    assert api_for(owner).put(seen, {"seen": ["red.3"]}, format="json").status_code == 400
    api_for(opponent).put(seen, {"seen": ["red.3"]}, format="json")
    assert "Nightjars" in post(owner, "start").json()["form"]["names"].values()
