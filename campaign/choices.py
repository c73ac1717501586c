"""The rules' enumerations as database choices and constraints."""

from enum import StrEnum

from django.db import models
from django.db.models import Q


def choices_of(enum: type[StrEnum]) -> list[tuple[str, str]]:
    return [(member.value, member.value.capitalize()) for member in enum]


def one_of(
    field: str, enum: type[StrEnum] | type[models.TextChoices], name: str
) -> models.CheckConstraint:
    values = [member.value for member in enum]
    return models.CheckConstraint(name=name, condition=Q(**{f"{field}__in": values}))
