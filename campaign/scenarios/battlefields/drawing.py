"""A drawing is a scenario file's `table`, `terrain` and `objectives`, and has the same reader."""

import json
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import shapely

from rules.engine.battlefield import LINEAR, Battlefield, Edge, Feature, Terrain
from rules.engine.setup import ObjectiveSetup
from rules.scenarios.ground import read_battlefield, read_objectives
from rules.scenarios.section import Section

# Tighter than a file's limits, since a few strokes of a finger could reach those.
LONGEST_SIDE = 144
MOST_FEATURES = 200
MOST_POINTS_IN_ALL = 3_000
MOST_CROSSINGS = 3_000
STOCK_POINTS = 2_000
PLACED_OBJECTIVES = 2  # by each side, on a battlefield that has none
BASELINES = {"west and east": (Edge.WEST, Edge.EAST), "north and south": (Edge.NORTH, Edge.SOUTH)}

Document = dict[str, Any]

_PLACE = re.compile(r"(terrain|objectives)\[(\d+)\](?:\.(\w+)(?:\[(\d+)\])?)?: (.*)", re.DOTALL)


@dataclass(frozen=True)
class Fault:
    message: str
    part: str = ""  # "terrain" or "objectives"
    index: int = 0

    @property
    def field(self) -> str:
        return f"drawing.{self.part}.{self.index}" if self.part else "drawing"


class DrawingError(ValueError):
    def __init__(self, *faults: Fault) -> None:
        super().__init__(*(fault.message for fault in faults))
        self.faults = faults


def as_drawing(
    field: Battlefield, objectives: tuple[ObjectiveSetup, ...] = (), baselines: str = ""
) -> Document:
    return {
        "table": {"width": field.width, "depth": field.depth},
        "baselines": baselines or next(iter(BASELINES)),
        "terrain": [_as_entry(feature) for feature in field.features],
        "objectives": [
            {"name": each.name, "at": list(each.at)} | ({"value": each.value} if each.value else {})
            for each in objectives
        ],
    }


def drawing_check(drawing: object) -> Document:
    """The drawing as it is kept. Raises DrawingError, with every fault."""
    if not isinstance(drawing, dict):
        raise DrawingError(Fault("The drawing cannot be read. Open the editor again."))
    _require_small(drawing)
    file = Section(drawing, "", [])
    field = read_battlefield(file)
    objectives = read_objectives(file, field)
    baselines = file.choice("baselines", tuple(BASELINES))
    file.finish()
    if file.faults:
        raise DrawingError(*(_placed(fault, drawing) for fault in file.faults[:20]))
    if max(field.width, field.depth) > LONGEST_SIDE:
        raise DrawingError(Fault(f"A drawn table may be at most {LONGEST_SIDE} inches each way."))
    checked = as_drawing(field, objectives, baselines or "")
    if re.search(r"[\ud800-\udfff]", json.dumps(checked, ensure_ascii=False)):
        raise DrawingError(Fault("A name ends in half of a character. Type it again."))
    _require_small(checked)
    _require_untangled(field)
    return checked


def ground_of(drawing: Document) -> tuple[Battlefield, tuple[ObjectiveSetup, ...]]:
    """Of a drawing that has been checked."""
    file = Section(drawing, "", [])
    field = read_battlefield(file)
    return field, read_objectives(file, field)


def scenario_on(name: str, drawing: Document) -> str:
    """A scenario file: an encounter of two stock forces on this ground."""
    briefing = "Two forces meet. Whoever holds the greater value of objectives at the end wins."
    placed = 0 if drawing["objectives"] else PLACED_OBJECTIVES
    sides = [
        {"name": side, "baseline": edge, "objectives": placed, "points": STOCK_POINTS}
        for side, edge in zip(
            ("Blue Force", "Red Force"), BASELINES[drawing["baselines"]], strict=True
        )
    ]
    return "\n".join(
        [
            _toml("", {"title": name, "briefing": briefing, "turn_limit": 8}),
            _toml("[table]\n", drawing["table"]),
            *(_toml("[[sides]]\n", side) for side in sides),
            *(_toml("[[objectives]]\n", each) for each in drawing["objectives"]),
            *(_toml("[[terrain]]\n", each) for each in drawing["terrain"]),
        ]
    )


def _toml(heading: str, fields: Document) -> str:
    """Checked text, numbers and lists of them are spelt in TOML as they are in JSON."""
    lines = (f"{name} = {json.dumps(v, ensure_ascii=False)}\n" for name, v in fields.items())
    return heading + "".join(lines)


def _as_entry(feature: Feature) -> Document:
    entry: Document = {"type": feature.terrain.value, "name": feature.name}
    if feature.terrain in (Terrain.HILL, Terrain.MOUNTAIN):
        entry["level"] = feature.level
    if feature.terrain is Terrain.BUILDING:
        entry["armour"] = feature.armour
    return entry | {"points": [list(point) for point in feature.points]}


def _require_small(drawing: Document) -> None:
    """Before any geometry, so that a huge drawing is refused quickly."""
    terrain = drawing.get("terrain")
    entries = terrain if isinstance(terrain, list) else []
    if len(entries) > MOST_FEATURES:
        message = f"There are {len(entries):,} pieces of terrain, and the limit is {MOST_FEATURES}."
        raise DrawingError(Fault(f"{message} Delete some."))
    courses = (entry.get("points") for entry in entries if isinstance(entry, dict))
    points = sum(len(course) for course in courses if isinstance(course, list))
    if points > MOST_POINTS_IN_ALL:
        message = f"The terrain has {points:,} corners, and the limit is {MOST_POINTS_IN_ALL:,}."
        raise DrawingError(Fault(f"{message} Delete some, or draw simpler shapes."))


def _require_untangled(field: Battlefield) -> None:
    """A battle's geometry grows with the crossings, and a few scribbles can make millions."""
    edges = []
    for feature in field.features:
        course = feature.points + (() if feature.terrain in LINEAR else feature.points[:1])
        edges += [shapely.LineString(pair) for pair in pairwise(course)]
    tree, crossings = shapely.STRtree(edges), 0
    for edge in edges:
        crossings += len(tree.query(edge, predicate="crosses"))
        if crossings > 2 * MOST_CROSSINGS:  # each is met from both of its edges
            message = f"The shapes cross each other more than {MOST_CROSSINGS:,} times."
            raise DrawingError(Fault(f"{message} Delete some that overlap, or draw simpler ones."))


def _placed(fault: str, drawing: Document) -> Fault:
    """A reader's fault, in the editor's words and tied to the shape that it is about."""
    found = _PLACE.fullmatch(fault)
    if found is None:
        return Fault(fault)
    part, number, field, corner, wrong = found.groups()
    entries = drawing.get(part)
    entry = entries[int(number) - 1] if isinstance(entries, list) else None
    entry = entry if isinstance(entry, dict) else {}
    kind = "objective" if part == "objectives" else entry.get("type") or "terrain"
    called = str(entry.get("name") or f"{kind} {number}".capitalize())[:80]
    wrong = wrong.replace("List its corners in order around it", "Move a corner to untwist it")
    if corner:
        wrong = f"corner {corner} {wrong}"
    elif field and not wrong.startswith(("the ", "another ", "only ")):
        wrong = f"{'it' if field == 'at' else f'its {field}'} {wrong}"
    return Fault(f"{called}: {wrong}", part, int(number) - 1)
