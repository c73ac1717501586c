"""One faction's buying, resupply, repair and replacement. Callers hold the campaign's lock."""

from collections.abc import Sequence

from accounts.models import User
from campaign.forces.models import Element, ElementStatus, Unit, UnitStatus
from campaign.forces.selectors import next_key
from campaign.history.models import Happening
from campaign.history.services import Line, history_record, rolls_record
from campaign.logistics.ledger import Books, held_in
from campaign.logistics.models import Cause
from campaign.logistics.needs import Needs, dilution_by, spares_to_repair
from campaign.war.models import Faction, Turn
from rules.campaign import stores
from rules.campaign.experience import Dilution, absorbs_replacements
from rules.campaign.leaders import leader_name
from rules.campaign.rolls import Roller
from rules.campaign.salvage import replacement_price
from rules.campaign.stores import REQUISITION, SPARES, Stock
from rules.engine.troops import Confidence, Quality

NEW_LEADERSHIP = 2


class Quartermaster:
    def __init__(
        self, turn: Turn, faction: Faction, by: User | None = None, *, at_upkeep: bool = False
    ) -> None:
        self.books = Books(turn, faction, by)
        self.turn = turn
        self.settings = turn.rules
        self.next_battle = turn.number + at_upkeep

    def in_stock(self, store: str) -> int:
        return held_in(self.books.depot).get(store, 0)

    def needs(self, unit: Unit) -> Needs:
        return Needs(unit, held_in(self.books.of(unit)), self.settings)

    def price(self, store: str) -> int:
        return stores.price(store, self.settings, self.turn.campaign.workshop)

    def buy(self, store: str, quantity: int, request_key: str = "") -> None:
        books, goods = self.books, {store: quantity}
        cost = {REQUISITION: quantity * self.price(store)}
        note = f"For {stores.in_words(goods)}"
        books.move(books.depot, books.home, cost, Cause.PURCHASE, note, request_key)
        books.move(books.home, books.depot, goods, Cause.PURCHASE)

    def resupply(self, unit: Unit, *, buying: bool) -> dict[str, int]:
        """Fill the unit as far as the depot allows, and give what was issued."""
        needs, issued = self.needs(unit), {}
        for store, lack in needs.lacking.items():
            # Rounds come by the marker: fewer than one for each gun could not be fired.
            lot = needs.appetite.lot(store)
            in_stock = self.in_stock(store)
            affordable = self.in_stock(REQUISITION) // self.price(store) if buying else 0
            quantity = min(lack, in_stock + affordable)
            quantity -= min(quantity, (needs.held.get(store, 0) + quantity) % lot)
            if quantity > in_stock:
                self.buy(store, quantity - in_stock)
            if quantity:
                issued[store] = quantity
        self.books.move(self.books.depot, self.books.of(unit), issued, Cause.RESUPPLY)
        return issued

    def can_repair(self, element: Element, *, buying: bool) -> bool:
        affordable = self.in_stock(REQUISITION) // self.price(SPARES) if buying else 0
        return spares_to_repair(element, self.settings) <= self.in_stock(SPARES) + affordable

    def repair(self, element: Element, *, buying: bool) -> None:
        books, spares = self.books, spares_to_repair(element, self.settings)
        if buying and (short := spares - self.in_stock(SPARES)) > 0:
            self.buy(SPARES, short)
        books.move(books.depot, books.spent, {SPARES: spares}, Cause.REPAIR, element.name)
        text = f"{element} was repaired, for {spares:,} spares."
        if element.status == ElementStatus.WRECK:
            element.status = ElementStatus.FIT
            if self.settings.refit_turns:
                element.status = ElementStatus.RETURNING
                element.returns_on = self.next_battle + self.settings.refit_turns
                text = f"{element} went to the workshops, for {spares:,} spares."
        element.damage = []
        element.save()
        history_record(element.unit, self.turn, Line(Happening.REPAIR, text))

    def replace(self, unit: Unit, lost: Sequence[Element]) -> None:
        """Fill these places with green replacements. `unit`'s prefetched elements go stale."""
        cost: Stock = {
            REQUISITION: sum(replacement_price(e.design.points, self.settings) for e in lost)
        }
        names = ", ".join(element.name for element in lost)
        self.books.move(self.books.depot, self.books.home, cost, Cause.REPLACEMENT, names)
        lines = [Line(Happening.REINFORCEMENT, f"Replacements arrived for {names}.", len(lost))]
        lines += self._absorb(unit, len(lost)) if unit.is_active else self._reform(unit)
        unit.replacements += len(lost)
        unit.save()
        for element in lost:
            _fill_place_of(element)
        history_record(unit, self.turn, *lines)

    def _absorb(self, unit: Unit, newcomers: int) -> list[Line]:
        effect, quality = dilution_by(unit, newcomers, self.settings), Quality(unit.quality)
        if effect is Dilution.TEST:
            roller = Roller(self.turn.dice(), unit.battle_key, unit.name)
            absorbed = absorbs_replacements(quality, unit.leadership, self.settings, roller)
            rolls_record(self.turn, self.books.faction, unit, roller.checks)
            effect = Dilution.NONE if absorbed else Dilution.DROP
        if effect is Dilution.NONE:
            return []
        unit.quality, unit.experience, unit.diluted = quality.shifted(-1), 0, True
        return [Line(Happening.DEMOTION, f"With so many new faces, it fell to {unit.quality}.")]

    def _reform(self, unit: Unit) -> list[Line]:
        unit.status = UnitStatus.ACTIVE
        unit.quality, unit.experience, unit.confidence = Quality.GREEN, 0, Confidence.CONFIDENT
        key = f"{self.turn.number}/{unit.battle_key}/re-formed"
        unit.leader = leader_name(self.turn.campaign.seed, key)
        unit.leadership, unit.leader_wins = NEW_LEADERSHIP, 0
        return [Line(Happening.MUSTER, f"Re-formed as a green unit, under {unit.leader}.")]


def _fill_place_of(lost: Element) -> None:
    serving = Element.objects.filter(unit=lost.unit).exclude(status=ElementStatus.UNDONE)
    newcomer = Element.objects.create(
        unit=lost.unit,
        key=next_key("e", serving.values_list("key", flat=True)),
        name=lost.name,
        position=lost.position,
        design=lost.design,
        # Its carrier may have been replaced a moment ago.
        carrier_id=serving.values_list("carrier", flat=True).get(pk=lost.pk),
    )
    Element.objects.filter(carrier=lost).update(carrier=newcomer)
    lost.status = ElementStatus.STRUCK_OFF
    lost.save(update_fields=["status"])
