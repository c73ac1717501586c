"""A fixture opens a battle, and the battle's end is its result."""

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from msgspec.structs import replace

from accounts.access import Role, standing_of
from accounts.errands import errands_of
from battles.models import Battle, Mode, Status
from battles.referee.proposals import proposal_answer
from battles.referee.ways import WAYS
from battles.services import battle_fight, battle_finish
from campaign.forces.ready_made import ready_made_forces
from campaign.forces.services import force_create
from core.errors import RefusedError
from leagues.closing import season_close
from leagues.draws import draw_preview
from leagues.games.bouts import bout_call_off, bout_count, bout_open
from leagues.games.honours import most_decorated
from leagues.lists import list_submit
from leagues.models import Line, Source
from leagues.results import result_confirm, result_report
from leagues.rulings import result_take_back
from rules.campaign.ladder import Outcome
from rules.engine.report import Fate, ObjectiveReport
from rules.forces.audit import Terms, audit
from rules.registry import ruleset_named
from tests.support.jobs import run_jobs
from tests.support.league import drawn, entry_of, league_of, lines_for, points_in, settle
from tests.support.league_games import Duel, finish
from tests.support.paper import answer, send
from tests.support.war import report_of

pytestmark = [pytest.mark.django_db, pytest.mark.rule("LG-3")]
GONE = {"fate": Fate.DESTROYED}


@pytest.fixture
def duel(umpire, owner, opponent):
    return Duel(umpire, owner, opponent)


def by_name(fixture):
    return dict(zip(map(str, fixture.seats.all()), fixture.result.lines, strict=True))


def test_a_battles_end_is_the_result_once_with_its_tie_breaks(duel, owner):
    battle = duel.open()
    assert duel.open("online") == battle
    sides = {side.name: side for side in battle.setup.sides}
    assert [unit.name for unit in sides["Opponent"].units] == ["Hussars", "Nightjars"]
    ours, fallen = sides["Owner"].key, dict.fromkeys(["Hussars 1", "Hussars 2", "Lancers 4"], GONE)
    held = (
        ObjectiveReport(name="Mill", value=3, holder=ours),
        ObjectiveReport(name="Ford", value=1, holder=None),
    )
    battle_finish(battle, replace(report_of(battle.setup, ours, elements=fallen), objectives=held))
    run_jobs(twice=True)
    assert not bout_count(battle.bout)
    fixture = duel.fixture()
    assert [result.source for result in fixture.results.all()] == [Source.BATTLE]
    assert by_name(fixture) == {
        "Owner": Line(Outcome.WIN, 1, 200, 100),
        "Opponent": Line(Outcome.LOSS, 0, 100, 200),
    }
    assert points_in(duel.division) == {"Owner": 3, "Opponent": 0}


def test_closing_the_season_counts_a_battle_whose_job_has_not_run(duel, owner):
    finish(duel.open(), owner)
    season_close(duel.division.season, by=duel.secretary, unplayed="void")
    run_jobs()
    assert [result.source for result in duel.fixture().results.all()] == [Source.BATTLE]
    assert (duel.fixture().is_void, duel.fixture(2).is_void) == (False, True)


def test_the_computer_fights_a_players_game_only_if_the_other_agrees(duel, opponent):
    battle = duel.open("computer")
    run_jobs()
    battle.refresh_from_db()
    assert battle.status == Status.READY
    assert opponent.notices.filter(title__contains="has opened a battle").exists()
    proposal_answer(battle, battle.proposals.get().uuid, agree=True, user=opponent)
    run_jobs()
    assert duel.fixture().result.source == Source.BATTLE


def test_a_secretary_is_only_a_player_in_their_own_game(owner, opponent):
    duel = Duel(owner, owner, opponent)
    battle = duel.open("computer")
    standing = standing_of(owner, battle)
    assert (standing.role, len(standing.sides), battle.awaits_way) == (Role.PLAYER, 1, True)
    with pytest.raises(PermissionDenied):
        bout_call_off(duel.fixture(), by=owner, reason="I am losing.")


