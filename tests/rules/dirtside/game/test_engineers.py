"""Abandoned vehicles, backup systems, and the work of combat engineers."""

import pytest

from rules.dirtside import orders
from rules.dirtside.design.spec import Gun
from rules.dirtside.equipment import GunType, Mobility
from rules.engine.battlefield import Terrain
from rules.engine.picture import MarkerKind
from rules.engine.report import Fate
from tests.rules.dirtside.drill import (
    APC,
    BOUNCE,
    DAMAGE,
    HULL,
    IMMOBILISE,
    KILL,
    RIFLES,
    SPARE_TEAM,
    SYSTEMS_DOWN,
    TANK,
    armed,
    fire,
    line,
    over,
    to,
    vehicle,
)
from tests.rules.dirtside.game.field_works import AEV, FORT, SAPPERS, STEADY, Field
from tests.support.skirmish import box, unit

BAILING = {"abandoned_vehicles": True}
BRIDGELAYER = vehicle(size=4, bridge=4)
CANAL = box(Terrain.OPEN_WATER, 21, 0, 22.4, 48)
FARM = box(Terrain.BUILDING, 21, 19, 23, 21, name="the farm", armour=7)
BRIDGE = orders.WorkBridge("b1")


def under_the_gun(*placed, firer=TANK, **terms):
    return Field([unit("a", (firer, (10, 20)))], [unit("x", *placed)], **terms).begin("a")


@pytest.mark.rule("DS-11.9")
@pytest.mark.parametrize("hit", [DAMAGE, IMMOBILISE, SYSTEMS_DOWN])
@pytest.mark.parametrize(("score", "fate"), [(3, Fate.ABANDONED), (4, Fate.SURVIVED)])
def test_after_any_result_short_of_a_kill_the_crew_leave_on_three_or_less(hit, score, fate):
    field = under_the_gun((HULL, (30, 20)), options=BAILING)
    tests = [STEADY] * (hit is DAMAGE and fate is Fate.SURVIVED)
    field.do(fire("a1", "x1"), *hit, score, *tests)
    assert field.final("x").elements[0].fate is fate
    assert ("X1 is abandoned." in field.overheard()) == (fate is Fate.ABANDONED)


@pytest.mark.rule("DS-11.9")
@pytest.mark.parametrize(
    ("target", "hit", "options"),
    [
        (HULL, IMMOBILISE, {}),
        (HULL, BOUNCE, BAILING),
        (HULL, KILL, BAILING),
        (vehicle(cybertank=True), IMMOBILISE, BAILING),
    ],
)
def test_there_is_no_roll_with_the_rule_off_no_harm_a_kill_or_no_crew(target, hit, options):
    field = under_the_gun((target, (30, 20)), options=options)
    field.do(fire("a1", "x1"), *hit)
    assert field.elements["x1"].fate is not Fate.ABANDONED


@pytest.mark.rule("DS-11.9")
def test_two_hits_of_one_attack_make_one_roll():
    twin = armed(guns=(Gun(GunType.HEL, 3, barrels=2),))
    field = under_the_gun((HULL, (30, 20)), firer=twin, options=BAILING)
    field.do(fire("a1", "x1"), 8, 8, 1, IMMOBILISE[2], 4, SYSTEMS_DOWN[2])
    assert field.overheard().count("X1 keeps its crew.") == 1


@pytest.mark.rule("DS-11.9")
def test_a_crew_whose_own_systems_fail_may_leave_too():
    field = under_the_gun((HULL, (30, 20)), options=BAILING)
    field.do(fire("a1", "x1"), 8, 1, ("systems down (firer)", "red 3", "red 3"), 1)
    assert field.badges("a1") == ("abandoned",)


@pytest.mark.rule("DS-11.9")
def test_the_passengers_leave_with_the_crew():
    field = under_the_gun((APC, (30, 20)), (RIFLES, None), options=BAILING)
    field.do(fire("a1", "x1"), *IMMOBILISE, 1, STEADY, 4)
    assert field.elements["x2"].exposed


