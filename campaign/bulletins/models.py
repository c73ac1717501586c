from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from campaign.war.models import Campaign, Turn
from core.models import UUIDModel

LONGEST_URL = 500


class Webhook(UUIDModel):
    """Where a war's public news is posted."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    url = models.CharField(max_length=LONGEST_URL, help_text="Secret: its holder can post there.")
    is_stopped = models.BooleanField(default=False, help_text="It is gone, or may not be reached.")
    trouble = models.CharField(max_length=200, blank=True, help_text="Why the last try failed.")
    posted_at = models.DateTimeField(null=True, blank=True)
    quiet_until = models.DateTimeField(null=True, blank=True, help_text="By its rate limit.")

    def __str__(self) -> str:
        return f"The webhook of {self.campaign}"

    @property
    def host(self) -> str:
        """All of the address that is ever shown."""
        return urlsplit(self.url).hostname or ""


class Post(UUIDModel):
    """A message that waits its turn. It is deleted once it has gone, or been given up."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posts")
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="+")
    title = models.CharField(max_length=100)
    page = models.TextField(help_text="With all markup made harmless.")
    due_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title
