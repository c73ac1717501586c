"""The forces that may take a side in a one-off battle, in place of the scenario's own."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from accounts.models import User
from campaign.forces.models import Force, Unit
from campaign.forces.ready_made import ready_made_forces
from campaign.forces.rosters import Survey
from campaign.forces.selectors import with_sizes
from core.errors import RefusedError
from rules.admission import admitted
from rules.engine.setup import DesignSetup, ElementSetup, Posting, Setup, UnitSetup
from rules.engine.troops import Confidence, Quality
from rules.forces.roster import Condition, Roster, RosterUnit

SCENARIOS_OWN, BROUGHT = "scenario", "brought"

Menu = dict[str, list[tuple[str, str]]]


@dataclass(frozen=True)
class Army:
    name: str
    units: tuple[UnitSetup, ...]
    designs: Mapping[str, DesignSetup]
    points: int
    keeps_keys: bool = False  # they lead back from a report to the places in a roster


def armies_on_offer(user: User, ruleset: str) -> Menu:
    """Keys and labels, under the headings of a menu."""
    own = [
        (str(force.uuid), f"{force}: {size} unit{'s' * (size != 1)}")
        for force in _own_forces(user, ruleset)
        if (size := vars(force)["unit_count"])
    ]
    ready = [(key, force.label) for key, force in ready_made_forces(ruleset).items()]
    return {name: keys for name, keys in (("Your forces", own), ("Ready-made", ready)) if keys}


def army_named(user: User, ruleset: str, key: str, field: str) -> Army:
    if ready := ready_made_forces(ruleset).get(key):
        return Army(ready.side.name, ready.side.units, ready.setup.designs, ready.points)
    force = next((each for each in _own_forces(user, ruleset) if str(each.uuid) == key), None)
    if force is None:
        raise RefusedError("no_such_force", "There is no such force. Choose again.", field)
    survey = Survey(force)
    if faults := survey.audit.bars:
        message = f"{force} cannot take the field yet. {faults[0].message}"
        raise RefusedError("faulty_force", message, field)
    units = [unit for unit in survey.units if unit.fit_elements]
    if not units:
        raise RefusedError("empty_force", f"{force} has nothing fit to fight.", field)
    designs = {str(e.design_id): e.design.as_setup() for u in units for e in u.fit_elements}
    return Army(force.name, tuple(map(_as_setup, units)), designs, survey.audit.points)


def army_listed(name: str, roster: Roster, points: int, only: Collection[int] = ()) -> Army:
    """What is fit to fight in a roster, or in `only` its units with these numbers."""
    units = (
        _as_listed(number, unit)
        for number, unit in enumerate(roster.units, 1)
        if number in only or not only
    )
    designs = {str(place): design for place, design in enumerate(roster.designs)}
    return Army(name, tuple(u for u in units if u.elements), designs, points, keeps_keys=True)


def with_army(setup: Setup, key: str, army: Army, limit: int | None, field: str) -> Setup:
    """The set-up with this army on that side, under keys of the side's own."""
    side = next(side for side in setup.sides if side.key == key)
    role = setup.scenario.role(side.role)
    if role.escort and role.escort.edge is role.baseline:
        message = f"{side.name} escorts some of its own units, so it needs the scenario's force."
        raise RefusedError("needs_its_own_force", message, field)
    if limit and army.points > limit:
        message = f"{army.name} costs {army.points:,} points, and the limit is {limit:,}."
        raise RefusedError("over_the_limit", message, field)
    # Numbered as they are met, since a design's own key may be a database id.
    used = dict.fromkeys(element.design for unit in army.units for element in unit.elements)
    marks = {old: f"{key}.d{number}" for number, old in enumerate(used, 1)}
    units = tuple(
        _rekeyed(unit, f"{key}.{unit.key if army.keeps_keys else number}", marks, army.keeps_keys)
        for number, unit in enumerate(army.units, 1)
    )
    sides = tuple(replace(each, units=units) if each is side else each for each in setup.sides)
    designs = setup.designs | {new: army.designs[old] for old, new in marks.items()}
    kept = {e.design: designs[e.design] for s in sides for u in s.units for e in u.elements}
    return replace(setup, sides=sides, designs=kept)


def _own_forces(user: User, ruleset: str) -> list[Force]:
    """None from a campaign: a one-off battle is opened when it ends, and a war has secrets."""
    return list(
        with_sizes(user.forces.filter(faction=None, ruleset__in=admitted(ruleset))).order_by("name")
    )


def _rekeyed(unit: UnitSetup, key: str, designs: Mapping[str, str], keep: bool) -> UnitSetup:
    keys = {e.key: f"{key}.{e.key if keep else n}" for n, e in enumerate(unit.elements, 1)}
    elements = tuple(
        replace(e, key=keys[e.key], design=designs[e.design], carrier=keys.get(e.carrier or ""))
        for e in unit.elements
    )
    return replace(unit, key=key, elements=elements, escorted=False)


def _as_listed(number: int, unit: RosterUnit) -> UnitSetup:
    fit = {str(n): e for n, e in enumerate(unit.elements, 1) if e.condition is Condition.FIT}
    keys = {element.name: key for key, element in fit.items()}
    return UnitSetup(
        key=str(number),
        name=unit.name,
        elements=tuple(
            ElementSetup(
                key=key,
                name=e.name,
                design=str(e.design),
                damage=e.damage,
                carrier=keys.get(e.carrier),
            )
            for key, e in fit.items()
        ),
        quality=unit.quality,
        leadership=unit.leadership,
        confidence=unit.confidence,
        command=unit.command,
        posting=unit.posting,
        munitions=dict(unit.markers),
    )


def _as_setup(unit: Unit) -> UnitSetup:
    elements = tuple(
        ElementSetup(
            key=str(element.pk),
            name=element.name,
            design=str(element.design_id),
            damage=tuple(element.damage),
            carrier=str(element.carrier_id),
        )
        for element in unit.fit_elements
    )
    return UnitSetup(
        key=unit.key,
        name=unit.name,
        elements=elements,
        quality=Quality(unit.quality),
        leadership=unit.leadership,
        confidence=Confidence(unit.confidence),
        command=unit.is_command,
        posting=Posting(unit.posting),
        munitions=dict(unit.munitions),
    )
