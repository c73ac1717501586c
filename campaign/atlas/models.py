from functools import cached_property

import msgspec
from django.db import models

from campaign.war.models import Campaign, Faction
from core.models import UUIDModel
from rules.campaign.atlas import Atlas


class WarMap(UUIDModel):
    """A map war's sectors and routes, as one document. It cannot change once the war starts."""

    campaign = models.OneToOneField(Campaign, models.PROTECT, related_name="war_map")
    atlas_json = models.JSONField()
    backdrop_tag = models.CharField(max_length=16, blank=True, help_text="Of its picture, if any.")

    def __str__(self) -> str:
        return f"Map of {self.campaign}"

    @cached_property
    def atlas(self) -> Atlas:
        return msgspec.convert(self.atlas_json, Atlas)


class Backdrop(UUIDModel):
    """The umpire's own picture, drawn under the map."""

    war_map = models.OneToOneField(WarMap, models.CASCADE, related_name="backdrop")
    jpeg = models.BinaryField()

    def __str__(self) -> str:
        return f"Backdrop {self.uuid}"


class Control(UUIDModel):
    """Who controls a sector now (CA-7). A sector that nobody does has no row."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="controls")
    sector = models.SlugField(max_length=40)
    faction = models.ForeignKey(Faction, models.PROTECT, related_name="controls")

    class Meta:
        ordering = ["sector"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "sector"], name="sector_controlled_once")
        ]

    def __str__(self) -> str:
        return f"{self.faction} in {self.sector}"
