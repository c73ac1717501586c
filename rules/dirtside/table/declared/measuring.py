"""Range, sight and cover, on a declared table."""

import math
from collections.abc import Iterator, Sequence

from rules.dirtside.pieces import Element, HiddenMarker, Mode, Works
from rules.dirtside.table.declared.base import Asking
from rules.dirtside.table.declared.ranging import (
    BEYOND,
    OUT_OF_ARC,
    UNSEEN,
    Ranging,
    all_round_marks,
    armoured,
)
from rules.dirtside.table.protocol import Elements, Lookouts
from rules.dirtside.weapons import Band, Shelter
from rules.engine.decisions import Control, Field
from rules.engine.geometry import Point

RANGE_FACTS = {"range": True, "range for any weapon": False}  # and if only main weapons count
# All that a gun needs of an armoured target: its cover, and whether it shows its front.
ASPECTS = {
    "front, in the open": (Shelter.OPEN, True),
    "front, in cover": (Shelter.SOFT, True),
    "side or rear, in the open": (Shelter.OPEN, False),
    "side or rear, in cover": (Shelter.SOFT, False),
}


class DeclaredMeasuring(Asking):
    """A volley asks for the range and the cover. Sight, arc and face follow from those answers."""

    def sees(self, viewer: Element, target: Element) -> bool:
        if self._answers is None:
            return True
        if ranged := self._ranged(viewer, target):
            return UNSEEN not in ranged.values()
        return self._of_pair("sight", viewer, target, "Can {0} see {1}?")

    def in_sight(self, lookouts: Lookouts, targets: Elements) -> Iterator[list[Element]]:
        for viewer, reaches in lookouts:
            yield [
                target
                for target in targets
                if (reach := reaches[target.design]) > 0
                and self.within(viewer, target, reach)
                and self.sees(viewer, target)
            ]

    def inside(self, element: Element) -> bool:
        return False  # the players' answer about sight covers it

    def sees_aim(self, observer: Element, aim: Point | None) -> bool:
        sight = self._state.house_rules.weather.sight
        label = f'Choose the point to aim at. Can {observer.name} see it, within {sight}"?'
        return self._whether("aim", (observer,), label)

    def band(self, firer: Element, target: Element, limits: Sequence[int]) -> int | None:
        inches = self._range(firer, target, limits)
        if inches is not None:
            return next((band for band, limit in enumerate(limits) if inches <= limit), None)
        bands: dict[str, int | None] = {
            f'{Band(band).title.lower()}, to {limit}"': band for band, limit in enumerate(limits)
        }
        label = f"How far is {target.name} from {firer.name}?"
        fact = f"range {'/'.join(map(str, limits))}"
        return self._choice(fact, (firer, target), label, bands | {BEYOND: None})

    def within(self, first: Element, second: Element, inches: float) -> bool:
        measured = self._range(first, second, [inches])
        if measured is not None:
            return measured <= inches
        wording = f'Is {{1}} within {inches:g}" of {{0}}?'
        return self._of_pair(f"within {inches:g}", first, second, wording)

    def _range(self, firer: Element, target: Element, limits: Sequence[float]) -> float | None:
        """The far end of the bracket that the target is in. None if this is no weapon's range."""
        hostile = firer.side != target.side and target.unit in self._state.units
        if self._answers is None or not hostile or target.mode is Mode.HIGH:
            return None
        for fact, main in RANGE_FACTS.items():
            ranging = Ranging(self._state, firer, target, main=main)
            if set(ranging.marks).issuperset(limits):
                label, whole = self._worded("How far is {1} from {0}?", firer, target)
                options = ranging.options
                field = Field(Control.CHOICE, "answer", label, options, default=options[0].value)
                answer = self._ask(fact, (firer, target), field, whole)
                if answer == OUT_OF_ARC and all_round_marks(self._state, firer, target) >= {
                    *limits
                }:
                    return None  # a turret still bears, and nobody has said how far it is
                return float({BEYOND: math.inf, UNSEEN: 0, OUT_OF_ARC: 0}.get(answer, answer))
        return None

    def _ranged(self, firer: Element, target: Element) -> dict[str, object]:
        answers = {fact: self._given(fact, (firer, target)) for fact in RANGE_FACTS}
        return {fact: answer for fact, answer in answers.items() if answer is not None}

    def near(self, centre: Element, others: Elements, inches: float) -> list[Element]:
        label = f'Which of these are within {inches:g}" of {centre.name}?'
        fact = f"near {inches:g} {'/'.join(sorted({other.side for other in others}))}"
        whole = f'None within {inches:g}" of any of {self._unit([centre])}'
        return self._which_elements(fact, (centre,), label, others, whole)

    def in_arc(self, firer: Element, target: Element, arc: float) -> bool:
        ranged = self._ranged(firer, target)
        if any(Ranging(self._state, firer, target, main=RANGE_FACTS[f]).asks_arc for f in ranged):
            return OUT_OF_ARC not in ranged.values()
        where = f"in the front {arc:g}°" if arc else "dead ahead"
        return self._of_pair(f"arc {arc:g}", firer, target, f"Is {{1}} {where} of {{0}}?")

    def strikes_front(self, firer: Element, target: Element) -> bool:
        if self._given("aspect", (target, firer)):
            return self._aspect(target, firer)[1]
        label, whole = self._worded("Which face of {1} does {0} hit?", firer, target)
        faces = {"front": True, "side or rear": False}
        return self._choice("face", (firer, target), label, faces, whole)

    def _aspect(self, target: Element, firer: Element) -> tuple[Shelter, bool]:
        label, whole = self._worded("How does {0} see {1}?", firer, target)
        return self._choice("aspect", (target, firer), label, ASPECTS, whole)

    def markers_spotted(
        self, viewers: Elements, markers: Sequence[HiddenMarker]
    ) -> list[HiddenMarker]:
        label = f"Which hidden markers can {self._unit(viewers)} see?"
        return self._which_markers("markers", viewers, label, markers)

    def shelter(self, element: Element, firer: Element | None = None) -> Shelter:
        if self._answers is None:
            return Shelter.OPEN
        if firer and firer.vehicle and not firer.airborne and armoured(element):
            return self._aspect(element, firer)[0]
        kinds = {kind.value: kind for kind in Shelter if kind is not Shelter.DUG_IN}
        about = (element, firer) if firer else (element,)
        wording = "Where is {0}, as {1} sees it?" if firer else "Where is {0}?"
        label, whole = self._worded(wording, *about)
        return self._choice("cover", about, label, kinds, whole)

    def at_crest(self, element: Element) -> bool:
        label, whole = self._worded("Is {0} in contact with a crest?", element)
        return self._whether("crest", (element,), label, whole=whole)

    def across_crest(self, firer: Element, target: Element) -> bool:
        wording = "Does {0} fire across the crest that {1} is behind?"
        return self._of_pair("across", firer, target, wording)

    def on_works(self, elements: Elements, works: Sequence[Works]) -> list[Element]:
        label = "Which of these end in a dug-in position?"
        return self._which_elements("works", elements, label, elements if works else ())

    def _of_pair(self, fact: str, first: Element, second: Element, wording: str) -> bool:
        if self._answers is None:
            return True
        label, whole = self._worded(wording, first, second)
        return self._whether(fact, (first, second), label, whole=whole)