@pytest.mark.rule("DS-11.10")
@pytest.mark.parametrize(
    ("backups", "score", "down"),
    [(True, 3, False), (True, 2, True), (False, 5, True), (False, 6, False)],
)
def test_backups_restore_systems_on_three_not_six_as_often_as_needed(backups, score, down):
    field = under_the_gun((vehicle(backup_systems=backups), (30, 20)))
    for _ in range(3):
        field.do(fire("a1", "x1"), *SYSTEMS_DOWN)
        field.end()
        field.activate("x", score)
        assert ("systems down" in field.badges("x1")) == down
        field.again("a")


def bridged(*others, **terms):
    field = Field([unit("b", (BRIDGELAYER, (20.2, 20))), *others], terrain=[CANAL], **terms)
    field.work("b", BRIDGE)
    return field


@pytest.mark.rule("DS-11.11")
@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize(
    ("design", "bears"), [(vehicle(size=4), True), (RIFLES, True), (vehicle(size=5), False)]
)
def test_a_class_four_layers_bridge_bears_class_four_not_five(design, bears, declared):
    field = bridged(unit("a", (design, (20.8, 20))), declared=declared)
    field.again("a")
    across = (
        over("a1", (Terrain.OPEN_WATER, 1.4, False, "bridge")) if declared else to("a1", (22.6, 20))
    )
    if bears:
        field.answer(across)
        assert field.elements["a1"].moves
    else:
        assert field.refuses(across) == ("impassable", "DS-6.2")


@pytest.mark.rule("DS-11.11")
def test_a_bridge_spans_two_inches_and_is_lifted_again():
    field = bridged(unit("a", (HULL, (18, 20))))
    (marker,) = field.markers(MarkerKind.BRIDGE)
    assert (*marker.at, *marker.to) == pytest.approx((20.7, 20, 22.7, 20))
    field.again("b")
    field.do(BRIDGE)
    assert not field.markers(MarkerKind.BRIDGE)
    assert "B1 lifts its class 4 bridge." in field.overheard()
    field.again("a")
    assert field.refuses(to("a1", (24, 20))) == ("impassable", "DS-6.2")


@pytest.mark.rule("DS-11.11")
def test_laying_or_lifting_takes_the_layers_whole_activation():
    field = Field([unit("b", (BRIDGELAYER, (20.2, 20)), (HULL, (18, 20)))]).begin("b")
    assert field.refuses(orders.WorkBridge("b2")) == ("no_bridge", "DS-11.11")
    field.do(BRIDGE)
    assert field.refuses(to("b1", (19, 20))) == ("has_moved", "DS-4.6")
    assert field.refuses(BRIDGE) == ("has_acted", "DS-4.6")
    field.do(to("b2", (19, 20)))
    field.again("b")
    field.do(to("b1", (20.4, 20)))
    assert field.refuses(BRIDGE) == ("whole_activation", "DS-11.11")


@pytest.mark.rule("DS-11.11")
@pytest.mark.parametrize(
    ("mover", "x", "code"), [("b", 19, "not_in_contact"), ("a", 21.7, "bridge_in_use")]
)
def test_a_bridge_is_lifted_only_from_its_end_and_with_nobody_on_it(mover, x, code):
    field = bridged(unit("a", (HULL, (18, 20))))
    field.again(mover)
    field.do(to(f"{mover}1", (x, 20)))
    field.again("b")
    assert field.refuses(BRIDGE) == (code, "DS-11.11")


@pytest.mark.rule("DS-11.12")
@pytest.mark.parametrize("engineer", [SAPPERS, AEV])
@pytest.mark.parametrize("target", [vehicle(size=5, armour=5), vehicle(Mobility.STATIC, armour=7)])
def test_engineers_who_move_into_contact_destroy_a_vehicle_or_fort_with_no_roll(engineer, target):
    field = Field([unit("e", (engineer, (19, 20)))], [unit("x", (target, (21, 20)))]).begin("e")
    assert field.refuses(orders.Demolish("e1", "x1")) == ("not_in_contact", "DS-11.12")
    field.go(to("e1", (20, 20)))
    field.do(orders.Demolish("e1", "x1"))
    assert "X1 is demolished." in field.overheard()
    assert field.final("x").elements[0].fate is Fate.DESTROYED
    assert field.final("e").elements[0].kills == ("x1",)


