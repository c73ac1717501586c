from django.db import models
from django.db.models import F, Q

from accounts.models import User
from campaign.forces.models import Unit
from campaign.records import Record, RecordQuerySet
from campaign.war.models import Faction, Turn
from core.models import UUIDModel
from rules.campaign.stores import in_words


class Account(UUIDModel):
    """A place where stores can be. They enter a war from home, and leave it by being spent."""

    class Kind(models.TextChoices):
        DEPOT = "depot"
        UNIT = "unit"
        HOME = "home", "Home front"
        SPENT = "spent", "Written off"

    faction = models.ForeignKey(Faction, models.PROTECT, related_name="accounts")
    kind = models.CharField(max_length=10, choices=Kind)
    unit = models.OneToOneField(Unit, models.PROTECT, null=True, blank=True, related_name="account")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["faction", "kind"], condition=Q(unit=None), name="account_once_a_faction"
            ),
            models.CheckConstraint(
                name="account_kind_fits_unit",
                condition=Q(kind="unit", unit__isnull=False)
                | Q(kind__in=["depot", "home", "spent"], unit=None),
            ),
        ]

    def __str__(self) -> str:
        return self.unit.name if self.unit else self.get_kind_display()

    @property
    def holds_stores(self) -> bool:
        return self.kind in (self.Kind.DEPOT, self.Kind.UNIT)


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
    RESUPPLY = "resupply"
    BATTLE = "battle", "Spent in battle"
    LOSS = "loss", "Lost in battle"
    REPAIR = "repair"
    REPLACEMENT = "replacement"
    SALVAGE = "salvage"
    ROLLBACK = "rollback"


class LedgerEntry(Record):
    """One movement of one store, which is both the source's debit and the target's credit."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="ledger")
    source = models.ForeignKey(Account, models.PROTECT, related_name="debits")
    target = models.ForeignKey(Account, models.PROTECT, related_name="credits")
    store = models.CharField(max_length=60)
    quantity = models.PositiveBigIntegerField()
    cause = models.CharField(max_length=20, choices=Cause)
    note = models.CharField(max_length=200, blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    request_key = models.CharField(
        max_length=100, blank=True, help_text="Names a request, so that its repeat does nothing."
    )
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
            models.UniqueConstraint(
                fields=["source", "request_key"], condition=~Q(request_key=""), name="request_once"
            ),
        ]

    def __str__(self) -> str:
        return in_words({self.store: self.quantity})
