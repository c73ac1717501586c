"""What a side knows of its enemies (CA-11). Allies know the same."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from rules.campaign.theatre.board import Board, Group, UnitBrief
from rules.engine.picture import Symbol


class Detail(IntEnum):
    PRESENCE = 0  # something is there
    SIZE = 1
    TYPES = 2
    ROSTER = 3


class Sighting(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """It holds only what its detail allows. Beyond mere presence, it is of one group."""

    sector: str
    turn: int
    detail: Detail = Detail.PRESENCE
    gone: bool = False  # the sector has since been seen to be empty
    group: str = ""
    faction: str = ""
    points: int = 0
    elements: int = 0
    types: dict[Symbol, int] = {}  # units of each
    name: str = ""
    roster: tuple[UnitBrief, ...] = ()


def sighting_of(group: Group, turn: int, detail: Detail) -> Sighting:
    seen = Sighting(sector=group.sector, turn=turn, detail=detail)
    if detail >= Detail.SIZE:
        size = {"points": group.points, "elements": group.elements}
        seen = replace(seen, group=group.key, faction=group.faction, **size)
    if detail >= Detail.TYPES:
        seen = replace(seen, types=dict(Counter(unit.symbol for unit in group.units)))
    if detail >= Detail.ROSTER:
        seen = replace(
            seen, name=group.name, roster=tuple(replace(u, uuid="") for u in group.units)
        )
    return seen


def noted(known: Iterable[Sighting], fresh: Iterable[Sighting]) -> list[Sighting]:
    """A new sighting replaces the old one, unless that says more of the same place and turn."""
    latest = {(each.group, "" if each.group else each.sector): each for each in known}
    for new in fresh:
        key = new.group, "" if new.group else new.sector
        old = latest.get(key)
        if not (
            old and (old.turn, old.sector) == (new.turn, new.sector) and old.detail > new.detail
        ):
            latest[key] = new
    return [sighting for _, sighting in sorted(latest.items())]


def watched(board: Board, side: str) -> set[str]:
    """The sectors that the side's groups are in or next to."""
    held = {group.sector for group in board.fielded if board.side_of(group) == side}
    return held | {near for sector in held for near in board.atlas.exits(sector)}


def look(board: Board, side: str, turn: int, known: Iterable[Sighting]) -> list[Sighting]:
    """Next door, a side sees only that something is there. In contact, it sees unit types."""
    fresh, empty = [], set()
    for sector in watched(board, side):
        groups = board.occupants.get(sector, [])
        enemies = board.enemies(groups, side)
        if not enemies:
            empty.add(sector)
            continue
        fresh.append(Sighting(sector=sector, turn=turn))
        if len(enemies) < len(groups):
            fresh += [sighting_of(enemy, turn, Detail.TYPES) for enemy in enemies]
    kept = (
        replace(old, gone=True) if old.sector in empty else old
        for old in known
        if old.group or old.sector not in empty
    )
    return noted(kept, fresh)
