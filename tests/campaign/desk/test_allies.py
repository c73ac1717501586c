"""An ally that leaves the field while its side fights on."""

import pytest
from django.urls import reverse
from msgspec.structs import replace

from battles.models import Mode
from battles.services import battle_choose_way, battle_finish
from campaign.desk.amendments import report_amend
from campaign.history.models import Roll
from campaign.war.models import Engagement
from leagues.games.pacts import PactTerms, pact_propose
from rules.engine.report import report_faults
from tests.season.club import ATLAS, OBJECTIVES, tanks
from tests.support.jobs import run_jobs
from tests.support.league import league_of, points_in
from tests.support.paper import send, url
from tests.support.war import report_of

pytestmark = [pytest.mark.django_db, pytest.mark.rule("CA-9")]

WRECK = {"fate": "knocked out"}
# Red is the stronger ally, so the side goes by its key.
GROUPS = {
    "Lancers": ("blue", "mill", 4),
    "Hussars": ("red", "town", 5),
    "Rangers": ("green", "ford", 4),
}
FOUR_WAYS = replace(ATLAS, sectors=ATLAS.sectors[:8], routes=ATLAS.routes[:9])


@pytest.fixture
def make_joint_attack(make_war):
    def make(groups=GROUPS, **how):
        war = make_war(groups, allies=("blue", "red"), **how)
        war.order("Lancers", "move", "ford")
        war.order("Hussars", "move", "ford")
        return war.publish()

    return make


def play(war, winner, left, **changes):
    (fight,) = war.battles()
    report = replace(report_of(fight.battle.setup, winner, **changes), left_early=left)
    battle_finish(fight.battle, report)
    run_jobs()
    return fight


def results(fight):
    rows = fight.participants.values_list("faction__key", "outcome", "victory_points")
    return {key: (outcome, points) for key, outcome, points in rows}


def rolled(faction):
    return sorted(Roll.objects.filter(faction=faction).values_list("purpose", flat=True))


def test_it_takes_a_defeat_and_no_salvage_captures_or_ground(make_joint_attack):
    war = make_joint_attack(holder_wreck_needs=1)
    fates = {"Lancers 1": WRECK, "Hussars 1": WRECK, "Rangers 1": {"fate": "abandoned"}}
    fight = play(war, "red", ("red",), elements=fates)

    assert results(fight) == {"blue": ("win", 2), "red": ("loss", 0), "green": ("loss", 0)}
    assert ("salvage" in rolled(war.blue), rolled(war.red)) == (True, [])
    assert [each.faction.key for each in fight.participants.all() if each.prizes] == ["blue"]
    # One for fighting, and one for winning.
    assert [war.unit(name).experience for name in ("Lancers", "Hussars")] == [2, 1]
    assert [war.places()[name] for name in ("Lancers", "Hussars")] == ["ford", "town"]
    assert war.control()["ford"] == "blue"
    news = {"Red left the Battle of Ford early.", "Blue won the Battle of Ford."}
    assert (news <= set(war.news()), war.faults()) == (True, [])


def test_an_enemy_that_holds_the_field_may_take_its_wrecks(make_joint_attack):
    war = make_joint_attack(loser_wreck_needs=1, enemy_wreck_needs=1)
    fight = play(war, "green", ("red",), elements={"Lancers 1": WRECK, "Hussars 1": WRECK})
    sequels = {e.name: e.sequel for each in fight.effects.all() for e in each.aftermath.elements}
    assert (sequels["Lancers 1"], sequels["Hussars 1"]) == ("salvaged", "captured")


@pytest.mark.full
def test_it_is_not_in_the_next_battle_there(make_war):
    war = make_war(
        GROUPS | {"Jackals": ("gold", "wood", 4)}, allies=("blue", "red"), atlas=FOUR_WAYS
    )
    for name in ("Lancers", "Hussars", "Jackals"):
        war.order(name, "move", "ford")
    play(war.publish(), "red", ("red",))
    (second,) = war.battles()
    assert [side.name for side in second.battle.setup.sides] == ["Blue", "Green"]


