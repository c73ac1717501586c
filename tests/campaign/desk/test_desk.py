from datetime import timedelta

import pytest
from django.urls import reverse

from battles.paper.models import Paperwork
from campaign.desk.players import member_leave
from campaign.theatre.clock import faction_ready
from campaign.war.schedules import SchedulePlan
from jobs.models import Job
from jobs.selectors import jobs_in_scope
from tests.support.jobs import run_jobs
from tests.support.noise import without_noise

pytestmark = pytest.mark.django_db


class AtDesk:
    def __init__(self, client, war):
        self.client, self.war = client, war

    def page(self):
        return self.client.get(reverse("desk:turn", args=[self.war.slug]))

    def blockers(self, kind):
        return [each for each in self.page().context["desk"].blockers if each.kind == kind]

    def press(self, kind, label):
        """Twice, as a nervous umpire would."""
        blocker = self.blockers(kind)[0]
        remedy = next(r for r in (*blocker.remedies, *blocker.last_resorts) if r.label == label)
        until = remedy.until.isoformat() if remedy.until else ""
        self.do(remedy.action, target=remedy.target, sides=remedy.sides, until=until)

    def do(self, action, **fields):
        posted = {"turn": self.war.turn.uuid, "action": action, **fields}
        for _ in range(2):
            self.client.post(reverse("desk:remedy", args=[self.war.slug]), posted)
            run_jobs()

    def preview(self):
        return self.client.post(reverse("desk:preview", args=[self.war.slug, self.war.turn.uuid]))


@pytest.fixture
def at_desk(client_for, umpire):
    return lambda war: AtDesk(client_for(umpire), war)


@pytest.mark.rule("CA-1")
def test_a_turn_is_previewed_and_then_published_once(war, at_desk, owner):
    desk = at_desk(war)
    war.order("Lancers", "move", "mill")
    faction_ready(war.turn, war.blue, by=owner)
    assert [b.text for b in desk.blockers("orders")] == [f"Not ready: {war.players['red']} (Red)"]

    assert "Lancers moved from West to Mill." in desk.preview().text
    assert (war.turn.phase, war.places()["Lancers"]) == ("closed", "west")
    desk.do("publish")
    assert (war.turn.number, war.turn.phase, war.places()["Lancers"]) == (2, "orders", "mill")


@pytest.mark.rule("CA-1")
@pytest.mark.full
@pytest.mark.fault("Scheduler outage")
def test_the_clock_is_extended_paused_and_resumed_after_an_outage(clock, make_war, at_desk):
    war = make_war(schedule=SchedulePlan())
    desk, due = at_desk(war), war.turn.orders_due
    desk.press("orders", "Give them a day")
    assert war.turn.orders_due == due + timedelta(days=1)

    clock.run_to(due, days=4)
    assert "The site was off" in desk.blockers("paused")[0].detail
    desk.press("paused", "Resume")
    assert (desk.blockers("paused"), war.turn.number) == ([], 1)
    desk.do("pause", reason="Holidays")
    assert war.news().count("The umpire has paused the war. Holidays") == 1


@pytest.mark.rule("CA-2")
@pytest.mark.parametrize(("answer", "sector"), [("Accept", "town"), ("Refuse", "east")])
@pytest.mark.full
def test_a_late_order_is_answered(war, at_desk, answer, sector):
    desk = at_desk(war)
    desk.preview()
    war.order("Hussars", "move", "town")
    assert "the enemy's orders could already be seen" in desk.blockers("late order")[0].detail
    desk.press("late order", answer)
    assert war.publish().places()["Hussars"] == sector


@pytest.mark.rule("CA-4")
@pytest.mark.parametrize(
    ("remedy", "applied"),
    [("Let the computer fight", True), ("Carry", False), ("Forfeit by Red", True)],
)
@pytest.mark.full
def test_an_unplayed_battle_is_settled(make_attack, at_desk, remedy, applied):
    war = make_attack()
    engagement = war.battles()[0]
    at_desk(war).press("battle", remedy)
    engagement.refresh_from_db()
    assert (war.turn.number, bool(engagement.applied_at), war.faults()) == (2, applied, [])
    forfeited = engagement.participants.filter(forfeited=True)
    assert [part.side for part in forfeited] == ["red"] * remedy.startswith("Forfeit")


