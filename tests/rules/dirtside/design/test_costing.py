import pytest

from rules.dirtside.design.chassis import ambulance, towed_gun
from rules.dirtside.design.spec import Delivery, Launcher, Module, Team, read_spec
from rules.dirtside.equipment import (
    Artillery,
    Coating,
    Grade,
    Missile,
    Mobility,
    Mount,
    Power,
    Speciality,
    Troops,
)
from tests.rules.dirtside.design.building import (
    LIBRARY,
    WORKSHOP,
    appraised,
    armed,
    gun,
    hull,
    points,
    price_of,
    used,
)

BASIC, ENHANCED, SUPERIOR = GRADES = (Grade.BASIC, Grade.ENHANCED, Grade.SUPERIOR)
SAMPLES = {
    "Medium Battle Tank": 172,
    "Light MICV": 71,
    "Heavy Hover Tank": 356,
    "Assault Transport VTOL": 178,
    "Medium Wheeled APC": 70,
    "Medium Artillery Vehicle": 209,
    "Area-Defence Vehicle": 393,
    "Ground-Attack Fighter": 274,
}


def shipped(name):
    return WORKSHOP.profile(LIBRARY[name]).points


@pytest.mark.rule("DS-13.1", "DS-13.2", "DS-13.3", "DS-13.4")
def test_the_books_eight_samples():
    assert {name: shipped(name) for name in SAMPLES} == SAMPLES


def test_only_the_light_micv_of_the_library_is_illegal():
    assert [name for name, spec in LIBRARY.items() if not WORKSHOP.profile(spec).legal] == [
        "Light MICV"
    ]


@pytest.mark.rule("DS-13.3", "DS-13.5")
def test_the_books_three_units():
    infantry = 6 * shipped("Line Rifle Team") + shipped("Line APSW Team") + shipped("Line GMS Team")
    assert 4 * shipped("Heavy Hover Tank") == 1424
    assert (infantry, 4 * shipped("Medium Wheeled APC") + infantry) == (200, 480)
    assert 3 * shipped("Medium Artillery Vehicle") + shipped("Area-Defence Vehicle") == 1020
    assert sum(WORKSHOP.marker_points(each, "medium", 3) for each in ("HEF", "MAK", "smoke")) == 210


@pytest.mark.rule("DS-13.1")
def test_the_books_hull_line_by_line():
    lines = appraised(hull(3, Mobility.FAST_TRACKED, Power.HMT, armour=3)).lines
    assert [line.points for line in lines] == [15, 9, 10, 10]
    assert lines[2].working == "40% of 24"


@pytest.mark.rule("DS-13.1")
@pytest.mark.parametrize("coating", [Coating.ABLATIVE, Coating.REACTIVE])
def test_each_line_rounds_half_up_from_the_unrounded_base(coating):
    # Armour is 90% of 15, or 13.5. Five times the base of 28.5 is 142.5, where 29 would give 145.
    lines = appraised(hull(3, Mobility.VTOL, armour=3, coating=coating)).lines
    assert [line.points for line in lines] == [15, 14, 17, 143]


@pytest.mark.rule("DS-13.1")
def test_power_and_mobility_are_shares_of_the_base():
    base = hull(5, Mobility.STATIC, Power.NONE, armour=5)  # 50 points
    assert [price_of(base, power=each)[0] for each in Power] == [0, 10, 20, 30]
    assert price_of(base, amphibious=True) == (10, 0)
    assert {each.value: price_of(base, mobility=each)[0] for each in Mobility} == {
        "static": 0, "low-mobility wheeled": 5, "high-mobility wheeled": 15, "slow tracked": 10,
        "fast tracked": 20, "slow GEV": 20, "fast GEV": 30, "grav": 50, "infantry walker": 50,
        "combat walker": 50, "transport walker": 40, "boat": 5, "hydrofoil": 20, "air cushion": 20,
        "VTOL": 250, "aerospace": 500,
    }  # fmt: skip


