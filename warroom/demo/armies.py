"""The two armies of the demo. Each has a reserve, and a battery with a radar off the table."""

from typing import Any

from campaign.designs.services import workshop_of
from campaign.forces.ready_made import ReadyMade
from rules.engine.setup import DesignSetup, ElementSetup, Posting, Setup, SideSetup, UnitSetup
from rules.engine.troops import Quality
from rules.registry import DEFAULT_RULESET
from rules.scenarios import scenario_named


def _unit(name: str, designs: dict[str, int], **fields: Any) -> UnitSetup:
    call_sign = name.split()[0]
    built = [design for design, count in designs.items() for _ in range(count)]
    elements = tuple(
        ElementSetup(key=f"{call_sign}-{number}", name=f"{call_sign} {number}", design=design)
        for number, design in enumerate(built, 1)
    )
    return UnitSetup(key=call_sign, name=name, elements=elements, **fields)


_HEADQUARTERS = {"Command Vehicle": 1, "Area-Defence Vehicle": 1}
_INFANTRY = {"Infantry Carrier": 2, "Line Rifle Team": 3, "Line GMS Team": 1}
_BATTERY = {"Medium Artillery Vehicle": 3, "Counter-Battery Radar": 1}
_SHELLS = {"HEF": 1, "MAK": 2}

# Many tanks against lighter guns, so that some come home damaged and not as wrecks.
OURS = (
    _unit("Sceptre Headquarters", _HEADQUARTERS, command=True),
    _unit("Sabre Troop", {"Medium Battle Tank": 4}),
    _unit("Gauntlet Troop", {"Medium Battle Tank": 4}),
    _unit("Tempest Troop", {"Heavy Hover Tank": 3}, quality=Quality.VETERAN),
    _unit("Bastion Platoon", _INFANTRY),
    _unit("Ferret Scouts", {"Scout Car": 2}, posting=Posting.RESERVE),
    _unit("Drum Battery", _BATTERY, posting=Posting.OFF_TABLE, munitions=_SHELLS),
)
# Weaker, since it replaces its losses and the player's units meet the first Fight as they are.
THEIRS = (
    _unit("Banner Headquarters", _HEADQUARTERS, command=True),
    _unit("Hammer Troop", {"Medium Battle Tank": 2}),
    _unit("Anvil Troop", {"Colonial Tank": 3}),
    _unit("Magpie Scouts", {"Scout Car": 3}),
    _unit("Rampart Platoon", _INFANTRY),
    _unit("Hornet Troop", {"Colonial Tank": 2}, posting=Posting.RESERVE),
    _unit("Gong Battery", _BATTERY, posting=Posting.OFF_TABLE, munitions=_SHELLS),
)


def army_of(units: tuple[UnitSetup, ...]) -> ReadyMade:
    workshop = workshop_of(DEFAULT_RULESET)
    used = {element.design for unit in units for element in unit.elements}
    designs = {
        name: DesignSetup(name=name, points=workshop.profile(spec).points, spec=spec)
        for name, spec in workshop.library().items()
        if name in used
    }
    scenario = scenario_named("meeting-engagement").scenario
    side = SideSetup(key="demo", name="Demo", role=scenario.roles[0].key, units=units)
    setup = Setup(ruleset=DEFAULT_RULESET, scenario=scenario, sides=(side,), designs=designs)
    return ReadyMade(setup, side)
