"""Smoke from shells, fires and dischargers."""

import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Mobility, Munition
from rules.dirtside.events.fire import ShotRolled
from rules.dirtside.events.terrain import WindSet
from rules.dirtside.pieces import Mode
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.picture import MarkerKind
from tests.rules.dirtside.drill import HULL, MISS, RIFLES, TANK, VTOL, armed, fire, over, to
from tests.rules.dirtside.game.field_works import (
    AEV,
    CANNON,
    FUSION,
    LAUNCHER,
    NO_FIRES,
    OPEN,
    SAPPERS,
    Field,
    loaded,
    shot,
)
from tests.support.skirmish import BLUE, RED, box, unit

SOUTH = 180
WOOD = box(Terrain.LIGHT_WOODS, 30, 10, 40, 30, name="Copse")


def screened(blue=(), red=(), guns=3, **terms):
    """Shell smoke from (20, 17), running south. It is Blue's turn 1, and Red has stopped."""
    field = Field([*loaded(Munition.SMOKE, guns), *blue], red, **terms).wind(SOUTH)
    field.shell(Munition.SMOKE, (20, 17))
    return field


def smoke(field):
    return [(m.at, pytest.approx(m.to)) for m in field.markers(MarkerKind.SMOKE, RED)]


@pytest.mark.rule("DS-11.1")
def test_the_wind_is_one_clock_bearing_for_the_whole_battle():
    field = screened()
    field.next_turn()
    field.next_turn()
    assert sum(isinstance(event, WindSet) for event in field.log) == 1
    assert "The wind blows toward 1 o'clock, north being 12." in field.overheard()


@pytest.mark.rule("DS-11.1")
def test_smoke_runs_downwind_from_its_marker():
    field = Field(loaded(Munition.SMOKE))
    field.shell(Munition.SMOKE, (20, 20))
    assert smoke(field) == [((20, 20), (21, 20 - 3**0.5))]  # 2" toward 1 o'clock


@pytest.mark.rule("DS-11.1")
@pytest.mark.rule("DS-1.3")
@pytest.mark.parametrize(
    ("y", "blocked"), [(16.9, False), (17.1, True), (22.9, True), (23.1, False)]
)
def test_smoke_blocks_fire_along_its_length_and_no_further(y, blocked):
    field = screened([unit("a", (TANK, (10, y)))], [unit("x", (HULL, (30, y)))]).begin("a")
    if blocked:
        assert field.refuses(fire("a1", "x1")) == ("no_sight", "DS-1.3")
    else:
        field.do(fire("a1", "x1"), *MISS)


@pytest.mark.rule("DS-11.1")
def test_smoke_blocks_an_observer():
    field = screened([unit("a", (HULL, (10, 20)))])
    field.again("a")
    call = orders.CallFire("a1", "guns", (30, 20), None, OPEN)
    assert field.refuses(call) == ("no_sight", "DS-9.5")


@pytest.mark.rule("DS-11.1")
def test_smoke_is_one_level_high():
    hills = [box(Terrain.HILL, 5, 15, 12, 25), box(Terrain.HILL, 28, 15, 35, 25)]
    field = screened([unit("a", (TANK, (8, 20)))], [unit("x", (HULL, (32, 20)))], terrain=hills)
    field.begin("a").do(fire("a1", "x1"), *MISS)
    assert [event.target for event in field.happened(ShotRolled)] == ["x1"]


@pytest.mark.rule("DS-11.1")
@pytest.mark.parametrize(("x", "seen"), [(20.4, False), (20.6, True)])
def test_nothing_under_the_inch_wide_cloud_is_seen_from_the_air(x, seen):
    field = screened([unit("a", (VTOL, (10, 20)))]).begin("a")
    field.do(orders.ChangeMode(("a1",), Mode.HIGH))
    field.end()
    field.again("a")
    call = orders.CallFire("a1", "guns", (x, 20), None, OPEN)
    if seen:
        field.do(call, 1)
    else:
        assert field.refuses(call) == ("no_sight", "DS-9.5")


@pytest.mark.rule("DS-11.3")
@pytest.mark.parametrize(("guns", "inches"), [(1, 2), (2, 4), (3, 6)])
def test_shell_smoke_is_two_inches_a_gun_for_one_marker(guns, inches):
    field = screened(guns=guns)
    assert smoke(field) == [((20, 17), (20, 17 + inches))]
    assert f'Smoke runs {inches}" downwind.' in field.overheard()
    assert field.final("guns").munitions_spent == {"smoke": 1}


@pytest.mark.rule("DS-11.3")
def test_three_guns_smoke_of_turn_one_clears_from_upwind_as_turns_two_to_four_end():
    field, left = screened(), []
    for _ in range(4):
        field.next_turn()
        left.append(smoke(field))
    assert left == [[((20, 17), (20, 23))], [((20, 19), (20, 23))], [((20, 21), (20, 23))], []]


