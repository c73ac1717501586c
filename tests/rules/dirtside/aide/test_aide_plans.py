"""Sketches become the orders that a player means, and every one of them is accepted."""

import math
from fractions import Fraction
from random import Random

import pytest

from rules.dirtside import orders
from rules.dirtside.design.workshop import shipped_designs
from rules.dirtside.equipment import Mobility
from rules.engine.aide import ON
from rules.engine.battle import Battle, Step
from rules.engine.battlefield import Terrain
from rules.engine.decisions import STAFF_ORDER, Command
from rules.engine.setup import Posting
from rules.registry import ruleset_named
from rules.scenarios.catalogue import scenario_named, scenarios
from tests.rules.dirtside.drill import APC, HULL, OBSERVERS, RIFLES, Drill, abreast, line, vehicle
from tests.support.aided import drawn, exactly, give, kit, plan
from tests.support.sketching import any_order
from tests.support.skirmish import BLUE, box, unit

DESIGNS = shipped_designs()
TRAVEL = {"pace": "Travel: fast on roads, no firing"}
COLUMN = {"formation": "In column, along the path"}


def troop(count=3, x=20, design=HULL, **terms):
    return Drill([unit("b", *abreast(design, count, x))], **terms).begin("b")


def places(game, *keys):
    return [tuple(round(length, 1) for length in game.elements[key].at) for key in keys]


def test_reach_is_a_move_each_way_and_stops_at_water():
    game = troop(1, terrain=[box(Terrain.OPEN_WATER, 25, 0, 30, 48)])
    (outline,) = drawn(plan(game, "move"), "reach")

    assert min(x for x, _ in outline.points) == pytest.approx(20 - 12, abs=0.02)
    assert max(x for x, _ in outline.points) == pytest.approx(25, abs=0.02)


def test_a_drag_moves_the_unit_as_it_stands_through_its_waypoints():
    game = troop()
    planned = plan(game, "move", (24, 22), (24, 27), facing=90)

    assert planned.anchor == (20, 22)
    assert planned.notes[0] == 'Up to 9", for 9 of 12 movement factors.'
    give(game, planned)
    assert places(game, "b1", "b2", "b3") == [(24, 25), (24, 27), (24, 29)]
    assert [game.elements[g.piece].at for g in planned.ghosts] == [g.at for g in planned.ghosts]
    assert game.elements["b1"].facing == 90


def test_a_drag_too_far_goes_as_far_as_it_can():
    game = troop(1)
    planned = plan(game, "move", (60, 20))

    assert drawn(planned, "beyond")[0].points[-1] == (60, 20)
    give(game, planned)
    assert places(game, "b1") == [(32, 20)]


def test_elements_go_one_by_one_and_a_straggler_is_warned_of():
    game = troop()
    planned = plan(game, "move", paths={"b1": ((28, 20),)}, facings={"b2": 180})

    assert "disorganised" in planned.warnings[0]
    give(game, planned)
    assert places(game, "b1", "b2", "b3") == [(28, 20), (20, 22), (20, 24)]
    assert game.elements["b2"].facing == 180


def test_a_column_in_travel_mode_keeps_to_the_road_and_goes_twice_as_far():
    road = line(Terrain.ROAD, (0, 20), (72, 20))
    game = Drill([unit("b", (HULL, (12, 20)), (HULL, (10, 20)))], terrain=[road]).begin("b")
    give(game, plan(game, "move", (34, 20), settings=TRAVEL | COLUMN))
    assert places(game, "b1", "b2") == [(34, 20), (32.5, 20)]


def test_a_short_evasion_is_refused_with_its_rule():
    game = troop(1, design=vehicle(Mobility.GRAV))
    evade = {"pace": "Evade: hard to hit, no firing"}

    assert plan(game, "move", (22, 20), settings=evade).refusal.rule == "DS-6.4"
    give(game, plan(game, "move", (34, 20), settings=evade))
    assert game.units["b"].evading


def test_a_unit_at_its_baseline_may_leave():
    game = troop(1, x=5)
    assert "leave" not in [each.name for each in plan(game, "move", (9, 20)).settings]
    give(game, plan(game, "move", (0.5, 20), settings={"leave": ON}))
    assert game.elements["b1"].departed


def deploying():
    blue = [unit("b", (APC, (0, 0)), (RIFLES, None), (RIFLES, None))]
    game = Drill(blue, roles={BLUE: {"defends": True}}, deploy=False)
    game.do(orders.Resolve())
    return game


