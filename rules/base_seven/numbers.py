"""The book's target numbers and the damage track. Battles and exact odds both use them."""

from collections.abc import Iterable
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rules.base_seven.design import AntiVehicle, Design
from rules.engine.troops import Confidence, Quality

BASE_SEVEN, CLOSE_COMBAT, MORALE, SAVE = 7, 5, 5, 11
COVERS = {
    0: "in the open",
    1: "scrub, grass or a hedge",
    2: "bocage, a low wall or light woods",
    3: "sandbags or a high wall",
    4: "a town or heavy woods",
    5: "a reinforced building",
    6: "a hull-down pit",
}
SANDBAGS = 3

TRAINING = {Quality.GREEN: 1, Quality.REGULAR: 0, Quality.VETERAN: -1}
_ANTI_VEHICLE = {AntiVehicle.GOOD: 1, AntiVehicle.STANDARD: 0, AntiVehicle.POOR: -1}


class Weapon(StrEnum):
    HEAVY = "Heavy Weapon"
    FIREFIGHT = "Firefight"


class Ranges(NamedTuple):
    """In centimetres. Short range is under `short`; the other two limits are inclusive."""

    short: int
    normal: int
    long: int
    penalty: int  # at long range

    def band(self, distance: float) -> tuple[str, int] | None:
        if distance < self.short:
            return "short", -2
        if distance <= self.normal:
            return "normal", 0
        return ("long", self.penalty) if distance <= self.long else None

    def in_words(self) -> dict[str, int]:
        """Each band, with a distance that lies in it."""
        return {
            f"under {self.short} cm": 0,
            f"to {self.normal} cm": self.normal,
            f"to {self.long} cm": self.long,
        }


class Number(Struct, frozen=True, array_like=True):
    """A target number, and how it was reached."""

    needs: int
    reasons: tuple[str, ...] = ()

    def met_by(self, score: int) -> bool:
        return score > 1 and score >= self.needs

    @property
    def chance(self) -> Fraction:
        return Fraction(sum(map(self.met_by, range(1, 11))), 10)

    def __str__(self) -> str:
        return f"{max(self.needs, 2)}+"


class Health(Struct, frozen=True, omit_defaults=True):
    capacity: int = 0
    ablative: bool = False  # its ablative armour is still whole
    damaged: bool = False
    lost: bool = False

    def struck(self) -> "Health":
        """After one unsaved hit (B7-19)."""
        if self.damaged:
            return replace(self, lost=True)
        if self.capacity:
            return replace(self, capacity=self.capacity - 1)
        return replace(self, ablative=False) if self.ablative else replace(self, damaged=True)

    @property
    def hits_left(self) -> int:
        """How many unsaved hits would destroy it."""
        return 0 if self.lost else 1 if self.damaged else self.capacity + self.ablative + 2


def health_of(design: Design, *, damaged: bool = False) -> Health:
    return Health(damaged=True) if damaged else Health(design.damage_capacity, design.ablative)


_FIREFIGHT, _HEAVY, _CARRIED = Ranges(5, 10, 20, 2), Ranges(20, 80, 200, 1), Ranges(10, 40, 100, 1)


def ranges_of(design: Design, weapon: Weapon) -> Ranges:
    if weapon is Weapon.FIREFIGHT:
        return _FIREFIGHT
    return _CARRIED if design.infantry else _HEAVY


def sight_of(design: Design) -> int:
    return 100 if design.infantry else 200


def dice_of(design: Design, weapon: Weapon, *, reduced: bool) -> int:
    if weapon is Weapon.FIREFIGHT:
        return design.reduced_firefight if reduced else design.firefight
    return design.reduced_heavy_weapon if reduced else design.heavy_weapon


def can_harm(weapon: Weapon, target: Design) -> bool:
    return weapon is Weapon.HEAVY or target.infantry or target.soft_skin


def hit_number(
    quality: Quality,
    band: tuple[str, int] = ("normal", 0),
    *,
    base: int = BASE_SEVEN,
    engaged: bool = False,
    out_of_ammunition: bool = False,
) -> Number:
    shifts = (
        (f"{band[0]} range", band[1]),
        ("Engage", -engaged),
        (quality.value, TRAINING[quality]),
        ("out of ammunition", int(out_of_ammunition)),
    )
    return _shifted(base, shifts)


def save_number(target: Design, cover: int, gun: AntiVehicle, *, exposed: bool = False) -> Number:
    shifts = (
        (f"armour {target.armour}", -target.armour),
        (COVERS[cover], -cover),
        (f"a {gun} anti-vehicle weapon", 0 if target.infantry else _ANTI_VEHICLE[gun]),
        ("Go, Go, Go", int(exposed)),
    )
    return _shifted(SAVE, shifts)


def morale_number(
    over: int, covered: int, survivors: int, quality: Quality, confidence: Confidence
) -> Number:
    shifts = (
        (f"{over} over its morale check point", max(over, 0)),
        ("all in cover", -2 * (covered == survivors)),
        ("half in cover", -(covered < survivors <= 2 * covered)),
        (quality.value, TRAINING[quality]),
        (confidence.value, int(confidence.rank <= Confidence.SHAKEN.rank)),
    )
    return _shifted(MORALE, shifts)


def _shifted(base: int, shifts: Iterable[tuple[str, int]]) -> Number:
    counted = [(why, shift) for why, shift in shifts if shift]
    reasons = (f"{shift:+} for {why}".replace("-", "−", shift < 0) for why, shift in counted)
    return Number(base + sum(shift for _, shift in counted), (f"Base {base}", *reasons))
