"""Balancing a campaign's books."""

from collections import Counter
from collections.abc import Iterator

from campaign.forces.models import UnitStatus
from campaign.logistics.models import (
    ON_THE_MAP,
    Account,
    AccountKind,
    Convoy,
    Holding,
    LedgerEntry,
    Purchase,
)
from campaign.war.models import Campaign


def ledger_faults(campaign: Campaign) -> Iterator[str]:
    """Replays every entry, in order, and compares the result with the holdings."""
    accounts = Account.objects.filter(faction__campaign=campaign).select_related("faction", "unit")
    places = {account.pk: account for account in accounts}
    balances: Counter[tuple[int, str]] = Counter()
    entries = LedgerEntry.objects.filter(turn__campaign=campaign)
    for entry in entries.iterator():
        if entry.source_id not in places or entry.target_id not in places:
            yield f"Ledger entry {entry.uuid} uses another campaign's account."
            continue
        balances[entry.source_id, entry.store] -= entry.quantity
        balances[entry.target_id, entry.store] += entry.quantity
        source = places[entry.source_id]
        if source.holds_stores and balances[source.pk, entry.store] < 0:
            yield f"Ledger entry {entry.uuid} takes {entry} that {_named(source)} did not have."

    holdings = Holding.objects.filter(account__faction__campaign=campaign)
    held = {(each.account_id, each.store): each.quantity for each in holdings}
    for pk, store in sorted(balances.keys() | held.keys()):
        has, due = held.get((pk, store), 0), balances[pk, store]
        if places[pk].holds_stores and has != due:
            yield f'{_named(places[pk])} holds {has} of "{store}", but its ledger gives {due}.'

    yield from _capture_faults(places, balances)
    yield from _stray_faults(campaign, places, held)

    originals = entries.filter(reverses=None)
    for entry in originals.filter(turn__abandoned=True, reversal=None):
        yield f"Ledger entry {entry.uuid} ({entry}) was rolled back, but never reversed."
    for entry in originals.filter(turn__abandoned=False, reversal__isnull=False):
        yield f"Ledger entry {entry.uuid} ({entry}) was reversed, though its turn stands."


def _capture_faults(
    places: dict[int, Account], balances: Counter[tuple[int, str]]
) -> Iterator[str]:
    """What one faction lost to the enemy, another took."""
    unclaimed = Counter[str]()
    for (pk, store), quantity in balances.items():
        if places[pk].kind == AccountKind.ENEMY:
            unclaimed[store] += quantity
    for store, quantity in sorted(unclaimed.items()):
        if quantity:
            yield f'The "{store}" lost to captors and taken by them differ by {abs(quantity)}.'


def _stray_faults(
    campaign: Campaign, places: dict[int, Account], held: dict[tuple[int, str], int]
) -> Iterator[str]:
    """No stores lie where nobody could get at them, and all that is on order has been paid for."""
    depots = set(campaign.depots.values_list("faction", "sector"))
    convoys = Convoy.objects.filter(faction__campaign=campaign, state__in=ON_THE_MAP)
    travelling = set(convoys.values_list("account", flat=True))
    for pk in sorted({pk for (pk, _), quantity in held.items() if quantity}):
        account = places[pk]
        if (
            (account.sector and (account.faction_id, account.sector) not in depots)
            or (account.kind == AccountKind.CONVOY and pk not in travelling)
            or (account.unit and account.unit.status != UnitStatus.ACTIVE)
        ):
            yield f"{_named(account)} is gone, but still holds stores."
    due = Counter[tuple[int, str]]()
    for purchase in Purchase.objects.filter(faction__campaign=campaign).on_order():
        due.update({(purchase.faction_id, store): n for store, n in purchase.goods.items()})
    for (pk, store), quantity in held.items():
        if places[pk].kind == AccountKind.ON_ORDER:
            due[places[pk].faction_id, store] -= quantity
    for (_, store), quantity in sorted((+due).items()):
        yield f'{quantity} of "{store}" is on order, but not in the ledger.'


def _named(account: Account) -> str:
    return f"{account.phrase} of {account.faction}"
