from typing import Any
from uuid import uuid4

from django import forms
from django.core.files.uploadedfile import UploadedFile

from rules.scenarios import MOST_BYTES, ScenarioError
from rules.scenarios.document import text_of
from rules.scenarios.ground import LONGEST_SIDE, SHORTEST_SIDE
from rules.scenarios.landscapes import Landscape

MOST_SEED = 999_999_999
USUAL_GROUND: dict[str, Any] = {
    "landscape": Landscape.FARMLAND,
    "seed": 1,
    "width": 72,
    "depth": 48,
}


def uploaded_text(file: "UploadedFile") -> str:
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise ScenarioError([f"A scenario file may hold at most {MOST_BYTES // 2**20} MB."])
    text = text_of(data)
    if "\0" in text:
        raise ScenarioError(["This is not a text file. Save the scenario as plain text."])
    return text


class ScenarioForm(forms.Form):
    uuid = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
    revision = forms.IntegerField(widget=forms.HiddenInput, required=False)
    text = forms.CharField(
        label="The scenario",
        strip=False,
        required=False,
        widget=forms.Textarea({"rows": 26, "class": "mono", "spellcheck": "false", "wrap": "off"}),
    )
    file = forms.FileField(
        label="Or upload a file",
        required=False,
        help_text="It takes the place of the text above.",
        widget=forms.FileInput({"accept": ".toml,.txt,text/plain"}),
    )
    shared = forms.BooleanField(label="Share it, forces and all, with this site", required=False)

    def scenario_text(self) -> str:
        """An upload goes into the text box, so that its faults can be mended there."""
        if file := self.cleaned_data["file"]:
            self.retype("text", uploaded_text(file))
        text = str(self.data.get("text", ""))
        if not text.strip():
            raise ScenarioError(["Type or paste a scenario, or choose a file."])
        return text

    def retype(self, name: str, value: object) -> None:
        self.data = {**{key: self.data[key] for key in self.data}, name: value}


class GroundForm(forms.Form):
    landscape = forms.TypedChoiceField(
        label="Terrain",
        choices=[(each.value, each.capitalize()) for each in Landscape],
        coerce=Landscape,
    )
    seed = forms.IntegerField(min_value=0, max_value=MOST_SEED)
    width = forms.IntegerField(min_value=SHORTEST_SIDE, max_value=LONGEST_SIDE)
    depth = forms.IntegerField(min_value=SHORTEST_SIDE, max_value=LONGEST_SIDE)


class FightForm(forms.Form):
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
