"""The umpire's eight tasks in a season of eight players, done from the pages alone."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from accounts.founding import founding_path
from battles.models import Battle, Mode
from battles.services import battle_choose_way
from campaign.designs.selectors import design_shipped
from campaign.desk.selectors import loose_ends_of
from campaign.forces.models import Force
from campaign.history.models import Roll
from campaign.logistics.ledger import Books
from campaign.logistics.services import stores_buy
from campaign.offtable.reinforcements import reinforcement_schedule
from campaign.offtable.selectors import off_table_counts
from campaign.theatre.clock import faction_ready
from campaign.theatre.unplayed import battle_carry
from campaign.war.models import Campaign, Turn
from campaign.war.schedules import SchedulePlan
from campaign.war.turns import current_turn
from jobs.lease import Run, claimable
from jobs.models import Job
from jobs.runner import job_attempt
from leagues.games.models import Pact
from leagues.games.pacts import pact_agree
from rules.engine.troops import Quality
from tests.season.club import (
    OBJECTIVES,
    PLAYERS,
    RED_CONCEDED,
    battery,
    club_war,
    follow,
    item,
    press,
    tanks,
    told,
)
from tests.support.browser import PHONE, scrolls_sideways, sign_up
from tests.support.forces import ROSTER
from tests.support.jobs import run_jobs
from tests.support.league import league_of, points_in
from tests.support.loaded import LoadedDice
from tests.support.paper import send
from tests.support.war import GONE

pytestmark = [pytest.mark.browser, pytest.mark.full]

AT_THE_FORD = {
    "Spearhead": ("blue", "mill", [tanks("Lancers")]),
    "Garrison": ("red", "ford", [tanks("Hussars")]),
}


@pytest.fixture
def players(transactional_db, make_user):
    return {key: make_user(name) for key, name in PLAYERS.items()}


@pytest.fixture
def make_war(umpire, players):
    return lambda groups=None, **how: club_war(umpire, players, groups, **how)


@pytest.fixture
def at_desk(visit, umpire):
    return lambda war, *how: visit(umpire, reverse("desk:turn", args=[war.slug]), *how)


@pytest.fixture
def set_clock(monkeypatch):
    """It goes on ticking from the moment that it is given."""

    def set_(moment):
        ahead = moment - datetime.now(UTC)
        monkeypatch.setattr(timezone, "now", lambda: datetime.now(UTC) + ahead)

    return set_


def says(page, *sentences):
    for words in sentences:
        expect(page.get_by_role("main")).to_contain_text(words)


def to_the_desk(page):
    follow(page.get_by_role("navigation", name="Sections"), "Umpire")


def go_to_turn(war, number):
    while war.turn.number < number:
        war.publish()


def bring_a_force(page, link, name, roster):
    page.goto(link)
    sign_up(page, name)
    follow(page, "Import a roster")
    upload = {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": roster.encode()}
    page.get_by_label("Spreadsheet").set_input_files(upload)
    press(page, "Preview")
    press(page, "Import")
    press(page, "Send in")
    says(page, "With the umpire")


def test_1_set_up_in_an_evening(visit, set_clock):
    set_clock(datetime(2027, 2, 1, 18, tzinfo=UTC))
    page = visit(path=founding_path())
    sign_up(page, "umpire")
    follow(page, "New campaign")
    page.get_by_label("Name of the campaign").fill("Spring War")
    page.get_by_label("Factions, from").fill("\n".join(key.title() for key in PLAYERS))
    page.get_by_label("Points for each force").fill("1500")
    press(page, "Create the campaign")
    press(page, "go on to the map")
    follow(page, "Go on to victory")
    press(page, "go on to the schedule")

    page.get_by_label("A turn ends on").select_option("Thursday")
    page.get_by_label("At", exact=True).fill("19:30")
    page.get_by_label("Time zone").select_option("Europe/London")
    dates = page.get_by_role("complementary", name="The dates")
    expect(dates).to_contain_text("Each at 19:30 in Europe/London")
    turns = dates.locator("tbody tr")
    expect(turns).to_have_count(12)
    # British clocks go forward on Sunday 28 March.
    expect(turns.filter(has_text="Clocks change")).to_contain_text("8Sat 27 MarThu 1 Apr")
    expect(turns.last).to_contain_text("Thu 29 Apr")
    press(page, "go on to the players")

    press(page, "Make links for all players")
    says(page, "These links open only on this computer")
    page.get_by_text("Copy them all at once").click()
    links = dict(re.findall(r"(\w+): (\S+)", page.get_by_label("Every player").input_value()))
    assert list(links) == [key.title() for key in PLAYERS]
    phone, too_big = visit(viewport=PHONE), ROSTER + "Lance Troop,Medium Battle Tank,2,,,,,\n"
    for key, name in PLAYERS.items():
        phone.context.clear_cookies()
        bring_a_force(phone, links[key.title()], name, too_big if key == "plum" else ROSTER)

    page.reload()
    expect(page.get_by_role("button", name="Start the war")).to_be_disabled()
    follow(page, "Review the forces")
    press(page, "Approve all that pass")
    says(page, "Approved 7 forces.")
    over = page.get_by_role("form", name="Force of Plum")
    expect(over).to_contain_text("1,629 of 1,500")
    over.get_by_label("Note for the player").fill("Drop a troop.")
    press(over, "Return with the note")
    says(page, "Nothing is waiting.")
    phone.reload()
    says(phone, "Drop a troop.")
    follow(phone.get_by_role("article", name="Lance Troop"), "Edit")
    press(phone, "Delete the unit")
    press(phone, "Send in")
    says(phone, "With the umpire")
    page.reload()
    press(page.get_by_role("form", name="Force of Plum"), "Approve")
    follow(page, "The war")
    press(page, "Start the war")
    expect(page.get_by_role("heading", name="Turn 1")).to_be_visible()

    campaign = Campaign.objects.get()
    approved = Force.objects.filter(status="approved")
    assert dict(approved.values_list("faction__key", "owner__username")) == PLAYERS
    turn = current_turn(campaign)
    assert turn.orders_due == datetime(2027, 2, 6, 19, 30, tzinfo=UTC)
    assert turn.reports_due == datetime(2027, 2, 11, 19, 30, tzinfo=UTC)
    in_summer = campaign.schedule.timetable.reports_due(datetime(2027, 3, 27, 19, 30, tzinfo=UTC))
    assert in_summer == datetime(2027, 4, 1, 18, 30, tzinfo=UTC)


def test_2_close_a_turn_in_ten_minutes(make_war, at_desk, umpire, players, client_for):
    war = make_war(AT_THE_FORD)
    war.order("Spearhead", "move", "ford")
    (fight,) = war.publish().battles()
    battle_choose_way(fight.battle, Mode.REPORT_ONLY)
    send(client_for(players["blue"]), fight.battle, RED_CONCEDED)
    battle_carry(fight)
    run_jobs()
    tank = design_shipped("dirtside", "Medium Battle Tank")
    reinforcement_schedule(war.factions["gold"], [tank], from_turn=4, by=umpire, name="Relief")
    war.order("Green Guard", "move", "wood")
    war.order("Gold Guard", "recon", target="wood")
    for key in ("blue", "red", "green", "gold", "grey", "pink"):
        faction_ready(war.turn, war.factions[key], by=players[key])

    page = at_desk(war)
    expect(item(page, "Not ready: Gus (Teal), Hal (Plum)")).to_contain_text("No orders at all")
    expect(item(page, "Battle of Ford")).to_contain_text("Its report is unconfirmed.")
    events = page.get_by_role("region", name="Pending events")
    expect(events).to_contain_text("Gold Guard of Gold: Recon Wood")
    expect(events).to_contain_text("Relief may land for Gold from turn 4")
    phone = at_desk(war, PHONE)
    assert not scrolls_sideways(phone)

    follow(page, "Rule on it")
    press(page, "Settle it")
    says(page, "The result is settled.")
    run_jobs()
    page.goto(phone.url)
    expect(item(page, "Its report is unconfirmed.")).to_have_count(0)
    press(page, "Preview")
    says(page, "Green Guard moved from Green Camp to Wood.")
    assert war.places()["Green Guard"] == "green-camp"
    page.get_by_role("button", name="Publish turn 2").dblclick()
    says(page, "Turn 2 is published.")
    run_jobs(twice=True)

    def state():
        return war.turn.number, war.turn.phase, war.places(), war.news(), Roll.objects.count()

    published = state()
    press(phone, "Publish turn 2")
    says(phone, "Turn 2 is published.")
    run_jobs(twice=True)
    assert state() == published
    assert published[:2] == (3, "orders")
    assert (war.places()["Green Guard"], war.control()["ford"]) == ("wood", "blue")
    assert war.faults() == []


def test_3_take_a_late_order(make_war, at_desk, visit, players, set_clock):
    war = make_war(schedule=SchedulePlan(waits_for_umpire=True))
    set_clock(war.turn.orders_due + timedelta(minutes=5))
    run_jobs()
    ann = visit(players["blue"], war.campaign.get_absolute_url(), PHONE)
    follow(ann.locator("#panel"), "Blue Guard")
    ann.locator("#panel").get_by_role("link", name="Mill", exact=True).click()
    press(ann, "Ask the umpire")
    expect(ann.get_by_role("heading", name="Your groups")).to_be_visible()

    page = at_desk(war)
    late = item(page, "A late order from Blue")
    expect(late).to_contain_text("when the enemy's orders had not been seen")
    press(late, "Accept")
    press(page, "Preview")
    says(page, "Blue Guard moved from West to Mill.")
    war.order("Red Guard", "move", "town")
    follow(page, "Back to the desk")
    late = item(page, "A late order from Red")
    expect(late).to_contain_text("when the enemy's orders could already be seen")
    late.get_by_label("Why not?").fill("The preview was on the table.")
    press(late, "Refuse")
    press(page, "Publish turn 1")
    says(page, "Turn 1 is published.")
    run_jobs()

    assert (war.places()["Blue Guard"], war.places()["Red Guard"]) == ("mill", "east")
    assert told(players["red"], "refused the late order for Red Guard. The preview was on") == 1
    ann.goto(reverse("desk:corrections", args=[war.slug]))
    expect(item(ann, "accepted a late order from Blue")).to_contain_text("had not been seen")
    expect(item(ann, "refused a late order from Red")).to_contain_text("could already be seen")
    assert "Red Guard" not in ann.content()


def test_4_fix_week_4_in_week_7(make_war, at_desk, visit, players):
    hussars = tanks("Hussars", 2, quality=Quality.GREEN)
    garrison = [hussars, tanks("Dragoons", 2, "Colonial Tank"), tanks("Pikes")]
    groups = {
        "Spearhead": ("blue", "mill", [tanks("Lancers", 4)]),
        "Garrison": ("red", "ford", garrison),
    }
    war = make_war(groups, green_threshold=1, promotion_needs=1)
    go_to_turn(war, 4)
    war.order("Spearhead", "move", "ford")
    fates = {"Hussars 1": GONE, "Hussars 2": GONE, "Lancers 1": {"kills": ["Hussars 1"]}}
    wrong = war.publish().play("red", elements=fates)
    go_to_turn(war, 6)
    war.order("Spearhead", "move", "ford")
    later = war.publish().play("red", elements={"Dragoons 1": {"fate": "knocked out"}})
    assert (war.turn.number, war.unit("Hussars").status) == (7, "destroyed")
    dice = list(Roll.objects.values_list("pk", "score"))
    reports = dict(Battle.objects.values_list("pk", "report_json"))

    page = at_desk(war)
    follow(page, "Correct")
    follow(page, "Amend Battle of Ford, turn 4")
    page.get_by_label("Reason").first.fill("It was the Dragoons who were lost.")
    for unit, fate in (("Hussars", "Survived"), ("Dragoons", "Destroyed")):
        page.locator("summary", has_text=unit).click()
        for number in (1, 2):
            page.get_by_label(f"Fate of {unit} {number}").select_option(label=fate)
    page.get_by_label("Who got Dragoons 1").select_option(label="Lancers 1")
    press(page, "Show the difference")
    difference = page.get_by_role("region", name="The difference")
    expect(item(page, "Hussars, Quality")).to_contain_text("green → regular")
    expect(difference).to_contain_text(re.compile("Hussars, Ammunition", re.IGNORECASE))
    # A Medium Battle Tank is 172 points, and a Colonial Tank 111.
    expect(item(page, "Blue, points destroyed")).to_contain_text("172 → 111")
    expect(item(page, "Red, points lost")).to_contain_text("344 → 222")
    expect(difference).to_contain_text("Left for you to settle")
    assert war.unit("Hussars").status == "destroyed"

    press(page, "Post the amendment")
    says(page, "Some of it could not be applied.")
    for left in reversed(range(loose_ends_of(war.campaign).count())):
        page.get_by_label("How was it settled?").first.fill("Let it be.")
        press(page, "Settled")
        expect(page.get_by_label("How was it settled?")).to_have_count(left)

    hussars = war.unit("Hussars")
    assert (hussars.status, hussars.quality, len(hussars.fit_elements)) == ("active", "regular", 2)
    assert set(dice) <= set(Roll.objects.values_list("pk", "score"))
    assert dict(Battle.objects.values_list("pk", "report_json")) == reports
    assert later.participants.get(faction=war.red).outcome == "win"
    assert war.faults() == []
    ben = visit(players["red"], wrong.battle.get_absolute_url())
    says(ben, "Amended in turn 7", "It was the Dragoons who were lost.", "as first reported")
    expect(ben.locator("article", has_text="Hussars").last).to_contain_text("Hussars 1")


def test_5_lose_a_player_in_week_6(make_war, at_desk, visit, players, client_for):
    war = make_war(AT_THE_FORD)
    war.order("Spearhead", "move", "ford")
    war.publish().play("blue", elements={"Hussars 1": GONE, "Lancers 1": {"kills": ["Hussars 1"]}})
    go_to_turn(war, 6)
    war.order("Spearhead", "move", "mill")
    war.order("Green Guard", "move", "wood")
    story = [entry.text for entry in war.unit("Lancers").history.all()]
    page = at_desk(war)
    follow(page, "Players")

    def replace(name, sequel, orders):
        follow(page, f"Replace {name}")
        page.get_by_role("radio", name=sequel).check()
        page.get_by_role("radio", name=orders).check()
        page.get_by_label("Reason").fill("Moved away.")
        press(page, "Confirm")
        says(page, "every member is told")

    replace("Ann", "substitute", "They stand")
    replace("Cat", "computer", "Cancel them")
    replace("Dan", "withdrawn", "Cancel them")
    ivy = visit(path=page.get_by_label("One player for Blue").input_value())
    sign_up(ivy, "ivy")
    follow(ivy, "Roster")
    follow(ivy, "Lancers")
    says(ivy, *story)

    for key in ("blue", "green", "gold"):
        leaver = client_for(players[key])
        for path in (war.campaign.get_absolute_url(), war.factions[key].get_absolute_url()):
            assert leaver.get(path).status_code == 404
    assert list(war.turn.orders.filter(status="refused").values_list("group__name", flat=True)) == [
        "Green Guard"
    ]
    assert told(players["plum"], "The computer takes over Green") == 1
    turn = war.turn
    war.publish()
    assert war.places()["Spearhead"] == "mill"
    assert turn.orders.filter(group__name="Green Guard", by=None).exists()
    assert "gold" not in war.control().values()
    assert not war.unit("Gold Troop").fit_elements
    assert war.unit("Gold Troop").history.count() >= 2
    assert war.faults() == []


def test_6_add_a_house_rule_in_week_5(make_war, at_desk, visit, players):
    war = make_war({"Park": ("blue", "west", [battery("Thunder")])})
    go_to_turn(war, 5)
    page = at_desk(war)
    follow(page, "Change a rule")
    page.get_by_label("Find a rule").fill("artillery")
    press(page, "Find")
    expect(page.get_by_label("Count rations")).to_have_count(0)
    page.get_by_label("Artillery ammunition").fill("200")
    press(page, "Save the rules")
    says(page, "Saved the rules.")
    change = "Artillery ammunition, % of book cost: 200, where it was 100."
    assert [told(player, change) for player in players.values()] == [1] * 8

    def cost_of_a_round():
        before = Books(war.turn, war.blue)
        funds = before.held(before.treasury)["requisition"]
        stores_buy(war.blue, store="rounds/medium/HEF", quantity=1)
        after = Books(war.turn, war.blue)
        return funds - after.held(after.treasury)["requisition"]

    old = cost_of_a_round()
    war.publish()
    assert cost_of_a_round() == 2 * old > 0
    turns = war.campaign.turns.filter(number__gt=0).order_by("number")
    assert [turn.rules.munitions_percent for turn in turns] == [100] * 5 + [200]
    assert war.turn.rules.rations, "A rule that the search hid is left alone."
    hal = visit(players["plum"], viewport=PHONE)
    follow(hal, "Inbox")
    says(hal, f"The rules change from turn 6. {change}")
    hal.goto(reverse("war:rules", args=[war.slug]))
    expect(hal.get_by_role("region", name="Changed during")).to_contain_text(f"From turn 6{change}")


def test_7_run_a_three_sided_fight(make_war, at_desk, players, make_user):
    groups = {
        "Spearhead": ("blue", "mill", [tanks("Lancers")]),
        "Column": ("red", "town", [tanks("Hussars")]),
        "Garrison": ("green", "ford", [tanks("Rangers")]),
        "Raiders": ("gold", "wood", [tanks("Jackals")]),
    }
    war = make_war(groups, allies=("blue", "red"), holder_wreck_needs=1)
    secretary = make_user("secretary")
    division = league_of(secretary, list(players.values()), is_public=True)
    page = at_desk(war)
    desk = page.url
    follow(page, "Count it toward a league")
    press(page, "Propose it")
    says(page, "It counts toward")
    pact_agree(Pact.objects.get(), by=secretary)
    for group in ("Spearhead", "Column", "Raiders"):
        war.order(group, "move", "ford")
    war.publish()

    page.goto(desk)
    says(page, "3 sides are here")
    press(page, "Report all sides as one")
    follow(item(page, "Battle of Ford"), "Report the result")
    press(page, "Start the report")
    page.get_by_label("How it ended").select_option(label="Out of turns, or out of time")
    page.get_by_label("Turns played").fill("8")
    page.get_by_label("Gold withdrew").check()
    for name, worth in OBJECTIVES.items():
        objective = page.get_by_role("group", name=name)
        objective.get_by_label("Held by").select_option(label="Blue and Red")
        objective.get_by_label("Worth").select_option(worth)
    losses = {
        "Rangers": {1: "Lancers 1", 2: "Lancers 1", 3: "Hussars 1"},
        "Hussars": {2: "Jackals 1"},
        "Jackals": {3: "Rangers 1"},
    }
    for unit, killers in losses.items():
        page.locator("summary", has_text=unit).click()
        for number, killer in killers.items():
            page.get_by_label(f"Fate of {unit} {number}").select_option(label="Knocked out")
            page.get_by_label(f"Who got {unit} {number}").select_option(label=killer)
    press(page, "Check and preview")
    press(page, "Make it final")
    says(page, "Your report is in.")
    run_jobs(twice=True)
    page.reload()

    # Each tank is 172 points.
    results = page.get_by_role("region", name="Each faction").locator("tbody tr")
    expect(results).to_have_count(4)
    assert {tuple(row.split()) for row in results.all_inner_texts()} == {
        ("Blue", "Win", "2", "344", "0"),
        ("Red", "Win", "2", "172", "172"),
        ("Green", "Loss", "0", "172", "516"),
        ("Gold", "Loss", "0", "172", "172"),
    }
    salvage = Roll.objects.filter(purpose="salvage").values_list("faction__key", flat=True)
    assert sorted(salvage) == ["gold", "green", "green", "green", "red"]
    says(page, "Hussars 2: salvage", "Jackals 3: salvage")
    # One for fighting, one for winning, and one for destroying half its own worth.
    assert [war.unit(name).experience for name in ("Lancers", "Hussars", "Jackals")] == [3, 2, 1]
    assert war.places()["Raiders"] != "ford"
    assert (war.control()["ford"] in ("blue", "red"), war.faults()) == (True, [])
    table = points_in(division)
    assert [table[name] for name in ("Ann", "Ben", "Cat", "Dan")] == [3, 3, 0, 0]
    page.goto(reverse("standings:results", args=[division.uuid]))
    says(page, "Ann", "Ben", "Cat", "Dan")


def run_jobs_across_restarts(monkeypatch):
    """The worker dies once in each job, with all its work done but not committed."""

    def die(*args, **kwargs):
        raise SystemExit

    while job := Job.objects.filter(claimable(timezone.now())).order_by("due_at", "id").first():
        with monkeypatch.context() as patch:
            patch.setattr(Run, "release", die)
            with pytest.raises(SystemExit):
                job_attempt(Run.claim(job.pk))
        Job.objects.filter(pk=job.pk).update(leased_until=timezone.now())
        job_attempt(Run.claim(job.pk))
        assert Run.claim(job.pk) is None


def test_8_settle_an_unplayed_battle(make_war, at_desk, visit, umpire, players, monkeypatch):
    script, seeded = {"recon": [4] * 2, "counter-battery radar": [6] * 2}, Turn.dice

    def loaded(turn, occasion=""):
        """Each roll is laid down twice, since the worker dies after the first."""
        usual = seeded(turn, occasion)
        return LoadedDice(script, usual._seed, usual._turn)

    monkeypatch.setattr(Turn, "dice", loaded)
    groups = {
        "Scouts": ("blue", "mill", [tanks("Lancers")]),
        "Park": ("blue", "wood", [battery("Thunder")]),
        "Garrison": ("red", "ford", [tanks("Hussars")]),
        "Reply": ("red", "town", [battery("Anvil", radar=True)]),
        "Raiders": ("green", "east", [tanks("Jackals")]),
        "Pickets": ("gold", "east", [tanks("Rangers")]),
    }
    war = make_war(groups, reinforcement_needs=1)
    tank = design_shipped("dirtside", "Medium Battle Tank")
    reinforcement_schedule(war.blue, [tank], from_turn=2, by=umpire, name="Relief")
    war.order("Scouts", "recon", target="ford")
    war.order("Park", "support", target="ford")
    page = at_desk(war)
    desk = page.url
    press(page, "Publish turn 1")
    says(page, "Turn 1 is published.")
    run_jobs_across_restarts(monkeypatch)

    unplayed = item(page, "Battle of East")
    expect(unplayed).to_contain_text("Nobody has begun it.")
    follow(unplayed, "Forecast")
    page.get_by_label("Runs").select_option("30")
    press(page, "Run the forecast")
    says(page, "0 of 30 runs")
    run_jobs()
    says(page, "with 95% confidence", "Jackals", "Rangers")
    press(page, "Let the computer fight it")
    expect(page.get_by_role("heading", name="Briefing")).to_be_visible()
    page.goto(desk)
    run_jobs_across_restarts(monkeypatch)

    follow(page.get_by_role("region", name="Lately fought"), "Battle of East")
    battle = Battle.objects.get()
    hal = visit(players["plum"], battle.get_absolute_url())
    assert battle.seed not in hal.content()
    press(page, "Publish every roll")
    says(page, "Every member can now see all of this battle.")
    hal.reload()
    says(hal, battle.seed, "Download the log", "+1 fought")
    assert told(players["plum"], "opened the seed") == 1

    assert war.turn.number == 2
    assert off_table_counts(war.campaign) == (2, 1, 1)
    assert Roll.objects.filter(purpose="counter-battery radar").count() == 1
    assert len(war.unit("Relief").fit_elements) == 1
    assert sum("won the Battle of East" in line for line in war.news()) == 1
    assert war.faults() == []
