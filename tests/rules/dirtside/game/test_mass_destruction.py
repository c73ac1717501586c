"""Nuclear and biochemical weapons."""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Munition
from rules.dirtside.events.terrain import BuildingStruck
from rules.engine.battlefield import Terrain
from rules.engine.picture import MarkerKind
from rules.engine.report import Fate
from rules.engine.setup import Posting
from tests.rules.dirtside.drill import APC, HULL, POWERED, RIFLES, TRUCK, VTOL, over, to, vehicle
from tests.rules.dirtside.game.field_works import (
    HOWITZER,
    MILITIA,
    NO_FIRES,
    OPEN,
    STEADY,
    Field,
    blank,
    loaded,
)
from tests.support.skirmish import box, unit

AGREED = {"mass_destruction": True} | NO_FIRES
NUKE, BIOCHEM = Munition.NUKE, Munition.BIOCHEM
BYSTANDERS = [STEADY] * 3  # the observer and the two idlers test too
OPEN_TOP = vehicle(open_top=True)


def armed_with(munition, *red, blue=(), **terms):
    return Field([*loaded(munition), *blue], red, options=AGREED, **terms)


def gas(field, *dice):
    field.shell(BIOCHEM, (30, 20), *dice, sheaf=OPEN)


@pytest.mark.rule("DS-11.19")
@pytest.mark.rule("DS-11.21")
@pytest.mark.parametrize("munition", [NUKE, BIOCHEM])
def test_neither_is_fired_unless_the_players_have_agreed(munition):
    call = orders.CallFire("eye1", "guns", (30, 20), munition)
    assert Field(loaded(munition)).begin("eye").refuses(call) == ("not_agreed", "DS-9.2")


@pytest.mark.rule("DS-11.19")
@pytest.mark.parametrize(
    ("design", "inches", "fate"),
    [
        (vehicle(size=5, armour=5), 2, Fate.DESTROYED),
        (VTOL, 2, Fate.DESTROYED),
        (POWERED, 5, Fate.LOST),
    ],
)
def test_all_die_within_two_inches_and_teams_within_five(design, inches, fate):
    field = armed_with(NUKE, unit("x", (design, (30 + inches, 20))))
    field.shell(NUKE, (30, 20), *BYSTANDERS)
    assert field.final("x").elements[0].fate is fate
    told = field.overheard()
    assert told.index('A nuclear warhead bursts: its blast reaches 9".') < told.index(
        "X1 perishes in the blast."
    )


@pytest.mark.rule("DS-11.19")
@pytest.mark.parametrize(
    ("design", "inches", "dug_in", "draw"),
    [
        (HULL, 2.1, False, (5, "all colours", 2)),
        (HULL, 5, True, (5, "all colours", 2)),
        (HULL, 5.1, False, (3, "all colours", 2)),
        (HULL, 9, True, (3, "red and yellow", 2)),
        (VTOL, 9, False, (3, "all colours", 2)),
        (RIFLES, 5.1, False, (3, "all colours", 4)),
        (RIFLES, 9, True, (3, "red and yellow", 4)),
        (RIFLES, 9.1, False, None),
    ],
)
def test_the_outer_rings_draw_five_and_three(design, inches, dug_in, draw):
    field = armed_with(NUKE, unit("x", (design, (30 + inches, 20)), dug_in=dug_in))
    field.shell(NUKE, (30, 20), *([blank(draw[0])] if draw else []), STEADY, *BYSTANDERS)
    assert field.draws() == ([("x1", *draw)] if draw else [])


@pytest.mark.rule("DS-11.19")
def test_the_blast_spares_neither_friends_nor_passengers_nor_buildings():
    houses = [box(Terrain.BUILDING, x - 0.5, 19.5, x + 0.5, 20.5) for x in (31, 34, 38, 40)]
    field = armed_with(NUKE, blue=[unit("a", (APC, (29, 20)), (RIFLES, None))], terrain=houses)
    field.shell(NUKE, (30, 20), blank(5), blank(3), *BYSTANDERS)
    assert [each.building for each in field.happened(BuildingStruck)] == [
        "building 2",
        "building 3",
    ]
    assert [m.at for m in field.markers(MarkerKind.RUIN)] == [(31, 20)]
    assert [each.fate for each in field.final("a").elements] == [Fate.DESTROYED, Fate.LOST]


@pytest.mark.rule("DS-11.19")
@pytest.mark.parametrize(
    ("design", "nearest"), [(HULL, 2), (POWERED, 2), (OPEN_TOP, 6), (TRUCK, 6), (RIFLES, 6)]
)
def test_the_crater_is_closed_to_all_and_the_fallout_to_the_unsealed(design, nearest):
    field = armed_with(NUKE, blue=[unit("a", (design, (20.9, 20)))])
    field.shell(NUKE, (30, 20), STEADY, *BYSTANDERS)
    assert [(m.at, m.radius) for m in field.markers(MarkerKind.CRATER)] == [((30, 20), 6)]
    field.begin("a").do(to("a1", (22.5, 20)))
    field.again("a")
    assert field.refuses(to("a1", (30.1 - nearest, 20))) == ("impassable", "DS-11.19")
    field.do(to("a1", (29.9 - nearest, 20)))


@pytest.mark.rule("DS-11.19")
def test_an_unsealed_survivor_in_the_fallout_may_only_move_out():
    field = armed_with(NUKE, blue=[unit("a", (OPEN_TOP, (26, 20)))])
    field.shell(NUKE, (30, 20), blank(5), STEADY, *BYSTANDERS)
    assert field.begin("a").refuses(to("a1", (27, 20))) == ("impassable", "DS-11.19")
    field.do(to("a1", (20, 20)))


