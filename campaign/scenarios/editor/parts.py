"""The parts of the scenario form. Each writes what was changed in it into the file, and no more."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar

from django import forms

from rules.engine.battlefield import Edge
from rules.engine.setup import ObjectiveSetup, Role
from rules.scenarios.document import text_of
from rules.scenarios.draft import Draft, Path, place_of
from rules.scenarios.ground import LONGEST_SIDE, SHORTEST_SIDE
from rules.scenarios.landscapes import Landscape
from rules.scenarios.reader import LONGEST_BRIEFING
from rules.scenarios.section import LONGEST_NAME, slug
from rules.scenarios.sides import MOST_TURNS

EDGES = [(edge.value, edge.capitalize()) for edge in Edge]
ACROSS = {
    Edge.NORTH: Edge.SOUTH,
    Edge.SOUTH: Edge.NORTH,
    Edge.EAST: Edge.WEST,
    Edge.WEST: Edge.EAST,
}
HOLD, RAID, ESCORT = "hold", "raid", "escort"


class Prose(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser sends other line endings than it was given, which is no change."""
        return text_of((super().to_python(value) or "").encode())


def _blank_means(words: str) -> forms.NumberInput:
    return forms.NumberInput({"placeholder": words})


class Part(forms.Form):
    """The file's reader checks the values, so the fields ask little more than their type."""

    # Where a field is kept, if not under its own name.
    kept_at: ClassVar[Mapping[str, Path]] = {}

    def __init__(self, data: Any, path: Path, initial: dict[str, Any]) -> None:
        prefix = "-".join(map(str, path)) or None
        super().__init__(data, prefix=prefix, initial=initial, use_required_attribute=False)
        self.path = path

    def path_of(self, name: str) -> Path:
        return (*self.path, *self.kept_at.get(name, (name,)))

    def field_at(self, place: str) -> str | None:
        return next((name for name in self.fields if place_of(self.path_of(name)) == place), None)

    def write(self, draft: Draft) -> None:
        self.copy(draft, *self.changed_data)

    def copy(self, draft: Draft, *names: str) -> None:
        for name in names:
            value = self.cleaned_data[name]
            draft.put(self.path_of(name), None if value is False or value == "" else value)


class TermsPart(Part):
    title = forms.CharField(label="Name", max_length=LONGEST_NAME)
    briefing = Prose(
        required=False,
        max_length=LONGEST_BRIEFING,
        widget=forms.Textarea(
            {"rows": 7, "placeholder": "What both sides are told before the battle"}
        ),
        help_text="Both sides read it.",
    )
    turn_limit = forms.IntegerField(label="Turns", min_value=1, max_value=MOST_TURNS)
    to_the_last_turn = forms.BooleanField(
        label="Fight to the last turn",
        required=False,
        help_text="Nobody may declare the end early, so whoever holds the objectives last wins.",
    )


class TablePart(Part):
    width = forms.FloatField(label="Width, inches", min_value=SHORTEST_SIDE, max_value=LONGEST_SIDE)
    depth = forms.FloatField(label="Depth, inches", min_value=SHORTEST_SIDE, max_value=LONGEST_SIDE)
    landscape = forms.ChoiceField(
        label="Landscape",
        required=False,
        choices=[("", "As drawn"), *((each.value, each.capitalize()) for each in Landscape)],
    )
    seed = forms.IntegerField(min_value=0, help_text="Each gives another layout.")

    def write(self, draft: Draft) -> None:
        old, new = ((size["width"], size["depth"]) for size in (self.initial, self.cleaned_data))
        if old != new:
            draft.stretch(old, new)
        super().write(draft)


class ObjectivePart(Part):
    """One that the file has, or an empty row for a new one."""

    kept_at: ClassVar[Mapping[str, Path]] = {"east": ("at",), "south": ("at",)}

    name = forms.CharField(max_length=LONGEST_NAME, required=False)
    east = forms.FloatField(label="East", required=False)
    south = forms.FloatField(label="South", required=False)
    value = forms.IntegerField(label="Worth", required=False, widget=_blank_means("Secret"))
    remove = forms.BooleanField(required=False)

    @staticmethod
    def values_of(objective: ObjectiveSetup) -> dict[str, Any]:
        east, south = map(tidy, objective.at)
        return {"name": objective.name, "east": east, "south": south, "value": objective.value}

    @property
    def is_wanted(self) -> bool:
        typed = (self[name].data not in (None, "") for name in ("name", "east", "south", "value"))
        return any(typed) and not self["remove"].data

    def clean(self) -> None:
        for name in ("name", "east", "south"):
            if self.is_wanted and self.cleaned_data.get(name, 0) in (None, ""):
                self.add_error(name, "An objective needs this.")

    def write(self, draft: Draft) -> None:
        """`path` is where it now stands, once those above it have been removed."""
        typed, changed = self.cleaned_data, self.changed_data
        at = [typed["east"], typed["south"]]
        if not self.initial:
            if self.is_wanted:
                draft.add("objectives", {"name": typed["name"], "at": at, "value": typed["value"]})
        elif not self.is_wanted:
            draft.put(self.path, None)
            self._tell_reserves(draft, None)
        else:
            self.copy(draft, *(name for name in ("name", "value") if name in changed))
            if "east" in changed or "south" in changed:
                draft.put(self.path_of("east"), at)
            if "name" in changed:
                self._tell_reserves(draft, typed["name"])

    def _tell_reserves(self, draft: Draft, name: str | None) -> None:
        for side in range(draft.count("sides")):
            path = ("sides", side, "reinforcements", "delayed_by")
            if slug(str(draft.get(*path) or "")) == slug(self.initial["name"]):
                draft.put(path, name)


