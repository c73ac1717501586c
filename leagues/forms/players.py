"""The forms about who is in a division."""

from typing import Any

from django import forms

from leagues.forms.fields import (
    ReasonField,
    count_field,
)
from leagues.limits import NAME_LENGTH
from leagues.models import Entry
from leagues.signup import LONGEST_LIST


class NameForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)


class PasteForm(forms.Form):
    names = forms.CharField(
        label="Names",
        max_length=LONGEST_LIST,
        widget=forms.Textarea({"rows": 6, "placeholder": "Ann Kowalski\nBob Ferris @bob"}),
        help_text="One a line, the best seed first. Add @username for someone with an account. "
        "The others can claim their place later.",
    )


class SeedingForm(forms.Form):
    def __init__(self, data: Any, entries: list[Entry]) -> None:
        super().__init__(data)
        self.entries = entries
        for seed, entry in enumerate(entries, 1):
            self.fields[str(entry.uuid)] = count_field(str(entry), 0, 9999, initial=seed)

    def order(self) -> list[Entry]:
        """Someone who is given a seed that another still has goes in on the side they came from."""
        seeds = {entry: self.cleaned_data[str(entry.uuid)] for entry in self.entries}
        moved = {entry: seeds[entry] - old for old, entry in enumerate(self.entries, 1)}
        return sorted(self.entries, key=lambda entry: (seeds[entry], moved[entry]))


class DropForm(forms.Form):
    void = forms.BooleanField(label="Void all their league games as well", required=False)
    reason = ReasonField("Reason (optional)", required=False)
