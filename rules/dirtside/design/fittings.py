"""The lists in a spreadsheet's weapons and equipment cells, such as `twin HKP/3 + 2 infantry`."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from itertools import filterfalse
from typing import Any, NamedTuple

from rules.dirtside.design.spec import MOST_CLASS, MOST_COUNT, Delivery, Gun, Launcher
from rules.dirtside.design.spellings import GRADES, MOUNTS
from rules.dirtside.design.words import BARREL_NAMES
from rules.dirtside.equipment import Artillery, Coating, Duty, Grade, GunType, Missile, Mount
from rules.sheets.cells import CellError, Vocabulary, means_nothing, quoted, whole_number


class Form(Enum):
    """What is written with a fitting's name."""

    PLAIN = auto()  # nothing
    COUNT = auto()  # how many
    LEVEL = auto()  # a class or a level
    GRADED = auto()
    GUN = auto()
    LAUNCHER = auto()


class Fitting(NamedTuple):
    attribute: str  # of the design
    form: Form = Form.PLAIN
    value: Any = True


class Item(NamedTuple):
    """One entry of a list: a value for an attribute of the design, so many times."""

    attribute: str
    value: Any
    times: int = 1
    mount: Mount | None = None  # a gun's own, if it names one


_SHORT_WEIGHTS = {Artillery.LIGHT: "lt", Artillery.MEDIUM: "med", Artillery.HEAVY: "hvy"}


def _artillery(piece: Artillery, *others: str) -> tuple[Fitting, list[str]]:
    weights = (piece, _SHORT_WEIGHTS.get(piece, piece))
    names = [f"{weight} {noun}" for weight in weights for noun in ("artillery", "arty")]
    names += [f"artillery {piece}", *others, *(f"{other} ({piece} artillery)" for other in others)]
    return Fitting("artillery", value=piece), names


FITTINGS = Vocabulary[Fitting](
    "a known weapon or piece of equipment",
    {
        **{Fitting("guns", Form.GUN, gun): [gun.value] for gun in GunType},
        Fitting("launchers", Form.LAUNCHER, Missile.LIGHT): ["GMS/L", "GMS light", "light GMS"],
        Fitting("launchers", Form.LAUNCHER, Missile.HEAVY): ["GMS/H", "GMS heavy", "heavy GMS"],
        **dict(
            [
                _artillery(Artillery.LIGHT, "mortar", "RAM mortar"),
                _artillery(Artillery.MEDIUM, "howitzer", "RAM howitzer"),
                _artillery(Artillery.HEAVY),
                _artillery(Artillery.HEAVY_ROCKET, "heavy rocket", "heavy artillery rocket", "HAR"),
            ]
        ),
        Fitting("apsws", Form.COUNT): ["APSW", "APSWs"],
        Fitting("extra_apsws", Form.COUNT): ["extra APSW", "extra APSWs", "additional APSW"],
        Fitting("dfo_loads", Form.COUNT): [
            "DFO", "DFOs", "DFO load", "DFO loads", "DFO pod", "DFO pods", "ordnance load",
            "ordnance loads", "ordnance loads (DFO pods)",
        ],
        Fitting("fire_controls", Form.COUNT): ["fire controls", "firecons"],
        Fitting("infantry", Form.COUNT): [
            "infantry", "inf", "team", "teams", "infantry team", "infantry teams", "line infantry",
        ],
        Fitting("powered_infantry", Form.COUNT): [
            "powered infantry", "powered", "powered team", "powered teams", "power infantry",
            "PA", "PA team", "PA teams",
        ],
        Fitting("cargo", Form.COUNT): ["cargo", "cargo load", "cargo loads", "load", "loads"],
        Fitting("carried_vehicles", Form.LEVEL): ["vehicle", "vehicles", "carried vehicle"],
        Fitting("bridge", Form.LEVEL): ["bridge", "bridgelayer"],
        Fitting("stealth", Form.LEVEL): ["stealth"],
        Fitting("ads", Form.GRADED): ["ADS", "area defence", "area defense"],
        Fitting("cbr", Form.GRADED): ["CBR", "counter-battery radar"],
        Fitting("pds", Form.GRADED): ["PDS", "point defence", "point defense"],
        Fitting("ecm", Form.GRADED): ["ECM"],
        Fitting("fire_control", Form.GRADED): ["firecon", "fire control"],
        Fitting("lad"): ["LAD", "local air defence", "local air defense"],
        Fitting("apfc"): ["APFC", "APFCs", "APFC belt"],
        Fitting("backup_systems"): ["backup systems", "backup", "backups", "backup system"],
        Fitting("amphibious"): ["amphibious", "amphib", "amph"],
        Fitting("open_top"): ["open top", "open-topped"],
        Fitting("cybertank"): ["cybertank"],
        Fitting("towed"): ["towed"],
        Fitting("observer"): ["observer", "artillery observer"],
        Fitting("command_centre"): ["command centre", "command center", "command"],
        Fitting("engineering"): ["engineering", "engineering package", "general engineering"],
        Fitting("recovery"): ["recovery", "repair", "repair/recovery", "recovery package"],
        Fitting("minelayer"): ["minelayer"],
        Fitting("ambulance"): ["ambulance", "casevac"],
        Fitting("medical_post"): ["medical post", "aid post"],
        Fitting("cavalry"): ["cavalry", "mounted"],
        Fitting("iavrs"): ["IAVRs", "IAVR"],
        Fitting("iavrs", value=False): ["no IAVRs", "no IAVR"],
        Fitting("delivery", value=Delivery.INTERFACE): ["interface", "interface landing"],
        Fitting("delivery", value=Delivery.DROP): ["drop", "drop troops"],
        **{
            Fitting("coating", value=coating): [f"{coating} armour", f"{coating} armor", coating]
            for coating in (Coating.ABLATIVE, Coating.REACTIVE)
        },
        **{Fitting("duty", value=duty): [duty.value] for duty in Duty},
    },
)  # fmt: skip

