"""Minefields: laying them, walking into them, and clearing them."""

import msgspec
import pytest

from rules.dirtside import orders
from rules.dirtside.equipment import Mobility, Munition
from rules.dirtside.events.terrain import HazardPlaced, MinesPrimed
from rules.dirtside.pieces import Mode
from rules.dirtside.scars import Danger, Hazard
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.picture import MarkerKind
from rules.engine.report import Fate
from tests.rules.dirtside.drill import (
    HULL,
    MISS,
    POWERED,
    RIFLES,
    TANK,
    VTOL,
    fire,
    over,
    to,
    vehicle,
)
from tests.rules.dirtside.game.field_works import (
    AEV,
    CONVERGED,
    MILITIA,
    NO_FIRES,
    OPEN,
    SAPPERS,
    STEADY,
    Field,
    blank,
    loaded,
)
from tests.support.skirmish import BLUE, RED, unit

NAME = "Minefield 1"
LAYER = vehicle(minelayer=True)
DUMMIES = {"dummy_minefields": True}
MINES, JUMPING, DUMMY = Danger.MINES, Danger.JUMPING_MINES, Danger.DUMMY


def mined(*blue, danger=MINES, red=(), declared=False, **terms):
    """Red laid a marker at (20, 20), face down, before the battle."""
    field = Field(blue, red, declared=declared, **terms)
    marker = Hazard(NAME, None if declared else (20, 20), None, RED, face_up=False)
    field._apply([HazardPlaced(marker), MinesPrimed(RED, NAME, danger)])
    return field


def preparing(options=None, declared=False, **role):
    """Red, defending, is deploying."""
    field = Field(
        [unit("a", (HULL, None))],
        [unit("x", (HULL, None))],
        idlers=False,
        deploy=False,
        declared=declared,
        options=options,
        roles={RED: {"defends": True, **role}},
    )
    field.do(orders.Resolve())
    return field


def blue_knows(field):
    shown = [event.shown_to(frozenset({BLUE})) for event in field.log]
    return msgspec.json.encode([field.view(BLUE), [event for event in shown if event]])


@pytest.mark.rule("DS-11.5")
def test_a_defender_lays_what_the_scenario_gives_it_in_its_own_zone():
    field = preparing(minefields=1, jumping_minefields=1)
    assert field.refuses(orders.PlaceMines(MINES, (23, 20))) == ("outside_zone", "DS-4.4")
    field.do(orders.PlaceMines(MINES, (30, 20)))
    assert field.refuses(orders.PlaceMines(MINES, (30, 30))) == ("no_mines", "DS-11.5")
    field.do(orders.PlaceMines(JUMPING, (30, 30)))
    assert [(m.at, m.label, m.radius) for m in field.markers(MarkerKind.MINES, RED)] == [
        ((30, 20), "Minefield 1: mines", 2),
        ((30, 30), "Minefield 2: jumping mines", 2),
    ]
    assert field.markers(MarkerKind.MINES, BLUE)[1].label == "Minefield 2: face down"


@pytest.mark.rule("DS-11.5")
def test_an_attacker_lays_none():
    field = preparing(minefields=1)
    field.do(orders.Deploy("x", (60, 20)))
    field.do(orders.Ready())
    assert field.refuses(orders.PlaceMines(MINES, (3, 20))) == ("no_mines", "DS-11.5")


@pytest.mark.rule("DS-11.5")
@pytest.mark.parametrize(
    ("options", "fields", "dummies"),
    [({}, 4, 0), (DUMMIES, 1, 0), (DUMMIES, 3, 1), (DUMMIES, 4, 2)],
)
def test_dummies_are_by_agreement_one_for_two_fields(options, fields, dummies):
    field = preparing(options, minefields=fields)
    for _ in range(dummies):
        field.do(orders.PlaceMines(DUMMY, (30, 20)))
    assert field.refuses(orders.PlaceMines(DUMMY, (30, 20))) == ("no_mines", "DS-11.5")


@pytest.mark.rule("DS-11.5")
@pytest.mark.parametrize("declared", [False, True])
def test_the_enemy_cannot_tell_which_marker_is_which_even_by_their_order(declared):
    def laid(*dangers):
        field = preparing(DUMMIES, declared, minefields=1, jumping_minefields=1)
        for y, danger in enumerate(dangers):
            field.do(orders.PlaceMines(danger, (30, 10 * y)))
        return blue_knows(field)

    assert laid(DUMMY, MINES, JUMPING) == laid(JUMPING, DUMMY, MINES) == laid(MINES, JUMPING, DUMMY)


