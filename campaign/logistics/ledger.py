"""The only code that writes to the ledger or a holding. Callers hold the campaign's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Q, QuerySet

from accounts.models import User
from campaign.forces.models import Unit
from campaign.logistics.models import Account, AccountKind, Cause, Holding, LedgerEntry
from campaign.war.models import Faction, Turn
from core.errors import RefusedError
from core.prepared import Prepared
from rules.campaign.stores import Stock, in_words

LONGEST_NOTE = 300
_COLUMNS = ("id", "uuid", "faction_id", "kind", "unit_id", "sector", "name")
_HOLDING = ("holdings__store", "holdings__quantity")


def held_in(account: Account) -> dict[str, int]:
    holdings = Holding.objects.filter(account=account, quantity__gt=0)
    return dict(holdings.values_list("store", "quantity"))


@Prepared
def _holdings(factions: list[int]) -> QuerySet[Account, Any]:
    """A long war leaves many convoys' accounts, which are read only while they hold stores."""
    in_use = ~Q(kind=AccountKind.CONVOY) | Q(holdings__isnull=False)
    accounts = Account.objects.filter(in_use, faction__pk__in=factions)
    return accounts.values_list(*_COLUMNS, *_HOLDING).order_by("id", "holdings__store")


class Ledger:
    """Movements made in memory, and then saved together.

    The accounts and holdings of `factions` are read in bulk; any others, as they are needed.
    """

    def __init__(self, turn: Turn, factions: Iterable[Faction] = (), by: User | None = None):
        self.turn = turn
        self.by = by
        self._factions = {faction.pk for faction in factions}
        self._new: list[Account] = []
        self._entries: list[LedgerEntry] = []
        self._touched: dict[tuple[UUID, str], Account] = {}
        self._accounts: dict[tuple[int, str, int | None, str], Account] = {}
        self._held: dict[UUID, dict[str, int]] = defaultdict(dict)
        if self._factions:
            self._read()

    def _read(self) -> None:
        for *values, store, quantity in _holdings.all(factions=list(self._factions)):
            _, uuid, faction, kind, unit, sector, _ = values
            if kind != AccountKind.CONVOY and (faction, kind, unit, sector) not in self._accounts:
                account = Account.from_db(DEFAULT_DB_ALIAS, _COLUMNS, values)
                self._accounts[faction, kind, unit, sector] = account
            if quantity:
                self._held[uuid][store] = quantity

    def account(
        self,
        faction: Faction,
        kind: str,
        unit: Unit | None = None,
        sector: str = "",
        name: str = "",
    ) -> Account:
        key = (faction.pk, kind, unit.pk if unit else None, sector)
        if key not in self._accounts:
            place = {"faction": faction, "kind": kind, "unit": unit, "sector": sector}
            if faction.pk in self._factions:
                self._accounts[key] = self.open(Account(**place, name=name))
            else:
                self._accounts[key] = Account.objects.get_or_create({"name": name}, **place)[0]
        account = self._accounts[key]
        if unit and not Account.unit.is_cached(account):
            account.unit = unit
        return account

    def accounts(self, kind: str) -> list[Account]:
        """Of the factions that were read in bulk."""
        return [account for account in self._accounts.values() if account.kind == kind]

    def is_open(self, faction: Faction, unit: Unit) -> bool:
        return (faction.pk, AccountKind.UNIT, unit.pk, "") in self._accounts

    def open(self, account: Account) -> Account:
        self._new.append(account)
        return account

    def held(self, account: Account) -> dict[str, int]:
        return dict(self._balances(account))

    def move(
        self, source: Account, target: Account, stock: Stock, cause: Cause, note: str = ""
    ) -> None:
        """All of it or, with a refusal, none of it."""
        moving = {store: quantity for store, quantity in stock.items() if quantity}
        for store, quantity in moving.items():
            self._require(source, store, quantity)
        for store, quantity in moving.items():
            self._post(source, target, store, quantity, cause, note)

    def reverse(self, entry: LedgerEntry, source: Account, target: Account, note: str) -> None:
        self._require(target, entry.store, entry.quantity)
        reversal = self._post(target, source, entry.store, entry.quantity, Cause.ROLLBACK, note)
        reversal.reverses_id = entry.pk

    def save(self) -> None:
        Account.objects.bulk_create(self._new)
        LedgerEntry.objects.bulk_create(self._entries)
        holdings = [
            Holding(account_id=account.pk, store=store, quantity=self._held[key].get(store, 0))
            for (key, store), account in self._touched.items()
        ]
        Holding.objects.bulk_create(
            holdings,
            update_conflicts=True,
            unique_fields=["account", "store"],
            update_fields=["quantity"],
        )
        if emptied := {holding.account_id for holding in holdings if not holding.quantity}:
            Holding.objects.filter(account__in=emptied, quantity=0).delete()
        self._new, self._entries, self._touched = [], [], {}
        if not self._factions:
            self._held.clear()

    def _balances(self, account: Account) -> dict[str, int]:
        if account.faction_id not in self._factions and account.uuid not in self._held:
            self._held[account.uuid] = held_in(account)
        return self._held[account.uuid]

    def _require(self, source: Account, store: str, quantity: int) -> None:
        if source.holds_stores and (held := self._balances(source).get(store, 0)) < quantity:
            wanted = in_words({store: quantity})
            message = f"That takes {wanted}, and {source.phrase} has {held:,}."
            raise RefusedError("not_enough", message, status=409)

    def _post(
        self, source: Account, target: Account, store: str, quantity: int, cause: Cause, note: str
    ) -> LedgerEntry:
        for account, change in ((source, -quantity), (target, quantity)):
            if account.holds_stores:
                balances = self._balances(account)
                balances[store] = balances.get(store, 0) + change
                if not balances[store]:
                    del balances[store]
                self._touched[account.uuid, store] = account
        entry = LedgerEntry(
            turn_id=self.turn.pk,
            source=source,
            target=target,
            store=store,
            quantity=quantity,
            cause=cause,
            note=note[:LONGEST_NOTE],
            by_id=self.by.pk if self.by else None,
        )
        self._entries.append(entry)
        return entry


