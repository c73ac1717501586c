import re

import pytest
from django.urls import reverse

from accounts.errands import errands_of
from battles.models import Mode, Proposal
from battles.referee.errands import battle_errands
from battles.standing_orders import orders_of
from rules.engine.referee import Orders
from tests.battles.playing import FIRE, HOLD, due, play, reloaded
from tests.battles.referee.deeds import NOBODY, digest, propose, token, told


def url(name, battle, *more):
    return reverse(f"referee:{name}", args=[battle.uuid, *more])


def api_url(name, battle, *more):
    return reverse(f"api:referee:{name}", args=[battle.uuid, *more])


def hidden_inputs(page):
    return dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', page.text))


@pytest.mark.parametrize(
    ("who", "hands", "orders", "rulings"),
    [
        ("umpire", 200, 404, 200),
        ("owner", 200, 200, 403),
        ("opponent", 200, 404, 403),
        ("spectator", 403, 403, 403),
        ("stranger", 404, 404, 404),
    ],
)
def test_the_cast(online, client_for, api_for, request, who, hands, orders, rulings):
    user = request.getfixturevalue(who)
    client, api = client_for(user), api_for(user)

    assert client.get(url("hands", online)).status_code == hands
    assert client.get(url("orders", online, "blue")).status_code == orders
    assert client.get(url("rulings", online)).status_code == rulings
    assert client.get(url("overrule", online)).status_code == rulings
    assert api.get(api_url("controls", online)).status_code == hands
    assert api.get(api_url("orders", online, "blue")).status_code == orders
    assert api.get(api_url("rulings", online)).status_code == rulings
    assert ("Hand over or end" in client.get(online.get_absolute_url()).text) == (hands == 200)


def test_the_way_is_chosen_on_the_battle_s_page(ready, owner, client_for):
    client = client_for(owner)
    assert "How will you fight it?" in client.get(ready.get_absolute_url()).text

    client.post(url("way", ready), {"way": "online"})
    play(ready, HOLD)
    late = client.post(url("way", ready), {"way": "report-only"}, follow=True)

    assert (reloaded(ready).mode, "Play has begun" in late.text) == (Mode.ONLINE, True)


def test_undo_asks_for_a_reason_and_the_opponent_agrees(online, owner, opponent, client_for):
    before, client = digest(online), client_for(owner)
    play(online, FIRE)
    assert f'value="{token(online, owner)}">Undo' in client.get(online.get_absolute_url()).text

    asking = client.post(url("take_back", online), {"move": token(online, owner)}, follow=True)
    assert "Ask to take back a move" in asking.text
    client.post(url("ask_undo", online), {"move": token(online, owner), "reason": "<b>Oops</b>"})

    call = client_for(opponent).get(online.get_absolute_url()).text
    assert "asks to take back a move" in call
    assert "goes back to before: Lancers 1" in call
    assert "&lt;b&gt;Oops" in call
    client_for(opponent).post(
        url("answer", online, Proposal.objects.get().uuid), {"answer": "agree"}
    )
    assert digest(online) == before


def test_standing_orders_are_given_by_a_form(online, opponent, client_for):
    form = {"orders:": "hold", "orders:militia": "ask", "orders:hussars": ""}

    client_for(opponent).post(url("orders", online, "red"), form)

    assert orders_of(reloaded(online), "red") == {"orders": Orders("hold", {"militia": "ask"})}
    assert "1 exception" in client_for(opponent).get(url("orders", online, "red")).text


def test_a_ruling_s_form_keeps_what_was_typed_and_sends_only_changes(online, umpire, client_for):
    client, address = client_for(umpire), url("rulings", online) + "?subject=hussars"
    form = hidden_inputs(client.get(address))

    unexplained = client.post(address, form | {"set-nerve": "broken"})
    assert '<option value="broken" selected>' in unexplained.text
    client.post(address, form | {"set-nerve": "broken", "reason": "Miscounted"})
    assert told(online, NOBODY)[-1] == "Hussars is now broken."

    left_open = form | {"key": "other", "set-nerve": "confident", "reason": "No change"}
    assert "Change something" in client.post(address, left_open).text