@pytest.mark.rule("DS-11.12")
@pytest.mark.parametrize("declared", [False, True])
def test_a_building_is_demolished_for_one_combat_action(declared):
    field = Field([unit("e", (SAPPERS, (20.2, 20)))], terrain=[FARM], declared=declared).begin("e")
    asked = field.answer(orders.Demolish("e1", feature=0))
    assert asked == ['Is the farm within 1" of E1?'] * declared
    assert "The farm is in ruins." in field.overheard()
    assert field.refuses(orders.Demolish("e1", feature=0)) == ("has_acted", "DS-4.6")


@pytest.mark.rule("DS-11.12")
def test_a_blown_road_bridge_cuts_the_road():
    road = line(Terrain.ROAD, (0, 20), (72, 20))
    field = Field([unit("e", (AEV, (20.2, 20)))], terrain=[CANAL, road])
    field.work("e", orders.Demolish("e1"))
    assert [m.label for m in field.markers(MarkerKind.RUIN)] == ["Blown bridge"]
    field.again("e")
    assert field.refuses(to("e1", (24, 20))) == ("impassable", "DS-6.2")
    assert field.refuses(orders.Demolish("e1")) == ("not_in_contact", "DS-11.12")


@pytest.mark.rule("DS-11.12")
def test_a_laid_bridge_can_be_blown():
    field = bridged(unit("e", (SAPPERS, (23, 20))))
    field.again("e")
    field.do(orders.Demolish("e1"))
    assert not field.markers(MarkerKind.BRIDGE)


@pytest.mark.rule("DS-11.12")
def test_teams_under_fire_cannot_demolish_but_vehicles_can_and_riflemen_never():
    crew = unit("e", (SAPPERS, (20.2, 20)), (AEV, (20.2, 21)), (RIFLES, (20.2, 19)))
    field = Field([crew], [unit("x", (FORT, (10, 20)))], terrain=[FARM])
    field.again("x")
    field.do(fire("x1", "e1"), *SPARE_TEAM)
    field.end()
    field.activate("e")
    assert field.refuses(orders.Demolish("e1", feature=0)) == ("under_fire", "DS-11.12")
    assert field.refuses(orders.Demolish("e3", feature=0)) == ("not_engineers", "DS-11.12")
    field.do(orders.Demolish("e2", feature=0))


def workshop(fitter=AEV, x=21, damage=("damaged", "immobilised"), **terms):
    blue = [unit("e", (fitter, (20, 20))), unit("a", (HULL, (x, 20)), damage=damage)]
    return Field(blue, **terms).begin("e")


@pytest.mark.rule("DS-11.13")
@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize(("score", "left"), [(3, ("damaged", "immobilised")), (4, ())])
def test_a_repair_clears_all_damage_on_four_or_more(score, left, declared):
    field = workshop(declared=declared)
    assert field.answer(orders.Repair("e1", "a1"), score) == ['Is A1 within 1" of E1?'] * declared
    assert field.refuses(orders.MakeSmoke(("e1",))) == ("has_acted", "DS-4.6")
    assert field.final("a").elements[0].damage == left


@pytest.mark.rule("DS-11.13")
@pytest.mark.parametrize(
    ("how", "code"),
    [
        ({"fitter": SAPPERS}, "not_engineers"),
        ({"fitter": HULL}, "not_engineers"),
        ({"x": 21.1}, "not_in_contact"),
        ({"damage": ()}, "not_in_contact"),
    ],
)
def test_only_an_aev_in_contact_with_damage_repairs(how, code):
    assert workshop(**how).refuses(orders.Repair("e1", "a1")) == (code, "DS-11.13")


@pytest.mark.rule("DS-11.13")
def test_an_aev_does_not_repair_itself():
    field = Field([unit("e", (AEV, (20, 20)), damage=("damaged",))]).begin("e")
    assert field.refuses(orders.Repair("e1", "e1")) == ("not_in_contact", "DS-11.13")


