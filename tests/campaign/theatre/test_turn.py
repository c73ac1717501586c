"""A turn on the map, from orders to the score."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.errands import errands_of
from battles.models import Battle
from campaign.history.models import Heading, Roll
from campaign.logistics.models import LedgerEntry
from campaign.theatre.clock import awaited_players, faction_ready, turn_publish
from campaign.theatre.groups import group_split, groups_merge, units_transfer
from campaign.theatre.orders import order_cancel, order_cost, order_give, standing_order_set
from campaign.theatre.resolution import turn_preview
from campaign.theatre.steps import Stage, register_step
from campaign.war.models import Phase
from campaign.war.selectors import scores_of
from campaign.war.services import campaign_end
from core.errors import RefusedError
from jobs.lease import Run
from jobs.models import Job
from jobs.runner import job_attempt
from rules.campaign.theatre.orders import HOLD, Order, OrderKind
from tests.support.jobs import run_jobs
from tests.support.theatre import MapWar
from tests.support.toy import toy_unit

TROOPS = [toy_unit("u", name) for name in ("Able", "Baker", "Charlie")]


def scores(war):
    return {score.faction.key: score.victory_points for score in scores_of(war.campaign)}


@pytest.mark.rule("CA-1", "CA-6", "CA-7")
def test_a_turn_advances_when_all_are_ready_and_a_sector_is_kept_when_left(war, owner, opponent):
    assert "Turn 1 is waiting for your orders." in [errand.text for errand in errands_of(owner)]
    war.order("Lancers", "move", "mill", "ford")
    faction_ready(war.turn, war.blue, by=owner)
    assert (run_jobs(), [each.user for each in awaited_players(war.turn)]) == ([], [opponent])
    assert not errands_of(owner)

    faction_ready(war.turn, war.red, by=opponent)
    run_jobs(twice=True)
    assert (war.turn.number, war.turn.phase) == (2, Phase.ORDERS)
    assert war.places() == {"Lancers": "ford", "Hussars": "east"}
    assert "Blue took Ford." in war.news()
    assert scores(war) == {"blue": 0 + 1 + 3, "red": 0 + 1}

    war.order("Lancers", "move", "wood")
    assert war.publish().control()["ford"] == "blue"
    assert scores(war) == {"blue": 4 + 5, "red": 2}
    assert war.faults() == []


@pytest.mark.rule("CA-2")
def test_orders_can_be_changed_and_a_group_without_one_follows_its_standing_order(war):
    lancers, refit = war.group("Lancers").key, Order(OrderKind.REFIT)
    standing_order_set(war.turn, war.blue, lancers, refit)
    war.order("Lancers", "move", "mill")
    order_cancel(war.turn, war.blue, lancers)
    war.order("Hussars", "move", "town", "ford")
    war.order("Hussars", "move", "town")
    first = war.turn
    assert war.publish().places() == {"Lancers": "west", "Hussars": "town"}
    first.refresh_from_db()
    assert war.known_by("blue", first).order_of(lancers) == refit
    assert war.known_by("red").order_of(war.group("Hussars").key) == HOLD


@pytest.mark.rule("CA-2", "CA-8")
def test_an_impossible_order_is_refused_and_one_that_becomes_so_falls_back_to_hold(war, owner):
    with pytest.raises(RefusedError, match="No route joins West to Ford") as refusal:
        war.order("Lancers", "move", "ford")
    assert refusal.value.field == "path"
    with pytest.raises(RefusedError, match="no such group"):
        order_give(war.turn, war.blue, war.group("Hussars").key, HOLD, by=owner)

    war.order("Lancers", "move", "mill", "ford")
    war.campaign.controls.filter(sector="mill").update(faction=war.red)
    assert war.publish().places()["Lancers"] == "west"
    assert any("held instead" in line and "friendly sector" in line for line in war.news("blue"))


@pytest.mark.rule("CA-8", "CA-22")
def test_an_order_says_what_it_will_cost_and_then_costs_that(make_war):
    war = make_war({"Lancers": ("blue", "mill", TROOPS), "Hussars": ("red", "east", 4)})
    order = Order(OrderKind.MOVE, ("west",))
    cost = order_cost(war.turn, war.blue, war.group("Lancers").key, order)
    assert (cost.fuel, cost.routes_left, cost.in_supply, cost.warnings) == (3, 3, True, ())
    war.order("Lancers", "move", "west")
    war.publish()
    burnt = LedgerEntry.objects.filter(store="fuel", target__kind="spent")
    assert sum(entry.quantity for entry in burnt) == 3


@pytest.mark.rule("CA-1", "CA-3")
def test_a_preview_shows_what_publishing_does_and_changes_nothing(make_war, umpire):
    groups = {"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)}
    war = make_war(groups | {"Guards": ("blue", "wood", 4), "Militia": ("red", "town", 4)})
    war.order("Lancers", "move", "ford")
    war.order("Guards", "move", "town")
    war.order("Hussars", "withdraw", "wood")
    before, jobs = war.places(), Job.objects.count()
    preview = turn_preview(war.turn, by=umpire)
    assert (war.places(), Job.objects.count(), war.turn.phase) == (before, jobs, Phase.CLOSED)
    assert (Battle.objects.count(), Roll.objects.count()) == (0, 0)

    turn, told = war.turn, war.turn.bulletins.count()
    for _ in range(2):
        turn_publish(turn)
        run_jobs(twice=True)
    assert {g.name: g.sector for g in preview.war.board.groups.values()} == war.places() != before
    assert [line.text for line in preview.bulletins] == [b.text for b in turn.bulletins.all()][
        told:
    ]
    assert [each.title for each in preview.war.battles] == [each.title for each in war.battles()]
    roll = Roll.objects.get()
    assert (roll.faction, roll.purpose, roll.die, roll.needs) == (war.red, "withdrawing", 8, 3)
    assert [each.score for each in preview.rolls] == [roll.score]


@pytest.mark.rule("CA-33")
def test_everyone_is_told_when_an_umpire_who_plays_previews(make_war, umpire):
    war = make_war(players={"blue": umpire})
    turn_preview(war.turn, by=umpire)
    assert "who also plays" in war.news()[-1]


@pytest.mark.rule("CA-1")
def test_a_turn_resolves_wholly_or_not_at_all(war):
    broken = [True]

    def event(proceedings):
        proceedings.tell(None, Heading.EVENT, "A comet.")
        if broken:
            proceedings.flush()
            raise RefusedError("broken", "The comet broke.")

    register_step(Stage.AFTER_MOVEMENT, "comet", "A comet", event, place=99)
    war.order("Lancers", "move", "mill")
    entries = LedgerEntry.objects.count()
    war.publish()
    assert (war.places()["Lancers"], LedgerEntry.objects.count()) == ("west", entries)
    assert "A comet." not in war.news()

    broken.clear()
    Job.objects.filter(state="failed").update(state="waiting")
    run_jobs()
    assert (war.places()["Lancers"], war.news().count("A comet.")) == ("mill", 1)


@pytest.mark.rule("CA-1")
@pytest.mark.parametrize("jobs_first", [True, False])
def test_steps_run_once_and_in_order_however_their_jobs_are_timed(make_war, jobs_first):
    ran = []
    stages = {"b": Stage.OPENING, "a": Stage.OPENING, "e": Stage.UPKEEP}
    for key, stage in (stages | {"d": Stage.AFTER_MOVEMENT, "c": Stage.BEFORE_MOVEMENT}).items():
        register_step(stage, key, key, lambda p, key=key: ran.append(f"{p.turn.number}{key}"))
    war = make_war()
    if not jobs_first:
        turn_publish(war.turn)
    for job in Job.objects.order_by("-id"):
        job_attempt(Run.claim(job.pk))
    war.publish()
    assert ran == ["1a", "1b", "1c", "1d", "1e", "2a", "2b"]


@pytest.mark.rule("CA-8")
def test_groups_in_one_sector_split_trade_and_merge_up_to_a_players_limit(make_war):
    groups = {"Lancers": ("blue", "west", TROOPS), "Hussars": ("red", "east", 4)}
    war = make_war(groups, most_groups=2)
    for _ in range(2):
        scouts = group_split(war.turn, [war.unit("Able")], "Scouts", request_key="once")
    with pytest.raises(RefusedError, match="at most 2 combat groups"):
        group_split(war.turn, [war.unit("Baker")], "Spare")
    units_transfer(war.turn, [war.unit("Baker")], scouts)
    war.order("Scouts", "move", "mill")
    assert war.publish().known_by("blue").board.groups[scouts.key].points == 600
    with pytest.raises(RefusedError, match="same sector"):
        groups_merge(war.turn, war.group("Lancers"), war.group("Scouts"))

    war.order("Lancers", "move", "mill")
    war.publish()
    groups_merge(war.turn, war.group("Lancers"), war.group("Scouts"))
    assert war.places() == {"Scouts": "mill", "Hussars": "east"}
    assert war.faults() == []


@pytest.mark.rule("CA-8")
def test_a_force_with_too_many_groups_starts_with_four(make_war):
    war = make_war({str(n): ("blue", "", 3) for n in range(6)} | {"Hussars": ("red", "", 4)})
    assert war.places() == dict.fromkeys("0123", "west") | {"Hussars": "east"}
    assert war.group("3").units.count() == 3


@pytest.mark.rule("CA-6")
@pytest.mark.parametrize(
    ("terms", "turns", "why"),
    [
        ({"turn_limit": 1}, 1, "Time ran out with turn 1."),
        ({"points_to_win": 8}, 2, "The score reached 8."),
        ({"objectives_to_win": 1, "objective_turns": 2}, 2, "have been taken and held."),
    ],
)
def test_the_war_ends_on_its_terms(make_war, terms, turns, why):
    war = make_war(**terms)
    war.order("Lancers", "move", "mill", "ford")
    for _ in range(3):
        war.publish()
    assert war.turn.number == turns
    assert war.campaign.ending.startswith("Victory goes to Blue.")
    assert war.campaign.ending.endswith(why)


@pytest.mark.rule("CA-6")
def test_the_umpire_can_end_the_war(war):
    war.order("Hussars", "move", "town", "ford")
    campaign_end(war.publish().campaign)
    assert war.campaign.ending == "Victory goes to Red. The umpire called an end."


def test_more_groups_take_no_more_queries(umpire):
    def queries(count):
        groups = {f"B{n}": ("blue", "west", 3) for n in range(count)} | {"R": ("red", "east", 3)}
        war = MapWar(umpire, groups, most_groups=count, starting_fuel=1000)
        for name in list(groups)[:-1]:
            war.order(name, "move", "mill")
        with CaptureQueriesContext(connection) as made:
            war.publish()
        return len(made)

    assert queries(12) == queries(2)
