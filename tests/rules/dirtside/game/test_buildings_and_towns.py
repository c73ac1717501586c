"""Fortifications, lone buildings, towns and rubble."""

import pytest

from rules.dirtside import orders
from rules.dirtside.design.costing import cost_lines
from rules.dirtside.equipment import Mobility, Munition
from rules.dirtside.events.terrain import BuildingStruck
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.picture import MarkerKind
from rules.engine.report import Fate
from tests.rules.dirtside.drill import HULL, MISS, RIFLES, TANK, fire, line, over, to, vehicle
from tests.rules.dirtside.game.field_works import (
    CANNON,
    CONVERGED,
    FORT,
    LAUNCHER,
    NO_FIRES,
    OPEN,
    SAPPERS,
    STEADY,
    Field,
    blank,
    loaded,
    shot,
)
from tests.support.skirmish import box, unit

TOWN = box(Terrain.URBAN, 20, 10, 40, 30, name="Midvale")
HIGHWAY = line(Terrain.HIGHWAY, (0, 20), (72, 20))
AT_THE_FARM = orders.FireAtTerrain("a1", "HKP/3", 0)


def farm(armour=3):
    return box(Terrain.BUILDING, 45, 19, 47, 21, name="the farm", armour=armour)


def ruins(field):
    return [(m.label, m.at) for m in field.markers(MarkerKind.RUIN)]


@pytest.mark.rule("DS-11.15")
def test_a_forts_weapons_cost_what_a_vehicles_do():
    def arms(design):
        return [each for each in cost_lines(design) if "HEL" in each.label]

    assert arms(FORT) == arms(TANK) != []


@pytest.mark.rule("DS-11.15")
def test_a_fort_fires_like_a_vehicle_and_never_moves():
    field = Field([unit("a", (FORT, (10, 20)))], [unit("x", (HULL, (30, 20)))]).begin("a")
    assert field.refuses(to("a1", (11, 20))) == ("immobile", "DS-7.6")
    field.do(fire("a1", "x1"), *MISS)
    assert field.rolled == [Die.D8, Die.D8]


@pytest.mark.rule("DS-11.15", "DS-11.16")
@pytest.mark.parametrize(
    ("chits", "fate"),
    [
        (("green 3", "green 3", "green 1"), Fate.SURVIVED),
        (("mobility", "systems down (target)", "systems down (firer)"), Fate.SURVIVED),
        (("green 3", "yellow 3", "red 2"), Fate.KNOCKED_OUT),
        (("boom", "red 0", "red 0"), Fate.DESTROYED),
    ],
)
def test_a_fort_is_shot_at_as_a_building_even_from_behind_at_long_range_in_cover(chits, fate):
    scrub = box(Terrain.LIGHT_WOODS, 44.5, 10, 50, 30)
    field = Field(
        [unit("a", (CANNON, (5, 20)))], [unit("x", (FORT, (45, 20)), facing=90)], terrain=[scrub]
    )
    field.begin("a").do(shot("a1", "HKP/3", "x1"), 2, 1, chits)
    assert field.rolled == [Die.D8, Die.D4, 3]
    assert field.draws() == [("x1", 3, "all colours", 7)]
    fort = field.elements["x1"]
    assert (fort.fate, fort.damaged, fort.systems_down) == (fate, False, False)


@pytest.mark.rule("DS-11.15")
def test_a_fort_has_its_whole_armour_on_top():
    field = Field(loaded(Munition.MAK), [unit("x", (FORT, (30, 20)))])
    field.shell(Munition.MAK, (30, 20), blank(3))
    assert field.draws() == [("x1", 3, "red and yellow", 7)]


@pytest.mark.rule("DS-11.16")
def test_a_building_blocks_sight_but_not_movement():
    field = Field([unit("a", (TANK, (40, 20)))], [unit("x", (HULL, (60, 20)))], terrain=[farm()])
    assert field.begin("a").refuses(fire("a1", "x1")) == ("no_sight", "DS-1.3")
    field.do(to("a1", (52, 20)))


@pytest.mark.rule("DS-11.16")
@pytest.mark.parametrize(("y", "dice"), [(22, [Die.D8, Die.D8, Die.D6]), (22.1, [Die.D8, Die.D8])])
def test_contact_with_a_building_is_soft_cover(y, dice):
    field = Field([unit("a", (TANK, (10, y)))], [unit("x", (HULL, (46, y)))], terrain=[farm()])
    field.begin("a").do(fire("a1", "x1"), *[1] * len(dice))
    assert field.rolled == dice


@pytest.mark.rule("DS-11.16")
@pytest.mark.parametrize("x", [40, 20, 5])
def test_every_range_to_a_building_is_close_against_a_lone_d4(x):
    field = Field([unit("a", (CANNON, (x, 20)))], terrain=[farm()]).begin("a")
    field.do(AT_THE_FARM, 2, 1, ("green 3", "green 1", "green 0"))
    assert field.rolled == [Die.D8, Die.D4, 3]
    assert field.overheard()[-3:] == [
        "A1 fires its HKP/3 at the farm: a hit.",
        "HKP/3 on the farm: it falls.",
        "The farm is in ruins.",
    ]
    assert field.final("a").used_ammunition


