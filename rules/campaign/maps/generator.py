"""Makes a map from a seed, on which every faction starts with about the same chances."""

import math
from collections.abc import Iterable
from itertools import combinations, pairwise
from random import Random

import rustworkx
import shapely

from rules.campaign.atlas import USUAL_HEIGHT, WIDTH, Atlas, Route, RouteKind, Sector
from rules.campaign.maps.borders import Spot, cells
from rules.campaign.maps.checks import MOST_SECTORS
from rules.campaign.maps.place_names import place_names
from rules.scenarios.landscapes import Landscape

SIZES = {"small": 4, "medium": 5, "large": 7}  # sectors for each faction, beside the middle ground
_MIDDLE_GROUND = 4
_MARGIN = 25
_SEATINGS_TRIED = 300
_COUNTRY = (
    *(Landscape.PLAINS, Landscape.FARMLAND, Landscape.FOREST, Landscape.HILLS) * 2,
    *(Landscape.MOUNTAINS, Landscape.MARSH, Landscape.LAKELAND, Landscape.DESERT),
)

Graph = rustworkx.PyGraph[int, float]  # each route with its length
Distances = list[list[int]]  # in routes


def sectors_for(factions: int, size: str = "medium") -> int:
    return SIZES[size] * factions + _MIDDLE_GROUND


def generate_atlas(seed: str, factions: int, sectors: int | None = None) -> Atlas:
    """Each faction holds a home, with a depot and a spaceport, and one sector beside it."""
    count = sectors or sectors_for(factions)
    if not sectors_for(factions, "small") <= count <= MOST_SECTORS:
        raise ValueError(f"{count} sectors will not do for {factions} factions.")
    chance = Random(f"atlas/{seed}")
    spots = _scatter(chance, count)
    graph = _neighbours(chance, spots)
    apart: Distances = rustworkx.graph_distance_matrix(graph).astype(int).tolist()
    homes = _homes(chance, spots, apart, factions)
    held = _starting_ground(graph, apart, homes)
    objectives = _objectives(apart, homes, set(held))
    river = _river(graph, spots, {*homes, *objectives})
    landscapes = _landscapes(chance, spots, river, homes, objectives)
    names = place_names(landscapes, chance)
    keys = [name.lower().replace(" ", "-") for name in names]
    kinds = _route_kinds(graph, homes, objectives, river)
    return Atlas(
        sectors=tuple(
            Sector(
                key=keys[n],
                name=names[n],
                at=(round(spots[n][0]), round(spots[n][1])),
                landscape=landscapes[n],
                held_by=held.get(n),
                home=n in homes,
                depot=n in homes,
                spaceport=n in homes,
                objective=n in objectives,
            )
            for n in range(count)
        ),
        routes=tuple(Route((keys[a], keys[b]), kind) for (a, b), kind in sorted(kinds.items())),
    )


def _land() -> shapely.Polygon:
    return shapely.box(_MARGIN, _MARGIN, WIDTH - _MARGIN, USUAL_HEIGHT - _MARGIN)


def _scatter(chance: Random, count: int) -> list[Spot]:
    """Random spots, each moved to the middle of its ground until they are evenly spread."""
    land = _land()
    left, top, right, bottom = land.bounds
    spots = [(chance.uniform(left, right), chance.uniform(top, bottom)) for _ in range(count)]
    for _ in range(12):
        spots = [(round(c.centroid.x, 2), round(c.centroid.y, 2)) for c in cells(spots, land)]
    return sorted(spots)


def _neighbours(chance: Random, spots: list[Spot]) -> Graph:
    """Sectors that share a border, less a few, so that there are choke points but no dead ends."""
    ground = cells(spots, _land())
    graph: Graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(spots)))
    borders = []
    for a, b in shapely.STRtree(ground).query(ground, "dwithin", distance=0.01).T.tolist():
        if a < b:
            borders.append(
                (round(ground[a].buffer(0.1).intersection(ground[b].boundary).length), a, b)
            )
            graph.add_edge(a, b, math.dist(spots[a], spots[b]))
    for _, a, b in sorted(borders):
        crowded = graph.num_edges() > 1.8 * len(spots) and min(map(graph.degree, (a, b))) > 3
        if crowded and chance.random() < 0.85:
            graph.remove_edge(a, b)
            if not rustworkx.is_connected(graph):
                graph.add_edge(a, b, math.dist(spots[a], spots[b]))
    return graph


