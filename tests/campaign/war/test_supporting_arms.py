"""What aircraft, mines, guns in orbit, recovery and casevac mean to a Dirtside campaign.

Prices are the book's: a DFO load 30, a medium round 30, a heavy one 40, and mines 100 a marker.
"""

import pytest

from battles.verify import battle_faults
from campaign.forces.models import ElementStatus
from campaign.history.models import Roll
from campaign.logistics.services import stores_buy, unit_replace, unit_resupply
from campaign.war.verify import campaign_faults
from rules.engine.report import Fate
from rules.engine.setup import Posting
from tests.support.jobs import run_jobs
from tests.support.scripted import DirtsideWar, Script, activation, order
from tests.support.war import GONE

BLUE = """\
unit,design,count,element,posting,markers
Rifles,Line Rifle Team,4,,,
Moles,Minelayer,2,,,2 mines
Mercy,Field Ambulance,1,,,
Haven,Mobile Aid Post,1,,,
Kestrel,Ground-Attack Fighter,2,,,4 HEF + 2 MAK
Thunder,Medium Artillery Vehicle,3,,off table,2 HEF + 1 mines
Zenith,Heavy Artillery Vehicle,2,,in orbit,2 HEF
Winches,Recovery Vehicle,1,,,
Sabres,Medium Battle Tank,3,,,
"""
RED = """\
unit,design,count,markers
Lancers,Colonial Tank,3,
Buggies,Troop Truck,1,
Shrike,Ground-Attack Fighter,1,3 HEF
"""
WRECK = {"fate": Fate.KNOCKED_OUT}


@pytest.fixture
def war(umpire, owner, opponent):
    rich = {"starting_requisition": 5000}
    return DirtsideWar(umpire, owner, opponent, blue=BLUE, red=RED, **rich).by_hand()


def munitions(war, name):
    return {store: n for store, n in war.held(name).items() if "/" in store}


def cost_to_resupply(war, name):
    before = war.depot()["requisition"]
    unit_resupply(war.unit(name), buying=True)
    return before - war.depot()["requisition"]


def report_page(client, engagement):
    return " ".join(client.get(engagement.battle.get_absolute_url()).text.split())


@pytest.mark.rule("CA-16")
def test_each_kind_of_munition_is_a_store_of_its_own(war, owner, client_for):
    assert munitions(war, "Kestrel") == {"DFO/HEF": 4, "DFO/MAK": 2}
    assert munitions(war, "Moles") == {"markers/mines": 2}
    assert munitions(war, "Thunder") == {"markers/mines": 1, "rounds/medium/HEF": 6}

    before = war.depot()["requisition"]
    stores_buy(war.blue, store="dfo/mak", quantity=2)
    stores_buy(war.blue, store="markers/mines", quantity=1)
    assert before - war.depot()["requisition"] == 2 * 30 + 100
    page = client_for(owner).get(f"/campaigns/{war.slug}/factions/blue/supply/").text
    assert all(words in page for words in ("MAK DFO loads", "ine markers", "heavy HEF rounds"))


@pytest.mark.rule("CA-16", "CA-23")
@pytest.mark.parametrize(
    ("name", "spent", "left", "cost"),
    [
        ("Kestrel", {"HEF": 3, "MAK": 2}, {"HEF": 1}, 5 * 30),
        ("Moles", {"mines": 1}, {"mines": 1}, 100),
        ("Thunder", {"HEF": 1, "mines": 1}, {"HEF": 1}, 3 * 30 + 100),
        ("Zenith", {"HEF": 1}, {"HEF": 1}, 2 * 40),
    ],
)
def test_what_is_left_carries_over_and_the_rest_is_bought_at_book_cost(
    war, name, spent, left, cost
):
    full = war.lined_up(name).munitions
    war.play(units={name: {"munitions_spent": spent}})

    assert war.lined_up(name).munitions == left
    assert [cost_to_resupply(war, name) for _ in range(2)] == [cost, 0]
    assert war.lined_up(name).munitions == full
    assert campaign_faults(war.campaign) == []


