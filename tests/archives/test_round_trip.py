"""A war that has moved is the same war."""

from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from accounts.invitations import invitation_accept
from accounts.models import User
from accounts.services import token_create
from archives import upgrades
from archives.people import seats_offer, vacancies_in
from battles.models import Battle, Status
from battles.services import battle_fight
from battles.verify import battle_faults
from campaign.bulletins.telling import REMINDER_JOB
from campaign.designs.models import Design
from campaign.designs.selectors import design_shipped
from campaign.designs.services import design_create
from campaign.forces.models import Element
from campaign.history.models import Bulletin, Roll
from campaign.logistics.models import LedgerEntry
from campaign.theatre.clock import turn_extend, turn_publish
from campaign.war.members import campaign_invite
from campaign.war.models import Tally
from campaign.war.rollback import campaign_roll_back
from campaign.war.schedules import SchedulePlan
from campaign.war.turns import current_turn
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from jobs.models import Job
from tests.support.archives import (
    census,
    edited,
    exported,
    imported,
    members_of,
    subject,
    tables_in,
    undone,
)
from tests.support.jobs import run_jobs
from tests.support.theatre import MapWar
from tests.support.war import War

SAMPLES = Path(__file__).parent / "samples"


def future_of(campaign):
    """Finish the turn, play another, roll back to before the move, and give all that happened."""
    run_jobs()
    turn_publish(current_turn(campaign))
    run_jobs()
    umpire = campaign.memberships.get(role="umpire").user
    campaign_roll_back(campaign.turns.get(number=2, abandoned=False), reason="Again", by=umpire)
    run_jobs()
    battles = Battle.objects.filter(engagement__turn__campaign=campaign)
    assert campaign_faults(campaign) + [f for each in battles for f in battle_faults(each)] == []
    ours = {"turn__campaign": campaign}
    elements = Element.objects.filter(unit__force__faction__campaign=campaign)
    return (
        list(battles.order_by("pk").values_list("digest", "report_json")),
        list(campaign.turns.values_list("number", "timeline", "abandoned", "phase")),
        list(Bulletin.objects.filter(**ours).values_list("faction__key", "text")),
        list(Roll.objects.filter(**ours).values_list("purpose", "score")),
        list(LedgerEntry.objects.filter(**ours).values_list("cause", "store", "quantity")),
        list(elements.values_list("name", "status", "damage")),
    )


def test_a_war_moved_in_mid_turn_goes_on_as_it_would_have_and_so_does_a_copy(make_war):
    with undone():
        war = make_war()
        battle_fight(war.battles()[0].battle)
        content, expected = exported(war.campaign), future_of(war.campaign)
    assert expected[0][0][0], "The battle was fought after the export."
    waiting = {job["kind"] for job in tables_in(content)["jobs.job"] if job["state"] == "waiting"}
    assert waiting == {"battle.fight", "theatre.deadline"}

    moved = imported(content)
    assert tables_in(exported(moved)) == tables_in(content)
    before = census()
    with pytest.raises(RefusedError, match="Map War is already on this site"):
        imported(content)
    assert census() == before
    copy = imported(content, as_copy=True)
    assert (copy.slug, copy.name) == ("map-war-2", "Map War (copy)")
    assert future_of(moved) == expected
    assert future_of(copy) == expected


@pytest.mark.full
def test_week_eight_keeps_its_standings_and_pending_events_and_a_damaged_file_changes_nothing(
    clock, umpire, owner, opponent
):
    def facts():
        tallies = Tally.objects.values_list("turn__number", "faction__key", "victory_points")
        waiting = Job.objects.filter(state="waiting", scope__startswith="campaign:")
        return list(tallies), list(waiting.order_by("pk").values_list("kind", "payload", "due_at"))

    with undone():
        war = MapWar(umpire, players={"blue": owner, "red": opponent}, schedule=SchedulePlan())
        run_jobs()
        for _ in range(7):
            war.publish()
        content, (tallies, pending) = exported(war.campaign), facts()
    campaign = imported(content)
    assert (current_turn(campaign).number, tallies[-1][0], len(pending)) == (8, 7, 1)
    assert facts() == (tallies, pending)
    before = census()
    with pytest.raises(RefusedError, match="damaged"):
        imported(content[:100] + b"smudge" + content[106:], as_copy=True)
    assert census() == before


def test_nothing_that_lets_anyone_in_leaves(umpire, owner):
    User.objects.update(email="someone@example.org", is_staff=True)
    war = War(umpire, owner)
    invitation, (token, _) = (
        campaign_invite(war.campaign, None, by=umpire),
        token_create(owner, name="A"),
    )
    content = exported(war.campaign)
    text = b"".join(members_of(content).values()).decode()
    for secret in (owner.password, invitation.token, token.digest, "example.org", "is_staff"):
        assert secret not in text
    assert tables_in(content)["accounts.user"][1] == {
        "id": 2,
        "username": "owner",
        "display_name": "Owner",
    }


