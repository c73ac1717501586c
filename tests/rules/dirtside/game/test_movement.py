"""Movement factors, the terrain table, travel mode and the edges of woods."""

import pytest
from msgspec.structs import replace

from rules.dirtside.design.spec import Team
from rules.dirtside.equipment import Duty, Mobility, Power, Troops
from rules.dirtside.orders import CallFire, Move, Route
from rules.engine.battlefield import LINEAR, Terrain
from tests.rules.dirtside.drill import (
    APC,
    HULL,
    MISS,
    OBSERVERS,
    POWERED,
    RIFLES,
    TANK,
    Drill,
    fire,
    line,
    over,
    to,
    vehicle,
)
from tests.support.skirmish import RED, box, unit

TOO_FAR = ("too_far", "DS-6.1")
ROAD = line(Terrain.ROAD, (0, 20), (72, 20))
LOW_WHEELED, HIGH_WHEELED = vehicle(Mobility.LOW_WHEELED), vehicle(Mobility.HIGH_WHEELED)
SLOW_TRACKED, GEV = vehicle(Mobility.SLOW_TRACKED), vehicle(Mobility.FAST_GEV)

GROUND = {
    "road": Terrain.ROAD,
    "open": Terrain.OPEN,
    "scrub": Terrain.SCRUB,
    "rough": Terrain.ROUGH,
    "fields": Terrain.CULTIVATED,
    "town": Terrain.URBAN,
    "hills": Terrain.HILL,
    "mountains": Terrain.MOUNTAIN,
    "swamp": Terrain.SWAMP,
    "water": Terrain.OPEN_WATER,
    "river": Terrain.RIVER,
    "ford": Terrain.FORD,
    "woods": Terrain.LIGHT_WOODS,
    "jungle": Terrain.DENSE_WOODS,
}

# Easy / Normal / Poor / Difficult. Whatever is not listed is impassable.
FOOT = "road / open scrub rough fields town hills woods / mountains swamp jungle {} / river ford"
LOW = "road / / open town hills {} / scrub fields ford"
HIGH = "road / open / scrub fields town hills {} / rough swamp river ford"
TRACKS = "road / open scrub / rough fields town hills {} / mountains woods river ford"
HOVER = "road open water / swamp / scrub hills / town fields rough river ford"
GRAV = "road open water river ford / scrub rough fields swamp / town hills / mountains"
PLAIN = "road open scrub rough fields hills river ford"
RUNNING = PLAIN + " / / mountains swamp woods jungle water / town"
WALKING = " / " + PLAIN + " / mountains swamp woods jungle / town"
FLYING = (
    "road open scrub rough fields swamp water river ford / town hills mountains woods jungle //"
)

MOVERS = {
    "militia": (Team(Troops.MILITIA), 2, FOOT.format(""), "DS-6.2"),
    "line": (RIFLES, 2, FOOT.format(""), "DS-6.2"),
    "cavalry": (Team(Troops.LINE, cavalry=True), 4, FOOT.format(""), "DS-6.2"),
    "powered": (POWERED, 6, FOOT.format("water"), "DS-6.2"),
    **{
        f"{'amphibious ' * swims}{mobility}": (
            vehicle(mobility, amphibious=swims),
            factor,
            goings.format("water" * swims),
            "DS-6.2",
        )
        for mobility, factor, goings in (
            (Mobility.LOW_WHEELED, 10, LOW),
            (Mobility.HIGH_WHEELED, 10, HIGH),
            (Mobility.SLOW_TRACKED, 8, TRACKS),
            (Mobility.FAST_TRACKED, 12, TRACKS),
        )
        for swims in (False, True)
    },
    "slow GEV": (vehicle(Mobility.SLOW_GEV), 12, HOVER, "DS-6.2"),
    "fast GEV": (GEV, 15, HOVER, "DS-6.2"),
    "grav": (vehicle(Mobility.GRAV), 15, GRAV, "DS-6.2"),
    "transport VTOL": (vehicle(Mobility.VTOL), 24, FLYING, "DS-6.5"),
    "gunship": (vehicle(Mobility.VTOL, duty=Duty.GUNSHIP), 30, FLYING, "DS-6.5"),
    "infantry walker": (vehicle(Mobility.INFANTRY_WALKER, 1), 6, FOOT.format("water"), "DS-6.6"),
    "combat walker": (vehicle(Mobility.COMBAT_WALKER, 4), 12, RUNNING, "DS-6.6"),
    "transport walker": (vehicle(Mobility.TRANSPORT_WALKER, 4), 8, WALKING, "DS-6.6"),
    **{
        str(duty): (vehicle(Mobility.BOAT, duty=duty), factor, "/ water / /", "DS-6.7")
        for duty, factor in (
            (Duty.GUNBOAT, 12),
            (Duty.MONITOR, 8),
            (Duty.LANDING_CRAFT, 8),
            (Duty.ASSAULT_BOAT, 15),
        )
    },
    "hydrofoil": (vehicle(Mobility.HYDROFOIL), 12, "water / / /", "DS-6.7"),
    "air cushion": (vehicle(Mobility.AIR_CUSHION), 12, "water / / /", "DS-6.7"),
}


