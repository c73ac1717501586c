"""Cover, dug-in positions and woods, seen in the dice that the target rolls."""

import pytest

from rules.dirtside.design.spec import Vehicle
from rules.dirtside.equipment import Artillery, Mobility, Munition, Power
from rules.dirtside.events.assault import FellShort
from rules.dirtside.events.fire import ChitsDrawn
from rules.dirtside.orders import (
    Assault,
    CallFire,
    Fire,
    HoldFire,
    Move,
    Resolve,
    Sheaf,
    Shot,
    StopForTurn,
    TakePosture,
)
from rules.dirtside.pieces import Posture
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.setup import Posting
from tests.rules.dirtside.drill import (
    HULL,
    KILL,
    MISS,
    OBSERVERS,
    RIFLES,
    TANK,
    Drill,
    fire,
    over,
    to,
)
from tests.support.skirmish import box, unit

HILL = box(Terrain.HILL, 40, 10, 50, 30)
WOOD = box(Terrain.LIGHT_WOODS, 40, 10, 50, 30)
HOUSE = box(Terrain.BUILDING, 40, 17, 42, 19)


def range_with(at, *terrain, firer=(10, 20), **details):
    red = unit("x", (HULL, at), **details)
    return Drill([unit("a", (TANK, firer))], [red], terrain=terrain)


def cover_dice(game, expected, answers=None):
    """The dice that X1 rolls besides its signature's."""
    game.begin("a").do(fire("a1", "x1"), *MISS, *[1] * len(expected), answers=answers)
    return game.rolled[2:]


def take_posture(game, posture):
    game.do(StopForTurn())
    game.begin("x").do(TakePosture(("x1",), posture))
    game.next_turn()


@pytest.mark.rule("DS-4.12")
class TestCover:
    @pytest.mark.parametrize(
        ("feature", "at", "dice"),
        [
            (HOUSE, (41, 20), [Die.D6]),
            (HOUSE, (41, 20.1), []),
            (HILL, (41, 20), [Die.D6]),
            (HILL, (41.1, 20), []),
            (HILL, (39.5, 20), []),
        ],
        ids=["by a house", "off it", "behind a crest", "back from it", "in front of it"],
    )
    def test_cover_needs_contact(self, feature, at, dice):
        assert cover_dice(range_with(at, feature), dice) == dice

    @pytest.mark.parametrize(
        ("posture", "die"), [(Posture.HULL_DOWN, Die.D10), (Posture.TURRET_DOWN, Die.D12)]
    )
    def test_a_vehicle_at_a_crest_may_go_hull_down_or_turret_down(self, posture, die):
        game = range_with((40.5, 20), HILL)
        take_posture(game, posture)
        assert cover_dice(game, [die]) == [die]

    def test_hull_down_is_no_use_against_fire_from_behind(self):
        game = range_with((40.5, 20), HILL, firer=(48, 20))
        take_posture(game, Posture.HULL_DOWN)
        assert cover_dice(game, []) == []

    def test_hull_down_needs_a_crest_within_an_inch(self):
        game = Drill([unit("a", (TANK, (41.1, 20)))], terrain=[HILL]).begin("a")
        assert game.refuses(TakePosture(("a1",), Posture.HULL_DOWN)) == ("no_crest", "DS-4.12")

    def test_turret_down_cannot_fire_and_moving_ends_it(self):
        blue, red = [unit("a", (TANK, (49.5, 20)))], [unit("x", (HULL, (65, 20)))]
        game = Drill(blue, red, terrain=[HILL]).begin("a")
        game.do(TakePosture(("a1",), Posture.TURRET_DOWN))
        assert game.refuses(fire("a1", "x1"))[0] == "turret_down"
        game.do(to("a1", (51, 20)))
        assert game.elements["a1"].posture is Posture.NONE

    def test_a_declared_table_asks_for_the_crest(self):
        game = Drill([unit("a", (TANK, (0, 0)))], declared=True).begin("a")
        order = TakePosture(("a1",), Posture.HULL_DOWN)
        assert game.refuses(order, answers={"crest:a": False}) == ("no_crest", "DS-4.12")
        game.do(order, answers={"crest:a": True})
        assert game.elements["a1"].posture is Posture.HULL_DOWN