def test_only_an_ally_can_leave_and_one_must_stay(make_joint_attack):
    setup = make_joint_attack().battles()[0].battle.setup
    report = replace(report_of(setup, "red"), left_early=("blue", "green", "red"))
    assert report_faults(setup, report) == [
        '"green" did not fight beside an ally, so it cannot leave one.',
        "Red and Blue cannot all leave early. If nobody stayed, their side gave up.",
    ]


@pytest.mark.full
def test_an_amendment_can_say_so_and_the_league_follows(
    make_joint_attack, umpire, owner, opponent, spectator
):
    players = {"blue": owner, "red": opponent, "green": spectator}
    war = make_joint_attack(players=players)
    division = league_of(umpire, list(players.values()))
    pact_propose(war.campaign, division, PactTerms(counts_computer=True), by=umpire)
    fight = play(war, "red", ())
    assert (war.control()["ford"], points_in(division)[str(opponent)]) == ("red", 3)

    report = replace(report_of(fight.battle.setup, "red"), left_early=("red",))
    report_amend(fight, report, reason="Red went home", by=umpire, redraw_map=True)
    assert [points_in(division)[str(each)] for each in players.values()] == [3, 0, 0]
    assert (war.control()["ford"], war.places()["Hussars"]) == ("blue", "town")
    assert (results(fight)["red"], war.faults()) == (("loss", 0), [])


@pytest.fixture
def on_paper(make_joint_attack):
    groups = {name: (key, at, [tanks(name, size)]) for name, (key, at, size) in GROUPS.items()}
    battle = make_joint_attack(groups, ruleset="dirtside").battles()[0].battle
    battle_choose_way(battle, Mode.REPORT_ONLY)
    return battle


@pytest.mark.full
def test_its_units_do_not_keep_its_side_in_the_fight(on_paper, umpire, client_for):
    said = {"ending": "time", "turns": "8", "left:red": "1", "Lancers:confidence": "routed"}
    for name, worth in OBJECTIVES.items():
        said |= {f"holder:{name}": "red", f"value:{name}": worth}
    send(client_for(umpire), on_paper, said)
    on_paper.refresh_from_db()
    assert (on_paper.report.winner, on_paper.report.left_early) == ("green", ("red",))
    assert "Red left the field early" in client_for(umpire).get(on_paper.get_absolute_url()).text


@pytest.mark.full
def test_the_api_takes_it(on_paper, umpire, client_for):
    client, address = client_for(umpire), reverse("api:paper:report", args=[on_paper.uuid])
    client.post(url("paper:start", on_paper))
    form = client.get(address).json()["form"]
    assert form["allies"] == {"blue": "Blue", "red": "Red"}
    claim = form["blank"]["start"] | {"ending": "draw", "turns": 3, "left_early": ["blue"]}
    claim["objectives"] = [each | {"holder": None} for each in claim["objectives"]]
    assert client.post(address, {"claim": claim}, "application/json").status_code == 200
    run_jobs()
    assert results(on_paper.engagement) == {
        "blue": ("loss", 0),
        "red": ("draw", 0),
        "green": ("draw", 0),
    }


@pytest.mark.rule("CA-6")
def test_allies_share_the_losses_that_nobody_is_credited_with(make_joint_attack):
    fallen = dict.fromkeys(("Rangers 1", "Rangers 2", "Rangers 3", "Lancers 4"), WRECK)
    kills = {"Lancers 1": {"kills": ["Rangers 1"]}, "Hussars 1": {"kills": ["Lancers 4"]}}
    war = make_joint_attack()
    fight = play(war, "red", (), elements=fallen | kills)
    destroyed = fight.participants.values_list("faction__key", "points_destroyed")
    assert dict(destroyed.all()) == {"blue": 200, "red": 100, "green": 100}

    amended = report_of(fight.battle.setup, "red", elements={"Rangers 1": WRECK})
    fight = Engagement.objects.get(pk=fight.pk)
    report_amend(fight, amended, reason="Misreported", by=war.umpire)
    assert dict(destroyed.all()) == {"blue": 50, "red": 50, "green": 0}
