"""A profile's record card."""

from rules.base_seven.design import AntiVehicle, Design, traits
from rules.base_seven.numbers import (
    COVERS,
    Health,
    Weapon,
    dice_of,
    health_of,
    hit_number,
    ranges_of,
    save_number,
)
from rules.engine.glossary import explained
from rules.engine.troops import Quality
from rules.engine.workshop import CardCell, CardTable, RecordCard, Stat, Tally

_NOTES = {
    "ablative armour": "it ignores the first hit that would damage it",
    "good anti-vehicle weapon": "a vehicle that it hits has 1 less armour",
    "poor anti-vehicle weapon": "a vehicle that it hits has 1 more armour",
    "soft skin": "Firefight can harm it",
}


_MEANINGS = {
    "Move": "It moves this far, plus a D10. After a stroke is the figure once it is damaged.",
    "Damage Capacity": "The unsaved hits that it shrugs off before one damages it.",
    "Armour": "Each point makes its saves one easier.",
    "Firefight": "Small arms. They harm no vehicle but a soft-skinned one.",
    "Heavy Weapon": "Guns and missiles, which can harm anything.",
    "Dice": "The D10s that it rolls, whole and then damaged. Each hits on the range’s number.",
    "Cover": "What the ground adds to its armour, from 0 in the open to 6.",
    "Saves on": "The D10 roll that cancels a hit.",
}


def record_card(design: Design) -> RecordCard:
    return explained(_card(design), _MEANINGS)


def _card(design: Design) -> RecordCard:
    if design.supports:
        dice = Stat("Heavy Weapon", f"{design.heavy_weapon}/{design.reduced_heavy_weapon}")
        note = "It strikes at the turn’s end, and can hit elements that nobody sees"
        return RecordCard(
            (Stat("Type", f"Off-table {design.kind}"), dice, Stat("Hits on", "7+")), (), (note,)
        )
    hits = health_of(design).hits_left
    stats = (
        Stat("Type", design.kind.capitalize()),
        Stat("Move + D10", f"{design.movement}/{design.reduced_movement} cm"),
        Stat("Damage Capacity", str(design.damage_capacity)),
        Stat("Armour", str(design.armour)),
        *[Stat("Squads carried", str(design.carries))] * bool(design.carries),
    )
    weapons = tuple(_weapon(design, w) for w in Weapon if dice_of(design, w, reduced=False))
    saves = (save_number(design, cover, AntiVehicle.STANDARD) for cover in COVERS)
    row = (CardCell("Saves on"), *(CardCell(str(each) if each.chance else "–") for each in saves))
    tables = (
        *[CardTable(("Weapon", "Dice", "Short", "Normal", "Long"), weapons)] * bool(weapons),
        CardTable(("Cover", *map(str, COVERS)), (row,)),
    )
    notes = (
        f"Damaged by unsaved hit {hits - 1}, and destroyed by hit {hits}",
        *(f"{name.capitalize()}: {_NOTES[name]}" for name in traits(design)),
    )
    return RecordCard(stats, tables, notes)


def tallies(design: Design, health: Health) -> tuple[Tally, ...]:
    """The unsaved hits that it bears before one damages it, in the order that they fall (B7-19)."""
    rows = (
        Tally("Capacity", design.damage_capacity, design.damage_capacity - health.capacity),
        Tally("Ablative", int(design.ablative), design.ablative - health.ablative),
    )
    return tuple(row for row in rows if row.size and not design.supports)


def _weapon(design: Design, weapon: Weapon) -> tuple[CardCell, ...]:
    ranges = ranges_of(design, weapon)
    dice = "/".join(str(dice_of(design, weapon, reduced=reduced)) for reduced in (False, True))
    bands = (
        CardCell(str(hit_number(Quality.REGULAR, band)), note=words)
        for words, far in ranges.in_words().items()
        if (band := ranges.band(far))
    )
    return CardCell(weapon.value), CardCell(dice), *bands
