import json
import re

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from battles.log import position_of, steps_of
from battles.models import Battle, Mode
from battles.referee.hands import battle_concede
from battles.replay.reel import reel_of
from battles.replay.selectors import replay_of
from battles.services import battle_abandon, battle_finish, battle_open
from rules.engine import battle as engine
from rules.engine.decisions import Command, Question
from rules.engine.referee import Remark
from rules.engine.report import Fate
from rules.engine.setup import TableKind
from tests.battles.playing import FIRE, HOLD, play, reloaded
from tests.battles.referee.deeds import take_back
from tests.support.paper import paper_setup, with_third_side
from tests.support.toy import toy_setup

BLUE, RED, NOBODY = frozenset({"blue"}), frozenset({"red"}), frozenset()


def page_of(battle):
    return f"/battles/{battle.uuid}/replay/"


def test_frames_add_up_to_the_account_and_the_final_field(skirmish):
    for viewer in (BLUE | RED, BLUE, RED, NOBODY):
        reel, end = replay_of(skirmish, viewer).reel, position_of(skirmish).game.picture(viewer)
        last = len(reel.frames) - 1
        assert set(reel.pieces_at(last).values()) == set(end.pieces)
        assert tuple(reel.markers_at(last)) == end.markers
        told = [line for frame in reel.frames for line in frame.lines]
        assert told == engine.account(skirmish.setup, steps_of(skirmish), viewer)


def test_strength_and_luck_agree_with_the_report(skirmish):
    replay = replay_of(skirmish, BLUE | RED)
    assert replay.moments[-1] == str(skirmish.report.turns)
    for side, strength, luck in zip(
        skirmish.report.sides, replay.strengths, replay.luck, strict=True
    ):
        elements = [element for each in side.units for element in each.elements]
        left = sum(element.fate is Fate.SURVIVED for element in elements)
        assert (strength.standing[0], strength.standing[-1]) == (len(elements), left)
        kills = sum(each.got for each in luck.fortunes if each.measure.name == "Kills")
        assert kills == sum(len(element.kills) for element in elements)
    assert any(frame.shots for frame in replay.reel.frames)


def test_hidden_steps_leave_no_trace(fought):
    steps = steps_of(fought)
    secret = (Remark("Blue plots.", only_for=("blue",)),)
    padded = [
        each
        for step in steps
        for each in (step, engine.Step(step.turn, Command("", "blue", {}), secret))
    ]

    def cut(line, viewer):
        return reel_of(engine.Battle(fought.rules, fought.setup), line, viewer)

    assert cut(padded, RED) == cut(steps, RED)
    assert len(cut(padded, BLUE).frames) == len(cut(steps, BLUE).frames) + len(steps)


def test_a_hidden_unit_is_in_no_enemys_spectators_or_shared_replay(
    skirmish, owner, opponent, spectator, stranger, client_for
):
    page, blue = page_of(skirmish), client_for(owner)
    assert "Zanzibar" in blue.get(page).text
    blue.post(f"{page}share/")
    link = skirmish.replay_links.get().get_absolute_url()
    watchers = [(client_for(opponent), page), (client_for(spectator), page), (Client(), link)]
    for client, path in [*watchers, (blue, link)]:
        for address in (path, f"/api/v1{path}"):
            text = client.get(address).text
            assert "Lancers" in text
            assert "zanzibar" not in text.lower()
            assert skirmish.seed not in text
            for vantage in ("all", "side-blue"):
                assert client.get(address, {"as": vantage}).status_code == 404
    assert client_for(stranger).get(page).status_code == 404
    battle_open(skirmish)
    text = Client().get(link).text
    assert "Zanzibar" in text
    assert skirmish.seed in text
    assert "Zanzibar" not in Client().get(link, {"as": "side-red"}).text


def test_a_link_is_made_once_and_can_be_withdrawn(
    fought, ready, umpire, owner, opponent, spectator, api_for
):
    links = f"/api/v1{page_of(fought)}links/"
    assert api_for(spectator).post(links).status_code == 403
    assert api_for(owner).post(f"/api/v1{page_of(ready)}links/").status_code == 409
    link = api_for(owner).post(links).json()
    assert api_for(owner).post(links).json() == link
    assert api_for(opponent).get(links).json() == []
    for user, answer in ((opponent, 200), (umpire, 404)):
        api_for(user).delete(f"{links}{link['uuid']}/")
        assert Client().get(link["page"]).status_code == answer


