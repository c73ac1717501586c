"""Forces to start from: the sides of the built-in scenarios."""

from dataclasses import dataclass
from functools import cached_property

from campaign.designs.selectors import design_shipped
from campaign.designs.services import designs_freeze
from campaign.forces.models import Element, Force, Unit
from rules.admission import admitted, library_admitted
from rules.campaign.leaders import leader_name
from rules.engine.setup import Setup, SideSetup, UnitSetup
from rules.forces.audit import points_of
from rules.forces.roster import FIRST_GROUP, Roster, RosterElement, RosterUnit
from rules.registry import ruleset_named
from rules.scenarios import scenarios


@dataclass(frozen=True)
class ReadyMade:
    setup: Setup
    side: SideSetup

    @property
    def key(self) -> str:
        return f"{self.setup.scenario.key}.{self.side.key}"

    @property
    def roster(self) -> Roster:
        keys = list(self.setup.designs)
        units = [
            RosterUnit(
                group=FIRST_GROUP,
                name=unit.name,
                command=unit.command,
                posting=unit.posting,
                quality=unit.quality,
                leadership=unit.leadership,
                munitions=dict(unit.munitions),
                elements=[
                    RosterElement(name=e.name, design=keys.index(e.design)) for e in unit.elements
                ],
            )
            for unit in self.side.units
        ]
        return Roster(groups=[FIRST_GROUP], units=units, designs=list(self.setup.designs.values()))

    @cached_property
    def points(self) -> int:
        """With its ammunition, as the builder counts."""
        return points_of(self.roster, ruleset_named(self.setup.ruleset).workshop)

    @property
    def label(self) -> str:
        size = f"{len(self.side.units)} units, {self.points:,} points"
        return f"{self.side.name} ({self.setup.scenario.title}): {size}"


def ready_made_forces(ruleset: str) -> dict[str, ReadyMade]:
    library = library_admitted(ruleset)
    setups = [
        setup
        for setup in scenarios()
        if setup.ruleset in admitted(ruleset)
        and all(d.name in library for d in setup.designs.values())
    ]
    setups.sort(key=lambda setup: setup.ruleset != ruleset)  # its own before those it admits
    forces = (ReadyMade(setup, side) for setup in setups for side in setup.sides)
    return {force.key: force for force in forces}


def force_fill(force: Force, source: ReadyMade, seed: str) -> None:
    """Give an empty force one combat group like `source`, rested and with named leaders."""
    used = {element.design for unit in source.side.units for element in unit.elements}
    designs = {key: design_shipped(force.ruleset, source.setup.designs[key].name) for key in used}
    designs_freeze(designs.values())
    group = force.groups.create(name=f"Combat Group {source.side.units[0].name.split()[0]}")
    built: dict[str, Element] = {}
    for number, model in enumerate(source.side.units, 1):
        unit = _unit_like(model, Unit(force=force, group=group, key=f"u{number}", position=number))
        unit.leader = leader_name(seed, unit.battle_key, "Maj" if model.command else "Lt")
        unit.save()
        for place, element in enumerate(model.elements, 1):
            built[element.key] = unit.elements.create(
                key=f"e{place}", name=element.name, position=place, design=designs[element.design]
            )
    for element in (element for unit in source.side.units for element in unit.elements):
        if element.carrier:
            built[element.key].carrier = built[element.carrier]
            built[element.key].save(update_fields=["carrier"])


def _unit_like(model: UnitSetup, unit: Unit) -> Unit:
    unit.name, unit.is_command, unit.posting = model.name, model.command, model.posting
    unit.quality, unit.leadership = model.quality, model.leadership
    unit.munitions = dict(model.munitions)
    return unit
