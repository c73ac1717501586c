"""Aircraft in battle, through real orders, on a table 72" by 48" with Blue to the west."""

import math

import pytest
from msgspec.structs import replace

from rules.dirtside import orders
from rules.dirtside.events.fire import ShotRolled
from rules.dirtside.events.flight import BurstRanged
from rules.dirtside.orders import Fly, Shot, Stick
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.setup import Posting
from rules.ww2.spec import Bomb, Nation
from tests.rules.commander.dirtside.positions import of_kind, play
from tests.rules.dirtside.game.firing_range import at, blanks, cover, rank, shot, why
from tests.rules.ww2.period import HULK, RIFLES, SHERMAN, SHIPPED, TRUCK, battle, mounting
from tests.support.skirmish import unit

AIM = at(5)  # 15" from Blue's edge
MISS = (10, 5)  # an accuracy roll, and the direction: straight on


def flight(key, *names, markers=2):
    return unit(key, *((SHIPPED[name], None) for name in names), munitions={"HEF": markers})


def raid(name, *targets, blue=(), red=(), markers=2, **terms):
    home = unit("b", (HULK, (1, 1)))
    enemy = [rank("x", 5, *(targets or [HULK])), *red]
    return battle([flight("a", name, markers=markers), home, *blue], enemy, **terms)


def aloft(fight, key, where, facing, height=1):
    fight.state.amend_unit(key[0], known=True, flew_in=fight.state.turn - 1 or -1)
    state = {"at": where, "facing": facing, "height": height, "placed": True}
    fight.state.amend_element(key, mode=orders.Mode.HIGH, **state)


def bombs(count=1, height="low", **how):
    return Fly(AIM, height=height, bombs=(Stick("a1", count),), **how)


def ranging(fight, order, *dice):
    return [event for event in fight.do(order, *dice) if isinstance(event, BurstRanged)]


@pytest.mark.rule("WW-15")
@pytest.mark.rule("WW-16")
@pytest.mark.parametrize(
    ("name", "speed"), [("Birddog", 20), ("Stuka", 35), ("IL-2", 35), ("P-40", 50), ("B-25", 50)]
)
def test_it_flies_between_half_its_speed_and_all_of_it(name, speed):
    fight = raid(name)
    assert why(fight.refused(Fly((5, 24), inches=speed + 1))) == ("too_far", "WW-15")
    assert why(fight.refused(Fly((speed + 1, 24)))) == ("too_far", "WW-15")
    assert why(fight.refused(Fly((5, 24), inches=speed / 2 - 1))) == ("too_slow", "WW-15")
    fight.do(Fly((5, 24)))
    assert (fight["a1"].at, fight["a1"].airborne) == ((speed / 2, 24), True)


@pytest.mark.rule("WW-15")
@pytest.mark.parametrize(("name", "radius"), [("Birddog", 12), ("Stuka", 20), ("P-40", 45)])
def test_it_turns_no_tighter_than_its_radius(name, radius):
    def after_45_degrees(radius):
        return 10 + radius * math.sqrt(0.5), 5 + radius * (1 - math.sqrt(0.5))

    fight = raid(name)
    aloft(fight, "a1", (10, 5), 90)
    assert why(fight.refused(Fly(after_45_degrees(radius - 0.5)))) == ("too_tight", "WW-15")
    fight.do(Fly(after_45_degrees(radius + 0.01)))
    assert fight["a1"].facing == pytest.approx(135, abs=3)


@pytest.mark.rule("WW-15")
def test_a_flight_left_alone_flies_on_and_must_come_about_once_off_the_table():
    fight = raid("P-40")
    fight.do(Fly((5, 24), inches=30))
    fight.next_turn("b")
    fight.next_turn("b")
    assert fight["a1"].at == (55, 24)
    fight.next_turn()
    # It left in turn 3, and half a circle of 45" takes over two moves of 50".
    assert (fight.state.turn, fight["a1"].at, fight["a"].back_in) == (4, None, 6)
    assert why(fight.refused(Fly(AIM))) == ("coming_about", "WW-15")


@pytest.mark.rule("WW-17")
def test_guns_reach_the_ground_only_from_low_height():
    fight, strafe = raid("P-40", RIFLES), (Shot("a1", "HMG", "x1"), Shot("a1", "MMG", "x1"))
    assert why(fight.refused(Fly(AIM, height="medium", shots=strafe))) == ("wrong_height", "WW-17")
    both = Fly(AIM, shots=strafe[:1], bombs=(Stick("a1"),))
    assert fight.refused(both).code == "one_attack"
    fight.do(Fly(AIM, shots=strafe), blanks(6), blanks(6, "red 3"))
    assert fight.condition() == "lost"


