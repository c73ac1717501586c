"""Balancing a campaign's books."""

from collections import Counter
from collections.abc import Iterator

from campaign.logistics.models import Account, Holding, LedgerEntry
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

    originals = entries.filter(reverses=None)
    for entry in originals.filter(turn__abandoned=True, reversal=None):
        yield f"Ledger entry {entry.uuid} ({entry}) was rolled back, but never reversed."
    for entry in originals.filter(turn__abandoned=False, reversal__isnull=False):
        yield f"Ledger entry {entry.uuid} ({entry}) was reversed, though its turn stands."


def _named(account: Account) -> str:
    return f"{account.unit or 'the depot'} of {account.faction}"
