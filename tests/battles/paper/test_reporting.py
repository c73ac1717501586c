"""Typing in a report, and getting it agreed."""

import zlib

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from accounts.errands import errands_of
from battles import hooks
from battles.log import position_of
from battles.models import Battle, Mode, Status
from battles.paper import services
from battles.paper.dossier import blank_of, call_sign
from battles.paper.forms import ReportForm
from battles.paper.models import Answer, Draft, Version
from battles.paper.sheet import Sheet
from battles.services import battle_create, battle_finish
from battles.summary import known_sides
from battles.verify import battle_faults
from core.errors import RefusedError
from rules.dirtside.pieces import Place
from rules.engine.report import Fate
from tests.battles.playing import reloaded
from tests.support.jobs import run_jobs
from tests.support.paper import (
    answer,
    fields_of,
    keys_of,
    named,
    open_form,
    paper_setup,
    send,
    url,
    with_third_side,
)
from tests.support.races import race
from tests.support.war import report_of


def unit(battle, name):
    return next(u for u in reloaded(battle).report.units if u.key == keys_of(battle.setup)[name])


def fates(battle, name):
    return [element.fate for element in unit(battle, name).elements]


def told(user):
    return [errand.text for errand in errands_of(user)]


@pytest.mark.rule("CA-24")
def test_a_report_counts_once_the_opponent_confirms_it(battle, blue, red, opponent, result):
    send(blue, battle, result)
    assert reloaded(battle).is_live
    assert told(opponent) == ["Owner (Blue) has reported the result."]

    answer(red, battle, "confirm", {"Hussars:used_ammunition": "1", "Hussars:successor": "3"})

    report = reloaded(battle).report
    assert (report.winner, report.holds_field, report.turns) == ("blue", "blue", 8)
    assert report.reason == "Turn 8 was the last, and Blue held objectives worth 3 against 0."
    assert fates(battle, "Hussars") == [Fate.KNOCKED_OUT, Fate.DESTROYED, Fate.SURVIVED]
    assert unit(battle, "Lancers").elements[0].kills == ("red.1.1", "red.1.2")
    assert unit(battle, "Lancers").elements[1].stranded
    assert unit(battle, "Thunderclap").munitions_spent == {"HEF": 1}
    hussars, reserve = unit(battle, "Hussars"), unit(battle, "Nightjars")
    assert (hussars.used_ammunition, hussars.leader_lost, hussars.leadership) == (True, True, 3)
    assert not reserve.fought
    assert fates(battle, "Nightjars") == [Fate.SURVIVED] * 2
    assert told(opponent) == []
    assert battle_faults(reloaded(battle)) == []


@pytest.mark.rule("CA-24")
def test_a_dispute_goes_to_the_umpire_who_may_uphold_either_version(
    battle, blue, red, judge, umpire, result
):
    send(blue, battle, result)
    assert told(umpire) == []
    send(red, battle, {"Hussars 2:fate": "survived", "Hussars 2:killer": "", "note": "It missed."})

    assert told(umpire) == [
        (
            "Opponent (Red) disputes the report by Owner. Hussars 2: Unharmed, instead of "
            "Destroyed, credited to Lancers 1. “It missed.”"
        )
    ]
    assert "What version 2 changes" in blue.get(url("paper:report", battle)).text
    answer(judge, battle, "settle", {"upheld": "1"})

    assert fates(battle, "Hussars")[1] is Fate.DESTROYED
    assert unit(battle, "Thunderclap").munitions_spent == {"HEF": 1}


@pytest.mark.rule("CA-24")
def test_only_the_umpire_overrides_the_victor(battle, blue, judge, result):
    ruling = {"winner": "Red", "reason": "Blue moved twice."}
    assert "Only the umpire may override the victor." in send(blue, battle, result | ruling).text
    send(blue, battle, result)
    with_no_reason = answer(judge, battle, "settle", {"winner": "Red"})
    assert "Give the reason" in with_no_reason.text
    assert reloaded(battle).is_live

    answer(judge, battle, "settle", ruling)

    report = reloaded(battle).report
    assert (report.winner, report.holds_field) == ("red", "red")
    assert report.reason == "By the umpire’s ruling: Blue moved twice."


