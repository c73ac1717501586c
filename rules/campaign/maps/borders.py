"""The ground that belongs to each sector: whatever is nearer to it than to any other."""

from collections.abc import Sequence

import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

Spot = tuple[float, float]


def cells(spots: Sequence[Spot], land: BaseGeometry) -> list[Polygon]:
    """In the order of the spots. Where the land splits a cell, the spot keeps its own piece."""
    if len(spots) < 2:
        return list(shapely.get_parts(land))[: len(spots)]
    diagram = shapely.voronoi_polygons(shapely.MultiPoint(spots), extend_to=land, ordered=True)
    return [
        min(shapely.get_parts(cell.intersection(land)), key=shapely.Point(spot).distance)
        for spot, cell in zip(spots, shapely.get_parts(diagram), strict=True)
    ]
