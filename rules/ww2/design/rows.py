"""Between a spreadsheet's row and a design of the period."""

import re
from collections import Counter
from functools import partial
from typing import Any

from msgspec.structs import replace

from rules.dirtside.design import row_reader, spellings
from rules.dirtside.design.fittings import entries
from rules.dirtside.design.words import BARREL_NAMES
from rules.sheets.cells import CellError, Vocabulary, quoted, squash, whole_number
from rules.sheets.table import Column, Row
from rules.ww2.design.aircraft import bomb_load
from rules.ww2.design.checks import tidied, towed_piece
from rules.ww2.design.designer import CANNONS
from rules.ww2.design.words import weapon_names
from rules.ww2.spec import (
    MOST_BOMBS,
    MOST_CLASS,
    MOST_MOUNTS,
    MOST_ROOM,
    Aircraft,
    Blueprint,
    Bomb,
    Calibre,
    Cannon,
    Drive,
    Machine,
    MachineGun,
    Mounting,
    Nation,
    Role,
    Sights,
    Squad,
    Trade,
)

WWII, KOREA, FUTURE = "WWII", "Korea", "future"
_HELP = {
    "size": "1 to 5",
    "mobility": "towed, fast wheeled, improved tracked…; or an aircraft's role: fighter, bomber…",
    "armour": "3, or front and other faces as 3/2",
    "weapons": "MVC/3 + LVC/3 casemate + quad HMG + 2 x MMG",
    "mount": "turret, casemate or sponson, for each gun that does not name its own",
    "firecon": "poor, very basic or basic",
    "equipment": "spaced + open top + 12 troop room + 2 Panzerfausts + 2 turrets + 4 light bombs",
    "team": "For infantry only: rifle, SMG, half, company HQ, observer, MMG, bazooka…",
}
COLUMNS = (
    Column("era", ("war", "period"), help="WWII, Korea, or future for a Dirtside II design"),
    Column("nation", ("nationality", "country"), help="US, British, German, Russian…"),
    *(
        Column(
            each.key,
            (*each.aliases, *["sights"] * (each.key == "firecon")),
            help=_HELP.get(each.key, each.help if each.key == "stealth" else "Future designs only"),
        )
        for each in row_reader.COLUMNS
    ),
)

_ERAS = Vocabulary(
    "an era",
    {
        WWII: [WWII, "WW2", "World War II", "World War 2"],
        KOREA: [KOREA, "Korean", "Korean War"],
        FUTURE: [FUTURE, "Dirtside", "Dirtside II", "science fiction", "SF"],
    },
)
_ALIASES: dict[str, tuple[str, ...]] = {
    Nation.US: ("USA", "American"),
    Nation.BRITISH: ("UK", "Britain"),
    Nation.GERMAN: ("Germany",),
    Nation.RUSSIAN: ("Russia", "Soviet", "USSR"),
    Nation.JAPANESE: ("Japan",),
    Nation.NORTH_KOREAN: ("North Korea",),
    Drive.CROSS_COUNTRY: ("very slow X-country", "very slow cross-country"),
    Drive.VERY_SLOW_TRACKED: ("very slow track",),
    Drive.SLOW_TRACKED: ("slow track",),
    Drive.IMPROVED_TRACKED: ("improved track", "moderate track", "moderate tracked"),
    Drive.FAST_TRACKED: ("fast track",),
    Role.SPOTTER: ("observation",),
    Role.FIGHTER: ("fighter-bomber",),
    Role.TRANSPORT: ("cargo",),
    Mounting.TURRET: ("tur",),
    Mounting.CASEMATE: ("cas", "frt", "fixed", "hull"),
    Trade.GARAND: ("Garand",),
    Trade.COMPANY_HQ: ("command",),
    Trade.OBSERVER: ("FO",),
    Trade.BAZOOKA: ("Panzerschreck",),
}
_NATIONS = Vocabulary("a nation", {each: [each, *_ALIASES.get(each, ())] for each in Nation})
_DRIVES: Vocabulary[Drive | Role] = Vocabulary(
    "a type of mobility, or an aircraft's role",
    {each: [each, *_ALIASES.get(each, ())] for each in (*Drive, *Role) if each is not Drive.FLIGHT},
)
_MOUNTS = Vocabulary("a mount", {each: [each, *_ALIASES.get(each, ())] for each in Mounting})
_TRADES = Vocabulary("a kind of squad", {each: [each, *_ALIASES.get(each, ())] for each in Trade})
_SIGHTS = Vocabulary("a grade of sights", {each: [each] for each in Sights})
_WEAPONS: Vocabulary[Cannon | MachineGun] = Vocabulary(
    "a weapon of the period",
    {
        **{gun: [name] for name, gun in CANNONS.items()},
        MachineGun(Calibre.LMG): ["LMG"],
        MachineGun(Calibre.MMG): ["MMG", "APSW"],
        MachineGun(Calibre.HMG): ["HMG", "HAPSW"],
    },
)
_FLAGS = (
    "spaced",
    "open_top",
    "amphibious",
    "anti_aircraft",
    "indirect",
    "command",
    "conscripts",
    "paratroops",
)
_BOMBS = {f"{bomb}_bombs": bomb for bomb in Bomb}
_OF_AIRCRAFT = {"turrets": MOST_MOUNTS} | dict.fromkeys(_BOMBS, MOST_BOMBS)
_COUNTS = {"troop_room": MOST_ROOM, "cargo": MOST_CLASS, "panzerfausts": MOST_CLASS} | _OF_AIRCRAFT
_FITTINGS = Vocabulary(
    "equipment of the period",
    {name: [name.replace("_", " ")] for name in (*_FLAGS, *_COUNTS)}
    | {name: [name.replace("_", " "), name.replace("_", " ")[:-1]] for name in _OF_AIRCRAFT}
    | {
        "panzerfausts": ["Panzerfausts", "Panzerfaust"],
        "anti_aircraft": ["anti-aircraft", "AA", "DP"],
    },
)
_BARRELS = {name: count for count, name in BARREL_NAMES.items()}
_COUNTED = re.compile(r"(?i)(?:(\d+)(?!\d|-barrel)\s*[x×]?\s*)?(.*)", re.DOTALL)
_MULTIPLE = re.compile(rf"(?i)(?:({'|'.join(_BARRELS)})|(\d+)-barrel)?\s*(.*)", re.DOTALL)
_level = partial(whole_number, low=0, high=MOST_CLASS)


