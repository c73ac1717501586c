"""Direct fire, machine guns, infantry and rockets, through real orders."""

import pytest
from msgspec.structs import replace

from rules.dirtside import orders
from rules.dirtside.events.fire import ChitsDrawn
from rules.dirtside.offers import offers_in
from rules.dirtside.procedures import Charging, Opportunity
from rules.engine.dice import Die
from rules.ww2.spec import Calibre, Drive, Machine, MachineGun
from tests.rules.dirtside.game import firing_range as future
from tests.rules.dirtside.game.firing_range import (
    GREEN_ONLY,
    HIT,
    RED_ONLY,
    YELLOW_ONLY,
    at,
    blanks,
    go,
    measured,
    off_the_bow,
    rank,
    shot,
    volley,
    why,
)
from tests.rules.ww2.period import (
    HULK,
    JEEP,
    PZ3,
    RIFLES,
    SHERMAN,
    SHIPPED,
    T34,
    TRUCK,
    YELLOW_AND_GREEN,
    battle,
    duel,
    mounting,
)
from tests.support.aided import plan
from tests.support.skirmish import BLUE, unit

D4, D6, D8, D10, D12 = Die
AIMED = 8  # the effectiveness roll on which every team aims
ON_THE_MOVE = ("on_the_move", "WW-2")
RANGES = {
    "LVC/3": (12, 16, 24),
    "LVC/4": (16, 20, 32),
    "LVC/5": (19, 26, 40),
    "MVC/1": (9, 13, 22),
    "MVC/2": (10, 16, 26),
    "MVC/3": (13, 20, 30),
    "MVC/4": (17, 25, 36),
    "MVC/5": (21, 32, 42),
    **dict.fromkeys(("UR/1", "UR/2", "UR/3"), (10, 19, 28)),
    **dict.fromkeys(("UR/4", "UR/5"), (12, 22, 50)),
}


def dug_in(fight):
    fight.state.amend_element("x1", dug_in=True)
    return fight


@pytest.mark.rule("WW-20")
def test_the_worked_sherman_damages_a_panzer():
    fight = duel(SHERMAN, PZ3, 18)
    fight.do(shot("MVC/3"), 5, 3, ["yellow 2", "green 1", "red 3"])
    assert (fight.rolled, fight.condition()) == ([D6, D8, 3], "damaged")


@pytest.mark.rule("WW-20")
@pytest.mark.parametrize(("gun", "limits"), RANGES.items())
def test_each_gun_has_its_ranges_and_colours(gun, limits):
    colours = (YELLOW_AND_GREEN, YELLOW_ONLY, GREEN_ONLY)
    if gun.startswith("MVC"):
        colours = (RED_ONLY, YELLOW_AND_GREEN, YELLOW_ONLY)
    for inches, die, worth in zip(limits, (D8, D6, D4), colours, strict=True):
        fight = duel(mounting(gun), HULK, inches)
        assert fight.dice_for(shot(gun))[0] == die
        assert fight.worth(shot(gun), *HIT, chits=int(gun[-1])) == worth
    assert duel(mounting(gun), HULK, limits[-1] + 0.1).refused(shot(gun)).code == "out_of_range"


@pytest.mark.rule("WW-20")
@pytest.mark.parametrize(
    ("gun", "reach", "chits", "in_the_open", "entrenched"),
    [
        ("LVC/3", 16, 2, RED_ONLY, GREEN_ONLY),
        ("MVC/4", 25, 2, YELLOW_ONLY, (0, 0, 0.5)),
        ("UR/3", 10, 3, YELLOW_ONLY, GREEN_ONLY),
    ],
)
def test_guns_on_infantry(gun, reach, chits, in_the_open, entrenched):
    fight = duel(mounting(gun), RIFLES, reach)
    assert fight.worth(shot(gun), chits=chits) == in_the_open
    assert dug_in(fight).worth(shot(gun), chits=chits) == entrenched
    assert duel(mounting(gun), RIFLES, reach + 1).refused(shot(gun)).code == "out_of_range"


