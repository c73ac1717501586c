"""A plan, laid out on the board's sheet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from battles.drawing.board import Board, Troop
from battles.drawing.field import Token
from rules.engine.aide import Gesture, Ink, Plan, Target, Tool
from rules.engine.geometry import Point


@dataclass(frozen=True)
class Stroke:
    ink: Ink
    points: str
    label: str
    end: Point


@dataclass(frozen=True)
class Sighting:
    target: Target
    at: Point
    name: str
    leads: bool  # it is the best target in its unit
    aimed_at: bool

    @property
    def words(self) -> str:
        target = self.target
        odds = ", ".join(f"{each.label.lower()} {each.percent}" for each in target.chances)
        band = f" ({target.band})" if target.band else ""
        distance = f"{target.distance:g}{target.unit}"
        return f"{self.name}: {distance}{band}. {odds.capitalize() or target.why_not}"


@dataclass(frozen=True)
class Quarry:
    """An enemy unit, and the best shot at any of it."""

    troop: Troop
    best: Target


class Overlay:
    def __init__(self, board: Board, tool: Tool, plan: Plan, unit: str) -> None:
        self._board, self._tool, self._plan = board, tool, plan
        self.unit = tool.unit or unit

    @property
    def strokes(self) -> list[Stroke]:
        strokes = []
        for shape in self._plan.shapes:
            points = [self._board.on_sheet(point) for point in shape.points]
            text = " ".join(f"{x:g},{y:g}" for x, y in points)
            strokes.append(Stroke(shape.ink, text, shape.label, points[-1]))
        return strokes

    @property
    def ghosts(self) -> Iterator[Token]:
        board = self._board
        for ghost in self._plan.ghosts:
            at = board.on_sheet(ghost.at)
            token = board.token(board.by_key[ghost.piece], at, at)
            yield replace(token, facing=round(ghost.facing), tag="")

    @cached_property
    def quarries(self) -> list[Quarry]:
        """The likeliest first, and then the nearest."""
        best: dict[str, Target] = {}
        for target in sorted(self._plan.targets, key=_promise):
            best.setdefault(self._board.by_key[target.piece].unit, target)
        return [Quarry(self._board.troops[unit], target) for unit, target in best.items()]

    @property
    def in_reach(self) -> list[Quarry]:
        return [each for each in self.quarries if each.best.chances]

    @property
    def out_of_reach(self) -> list[Quarry]:
        return [each for each in self.quarries if not each.best.chances]

    @cached_property
    def sightings(self) -> list[Sighting]:
        board, best = self._board, [each.best for each in self.quarries]
        pieces = ((target, board.by_key[target.piece]) for target in self._plan.targets)
        return [
            Sighting(t, board.on_sheet(p.at), p.name, t in best, p.unit == self._plan.aimed_at)
            for t, p in pieces
            if p.at
        ]

    @property
    def frame(self) -> str:
        """The part of the sheet that the tool needs in view: west, north, east and south."""
        board = self._board
        points = [(each.x, each.y) for each in board.pieces if each.unit == self.unit]
        if self._tool.gesture is Gesture.TARGET:
            points += [each.at for each in self.sightings if each.target.chances]
        reach = (shape.points for shape in self._plan.shapes if shape.ink is Ink.REACH)
        points += [board.on_sheet(point) for outline in reach for point in outline]
        if not points or self._tool.gesture is Gesture.POINT:
            points = [(0, 0), (board.width, board.height)]
        xs, ys = zip(*points, strict=True)
        return f"{min(xs):g} {min(ys):g} {max(xs):g} {max(ys):g}"


def _promise(target: Target) -> tuple[float, bool, float]:
    return -target.chances[0].share if target.chances else 1, not target.seen, target.distance