@pytest.mark.rule("DS-11.3")
def test_smoke_shells_harm_and_mark_nobody():
    field = screened(red=[unit("x", (RIFLES, (20, 17)))])
    assert not field.units["x"].under_fire
    assert field.rolled == []


@pytest.mark.rule("DS-11.3")
def test_on_a_real_table_the_staff_ask_nothing_and_the_account_gives_the_length():
    field = Field(loaded(Munition.SMOKE, 3), declared=True, options=NO_FIRES)
    field.call(Munition.SMOKE, None, answers={"aim:eye": True})
    field.do(orders.Resolve())
    assert field.answer(orders.Resolve()) == []
    field.next_turn()
    field.next_turn()
    assert [cloud.inches for cloud in field.view(RED).clouds] == [4]
    assert 'Shell smoke from earlier turns clears 2" at its upwind end.' in field.told()


@pytest.mark.rule("DS-11.2")
@pytest.mark.parametrize(
    ("terrain", "burns"),
    [
        (Terrain.LIGHT_WOODS, True),
        (Terrain.DENSE_WOODS, True),
        (Terrain.URBAN, True),
        (Terrain.SCRUB, False),
    ],
)
@pytest.mark.parametrize("munition", [None, Munition.MAK])
def test_artillery_of_any_kind_sets_woods_and_towns_alight(terrain, burns, munition):
    field = Field(loaded(Munition.MAK), terrain=[box(terrain, 30, 10, 40, 30)]).wind(SOUTH)
    field.shell(munition, (35, 20), sheaf=OPEN)
    assert smoke(field) == [((35, 20), (35, 26))] * burns
    assert [m.label for m in field.markers(MarkerKind.FIRE)] == ["Fire 1"] * burns


@pytest.mark.rule("DS-11.2")
@pytest.mark.parametrize(
    ("design", "weapon", "options", "fires"),
    [
        (TANK, "HEL/3", {}, 1),
        (FUSION, "DFFG/3", {}, 1),
        (CANNON, "HKP/3", {}, 0),
        (TANK, "HEL/3", NO_FIRES, 0),
    ],
)
def test_a_laser_or_fusion_gun_ignites_its_targets_cover_hit_or_miss(
    design, weapon, options, fires
):
    field = Field(
        [unit("a", (design, (25, 20)))],
        [unit("x", (HULL, (30.5, 20)))],
        terrain=[WOOD],
        options=options,
    )
    field.begin("a").do(shot("a1", weapon, "x1"), 1, 8, 6)
    assert [m.at for m in field.markers(MarkerKind.FIRE)] == [(30.5, 20)] * fires
    assert not field.elements["x1"].casualty


def arson(*blue, **terms):
    field = Field([unit("a", (TANK, (10, 20))), *blue], terrain=[WOOD], **terms).wind(SOUTH)
    field.activate("a")
    field.asked = field.answer(orders.FireAtTerrain("a1", "HEL/3", 0))
    field.end()
    return field


@pytest.mark.rule("DS-11.2")
def test_a_shot_at_a_craft_over_a_wood_lights_nothing():
    field = Field([unit("a", (TANK, (25, 20)))], [unit("x", (VTOL, (30.5, 20)))], terrain=[WOOD])
    field.begin("a").do(fire("a1", "x1"), *MISS)
    assert field.markers(MarkerKind.FIRE) == []


@pytest.mark.rule("DS-11.2")
def test_a_wood_can_be_fired_on_purpose_and_burns_all_battle():
    field = arson()
    assert 'Fire 1 breaks out at Copse. Its smoke runs 6" downwind.' in field.overheard()
    for _ in range(5):
        field.next_turn()
    assert [cloud.inches for cloud in field.view(RED).clouds] == [6]
    assert field.begin("a").refuses(orders.FireAtTerrain("a1", "HEL/3", 0)) == (
        "burning",
        "DS-11.2",
    )


@pytest.mark.rule("DS-11.2")
@pytest.mark.parametrize(
    ("design", "weapon", "options"), [(CANNON, "HKP/3", {}), (TANK, "HEL/3", NO_FIRES)]
)
def test_other_guns_start_no_fires_nor_any_with_the_rule_off(design, weapon, options):
    field = Field([unit("a", (design, (10, 20)))], terrain=[WOOD], options=options).begin("a")
    assert field.refuses(orders.FireAtTerrain("a1", weapon, 0)) == ("bad_target", "DS-11.2")


@pytest.mark.rule("DS-11.2")
@pytest.mark.parametrize("design", [AEV, SAPPERS])
def test_engineers_in_contact_spend_their_whole_activation_to_put_a_fire_out(design):
    field = arson(unit("e", (design, (29.5, 20)), (design, (28, 20))))
    field.again("e")
    field.do(orders.FightFire("Fire 1"))
    assert not field.markers(MarkerKind.FIRE) + field.markers(MarkerKind.SMOKE)
    assert field.refuses(to("e2", (27, 20))) == ("has_moved", "DS-4.6")
    assert "E puts out Fire 1." in field.overheard()