def test_namesakes_get_nothing_until_they_accept_a_seat(umpire, owner, opponent, stranger):
    spec = design_shipped("toy", "Toy tank").spec
    with undone():
        war = War(umpire, owner, opponent)
        own = design_create(owner=owner, ruleset="toy", name="Mule", spec=spec, shared=True)
        Element.objects.filter(unit=war.unit("Lancers")).update(design=own)
        war.blue.forces.update(owner=owner)
        content = exported(war.campaign)
    design_create(owner=owner, ruleset="toy", name="Mule", spec=spec)

    campaign = imported(content, keeper=stranger)
    members = campaign.memberships.values_list("user__username", "role")
    assert list(members) == [
        ("stranger", "umpire"),
        ("owner.imported", "player"),
        ("opponent.imported", "player"),
    ]
    assert not Design.objects.filter(name="Mule", shared=True).exists()
    blue, red = seats_offer(subject(campaign), by=stranger)
    assert (blue.seat, blue.stand_in.user.has_usable_password()) == (
        "command Blue in Toy War",
        False,
    )

    invitation_accept(blue.invitation, owner)
    assert campaign.memberships.get(faction__key="blue").user == owner
    assert [force.faction.campaign for force in owner.forces.all()] == [campaign]
    assert sorted(owner.designs.values_list("name", flat=True)) == ["Mule", "Mule (2)"]
    assert not User.objects.filter(username="owner.imported").exists()
    for seated in (owner, stranger):
        with pytest.raises(RefusedError, match="already have a part"):
            invitation_accept(red.invitation, seated)

    User.objects.filter(username="opponent.imported").update(password=opponent.password)
    assert vacancies_in(subject(campaign)) == []
    with pytest.raises(RefusedError, match="already taken"):
        invitation_accept(red.invitation, umpire)


def test_a_shipped_design_that_differs_here_is_kept_as_it_was_and_changes_no_library(umpire):
    with undone():
        content = exported(War(umpire).campaign)
    tank = design_shipped("toy", "Toy tank")
    Design.objects.filter(pk=tank.pk).update(points=1)
    campaign = imported(content, match_names=True)
    design = Element.objects.filter(unit__force__faction__campaign=campaign).first().design
    assert (design.points, design.owner, design.shared) == (tank.points, umpire, False)
    assert design_shipped("toy", "Toy tank").points == 1


@pytest.mark.full
def test_the_present_format_has_a_sample(make_war):
    """It writes one that is missing, and fails so that it gets committed."""
    path = SAMPLES / f"format-{upgrades.FORMAT}.warroom"
    if not path.exists():
        path.write_bytes(exported(make_war().campaign))
        pytest.fail(f"Wrote {path.name}. Commit it, and never change it once it is released.")


@pytest.mark.parametrize("version", range(1, upgrades.FORMAT + 1))
def test_an_archive_of_each_format_still_opens_and_plays_on(db, version):
    campaign = imported((SAMPLES / f"format-{version}.warroom").read_bytes())
    battle = Battle.objects.get()
    battle_fight(battle)
    run_jobs(kind="battle.fight")
    run_jobs(kind="war.aftermath")
    battle.refresh_from_db()
    assert (campaign.name, battle.status) == ("Map War", Status.FINISHED)
    assert campaign_faults(campaign) + battle_faults(battle) == []


def test_an_earlier_format_is_upgraded_step_by_step(umpire, monkeypatch):
    def as_it_once_was(tables):
        tables["war.army"] = tables.pop("war.faction")
        tables["war.motto"] = [{"id": 1}]
        for row in tables["war.army"]:
            row["title"] = row.pop("name")
            del row["alliance"]

    with undone():
        old = edited(exported(War(umpire).campaign), as_it_once_was)
    now = upgrades.FORMAT
    steps = {
        now: upgrades.Step(tables={"war.army": "war.faction", "war.motto": None}),
        now + 1: upgrades.Step(rows={"war.faction": lambda r: r.update(name=r.pop("title"))}),
    }
    monkeypatch.setattr(upgrades, "FORMAT", now + 2)
    monkeypatch.setattr(upgrades, "STEPS", steps)
    assert list(imported(old).factions.values_list("name", "alliance")) == [
        ("Blue", ""),
        ("Red", ""),
    ]


def test_an_imported_war_reminds_its_players_of_the_present_deadline(
    clock, umpire, owner, opponent
):
    groups = {"Lancers": ("blue", "mill", 1), "Hussars": ("red", "ford", 1)}
    war = MapWar(umpire, groups, players={"blue": owner, "red": opponent}, schedule=SchedulePlan())
    turn_extend(war.turn, due := timezone.now() + timedelta(days=3))
    content, reminders = exported(war.campaign), Job.objects.filter(kind=REMINDER_JOB)
    reminders.delete()
    imported(content, as_copy=True)
    reminder = reminders.get()
    assert reminder.due_at == due - timedelta(hours=24)
    assert reminder.payload["turn"] != str(war.turn.uuid)
