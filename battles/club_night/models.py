from django.conf import settings
from django.db import models
from django.db.models import Q

from battles.models import Battle
from core.models import UUIDModel

FOOT = 12
USUAL_WIDTH, USUAL_DEPTH = 6 * FOOT, 4 * FOOT


class Plan(UUIDModel):
    """When and where to play. The plan that was agreed stands until another is."""

    class State(models.TextChoices):
        PROPOSED = "proposed"
        AGREED = "agreed"
        SUPERSEDED = "superseded"

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="plans")
    state = models.CharField(max_length=12, choices=State, default=State.PROPOSED)
    proposer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    starts_at = models.DateTimeField()
    place = models.CharField(max_length=200, blank=True)
    width = models.PositiveSmallIntegerField(null=True, blank=True, help_text="In inches.")
    depth = models.PositiveSmallIntegerField(null=True, blank=True, help_text="In inches.")
    awaited = models.JSONField(default=list, help_text="The sides that have yet to agree.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="plan_one_of_each",
                fields=["battle", "state"],
                condition=~Q(state="superseded"),
            ),
            models.CheckConstraint(
                name="plan_whole_table",
                condition=Q(width=None, depth=None) | Q(width__isnull=False, depth__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Proposed by {self.proposer}"

    @property
    def table(self) -> str:
        if not (self.width and self.depth):
            return ""
        return f"{self.width / FOOT:.3g} by {self.depth / FOOT:.3g} feet"


class Ground(models.Model):
    """A battle's scenario before any table was fitted, so that each fitting starts from it."""

    battle = models.OneToOneField(Battle, models.CASCADE, related_name="+")
    original_json = models.TextField()
    fitted_json = models.TextField(help_text="If the scenario is no longer this, it was redrawn.")

    def __str__(self) -> str:
        return f"The ground of {self.battle}"
