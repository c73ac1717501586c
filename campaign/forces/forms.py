"""The forms of a force's pages, apart from the unit editor."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any
from uuid import uuid4

from django import forms
from django.forms import BoundField
from django.utils.functional import cached_property

from accounts.models import User
from campaign.designs.forms import ruleset_choices
from campaign.designs.models import Design
from campaign.designs.selectors import designs_current
from campaign.forces.approval import munitions_in
from campaign.forces.selectors import restrictions_of
from campaign.war.founding import MOST_POINTS
from campaign.war.models import Campaign
from core.pictures import MOST_MEGABYTES
from rules.admission import admitted
from rules.engine.workshop import Limits
from rules.forces.names import LEADER_LENGTH, NAME_LENGTH
from rules.forces.roster import MOST_IN_A_UNIT, NOTES_LENGTH, PAST_LENGTH
from rules.registry import DEFAULT_RULESET


class OnceForm(forms.Form):
    """Sent twice, it has the same `request_key`."""

    once = forms.CharField(max_length=40, widget=forms.HiddenInput, initial=uuid4, required=False)

    def request_key(self, *what: object) -> str:
        """A page that comes back from the browser's history may yet ask for something else."""
        once = self.cleaned_data["once"]
        return "/".join(map(str, (once, *what))) if once else ""


def _ruleset_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label="Game", choices=ruleset_choices, initial=DEFAULT_RULESET, required=False
    )


class NewForceForm(OnceForm):
    name = forms.CharField(label="Name of a new force", max_length=NAME_LENGTH)
    ruleset = _ruleset_field()


class Catalogue:
    """The designs that someone can build to, as the choices of a select."""

    def __init__(self, user: User, ruleset: str) -> None:
        self._user = user
        self._designs = designs_current(user).filter(ruleset__in=admitted(ruleset))

    @cached_property
    def choices(self) -> list[tuple[str, Any]]:
        designs = sorted(self._designs.defer("spec", "notes", "summary"), key=self._shelf)
        shelves = [
            (title, [(str(design.uuid), self._label(design)) for design in shelved])
            for (_, title), shelved in groupby(designs, self._shelf)
        ]
        return [("", "Choose a design"), *shelves]

    def field(self, label: str, *, required: bool) -> forms.Field:
        return forms.TypedChoiceField(
            label=label,
            choices=self.choices,
            coerce=lambda uuid: self._designs.get(uuid=uuid),
            empty_value=None,
            required=required,
            error_messages={"invalid_choice": "That design has been changed or deleted."},
        )

    def _shelf(self, design: Design) -> tuple[int, str]:
        if design.owner_id == self._user.pk:
            return 0, "Your designs"
        return (1, design.get_kind_display()) if design.is_shipped else (2, "Shared by others")

    def _label(self, design: Design) -> str:
        by = "" if design.owner_id in (None, self._user.pk) else f", by {design.owner}"
        return f"{design} · {design.points}{by}{'' if design.legal else ' (illegal)'}"


def count_field(initial: int) -> forms.IntegerField:
    return forms.IntegerField(
        label="How many", min_value=1, max_value=MOST_IN_A_UNIT, initial=initial
    )


class NewUnitForm(OnceForm):
    def __init__(self, data: Any = None, *, catalogue: Catalogue, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["design"] = catalogue.field("A new unit of", required=True)
        self.fields["count"] = count_field(4)


class DescribeForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    leader = forms.CharField(max_length=LEADER_LENGTH, required=False)
    notes = forms.CharField(
        max_length=NOTES_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="Its motto, its colours, where it comes from. The enemy cannot read them.",
    )


class NoteForm(forms.Form):
    text = forms.CharField(label="Add a line to its story", max_length=PAST_LENGTH)


class HonourForm(forms.Form):
    text = forms.CharField(label="Grant an honour", max_length=PAST_LENGTH)


class PhotoForm(forms.Form):
    photo = forms.FileField(
        label="Photo of the models",
        help_text=f"JPEG, PNG or WebP, up to {MOST_MEGABYTES} MB. Its location is removed.",
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp"}),
    )


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Spreadsheet",
        help_text="CSV or xlsx, up to 5 MB. You see a preview first.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )
    name = forms.CharField(
        label="Name of the force",
        max_length=NAME_LENGTH,
        required=False,
        help_text="If you leave this empty, it is named after the file.",
    )
    ruleset = _ruleset_field()


class LimitsForm(forms.Form):
    """Technologies are ticked to ban them, so that the usual campaign has nothing ticked."""

    points_limit = forms.IntegerField(
        label="Points for each force", min_value=1, max_value=MOST_POINTS
    )

    def __init__(self, data: Any = None, *, campaign: Campaign) -> None:
        super().__init__(data, initial={"points_limit": campaign.points_limit})
        workshop, now = campaign.workshop, restrictions_of(campaign)
        self._options = workshop.design_options()
        self._ticks(
            "options",
            "Optional design rules",
            [(switch.key, switch.label) for switch in self._options],
            [s.key for s in self._options if now.limits.options.get(s.key, s.default)],
        )
        shelves: dict[str, list[tuple[str, str]]] = {}
        for switch in workshop.technologies():
            shelves.setdefault(switch.group, []).append((switch.key, switch.label))
        for number, (title, choices) in enumerate(shelves.items()):
            self._ticks(f"banned_{number}", title, choices, list(now.limits.banned))
        munitions = [(kind, kind) for kind in munitions_in(workshop)]
        self._ticks("munitions", "Ammunition", munitions, now.banned_munitions)

    @property
    def bans(self) -> Iterator[BoundField]:
        return (field for field in self if field.name not in ("points_limit", "options"))

    @property
    def banned_now(self) -> list[str]:
        return [label for field in self.bans for label in _ticked(field)]

    @property
    def options_now(self) -> list[str]:
        return _ticked(self["options"])

    def wanted(self) -> dict[str, Any]:
        data = self.cleaned_data
        banned = [key for name in data if name.startswith("banned_") for key in data[name]]
        options = {switch.key: switch.key in data["options"] for switch in self._options}
        return {
            "points_limit": data["points_limit"],
            "limits": Limits(options, tuple(banned)),
            "banned_munitions": data["munitions"],
        }

    def _ticks(self, name: str, label: str, choices: list[tuple[str, str]], on: list[str]) -> None:
        self.fields[name] = ticks_field(label, choices, on)


def ticks_field(label: str, choices: list[tuple[str, str]], on: list[str]) -> forms.Field:
    return forms.MultipleChoiceField(
        label=label,
        choices=[(key, text[:1].upper() + text[1:]) for key, text in choices],
        initial=on,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def _ticked(bound: BoundField) -> list[str]:
    field: Any = bound.field
    return [label for key, label in field.choices if key in bound.initial]
