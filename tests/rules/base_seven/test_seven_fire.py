"""Sight, fire, damage, morale, close combat and support."""

from fractions import Fraction
from itertools import product

import pytest
from msgspec.structs import replace

from rules.base_seven.design import AntiVehicle
from rules.engine.aide import Sketch
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Refused
from rules.engine.report import Fate
from rules.engine.troops import Confidence, Quality
from tests.rules.base_seven.field import (
    AIRCRAFT,
    APC,
    GUN,
    MBT,
    RIFLES,
    RULES,
    SUPPORT,
    Field,
    abreast,
    duel,
    patch,
    routes,
    unit,
)

HEAVY, FIREFIGHT = "Heavy Weapon", "Firefight"
A_TANK = [unit("a", (MBT, 20))]


def shot(weapon=HEAVY, target="x", points=1, firer="a1"):
    return {"firer": firer, "weapon": weapon, "target": target, "points": points}


def needs(field, weapon=HEAVY):
    """The target number of one die on Advance, or None if there is no shot."""
    field.go("a", "Advance", 1)
    try:
        return field.do("fire", 1, shots=[shot(weapon)]).last("fired").number.needs
    except Refused as stop:
        return {"no_shot": None, "harmless": None}[stop.refusal.code]


def hit(field, *dice):
    """One hit on X, in a turn of its own."""
    return field.go("a", "Advance", 1).do("fire", 10, *dice, shots=[shot()])


@pytest.mark.rule("B7-16", "B7-3")
def test_worked_example_6_heavy_weapon_ranges():
    assert [needs(duel(gap)) for gap in (19, 20, 80, 81, 200, 201)] == [5, 7, 7, 8, 8, None]
    assert [needs(duel(gap, SUPPORT)) for gap in (9, 10, 40, 41, 100, 101)] == [5, 7, 7, 8, 8, None]


@pytest.mark.rule("B7-15")
def test_firefight_ranges_and_that_it_harms_only_soft_vehicles():
    found = [needs(duel(gap, target=RIFLES), FIREFIGHT) for gap in (4.9, 5, 10, 10.1, 20, 20.1)]
    assert found == [5, 7, 7, 9, 9, None]
    assert needs(duel(8), FIREFIGHT) is None
    assert needs(duel(8, target=replace(APC, soft_skin=True)), FIREFIGHT) == 7


@pytest.mark.rule("B7-3")
@pytest.mark.parametrize(
    ("terrain", "seen"),
    [
        ([patch(Terrain.LIGHT_WOODS, 40, 40.5)], False),
        ([patch(Terrain.BUILDING, 40, 42)], False),
        ([patch(Terrain.HILL, 40, 50)], False),
        ([patch(Terrain.HILL, 10, 50)], True),
        ([patch(Terrain.SCRUB, 30, 60)], True),
        ([patch(Terrain.DENSE_WOODS, 69.5, 90), patch(Terrain.URBAN, 5, 21.5)], True),
        ([patch(Terrain.DENSE_WOODS, 69.3, 90)], False),
        ([patch(Terrain.URBAN, 5, 21.7)], False),
    ],
)
def test_terrain_blocks_sight_but_for_a_centimetre(terrain, seen):
    assert (needs(duel(terrain=terrain)) is not None) is seen


@pytest.mark.rule("B7-3")
@pytest.mark.parametrize(
    ("between", "hill", "seen"), [(APC, False, False), (RIFLES, False, True), (APC, True, True)]
)
def test_a_friendly_vehicle_blocks_sight_unless_one_looks_over_it(between, hill, seen):
    blue, terrain = [*A_TANK, unit("b", (between, 40))], [patch(Terrain.HILL, 10, 30)] * hill
    assert (needs(Field(blue, [unit("x", (APC, 70))], terrain=terrain)) is not None) is seen


@pytest.mark.rule("B7-14")
def test_points_are_split_beforehand_and_cover_never_alters_the_roll():
    red = [unit("x", (APC, 70)), unit("y", (APC, 70, 70))]
    field = Field(A_TANK, red, terrain=[patch(Terrain.SCRUB, 60, 80)]).go("a", "Advance", 1)
    assert field.refuses("fire", shots=[shot(points=2), shot(target="y", points=2)]) == "too_many"
    field.do("fire", 6, 7, 7, 1, 10, shots=[shot(points=2), shot(target="y")])
    assert (field.health("x1"), field.health("y1"), field.count("struck")) == (0, 1, 2)


