import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from msgspec.structs import replace

from accounts.access import standing_of
from battles.doctrine.selectors import doctrines_in_force
from battles.doctrine.services import doctrine_leave, doctrines_freeze
from battles.models import Mode
from battles.services import battle_create, battle_fight
from campaign.forecasts import services, tasks
from campaign.forecasts.attacks import attack_question
from campaign.forecasts.doctrine import faction_doctrine_leave
from campaign.forecasts.models import Forecast
from campaign.forecasts.questions import battle_question
from campaign.forecasts.selectors import outlook_so_far
from campaign.forecasts.services import forecast_ask, forecast_cancel
from campaign.war.models import Membership
from core.errors import RefusedError
from jobs.lease import Run
from jobs.models import UNFINISHED, Job, State
from jobs.runner import job_attempt
from jobs.services import jobs_recover
from rules.engine.doctrine import Boldness, Doctrine
from rules.engine.setup import Posting
from rules.engine.troops import Quality
from rules.forecast.runs import Result, UnitResult
from rules.scenarios import scenario_named
from tests.support.jobs import run_jobs
from tests.support.theatre import MapWar
from tests.support.toy import toy_setup, toy_unit

BOLD = Doctrine(boldness=Boldness.BOLD)
# Blue sees the Hussars from the start, and nothing else.
HORDE = (
    toy_unit("hussars", "Hussars", out_of_fuel=True),
    toy_unit("horde", "Horde", size=9, quality=Quality.VETERAN, posting=Posting.RESERVE),
    toy_unit("doom", "Doom", "gun", posting=Posting.OFF_TABLE, munitions={"shell": 9}),
)


@pytest.fixture
def make_battle(umpire, owner, opponent):
    def make(setup=None, **how):
        seats = {"blue": [owner], "red": [opponent]}
        return battle_create(setup or toy_setup(), seats=seats, umpire=umpire, **how)

    return make


def ask(battle, user, runs=10):
    return forecast_ask(battle_question(battle, standing_of(user, battle)), user, runs=runs)


def finished(forecast):
    run_jobs(kind=services.BATCH_JOB)
    forecast.refresh_from_db()
    assert (forecast.status, forecast.runs_done) == ("finished", forecast.runs)
    return outlook_so_far(forecast)


def next_batch():
    return Run.claim(Job.objects.filter(state=State.WAITING).earliest("pk").pk, "worker")


def test_the_enemys_roster_stocks_doctrine_and_the_dice_never_change_a_players_forecast(
    make_battle, owner, opponent, umpire
):
    usual, fearsome = make_battle(seed="one"), make_battle(toy_setup(red=HORDE), seed="two")
    doctrine_leave(fearsome, "red", BOLD, by=opponent)

    def forecast(battle, user):
        asked = ask(battle, user)
        return asked.premise_json, finished(asked)

    assert forecast(usual, owner) == forecast(fearsome, owner)
    (_, easy), (premise, hard) = forecast(usual, umpire), forecast(fearsome, umpire)
    assert [unit.name for unit in easy.sides[1].units] == ["Hussars", "Militia"]
    assert [unit.name for unit in hard.sides[1].units] == ["Hussars", "Horde", "Doom"]
    assert '"bold"' in premise
    assert not usual.log.exists()


def test_before_deployment_nothing_of_a_real_enemy_is_in_the_premise(owner, opponent):
    setup = scenario_named("border-raid")
    own, enemy = setup.sides
    seats = {own.key: [owner], enemy.key: [opponent]}
    weaker = replace(setup, sides=(own, replace(enemy, units=enemy.units[:1])))
    battles = [battle_create(each, seats=seats) for each in (setup, weaker)]
    first, second = (battle_question(each, standing_of(owner, each)).premise for each in battles)
    assert first == second
    assert first.setup.sides[1].units == ()