def test_handing_over_names_an_unknown_player_and_sends_the_giver_home(
    online, owner, stranger, client_for
):
    client, form = client_for(owner), {"side": "blue", "deed": "player"}

    unknown = client.post(url("hands", online), form | {"blue-player": "Nemo"})
    handed = client.post(url("hands", online), form | {"blue-player": stranger.username.upper()})

    assert "Nobody here has the username &quot;Nemo&quot;" in unknown.text
    assert handed.url == reverse("home")


@pytest.mark.parametrize(
    ("who", "query", "deed", "winner"),
    [("owner", "", "concede", "red"), ("umpire", "?as_umpire", "draw", None)],
)
def test_a_battle_is_ended_from_its_page(online, client_for, request, who, query, deed, winner):
    client = client_for(request.getfixturevalue(who))

    client.post(url("hands", online) + query, {"side": "blue", "deed": deed})

    assert reloaded(online).report.winner == winner


def test_errands_take_one_query(make_battle, owner, opponent, umpire, django_assert_num_queries):
    first, second = make_battle(mode=Mode.ONLINE), make_battle(mode=Mode.ONLINE)
    play(second, HOLD)
    propose(first, "draw", owner)

    def errands(user):
        with django_assert_num_queries(1):
            return [(errand.about, errand.text) for errand in battle_errands(user)]

    assert errands(owner) == [(first, "It is your move.")]
    assert errands(opponent) == [(second, "It is your move."), (first, "Blue Army offers a draw.")]
    assert errands(umpire) == [(first, "Blue Army offers a draw.")]
    assert "It is your move." in [errand.text for errand in errands_of(owner)]


@pytest.mark.parametrize("way", ["", "online", "table-side", "report-only"])
def test_the_battle_s_page_stays_within_its_queries(
    ready, owner, opponent, client_for, django_assert_max_num_queries, way
):
    client = client_for(owner)
    client.post(url("way", ready), {"way": way})
    propose(ready, "draw", opponent)

    with django_assert_max_num_queries(20):
        assert client.get(ready.get_absolute_url()).status_code == 200


def test_everything_can_be_done_through_the_api(ready, owner, opponent, umpire, stranger, api_for):
    def post(user, name, body, *more):
        reply = api_for(user).post(api_url(name, ready, *more), body)
        assert reply.status_code == 200, reply.json()
        return reply.json()

    def controls(user):
        return api_for(user).get(api_url("controls", ready)).json()

    assert post(owner, "way", {"way": "online"})["mode"] == "online"
    start = digest(ready)
    play(ready, HOLD)
    post(owner, "undo", {"move": controls(owner)["own_moves"][0]["move"]})
    play(ready, FIRE)
    move = {"move": controls(owner)["own_moves"][0]["move"]}
    assert api_for(owner).post(api_url("undo", ready), move).json()["code"] == "needs_agreement"
    (asked,) = post(owner, "requests", move | {"proposal": "undo", "reason": "Oops"})["requests"]
    assert post(opponent, "answer", {"agree": True}, asked["uuid"])["requests"] == []
    ruling = {"key": "k", "subject": "lancers", "values": {"nerve": "shaken"}, "reason": "Why not"}
    post(
        umpire,
        "overrule",
        {"move": post(umpire, "rulings", ruling)["all_moves"][0]["move"], "reason": "No"},
    )
    assert digest(ready) == start

    orders = {"orders": {"orders": {"policy": "hold", "units": {"guns": "ask"}}}}
    saved = api_for(owner).put(api_url("orders", ready, "blue"), orders).json()
    assert (saved["orders"], due(ready).side) == (orders["orders"], "red")
    assert post(opponent, "computer", {"side": "red", "computer": True})["computer"] == ["red"]
    assert post(opponent, "players", {"side": "red", "player": stranger.username})["computer"] == []
    assert post(stranger, "concede", {"side": "red"})["status"] == "finished"


def test_the_battle_s_page_reloads_when_its_reader_has_news(online, owner, opponent, client_for):
    client = client_for(opponent)
    page = client.get(online.get_absolute_url()).text
    poll = re.search(r'hx-get="([^"]*progress[^"]*)"', page)[1].replace("&amp;", "&")
    assert client.get(poll).status_code == 204

    propose(online, "draw", owner)

    assert client.get(poll).headers["HX-Refresh"] == "true"
