from itertools import groupby
from typing import Any
from uuid import uuid4

from django import forms

from accounts.models import User
from battles.referee.ways import WAYS
from campaign.war.models import Campaign
from leagues.games.models import Deed
from leagues.games.pacts import LAST_TURN, PactTerms, divisions_on_offer
from leagues.games.recruits import Offer
from leagues.models import Division


class WayForm(forms.Form):
    way = forms.ChoiceField(choices=[(key, way.title) for key, way in WAYS.items()])


class EnlistForm(forms.Form):
    unit = forms.ChoiceField(label="A unit like", help_text="It joins whole, and green.")
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)

    def __init__(self, *args: Any, offers: list[Offer], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        menu = [
            (heading, [(each.key, f"{each.name}: {each.points:,} points") for each in group])
            for heading, group in groupby(offers, lambda offer: offer.heading)
        ]
        self.fields["unit"].choices = [("", "Choose a unit"), *menu]  # type: ignore[attr-defined]


class ChangeForm(forms.Form):
    deed = forms.ChoiceField(choices=[(d, d) for d in (Deed.REPLACE, Deed.REPAIR, Deed.DISBAND)])
    unit = forms.IntegerField()
    element = forms.IntegerField(required=False)


class DivisionField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Division) -> str:
        return f"{obj.season.league}, {obj.season}, {obj}"


class PactForm(forms.Form):
    division = DivisionField(None, to_field_name="uuid", empty_label=None)
    first_turn = forms.IntegerField(
        label="From turn",
        initial=1,
        min_value=1,
        max_value=LAST_TURN,
        help_text="Battles that have been fought since then count too.",
    )
    counts_computer = forms.BooleanField(
        label="Count battles that the computer fought, and forfeits", required=False
    )
    counts_all = forms.BooleanField(
        label="Count more than one battle a player each turn", required=False
    )

    def __init__(self, *args: Any, user: User, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.divisions = divisions_on_offer(user)
        if not self.is_bound:  # A second click names one that is no longer offered.
            self.divisions = self.divisions.exclude(pacts__campaign=campaign)
        self.fields["division"].queryset = self.divisions  # type: ignore[attr-defined]

    @property
    def terms(self) -> PactTerms:
        said = self.cleaned_data
        return PactTerms(said["first_turn"], said["counts_computer"], said["counts_all"])
