"""The filters that several of the API's lists share."""

from django import forms
from django_filters import rest_framework as filters


class WholeNumberFilter(filters.Filter):
    field_class = forms.IntegerField


def containing(field: str) -> filters.CharFilter:
    return filters.CharFilter(field, "icontains", help_text=f"Part of its {field}, in any case.")


class ByTurn(filters.FilterSet):
    """For rows of the record, which belong to a turn."""

    turn = WholeNumberFilter("turn__number", help_text="A turn's number.")
    abandoned = filters.BooleanFilter("turn__abandoned", help_text="Undone by a rollback.")
