from django.db import models
from django.db.models import Q

from accounts.models import User
from campaign.records import Record, RecordQuerySet
from campaign.war.models import Campaign, Faction, Turn
from core.models import UUIDModel

LONGEST_DISPATCH = 5000


class Dispatch(Record):
    """A letter within a war. It cannot be changed once sent, and a rollback leaves it alone."""

    class Audience(models.TextChoices):
        EVERYONE = "everyone"
        UMPIRE = "umpire", "The umpire"
        FACTION = "faction"

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="dispatches")
    turn = models.ForeignKey(Turn, models.PROTECT, related_name="dispatches")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    sender = models.ForeignKey(
        Faction, models.PROTECT, null=True, blank=True, related_name="+", help_text="Or the umpire."
    )
    audience = models.CharField(max_length=10, choices=Audience)
    recipient = models.ForeignKey(Faction, models.PROTECT, null=True, blank=True, related_name="+")
    text = models.TextField()

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "dispatches"
        constraints = [
            models.CheckConstraint(
                name="dispatch_to_a_faction_names_it",
                condition=Q(audience="faction", recipient__isnull=False)
                | Q(audience__in=["everyone", "umpire"], recipient=None),
            )
        ]

    def __str__(self) -> str:
        return f"From {self.sender or 'the umpire'} to {self.addressee}"

    @property
    def addressee(self) -> str:
        return self.recipient.name if self.recipient else self.get_audience_display().lower()


class Bookmark(UUIDModel):
    """The latest dispatch that someone has been shown."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    dispatch = models.ForeignKey(Dispatch, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="bookmark_once")]

    def __str__(self) -> str:
        return f"{self.user}'s place in {self.campaign}"
