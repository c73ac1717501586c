"""The odds shown, against sums done here from the book's figures alone."""

from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import comb, prod

import pytest

from rules.dirtside import orders
from rules.dirtside.design.spec import Gun, Launcher
from rules.dirtside.design.workshop import shipped_designs
from rules.dirtside.equipment import Grade, GunType, Missile
from rules.engine.aide import ON, Chance
from rules.engine.battlefield import Terrain
from rules.engine.setup import Posting
from tests.rules.dirtside.drill import (
    HULL,
    MISS,
    OBSERVERS,
    RIFLES,
    TANK,
    Drill,
    abreast,
    armed,
    to,
    vehicle,
)
from tests.support.aided import drawn, exactly, give, kit, plan
from tests.support.skirmish import box, unit

POT = {
    **{("red", value): count for value, count in enumerate((5, 20, 15, 10))},
    **{(c, v): count for c in ("yellow", "green") for v, count in enumerate((3, 10, 7, 5))},
    ("boom", 0): 5,
    ("mobility", 0): 7,
    ("target", 0): 5,
    ("firer", 0): 2,
}


def share_of_hands(size, holds, pot=POT):
    hands = (hand for hand in combinations_with_replacement(pot, size) if holds(hand))
    ways = sum(prod(comb(pot[chit], hand.count(chit)) for chit in set(hand)) for hand in hands)
    return Fraction(ways, comb(sum(pot.values()), size))


def total(hand, colours):
    return sum(value for colour, value in hand if colour in colours)


def kills(colours, armour):
    def holds(hand):
        beaten = ("boom", 0) in hand or total(hand, colours) > armour
        return beaten and ("firer", 0) not in hand

    return holds


def beats(die, *opposing):
    rolls = list(product(*(range(1, sides + 1) for sides in (die, *opposing))))
    return Fraction(sum(score > max(rest) for score, *rest in rolls), len(rolls))


def shown(firer, target=HULL, *, inches=20, facing=None, options=None, **sketched):
    red = [unit("r", (target, (10 + inches, 20)), facing=facing)]
    game = Drill([unit("b", (firer, (10, 20)))], red, options=options).begin("b")
    planned = plan(game, "fire", target="r", **sketched)
    return exactly(planned.settings[0].chances)


def test_a_laser_at_a_front():
    """Basic fire control at Close range is a D8, and so is signature 3. Only red counts."""
    odds = shown(TANK)

    def damages(hand):
        return total(hand, ["red"]) == 3 and not {("boom", 0), ("firer", 0)} & set(hand)

    assert odds == {
        "Hit": Fraction(28, 64),
        "Kill": beats(8, 8) * share_of_hands(3, kills(["red"], 3)),
        "Damage": beats(8, 8) * share_of_hands(3, damages),
    }


def test_a_flank_is_thinner_and_moving_on_costs_a_die():
    odds = shown(TANK, facing=0, settings={"then-move": ON})
    assert odds["Kill"] == beats(6, 8) * share_of_hands(3, kills(["red"], 2))


def test_the_house_pot_is_the_one_counted():
    odds = shown(TANK, options={"pot": {"boom": 0}})
    assert odds["Kill"] == beats(8, 8) * share_of_hands(
        3, kills(["red"], 3), POT | {("boom", 0): 0}
    )


def test_twin_barrels_roll_against_one_defence_and_a_failure_stops_the_second_draw():
    odds = shown(armed(guns=(Gun(GunType.HEL, 3, barrels=2),), size=5))

    kill = share_of_hands(3, kills(["red"], 3))
    goes_on = 1 - kill - share_of_hands(3, lambda hand: ("firer", 0) in hand)
    by_hits = (0, kill, kill + goes_on * kill)
    rolls = list(product(range(1, 9), repeat=3))
    assert odds["Kill"] == sum(by_hits[(a > d) + (b > d)] for a, b, d in rolls) / len(rolls)


def test_each_missile_of_a_salvo_has_its_own_chance():
    """Enhanced guidance is a D8, and no ECM a D4. A heavy missile draws five, of any colour."""
    odds = shown(vehicle(launchers=(Launcher(Missile.HEAVY, Grade.ENHANCED),) * 2))

    one = beats(8, 4) * share_of_hands(5, kills(["red", "yellow"], 3))
    assert odds["Kill"] == 1 - (1 - one) ** 2


def test_rifles_at_a_team_in_the_open():
    game = Drill([unit("b", (RIFLES, (10, 20)))], [unit("r", (RIFLES, (13, 20)))]).begin("b")
    planned = plan(game, "fire", target="r1")

    kill = share_of_hands(2, lambda hand: total(hand, ["red", "yellow"]) >= 4)
    assert exactly(planned.settings[0].chances) == {"Kill": kill}
    # A Regular D8 against leadership 2: 4 or more, 2 or 3, and 1.
    assert planned.notes == (
        "A team's odds apply if it aims: all aim 62%, half aim 25%, none aim 12%.",
    )


