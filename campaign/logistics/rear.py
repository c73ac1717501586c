"""A war's rear, read in bulk and changed in memory: its units, stores, depots and convoys.

Nothing is written until `save`, so a forecast runs the very code that a turn does.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum

from accounts.models import User
from campaign.atlas.selectors import atlas_of, control_of
from campaign.forces.models import Element, ElementStatus, Force, Unit, UnitStatus
from campaign.forces.roll_call import units_on_roll
from campaign.logistics.journal import Journal, save_all
from campaign.logistics.ledger import Ledger
from campaign.logistics.models import ON_THE_MAP, Convoy, Depot, Purchase, PurchaseState
from campaign.war.models import Campaign, Faction, Turn
from core.prepared import Prepared
from rules.campaign import stores
from rules.campaign.atlas import Atlas
from rules.campaign.supply import Network

CONVOY_FIELDS = ("state", "sector", "patient", "waited", "delayed", "ambushed_by", "moved_on")


class Presence(NamedTuple):
    """One group's fit points, and where they are."""

    faction: int
    sector: str
    points: int


class Rear:
    """Of the whole war, or of only the factions named. The map is always read whole."""

    def __init__(self, turn: Turn, *only: Faction, by: User | None = None) -> None:
        self.turn = turn
        self.campaign = turn.campaign
        self.rules = turn.rules
        self.by = by
        self._only = [faction.pk for faction in only]
        self._networks: dict[int, Network] = {}
        self._prices: dict[str, int] = {}
        self._depots_changed: dict[str, Depot] = {}

    @cached_property
    def everyone(self) -> dict[int, Faction]:
        factions = _factions.all(campaign=self.campaign.pk, turn=self.turn.pk)
        for faction in factions:
            faction.campaign = self.campaign
        return {faction.pk: faction for faction in factions}

    @cached_property
    def factions(self) -> list[Faction]:
        return [f for f in self.everyone.values() if not self._only or f.pk in self._only]

    def players(self, faction: Faction) -> int:
        """The computer, or a faction still waiting for its player, counts as one."""
        members: int = vars(self.everyone[faction.pk])["members"]
        return max(1, members)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.turn, self.factions, self.by)

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.turn, self.factions)

    @cached_property
    def units(self) -> dict[int, list[Unit]]:
        """By faction. The destroyed are among them, since they can be formed again."""
        by_faction = defaultdict(list)
        for unit in units_on_roll(self.factions):
            if unit.status != UnitStatus.MERGED:
                by_faction[unit.force.faction_id or 0].append(unit)
        return by_faction

    def price(self, store: str) -> int:
        if store not in self._prices:
            self._prices[store] = stores.price(store, self.rules, self.campaign.workshop)
        return self._prices[store]

    @property
    def has_lines(self) -> bool:
        """Without supply lines everyone is in supply, and draws straight on any depot."""
        return self.campaign.has_map and self.rules.supply_lines

    @cached_property
    def atlas(self) -> Atlas:
        return atlas_of(self.campaign)

    @cached_property
    def control(self) -> dict[str, Faction]:
        by_key = {faction.key: faction for faction in self.everyone.values()}
        return {sector: by_key[key] for sector, key in control_of(self.campaign).items()}

    @cached_property
    def presences(self) -> list[Presence]:
        return [Presence(*row[1:]) for row in _presences.all(campaign=self.campaign.pk)]

    @cached_property
    def depots(self) -> dict[str, Depot]:
        if not self.campaign.has_map:
            return {}
        return {depot.sector: depot for depot in _depots.all(campaign=self.campaign.pk)}

    def depot_set(self, sector: str, faction: Faction, *, supplies: bool = True) -> None:
        depot = self.depots.setdefault(sector, Depot(campaign=self.campaign, sector=sector))
        depot.faction, depot.supplies = faction, supplies
        self._depots_changed[sector] = depot
        self._networks.clear()

    def network(self, faction: Faction) -> Network:
        if faction.pk not in self._networks:
            friends = {pk for pk, other in self.everyone.items() if faction.is_friend_of(other)}
            hostile = (each for each in self.presences if each.faction not in friends)
            self._networks[faction.pk] = Network(
                self.atlas,
                [sector for sector, holder in self.control.items() if holder.pk in friends],
                {each.sector for each in hostile if each.points >= self.rules.small_group},
                [d.sector for d in self.depots.values() if d.supplies and d.faction_id in friends],
            )
        return self._networks[faction.pk]

    @cached_property
    def convoys(self) -> dict[int, list[Convoy]]:
        by_faction = defaultdict(list)
        if self.campaign.has_map:
            for convoy in _convoys.all(factions=[faction.pk for faction in self.factions]):
                by_faction[convoy.faction_id].append(convoy)
        return by_faction

    @cached_property
    def convoys_numbered(self) -> dict[int, int]:
        """How many each faction has sent this turn."""
        return {pk: vars(faction)["sent"] or 0 for pk, faction in self.everyone.items()}

    @cached_property
    def purchases(self) -> dict[int, list[Purchase]]:
        by_faction = defaultdict(list)
        for purchase in _purchases.all(factions=[faction.pk for faction in self.factions]):
            by_faction[purchase.faction_id].append(purchase)
        return by_faction

    def save(self) -> None:
        """Once, when all is done."""
        read = vars(self)
        for name in ("journal", "ledger"):
            if name in read:
                read[name].save()
        save_all(list(self._depots_changed.values()), ["faction", "supplies"])
        for name, fields in (("convoys", CONVOY_FIELDS), ("purchases", ("state",))):
            save_all([row for rows in read.get(name, {}).values() for row in rows], fields)


@contextmanager
def rear_of(turn: Turn, *only: Faction, by: User | None = None) -> Iterator[Rear]:
    """Saved as the block ends, unless it raises. The caller holds the campaign's lock."""
    rear = Rear(turn, *only, by=by)
    yield rear
    rear.save()


@Prepared
def _factions(campaign: Campaign, turn: Turn) -> QuerySet[Faction]:
    sent = Convoy.objects.filter(turn=turn, faction=OuterRef("pk")).order_by("-number")
    factions = Faction.objects.filter(campaign=campaign).order_by("number")
    return factions.annotate(members=Count("memberships"), sent=Subquery(sent.values("number")[:1]))


@Prepared
def _presences(campaign: Campaign) -> QuerySet[Element, Any]:
    fit = Element.objects.filter(
        status=ElementStatus.FIT,
        unit__status=UnitStatus.ACTIVE,
        unit__force__status=Force.Status.APPROVED,
        unit__force__faction__campaign=campaign,
    )
    groups = fit.order_by().values_list(
        "unit__group", "unit__force__faction", "unit__group__sector"
    )
    return groups.annotate(Sum("design__points"))


@Prepared
def _depots(campaign: Campaign) -> QuerySet[Depot]:
    return Depot.objects.filter(campaign=campaign)


@Prepared
def _convoys(factions: list[int]) -> QuerySet[Convoy]:
    convoys = Convoy.objects.filter(faction__pk__in=factions, state__in=ON_THE_MAP)
    return convoys.select_related("account")


@Prepared
def _purchases(factions: list[int]) -> QuerySet[Purchase]:
    ordered = Purchase.objects.filter(faction__pk__in=factions, state=PurchaseState.ORDERED)
    return ordered.select_related("design")
