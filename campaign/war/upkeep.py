"""What happens to a faction between one battle and the next. Callers hold the campaign's lock."""

from campaign.forces.models import ElementStatus, Unit
from campaign.forces.selectors import units_at_war
from campaign.history.models import Happening
from campaign.history.services import Line, history_record
from campaign.logistics.models import Cause
from campaign.logistics.needs import appetite_of
from campaign.logistics.quartermaster import Quartermaster
from campaign.war.models import Faction, Turn
from rules.campaign.confidence import recovered
from rules.campaign.ladder import Outcome, income
from rules.campaign.stores import REQUISITION
from rules.engine.troops import Confidence


def faction_upkeep(turn: Turn, faction: Faction, outcome: Outcome) -> None:
    """Ammunition comes before repairs, and repairs before replacements."""
    staff = Quartermaster(turn, faction, at_upkeep=True)
    books, buying = staff.books, turn.rules.automatic_purchases or faction.is_computer
    pay = {REQUISITION: income(outcome, faction.memberships.count(), turn.rules)}
    note = "After a defeat" if outcome is Outcome.LOSS else ""
    books.move(books.home, books.depot, pay, Cause.INCOME, note)

    units = list(units_at_war(faction))
    for unit in units:
        if unit.is_active:
            _rest(unit, turn)
            if unit.auto_resupply or faction.is_computer:
                staff.resupply(unit, buying=buying)
    repairs = [
        repair
        for unit in units
        if unit.auto_repair or faction.is_computer
        for repair in staff.needs(unit).repairs
    ]
    for repair in sorted(repairs, key=lambda repair: repair.cost):
        if staff.can_repair(repair.element, buying=buying):
            staff.repair(repair.element, buying=buying)
    if faction.is_computer:
        for unit in sorted(units, key=lambda unit: (not unit.is_command, not unit.is_active)):
            _rebuild(unit, staff)


def _rest(unit: Unit, turn: Turn) -> None:
    lines = []
    away = unit.elements_that_are(ElementStatus.RETURNING)
    if back := [element for element in away if (element.returns_on or 0) <= turn.number + 1]:
        for element in back:
            element.status, element.returns_on = ElementStatus.FIT, None
            element.save()
        names = ", ".join(element.name for element in back)
        lines.append(Line(Happening.REINFORCEMENT, f"{names} rejoined.", len(back)))
    confidence = recovered(Confidence(unit.confidence), turn.rules)
    if confidence != unit.confidence:
        lines.append(Line(Happening.REST, f"Recovered from {unit.confidence} to {confidence}."))
        unit.confidence = confidence
        unit.save(update_fields=["confidence"])
    history_record(unit, turn, *lines)


def _rebuild(unit: Unit, staff: Quartermaster) -> None:
    """The computer fills what places it can, keeping back enough to arm the newcomers."""
    needs = staff.needs(unit)
    if not needs.vacancies:
        return
    full_load = appetite_of(unit.establishment).full_load(unit.munitions, staff.settings)
    arming = sum(max(0, n - needs.held.get(s, 0)) * staff.price(s) for s, n in full_load.items())
    budget, chosen = staff.in_stock(REQUISITION) - arming, []
    for vacancy in needs.vacancies:
        if vacancy.cost <= budget:
            budget -= vacancy.cost
            chosen.append(vacancy.element)
    if chosen:
        staff.replace(unit, chosen)
        staff.resupply(units_at_war(staff.books.faction).get(pk=unit.pk), buying=True)