def test_one_tap_spreads_a_volley_and_each_shot_can_then_be_changed():
    game = Drill([unit("b", *abreast(TANK, 3, 10))], [unit("r", *abreast(HULL, 3, 30))]).begin("b")
    planned = plan(game, "fire", target="r2")
    assert sorted(shot["target"] for shot in planned.order["shots"]) == ["r1", "r2", "r3"]

    first, second = planned.settings[:2]
    at_third = next(option.value for option in second.options if option.target == "r3")
    planned = plan(game, "fire", target="r", settings={first.name: "hold", second.name: at_third})

    shots = [(shot["element"], shot["target"]) for shot in planned.order["shots"]]
    assert shots == [("b2", "r3"), ("b3", "r2")]
    assert len(drawn(planned, "shot")) == 2
    give(game, planned, *MISS, *MISS)


def test_each_target_has_its_sight_range_and_band_or_the_reason_why_not():
    gun = armed(guns=(Gun(GunType.HKP, 3),))  # 18", 30" and 42"
    spots = {"near": (20, 20), "far": (45, 20), "beyond": (60, 20), "masked": (10, 40)}
    red = [unit(key, (HULL, at)) for key, at in spots.items()]
    wood = box(Terrain.DENSE_WOODS, 5, 28, 15, 34)
    game = Drill([unit("b", (gun, (10, 20)))], red, terrain=[wood]).begin("b")

    targets = {each.piece: each for each in plan(game, "fire").targets}

    found = {key: (t.distance, t.seen, t.band) for key in spots if (t := targets[f"{key}1"])}
    assert found == {
        "near": (10, True, "Close"),
        "far": (35, True, "Long"),
        "beyond": (50, True, ""),
        "masked": (20, False, ""),
    }
    assert 'beyond the 42"' in targets["beyond1"].why_not
    assert plan(game, "fire", target="masked").order is None


def test_opportunity_fire_is_aimed_at_the_mover_and_meets_its_extra_die():
    game = Drill([unit("b", (HULL, (10, 20)))], [unit("r", (TANK, (40, 20)))]).begin("b")
    game.do(to("b1", (14, 20)))

    assert (kit(game).first, kit(game).unit) == ("fire:r", "b")
    planned = plan(game, "fire:r")
    assert exactly(planned.settings[0].chances)["Hit"] == beats(8, 8, 6)
    give(game, planned, 1, 8, 6)
    assert game.pending.kind == "orders"
    game.do(orders.End())


@pytest.mark.parametrize(
    ("sheaf", "draws"), [("Converged", 2), ("Open, along the line of fire", 1)]
)
def test_shells_on_a_roof(sheaf, draws):
    """A medium gun draws two chits on a vehicle, and MAK counts red and yellow."""
    battery = [(shipped_designs()["Medium Artillery Vehicle"], None)] * 2
    guns = unit("guns", *battery, posting=Posting.OFF_TABLE, munitions={"MAK": 1})
    game = Drill([unit("b", (OBSERVERS, (10, 20))), guns], [unit("r", (HULL, (30, 20)))]).begin("b")

    note = plan(game, "call", (30, 20), settings={"sheaf": sheaf}).notes[0]

    one = share_of_hands(2, lambda hand: ("boom", 0) in hand or total(hand, ["red", "yellow"]) > 2)
    assert note == f"Under the template: R1 (kill {round(100 * (1 - (1 - one) ** draws))}%)."


def test_area_defence_is_told_what_spreading_its_fire_costs():
    """An enhanced system is a D8, one lower for a second missile. The guidance is a D6."""
    launcher = vehicle(launchers=(Launcher(Missile.HEAVY, Grade.BASIC),) * 2)
    red = [unit("r", (shipped_designs()["Area-Defence Vehicle"], (30, 20)))]
    game = Drill([unit("b", (launcher, (10, 20)))], red).begin("b")
    game.state.amend_element("r1", sensors=True)
    give(game, plan(game, "fire", target="r"))

    assert [option.label for option in kit(game).offers[0].fields[0].options] == [
        f"2 of 2 · {round(100 * beats(6, 6))}% to stop each",
        f"1 of 2 · {round(100 * beats(8, 6))}% to stop each",
        "None",
    ]


@pytest.mark.parametrize(
    ("odds", "words"), [((0, 1), "0%"), ((1, 999), "<1%"), ((998, 999), ">99%"), ((1, 1), "100%")]
)
def test_a_chance_is_never_rounded_to_a_certainty(odds, words):
    assert Chance("Kill", *odds).percent == words