def is_future(row: Row) -> bool:
    """With no era, a row with a power plant or Dirtside's troops is Dirtside's."""
    if row.has("era"):
        return _ERAS.find(row.text("era")) == FUTURE
    troops = spellings.TROOPS.find(row.text("team").partition(" ")[0])
    return bool(row.text("power") and not row.has("nation")) or troops is not None


def read_row(row: Row) -> Blueprint | None:
    korea = row.read("era", _ERAS.read, WWII) == KOREA
    nation = row.read("nation", _NATIONS.read, Nation.OTHER)
    _refuse(row, ("ecm", "pds", "modules"), "Only future designs have this.")
    blueprint = _squad(row) if row.has("team") else _machine(row)
    return None if row.faults else tidied(replace(blueprint, nation=nation, korea=korea))


def _refuse(row: Row, columns: tuple[str, ...], why: str) -> None:
    for column in columns:
        if row.has(column) and row.text(column) != "0":
            row.fault(column, f"{why} Empty this cell.")


def _squad(row: Row) -> Squad:
    _refuse(row, ("size", "armour", "weapons", "firecon", "stealth"), "Infantry has none.")
    fittings = row.read("equipment", _fittings, dict[str, Any]())
    if fittings.keys() - {"panzerfausts", "conscripts", "paratroops"}:
        row.fault("equipment", "For a squad this lists Panzerfausts, conscripts or paratroops.")
    return Squad(
        row.require("team", _trade, Trade.RIFLE),
        fittings.get("panzerfausts", 0),
        conscripts="conscripts" in fittings,
        delivery="drop" if "paratroops" in fittings else "ground",
    )


def _trade(text: str) -> Trade:
    return _TRADES.read(" ".join(w for w in text.split() if squash(w) not in ("squad", "team")))


def _machine(row: Row) -> Machine:
    unread: Drive | Role = Drive.SLOW_TRACKED
    drive = row.require("mobility", _DRIVES.read, unread)
    mount = row.read("mount", _MOUNTS.read, Mounting.TURRET)
    weapons = row.read("weapons", partial(_weapons, mount), list[Cannon | MachineGun]())
    guns = tuple(each for each in weapons if isinstance(each, Cannon))
    fittings = row.read("equipment", _fittings, dict[str, Any]())
    for name in ("panzerfausts", "paratroops"):
        if fittings.pop(name, 0):
            row.fault("equipment", f"Only infantry, which needs the team column, can have {name}.")
    if isinstance(drive, Role):
        return _aircraft(row, drive, weapons, fittings)
    for name in _OF_AIRCRAFT:
        if fittings.pop(name, 0):
            message = f"Only an aircraft can have {_FITTINGS.name(name)}. Give a role as mobility."
            row.fault("equipment", message)
    # A towed piece may leave out what its weapon settles.
    settled = drive is Drive.TOWED and bool(guns)
    usual = towed_piece(guns[0]) if settled else Machine(1, drive)
    size = (row.read if settled else row.require)("size", _size, usual.size)
    sights = (row.require if guns and not settled else row.read)(
        "firecon", _SIGHTS.read, usual.sights
    )
    return Machine(
        size,
        drive,
        *row.read("armour", _armour, (usual.armour, usual.side_armour)),
        stealth=row.read("stealth", _level, 0),
        guns=guns,
        sights=sights,
        machine_guns=tuple(each for each in weapons if isinstance(each, MachineGun)),
        **fittings,
    )


