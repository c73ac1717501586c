"""Lines of sight, as a firer finds them."""

import pytest

from rules.dirtside.equipment import Artillery, Mobility
from rules.dirtside.game.play import Scene
from rules.dirtside.orders import CallFire, ChangeMode, Fire
from rules.dirtside.pieces import Mode
from rules.engine.battlefield import Terrain
from rules.engine.setup import Posting
from tests.rules.dirtside.drill import (
    HULL,
    MISS,
    OBSERVERS,
    TANK,
    VTOL,
    Drill,
    abreast,
    armed,
    fire,
    laser,
)
from tests.support.skirmish import box, unit

pytestmark = pytest.mark.rule("DS-1.3")

NO_SIGHT = ("no_sight", "DS-1.3")
GUNSHIP = armed(Mobility.VTOL)
BATTERY = unit("b", (armed(artillery=Artillery.LIGHT), None), posting=Posting.OFF_TABLE)


def across(*terrain, firer=TANK, target=HULL, **terms):
    """The firer is at x = 10 and the target at x = 50."""
    blue, red = [unit("a", (firer, (10, 20)))], [unit("x", (target, (50, 20)))]
    return Drill(blue, red, terrain=terrain, **terms).begin("a")


def belt(terrain, west, east, **details):
    return box(terrain, west, 10, east, 30, **details)


def fires(game):
    return bool(game.do(fire("a1", "x1"), *MISS))


@pytest.mark.parametrize(
    "terrain",
    [
        Terrain.HILL,
        Terrain.MOUNTAIN,
        Terrain.BUILDING,
        Terrain.URBAN,
        Terrain.LIGHT_WOODS,
        Terrain.DENSE_WOODS,
    ],
)
def test_high_ground_buildings_and_woods_block_sight_however_thin(terrain):
    assert across(belt(terrain, 30, 30.5)).refuses(fire("a1", "x1")) == NO_SIGHT


@pytest.mark.parametrize(
    "terrain", [Terrain.SCRUB, Terrain.ROUGH, Terrain.CULTIVATED, Terrain.SWAMP, Terrain.OPEN_WATER]
)
def test_flat_ground_does_not(terrain):
    assert fires(across(belt(terrain, 20, 40)))


def test_nor_do_elements():
    red = [unit("x", (HULL, (50, 20))), unit("y", (HULL, (30, 20)))]
    assert fires(Drill([unit("a", (TANK, (10, 20)), (HULL, (12, 20)))], red).begin("a"))


def test_a_line_that_just_misses_a_wood_is_clear():
    assert fires(across(box(Terrain.DENSE_WOODS, 20, 20.01, 40, 30)))


def test_from_a_hill_a_near_wood_is_overlooked_but_one_by_the_target_hides_it():
    # The line falls from 1½ to ½, so it is at the treetops half way, at x = 30.
    hill = belt(Terrain.HILL, 5, 12)
    assert fires(across(hill, belt(Terrain.LIGHT_WOODS, 25, 30)))
    assert across(hill, belt(Terrain.LIGHT_WOODS, 25, 30.5)).refuses(fire("a1", "x1")) == NO_SIGHT


def test_a_plateau_hides_the_ground_beneath_its_far_edge():
    assert across(belt(Terrain.HILL, 5, 31)).refuses(fire("a1", "x1")) == NO_SIGHT


def test_between_hilltops_only_something_higher_blocks():
    tops = belt(Terrain.HILL, 5, 15), belt(Terrain.HILL, 45, 55)
    hill, wood = belt(Terrain.HILL, 25, 35), belt(Terrain.LIGHT_WOODS, 28, 32)
    assert fires(across(*tops, hill))
    assert fires(across(*tops, wood))
    for higher in ((hill, wood), (belt(Terrain.HILL, 25, 35, level=2),)):
        assert across(*tops, *higher).refuses(fire("a1", "x1")) == NO_SIGHT


def test_the_far_edge_of_a_wood_is_hidden_by_the_wood():
    assert across(belt(Terrain.LIGHT_WOODS, 40, 50.5)).refuses(fire("a1", "x1")) == NO_SIGHT


def test_sight_on_the_ground_ends_at_sixty_inches():
    game = Drill([unit("a", (OBSERVERS, (5, 20))), BATTERY]).begin("a")
    assert game.refuses(CallFire("a1", "b", (65.1, 20)))[0] == "no_sight"
    game.do(CallFire("a1", "b", (65, 20)), 1)


def test_a_low_vtol_is_hidden_like_anything_else():
    wood = belt(Terrain.LIGHT_WOODS, 30, 35)
    assert across(wood, target=VTOL).refuses(fire("a1", "x1")) == NO_SIGHT
    assert across(wood, firer=GUNSHIP).refuses(fire("a1", "x1")) == NO_SIGHT


def test_a_high_vtol_sees_over_everything():
    game = across(belt(Terrain.MOUNTAIN, 40, 48, level=3), firer=GUNSHIP)
    game.do(ChangeMode(("a1",), Mode.HIGH))
    assert fires(game)


def test_a_high_vtol_sees_and_is_seen_past_sixty_inches():
    blue, red = [unit("a", (VTOL, (1, 20)))], [unit("x", (HULL, (71, 20)))]
    game = Drill(blue, red, terrain=[belt(Terrain.MOUNTAIN, 60, 68, level=3)]).begin("a")
    game.do(ChangeMode(("a1",), Mode.HIGH))
    table, flier, tank = Scene(game.state).table, game.elements["a1"], game.elements["x1"]
    assert table.sees(flier, tank)
    assert table.sees(tank, flier)


class TestOnADeclaredTable:
    def test_the_players_say_what_can_be_seen(self):
        game = across(declared=True)
        question = game.asks(fire("a1", "x1"))
        assert game.refuses(fire("a1", "x1"), answers={question.key: "out of sight"}) == NO_SIGHT

    def test_an_answer_that_was_not_offered_is_asked_again(self):
        question = across(declared=True).asks(fire("a1", "x1"), answers={"range:a:x": "perhaps"})
        assert (question.topic, bool(question.error)) == ("range:a:x", True)

    def test_one_answer_serves_a_platoon_unless_an_element_has_its_own(self):
        game = Drill(
            [unit("a", *abreast(TANK, 2, 0))],
            [unit("x", (HULL, (0, 0)))],
            declared=True,
            options={"fires": False},
        )
        both = Fire((laser("a1", "x1"), laser("a2", "x1")))
        facts = {"aspect:x:a": "front, in the open"}
        first = game.begin("a").asks(both, answers=facts)
        facts[first.topic] = 60
        assert game.refuses(both, answers=facts | {first.key: "out of sight"}) == NO_SIGHT
        game.do(both, *MISS * 2, answers=facts)