@pytest.mark.rule("WW-20")
@pytest.mark.parametrize(("inches", "caught"), [(10, []), (18, [5]), (25, [6, 6])])
def test_rockets_cover_a_circle_beyond_close_range(inches, caught):
    fight = battle(
        [rank("a", 0, mounting("UR/1"))], [rank("x", inches - 0.1, HULK, HULK, HULK, HULK)]
    )
    splashes = [each for roll in caught for each in (roll, ["red 0"])]
    events = fight.do(shot("UR/1"), *HIT, ["red 0"], *splashes)
    assert sum(isinstance(each, ChitsDrawn) for each in events) == 1 + len(caught)


@pytest.mark.rule("WW-2")
@pytest.mark.parametrize(
    ("moved", "die", "worth"),
    [(2, D8, RED_ONLY), (3, D6, YELLOW_AND_GREEN), (4, D6, YELLOW_AND_GREEN)],
)
def test_very_basic_sights_lose_a_band_after_a_quarter_move(moved, die, worth):
    fight = duel(PZ3, HULK, 9 + moved)
    fight.do(go("a1", at(moved)))
    assert fight.dice_for(shot("MVC/2"))[0] == die
    assert fight.worth(shot("MVC/2"), *HIT, chits=2) == worth


@pytest.mark.rule("WW-2")
@pytest.mark.parametrize(
    ("design", "gun", "moved"),
    [(PZ3, "MVC/2", 5), (T34, "MVC/3", 0.5), (SHIPPED["Hetzer"], "MVC/3", 0.5)],
)
@pytest.mark.parametrize("declared", [False, True])
def test_a_move_can_rule_the_shot_out(design, gun, moved, declared):
    fight = duel(design, HULK, 9 + moved, declared=declared)
    fight.declare(measured("a1", moved) if declared else go("a1", at(moved)))
    assert why(fight.refused(shot(gun))) == ON_THE_MOVE


@pytest.mark.rule("WW-2")
@pytest.mark.parametrize(("then_move", "die", "most"), [(False, D8, 2), (True, D6, 4)])
def test_firing_first_limits_the_move_that_follows(then_move, die, most):
    fight = duel(PZ3, HULK, 9)
    fight.do(shot("MVC/2", then_move=then_move), 1, 1)
    assert fight.rolled[0] == die
    assert why(fight.refused(go("a1", at(most + 0.5)))) == ("too_far", "WW-2")
    fight.do(go("a1", at(most)))


def test_a_tank_that_holds_its_fire_is_not_asked_for_a_second_shot():
    fight = duel(SHIPPED["M-5 Stuart"], TRUCK, 5)

    def rows(**settings):
        return [
            each for each in plan(fight, "fire", target="x", **settings).settings if each.options
        ]

    first, *_ = rows()
    assert [each.label for each in rows(settings={first.name: "HMG|x1|None"})] == ["A1", "A1, also"]
    assert [each.label for each in rows(settings={first.name: "hold"})] == ["A1"]


def moves_on_offer(fight):
    (offer,) = (each for each in offers_in(fight.view(BLUE)) if each.label == "Move")
    return {each.label: each.value[0]["stretches"][0]["inches"] for each in offer.fields[0].options}


@pytest.mark.rule("WW-2")
def test_at_a_real_table_very_basic_sights_are_offered_a_quarter_move():
    fight = duel(PZ3, HULK, 9, declared=True)
    usual = {"Up to half a move": 4, "Over half a move": 8}
    assert moves_on_offer(fight) == {"Up to a quarter move": 2, **usual}
    fight.declare(shot("MVC/2"), 1, 1)
    assert moves_on_offer(fight) == {"Up to a quarter move": 2}
    assert "Up to a quarter move" not in moves_on_offer(duel(SHERMAN, HULK, 9, declared=True))


@pytest.mark.rule("WW-2")
def test_poor_sights_stand_still_and_basic_ones_move_as_usual():
    fight = duel(T34, HULK)
    assert why(fight.refused(shot("MVC/3", then_move=True))) == ON_THE_MOVE
    fight.do(shot("MVC/3"), 1, 1)
    assert fight.refused(go("a1", at(1))).code == "has_moved"
    fight = duel(SHERMAN, HULK, 20)
    fight.do(go("a1", at(10)))
    assert fight.dice_for(shot("MVC/3"))[0] == D6


