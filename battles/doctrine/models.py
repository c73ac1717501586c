import msgspec
from django.conf import settings
from django.db import models
from django.utils import timezone

from battles.models import Battle
from core.models import UUIDModel
from rules.engine.doctrine import Doctrine


class HoldsDoctrine(UUIDModel):
    doctrine_json = models.JSONField(help_text="Secret.")

    class Meta:
        abstract = True

    @property
    def doctrine(self) -> Doctrine:
        return msgspec.convert(self.doctrine_json, Doctrine)


class LeftDoctrine(HoldsDoctrine):
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    left_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class BattleDoctrine(LeftDoctrine):
    """For one side in one battle, in place of its standing doctrine."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="doctrines", db_index=False)
    side = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(name="doctrine_once", fields=["battle", "side"])]

    def __str__(self) -> str:
        return f"Doctrine of {self.side}"


class FrozenDoctrine(HoldsDoctrine):
    """What the computer was told as it took command. A change of hands starts another era."""

    battle = models.ForeignKey(
        Battle, models.CASCADE, related_name="frozen_doctrines", db_index=False
    )
    side = models.CharField(max_length=100)
    era = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="doctrine_frozen_once", fields=["battle", "era", "side"])
        ]

    def __str__(self) -> str:
        return f"Doctrine in force for {self.side}"