@pytest.mark.rule("B7-14")
def test_quality_and_want_of_ammunition_shift_the_number_and_the_green_cannot_split():
    assert [needs(duel(fields={"quality": quality})) for quality in Quality] == [8, 7, 6]
    dry = duel(fields={"out_of_ammunition": True}).go("a", "Advance", 1).do("fire", 7, target="x")
    assert (dry.last("fired").number.needs, dry.reported("a").used_ammunition) == (8, True)
    red = [unit("x", (APC, 70)), unit("y", (APC, 70, 70))]
    field = Field([unit("a", (MBT, 20), quality=Quality.GREEN)], red).go("a", "Advance", 1)
    assert field.refuses("fire", shots=[shot(), shot(target="y")]) == "green"


@pytest.mark.rule("B7-8")
def test_engage_stands_and_fires_every_heavy_point_at_one_less():
    field = duel(8, target=RIFLES).go("a", "Engage")
    assert field.refuses("move", routes=routes(a1=21)) == "no_move"
    assert field.refuses("end") == field.refuses("fire", shots=[shot(points=2)]) == "must_fire"
    field.do("fire", 1, 1, 1, 1, 1, target="x")
    numbers = {e.weapon: e.number.needs for e in field.events if e.type == "fired"}
    assert numbers == {HEAVY: 4, FIREFIGHT: 7}
    assert duel(201).go("a", "Engage").do("end").state.turn == 2


@pytest.mark.rule("B7-17")
def test_worked_example_2_and_the_other_saves():
    def save(terrain=(), firer=MBT, **terms):
        return hit(duel(50, firer, MBT, terrain=terrain, **terms), 1).last("struck").number.needs

    assert save([patch(Terrain.LIGHT_WOODS, 70, 90)]) == 5
    assert save() == 7
    assert save([patch(Terrain.SCRUB, 60, 90), patch(Terrain.URBAN, 70, 90)]) == 3
    assert save([patch(Terrain.BUILDING, 70, 72, armour=6)]) == 2
    assert save(roles={"red": {"defends": True}}) == 4
    assert save(firer=replace(MBT, anti_vehicle=AntiVehicle.GOOD)) == 8
    assert save(firer=replace(MBT, anti_vehicle=AntiVehicle.POOR)) == 6


@pytest.mark.rule("B7-17")
def test_a_one_always_fails_and_eleven_cannot_be_rolled():
    bunker = duel(target=replace(MBT, armour=9), terrain=[patch(Terrain.URBAN, 70, 90)])
    assert hit(bunker, 1).health("x1") == 1
    assert hit(duel(target=replace(MBT, armour=0))).health("x1") == 1


@pytest.mark.rule("B7-8", "B7-19")
def test_worked_example_4():
    field = duel(15).go("a", "Engage").do("fire", 3, 4, 9, 7, 2, 10, target="x")
    assert (field.last("fired").number.needs, field.last("fired").hits) == (4, 2)
    assert (field.last("struck").number.needs, field.health("x1")) == (8, "damaged")
    assert hit(field, 7).reported("x1").fate is Fate.KNOCKED_OUT
    assert field.reported("a1").kills == ("x1",)


@pytest.mark.rule("B7-19")
@pytest.mark.parametrize(
    ("design", "track"),
    [(MBT, [1, 0, "damaged", "lost"]), (replace(APC, ablative=True), [0, 0, "damaged", "lost"])],
)
def test_worked_example_5_the_damage_track(design, track):
    field = duel(target=design)
    assert [hit(field, 1, *[10] * (step == "damaged")).health("x1") for step in track] == track


@pytest.mark.rule("B7-18")
def test_the_owner_allocates_among_those_seen_and_the_excess_is_lost():
    red = unit("x", (APC, 70), (APC, 70, 53), (APC, 73), damaged=["x1", "x2"])
    field = Field(A_TANK, [red]).go("a", "Advance", 1).do("fire", 7, 7, 7, target="x")
    assert (field.due.side, field.due.kind) == ("red", "allocation")
    assert field.refuses("allocate", element="x3") == "not_eligible"  # behind X1
    field.do("allocate", 1, 1, element="x2")
    assert [field.health(key) for key in ("x1", "x2", "x3")] == ["lost", "lost", 1]


@pytest.mark.rule("B7-18")
def test_elements_out_of_coherency_are_hit_last():
    red = unit("x", *abreast(APC, 4, 70, apart=5), damaged=["x2"])
    field = hit(Field(A_TANK, [red])).do("allocate", 1, element="x2")
    assert hit(field).refuses("allocate", element="x1") == "not_eligible"


def test_passengers_cannot_be_hit_until_they_get_out_of_the_wreck_with_a_hit():
    field = hit(Field(A_TANK, [unit("x", (APC, 70), RIFLES, damaged=["x1"])]), 1)
    assert (field.health("x1"), field.health("x2")) == ("lost", 0)
    assert field.x("x2") == pytest.approx(70, abs=2)


