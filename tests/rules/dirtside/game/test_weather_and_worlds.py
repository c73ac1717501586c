"""Weather, night, strange worlds, wildlife and aliens."""

import pytest

from rules.dirtside import orders
from rules.dirtside.design.spec import Delivery, Team
from rules.dirtside.equipment import Mobility, Munition, Troops
from rules.dirtside.pieces import Mode
from rules.engine.battlefield import Terrain
from rules.engine.dice import Die
from rules.engine.picture import MarkerKind
from rules.engine.report import Fate
from rules.engine.setup import Wildlife
from rules.engine.troops import Confidence
from tests.rules.dirtside.drill import (
    APC,
    HULL,
    KILL_TEAM,
    MISS,
    POWERED,
    RIFLES,
    TANK,
    TRUCK,
    VTOL,
    fire,
    over,
    to,
    vehicle,
)
from tests.rules.dirtside.game.field_works import CANNON, NO_FIRES, OPEN, Field, blank, loaded, shot
from tests.support.skirmish import BLUE, RED, box, unit

GEV, GRAV, WHEELS = (vehicle(m) for m in (Mobility.SLOW_GEV, Mobility.GRAV, Mobility.HIGH_WHEELED))
ALIENS = {RED: {"frenzy": True}}


def deploying(*placed, **options):
    """Blue is to deploy its one unit."""
    field = Field(
        [unit("a", *placed)], [unit("x", (HULL, None))], idlers=False, deploy=False, options=options
    )
    field.do(orders.Resolve())
    return field


@pytest.mark.rule("DS-11.23")
@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize(
    ("weather", "design", "terrain", "inches"),
    [
        ("clear", HULL, Terrain.OPEN, 12),
        ("fog", HULL, Terrain.OPEN, 12),
        ("rain", HULL, Terrain.OPEN, 6),
        ("snow", WHEELS, Terrain.OPEN, 5),
        ("heavy rain", POWERED, Terrain.OPEN, 3),
        ("rain", HULL, Terrain.ROUGH, 4),
        ("heavy rain", HULL, Terrain.MOUNTAIN, 4),
        ("heavy snow", HULL, Terrain.ROUGH, 4),
        ("heavy snow", POWERED, Terrain.MOUNTAIN, 2),
        ("heavy snow", GEV, Terrain.OPEN, 12),
        ("rain", GRAV, Terrain.ROUGH, 15),
    ],
)
def test_rain_and_snow_worsen_the_going_for_feet_wheels_and_tracks(
    weather, design, terrain, inches, declared
):
    def move(length):
        return over("a1", (terrain, length)) if declared else to("a1", (10 + length, 20))

    ground = [box(terrain, 5, 15, 40, 25)]
    field = Field(
        [unit("a", (design, (10, 20)))],
        terrain=ground,
        options={"weather": weather},
        declared=declared,
    )
    assert field.begin("a").refuses(move(inches + 0.1)) == ("too_far", "DS-6.1")
    field.answer(move(inches))


@pytest.mark.rule("DS-11.23")
def test_heavy_snow_closes_difficult_ground_to_tracks_but_leaves_the_roads():
    field = Field([unit("a", (HULL, (0, 0)))], options={"weather": "heavy snow"}, declared=True)
    assert field.begin("a").refuses(over("a1", (Terrain.MOUNTAIN, 1))) == ("impassable", "DS-6.2")
    field.answer(over("a1", (Terrain.ROAD, 24), travel=True))


@pytest.mark.rule("DS-11.23")
@pytest.mark.parametrize(
    ("weather", "sight"),
    [
        ("rain", 60),
        ("heavy rain", 30),
        ("night", 30),
        ("heavy snow", 18),
        ("fog", 18),
        ("dust", 18),
    ],
)
def test_weather_limits_the_sight_of_gunners_and_observers(weather, sight):
    red = [unit("x", (HULL, (5 + sight, 20)), (HULL, (5.1 + sight, 20)))]
    blue = [unit("a", (TANK, (5, 20))), *loaded(Munition.HEF)]
    field = Field(blue, red, options={"weather": weather}).begin("a")
    assert field.refuses(fire("a1", "x2"))[0] in ("no_sight", "weather", "out_of_range")
    assert (
        field.refuses(orders.CallFire("a1", "guns", (5.1 + sight, 20), None, OPEN))[0] == "no_sight"
    )
    field.do(fire("a1", "x1"), *MISS)


@pytest.mark.rule("DS-11.23")
def test_a_real_table_asks_whether_the_target_is_within_the_murk():
    field = Field(
        [unit("a", (TANK, (0, 0)))],
        [unit("x", (HULL, (0, 0)))],
        options={"weather": "fog"} | NO_FIRES,
        declared=True,
    )
    answers = {"range:a:x": 60}
    assert field.begin("a").refuses(fire("a1", "x1"), answers=answers) == ("weather", "DS-11.23")


