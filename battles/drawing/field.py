"""A picture of a battle, laid out on a sheet of a fixed size whatever the size of the table."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from django.utils.text import Truncator, capfirst, slugify

from battles.drawing.labels import Box, Crowd, Room
from rules.engine.battlefield import LINEAR, Edge, Feature, Terrain
from rules.engine.geometry import Point, centre
from rules.engine.picture import Marker, MarkerKind, Picture, Piece, Symbol
from rules.engine.setup import Setup

SHEET = 1000
GRID = 12  # in the table's units of length
PIECE_SIZE = (28, 24)
PIECE_SPACING = 23
UNIT_SIZE = (66, 56)
HIGHEST_SHADE = 4
LONGEST_LABEL = 26

_HEIGHTS = (Terrain.HILL, Terrain.MOUNTAIN)
# These lie on the ground, so troops may stand on them.
_UNDERFOOT = {
    slugify(kind)
    for kind in (
        *(MarkerKind.DUG_IN, MarkerKind.RUIN, MarkerKind.CRATER),
        *(MarkerKind.BRIDGE, MarkerKind.SMOKE),
    )
}
_NAMED = (MarkerKind.OBJECTIVE, MarkerKind.DROPSHIP, MarkerKind.WILDLIFE)
# Drawn last, in this order, so that a road crosses a river and both cross a wood.
_ON_TOP = (
    Terrain.OPEN_WATER,
    Terrain.RIVER,
    Terrain.FORD,
    Terrain.ROAD,
    Terrain.HIGHWAY,
    Terrain.BUILDING,
)


@dataclass(frozen=True)
class Ground:
    kind: str
    title: str
    points: str = ""
    is_line: bool = False
    shade: int = 0


@dataclass(frozen=True)
class Token:
    """An element, or on a small map a whole unit."""

    x: float
    y: float
    symbol: Symbol
    side: int
    title: str
    facing: int = 0
    fallen: bool = False
    tag: str = ""  # its markers' initials
    truly_at: Point | None = None  # if a crowd has pushed its symbol aside
    key: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Pin:
    x: float
    y: float
    kind: str
    side: int | None
    title: str
    text: str
    radius: float = 0
    to: Point | None = None  # it is then drawn as a span, and has no symbol


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    kind: str
    side: int | None = None


@dataclass(frozen=True)
class Baseline:
    path: str
    side: int
    name: str
    edge: Edge


class FieldMap:
    """Of the set-up it reads only what is public: the sides' names and the scenario."""

    def __init__(self, setup: Setup, picture: Picture, colours: Mapping[str, int]) -> None:
        self._setup, self._picture = setup, picture
        self._sides = colours
        self._side_names = {side.key: side.name for side in setup.sides}
        self._unit_names = {unit.key: unit.name for unit in picture.units}
        self.table = picture.battlefield
        self.scale = SHEET / max(self.table.width, self.table.depth)
        self.width, self.height = self.on_sheet((self.table.width, self.table.depth))
        self.grid = GRID
        self.square = round(GRID * self.scale, 2)

    @cached_property
    def ground(self) -> list[Ground]:
        return [self._ground(feature) for feature in sorted(self.table.features, key=_layer)]

    @cached_property
    def baselines(self) -> list[Baseline]:
        paths = {
            Edge.NORTH: f"M0 0H{self.width}",
            Edge.SOUTH: f"M0 {self.height}H{self.width}",
            Edge.WEST: f"M0 0V{self.height}",
            Edge.EAST: f"M{self.width} 0V{self.height}",
        }
        edges = (
            (side, self._setup.scenario.role(side.role).baseline) for side in self._setup.sides
        )
        return [Baseline(paths[edge], self._sides[s.key], s.name, edge) for s, edge in edges]

    @cached_property
    def pieces(self) -> list[Token]:
        """The living get the best places, and are drawn last so that they lie over any wreck."""
        crowd = Crowd(self.width, self.height, PIECE_SPACING)
        for pin in self._landmarks:
            crowd.add((pin.x, pin.y))
        pieces = sorted(self._picture.pieces, key=lambda piece: piece.fallen)
        spots = ((piece, self.on_sheet(piece.at)) for piece in pieces if piece.at)
        return [self.token(piece, at, crowd.squeeze_in(at)) for piece, at in spots][::-1]

    @cached_property
    def units(self) -> list[Token]:
        """One large symbol for each unit, for a map too small to show its elements."""
        room = Room(self.width, self.height, (Box(pin.x, pin.y, 44, 44) for pin in self._landmarks))
        tokens = []
        for name, pieces, (x, y) in self._formations:
            box = room.place(x, y, *UNIT_SIZE)
            symbol = Counter(piece.symbol for piece in pieces).most_common(1)[0][0]
            side, unit = self._sides[pieces[0].side], pieces[0].unit
            tokens.append(Token(box.x, box.y, symbol, side, name, unit=unit))
        return tokens

    @cached_property
    def pins(self) -> list[Pin]:
        pins = map(self._pin, self._picture.markers)
        return sorted(pins, key=lambda pin: pin.kind not in _UNDERFOOT)

    @cached_property
    def labels(self) -> list[Label]:
        things: list[Token | Pin] = [*self.pieces, *self._landmarks]
        room = Room(self.width, self.height, (Box(it.x, it.y, *PIECE_SIZE) for it in things))
        labels = []
        for (x, y), words, kind, side, gap in self._wanted_labels():
            text = Truncator(words).chars(LONGEST_LABEL)
            box = room.place_text(x, y, text, gap=gap)
            labels.append(Label(box.x, box.y, text, kind, side))
        return labels

    @property
    def ground_key(self) -> list[Ground]:
        plain = (_plain_ground(feature) for feature in sorted(self.table.features, key=_layer))
        return list(dict.fromkeys(plain))

    @property
    def symbol_key(self) -> list[Symbol]:
        drawn = {piece.symbol for piece in self.pieces}
        return [symbol for symbol in Symbol if symbol in drawn]

    @property
    def pin_key(self) -> list[Pin]:
        drawn = {marker.kind for marker in self._picture.markers}
        return [self._pin(Marker(kind, (0, 0))) for kind in MarkerKind if kind in drawn]

    @property
    def has_reaches(self) -> bool:
        return any(pin.radius for pin in self.pins)

    @property
    def tag_key(self) -> list[tuple[str, str]]:
        standing = (piece for piece in self._picture.pieces if piece.at and not piece.fallen)
        return sorted({(_initials(words), words) for piece in standing for words in piece.markers})

    @property
    def has_wrecks(self) -> bool:
        return any(piece.fallen for piece in self.pieces)

    @property
    def _landmarks(self) -> list[Pin]:
        """The markers that nothing should cover."""
        return [pin for pin in self.pins if pin.kind not in _UNDERFOOT]

    @cached_property
    def _formations(self) -> list[tuple[str, list[Piece], Point]]:
        """Each unit's name, its standing elements, and the place of the most central of them."""
        by_unit: dict[str, list[Piece]] = defaultdict(list)
        for piece in self._picture.pieces:
            if piece.at and not piece.fallen:
                by_unit[piece.unit].append(piece)
        return [
            (self._unit_names.get(unit, ""), pieces, self.on_sheet(_most_central(pieces)))
            for unit, pieces in by_unit.items()
        ]

    def _wanted_labels(self) -> Iterator[tuple[Point, str, str, int | None, float]]:
        """The most important first, as they get the best places."""
        for name, pieces, at in self._formations:
            yield at, name, "unit", self._sides[pieces[0].side], 16
        for marker in self._picture.markers:
            if marker.kind in _NAMED and marker.label:
                yield self.on_sheet(marker.at), marker.label, slugify(marker.kind), None, 16
        named = {marker.label for marker in self._picture.markers}
        for feature in self.table.features:
            name = "" if feature.name in named else feature.name
            height = f"▲{feature.level}" if feature.terrain in _HEIGHTS else ""
            if text := f"{name} {height}".strip():
                points = feature.points
                at = points[len(points) // 3] if feature.terrain in LINEAR else centre(points)
                beside = feature.terrain is Terrain.BUILDING
                yield self.on_sheet(at), text, "ground", None, 12 if beside else 0

    def on_sheet(self, point: Point) -> Point:
        return round(point[0] * self.scale, 1), round(point[1] * self.scale, 1)

    def _ground(self, feature: Feature) -> Ground:
        plain = _plain_ground(feature)
        title = f"{feature.name}: {plain.title.lower()}" if feature.name else plain.title
        points = " ".join(f"{x:g},{y:g}" for x, y in map(self.on_sheet, feature.points))
        return Ground(plain.kind, title, points, plain.is_line, plain.shade)

    def token(self, piece: Piece, at: Point, drawn: Point) -> Token:
        state = piece.markers or ("lost",) * piece.fallen
        owner = [self._unit_names.get(piece.unit, ""), self._side_names[piece.side]]
        title = f"{piece.name} ({', '.join(filter(None, [*owner, *state]))})"
        tag = "" if piece.fallen else " ".join(map(_initials, piece.markers))
        side, facing = self._sides[piece.side], round(piece.facing)
        truly_at = None if drawn == at else at
        token = Token(*drawn, piece.symbol, side, title, facing, piece.fallen, tag, truly_at)
        return replace(token, key=piece.key, unit=piece.unit)

    def _pin(self, marker: Marker) -> Pin:
        title, text = capfirst(marker.label or marker.kind.value), ""
        if marker.kind is MarkerKind.OBJECTIVE and marker.value is not None:
            title, text = f"{title}, worth {marker.value}", str(marker.value)
        if marker.side:
            title += f" ({self._side_names[marker.side]})"
        side = self._sides[marker.side] if marker.side else None
        radius, to = round(marker.radius * self.scale, 1), marker.to and self.on_sheet(marker.to)
        return Pin(*self.on_sheet(marker.at), slugify(marker.kind), side, title, text, radius, to)


def _layer(feature: Feature) -> tuple[int, int]:
    if feature.terrain in _HEIGHTS:
        return 0, feature.level
    return (2, _ON_TOP.index(feature.terrain)) if feature.terrain in _ON_TOP else (1, 0)


def _plain_ground(feature: Feature) -> Ground:
    kind, title = slugify(feature.terrain), feature.terrain.capitalize()
    if feature.terrain in _HEIGHTS:
        shade = min(feature.level, HIGHEST_SHADE)
        return Ground(kind, f"{title}, level {feature.level}", shade=shade)
    return Ground(kind, title, is_line=feature.terrain in LINEAR)


def _most_central(pieces: list[Piece]) -> Point:
    places = [piece.at for piece in pieces if piece.at]
    middle = centre(places)
    return min(places, key=lambda place: math.dist(place, middle))


def _initials(words: str) -> str:
    return "".join(word[0] for word in words.replace("-", " ").split()).upper()