@pytest.mark.rule("CA-9")
@pytest.mark.full
def test_three_sides_are_reported_as_one(make_war, at_desk):
    sides = {"A": ("blue", "mill", 4), "B": ("red", "town", 4), "C": ("green", "wood", 4)}
    war = make_war(sides)
    for name in sides:
        war.order(name, "move", "ford")
    at_desk(war.publish()).press("battle", "Report all sides as one")
    assert [len(each.battle.sides) for each in war.battles()] == [3]


@pytest.mark.rule("CA-33")
@pytest.mark.fault("The organiser knows too much")
def test_an_umpire_who_plays_sees_no_enemy_order_without_everyone_hearing(
    clock, make_war, at_desk, umpire, opponent
):
    schedule = SchedulePlan(waits_for_umpire=True)
    war = make_war(players={"blue": umpire, "red": opponent}, schedule=schedule)
    desk = at_desk(war)
    war.order("Hussars", "raid", route=("ford", "town"))
    clock.run_to(war.turn.orders_due)
    war.order("Hussars", "move", "town")
    desk.do("play-raid", target=war.group("Hussars").key)
    page = without_noise(desk.page().text)
    assert "Late orders from Red" in page
    assert not any(secret in page for secret in ("Hussars", "Town", "Raid", "stores of Red"))
    assert not war.turn.orders.filter(as_battle=True).exists()

    assert "Hussars of Red" in desk.preview().text
    assert f"{umpire}, who also plays, has previewed" in war.news()[-1]
    desk.do("play-raid", target=war.group("Hussars").key)
    assert war.turn.orders.filter(as_battle=True).exists()


@pytest.mark.rule("CA-35")
def test_a_map_war_is_rolled_back_and_the_abandoned_line_stays_readable(make_attack, at_desk):
    war = make_attack()
    first, battle = war.turn, war.play("blue").battle
    client, url = at_desk(war).client, reverse("desk:rollback", args=[war.slug])
    for _ in range(2):
        page = client.post(url, {"turn": first.uuid, "reason": "The wrong map"})
    assert (war.turn.number, war.turn.timeline, war.places()["Lancers"]) == (1, 2, "mill")
    assert battle.get_absolute_url() in page.text
    assert "rolled this battle back" in client.get(battle.get_absolute_url()).text


def test_a_crowded_desk_takes_few_queries(
    clock, make_war, at_desk, umpire, django_assert_max_num_queries
):
    war = make_war(schedule=SchedulePlan(waits_for_umpire=True))
    war.order("Hussars", "raid", route=("ford", "town"))
    clock.run_to(war.turn.orders_due)
    war.order("Lancers", "move", "mill")
    war.blue.forces.create(name="More", ruleset="toy", key="f2", status="submitted")
    member_leave(war.campaign, war.players["red"], reason="Away", by=umpire)
    job = jobs_in_scope(war.campaign.scope).last()
    Job.objects.filter(pk=job.pk).update(state="failed", reason="The disk was full.")
    desk = at_desk(war)
    with django_assert_max_num_queries(20):
        kinds = [each.kind for each in desk.page().context["desk"].blockers]
    assert kinds == ["failed job", "force", "late order", "departure", "raid"]
    desk.press("failed job", "Retry")
    assert desk.blockers("failed job") == []


@pytest.mark.rule("CA-4")
def test_a_linked_battle_is_settled_through_the_api(linked, umpire, api_for):
    engagement = linked.engage()
    Paperwork.objects.create(battle=engagement.battle, stage="disputed")
    api, url = api_for(umpire), reverse("api:desk:desk", args=[linked.slug])
    desk = api.get(url).json()
    (blocker,) = desk["blockers"]
    assert blocker["detail"] == "Its report is disputed."
    deed = {name: blocker["last_resorts"][0][name] for name in ("action", "target", "sides")}
    assert api.post(url, deed | {"turn": desk["turn"]}, format="json").status_code == 200
    run_jobs()
    assert (linked.turn.number, engagement.winner) == (2, linked.red)
