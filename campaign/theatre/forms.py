from typing import Any, ClassVar

from django import forms

from campaign.forces.models import Unit
from campaign.theatre.drafting import Options
from campaign.theatre.works import strongpoint_of
from rules.campaign.theatre.orders import Order, OrderKind


class SectorsField(forms.CharField):
    widget = forms.HiddenInput

    def prepare_value(self, value: Any) -> Any:
        return " ".join(value) if isinstance(value, tuple) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(super().clean(value).split())


class OrderForm(forms.Form):
    """It holds any order. The map has chosen its kind and aim, and `shown` are the rest."""

    EXTRAS: ClassVar = ("march_to_guns", "mines", "fortifications", "munition", "shoot_and_scoot")

    kind = forms.TypedChoiceField(
        choices=[(kind.value, kind.title()) for kind in OrderKind],
        coerce=OrderKind,
        widget=forms.HiddenInput,
    )
    path = SectorsField(required=False, max_length=200)
    route = SectorsField(required=False, max_length=200)
    target = forms.CharField(required=False, max_length=40, widget=forms.HiddenInput)
    march_to_guns = forms.BooleanField(
        required=False,
        label="March to the guns",
        help_text="It may join a friend's battle next door, as reinforcements.",
    )
    mines = forms.IntegerField(
        required=False,
        min_value=0,
        label="Minefields",
        help_text="Each takes a load of mines, only if it is attacked.",
    )
    fortifications = forms.IntegerField(required=False, min_value=0, label="Strongpoints")
    munition = forms.CharField(
        required=False, max_length=40, label="If it bombards, fire", widget=forms.Select
    )
    shoot_and_scoot = forms.BooleanField(
        required=False,
        help_text="One mission only, but counter-battery fire cannot find it.",
    )

    def order(self) -> Order:
        return Order(**{name: value for name, value in self.cleaned_data.items() if value})

    def shown(self, kind: OrderKind, options: Options) -> list[forms.BoundField]:
        group, names = options.group, []
        if kind is OrderKind.HOLD and not group.locked and group.units:
            names = ["march_to_guns", *(["mines", "fortifications"] * group.engineers)]
        elif kind is OrderKind.SUPPORT:
            names = [*(["munition"] * bool(group.munitions)), "shoot_and_scoot"]
            munitions = [(each, each[:1].upper() + each[1:]) for each in group.munitions]
            self.fields["munition"].widget.choices = [("", "Whatever is best"), *munitions]
        if "fortifications" in names and (
            design := strongpoint_of(options.war.turn.campaign.workshop)
        ):
            price = f"Each costs {design.points:,} requisition, only if it is attacked."
            self.fields["fortifications"].help_text = price
        return [self[name] for name in names]


class NameForm(forms.Form):
    name = forms.CharField(max_length=80, label="Name")


class DetachForm(forms.Form):
    """Units leave for a neighbour, or with none named, form a group of their own."""

    units = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        label="These units",
        error_messages={
            "required": "Choose at least one unit.",
            "invalid_choice": "One of those units is no longer in this group.",
        },
    )
    to = forms.ChoiceField(
        required=False,
        label="Go to",
        error_messages={"invalid_choice": "That group is no longer here."},
    )
    name = forms.CharField(required=False, max_length=80, label="The new group's name")
    request_key = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)

    def __init__(
        self, *args: Any, units: list[Unit], neighbours: dict[str, str], **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self._units = {str(unit.uuid): unit for unit in units}
        fields: dict[str, Any] = self.fields
        fields["units"].choices = [(uuid, unit.name) for uuid, unit in self._units.items()]
        fields["to"].choices = [("", "A new group"), *neighbours.items()]

    def chosen(self) -> list[Unit]:
        return [self._units[uuid] for uuid in self.cleaned_data["units"]]
