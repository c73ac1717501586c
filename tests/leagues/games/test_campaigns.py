"""A campaign that counts toward a league."""

from fractions import Fraction

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from battles.models import Mode
from battles.services import battle_choose_way, battle_finish
from campaign.desk.amendments import report_amend
from campaign.theatre.fighting import clash_report_as_one
from campaign.war.rollback import campaign_roll_back
from core.errors import RefusedError
from leagues.closing import season_close
from leagues.games.honours import most_decorated
from leagues.games.models import Pact
from leagues.games.pacts import PactTerms, pact_agree, pact_end, pact_propose
from leagues.models import Result, Source
from leagues.selectors import Sheet, league_games
from rules.engine.report import Fate
from tests.support.jobs import run_jobs
from tests.support.league import league_of, points_in, settle
from tests.support.theatre import MapWar
from tests.support.war import War, report_of

pytestmark = [pytest.mark.django_db, pytest.mark.rule("LG-3")]


@pytest.fixture
def secretary(make_user):
    return make_user("secretary")


@pytest.fixture
def division(secretary, owner, opponent, spectator):
    return league_of(secretary, [owner, opponent, spectator], is_public=True)


@pytest.fixture
def war(umpire, owner, opponent):
    return War(umpire, owner, opponent)


@pytest.fixture
def agree(division, umpire, secretary):
    def both(war, **terms):
        proposed = pact_propose(war.campaign, division, PactTerms(**terms), by=umpire)
        return pact_agree(proposed, by=secretary)

    return both


def fought(engagement, winner, **changes):
    """By people, on paper."""
    battle_choose_way(engagement.battle, Mode.REPORT_ONLY)
    battle_finish(engagement.battle, report_of(engagement.battle.setup, winner, **changes))
    run_jobs(twice=True)
    engagement.refresh_from_db()
    return engagement


def points(division):
    table = points_in(division)
    return table["Owner"], table["Opponent"], table["Spectator"]


@pytest.mark.full
def test_it_counts_once_both_agree_and_only_what_people_fought(
    war, division, umpire, secretary, owner
):
    fought(war.engage(), "blue")
    with pytest.raises(PermissionDenied):
        pact_propose(war.campaign, division, PactTerms(), by=owner)
    pact = pact_propose(war.campaign, division, PactTerms(), by=umpire)
    pact_agree(pact, by=umpire)
    assert points(division) == (0, 0, 0)
    assert secretary.notices.filter(title__contains="Toy War count toward").exists()
    pact_agree(pact, by=secretary)
    fought(war.engage(), None)
    war.fight()
    assert points(division) == (4, 1, 0)
    assert [result.source for result in Result.objects.all()] == [Source.CAMPAIGN] * 2
    assert not Result.objects.exclude(confirms_at=None)
    pact_end(pact, by=secretary)
    assert points(division) == (0, 0, 0)


@pytest.mark.full
def test_the_computers_battles_count_if_that_is_agreed(war, division, agree):
    agree(war, counts_computer=True)
    war.fight()
    assert len(Sheet(division).games) == 1


@pytest.mark.rule("CA-34", "LG-6")
def test_amending_voiding_and_rolling_back_all_reach_the_table(war, division, agree, umpire):
    agree(war)
    first = fought(war.engage(), "blue")
    fought(war.engage(), "blue")
    third, reds = war.turn, report_of(first.battle.setup, "red")
    shown = report_amend(first, reds, reason="Misread", by=umpire, preview=True)
    (league,) = shown.known_to(()).consequences
    assert "Owner, league points: 6 → 3" in map(str, league.changes)
    assert points(division) == (6, 0, 0)
    report_amend(first, reds, reason="Misread", by=umpire)
    assert points(division) == (3, 3, 0)
    report_amend(first, None, reason="Never played", by=umpire)
    assert points(division) == (3, 0, 0)
    campaign_roll_back(third, reason="It was played after all", by=umpire)
    assert points(division) == (6, 0, 0)
    campaign_roll_back(first.turn, reason="From the start", by=umpire)
    assert league_games(division.season.league) == []  # from which ratings are worked out


@pytest.mark.full
def test_a_closed_season_stays_locked_and_says_so(
    war, division, agree, umpire, secretary, client_for
):
    pact = agree(war)
    first = fought(war.engage(), "blue")
    season_close(division.season, by=secretary, unplayed="call off")
    fought(war.engage(), "red")
    url = reverse("desk:amend", args=[war.slug, first.battle.uuid])
    shown = client_for(umpire).post(url, {"show": "void", "why-reason": "Never played"})
    assert "That season is closed" in shown.text
    report_amend(first, None, reason="Never played", by=umpire)
    assert points(division) == (3, 0, 0)
    with pytest.raises(RefusedError, match="is closed"):
        pact_end(pact, by=umpire)


