import pytest
from django.urls import reverse

from battles.log import position_of
from battles.models import Mode, Seat
from battles.play.page import CURSOR_HEADER
from rules.dirtside import orders
from rules.scenarios.catalogue import scenario_named
from tests.battles.online import skirmishes
from tests.battles.online.skirmishes import LURKERS, begun, facing_off, give, url_of
from tests.battles.playing import due, everything_stored, reloaded
from tests.support.jobs import run_jobs
from tests.support.skirmish import BLUE, RED
from tests.support.tab import Tab, parse, submission


@pytest.fixture
def moving(make_battle):
    return give(facing_off(make_battle), orders.Activate("b"))


def sketched(client, battle, **query):
    return Tab(
        client,
        f"{url_of(battle)}?decision={due(battle).key}&"
        + "&".join(f"{k}={v}" for k, v in query.items()),
    )


def api(battle, name):
    return reverse(f"api:online:{name}", args=[battle.uuid])


def test_a_move_can_be_typed_and_made_without_javascript(moving, owner, client_for):
    tab = sketched(client_for(owner), moving, tool="move", east="26,5", south=20, facing=180)
    assert "of 12 movement factors" in tab.part("verdict").text
    tab.tap("Make the move")

    tanks = position_of(reloaded(moving)).game.state.members("b")
    assert {(tank.at[0], tank.facing) for tank in tanks} == {(26.5, 180)}
    assert "Make the move" not in tab.buttons


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"east": "far", "south": 3}, "“far” is not a number"),
        ({"east": 3}, "A number is missing"),
        ({"east": "1e9", "south": 3}, "on the table"),
        ({"marks": "[1"}, "on the table"),
        ({"marks": '{"points":[[1,"x"]]}'}, "on the table"),
    ],
)
def test_a_sketch_that_cannot_be_read_says_why(moving, owner, client_for, query, words):
    verdict = sketched(client_for(owner), moving, tool="move", **query).part("verdict")
    assert words in verdict.text
    assert not verdict.all("form")


def test_a_team_mates_stale_order_changes_nothing_and_shows_the_present(
    moving, owner, make_user, client_for
):
    mate = make_user("mate")
    Seat.objects.create(battle=moving, side=BLUE, user=mate)
    slow, stale = (
        sketched(client_for(mate), moving, tool="move", east=25, south=20),
        due(moving).key,
    )
    Tab(client_for(owner), url_of(moving)).tap("End the activation")
    before = everything_stored()

    slow.tap("Make the move")

    assert everything_stored() == before
    assert "not yours to make now" in slow.part("orders").text
    assert "Waiting for Red" in slow.part("orders").text
    assert slow.client.get(url_of(moving, "plan"), {"decision": stale}).status_code == 204


def test_a_poll_brings_the_dice_that_fell_since_the_last(moving, owner, spectator, client_for):
    watcher = client_for(spectator)
    cursor = {CURSOR_HEADER: watcher.get(url_of(moving))[CURSOR_HEADER]}
    assert watcher.get(url_of(moving), headers=cursor).status_code == 204

    sketched(client_for(owner), moving, tool="fire", target="r").tap("Open fire")

    page = parse(watcher.get(url_of(moving), headers=cursor).text)
    assert "B1 fires its HEL/3" in page.all(id="status")[0].text
    assert not page.all(id="orders")[0].all("button")


def test_the_computer_answers_and_the_move_comes_back(make_battle, owner, client_for):
    battle = begun(make_battle, skirmishes.duel(), seats={BLUE: [owner]}, computer=[RED])
    tab = sketched(client_for(owner), battle, east=20, south=20)
    tab.tap("Deploy B")
    run_jobs()
    tab.reload()

    assert "Your move" in tab.part("status").text
    assert len(tab.part("pieces").all("g", **{"data-unit": "b"})) == 2


def test_the_battles_page_calls_whoever_must_move(moving, owner, opponent, spectator, client_for):
    def call(user):
        page = parse(client_for(user).get(moving.get_absolute_url()).text)
        return [link.text for link in page.all("a", href=url_of(moving))], "Your move" in page.text

    assert call(owner) == (["Play", "Go to the board"], True)
    assert call(opponent) == (["Play", "Go to the board"], False)
    assert call(spectator) == (["Watch", "Watch it live"], False)


def test_a_stranger_finds_nothing(moving, stranger, client_for):
    client = client_for(stranger)
    urls = (url_of(moving), url_of(moving, "plan"), api(moving, "kit"))
    assert [client.get(url).status_code for url in urls] == [404] * 3
    assert client.post(api(moving, "plan")).status_code == 404