def test_a_link_ends_with_its_sharers_seat(fought, owner, api_for):
    link = api_for(owner).post(f"/api/v1{page_of(fought)}links/").json()
    fought.seats.filter(user=owner).delete()
    assert Client().get(link["page"]).status_code == 404


def test_the_replay_opens_only_when_the_battle_is_over(ready, fought, owner, client_for):
    client = client_for(owner)
    assert client.get(page_of(ready)).url == ready.get_absolute_url()
    assert client.get(f"/api/v1{page_of(ready)}").status_code == 404
    assert page_of(ready) not in client.get(ready.get_absolute_url()).text
    assert page_of(fought) in client.get(fought.get_absolute_url()).text
    with CaptureQueriesContext(connection) as queries:
        text = client.get(page_of(fought), {"step": "9" * 30, "turn": "x"}).text
    assert len(queries) <= 20
    assert re.search(r"step (\d+) of \1<", text)


def test_a_move_that_was_taken_back_is_not_played(online, owner):
    play(online, HOLD)
    take_back(online, owner)
    play(online, FIRE)
    battle_concede(reloaded(online), "blue", user=owner)
    battle_open(battle := reloaded(online))
    replay = replay_of(battle, BLUE)
    told = [line.text for frame in replay.reel.frames for line in frame.lines]
    assert "Lancers holds." not in told
    assert any("takes back a move" in text for text in told)
    assert (replay.result.winner, replay.ends_on_paper, replay.dice.faults) == ("red", False, [])


def test_a_doctored_throw_is_found(fought, owner, client_for):
    battle_open(fought)
    entry = next(each for each in fought.log.all() if json.loads(each.step_json)["throws"])
    step = json.loads(entry.step_json)
    _, size, results, _ = step["throws"][0]
    results[0] = results[0] % size + 1
    entry.step_json = json.dumps(step)
    entry.save()
    assert "1 throw is not what the seed gives" in client_for(owner).get(page_of(fought)).text


def test_typed_dice_on_a_real_table_are_marked(make_battle, fought, owner, client_for):
    setup = toy_setup(table=TableKind.DECLARED)
    battle = make_battle(setup, mode=Mode.TABLE_SIDE, typed_dice=True, keeps_secrets=False)
    answers = {}
    while isinstance(asked := play(battle, FIRE, answers), Question):
        answers[asked.key] = asked.field.options[0].value if asked.field.options else 1
    battle_finish(reloaded(battle), fought.report)
    replay = replay_of(reloaded(battle), BLUE)
    assert [frame.typed for frame in replay.reel.frames] == [False, True]
    assert replay.dice.typed > replay.dice.seeded == 0
    text = client_for(owner).get(page_of(battle)).text
    assert "no positions to draw" in text
    assert "made with real dice and typed in" in text


def test_a_typed_report_has_a_page_without_steps(make_battle, fought, owner, client_for):
    battle = make_battle(mode=Mode.REPORT_ONLY, keeps_secrets=False)
    battle_finish(battle, replace(fought.report, reason="Typed at the club."))
    text = client_for(owner).get(page_of(battle)).text
    assert "No steps to replay" in text
    assert "Typed at the club." in text
    left = [
        sum(e.fate is Fate.SURVIVED for each in side.units for e in each.elements)
        for side in fought.report.sides
    ]
    replay = replay_of(Battle.objects.get(pk=battle.pk), BLUE | RED)
    assert [each.standing for each in replay.strengths] == [[5, left[0]], [6, left[1]]]


def test_a_paper_battle_of_three_sides_has_a_page(make_battle, owner, client_for):
    battle = make_battle(with_third_side(paper_setup()), mode=Mode.REPORT_ONLY)
    battle_abandon(battle, "Rain.")
    assert "ended before its first move" in client_for(owner).get(page_of(battle)).text