def entries_reverse(undone: Collection[Turn], turn: Turn, by: User) -> None:
    """Newest first, so that every holding retraces its steps and none goes below zero."""
    ledger = Ledger(turn, turn.campaign.factions.all(), by)
    accounts = Account.objects.filter(faction__campaign=turn.campaign).in_bulk()
    turns = Turn.objects.filter(pk__in=[each.pk for each in undone])
    numbers = dict(turns.values_list("pk", "number"))
    for entry in LedgerEntry.objects.filter(turn__in=numbers, reverses=None).order_by("-id"):
        note = f"Undoes: {Cause(entry.cause).label.lower()}, turn {numbers[entry.turn_id]}"
        ledger.reverse(entry, accounts[entry.source_id], accounts[entry.target_id], note)
    ledger.save()


class Books:
    """One faction's accounts, open for one turn. With nobody `by`, the staff did it.

    Each move is saved at once, unless the books are part of a `ledger` that someone else saves.
    """

    def __init__(
        self, turn: Turn, faction: Faction, by: User | None = None, ledger: Ledger | None = None
    ) -> None:
        self.turn = turn
        self.faction = faction
        self._saves = ledger is None
        self._ledger = ledger or Ledger(turn, by=by)

    @cached_property
    def treasury(self) -> Account:
        kind = AccountKind.TREASURY if self.turn.campaign.has_map else AccountKind.DEPOT
        return self._ledger.account(self.faction, kind)

    @cached_property
    def on_order(self) -> Account:
        return self._ledger.account(self.faction, AccountKind.ON_ORDER)

    @cached_property
    def home(self) -> Account:
        return self._ledger.account(self.faction, AccountKind.HOME)

    @cached_property
    def enemy(self) -> Account:
        return self._ledger.account(self.faction, AccountKind.ENEMY)

    @cached_property
    def spent(self) -> Account:
        return self._ledger.account(self.faction, AccountKind.SPENT)

    def depot_in(self, sector: str) -> Account:
        name = f"{self.turn.campaign.war_map.atlas.name(sector)} depot" if sector else ""
        return self._ledger.account(self.faction, AccountKind.DEPOT, sector=sector, name=name)

    def of(self, unit: Unit) -> Account:
        return self._ledger.account(self.faction, AccountKind.UNIT, unit)

    def held(self, account: Account) -> dict[str, int]:
        held = self._ledger.held(account)
        if self._saves:
            self._ledger.save()
        return held

    def move(
        self, source: Account, target: Account, stock: Stock, cause: Cause, note: str = ""
    ) -> None:
        self._ledger.move(source, target, stock, cause, note)
        if self._saves:
            self._ledger.save()
