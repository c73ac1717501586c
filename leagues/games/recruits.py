"""The units that a player may add to an escalation force: their own, and the ready-made ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from accounts.models import User
from campaign.forces.models import UnitStatus
from campaign.forces.ready_made import ready_made_forces
from campaign.forces.rosters import roster_of
from campaign.forces.selectors import units_in_full
from core.errors import RefusedError
from rules.admission import admitted
from rules.forces.audit import Check, Terms, audit, points_of
from rules.forces.roster import Condition, Remaining, Roster, RosterUnit
from rules.registry import ruleset_named


@dataclass(frozen=True)
class Offer:
    key: str
    heading: str  # the force that it is copied from
    roster: Roster  # of the one unit
    points: int

    @property
    def name(self) -> str:
        return self.roster.units[0].name


def recruits_on_offer(user: User, ruleset: str) -> list[Offer]:
    workshop = ruleset_named(ruleset).workshop
    return [
        Offer(key, heading, roster, points_of(roster, workshop))
        for key, heading, roster in _models(user, ruleset)
    ]


def recruits_named(user: User, ruleset: str, key: str) -> Roster:
    roster = next((roster for each, _, roster in _models(user, ruleset) if each == key), None)
    if roster is None:
        raise RefusedError("no_such_unit", "There is no such unit to add. Choose again.", "unit")
    for finding in audit(roster, ruleset_named(ruleset).workshop, Terms()).findings:
        if finding.bars or finding.check is Check.DESIGNS:
            raise RefusedError("faulty_unit", f"It cannot join yet. {finding.message}", "unit")
    return roster


def _models(user: User, ruleset: str) -> Iterator[tuple[str, str, Roster]]:
    own = units_in_full().filter(
        force__owner=user,
        force__faction=None,
        force__ruleset__in=admitted(ruleset),
        status=UnitStatus.ACTIVE,
    )
    for force, group in groupby(own, lambda unit: unit.force):
        units = list(group)
        roster = roster_of(units)
        for unit, listed in zip(units, roster.units, strict=True):
            yield str(unit.uuid), force.name, _alone(listed, roster)
    for key, ready in ready_made_forces(ruleset).items():
        roster, heading = ready.roster, f"{ready.side.name} ({ready.setup.scenario.title})"
        for number, listed in enumerate(roster.units, 1):
            yield f"{key}.{number}", heading, _alone(listed, roster)


def _alone(unit: RosterUnit, roster: Roster) -> Roster:
    """Whole and fully loaded, with only its own designs."""
    used = list(dict.fromkeys(element.design for element in unit.elements))
    elements = [
        replace(each, design=used.index(each.design), condition=Condition.FIT, damage=())
        for each in unit.elements
    ]
    whole = replace(unit, elements=elements, remaining=Remaining(), past=(), notes="")
    return Roster(groups=[unit.group], units=[whole], designs=[roster.designs[n] for n in used])
