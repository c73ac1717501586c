from typing import Any

from django import forms

from campaign.designs.models import KIND_NAMES
from campaign.designs.selectors import SORTS, Source
from rules.engine.design_sheet import NAME_LENGTH, NOTES_LENGTH
from rules.registry import DEFAULT_RULESET, rulesets

SOURCES = {Source.MINE: "Mine", Source.SHARED: "Shared by others", Source.SHIPPED: "Starter set"}


def ruleset_choices() -> list[tuple[str, str]]:
    return [(key, ruleset.title) for key, ruleset in rulesets().items()]


class SearchForm(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        widget=forms.SearchInput({"placeholder": "A name, a weapon, a mobility…"}),
    )
    kind = forms.ChoiceField(choices=[("", "Any"), *KIND_NAMES.items()], required=False)
    source = forms.ChoiceField(
        label="Whose", choices=[("", "All"), *SOURCES.items()], required=False
    )
    ruleset = forms.ChoiceField(choices=lambda: [("", "Any"), *ruleset_choices()], required=False)
    sort = forms.ChoiceField(label="Order", choices=SORTS, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if len(rulesets()) == 1:
            del self.fields["ruleset"]

    @property
    def wanted(self) -> dict[str, str]:
        """The filters that are set and make sense."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


class DesignForm(forms.Form):
    """What every design has, beside its ruleset's own fields."""

    name = forms.CharField(
        max_length=NAME_LENGTH, error_messages={"required": "Give the design a name."}
    )
    notes = forms.CharField(
        max_length=NOTES_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="Printed on the record card.",
    )
    shared = forms.BooleanField(label="Share it: everyone here can see and copy it", required=False)


class ImportForm(forms.Form):
    ruleset = forms.ChoiceField(choices=ruleset_choices, initial=DEFAULT_RULESET)
    file = forms.FileField(
        label="Spreadsheet",
        help_text="CSV or xlsx, up to 5 MB and 10,000 rows. You see a preview first.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if len(rulesets()) == 1:
            self.fields["ruleset"].widget = forms.HiddenInput()