@pytest.mark.rule("DS-11.5")
@pytest.mark.parametrize(("y", "enters"), [(22, True), (22.1, False)])
def test_a_field_reaches_two_inches_and_is_turned_up_when_entered(y, enters):
    field = mined(unit("a", (HULL, (15, y)))).begin("a")
    field.do(to("a1", (25, y)), *[blank(2)] * enters)
    assert field.view(BLUE).hazards[NAME].danger == (MINES if enters else None)
    assert ("Minefield 1 holds live mines." in field.told(BLUE)) == enters
    assert field.elements["a1"].at == (25, y)


@pytest.mark.rule("DS-11.5")
def test_a_dummy_is_taken_away_when_entered():
    field = mined(unit("a", (HULL, (15, 20))), danger=DUMMY).begin("a")
    field.do(to("a1", (25, 20)))
    assert not field.markers(MarkerKind.MINES)
    assert ("Minefield 1 was a dummy.", "DS-11.5") in [
        (n.text, n.rule) for n in field.account(BLUE)
    ]


@pytest.mark.rule("DS-11.5")
@pytest.mark.rule("DS-11.6")
@pytest.mark.parametrize("mobility", [Mobility.FAST_TRACKED, Mobility.FAST_GEV, Mobility.GRAV])
@pytest.mark.parametrize(("front", "belly"), [(3, 1), (1, 0)])
def test_mines_strike_the_belly_even_of_skimmers(mobility, front, belly):
    field = mined(unit("a", (vehicle(mobility, armour=front), (15, 20)))).begin("a")
    field.do(to("a1", (25, 20)), ("green 3", "green 3"))
    assert field.draws() == [("a1", 2, "red and yellow", belly)]


@pytest.mark.rule("DS-11.5", "DS-11.6")
def test_jumping_mines_strike_a_low_vtol_on_its_full_armour():
    field = mined(unit("a", (VTOL, (15, 20))), danger=JUMPING).begin("a")
    field.do(to("a1", (25, 20)), blank(2))
    assert field.draws() == [("a1", 2, "red and yellow", 2)]


@pytest.mark.rule("DS-11.5")
def test_a_vtol_learns_nothing_from_flying_over_other_mines_or_high_over_any():
    def flown(danger, mode):
        field = mined(unit("a", (VTOL, (15, 20))), danger=danger).begin("a")
        if mode is Mode.HIGH:
            field.do(orders.ChangeMode(("a1",), mode))
        field.do(to("a1", (25, 20)))
        return blue_knows(field)

    assert flown(MINES, Mode.LOW) == flown(DUMMY, Mode.LOW)
    assert flown(JUMPING, Mode.HIGH) == flown(DUMMY, Mode.HIGH)


@pytest.mark.rule("DS-11.5")
@pytest.mark.parametrize("design", [HULL, VTOL, AEV])
@pytest.mark.parametrize("danger", [MINES, JUMPING, DUMMY])
def test_a_real_table_asks_once_and_alike_of_every_face_down_marker(design, danger):
    field = mined(unit("a", (design, (0, 0))), danger=danger, declared=True).begin("a")
    asked = field.answer(over("a1", (Terrain.OPEN, 5)))
    assert [label for label in asked if NAME in label] == [
        'Which of these come within 2" of Minefield 1?'
    ]
    assert field.answer(orders.End()) == []
    assert field.view(BLUE).hazards[NAME].danger is None


@pytest.mark.rule("DS-11.6")
def test_on_a_real_table_those_named_draw():
    field = mined(unit("a", (HULL, (0, 0))), declared=True).begin("a")
    field.answer(over("a1", (Terrain.OPEN, 5)), ("red 1", "green 3"), around=["a1"])
    assert "Mines on A1: immobilised." in field.told(BLUE)


@pytest.mark.rule("DS-11.6")
def test_a_vtol_that_lands_in_a_field_draws():
    field = mined(unit("a", (VTOL, (15, 20)))).begin("a")
    field.do(to("a1", (20, 20)))
    field.do(orders.ChangeMode(("a1",), Mode.GROUNDED))
    field.end(blank(2))
    assert field.draws() == [("a1", 2, "red and yellow", 0)]