def test_a_battle_fought_another_way_has_no_board(ready, owner, client_for):
    assert client_for(owner).get(url_of(ready)).url == ready.get_absolute_url()


def test_a_ruleset_without_tools_is_played_by_its_offers(online, owner, client_for):
    tab = Tab(client_for(owner), url_of(online))
    tab.post(submission(tab.part("orders").all("button")[-1]))
    assert reloaded(online).sequence == online.sequence + 1


def test_names_stay_text(make_battle, owner, client_for):
    battle = begun(make_battle, skirmishes.named(skirmishes.duel(), '<i id="x">'))
    battle = skirmishes.to_blues_go(
        battle, orders.Deploy("r", (50, 20)), orders.Deploy("b", (20, 20))
    )
    tab = sketched(client_for(owner), give(battle, orders.Activate("b")), tool="fire", target="r")

    assert '<i id="x">' in tab.part("plan").text
    assert not tab.page.all(id="x")


@pytest.mark.parametrize("scenario", ["hill-301", "battalion-clash"])
def test_the_page_takes_few_queries(
    make_battle, umpire, client_for, django_assert_max_num_queries, scenario
):
    setup = scenario_named(scenario)
    battle = make_battle(
        setup, mode=Mode.ONLINE, seats={side.key: [umpire] for side in setup.sides}
    )
    run_jobs()
    client = client_for(umpire)
    with django_assert_max_num_queries(20):
        assert "Your move" in client.get(url_of(battle)).text


def test_the_api_plans_an_order_that_the_door_accepts(moving, owner, opponent, api_for):
    client, before = api_for(owner), everything_stored()
    found = client.get(api(moving, "kit")).json()
    assert [tool["key"] for tool in found["kit"]["tools"]] == ["move", "fire"]
    decision = found["decision"]["key"]
    enquiry = {"decision": decision, "sketch": {"tool": "fire", "target": "r"}}

    plan = client.post(api(moving, "plan"), enquiry, format="json").json()

    assert plan["targets"][0]["chances"][-1] == {"label": "Hit", "numerator": 7, "denominator": 16}
    assert api_for(opponent).post(api(moving, "plan"), enquiry, format="json").status_code == 409
    assert (
        client.post(api(moving, "plan"), {"decision": decision}, format="json").status_code == 400
    )
    assert everything_stored() == before
    command = {"key": "1", "decision": decision, "side": BLUE, "order": plan["order"]}
    reply = client.post(reverse("api:battles:commands", args=[moving.uuid]), command, format="json")
    assert reply.json()["outcome"] == "accepted"


def all_received(client, battle):
    """Pages, fragments, plans with every tool, and the refusals of orders that guess at a key."""
    decision, url = due(battle), url_of(battle)
    replies = [client.get(url), client.get(url, headers={CURSOR_HEADER: "0"})]
    replies.append(kit := client.get(api(battle, "kit")))
    for tool in [each["key"] for each in kit.json()["kit"]["tools"]] or ["fire"]:
        query = {
            "decision": decision.key,
            "tool": tool,
            "east": 63,
            "south": 40,
            "target": f"{LURKERS}1",
        }
        replies.append(client.get(url_of(battle, "plan"), query))
        sketch = {"tool": tool, "points": [[63, 40]], "target": LURKERS, "piece": f"{LURKERS}1"}
        enquiry = {"decision": decision.key, "sketch": sketch}
        replies.append(client.post(api(battle, "plan"), enquiry, content_type="application/json"))
    shot = (
        f'{{"action":"fire","shots":[{{"element":"b1","weapon":"HEL/3","target":"{LURKERS}1"}}]}}'
    )
    guess = {"key": "guess", "decision": decision.key, "side": decision.side, "order": shot}
    replies.append(client.post(url, guess))
    return "".join(reply.text for reply in replies).lower()


@pytest.mark.parametrize(
    ("who", "told"), [("owner", False), ("spectator", False), ("opponent", True)]
)
def test_a_hidden_unit_is_in_nothing_that_the_enemy_or_a_spectator_receives(
    make_battle, client_for, request, who, told
):
    client, battle = (
        client_for(request.getfixturevalue(who)),
        begun(make_battle, skirmishes.ambush()),
    )
    received = [all_received(client, battle)]
    battle = give(
        battle, orders.Deploy("r", (50, 20)), orders.Deploy(LURKERS, (63, 40), hidden=True)
    )
    received.append(all_received(client, battle))
    battle = skirmishes.to_blues_go(battle, orders.Deploy("b", (20, 20)))
    received.append(all_received(client, battle))
    received.append(all_received(client, give(battle, orders.Activate("b"))))

    assert "pin-hidden" in received[-1]
    assert [LURKERS.lower() in text for text in received] == [told] * 4