class SidePart(Part):
    kept_at: ClassVar[Mapping[str, Path]] = {
        "aim": ("escort",),
        "edge": ("escort", "edge"),
        "wins": ("escort", "wins"),
        "draws": ("escort", "draws"),
    }

    name = forms.CharField(max_length=LONGEST_NAME)
    baseline = forms.ChoiceField(label="Its own edge", choices=EDGES)
    points = forms.IntegerField(label="Points limit", required=False, widget=_blank_means("Any"))
    objectives = forms.IntegerField(
        label="Own objectives", required=False, min_value=0, help_text="It places these itself."
    )
    depth = forms.FloatField(
        label="Deploys within",
        required=False,
        widget=_blank_means("The usual"),
        help_text="Inches from its edge.",
    )
    defends = forms.BooleanField(
        label="It defends",
        required=False,
        help_text="It deploys first, may hide and dig in, and starts with every objective.",
    )
    minefields = forms.IntegerField(required=False, min_value=0)
    jumping_minefields = forms.IntegerField(label="Jumping ones", required=False, min_value=0)
    aim = forms.ChoiceField(
        label="It wins by",
        choices=[
            (HOLD, "Holding the objectives"),
            (RAID, "Raiding, and getting half its units home"),
            (ESCORT, "Getting through to an edge"),
        ],
    )
    edge = forms.ChoiceField(label="Edge to reach", choices=EDGES)
    wins = forms.CharField(label="Share to win", required=False, help_text="Such as 2/3 or 75%.")
    draws = forms.CharField(label="Share to draw", required=False, help_text="Optional.")

    @staticmethod
    def values_of(name: str, role: Role, points: int | None) -> dict[str, Any]:
        escort = role.escort
        return {
            "name": name,
            "baseline": role.baseline.value,
            "points": points,
            "objectives": role.objectives,
            "depth": tidy(role.depth) if role.depth else None,
            "defends": role.defends,
            "minefields": role.minefields,
            "jumping_minefields": role.jumping_minefields,
            "aim": ESCORT if escort else RAID if role.must_withdraw else HOLD,
            "edge": (escort.edge if escort else ACROSS[role.baseline]).value,
            "wins": _share(escort.wins if escort else 0.5),
            "draws": _share(escort.draws) if escort and escort.draws < escort.wins else "",
        }

    def field_at(self, place: str) -> str | None:
        is_raid = place == place_of(self.path_of("must_withdraw"))
        return "aim" if is_raid else super().field_at(place)

    def write(self, draft: Draft) -> None:
        typed, changed = self.cleaned_data, self.changed_data
        self.copy(draft, *(name for name in changed if name not in self.kept_at))
        if not typed["defends"]:  # the page hides the fields that do not apply
            for mines in ("minefields", "jumping_minefields"):
                draft.put(self.path_of(mines), None)
        if "aim" in changed:
            draft.put(self.path_of("must_withdraw"), typed["aim"] == RAID or None)
        if typed["aim"] == ESCORT:
            terms = ("edge", "wins", "draws")
            self.copy(draft, *(name for name in terms if name in changed or "aim" in changed))
        elif self.initial["aim"] == ESCORT:
            draft.put(self.path_of("escort"), None)
            for unit in range(draft.count(*self.path, "units")):
                draft.put((*self.path, "units", unit, "escorted"), None)


def tidy(inches: float) -> float:
    """72, and not 72.0."""
    return int(inches) if inches == int(inches) else inches


def _share(share: float) -> str:
    fraction = Fraction(share).limit_denominator(1000)
    return f"{share:.0%}" if fraction.denominator in {1, 20, 25, 50, 100} else str(fraction)
