"""Control, victory points and the end of the war (CA-6, CA-7)."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from rules.campaign.atlas import Sector
from rules.campaign.settings import Settings
from rules.campaign.theatre.board import Board


class Position(Struct, frozen=True, kw_only=True):
    """How a faction stands after upkeep."""

    faction: str
    side: str
    victory_points: int = 0
    points_destroyed: int = 0
    held_for: int = 0
    is_out: bool = False


class Verdict(Struct, frozen=True):
    winners: tuple[str, ...]  # none: it is drawn
    why: str


def sectors_taken(board: Board) -> dict[str, str]:
    """Each sector that changes hands, and who takes it. Nobody takes one from an ally."""
    taken = {}
    for sector, groups in sorted(board.occupants.items()):
        largest = max(groups, key=lambda group: group.points)
        side = board.side_of(largest)
        alone = not board.enemies(groups, side)
        if alone and not board.is_small(largest) and not board.is_friendly(sector, side):
            taken[sector] = largest.faction
    return taken


def worth(sector: Sector, settings: Settings) -> int:
    """What controlling it scores at each upkeep."""
    if sector.victory_value is not None:
        return sector.victory_value
    if sector.objective:
        return settings.objective_points
    return settings.home_points if sector.home else settings.sector_points


def objectives_held(board: Board, side: str) -> int:
    return sum(s.objective and board.is_friendly(s.key, side) for s in board.atlas.sectors)


def held_for(board: Board, side: str, before: Mapping[str, int]) -> int:
    """For how many upkeeps in a row the side has held the objectives that win the war."""
    needed = board.settings.objectives_to_win
    return before.get(side, 0) + 1 if 0 < needed <= objectives_held(board, side) else 0


def verdict(positions: Sequence[Position], turn: int, settings: Settings) -> Verdict | None:
    """None while the war goes on."""
    left = [position for position in positions if not position.is_out]
    if len({position.side for position in left}) < 2:
        return Verdict(tuple(position.faction for position in left), "No enemy is left standing.")
    if holders := [p for p in left if p.held_for >= settings.objective_turns]:
        return Verdict(leaders(holders), "The objectives have been taken and held.")
    if 0 < settings.points_to_win <= max(position.victory_points for position in left):
        return Verdict(leaders(left), f"The score reached {settings.points_to_win:,}.")
    if turn >= settings.turn_limit:
        return Verdict(leaders(left), f"Time ran out with turn {turn}.")
    return None


def leaders(positions: Sequence[Position]) -> tuple[str, ...]:
    """The highest total, then the most points destroyed. Its allies share the victory."""
    best = max(((p.victory_points, p.points_destroyed) for p in positions), default=None)
    sides = {p.side for p in positions if (p.victory_points, p.points_destroyed) == best}
    return tuple(p.faction for p in positions if {p.side} == sides)
