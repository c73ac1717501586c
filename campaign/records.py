"""Rows that are written once and kept for good."""

from typing import Any, NoReturn, TypeVar

from django.db import models
from django.db.models import Q
from django.utils import timezone

from core.models import UUIDModel

RecordT = TypeVar("RecordT", bound=models.Model)

# Leaves out what a rollback abandoned.
STANDING = Q(turn=None) | Q(turn__abandoned=False)


class PermanentRecordError(TypeError):
    def __init__(self) -> None:
        super().__init__("The record is append-only. Post a correction instead.")


class RecordQuerySet(models.QuerySet[RecordT]):
    def update(self, **fields: Any) -> NoReturn:
        raise PermanentRecordError

    def delete(self) -> NoReturn:
        raise PermanentRecordError


class Record(UUIDModel):
    """Each subclass has a `turn`, which places the row on a timeline."""

    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise PermanentRecordError
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise PermanentRecordError
