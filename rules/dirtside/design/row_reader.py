"""From a spreadsheet's row to a design."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from rules.dirtside.design import spellings
from rules.dirtside.design.chassis import ambulance, default_mount, tidied, towed_gun
from rules.dirtside.design.fittings import FITTINGS, Fitting, Item, entries, read_item
from rules.dirtside.design.phrases import plainly
from rules.dirtside.design.spec import (
    MOST_CLASS,
    MOST_COUNT,
    MOST_PARTS,
    Design,
    Module,
    Team,
    Vehicle,
)
from rules.dirtside.equipment import (
    Coating,
    Grade,
    Missile,
    Mobility,
    Power,
    Speciality,
    Troops,
)
from rules.sheets.cells import CellError, quoted, squash, whole_number
from rules.sheets.table import Column, Row

COLUMNS = (
    Column("size", ("size class", "class", "hull size"), help="1 to 5, or 6 and 7 for oversize"),
    Column(
        "mobility",
        ("mobility type", "movement", "drive"),
        help="fast tracked, hi-mob wheeled, slow GEV, grav, VTOL, combat walker, boat, static…",
    ),
    Column("power", ("power plant", "engine", "plant"), help="CFE, HMT or FGP"),
    Column(
        "armour",
        ("armor", "armour rating", "armor rating", "armour value", "armor value"),
        help="3; or 3A for ablative, 3R for reactive",
    ),
    Column(
        "weapons",
        ("weapon", "armament", "guns"),
        help="twin HKP/3 + RFAC/1 + GMS/H enhanced + medium artillery + 1 extra APSW",
    ),
    Column(
        "mount",
        ("mounts", "mounting"),
        help="turret, restricted or fixed, for each gun that does not name its own",
    ),
    Column("firecon", ("fire control", "FC", "FCS"), help="none, basic, enhanced or superior"),
    Column("ecm", help="none, basic, enhanced or superior"),
    Column("pds", ("point defence", "point defense"), help="none, basic, enhanced or superior"),
    Column("stealth", ("stealth level", "stealth levels"), help="0, 1, 2…"),
    Column(
        "equipment",
        ("other equipment", "systems", "other systems", "extras", "kit"),
        help="APFC + 2 infantry + amphibious + ADS enhanced + backup systems + 3 DFO",
    ),
    Column(
        "team",
        ("troops", "infantry team", "team type"),
        help="For infantry only: militia rifle, line APSW, powered GMS…",
    ),
    Column(
        "modules",
        help="For modular vehicles only, as size/armour: 2 hull 5/7 + 4 tread 4/5",
    ),
)

_LISTS = ("guns", "launchers", "carried_vehicles")
_COUNTS = ("apsws", "extra_apsws", "dfo_loads", "infantry", "powered_infantry", "cargo")
_GRADE_COLUMNS = {"firecon": "fire_control", "ecm": "ecm", "pds": "pds"}
_VEHICLE_COLUMNS = ("size", "power", "armour", "firecon", "ecm", "pds", "stealth", "modules")
_ON_FOOT = frozenset({"", "foot", "onfoot", "infantry", "leg"})
_ARMOUR = re.compile(r"([\d.,]+)[\s/(-]*([^\W\d_]*)\)?")
_FACES = re.compile(r"(?i)(\d[ar]?) ?/ ?(\d[ar]?)(?: ?/ ?(\d[ar]?))?")  # front/side/rear
_MODULE = re.compile(r"(?:(\d+)\s*[x×]?\s*)?(hull|tread)s?\W*(\d+)\s*/\s*(\d+)", re.IGNORECASE)


def read_design(row: Row) -> Design | None:
    row = Row(row.number, plainly(row.cells), row.faults)
    design = _team(row) if row.has("team") else _vehicle(row)
    return None if design is None or row.faults else tidied(design)


def _items(row: Row) -> Iterator[tuple[str, str, Item]]:
    for column in ("weapons", "equipment"):
        for text in entries(row.text(column)):
            try:
                yield column, text, read_item(text)
            except CellError as error:
                row.fault(column, str(error))


def _vehicle(row: Row) -> Vehicle | None:
    parts = _fittings(row)
    if squash(row.text("mobility")) == "towed":
        parts["towed"] = True
    if modules := row.read("modules", _modules, ()):
        parts |= {"modules": modules, "size": modules[0].size}
    elif parts.get("towed") and "artillery" in parts:
        parts = _hull_of(towed_gun(parts["artillery"])) | parts
    elif parts.get("ambulance"):
        mobility = spellings.MOBILITIES.find(row.text("mobility")) or Mobility.STATIC
        parts = _hull_of(ambulance(mobility)) | {"mobility": None} | parts
    # What a special chassis settles may be left out.
    for column, parse, stand_in in (
        ("size", _size, 1),
        ("mobility", _mobility, Mobility.STATIC),
        ("power", spellings.POWER_PLANTS.read, Power.NONE),
    ):
        unpowered = column == "power" and parts["mobility"] is Mobility.STATIC
        if row.has(column) or (parts.get(column) is None and not unpowered):
            parts[column] = row.require(column, parse, stand_in)
        parts.setdefault(column, stand_in)
    _read_armour(row, parts)
    _read_systems(row, parts)
    _mount_guns(row, parts)
    return None if row.faults else Vehicle(**parts)


def _hull_of(vehicle: Vehicle) -> dict[str, Any]:
    return {name: getattr(vehicle, name) for name in ("size", "mobility", "power", "armour")}


def _fittings(row: Row) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    for column, text, item in _items(row):
        attribute = item.attribute
        if attribute in _LISTS:
            value = item if attribute == "guns" else item.value
            parts[attribute] = parts.get(attribute, ()) + (value,) * item.times
            if len(parts[attribute]) > MOST_PARTS:
                row.fault(column, f"A design lists {MOST_PARTS} of a kind at most.")
                break
        elif attribute in _COUNTS:
            parts[attribute] = parts.get(attribute, 0) + item.times
            if parts[attribute] > MOST_COUNT:
                row.fault(column, f"{quoted(text)} makes more than {MOST_COUNT} in all.")
        elif attribute == "fire_controls":
            parts[attribute] = item.times
        elif attribute not in Vehicle.__struct_fields__:
            row.fault(column, f"{quoted(text)} is for infantry, which needs the team column.")
        elif attribute in parts:
            row.fault(column, f"{quoted(text)} is a second of its kind, and a design has one.")
        else:
            parts[attribute] = item.value
    # As in the book's lists, the first APSW named is the free one.
    if apsws := parts.pop("apsws", 0):
        parts["extra_apsws"] = parts.get("extra_apsws", 0) + apsws - 1
    return parts


def _read_armour(row: Row, parts: dict[str, Any]) -> None:
    if rating := row.read("armour", _armour, None):
        parts["armour"] = rating[0]
        _settle(row, "armour", parts, "coating", rating[1], Coating.NONE)


def _read_systems(row: Row, parts: dict[str, Any]) -> None:
    for column, attribute in _GRADE_COLUMNS.items():
        grade = row.read(column, spellings.GRADES.read, Grade.NONE)
        _settle(row, column, parts, attribute, grade, Grade.NONE)
    _settle(row, "stealth", parts, "stealth", row.read("stealth", _level, 0), 0)


def _settle(
    row: Row, column: str, parts: dict[str, Any], attribute: str, value: object, blank: object
) -> None:
    """Take a column's value, which the equipment list may also have given."""
    if value != blank and parts.setdefault(attribute, value) != value:
        row.fault(column, f"This says {value}, but the equipment says {parts[attribute]}.")