def lancers(terrain=(), **fields):
    """Seven vehicles: one lost, two damaged, and X4 with no capacity left."""
    red = unit("x", *abreast(APC, 7, 70, apart=2), damaged=["x1", "x2", "x3"], **fields)
    field = hit(Field(A_TANK, [red], terrain=terrain)).do("allocate", 1, element="x1")
    hit(field).do("allocate", 1, element="x4")
    assert field.count("morale_checked") == 0
    return field.go("a", "Advance", 1, x="Advance").do("fire", 10, shots=[shot()])


@pytest.mark.rule("B7-20", "B7-21", "B7-22")
def test_worked_example_3_the_fourth_loss_of_seven_checks_on_six():
    field = lancers().do("allocate", 1, 5, element="x4")
    assert field.last("morale_checked").number.needs == 6
    assert (field.state.units["x"].suppressed, field.state.orders["x"]) == (True, "Fall-Back")
    assert field.reported("x").confidence is Confidence.BROKEN
    field = lancers().do("allocate", 1, 6, element="x4")
    assert (field.state.orders["x"], field.reported("x").confidence) == ("Advance", "shaken")
    assert (field.reported("x4").damage, field.reported("x5").damage) == (("damaged",), ())


def scrub_to(south):
    band = patch(Terrain.SCRUB, 60, 80)
    return [replace(band, points=tuple((x, min(y, south / 2.54)) for x, y in band.points))]


@pytest.mark.rule("B7-21")
@pytest.mark.parametrize(
    ("terms", "number"),
    [
        ({"terrain": scrub_to(63)}, 4),
        ({"terrain": scrub_to(57)}, 5),
        ({"terrain": scrub_to(55)}, 6),
        ({"quality": Quality.GREEN}, 7),
        ({"quality": Quality.VETERAN}, 5),
        ({"confidence": Confidence.SHAKEN}, 7),
    ],
)
def test_what_shifts_a_morale_check(terms, number):
    field = lancers(**terms).do("allocate", 1, 10, element="x4")
    assert field.last("morale_checked").number.needs == number


def charge(target):
    field = Field([unit("a", (RIFLES, 60))], [unit("x", (target, 70))]).go("a", "Assault", 1)
    assert field.refuses("assault", target="x") == "no_contact"
    assert field.refuses("fire", target="x") == "no_fire"
    assert field.move(a1=67).refuses("end") == "must_fight"
    return field


@pytest.mark.rule("B7-1")
def test_vehicles_neither_assault_nor_reply_to_an_assault():
    order = [{"unit": "a", "order": "Assault"}]
    assert duel().refuses("place_orders", orders=order) == "vehicles"
    field = charge(MBT).do("assault", 5, 4, 1, 6, target="x")
    assert (field.health("x1"), field.x("x1"), field.state.units["x"].suppressed) == (1, 75, True)


def test_squads_fight_at_once_and_after_a_tie_the_attacker_just_retires():
    field = charge(RIFLES).do("assault", 5, 1, 1, 5, 1, 1, 9, 9, target="x")
    assert (field.health("a1"), field.health("x1"), field.x("a1"), field.x("x1")) == (0, 0, 62, 70)
    assert not field.state.units["a"].suppressed


@pytest.mark.rule("B7-18")
@pytest.mark.parametrize(("design", "dice"), [(GUN, 2), (AIRCRAFT, 4)])
def test_support_is_called_in_place_of_fire_and_can_hit_the_unseen(design, dice):
    blue = [*A_TANK, unit("b", (APC, 20, 70)), unit("g", design, munitions={"HE": 2})]
    field = Field(blue, [unit("x", (APC, 70), (APC, 73))]).go("a", "Advance", 1, b="Advance")
    field.do("call", battery="g", target="x").do("reveal", 1, unit="b")
    assert field.refuses("call", battery="g", target="x") == "no_support"
    assert "g" not in field.battle.view(frozenset({"red"})).units
    assert field.do("end").due.staff
    field.do("resolve", 7, *[6] * (dice - 1)).do("allocate", 1, element="x2")
    assert (field.health("x2"), field.reported("g").munitions_spent) == (0, {"HE": 1})


@pytest.mark.rule("B7-8")
@pytest.mark.parametrize(("observer", "calls"), [(MBT, False), (RIFLES, True)])
def test_on_engage_only_a_formation_with_no_shot_may_call_support(observer, calls):
    blue = [unit("a", (observer, 20)), unit("g", GUN, munitions={"HE": 1})]
    field = Field(blue, [unit("x", (APC, 70))]).go("a", "Engage")
    assert any(offer.order["action"] == "call" for offer in field.battle.offers(field.due)) is calls
    assert calls or field.refuses("call", battery="g", target="x") == "must_fire"


