"""Losses that no unit is credited with still count as points destroyed (CA-6)."""

from collections.abc import Sequence

from campaign.war.lineup import FIXTURE
from campaign.war.models import Participant
from rules.engine.report import Fate, Report
from rules.engine.setup import Setup, SideSetup


def uncredited_share(
    participant: Participant, everyone: Sequence[Participant], setup: Setup, report: Report
) -> int:
    """A side's are shared equally among its enemies, but for those that only lent units."""
    if participant.supporting:
        return 0
    fighters = [each.side for each in everyone if not each.supporting]
    return sum(
        _uncredited(side, setup, report) // sum(key != side.key for key in fighters)
        for side in setup.sides
        if side.key != participant.side
    )


def _uncredited(side: SideSetup, setup: Setup, report: Report) -> int:
    """A friend's shell earns no credit, and a strongpoint has no history in which to keep it."""
    hostile = (unit for each in report.sides if each.key != side.key for unit in each.units)
    killers = (e for unit in hostile if not unit.key.startswith(FIXTURE) for e in unit.elements)
    fallen = {e.key for e in report.elements if e.fate not in (Fate.SURVIVED, Fate.ASTRAY)}
    fallen -= {victim for element in killers for victim in element.kills}
    own = (element for unit in side.units for element in unit.elements)
    return sum(setup.designs[each.design].points for each in own if each.key in fallen)
