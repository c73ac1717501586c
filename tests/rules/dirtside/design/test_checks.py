import pytest
from msgspec.structs import replace

from rules.dirtside.design.chassis import ambulance, towed_gun
from rules.dirtside.design.spec import Delivery, Launcher, Module, Team
from rules.dirtside.equipment import (
    Artillery,
    Duty,
    Grade,
    GunType,
    Missile,
    Mobility,
    Mount,
    Power,
    Speciality,
    Troops,
)
from rules.engine.workshop import Limits, SpecError
from tests.rules.dirtside.design.building import LIBRARY, WORKSHOP, armed, broken, gun, hull

MODULES = (Module(5, 7), Module(5, 7), Module(4, 5, tread=True), Module(4, 5, tread=True))


def legal_among(values, build, **options):
    return [value for value in values if not broken(build(value), **options)]


def largest_legal(build, upto=8, **options):
    return max(legal_among(range(1, upto + 1), build, **options), default=0)


@pytest.mark.rule("DS-3.1")
def test_capacity_may_be_filled_but_not_passed():
    assert broken(hull(4, cargo=5)) == []
    assert broken(hull(4, cargo=5, apfc=True)) == [("DS-3.1", "size")]


@pytest.mark.rule("DS-3.2")
def test_the_classes_in_which_each_gun_is_made():
    made = {
        kind.value: legal_among(range(1, 7), lambda size, kind=kind: armed(5, f"{kind}/{size}"))
        for kind in GunType
    }
    big, every = [3, 4, 5], [1, 2, 3, 4, 5]
    assert made == {
        "RFAC": [1, 2],
        "HVC": big,
        "HKP": big,
        "SLAM": big,
        "MDC": every,
        "HEL": every,
        "DFFG": every,
    }
    assert broken(armed(3, "RFAC/1", "HKP/2")) == [("DS-3.2", "gun2")]


@pytest.mark.rule("DS-3.3", "DS-3.10")
@pytest.mark.parametrize(
    ("mobility", "largest"),
    [
        (Mobility.FAST_TRACKED, [0, 5, 5, 7]),
        (Mobility.SLOW_GEV, [0, 3, 4, 7]),
        (Mobility.FAST_GEV, [0, 2, 3, 7]),
        (Mobility.AIR_CUSHION, [0, 3, 4, 7]),
        (Mobility.HYDROFOIL, [0, 5, 5, 7]),
        (Mobility.GRAV, [0, 0, 0, 7]),
        (Mobility.COMBAT_WALKER, [0, 0, 0, 7]),
        (Mobility.INFANTRY_WALKER, [0, 0, 0, 1]),
    ],
)
def test_the_largest_hull_for_no_plant_cfe_hmt_and_fgp(mobility, largest):
    assert [largest_legal(lambda size, p=p: hull(size, mobility, p)) for p in Power] == largest


@pytest.mark.rule("DS-3.3")
@pytest.mark.parametrize(
    ("kind", "largest"), [("HEL", [2, 3, 5]), ("MDC", [2, 3, 5]), ("DFFG", [5, 5, 5])]
)
def test_power_caps_lasers_and_mass_drivers(kind, largest):
    plants = (Power.CFE, Power.HMT, Power.FGP)
    assert [
        largest_legal(lambda n, p=p: armed(4, f"{kind}/{n}", power=p)) for p in plants
    ] == largest


@pytest.mark.rule("DS-3.3")
def test_the_light_micv_is_told_why_it_is_illegal():
    (problem,) = WORKSHOP.appraise(LIBRARY["Light MICV"]).problems
    assert (problem.rule, problem.field) == ("DS-3.3", "gun1")
    assert "MDC/2 needs more power" in problem.message


