from django.conf import settings
from django.db import models
from django.urls import reverse

from core.models import UUIDModel


class WrittenScenario(UUIDModel):
    """A scenario file that someone has saved. Only one without faults is ever kept."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="scenarios")
    text = models.TextField()
    shared = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=1, help_text="Goes up when the text changes.")
    updated_at = models.DateTimeField(auto_now=True)
    # What the text said when it was saved.
    title = models.CharField(max_length=80)
    ruleset = models.CharField(max_length=40)
    suits_campaigns = models.BooleanField()
    setup_json = models.JSONField()
    points_limits = models.JSONField(default=dict)

    class Meta:
        ordering = ["title", "pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("scenarios:detail", args=[self.uuid])


class DrawnBattlefield(UUIDModel):
    """Terrain and objectives from the editor. Only a drawing without faults is ever kept."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="battlefields")
    name = models.CharField(max_length=80)
    drawing = models.JSONField(help_text="In the shape of a scenario file's ground.")
    revision = models.PositiveIntegerField(default=1)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("scenarios:battlefield", args=[self.uuid])
