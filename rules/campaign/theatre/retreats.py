"""Falling back, breaking out and surrender (CA-10)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from math import inf

from msgspec import Struct

from rules.campaign.atlas import Atlas
from rules.campaign.theatre.board import Board, Group
from rules.campaign.theatre.contact import Fight, Repulse

Supply = Mapping[str, Mapping[str, int]]  # for each faction, routes from a depot where in supply


class Way(StrEnum):
    WENT_BACK = "went back"
    FELL_BACK = "fell back"
    BROKE_OUT = "broke out"
    SURRENDERED = "surrendered"


class Retreat(Struct, frozen=True):
    group: str
    way: Way
    to: str = ""


def retreats(board: Board, fights: Iterable[Fight], supply: Supply) -> list[Retreat]:
    """Where enemies want the same refuge, a drawn party gets it, and then the stronger."""
    leaving = [
        (repulse, board.groups[key])
        for fight in fights
        for repulse in fight.repulsed
        for key in repulse.party.groups
        if board.points([key])
    ]
    leaving.sort(key=lambda e: (not e[0].drawn, -board.points(e[0].party.groups), e[1].key))
    rear = _Rear(board, {group.key for _, group in leaving}, supply)
    return [rear.retreat(group, repulse) for repulse, group in leaving]


def nearest_friendly(board: Board, group: Group) -> str | None:
    """Where a group with nothing fit to fight gathers: its own sector, if that is safe."""
    side = board.side_of(group)
    for ring in _rings(board.atlas, group.sector):
        for sector in ring:
            enemies = board.enemies(board.occupants.get(sector, ()), side)
            if board.is_friendly(sector, side) and not enemies:
                return sector
    return None


class _Rear:
    def __init__(self, board: Board, leaving: set[str], supply: Supply) -> None:
        self._board = board
        self._supply = supply
        self._occupants: dict[str, list[Group]] = defaultdict(list)
        for group in board.fielded:
            if group.key not in leaving:
                self._occupants[group.sector].append(group)

    def retreat(self, group: Group, repulse: Repulse) -> Retreat:
        retreat = self._choose(group, repulse)
        self._occupants[retreat.to].append(group)
        return retreat

    def _choose(self, group: Group, repulse: Repulse) -> Retreat:
        board, origin = self._board, repulse.party.came_from.get(group.key)
        side, supply = board.side_of(group), self._supply.get(group.faction, {})
        if repulse.drawn and origin and self._is_free(origin, side):
            return Retreat(group.key, Way.WENT_BACK, origin)

        def toward_supply(sector: str) -> tuple[float, bool, bool, bool, str]:
            friendly, held = board.is_friendly(sector, side), sector in board.control
            return supply.get(sector, inf), not friendly, sector != origin, held, sector

        adjacent = [
            sector
            for sector, route in board.atlas.exits(group.sector).items()
            if group.can_use(route) and sector not in repulse.barred and self._is_free(sector, side)
        ]
        if adjacent:
            return Retreat(group.key, Way.FELL_BACK, min(adjacent, key=toward_supply))
        for ring in _rings(board.atlas, group.sector):
            ways = [s for s in ring if s != group.sector and s not in repulse.barred]
            if safe := [s for s in ways if board.is_friendly(s, side) and self._is_free(s, side)]:
                return Retreat(group.key, Way.BROKE_OUT, min(safe, key=toward_supply))
        return Retreat(group.key, Way.SURRENDERED)

    def _is_free(self, sector: str, side: str) -> bool:
        board = self._board
        return sector not in board.closed and not board.blocked(self._occupants[sector], side)


def _rings(atlas: Atlas, start: str) -> Iterator[list[str]]:
    """The sector itself, then those one route away, then two."""
    ring, seen = [start], {start}
    while ring:
        yield ring
        ring = sorted({near for sector in ring for near in atlas.exits(sector)} - seen)
        seen.update(ring)
