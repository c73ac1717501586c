from django.db import models
from django.db.models import F, Q

from accounts.models import User
from campaign.choices import one_of
from campaign.designs.models import Design
from campaign.forces.models import Element, Unit
from campaign.records import Record, RecordQuerySet
from campaign.war.models import Campaign, Faction, Turn
from core.models import UUIDModel
from rules.campaign.stores import in_words


class AccountKind(models.TextChoices):
    DEPOT = "depot"
    UNIT = "unit"
    CONVOY = "convoy"
    TREASURY = "treasury"
    ON_ORDER = "on order", "On order"
    HOME = "home", "Home front"
    ENEMY = "enemy", "The enemy"
    SPENT = "spent", "Written off"


OUTSIDE = (AccountKind.HOME, AccountKind.ENEMY, AccountKind.SPENT)


class Account(UUIDModel):
    """A place where stores can be. They enter a war from home, and leave it by being spent.

    A capture is two entries, one in each faction's books, so neither sees the other's accounts.
    A linked campaign has one depot, in no sector, which also holds the requisition.
    """

    faction = models.ForeignKey(Faction, models.PROTECT, related_name="accounts")
    kind = models.CharField(max_length=10, choices=AccountKind)
    unit = models.OneToOneField(Unit, models.PROTECT, null=True, blank=True, related_name="account")
    sector = models.SlugField(max_length=40, blank=True, db_index=False, help_text="A depot's.")
    name = models.CharField(max_length=120, blank=True, help_text="A depot's or a convoy's.")

    class Meta:
        indexes = [models.Index(fields=["faction", "kind"])]
        constraints = [
            models.UniqueConstraint(
                fields=["faction", "kind", "sector"],
                condition=~Q(kind__in=["unit", "convoy"]),
                name="account_once_a_faction",
            ),
            one_of("kind", AccountKind, "account_kind_is_known"),
            models.CheckConstraint(
                name="account_kind_fits_unit",
                condition=Q(kind="unit", unit__isnull=False) | (~Q(kind="unit") & Q(unit=None)),
            ),
        ]

    def __str__(self) -> str:
        return self.unit.name if self.unit else self.name or self.get_kind_display()

    @property
    def phrase(self) -> str:
        """Its name in the middle of a sentence."""
        return str(self) if self.unit_id or self.name else f"the {self.kind}"

    @property
    def holds_stores(self) -> bool:
        return self.kind not in OUTSIDE


class Holding(UUIDModel):
    """An account's balance of one store, kept beside the ledger in the same transaction."""

    account = models.ForeignKey(Account, models.PROTECT, related_name="holdings")
    store = models.CharField(max_length=60)
    quantity = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["store"]
        constraints = [models.UniqueConstraint(fields=["account", "store"], name="holding_once")]

    def __str__(self) -> str:
        return in_words({self.store: self.quantity})


class Cause(models.TextChoices):
    MUSTER = "muster"
    INCOME = "income"
    PURCHASE = "purchase"
    REFUND = "refund"
    ARRIVAL = "arrival", "Delivered from home"
    CONVOY = "convoy", "Moved by convoy"
    RESUPPLY = "resupply"
    TRANSFER = "transfer", "Went with a transfer"
    MARCH = "march", "Burnt on the march"
    EATEN = "eaten"
    BATTLE = "battle", "Spent in battle"
    BOMBARDMENT = "bombardment", "Fired between battles"
    WORKS = "works", "Mines and fortifications"
    LOSS = "loss", "Lost with casualties"
    RAID = "raid", "Lost to a raid"
    OVERRUN = "overrun", "Destroyed when overrun"
    CAPTURE = "capture", "Captured"
    REPAIR = "repair"
    REPLACEMENT = "replacement"
    SALVAGE = "salvage"
    EVENT = "event", "Random event"
    UMPIRE = "umpire", "Set by the umpire"
    ROLLBACK = "rollback"


class LedgerEntry(Record):
    """One movement of one store, which is both the source's debit and the target's credit."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="ledger")
    source = models.ForeignKey(Account, models.PROTECT, related_name="debits")
    target = models.ForeignKey(Account, models.PROTECT, related_name="credits")
    store = models.CharField(max_length=60)
    quantity = models.PositiveBigIntegerField()
    cause = models.CharField(max_length=20, choices=Cause)
    note = models.CharField(max_length=300, blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    reverses = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, related_name="reversal"
    )

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "ledger entries"
        constraints = [
            models.CheckConstraint(name="entry_moves_something", condition=Q(quantity__gt=0)),
            models.CheckConstraint(name="entry_has_two_ends", condition=~Q(source=F("target"))),
        ]

    def __str__(self) -> str:
        return in_words({self.store: self.quantity})


class Depot(UUIDModel):
    """Where a faction keeps stores on a map. A bare spaceport keeps them, but gives no supply."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="depots")
    sector = models.SlugField(max_length=40)
    faction = models.ForeignKey(Faction, models.PROTECT, related_name="depots")
    supplies = models.BooleanField(default=True)

    class Meta:
        ordering = ["sector"]
        constraints = [models.UniqueConstraint(fields=["campaign", "sector"], name="depot_once")]

    def __str__(self) -> str:
        return f"Depot in {self.sector}"


