from django.db import models
from django.utils import timezone

from accounts.models import User


class Receipt(models.Model):
    """A write that was carried out under an idempotency key, and what it answered."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.CharField(max_length=200)
    fingerprint = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(null=True, help_text="None if no answer is kept.")
    content_type = models.CharField(max_length=200, blank=True)
    body = models.BinaryField(default=b"")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="receipt_key_once")]

    def __str__(self) -> str:
        return self.key