_SEPARATOR = re.compile(
    r"[+;&\n]|,(?![^(]{0,40}\))|\band\b|\bwith(?= \S{1,10} fire ?con)", re.IGNORECASE
)
_TIMES = re.compile(r"^\s*(\d+)\s*[x×*]|(?:[×*]|(?<![a-z])x)\s*(\d+)\s*$")
_TOKEN = re.compile(r"\d+(?:\.\d+)?|^\s*-\d+|[^\W\d_]+")
_MULTIPLES = {name: barrels for barrels, name in BARREL_NAMES.items()} | {"dual": 2}
_FILLER = frozenset({
    "as", "capability", "capacity", "carries", "chin", "class", "external", "for", "guidance", "in",
    "level", "main", "mount", "primary", "secondary", "size", "system", "weapon", "with",
})  # fmt: skip


class _Entry(NamedTuple):
    name: str
    before: list[str]  # the numbers written before the name
    after: list[str]
    grade: Grade | None
    mount: Mount | None


@lru_cache(maxsize=4096)
def entries(cell: str) -> tuple[str, ...]:
    return tuple(filterfalse(means_nothing, map(str.strip, _SEPARATOR.split(cell))))


@lru_cache(maxsize=4096)
def read_item(text: str) -> Item:
    entry = _taken_apart(text)
    fitting = FITTINGS.find(entry.name)
    if fitting is None:
        raise CellError(f"{quoted(text)} is not {FITTINGS.what}. {_advice(entry)}")
    form, name = fitting.form, FITTINGS.name(fitting)
    if entry.grade and form not in (Form.GRADED, Form.LAUNCHER):
        raise CellError(f"In {quoted(text)}: {name} has no grade, so leave out {entry.grade}.")
    numbers = entry.before + entry.after
    level = 0
    if form in (Form.GUN, Form.LEVEL):
        if not numbers:
            raise CellError(f'{quoted(text)} needs its class, as in "{name}/3".')
        level = whole_number(numbers.pop(), 1, MOST_CLASS)
    count = (
        whole_number(numbers.pop(), 0 if form is Form.COUNT else 1, MOST_COUNT) if numbers else 1
    )
    repeats = form in (Form.COUNT, Form.GUN, Form.LAUNCHER) or name == "vehicle"
    if numbers or (count > 1 and not repeats):
        raise CellError(f"{quoted(text)} has a number too many.")
    return _item(fitting, entry, level, count, text)


def _item(fitting: Fitting, entry: _Entry, level: int, count: int, text: str) -> Item:
    match fitting.form:
        case Form.GUN:
            barrels = whole_number(str(count), 1, MOST_CLASS)
            return Item("guns", Gun(fitting.value, level, barrels=barrels), mount=entry.mount)
        case Form.LAUNCHER:
            return Item("launchers", Launcher(fitting.value, entry.grade or Grade.BASIC), count)
        case Form.GRADED:
            if entry.grade is None:
                raise CellError(f"{quoted(text)} needs a grade: basic, enhanced or superior.")
            return Item(fitting.attribute, entry.grade)
        case Form.LEVEL:
            return Item(fitting.attribute, level, count)
        case _:
            return Item(fitting.attribute, fitting.value, count)


def _taken_apart(text: str) -> _Entry:
    text = unicodedata.normalize("NFKC", text).casefold()
    words: list[str] = []
    before: list[str] = []
    after: list[str] = []
    grade = mount = None
    if times := _TIMES.search(text):
        before.append(times[1] or times[2])
        text = text[: times.start()] + text[times.end() :]
    for token in _TOKEN.findall(text):
        if not token.isalpha():
            (after if words else before).append(token)
        elif token in _MULTIPLES:
            before.insert(0, str(_MULTIPLES[token]))
        elif grade is None and (grade := GRADES.find(token)):
            continue
        elif named := MOUNTS.find(token):
            mount = mount or named
        elif token not in _FILLER:
            words.append(token)
    return _Entry(" ".join(words), before, after, grade, mount)


def _advice(entry: _Entry) -> str:
    nearest = FITTINGS.nearest(entry.name)
    if nearest and entry.after and FITTINGS.read(nearest).form is Form.GUN:
        return f'Did you mean "{nearest}/{entry.after[-1][:2]}"?'
    name, _, last_word = entry.name.rpartition(" ")
    if (fitting := FITTINGS.find(name)) and (grade := GRADES.nearest(last_word, 0.7)):
        return f'Did you mean "{FITTINGS.name(fitting)} {grade}"?'
    return FITTINGS.advice(entry.name)
