"""Deploying, hiding and digging in."""

import pytest

from rules.dirtside.orders import (
    ChangeMode,
    ChooseFirst,
    Deploy,
    HoldBack,
    PlaceDummy,
    Ready,
    Resolve,
    StopForTurn,
)
from rules.dirtside.pieces import Mode, Place
from rules.engine.battlefield import Terrain
from rules.engine.setup import Posting, Reinforcements
from tests.rules.dirtside.drill import (
    DEFENCE,
    HULL,
    RIFLES,
    TANK,
    VTOL,
    Drill,
    fire,
    over,
    to,
)
from tests.support.skirmish import BLUE, RED, box, unit

WOOD = box(Terrain.LIGHT_WOODS, 40, 10, 50, 40)
TOWN = box(Terrain.URBAN, 55, 2, 62, 8)
RIDGE = box(Terrain.HILL, 8, 0, 10, 30)  # screens the north of Blue's deployment zone


def opening(red="x", *, blue=TANK, design=RIFLES, size=1, roles=DEFENCE, **terms):
    """Blue has the unit "a", and Red a unit for each letter."""
    reds = [unit(key, *[(design, None)] * size) for key in red]
    terms = {"terrain": (WOOD, TOWN, RIDGE), **terms}
    game = Drill([unit("a", (blue, None))], reds, roles=roles, idlers=False, deploy=False, **terms)
    game.do(Resolve())
    return game


def ambush(first=(40.5, 20), second=(45, 30), dummy=(49.5, 20), **terms):
    """X hides as marker A, Y as B, and C is a dummy. Blue is behind the ridge, to activate."""
    game = opening("xy", **terms)
    game.do(Deploy("x", first, hidden=True))
    game.do(Deploy("y", second, hidden=True))
    game.do(PlaceDummy(dummy))
    game.do(Deploy("a", (6, 20)))
    game.do(ChooseFirst(BLUE))
    return game


@pytest.mark.rule("DS-4.4")
class TestZones:
    @pytest.mark.parametrize("roles", [{}, DEFENCE])
    def test_an_attacker_or_either_side_of_an_encounter_deploys_within_six_inches(self, roles):
        game = opening(roles=roles)
        if roles:
            game.do(Deploy("x", (60, 20)))
        assert game.refuses(Deploy("a", (6.1, 20))) == ("outside_zone", "DS-4.4")
        assert game.refuses(Deploy("a", positions={"a1": (6.1, 20)})) == ("no_room", "DS-4.4")
        game.do(Deploy("a", (6, 20)), *[6, 1] * bool(roles))
        assert (game.elements["a1"].at, game.elements["a1"].facing) == ((6, 20), 90)

    def test_each_side_measures_from_its_own_baseline(self):
        game = opening(roles={})
        game.do(Deploy("a", (3, 20)))
        assert game.refuses(Deploy("x", (65.9, 20))) == ("outside_zone", "DS-4.4")
        game.do(Deploy("x", (66, 20)), 6, 1)
        assert game.state.turn == 1

    def test_a_defender_goes_first_anywhere_but_the_attackers_rear(self):
        game = opening()
        assert game.asking == (RED, "deployment")
        assert game.refuses(Deploy("x", (23.9, 20))) == ("outside_zone", "DS-4.4")
        game.do(Deploy("x", (24, 20)))
        assert game.asking == (BLUE, "deployment")
        assert game.view(BLUE).elements["x1"].at == (24, 20)

    def test_a_unit_formed_up_on_the_limit_stays_inside_it(self):
        game = opening(size=12)
        game.do(Deploy("x", (24, 0)))
        spots = [element.at for element in game.state.members("x")]
        assert len(set(spots)) == 12
        assert all(x >= 24 and y >= 0 for x, y in spots)

    def test_nothing_deploys_on_ground_that_it_cannot_enter(self):
        game = opening(design=HULL, terrain=[box(Terrain.SWAMP, 40, 10, 50, 40)])
        assert game.refuses(Deploy("x", positions={"x1": (45, 20)})) == ("no_room", "DS-4.4")

    def test_every_unit_is_deployed_once_or_held_back(self):
        game = opening("xy")
        game.do(Deploy("x", (60, 20)))
        assert game.refuses(Deploy("x", (60, 25))) == ("not_waiting", "DS-4.4")
        assert game.refuses(Ready()) == ("undeployed", "DS-4.4")
        game.do(HoldBack("y"))
        assert game.asking == (BLUE, "deployment")
        assert "y" not in game.view(BLUE).units

    def test_a_scenario_may_keep_units_back_and_they_come_on_at_the_baseline(self):
        late = {"defends": True, "reinforcements": Reinforcements(from_turn=2, needs=0)}
        game = Drill([], [unit("x", (HULL, None), posting=Posting.RESERVE)], roles={RED: late})
        game.do(StopForTurn())
        game.do(StopForTurn())
        assert game.refuses(Deploy("x", (60, 20))) == ("outside_zone", "DS-4.4")
        assert game.refuses(Deploy("x", (70, 20), dug_in=True)) == ("not_defending", "DS-4.12")
        game.do(Deploy("x", (70, 20)))
        assert game.units["x"].place is Place.TABLE

    def test_a_declared_table_needs_no_positions(self):
        game = opening(declared=True)
        game.do(Deploy("x"))
        game.do(Deploy("a"), 6, 1)
        assert game.state.turn == 1