@pytest.mark.rule("DS-11.6")
@pytest.mark.parametrize(
    ("chits", "badges", "x"),
    [
        (("yellow 1", "green 3"), ("immobilised",), 18),
        (("mobility", "green 0"), ("immobilised",), 18),
        (("systems down (target)", "green 0"), ("systems down",), 25),
        (("systems down (firer)", "green 0"), (), 25),
        (("red 1", "yellow 1"), ("knocked out",), 18),
        (("boom", "green 0"), ("destroyed",), 18),
    ],
)
def test_what_would_damage_a_vehicle_immobilises_it_and_the_specials_count(chits, badges, x):
    field = mined(unit("a", (HULL, (15, 20)))).begin("a")
    field.do(to("a1", (25, 20)), chits)
    assert tuple(each for each in field.badges("a1") if each != "leader") == badges
    assert field.elements["a1"].at == (x, 20)


@pytest.mark.rule("DS-11.6")
@pytest.mark.parametrize(("team", "dies_on"), [(MILITIA, 3), (RIFLES, 4), (POWERED, 5)])
def test_teams_draw_two_chits_as_under_hef(team, dies_on):
    field = mined(unit("a", (team, (17, 20)))).begin("a")
    field.do(to("a1", (19, 20)), ("boom", "green 3"))
    assert field.draws() == [("a1", 2, "red and yellow", dies_on)]
    assert field.elements["a1"].fate is Fate.SURVIVED


@pytest.mark.rule("DS-11.6")
def test_each_activation_inside_draws_once_unless_it_is_idle():
    field = mined(unit("a", (TANK, (15, 20))), red=[unit("x", (HULL, (50, 20)))]).begin("a")
    field.do(to("a1", (19, 20)), blank(2))
    field.do(to("a1", (20, 20)))
    field.end()
    field.again("a")
    field.end()
    field.again("a")
    field.do(fire("a1", "x1"), *MISS)
    field.end(blank(2))
    field.again("a")
    field.do(to("a1", (10, 20)), blank(2))
    field.end()
    assert len([text for text in field.told() if text.startswith("Mines on A1")]) == 3


@pytest.mark.rule("DS-11.6")
def test_mines_strike_the_side_that_laid_them():
    field = mined(red=[unit("x", (HULL, (25, 20)))])
    field.again("x")
    field.do(to("x1", (15, 20)), blank(2))
    assert field.draws() == [("x1", 2, "red and yellow", 1)]


@pytest.mark.rule("DS-11.7")
@pytest.mark.parametrize("guns", [1, 3])
def test_a_mission_lays_one_live_field_that_strikes_those_inside_when_they_next_act(guns):
    field = Field(loaded(Munition.MINES, guns), [unit("x", (HULL, (20, 21)))])
    field.shell(Munition.MINES, (20, 20))
    assert [(m.at, m.label) for m in field.markers(MarkerKind.MINES, RED)] == [
        ((20, 20), "Minefield 1: mines")
    ]
    assert not field.units["x"].under_fire
    field.again("x")
    field.do(to("x1", (20, 30)), blank(2))
    assert field.final("guns").munitions_spent == {"mines": 1}


def laying(*others, markers=1, **terms):
    layer = unit("m", (LAYER, (20, 20)), munitions={"mines": markers})
    field = Field([layer, *others], **terms).begin("m")
    field.do(orders.LayMines("m1"))
    return field


@pytest.mark.rule("DS-11.7")
@pytest.mark.parametrize(("x", "live"), [(21, False), (21.1, True)])
def test_a_minelayers_field_lies_behind_it_and_is_live_once_it_is_over_two_inches_away(x, live):
    field = laying(unit("a", (HULL, (19, 15))))
    assert [m.at for m in field.markers(MarkerKind.MINES, RED)] == [(19, 20)]
    field.do(to("m1", (x, 20)))
    field.end()
    field.again("a")
    field.do(to("a1", (19, 25)), *[blank(2)] * live)


@pytest.mark.rule("DS-11.7")
def test_laying_is_a_combat_action_and_empties_the_layer_until_it_reloads():
    field = laying(unit("t", (vehicle(cargo=1), (24, 22))), markers=2)
    assert field.refuses(orders.MakeSmoke(("m1",))) == ("has_acted", "DS-4.6")
    field.do(to("m1", (24, 20)))
    field.again("m")
    assert field.refuses(orders.LayMines("m1")) == ("no_mines", "DS-11.7")
    field.do(orders.Reload())
    field.again("m")
    field.do(orders.LayMines("m1"))
    assert field.final("m").munitions_spent == {"mines": 2}


