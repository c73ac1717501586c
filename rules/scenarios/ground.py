"""Reads a scenario's table, terrain and objectives."""

from typing import Any

import shapely

from rules.engine.battlefield import LINEAR, Battlefield, Feature, Terrain
from rules.engine.geometry import Point
from rules.engine.setup import ObjectiveSetup, Wildlife
from rules.scenarios.landscapes import Landscape, generate_battlefield
from rules.scenarios.section import Section, is_number, slug

MOST_FEATURES = 500
MOST_POINTS = 200
MOST_OBJECTIVES = 14
MOST_WILDLIFE = 50
HIGHEST_LEVEL = 9
STOUTEST_BUILDING = 7
SHORTEST_SIDE, LONGEST_SIDE = 24, 480


def read_battlefield(file: Section) -> Battlefield:
    table, usual = file.section("table"), Battlefield()
    width = table.number("width", usual.width, SHORTEST_SIDE, LONGEST_SIDE)
    depth = table.number("depth", usual.depth, SHORTEST_SIDE, LONGEST_SIDE)
    landscape = table.choice("landscape", tuple(Landscape))
    seed = table.whole("seed", 1, 0, 2**63 - 1)
    table.finish()
    bare = Battlefield(width, depth)
    if landscape:
        bare = generate_battlefield(landscape, str(seed), width, depth)
    drawn = (_read_feature(entry, bare) for entry in file.sections("terrain", MOST_FEATURES))
    return Battlefield(width, depth, (*bare.features, *filter(None, drawn)))


def read_objectives(file: Section, battlefield: Battlefield) -> tuple[ObjectiveSetup, ...]:
    objectives: list[ObjectiveSetup] = []
    for entry in file.sections("objectives", MOST_OBJECTIVES):
        name = entry.text("name")
        if name and any(slug(other.name) == slug(name) for other in objectives):
            entry.fault("name", f'another objective is already called "{name}".')
        at = _read_place(entry, battlefield)
        value = entry.whole("value", 0, 1, 100) or None
        entry.finish()
        objectives.append(ObjectiveSetup(name=name, at=at, value=value))
    return tuple(objectives)


def read_wildlife(file: Section, battlefield: Battlefield) -> tuple[Wildlife, ...]:
    wildlife: list[Wildlife] = []
    for entry in file.sections("wildlife", MOST_WILDLIFE):
        name = entry.text("name")
        if name and any(slug(other.name) == slug(name) for other in wildlife):
            entry.fault("name", f'another entry is already called "{name}".')
        at = _read_place(entry, battlefield)
        wildlife.append(Wildlife(name=name, at=at, roams=entry.flag("roams")))
        entry.finish()
    return tuple(wildlife)


def _read_place(entry: Section, battlefield: Battlefield) -> Point:
    at = entry.value("at", required=True)
    if at is not None and (fault := _point_fault(at, battlefield)):
        entry.fault("at", fault)
        at = None
    return _point(at or (0, 0))


def _read_feature(entry: Section, battlefield: Battlefield) -> Feature | None:
    terrain = entry.choice("type", tuple(Terrain), required=True)
    name = entry.text("name", "")
    level = entry.whole("level", 1, 1, HIGHEST_LEVEL)
    armour = entry.whole("armour", 3, 1, STOUTEST_BUILDING)
    if "armour" in entry and terrain not in (None, Terrain.BUILDING):
        entry.fault("armour", "only a building has armour.")
    points = _read_points(entry, battlefield)
    entry.finish()
    if terrain is None or points is None:
        return None
    if terrain not in LINEAR and len(points) > 1 and points[0] == points[-1]:
        points = points[:-1]
    if fault := _shape_fault(terrain, points):
        called = f'"{name}"' if name else f"this {terrain}"
        entry.fault("points", fault.format(called))
        return None
    return Feature(terrain, points, name, level, armour)


def _read_points(entry: Section, battlefield: Battlefield) -> tuple[Point, ...] | None:
    points = entry.value("points", required=True)
    if points is None:
        return None
    if not isinstance(points, list) or len(points) > MOST_POINTS:
        entry.fault("points", f"must be a list of at most {MOST_POINTS} points, such as [12, 30].")
        return None
    faults = [
        f"{entry.place('points')}[{number}]: {fault}"
        for number, point in enumerate(points, 1)
        if (fault := _point_fault(point, battlefield))
    ]
    entry.faults.extend(faults)
    return None if faults else tuple(map(_point, points))


def _point(pair: Any) -> Point:
    return float(pair[0]), float(pair[1])


def _point_fault(point: Any, battlefield: Battlefield) -> str | None:
    if not (isinstance(point, list) and len(point) == 2 and all(map(is_number, point))):
        return "must be two numbers in brackets, such as [12, 30]."
    if not battlefield.holds((point[0], point[1])):
        return f"lies off the table, which is {battlefield.width:g} by {battlefield.depth:g}."
    return None


def _shape_fault(terrain: Terrain, points: tuple[Point, ...]) -> str | None:
    if terrain in LINEAR:
        return "the course of {} needs two different points." if len(set(points)) < 2 else None
    if len(set(points)) < 3:
        return "the outline of {} needs three different points."
    outline = shapely.Polygon(points)
    if outline.convex_hull.area < 0.01:
        return "the outline of {} encloses no ground."
    if not outline.is_valid:
        return "the outline of {} crosses itself. List its corners in order around it."
    return None
