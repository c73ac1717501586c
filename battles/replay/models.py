import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from battles.models import Battle
from core.models import UUIDModel


def _token() -> str:
    return secrets.token_urlsafe(24)


class ReplayLink(UUIDModel):
    """Its holder may watch a replay without signing in. Withdrawing it deletes it."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="replay_links")
    sharer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    token = models.CharField(max_length=64, unique=True, default=_token)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(name="replay_link_once", fields=["battle", "sharer"])
        ]

    def __str__(self) -> str:
        return f"Shared by {self.sharer}"

    def get_absolute_url(self) -> str:
        return reverse("replay:shared", args=[self.token])
