"""A scenario, stretched or squeezed onto a table of another size."""

from msgspec.structs import replace

from rules.engine.battlefield import Battlefield, Feature, Terrain
from rules.engine.geometry import Point, centre, rounded
from rules.engine.setup import Role, Scenario


def fitted(scenario: Scenario, length: float, breadth: float) -> Scenario:
    """The table's longer side goes along the battlefield's. Everything keeps its place on it."""
    old = scenario.battlefield
    width, depth = sorted((length, breadth), reverse=old.width >= old.depth)
    if (width, depth) == (old.width, old.depth):
        return scenario
    new = Battlefield(float(width), float(depth))
    features = tuple(_feature(each, old, new) for each in old.features)
    return replace(
        scenario,
        battlefield=replace(new, features=features),
        roles=tuple(_role(role, old, new) for role in scenario.roles),
        objectives=tuple(replace(o, at=_moved(o.at, old, new)) for o in scenario.objectives),
        wildlife=tuple(replace(w, at=_moved(w.at, old, new)) for w in scenario.wildlife),
    )


def _moved(point: Point, old: Battlefield, new: Battlefield) -> Point:
    return rounded((point[0] * new.width / old.width, point[1] * new.depth / old.depth))


def _feature(feature: Feature, old: Battlefield, new: Battlefield) -> Feature:
    """A building is a model, so it keeps its size if the table has room for it there."""
    if feature.terrain is Terrain.BUILDING:
        was = centre(feature.points)
        now = _moved(was, old, new)
        shifted = (rounded((x + now[0] - was[0], y + now[1] - was[1])) for x, y in feature.points)
        if all(map(new.holds, points := tuple(shifted))):
            return replace(feature, points=points)
    return replace(feature, points=tuple(_moved(point, old, new) for point in feature.points))


def _role(role: Role, old: Battlefield, new: Battlefield) -> Role:
    if role.depth is None:
        return role
    share = role.depth / old.length_from(role.baseline)
    return replace(role, depth=round(share * new.length_from(role.baseline), 1))
