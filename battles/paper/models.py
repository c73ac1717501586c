"""A typed report on its way to being agreed. Versions and answers are only ever added."""

import msgspec
from django.conf import settings
from django.db import models
from django.utils import timezone

from battles.models import Battle
from core.models import UUIDModel
from rules.engine.clerk import Claim


class Stage(models.TextChoices):
    OPEN = "open", "Being written"
    WAITING = "waiting", "Waiting for confirmation"
    DISPUTED = "disputed"
    FINAL = "final"


class Paperwork(UUIDModel):
    """Where a battle's report stands. It is changed only under the battle's lock."""

    battle = models.OneToOneField(Battle, models.CASCADE, related_name="paperwork")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.OPEN)
    opened_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    opened_at = models.DateTimeField(null=True, blank=True)
    sightings = models.JSONField(default=dict, help_text="By unit: whether the enemy has seen it.")
    own_parts = models.JSONField(default=dict, help_text="By unit. Each side's are its secret.")
    headline = models.TextField(blank=True, help_text="The latest news, for those it waits on.")
    awaited = models.JSONField(default=list, help_text="The sides that it waits on.")
    awaits_umpire = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"The report of {self.battle}"


class Version(UUIDModel):
    paperwork = models.ForeignKey(Paperwork, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    sides = models.JSONField(default=list, help_text="Those that its author commanded.")
    by_umpire = models.BooleanField(default=False)
    sequence = models.PositiveIntegerField(help_text="Where the battle's log then stood.")
    claim_json = models.TextField()
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(name="report_version_once", fields=["paperwork", "number"])
        ]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def claim(self) -> Claim:
        """It holds every side's secrets."""
        return msgspec.json.decode(self.claim_json, type=Claim)


class Response(models.TextChoices):
    CONFIRMED = "confirmed"
    DISPUTED = "disputed"
    UPHELD = "upheld"


class Answer(UUIDModel):
    version = models.ForeignKey(Version, models.CASCADE, related_name="answers")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    response = models.CharField(max_length=10, choices=Response)
    sides = models.JSONField(default=list, help_text="Those that it speaks for.")
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.user} {self.response}"


class Draft(models.Model):
    """One person's unsent form, exactly as it was typed."""

    paperwork = models.ForeignKey(Paperwork, models.CASCADE, related_name="drafts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    after = models.PositiveIntegerField(help_text="The latest version that its author had seen.")
    entries = models.JSONField()
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="report_draft_once", fields=["paperwork", "user"])
        ]

    def __str__(self) -> str:
        return f"Draft by {self.user}"