def test_a_unit_is_deployed_just_as_it_was_sketched():
    game = deploying()
    settings = {"dismounted": ON, "dug-in": ON, "hidden": ON, "leader": "b3", "second": "b1"}
    planned = plan(
        game, "deploy:b", (30, 20), facing=45, paths={"b1": ((28, 21),)}, settings=settings
    )

    assert drawn(planned, "zone")[0].points == ((0, 0), (0, 48), (48, 48), (48, 0))
    give(game, planned)
    carrier = game.elements["b1"]
    assert (carrier.at, carrier.facing, carrier.dug_in) == ((28, 21), 45, True)
    assert game.elements["b2"].at == (30, 20)
    assert game.state.secrets["b"].leaders == ("b3", "b1", "b2")
    assert not game.units["b"].known


def test_a_unit_that_cannot_hide_there_is_still_shown_and_can_always_be_held_back():
    game = deploying()
    planned = plan(game, "deploy:b", (30, 20), settings={"hidden": ON})

    assert (planned.order, planned.refusal.code, len(planned.ghosts)) == (None, "not_concealed", 1)
    assert [offer.order["action"] for offer in planned.alternatives] == ["hold_back"]
    assert plan(game, "deploy:b", (60, 20)).refusal.code == "outside_zone"


def test_a_template_lies_across_the_line_of_fire_and_names_who_is_under_it():
    guns = [(DESIGNS["Medium Artillery Vehicle"], None)] * 2
    blue = [
        unit("b", (OBSERVERS, (10, 20))),
        unit("friend", (HULL, (30, 23.5))),
        unit("guns", *guns, posting=Posting.OFF_TABLE, munitions={"HEF": 2}),
    ]
    game = Drill(blue, [unit("r", (HULL, (30, 20)), (HULL, (33, 20)))]).begin("b")
    planned = plan(game, "call", (30, 20), settings={"sheaf": "Open, across the line of fire"})

    xs, ys = zip(*drawn(planned, "template")[0].points, strict=True)
    assert (min(xs), max(xs), min(ys), max(ys)) == (28, 32, 16, 24)
    assert planned.notes[0].startswith("Under the template: R1 (kill ")
    assert planned.warnings[0].startswith("Your own troops are under it: FRIEND1 ")
    assert exactly(planned.settings[1].chances) == {"Call is heard": Fraction(7, 12)}
    give(game, planned, 6)
    assert game.state.missions[BLUE].zone.at == (30, 20)


@pytest.mark.parametrize("heading", [None, 180])
def test_a_pass_puts_its_bombs_on_the_point_chosen(heading):
    flight = unit("b", (DESIGNS["Ground-Attack Fighter"], None), munitions={"MAK": 3})
    game = Drill([flight], [unit("r", (HULL, (30, 20)))]).begin("b")
    planned = plan(game, "pass", (30, 20), facing=heading)

    assert planned.order["at"] == ([24, 20] if heading is None else [30, 14])
    assert planned.order["bombs"] == [{"element": "b1", "munition": "MAK"}]
    outline = drawn(planned, "template")[0].points
    assert [math.dist(at, (30, 20)) for at in outline] == pytest.approx(
        [2] * len(outline), abs=0.01
    )


def test_a_tool_that_is_not_in_the_kit_is_refused():
    game = troop()
    assert "pass" not in [tool.key for tool in kit(game).tools]
    assert plan(game, "pass", (30, 20)).refusal.code == "no_such_tool"


def scribble_through(setup, most):
    game, chance, given = Battle(ruleset_named(setup.ruleset), setup), Random(1), set()
    for _ in range(most):
        if game.over:
            break
        due = game.pending()[0]
        order = STAFF_ORDER if due.staff else any_order(chance, game, due)
        step = game.decide(Command(due.key, due.side, order), "seed")
        assert isinstance(step, Step), (order, step)
        game.apply(step)
        given.add(order["action"])
    return given


def test_whatever_is_scribbled_the_order_planned_is_accepted():
    assert scribble_through(scenario_named("hold-the-bridge"), 70) >= {"deploy", "move", "fire"}


@pytest.mark.full
@pytest.mark.parametrize("setup", scenarios(), ids=lambda setup: setup.scenario.key)
def test_every_scenario_can_be_scribbled_through(setup):
    assert scribble_through(setup, 600) >= {"deploy", "move"}
