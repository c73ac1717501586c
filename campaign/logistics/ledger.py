"""The only code that writes to the ledger or a holding. Callers hold the campaign's lock."""

from functools import cached_property

from django.db.models import F

from accounts.models import User
from campaign.forces.models import Unit
from campaign.logistics.models import Account, Cause, Holding, LedgerEntry
from campaign.war.models import Faction, Turn
from core.errors import RefusedError
from rules.campaign.stores import Stock, in_words


def held_in(account: Account) -> dict[str, int]:
    holdings = Holding.objects.filter(account=account, quantity__gt=0)
    return dict(holdings.values_list("store", "quantity"))


def post(entry: LedgerEntry) -> None:
    if entry.source.holds_stores:
        enough = entry.source.holdings.filter(store=entry.store, quantity__gte=entry.quantity)
        if not enough.update(quantity=F("quantity") - entry.quantity):
            held = held_in(entry.source).get(entry.store, 0)
            where = entry.source.unit or "the depot"
            message = (
                f"That takes {in_words({entry.store: entry.quantity})}, and {where} has {held:,}."
            )
            raise RefusedError("not_enough", message, status=409)
    if entry.target.holds_stores:
        holding = entry.target.holdings.filter(store=entry.store)
        if not holding.update(quantity=F("quantity") + entry.quantity):
            entry.target.holdings.create(store=entry.store, quantity=entry.quantity)
    entry.save()


def reverse(entry: LedgerEntry, turn: Turn, by: User) -> None:
    post(
        LedgerEntry(
            turn=turn,
            source=entry.target,
            target=entry.source,
            store=entry.store,
            quantity=entry.quantity,
            cause=Cause.ROLLBACK,
            note=f"Undoes: {entry.get_cause_display().lower()}, turn {entry.turn.number}",
            by=by,
            reverses=entry,
        )
    )


class Books:
    """One faction's accounts, open for one turn. With nobody `by`, the staff did it."""

    def __init__(self, turn: Turn, faction: Faction, by: User | None = None) -> None:
        self.turn = turn
        self.faction = faction
        self.by = by

    @cached_property
    def depot(self) -> Account:
        return self._account(Account.Kind.DEPOT)

    @cached_property
    def home(self) -> Account:
        return self._account(Account.Kind.HOME)

    @cached_property
    def spent(self) -> Account:
        return self._account(Account.Kind.SPENT)

    def of(self, unit: Unit) -> Account:
        return self._account(Account.Kind.UNIT, unit)

    def move(
        self,
        source: Account,
        target: Account,
        stock: Stock,
        cause: Cause,
        note: str = "",
        request_key: str = "",
    ) -> None:
        for store, quantity in stock.items():
            if quantity:
                post(
                    LedgerEntry(
                        turn=self.turn,
                        source=source,
                        target=target,
                        store=store,
                        quantity=quantity,
                        cause=cause,
                        note=note[:200],
                        by=self.by,
                        request_key=request_key,
                    )
                )

    def _account(self, kind: Account.Kind, unit: Unit | None = None) -> Account:
        return Account.objects.get_or_create(faction=self.faction, kind=kind, unit=unit)[0]
