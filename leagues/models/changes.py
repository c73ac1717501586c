from django.db import models
from django.utils import timezone

from accounts.models import User
from core.models import UUIDModel
from leagues.models.fixtures import Fixture
from leagues.models.leagues import League, Season


class Change(UUIDModel):
    """A line of the league's record. None is ever altered."""

    league = models.ForeignKey(League, models.CASCADE, related_name="changes")
    season = models.ForeignKey(
        Season, models.CASCADE, null=True, blank=True, related_name="changes"
    )
    fixture = models.ForeignKey(
        Fixture, models.CASCADE, null=True, blank=True, related_name="changes"
    )
    at = models.DateTimeField(default=timezone.now)
    by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    text = models.TextField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    is_own_game = models.BooleanField(default=False, help_text="A secretary ruled on their game.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text