@pytest.mark.rule("DS-3.4", "DS-3.10", "DS-3.11")
@pytest.mark.parametrize(
    ("mobility", "rule", "most"),
    [
        (Mobility.SLOW_TRACKED, "DS-3.4", [1, 2, 3, 4, 5]),
        (Mobility.BOAT, "DS-3.10", [0, 0, 1, 2, 3]),
        (Mobility.VTOL, "DS-3.11", [0, 1, 2, 2, 2]),
        (Mobility.AEROSPACE, "DS-3.11", [0, 1, 2, 3, 3]),
    ],
)
def test_the_most_armour_for_each_size(mobility, rule, most):
    for size, armour in enumerate(most, start=1):
        assert broken(hull(size, mobility, armour=armour)) == []
        assert broken(hull(size, mobility, armour=armour + 1)) == [(rule, "armour")]


@pytest.mark.rule("DS-3.5")
def test_only_guns_need_fire_control_and_one_serves_them_all():
    assert broken(armed(3, "RFAC/1", "RFAC/2")) == []
    assert broken(armed(3, "RFAC/1", fire_control=Grade.NONE)) == [("DS-3.5", "fire_control")]
    assert broken(armed(5, "RFAC/1", fire_controls=2)) == [("DS-3.5", "fire_controls")]
    assert broken(hull(5, launchers=(Launcher(Missile.LIGHT),), ads=Grade.BASIC)) == []
    unguided = (Launcher(Missile.LIGHT, Grade.NONE),)
    assert broken(hull(launchers=unguided)) == [("DS-3.5", "launcher1_guidance")]


@pytest.mark.rule("DS-3.5")
def test_stealth_lowers_the_signature_to_one_at_least():
    assert [hull(4, stealth=level).signature for level in (0, 2, 4)] == [4, 2, 1]


@pytest.mark.rule("DS-3.7")
@pytest.mark.parametrize(
    ("part", "field"),
    [
        ({"pds": Grade.BASIC}, "pds"),
        ({"ads": Grade.BASIC}, "ads"),
        ({"lad": True}, "lad"),
        ({"extra_apsws": 1}, "extra_apsws"),
        ({"artillery": Artillery.LIGHT}, "artillery"),
        ({"launchers": (Launcher(Missile.LIGHT),)}, "launcher1"),
    ],
)
def test_what_counts_toward_the_weapons_limit(part, field):
    assert broken(armed(4, gun("RFAC/1", barrels=3), apfc=True, **part)) == []
    assert broken(armed(4, gun("RFAC/1", barrels=4), **part)) == [("DS-3.7", field)]


@pytest.mark.rule("DS-3.7")
def test_the_cap_on_gun_size_is_optional():
    def casemate(size):
        return armed(2, gun(f"DFFG/{size}", Mount.FIXED))

    assert (largest_legal(casemate), largest_legal(casemate, gun_cap=False)) == (3, 5)


@pytest.mark.rule("DS-3.8")
def test_a_towed_carriage_takes_nothing_but_its_gun():
    assert broken(replace(towed_gun(Artillery.MEDIUM), armour=1)) == [("DS-3.8", "artillery")]
    assert broken(hull(towed=True)) == [("DS-3.8", "artillery")]
    assert broken(hull(4, artillery=Artillery.HEAVY)) == []


@pytest.mark.rule("DS-3.9")
def test_there_are_no_powered_assault_teams():
    teams = [Team(troops, speciality) for troops in Troops for speciality in Speciality]
    assert [team for team in teams if broken(team)] == [Team(Troops.POWERED, Speciality.ASSAULT)]


@pytest.mark.rule("DS-3.10")
def test_a_boats_guns_are_a_class_smaller():
    def boat(size):
        return lambda n: armed(size, f"DFFG/{n}", mobility=Mobility.BOAT)

    assert [largest_legal(boat(size)) for size in range(1, 6)] == [1, 1, 2, 3, 4]
    assert broken(armed(1, gun("RFAC/1", barrels=2), mobility=Mobility.BOAT)) == [
        ("DS-3.7", "gun1")
    ]