def test_a_player_runs_a_forecast_from_the_page(war, owner, client_for):
    faction_doctrine_leave(war.blue, BOLD, by=owner)
    battle, client = war.engage().battle, client_for(owner)
    url = reverse("forecasts:battle", args=[battle.uuid])
    assert url in client.get(battle.get_absolute_url()).text
    asked = {"points": 900, "spread": 10, "make_up": "stock", "quality": "green", "runs": 30}
    assert "less than or equal" in client.post(url, asked | {"points": 10**9}).text
    for _ in range(2):
        client.post(url, asked)

    forecast = Forecast.objects.get()
    assert forecast.premise.doctrines == {"blue": BOLD}
    poll = reverse("forecasts:outlook", args=[forecast.uuid]) + "?news=running-0"
    assert client.get(poll).status_code == 204
    job_attempt(next_batch())
    assert "5 of 30 runs" in client.get(poll).text
    finished(forecast)
    with CaptureQueriesContext(connection) as queries:
        page = client.get(url).text
    assert len(queries) <= 20
    assert "900 points, give or take 10%" in page
    assert "Thunder: shell" in page
    assert "Militia" not in page
    assert "have changed since" not in page
    faction_doctrine_leave(war.blue, Doctrine(), by=owner)
    assert "have changed since" in client.get(url).text


def test_a_forecast_is_its_askers_alone(war, umpire, owner, spectator, client_for, api_for):
    battle = war.engage().battle
    forecast = ask(battle, umpire)
    detail = reverse("api:forecasts:detail", args=[forecast.uuid])
    cancel = reverse("api:forecasts:cancel", args=[forecast.uuid])
    page = reverse("forecasts:battle", args=[battle.uuid])
    assert api_for(owner).get(detail).status_code == api_for(owner).post(cancel).status_code == 404
    assert client_for(spectator).get(page).status_code == 404
    assert api_for(umpire).get(detail).json()["assumption"] is None

    finished(forecast)
    assert "Militia" in client_for(umpire).get(page).text
    Membership.objects.filter(user=umpire).update(faction=war.blue)
    assert api_for(umpire).get(detail).status_code == 404
    assert "Militia" not in client_for(umpire).get(page).text


def test_a_repeated_or_crashed_batch_counts_once(make_battle, owner):
    clean = finished(ask(make_battle(), owner, 12))
    forecast = ask(make_battle(), owner, 12)
    crashed = next_batch()
    fought = tasks._fight(crashed)
    jobs_recover("worker", crashed=True)
    run_jobs(twice=True, limit=5)
    job_attempt(crashed)
    tasks._store(crashed, fought)
    assert finished(forecast) == clean
    assert clean.runs == 12


def test_cancelling_keeps_the_runs_so_far_and_drops_the_batch_in_hand(make_battle, owner):
    forecast = ask(make_battle(), owner, 100)
    job_attempt(next_batch())
    in_hand = next_batch()
    forecast_cancel(forecast)
    job_attempt(in_hand)
    assert run_jobs() == []
    assert (forecast.status, outlook_so_far(forecast).runs) == ("cancelled", 5)
    assert services.runs_left(owner) == services.MOST_RUNS_A_DAY - 5


def test_a_real_battle_waits_for_two_batches_at_most(make_battle, owner):
    battle = make_battle()
    ask(battle, owner, 30)
    battle_fight(battle)
    assert [(job.kind, job.queue) for job in run_jobs()].index(("battle.fight", "long")) == 2
    assert {job.queue for job in Job.objects.all()} == {"long"}


def test_a_user_has_one_forecast_at_a_time_and_so_many_runs_a_day(make_battle, owner, monkeypatch):
    monkeypatch.setattr(services, "MOST_RUNS_A_DAY", 25)
    finished(ask(make_battle(), owner))
    first, second = ask(make_battle(), owner), ask(make_battle(), owner)
    with pytest.raises(RefusedError, match="15 of your 25"):
        ask(make_battle(), owner, 16)
    assert [Forecast.objects.get(pk=f.pk).status for f in (first, second)] == [
        "cancelled",
        "running",
    ]
    assert {job.scope for job in Job.objects.filter(state__in=UNFINISHED)} == {second.scope}


