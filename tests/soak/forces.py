"""Random legal forces of all arms, from the library's designs and variations on them."""

from functools import cache

from msgspec import structs

from rules.dirtside.design.profile import munitions
from rules.dirtside.design.spec import Delivery, Gun, Team, Vehicle, write_spec
from rules.dirtside.design.workshop import DirtsideWorkshop, shipped_designs
from rules.dirtside.equipment import (
    Coating,
    Grade,
    GunType,
    Mobility,
    Mount,
    Power,
    Speciality,
    Troops,
)
from rules.engine.setup import DesignSetup, ElementSetup, Posting, UnitSetup
from rules.engine.troops import Confidence, Quality

WORKSHOP = DirtsideWorkshop()
DESIGNS = {
    **shipped_designs(),
    "Troop Shuttle": Vehicle(4, Mobility.AEROSPACE, Power.FGP, 2, infantry=2),
}
RIFLES, POWERED, SAPPERS = "Line Rifle Team", "Powered Rifle Team", "Line Engineer Team"
RADAR = "Counter-Battery Radar"

# The units of each arm. A battle draws on only a few arms, so that their rules meet each other.
ARMS = {
    "armour": [
        ["Medium Battle Tank"] * 2,
        ["Heavy Hover Tank", "Hover Scout"],
        ["Colonial Tank", "Tank Destroyer"],
        ["Grav Tank"] * 2,
        ["Laser Tank", "SLAM Carrier"],
        ["Twin-Gun Heavy Tank"],
        ["Hover Scout"] * 2,
        ["Scout Car", "Raider Buggy", "Observer Car"],
        ["Command Vehicle"],
        ["Gun Bunker"],
    ],
    "giants": [
        ["Modular Cybertank"],
        ["Land Dreadnought"],
        ["Combat Walker"],
        ["Transport Walker", RIFLES, RIFLES],
        ["Infantry Walker"] * 2,
        ["SLAM Carrier"] * 2,
    ],
    "infantry": [
        [RIFLES, "Line APSW Team", "Line Assault Team"],
        [POWERED, POWERED, "Powered GMS Team"],
        [POWERED, POWERED],
        ["Militia Rifle Team", "Militia APSW Team", "Militia GMS Team"],
        ["Cavalry Rifle Team"] * 3,
        ["Infantry Carrier", RIFLES, "Line GMS Team"],
        ["Medium Wheeled APC", RIFLES, SAPPERS],
        ["Troop Truck", "Militia Rifle Team", "Militia Rifle Team"],
        ["Grav Assault Carrier", POWERED, POWERED],
    ],
    "artillery": [
        ["Heavy Artillery Vehicle", RADAR],
        ["Mortar Carrier"] * 2,
        ["Towed Howitzer", "Gun Tractor"],
        ["Medium Artillery Vehicle", "Medium Artillery Vehicle", RADAR],
        ["Heavy Rocket Launcher", RADAR],
        ["Line Observer Team", RIFLES],
        ["Observer Car", "Supply Truck"],
        ["Supply Truck"],
    ],
    "resupply": [
        ["Mortar Carrier"],
        ["Supply Truck", "Supply Truck"],
        ["Heavy Artillery Vehicle"],
        ["Minelayer"],
        ["Supply Truck", "Observer Car"],
    ],
    "flak": [
        ["VTOL Gunship"] * 2,
        ["Area-Defence Vehicle"] * 2,
        ["Ground-Attack Fighter"] * 2,
        ["Area-Defence Vehicle", "Flak Car"],
    ],
    "air": [
        ["Ground-Attack Fighter"] * 2,
        ["Strike Fighter"],
        ["Troop Shuttle", RIFLES, RIFLES],
        ["VTOL Gunship"] * 2,
        ["Assault Transport VTOL", RIFLES, RIFLES],
        ["Area-Defence Vehicle"],
        ["Area-Defence Vehicle", "Flak Car"],
        ["Line LAD Team", "Flak Car"],
    ],
    "missiles": [
        ["Missile Carrier"] * 2,
        ["Area-Defence Vehicle", "Medium Battle Tank"],
        ["Area-Defence Vehicle"] * 2,
        ["VTOL Gunship"],
    ],
    "engineers": [
        ["Engineering Vehicle", "Laser Tank"],
        ["Engineering Vehicle", "Recovery Vehicle"],
        ["Bridgelayer"],
        ["Minelayer", "Engineering Vehicle"],
        [SAPPERS] * 2,
        ["Supply Truck"],
    ],
    "medics": [
        ["Casevac VTOL"],
        ["Scout Car"] * 3,
        ["Field Ambulance"],
        ["Casevac VTOL"],
        ["Mobile Aid Post"],
        [RIFLES, RIFLES, "Line APSW Team"],
    ],
    "boats": [
        ["River Gunboat"] * 2,
        ["River Monitor"],
        ["Assault Hydrofoil", RIFLES, RIFLES],
        ["Landing Craft", "Scout Car"],
        ["Combat Walker"],
    ],
    "drop troops": [[POWERED] * 2, [RIFLES] * 2, ["Infantry Walker"], ["Raider Buggy"] * 2],
    "landings": [["Medium Battle Tank"], ["Infantry Carrier", RIFLES], [POWERED] * 2],
}
# These arms do little unless their first units are there together.
ALWAYS_FIELDED = {"resupply": 2, "flak": 2, "medics": 2, "engineers": 1, "artillery": 1}
DELIVERY = {"drop troops": Delivery.DROP, "landings": Delivery.INTERFACE}