@pytest.mark.rule("DS-3.11")
def test_aircraft():
    def flying(mobility, mount):
        return largest_legal(lambda n: armed(5, gun(f"MDC/{n}", mount), mobility=mobility))

    assert [flying(Mobility.VTOL, Mount.TURRET), flying(Mobility.VTOL, Mount.FIXED)] == [1, 3]
    assert [flying(Mobility.AEROSPACE, Mount.TURRET), flying(Mobility.AEROSPACE, Mount.FIXED)] == [
        0,
        3,
    ]
    assert broken(hull(3, Mobility.VTOL, Power.HMT)) == [("DS-3.11", "power")]
    assert broken(hull(3, Mobility.VTOL, dfo_loads=1)) == [("DS-3.11", "dfo_loads")]


@pytest.mark.rule("DS-3.12")
def test_walkers():
    assert legal_among(range(1, 8), lambda size: hull(size, Mobility.TRANSPORT_WALKER)) == [
        4,
        5,
        6,
        7,
    ]
    assert broken(hull(4, Mobility.COMBAT_WALKER), walkers=False) == [("DS-3.12", "mobility")]


@pytest.mark.rule("DS-3.1", "DS-3.13")
def test_oversize():
    assert (largest_legal(hull), largest_legal(hull, oversize=False)) == (7, 5)
    most = [largest_legal(lambda n, s=s: armed(s, "MDC/5", fire_controls=n)) for s in (5, 6, 7)]
    assert most == [1, 2, 3]


@pytest.mark.rule("DS-3.14")
@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"mobility": Mobility.GRAV}, "mobility"),
        ({"stealth": 1}, "stealth"),
        ({"fire_controls": 5}, "fire_controls"),
        ({"modules": MODULES[:2]}, "module1"),
        ({"modules": (*MODULES, Module(4, 6, tread=True))}, "module5_armour"),
        ({"modules": (*MODULES, Module(4, 7))}, "module5_armour"),
        ({"modules": (*MODULES, Module(7, 8))}, "module5_armour"),
        ({"modules": (*MODULES, Module(8, 1))}, "module5_size"),
    ],
)
def test_modular_vehicles(change, field):
    cybertank = armed(5, gun("MDC/5", barrels=4), modules=MODULES, fire_controls=4)
    assert broken(cybertank) == []
    assert broken(cybertank, modular=False) == [("DS-3.14", "kind")]
    assert broken(replace(cybertank, **change)) == [("DS-3.14", field)]


@pytest.mark.parametrize(
    ("design", "field"),
    [
        (hull(3, Mobility.SLOW_GEV, amphibious=True), "amphibious"),
        (hull(3, duty=Duty.GUNSHIP), "mobility"),
        (hull(3, bridge=4), "bridge"),
        (hull(2, delivery=Delivery.DROP), "delivery"),
        (Team(Troops.MILITIA, delivery=Delivery.DROP), "delivery"),
        (replace(ambulance(Mobility.GRAV), infantry=1), "kind"),
    ],
)
def test_equipment_that_does_not_suit_its_hull(design, field):
    assert [where for _, where in broken(design)] == [field]


def test_an_umpire_can_ban_technologies():
    limits = Limits(banned=("FGP", "superior", "HEL", "powered"))

    def fields(name):
        return [problem.field for problem in WORKSHOP.appraise(LIBRARY[name], limits).problems]

    assert fields("Heavy Hover Tank") == ["power", "fire_control"]
    assert fields("Powered GMS Team") == ["troops", "guidance"]
    assert fields("Colonial Tank") == fields("Assault Transport VTOL") == []


@pytest.mark.parametrize("technology", WORKSHOP.technologies(), ids=lambda each: each.key)
def test_each_technology_on_offer_bans_something(technology):
    limits = Limits(banned=(technology.key,))
    specs = [*LIBRARY.values(), LIBRARY["Scout Car"] | {"delivery": "interface"}]
    problems = [each for spec in specs for each in WORKSHOP.appraise(spec, limits).problems]
    assert any(technology.label[1:] in problem.message for problem in problems)


@pytest.mark.parametrize(
    "change", [{"size": 0}, {"size": 10**9}, {"cargo": -1}, {"wings": 2}, {"kind": "ship"}]
)
def test_a_spec_beyond_reason_is_refused(change):
    with pytest.raises(SpecError):
        WORKSHOP.appraise(LIBRARY["Scout Car"] | change)