@pytest.mark.rule("CA-16", "CA-25")
def test_a_lost_aircraft_takes_its_share_and_a_damaged_one_comes_home(war, owner, client_for):
    fought = war.play(
        "red",
        units={"Kestrel": {"munitions_spent": {"HEF": 2}}},
        elements={"Kestrel 1": GONE, "Kestrel 2": {"damage": ("damaged",)}},
    )

    flight = war.lined_up("Kestrel")
    assert [(each.name, each.damage) for each in flight.elements] == [("Kestrel 2", ("damaged",))]
    assert flight.munitions == {"HEF": 1, "MAK": 1}
    page = report_page(client_for(owner), fought)
    assert "Stores lost</dt><dd>1 HEF DFO load, 1 MAK DFO load" in page
    assert "Kestrel 2 came back damaged." in page
    # One aircraft has three racks, and two have six.
    assert cost_to_resupply(war, "Kestrel") == 1 * 30
    unit_replace(war.unit("Kestrel"), [war.element("Kestrel 1").uuid])
    assert cost_to_resupply(war, "Kestrel") == 3 * 30
    assert campaign_faults(war.campaign) == []


@pytest.mark.rule("CA-23")
def test_a_lost_gun_takes_its_rounds_and_a_lost_minelayer_its_mines(war):
    war.play(elements={"Thunder 1": GONE, "Moles 1": GONE})

    assert munitions(war, "Thunder") == {"markers/mines": 1, "rounds/medium/HEF": 4}
    assert war.lined_up("Thunder").munitions == {"HEF": 2, "mines": 1}
    assert war.lined_up("Moles").munitions == {"mines": 1}


@pytest.mark.rule("CA-25")
@pytest.mark.parametrize(
    ("winch", "needs"),
    [({}, 3), (GONE, 4), ({"stranded": True, "damage": ("immobilised",)}, 4)],
)
def test_a_running_recovery_vehicle_saves_wrecks_on_a_three(war, winch, needs, owner, client_for):
    tanks = ("Sabres 1", "Sabres 2", "Sabres 3")
    fought = war.play(elements={"Winches 1": winch, **dict.fromkeys(tanks, WRECK)})

    for name in tanks:
        roll = Roll.objects.get(subject=name, purpose="salvage")
        assert (war.element(name).status == ElementStatus.WRECK) == (roll.score >= needs)
    told = "+1 for a recovery vehicle" in report_page(client_for(owner), fought)
    assert told == (needs == 3)


@pytest.mark.rule("CA-25")
def test_the_holder_alone_is_told_what_became_of_its_captures(war, owner, opponent, client_for):
    left = {"fate": Fate.ABANDONED}
    fought = war.play(elements={"Lancers 1": left, "Buggies 1": left, "Sabres 1": left})

    page = report_page(client_for(owner), fought)
    assert "Sabres took over a captured Colonial Tank." in page
    assert "A captured Troop Truck was stripped for" in page
    assert "Sabres 1 was abandoned, and brought back." in page
    theirs = report_page(client_for(opponent), fought)
    assert "Lancers 1 was abandoned, and fell into enemy hands." in theirs
    assert "took over" not in theirs
    assert [len(war.lined_up(name).elements) for name in ("Sabres", "Lancers")] == [4, 2]


@pytest.mark.rule("CA-25")
def test_after_a_draw_each_side_keeps_the_stranded_and_abandoned_but_no_wreck(war):
    stranded = {"stranded": True, "damage": ("immobilised",)}
    fates = (WRECK, stranded, {"fate": Fate.ABANDONED})
    names = ("Sabres", "Lancers")
    war.play(None, elements={f"{u} {n}": f for u in names for n, f in enumerate(fates, 1)})

    for name in names:
        assert [e.status for e in war.unit(name).establishment] == ["lost", "fit", "fit"]
    assert not Roll.objects.exists()


