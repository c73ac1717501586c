"""Set-ups for the toy ruleset. Importing this module registers it, as "toy"."""

from rules.engine.battlefield import Battlefield, Edge, Feature, Terrain
from rules.engine.setup import (
    DesignSetup,
    ElementSetup,
    Posting,
    Role,
    Scenario,
    Setup,
    SideSetup,
    UnitSetup,
)
from rules.registry import register_ruleset
from tests.support.toy_rules import PROFILES, TOY

register_ruleset(TOY)


def toy_unit(key, name, design="tank", size=3, **fields):
    elements = tuple(
        ElementSetup(key=f"{key}-{number}", name=f"{name} {number}", design=design)
        for number in range(1, size + 1)
    )
    return UnitSetup(key=key, name=name, elements=elements, **fields)


def toy_scenario(turns=3):
    wood = Feature(Terrain.LIGHT_WOODS, ((30, 18), (42, 16), (44, 28), (32, 30)), "Toy Wood")
    return Scenario(
        key="nursery",
        title="The Nursery Floor",
        briefing="Knock over more of theirs than they do of yours.",
        battlefield=Battlefield(features=(wood,)),
        roles=(
            Role(key="attacker", name="Attacker", baseline=Edge.WEST),
            Role(key="defender", name="Defender", baseline=Edge.EAST, defends=True),
        ),
        turn_limit=turns,
    )


def toy_setup(*, blue=None, red=None, turns=3, **fields):
    """Blue has tanks and an off-table battery that Red never sees. Red has tanks and a reserve."""
    blue = blue or (
        toy_unit("lancers", "Lancers"),
        toy_unit("guns", "Thunder", "gun", 2, posting=Posting.OFF_TABLE, munitions={"shell": 2}),
    )
    red = red or (
        toy_unit("hussars", "Hussars"),
        toy_unit("militia", "Militia", "rifles", posting=Posting.RESERVE),
    )
    return Setup(
        ruleset=TOY.key,
        scenario=toy_scenario(turns),
        sides=(
            SideSetup(key="blue", name="Blue Army", role="attacker", units=tuple(blue)),
            SideSetup(key="red", name="Red Army", role="defender", units=tuple(red)),
        ),
        designs={
            name: DesignSetup(name=f"Toy {name}", points=profile.points, spec={"toy": name})
            for name, profile in PROFILES.items()
        },
        **fields,
    )