def _mount_guns(row: Row, parts: dict[str, Any]) -> None:
    mount = row.read("mount", spellings.MOUNTS.read, None)
    parts["guns"] = tuple(
        replace(
            item.value, mount=item.mount or mount or default_mount(parts["mobility"], item.value)
        )
        for item in parts.get("guns", ())
    )


@lru_cache(maxsize=256)
def _size(text: str) -> int:
    return spellings.SIZES.find(text) or whole_number(text, 1, MOST_CLASS)


def _mobility(text: str) -> Mobility:
    if choices := spellings.VAGUE_MOBILITIES.get(squash(text)):
        names = " or ".join(map(spellings.MOBILITIES.name, choices))
        raise CellError(f"{quoted(text)} could be {names}. Say which.")
    return spellings.MOBILITIES.read(text)


def _level(text: str) -> int:
    return whole_number(text, 0, MOST_CLASS)


@lru_cache(maxsize=256)
def _armour(text: str) -> tuple[int, Coating]:
    if faces := _FACES.fullmatch(text):
        rating, coating = _rating(faces[1])
        if {_rating(face)[0] for face in faces.groups()[1:] if face} != {max(0, rating - 1)}:
            raise CellError(f"In {quoted(text)}: the other faces are 1 less than the front.")
        return rating, coating
    return _rating(text)


