"""What each member knows of the map, and going back."""

from random import Random

import pytest
from msgspec.structs import replace

from accounts import access
from battles.models import Battle, Status
from campaign.history.models import Bulletin
from campaign.theatre.clock import turn_advance, turn_publish
from campaign.theatre.groups import group_split
from campaign.theatre.knowledge import figures_known_to, war_known_to, war_unfogged
from campaign.theatre.unplayed import battle_carry
from campaign.war.founding import campaign_set_rules
from campaign.war.members import campaign_join
from campaign.war.models import Phase
from campaign.war.rollback import campaign_roll_back
from campaign.war.selectors import scores_of
from campaign.war.services import campaign_end
from jobs.models import State
from rules.campaign.theatre.fog import Detail
from rules.campaign.theatre.orders import destinations
from tests.support.jobs import run_jobs
from tests.support.toy import toy_unit

THREE = {
    "Lancers": ("blue", "west", 4),
    "Hussars": ("red", "town", 4),
    "Rangers": ("green", "wood", 4),
}


def seen_by(war, user, turn=None):
    return war_known_to(war.campaign, access.standing_of(user, war.campaign), turn)


def names(known):
    return {group.name for group in known.board.groups.values()}


def state(war):
    known = war_unfogged(war.turn)
    return known.board.groups, known.board.control, war.known_by("blue").sightings


@pytest.mark.rule("CA-2", "CA-11")
def test_each_member_knows_only_what_is_theirs_until_the_fog_lifts(
    make_war, umpire, owner, spectator
):
    war = make_war(THREE, allies=("blue", "green"))
    campaign_join(war.campaign, spectator, None)
    for name, sector in (("Lancers", "mill"), ("Hussars", "east"), ("Rangers", "south")):
        war.order(name, "move", sector)

    blue, watching, judge = (seen_by(war, user) for user in (owner, spectator, umpire))
    assert (names(blue), list(blue.orders)) == ({"Lancers", "Rangers"}, [war.group("Lancers").key])
    assert [(s.sector, s.detail, s.faction) for s in blue.sightings] == [
        ("town", Detail.PRESENCE, "")
    ]
    assert (names(watching), watching.sightings, watching.orders) == (set(), [], {})
    assert watching.board.control == war.control()
    assert (len(names(judge)), len(judge.orders)) == (3, 3)

    first = war.turn
    war.publish()
    standing = access.standing_of(owner, war.campaign)
    figures = figures_known_to(war.campaign, standing)
    assert [(f.turn, f.strength) for f in figures if f.faction == "green"] == [(0, 400), (1, 400)]
    assert {(f.sectors, f.strength) for f in figures if f.faction == "red"} == {(2, None)}

    campaign_end(war.campaign)
    first.refresh_from_db()
    lifted = seen_by(war, spectator, first)
    assert (len(names(lifted)), len(lifted.conduct)) == (3, 3)
    assert all(each.strength for each in figures_known_to(war.campaign, standing))


@pytest.mark.rule("CA-11")
def test_a_sighting_ages_and_any_past_turn_can_be_seen(make_attack, owner):
    war = make_attack()
    war.play(None)
    war.order("Lancers", "move", "west")
    war.order("Hussars", "move", "town")
    war.publish()
    (old,) = seen_by(war, owner).sightings[-1:]
    assert (old.sector, old.turn, old.detail, old.points) == ("ford", 1, Detail.TYPES, 400)

    past = seen_by(war, owner, war.campaign.turns.get(number=1))
    assert [group.sector for group in past.board.groups.values()] == ["mill"]
    assert [(b.title, b.outcomes["blue"]) for b in past.battles] == [("Battle of Ford", "draw")]