def test_a_failed_batch_is_reported_and_the_forecast_can_be_run_again(
    make_battle, owner, client_for
):
    battle = make_battle()
    broken = ask(battle, owner)
    next_batch().release(State.FAILED, reason="The disk is full.")
    assert "The disk is full." in client_for(owner).get(broken.subject).text
    assert finished(ask(battle, owner)).runs == 10


def test_the_umpire_forecasts_a_half_played_battle_from_where_it_stands(make_battle, umpire):
    battle = make_battle(mode=Mode.ONLINE)
    battle.begun = True
    forecast = ask(battle, umpire)
    assert forecast.premise.position
    assert finished(forecast).runs == 10


def test_the_api_adjusts_the_assumption_and_refuses_a_finished_battle(make_battle, owner, api_for):
    battle, api = make_battle(), api_for(owner)
    url = reverse("api:forecasts:battle", args=[battle.uuid])
    assert api.post(url, {"runs": 10**6}).json()["field"] == "runs"
    assert api.get(url).status_code == 404
    asked = api.post(url, {"runs": 5, "points": 3000}).json()
    assert api.get(url).json() == asked
    battle_fight(battle)
    run_jobs()
    blue, red = api.get(reverse("api:forecasts:detail", args=[asked["uuid"]])).json()["outlook"][
        "sides"
    ]
    assert (len(blue["units"]), red["units"]) == (2, [])
    assert 2300 < red["points"]["mean"] < 3700
    assert api.post(url, {}).status_code == 409


def test_a_factions_doctrine_holds_until_the_battle_has_its_own_and_freezes(
    war, owner, opponent, client_for, api_for
):
    page = reverse("forecasts:doctrine", args=[war.slug, "blue"])
    api = reverse("api:forecasts:doctrine", args=[war.slug, "blue"])
    lancers = war.unit("Lancers").battle_key
    form = {"boldness": "bold", "break_off_at": 50, "ammunition": "normal", "spared": [lancers]}
    assert page in client_for(owner).get(war.blue.get_absolute_url()).text
    client_for(owner).post(page, form)
    assert client_for(opponent).get(page).status_code == 404
    assert api_for(opponent).get(api).status_code == 404

    battle = war.engage().battle
    standing = Doctrine(boldness=Boldness.BOLD, break_off_at=50, spared=(lancers,))
    assert doctrines_in_force(battle, ["blue", "red"]) == {"blue": standing, "red": Doctrine()}
    doctrine_leave(battle, "red", BOLD, by=opponent)
    doctrines_freeze(battle, ["blue", "red"])
    assert api_for(owner).put(api, {"boldness": "cautious"}).json()["boldness"] == "cautious"
    assert doctrines_freeze(battle, ["blue", "red"]) == {"blue": standing, "red": BOLD}


def test_allies_follow_the_stronger_and_each_spares_its_own(umpire):
    groups = {"Big": ("blue", "mill", 6), "Small": ("green", "wood", 4), "Foe": ("red", "town", 5)}
    war = MapWar(umpire, groups, allies=("blue", "green"))
    small = war.unit("Small").battle_key
    faction_doctrine_leave(war.blue, BOLD, by=umpire)
    timid = Doctrine(boldness=Boldness.CAUTIOUS, spared=(small,))
    faction_doctrine_leave(war.factions["green"], timid, by=umpire)
    for name in groups:
        war.order(name, "move", "ford")
    war.publish()
    battle = war.turn.engagements.get().battle
    assert doctrines_in_force(battle, ["blue", "red"]) == {
        "blue": Doctrine(boldness=Boldness.BOLD, spared=(small,)),
        "red": Doctrine(),
    }


def attack(war, user):
    standing = standing_of(user, war.campaign)
    return attack_question(war.campaign, standing, war.group("Lancers").key, "town")