@pytest.mark.rule("DS-11.23")
@pytest.mark.parametrize(
    ("weather", "die"),
    [("rain", Die.D8), ("night", Die.D8), ("heavy rain", Die.D6), ("heavy snow", Die.D6)],
)
def test_heavy_weather_makes_direct_fire_a_band_longer(weather, die):
    field = Field(
        [unit("a", (CANNON, (10, 20)))], [unit("x", (HULL, (20, 20)))], options={"weather": weather}
    )
    field.begin("a").do(shot("a1", "HKP/3", "x1"), *MISS)
    assert field.rolled[0] == die


@pytest.mark.rule("DS-11.23")
@pytest.mark.parametrize("weather", ["heavy rain", "heavy snow", "gale"])
def test_bad_weather_grounds_aerospace_craft_and_drops(weather):
    field = Field([unit("a", (vehicle(Mobility.AEROSPACE), None))], options={"weather": weather})
    assert field.begin("a").refuses(orders.FlyPass((30, 20), 90)) == ("weather", "DS-11.23")
    assert dropping(Troops.POWERED, weather=weather) == ("weather", "DS-11.23")


def dropping(troops, **options):
    field = deploying((Team(troops, delivery=Delivery.DROP), None), **options)
    field.do(orders.KeepAloft("a"))
    field.do(orders.Deploy("x", (70, 20)))
    field.do(orders.ChooseFirst(BLUE))
    return field.refuses(orders.Drop("a", (30, 20)))


@pytest.mark.rule("DS-11.23")
@pytest.mark.parametrize(
    ("design", "moves"),
    [
        (RIFLES, False),
        (VTOL, False),
        (vehicle(Mobility.BOAT), False),
        (POWERED, True),
        (TRUCK, True),
    ],
)
def test_a_gale_stops_flight_boats_and_unsuited_troops(design, moves):
    field = Field([unit("a", (design, (10, 20)))], options={"weather": "gale"}).begin("a")
    if moves:
        field.do(to("a1", (11, 20)))
    else:
        assert field.refuses(to("a1", (11, 20))) == ("weather", "DS-11.23")


@pytest.mark.rule("DS-11.23")
def test_in_a_gale_vtols_deploy_on_the_ground():
    field = deploying((VTOL, None), weather="gale")
    field.do(orders.Deploy("a", (3, 20)))
    assert field.elements["a1"].mode is Mode.GROUNDED


@pytest.mark.rule("DS-11.23")
@pytest.mark.rule("DS-11.24")
@pytest.mark.parametrize(
    ("options", "rule"), [({"weather": "gale"}, "DS-11.23"), ({"world": "hostile"}, "DS-11.24")]
)
def test_unsuited_troops_stay_in_their_carriers(options, rule):
    field = deploying((APC, None), (RIFLES, None), **options)
    assert field.refuses(orders.Deploy("a", (3, 20), dismounted=True)) == ("unsuited", rule)
    field.do(orders.Deploy("a", (3, 20)))
    field = Field([unit("a", (APC, (10, 20)), (RIFLES, None))], options=options).begin("a")
    assert field.refuses(orders.Unload(("a2",))) == ("unsuited", rule)


@pytest.mark.rule("DS-11.24")
@pytest.mark.parametrize(
    ("design", "worlds"),
    [
        (RIFLES, 1),
        (TRUCK, 1),
        (vehicle(open_top=True), 1),
        (GEV, 2),
        (VTOL, 2),
        (POWERED, 3),
        (GRAV, 3),
    ],
)
def test_hostile_worlds_admit_only_the_sealed_and_a_vacuum_nothing_that_needs_air(design, worlds):
    for harshness, world in enumerate(("earthlike", "hostile", "vacuum")):
        field = deploying((design, None), world=world)
        if harshness < worlds:
            field.do(orders.Deploy("a", (3, 20)))
        else:
            assert field.refuses(orders.Deploy("a", (3, 20))) == ("unsuited", "DS-11.24")


@pytest.mark.rule("DS-11.24")
def test_unsuited_troops_cannot_drop_onto_a_hostile_world():
    assert dropping(Troops.LINE, world="hostile") == ("unsuited", "DS-11.24")


@pytest.mark.rule("DS-11.24")
def test_unsuited_passengers_do_not_outlive_their_carrier_there():
    field = Field(
        [unit("a", (TANK, (10, 20)))],
        [unit("x", (APC, (30, 20)), (RIFLES, None))],
        options={"world": "vacuum"},
    )
    field.begin("a").do(fire("a1", "x1"), 8, 1, ("red 3", "red 3", "red 0"), 1)
    assert field.elements["x2"].fate is Fate.LOST