@pytest.mark.rule("CA-24")
def test_nobody_confirms_their_own_report(make_battle, blue, owner, opponent, spectator, result):
    battle = make_battle(paper_setup(), mode=Mode.REPORT_ONLY, umpire=owner)
    send(blue, battle, result)
    services.report_dispute(battle, opponent, 1, "No.")

    for attempt in (
        lambda: services.report_confirm(battle, owner, 1),
        lambda: services.report_settle(battle, owner, 1, after=1),
        lambda: services.report_confirm(battle, spectator, 1),
    ):
        with pytest.raises(PermissionDenied):
            attempt()
    send(blue, battle, {"turns": "7"})
    assert reloaded(battle).is_live


def test_a_confirmation_names_the_version_that_it_saw(battle, blue, red, result):
    send(blue, battle, result)
    page = url("paper:report", battle)
    seen = fields_of(red.get(page), page) | {"red.1:used_ammunition": "1", "action": "confirm"}
    send(blue, battle, {"Hussars 3:fate": "destroyed"})

    refused = red.post(page, seen)

    assert "Owner has sent version 2 meanwhile" in refused.text
    assert fields_of(refused, page)["red.1:used_ammunition"] == ["1"]
    assert reloaded(battle).is_live


def test_the_umpire_confirms_against_the_computer(make_battle, blue, owner, umpire, result):
    options = {"mode": Mode.REPORT_ONLY, "seats": {"blue": [owner]}, "computer": ["red"]}
    battle = make_battle(paper_setup(), **options)
    send(blue, battle, result)
    assert told(umpire) == ["Owner (Blue) has reported the result."]
    services.report_confirm(battle, umpire, 1)
    assert reloaded(battle).winner == "blue"


def test_an_umpire_alone_with_the_computer_needs_a_witness(
    make_battle, blue, owner, spectator, result
):
    options = {"seats": {"blue": [owner]}, "computer": ["red"], "umpire": owner}
    battle = make_battle(paper_setup(), mode=Mode.REPORT_ONLY, **options)
    send(blue, battle, result)
    assert reloaded(battle).is_live
    services.report_confirm(battle, spectator, 1)
    assert reloaded(battle).winner == "blue"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"Thunderclap:fired:HEF": "3"}, "Thunderclap cannot have fired 3 HEF: it had 2."),
        ({"Thunderclap:fired:HEF": "two"}, "Give a whole number as HEF for Thunderclap"),
        ({"Hussars 3:killer": "Lancers 3"}, "Hussars 3 is claimed as a kill but was not lost."),
        ({"Pikemen:listed": ""}, "The report leaves out Pikemen."),
        ({"Pikemen 1:fate": ""}, "The report does not say how Pikemen 1 ended."),
        ({"Pikemen 1:fate": "knocked out"}, "Pikemen 1 cannot be"),
        ({"holder:Mill": "Red"}, "Turn Mill face up, and give its value."),
        ({"turns": "9"}, "Say how many turns were played, from 1 to 8."),
    ],
)
def test_a_faulty_report_is_refused_by_name_and_kept(battle, blue, result, change, message):
    refused = send(blue, battle, result | change)

    assert message in refused.text
    kept = fields_of(refused, url("paper:write", battle))
    assert kept["red.1.1:fate"] == ["knocked out"]
    assert kept["blue.2:fired:HEF"] == [(result | change)["Thunderclap:fired:HEF"]]
    assert not Version.objects.exists()


