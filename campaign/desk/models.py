"""The record of the umpire's hand. A row's turn is the one in which the umpire acted."""

import msgspec
from django.db import models
from django.db.models import Q

from accounts.models import User
from campaign.forces.models import Unit
from campaign.history.models import Roll
from campaign.records import Record, RecordQuerySet
from campaign.war.models import Engagement, Faction, Turn
from core.models import UUIDModel
from rules.engine.report import Report

LONGEST_REASON = 250


class Change(msgspec.Struct, frozen=True):
    subject: str
    was: str
    now: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.was} → {self.now}"


class Correction(Record):
    """With a `faction` it is that faction's secret, and with none every member may read it."""

    class Kind(models.TextChoices):
        UNIT = "unit"
        POSITION = "position"
        CONTROL = "control"
        ROLL = "roll"
        REPORT = "report"
        LOOSE_END = "loose end", "Loose end"
        DISCLOSURE = "disclosure", "Secrets opened"
        PLAYERS = "players"
        LATE_ORDER = "late order", "Late order"

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="corrections")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=12, choices=Kind)
    faction = models.ForeignKey(Faction, models.PROTECT, null=True, blank=True, related_name="+")
    announced = models.BooleanField(
        default=False, help_text="The umpire also plays, so everyone heard that it was made."
    )
    summary = models.TextField()
    changes_json = models.JSONField(default=list, blank=True)
    reason = models.CharField(max_length=LONGEST_REASON)
    roll = models.ForeignKey(Roll, models.PROTECT, null=True, blank=True, related_name="+")
    opens = models.ForeignKey(
        Faction,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Whose secrets the desk shows to its author, for the rest of the turn.",
    )

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(name="correction_has_a_reason", condition=~Q(reason=""))
        ]

    def __str__(self) -> str:
        return self.summary

    @property
    def changes(self) -> list[Change]:
        return [Change(*each) for each in self.changes_json]


class Amendment(Record):
    """A later version of a battle's report. The battle keeps the first."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="amendments")
    engagement = models.ForeignKey(Engagement, models.PROTECT, related_name="amendments")
    correction = models.OneToOneField(Correction, models.PROTECT, related_name="amendment")
    report_json = models.TextField(blank=True, help_text="Empty if the battle is void. Secret.")
    results_before = models.JSONField(help_text="Each participant's figures, by faction.")
    results_after = models.JSONField()

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Amendment of {self.engagement}"

    @property
    def report(self) -> Report | None:
        return msgspec.json.decode(self.report_json, type=Report) if self.report_json else None


class LooseEnd(UUIDModel):
    """What a correction could not apply, for the umpire to settle. It is its faction's secret."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="loose_ends")
    faction = models.ForeignKey(Faction, models.PROTECT, related_name="+")
    unit = models.ForeignKey(Unit, models.PROTECT, null=True, blank=True, related_name="+")
    text = models.TextField()
    debt_of = models.ForeignKey(Engagement, models.PROTECT, null=True, blank=True, related_name="+")
    owed = models.JSONField(default=dict, help_text="The stores, if it is a debt.")
    settled_in = models.ForeignKey(Turn, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Departure(UUIDModel):
    """A player has left. The umpire says what becomes of their force and their orders."""

    class Sequel(models.TextChoices):
        SUBSTITUTE = "substitute", "A substitute takes over"
        COMPUTER = "computer", "The computer takes over"
        WITHDRAWN = "withdrawn", "The force is withdrawn from the war"
        STAYS = "stays", "The force stays with its faction"

    faction = models.ForeignKey(Faction, models.PROTECT, related_name="departures")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    sequel = models.CharField(max_length=10, choices=Sequel, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.user} has left {self.faction}"
