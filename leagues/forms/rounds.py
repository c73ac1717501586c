"""The forms about a round's draw and its lists."""

from collections.abc import Iterable
from typing import Any

from django import forms

from campaign.forces.models import Force
from leagues import limits
from leagues.forms.fields import (
    EntryField,
    MomentField,
    count_field,
    seen_field,
)
from leagues.models import Entry


class SwapForm(forms.Form):
    seen = seen_field()

    def __init__(self, data: Any, entries: list[Entry], seen: str) -> None:
        super().__init__(data, initial={"seen": seen}, auto_id="swap-%s")
        self.fields["one"] = EntryField("Swap", entries)
        self.fields["other"] = EntryField("With", entries)


class PublishForm(forms.Form):
    starts_at = MomentField("Starts", "Force lists lock and open then. If empty, it starts now.")
    ends_at = MomentField("Play by")
    days_apart = count_field(
        "Days between rounds",
        1,
        limits.MOST_DAYS_APART,
        required=False,
        help_text="Fill this in to publish all the remaining rounds as well.",
    )
    seen = seen_field()


class PlayoffForm(forms.Form):
    size = count_field(
        "Players in the play-off",
        2,
        limits.MOST_ENTRIES,
        initial=2,
        help_text="From the top of the table. Two make a final.",
    )


class ListForm(forms.Form):
    def __init__(self, data: Any, forces: Iterable[Force], entries: list[Entry]) -> None:
        super().__init__(data, auto_id="list-%s")
        self.forces = {str(force.uuid): force for force in forces}
        self.fields["entry"] = EntryField("For", entries)
        if len(entries) == 1:
            self.fields["entry"].widget = forms.HiddenInput()
            self.initial["entry"] = entries[0].uuid
        choices = [(key, force.name) for key, force in self.forces.items()]
        self.fields["force"] = forms.ChoiceField(choices=choices)

    def clean_force(self) -> Force:
        return self.forces[self.cleaned_data["force"]]