@pytest.mark.full
def test_a_secretary_who_plays_umpires_other_games_without_their_secrets(
    umpire, owner, opponent, stranger
):
    division = league_of(umpire, [umpire, owner, opponent, "Zed"], is_public=True)
    fixture = next(f for f in drawn(division) if "Umpire" not in str(f))
    battle = bout_open(fixture, by=umpire, way=WAYS["report-only"]).battle
    standing = standing_of(umpire, battle)
    assert (standing.role, standing.sides) == (Role.UMPIRE, frozenset())
    assert standing_of(stranger, battle).role is Role.STRANGER


@pytest.mark.full
def test_a_player_without_an_account_plays_on_paper_and_may_sit_down_later(umpire, owner, opponent):
    duel = Duel(umpire, owner, "Zed")
    with pytest.raises(RefusedError, match="Without an account, Zed cannot"):
        duel.open("online")
    battle = duel.open()
    assert umpire.notices.filter(body__contains="no account").exists()
    duel.theirs.player.user = opponent
    duel.theirs.player.save()
    assert [battle.side_names[side] for side in standing_of(opponent, battle).commands] == ["Zed"]


@pytest.mark.full
@pytest.mark.parametrize("has_account", [False, True])
def test_a_report_that_nobody_can_answer_is_the_secretarys_errand(
    umpire, owner, opponent, client_for, has_account
):
    (fixture,) = drawn(league_of(umpire, [owner, opponent if has_account else "Zed"]))
    battle = bout_open(fixture, by=owner, way=WAYS["report-only"]).battle
    send(client_for(owner), battle, {"ending": "draw", "turns": "3"})
    assert [each.action for each in errands_of(umpire)] == ([] if has_account else ["Settle it"])


@pytest.mark.full
@pytest.mark.rule("LG-1")
def test_a_scenarios_own_forces_must_fit_the_limit(umpire, owner, opponent):
    (small,) = drawn(league_of(umpire, [owner, opponent], points_limit=100))
    with pytest.raises(RefusedError, match="Both players must hand in a force list"):
        bout_open(small, by=owner, way=WAYS["report-only"])
    (large,) = drawn(league_of(umpire, [owner, opponent], name="Large", points_limit=50_000))
    assert bout_open(large, by=owner, way=WAYS["report-only"]).battle.is_live


def test_a_confirmed_score_ends_an_open_battle(duel, owner, opponent):
    battle, fixture = duel.open("online"), duel.fixture()
    result = result_report(fixture, by=owner, lines=lines_for(fixture, owner))
    assert Battle.objects.get().is_live
    result_confirm(result, by=opponent)
    battle.refresh_from_db()
    assert battle.status == Status.ABANDONED
    assert duel.fixture().result.source == Source.REPORT


@pytest.mark.full
def test_a_battle_replaces_an_unconfirmed_score_but_not_one_confirmed_first(duel, owner, opponent):
    battle, fixture = duel.open(), duel.fixture()
    result_report(fixture, by=owner, lines=lines_for(fixture, owner))
    finish(battle, opponent)
    run_jobs()
    assert points_in(duel.division) == {"Opponent": 3, "Owner": 0}
    finish(duel.open(number=2), opponent)
    settle(duel.fixture(2), None)
    run_jobs()
    assert points_in(duel.division) == {"Opponent": 4, "Owner": 1}


@pytest.mark.full
def test_a_battle_that_is_called_off_or_taken_back_can_be_fought_afresh(duel, umpire, owner):
    first = duel.open("online")
    with pytest.raises(PermissionDenied):
        bout_call_off(duel.fixture(), by=owner, reason="I am losing.")
    bout_call_off(duel.fixture(), by=umpire, reason="Wrong table.")
    second = duel.fight(owner)
    result_take_back(duel.fixture(), by=umpire, reason="Wrong lists.")
    assert len({first, second, duel.open()}) == 3
    assert points_in(duel.division) == {"Owner": 0, "Opponent": 0}


@pytest.mark.full
def test_no_battle_opens_before_its_round_and_none_outlives_its_season(duel, umpire, owner):
    with pytest.raises(RefusedError, match="Round 2 has not started"):
        bout_open(duel.fixture(2), by=owner, way=WAYS["online"])
    battle = duel.open("online")
    season_close(duel.division.season, by=umpire, unplayed="call off")
    with pytest.raises(RefusedError, match="already abandoned"):
        battle_fight(battle)


