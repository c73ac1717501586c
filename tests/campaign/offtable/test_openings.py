"""What is rolled as a turn opens: weather, reinforcements and the random event."""

import pytest
from msgspec.structs import replace

from campaign.designs.selectors import design_shipped
from campaign.forces.models import Unit
from campaign.history.models import Roll
from campaign.logistics.models import Cause, Convoy, LedgerEntry
from campaign.offtable.events import event_table_set
from campaign.offtable.reinforcements import reinforcement_cancel, reinforcement_schedule
from campaign.offtable.selectors import off_table_counts
from campaign.theatre.clock import turn_publish
from campaign.war.rollback import campaign_roll_back
from core.errors import RefusedError
from jobs.models import State
from rules.campaign.offtable.events import Effect, Entry
from rules.campaign.theatre.fog import Detail
from tests.support.jobs import run_jobs
from tests.support.offtable import rolls, told
from tests.support.theatre import VALLEY

ARRIVAL, CHOSEN, EVENT = "arrival from home", "chosen for the random event", "random event"
FACING = {"Lancers": ("blue", "mill", 4), "Hussars": ("red", "ford", 4)}


def schedule(war, from_turn=2, **terms):
    tanks = [design_shipped("toy", "Toy tank")] * 3
    terms = {"name": "Relief", "by": war.umpire} | terms
    return reinforcement_schedule(war.blue, tanks, from_turn=from_turn, **terms)


def reliefs():
    return Unit.objects.filter(name="Relief", status="active")


@pytest.mark.rule("CA-15", "CA-3")
def test_each_region_rolls_its_weather_once_for_all_to_see(make_war, dice):
    regions = {"west": "Hills", "mill": "Hills", "ford": "Marsh"}
    sectors = tuple(replace(s, region=regions.get(s.key, "")) for s in VALLEY.sectors)
    dice["weather"] = [4, 5, 6]
    war = make_war(atlas=replace(VALLEY, sectors=sectors), weather=True)
    run_jobs(twice=True)

    skies = dict(war.turn.weather.values_list("region", "sky"))
    assert skies == {"Hills": "clear", "Marsh": "rain", "": "fog"}
    assert told(war, None, "It is raining over Marsh.")
    for faction in ("blue", "red"):
        assert [roll[:2] for roll in rolls(war, faction, "weather")] == [(6, 4), (6, 5), (6, 6)]


@pytest.mark.rule("CA-14", "CA-3")
def test_reinforcements_land_on_five_and_one_easier_each_turn(make_war, dice):
    war = make_war()
    schedule(war, from_turn=3, sector="west")
    dice[ARRIVAL] = [4, 3, 3]
    for _ in range(3):
        war.publish()
    assert not reliefs()
    war.publish().publish()

    assert rolls(war, "blue", ARRIVAL) == [(6, 4, 4, 5), (6, 3, 4, 5), (6, 3, 5, 5)]
    unit = war.unit("Relief")
    assert (unit.group.sector, len(unit.fit_elements), unit.quality) == ("west", 3, "green")
    assert told(war, "blue", "Relief (3 × Toy tank) has landed in West")
    assert not told(war, "red", "Relief") + told(war, None, "Relief")
    assert off_table_counts(war.campaign).reinforcement_rolls == 3
    assert not war.faults()


@pytest.mark.full
def test_a_unit_that_is_through_waits_for_room_and_rolls_no_more(make_war, dice):
    war = make_war(FACING, most_groups=1)
    schedule(war)
    dice[ARRIVAL] = [5, 1]
    war.publish()
    assert told(war, "blue", "Relief cannot land yet")
    war.order("Lancers", "move", "west")
    war.publish()
    assert len(rolls(war, "blue", ARRIVAL)) == len(reliefs()) == 1


@pytest.mark.full
@pytest.mark.fault("Stale work")
def test_a_rollback_sends_it_home_and_the_abandoned_turns_roll_does_nothing(make_war, dice, umpire):
    war = make_war()
    coming, first = schedule(war), war.turn
    dice[ARRIVAL] = [6, 6]
    war.publish()
    with pytest.raises(RefusedError, match="already landed"):
        reinforcement_cancel(coming, by=umpire)

    first = campaign_roll_back(first, reason="Again", by=umpire)
    turn_publish(war.turn)
    run_jobs(kind="theatre.resolve")
    run_jobs(kind="theatre.upkeep")
    assert war.turn.number == 2
    campaign_roll_back(first, reason="And again", by=umpire)
    stale = [job for job in run_jobs() if job.title == "Reinforcements, turn 2"]
    assert [job.state != State.DONE for job in stale] == [True]
    assert stale[0].reason == "The umpire rolled turn 2 back."
    assert not reliefs()

    war.publish()
    assert len(reliefs()) == 1
    assert not war.faults()


@pytest.mark.full
def test_a_cancelled_unit_is_never_rolled_for(make_war, umpire):
    war = make_war()
    reinforcement_cancel(schedule(war), by=umpire)
    assert not rolls(war.publish(), "blue", ARRIVAL)


@pytest.mark.rule("CA-15", "CA-3")
@pytest.mark.parametrize(
    ("score", "moved", "words"),
    [
        (1, [], "No convoy is on the road"),
        (2, [("fuel", 5, "spent")], "You lose 5 fuel."),
        (4, [], ""),
        (5, [], "Hussars makes a free Recon."),
        (6, [("requisition", 100, "treasury")], "You gain 100 requisition."),
    ],
)
def test_the_usual_table_befalls_one_random_faction(make_war, dice, score, moved, words):
    dice |= {CHOSEN: [2], EVENT: [score], "recon": [6]}
    war = make_war(FACING, random_events=True)
    run_jobs(twice=True)

    entries = LedgerEntry.objects.filter(cause=Cause.EVENT, target__faction=war.red)
    assert list(entries.values_list("store", "quantity", "target__kind")) == moved
    news = war.turn.bulletins.filter(heading="event")
    assert [(line.faction, words in line.text) for line in news] == [(war.red, True)] * bool(words)
    assert rolls(war, "red", EVENT) == [(6, score, score, 0)]
    assert not Roll.objects.filter(faction=war.blue)
    seen = [each.detail for each in war.known_by("red").sightings if each.group]
    assert seen == [Detail.TYPES] * (score == 5)


@pytest.mark.rule("CA-15")
@pytest.mark.full
def test_a_late_convoy_loses_a_turn(make_war, dice):
    dice |= {CHOSEN: [2, 2], EVENT: [3, 1]}
    war = make_war(FACING | {"Guards": ("red", "town", 4)}, random_events=True).publish()
    late = Convoy.objects.get(faction=war.red, delayed=True)
    assert told(war, "red", f"{late} is a turn late.")
    dice[EVENT] = [3]
    war.publish()
    assert Convoy.objects.get(pk=late.pk).sector == "east"


@pytest.mark.rule("CA-15")
@pytest.mark.full
def test_the_umpires_own_table_sets_the_die_and_is_announced(make_war, dice):
    war = make_war(random_events=True)
    event_table_set(
        war.campaign, [Entry(20, 20, Effect.WORDS, "A comet."), Entry(1, 19, Effect.NOTHING)]
    )
    dice |= {CHOSEN: [1], EVENT: [20]}
    run_jobs()
    assert rolls(war, "blue", EVENT) == [(20, 20, 20, 0)]
    assert "A comet." in war.news("blue")
    assert told(war, None, "changed the table of random events")