@pytest.mark.rule("WW-2")
@pytest.mark.parametrize(
    ("name", "gun", "left", "right"),
    [("SU-100", "MVC/4", 30, 30), ("Hetzer", "MVC/3", 45, 45), ("M-3 Grant", "LVC/3", 30, 60)],
)
def test_casemates_have_their_arcs(name, gun, left, right):
    edges = (-left - 1, -left + 1, right - 1, right + 1)
    targets = unit("x", *((HULK, off_the_bow(degrees)) for degrees in edges))
    fight = battle([rank("a", 0, SHIPPED[name])], [targets])
    assert all(fight.dice_for(shot(gun, target=key)) for key in ("x2", "x3"))
    assert {fight.refused(shot(gun, target=key)).code for key in ("x1", "x4")} == {"out_of_arc"}


@pytest.mark.rule("WW-3")
@pytest.mark.parametrize(
    ("drive", "spaced", "inches"),
    [
        (Drive.VERY_SLOW_TRACKED, False, 6),
        (Drive.IMPROVED_TRACKED, False, 10),
        (Drive.IMPROVED_TRACKED, True, 8),
        (Drive.CROSS_COUNTRY, False, 8),
        (Drive.VERY_SLOW_WHEELED, False, 4),  # open ground is Poor going for it
    ],
)
def test_each_drive_has_its_move(drive, spaced, inches):
    fight = duel(Machine(3, drive, 2, 1, spaced), HULK, 30)
    assert fight.refused(go("a1", at(inches + 0.2))).code == "too_far"
    fight.do(go("a1", at(inches)))


@pytest.mark.rule("WW-7", "WW-8")
@pytest.mark.parametrize(
    ("name", "weapon", "reach", "chits"),
    [
        ("LMG Team", "LMG", 6, 3),
        ("MMG Team", "MMG", 8, 3),
        ("HMG Team", "HMG", 12, 3),
        ("Rifle Squad", "rifles", 6, 2),
        ("US Rifle Squad", "rifles", 6, 3),
        ("SMG Squad", "SMGs", 3, 2),
        ("Half Squad", "rifles", 6, 1),
    ],
)
def test_small_arms_kill_a_squad_on_3(name, weapon, reach, chits):
    assert duel(SHIPPED[name], RIFLES, reach + 0.1).refused(shot(weapon)).code == "out_of_range"
    for target, chit, fate in (
        (RIFLES, "red 2", "unharmed"),
        (RIFLES, "red 3", "lost"),
        (future.RIFLES, "red 3", "unharmed"),
    ):
        fight = duel(SHIPPED[name], target, reach)
        fight.do(shot(weapon), AIMED, blanks(chits, chit))
        assert fight.condition() == fate


@pytest.mark.rule("WW-7")
@pytest.mark.parametrize(
    ("firer", "weapon", "target", "chit", "result"),
    [
        ("PzKw III", "MMG", "Truck", "yellow 1", "unharmed"),
        ("PzKw III", "MMG", "Truck", "red 3", "unharmed"),
        ("PzKw III", "MMG", "Truck", "yellow 2", "immobilised"),
        ("M-3 MCMG", "HMG", "Truck", "red 1", "unharmed"),
        ("M-3 MCMG", "HMG", "Truck", "red 2", "knocked out"),
        ("M-3 MCMG", "HMG", "BTR-152", "red 2", "unharmed"),
        ("M-3 MCMG", "HMG", "BTR-152", "yellow 3", "unharmed"),
        ("M-3 MCMG", "HMG", "BTR-152", "red 3", "knocked out"),
    ],
)
def test_machine_guns_on_vehicles(firer, weapon, target, chit, result):
    fight = duel(SHIPPED[firer], SHIPPED[target], 8)
    fight.do(shot(weapon), blanks(3, chit))
    assert fight.condition() == result


@pytest.mark.rule("WW-7")
def test_extra_barrels_add_chits_and_thicker_armour_is_proof():
    quad = duel(SHIPPED["Wirbelwind"], HULK, 9)
    quad.do(shot("MVC/1"), *HIT, blanks(4))
    assert quad.rolled == [D8, D4, 4]
    duel(SHIPPED["M-3 MCMG"], RIFLES).do(shot("HMG"), blanks(6))
    assert duel(SHIPPED["M-3 MCMG"], SHIPPED["M-5 Stuart"]).refused(shot("HMG")).code == "armoured"
    assert duel(PZ3, SHIPPED["BTR-152"], 5).refused(shot("MMG")).code == "armoured"