@pytest.mark.rule("DS-13.2")
def test_guns_by_class_and_fire_control_by_the_largest():
    prices = {
        "RFAC/2": 10,
        "HVC/4": 32,
        "HKP/3": 30,
        "MDC/5": 50,
        "HEL/2": 24,
        "DFFG/4": 60,
        "SLAM/3": 36,
    }
    assert {name: price_of(hull(), guns=(gun(name),))[0] for name in prices} == prices
    assert price_of(hull(), guns=(gun("HKP/3", barrels=2),))[0] == 60
    blind = armed(5, "RFAC/1", "HVC/4", fire_control=Grade.NONE)
    assert [price_of(blind, fire_control=grade)[0] for grade in GRADES] == [8, 16, 24]


@pytest.mark.rule("DS-3.1", "DS-13.2", "DS-13.3")
@pytest.mark.parametrize(
    ("system", "prices"),
    [
        ("ecm", [(15, 0), (30, 0), (45, 0)]),
        ("pds", [(30, 2), (45, 3), (60, 4)]),
        ("ads", [(200, 10), (300, 15), (400, 20)]),
        ("cbr", [(150, 14), (200, 14), (250, 14)]),
    ],
)
def test_graded_systems(system, prices):
    assert [price_of(hull(), **{system: grade}) for grade in GRADES] == prices


@pytest.mark.rule("DS-3.1", "DS-3.5", "DS-13.2")
def test_each_launcher_pays_for_its_own_guidance():
    def fitted(missile):
        return [price_of(hull(), launchers=(Launcher(missile, grade),)) for grade in GRADES]

    assert fitted(Missile.LIGHT) == [(20, 2), (30, 2), (40, 2)]
    assert fitted(Missile.HEAVY) == [(30, 4), (45, 4), (60, 4)]
    mixed = (Launcher(Missile.LIGHT, BASIC), Launcher(Missile.LIGHT, SUPERIOR))
    assert price_of(hull(), launchers=mixed) == (60, 4)


@pytest.mark.rule("DS-3.1", "DS-3.8", "DS-13.2", "DS-13.3", "DS-13.4")
@pytest.mark.parametrize(
    ("part", "price"),
    [
        ({"extra_apsws": 2}, (8, 2)),
        ({"lad": True}, (75, 2)),
        ({"apfc": True}, (20, 1)),
        ({"stealth": 2}, (160, 0)),
        ({"artillery": Artillery.LIGHT}, (50, 6)),
        ({"artillery": Artillery.MEDIUM}, (100, 12)),
        ({"artillery": Artillery.HEAVY}, (200, 18)),
        ({"artillery": Artillery.HEAVY_ROCKET}, (200, 18)),
        ({"observer": True}, (50, 0)),
        ({"minelayer": True}, (100, 0)),
        ({"command_centre": True}, (100, 8)),
        ({"medical_post": True}, (150, 0)),
        ({"engineering": True}, (100, 0)),
        ({"recovery": True}, (300, 0)),
        ({"bridge": 3}, (150, 0)),
        ({"infantry": 2}, (0, 8)),
        ({"powered_infantry": 2}, (0, 16)),
        ({"cargo": 3}, (0, 12)),
        ({"dfo_loads": 3}, (0, 12)),
        ({"carried_vehicles": (2,)}, (0, 16)),
    ],
)
def test_equipment_on_a_class_4_hull(part, price):
    assert price_of(hull(4), **part) == price


@pytest.mark.rule("DS-13.3")
def test_markers():
    classes = ("light", "medium", "heavy")
    assert [WORKSHOP.marker_points("MAK", each, 2) for each in classes] == [40, 60, 80]
    flat = ("mines", "biochem", "nuke")
    assert [WORKSHOP.marker_points(each, "heavy", 4) for each in flat] == [100, 200, 1000]
    assert WORKSHOP.marker_points("smoke", "heavy", 4) == 40
    assert WORKSHOP.marker_points("HEF", "", 1) == 30


@pytest.mark.rule("DS-13.4")
def test_backups_cover_fire_control_ecm_stealth_and_missiles():
    # 30% of 24 + 30 + 80 + 45. The gun, the PDS and the APFC are not backed up.
    assert price_of(read_spec(LIBRARY["Heavy Hover Tank"]), backup_systems=True) == (54, 0)


