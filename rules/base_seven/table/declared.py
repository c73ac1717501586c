"""A real table, on which the players measure and say what they find."""

from collections.abc import Sequence
from typing import Any

from rules.base_seven.numbers import COVERS, Weapon, can_harm, dice_of, ranges_of
from rules.base_seven.state import Element, State
from rules.base_seven.table.protocol import CONTACT, Elements
from rules.engine.decisions import Answers, Control, Field, Option, Question, Unanswered

OUT_OF_SIGHT = -1
YES_NO = (Option(True, "Yes"), Option(False, "No"))
_MILLIMETRE = 0.1


class DeclaredTable:
    """With no answers at all, as for the staff, it takes each question's default.

    An answer under a question's topic serves the whole formation.
    """

    def __init__(self, state: State, answers: Answers | None) -> None:
        self._state, self._answers = state, answers

    def range_to(self, firer: Element, targets: Elements) -> float | None:
        unit = targets[0].unit
        soft = len(targets) < len(self._state.standing(unit))
        what = self._name(unit) + "’s squads and soft skins" * soft
        words = "How far is it from {} to the nearest of " + _literal(what) + " in its sight?"
        options = (*self._bands(firer, unit), Option(OUT_OF_SIGHT, "Out of sight or range"))
        far = self._each(f"range:{unit}{':soft' * soft}", firer, words, options, options[0].value)
        return None if far == OUT_OF_SIGHT else float(far)

    def _bands(self, firer: Element, target: str) -> list[Option]:
        """Those of the formation's weapons that can harm the target, each as its far limit."""
        marks = self._state.standing(target)
        useful = [w for w in Weapon if any(can_harm(w, mark.design) for mark in marks)]
        limits: set[float] = set()
        for each in self._state.standing(firer.unit):
            for weapon in useful:
                if dice_of(each.design, weapon, reduced=False):
                    short, normal, long, _ = ranges_of(each.design, weapon)
                    sight = self._state.sight(each.design)
                    limits |= {
                        min(far, sight) for far in (round(short - _MILLIMETRE, 1), normal, long)
                    }
        return [Option(far, _band_name(far, limits)) for far in sorted(limits)]

    def seen(self, firer: Element, targets: Elements) -> list[Element]:
        if len(targets) == 1:
            return list(targets)
        unit = self._name(targets[0].unit)
        label = f"Is any of {unit} out of the sight of {self._name(firer.unit)}?"
        key = f"hidden:{firer.unit}:" + ",".join(each.key for each in targets)
        hidden = self._which(key, label, targets, most=len(targets) - 1)
        return [each for each in targets if each not in hidden]

    def spots(self, observers: Elements, targets: Elements) -> bool:
        watcher, unit = observers[0].unit, targets[0].unit
        label = f"Can {self._name(watcher)} see any of {self._name(unit)}?"
        return self._whether(f"spots:{watcher}:{unit}", label, usually=True)

    def cover(self, element: Element) -> int:
        options = [Option(value, words.capitalize()) for value, words in COVERS.items()]
        return int(self._each("cover", element, "What cover has {}?", options, element.cover))

    def strays(self, unit: str) -> list[Element]:
        """Nobody breaks coherency by choice, so a formation with no losses is not asked."""
        standing = self._state.standing(unit)
        if len(standing) < 2 or not any(each.health.lost for each in self._state.roster(unit)):
            return []
        label = f"Is any of {self._name(unit)} out of coherency?"
        key = f"strays:{unit}:{len(standing)}"
        return self._which(key, label, standing, most=len(standing) - 1)

    def excused(self, strays: Elements) -> bool:
        label = "Did they close by the shortest way, and were held up only by terrain?"
        moved = bool(self._state.activation and self._state.activation.moved)
        return moved and self._whether(f"excused:{strays[0].unit}", label, usually=False)

    def in_contact(self, elements: Elements, enemies: Elements) -> list[Element]:
        words = f"Is {{}} within {CONTACT} cm of {_literal(self._name(enemies[0].unit))}?"
        return [each for each in elements if self._each("contact", each, words, YES_NO, True)]

    def _each(
        self, fact: str, about: Element, words: str, options: Sequence[Option], usual: Any
    ) -> Any:
        field = Field(
            Control.CHOICE, "answer", words.format(about.name), tuple(options), default=usual
        )
        several = len(self._state.standing(about.unit)) > 1
        whole = words.format(self._name(about.unit)) * several
        last = next(reversed(self._answers or {}), "")
        singly = last.startswith(f"{fact}@")
        key, topic = f"{fact}@{about.key}", f"{fact}:{about.unit}"
        return self._ask(Question(key, field, topic, whole=whole, singly=singly))

    def _whether(self, key: str, label: str, *, usually: bool) -> bool:
        field = Field(Control.CHOICE, "answer", label, YES_NO, default=usually)
        return bool(self._ask(Question(key, field)))

    def _which(self, key: str, label: str, among: Elements, most: int) -> list[Element]:
        options = tuple(Option(each.key, each.name) for each in among)
        field = Field(Control.CHOICE, "answer", label, options, many=True, default=[])
        keys = self._ask(Question(key, field))
        picked = [each for each in among if each.key in keys]
        if len(picked) > most:
            raise Unanswered(Question(key, field, error="That cannot be true of them all."))
        return picked

    def _ask(self, question: Question) -> Any:
        field = question.field
        if self._answers is None:
            return field.default
        answer = self._answers.get(question.key, self._answers.get(question.topic))
        given, values = answer if field.many else [answer], [each.value for each in field.options]
        if isinstance(given, list) and all(value in values for value in given):
            return answer
        error = "" if answer is None else "That is not one of the answers offered."
        key, topic, whole = question.key, question.topic, question.whole
        raise Unanswered(Question(key, field, topic, error, whole, question.singly))

    def _name(self, unit: str) -> str:
        return self._state.units[unit].name


def _band_name(far: float, limits: set[float]) -> str:
    if far != round(far):
        return f"Under {round(far)} cm"
    return f"{'Exactly' if round(far - _MILLIMETRE, 1) in limits else 'Up to'} {far:g} cm"


def _literal(name: str) -> str:
    return name.replace("{", "{{").replace("}", "}}")