def _aircraft(
    row: Row, role: Role, weapons: list[Cannon | MachineGun], fittings: dict[str, Any]
) -> Aircraft:
    """Like weapons are one battery, however they are listed."""
    _refuse(row, ("stealth",), "An aircraft has none.")
    if fittings.keys() - {*_OF_AIRCRAFT, "troop_room", "conscripts"}:
        row.fault("equipment", "For an aircraft this lists bombs, turrets or troop room.")
    barrels: Counter[Cannon | MachineGun] = Counter()
    for weapon in weapons:
        barrels[replace(weapon, barrels=1)] += weapon.barrels
    if max(barrels.values(), default=0) > MOST_CLASS:
        row.fault("weapons", f"An aircraft has {MOST_CLASS} of one weapon at most.")
    mounts = [replace(weapon, barrels=count) for weapon, count in barrels.items()]
    return Aircraft(
        row.require("size", _size, 1),
        armour=row.read("armour", _armour, (0, 0))[0],
        guns=tuple(each for each in mounts if isinstance(each, Cannon)),
        machine_guns=tuple(each for each in mounts if isinstance(each, MachineGun)),
        troop_room=fittings.get("troop_room", 0),
        conscripts="conscripts" in fittings,
        role=role,
        turrets=fittings.get("turrets", 0),
        bombs=bomb_load({bomb: fittings.get(name, 0) for name, bomb in _BOMBS.items()}),
    )


def _size(text: str) -> int:
    return spellings.SIZES.find(text) or whole_number(text, 1, MOST_CLASS)


def _armour(text: str) -> tuple[int, int]:
    front, slash, others = text.partition("/")
    return _level(front), _level(others) if slash else max(_level(front) - 1, 0)


def _counted(entry: str, most: int) -> tuple[int, str]:
    found = _COUNTED.fullmatch(entry)
    assert found
    return whole_number(found[1] or "1", 1, most), found[2]


def _weapons(mount: Mounting, text: str) -> list[Cannon | MachineGun]:
    weapons: list[Cannon | MachineGun] = []
    for entry in entries(text):
        count, name = _counted(entry, MOST_MOUNTS)
        weapon = _weapon(name, mount)
        weapons += [weapon] * count
        if sum(type(each) is type(weapon) for each in weapons) > MOST_MOUNTS:
            raise CellError(f"A design lists {MOST_MOUNTS} of a kind at most.")
    return weapons


def _weapon(text: str, usual: Mounting) -> Cannon | MachineGun:
    found = _MULTIPLE.fullmatch(text)
    assert found
    barrels = _BARRELS.get(squash(found[1] or "")) or whole_number(found[2] or "1", 1, MOST_CLASS)
    name, _, last = found[3].rpartition(" ")
    mount = _MOUNTS.find(last) if name else None
    weapon = replace(_WEAPONS.read(name if mount else found[3]), barrels=barrels)
    return replace(weapon, mount=mount or usual) if isinstance(weapon, Cannon) else weapon


def _fittings(text: str) -> dict[str, Any]:
    fittings: dict[str, Any] = {}
    for entry in entries(text):
        count, words = _counted(entry, MOST_ROOM)
        name = _FITTINGS.read(words)
        if name in fittings or count > _COUNTS.get(name, 1):
            raise CellError(f"{quoted(entry)} is more than one design can have.")
        fittings[name] = count if name in _COUNTS else True
    return fittings


def write_row(blueprint: Blueprint) -> dict[str, str | int]:
    fitted = {name: value for name in (*_FLAGS, *_COUNTS) if (value := getattr(blueprint, name, 0))}
    if isinstance(blueprint, Aircraft):
        fitted |= {f"{bomb}_bombs": count for bomb, count in Counter(blueprint.bombs).items()}
    kit = (f"{value} " * (name in _COUNTS) + _FITTINGS.name(name) for name, value in fitted.items())
    cells: dict[str, str | int] = {
        "era": KOREA if blueprint.korea else WWII,
        "nation": blueprint.nation.value,
        "equipment": " + ".join(kit),
    }
    if isinstance(blueprint, Squad):
        return cells | {"team": blueprint.trade.value}
    if isinstance(blueprint, Aircraft):
        return cells | {
            "size": blueprint.size,
            "mobility": blueprint.role.value,
            "armour": blueprint.armour,
            "weapons": " + ".join(weapon_names(blueprint)),
        }
    # A spreadsheet program takes a typed 3/2 for a date, so the usual faces go unsaid.
    usual = blueprint.side_armour == max(blueprint.armour - 1, 0)
    return cells | {
        "size": blueprint.size,
        "mobility": blueprint.drive.value,
        "armour": blueprint.armour if usual else f"{blueprint.armour}/{blueprint.side_armour}",
        "weapons": " + ".join(weapon_names(blueprint)),
        "firecon": blueprint.sights.value if blueprint.guns else "",
        "stealth": blueprint.stealth,
    }
