"""What the league's forms share."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils import timezone

from leagues import limits
from leagues.models import Entry


class MomentField(forms.DateTimeField):
    def __init__(self, label: str, help_text: str = "") -> None:
        super().__init__(
            label=label,
            required=False,
            help_text=help_text,
            input_formats=["%Y-%m-%dT%H:%M"],
            widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
            validators=[limits.believable],
        )


class DayField(forms.DateField):
    def __init__(self, label: str) -> None:
        super().__init__(
            label=label,
            initial=timezone.localdate,
            required=False,
            widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
            validators=[limits.believable],
        )


class ReasonField(forms.CharField):
    def __init__(self, label: str, *, required: bool = True, help_text: str = "") -> None:
        super().__init__(
            label=label,
            required=required,
            help_text=help_text,
            max_length=limits.LONGEST_REASON,
            widget=forms.Textarea({"rows": 2}),
        )


class EntryField(forms.ChoiceField):
    """Chooses among entries that are already read, so that it costs no query."""

    def __init__(self, label: str, entries: Iterable[Entry], **options: Any) -> None:
        self.entries = {str(entry.uuid): entry for entry in entries}
        named = sorted(((key, str(e)) for key, e in self.entries.items()), key=lambda c: c[1])
        super().__init__(label=label, choices=[("", "Choose a player"), *named], **options)

    def clean(self, value: Any) -> Entry | None:
        return self.entries.get(super().clean(value))


def count_field(label: str, least: int, most: int, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, **options)


def seen_field() -> forms.CharField:
    return forms.CharField(required=False, widget=forms.HiddenInput)


class ReasonForm(forms.Form):
    reason = ReasonField("Reason", help_text="It goes on the record.")
    seen = seen_field()
