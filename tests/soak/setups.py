"""A random set-up from a seed: a small table, the roles, the house rules and both forces."""

from random import Random

from msgspec import structs

from rules.dirtside.chits import STANDARD_POT
from rules.dirtside.options import HOUSE_RULES
from rules.engine.battlefield import Battlefield, Edge, Feature, Terrain
from rules.engine.setup import (
    Escort,
    ObjectiveSetup,
    Reinforcements,
    Role,
    Scenario,
    Setup,
    SideSetup,
    TableKind,
    Wildlife,
)
from rules.scenarios.landscapes import Landscape, generate_battlefield
from tests.soak.forces import ARMS, random_force

SIDES = ("blue", "red")
EDGES = list(Edge)
PATCHES = [Terrain.BUILDING, Terrain.URBAN, Terrain.LIGHT_WOODS, Terrain.HILL, Terrain.OPEN_WATER]


def random_setup(seed):
    chance, designs = Random(f"set-up {seed}"), {}
    # The seed names one arm, so that even a short run of seeds meets them all.
    arms = [list(ARMS)[seed % len(ARMS)]] * 3 + [chance.choice(list(ARMS))]
    sides = tuple(
        SideSetup(
            key=key, name=key.title(), role=key, units=random_force(chance, key, arms, designs)
        )
        for key in SIDES
    )
    field = _battlefield(chance, seed, flooded="boats" in arms)
    # A casevac must wait for casualties, and then needs four turns to go and come back.
    turns = 8 if arms[0] == "medics" else chance.choice((2, 2, 3, 3, 4))
    return Setup(
        ruleset="dirtside",
        scenario=_scenario(chance, field, turns),
        sides=sides,
        designs=designs,
        options=_house_rules(chance),
        table=TableKind.DECLARED if chance.random() < 0.4 else TableKind.MAPPED,
    )


def _battlefield(chance, seed, *, flooded):
    width, depth = chance.choice((24, 24, 30)), chance.choice((24, 24, 30))
    field = generate_battlefield(chance.choice(list(Landscape)), str(seed), width, depth)
    extra = [_patch(chance, field) for _ in range(chance.randint(0, 3))]
    if flooded:
        # A cross of water reaches every baseline, so that boats can deploy.
        extra.append(_box(Terrain.OPEN_WATER, 0, 0.2 * depth, width, 0.4 * depth))
        extra.append(_box(Terrain.OPEN_WATER, 0.2 * width, 0, 0.4 * width, depth))
    if chance.random() < 0.2:
        course = (chance.choice((0.1, 0.5, 0.7)) * width, 0), (width / 2, depth)
        extra.append(Feature(chance.choice((Terrain.RIVER, Terrain.HIGHWAY)), course))
    return Battlefield(width, depth, (*field.features, *extra))


def _patch(chance, field):
    """Anywhere at all: over other terrain, or against an edge."""
    terrain = chance.choice(PATCHES)
    size = 2 if terrain is Terrain.BUILDING else chance.randint(3, 8)
    west, north = chance.randint(0, field.width - size), chance.randint(0, field.depth - size)
    return _box(terrain, west, north, west + size, north + size)


def _box(terrain, west, north, east, south):
    corners = (west, north), (east, north), (east, south), (west, south)
    return Feature(terrain, tuple((round(x, 1), round(y, 1)) for x, y in corners))


def _spot(chance, field):
    return chance.randint(1, field.width - 1), chance.randint(1, field.depth - 1)


def _scenario(chance, field, turns):
    objectives = tuple(
        ObjectiveSetup(name=name, at=_spot(chance, field), value=chance.choice((None, None, 2)))
        for name in ("The farm", "The mast")[: chance.randint(0, 2)]
    )
    wildlife = tuple(
        Wildlife(name=name, at=_spot(chance, field), roams=roams)
        for name, roams in (("Stranglevine", False), ("Sand dragon", True))
        if chance.random() < 0.12
    )
    return Scenario(
        key="soak",
        title="Soak",
        battlefield=field,
        roles=_roles(chance, [each.name for each in objectives]),
        objectives=objectives,
        wildlife=wildlife,
        turn_limit=turns,
    )


def _roles(chance, objectives):
    near = chance.randrange(len(EDGES))
    far = (near + chance.choice((2, 2, 2, 2, 1))) % len(EDGES)
    first, second = (
        _role(chance, key, EDGES[edge], objectives)
        for key, edge in zip(chance.sample(SIDES, 2), (near, far), strict=True)
    )
    if chance.random() < 0.55:
        mines = {kind: chance.choice((0, 0, 1, 2)) for kind in ("minefields", "jumping_minefields")}
        second = structs.replace(second, defends=True, **mines)
    if chance.random() < 0.15:
        first = structs.replace(first, must_withdraw=True)
    elif chance.random() < 0.15:
        escort = Escort(edge=chance.choice(EDGES), wins=0.6, draws=0.3, capturable=True)
        first = structs.replace(first, escort=escort)
    return first, second


def _role(chance, key, baseline, objectives):
    return Role(
        key=key,
        name=key.title(),
        baseline=baseline,
        objectives=chance.choice((0, 0, 1, 2)),
        depth=chance.choice((None, 10, 12, 12)),
        frenzy=chance.random() < 0.08,
        reinforcements=Reinforcements(
            from_turn=chance.randint(1, 2),
            needs=chance.choice((0, 3, 6)),
            edge=chance.choice((None, None, *EDGES)),
            delayed_by=chance.choice((None, *objectives)),
        ),
    )


def _house_rules(chance):
    """Weather and strange worlds forbid much, so they are the exception."""
    options = {
        rule.name: chance.choice(rule.choices).value
        for rule in HOUSE_RULES
        if rule.choices and chance.random() < {"weather": 0.3, "world": 0.1}.get(rule.name, 1)
    }
    if chance.random() < 0.15:
        options["pot"] = {chit: chance.randint(0, 30) for chit in chance.sample([*STANDARD_POT], 3)}
    return options