@pytest.mark.fault("Missing data read as loss")
def test_a_report_cut_short_kills_nobody(battle, blue, result):
    fields = open_form(blue, battle) | named(battle.setup, result)
    names = list(fields)
    cut = {name: fields[name] for name in names[: names.index("red.1.2:fate")]}
    refused = blue.post(url("paper:write", battle), cut | {"action": "send"})
    assert "The report leaves out Hussars." in refused.text
    assert "The report leaves out Pikemen." in refused.text
    assert not Version.objects.exists()


def test_a_draft_is_kept_for_its_author_alone(battle, blue, red, result):
    form = url("paper:write", battle)
    fields = open_form(blue, battle) | named(battle.setup, result | {"turns": "ei"})
    assert blue.post(url("paper:draft", battle), fields).status_code == 204

    kept = fields_of(blue.get(form), form)
    assert (kept["turns"], kept["blue.1.2:damage"]) == (["ei"], ["immobilised"])
    assert fields_of(red.get(form), form)["red.1.1:fate"] == ["survived"]

    send(blue, battle, {"turns": "8"})
    blue.post(url("paper:draft", battle), fields)
    assert not Draft.objects.exists()


def test_double_posts_apply_once(battle, blue, red, result, monkeypatch):
    heard = []
    monkeypatch.setattr(hooks, "listeners", [lambda *news: heard.append(news)])
    fields = open_form(blue, battle) | named(battle.setup, result) | {"action": "send"}
    sent = [blue.post(url("paper:write", battle), fields) for _ in range(2)]
    confirmation = {"action": "confirm", "version": "1"}
    confirmed = [red.post(url("paper:report", battle), confirmation) for _ in range(2)]

    assert [each.status_code for each in (*sent, *confirmed)] == [302] * 4
    assert (Version.objects.count(), Answer.objects.count(), len(heard)) == (1, 1, 1)


@pytest.mark.django_db(transaction=True)
@pytest.mark.full
def test_races_apply_once(battle, owner, opponent, umpire, monkeypatch):
    heard = []
    monkeypatch.setattr(hooks, "listeners", [lambda *news: heard.append(news)])
    start = replace(blank_of(battle).start, ending="draw", turns=4)

    def sending(user, side):
        units = tuple(u for u in start.units if u.seen or u.key.startswith(side))
        return lambda: services.report_send(
            reloaded(battle), user, replace(start, units=units), after=0
        )

    outcomes = race(sending(owner, "blue"), sending(opponent, "red"))
    assert [each.code for each in outcomes if isinstance(each, RefusedError)] == ["stale"]

    other = opponent if Version.objects.get().author == owner else owner
    race(
        lambda: services.report_confirm(reloaded(battle), other, 1),
        lambda: services.report_confirm(reloaded(battle), other, 1),
        lambda: services.report_settle(reloaded(battle), umpire, 1, after=1),
    )
    assert (len(heard), Answer.objects.count()) == (1, 1)


def everything_shown(client, api, battle):
    pages = ["paper:report", "paper:write", "paper:pack", "battles:detail"]
    answers = [client.get(url(name, battle)) for name in pages]
    answers += [api.get(url(name, battle)) for name in ("api:paper:report", "api:battles:detail")]
    return " ".join(each.text for each in [*answers, client.get("/")])


def test_secrets_reach_nobody_else(
    battle, blue, red, client_for, api_for, owner, opponent, spectator, stranger, result
):
    assert "Hussars" not in everything_shown(blue, api_for(owner), battle)
    shown = {owner: "", opponent: "", spectator: ""}
    for step in (lambda: send(blue, battle, result), lambda: answer(red, battle, "confirm")):
        step()
        for user in shown:
            shown[user] += everything_shown(client_for(user), api_for(user), battle)

    for user in (opponent, spectator):
        assert "Lancers" in shown[user]
        assert not any(secret in shown[user] for secret in ("Thunderclap", "blue.2", "1 HEF"))
    for user in (owner, spectator):
        assert not any(secret in shown[user] for secret in ("Nightjars", "red.3"))
    assert red.get(url("paper:pack", battle) + "?side=blue").status_code == 404
    assert api_for(opponent).get(url("api:paper:pack", battle, "blue")).status_code == 404
    assert client_for(stranger).get(url("paper:report", battle)).status_code == 404


