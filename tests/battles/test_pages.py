import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import escape

from battles import hooks
from battles.log import steps_of
from battles.models import Mode, Status
from battles.services import battle_abandon, battle_fight, battle_open
from jobs.models import Job, State
from rules.engine.log import check_log, read_log
from rules.registry import ruleset_named
from tests.battles.playing import reloaded
from tests.support.jobs import run_jobs
from tests.support.toy import TOY, toy_setup, toy_unit
from tests.support.toy_state import Shot


def url(name, battle, *arguments):
    return reverse(f"battles:{name}", args=[battle.uuid, *arguments])


def poll_url(page):
    return re.search(r'hx-get="([^"]+)"', page.text)[1].replace("&amp;", "&")


@pytest.mark.parametrize(
    ("who", "reading", "fighting", "retrying"),
    [
        ("umpire", 200, 302, 302),
        ("owner", 200, 403, 302),
        ("opponent", 200, 403, 302),
        ("spectator", 200, 403, 403),
        ("stranger", 404, 404, 404),
    ],
)
def test_the_cast(fought, ready, client_for, request, who, reading, fighting, retrying):
    client = client_for(request.getfixturevalue(who))

    for page in (url("detail", fought), url("turn", fought, 1), url("progress", ready)):
        assert client.get(page).status_code == reading
    assert (">Fight</button>" in client.get(url("detail", ready)).text) == (fighting == 302)
    assert client.get(url("log", fought)).status_code == 404
    assert client.post(url("retry", ready)).status_code == retrying
    assert client.post(url("fight", ready)).status_code == fighting
    assert (reloaded(ready).status == Status.UNDER_WAY) == (fighting == 302)


def test_a_visitor_is_asked_to_sign_in(fought, client):
    assert client.get(url("detail", fought)).url.startswith(reverse("accounts:sign_in"))


def test_a_player_alone_against_the_computer_may_hand_over(make_battle, owner, client_for):
    battle = make_battle(mode=Mode.ONLINE, seats={"blue": [owner]}, computer=["red"])

    client_for(owner).post(url("fight", battle))

    assert reloaded(battle).mode == Mode.AUTOMATIC


def test_from_briefing_through_progress_to_report(ready, umpire, client_for):
    client = client_for(umpire)
    assert "Knock over more of theirs" in client.get(url("detail", ready)).text

    waiting = client.post(url("fight", ready), follow=True)
    assert "Waiting for the computer" in waiting.text
    assert '<noscript><meta http-equiv="refresh"' in waiting.text
    with CaptureQueriesContext(connection) as queries:
        assert client.get(poll_url(waiting)).status_code == 204
    assert not any("logentry" in q["sql"] or "setup_json" in q["sql"] for q in queries)

    run_jobs()
    assert client.get(poll_url(waiting))["HX-Refresh"] == "true"
    report = client.get(url("detail", ready))
    assert escape(reloaded(ready).report.reason) in report.text
    assert "hx-get" not in report.text


def test_a_failed_job_is_shown_with_retry(ready, umpire, owner, spectator, client_for):
    battle_fight(ready)
    polled = poll_url(client_for(umpire).get(url("detail", ready)))
    Job.objects.update(state=State.FAILED, reason="The report leaves out Militia.")

    assert "leaves out Militia" in client_for(umpire).get(polled).text
    for_player = client_for(owner).get(polled).text
    assert "Retry" in for_player
    assert "Militia" not in for_player
    assert "Retry" not in client_for(spectator).get(polled).text

    client_for(umpire).post(url("retry", ready))
    run_jobs()
    assert reloaded(ready).status == Status.FINISHED


def test_the_account_shows_every_die_and_chit_in_its_turn(fought, umpire, client_for):
    for turn in (1, 2, 3):
        steps = [step for step in steps_of(fought) if step.turn == turn]
        shots = [event for step in steps for event in step.events if isinstance(event, Shot)]
        thrown = [t for step in steps for t in step.throws if not t.key.endswith("damage/1")]

        page = client_for(umpire).get(url("turn", fought, turn)).text

        dice = re.findall(r'aria-label="(\d+) on a D(\d+)"', page)
        assert dice == [(str(throw.results[0]), str(throw.size)) for throw in thrown]
        chits = re.findall(r'aria-label="(\w+) 1, (not )?counted"', page)
        assert chits == [(s.chit, "not " * (s.chit == "green")) for s in shots if s.chit]
    assert client_for(umpire).get(url("turn", fought, 4)).status_code == 404