@pytest.mark.rule("WW-7")
@pytest.mark.parametrize("second", ["x1", "x2"])
def test_a_vehicles_machine_guns_may_split_their_fire(second):
    fight = battle([rank("a", 0, T34)], [rank("x", 5, RIFLES, RIFLES)])
    assert fight.refused(volley(("a1", "MMG", "x1"), ("a1", "MVC/3", "x2"))).code == "one_system"
    assert fight.refused(volley(("a1", "MMG", "x1"), ("a1", "mmg", "x2"))).code == "one_system"
    offered = fight.ruleset.offers(fight.state, fight.pending)
    assert any("every machine gun" in each.label for each in offered)
    events = fight.do(
        volley(("a1", "MMG", "x1"), ("a1", "MMG no. 2", second)), blanks(3), blanks(3)
    )
    assert [each.target for each in events if isinstance(each, ChitsDrawn)] == ["x1", second]


class Sturdy:
    """Every roll is its best, and every chit a zero."""

    def roll(self, die, actor, purpose):
        return future.Roll(die, die.value)

    def draw(self, pot, count, actor, purpose):
        return ("green 0",) * count

    lot = draw


def assault(attacker, defender):
    """The chits that each side draws in the first round."""
    fight = duel(attacker, defender, 2)
    order, hands = orders.Assault("x"), {"a1": [], "x1": []}
    while not hands["a1"]:
        events = list(fight._decide(order, Sturdy(), None))
        fight._apply(events)
        for each in events:
            if isinstance(each, ChitsDrawn):
                hands[each.by].append(each.draw.count)
        replies = {Opportunity: orders.HoldFire(), Charging: go("a1", at(1))}
        order = replies.get(type(fight.state.stack[-1]), orders.Fight())
    return hands["a1"], hands["x1"]


@pytest.mark.rule("WW-7", "WW-8")
def test_close_assault_draws():
    assert assault(SHIPPED["SMG Squad"], SHIPPED["MMG Team"]) == ([3], [2])
    assert assault(SHIPPED["Half Squad"], SHIPPED["LMG Team"]) == ([1], [3])
    guns = (MachineGun(Calibre.MMG), MachineGun(Calibre.LMG))
    assert assault(SHIPPED["Panzerfaust Squad"], replace(HULK, machine_guns=guns)) == ([1], [3])


@pytest.mark.rule("WW-3", "WW-10")
@pytest.mark.parametrize(
    ("name", "weapon", "reach", "chits"),
    [("Bazooka Team", "bazooka", 4, 2), ("Panzerfaust Squad", "Panzerfaust", 2, 1)],
)
def test_rockets_need_no_roll_and_spaced_armour_leaves_them_green(name, weapon, reach, chits):
    for target, worth in (
        (PZ3, YELLOW_AND_GREEN),
        (SHIPPED["PzKw IV"], GREEN_ONLY),
        (future.tank(apfc=True), GREEN_ONLY),
    ):
        assert duel(SHIPPED[name], target, reach).worth(shot(weapon), AIMED, chits=chits) == worth
    assert why(duel(SHIPPED[name], PZ3, reach + 0.1).refused(shot(weapon))) == (
        "out_of_range",
        "WW-10",
    )


@pytest.mark.rule("WW-10")
def test_a_squad_has_two_panzerfausts():
    fight = duel(SHIPPED["Panzerfaust Squad"], HULK, 2)
    for _ in range(2):
        fight.do(shot("Panzerfaust"), AIMED, blanks(1))
        fight.next_turn()
    assert why(fight.refused(shot("Panzerfaust"))) == ("no_rockets", "WW-10")


def test_weapons_follow_their_own_era():
    assert duel(future.TANK, SHERMAN, 18).worth(shot("HKP/3"), *HIT, chits=3) == (1, 1, 1)
    assert duel(SHERMAN, future.TANK, 13).worth(shot("MVC/3"), *HIT, chits=3) == RED_ONLY
    spaced = duel(future.launcher(), SHIPPED["PzKw IV"])
    assert spaced.worth(shot("GMS/L"), *HIT, chits=3) == RED_ONLY


