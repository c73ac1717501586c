"""Armies for the demos, made of whatever stock units a ruleset has."""

from collections.abc import Iterable, Sequence
from itertools import count

from django.db import transaction

from campaign.designs.services import workshop_of
from campaign.forces.models import Force
from campaign.forces.ready_made import ReadyMade
from campaign.war.models import Faction
from campaign.war.muster import force_muster
from core.errors import RefusedError
from rules.campaign.settings import Settings
from rules.campaign.theatre.ground import ATTACKER
from rules.engine.battlefield import Battlefield
from rules.engine.setup import (
    DesignSetup,
    ElementSetup,
    Posting,
    Scenario,
    Setup,
    SideSetup,
    UnitSetup,
)
from rules.engine.troops import Quality
from rules.forces.names import call_sign, unit_name
from rules.scenarios.stock_forces import UnitTable, stock_patterns

GROUP_POINTS = 1450  # two such groups and their guns make the usual force of 4,000
Plan = list[list[UnitTable]]  # each group's units


def plan_of(ruleset: str, groups: int, points: int = GROUP_POINTS) -> Plan:
    """Every third group is guns. An army of fewer keeps its guns with its first group."""
    stock = stock_patterns(ruleset)
    if not stock:
        raise RefusedError("no_forces", f'The ruleset "{ruleset}" has no stock forces.')
    off_table = [unit for unit in stock if unit.get("posting") == Posting.OFF_TABLE]
    guns = stock_patterns(ruleset, "guns") or off_table
    line = _within(ruleset, [unit for unit in stock if unit not in off_table], points)
    plan = [guns if guns and number % 3 == 2 else line for number in range(groups)]
    return plan if groups > 2 else [[*line, *guns], *plan[1:]]


def _within(ruleset: str, patterns: Iterable[UnitTable], points: int) -> list[UnitTable]:
    """The first, and then each that can be afforded."""
    workshop = workshop_of(ruleset)
    library, chosen = workshop.library(), list[UnitTable]()
    for pattern in patterns:
        elements = pattern["elements"].items()
        price = sum(workshop.profile(library[design]).points * n for design, n in elements)
        if price <= points or not chosen:
            chosen.append(pattern)
            points -= price
    return chosen


@transaction.atomic
def army_muster(faction: Faction, plan: Plan, sectors: Sequence[str] = ()) -> Force:
    """Its groups start in `sectors`, and any more of them at home."""
    campaign, names = faction.campaign, list[str]()
    seed, numbers = f"{campaign.seed}/{faction.key}", count(1)
    groups = [[_unit(each, seed, names) for each in group] for group in plan]
    force = force_muster(faction, _ready_made(campaign.ruleset, groups), replacing=False)
    first = force.groups.get()
    for place, units in enumerate(groups):
        are_guns = all(unit.posting is Posting.OFF_TABLE for unit in units)
        group = force.groups.create(
            name=f"{call_sign(units[0].name)} {'Guns' if are_guns else 'Group'}",
            position=place,
            sector=sectors[place] if place < len(sectors) else "",
        )
        force.units.filter(position__in=[next(numbers) for _ in units]).update(group=group)
    first.delete()
    return force


def _unit(pattern: UnitTable, seed: str, taken: list[str]) -> UnitSetup:
    taken.append(unit_name(seed, None, taken))
    sign = call_sign(taken[-1])
    built = [design for design, number in pattern["elements"].items() for _ in range(number)]
    return UnitSetup(
        key=sign,
        name=f"{sign} {pattern['name'].split()[-1]}",
        elements=tuple(
            ElementSetup(key=f"{sign}-{number}", name=f"{sign} {number}", design=design)
            for number, design in enumerate(built, 1)
        ),
        command=pattern.get("command", False),
        posting=Posting(pattern.get("posting", Posting.TABLE)),
        munitions=pattern.get("munitions", {}),
    )


def _ready_made(ruleset: str, groups: list[list[UnitSetup]]) -> ReadyMade:
    workshop, units = workshop_of(ruleset), tuple(unit for group in groups for unit in group)
    used = {element.design for unit in units for element in unit.elements}
    designs = {
        name: DesignSetup(name=name, points=workshop.profile(spec).points, spec=spec)
        for name, spec in workshop.library().items()
        if name in used
    }
    parade = Scenario(
        key="muster", title="Muster", briefing="", battlefield=Battlefield(), roles=(ATTACKER,)
    )
    side = SideSetup(key="demo", name="Demo", role=ATTACKER.key, units=units)
    return ReadyMade(Setup(ruleset=ruleset, scenario=parade, sides=(side,), designs=designs), side)


def force_season(force: Force, settings: Settings) -> None:
    """Give a force a past, before its war starts: its line units are close to promotion."""
    line = force.units.filter(is_command=False, posting=Posting.TABLE, quality=Quality.REGULAR)
    for number, unit in enumerate(line):
        if number % 2:
            unit.quality, unit.experience = Quality.GREEN, settings.green_threshold - 1
        else:
            unit.experience = settings.regular_threshold - 1
        unit.save(update_fields=["quality", "experience"])
