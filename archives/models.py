from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from core.models import UUIDModel
from jobs.models import Job, State


class Transfer(UUIDModel):
    """An archive on its way out or in. Only its user sees it, and it is kept for a day.

    The file is in the database, since a worker may have no disk in common with the site.
    """

    class Way(models.TextChoices):
        EXPORT = "export"
        IMPORT = "import"

    way = models.CharField(max_length=6, choices=Way)
    user = models.ForeignKey(User, models.CASCADE, related_name="transfers")
    title = models.CharField(max_length=200)
    scope = models.CharField(max_length=100, blank=True, help_text="Of its campaign or league.")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    content = models.BinaryField(default=b"", help_text="It holds every secret.")
    size = models.PositiveBigIntegerField(default=0)
    digest = models.CharField(max_length=64, blank=True, help_text="Of an upload.")
    as_copy = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.get_way_display()} of {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("archives:transfer", args=[self.uuid])

    @property
    def is_done(self) -> bool:
        return self.job.state == State.DONE


class StandIn(UUIDModel):
    """An account that nobody can sign in to. It keeps an absent person's place in an import."""

    user = models.OneToOneField(User, models.CASCADE, related_name="stand_in")
    scope = models.CharField(max_length=100, db_index=True, help_text="Of what it came with.")
    username = models.CharField(max_length=40, help_text="Theirs, where they came from.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.user)


class Restoration(UUIDModel):
    """Saved with a backup's rows. It tells the next start whether that backup's files are due."""

    restored_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Restored at {self.restored_at}"
