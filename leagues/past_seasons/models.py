from functools import cached_property

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from core.models import UUIDModel
from leagues.limits import NAME_LENGTH
from leagues.models import League, Season
from rules.league.sheet.questions import Answers
from rules.league.sheet.reader import Sheet
from rules.league.table import Scoring


class SeasonImport(UUIDModel):
    """A sheet that has been read, and the secretary's answers about it."""

    league = models.ForeignKey(League, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=NAME_LENGTH, help_text="The season's.")
    scoring_json = models.JSONField()
    sheet_json = models.JSONField()
    answers_json = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    season = models.OneToOneField(
        Season, models.CASCADE, null=True, blank=True, related_name="imported_by"
    )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("past_seasons:preview", args=[self.uuid])

    @cached_property
    def sheet(self) -> Sheet:
        return msgspec.convert(self.sheet_json, Sheet)

    @property
    def answers(self) -> Answers:
        return msgspec.convert(self.answers_json, Answers)

    @property
    def scoring(self) -> Scoring:
        return msgspec.convert(self.scoring_json, Scoring)
