"""Every marker and round, unit by unit, as the viewer knows them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from rules.engine.picture import Picture, Piece, Symbol, UnitStatus


@dataclass(frozen=True)
class Card:
    unit: UnitStatus
    pieces: tuple[Piece, ...]

    @property
    def symbol(self) -> Symbol:
        return Counter(piece.symbol for piece in self.pieces).most_common(1)[0][0]

    @property
    def standing(self) -> int:
        return sum(not piece.fallen for piece in self.pieces)

    @property
    def marked(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.markers]


def cards_of(picture: Picture, side: str) -> list[Card]:
    pieces = defaultdict(list)
    for piece in picture.pieces:
        pieces[piece.unit].append(piece)
    units = (unit for unit in picture.units if unit.side == side and pieces[unit.key])
    return [Card(unit, tuple(pieces[unit.key])) for unit in units]