@pytest.mark.rule("DS-4.11")
class TestHiding:
    def test_only_a_defender_hides(self):
        game = opening(roles={}, terrain=[box(Terrain.LIGHT_WOODS, 0, 0, 6, 48)])
        assert game.refuses(Deploy("a", (3, 20), hidden=True)) == ("not_defending", "DS-4.11")

    @pytest.mark.parametrize(
        ("at", "dug_in"), [((45, 20), False), ((58, 5), False), ((30, 20), True)]
    )
    def test_a_unit_hides_in_a_wood_among_buildings_or_dug_in(self, at, dug_in):
        game = opening()
        game.do(Deploy("x", at, hidden=True, dug_in=dug_in))
        for viewer in (BLUE, "spectator"):
            view = game.view(viewer)
            assert ("x" in view.units, "x1" in view.elements, view.works) == (False, False, ())
            assert [marker.at for marker in view.markers.values()] == [at]
        assert game.told(BLUE)[1:] == ["Hidden markers go down for Red: A."]  # after the wind

    def test_it_cannot_hide_in_the_open(self):
        assert opening().refuses(Deploy("x", (30, 20), hidden=True)) == ("not_concealed", "DS-4.11")

    def test_the_marker_lies_where_the_unit_is(self):
        far_from_it = Deploy("x", (45, 20), {"x1": (25, 45)}, hidden=True)
        assert opening().refuses(far_from_it)[1] == "DS-4.11"

    def test_a_hidden_unit_stands_round_its_marker_within_integrity(self):
        scattered = Deploy("x", positions={"x1": (25, 20), "x2": (65, 20)}, hidden=True)
        assert opening(size=2).refuses(scattered)[1] in ("DS-4.11", "DS-5.8")

    @pytest.mark.parametrize(("hidden", "dummies"), [(1, 0), (2, 1), (3, 1), (4, 2)])
    def test_dummies_are_up_to_half_as_many_rounded_down(self, hidden, dummies):
        game = opening("vwxyz")
        for number, key in enumerate("vwxy"[:hidden]):
            game.do(Deploy(key, (45, 12 + 4 * number), hidden=True))
        for number in range(dummies):
            game.do(PlaceDummy((48, 12 + 4 * number)))
        assert game.refuses(PlaceDummy((48, 35))) == ("no_dummies", "DS-4.11")

    def test_dummies_may_be_declined(self):
        game = opening("xy")
        game.do(Deploy("x", (45, 15), hidden=True))
        game.do(Deploy("y", (45, 25), hidden=True))
        assert game.refuses(PlaceDummy((10, 20))) == ("outside_zone", "DS-4.4")
        game.do(Ready())
        assert len(game.view(BLUE).markers) == 2

    def test_the_enemy_cannot_tell_a_dummy_from_a_unit(self):
        other = opening("xyz")
        for key, at in zip("xyz", [(40.5, 20), (45, 30), (49.5, 20)], strict=True):
            other.do(Deploy(key, at, hidden=True))
        other.do(Ready())
        other.do(Deploy("a", (6, 20)))
        other.do(ChooseFirst(BLUE))
        game = ambush()
        assert game.view(BLUE) == other.view(BLUE)
        assert game.told(BLUE) == other.told(BLUE)

    def test_a_hidden_element_is_refused_as_a_target_like_one_that_does_not_exist(self):
        game = ambush().begin("a")
        assert game.refused(fire("a1", "x1")) == game.refused(fire("a1", "nobody"))

    def test_activating_it_reveals_it(self):
        game = ambush()
        game.do(StopForTurn())
        game.activate("y")
        assert game.view(BLUE).elements["y1"].at == (45, 30)
        assert list(game.view(BLUE).markers) == ["A", "C"]

    def test_sight_of_a_woods_edge_reveals_only_the_markers_in_that_edge(self):
        game = ambush().begin("a")
        game.do(to("a1", (12, 20)))
        assert list(game.view(BLUE).markers) == ["B", "C"]
        assert "Marker A is revealed as X." in game.overheard()

    def test_a_dummy_that_is_seen_is_removed(self):
        game = ambush(first=(45, 20), dummy=(40.5, 20)).begin("a")
        game.do(to("a1", (12, 20)))
        assert list(game.view(BLUE).markers) == ["A", "B"]
        assert "Marker C was a dummy." in game.overheard()

    def test_a_glimpse_on_the_way_reveals_it_for_good(self):
        game = ambush().begin("a")
        game.do(to("a1", (10, 20), (7, 20)))
        game.next_turn()
        assert game.elements["a1"].at == (7, 20)
        assert "x1" in game.view(BLUE).elements

    def test_a_marker_in_sight_of_the_attackers_deployment_is_revealed_at_once(self):
        game = ambush(terrain=[WOOD])
        assert "x" in game.view(BLUE).units

    def test_a_vtol_that_climbs_sees_every_edge_but_not_into_the_wood(self):
        game = ambush(blue=VTOL, terrain=[WOOD, box(Terrain.HILL, 8, 0, 10, 30, level=2)])
        game.begin("a").do(ChangeMode(("a1",), Mode.HIGH))
        assert list(game.view(BLUE).markers) == ["B"]

    def test_a_declared_table_asks_about_concealment_and_sight(self):
        game = opening(declared=True, design=HULL)
        hide = Deploy("x", hidden=True)
        assert game.refuses(hide, answers={"concealed:x": False}) == ("not_concealed", "DS-4.11")
        game.do(hide, answers={"concealed:x": True})
        game.do(Deploy("a"), 6, 1, answers={"markers:a": []})
        game.do(ChooseFirst(BLUE))
        move = over("a1", (Terrain.OPEN, 6))
        question = game.begin("a").asks(move)
        assert question.field.label == "Which hidden markers can A see?"
        game.do(move, answers={question.key: ["A"]})
        assert "x" in game.view(BLUE).units


@pytest.mark.rule("DS-4.12")
def test_only_a_defender_starts_dug_in():
    game = opening()
    game.do(Deploy("x", (30, 20), dug_in=True))
    assert game.view(BLUE).elements["x1"].dug_in
    assert game.refuses(Deploy("a", (3, 20), dug_in=True)) == ("not_defending", "DS-4.12")