@pytest.mark.rule("DS-11.16")
def test_a_building_must_be_in_range_and_standing_and_small_arms_are_no_use():
    field = Field([unit("a", (CANNON, (2, 20)))], terrain=[farm()]).begin("a")
    assert field.refuses(AT_THE_FARM) == ("out_of_range", "DS-7.2")
    for weapon, feature in (("HKP/3", 1), ("HKP/3", -1), ("APSW", 0)):
        assert field.refuses(orders.FireAtTerrain("a1", weapon, feature)) == (
            "bad_target",
            "DS-11.16",
        )


@pytest.mark.rule("DS-11.16")
def test_missiles_can_be_fired_at_a_building():
    field = Field([unit("a", (LAUNCHER, (20, 20)))], terrain=[farm()]).begin("a")
    field.do(orders.FireAtTerrain("a1", "GMS/L", 0), 2, 1, ("red 2", "yellow 2", "green 0"))
    assert field.rolled == [Die.D6, Die.D4, 3]
    assert ruins(field) == [("Ruins", (46, 20))]


@pytest.mark.rule("DS-11.16")
@pytest.mark.parametrize(
    ("armour", "chits", "falls"),
    [
        (3, ("red 3", "red 0", "red 0"), False),
        (5, ("red 3", "red 2", "red 0"), False),
        (5, ("red 3", "red 3", "red 0"), True),
        (6, ("red 3", "red 3", "red 0"), False),
        (7, ("red 3", "red 3", "red 2"), True),
        (3, ("mobility", "systems down (target)", "systems down (firer)"), False),
        (7, ("boom", "red 0", "systems down (firer)"), True),
    ],
)
def test_a_building_falls_to_more_than_its_armour_or_to_boom(armour, chits, falls):
    field = Field([unit("a", (CANNON, (30, 20)))], terrain=[farm(armour)]).begin("a")
    field.do(AT_THE_FARM, 2, 1, chits)
    assert bool(ruins(field)) == falls
    assert not field.elements["a1"].systems_down


@pytest.mark.rule("DS-11.16")
def test_on_a_real_table_a_shot_at_a_building_asks_range_and_sight():
    field = Field([unit("a", (CANNON, (0, 0)))], terrain=[farm()], declared=True).begin("a")
    asked = field.answer(AT_THE_FARM, 1, 1, range='long, to 42"')
    assert asked == ["How far is the farm from A1?", "Can A1 see the farm?"]
    assert field.rolled == [Die.D8, Die.D4]


@pytest.mark.rule("DS-11.16")
@pytest.mark.parametrize(
    ("munition", "valid"), [(Munition.HEF, "yellow"), (Munition.MAK, "red and yellow")]
)
@pytest.mark.parametrize(("sheaf", "draws"), [(CONVERGED, 2), (OPEN, 1)])
def test_a_building_is_shelled_as_a_vehicle(munition, valid, sheaf, draws):
    field = Field(loaded(munition, 2), terrain=[farm()])
    field.shell(munition, (44.5, 20), *[blank(3)] * draws, sheaf=sheaf)
    assert [str(each.draw.validity) for each in field.happened(BuildingStruck)] == [valid] * draws


@pytest.mark.rule("DS-11.16")
def test_ruins_give_cover_but_block_no_sight():
    blue = [unit("a", (CANNON, (35, 20)))]
    field = Field(blue, [unit("x", (HULL, (47.5, 20)))], terrain=[farm()])
    field.work("a", AT_THE_FARM, 2, 1, ("boom", "red 0", "red 0"))
    field.again("a")
    assert field.refuses(AT_THE_FARM) == ("bad_target", "DS-11.16")
    field.do(shot("a1", "HKP/3", "x1"), 1, 1, 1)
    assert field.rolled == [Die.D8, Die.D8, Die.D6]


@pytest.mark.rule("DS-11.17")
def test_a_towns_edge_is_cover_and_its_inside_is_out_of_all_ranged_fire():
    red = [unit("x", (TANK, (20.9, 20))), unit("y", (TANK, (21.1, 24)))]
    field = Field([unit("a", (TANK, (10, 20)))], red, terrain=[TOWN], options=NO_FIRES).begin("a")
    assert field.refuses(fire("a1", "y1")) == ("no_sight", "DS-4.13")
    field.do(fire("a1", "x1"), 1, 1, 1)
    assert field.rolled == [Die.D8, Die.D8, Die.D6]
    field.end()
    assert field.begin("y").refuses(fire("y1", "a1")) == ("no_sight", "DS-4.13")


@pytest.mark.rule("DS-11.17")
def test_a_town_admits_vehicles_slowly():
    field = Field([unit("a", (HULL, (20, 20)))], terrain=[TOWN]).begin("a")
    assert field.refuses(to("a1", (26.1, 20))) == ("too_far", "DS-6.1")
    field.do(to("a1", (26, 20)))