@pytest.mark.rule("DS-13.4")
def test_landing_and_dropping_are_shares_of_the_whole():
    assert price_of(read_spec(LIBRARY["Medium Battle Tank"]), delivery=Delivery.INTERFACE)[0] == 43
    assert points(Team(Troops.POWERED, Speciality.APSW, delivery=Delivery.DROP)) == 75


@pytest.mark.rule("DS-13.4")
def test_ambulances_come_complete_and_emplaced_posts_are_cheaper():
    kinds = (
        Mobility.LOW_WHEELED,
        Mobility.FAST_TRACKED,
        Mobility.SLOW_GEV,
        Mobility.GRAV,
        Mobility.VTOL,
    )
    assert [points(ambulance(each)) for each in kinds] == [50, 50, 75, 75, 100]
    bunker = hull(3, Mobility.STATIC, Power.NONE)
    assert price_of(bunker, command_centre=True) == (75, 8)
    assert price_of(bunker, medical_post=True) == (100, 0)


@pytest.mark.rule("DS-3.9", "DS-13.5")
def test_teams():
    assert [points(Team(troops)) for troops in Troops] == [15, 20, 40]
    assert {each.value: points(Team(Troops.LINE, each)) for each in Speciality} == {
        "rifle": 20, "APSW": 30, "assault": 20, "observer": 70, "GMS": 40, "LAD": 95,
        "engineer": 70,
    }  # fmt: skip
    # Half of 15, rounded up; the launcher is not part of the base.
    assert points(Team(Troops.MILITIA, Speciality.GMS, SUPERIOR, cavalry=True)) == 15 + 40 + 8


@pytest.mark.rule("DS-3.1", "DS-3.7")
def test_the_books_weapon_fits():
    assert [appraised(hull(size)).capacity for size in range(1, 8)] == [5, 10, 15, 20, 25, 30, 35]
    assert used(armed(4, gun("HKP/4", barrels=2))) == 20
    assert used(armed(4, "HKP/4", "MDC/2")) == used(armed(4, "MDC/2", "HKP/4")) == 16
    assert used(armed(3, gun("HKP/4", Mount.FIXED), "RFAC/2")) == 14
    assert used(armed(3, "RFAC/2", infantry=2)) == 14
    assert used(armed(3, "RFAC/1", infantry=2, launchers=(Launcher(Missile.HEAVY),))) == 15
    assert used(armed(3, gun("HKP/3", Mount.RESTRICTED))) == 9
    assert used(read_spec(LIBRARY["Heavy Hover Tank"])) == 20


@pytest.mark.rule("DS-3.8")
def test_only_a_towed_gun_itself_is_costed():
    guns = [towed_gun(each) for each in (Artillery.LIGHT, Artillery.MEDIUM, Artillery.HEAVY)]
    assert [(each.size, each.armour, points(each)) for each in guns] == [
        (1, 0, 50),
        (3, 0, 100),
        (5, 0, 200),
    ]
    assert all(appraised(each).legal for each in guns)


@pytest.mark.rule("DS-3.12")
def test_the_books_walker():
    walker = read_spec(LIBRARY["Combat Walker"])
    assert (used(walker), walker.basic_signature, walker.signature) == (25, 6, 5)


@pytest.mark.rule("DS-3.13")
def test_each_extra_fire_control_costs_in_full_and_takes_no_room():
    assert price_of(armed(7, "MDC/5", fire_control=SUPERIOR), fire_controls=3) == (60, 0)


@pytest.mark.rule("DS-3.14")
def test_every_module_pays_for_fusion_and_only_treads_for_mobility():
    modules = (Module(5, 7),) * 2 + (Module(4, 5, tread=True),) * 4
    appraisal = appraised(hull(5, modules=modules))
    hulls, treads, tracks = 2 * (25 + 35 + 36), 4 * (20 + 20 + 24), 32
    assert (appraisal.points, appraisal.capacity) == (hulls + treads + tracks, 50)
