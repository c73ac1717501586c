from decimal import Decimal
from typing import Any

from django import forms
from django.utils import timezone

from battles.club_night.models import FOOT, USUAL_DEPTH, USUAL_WIDTH, Plan
from battles.club_night.services import LONGEST_SIDE, SHORTEST_SIDE, takes_a_table
from battles.models import Battle


class FeetField(forms.DecimalField):
    """Typed in feet, and cleaned to whole inches."""

    def __init__(self, label: str) -> None:
        super().__init__(
            label=label,
            required=False,
            min_value=Decimal(SHORTEST_SIDE // FOOT),
            max_value=Decimal(LONGEST_SIDE // FOOT),
        )

    def clean(self, value: Any) -> Any:
        feet = super().clean(value.replace(",", ".") if isinstance(value, str) else value)
        return None if feet is None else round(feet * FOOT)


class PlanForm(forms.Form):
    starts_at = forms.DateTimeField(
        label="Date and time",
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )
    place = forms.CharField(max_length=200, required=False)
    width = FeetField("Table length, feet")
    depth = FeetField("Table width, feet")

    def __init__(self, battle: Battle, like: Plan | None, data: Any = None) -> None:
        like = like or Plan()
        initial = {
            "starts_at": like.starts_at,
            "place": like.place,
            "width": f"{(like.width or USUAL_WIDTH) / FOOT:.4g}",
            "depth": f"{(like.depth or USUAL_DEPTH) / FOOT:.4g}",
        }
        super().__init__(data, initial=initial, auto_id="plan-%s")
        zone = timezone.get_current_timezone_name().replace("_", " ")
        self.fields["starts_at"].help_text = f"In your own time zone, {zone}."
        if not takes_a_table(battle):
            del self.fields["width"], self.fields["depth"]
