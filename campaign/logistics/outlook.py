"""What each unit will lack next turn, and why (CA-19).

The rest of this turn and the next turn's convoys are run in memory, by the turn's own code and on
the orders given so far. Battles, raids and what the enemy may do are left out.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from campaign.forces.models import Unit
from campaign.logistics import arrivals, convoys, marches, upkeep
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.repairs import Delay, repairs_pay
from campaign.logistics.resupply import Resupply, looked_after
from campaign.war.models import Faction, Phase, Turn
from rules.campaign import stores
from rules.campaign.ladder import Outcome, income
from rules.campaign.resupply import Want


class Intention(NamedTuple):
    """What a group has been ordered to do this turn."""

    routes: int = 0
    sector: str = ""  # where it will end, if it moves
    refit: bool = False


Intentions = Callable[[Turn, Faction], Mapping[str, Intention]]
_sources: list[Intentions] = []


def register_intentions(source: Intentions) -> None:
    """The war on the map says what each of a faction's groups means to do, by the group's key."""
    _sources.append(source)


_REASONS = {
    Want.CUT_OFF: "no depot of yours can reach it",
    Want.OUT_OF_STOCK: "the depots have too little, and it cannot be bought",
    Want.CAPACITY: "the routes to it are full",
    Want.ON_THE_ROAD: "its convoy will still be on the road",
    Want.OWN_ORDER: "you have turned its resupply off",
}


@dataclass(frozen=True)
class Shortage:
    store: str
    lacking: int
    left: int
    want: Want
    reason: str

    @property
    def words(self) -> str:
        return stores.in_words({self.store: self.lacking})


@dataclass
class Outlook:
    income: dict[str, int] = field(default_factory=dict)
    staff_spends: int = 0
    shortages: dict[int, list[Shortage]] = field(default_factory=dict)  # by unit
    hungry: set[int] = field(default_factory=set)  # the units that will not eat this turn
    delays: dict[int, Delay | None] = field(default_factory=dict)  # by element needing repair


def outlook_of(staff: Quartermaster) -> Outlook:
    """This uses `staff` up: its stores and convoys are left as they would be next turn."""
    turn, groups = staff.turn, {units[0].group for units in staff.groups.values()}
    sectors = [(group, group.sector) for group in groups]
    intentions: dict[str, Intention] = {}
    if staff.rear.campaign.has_map:
        intentions = {k: v for source in _sources for k, v in source(turn, staff.faction).items()}
        if turn.phase == Phase.ORDERS:
            for group in groups:
                intention = intentions.get(group.key, Intention())
                marches.burn(staff.books, marches.tanks_of(staff, group.key), intention.routes)
                group.sector = intention.sector or group.sector
            _drive(staff, turn.number)
    outlook = _upkeep(staff, {key for key, intention in intentions.items() if intention.refit})
    for group, sector in sectors:
        group.sector = sector
    return outlook


def _upkeep(staff: Quartermaster, refit: set[str]) -> Outlook:
    rear, outlook = staff.rear, Outlook()
    outlook.income = (
        upkeep.income_on_a_map(staff)
        if rear.campaign.has_map
        else {"From home": income(Outcome.DRAW, rear.players(staff.faction), staff.rules)}
    )
    upkeep.income_pay(staff, outlook.income)
    funds = staff.funds
    outlook.hungry = {unit.pk for unit in staff.free_units if not upkeep.eat(staff, unit)}
    arrivals.stores_arrive(staff)
    claims = Resupply(staff).fill(looked_after(staff), buying=staff.buys_unasked)
    outlook.delays = {quote.element.pk: delay for quote, delay in repairs_pay(staff, refit)}
    outlook.staff_spends = funds - staff.funds
    if rear.campaign.has_map:
        _drive(staff, staff.turn.number + 1)
    wants = {(claim.unit, claim.store): claim.want for claim in claims}
    for unit in staff.free_units:
        outlook.shortages[unit.pk] = _shortages(staff, unit, wants)
    return outlook


def _drive(staff: Quartermaster, number: int) -> None:
    for leg in list(convoys.legs(staff, number)):
        convoys.travel(leg)


def _shortages(
    staff: Quartermaster, unit: Unit, wants: Mapping[tuple[str, str], Want | None]
) -> list[Shortage]:
    needs, found = staff.needs(unit), []
    for store, lacking in needs.lacking.items():
        want = wants.get((unit.battle_key, store), Want.OWN_ORDER) or Want.ON_THE_ROAD
        reason = _REASONS[want]
        if want is Want.OUT_OF_STOCK and not staff.buys_unasked:
            reason = "the depots have too little, so buy more"
        found.append(Shortage(store, lacking, needs.held.get(store, 0), want, reason))
    return sorted(found, key=lambda shortage: shortage.want)
