import pytest
from django.db.models import Q
from django.urls import reverse
from jsonschema import Draft4Validator

from battles import account, hooks
from battles.api.documents import Decisions, Known, Reply, TurnTold
from battles.models import Mode
from battles.services import battle_fight, battle_open
from core.documents import schema_of
from jobs.models import Job, State
from rules.engine.log import check_log, read_log
from rules.engine.setup import TableKind
from rules.registry import ruleset_named
from tests.battles.playing import FIRE, HOLD, due, everything_stored, play
from tests.support.jobs import run_jobs
from tests.support.toy import TOY, toy_setup


def url(name, battle):
    return reverse(f"api:battles:{name}", args=[battle.uuid])


def body(battle, order, **fields):
    decision = due(battle)
    return {"key": "k", "decision": decision.key, "side": decision.side, "order": order, **fields}


def conforming(data, document):
    """OpenAPI 3.0 spells "or null" in a way of its own."""

    def plain(schema):
        if not isinstance(schema, dict):
            return schema
        inner = {key: plain(value) for key, value in schema.items()}
        return {"anyOf": [inner, {"type": "null"}]} if schema.get("nullable") else inner

    Draft4Validator(plain(schema_of(document))).validate(data)
    return data


@pytest.mark.parametrize(
    ("who", "reading", "decisions", "commanding", "retrying", "fighting"),
    [
        ("umpire", 200, 0, 403, 202, 202),
        ("owner", 200, 1, 200, 202, 403),
        ("opponent", 200, 0, 403, 202, 403),
        ("spectator", 200, 0, 403, 403, 403),
        ("stranger", 404, 0, 404, 404, 404),
    ],
)
def test_the_cast(
    online, api_for, request, who, reading, decisions, commanding, retrying, fighting
):
    api = api_for(request.getfixturevalue(who))

    for name in ("detail", "account", "decisions"):
        assert api.get(url(name, online)).status_code == reading
    assert len(api.get(url("decisions", online)).json().get("decisions", [])) == decisions
    assert api.post(url("commands", online), body(online, HOLD)).status_code == commanding
    assert api.post(url("retry", online)).status_code == retrying
    assert api.post(url("fight", online)).status_code == fighting


def test_the_list_holds_the_battles_that_one_may_see(
    ready, online, owner, umpire, stranger, api_for, monkeypatch
):
    def listed(user):
        results = api_for(user).get(reverse("api:battles:list")).json()["results"]
        return [battle["uuid"] for battle in results]

    assert listed(owner) == listed(umpire) == [str(online.uuid), str(ready.uuid)]
    assert listed(stranger) == []
    monkeypatch.setattr(hooks, "listers", [lambda user: Q(pk=ready.pk)])
    assert listed(stranger) == [str(ready.uuid)]


def test_fight_then_read_the_result(ready, umpire, opponent, api_for):
    assert api_for(umpire).post(url("fight", ready)).json()["note"] == "Waiting for the computer"
    run_jobs()

    answer = api_for(opponent).get(url("detail", ready)).json()

    view = conforming(answer["view"], Known)
    assert (answer["battle"]["status"], view["result"]["turns"]) == ("finished", 3)
    assert (view["sees"], view["seed"], view["progress"]["percent"]) == (["red"], None, 100)
    blue, red = view["forces"]
    assert [(unit["name"], unit["ammunition"]) for unit in blue["units"]] == [("Lancers", None)]
    assert [unit["name"] for unit in red["units"]] == ["Hussars", "Militia"]


def test_a_program_plays_from_the_offers(online, owner, api_for):
    api = api_for(owner)
    (pending,) = conforming(api.get(url("decisions", online)).json(), Decisions)["decisions"]
    offer = pending["offers"][0]
    order = offer["order"] | {each["name"]: each["options"][0]["value"] for each in offer["fields"]}
    sent = {"key": "k", "decision": pending["decision"]["key"], "side": "blue", "order": order}

    first = conforming(api.post(url("commands", online), sent).json(), Reply)
    second = api.post(url("commands", online), sent).json()

    assert (first["outcome"], len(first["lines"])) == ("accepted", 3)
    assert second == first | {"outcome": "repeated"}


def test_a_refusal_names_its_rule(online, owner, api_for):
    answer = api_for(owner).post(url("commands", online), body(online, {"action": "dance"}))

    assert answer.status_code == 409
    assert (answer.json()["code"], answer.json()["rule"]) == ("no_such_action", "TOY-0")


