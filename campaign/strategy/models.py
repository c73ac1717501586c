from django.db import models

from campaign.war.models import Campaign
from core.models import UUIDModel


class PlayOut(UUIDModel):
    """The umpire's word that a war with no players is to run by itself."""

    campaign = models.OneToOneField(Campaign, models.PROTECT, related_name="play_out")
    timeline = models.PositiveIntegerField(help_text="A rollback stops it.")

    def __str__(self) -> str:
        return f"{self.campaign} runs by itself"