def _rating(text: str) -> tuple[int, Coating]:
    found = _ARMOUR.fullmatch(text)
    coating = found and (spellings.COATINGS.find(found[2]) if found[2] else Coating.NONE)
    if found and squash(found[2]) in ("ar", "ra"):
        raise CellError("Armour is ablative or reactive, never both (DS-3.4).")
    if not found or not coating:
        raise CellError(f"{quoted(text)} is not an armour rating, such as 3, 3A or 3R.")
    return _level(found[1]), coating


def _modules(text: str) -> tuple[Module, ...]:
    modules: list[Module] = []
    for entry in entries(text):
        if not (found := _MODULE.fullmatch(entry)):
            raise CellError(
                f'{quoted(entry)} is not a module, such as "hull 5/7" or "4 tread 4/5".'
            )
        module = Module(_size(found[3]), _level(found[4]), tread=found[2].lower() == "tread")
        modules += [module] * whole_number(found[1] or "1", 1, MOST_PARTS)
        if len(modules) > MOST_PARTS:
            raise CellError(f"A design has {MOST_PARTS} modules at most.")
    return tuple(modules)


def _team(row: Row) -> Team:
    team = row.require("team", _team_type, Team(Troops.LINE))
    for column in _VEHICLE_COLUMNS:
        if row.has(column) and row.text(column) != "0":
            row.fault(column, "Infantry has none. Empty this cell, or the team cell for a vehicle.")
    if FITTINGS.find(row.text("mobility")) == Fitting("cavalry"):
        team = replace(team, cavalry=True)
    elif row.has("mobility") and squash(row.text("mobility")) not in _ON_FOOT:
        row.fault("mobility", 'Infantry goes on "foot" or as "cavalry".')
    for column, text, item in _items(row):
        if item.attribute in ("cavalry", "iavrs", "delivery"):
            team = replace(team, **{item.attribute: item.value})
        elif item.attribute == "launchers" and item.value.missile is Missile.HEAVY:
            row.fault(column, "Infantry carry only the GMS/L (DS-3.2).")
        elif (item.attribute, item.times, team.speciality) == ("launchers", 1, Speciality.GMS):
            team = replace(team, guidance=item.value.guidance)
        else:
            row.fault(column, f"A {team.speciality} team cannot carry {quoted(text)}.")
    return team


def _team_type(text: str) -> Team:
    words = [word for word in text.split() if squash(word) not in ("team", "infantry", "troops")]
    troops = spellings.TROOPS.read(words.pop(0) if words else text)
    guidance = spellings.GRADES.find(words[-1]) if words else None
    speciality = spellings.SPECIALITIES.read(" ".join(words[:-1] if guidance else words))
    return Team(troops, speciality, guidance or Grade.BASIC)