@pytest.mark.rule("DS-4.12")
class TestDugIn:
    def test_it_is_better_than_soft_cover(self):
        assert cover_dice(range_with((40.5, 20), WOOD, dug_in=True), [Die.D10]) == [Die.D10]

    def test_it_is_lost_by_leaving_and_regained_by_coming_back(self):
        game = range_with((40, 20), dug_in=True)
        game.do(StopForTurn())
        game.begin("x").do(to("x1", (44, 20)))
        game.do(HoldFire())
        assert not game.elements["x1"].dug_in
        game.do(to("x1", (40, 20)))
        game.do(HoldFire())
        assert game.elements["x1"].dug_in

    def test_the_position_outlasts_its_occupant_and_serves_the_enemy(self):
        game = range_with((15, 20), dug_in=True)
        game.begin("a").do(fire("a1", "x1"), *KILL[:2], 1, KILL[2])
        game.do(to("a1", (15, 20)))
        assert game.elements["a1"].dug_in
        assert game.overheard()[-1] == "A1 is now dug in."

    def test_driving_through_a_position_does_not_occupy_it(self):
        game = range_with((15, 20.5), dug_in=True).begin("a")
        game.do(to("a1", (20, 20)))
        assert not game.elements["a1"].dug_in

    def test_a_declared_table_asks_who_ends_in_one(self):
        red = [unit("x", (HULL, (0, 0)), dug_in=True)]
        game = Drill([unit("a", (HULL, (0, 0)))], red, declared=True).begin("a")
        move = over("a1", (Terrain.OPEN, 4))
        game.do(move, answers={game.asks(move).key: ["a1"]})
        assert game.elements["a1"].dug_in


@pytest.mark.rule("DS-4.13")
class TestWoods:
    @pytest.mark.parametrize("kind", [Terrain.LIGHT_WOODS, Terrain.DENSE_WOODS])
    @pytest.mark.parametrize(("x", "dice"), [(39.9, []), (40.1, [Die.D6]), (41, [Die.D6])])
    def test_the_outer_inch_of_either_kind_is_soft_cover(self, kind, x, dice):
        assert cover_dice(range_with((x, 20), box(kind, 40, 10, 50, 30)), dice) == dice

    def test_an_element_in_the_edge_fires_out(self):
        assert cover_dice(range_with((10, 20), WOOD, firer=(41, 20)), []) == []

    @pytest.mark.parametrize(
        ("firer", "target"),
        [((10, 20), (41.1, 20)), ((41.1, 20), (10, 20)), ((44, 20), (45, 20))],
        ids=["in", "out", "within"],
    )
    def test_inside_there_is_no_fire(self, firer, target):
        game = range_with(target, WOOD, firer=firer).begin("a")
        assert game.refuses(fire("a1", "x1"))[0] == "no_sight"

    def test_the_refusal_says_that_the_wood_is_the_reason(self):
        refusal = range_with((45, 20), WOOD).begin("a").refused(fire("a1", "x1"))
        assert refusal.rule == "DS-4.13"
        assert "wood" in refusal.message

    def infantry(self, at):
        blue, red = [unit("a", (RIFLES, at))], [unit("x", (OBSERVERS, (41.5, 20)))]
        return Drill(blue, red, terrain=[WOOD]).begin("a")

    def test_infantry_inside_cannot_hold_a_firefight(self):
        assert self.infantry((43, 20)).refuses(Fire((Shot("a1", "rifles", "x1"),)))[0] == "no_sight"

    def test_an_assault_from_outside_does_not_reach_those_inside(self):
        game = self.infantry((39.8, 20))
        game.do(Assault("x"), 8)
        game.do(Move(()))
        assert game.happened(FellShort)

    def test_an_assault_from_within_does(self):
        game = self.infantry((43, 20))
        game.do(Assault("x"), 8)
        game.do(Move(()), 8)
        assert game.pending.kind == "close assault"

    def test_artillery_reaches_those_inside(self):
        howitzer = Vehicle(4, Mobility.SLOW_TRACKED, Power.CFE, 1, artillery=Artillery.LIGHT)
        battery = unit("b", (howitzer, None), posting=Posting.OFF_TABLE, munitions={"HEF": 1})
        blue = [unit("a", (OBSERVERS, (30, 20))), battery]
        game = Drill(blue, [unit("x", (RIFLES, (45, 20)))], terrain=[WOOD]).begin("a")
        game.do(CallFire("a1", "b", (45, 20), Munition.HEF, Sheaf.CONVERGED), 12)
        game.end()
        game.do(StopForTurn())
        game.activate("b")
        game.do(Resolve(), ("red 0", "red 0"), 8)
        assert len(game.happened(ChitsDrawn)) == 1

    def test_a_declared_table_asks_for_sight_and_cover(self):
        game = Drill(
            [unit("a", (TANK, (0, 0)))],
            [unit("x", (HULL, (0, 0)))],
            declared=True,
            options={"fires": False},
        )
        facts = {"range:a:x": 60, "aspect:x:a": "front, in cover"}
        assert cover_dice(game, [Die.D6], facts) == [Die.D6]
