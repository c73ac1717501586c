"""What is wrong with a map: flaws that it cannot be saved with, and faults that stop a war."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from msgspec.structs import replace

from rules.campaign.atlas import ATLAS_FORMAT, WIDTH, Atlas, RouteKind, Sector

MOST_SECTORS = 400
MOST_ROUTES = 1200
LONGEST_NAME = 40
MOST_VALUE = 100_000
HEIGHTS = (250, 2000)
LEAST_GAP = 12  # between sectors, so that each can be picked out

_KEY = re.compile(rf"[a-z0-9][a-z0-9-]{{0,{LONGEST_NAME - 1}}}")


def flaws(atlas: Atlas) -> Iterator[str]:
    if atlas.format > ATLAS_FORMAT:
        yield "This map was made by a newer Warroom."
    elif len(atlas.sectors) > MOST_SECTORS or len(atlas.routes) > MOST_ROUTES:
        yield f"A map has at most {MOST_SECTORS} sectors and {MOST_ROUTES:,} routes."
    elif not HEIGHTS[0] <= atlas.height <= HEIGHTS[1]:
        yield f"A map is {WIDTH} wide, and from {HEIGHTS[0]} to {HEIGHTS[1]} high."
    else:
        for sector in atlas.sectors:
            yield from _sector_flaws(sector, atlas.height)
        yield from _clashes(atlas)
        yield from _route_flaws(atlas)


def faults(atlas: Atlas, factions: Mapping[int, str]) -> list[str]:
    """Why these factions, by number and name, could not fight over a map that has no flaws."""
    if not atlas.sectors:
        return ["The map has no sectors."]
    found = list(_cut_off(atlas))
    for number, name in factions.items():
        held = [sector for sector in atlas.sectors if sector.held_by == number]
        if not any(sector.home for sector in held):
            found.append(f"{name} has no home sector. Give it a sector, and mark that as home.")
        if not any(sector.depot for sector in held):
            found.append(f"{name} has no depot. Put one in a sector that it holds.")
    for sector in atlas.sectors:
        if sector.held_by is not None and sector.held_by not in factions:
            found.append(f"{sector.name} is held by a faction that is not in this war.")
        elif sector.home and sector.held_by is None:
            found.append(f"{sector.name} is marked as a home, but nobody holds it.")
    return found


def _sector_flaws(sector: Sector, height: int) -> Iterator[str]:
    name = sector.name[:LONGEST_NAME]
    if not sector.name.strip() or name != sector.name or not name.isprintable():
        yield f'"{name}" will not do as a sector\'s name. Use 1 to {LONGEST_NAME} characters.'
    if len(sector.region) > LONGEST_NAME or not sector.region.isprintable():
        yield f"The region of {name} needs a name of at most {LONGEST_NAME} characters."
    if not _KEY.fullmatch(sector.key):
        yield f"The key of {name} must be 1 to {LONGEST_NAME} small letters, digits or hyphens."
    if not (0 <= sector.at[0] <= WIDTH and 0 <= sector.at[1] <= height):
        yield f"{name} is off the map, which is {WIDTH} across and {height} down."
    if any(not 0 <= (value or 0) <= MOST_VALUE for value in (sector.income, sector.victory_value)):
        yield f"The income and victory value of {name} must be from 0 to {MOST_VALUE:,}."


def _clashes(atlas: Atlas) -> Iterator[str]:
    for key, count in Counter(sector.key for sector in atlas.sectors).items():
        if count > 1:
            yield f'Two sectors have the key "{key}".'
    for one, other in combinations(atlas.sectors, 2):
        if one.name.casefold() == other.name.casefold():
            yield f"Two sectors cannot both be called {other.name}."
        elif math.dist(one.at, other.at) < LEAST_GAP:
            yield f"{other.name} is on top of {one.name}. Move them apart."


def _route_flaws(atlas: Atlas) -> Iterator[str]:
    seen = set()
    for route in atlas.routes:
        if missing := [end for end in route.ends if end not in atlas.by_key]:
            yield f'A route leads to "{missing[0][:LONGEST_NAME]}", which is not on the map.'
            continue
        one, other = map(atlas.name, route.ends)
        if route.ends[0] == route.ends[1]:
            yield f"A route cannot lead from {one} to itself."
        elif frozenset(route.ends) in seen:
            yield f"{one} and {other} are joined twice. Keep one route."
        elif not 0 <= (route.capacity or 0) <= MOST_VALUE:
            yield f"The capacity from {one} to {other} must be from 0 to {MOST_VALUE:,}."
        seen.add(frozenset(route.ends))


def _cut_off(atlas: Atlas) -> Iterator[str]:
    """Every part of the map but the largest. Most groups cannot use an air corridor."""
    atlas = replace(atlas, routes=tuple(r for r in atlas.routes if r.kind is not RouteKind.AIR))
    parts: list[list[str]] = []
    for sector in atlas.sectors:
        if not any(sector.key in part for part in parts):
            parts.append(list(atlas.distances([sector.key])))
    for part in sorted(parts, key=len, reverse=True)[1:]:
        names = ", ".join(sorted(map(atlas.name, part)))
        yield f"{names} cannot be reached from the rest of the map. Add a road, track or river."
