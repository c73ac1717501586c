"""One control for each way in which a ruleset asks for something.

An input's name says how to read it, so a posted form needs no offer to be understood:

    pick.NAME      one value, as JSON
    picks.NAME     a list of such values; an empty one is skipped
    number.NAME    a number, as a person types it
    x.NAME y.NAME  a point, which takes the place of pick.NAME when it is filled in
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from django.utils.datastructures import MultiValueDict

from battles.models import as_json
from rules.engine.decisions import Control, Field, Option

Kept = MultiValueDict[str, str]

TEMPLATES = {
    Control.CHOICE: "play/controls/choice.html",
    Control.UNIT: "play/controls/choice.html",
    Control.NUMBER: "play/controls/number.html",
    Control.POINT: "play/controls/point.html",
    Control.TEMPLATE: "play/controls/point.html",
    Control.PATH: "play/controls/choice.html",
    Control.DICE: "play/controls/dice.html",
}
CHIT_COLOURS = ("red", "yellow", "green")
SHORT_LABEL = 16
LONG_LIST = 12


@dataclass(frozen=True)
class Choice:
    option: Option
    value: str
    chosen: bool
    usual: bool

    @property
    def label(self) -> str:
        return self.option.label

    @property
    def colour(self) -> str:
        """Of a chit, whose name starts with its colour unless it is a special one."""
        first = self.label.partition(" ")[0]
        return first if first in CHIT_COLOURS else "black"

    @property
    def face(self) -> str:
        return self.label.removeprefix(f"{self.colour} ")


@dataclass(frozen=True)
class Widget:
    """A field, ready for its template. `kept` is what was posted, if it was refused."""

    field: Field
    names: Mapping[str, str]
    kept: Kept | None = None
    alone: bool = False  # it is the only field of its form

    @property
    def template(self) -> str:
        return TEMPLATES[self.field.control]

    @property
    def name(self) -> str:
        return f"{'picks' if self.field.many else 'pick'}.{self.field.name}"

    @property
    def submits(self) -> bool:
        """Each choice is a button that sends the form: one tap, and nothing to confirm."""
        if self.field.control is Control.DICE:
            return True
        listed = self.field.control in (Control.CHOICE, Control.UNIT)
        return listed and self.alone and not self.field.many

    @cached_property
    def choices(self) -> list[Choice]:
        field = self.field
        usual = self._usual()
        chosen = usual if self.kept is None else self.kept.getlist(self.name)
        if not (chosen or field.many) and field.options:
            chosen = [as_json(field.options[0].value)]
        values = ((option, as_json(option.value)) for option in field.options)
        return [Choice(option, value, value in chosen, value in usual) for option, value in values]

    @property
    def compact(self) -> bool:
        """Its choices stand side by side: they are short, or they are names, which may wrap."""
        short = all(len(option.label) <= SHORT_LABEL for option in self.field.options)
        return short or self.field.control is Control.UNIT

    @property
    def groups(self) -> list[tuple[str, list[Choice]]]:
        """Choices of which at most one may be picked, under their names. Else nothing."""
        if not (self.field.many and any(option.group for option in self.field.options)):
            return []
        order = list(dict.fromkeys(option.group for option in self.field.options))
        ranked = sorted(self.choices, key=lambda choice: order.index(choice.option.group))
        runs = groupby(ranked, key=lambda choice: choice.option.group)
        return [(self.names.get(group, group), list(run)) for group, run in runs]

    @property
    def sections(self) -> list[tuple[str, list[Choice]]]:
        """A long list under its headings, or a short one whole."""
        long = len(self.field.options) > LONG_LIST
        found: dict[str, list[Choice]] = {}
        for choice in self.choices:
            found.setdefault(choice.option.heading * long, []).append(choice)
        return list(found.items())

    @property
    def number(self) -> str:
        default = "" if self.field.default is None else f"{self.field.default:g}"
        return default if self.kept is None else self._typed("number")

    @property
    def takes_a_point(self) -> bool:
        """Its value is a bare point, so any other may be typed in."""
        return all(_is_point(option.value) for option in self.field.options)

    @property
    def has_no_choice(self) -> bool:
        """As on a real table, where the model is simply put down."""
        return len(self.field.options) == 1 and not self.takes_a_point

    @property
    def point(self) -> tuple[str, str]:
        return self._typed("x"), self._typed("y")

    @property
    def scores(self) -> range:
        return range(int(self.field.low or 1), int(self.field.high or 6) + 1)

    @property
    def drawn(self) -> list[Choice]:
        """The dice or chits tapped so far, while more are wanted."""
        sofar = self.kept.getlist(self.name) if self.kept is not None else []
        known = {choice.value: choice for choice in self.choices} or {
            str(score): Choice(Option(score, str(score)), str(score), False, False)
            for score in self.scores
        }
        drawn = [known[value] for value in sofar if value in known]
        return drawn if len(drawn) < self.field.count else []

    def _usual(self) -> list[str]:
        default = self.field.default
        if default is None:
            return []
        return [as_json(value) for value in (default if self.field.many else [default])]

    def _typed(self, kind: str) -> str:
        return str(self.kept.get(f"{kind}.{self.field.name}", "")) if self.kept else ""


def _is_point(value: object) -> bool:
    pair = isinstance(value, list | tuple) and len(value) == 2
    return pair and all(isinstance(each, int | float) for each in value)  # type: ignore[attr-defined]
