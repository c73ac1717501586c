"""Elements that are lost outside a battle, and the stores that go with them."""

from collections.abc import Sequence

from campaign.forces.models import ON_STRENGTH, Element, ElementStatus, Unit, UnitStatus
from campaign.history.models import Happening
from campaign.history.services import Line
from campaign.logistics.models import Cause
from campaign.logistics.needs import appetite_of
from campaign.logistics.quartermaster import Quartermaster
from rules.campaign.stores import lost_in_battle


def lose(staff: Quartermaster, unit: Unit, elements: Sequence[Element], why: str) -> None:
    """`why` follows their names in the unit's history, such as "Lost in the retreat"."""
    books, journal = staff.books, staff.rear.journal
    before = appetite_of(unit.fit_elements)
    for element in elements:
        # The home front does not build the enemy's designs.
        element.status = ElementStatus.STRUCK_OFF if element.captured else ElementStatus.LOST
        element.damage, element.returns_on = [], None
    journal.changed(*elements)
    lost = lost_in_battle(before, appetite_of(unit.fit_elements), books.held(books.of(unit)))
    why = why.rstrip(".")
    books.move(books.of(unit), books.spent, lost, Cause.LOSS, why)
    named = ", ".join(element.name for element in elements)
    lines = [Line(Happening.LOSS, f"{why}: {named}.", len(elements))]
    if not unit.elements_that_are(*ON_STRENGTH):
        unit.status = UnitStatus.DESTROYED
        lines.append(Line(Happening.DESTRUCTION, "Nothing is left of it."))
        journal.changed(unit)
        staff.regroup()
    journal.history(unit, *lines)