@pytest.mark.rule("CA-26")
def test_what_missed_the_drop_is_back_after_one_battle_just_as_it_was(war, owner, client_for):
    astray = {"fate": Fate.ASTRAY, "damage": ("damaged",)}
    fought = war.play("red", elements={"Moles 1": astray, "Moles 2": astray})
    assert "Moles 1 missed the drop, but will find" in report_page(client_for(owner), fought)
    assert "Moles" not in war.next_setup().names().values()

    war.play()

    moles = war.lined_up("Moles")
    assert [each.damage for each in moles.elements] == [("damaged",)] * 2
    assert (moles.munitions, moles.out_of_fuel) == ({"mines": 2}, False)
    assert campaign_faults(war.campaign) == []


def test_the_guns_hold_the_table_when_only_they_the_aircraft_and_the_ship_are_left(war):
    spared = ("Kestrel", "Thunder", "Zenith")
    blue = (unit for unit in war.next_setup().sides[0].units if unit.name not in spared)
    war.play(elements={element.name: GONE for unit in blue for element in unit.elements})

    assert war.lined_up("Thunder").posting is Posting.TABLE
    assert war.lined_up("Zenith").posting is Posting.ORBIT


def bombing(flight, at, heading, loads):
    bombs = [{"element": f"{flight} 1", "munition": "HEF", "loads": loads}]
    return activation(flight, order("fly_pass", at=at, heading=heading, bombs=bombs))


def ambulance_drives_to(spot):
    return [order("move", routes=[{"element": "Mercy 1", "points": [spot]}]), order("end")]


PLACES = {"Rifles": 12, "Moles": 3, "Mercy": 18, "Haven": 20, "Winches": 23, "Sabres": 7}
CALL = order("call_fire", observer="Sabres 1", battery="Zenith", at=[20, 6], munition="HEF")
AIR_RAID = {
    (0, "blue"): [
        *(order("deploy", unit=name, at=[3, y]) for name, y in PLACES.items() if name != "Sabres"),
        order("deploy", unit="Sabres", at=[3, 7], leaders=["Sabres 1"]),
    ],
    (0, "red"): [
        order("deploy", unit="Lancers", at=[33, 12]),
        order("deploy", unit="Buggies", at=[33, 20]),
    ],
    (1, "blue"): [
        *bombing("Kestrel", [27, 12], 90, 3),
        *activation("Moles", order("lay_mines", element="Moles 1"), order("end")),
        *activation("Sabres", CALL, order("end")),
        *activation("Zenith"),
        order("stop_for_turn"),
        *ambulance_drives_to([3.6, 12.5]),
    ],
    (1, "red"): bombing("Shrike", [9, 12], 270, 1),
    (2, "blue"): [order("stop_for_turn"), *ambulance_drives_to([3, 19.4])],
}


@pytest.mark.rule("CA-23", "CA-26")
def test_a_short_war_with_every_supporting_arm_adds_up(war, owner, client_for):
    """People fight the first battle, and the computer two more."""
    war.find_seed(AIR_RAID, lambda reports: any(e.evacuated for e in reports["Rifles"].elements))
    battle = war.open_battle()
    script = Script(AIR_RAID, battle.setup)
    while war.give_orders(battle, script):
        run_jobs(twice=True)
    run_jobs(twice=True)

    left = {name: war.lined_up(name).munitions for name in ("Kestrel", "Moles", "Zenith", "Shrike")}
    assert left == {
        "Kestrel": {"HEF": 1, "MAK": 2},
        "Moles": {"mines": 1},
        "Zenith": {"HEF": 1},
        "Shrike": {"HEF": 2},
    }
    roll = Roll.objects.filter(purpose="return to the unit").first()
    assert (war.element(roll.subject).status == ElementStatus.RETURNING) == (roll.score >= 4)
    page = report_page(client_for(owner), battle.engagement)
    assert f"{roll.subject} was lost and evacuated" in page
    assert "+1 for being evacuated" in page

    war.units.update(auto_resupply=True, auto_repair=True)
    battles = [battle, war.fight(twice=True), war.fight(twice=True)]
    battle.refresh_from_db()
    assert war.turn.number == 4
    assert [fault for each in battles for fault in battle_faults(each)] == []
    assert campaign_faults(war.campaign) == []