def test_the_map_of_a_turn_shows_the_wrecks_so_far(fought, umpire, client_for):
    wrecks = 0
    for turn in (1, 2, 3):
        events = [e for step in steps_of(fought) if step.turn == turn for e in step.events]
        wrecks += sum(isinstance(event, Shot) and event.chit == "red" for event in events)

        page = client_for(umpire).get(url("turn", fought, turn)).text

        assert page.count("piece element wreck") == wrecks
    assert wrecks


def test_the_stamp_is_the_readers_own(fought, owner, opponent, client_for):
    stamps = {
        side: re.search(r'class="stamp">(\w+)', client_for(user).get(url("detail", fought)).text)[1]
        for side, user in (("blue", owner), ("red", opponent))
    }

    assert stamps.pop(fought.winner) == "Victory"
    assert list(stamps.values()) == ["Defeat"]


def test_sides_wear_the_colours_that_they_are_given(make_battle, umpire, client_for):
    page = client_for(umpire).get(url("detail", make_battle(colours={"blue": 5, "red": 3}))).text

    assert set(re.findall(r"side-(\d)", page)) == {"5", "3"}


def test_a_player_reads_their_own_ammunition(fought, owner, client_for):
    assert "<b>Shell</b> 2 fired, 0 left" in client_for(owner).get(url("detail", fought)).text


def test_an_open_battle_gives_a_log_that_replays(fought, spectator, client_for):
    battle_open(fought)

    log = read_log(client_for(spectator).get(url("log", fought)).content, ruleset_named)

    assert check_log(log, TOY).report() == fought.report


def test_an_abandoned_battle_says_why(fought, owner, client_for):
    battle_abandon(fought, "The umpire went back a turn.")

    assert "The umpire went back a turn." in client_for(owner).get(url("detail", fought)).text


def test_a_campaign_adds_its_way_back_and_its_panel(fought, owner, client_for, monkeypatch):
    def surround(battle, standing):
        crumb = hooks.Crumb(f"The war of {min(standing.commands)}", "/war/")
        return hooks.Surroundings([crumb], [hooks.Panel("battles/sight.html")])

    monkeypatch.setattr(hooks, "surrounders", [lambda battle, standing: None, surround])

    page = client_for(owner).get(url("detail", fought)).text

    assert '<a href="/war/">The war of blue</a>' in page
    assert page.count("You see what Blue Army may know.") == 2


def test_names_stay_text(make_battle, umpire, client_for):
    markup = '"></title></svg><script>alert(1)</script>'
    battle = make_battle(toy_setup(blue=[toy_unit("lancers", markup)]), title=markup)
    battle_fight(battle)
    run_jobs()

    for page in (url("detail", battle), url("turn", battle, 1)):
        text = client_for(umpire).get(page).text
        assert escape(markup) in text
        assert "<script>alert" not in text
        assert " style=" not in text


def test_a_larger_and_longer_battle_takes_no_more_queries(fought, make_battle, owner, client_for):
    blue = [toy_unit(f"unit{number}", f"Unit {number}") for number in range(12)]
    large = make_battle(toy_setup(blue=blue, turns=8))
    battle_fight(large)
    run_jobs()
    client = client_for(owner)

    def queries(page):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(page).status_code == 200
        return len(captured)

    assert queries(url("detail", fought)) == queries(url("detail", large)) <= 14
    assert queries(url("turn", fought, 1)) == queries(url("turn", large, 7)) <= 14


def test_no_player_leaves_their_battle_to_the_computer_by_one_press(make_battle, owner, client_for):
    page = client_for(owner).get(url("detail", make_battle(umpire=owner))).text
    assert ">Fight</button>" not in page
    assert re.search(r'value="computer"[^>]* data-confirm=', page)


def test_a_battle_waits_for_its_players_to_choose_its_way(ready, owner, spectator, client_for):
    assert "Choose how it is to be fought" in client_for(owner).get("/").text
    assert "Choose how it is to be fought" not in client_for(spectator).get("/").text