@pytest.mark.rule("WW-17")
@pytest.mark.parametrize(
    ("name", "height", "needs", "scatter"),
    [
        ("P-40", "low", 2, Die.D10),
        ("B-25", "high", 2, Die.D10),
        ("Stuka", "low", 5, Die.D6),
        ("Stuka", "medium", 2, Die.D10),
    ],
)
def test_each_bomb_is_rolled_for_and_scatters_by_itself(name, height, needs, scatter):
    fight = raid(name)
    hit, miss = ranging(fight, bombs(2, height), needs, needs + 1, 5, 6, blanks(1))
    assert (hit.needs, hit.scatter, miss.scatter[1].die) == (needs, (), scatter)


@pytest.mark.rule("WW-15")
@pytest.mark.parametrize(("name", "across"), [("P-40", 2), ("A-26", 3), ("B-25", 4)])
def test_bombs_have_their_blast_and_their_chits_are_totalled(name, across):
    near, far = ((RIFLES, at(5, across / 2 + more)) for more in (0, 0.1))
    fight = raid(name, red=[unit("y", near, far)])
    fight.do(bombs(2), 1, 1, blanks(2), ["red 2", "yellow 1"])
    assert (fight.condition("y1"), fight.condition("y2")) == ("lost", "unharmed")


@pytest.mark.rule("WW-17")
def test_a_miss_falls_on_whatever_is_there():
    fight = raid("P-40", blue=[unit("c", (TRUCK, at(12)))])
    fight.do(bombs(), *MISS, 7, ["red 1"])
    assert fight.condition("c1") == "knocked out"


@pytest.mark.rule("WW-15")
def test_one_marker_is_an_aircrafts_whole_load():
    assert why(raid("P-40", markers=0).refused(bombs())) == ("no_bombs", "WW-15")
    fight = raid("P-40", markers=1)
    fight.do(bombs(3), *(*MISS, 9) * 3)
    assert fight.state.secrets["a"].munitions == {"HEF": 0}
    fight.next_turn()
    again = replace(bombs(2), at=at(25))
    assert fight.refused(again).code == "no_bombs"
    assert len(ranging(fight, replace(again, bombs=(Stick("a1"),)), 1)) == 1


@pytest.mark.rule("WW-16")
def test_only_a_bomber_attacks_several_targets_in_line():
    order = Fly(AIM, bombs=(Stick("a1"), Stick("a1", beyond=8)))
    assert why(raid("P-40").refused(order)) == ("one_target", "WW-16")
    fight = raid("B-25", TRUCK, red=[rank("y", 13, TRUCK)])
    assert fight.refused(replace(order, bombs=(Stick("a1", beyond=11),))).code == "bad_aim"
    fight.do(order, 1, 1, ["red 1"], ["red 1"])
    assert [fight.condition(key) for key in ("x1", "y1")] == ["knocked out"] * 2


@pytest.mark.rule("WW-17")
def test_a_target_in_a_wood_must_be_called_in():
    wood = {"terrain": (cover(5),)}
    blind = battle([flight("a", "P-40"), rank("b", 0, RIFLES)], [rank("x", 5, HULK)], **wood)
    assert why(blind.refused(bombs())) == ("no_sight", "WW-17")
    unheard = raid("P-40", blue=[rank("c", 0, SHERMAN)], **wood)
    assert (ranging(unheard, bombs(), 3), unheard["a1"].bombs_dropped) == ([], 0)
    heard = raid("P-40", blue=[rank("c", 0, SHERMAN)], **wood)
    assert ranging(heard, bombs(), 2, 1, blanks(1))[0].needs == 2


@pytest.mark.rule("WW-15")
@pytest.mark.parametrize(
    ("nation", "contact", "needs"), [(Nation.US, [2], 4), (Nation.BRITISH, [], 2)]
)
def test_only_the_us_has_air_controllers(nation, contact, needs):
    observer = replace(SHIPPED["Forward Observer"], nation=nation)
    fight = raid("P-40", blue=[rank("c", 0, observer)])
    assert ranging(fight, bombs(), *contact, 1, blanks(1))[0].needs == needs