@pytest.mark.rule("DS-11.24")
@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize(
    ("design", "stung"), [(RIFLES, True), (TRUCK, True), (POWERED, False), (HULL, False)]
)
def test_plants_attack_the_unsealed_as_later_biochem(design, stung, declared):
    patch = Wildlife(name="Stingweed", at=(20, 20))
    field = Field([unit("a", (design, (17, 20)))], wildlife=(patch,), declared=declared).begin("a")
    move = over("a1", (Terrain.OPEN, 2)) if declared else to("a1", (19, 20))
    asked = field.answer(move, *[blank(2)] * stung, around=["a1"])
    assert field.draws() == [("a1", 2, "red", 4)] * stung
    assert any("Stingweed" in label for label in asked) == (stung and declared)
    assert "Stingweed is a patch of deadly plants." in field.overheard()


def prowled(**terms):
    beast = Wildlife(name="The lurker", at=(20, 20), roams=True)
    blue = [
        unit("a", (RIFLES, (25, 20))),
        unit("b", (HULL, (24, 21))),
        unit("c", (RIFLES, (20, 20))),
    ]
    field = Field(blue, wildlife=(beast,), **terms)
    field.do(orders.StopForTurn())
    return field


@pytest.mark.rule("DS-11.24")
def test_a_beast_roams_as_the_turn_ends_and_attacks_on_contact_as_light_hef():
    field = prowled()
    field.do(orders.StopForTurn(), 3, 4, blank(2), blank(1))
    assert [m.at for m in field.markers(MarkerKind.WILDLIFE)] == [(24, 20)]
    assert field.draws() == [("a1", 2, "red and yellow", 4), ("b1", 1, "yellow", 2)]


@pytest.mark.rule("DS-11.24")
def test_a_real_table_is_told_where_the_beast_goes_when_it_is_asked_whom_it_meets():
    field = prowled(declared=True)
    asked = field.answer(orders.StopForTurn(), 3, 4, blank(2), around=["a1"])
    assert asked == [
        'Which of these are within 1" of The lurker, once it has gone 4" toward 3 o\'clock?'
    ]


def provoked(roles=ALIENS, *dice):
    """Blue has shot the leader of X. A is 10" from it and B, further off, 14"."""
    blue = [unit("a", (TANK, (20, 20))), unit("b", (RIFLES, (30, 35)))]
    red = [
        unit("x", (POWERED, (30, 21)), (POWERED, (30, 20)), confidence=Confidence.SHAKEN),
        unit("hq", (HULL, (70, 2)), command=True),
    ]
    field = Field(blue, red, roles=roles)
    field.shoot("a1", "x1", *KILL_TEAM, *dice, 4)
    return field


@pytest.mark.rule("DS-11.24")
def test_humans_test_when_their_leader_dies_and_aliens_go_berserk_instead():
    assert provoked({}, 1).units["x"].confidence is Confidence.ROUTED
    field = provoked()
    assert field.units["x"].confidence is Confidence.SHAKEN
    assert "X goes into a frenzy at the death of its leader." in field.overheard()


@pytest.mark.rule("DS-11.24")
def test_a_frenzied_unit_must_charge_the_nearest_enemy_and_then_calms():
    field = provoked()
    assert field.refuses(orders.StopForTurn()) == ("frenzy", "DS-11.24")
    assert field.refuses(orders.Rally("x")) == ("frenzy", "DS-11.24")
    assert field.begin("x").refuses(to("x2", (32, 20))) == ("frenzy", "DS-11.24")
    field.go(orders.End())
    assert field.elements["x2"].at == pytest.approx((24, 20), abs=0.01)
    assert not field.units["x"].frenzied


@pytest.mark.rule("DS-11.24")
def test_a_frenzied_unit_assaults_untested_but_only_the_nearest():
    field = provoked().begin("x")
    assert field.refuses(orders.Assault("b")) == ("frenzy", "DS-11.24")
    field.do(orders.Assault("a"))
    assert field.asking == (RED, "charge")


@pytest.mark.rule("DS-11.24")
def test_the_sight_of_an_enemy_falling_back_sets_off_a_frenzy():
    red = [unit("x", (HULL, (30, 20))), unit("y", (HULL, (20, 40)))]
    field = Field(
        [unit("a", (HULL, (20, 20)), confidence=Confidence.ROUTED)],
        red,
        terrain=[box(Terrain.HILL, 0, 30, 25, 35)],
        roles=ALIENS,
    )
    field.begin("a").go(orders.End())
    assert [field.units[key].frenzied for key in ("x", "y")] == [True, False]
