from typing import Any
from uuid import uuid4

from django import forms

from accounts.access import Standing
from campaign.story.models import LONGEST_DISPATCH


class DispatchForm(forms.Form):
    uuid = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
    to = forms.ChoiceField()
    text = forms.CharField(
        label="Dispatch", max_length=LONGEST_DISPATCH, widget=forms.Textarea({"rows": 5})
    )
    as_umpire = forms.BooleanField(label="Write as the umpire", required=False)

    def __init__(self, *args: Any, addressees: dict[str, str], standing: Standing) -> None:
        super().__init__(*args)
        # Nobody is chosen at first, so that a secret is not sent to everyone by oversight.
        self.fields["to"].choices = [("", "Choose"), *addressees.items()]  # type: ignore[attr-defined]
        if not (standing.is_umpire and standing.commands):
            del self.fields["as_umpire"]