def test_a_unit_is_shown_by_its_owner_its_call_sign_or_its_deeds(battle, blue, red, result):
    red.post(url("paper:seen", battle), {"seen": ["red.1"]})
    assert "red.2:listed" not in open_form(blue, battle)

    sign = call_sign(battle, "red.3")
    assert sign in red.get(url("paper:pack", battle)).text
    assert "No unit has that call sign" in send(blue, battle, {"call_sign": "AAA"}, "call").text
    send(blue, battle, result | {"call_sign": sign.lower().replace("-", " ")}, "call")
    form = open_form(blue, battle)
    assert (form["red.3:fought"], form["red.1.2:fate"]) == (["1"], ["destroyed"])

    send(blue, battle, {"Hussars 2:killer": "Thunderclap 1"})
    assert "credited to Thunderclap 1" in red.get(url("paper:report", battle)).text


def test_the_report_page_shows_the_enemy_losses_of_a_typed_report(battle, blue, red, result):
    send(blue, battle, result)
    answer(red, battle, "confirm")
    battle, viewer = reloaded(battle), frozenset({"blue"})

    ours, theirs = known_sides(battle, position_of(battle).game.picture(viewer), viewer)

    assert [(u.name, u.lost, u.ammunition) for u in theirs.units] == [
        ("Hussars", 2, None),
        ("Pikemen", 0, None),
    ]
    assert ours.units[0].kills == 2
    page = blue.get(battle.get_absolute_url())
    assert [(o.label, o.side) for o in page.context["objectives"]] == [
        ("Bridge", "blue"),
        ("Mill", None),
    ]
    markers = blue.get(url("api:battles:detail", battle)).json()["view"]["picture"]["markers"]
    assert {each["label"]: each["side"] for each in markers}["Bridge"] == "blue"


@pytest.mark.rule("CA-9")
def test_three_sides_all_confirm(owner, opponent, make_user, client_for, blue, red, result):
    third = make_user("third")
    seats = {"blue": [owner], "red": [opponent], "green": [third]}
    battle = battle_create(with_third_side(paper_setup()), mode=Mode.REPORT_ONLY, seats=seats)
    assert blue.get(url("paper:pack", battle)).status_code == 200
    mill = {"holder:Mill": "Red", "value:Mill": "2", "count:withdrew:blue": "1"}
    send(blue, battle, result | mill | {"Jackals 1:fate": "destroyed"})

    answer(red, battle, "confirm", {"Hussars:used_ammunition": "1"})
    assert (reloaded(battle).status, told(opponent)) == (Status.READY, [])
    answer(client_for(third), battle, "confirm")

    assert reloaded(battle).winner == "red"
    assert unit(battle, "Hussars").used_ammunition
    page = client_for(third).get(battle.get_absolute_url())
    assert [side.lost for side in page.context["sides"]] == [0, 2, 1]
    assert all(blue.get(tab.url).status_code == 200 for tab in page.context["tabs"])


def test_an_amendment_opens_the_stored_report_and_gives_it_back(battle, blue, red, result):
    send(blue, battle, result)
    answer(red, battle, "confirm")
    battle = reloaded(battle)
    sheet = Sheet.amending(battle, battle.report, frozenset({"blue", "red"}))
    entries = ReportForm(sheet).values

    untouched = ReportForm(sheet, entries)
    assert untouched.is_valid()
    assert untouched.report == battle.report

    amended = ReportForm(sheet, entries | {"blue.2:fired:HEF": ["0"], "blue.1.2:damage": []})
    assert amended.is_valid()
    lancers, battery = amended.report.sides[0].units
    assert (battery.munitions_spent, lancers.elements[1].stranded) == ({}, False)


