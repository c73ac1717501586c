from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models
from django.urls import reverse

from battles.models import Battle
from core.models import UUIDModel
from rules.engine.setup import Setup

WATCHING = ""  # the side of a spectator


class OneOff(UUIDModel):
    """A battle outside any campaign. The battle itself is made once every force is in."""

    umpire = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    title = models.CharField(max_length=200)
    scenario = models.CharField(max_length=40, help_text="The key of what it was made from.")
    setup_json = models.TextField(help_text="An awaited side has the scenario's force in it.")
    computer = models.JSONField(default=list, help_text="The sides that the computer plays.")
    awaited = models.JSONField(default=list, help_text="The sides that have a force to bring.")
    points_limit = models.PositiveIntegerField(null=True, blank=True)
    battle = models.OneToOneField(
        Battle, models.CASCADE, null=True, blank=True, related_name="one_off"
    )

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        """It leads on to the battle, once there is one."""
        return reverse("one_offs:muster", args=[self.uuid])

    @cached_property
    def setup(self) -> Setup:
        """It holds every side's secrets."""
        return msgspec.json.decode(self.setup_json, type=Setup)

    @property
    def side_names(self) -> dict[str, str]:
        return {side.key: side.name for side in self.setup.sides}


class Guest(models.Model):
    """Someone who has joined a side, or come to watch. In the battle, its seats say who plays."""

    one_off = models.ForeignKey(OneOff, models.CASCADE, related_name="guests")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    side = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(name="guest_once", fields=["one_off", "user", "side"])
        ]

    def __str__(self) -> str:
        return str(self.user)
