"""A side that is played from the other side's phone."""

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from battles.models import Battle


class SharedPhone(models.Model):
    """Only a request, until one of the other side's players agrees to be its guest."""

    battle = models.OneToOneField(Battle, models.CASCADE, related_name="+")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    guest = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+"
    )

    class Meta:
        constraints = [
            models.CheckConstraint(name="phone_shared_by_two", condition=~Q(guest=F("owner")))
        ]

    def __str__(self) -> str:
        return f"The phone of {self.owner}"


class PasswordTry(models.Model):
    """A password typed on this user's phone that did not lead to sharing it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "password tries"

    def __str__(self) -> str:
        return f"A try on the phone of {self.owner}"