@pytest.mark.rule("WW-16")
@pytest.mark.rule("WW-17")
@pytest.mark.parametrize(("features", "hits"), [((), 1), ((cover(5),), 0)])
def test_each_rocket_is_rolled_for_and_ground_attack_adds_1_in_the_open(features, hits):
    fight = raid("IL-2", SHERMAN, terrain=features)
    defence = [4] * (1 + len(features))
    events = fight.do(
        Fly(AIM, shots=(Shot("a1", "UR/1", "x1"),)), 4, 3, *defence, *[blanks(1)] * hits
    )
    (rolled,) = (each for each in events if isinstance(each, ShotRolled))
    assert ([roll.die for roll in rolled.rolls], rolled.hits) == ([Die.D8] * 2, hits)


@pytest.mark.rule("WW-16")
@pytest.mark.parametrize(("name", "observes"), [("Birddog", True), ("P-40", False)])
def test_only_a_spotter_calls_for_fire(name, observes):
    guns = unit(
        "g", (SHIPPED["Towed LVC/4"], None), posting=Posting.OFF_TABLE, munitions={"HEF": 1}
    )
    fight, call = (
        raid(name, blue=[guns]),
        orders.CallFire("a1", "g", AIM, "HEF", orders.Sheaf.CONVERGED),
    )
    aloft(fight, "a1", (30, 5), 90, height=3)
    if observes:
        fight.do(call, 2)
        assert fight.state.missions["blue"].laying.needs == 4
    else:
        assert fight.refused(call).code == "no_contact"


@pytest.mark.rule("WW-11")
@pytest.mark.parametrize(
    ("height", "guns"), [("low", ("y1", "y2", "y3")), ("medium", ("y2", "y3")), ("high", ("y3",))]
)
def test_flak_fires_on_any_part_of_the_course_that_it_can_reach(height, guns):
    flak = [(mounting(f"MVC/{n}", anti_aircraft=True), (24, 24 + n * 4)) for n in (1, 3, 4)]
    fight = raid("P-40", red=[unit("y", *flak, (SHIPPED["Wirbelwind"], (24, 33.5)))])
    fight.do(Fly(AIM, height=height))
    assert fight.state.stack[-1].guns == guns


@pytest.mark.rule("WW-11")
def test_a_damaged_aircraft_goes_home_without_bombing():
    fight = raid("P-40", SHIPPED["Wirbelwind"])
    fight.do(bombs())
    fight.do(shot("LAD", "x1", "a1"), 10, blanks(4, "green 1"))
    assert (fight.condition("a1"), fight["a1"].placed, fight["a1"].bombs_dropped) == (
        "damaged",
        False,
        0,
    )


def dogfight(own, enemy, height=1):
    """The enemy is over the aim, head on."""
    fight = battle(
        [flight("a", own), rank("b", 0, HULK)], [flight("x", enemy), rank("y", 40, HULK)]
    )
    aloft(fight, "x1", AIM, 270, height)
    return fight


def attack(fight, weapon, *dice):
    fight.do(Fly(AIM, shots=(Shot("a1", weapon, "x1"),)))
    fight.do(orders.HoldFire(), *dice)


@pytest.mark.rule("WW-16")
def test_a_fighter_fires_first_on_a_bomber():
    killed = dogfight("P-40", "B-25")
    attack(killed, "HMG", 6, 1, blanks(4, "yellow 2"))
    assert (killed.rolled[:2], killed.condition()) == ([Die.D6, Die.D4], "destroyed")
    missed = dogfight("P-40", "B-25")
    attack(missed, "HMG", 1, 4, 6, 1, 1, 1, blanks(2, "yellow 2"))
    assert missed.condition("a1") == "destroyed"


@pytest.mark.rule("WW-16")
def test_two_fighters_fire_at_the_same_moment():
    fight = dogfight("P-40", "Zero")
    attack(fight, "HMG", 6, 1, 6, 1, *[blanks(4, "yellow 2")] * 2)
    assert [fight.condition(key) for key in ("a1", "x1")] == ["destroyed"] * 2


@pytest.mark.rule("WW-16")
@pytest.mark.parametrize(
    ("enemy", "height", "intercepts"),
    [("Zero", 1, True), ("Zero", 2, False), ("Stuka", 1, False), ("IL-2", 1, False)],
)
def test_who_takes_opportunity_fire_at_a_passing_flight(enemy, height, intercepts):
    fight = dogfight("P-40", enemy, height)
    fight.do(Fly(AIM))
    assert (fight.pending.kind == "air defence") is intercepts
    if intercepts:
        fight.do(shot("LAD", "x1", "a1"), 6, 1, blanks(4, "yellow 2"))
        assert fight.condition("a1") == "destroyed"


