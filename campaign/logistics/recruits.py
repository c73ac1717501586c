"""Newcomers: replacements, bought elements and whole new units. All are green (CA-29)."""

from collections.abc import Sequence

from campaign.designs.models import Design
from campaign.forces.models import (
    ON_STRENGTH,
    CombatGroup,
    Element,
    ElementStatus,
    Force,
    Unit,
    UnitStatus,
)
from campaign.forces.selectors import next_key
from campaign.history.models import Happening
from campaign.history.services import Line
from campaign.logistics.models import Cause
from campaign.logistics.needs import dilution_by, profile_of
from campaign.logistics.quartermaster import Quartermaster
from rules.campaign.experience import Dilution, absorbs_replacements
from rules.campaign.leaders import leader_name
from rules.campaign.regrouping import misfits
from rules.campaign.rolls import Roller
from rules.campaign.salvage import replacement_price
from rules.campaign.stores import REPLACEMENTS
from rules.engine.troops import Confidence, Quality
from rules.engine.workshop import Kind
from rules.forces import names
from rules.forces.roster import usual_load

NEW_LEADERSHIP = 2


def misfit(staff: Quartermaster, name: str, designs: Sequence[Design]) -> str:
    """Why elements of these designs could not make one unit, if they could not."""
    for reason in misfits([profile_of(design) for design in designs], staff.rules):
        return f"{name} {reason}"
    afoot = [design.spec for design in designs if design.kind == Kind.TEAM]
    driven = [design.spec for design in designs if design.kind != Kind.TEAM]
    problems = staff.rear.campaign.workshop.unit_problems(driven or afoot, afoot if driven else ())
    return f"{name}: {problems[0]}" if problems else ""


def designs_in(unit: Unit) -> list[Design]:
    return [element.design for element in unit.elements_that_are(*ON_STRENGTH)]


def replace(
    staff: Quartermaster, unit: Unit, lost: Sequence[Element], *, buying: bool, ordered: int = 0
) -> bool:
    """Fill these places with the replacement points `ordered` and the depots', if there are enough.

    A destroyed unit is formed again at the main depot.
    """
    points = sum(replacement_price(element.design.price, staff.rules) for element in lost)
    if not staff.places:
        return False
    sector = unit.group.sector if unit.is_active else staff.places[0]
    reposted = staff.rear.campaign.has_map and not unit.is_active
    if reposted and not has_room(staff, sector):
        return False
    named = ", ".join(element.name for element in lost)
    rest, books = max(0, points - ordered), staff.books
    if not staff.draw(sector, REPLACEMENTS, rest, Cause.REPLACEMENT, named, buying=buying):
        return False
    books.move(books.on_order, books.spent, {REPLACEMENTS: ordered}, Cause.REPLACEMENT, named)
    if reposted:
        unit.group = _group_in(staff, sector, unit.force)
    lines = [Line(Happening.REINFORCEMENT, f"Replacements arrived for {named}.", len(lost))]
    lines += absorb(staff, unit, len(lost)) if unit.is_active else _reform(staff, unit)
    _fill_places(staff, unit, lost)
    staff.rear.journal.history(unit, *lines)
    return True


def _fill_places(staff: Quartermaster, unit: Unit, lost: Sequence[Element]) -> None:
    journal = staff.rear.journal
    rides = [(element, journal.carrier_of(element)) for element in unit.establishment]
    heirs = {
        id(old): journal.enrol(
            unit, Element(name=old.name, position=old.position, design=old.design)
        )
        for old in lost
    }
    for rider, carrier in rides:
        if carrier and (id(rider) in heirs or id(carrier) in heirs):
            journal.embark(heirs.get(id(rider), rider), heirs.get(id(carrier), carrier))
    for old in lost:
        old.status = ElementStatus.STRUCK_OFF
    journal.changed(*lost)


def absorb(staff: Quartermaster, unit: Unit, newcomers: int) -> list[Line]:
    """Count replacements that are about to join, and give what they cost the unit."""
    effect = dilution_by(unit, newcomers, staff.rules)
    quality, journal = Quality(unit.quality), staff.rear.journal
    unit.replacements += newcomers
    journal.changed(unit)
    if effect is Dilution.TEST:
        roller = Roller(staff.turn.dice(), unit.battle_key, unit.name)
        absorbed = absorbs_replacements(quality, unit.leadership, staff.rules, roller)
        journal.rolls(staff.faction, unit, roller.checks)
        effect = Dilution.NONE if absorbed else Dilution.DROP
    if effect is Dilution.NONE:
        return []
    unit.quality, unit.experience, unit.diluted = quality.shifted(-1), 0, True
    return [Line(Happening.DEMOTION, f"With so many new faces, it fell to {unit.quality}.")]


def _reform(staff: Quartermaster, unit: Unit) -> list[Line]:
    unit.status, unit.hunger = UnitStatus.ACTIVE, 0
    unit.quality, unit.experience, unit.confidence = Quality.GREEN, 0, Confidence.CONFIDENT
    key = f"{staff.turn.number}/{unit.battle_key}/re-formed"
    unit.leader = leader_name(staff.rear.campaign.seed, key)
    unit.leadership, unit.leader_wins = NEW_LEADERSHIP, 0
    staff.rear.journal.changed(unit)
    staff.regroup()
    return [Line(Happening.MUSTER, f"Re-formed as a green unit, under {unit.leader}.")]


