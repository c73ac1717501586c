from datetime import UTC, datetime

import pytest
from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from accounts.models import User
from campaign.bulletins.webhook import webhook_set
from campaign.desk.amendments import report_amend
from campaign.forces import approval
from campaign.history.models import Bulletin, Heading
from campaign.theatre.clock import faction_ready, turn_extend, war_pause, war_resume
from campaign.theatre.orders import request_decide
from campaign.theatre.resolution import turn_preview
from campaign.war.founding import campaign_set_rules
from campaign.war.members import campaign_join
from campaign.war.rollback import campaign_roll_back
from campaign.war.schedules import SchedulePlan
from notices.models import Kind, Notice
from rules.engine.troops import Quality
from tests.support.jobs import run_jobs
from tests.support.toy import toy_unit
from tests.support.war import War

LONDON = SchedulePlan(time_zone="Europe/London")


def utc(month, day, hour):
    return datetime(2027, month, day, hour, tzinfo=UTC)


def mailed(user):
    return [f"{m.subject}\n{m.body}" for m in mail.outbox if m.to[0].startswith(user.username)]


def heard(user):
    return "\n".join([*(f"{n.title}\n{n.body}" for n in user.notices.all()), *mailed(user)])


def reminded():
    return sorted(
        Notice.objects.filter(kind=Kind.REMINDER).values_list("user__username", flat=True)
    )


@pytest.mark.fault("Time zones")
def test_page_mail_webhook_and_clock_agree_across_a_clock_change(
    clock, make_war, owner, opponent, client_for, channel
):
    User.objects.filter(pk=owner.pk).update(time_zone="Australia/Sydney")
    User.objects.filter(pk=opponent.pk).update(time_zone="Europe/London")
    war = make_war(schedule=LONDON)
    webhook_set(war.campaign, channel.url)
    clock.run_to(utc(3, 24, 20))
    for user, deadline in (
        (owner, "Thursday 1 April, 06:00 AEDT"),
        (opponent, "Wednesday 31 March, 20:00 BST"),
    ):
        assert f"Deadline: {deadline}" in mailed(user)[-1]
        assert deadline in client_for(user).get("/inbox/").text
        assert deadline in client_for(user).get("/").text
    assert (
        channel.shown[-1]
        == f"Turn 2 is open for orders.\nDeadline: <t:{utc(3, 31, 19).timestamp():.0f}:F>"
    )
    clock.run_to(utc(3, 31, 19), seconds=-1)
    assert war.turn.number == 2
    clock.run_to(utc(3, 31, 19))
    assert war.turn.number == 3


def test_only_those_who_still_owe_orders_are_reminded(clock, make_war, owner, opponent):
    war = make_war(schedule=LONDON)
    faction_ready(war.turn, war.blue, by=owner)
    clock.run_to(utc(3, 23, 20), seconds=-1)
    assert reminded() == []
    clock.run_to(utc(3, 23, 20))
    assert reminded() == ["opponent"]
    assert "orders for turn 1 are due soon" in mailed(opponent)[-1]


@pytest.mark.full
def test_those_with_a_battle_to_fight_are_reminded(clock, make_attack):
    war = make_attack(schedule=LONDON)
    clock.run_to(war.turn.reports_due, hours=-24)
    assert reminded() == ["opponent", "owner"]


def test_a_moved_deadline_is_told_once(clock, make_war, owner):
    war = make_war(schedule=LONDON)
    owner.notices.all().delete()
    turn_extend(war.turn, utc(3, 26, 20))
    told = list(owner.notices.values_list("title", "due_at"))
    assert told == [("Orders for turn 1 have a new deadline", utc(3, 26, 20))]
    assert war.turn.bulletins.filter(text__startswith="Orders are now due on Friday").exists()


def test_a_moved_deadline_moves_its_reminder(clock, make_war, owner):
    war = make_war(schedule=LONDON)
    turn_extend(war.turn, utc(3, 26, 20))
    clock.run_to(utc(3, 24, 12))
    assert reminded() == []
    assert "24 March" not in heard(owner)
    clock.run_to(utc(3, 25, 20))
    assert {n.due_at for n in owner.notices.exclude(due_at=None)} == {utc(3, 26, 20)}
    assert reminded() == ["opponent", "owner"]


@pytest.mark.full
def test_a_pause_holds_the_reminder_until_the_war_goes_on(clock, make_war):
    war = make_war(schedule=LONDON)
    war_pause(war.campaign)
    clock.run_to(utc(3, 24, 9))
    assert reminded() == []
    war_resume(war.campaign)
    clock.run_to(utc(3, 24, 18))
    assert reminded() == ["opponent", "owner"]


