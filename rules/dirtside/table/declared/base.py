"""How a declared table puts its questions, and reads the answers."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from rules.dirtside.pieces import Element, HiddenMarker
from rules.dirtside.state import State
from rules.dirtside.table.protocol import Elements
from rules.engine.decisions import Answers, Control, Field, Option, Question, Unanswered
from rules.engine.geometry import Point

T = TypeVar("T")
YES_NO = (Option(True, "Yes"), Option(False, "No"))


class Asking:
    """With no answers at all, it takes each question's default.

    A question's key names its elements and how often each has moved, so that an answer stops
    applying when one of them moves. Its topic names only their units: one answer under the topic
    serves a whole platoon.
    """

    def __init__(self, state: State, answers: Answers | None) -> None:
        self._state = state
        self._answers = answers
        self._accepted: set[str] = set()

    def _ask(self, fact: str, about: Elements, field: Field, whole: str = "") -> Any:
        """`whole` words the question for the units, if their elements may differ."""
        if self._answers is None:
            return field.default
        answer = self._given(fact, about)
        key, topic = _keys(fact, about)
        if field.many and key in self._accepted:
            return answer  # it may name what this very order has since destroyed or turned over
        values = [option.value for option in field.options]
        given = answer if field.many else [answer]
        if isinstance(given, list) and all(value in values for value in given):
            self._accepted.add(key)
            return answer
        error = "" if answer is None else "That is not one of the answers offered."
        units = self._state.units.keys() & {element.unit for element in about}
        several = any(len(self._state.members(unit)) > 1 for unit in units)
        last = next(reversed(self._answers), "")
        singly = last.startswith(f"{fact}:") and "@" in last
        raise Unanswered(Question(key, field, topic, error, whole * several, singly))

    def _given(self, fact: str, about: Elements) -> Any:
        """The answer so far, without asking for one."""
        key, topic = _keys(fact, about)
        return self._answers.get(key, self._answers.get(topic)) if self._answers else None

    def _whether(
        self, fact: str, about: Elements, label: str, *, usually: bool = True, whole: str = ""
    ) -> bool:
        field = Field(Control.CHOICE, "answer", label, YES_NO, default=usually)
        return bool(self._ask(fact, about, field, whole))

    def _choice(
        self, fact: str, about: Elements, label: str, choices: Mapping[str, T], whole: str = ""
    ) -> T:
        options = tuple(Option(choice, choice[0].upper() + choice[1:]) for choice in choices)
        field = Field(Control.CHOICE, "answer", label, options, default=options[0].value)
        return choices[self._ask(fact, about, field, whole)]

    def _which(
        self, fact: str, about: Elements, label: str, among: Mapping[Option, T], whole: str = ""
    ) -> list[T]:
        """Any number of them, perhaps none."""
        if not among:
            return []
        field = Field(Control.CHOICE, "answer", label, tuple(among), many=True, default=[])
        picked = self._ask(fact, about, field, whole)
        return [thing for option, thing in among.items() if option.value in picked]

    def _which_elements(
        self, fact: str, about: Elements, label: str, among: Elements, whole: str = ""
    ) -> list[Element]:
        options = {Option(e.key, e.name, heading=self._unit([e])): e for e in among}
        return self._which(fact, about, label, options, whole)

    def _which_markers(
        self, fact: str, about: Elements, label: str, among: Sequence[HiddenMarker]
    ) -> list[HiddenMarker]:
        options = {Option(marker.letter, f"Marker {marker.letter}"): marker for marker in among}
        return self._which(fact, about, label, options)

    def _worded(self, wording: str, *about: Element) -> tuple[str, str]:
        """With the elements' names, and with their units'."""
        units = (self._unit([element]) for element in about)
        return wording.format(*(element.name for element in about)), wording.format(*units)

    def _unit(self, elements: Elements) -> str:
        unit = self._state.units.get(elements[0].unit)  # a terrain feature's stand-in has none
        return unit.name if unit else elements[0].name

    def checked_point(self, at: Point | None, rule: str) -> Point | None:
        return None


def _keys(fact: str, about: Elements) -> tuple[str, str]:
    key = ":".join([fact, *(f"{element.key}@{element.moves}" for element in about)])
    return key, ":".join([fact, *dict.fromkeys(element.unit for element in about)])
