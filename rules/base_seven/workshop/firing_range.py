"""The odds page and the designer's kill chart."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from rules.base_seven.design import LIBRARY, AntiVehicle, Design
from rules.base_seven.numbers import (
    COVERS,
    Health,
    Weapon,
    can_harm,
    dice_of,
    health_of,
    hit_number,
    ranges_of,
    save_number,
)
from rules.base_seven.odds import outcomes
from rules.base_seven.workshop.designer import choice_field, chosen
from rules.engine.decisions import Field
from rules.engine.odds import OddsCell, OddsColumn, OddsRow, OddsSheet, OddsTable, Outcome
from rules.engine.troops import Quality
from rules.engine.workshop import Curve, Entries, KillChart, Step

T = TypeVar("T")

UNIT = " cm"
_FIRING = {"advance": "Advance", "engage": "Engage", "reduced": "Damaged, or on Fall-Back"}
_STATES = {"whole": "Unhurt", "worn": "No Damage Capacity left", "damaged": "Damaged"}


class Attack(NamedTuple):
    firer: Design
    target: Design
    health: Health
    firers: int = 1
    quality: Quality = Quality.REGULAR
    firing: str = "advance"

    def dice(self, weapon: Weapon) -> int:
        return self.firers * dice_of(self.firer, weapon, reduced=self.firing == "reduced")

    def bands(self, weapon: Weapon) -> list[tuple[OddsColumn, tuple[str, int]]]:
        if self.firer.supports:
            return [(OddsColumn("A mission"), ("normal", 0))]
        ranges = ranges_of(self.firer, weapon)
        return [
            (OddsColumn(band[0].capitalize(), reach), band)
            for far, reach in zip(ranges.in_words().values(), ranges[:3], strict=True)
            if (band := ranges.band(far))
        ]

    def outcomes(self, weapon: Weapon, band: tuple[str, int], cover: int) -> tuple[Outcome, ...]:
        heavy = weapon is Weapon.HEAVY
        engaged = heavy and self.firing == "engage" and not self.firer.supports
        save = save_number(
            self.target, cover, self.firer.anti_vehicle if heavy else AntiVehicle.STANDARD
        )
        hit = hit_number(self.quality, band, engaged=engaged)
        return outcomes([(self.dice(weapon), hit, save)], self.health)


def kill_chart(firer: Design, target: Design) -> KillChart:
    """One element can seldom destroy another at a blow, so the chart is for one already damaged."""
    if firer.supports or target.supports:
        return KillChart((), UNIT, "Off-table support neither fires nor is fired on at a range.")
    attack = Attack(firer, target, Health(damaged=True))
    curves = tuple(
        Curve(
            weapon.value,
            tuple(
                Step(column.reach or 0, attack.outcomes(weapon, band, 0)[0].chance)
                for column, band in attack.bands(weapon)
            ),
        )
        for weapon in Weapon
        if attack.dice(weapon) and can_harm(weapon, target)
    )
    caption = (
        "The chance of an unsaved hit, which destroys a damaged target. "
        "The firer is regular and on Advance, and the target is in the open."
    )
    return KillChart(
        curves, UNIT, caption if curves else "It has no weapon that harms this target."
    )


def odds_sheet(entries: Entries, firer: Design | None, target: Design | None) -> OddsSheet:
    fields: dict[str, tuple[Field, ...]] = {"firer": (), "target": (), "conditions": ()}

    def ask(part: str, name: str, label: str, choices: Mapping[T, str], usual: T) -> T:
        value = chosen(entries, name, label, choices, usual)
        fields[part] += (choice_field(name, label, choices, value),)
        return value

    profiles = {name: name for name in LIBRARY}
    firer = firer or LIBRARY[ask("firer", "firer_profile", "Profile", profiles, "Medium MBT")]
    target = target or LIBRARY[ask("target", "target_profile", "Profile", profiles, "Medium APC")]
    firers = ask("firer", "firers", "How many fire", {n: str(n) for n in range(1, 9)}, 1)
    quality = ask(
        "firer", "quality", "Quality", {q: q.capitalize() for q in Quality}, Quality.REGULAR
    )
    firing = ask("conditions", "firing", "The firers’ order", _FIRING, "advance")
    state = ask("target", "state", "Condition", _STATES, "whole")
    health = Health() if state == "worn" else health_of(target, damaged=state == "damaged")
    attack = Attack(firer, target, health, firers, quality, firing)
    tables = tuple(_table(attack, w) for w in Weapon if dice_of(firer, w, reduced=False))
    return OddsSheet(fields["firer"], fields["target"], fields["conditions"], tables, UNIT)


def _table(attack: Attack, weapon: Weapon) -> OddsTable:
    if not can_harm(weapon, attack.target):
        return OddsTable(weapon.value, note="Firefight cannot harm a vehicle (B7-15).")
    bands = attack.bands(weapon)
    rows = tuple(
        OddsRow(
            words.capitalize(),
            tuple(OddsCell(attack.outcomes(weapon, band, cover)) for _, band in bands),
        )
        for cover, words in COVERS.items()
    )
    note = f"With {attack.dice(weapon)} dice, and every hit put on this one target."
    return OddsTable(weapon.value, "Range", tuple(column for column, _ in bands), rows, note)
