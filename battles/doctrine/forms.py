from collections.abc import Mapping
from typing import Any

import msgspec
from django import forms
from django.http import QueryDict

from rules.engine.doctrine import SETTINGS, Doctrine


class DoctrineForm(forms.Form):
    """`units` names, by key, those that may be spared."""

    def __init__(self, data: QueryDict | None, present: Doctrine, units: Mapping[str, str]) -> None:
        super().__init__(data, initial=msgspec.to_builtins(present), label_suffix="")
        for name, setting in SETTINGS.items():
            words: dict[str, Any] = {"label": setting.label, "help_text": setting.help}
            if setting.choices:
                self.fields[name] = forms.ChoiceField(
                    choices=_choices(name, present), widget=forms.RadioSelect, **words
                )
            elif units:
                self.fields[name] = forms.MultipleChoiceField(
                    choices=list(units.items()),
                    required=False,
                    widget=forms.CheckboxSelectMultiple,
                    **words,
                )

    @property
    def doctrine(self) -> Doctrine:
        return msgspec.convert(self.cleaned_data, Doctrine, strict=False)


def doctrine_in_words(doctrine: Doctrine, units: Mapping[str, str]) -> list[tuple[str, str]]:
    spared = ", ".join(name for key, name in units.items() if key in doctrine.spared) or "None"
    return [
        (setting.label, dict(_choices(name, doctrine))[getattr(doctrine, name)])
        if setting.choices
        else (setting.label, spared)
        for name, setting in SETTINGS.items()
    ]


def _choices(name: str, present: Doctrine) -> list[tuple[str | int, str]]:
    """The API can break off at any percentage, which the page must not then lose."""
    choices, value = list(SETTINGS[name].choices), getattr(present, name)
    return choices if value in dict(choices) else [*choices, (value, f"After losing {value}%")]
