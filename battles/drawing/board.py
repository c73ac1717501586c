"""The map on which a battle is played: it can be zoomed, so each piece is drawn where it stands."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from django.utils.text import Truncator

from battles.drawing.field import LONGEST_LABEL, PIECE_SIZE, FieldMap, Label, Pin, Token
from battles.drawing.labels import LINE_HEIGHT, Box, Room
from rules.engine.battlefield import Edge
from rules.engine.geometry import Point, centre
from rules.engine.picture import Piece, Symbol, UnitStatus

LETTER_WIDTH = 6.6
MARKERS_WIDTH = 40
CLEARANCE = 15
MOST_ROWS = 3  # in a crowd, names stand this many deep round a unit


@dataclass(frozen=True)
class Troop:
    """A unit, with what its pieces say of it."""

    status: UnitStatus
    side: int
    symbol: Symbol
    standing: int
    strength: int

    @property
    def losses(self) -> list[bool]:
        """For each of its pieces, whether it has fallen."""
        return [number >= self.standing for number in range(self.strength)]


@dataclass(frozen=True)
class Flag:
    """A unit's name and markers. It keeps its size, and hangs from (x, y) as the map zooms."""

    troop: Troop
    text: str
    x: float
    y: float
    edge: Edge  # the side of the unit that it is on
    left: float
    down: float


class Board(FieldMap):
    @cached_property
    def by_key(self) -> dict[str, Piece]:
        return {piece.key: piece for piece in self._picture.pieces}

    @cached_property
    def pieces(self) -> list[Token]:
        """Wrecks lie under the living."""
        pieces = sorted(self._picture.pieces, key=lambda piece: not piece.fallen)
        spots = ((piece, self.on_sheet(piece.at)) for piece in pieces if piece.at)
        return [self.token(piece, at, at) for piece, at in spots]

    def token(self, piece: Piece, at: Point, drawn: Point) -> Token:
        token = super().token(piece, at, drawn)
        return replace(token, title=f"{token.title}\n{piece.about}".strip())

    @cached_property
    def troops(self) -> dict[str, Troop]:
        members: dict[str, list[Piece]] = defaultdict(list)
        for piece in self._picture.pieces:
            members[piece.unit].append(piece)
        return {
            unit.key: Troop(
                unit,
                self._sides[unit.side],
                Counter(piece.symbol for piece in members[unit.key]).most_common(1)[0][0],
                sum(not piece.fallen for piece in members[unit.key]),
                len(members[unit.key]),
            )
            for unit in self._picture.units
            if members[unit.key]
        }

    @cached_property
    def flags(self) -> list[Flag]:
        standing = [piece for piece in self.pieces if not piece.fallen]
        things: list[Token | Pin] = [*standing, *self._landmarks]
        taken = [Box(it.x, it.y, *PIECE_SIZE) for it in things]
        named = (label for label in self.labels if label.kind != "ground")
        taken += [Box(it.x, it.y, len(it.text) * LETTER_WIDTH, LINE_HEIGHT) for it in named]
        room = Room(self.width, self.height, taken)
        return [
            _flag(room, troop, members)
            for key, troop in self.troops.items()
            if (members := [piece for piece in standing if piece.unit == key])
        ]

    @cached_property
    def labels(self) -> list[Label]:
        """Of the ground and the markers. Units have flags."""
        room = Room(self.width, self.height, (Box(p.x, p.y, *PIECE_SIZE) for p in self._landmarks))
        return list(self._ground_labels(room))

    def _ground_labels(self, room: Room) -> Iterator[Label]:
        for (x, y), words, kind, side, gap in self._wanted_labels():
            if kind != "unit":
                text = Truncator(words).chars(LONGEST_LABEL)
                box = room.place_text(x, y, text, gap=gap)
                yield Label(box.x, box.y, text, kind, side)


def _flag(room: Room, troop: Troop, members: list[Token]) -> Flag:
    text = Truncator(troop.status.name).chars(LONGEST_LABEL)
    width = MARKERS_WIDTH + len(text) * LETTER_WIDTH
    xs, ys = [piece.x for piece in members], [piece.y for piece in members]
    x, y = centre(zip(xs, ys, strict=True))
    aside, rise = width / 2 + CLEARANCE, LINE_HEIGHT / 2 + CLEARANCE
    shifts = (0, width / 2 - 10, 10 - width / 2)
    hooks: list[tuple[Edge, Point, Point]] = []
    for row in range(MOST_ROWS):
        out = row * (LINE_HEIGHT + 1)
        hooks += [(Edge.NORTH, (x, min(ys)), (shift, -rise - out)) for shift in shifts]
        hooks += [(Edge.SOUTH, (x, max(ys)), (shift, rise + out)) for shift in shifts]
        for down in dict.fromkeys((out, -out)):
            hooks += [
                (Edge.EAST, (max(xs), y), (aside, down)),
                (Edge.WEST, (min(xs), y), (-aside, down)),
            ]
    boxes = [Box(a + right, b + down, width, LINE_HEIGHT) for _, (a, b), (right, down) in hooks]
    edge, (x, y), (right, down) = hooks[boxes.index(room.take_best(boxes))]
    return Flag(troop, text, round(x, 1), round(y, 1), edge, round(right - width / 2, 1), down)
