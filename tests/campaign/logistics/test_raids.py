import pytest

from campaign.history.models import Roll
from campaign.logistics import phases
from campaign.logistics.haulage import convoy_send
from campaign.logistics.phases import Ambush, Raid
from campaign.logistics.selectors import statement_of
from campaign.logistics.waybills import waybills_of
from rules.engine.dice import Roll as Throw
from rules.engine.dice import SeededDice
from rules.engine.troops import Quality
from tests.support.toy import toy_unit

ROAD = ("mill", "ford")
RAID = [Raid("red.g1", ROAD)]
pytestmark = pytest.mark.rule("CA-20")


@pytest.fixture
def run(make_front, monkeypatch):
    """Veterans lie in wait for four fuel on their way to the Lancers, past Blue's green guards."""

    def run(attack, defence, raids=RAID, **how):
        groups = {
            "Lancers": ("blue", "ford", 4),
            "Guards": ("blue", "mill", [toy_unit("g", "Guards", quality=Quality.REGULAR)]),
            "Wolves": ("red", "wood", [toy_unit("w", "Wolves", quality=Quality.VETERAN)]),
        }
        front = make_front(groups)
        front.use_up("Lancers", fuel=4)
        convoy_send(front.blue, origin="west", to_group="blue.g1", cargo={"fuel": 4})
        monkeypatch.setattr(
            SeededDice,
            "roll",
            lambda _, die, __, why: Throw(die, attack if why == "raid" else defence),
        )
        return front, front.drive(raids, **how)

    return run


def rolls():
    return [(roll.faction.key, roll.die, roll.passed) for roll in Roll.objects.all()]


def test_a_raid_that_beats_a_d6_takes_half_and_every_load_is_accounted_for(run):
    front, _ = run(4, 3)
    assert rolls() == [("red", 10, True), ("blue", 6, False)]
    assert front.held("Lancers")["fuel"] == 2
    assert "Raided between Mill and Ford, Convoy 1-1 lost 2 fuel." in front.news("blue")
    assert "fuel" not in " ".join(front.news("red") + front.news())
    fuel = statement_of(front.blue, "fuel")
    assert [(flow.source, flow.why, flow.quantity) for flow in fuel.went_out] == [
        ("Lancers", "Spent in battle", 4),
        ("Convoy 1-1", "Lost to a raid", 2),
    ]
    (bill,) = waybills_of(front.blue)
    assert (bill.loaded, bill.aboard) == ({"fuel": 4}, {})
    assert [(line.what, line.stores, line.is_lost) for line in bill.lines] == [
        ("Lost to a raid", {"fuel": 2}, True),
        ("Delivered to Lancers", {"fuel": 2}, False),
    ]
    assert (fuel.total_in, fuel.total_out, fuel.total_held, front.faults()) == (28, 6, 22, [])


def test_an_escort_rolls_its_quality_die_and_wins_a_tie(run):
    front, _ = run(5, 5, escorts={"blue.g2"})
    assert rolls() == [("red", 10, False), ("blue", 8, True)]
    assert front.held("Lancers")["fuel"] == 4


def test_a_raid_on_another_route_finds_nothing(run):
    front, _ = run(6, 1, [Raid("red.g1", ("wood", "ford"))])
    assert (rolls(), front.held("Lancers")["fuel"]) == ([], 4)
    assert front.news("red") == ["The raid by Wolves between Wood and Ford found no convoy."]


@pytest.mark.parametrize(("won", "left"), [(True, 2), (False, 4)])
def test_the_umpire_can_have_it_played_as_a_battle(run, won, left):
    front, ambushes = run(6, 1, escorts={"blue.g2"}, as_battles={"red.g1"})
    assert ambushes == [Ambush("red.g1", "blue.g2", ROAD)]
    assert front.convoys() == [("mill", {"fuel": 4})]
    for _ in range(2):
        phases.ambush_settle(front.turn, "red.g1", won=won)
    assert front.convoys() == [("mill", {"fuel": left})]


def test_a_convoy_in_a_sector_that_falls_is_overrun(front):
    front.put("Lancers", "ford")
    front.use_up("Lancers", fuel=4)
    front.upkeep()
    front.take("west", front.red)
    front.upkeep()
    assert front.convoys() == []
    assert [front.depots(front.red)[at]["fuel"] for at in ("west", "east")] == [8, 22]
    assert front.faults() == []
