"""A league, its people and its seasons."""

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from core.models import UUIDModel
from leagues.limits import NAME_LENGTH
from rules.league.table import Scoring


class League(UUIDModel):
    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.SlugField(max_length=70, unique=True)
    description = models.TextField(blank=True)
    is_public = models.BooleanField(default=False, help_text="Anyone may read it, signed out too.")
    time_zone = models.CharField(max_length=64, default="UTC")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leagues:league", args=[self.slug])


class Secretary(UUIDModel):
    league = models.ForeignKey(League, models.CASCADE, related_name="secretaries")
    user = models.ForeignKey(User, models.PROTECT, related_name="secretaryships")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["league", "user"], name="secretary_once")]

    def __str__(self) -> str:
        return str(self.user)


class Player(UUIDModel):
    """A person of the league, from season to season, with or without an account."""

    league = models.ForeignKey(League, models.CASCADE, related_name="players")
    name = models.CharField(max_length=NAME_LENGTH)
    user = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="league_players"
    )

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(fields=["league", "name"], name="player_name_once"),
            models.UniqueConstraint(fields=["league", "user"], name="player_account_once"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        """Its name in `rules.league`."""
        return str(self.uuid)


class Season(UUIDModel):
    league = models.ForeignKey(League, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=NAME_LENGTH)
    starts_on = models.DateField(default=timezone.localdate)
    scoring_json = models.JSONField(default=dict)
    confirm_hours = models.PositiveIntegerField(
        default=72, help_text="An unanswered report confirms itself after this long. 0 is never."
    )
    secret_lists = models.BooleanField(default=True, help_text="Until their round starts.")
    follows = models.OneToOneField(
        "self", models.SET_NULL, null=True, blank=True, related_name="followed_by"
    )
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-starts_on", "-id"]
        constraints = [models.UniqueConstraint(fields=["league", "name"], name="season_name_once")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leagues:season", args=[self.uuid])

    @property
    def scoring(self) -> Scoring:
        return msgspec.convert(self.scoring_json, Scoring)

    @property
    def is_closed(self) -> bool:
        return self.closed_at is not None