def test_a_question_waits_among_the_decisions(make_battle, owner, api_for):
    battle = make_battle(toy_setup(table=TableKind.DECLARED), mode=Mode.TABLE_SIDE)
    api = api_for(owner)

    asked = conforming(api.post(url("commands", battle), body(battle, FIRE)).json(), Reply)
    (pending,) = conforming(api.get(url("decisions", battle)).json(), Decisions)["decisions"]

    assert (asked["outcome"], asked["question"]["key"]) == ("question", "range")
    assert (pending["question"], pending["pending_command"]["order"]) == (asked["question"], FIRE)
    answered = api.post(url("commands", battle), body(battle, FIRE, answers={"range": 9}))
    assert answered.json()["outcome"] == "accepted"


def test_only_its_sender_retracts_a_command_that_waits(make_battle, owner, opponent, api_for):
    battle = make_battle(toy_setup(table=TableKind.DECLARED), mode=Mode.TABLE_SIDE)
    sent = body(battle, FIRE)
    api_for(owner).post(url("commands", battle), sent)
    retraction = {"key": "back", "decision": sent["decision"], "question": "range"}

    api_for(opponent).post(url("retract", battle), retraction)
    assert battle.pending_commands.exists()
    assert api_for(owner).post(url("retract", battle), retraction).status_code == 204
    assert not battle.pending_commands.exists()


@pytest.mark.parametrize(
    "order",
    [
        "[]",
        "null",
        '{"action": "hold", "password": 1e999}',
        '{"action": "hold", "password": "\\ud800"}',
        '{"action": "hold", "password": "%s"}' % ("x" * 100_001),
    ],
    ids=["list", "null", "infinity", "half a character", "too long"],
)
def test_a_malformed_command_changes_nothing(online, owner, api_for, order):
    text = f'{{"key": "k", "decision": "{due(online).key}", "side": "blue", "order": {order}}}'
    before = everything_stored()

    answer = api_for(owner).post(url("commands", online), text, content_type="application/json")

    assert answer.status_code == 400
    assert everything_stored() == before


def test_a_secret_step_does_not_move_the_enemys_cursor(online, owner, opponent, api_for):
    play(online, HOLD)

    assert api_for(owner).get(url("account", online)).json()["cursor"] == 1
    assert api_for(opponent).get(url("account", online)).json()["cursor"] == 0


def test_the_account_read_in_pages_is_the_whole_account(fought, owner, api_for, monkeypatch):
    api = api_for(owner)
    whole = conforming(api.get(url("account", fought)).json(), account.AccountPage)
    monkeypatch.setattr(account, "EVENTS_IN_A_PAGE", 4)

    lines, page = [], {"cursor": 0, "more": True}
    while page["more"]:
        page = api.get(url("account", fought), {"after": page["cursor"]}).json()
        lines += page["lines"]

    assert lines == whole["lines"]
    assert len(lines) > 4
    assert api.get(url("account", fought), {"after": -1}).json()["field"] == "after"


def test_the_log_is_given_once_the_battle_is_open_and_replays(fought, spectator, api_for):
    api = api_for(spectator)
    assert api.get(url("log", fought)).status_code == 404
    battle_open(fought)
    log = read_log(api.get(url("log", fought)).content, ruleset_named)
    assert check_log(log, TOY).report() == fought.report


def test_the_turns_tell_the_whole_account_between_them(fought, owner, api_for):
    api = api_for(owner)

    def turn(number):
        return api.get(reverse("api:battles:turn", args=[fought.uuid, number]))

    told = [conforming(turn(number).json(), TurnTold) for number in turn(1).json()["turns"]]
    whole = api.get(url("account", fought)).json()["lines"]
    assert [line for each in told for line in each["lines"]] == whole
    now = api.get(url("detail", fought)).json()["view"]["picture"]
    assert told[0]["picture"] != told[-1]["picture"] == now
    assert turn(fought.turn + 1).status_code == 404


def test_why_a_job_failed_is_told_only_to_one_who_sees_every_side(ready, umpire, owner, api_for):
    battle_fight(ready)
    Job.objects.update(state=State.FAILED, reason="The report leaves out Militia.")
    views = [api_for(user).get(url("detail", ready)).json()["view"] for user in (umpire, owner)]
    assert [view["why_failed"] for view in views] == ["The report leaves out Militia.", ""]
