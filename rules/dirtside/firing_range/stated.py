"""A firer, a target and their circumstances, stated field by field."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from rules.dirtside import weapons
from rules.dirtside.design.spec import Design, Gun, Launcher, Team, Vehicle
from rules.dirtside.design.words import capital
from rules.dirtside.equipment import (
    Artillery,
    Coating,
    Grade,
    Missile,
    Mobility,
    Power,
    Speciality,
    Troops,
)
from rules.dirtside.hit import MODULAR_SIGNATURE
from rules.engine.decisions import Control, Field, Option
from rules.engine.workshop import Entries, SpecError

T = TypeVar("T")

THICKEST_ARMOUR = 7
MOST_BARRELS = 4
_FITTED = (Grade.BASIC, Grade.ENHANCED, Grade.SUPERIOR)
_VEHICLE = "vehicle"


class Asking:
    """Reads each value, and keeps the field that asks for it."""

    def __init__(self, entries: Entries) -> None:
        self._entries = entries
        self.fields: tuple[Field, ...] = ()

    def choice(self, name: str, label: str, choices: Mapping[T, str], usual: T) -> T:
        given = next(iter(self._entries.get(name, ())), "").strip() or str(usual)
        value = next((each for each in choices if str(each).lower() == given.lower()), None)
        if value is None:
            known = ", ".join(map(str, choices))
            raise SpecError(f'{label} cannot be "{given[:40]}". Choose from: {known}.', name)
        options = tuple(Option(str(each), words) for each, words in choices.items())
        self.fields += (Field(Control.CHOICE, name, label, options, default=str(value)),)
        return value

    def one_of(self, name: str, label: str, values: Iterable[T], usual: T) -> T:
        return self.choice(name, label, {each: capital(str(each)) for each in values}, usual)

    def whether(self, name: str, label: str, no: str = "No", yes: str = "Yes") -> bool:
        return self.choice(name, label, {"no": no, "yes": yes}, "no") == "yes"


_ARMAMENT: dict[str, Gun | Missile | Artillery | Team] = {
    **{
        (gun := Gun(kind, size)).name: gun
        for kind, sizes in weapons.RANGE_LIMITS.items()
        for size in sizes
    },
    **{missile.value: missile for missile in Missile},
    **{f"{artillery} artillery": artillery for artillery in Artillery},
    **{f"{troops} rifles": Team(troops, iavrs=False) for troops in Troops},
    "APSW": Team(Troops.LINE, Speciality.APSW),
    "IAVR": Team(Troops.LINE),
}


def stated_firer(ask: Asking) -> tuple[Design, str]:
    """Something that carries the weapon, and the weapon's name in its armoury."""
    name = ask.one_of("weapon", "Weapon", _ARMAMENT, "HKP/3")
    match _ARMAMENT[name]:
        case Gun(kind, size):
            control = ask.one_of("firecon", "Fire control", _FITTED, Grade.ENHANCED)
            barrels = ask.one_of("barrels", "Barrels", range(1, MOST_BARRELS + 1), 1)
            guns = (Gun(kind, size, barrels=barrels),)
            return Vehicle(
                3, Mobility.FAST_TRACKED, Power.HMT, guns=guns, fire_control=control
            ), name
        case Missile() as missile:
            guidance = ask.one_of("guidance", "Guidance", _FITTED, Grade.ENHANCED)
            launchers = (Launcher(missile, guidance),)
            return Vehicle(3, Mobility.FAST_TRACKED, Power.HMT, launchers=launchers), name
        case Artillery() as artillery:
            return Vehicle(3, Mobility.FAST_TRACKED, Power.HMT, artillery=artillery), ""
        case Team() as team:
            return team, name.rpartition(" ")[2]


def stated_target(ask: Asking, *, guns: bool, missiles: bool, iavrs: bool) -> Design:
    """It asks only about what these weapons care for."""
    kinds = {_VEHICLE: "Vehicle", **{t.value: f"{capital(t)} infantry" for t in Troops}}
    if (kind := ask.choice("kind", "Kind", kinds, _VEHICLE)) != _VEHICLE:
        return Team(Troops(kind))
    armour = ask.one_of("armour", "Front armour", range(THICKEST_ARMOUR + 1), 3)
    direct, signatures = guns or missiles or iavrs, range(1, MODULAR_SIGNATURE + 1)
    coating = ask.one_of("coating", "Coating", Coating, Coating.NONE) if direct else Coating.NONE
    return Vehicle(
        ask.one_of("signature", "Signature", signatures, 3) if guns else 3,
        Mobility.FAST_TRACKED,
        Power.HMT,
        armour,
        coating,
        ecm=ask.one_of("ecm", "ECM", Grade, Grade.NONE) if missiles else Grade.NONE,
        pds=ask.one_of("pds", "PDS", Grade, Grade.NONE) if missiles else Grade.NONE,
        apfc=iavrs and ask.whether("apfc", "APFC"),
    )
