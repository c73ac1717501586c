"""What the umpire can send from home."""

from functools import cache
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.models import User
from campaign.designs.models import Design
from campaign.designs.selectors import design_shipped, designs_current
from campaign.forces.ready_made import ready_made_forces
from campaign.war.models import Campaign


class ReadyUnit(NamedTuple):
    key: str
    force: str
    name: str
    points: int
    design_names: tuple[str, ...]  # one for each element

    def designs(self, ruleset: str) -> list[Design]:
        shipped = {name: design_shipped(ruleset, name) for name in set(self.design_names)}
        return [shipped[name] for name in self.design_names]


@cache
def ready_units(ruleset: str) -> dict[str, ReadyUnit]:
    """The units of the built-in scenarios, leaving out any that is built like an earlier one."""
    units: dict[tuple[str, ...], ReadyUnit] = {}
    for force in ready_made_forces(ruleset).values():
        title = f"{force.side.name} ({force.setup.scenario.title})"
        for unit in force.side.units:
            designs = [force.setup.designs[element.design] for element in unit.elements]
            names, points = tuple(d.name for d in designs), sum(d.points for d in designs)
            ready = ReadyUnit(f"{force.key}.{unit.key}", title, unit.name, points, names)
            units.setdefault(tuple(sorted(names)), ready)
    return {unit.key: unit for unit in units.values()}


def designs_on_offer(campaign: Campaign, umpire: User) -> QuerySet[Design]:
    return designs_current(umpire).filter(ruleset=campaign.ruleset, legal=True).order_by("name")