@pytest.mark.rule("DS-11.13")
def test_a_repair_takes_the_whole_activation():
    field = workshop(x=22)
    field.do(to("e1", (21.5, 20)))
    assert field.refuses(orders.Repair("e1", "a1")) == ("whole_activation", "DS-11.13")


def straggler(*dice, **terms):
    """A2 has been hit, next to an AEV."""
    blue = [unit("a", (HULL, (20, 22)), (HULL, (20, 20))), unit("e", (AEV, (19, 20)))]
    field = Field(blue, [unit("x", (TANK, (50, 20)))], **terms)
    field.again("x")
    field.do(fire("x1", "a2"), *dice)
    field.end()
    return field


@pytest.mark.rule("DS-11.13")
def test_a_repair_restores_systems_too():
    field = straggler(*SYSTEMS_DOWN)
    field.work("e", orders.Repair("e1", "a2"), 4)
    assert field.badges("a2") == ()


@pytest.mark.rule("DS-11.13")
def test_a_repaired_straggler_must_rejoin_its_unit():
    field = straggler(*IMMOBILISE)
    field.work("a", to("a1", (20, 30)))
    field.again("e")
    field.do(orders.Repair("e1", "a2"), 4)
    field.again("a")
    assert field.refuses(to("a2", (20, 10))) == ("disorganised", "DS-5.8")
    field.go(to("a2", (20, 28)))


@pytest.mark.rule("DS-11.13")
def test_an_abandoned_vehicle_stays_out():
    field = straggler(*IMMOBILISE, 1, STEADY, options=BAILING).begin("e")
    assert field.refuses(orders.Repair("e1", "a2")) == ("no_such_element", "DS-2.1")


def dug(**terms):
    diggers = unit("e", (AEV, (20, 17)), (AEV, (20, 20)), (AEV, (20, 23)))
    field = Field([diggers, unit("a", (HULL, (16, 18))), unit("b", (RIFLES, (17, 23)))], **terms)
    field.work("e", orders.DigIn())
    return field


@pytest.mark.rule("DS-11.14", "DS-4.12")
def test_a_dug_position_lies_where_the_diggers_stand_and_holds_one_unit():
    field = dug()
    assert [m.at for m in field.markers(MarkerKind.DUG_IN)] == [(20, 20)]
    for key, at in (("a", (19, 18)), ("b", (19, 22.5))):
        field.again(key)
        field.do(to(f"{key}1", at) if key == "a" else to("b1", (18.8, 22.5)))
    assert ["dug in" in field.badges(key) for key in ("e1", "a1", "b1")] == [False, True, False]
    field.again("a")
    field.do(to("a1", (10, 18)))
    field.again("b")
    field.do(to("b1", (19, 22)))
    assert "dug in" in field.badges("b1")


@pytest.mark.rule("DS-11.14")
def test_on_a_real_table_the_players_say_who_enters_it():
    field = dug(declared=True)
    field.again("a")
    assert "Which of these end in a dug-in position?" in field.answer(
        over("a1", (Terrain.OPEN, 3)), works=["a1"]
    )
    assert "dug in" in field.badges("a1")


@pytest.mark.rule("DS-11.14")
def test_digging_takes_the_whole_activation_of_the_whole_unit():
    field = Field([unit("e", (AEV, (20, 20)), (HULL, (20, 22)))]).begin("e")
    field.do(to("e2", (21, 22)))
    assert field.refuses(orders.DigIn()) == ("whole_activation", "DS-11.14")
    field.again("e")
    field.do(orders.DigIn())
    assert field.refuses(to("e2", (20, 22))) == ("has_moved", "DS-4.6")


@pytest.mark.rule("DS-11.14")
@pytest.mark.parametrize("design", [SAPPERS, HULL])
def test_only_aevs_dig(design):
    field = Field([unit("e", (design, (20, 20)))]).begin("e")
    assert field.refuses(orders.DigIn()) == ("not_engineers", "DS-11.14")