GUNS = [
    (Gun(kind, size, mount, barrels),)
    for kind in GunType
    for size in (1, 2, 3, 4)
    for mount in (Mount.TURRET, Mount.FIXED)
    for barrels in (1, 2)
]
VARIATIONS = {
    Team: {"troops": list(Troops), "speciality": list(Speciality), "iavrs": [False]},
    Vehicle: {
        "guns": GUNS,
        "armour": [0, 1, 2],
        "coating": list(Coating),
        "stealth": [1, 2],
        "mobility": [each for each in Mobility if each is not Mobility.AEROSPACE],
        **{system: list(Grade) for system in ("fire_control", "ecm", "pds", "cbr")},
        **{fit: [True] for fit in ("lad", "apfc", "amphibious", "open_top", "backup_systems")},
    },
}


@cache
def appraised(design):
    return WORKSHOP.appraise(write_spec(design))


def varied(chance, design):
    """The design with one thing changed, if that leaves it legal."""
    name, values = chance.choice(list(VARIATIONS[type(design)].items()))
    if name == "mobility" and design.mobility is Mobility.AEROSPACE:
        return design
    changed = structs.replace(design, **{name: chance.choice(values)})
    return changed if appraised(changed).legal else design


def random_force(chance, side, arms, designs):
    """A side's units. Their designs are added to `designs`."""
    drawn = [chance.choice(("armour", "infantry")), *chance.choices(arms, k=chance.randint(2, 3))]
    units = [(arm, chance.choice(ARMS[arm])) for arm in drawn]
    core = ARMS[arms[0]][: ALWAYS_FIELDED.get(arms[0], 0)]
    units[1 : 1 + len(core)] = [(arms[0], pattern) for pattern in core]
    return tuple(
        _unit(chance, f"{side}-{letter}", *unit, designs, first=letter == "a")
        for letter, unit in zip("abcd", units, strict=False)
    )


def _unit(chance, key, arm, pattern, designs, *, first):
    # A shuttle's troops must all fit aboard, so they stay as they are.
    variety = 0 if "Troop Shuttle" in pattern else 0.25
    members = [_design(chance, name, arm, variety) for name in pattern]
    name = f"{key.title()} Troop"
    elements = []
    for number, design in enumerate(members, start=1):
        assert appraised(design).legal, (design, appraised(design).problems)
        spec, own = write_spec(design), f"{key}-{number}"
        designs[own] = DesignSetup(name=f"{name} type", points=appraised(design).points, spec=spec)
        harms = WORKSHOP.damages(spec)
        elements.append(
            ElementSetup(
                key=own,
                name=f"{name} {number}",
                design=own,
                damage=(chance.choice(harms),) if harms and chance.random() < 0.1 else (),
                carrier=f"{key}-1" if _rides(chance, members[0], design) else None,
            )
        )
    return UnitSetup(
        key=key,
        name=name,
        elements=tuple(elements),
        quality=chance.choice(list(Quality)),
        leadership=chance.randint(1, 3),
        confidence=chance.choices(list(Confidence), (1, 2, 3, 4, 20))[0],
        command=first and chance.random() < 0.8,
        posting=Posting.TABLE if first or arm == "resupply" else _posting(chance, members),
        munitions=_stock(chance, members),
        out_of_ammunition=chance.random() < 0.07,
        out_of_fuel=chance.random() < 0.07,
        escorted=chance.random() < 0.3,
    )


def _design(chance, name, arm, variety):
    design = DESIGNS[name]
    if chance.random() < variety:
        design = varied(chance, design)
    delivered = structs.replace(design, delivery=DELIVERY.get(arm, design.delivery))
    return delivered if appraised(delivered).legal else design


def _rides(chance, carrier, design):
    """Teams find their own places. A vehicle must be given one."""
    fits = isinstance(design, Vehicle) and design is not carrier
    specs = write_spec(carrier), [write_spec(design)]
    return fits and WORKSHOP.can_carry(*specs) and chance.random() < 0.7


def _posting(chance, members):
    if getattr(members[0], "artillery", None):
        return chance.choices(list(Posting), (5, 5, 2, 1))[0]
    return Posting.RESERVE if chance.random() < 0.1 else Posting.TABLE


def _stock(chance, members):
    vehicles = [each for each in members if isinstance(each, Vehicle)]
    kinds = next(filter(None, map(munitions, vehicles)), ())
    chosen = chance.sample(kinds, min(len(kinds), chance.randint(1, 3)))
    return {kind.value: chance.choice((0, 1, 2, 3, 4, 6)) for kind in chosen}
