import pytest
from django.urls import reverse

from tests.support.jobs import run_jobs
from tests.support.toy import toy_unit

pytestmark = pytest.mark.django_db


def url(war, name, *args):
    return reverse(f"api:theatre:{name}", args=[war.slug, *args])


def test_a_program_plays_a_turn(make_war, api_for, owner, opponent, umpire):
    war = make_war({"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)})
    blue, red = api_for(owner), api_for(opponent)
    known = blue.get(url(war, "map")).json()
    (key,), turn = [group["key"] for group in known["groups"]], known["turn"]["uuid"]
    assert known["sightings"] == [{"sector": "ford", "turn": 1}]
    assert blue.get(url(war, "map"), {"cursor": known["cursor"]}).status_code == 204

    kinds = {kind["kind"]: kind for kind in blue.get(url(war, "group", key)).json()["kinds"]}
    assert kinds["support"]["obstacle"] == "Lancers has no artillery or aircraft."
    moves = [each["words"] for each in kinds["move"]["orders"]]
    assert moves == ["Move to Ford", "Move to West", "Move to Wood"]
    attack = kinds["move"]["orders"][0]["order"] | {"turn": turn}
    assert blue.post(url(war, "cost", key), attack).json()["routes_left"] == 3
    refusal = blue.put(url(war, "order", key), attack | {"path": ["east"]}).json()
    assert (refusal["field"], refusal["message"]) == ("path", "No route joins Mill to East.")
    assert blue.put(url(war, "order", key), {"kind": "hold", "mine": 1}).json()["field"] == "mine"
    assert blue.put(url(war, "standing_order", key), {"kind": "refit"}).status_code == 204
    blue.put(url(war, "order", key), attack)
    blue.delete(url(war, "order", key))
    (orders,) = blue.get(url(war, "map")).json()["orders"]
    assert (orders["given"], orders["standing"]) == (None, {"kind": "refit"})
    assert blue.put(url(war, "order", key), attack).json() == {"status": "in force"}

    assert api_for(umpire).put(url(war, "ready"), {}).status_code == 403
    for player in (blue, red):
        assert player.put(url(war, "ready"), {"turn": turn}).status_code == 204
    run_jobs()
    (battle,) = red.get(url(war, "map")).json()["battles"]
    for player in (blue, red):
        assert player.post(url(war, "leave_battle", battle["engagement"])).status_code == 204
    run_jobs()
    assert blue.put(url(war, "ready"), {"turn": turn}).json()["code"] == "stale_turn"
    assert blue.get(url(war, "map"), {"turn": 1}).json()["battles"][0]["outcomes"]


def test_a_program_regroups(make_war, api_for, owner):
    units = [toy_unit("u", name) for name in ("Able", "Baker", "Charlie")]
    war = make_war({"Lancers": ("blue", "west", units), "Hussars": ("red", "east", 4)})
    blue, key = api_for(owner), war.group("Lancers").key
    split = {"units": [war.unit("Able").uuid], "name": "Scouts", "request_key": "once"}
    made = blue.post(url(war, "split", key), split).json()
    assert blue.post(url(war, "split", key), split).json() == made
    blue.post(url(war, "transfer", made["key"]), {"units": [war.unit("Baker").uuid]})
    blue.patch(url(war, "group", made["key"]), {"name": "Vanguard"})
    assert war.unit("Baker").group.name == "Vanguard"
    blue.post(url(war, "merge", key), {"into": made["key"]})
    assert war.places() == {"Vanguard": "west", "Hussars": "east"}
