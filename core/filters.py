"""The filters that several of the API's lists share."""

from typing import Any

from django import forms
from django_filters.filters import CharFilter, Filter
from django_filters.rest_framework import FilterSet
from django_filters.rest_framework.filters import BooleanFilter


class WholeNumberFilter(Filter):
    field_class: Any = forms.IntegerField

    def __init__(self, field: str, *, help_text: str) -> None:
        Filter.__init__(self, field, help_text=help_text)


def containing(field: str) -> CharFilter:
    return CharFilter(field, "icontains", help_text=f"Part of its {field}, in any case.")


class ByTurn(FilterSet):
    """For rows of the record, which belong to a turn."""

    turn = WholeNumberFilter("turn__number", help_text="A turn's number.")
    abandoned = BooleanFilter("turn__abandoned", help_text="Undone by a rollback.")