class ConvoyState(models.TextChoices):
    OUTBOUND = "outbound"
    RETURNING = "returning"
    FINISHED = "finished"
    UNDONE = "undone", "Undone by a rollback"


ON_THE_MAP = (ConvoyState.OUTBOUND, ConvoyState.RETURNING)


class Convoy(UUIDModel):
    """Stores on the road to a group or a depot. Its cargo is what its account holds."""

    faction = models.ForeignKey(Faction, models.PROTECT, related_name="convoys")
    turn = models.ForeignKey(Turn, models.PROTECT, related_name="convoys")
    account = models.OneToOneField(Account, models.PROTECT, related_name="convoy")
    number = models.PositiveIntegerField(help_text="Counted within its faction and turn.")
    state = models.CharField(max_length=10, choices=ConvoyState, default=ConvoyState.OUTBOUND)
    sector = models.SlugField(max_length=40, db_index=False, help_text="Where it is.")
    to_group = models.CharField(max_length=100, blank=True, help_text="A group's key.")
    to_sector = models.SlugField(max_length=40, blank=True, db_index=False)
    by_hand = models.BooleanField(default=False, help_text="A player sent it.")
    patient = models.BooleanField(default=False, help_text="It never turns back by itself.")
    waited = models.PositiveIntegerField(default=0, help_text="Turns for which its way was cut.")
    delayed = models.BooleanField(default=False, help_text="It misses its next move.")
    ambushed_by = models.CharField(max_length=100, blank=True, help_text="A group's key.")
    moved_on = models.PositiveIntegerField(default=0, help_text="The turn of its last move.")

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["faction", "state"])]
        constraints = [
            one_of("state", ConvoyState, "convoy_state_is_known"),
            models.UniqueConstraint(fields=["turn", "faction", "number"], name="convoy_once"),
            models.CheckConstraint(
                name="convoy_has_one_destination",
                condition=(Q(to_group="") & ~Q(to_sector="")) | (~Q(to_group="") & Q(to_sector="")),
            ),
        ]

    def __str__(self) -> str:
        return self.account.name

    @property
    def is_on_the_map(self) -> bool:
        return self.state in ON_THE_MAP


class PurchaseKind(models.TextChoices):
    STORES = "stores"
    REPLACEMENT = "replacement"
    ELEMENTS = "elements"
    UNIT = "unit"
    DEPOT = "depot"


class PurchaseState(models.TextChoices):
    ORDERED = "ordered", "On order"
    ARRIVED = "arrived"
    CANCELLED = "cancelled"
    UNDONE = "undone", "Undone by a rollback"


class PurchaseQuerySet(models.QuerySet["Purchase"]):
    def on_order(self) -> "PurchaseQuerySet":
        return self.filter(state=PurchaseState.ORDERED)


class Purchase(UUIDModel):
    """Something that has been paid for. On a map it arrives as the next turn opens."""

    faction = models.ForeignKey(Faction, models.PROTECT, related_name="purchases")
    turn = models.ForeignKey(Turn, models.PROTECT, related_name="purchases")
    kind = models.CharField(max_length=12, choices=PurchaseKind)
    state = models.CharField(max_length=10, choices=PurchaseState, default=PurchaseState.ORDERED)
    title = models.CharField(max_length=300)
    cost = models.PositiveBigIntegerField(default=0)
    quantity = models.PositiveIntegerField(default=1)
    store = models.CharField(max_length=60, blank=True)
    sector = models.SlugField(max_length=40, blank=True, db_index=False)
    design = models.ForeignKey(Design, models.PROTECT, null=True, blank=True, related_name="+")
    unit = models.ForeignKey(Unit, models.PROTECT, null=True, blank=True, related_name="+")
    element = models.ForeignKey(Element, models.PROTECT, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=80, blank=True, help_text="A new unit's.")
    request_key = models.CharField(
        max_length=100, blank=True, help_text="Names a batch, so that its repeat does nothing."
    )

    objects = PurchaseQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["faction", "state"])]
        constraints = [
            one_of("kind", PurchaseKind, "purchase_kind_is_known"),
            one_of("state", PurchaseState, "purchase_state_is_known"),
            models.UniqueConstraint(
                fields=["element"], condition=Q(state="ordered"), name="replacement_ordered_once"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def elements(self) -> int:
        """How many it brings."""
        return 1 if self.element_id else self.quantity * bool(self.design_id)

    @property
    def goods(self) -> dict[str, int]:
        """The stores that were bought, which for a replacement are the points that it lacked."""
        return {self.store: self.quantity} if self.store and self.quantity else {}


class SupplyReturn(Record):
    """A faction's supply as a turn closed, for the map of that turn and for charts."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="supply_returns")
    faction = models.ForeignKey(Faction, models.PROTECT, related_name="supply_returns")
    units = models.PositiveIntegerField()
    units_in_supply = models.PositiveIntegerField()
    units_short = models.PositiveIntegerField(help_text="Out of a store that they need.")
    requisition = models.PositiveBigIntegerField()
    stores_worth = models.PositiveBigIntegerField(help_text="All other stores, in requisition.")
    picture = models.JSONField()

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["turn", "faction"], name="return_once")]

    def __str__(self) -> str:
        return f"Supply of {self.faction}, {self.turn}"