@pytest.mark.rule("DS-11.7")
def test_only_a_minelayer_lays_mines():
    field = Field([unit("a", (AEV, (20, 20)), munitions={"mines": 1})]).begin("a")
    assert field.refuses(orders.LayMines("a1")) == ("no_mines", "DS-11.7")


@pytest.mark.rule("DS-11.7")
def test_a_real_table_asks_whether_the_layer_is_clear_only_once_it_has_moved():
    field = laying(declared=True)
    assert field.answer(orders.End()) == []
    field.again("m")
    field.answer(over("m1", (Terrain.OPEN, 5)))
    assert field.answer(orders.End()) == ['Which of these are within 2" of Minefield 1?']
    assert "Minefield 1 holds live mines." in field.overheard()


def clearing(count, design=SAPPERS, **terms):
    crew = unit("e", *[(design, (19, 19 + number / 2)) for number in range(count)])
    keys = tuple(f"e{number + 1}" for number in range(count))
    return mined(crew, **terms).begin("e"), orders.ClearMines(NAME, keys)


@pytest.mark.rule("DS-11.8")
@pytest.mark.parametrize("design", [SAPPERS, AEV])
def test_engineers_enter_unharmed(design):
    field = mined(unit("e", (design, (17, 20)))).begin("e")
    field.do(to("e1", (19, 20)))
    field.do(orders.ClearMines(NAME, ("e1",)), 6)
    field.end()
    assert field.overheard()[-2:] == ["E manages to clear Minefield 1.", "Minefield 1 is cleared."]


@pytest.mark.rule("DS-11.8")
@pytest.mark.parametrize(
    ("count", "die"), [(1, Die.D6), (2, Die.D8), (3, Die.D10), (4, Die.D12), (5, Die.D12)]
)
@pytest.mark.parametrize(("score", "left"), [(5, 1), (6, 0)])
def test_clearing_needs_six_on_a_die_that_grows_with_the_party(count, die, score, left):
    field, order = clearing(count)
    field.do(order, score)
    assert field.rolled == [die]
    assert len(field.markers(MarkerKind.MINES)) == left


@pytest.mark.rule("DS-11.8")
def test_each_has_one_try_an_activation():
    field, order = clearing(1)
    field.do(order, 5)
    assert field.refuses(order) == ("has_acted", "DS-4.6")
    field.again("e")
    field.do(order, 6)


@pytest.mark.rule("DS-11.8")
def test_only_engineers_within_two_inches_of_a_real_marker_clear():
    field = mined(unit("e", (SAPPERS, (17.9, 20)), (RIFLES, (19, 20)))).begin("e")
    for key in ("e1", "e2"):
        assert field.refuses(orders.ClearMines(NAME, (key,))) == ("not_engineers", "DS-11.8")
    assert field.refuses(orders.ClearMines("Minefield 9", ("e1",))) == (
        "no_such_minefield",
        "DS-11.8",
    )


@pytest.mark.rule("DS-11.8")
def test_a_real_table_asks_who_is_close_enough_to_clear():
    field, order = clearing(2, declared=True)
    assert field.answer(order, 6) == [f'Is E{n} within 2" of Minefield 1?' for n in (1, 2)]
    assert field.rolled == [Die.D8]


@pytest.mark.rule("DS-11.8")
@pytest.mark.parametrize(
    ("munition", "sheaf", "x", "swept"),
    [
        (Munition.HEF, CONVERGED, 22, True),
        (Munition.HEF, CONVERGED, 22.1, False),
        (Munition.MAK, OPEN, 20, True),
        (Munition.NUKE, CONVERGED, 29, True),
        (None, OPEN, 20, False),
        (Munition.SMOKE, CONVERGED, 20, False),
        (Munition.MINES, CONVERGED, 20, False),
    ],
)
def test_effective_fire_removes_the_markers_in_its_beaten_zone(munition, sheaf, x, swept):
    field = mined(*loaded(munition or Munition.HEF), options={"mass_destruction": True} | NO_FIRES)
    field.shell(munition, (x, 20), *[STEADY] * 3 * (munition is Munition.NUKE), sheaf=sheaf)
    assert (NAME not in field.view(BLUE).hazards) == swept