def test_the_pack_has_a_sides_rosters_cards_and_sealed_rolls(battle, blue, red, api_for, owner):
    ours, theirs = (client.get(url("paper:pack", battle)).text for client in (blue, red))
    for words in ("Take the bridge.", "6 × 4 feet", "Medium Battle Tank", "radar: Thunderclap"):
        assert words in ours
    assert "36″ from the west, 24″ from the north" in ours
    assert "Reinforcements" in theirs
    assert not any(secret in ours for secret in ("Reinforcements", "Colonial Tank", battle.seed))
    pack = api_for(owner).get(url("api:paper:pack", battle, "blue")).json()
    assert [len(stock["spent"]) for stock in pack["rosters"][1]["stocks"]] == [2, 1]


def test_the_pages_stay_within_their_queries(battle, blue, red, result):
    send(blue, battle, result)
    send(red, battle, {"turns": "7"})
    for name in ("paper:report", "paper:write", "paper:pack", "battles:detail"):
        with CaptureQueriesContext(connection) as queries:
            assert blue.get(url(name, battle)).status_code == 200
        assert len(queries) <= 20, name


def test_a_dispute_does_not_name_an_unseen_unit(battle, blue, red, owner, result):
    send(blue, battle, result)
    send(red, battle, {"Nightjars:confidence": "shaken", "turns": "7"})
    assert told(owner) == [
        "Opponent (Red) disputes the report by Owner. Turns played: 7, instead of 8."
    ]
    assert "Nightjars" not in blue.get(url("paper:report", battle)).text


@pytest.mark.full
def test_a_battle_left_in_mid_game_starts_from_where_it_stood(make_battle, blue, red):
    battle = make_battle(paper_setup(), mode=Mode.ONLINE)
    run_jobs()
    position = position_of(reloaded(battle))
    state = position.game.state
    state.amend_element("red.1.1", fate=Fate.KNOCKED_OUT, killed_by="blue.1.2")
    state.amend_unit("red.2", place=Place.TABLE)  # deployed, and still hidden
    state.spend_markers("blue.2", "HEF", 1)
    snapshot = {"state": zlib.compress(position.game.snapshot())}
    battle.snapshots.update_or_create(defaults=snapshot, sequence=position.sequence)
    Battle.objects.update(mode=Mode.REPORT_ONLY)

    form = open_form(blue, battle)
    assert (form["red.1.1:fate"], form["red.1.1:killer"]) == (["knocked out"], ["blue.1.2"])
    assert "red.2:listed" not in form
    ending = {"ending": "draw", "turns": "5"}
    unfired = send(blue, battle, ending | {"Thunderclap:fired:HEF": "0"})
    assert "Thunderclap had already fired 1 HEF." in unfired.text
    send(blue, battle, ending | {"Thunderclap:fired:HEF": "2"})
    answer(red, battle, "confirm")

    assert fates(battle, "Hussars")[0] is Fate.KNOCKED_OUT
    assert reloaded(battle).report.objectives[1].value == state.objectives[1].value
    assert "Pikemen" not in blue.get(battle.get_absolute_url()).text


def test_a_platoon_that_split_is_one_row_to_the_enemy(make_battle):
    battle, viewer = make_battle(paper_setup()), frozenset({"blue"})
    picture = position_of(battle).game.picture(frozenset({"blue", "red"}))
    hussars = next(each for each in picture.units if each.key == "red.1")
    split = replace(
        picture,
        units=(hussars, replace(hussars, key="red.1b", name="Hussars detachment")),
        pieces=tuple(
            replace(piece, unit="red.1b") if piece.key == "red.1.3" else piece
            for piece in picture.pieces
            if piece.unit == "red.1"
        ),
    )
    battle_finish(battle, report_of(battle.setup, "blue"), digest="played")
    _, theirs = known_sides(battle, split, viewer)
    assert [(each.name, len(each.elements)) for each in theirs.units] == [("Hussars", 3)]