@pytest.mark.full
def test_a_secretarys_ruling_outlasts_later_battles_and_hidden_units_stay_out(
    war, division, agree, umpire, opponent
):
    agree(war)
    gone = {name: {"fate": Fate.DESTROYED} for name in ("Hussars 1", "Hussars 2")}
    kills = {"Lancers 1": {"kills": ["Hussars 1"]}, "Thunder 1": {"kills": ["Hussars 2"]}}
    fought(war.engage(), "blue", elements=gone | kills, units={"Lancers": {"seen": True}})
    decorated = most_decorated(division.season)
    assert [(u.name, str(u.entry), u.source) for u in decorated] == [
        ("Lancers", "Owner", "Toy War")
    ]
    (fixture,) = Sheet(division).fixtures
    assert [(line.destroyed, line.lost) for line in fixture.result.lines] == [(200, 0), (0, 200)]
    settle(fixture, opponent)
    campaign_roll_back(war.turn, reason="Again", by=umpire)
    assert points(division) == (0, 3, 0)


@pytest.fixture
def three_at_the_ford(umpire, owner, opponent, spectator):
    def make(**fields):
        groups = {"A": ("blue", "mill", 4), "B": ("red", "town", 4), "C": ("green", "wood", 3)}
        players = {"blue": owner, "red": opponent, "green": spectator}
        war = MapWar(umpire, groups, players=players, **fields)
        for name in groups:
            war.order(name, "move", "ford")
        return war.publish()

    return make


@pytest.mark.rule("LG-4")
@pytest.mark.fault("Always two sides")
def test_three_sides_and_a_rematch_count_each_opponent_once_a_meeting(
    three_at_the_ford, division, agree
):
    war = three_at_the_ford()
    agree(war)
    clash_report_as_one(war.battles()[0])
    fought(war.battles()[0], "blue")
    assert points(division) == (3, 0, 0)
    war.order("B", "move", "ford")
    fought(war.publish().battles()[0], "red")
    # A game is worth 3/2 to Blue and to Red, and 0 to Green. Blue met Red twice and Green once.
    sheet = Sheet(division)
    strengths = {str(sheet.entries[row.player]): row.strength for row in sheet.table}
    assert strengths == {"Owner": 1, "Opponent": 1, "Spectator": Fraction(3, 2)}


@pytest.mark.full
def test_allies_share_a_win_and_are_not_each_others_opponents(three_at_the_ford, division, agree):
    war = three_at_the_ford(allies=("blue", "green"))
    agree(war)
    fought(war.battles()[0], "blue")
    assert points(division) == (3, 0, 3)
    assert len(list(Sheet(division).games[0].meetings())) == 4


@pytest.mark.full
def test_a_player_counts_one_battle_a_turn_and_the_next_if_it_is_voided(
    three_at_the_ford, division, agree, umpire
):
    war = three_at_the_ford()
    agree(war)
    first = fought(war.battles()[0], "blue")
    fought(war.battles()[0], "green")
    assert points(division) == (3, 0, 0)
    report_amend(first, None, reason="Never played", by=umpire)
    assert points(division) == (0, 0, 3)


@pytest.mark.full
def test_pages_and_the_api_make_the_same_agreement(
    war, division, umpire, secretary, owner, stranger, client_for, api_for
):
    page = reverse("games:pacts", args=[war.slug])
    said = {"division": division.uuid, "first_turn": 1}
    assert "Waits for the secretary" in client_for(umpire).post(page, said, follow=True).text
    listing = reverse("api:games:campaigns", args=[division.uuid])
    assert api_for(stranger).get(listing).json() == []
    pact = reverse("games:pact", args=[Pact.objects.get().uuid])
    assert api_for(stranger).post(f"/api/v1{pact}").status_code == 404
    assert api_for(owner).post(f"/api/v1{pact}").status_code == 403
    client_for(secretary).post(pact, {"agree": ""})
    assert api_for(umpire).post(f"/api/v1{page}", said).json()["secretary_agrees"]
    other = api_for(umpire).post(f"/api/v1{page}", said | {"counts_all": True})
    assert other.json()["code"] == "other_terms"
    assert api_for(umpire).delete(f"/api/v1{pact}").status_code == 204
    assert not Pact.objects.exists()
