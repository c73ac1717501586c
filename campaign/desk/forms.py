from typing import Any

from django import forms

from campaign.desk.remedies import Action
from campaign.theatre.clock import LONGEST_REASON


class RemedyForm(forms.Form):
    turn = forms.UUIDField()
    action = forms.ChoiceField(choices=Action)
    target = forms.CharField(required=False, max_length=100)
    sides = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    until = forms.DateTimeField(required=False)
    reason = forms.CharField(required=False, max_length=LONGEST_REASON)

    def clean_sides(self) -> Any:
        return self.cleaned_data["sides"] or ()