def test_a_rollback_is_told_and_silences_the_turns_it_undid(clock, make_attack, umpire, owner):
    war = make_attack(schedule=LONDON)
    reports_due = war.turn.reports_due
    campaign_roll_back(war.turn, reason="Wrong map", by=umpire)
    turn_extend(war.turn, None)
    clock.run_to(reports_due, hours=-23)
    assert reminded() == []
    assert "Wrong map" in "".join(mailed(owner))
    assert not owner.notices.filter(kind=Kind.BATTLE, read_at=None).exists()


def test_after_an_outage_the_umpire_is_told_and_nobody_is_hurried(clock, make_war, umpire, owner):
    make_war(schedule=LONDON)
    clock.run_to(utc(4, 1, 9))
    assert reminded() == []
    assert "the war waits for you" in "".join(mailed(umpire))
    assert "open for orders" not in "".join(mailed(owner))


@pytest.mark.full
def test_a_late_order_is_told_both_ways_and_a_preview_tells_nothing(
    make_war, umpire, owner, opponent
):
    war = make_war({"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)})
    war.order("Lancers", "move", "ford")
    turn_preview(war.turn, by=umpire)
    assert "must fight" not in heard(opponent)
    request = war.order("Lancers", "move", "west")
    assert "A late order is waiting" in heard(umpire)
    request_decide(request, accept=False)
    assert "refused the late order for Lancers" in heard(owner)
    assert "Lancers" not in heard(opponent) + heard(umpire)


def test_no_secret_reaches_an_enemy_a_spectator_or_the_channel(
    make_war, umpire, owner, spectator, channel
):
    raiders = [toy_unit("u", "Zzraiders", quality=Quality.VETERAN)]
    groups = {"Qqlancers": ("blue", "mill", 4), "Zzraiders": ("red", "wood", raiders)}
    groups["Zzhussars"] = ("red", "town", 4)
    war = make_war(groups, players={"blue": owner, "red": umpire}, convoy_speed=1, seed="raid")
    campaign_join(war.campaign, spectator, None)
    webhook_set(war.campaign, channel.url)
    war.order("Qqlancers", "move", "ford")
    war.publish()
    war.order("Zzraiders", "raid", route=("west", "mill"))
    war.order("Zzhussars", "move", "ford")
    war.publish()
    war.play("blue")

    public = heard(spectator) + "".join(channel.shown)
    assert "Qqlancers must fight" in "".join(mailed(owner))
    assert "Zzhussars must fight" in "".join(mailed(umpire))
    assert "aided" in owner.notices.filter(kind=Kind.FORCE).last().body
    assert "Red against Blue" in public
    # Whole names: a letter or two can turn up by chance in the signed link under each mail.
    assert "Zzraiders" not in heard(owner) + public
    assert "Zzhussars" not in heard(owner) + public
    assert "Qqlancers" not in heard(umpire) + public
    assert "convoy" not in public.lower()


@pytest.mark.full
def test_a_linked_war_tells_of_battles_rules_amendments_and_rollbacks(
    umpire, owner, opponent, spectator
):
    war = War(umpire, owner, opponent, spectator)
    assert owner.notices.get(kind=Kind.BATTLE).title == "You have a battle to fight"
    campaign_set_rules(war.campaign, replace(war.campaign.rules, turn_limit=9))
    first = war.turn
    war.play()
    report_amend(first.engagements.get(), None, reason="Never played", by=umpire)
    campaign_roll_back(war.turn, reason="Start again", by=umpire)
    for user in (owner, opponent, spectator):
        for words in ("The rules change from turn 2", "Never played", "Start again"):
            assert words in heard(user)


@pytest.mark.parametrize("ruling", ["approved", "returned"])
def test_a_ruling_on_a_force_reaches_its_owner_alone(umpire, owner, opponent, ruling):
    war = War(umpire, owner, opponent, start=False)
    war.blue.forces.update(owner=owner, status="draft")
    force = war.blue.forces.get()
    approval.force_submit(force)
    assert umpire.notices.get().title == "A force of Blue waits for your approval"
    if ruling == "approved":
        approval.force_approve(force, submission=force.submissions, note="Tidy", waiving=True)
    else:
        approval.force_return(force, submission=force.submissions, note="Tidy")
    run_jobs()
    assert f"The umpire has {ruling} {force}\n\nTidy" in mailed(owner)[0]
    assert (heard(opponent), mailed(umpire)) == ("", [])


def test_much_news_costs_no_more_than_a_little(make_war, make_user):
    war = make_war()

    def cost(lines):
        turn, told = war.turn, {"heading": Heading.SUPPLY, "text": "Short", "urgent": True}
        news = [Bulletin(turn=turn, faction=f, **told) for f in (war.blue, war.red) * lines]
        with CaptureQueriesContext(connection) as queries:
            Bulletin.objects.publish(news)
        return len(queries)

    small = cost(1)
    for number in range(10):
        campaign_join(war.campaign, make_user(f"p{number}"), war.blue)
    assert cost(40) == small
