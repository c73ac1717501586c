"""Faults that have hurt users of other campaign and league tools.

Each kind has a test marked `fault`: `pytest --full -m fault` runs them all. Those here span
several apps.
"""

import csv
import io
import re
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from battles.services import battle_finish
from campaign.desk.amendments import report_amend
from campaign.desk.models import LooseEnd
from campaign.desk.selectors import departures_of
from campaign.forces.models import Element
from campaign.logistics.models import Holding
from campaign.logistics.services import stores_buy
from campaign.theatre.clock import turn_publish
from campaign.war.schedules import SchedulePlan
from campaign.war.turns import current_turn
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from jobs.models import State
from jobs.selectors import jobs_in_scope
from leagues.games.pacts import PactTerms, pact_agree, pact_propose
from leagues.models import Format
from rules.engine.report import Fate
from rules.engine.troops import Quality
from tests.campaign.theatre.conftest import clock  # noqa: F401
from tests.support.archives import census, exported, imported, undone
from tests.support.jobs import run_jobs
from tests.support.league import drawn, league_of, points_in, settle
from tests.support.scripted import DirtsideWar
from tests.support.theatre import MapWar
from tests.support.war import HARD_FIGHT, SHELLS, War

KINDS = {
    "Half-applied result",
    "Two ways in disagree",
    "Missing data read as loss",
    "Duplication on transfer",
    "Ammunition lost on the way back",
    "Debit without credit",
    "Delayed event lost",
    "A batch skips the checks",
    "Applied again and again",
    "The computer knows too much",
    "The organiser knows too much",
    "Incomplete reversal",
    "Stale work",
    "Time zones",
    "Scheduler outage",
    "The leaver's orders",
    "Lossy archive",
    "Wrong games in a tie-break",
    "Always two sides",
    "The bye",
    "Slow with size or age",
}
MARK = re.compile(r'^@pytest\.mark\.fault\("(.+)"\)$', re.MULTILINE)
FACING = {"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 3)}


def test_every_kind_of_fault_has_a_test():
    files = Path(__file__).parents[1].rglob("test_*.py")
    assert {kind for file in files for kind in MARK.findall(file.read_text())} == KINDS


@pytest.mark.full
@pytest.mark.fault("Duplication on transfer")
def test_a_captured_ammunition_carrier_and_its_passengers_are_counted_once(umpire, owner, opponent):
    blue = """unit,design,count,element,posting,markers
Lancers,Medium Battle Tank,1,,,
Thunder,Medium Artillery Vehicle,1,Gun,,2 HEF
Thunder,Supply Truck,1,Limber,,
Thunder,Line Rifle Team,1,Escort,,
"""
    red = "unit,design,count\nHussars,Medium Battle Tank,2\nTrain,Supply Truck,1\n"
    war = DirtsideWar(umpire, owner, opponent, blue=blue, red=red).by_hand()
    Element.objects.filter(name="Escort").update(carrier=Element.objects.get(name="Limber"))

    def totals():
        serving = Element.objects.filter(status="fit").values_list("design__name", flat=True)
        rounds = Holding.objects.filter(store__startswith="rounds/")
        return sorted(serving), sum(holding.quantity for holding in rounds)

    before = totals()
    war.play("red", elements={"Limber": {"fate": Fate.ABANDONED}})

    trucks = Element.objects.filter(status="fit", design__name="Supply Truck")
    assert [truck.unit.force.faction for truck in trucks] == [war.red] * 2
    assert totals() == before
    assert before[1] > 0
    assert campaign_faults(war.campaign) == []


@pytest.mark.full
@pytest.mark.fault("Applied again and again")
def test_a_repeated_report_promotes_and_salvages_as_a_single_one_does(umpire, owner, opponent):
    def after(saves, *, twice):
        with undone():
            war = War(umpire, owner, opponent).by_hand()
            war.units.filter(name="Lancers").update(quality=Quality.GREEN, experience=9)
            battle = war.play(
                apply=False, elements={"Lancers 1": {"fate": Fate.KNOCKED_OUT}}
            ).battle
            for _ in range(saves - 1):
                with pytest.raises(RefusedError):
                    battle_finish(battle, battle.report)
            run_jobs(twice=twice)
            assert war.unit("Lancers").quality == Quality.REGULAR
            assert war.blue.rolls.filter(purpose="salvage").exists()
            return war.state(), war.records()

    assert after(5, twice=True) == after(1, twice=False)


@pytest.mark.full
@pytest.mark.fault("Incomplete reversal")
def test_voiding_turn_4s_battle_in_turn_7_reaches_stores_experience_and_the_league(
    umpire, owner, opponent, stranger
):
    war, division = War(umpire, owner, opponent).by_hand(), league_of(stranger, [owner, opponent])
    terms = PactTerms(counts_computer=True)
    pact_agree(pact_propose(war.campaign, division, terms, by=umpire), by=stranger)
    battles = [war.play("blue", **HARD_FIGHT) if n == 4 else war.play(None) for n in range(1, 7)]
    experience = war.unit("Lancers").experience
    # Red spends everything, the 100 that a loser is paid included.
    stores_buy(war.red, store="fuel", quantity=war.depot(war.red)["requisition"] // 10)
    assert (war.turn.number, war.held("Thunder")[SHELLS]) == (7, 3)
    assert points_in(division) == {"Owner": 8, "Opponent": 5}

    report_amend(battles[3], None, reason="Never played", by=umpire)
    run_jobs()

    lancers = war.unit("Lancers")
    assert (war.held("Thunder")[SHELLS], len(lancers.fit_elements)) == (9, 4)
    assert lancers.experience == experience - 3
    assert points_in(division) == {"Owner": 5, "Opponent": 5}
    assert "it owes 100 requisition" in LooseEnd.objects.get(faction=war.red).text
    assert campaign_faults(war.campaign) == []


@pytest.mark.full
@pytest.mark.fault("The leaver's orders")
@pytest.mark.parametrize(("choice", "battles"), [("stand", 1), ("cancel", 0)])
def test_the_umpire_chooses_whether_a_leavers_attack_stands(
    umpire, owner, opponent, client_for, choice, battles
):
    groups = FACING | {"Reserve": ("blue", "west", 1)}
    war = MapWar(umpire, groups, players={"blue": owner, "red": opponent})
    war.order("Hussars", "move", "mill")
    war.order("Reserve", "move", "mill")
    before = war.places(), war.control(), war.known_by("blue").orders

    client_for(opponent).post(reverse("desk:leave", args=[war.slug]), {"reason": "Moving house"})
    page = reverse("desk:departure", args=[war.slug, departures_of(war.campaign).get().uuid])
    answer = {"sequel": "substitute", "orders_stand": choice, "reason": "Gone"}
    assert client_for(umpire).post(page, answer).status_code == 302

    assert (war.places(), war.control(), war.known_by("blue").orders) == before
    assert (war.turn.number, war.turn.phase, war.battles()) == (1, "orders", [])
    assert len(war.publish().battles()) == battles
    assert (war.places()["Reserve"], war.faults()) == ("mill", [])


@pytest.mark.full
@pytest.mark.fault("Lossy archive")
@pytest.mark.usefixtures("clock")
def test_a_war_of_week_8_arrives_with_its_standings_and_pending_events(umpire, api_for):
    def as_it_stands(campaign):
        keeper = campaign.memberships.get(role="umpire").user
        figures = api_for(keeper).get(reverse("api:story:figures", args=[campaign.slug]))
        assert figures.status_code == 200
        pending = jobs_in_scope(campaign.scope).filter(state=State.WAITING)
        return figures.json(), sorted(pending.values_list("kind", "title", "due_at"))

    with undone():
        war = MapWar(umpire, FACING, schedule=SchedulePlan())
        war.order("Lancers", "move", "ford")
        war.publish().play("blue", elements={"Hussars 1": {"fate": Fate.DESTROYED}})
        while war.turn.number < 8:
            war.publish()
        turn_publish(war.turn)
        content, expected = exported(war.campaign), as_it_stands(war.campaign)
    assert "theatre.resolve" in {kind for kind, *_ in expected[1]}

    empty = census()
    with pytest.raises(RefusedError):
        imported(content[: len(content) // 2])
    assert census() == empty

    moved = imported(content)
    assert as_it_stands(moved) == expected
    run_jobs()
    assert (current_turn(moved).number, campaign_faults(moved)) == (9, [])


@pytest.mark.full
@pytest.mark.fault("The bye")
def test_the_bye_of_seven_is_in_the_fixtures_history_table_print_and_export(umpire, client_for):
    division, client = league_of(umpire, 7), client_for(umpire)
    fixtures = drawn(division)
    (bye,) = [each for each in fixtures if len(each.seats.all()) == 1]
    for game in (each for each in fixtures if each != bye):
        settle(game, None)
    player = bye.seats.get().entry.player

    assert points_in(division) == {f"Player {n}": 1 for n in range(1, 8)} | {player.name: 3}
    for name, row in (
        ("leagues:division", division),
        ("leagues:round", bye.round),
        ("leagues:fixture", bye),
        ("leagues:print", division),
        ("standings:results", division),
        ("standings:cross_table", division),
        ("standings:player", player),
    ):
        page = client.get(reverse(name, args=[row.uuid])).text
        assert re.search(r"\b[Bb]ye\b", page), name

    def rows(name, row):
        file = client.get(reverse(f"standings:{name}_file", args=[row.uuid, "csv"]))
        return list(csv.DictReader(io.StringIO(file.content.decode("utf-8-sig"))))

    assert [row["player"] for row in rows("table", division) if row["byes"] == "1"] == [player.name]
    results = rows("results", division.season)
    assert [row["player"] for row in results if row["result"] == "bye"] == [player.name]
    assert len(results) == 4


def queries(client, address):
    with CaptureQueriesContext(connection) as made:
        assert client.get(address).status_code == 200
    return len(made)


@pytest.mark.full
@pytest.mark.fault("Slow with size or age")
def test_the_table_takes_the_same_queries_for_8_players_and_for_64(umpire, client_for):
    counts = set()
    for size in (8, 64):
        division = league_of(umpire, size, name=f"Of {size}", format=Format.SWISS)
        for fixture in drawn(division):
            settle(fixture, fixture.seats.all()[0])
        counts.add(queries(client_for(umpire), reverse("standings:table", args=[division.uuid])))
    assert len(counts) == 1


@pytest.mark.full
@pytest.mark.fault("Slow with size or age")
def test_a_units_history_and_the_table_take_the_same_queries_in_turn_1_and_turn_100(
    umpire, owner, opponent, stranger, client_for
):
    war = War(umpire, owner, opponent, turn_limit=100)
    division = league_of(stranger, [owner, opponent])
    terms = PactTerms(counts_computer=True)
    pact_agree(pact_propose(war.campaign, division, terms, by=umpire), by=stranger)
    client, table = client_for(owner), reverse("standings:table", args=[division.uuid])
    pages = [war.unit("Lancers").get_absolute_url(), table]
    war.play(None)
    young = [queries(client, page) for page in pages]
    while war.turn.number < 100:
        war.play(None)

    assert points_in(division) == {"Owner": 99, "Opponent": 99}
    assert [queries(client, page) for page in pages] == young
