from functools import lru_cache

import msgspec
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from battles.doctrine.models import LeftDoctrine
from battles.models import Battle
from campaign.war.models import Campaign, Faction
from core.models import UUIDModel
from rules.forecast.premise import Premise
from rules.forecast.runs import Result


class FactionDoctrine(LeftDoctrine):
    """For every battle of the faction that has no doctrine of its own."""

    faction = models.OneToOneField(Faction, models.CASCADE, related_name="doctrine")

    def __str__(self) -> str:
        return f"Doctrine of {self.faction}"


class Forecast(UUIDModel):
    """Only its asker sees it. It is no part of the war's record, and may be deleted."""

    class Status(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    user = models.ForeignKey(User, models.CASCADE, related_name="forecasts")
    battle = models.ForeignKey(Battle, models.CASCADE, null=True, blank=True, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, blank=True, related_name="+")
    subject = models.CharField(max_length=300, help_text="The address of its page.")
    viewer = models.JSONField(help_text="The sides or factions whose secrets went into it.")
    colours = models.JSONField(help_text="By side.")
    premise_json = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    runs = models.PositiveIntegerField(help_text="As asked for.")
    runs_done = models.PositiveIntegerField(default=0)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                name="one_forecast_at_a_time", fields=["user"], condition=Q(status="running")
            ),
            models.CheckConstraint(
                name="forecast_of_a_battle_or_an_attack",
                condition=Q(battle=None) ^ Q(campaign=None),
            ),
            models.CheckConstraint(
                name="forecast_within_its_runs", condition=Q(runs_done__lte=F("runs"))
            ),
        ]

    def __str__(self) -> str:
        return f"Forecast for {self.user}"

    def get_absolute_url(self) -> str:
        return self.subject

    @property
    def premise(self) -> Premise:
        return _read_premise(self.premise_json)

    @property
    def scope(self) -> str:
        """Its jobs are not the campaign's: no turn waits for them, and no umpire sees them."""
        return f"forecast:{self.uuid}"

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING


class Batch(models.Model):
    forecast = models.ForeignKey(Forecast, models.CASCADE, related_name="batches", db_index=False)
    number = models.PositiveIntegerField()
    results_json = models.TextField()

    class Meta:
        ordering = ["number"]
        verbose_name_plural = "batches"
        constraints = [models.UniqueConstraint(name="batch_once", fields=["forecast", "number"])]

    def __str__(self) -> str:
        return f"Batch {self.number}"

    @property
    def results(self) -> list[Result]:
        return msgspec.json.decode(self.results_json, type=list[Result])


@lru_cache(maxsize=16)
def _read_premise(text: str) -> Premise:
    return msgspec.json.decode(text, type=Premise)