def border_war(umpire, owner, opponent, hussars=7, **settings):
    groups = {"Lancers": ("blue", "ford", 4), "Hussars": ("red", "town", hussars)}
    return MapWar(umpire, groups, players={"blue": owner, "red": opponent}, **settings)


def test_an_attack_is_forecast_under_the_fog_on_the_real_ground(
    umpire, owner, opponent, client_for
):
    war, other = (border_war(umpire, owner, opponent, hussars) for hussars in (7, 12))
    faction_doctrine_leave(other.red, BOLD, by=opponent)
    question = attack(war, owner)
    assert question.premise == attack(other, owner).premise
    assert question.premise.assumption.points == 400
    assert finished(forecast_ask(question, owner, runs=5)).sides[0].name == "Blue"
    assert "nobody has seen its size" in client_for(owner).get(question.subject).text
    assert client_for(opponent).get(question.subject).status_code == 404

    true = attack(war, umpire).premise
    war.order("Lancers", "move", "town")
    war.publish()
    battle = war.turn.engagements.get().battle
    assert true.setup.sides == battle.setup.sides
    assert question.premise.setup.scenario.battlefield == battle.setup.scenario.battlefield
    in_contact = battle_question(battle, standing_of(owner, battle)).premise
    assert (in_contact.assumption.points, in_contact.types) == (700, ())


def test_with_no_fog_the_roster_is_fielded_but_not_its_doctrine(umpire, owner, opponent):
    premise = attack(border_war(umpire, owner, opponent, fog_of_war=False), owner).premise
    [hussars] = premise.setup.sides[1].units
    assert (hussars.name, len(hussars.elements), premise.types) == ("Hussars", 7, ())
    assert list(premise.doctrines) == ["blue"]


@pytest.mark.full
@pytest.mark.parametrize("fog", [True, False])
def test_a_running_forecast_on_the_map_takes_few_queries(umpire, owner, opponent, client_for, fog):
    war = border_war(umpire, owner, opponent, fog_of_war=fog)

    def queries_of(question, user):
        forecast_ask(question, user)
        client = client_for(user)
        with CaptureQueriesContext(connection) as queries:
            assert "0 of 100 runs" in client.get(question.subject).text
        return len(queries)

    counts = [queries_of(attack(war, user), user) for user in (owner, umpire)]
    war.order("Lancers", "move", "town")
    war.publish()
    battle = war.turn.engagements.get().battle
    questions = {u: battle_question(battle, standing_of(u, battle)) for u in (owner, umpire)}
    counts += [queries_of(question, user) for user, question in questions.items()]
    assert max(counts) <= 20
    assert questions[owner].premise.assumption.points == 700


@pytest.mark.parametrize(("turns_short", "is_told"), [(0, True), (3, False)])
def test_an_attacker_is_warned_of_its_infantry_only_if_time_runs_out(
    owner, opponent, client_for, turns_short, is_told
):
    setup = scenario_named("hill-301")
    battle = battle_create(setup, seats={"storm-regiment": [owner], "hill-garrison": [opponent]})
    forecast, points = ask(battle, owner, runs=1), {side.key: 100 for side in setup.sides}
    units = {unit.key: UnitResult(0, {}, False) for unit in setup.units}
    run = Result("hill-garrison", setup.scenario.turn_limit - turns_short, points, points, units)
    services.batch_store(forecast.uuid, 0, [run])
    page = client_for(owner).get(forecast.subject).text
    assert ("may never reach the objectives" in page) == is_told


def test_the_api_finds_the_latest_forecast_of_an_attack(umpire, owner, opponent, api_for):
    war, api = border_war(umpire, owner, opponent), api_for(owner)
    url = reverse("api:forecasts:attack", args=[war.slug])
    which = {"group": war.group("Lancers").key, "sector": "town"}
    assert api.get(url, which).status_code == 404
    asked = api.post(url, which).json()
    assert api.get(url, which).json() == asked
    assert api_for(opponent).get(url, which).status_code == 404