@pytest.mark.rule("DS-11.17")
def test_inside_a_town_the_only_combat_is_close_assault():
    field = Field([unit("a", (RIFLES, (27, 20)))], [unit("x", (RIFLES, (30, 20)))], terrain=[TOWN])
    assert field.begin("a").refuses(shot("a1", "rifles", "x1")) == ("no_sight", "DS-4.13")
    field.do(orders.Assault("x"), STEADY)
    field.do(to("a1", (29, 20)), STEADY)
    assert field.pending.kind == "close assault"


@pytest.mark.rule("DS-11.17")
def test_a_building_that_falls_in_a_town_opens_no_hole_in_it():
    hall = box(Terrain.BUILDING, 29, 19, 31, 21)
    blue = [unit("e", (SAPPERS, (28.5, 20))), unit("a", (TANK, (28.5, 20.5)))]
    field = Field(blue, [unit("x", (HULL, (31.5, 20.5)))], terrain=[TOWN, hall])
    field.work("e", orders.Demolish("e1", feature=1))
    field.again("a")
    assert field.refuses(fire("a1", "x1")) == ("no_sight", "DS-4.13")


def rubbled(*blue, red=(), dice=()):
    field = Field([*loaded(Munition.HEF), *blue], red, terrain=[TOWN, HIGHWAY], options=NO_FIRES)
    field.shell(Munition.HEF, (30, 20), *dice)
    return field


@pytest.mark.rule("DS-11.18")
@pytest.mark.parametrize(
    ("munition", "sheaf", "at", "rubble"),
    [
        (Munition.HEF, CONVERGED, (30, 20), True),
        (Munition.HEF, CONVERGED, (19, 20), False),
        (Munition.HEF, OPEN, (30, 20), False),
        (Munition.MAK, CONVERGED, (30, 20), False),
        (None, OPEN, (30, 20), False),
    ],
)
def test_only_converged_hef_rubbles_a_town(munition, sheaf, at, rubble):
    field = Field(loaded(munition or Munition.HEF), terrain=[TOWN])
    field.shell(munition, at, sheaf=sheaf)
    assert [(m.label, m.at, m.radius) for m in field.markers(MarkerKind.RUIN)] == [
        ("Rubble", at, 2)
    ] * rubble


@pytest.mark.rule("DS-11.18")
def test_rubble_cuts_the_highway_and_vehicles_go_round_at_the_towns_rate():
    field = rubbled(unit("a", (HULL, (27, 20)))).begin("a")
    assert field.refuses(to("a1", (28.1, 20))) == ("impassable", "DS-11.18")
    assert field.refuses(to("a1", (27, 22.5), (33, 22.5), (33, 20))) == ("too_far", "DS-6.1")
    field.do(to("a1", (27, 22.5), (30, 22.5)))


@pytest.mark.rule("DS-11.18")
def test_infantry_are_dug_in_while_in_the_rubble_and_lose_the_highway_there():
    field = rubbled(unit("a", (RIFLES, (27.5, 20)))).begin("a")
    assert field.refuses(to("a1", (31, 20), travel=True)) == ("too_far", "DS-6.1")
    field.do(to("a1", (29, 20)))
    assert "dug in" in field.badges("a1")
    field.again("a")
    field.do(to("a1", (27.5, 20)))
    assert "dug in" not in field.badges("a1")


@pytest.mark.rule("DS-11.18")
def test_troops_draw_for_the_shells_as_usual_and_then_have_the_rubble():
    red = [unit("x", (RIFLES, (31, 20))), unit("y", (HULL, (29, 20)))]
    field = rubbled(red=red, dice=(blank(4), blank(3), STEADY))
    assert field.draws()[0] == ("x1", 4, "red and yellow", 4)
    assert ["dug in" in field.badges(key) for key in ("x1", "y1")] == [True, False]
    field.again("y")
    assert field.refuses(to("y1", (33, 20))) == ("impassable", "DS-11.18")
    field.do(to("y1", (26, 20)))


@pytest.mark.rule("DS-11.18")
def test_on_a_real_table_a_vehicle_may_be_declared_out_of_rubble_but_not_into_it():
    field = Field([unit("a", (vehicle(Mobility.GRAV), (0, 0)))], declared=True).begin("a")
    street, rubble = (Terrain.URBAN, 1), (Terrain.URBAN, 1, False, "rubble")
    assert field.refuses(over("a1", street, rubble)) == ("impassable", "DS-11.18")
    field.answer(over("a1", rubble, street))


@pytest.mark.rule("DS-11.18")
def test_a_nuke_ruins_the_whole_town_for_good():
    blue = [*loaded(Munition.NUKE), unit("a", (RIFLES, (41, 29)))]
    field = Field(blue, terrain=[TOWN], options={"mass_destruction": True})
    field.shell(Munition.NUKE, (22, 12), *[STEADY] * 4)
    assert "Midvale is in ruins." in field.overheard()
    assert field.begin("a").refuses(to("a1", (39.5, 29)))[0] == "impassable"