def _homes(chance: Random, spots: list[Spot], apart: Distances, factions: int) -> list[int]:
    """Of many ways to space them round the edge, the one that shares the ground most evenly."""

    def seating() -> list[int]:
        start, homes = chance.uniform(0, math.tau), list[int]()
        for number in range(factions):
            angle = start + math.tau * (number + chance.uniform(-0.2, 0.2)) / factions
            aim = (WIDTH * (1 + math.cos(angle)) / 2, USUAL_HEIGHT * (1 + math.sin(angle)) / 2)
            free = (n for n in range(len(spots)) if n not in homes)
            homes.append(min(free, key=lambda n: math.dist(spots[n], aim)))
        return homes

    def unfairness(homes: list[int]) -> tuple[int, float]:
        shares = _shares(apart, homes, range(len(spots)))
        nearest = min(apart[a][b] for a, b in combinations(homes, 2))
        return -min(nearest, 3), max(shares) - min(shares)

    return min((seating() for _ in range(_SEATINGS_TRIED)), key=unfairness)


def _shares(apart: Distances, homes: list[int], sectors: Iterable[int]) -> list[float]:
    """How many of these sectors each home would reach first, with ties shared."""
    shares = dict.fromkeys(homes, 0.0)
    for sector in sectors:
        least = min(apart[home][sector] for home in homes)
        first = [home for home in homes if apart[home][sector] == least]
        for home in first:
            shares[home] += 1 / len(first)
    return [round(share, 3) for share in shares.values()]


def _starting_ground(graph: Graph, apart: Distances, homes: list[int]) -> dict[int, int]:
    held = {home: number for number, home in enumerate(homes, 1)}
    for number, home in enumerate(homes, 1):
        safety = {
            n: min(apart[n][h] for h in homes if h != home) for n in sorted(graph.neighbors(home))
        }
        if free := [n for n in safety if n not in held]:
            held[max(free, key=safety.__getitem__)] = number
    return held


def _objectives(apart: Distances, homes: list[int], held: set[int]) -> list[int]:
    """One more than there are factions, on contested ground, and as near to one as to another."""
    free = [n for n in range(len(apart)) if n not in held]

    def unfairness(objectives: list[int]) -> float:
        shares = _shares(apart, homes, objectives)
        nearest = [sorted(apart[home][n] for home in homes) for n in objectives]
        uncontested = sum(second - first for first, second, *_ in nearest)
        crowded = sum(apart[a][b] == 1 for a, b in combinations(objectives, 2))
        return 4 * (max(shares) - min(shares)) + uncontested + crowded / 2

    chosen: list[int] = []
    for _ in range(3 * (len(homes) + 1)):  # Fill each place, then think again of each, twice.
        kept = chosen[-len(homes) :]
        best = min((n for n in free if n not in kept), key=lambda n: unfairness([*kept, n]))
        chosen = [*kept, best]
    return chosen


def _river(graph: Graph, spots: list[Spot], avoided: set[int]) -> list[int]:
    """It rises in the north, and runs toward the south as far as it can."""
    free = graph.copy()
    free.remove_nodes_from(sorted(avoided))
    source = min(free.nodes(), key=lambda n: math.dist(spots[n], (WIDTH / 2, 0)))
    courses = _ways_from(free, source).values()
    return max(courses, key=lambda course: spots[course[-1]][1], default=[source])


def _ways_from(graph: Graph, source: int) -> dict[int, list[int]]:
    ways = rustworkx.dijkstra_shortest_paths(graph, source, weight_fn=float)
    return {end: list(ways[end]) for end in sorted(ways)}


def _landscapes(
    chance: Random, spots: list[Spot], river: list[int], homes: list[int], objectives: list[int]
) -> list[Landscape]:
    """Country comes in stretches of two or three sectors."""
    hearts = chance.sample(spots, max(5, len(spots) // 2))
    kinds = chance.sample(_COUNTRY, len(_COUNTRY))
    landscapes = []
    for spot in spots:
        nearest = min(range(len(hearts)), key=lambda n: math.dist(hearts[n], spot))
        landscapes.append(kinds[nearest % len(kinds)])
    for n in river[::2]:
        landscapes[n] = Landscape.RIVER_VALLEY
    for n in objectives[::2]:
        landscapes[n] = Landscape.TOWN
    for n in homes:
        landscapes[n] = Landscape.FARMLAND
    return landscapes


def _route_kinds(
    graph: Graph, homes: list[int], objectives: list[int], river: list[int]
) -> dict[tuple[int, int], RouteKind]:
    """Roads lead from each home to its two nearest objectives."""
    roads: set[frozenset[int]] = set()
    for home in homes:
        ways = _ways_from(graph, home)
        for way in sorted((ways[objective] for objective in objectives), key=len)[:2]:
            roads.update(map(frozenset, pairwise(way)))
    reaches = set(map(frozenset, pairwise(river)))
    kinds = {}
    for a, b in graph.edge_list():
        lesser = RouteKind.RIVER if {a, b} in reaches else RouteKind.TRACK
        kinds[min(a, b), max(a, b)] = RouteKind.ROAD if {a, b} in roads else lesser
    return kinds