@pytest.mark.rule("DS-11.2")
@pytest.mark.parametrize(("design", "x"), [(AEV, 28.5), (HULL, 29.5)])
def test_only_engineers_in_contact_fight_fires(design, x):
    field = arson(unit("e", (design, (x, 20))))
    field.again("e")
    assert field.refuses(orders.FightFire("Fire 1")) == ("not_in_contact", "DS-11.2")


@pytest.mark.rule("DS-11.2")
def test_engineers_who_have_driven_up_fight_the_fire_next_turn():
    field = arson(unit("e", (AEV, (27, 20))))
    field.again("e")
    field.do(to("e1", (29.5, 20)))
    assert field.refuses(orders.FightFire("Fire 1")) == ("whole_activation", "DS-11.2")


@pytest.mark.rule("DS-11.2")
def test_on_a_real_table_the_players_say_who_is_at_the_fire():
    field = arson(unit("e", (AEV, (0, 0))), declared=True)
    assert field.asked == ["How far is Copse from A1?", "Can A1 see Copse?"]
    field.again("e")
    asked = field.answer(orders.FightFire("Fire 1"))
    assert asked == ['Is E1 within 1" of Fire 1?']
    assert field.view(BLUE).clouds == ()


def puffed(design, at, **terms):
    """A1 at (10, 20) faces east and has made smoke. X1 is about to fire."""
    field = Field([unit("a", (TANK, (10, 20)))], [unit("x", (design, at))], **terms)
    field.work("a", orders.MakeSmoke(("a1",)))
    return field.begin("x")


@pytest.mark.rule("DS-11.4")
@pytest.mark.parametrize(("design", "weapon"), [(TANK, "HEL/3"), (LAUNCHER, "GMS/L")])
def test_dischargers_stop_lasers_and_missiles(design, weapon):
    assert puffed(design, (30, 20)).refuses(shot("x1", weapon, "a1")) == ("smoke", "DS-11.4")


@pytest.mark.rule("DS-11.4")
@pytest.mark.parametrize(("x", "die"), [(20, Die.D6), (35, Die.D4)])
def test_other_guns_count_a_band_longer(x, die):
    field = puffed(CANNON, (x, 20))
    field.do(shot("x1", "HKP/3", "a1"), 1, 8)
    assert field.rolled[0] == die
    assert any(why.startswith("Smoke: ") for why in field.happened(ShotRolled)[0].reasons)


@pytest.mark.rule("DS-11.4")
def test_a_long_shot_into_the_smoke_is_no_shot():
    assert puffed(CANNON, (45, 20)).refuses(shot("x1", "HKP/3", "a1")) == ("obscured", "DS-11.4")


@pytest.mark.rule("DS-11.4")
def test_the_cloud_covers_only_the_front():
    field = puffed(TANK, (10, 40))
    field.do(fire("x1", "a1"), *MISS)
    assert field.rolled[0] == Die.D8


@pytest.mark.rule("DS-11.4")
def test_the_cloud_is_no_screen_against_the_air():
    field = puffed(armed(Mobility.VTOL, armour=2), (30, 20))
    field.do(fire("x1", "a1"), *MISS)
    assert field.rolled[0] == Die.D8


@pytest.mark.rule("DS-11.4")
def test_making_smoke_is_the_combat_action():
    field = Field([unit("a", (TANK, (10, 20)), (TANK, (10, 22)))], [unit("x", (HULL, (30, 20)))])
    field.begin("a").do(orders.MakeSmoke(("a1",)))
    assert field.refuses(fire("a1", "x1")) == ("has_acted", "DS-4.6")
    field.do(fire("a2", "x1"), *MISS)
    assert field.refuses(orders.MakeSmoke(("a2",))) == ("has_acted", "DS-4.6")


@pytest.mark.rule("DS-11.4")
def test_the_cloud_lasts_until_the_next_activation_ends_and_can_be_made_again():
    field = puffed(HULL, (30, 20))
    for _ in range(3):
        field.again("a")
        assert "making smoke" in field.badges("a1")
        field.end()
        assert "making smoke" not in field.badges("a1")
        field.again("a")
        field.do(orders.MakeSmoke(("a1",)))


@pytest.mark.rule("DS-11.4")
@pytest.mark.parametrize("declared", [False, True])
def test_the_cloud_goes_as_the_vehicle_moves(declared):
    field = puffed(HULL, (30, 20), declared=declared)
    field.again("a")
    field.answer(over("a1", (Terrain.OPEN, 1)) if declared else to("a1", (9, 20)))
    assert "making smoke" not in field.badges("a1")


@pytest.mark.rule("DS-11.4")
@pytest.mark.parametrize("design", [RIFLES, VTOL])
def test_teams_and_flying_craft_make_no_smoke(design):
    field = Field([unit("a", (design, (10, 20)))]).begin("a")
    assert field.refuses(orders.MakeSmoke(("a1",))) == ("no_dischargers", "DS-11.4")
