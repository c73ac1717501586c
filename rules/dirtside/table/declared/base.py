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

    def _ask(self, fact: str, about: Elements, field: Field) -> Any:
        if self._answers is None:
            return field.default
        key = ":".join([fact, *(f"{element.key}@{element.moves}" for element in about)])
        topic = ":".join([fact, *dict.fromkeys(element.unit for element in about)])
        answer = self._answers.get(key, self._answers.get(topic))
        values = [option.value for option in field.options]
        given = answer if field.many else [answer]
        if isinstance(given, list) and all(value in values for value in given):
            return answer
        error = "" if answer is None else "That is not one of the answers offered."
        raise Unanswered(Question(key, field, topic, error))

    def _whether(self, fact: str, about: Elements, label: str, *, usually: bool = True) -> bool:
        field = Field(Control.CHOICE, "answer", label, YES_NO, default=usually)
        return bool(self._ask(fact, about, field))

    def _choice(self, fact: str, about: Elements, label: str, choices: Mapping[str, T]) -> T:
        options = tuple(Option(choice, choice[0].upper() + choice[1:]) for choice in choices)
        field = Field(Control.CHOICE, "answer", label, options, default=options[0].value)
        return choices[self._ask(fact, about, field)]

    def _which(
        self, fact: str, about: Elements, label: str, among: Sequence[tuple[str, str, T]]
    ) -> list[T]:
        """Any number of some (value, label, thing), perhaps none."""
        if not among:
            return []
        options = tuple(Option(value, name) for value, name, _ in among)
        picked = self._ask(
            fact, about, Field(Control.CHOICE, "answer", label, options, many=True, default=[])
        )
        return [thing for value, _, thing in among if value in picked]

    def _which_elements(
        self, fact: str, about: Elements, label: str, among: Elements
    ) -> list[Element]:
        return self._which(fact, about, label, [(e.key, e.name, e) for e in among])

    def _which_markers(
        self, fact: str, about: Elements, label: str, among: Sequence[HiddenMarker]
    ) -> list[HiddenMarker]:
        return self._which(fact, about, label, [(m.letter, f"Marker {m.letter}", m) for m in among])

    def _unit(self, elements: Elements) -> str:
        return self._state.units[elements[0].unit].name

    def checked_point(self, at: Point | None, rule: str) -> Point | None:
        return None
