"""A route is priced once and kept, which must leave no mark on what is logged."""

import msgspec

from rules.dirtside.game import routes
from rules.dirtside.game.play import Scene
from rules.dirtside.orders import Route
from tests.rules.dirtside.drill import HULL, Drill
from tests.support.skirmish import unit


def test_a_whole_number_planned_first_does_not_change_how_a_facing_is_written():
    game = Drill([unit("a", (HULL, (10, 20)))], [unit("x", (HULL, (50, 20)))]).begin("a")
    scene, element = Scene(game.state), game.state.elements["a1"]
    routes.plan_track(scene, element, Route("a1", ((11, 20),), facing=45))
    track, _ = routes.plan_track(scene, element, Route("a1", ((11.0, 20.0),), facing=45.0))
    assert msgspec.json.encode(track.waypoints) == b"[[1,[11.0,20.0],45.0,1.0]]"