@pytest.mark.rule("CA-35")
def test_a_rollback_restores_the_map_and_leaves_the_abandoned_line_readable(make_war, umpire):
    troops = [toy_unit("u", "Able"), toy_unit("u", "Baker")]
    war = make_war({"Lancers": ("blue", "mill", troops), "Hussars": ("red", "ford", 4)})
    first, before = war.turn, state(war)
    group_split(first, [war.unit("Able")], "Scouts")
    war.order("Lancers", "move", "ford")
    war.order("Scouts", "move", "wood")
    war.publish().play("blue")
    turn_publish(war.turn)

    campaign_roll_back(first, reason="Again.", by=umpire)
    (stale,) = run_jobs()
    assert (stale.state, stale.reason) == (State.STALE, "The umpire rolled turn 2 back.")
    assert (state(war), war.turn.phase, war.faults()) == (before, Phase.ORDERS, [])
    assert {score.victory_points for score in scores_of(war.campaign)} == {0}
    assert war.known_by("blue").order_of(war.group("Lancers").key).path == ("ford",)
    first.refresh_from_db()
    assert war_unfogged(first).board.control["wood"] == "blue"


@pytest.mark.rule("CA-4", "CA-35")
def test_a_rollback_makes_a_carried_battle_afresh(make_attack, umpire):
    war = make_attack()
    battle_carry(war.battles()[0])
    run_jobs()
    second = war.turn
    old = war.play("blue")
    assert war.publish().places()["Hussars"] == "town"

    campaign_roll_back(second, reason="Again.", by=umpire)
    (fresh,) = war.battles()
    assert Battle.objects.get(pk=old.battle_id).status == Status.ABANDONED
    assert (fresh.battle.awaits_way, war.places()["Hussars"], war.faults()) == (True, "ford", [])
    war.play("red")
    assert war.publish().places() == {"Lancers": "mill", "Hussars": "ford"}


def test_verify_finds_a_group_that_is_out_of_place(make_attack):
    war = make_attack()
    war.groups.filter(name="Lancers").update(sector="atlantis")
    assert [fault.partition(": ")[2] for fault in war.faults()] == [
        'Lancers is in "atlantis", which is not on the map.',
        "Lancers is fighting in a sector that it is not in.",
    ]


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.full) for n in range(1, 12))]
)
def test_a_war_of_random_orders_carries_and_rollbacks_always_adds_up(make_war, umpire, seed):
    chance = Random(seed)
    homes = {"blue": "mill", "red": "town", "green": "wood"}
    groups = {
        f"{key} {n}": (key, home, chance.choice((1, 3, 8)))
        for key, home in homes.items()
        for n in "AB"
    }
    war = make_war(groups, seed=str(seed), turn_limit=99)
    for _ in range(10 if seed else 3):
        board = war_unfogged(war.turn).board
        for group in board.fielded:
            fuelled = war_known_to(
                war.campaign, access.standing_of(umpire, war.campaign), fuel=True
            )
            if paths := list(destinations(fuelled.board.groups[group.key], board).values()):
                path = chance.choice(paths)
                kind = chance.choice(("move", "move", "move", "withdraw"))
                war.order(group.name, kind, *path[: 2 if kind == "move" else 1])
        turn = war.publish().turn
        for engagement in war.battles():
            if chance.random() < 0.3 and not engagement.clash.carried:
                battle_carry(engagement)
        turn_advance(turn, Phase.BATTLES)
        run_jobs(twice=True)
        assert war.faults() == []
        if chance.random() < 0.25 or (war.turn.phase == Phase.OVER):
            turns = list(war.campaign.turns.filter(abandoned=False, number__gt=0))
            campaign_roll_back(chance.choice(turns), reason="Again.", by=umpire)
            assert war.faults() == []
        assert war.turn.phase == Phase.ORDERS


@pytest.mark.full
@pytest.mark.rule("CA-35")
def test_a_change_of_rules_that_a_rollback_brings_forward_is_announced_again(war, umpire):
    first = war.turn
    war.publish()
    campaign_set_rules(war.campaign, replace(war.campaign.rules, fuel_price=20))
    again = campaign_roll_back(first, reason="Once more", by=umpire)

    told = "The rules change from turn 2. A load of fuel: 20, where it was 10."
    assert Bulletin.objects.filter(turn=again, faction=None, text=told).count() == 1
    assert (again.rules.fuel_price, war.publish().turn.rules.fuel_price) == (10, 20)
