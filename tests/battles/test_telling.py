from datetime import timedelta

from django.utils import timezone

from battles.models import Mode
from battles.referee.hands import side_hand_to_player
from tests.battles.playing import HOLD, due, play
from tests.support.jobs import run_jobs
from tests.support.paper import answer, paper_setup, send

RESULT = {"ending": "time", "turns": "8", "holder:Bridge": "Blue"}


def unread(user):
    return list(user.notices.filter(read_at=None).order_by("pk").values_list("title", flat=True))


def test_a_player_is_told_of_a_move_once_and_only_when_play_stops(online, monkeypatch):
    for _ in range(3):
        play(online, HOLD)
        run_jobs()
    players = {seat.side: seat.user for seat in online.seats.all()}
    assert [unread(user) for user in players.values()] == [["You have a battle to fight"]] * 2

    later = timezone.now() + timedelta(minutes=21)
    monkeypatch.setattr(timezone, "now", lambda: later)
    run_jobs(twice=True)
    told = {side: unread(user).count("It is your move") for side, user in players.items()}
    assert told == {side: int(side == due(online).side) for side in players}


def test_a_report_a_dispute_and_a_ruling_reach_those_they_wait_for(
    make_battle, client_for, owner, opponent, umpire
):
    battle = make_battle(paper_setup(), mode=Mode.REPORT_ONLY)
    send(client_for(owner), battle, RESULT)
    assert (unread(opponent)[-1], unread(umpire)) == ("A report waits for you", [])
    answer(client_for(opponent), battle, "dispute", {"note": "It was turn 7"})
    assert unread(owner)[-1] == unread(umpire)[-1] == "A report is disputed"
    assert "It was turn 7" in umpire.notices.get().body
    send(client_for(umpire), battle, RESULT | {"turns": "7"})
    assert unread(owner) == unread(opponent) == ["The umpire has ruled on the result"]


def test_an_heir_is_told(online, owner, stranger):
    side_hand_to_player(online, "blue", stranger, user=owner)
    assert unread(stranger) == ["Owner hands Blue Army to Stranger"]
