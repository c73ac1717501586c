"""What happens to a faction between one turn and the next, with a map or without."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from campaign.forces.models import ElementStatus, Unit
from campaign.history.models import Happening
from campaign.history.services import Line
from campaign.logistics import arrivals, casualties, recruits, repairs
from campaign.logistics.models import Cause
from campaign.logistics.needs import appetite_of
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.resupply import Resupply, looked_after
from rules.campaign.confidence import recovered, starves
from rules.campaign.resupply import Claim, Want
from rules.campaign.rolls import Roller
from rules.campaign.stores import RATIONS, REQUISITION, in_words, lacking
from rules.campaign.supply import catch_up, sector_income
from rules.engine.troops import Confidence

_SHORTFALLS = {
    Want.CUT_OFF: "No depot can reach",
    Want.OUT_OF_STOCK: "The depots had too little for",
    Want.CAPACITY: "The routes could not carry enough for",
}


def income_on_a_map(staff: Quartermaster) -> dict[str, int]:
    """Each part of it, by what it is for (CA-17)."""
    rear, pk = staff.rear, staff.faction.pk
    sectors = [s for s, holder in rear.control.items() if holder.pk == pk and staff.is_supplied(s)]
    parts = {
        "From home": staff.rules.player_income * rear.players(staff.faction),
        f"Sectors in supply: {len(sectors)}": sector_income(rear.atlas, sectors, staff.rules),
    }
    points = Counter[int]()
    for presence in rear.presences:
        points[presence.faction] += presence.points
    strengths = {key: points[key] / rear.players(each) for key, each in rear.everyone.items()}
    extra = catch_up(sum(parts.values()), strengths[pk], max(strengths.values()), staff.rules)
    return parts | {"Extra, for being behind": extra}


def income_pay(staff: Quartermaster, parts: dict[str, int]) -> None:
    books = staff.books
    for note, amount in parts.items():
        books.move(books.home, books.treasury, {REQUISITION: amount}, Cause.INCOME, note)


def faction_upkeep(staff: Quartermaster, refit: Collection[str] = ()) -> None:
    """After income. Stores come before repairs, and repairs before the computer's replacements."""
    for unit in staff.free_units:
        _rest(staff, unit, refitting=unit.group.key in refit)
    arrivals.stores_arrive(staff)
    arrivals.troops_arrive(staff)
    resupply = Resupply(staff)
    claims = resupply.fill(looked_after(staff), buying=staff.buys_unasked)
    mended = [quote for quote, delay in repairs.repairs_pay(staff, refit) if not delay]
    for quote in mended:
        repairs.mend(staff, quote, staff.turn.number + 1)
    rebuilt = staff.faction.is_computer and _rebuild(staff)
    if mended or rebuilt:
        claims = resupply.fill(looked_after(staff), buying=staff.buys_unasked)
    _report_shortfalls(staff, claims)


def eat(staff: Quartermaster, unit: Unit) -> bool:
    """False if it goes hungry (CA-21)."""
    if not (staff.rules.rations and staff.rules.rations_a_turn and unit.fit_elements):
        return True
    books, account = staff.books, staff.books.of(unit)
    eaten = min(staff.rules.rations_a_turn, books.held(account).get(RATIONS, 0))
    books.move(account, books.spent, {RATIONS: eaten}, Cause.EATEN)
    return bool(eaten)


def _rest(staff: Quartermaster, unit: Unit, *, refitting: bool) -> None:
    journal, before = staff.rear.journal, (unit.hunger, unit.confidence)
    unit.hunger = 0 if eat(staff, unit) else unit.hunger + 1
    unit.confidence = recovered(
        Confidence(unit.confidence),
        staff.rules,
        supplied=staff.is_supplied(unit.group.sector),
        refitting=refitting,
        hungry=bool(unit.hunger),
    )
    if (unit.hunger, unit.confidence) != before:
        journal.changed(unit)
    if unit.hunger:
        journal.history(unit, Line(Happening.REST, f"Went hungry, and is {unit.confidence}."))
        _starve(staff, unit)
    elif unit.confidence != before[1]:
        text = f"Recovered from {before[1]} to {unit.confidence}."
        journal.history(unit, Line(Happening.REST, text))
    away = unit.elements_that_are(ElementStatus.RETURNING)
    if back := [e for e in away if (e.returns_on or 0) <= staff.turn.number + 1]:
        for element in back:
            element.status, element.returns_on = ElementStatus.FIT, None
        journal.changed(*back)
        named = ", ".join(element.name for element in back)
        journal.history(unit, Line(Happening.REINFORCEMENT, f"{named} rejoined.", len(back)))


def _starve(staff: Quartermaster, unit: Unit) -> None:
    dice, lost = staff.turn.dice(), []
    for element in unit.fit_elements:
        roller = Roller(dice, element.battle_key, element.name)
        if starves(unit.hunger, staff.rules, roller):
            lost.append(element)
        staff.rear.journal.rolls(staff.faction, unit, roller.checks)
    toll = f" It lost {', '.join(element.name for element in lost)}." if lost else ""
    staff.tell(
        f"{unit} has no rations, and is {unit.confidence}.{toll}", unit.group.sector, urgent=True
    )
    if lost:
        casualties.lose(staff, unit, lost, "Lost to hunger")


def _rebuild(staff: Quartermaster) -> bool:
    """The computer fills what places it can, keeping back enough to arm the newcomers."""
    kept_back, rebuilt, awaited = 0, False, {purchase.unit_id for purchase in staff.on_order}
    for unit in sorted(staff.units, key=lambda unit: (not unit.is_command, not unit.is_active)):
        needs = staff.needs(unit)
        if unit.engagement_id or not needs.vacancies or unit.pk in awaited:
            continue
        full_load = appetite_of(unit.establishment).full_load(unit.munitions, staff.rules)
        arming = sum(n * staff.rear.price(s) for s, n in lacking(full_load, needs.held).items())
        budget, chosen = staff.funds - kept_back - arming, []
        for vacancy in needs.vacancies:
            if vacancy.cost <= budget:
                budget -= vacancy.cost
                chosen.append(vacancy.element)
        if chosen and recruits.replace(staff, unit, chosen, buying=True):
            kept_back, rebuilt = kept_back + arming, True
    return rebuilt


def _report_shortfalls(staff: Quartermaster, claims: Iterable[Claim]) -> None:
    units = {unit.battle_key: unit for unit in staff.units}
    short: dict[tuple[str, str, Want], Counter[str]] = defaultdict(Counter)
    for claim in claims:
        if claim.want:
            group = units[claim.unit].group
            short[group.name, group.sector, claim.want][claim.store] += claim.lacking
    for (name, sector, want), stock in short.items():
        staff.tell(
            f"{_SHORTFALLS[want]} {name}, which lacks {in_words(stock)}.", sector, urgent=True
        )
