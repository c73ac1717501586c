"""What a battle used up, and what the holder of the field took from it (CA-23, CA-25)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from campaign.forces.models import Element, ElementStatus, Unit
from campaign.forces.selectors import next_key
from campaign.history.models import Happening
from campaign.history.services import Line
from campaign.logistics.models import Cause
from campaign.logistics.needs import profile_of
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.rear import rear_of
from campaign.war.models import Engagement, Faction, Turn
from rules.campaign.aftermath import ElementAftermath, UnitAftermath
from rules.campaign.salvage import Sequel
from rules.campaign.settings import share
from rules.campaign.stores import SPARES, in_words, is_munition, lacking
from rules.engine.report import Fate
from rules.engine.setup import Posting
from rules.engine.workshop import Kind


class Fought(NamedTuple):
    """A unit that fought, with the elements that it fought with, by their keys in the battle."""

    unit: Unit
    elements: dict[str, Element]
    result: UnitAftermath


def battle_settle(
    turn: Turn, engagement: Engagement, fought: Sequence[Fought], captor: Faction | None
) -> list[str]:
    """Once the units have been saved, and before they are released. Gives each capture's story."""
    factions = {each.unit.force.faction for each in fought if each.unit.force.faction}
    with rear_of(turn, *factions) as rear:
        staffs = {faction.pk: Quartermaster(rear, faction) for faction in factions}
        taken = Counter[str]()
        for each in fought:
            staff = staffs[each.unit.force.faction_id or 0]
            taken.update(_write_off(staff, each, engagement.title))
        if captor is None:
            return []
        staff = staffs[captor.pk]
        stories = [
            _take(staff, engagement, each.elements[fate.key], fate)
            for each in fought
            for fate in each.result.elements
            if fate.sequel is Sequel.CAPTURED
        ]
        if taken:
            books = staff.books
            books.move(books.enemy, staff.store_room, taken, Cause.CAPTURE, engagement.title)
            stories.append(f"Found aboard: {in_words(taken)}.")
        return stories


def _write_off(staff: Quartermaster, fought: Fought, title: str) -> dict[str, int]:
    """Gives the munitions that were aboard vehicles taken whole."""
    books, result, account = staff.books, fought.result, staff.books.of(fought.unit)
    gone = [
        fate
        for fate in result.elements
        if not fate.intact and profile_of(fought.elements[fate.key].design).munitions
    ]
    whole = sum(f.sequel is Sequel.CAPTURED and f.fate is not Fate.KNOCKED_OUT for f in gone)
    shares = {s: n * whole // len(gone) for s, n in result.lost.items() if whole and is_munition(s)}
    taken = lacking(shares, {})
    books.move(account, books.spent, result.spent, Cause.BATTLE, title)
    books.move(account, books.spent, lacking(result.lost, taken), Cause.LOSS, title)
    books.move(account, books.enemy, taken, Cause.CAPTURE, title)
    return taken


def _take(
    staff: Quartermaster, engagement: Engagement, prize: Element, fate: ElementAftermath
) -> str:
    """A vehicle joins the likest unit of its arm, or is stripped for spares. Says which."""
    crews = [
        u for u in staff.units if u.engagement_id == engagement.pk and _can_crew(staff, u, prize)
    ]
    unit = min(crews, key=lambda unit: _unlikeness(unit, prize), default=None)
    if unit is None:
        worth = fate.points * staff.rear.campaign.workshop.requisition_a_point
        spares = {SPARES: share(worth, staff.rules.stripped_percent)}
        note = f"Stripped from a captured {prize.design}"
        staff.books.move(staff.books.home, staff.store_room, spares, Cause.SALVAGE, note)
        return f"A captured {prize.design} was stripped for {in_words(spares)}."
    is_wreck, journal = fate.fate is Fate.KNOCKED_OUT, staff.rear.journal
    stem, taken = f"{unit.name.split()[0][:60]} prize ", (e.name for e in unit.establishment)
    element = Element(
        name=next_key(stem, taken),
        design=prize.design,
        status=ElementStatus.WRECK if is_wreck else ElementStatus.FIT,
        damage=[] if is_wreck else list(fate.damage),
        captured=True,
        came_from=prize,
    )
    journal.enrol(unit, element)
    what = f"{'the wreck of ' if is_wreck else ''}a captured {prize.design}"
    journal.history(
        unit, Line(Happening.REINFORCEMENT, f"Took over {what}."), engagement=engagement
    )
    return f"{unit} took over {what}."


def _can_crew(staff: Quartermaster, unit: Unit, prize: Element) -> bool:
    profile = profile_of(prize.design)
    vehicles = [profile_of(element.design) for element in unit.establishment]
    vehicles = [vehicle for vehicle in vehicles if vehicle.kind is Kind.VEHICLE]
    return (
        unit.is_active
        and unit.posting != Posting.ORBIT
        and not profile.munitions
        and len(vehicles) < staff.rules.most_vehicles
        and any(vehicle.symbol is profile.symbol for vehicle in vehicles)
    )


def _unlikeness(unit: Unit, prize: Element) -> int:
    return min(abs(element.design.points - prize.design.points) for element in unit.establishment)