def test_air_combat_needs_the_same_height():
    order = Fly(AIM, shots=(Shot("a1", "HMG", "x1"),))
    assert why(dogfight("P-40", "Zero", 3).refused(order)) == ("wrong_height", "WW-16")


@pytest.mark.rule("WW-17")
def test_players_at_a_real_table_are_asked_what_lies_under_each_bomb():
    fight = raid("P-40", TRUCK, declared=True)
    order = Fly(bombs=(Stick("a1", 2),))
    asked = fight.declare(order, 1, *MISS, 3, ["red 1", "red 0"], around=["x1"])
    assert asked == ["terrain", "aim", "around", "around", "on"]
    assert (fight.condition(), fight["a1"].airborne) == ("knocked out", True)


def test_a_transport_lands_its_troops_by_a_pass():
    airlift = unit("a", (SHIPPED["C-47"], None), (RIFLES, None))
    fight = battle([airlift, rank("b", 0, HULK)], [rank("x", 40, HULK)])
    assert fight.refused(Fly(AIM)).code == "no_aircraft"
    fight.do(orders.FlyPass(AIM, 90, land=True))
    fight.do(orders.Resolve())
    fight.do(orders.Unload(("a2",)))
    assert fight["a2"].exposed


@pytest.mark.rule("WW-12")
def test_a_tanks_lvc_fires_he_at_what_it_can_see():
    tanks = rank("a", 0, *[SHIPPED["PzKw III (LVC)"]] * 2)
    fight = battle([tanks], [rank("x", 24, RIFLES, TRUCK, RIFLES), rank("y", 10, SHERMAN)])
    assert why(fight.refused(orders.FireHE(("a1",), "y1"))) == ("armoured", "WW-12")
    assert why(fight.refused(orders.FireHE(("a1",), "x2"))) == ("out_of_range", "WW-12")
    fight = battle([tanks], [rank("x", 20, RIFLES, TRUCK, RIFLES)])
    order = orders.FireHE(("a1", "a2"), "x1")
    fight.do(order, 3, ["red 2", "yellow 1"], ["red 1", "green 3"])
    assert [fight.condition(f"x{n}") for n in (1, 2, 3)] == ["lost", "knocked out", "unharmed"]
    fight.next_turn()
    (miss,) = ranging(fight, replace(order, target="x3"), 4, 1, 4)
    assert miss.scatter[1].die is Die.D4


def test_the_computer_dive_bombs_trucks_and_not_beside_its_own_troops():
    (order,) = of_kind(play(raid("Stuka", TRUCK, TRUCK, TRUCK)), Fly)
    assert (order.height, order.bombs) == ("low", (Stick("a1", 5),))
    crowded = raid("Stuka", TRUCK, TRUCK, blue=[rank("c", 4, RIFLES, RIFLES)])
    assert not any(order.bombs for order in of_kind(play(crowded), Fly))


def test_the_computers_fighters_go_for_a_bomber():
    (order,) = of_kind(play(dogfight("P-40", "B-25", 3)), Fly)
    assert (order.height, order.shots[0].target) == ("high", "x1")


def test_the_computers_spotter_stays_over_the_table():
    fight = raid("Birddog")
    for _ in range(5):
        assert of_kind(play(fight), Fly)
        assert (fight["a1"].airborne, fight["a1"].height) == (True, 3)


def test_the_computer_shells_infantry_beyond_aimed_fire():
    gun = rank("a", 0, SHIPPED["PzKw IV (LVC)"])
    fight = battle([gun], [rank("x", 22, RIFLES, RIFLES)])
    fight.state.amend_element("a1", immobilised=True)
    assert of_kind(play(fight), orders.FireHE)


@pytest.mark.rule("WW-16")
@pytest.mark.parametrize(("terrain", "needs"), [(None, 3), (Terrain.URBAN, 2)])
def test_ground_attack_bombs_are_one_easier_only_in_the_open(terrain, needs):
    sturmovik = replace(SHIPPED["IL-2"], bombs=(Bomb.LIGHT,))
    blue = [unit("a", (sturmovik, None), munitions={"HEF": 1}), unit("b", (HULK, (1, 1)))]
    ground = [cover(5, terrain)] if terrain else []
    fight = battle(blue, [rank("x", 40, HULK)], terrain=ground)
    assert [each.needs for each in ranging(fight, bombs(), 1)] == [needs]