def mover(design, *terrain, at=(10, 20), declared=False, **details):
    blue = [unit("a", (design, at), **details)]
    return Drill(blue, [unit("x", (OBSERVERS, (70, 2)))], terrain=terrain, declared=declared).begin(
        "a"
    )


def goes_just(game, x, **how):
    """It can get to `x` along y = 20, and no further."""
    assert game.refuses(to("a1", (x + 0.1, 20), **how)) == TOO_FAR
    game.do(to("a1", (x, 20), **how))
    return game.elements["a1"].at == (x, 20)


def everywhere(terrain):
    if terrain is Terrain.OPEN:
        return ()
    return (line(terrain, (0, 20), (72, 20)) if terrain in LINEAR else box(terrain, 0, 10, 72, 30),)


@pytest.mark.rule("DS-6.1")
@pytest.mark.parametrize("declared", [False, True], ids=["mapped", "declared"])
@pytest.mark.parametrize(
    ("design", "factor", "goings"),
    [
        pytest.param(*row, id=name, marks=pytest.mark.rule(rule))
        for name, (*row, rule) in MOVERS.items()
    ],
)
def test_how_far_each_mobility_travels_on_each_terrain(design, factor, goings, declared):
    # Difficult going is bought in whole inches, and a whole move always buys one.
    reaches = (2 * factor, factor, factor / 2, max(factor // 3, 1))
    listed = zip(goings.split("/"), reaches, strict=True)
    reach = {name: inches for names, inches in listed for name in names.split()}
    for name, terrain in GROUND.items():
        game = mover(design, *everywhere(terrain), at=(5, 20), declared=declared)

        def going(inches, terrain=terrain):
            if declared:
                return over("a1", (terrain, inches), travel=True)
            return to("a1", (5 + inches, 20), travel=True)

        if name in reach:
            assert game.refuses(going(reach[name] + 0.1)) == TOO_FAR, name
            game.do(going(reach[name]))
        else:
            assert game.refuses(going(0.5))[0] in ("impassable", "wood_edge"), name


@pytest.mark.rule("DS-6.1")
class TestFactors:
    def test_a_slow_tank_has_two_inches_of_rough_left_after_road_and_open(self):
        road, rough = line(Terrain.ROAD, (0, 20), (13.5, 20)), box(Terrain.ROUGH, 16, 10, 30, 30)
        assert goes_just(mover(SLOW_TRACKED, road, rough), 18, travel=True)

    def test_the_same_move_on_a_declared_table_asks_nothing(self):
        game = mover(SLOW_TRACKED, declared=True)
        start = ((Terrain.ROAD, 4), (Terrain.OPEN, 2))
        assert game.refuses(over("a1", *start, (Terrain.ROUGH, 2.1), travel=True)) == TOO_FAR
        game.do(over("a1", *start, (Terrain.ROUGH, 2), travel=True))
        assert game.elements["a1"].moves == 1

    def test_the_account_of_a_declared_move_gives_its_length(self):
        game = mover(HULL, declared=True)
        game.do(over("a1", (Terrain.ROAD, 4), (Terrain.OPEN, 2)))
        assert game.told()[-1] == 'A1 moves 6" (600 m).'

    def test_a_truck_in_fields_goes_three_inches_and_loses_its_last_factor(self):
        assert goes_just(mover(LOW_WHEELED, *everywhere(Terrain.CULTIVATED)), 13)

    def test_a_route_is_measured_round_its_corners(self):
        game = mover(HULL)
        assert game.refuses(to("a1", (16, 20), (16, 26.1))) == TOO_FAR
        game.do(to("a1", (16, 20), (16, 26)))
        assert (game.elements["a1"].at, game.elements["a1"].facing) == ((16, 26), 180)

    def test_a_move_may_be_made_in_parts_and_turning_is_free(self):
        game = mover(HULL)
        game.do(to("a1", (15, 20)))
        game.do(to("a1", facing=10))
        assert game.told()[-1] == "A1 turns."
        assert goes_just(game, 22)

    def test_unused_factors_are_not_saved(self):
        game = mover(HULL)
        game.next_turn()
        assert goes_just(game.begin("a"), 22)

    def test_nothing_leaves_the_table_except_by_its_baseline(self):
        game = mover(HULL, at=(5, 2))
        assert game.refuses(to("a1", (5, -1))) == ("off_the_table", "DS-6.1")
        assert game.refuses(to("a1", (5, 0), leaves=True))[0] == "not_at_baseline"
        game.do(to("a1", (0, 2), leaves=True))
        assert game.elements["a1"].departed

    def test_each_table_takes_its_own_kind_of_route(self):
        assert mover(HULL).refuses(over("a1", (Terrain.OPEN, 1)))[1] == "DS-6.1"
        assert mover(HULL, declared=True).refuses(to("a1", (11, 20)))[1] == "DS-6.1"

    def test_an_element_has_one_route_in_an_order(self):
        twice = Move((Route("a1", ((20, 20),)), Route("a1", ((10, 30),))))
        assert mover(HULL).refuses(twice) == ("bad_elements", "DS-4.6")


@pytest.mark.rule("DS-6.1")
class TestTravelMode:
    def gunner(self, *placed):
        return Drill([unit("a", *placed)], [unit("x", (HULL, (60, 20)))], terrain=[ROAD]).begin("a")

    def test_without_it_easy_going_is_normal(self):
        assert goes_just(mover(HULL, ROAD), 22)
        assert goes_just(mover(GEV), 25)

    def test_an_element_that_travels_cannot_fire_but_its_neighbour_can(self):
        game = self.gunner((TANK, (10, 20)), (TANK, (8, 20)))
        game.do(to("a1", (11, 20), travel=True))
        assert game.refuses(fire("a1", "x1")) == ("travel_mode", "DS-6.1")
        game.do(fire("a2", "x1"), *MISS)

    def test_nor_can_it_observe(self):
        game = self.gunner((OBSERVERS, (10, 20)))
        game.do(to("a1", (14, 20), travel=True))
        assert game.refuses(CallFire("a1", "west", (60, 20))) == ("travel_mode", "DS-6.1")

    def test_an_element_that_has_fired_cannot_travel(self):
        game = self.gunner((TANK, (10, 20)))
        game.do(fire("a1", "x1", then_move=True), *MISS)
        assert game.refuses(to("a1", (12, 20), travel=True)) == ("travel_after_action", "DS-6.1")

    def test_it_fights_again_next_turn(self):
        game = self.gunner((TANK, (10, 20)))
        game.do(to("a1", (34, 20), travel=True))
        game.next_turn()
        game.begin("a").do(fire("a1", "x1"), *MISS)
        assert game.rolled == [8, 8]


@pytest.mark.rule("DS-6.2")
class TestMixedGround:
    RIVER = line(Terrain.RIVER, (12.5, 0), (12.5, 48))

    def test_a_river_is_an_inch_wide(self):
        assert goes_just(mover(HULL, self.RIVER), 20)

    def test_foot_spend_a_whole_move_to_cross_it(self):
        assert goes_just(mover(RIFLES, self.RIVER, at=(12, 20)), 13)
        game = mover(RIFLES, self.RIVER, at=(11.5, 20))
        game.do(to("a1", (12, 20)))
        assert game.refuses(to("a1", (13, 20))) == TOO_FAR

    def test_a_truck_crosses_only_at_a_ford_or_a_bridge(self):
        refusal = mover(LOW_WHEELED, self.RIVER).refused(to("a1", (13, 20)))
        assert (refusal.rule, refusal.message) == ("DS-6.2", "A1 cannot cross river. Go round.")
        assert goes_just(mover(LOW_WHEELED, self.RIVER, box(Terrain.FORD, 12, 19, 13, 21)), 14.5)
        assert goes_just(mover(LOW_WHEELED, self.RIVER, ROAD), 30, travel=True)

    @pytest.mark.parametrize(("kind", "x"), [(Terrain.ROAD, 16), (Terrain.HIGHWAY, 34)])
    def test_in_a_town_only_a_highway_is_a_road(self, kind, x):
        game = mover(HULL, *everywhere(Terrain.URBAN), *everywhere(kind))
        assert goes_just(game, x, travel=True)

    def test_a_road_opens_any_other_ground(self):
        assert goes_just(mover(HULL, *everywhere(Terrain.DENSE_WOODS), ROAD), 34, travel=True)

    def test_overlapping_terrain_takes_the_worst_going(self):
        wooded_hill = (*everywhere(Terrain.HILL), *everywhere(Terrain.LIGHT_WOODS))
        assert goes_just(mover(HULL, *wooded_hill), 14)

    def test_a_lone_building_is_not_a_town(self):
        assert goes_just(mover(HULL, box(Terrain.BUILDING, 12, 19, 14, 21)), 22)

    @pytest.mark.parametrize("y", [0, 48])
    @pytest.mark.parametrize(("start", "end"), [(10, 16), (16, 10)])
    def test_the_tables_edge_is_no_way_round_terrain_that_reaches_it(self, y, start, end):
        game = mover(HULL, box(Terrain.OPEN_WATER, 12, 0, 14, 48), at=(start, y))
        assert game.refuses(to("a1", (end, y))) == ("impassable", "DS-6.2")

    def test_a_route_cannot_jump_barred_ground(self):
        game = mover(HULL, box(Terrain.SWAMP, 12, 10, 12.2, 30))
        assert game.refuses(to("a1", (15, 20))) == ("impassable", "DS-6.2")


@pytest.mark.rule("DS-6.3")
class TestTheEdgeOfAWood:
    WOOD = box(Terrain.DENSE_WOODS, 15, 10, 25, 30)
    BARRED = ("wood_edge", "DS-6.3")

    def in_the_edge(self):
        game = mover(GEV, self.WOOD)
        game.do(to("a1", (15.8, 20)))
        game.next_turn()
        return game.begin("a")

    @pytest.mark.parametrize("design", [HIGH_WHEELED, HULL, GEV, vehicle(Mobility.GRAV)])
    def test_those_barred_from_it_may_enter_its_outer_inch(self, design):
        game = mover(design, self.WOOD)
        assert game.refuses(to("a1", (16.1, 20))) == self.BARRED
        game.do(to("a1", (16, 20)))
        assert game.elements["a1"].at == (16, 20)

    def test_they_leave_the_way_they_came(self):
        game = self.in_the_edge()
        game.do(to("a1", facing=0))
        game.do(to("a1", (14, 20), (14, 28)))
        assert game.elements["a1"].at == (14, 28)

    @pytest.mark.parametrize(
        "end", [(15.8, 20.5), (14, 24), (17, 20)], ids=["along", "aslant", "in"]
    )
    def test_and_no_other_way(self, end):
        assert self.in_the_edge().refuses(to("a1", end)) == self.BARRED

    def test_they_cannot_cross_even_a_thin_belt(self):
        game = mover(GEV, box(Terrain.LIGHT_WOODS, 15, 10, 15.8, 30))
        assert game.refuses(to("a1", (18, 20))) == self.BARRED

    def test_one_that_deployed_there_may_drive_out_but_not_along(self):
        game = mover(GEV, self.WOOD, at=(15.8, 20))
        assert game.refuses(to("a1", (15.8, 20.9))) == self.BARRED
        game.do(to("a1", (10, 20)))

    def test_a_declared_table_takes_the_edge_as_a_stretch(self):
        game = mover(GEV, declared=True)
        assert game.refuses(over("a1", (Terrain.LIGHT_WOODS, 1))) == self.BARRED
        assert game.refuses(over("a1", (Terrain.LIGHT_WOODS, 1.5, True))) == self.BARRED
        game.do(over("a1", (Terrain.OPEN, 4), (Terrain.LIGHT_WOODS, 1, True)))
        game.do(over("a1", (Terrain.LIGHT_WOODS, 1, True), (Terrain.OPEN, 4)))
        assert game.elements["a1"].moves == 2


@pytest.mark.rule("CA-22")
class TestOutOfFuel:
    def test_vehicles_move_at_half_speed(self):
        thirsty = replace(APC, power=Power.CFE)
        assert goes_just(mover(thirsty, out_of_fuel=True), 16)
        assert goes_just(mover(thirsty, ROAD, out_of_fuel=True), 22, travel=True)

    def test_a_fusion_plant_needs_none(self):
        assert goes_just(mover(replace(APC, power=Power.FGP), out_of_fuel=True), 22)

    def test_their_infantry_walk_as_usual(self):
        assert goes_just(mover(RIFLES, out_of_fuel=True), 12)

    def test_the_enemy_is_not_told(self):
        dry, fuelled = mover(APC, out_of_fuel=True), mover(APC)
        assert dry.view(RED) == fuelled.view(RED)