@pytest.mark.full
def test_a_drawn_knockout_battle_is_set_aside_with_the_reason(umpire, owner, opponent):
    duel = Duel(umpire, owner, opponent, format="knockout")
    battle = duel.fight(None)
    assert duel.fixture().result is None
    assert "could not be counted" in duel.fixture().bouts.get().why_set_aside
    assert duel.open() != battle


def test_only_units_that_the_enemy_saw_are_decorated(duel, owner, opponent):
    fallen = dict.fromkeys(["Lancers 1", "Lancers 2", "Lancers 3"], GONE)
    kills = {"Hussars 1": {"kills": ["Lancers 1"]}, "Nightjars 1": {"kills": list(fallen)[1:]}}
    units = {"Hussars": {"seen": True, "objectives_taken": 1}, "Lancers": {"seen": True}}
    duel.fight(opponent, elements=fallen | kills, units=units)
    (best,) = most_decorated(duel.division.season)
    assert (best.name, best.entry, best.kills, best.points_destroyed) == (
        "Hussars",
        duel.theirs,
        1,
        100,
    )
    assert [honour.partition(":")[0] for honour in best.honours] == ["Battle honour"]
    settle(duel.fixture(), owner)
    assert most_decorated(duel.division.season)[0].honours == ()


@pytest.mark.full
@pytest.mark.parametrize(
    ("way", "mode"),
    [("online", Mode.ONLINE), ("table-side", Mode.TABLE_SIDE), ("report-only", Mode.REPORT_ONLY)],
)
def test_pages_open_each_way_and_lead_back(umpire, owner, opponent, client_for, way, mode):
    (fixture,) = drawn(league_of(umpire, [owner, opponent]))
    ours = client_for(owner)
    assert f'value="{way}"' in ours.get(fixture.get_absolute_url()).text
    page = ours.post(reverse("games:open", args=[fixture.uuid]), {"way": way}, follow=True)
    assert fixture.get_absolute_url() in page.text
    battle = Battle.objects.get()
    assert battle.mode == mode
    if mode == Mode.REPORT_ONLY:
        send(ours, battle, {"ending": "draw", "turns": "3"})
        answer(client_for(opponent), battle, "confirm")
        run_jobs()
        assert fixture.results.get().source == Source.BATTLE


@pytest.mark.full
def test_the_api_opens_and_calls_off_a_battle(duel, api_for, umpire, owner, stranger):
    url = reverse("api:games:battle", args=[duel.fixture().uuid])
    assert api_for(stranger).post(url, {"way": "online"}).status_code == 404
    assert api_for(owner).get(url).json()["ways"] == list(WAYS)
    assert api_for(owner).post(url, {"way": "by post"}).json()["field"] == "way"
    (made,) = api_for(owner).post(url, {"way": "online"}).json()["battles"]
    assert made["battle"] == str(Battle.objects.get().uuid)
    after = api_for(umpire).post(f"{url}call-off/", {"reason": "Wrong table."}).json()
    assert after["battles"][0]["state"] == "set aside"


@pytest.mark.full
@pytest.mark.parametrize("ruleset", ["ww2", "base-seven"])
def test_another_games_lists_fight_on_the_usual_table(umpire, owner, opponent, ruleset):
    division = league_of(umpire, [owner, opponent], ruleset=ruleset)
    first = draw_preview(division, by=umpire)
    ready = (r for r in ready_made_forces(ruleset).values() if r.setup.ruleset == ruleset)
    workshop = ruleset_named(ruleset).workshop
    legal = (r.roster for r in ready if not audit(r.roster, workshop, Terms()).findings)
    roster = min(legal, key=lambda each: len(each.units))
    for user in (owner, opponent):
        force = force_create(owner=user, name="Theirs", ruleset=ruleset, roster=roster)
        list_submit(entry_of(division, user), first, by=user, force=force)
    (fixture,) = drawn(division)
    battle = bout_open(fixture, by=umpire, way=WAYS["computer"]).battle
    run_jobs()
    assert (battle.ruleset, fixture.results.get().source) == (ruleset, Source.BATTLE)
