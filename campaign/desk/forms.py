from collections.abc import Collection, Iterable
from typing import Any

from django import forms

from campaign.choices import choices_of
from campaign.desk.models import LONGEST_REASON, Departure
from campaign.desk.remedies import Action
from campaign.desk.units import MOST_EXPERIENCE, STATES, TRAITS, Condition
from campaign.forces.models import CombatGroup, Unit
from campaign.war.models import Faction
from rules.campaign.atlas import Atlas
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence, Quality


class RemedyForm(forms.Form):
    turn = forms.UUIDField()
    action = forms.ChoiceField(choices=Action)
    target = forms.CharField(required=False, max_length=100)
    sides = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    until = forms.DateTimeField(required=False)
    reason = forms.CharField(required=False, max_length=LONGEST_REASON)

    def clean_sides(self) -> Any:
        return self.cleaned_data["sides"] or ()


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=LONGEST_REASON, help_text="The players can read it.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["reason"] = self.fields.pop("reason")


class PlaceForm(ReasonForm):
    group = forms.ChoiceField()
    sector = forms.ChoiceField(label="Put it in")

    def __init__(self, *args: Any, groups: Iterable[CombatGroup], atlas: Atlas) -> None:
        super().__init__(*args)
        places = [(group.key, f"{group}, in {atlas.name(group.sector)}") for group in groups]
        self.fields["group"] = forms.ChoiceField(choices=places)
        self.fields["sector"] = forms.ChoiceField(label="Put it in", choices=_sectors(atlas))


class ControlForm(ReasonForm):
    sector = forms.ChoiceField()
    holder = forms.ChoiceField()

    def __init__(self, *args: Any, factions: Iterable[Faction], atlas: Atlas) -> None:
        super().__init__(*args)
        holders = [("", "Nobody"), *((faction.key, faction.name) for faction in factions)]
        self.fields["sector"] = forms.ChoiceField(choices=_sectors(atlas))
        self.fields["holder"] = forms.ChoiceField(label="Held by", choices=holders, required=False)


class LatecomerForm(ReasonForm):
    name = forms.CharField(label="Name of the faction", max_length=60)
    sector = forms.ChoiceField()

    def __init__(self, *args: Any, atlas: Atlas, held: Collection[str]) -> None:
        super().__init__(*args)
        taken = {*held} - {self.data.get("sector")}  # A second click is the service's to answer.
        free = [(key, name) for key, name in _sectors(atlas) if key not in taken]
        self.has_room = bool(free)
        self.fields["sector"] = forms.ChoiceField(label="It starts in", choices=free)


class UnitForm(ReasonForm):
    """Only what the umpire alters is set, so a page left open undoes nothing that came since."""

    quality = forms.ChoiceField(choices=choices_of(Quality))
    experience = forms.IntegerField(min_value=0, max_value=MOST_EXPERIENCE)
    confidence = forms.ChoiceField(choices=choices_of(Confidence))
    leader = forms.CharField(max_length=60, required=False)
    leadership = forms.IntegerField(min_value=BEST_LEADERSHIP, max_value=WORST_LEADERSHIP)

    def __init__(self, *args: Any, unit: Unit) -> None:
        super().__init__(*args, initial={name: getattr(unit, name) for name in TRAITS})
        self._elements = unit.establishment
        states = [(state.value, state.label) for state in STATES]
        for element in self._elements:
            damages = dict.fromkeys(
                [*unit.force.workshop.damages(element.design.spec), *element.damage]
            )
            self.fields[f"state-{element.key}"] = forms.ChoiceField(
                label=element.name, choices=states, initial=element.status
            )
            self.fields[f"damage-{element.key}"] = forms.MultipleChoiceField(
                choices=[(damage, damage.capitalize()) for damage in damages],
                initial=element.damage,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        for name, field in self.fields.items():
            field.show_hidden_initial = name != "reason"

    @property
    def trait_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in TRAITS]

    @property
    def element_fields(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"state-{e.key}"], self[f"damage-{e.key}"]) for e in self._elements]

    @property
    def traits(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in TRAITS if name in self.changed_data}

    @property
    def elements(self) -> dict[str, Condition]:
        said = self.cleaned_data
        return {
            key: Condition(said[f"state-{key}"], tuple(said[f"damage-{key}"]))
            for key in (element.key for element in self._elements)
            if {f"state-{key}", f"damage-{key}"} & {*self.changed_data}
        }


class DepartureForm(ReasonForm):
    sequel = forms.ChoiceField(
        label="What becomes of the force?", choices=Departure.Sequel, widget=forms.RadioSelect
    )
    substitute = forms.CharField(
        max_length=150,
        required=False,
        help_text="The name that a substitute signs in with. Leave it empty to get a link to send.",
    )
    orders_stand = forms.TypedChoiceField(
        label="The orders that they gave for this turn",
        choices=[("stand", "They stand"), ("cancel", "Cancel them")],
        coerce=lambda choice: choice == "stand",
        widget=forms.RadioSelect,
        required=False,
    )

    def __init__(self, *args: Any, takes_orders: bool) -> None:
        super().__init__(*args)
        self.fields["orders_stand"].required = takes_orders
        if not takes_orders:
            self.fields["orders_stand"].widget = forms.HiddenInput()

    def clean_orders_stand(self) -> bool:
        return self.cleaned_data["orders_stand"] is not False


def _sectors(atlas: Atlas) -> list[tuple[str, str]]:
    return sorted(((sector.key, sector.name) for sector in atlas.sectors), key=lambda s: s[1])