def reinforce(staff: Quartermaster, unit: Unit, designs: Sequence[Design]) -> None:
    """Add new elements to a unit, beyond the places that it had."""
    lines = absorb(staff, unit, len(designs))
    named = ", ".join(element.name for element in _enlist(staff, unit, designs))
    joined = Line(Happening.REINFORCEMENT, f"{named} joined from home.", len(designs))
    staff.rear.journal.history(unit, joined, *lines)


def unit_raise(
    staff: Quartermaster, designs: Sequence[Design], sector: str, name: str = ""
) -> Unit:
    """A new green unit, with no stores yet. On a map, ask `has_room` first."""
    group = _group_in(staff, sector, staff.units[0].force)
    unit = unit_form(staff, group, name, designs[0], quality=Quality.GREEN)
    _enlist(staff, unit, designs)
    text = f"Joined {staff.faction} as a green unit, under {unit.leader}."
    staff.rear.journal.history(unit, Line(Happening.MUSTER, text))
    return unit


def unit_form(
    staff: Quartermaster, group: CombatGroup, name: str, first: Design, **fields: object
) -> Unit:
    """A unit with a leader and no elements. It is saved at once, since its account needs a key."""
    force = group.force
    others = list(force.units.values_list("key", "position"))
    key = next_key("u", (key for key, _ in others))
    taken = (unit.name for unit in staff.units)
    unit = Unit.objects.create(
        force=force,
        group=group,
        key=key,
        position=1 + max(position for _, position in others),
        name=name or names.unit_name(force.seed, profile_of(first), taken),
        leader=leader_name(force.seed, key),
        leadership=NEW_LEADERSHIP,
        is_command=not any(u.is_command and u.is_active and u.group == group for u in staff.units),
        **fields,
    )
    unit.roll = []
    staff.units.append(unit)
    staff.regroup()
    staff.books.of(unit)
    return unit


def _enlist(staff: Quartermaster, unit: Unit, designs: Sequence[Design]) -> list[Element]:
    journal, workshop = staff.rear.journal, staff.rear.campaign.workshop
    free = names.element_names(unit.name, (element.name for element in unit.establishment))
    joined = [journal.enrol(unit, Element(name=next(free), design=design)) for design in designs]
    if not unit.munitions:
        unit.munitions = usual_load([profile_of(design) for design in designs], workshop)
        journal.changed(unit)
    vacancies_trim(staff, unit)
    _embark(staff, unit)
    return joined


def _embark(staff: Quartermaster, unit: Unit) -> None:
    """Teams on foot take any seats that there are."""
    journal, can_carry = staff.rear.journal, staff.rear.campaign.workshop.can_carry
    teams = [e for e in unit.fit_elements if e.design.kind == Kind.TEAM]
    for team in (team for team in teams if journal.carrier_of(team) is None):
        for carrier in (e for e in unit.fit_elements if e.design.kind != Kind.TEAM):
            aboard = [e.design.spec for e in unit.establishment if journal.carrier_of(e) is carrier]
            if can_carry(carrier.design.spec, [*aboard, team.design.spec]):
                journal.embark(team, carrier)
                break


def vacancies_trim(staff: Quartermaster, unit: Unit) -> None:
    """Give up the empty places that could no longer be filled within a unit's limits."""
    kept = [profile_of(design) for design in designs_in(unit)]
    for vacancy in unit.elements_that_are(ElementStatus.LOST):
        if any(misfits([*kept, profile_of(vacancy.design)], staff.rules)):
            vacancy.status = ElementStatus.STRUCK_OFF
            staff.rear.journal.changed(vacancy)
        else:
            kept.append(profile_of(vacancy.design))


def has_room(staff: Quartermaster, sector: str) -> bool:
    """Whether a unit that arrives has a group to join, or may start one, with no enemy there."""
    if not staff.rear.campaign.has_map:
        return True
    friends = {pk for pk, f in staff.rear.everyone.items() if f.is_friend_of(staff.faction)}
    if any(p.sector == sector and p.faction not in friends for p in staff.rear.presences):
        return False
    return bool(_groups_in(staff, sector) or _forces_with_room(staff))


def _groups_in(staff: Quartermaster, sector: str) -> list[CombatGroup]:
    here = (unit.group for unit in staff.free_units if unit.group.sector == sector)
    return list(dict.fromkeys(here))


def _forces_with_room(staff: Quartermaster) -> list[Force]:
    groups = [units[0].group for units in staff.groups.values()]
    return [
        force
        for force in dict.fromkeys(unit.force for unit in staff.units)
        if sum(group.force_id == force.pk for group in groups) < staff.rules.most_groups
    ]


def _group_in(staff: Quartermaster, sector: str, liked: Force) -> CombatGroup:
    if here := _groups_in(staff, sector):
        return next((group for group in here if group.force_id == liked.pk), here[0])
    if not staff.rear.campaign.has_map:
        return staff.units[0].group
    forces = _forces_with_room(staff)
    others = list(CombatGroup.objects.filter(force__faction=staff.faction))
    name = f"{staff.rear.atlas.name(sector)[:60]} Reserve"
    namesakes = sum(group.name.startswith(name) for group in others)
    return CombatGroup.objects.create(
        force=liked if liked in forces else forces[0],
        name=f"{name} {namesakes + 1}" if namesakes else name,
        key=next_key(f"{staff.faction.key}.g", (group.key for group in others)),
        position=1 + max(group.position for group in others),
        sector=sector,
    )