@pytest.mark.rule("B7-2")
def test_a_gap_made_by_its_own_assault_waits_for_the_next_order():
    blue = unit("a", *abreast(RIFLES, 3, 67), damaged=["a2"])
    field = Field([blue], [unit("x", (RIFLES, 70, 53))]).go("a", "Assault", 1)
    # Only A2 is in contact. Each side fails one save, and A2 is lost from the middle of the line.
    field.do("assault", 5, 1, 5, 1, 1, 1, 1, target="x")
    assert (field.health("a2"), field.state.units["a"].suppressed) == ("lost", False)
    assert field.go("a", "Advance", 1).do("end").state.units["a"].suppressed


def test_close_combat_ignores_cover():
    red, town = unit("x", (MBT, 70)), [patch(Terrain.URBAN, 69, 90)]
    field = Field([unit("a", (RIFLES, 67))], [red], terrain=town).go("a", "Assault", 1)
    assert field.do("assault", 5, 1, 1, 7, target="x").last("struck").number.needs == 11 - 4


@pytest.mark.parametrize(
    ("gap", "fields", "refusal"),
    [(100, {"confidence": Confidence.BROKEN}, "suppressed"), (101, {}, "unseen")],
)
def test_support_is_called_only_by_the_unsuppressed_onto_what_they_see(gap, fields, refusal):
    blue = [unit("a", (RIFLES, 20), **fields), unit("g", GUN, munitions={"HE": 1})]
    field = Field(blue, [unit("x", (APC, 21 + gap))]).go("a", "Engage")
    assert field.refuses("call", battery="g", target="x") == refusal


def test_fog_hides_what_is_beyond_45_cm():
    assert [needs(duel(gap, weather="fog")) for gap in (45, 45.1)] == [7, None]
    question = duel(declared=True, weather="fog").go("a", "Advance", 1).asks("fire", target="x")
    labels = [each.label for each in question.field.options]
    assert labels[-2:] == ["Up to 45 cm", "Out of sight or range"]


def test_with_objectives_level_points_destroyed_decide():
    red = [unit("x", (APC, 70), damaged=["x1"]), unit("y", (APC, 280))]
    report = hit(Field(A_TANK, red, turns=1), 1).battle.report()
    assert (report.winner, "destroyed 10 points" in report.reason) == ("blue", True)


@pytest.mark.rule("B7-16", "B7-17")
def test_a_real_table_is_asked_for_range_and_cover():
    field = duel(declared=True).go("a", "Advance", 1)
    question = field.asks("fire", target="x")
    under_20 = next(each.value for each in question.field.options if each.label == "Under 20 cm")
    answers = {question.topic: under_20}
    question = field.asks("fire", 5, 4, 1, target="x", answers=answers)
    assert question.field.label == "What cover has X1?"
    field.do("fire", 5, 4, 1, 2, target="x", answers=answers | {question.key: 6})
    assert (field.last("struck").number.needs, field.health("x1")) == (2, 1)


@pytest.mark.parametrize(
    ("target", "near"),
    [(APC, ["Under 20"]), (RIFLES, ["Under 5", "Up to 10", "Under 20", "Exactly 20"])],
)
def test_a_real_table_is_asked_only_for_the_ranges_that_matter(target, near):
    question = duel(target=target, declared=True).go("a", "Advance", 1).asks("fire", target="x")
    bands = [each.label.removesuffix(" cm") for each in question.field.options[:-1]]
    assert bands == [*near, "Up to 80", "Up to 200"]


def test_the_odds_shown_are_those_of_counting_every_roll():
    """Three dice at 7+ on an APC that saves on 8+: 28 of the 100 pairs of dice harm it."""
    harms = [to_hit >= 7 and save < 8 for to_hit, save in product(range(1, 11), repeat=2)]
    p = Fraction(sum(harms), 100)
    expected = {
        "Unsaved hit": 1 - (1 - p) ** 3,
        "Hit": 1 - Fraction(6, 10) ** 3,
        "Damaged": 3 * p**2 * (1 - p),
        "Destroyed": p**3,
    }
    field = duel().go("a", "Advance", 1)
    (target,) = RULES.aide.plan(field.state, field.due, Sketch("fire")).targets
    assert {c.label: Fraction(c.numerator, c.denominator) for c in target.chances} == expected
    normal_range = RULES.workshop.odds({}, None, None).tables[0].rows[0].cells[1]
    assert {each.label: each.chance for each in normal_range.outcomes} == expected