@pytest.mark.rule("WW-6")
def test_rockets_fire_every_other_turn():
    fight = duel(SHIPPED["Towed UR/2"], HULK)
    fight.do(shot("UR/2"), 1, 1)
    fight.next_turn()
    assert why(fight.refused(shot("UR/2"))) == ("reloading", "WW-6")
    fight.next_turn()
    fight.do(shot("UR/2"), 1, 1)


@pytest.mark.rule("WW-6")
@pytest.mark.parametrize(
    ("gun", "facing", "result"),
    [("MVC/3", 270, "damaged"), ("MVC/3", 90, "knocked out"), ("MVC/2", 90, "damaged")],
)
def test_a_towed_gun_has_a_shield(gun, facing, result):
    fight = duel(SHERMAN, SHIPPED[f"Towed {gun}"], x={"facing": facing})
    fight.do(shot("MVC/3"), *HIT, blanks(3, "red 1"))
    assert fight.condition() == result
    for firer in (RIFLES, future.RIFLES):
        fight = duel(firer, SHIPPED[f"Towed {gun}"], 4, x={"facing": facing})
        fight.do(shot("rifles"), AIMED, *[blanks(2)] * (result == "knocked out"))


def column(*designs):
    return battle(
        [unit("a", *((each, at(0, n / 2)) for n, each in enumerate(designs)))],
        [rank("x", 40, HULK)],
    )


@pytest.mark.rule("WW-6")
def test_limbering_takes_half_a_move_and_unlimbering_a_whole_one():
    hitch = orders.Load("a1", ("a2",))
    assert why(column(JEEP, SHIPPED["Towed MVC/3"]).refused(hitch)) == ("small_tractor", "WW-6")
    fight = column(JEEP, SHIPPED["Towed MVC/2"], SHIPPED["Half Squad"])
    fight.do(hitch)
    assert fight.refused(orders.Load("a1", ("a3",))).code == "no_room"
    fight = column(JEEP, SHIPPED["Towed MVC/2"])
    fight.do(hitch)
    assert fight.refused(go("a1", at(4))).code == "too_far"
    fight.do(go("a1", at(3.75)))
    assert fight.refused(orders.Unload(("a2",))).code == "limbering"
    fight.next_turn()
    assert fight.refused(go("a1", at(3.75 + 7.7))).code == "too_far"
    fight.do(go("a1", at(3.75 + 7.5)))
    fight.next_turn()
    fight.do(orders.Unload(("a2",)))
    assert fight.refused(go("a1", at(12))).code == "has_moved"


@pytest.mark.rule("WW-8")
def test_a_squad_takes_6_points_of_room_and_a_specialist_4():
    team = SHIPPED["MMG Team"]
    for load, fits in (
        ((RIFLES, RIFLES), True),
        ((RIFLES, team, team), False),
        ((team,) * 3, True),
    ):
        placed = [(TRUCK, at(0)), *((each, at(0.5)) for each in load)]
        fight = battle([unit("a", *placed)], [rank("x", 40, HULK)])
        order = orders.Load("a1", tuple(f"a{n + 2}" for n in range(len(load))))
        assert fight.do(order) if fits else fight.refused(order).code == "no_room"


@pytest.mark.rule("WW-9")
def test_one_squad_rides_a_tank_slowly_and_dies_of_any_hit():
    mount = orders.Load("a1", ("a2",))
    assert column(SHIPPED["M-5 Stuart"], RIFLES).refused(mount).code == "no_room"
    assert column(SHERMAN, SHIPPED["MMG Team"]).refused(mount).code == "no_room"
    assert (
        column(SHERMAN, RIFLES, RIFLES).refused(orders.Load("a1", ("a2", "a3"))).code == "no_room"
    )
    fight = battle([rank("a", 0, SHERMAN, RIFLES)], [rank("x", 18, PZ3)])
    fight.do(mount)
    fight.next_turn()
    assert fight.refused(go("a1", at(6.2))).code == "too_far"
    fight.unopposed(go("a1", at(6)))
    fight.hand_over("x")
    fight.do(shot("MVC/2", "x1", "a1"), *HIT, blanks(2))
    assert (fight.condition("a1"), fight.condition("a2")) == ("unharmed", "lost")
