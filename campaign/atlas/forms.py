from collections.abc import Sequence
from typing import Any

from django import forms
from msgspec.structs import asdict

from campaign.war.models import Faction
from rules.campaign.atlas import WIDTH, Atlas, Route, RouteKind, Sector
from rules.campaign.maps.checks import LONGEST_NAME, MOST_VALUE
from rules.campaign.maps.generator import SIZES, sectors_for
from rules.campaign.maps.ready_made import ready_made_maps
from rules.scenarios.landscapes import Landscape

ROUTE_KINDS = [(kind.value, kind.capitalize()) for kind in RouteKind]


def _amount(label: str) -> forms.IntegerField:
    usual = forms.NumberInput({"placeholder": "Usual"})
    return forms.IntegerField(
        label=label, min_value=0, max_value=MOST_VALUE, required=False, widget=usual
    )


class PlaceForm(forms.Form):
    x = forms.IntegerField(label="Across", initial=WIDTH // 2)
    y = forms.IntegerField(label="Down", initial=WIDTH // 5)

    @property
    def at(self) -> tuple[int, int]:
        return self.cleaned_data["x"], self.cleaned_data["y"]


class NewSectorForm(PlaceForm):
    name = forms.CharField(max_length=LONGEST_NAME, required=False)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.auto_id = "new_%s"  # It shares a page with SectorForm.


class SectorForm(PlaceForm):
    name = forms.CharField(max_length=LONGEST_NAME)
    landscape = forms.TypedChoiceField(
        label="Terrain", choices=[(k.value, k.capitalize()) for k in Landscape], coerce=Landscape
    )
    held_by = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    home = forms.BooleanField(required=False)
    objective = forms.BooleanField(required=False)
    depot = forms.BooleanField(required=False)
    spaceport = forms.BooleanField(required=False)
    fortified = forms.BooleanField(required=False)
    income = _amount("Income")
    victory_value = _amount("Victory points")
    region = forms.CharField(
        max_length=LONGEST_NAME, required=False, help_text="Sectors of one region share weather."
    )

    def __init__(self, *args: Any, sector: Sector, factions: Sequence[Faction]) -> None:
        super().__init__(*args)
        self.initial = asdict(sector) | {"x": sector.at[0], "y": sector.at[1]}
        holders = [("", "Nobody"), *((faction.number, faction.name) for faction in factions)]
        self.fields["held_by"].choices = holders  # type: ignore[attr-defined]

    def changes(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if name not in ("x", "y")}
        return given | {"at": self.at}


class RouteForm(forms.Form):
    to = forms.ChoiceField(error_messages={"invalid_choice": "That sector is no longer there."})
    kind = forms.TypedChoiceField(label="By", choices=ROUTE_KINDS, coerce=RouteKind)
    capacity = _amount("Capacity")

    def __init__(self, *args: Any, sector: Sector, atlas: Atlas) -> None:
        super().__init__(*args)
        self._sector = sector
        others = sorted((s for s in atlas.sectors if s != sector), key=lambda s: s.name.casefold())
        self.fields["to"].choices = [(s.key, s.name) for s in others]  # type: ignore[attr-defined]

    def route(self) -> Route:
        data = self.cleaned_data
        return Route((self._sector.key, data["to"]), data["kind"], data["capacity"])


class GenerateForm(forms.Form):
    size = forms.ChoiceField(initial="medium")

    def __init__(self, *args: Any, factions: int) -> None:
        super().__init__(*args)
        sizes = [(s, f"{sectors_for(factions, s)} sectors") for s in SIZES]
        self.fields["size"].choices = sizes  # type: ignore[attr-defined]


class ReadyMadeForm(forms.Form):
    ready_made = forms.ChoiceField(label="Ready-made map", widget=forms.RadioSelect)

    def __init__(self, *args: Any, factions: int) -> None:
        super().__init__(*args)
        self.fields["ready_made"].choices = [  # type: ignore[attr-defined]
            (key, f"{made.title}: {made.summary}")
            for key, made in ready_made_maps().items()
            if made.seats >= factions
        ]


class BackdropForm(forms.Form):
    picture = forms.FileField(
        help_text="A JPEG, PNG or WebP of your own map. Every member will see it.",
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp"}),
    )
