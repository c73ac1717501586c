"""From a design to a spreadsheet's row, in the spelling that reads back as the same design."""

from collections.abc import Iterator
from itertools import groupby

from rules.dirtside.design.fittings import FITTINGS, Fitting, Form
from rules.dirtside.design.spec import Design, Team, Vehicle
from rules.dirtside.design.words import armour_name, launcher_name, mount_name
from rules.dirtside.equipment import Coating, Grade, Missile, Speciality

_COUNTED = ("infantry", "powered_infantry", "cargo", "dfo_loads")
_PLAIN = (
    "amphibious",
    "open_top",
    "towed",
    "cybertank",
    "lad",
    "apfc",
    "backup_systems",
    "observer",
    "command_centre",
    "engineering",
    "recovery",
    "minelayer",
    "ambulance",
    "medical_post",
    "duty",
    "delivery",
)


def write_design(design: Design) -> dict[str, str | int]:
    return _team(design) if isinstance(design, Team) else _vehicle(design)


def _team(team: Team) -> dict[str, str | int]:
    armed = team.speciality is Speciality.GMS
    kit = _named(team, "cavalry", "delivery", *([] if team.iavrs else ["iavrs"]))
    return {
        "team": f"{team.troops} {team.speciality}",
        "weapons": f"{Missile.LIGHT} {team.guidance}" if armed else "",
        "equipment": " + ".join(kit),
    }


def _vehicle(vehicle: Vehicle) -> dict[str, str | int]:
    coated = vehicle.coating is not Coating.NONE
    modules = (
        f"{len(list(like))} {'tread' if module.tread else 'hull'} {module.size}/{module.armour}"
        for module, like in groupby(vehicle.modules)
    )
    return {
        "size": vehicle.size,
        "mobility": vehicle.mobility.value,
        "power": vehicle.power.value,
        "armour": armour_name(vehicle.armour, vehicle.coating) if coated else vehicle.armour,
        "weapons": " + ".join(_weapons(vehicle)),
        "mount": vehicle.guns[0].mount.value if vehicle.guns else "",
        "firecon": vehicle.fire_control.value,
        "ecm": vehicle.ecm.value,
        "pds": vehicle.pds.value,
        "stealth": vehicle.stealth,
        "equipment": " + ".join(_equipment(vehicle)),
        "modules": " + ".join(modules),
    }


def _weapons(vehicle: Vehicle) -> Iterator[str]:
    for gun in vehicle.guns:
        yield mount_name(gun) + ("" if gun.mount is vehicle.guns[0].mount else f" {gun.mount}")
    for launcher, like in groupby(vehicle.launchers):
        count = len(list(like))
        yield (f"{count} x " if count > 1 else "") + launcher_name(launcher)
    yield from _named(vehicle, "artillery")
    if vehicle.extra_apsws:
        yield f"{vehicle.extra_apsws} extra APSW"


def _equipment(vehicle: Vehicle) -> Iterator[str]:
    for name, grade in (("ADS", vehicle.ads), ("CBR", vehicle.cbr)):
        if grade is not Grade.NONE:
            yield f"{name} {grade}"
    yield from _named(vehicle, *_PLAIN)
    for attribute in _COUNTED:
        if count := getattr(vehicle, attribute):
            yield f"{count} {FITTINGS.name(Fitting(attribute, Form.COUNT))}"
    yield from (f"class {size} vehicle" for size in vehicle.carried_vehicles)
    if vehicle.bridge:
        yield f"class {vehicle.bridge} bridge"
    if vehicle.fire_controls > 1:
        yield f"{vehicle.fire_controls} fire controls"


def _named(design: Design, *attributes: str) -> Iterator[str]:
    """The name of each of these attributes' values, where it has one."""
    for attribute in attributes:
        if (fitting := Fitting(attribute, value=getattr(design, attribute))) in FITTINGS:
            yield FITTINGS.name(fitting)
