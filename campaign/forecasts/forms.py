from django import forms
from django.http import QueryDict
from msgspec import convert, to_builtins

from campaign.forecasts.services import MOST_RUNS, USUAL_RUNS
from rules.engine.troops import Quality
from rules.forecast.premise import MOST_POINTS, MOST_SPREAD, Assumption, MakeUp

RUNS = {30: "30: a rough idea", USUAL_RUNS: "100: within 10%", MOST_RUNS: "400: within 5%"}
MAKE_UPS = {MakeUp.STOCK: "Stock units", MakeUp.MIRROR: "Units like yours"}


class ForecastForm(forms.Form):
    points = forms.IntegerField(label="Enemy points", min_value=1, max_value=MOST_POINTS)
    spread = forms.IntegerField(label="Give or take %", min_value=0, max_value=MOST_SPREAD)
    make_up = forms.ChoiceField(label="Made up of", choices=list(MAKE_UPS.items()))
    quality = forms.ChoiceField(
        required=False, choices=[("", "Mixed"), *((each, each.capitalize()) for each in Quality)]
    )
    runs = forms.TypedChoiceField(choices=list(RUNS.items()), coerce=int)

    def __init__(self, data: QueryDict | None, assumption: Assumption | None, runs: int) -> None:
        initial = {**(to_builtins(assumption) or {}), "runs": runs if runs in RUNS else USUAL_RUNS}
        super().__init__(data, initial=initial, label_suffix="")
        if assumption is None:
            self.fields = {"runs": self.fields["runs"]}

    @property
    def assumption(self) -> Assumption | None:
        given = {name: v for name, v in self.cleaned_data.items() if name != "runs" and v != ""}
        return convert(given, Assumption) if given else None
