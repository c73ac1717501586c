from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast
from uuid import uuid4

from django import forms
from django.forms import BoundField

from accounts.models import User
from battles.referee.floor import MOST_REASON
from rules.engine.decisions import Control, Field
from rules.engine.referee import ASK, Interrupt, Orders, Ruling


def reason_field(help_text: str) -> forms.CharField:
    return forms.CharField(max_length=MOST_REASON, help_text=help_text)


class UndoForm(forms.Form):
    move = forms.ChoiceField(
        label="Go back to before",
        widget=forms.RadioSelect,
        error_messages={"invalid_choice": "That move no longer stands. Choose again."},
    )
    reason = reason_field(help_text="It stays in the account, beside what was taken back.")

    def __init__(self, data: Any, moves: Sequence[tuple[str, str]]) -> None:
        """`moves` gives the token and the words of each, the latest first."""
        super().__init__(data, initial={"move": moves[0][0]} if moves else {})
        cast("forms.ChoiceField", self.fields["move"]).choices = moves


class HeirForm(forms.Form):
    player = forms.CharField(
        label="Another player's username",
        max_length=40,
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
    )
    share = forms.BooleanField(label="Share it with them", required=False)

    def clean_player(self) -> User:
        name = self.cleaned_data["player"]
        if found := User.objects.filter(username__iexact=name, is_active=True).first():
            return found
        raise forms.ValidationError(f'Nobody here has the username "{name}".')


class StandingOrdersForm(forms.Form):
    """For each kind of interrupt, a policy for the side, and any exceptions for its units."""

    def __init__(
        self, data: Any, interrupts: Sequence[Interrupt], orders: Mapping[str, Orders]
    ) -> None:
        super().__init__(data)
        self.interrupts = interrupts
        for each in interrupts:
            given = orders.get(each.kind, Orders())
            policies = [(ASK, "Ask me"), *((p.value, p.label) for p in each.policies)]
            self.fields[_name(each)] = forms.ChoiceField(
                label=each.label, choices=policies, initial=given.policy
            )
            for unit in each.units:
                self.fields[_name(each, unit.value)] = forms.ChoiceField(
                    label=unit.label,
                    choices=[("", "As the side"), *policies],
                    initial=given.units.get(unit.value, ""),
                    required=False,
                )

    def sections(self) -> Iterator[tuple[BoundField, list[BoundField], int]]:
        """The side's field, its units' fields, and how many of those are exceptions."""
        for each in self.interrupts:
            units = [self[_name(each, unit.value)] for unit in each.units]
            yield self[_name(each)], units, sum(bool(field.value()) for field in units)

    def orders(self) -> dict[str, Orders]:
        given = self.cleaned_data
        return {
            each.kind: Orders(
                given[_name(each)],
                {u.value: policy for u in each.units if (policy := given[_name(each, u.value)])},
            )
            for each in self.interrupts
        }


def _name(interrupt: Interrupt, unit: str = "") -> str:
    return f"{interrupt.kind}:{unit}".replace(" ", "-")


class RulingForm(forms.Form):
    """Only what the umpire changed is sent on, so a page left open undoes nobody's move."""

    reason = reason_field(help_text="Whoever can see what you change can read this.")
    key = forms.CharField(max_length=100, widget=forms.HiddenInput)

    def __init__(self, data: Any, ruling: Ruling) -> None:
        super().__init__(data, initial={"key": uuid4().hex})
        self.ruling = ruling
        for field in ruling.fields:
            self.fields.update(_inputs(field))

    def settings(self) -> list[BoundField]:
        return [field for field in self if field.name not in self.base_fields]

    def values(self) -> dict[str, Any]:
        values = {}
        for field in self.ruling.fields:
            names = list(_inputs(field))
            if set(names) & set(self.changed_data):
                given = [self.cleaned_data[name] for name in names]
                options = {str(option.value): option.value for option in field.options}
                one = options[given[0]] if options else given[0]
                values[field.name] = given if field.control is Control.POINT else one
        return values


def _inputs(field: Field) -> dict[str, forms.Field]:
    name = f"set-{field.name}".replace(" ", "-")
    shared: dict[str, Any] = {"show_hidden_initial": True}
    if field.control is Control.POINT:
        edges = zip(("west", "north"), field.default, strict=True)
        return {
            f"{name}-{edge}": forms.FloatField(
                label=f"Inches from the {edge} edge", initial=inches, min_value=0, **shared
            )
            for edge, inches in edges
        }
    shared |= {"label": field.label, "initial": field.default}
    if field.options:
        choices = [(str(option.value), option.label) for option in field.options]
        return {name: forms.ChoiceField(choices=choices, **shared)}
    low, high = int(field.low or 0), int(field.high or 0)
    return {name: forms.IntegerField(min_value=low, max_value=high, **shared)}
