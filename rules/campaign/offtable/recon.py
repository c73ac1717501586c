"""Scouting a neighbouring sector (CA-11)."""

from typing import NamedTuple

from rules.campaign.rolls import Check, Roller
from rules.campaign.theatre.board import Board, Group, UnitBrief
from rules.campaign.theatre.fog import Detail, Sighting, sighting_of
from rules.campaign.theatre.orders import counted
from rules.engine.dice import Dice


class Patrol(NamedTuple):
    check: Check
    sightings: list[Sighting]  # empty if the roll failed


def best_unit(group: Group) -> UnitBrief:
    return max(group.units, key=lambda unit: unit.quality.rank)


def enemies_in(board: Board, sector: str, of: Group) -> list[Group]:
    return board.enemies(board.occupants.get(sector, ()), board.side_of(of))


def patrol(board: Board, group: Group, sector: str, turn: int, dice: Dice) -> Patrol:
    """One roll serves for every enemy group in the sector."""
    rules, scout = board.settings, best_unit(group)
    needs = {
        Detail.SIZE: rules.recon_size_needs,
        Detail.TYPES: rules.recon_types_needs,
        Detail.ROSTER: rules.recon_roster_needs,
    }
    roller = Roller(dice, group.key, scout.name)
    roller.passes("recon", min(needs.values()), die=scout.quality.die)
    (check,) = roller.checks
    reached = [detail for detail, score in needs.items() if check.total >= score]
    seen = enemies_in(board, sector, group) if reached else []
    return Patrol(check, [sighting_of(enemy, turn, max(reached)) for enemy in seen])


def free_patrol(board: Board, faction: str) -> tuple[Group, str] | None:
    """The faction's best scouts that have an enemy next door, and where that is."""
    chances = [
        (group, sector)
        for group in board.fielded
        if group.faction == faction and not group.locked
        for sector in sorted(board.atlas.exits(group.sector))
        if enemies_in(board, sector, group)
    ]
    return max(chances, key=lambda chance: best_unit(chance[0]).quality.rank, default=None)


def sighting_in_words(sighting: Sighting, faction: str) -> str:
    size = f"{counted(sighting.elements, 'element')}, {sighting.points:,} points"
    words = f"{sighting.name or 'a group'} of {faction} ({size})"
    if sighting.roster:
        return f"{words}, with " + ", ".join(map(_unit_in_words, sighting.roster))
    if sighting.types:
        types = ", ".join(f"{n} {arm}" for arm, n in sorted(sighting.types.items()))
        return f"{words}, with {counted(sum(sighting.types.values()), 'unit')}: {types}"
    return words


def _unit_in_words(unit: UnitBrief) -> str:
    designs = ", ".join(f"{count} × {design}" for design, count in unit.designs.items())
    return f"{unit.name} ({unit.quality}; {designs})"
