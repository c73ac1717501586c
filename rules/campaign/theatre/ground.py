"""A sector as a scenario: its country, its objectives, and who attacks from where (CA-7, CA-9)."""

from collections.abc import Sequence
from math import dist

from rules.campaign.atlas import Sector
from rules.campaign.settings import Settings
from rules.engine.battlefield import Battlefield, Edge, Terrain
from rules.engine.geometry import Point, centre
from rules.engine.setup import ObjectiveSetup, Role, Scenario
from rules.scenarios.landscapes import generate_battlefield

ATTACKER = Role(key="attacker", name="Attacker", baseline=Edge.WEST)
DEFENDER = Role(key="defender", name="Defender", baseline=Edge.EAST, defends=True)
_EDGES = (Edge.WEST, Edge.EAST, Edge.NORTH, Edge.SOUTH)

# As shares of the table, from west to east and from north to south.
_MEETING = ((0.5, 0.5), (0.25, 0.5), (0.75, 0.5), (0.5, 0.22), (0.5, 0.78))
_ASSAULT = ((0.58, 0.5), (0.8, 0.35), (0.55, 0.78), (0.55, 0.2), (0.8, 0.7))
_NAMES = ("Alpha", "Bravo", "Charlie", "Delta", "Echo")
_OUT_OF_REACH = {Terrain.MOUNTAIN, Terrain.OPEN_WATER, Terrain.SWAMP, Terrain.DENSE_WOODS}


def roles_for(parties: int, *, defended: bool) -> list[Role]:
    """A defender comes last."""
    if defended and parties == 2:
        return [ATTACKER, DEFENDER]
    edges = [edge for edge in _EDGES if not (defended and edge is DEFENDER.baseline)]
    columns = [
        Role(key=f"column-{place + 1}", name=f"Column from the {edge}", baseline=edge)
        for place in range(parties - defended)
        for edge in [edges[place % len(edges)]]
    ]
    return columns + [DEFENDER] * defended


def scenario_for(
    sector: Sector, title: str, roles: Sequence[Role], seed: str, settings: Settings
) -> Scenario:
    """One `seed` for a whole war gives a sector the same ground whenever it is fought over."""
    field = generate_battlefield(sector.landscape, f"{seed}/{sector.key}")
    defended = any(role.defends for role in roles)
    spots = (_ASSAULT if defended else _MEETING)[: settings.battle_objectives]
    situation = (
        f"The defender holds {sector.name}, and the attacker must take it."
        if defended
        else f"The columns meet in {sector.name} with no time to dig in."
    )
    return Scenario(
        key="attack-and-defence" if defended else "encounter",
        title=title,
        briefing=f"{situation} The loser falls back. After a draw, whoever moved in goes back.",
        battlefield=field,
        roles=tuple(roles),
        objectives=tuple(
            ObjectiveSetup(name=f"Point {name}", at=_within_reach(field, spot))
            for name, spot in zip(_NAMES, spots, strict=False)
        ),
        turn_limit=settings.battle_turns,
    )


def _within_reach(field: Battlefield, shares: Point) -> Point:
    """The nearest place north or south of the spot that is clear of what stops vehicles."""
    obstacles = [
        (middle, max(dist(middle, point) for point in feature.points))
        for feature in field.features
        if feature.terrain in _OUT_OF_REACH
        for middle in [centre(feature.points)]
    ]
    x, y = round(shares[0] * field.width), round(shares[1] * field.depth)
    spots = [(float(x), float(y + shift)) for shift in sorted(range(-9, 10), key=abs)]
    clear = (s for s in spots if all(dist(s, middle) > reach for middle, reach in obstacles))
    return next(clear, spots[0])
