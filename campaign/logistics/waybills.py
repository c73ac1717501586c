"""What each convoy should carry, and what became of every load that one did."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Q

from campaign.logistics.models import Account, AccountKind, Cause, ConvoyState, LedgerEntry
from campaign.logistics.quartermaster import Quartermaster
from campaign.war.models import Faction
from rules.campaign.stores import Stock, in_words, lacking

LATEST = 20


@dataclass(frozen=True)
class Want:
    """What a group lacks, beyond what is on the road to it."""

    key: str
    group: str
    stores: Stock

    @property
    def words(self) -> str:
        return in_words(self.stores)


def wants_of(staff: Quartermaster) -> list[Want]:
    coming = defaultdict[str, Counter[str]](Counter)
    for convoy in staff.convoys:
        if convoy.state == ConvoyState.OUTBOUND:
            coming[convoy.to_group].update(staff.books.held(convoy.account))
    wants = []
    for key, units in staff.groups.items():
        lacks = sum((Counter(staff.needs(unit).lacking) for unit in units), Counter[str]())
        if stores := lacking(lacks, coming[key]):
            wants.append(Want(key, units[0].group.name, stores))
    return wants


@dataclass(frozen=True)
class Line:
    what: str
    stores: Counter[str]
    is_lost: bool

    @property
    def words(self) -> str:
        return in_words(self.stores)


@dataclass(frozen=True)
class Waybill:
    """What was loaded, less its lines, is what is still aboard."""

    uuid: UUID
    name: str
    loaded: Counter[str] = field(default_factory=Counter)
    lines: list[Line] = field(default_factory=list)

    @property
    def manifest(self) -> str:
        return in_words(self.loaded)

    @property
    def aboard(self) -> Stock:
        return lacking(self.loaded, sum((line.stores for line in self.lines), Counter[str]()))

    @property
    def aboard_in_words(self) -> str:
        return in_words(self.aboard)

    @property
    def has_losses(self) -> bool:
        return any(line.is_lost for line in self.lines)


def waybills_of(faction: Faction) -> list[Waybill]:
    """Of the latest convoys, newest first, without what rollbacks undid."""
    convoys = faction.convoys.exclude(state=ConvoyState.UNDONE).order_by("-id")
    accounts = convoys.values("account")[:LATEST]
    entries = LedgerEntry.objects.filter(
        Q(source__in=accounts) | Q(target__in=accounts), reverses=None, turn__abandoned=False
    ).select_related("source__convoy", "target__convoy", "target__unit")
    bills: dict[int, Waybill] = {}
    for entry in entries:
        is_loading = entry.target.kind == AccountKind.CONVOY
        account = entry.target if is_loading else entry.source
        bill = bills.setdefault(account.pk, Waybill(account.convoy.uuid, account.name))
        stores = bill.loaded if is_loading else _line_for(bill, entry.target, entry.cause).stores
        stores[entry.store] += entry.quantity
    return [bills[account] for account in sorted(bills, reverse=True)]


def _line_for(bill: Waybill, target: Account, cause: str) -> Line:
    verbs: dict[str, str] = {AccountKind.UNIT: "Delivered to", AccountKind.DEPOT: "Unloaded at"}
    verb = verbs.get(target.kind)
    what = f"{verb} {target}" if verb else str(Cause(cause).label)
    if not any(line.what == what for line in bill.lines):
        bill.lines.append(Line(what, Counter(), is_lost=not verb))
    return next(line for line in bill.lines if line.what == what)