@pytest.mark.rule("DS-11.19")
@pytest.mark.rule("DS-11.20")
def test_on_a_real_table_the_staff_leave_the_rings_to_a_player():
    field = armed_with(NUKE, unit("x", (OPEN_TOP, (0, 0))), declared=True)
    field.call(NUKE, None, answers={"aim:eye": True})
    field.do(orders.Resolve())
    assert field.pending.kind == "beaten zone"

    def ring(question):
        return ["x1"] if '5"' in question.field.label else []

    asked = field.answer(orders.Resolve(), blank(5), STEADY, *BYSTANDERS, around=ring, aim=False)
    assert asked[:3] == [f'Which of these are within {n}" of ground zero?' for n in (2, 5, 9)]
    assert len(asked) == 5  # and whether each of the victim's two units sees it
    assert field.threats()["x"] == 2
    field.again("x")
    clear, fallout = (Terrain.OPEN, 2), (Terrain.OPEN, 2, False, "fallout")
    assert field.refuses(over("x1", clear, fallout)) == ("impassable", "DS-11.19")
    field.answer(over("x1", fallout, clear))


@pytest.mark.rule("DS-11.20")
def test_the_first_nuke_shakes_everyone_on_the_table_and_later_ones_less():
    red = [
        unit("seeing", (HULL, (50, 20))),
        unit("screened", (HULL, (30, 45))),
        unit("far", (HOWITZER, None), posting=Posting.OFF_TABLE),
    ]
    field = armed_with(NUKE, *red, terrain=[box(Terrain.HILL, 25, 35, 35, 40)])
    field.shell(NUKE, (30, 20), *[STEADY] * 5)
    assert field.threats() == {"seeing": 4, "east": 4, "screened": 2, "eye": 2, "west": 2}
    field.next_turn()
    field.shell(NUKE, (30, 10), *[STEADY] * 5)
    assert field.threats() == dict.fromkeys(("seeing", "east", "screened", "eye", "west"), 1)


@pytest.mark.rule("DS-11.21")
def test_biochem_takes_an_open_sheaf():
    call = orders.CallFire("eye1", "guns", (30, 20), BIOCHEM, orders.Sheaf.CONVERGED)
    assert armed_with(BIOCHEM).begin("eye").refuses(call) == ("wrong_sheaf", "DS-9.4")


@pytest.mark.rule("DS-11.21")
@pytest.mark.parametrize("dug_in", [False, True])
@pytest.mark.parametrize(
    ("design", "dies_on"),
    [(MILITIA, 3), (RIFLES, 4), (OPEN_TOP, 4), (TRUCK, 4), (POWERED, None), (HULL, None)],
)
def test_the_first_gas_draws_three_of_any_colour_on_the_unsealed(design, dies_on, dug_in):
    field = armed_with(BIOCHEM, unit("x", (design, (30, 20)), dug_in=dug_in))
    gas(field, *[("boom", "mobility", "green 2")] * bool(dies_on), STEADY, *BYSTANDERS)
    assert field.draws() == [("x1", 3, "all colours", dies_on)] * bool(dies_on)
    assert field.badges("x1") == ("leader", *["dug in"] * dug_in)
    assert field.threats() == {"x": 3, "east": 3, "eye": 1, "west": 1}


@pytest.mark.rule("DS-11.21")
def test_a_vehicle_whose_crew_die_is_abandoned():
    field = armed_with(BIOCHEM, unit("x", (OPEN_TOP, (30, 20))))
    gas(field, ("green 2", "yellow 2", "red 0"), *BYSTANDERS)
    assert field.final("x").elements[0].fate is Fate.ABANDONED


@pytest.mark.rule("DS-11.21")
@pytest.mark.parametrize(("carrier", "drawn"), [(TRUCK, ["x1", "x2"]), (APC, [])])
def test_passengers_are_safe_only_in_a_sealed_carrier(carrier, drawn):
    field = armed_with(BIOCHEM, unit("x", (carrier, (30, 20)), (RIFLES, None)))
    gas(field, *[blank(3)] * len(drawn), STEADY, *BYSTANDERS)
    assert [draw[0] for draw in field.draws()] == drawn


@pytest.mark.rule("DS-11.21")
def test_later_gas_from_either_side_draws_two_reds_and_only_those_hit_test():
    guns = unit("theirs", (HOWITZER, None), posting=Posting.OFF_TABLE, munitions={"biochem": 1})
    field = armed_with(BIOCHEM, guns, blue=[unit("a", (RIFLES, (50, 20)))])
    gas(field, STEADY, *BYSTANDERS)
    field.again("east")
    field.do(orders.CallFire("east1", "theirs", (50, 20), BIOCHEM, OPEN), 12)
    field.end()
    field.do(orders.StopForTurn())
    field.activate("theirs")
    field.do(orders.Resolve(), ("yellow 3", "green 3"), STEADY)
    assert field.draws() == [("a1", 2, "red", 4)]
    assert field.threats() == {"a": 0}


@pytest.mark.rule("DS-11.21")
def test_gas_leaves_nothing_behind():
    field = armed_with(BIOCHEM, blue=[unit("a", (RIFLES, (27.5, 20)))])
    gas(field, STEADY, *BYSTANDERS)
    field.begin("a").do(to("a1", (29.5, 20)))
    assert field.ruleset.picture(field.view("blue")).markers == ()
