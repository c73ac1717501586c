"""What an umpire may switch off: optional rules of design, and technologies."""

from collections.abc import Iterator

from rules.dirtside.design.checks import DesignOptions
from rules.dirtside.design.spec import Design, Team, Vehicle
from rules.dirtside.design.words import DELIVERY_NAMES, capital
from rules.dirtside.equipment import (
    BOATS,
    Artillery,
    Grade,
    Missile,
    Mobility,
    Speciality,
)
from rules.engine.workshop import Limits, Problem, Switch

OPTIONS = (
    Switch("gun_cap", "No gun more than one class larger than its hull"),
    Switch("walkers", "Walkers"),
    Switch("oversize", "Oversize vehicles, of class 6 and 7"),
    Switch("modular", "Modular vehicles"),
)

_BY_GROUP = {
    "Power": {"HMT": "hydromagnetic turbines (HMT)", "FGP": "fusion plants (FGP)"},
    "Mobility": {
        "GEV": "ground-effect vehicles (GEV)",
        "grav": "grav drives",
        "boats": "boats",
        "VTOL": "VTOLs",
        "aerospace": "aerospace craft",
        **{delivery.value: name for delivery, name in DELIVERY_NAMES.items()},
    },
    "Weapons": {
        "HVC": "high velocity cannons (HVC)",
        "HKP": "hyper-kinetic penetrators (HKP)",
        "MDC": "mass drivers (MDC)",
        "HEL": "lasers (HEL)",
        "DFFG": "fusion guns (DFFG)",
        "SLAM": "missile packs (SLAM)",
        "GMS/L": "light guided missiles (GMS/L)",
        "GMS/H": "heavy guided missiles (GMS/H)",
        "heavy artillery": "heavy artillery",
    },
    "Systems": {
        "enhanced": "enhanced systems",
        "superior": "superior systems",
        "PDS": "point defence (PDS)",
        "ADS": "area defence (ADS)",
        "CBR": "counter-battery radar",
        "stealth": "stealth",
        "ablative": "ablative armour",
        "reactive": "reactive armour",
    },
    "Troops": {"powered": "powered infantry", "cybertank": "cybertanks"},
}
_NAMES = {key: name for group in _BY_GROUP.values() for key, name in group.items()}
TECHNOLOGIES = tuple(
    Switch(key, capital(name), title)
    for title, group in _BY_GROUP.items()
    for key, name in group.items()
)

_MOBILITY_KEYS = {
    **{mobility: mobility.value for mobility in Mobility},
    **dict.fromkeys((Mobility.SLOW_GEV, Mobility.FAST_GEV), "GEV"),
    **dict.fromkeys(BOATS, "boats"),
}


def read_options(limits: Limits) -> DesignOptions:
    known = DesignOptions.__struct_fields__
    return DesignOptions(**{key: on for key, on in limits.options.items() if key in known})


def banned_problems(design: Design, limits: Limits) -> tuple[Problem, ...]:
    """One for each banned technology, at the first field that uses it."""
    if not limits.banned:
        return ()
    fields: dict[str, str] = {}
    for field, feature in _team(design) if isinstance(design, Team) else _vehicle(design):
        if feature in limits.banned and feature in _NAMES:
            fields.setdefault(feature, field)
    return tuple(
        Problem("", field, f"The umpire does not allow {_NAMES[key]}.")
        for key, field in fields.items()
    )


def _team(team: Team) -> Iterator[tuple[str, str]]:
    yield "troops", team.troops
    yield "delivery", team.delivery
    if team.speciality is Speciality.GMS:
        yield "speciality", Missile.LIGHT
        yield "guidance", team.guidance


def _vehicle(vehicle: Vehicle) -> Iterator[tuple[str, str]]:
    yield "mobility", _MOBILITY_KEYS[vehicle.mobility]
    # An aircraft pays for an FGP to stand for its engines, without needing fusion.
    if vehicle.mobility not in (Mobility.VTOL, Mobility.AEROSPACE):
        yield "power", vehicle.power
    for field in ("coating", "delivery", "fire_control", "ecm"):
        yield field, getattr(vehicle, field)
    for field in ("pds", "ads", "cbr"):
        if (grade := getattr(vehicle, field)) is not Grade.NONE:
            yield from ((field, field.upper()), (field, grade))
    for place, gun in enumerate(vehicle.guns, start=1):
        yield f"gun{place}", gun.type
    for place, launcher in enumerate(vehicle.launchers, start=1):
        yield f"launcher{place}", launcher.missile
        yield f"launcher{place}_guidance", launcher.guidance
    if vehicle.artillery in (Artillery.HEAVY, Artillery.HEAVY_ROCKET):
        yield "artillery", "heavy artillery"
    yield from ((field, field) for field in ("stealth", "cybertank") if getattr(vehicle, field))
