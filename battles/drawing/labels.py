"""Finding room on the map for names and symbols."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from rules.engine.geometry import Point, offset

LETTER_WIDTH = 7.2
LINE_HEIGHT = 15.0
OVERHANG_COST = 100


@dataclass(frozen=True)
class Box:
    x: float  # of its centre
    y: float
    width: float
    height: float

    def overlap(self, other: "Box") -> float:
        across = (self.width + other.width) / 2 - abs(self.x - other.x)
        down = (self.height + other.height) / 2 - abs(self.y - other.y)
        return max(across, 0) * max(down, 0)


class Room:
    """Remembers what has been put on a sheet, and puts each new thing where it covers least."""

    def __init__(self, width: float, height: float, taken: Iterable[Box] = ()) -> None:
        self._width, self._height = width, height
        self._taken = list(taken)

    def place(self, x: float, y: float, width: float, height: float, *, gap: float = 0) -> Box:
        """At or near a point. With a `gap`, at least that far to one side of it."""
        dx, dy = gap + width / 2, gap + height / 2
        ring = [(0, dy), (0, -dy), (dx, 0), (-dx, 0), (dx, dy), (-dx, dy), (dx, -dy), (-dx, -dy)]
        offsets = [] if gap else [(0.0, 0.0)]
        offsets += ring + [(0, far * dy) for far in (1.7, -1.7, 2.7, -2.7)]
        choices = [self._inside(Box(x + right, y + down, width, height)) for right, down in offsets]
        return self.take_best(choices)

    def take_best(self, choices: Sequence[Box]) -> Box:
        """The first of those that cover least, and hang least over the edge."""
        north = min(choice.y - choice.height for choice in choices)
        south = max(choice.y + choice.height for choice in choices)
        west = min(choice.x - choice.width for choice in choices)
        east = max(choice.x + choice.width for choice in choices)
        near = [
            box
            for box in self._taken
            if north - box.height < box.y < south + box.height
            if west - box.width < box.x < east + box.width
        ]

        def cost(box: Box) -> float:
            inside = self._inside(box)
            overhang = int(abs(inside.x - box.x) + abs(inside.y - box.y))
            return sum(map(box.overlap, near)) + OVERHANG_COST * overhang

        best, least = choices[0], math.inf
        for choice in choices:
            if (covered := cost(choice)) < least:
                best, least = choice, covered
            if not least:
                break
        self._taken.append(best)
        return best

    def place_text(self, x: float, y: float, text: str, *, gap: float = 0) -> Box:
        return self.place(x, y, len(text) * LETTER_WIDTH, LINE_HEIGHT, gap=gap)

    def _inside(self, box: Box) -> Box:
        x = min(max(box.x, box.width / 2), self._width - box.width / 2)
        y = min(max(box.y, box.height / 2), self._height - box.height / 2)
        return Box(round(x, 1), round(y, 1), box.width, box.height)


class Crowd:
    """Keeps many small symbols from covering each other, moving each as little as it can."""

    def __init__(self, width: float, height: float, spacing: float) -> None:
        self._width, self._height, self._spacing = width, height, spacing
        self._cells: dict[tuple[int, int], list[Point]] = defaultdict(list)

    def add(self, point: Point) -> None:
        self._cells[self._cell(point)].append(point)

    def squeeze_in(self, point: Point) -> Point:
        """The nearest free spot. In a real crush there is none near, and the symbol stays put."""
        steps = product((0, 0.35, 0.7, 1.05, 1.5), range(0, 360, 30))
        nearby = (offset(point, heading, far * self._spacing) for far, heading in steps)
        x, y = next(filter(self._is_free, nearby), point)
        self.add((x, y))
        return round(x, 1), round(y, 1)

    def _is_free(self, point: Point) -> bool:
        margin = self._spacing / 2
        if not (
            margin <= point[0] <= self._width - margin
            and margin <= point[1] <= self._height - margin
        ):
            return False
        column, row = self._cell(point)
        around = product(range(column - 1, column + 2), range(row - 1, row + 2))
        others = (other for cell in around for other in self._cells.get(cell, ()))
        return all(math.dist(point, other) >= self._spacing for other in others)

    def _cell(self, point: Point) -> tuple[int, int]:
        return int(point[0] // self._spacing), int(point[1] // self._spacing)
