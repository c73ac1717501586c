"""Range, sight and cover, on a declared table."""

from collections.abc import Sequence

from rules.dirtside.pieces import Element, HiddenMarker, Works
from rules.dirtside.table.declared.base import Asking
from rules.dirtside.table.protocol import Elements
from rules.dirtside.weapons import Band, Shelter
from rules.engine.geometry import Point

BEYOND = "out of range"


class DeclaredMeasuring(Asking):
    def sees(self, viewer: Element, target: Element) -> bool:
        return self._whether("sight", (viewer, target), f"Can {viewer.name} see {target.name}?")

    def inside(self, element: Element) -> bool:
        return False  # the players' answer about sight covers it

    def sees_aim(self, observer: Element, aim: Point | None) -> bool:
        label = f'Can {observer.name} see the aim, within {self._state.house_rules.weather.sight}"?'
        return self._whether("aim", (observer,), label)

    def band(self, firer: Element, target: Element, limits: Sequence[int]) -> int | None:
        bands: dict[str, int | None] = {
            f'{Band(band).title.lower()}, to {limit}"': band for band, limit in enumerate(limits)
        }
        label = f"How far is {target.name} from {firer.name}?"
        fact = f"range {'/'.join(map(str, limits))}"
        return self._choice(fact, (firer, target), label, bands | {BEYOND: None})

    def within(self, first: Element, second: Element, inches: float) -> bool:
        label = f'Is {second.name} within {inches:g}" of {first.name}?'
        return self._whether(f"within {inches:g}", (first, second), label)

    def near(self, centre: Element, others: Elements, inches: float) -> list[Element]:
        label = f'Which of these are within {inches:g}" of {centre.name}?'
        fact = f"near {inches:g} {'/'.join(sorted({other.side for other in others}))}"
        return self._which_elements(fact, (centre,), label, others)

    def in_arc(self, firer: Element, target: Element, arc: float) -> bool:
        where = f"in the front {arc:g}°" if arc else "dead ahead"
        label = f"Is {target.name} {where} of {firer.name}?"
        return self._whether(f"arc {arc:g}", (firer, target), label)

    def strikes_front(self, firer: Element, target: Element) -> bool:
        label = f"Which face of {target.name} does {firer.name} hit?"
        return self._choice("face", (firer, target), label, {"front": True, "side or rear": False})

    def markers_spotted(
        self, viewers: Elements, markers: Sequence[HiddenMarker]
    ) -> list[HiddenMarker]:
        label = f"Which hidden markers can {self._unit(viewers)} see?"
        return self._which_markers("markers", viewers, label, markers)

    def shelter(self, element: Element, firer: Element | None = None) -> Shelter:
        kinds = {kind.value: kind for kind in Shelter if kind is not Shelter.DUG_IN}
        label = f"Where is {element.name}{f', as {firer.name} sees it' if firer else ''}?"
        return self._choice("cover", (element, firer) if firer else (element,), label, kinds)

    def at_crest(self, element: Element) -> bool:
        return self._whether("crest", (element,), f"Is {element.name} in contact with a crest?")

    def across_crest(self, firer: Element, target: Element) -> bool:
        label = f"Does {firer.name} fire across the crest that {target.name} is behind?"
        return self._whether("across", (firer, target), label)

    def on_works(self, elements: Elements, works: Sequence[Works]) -> list[Element]:
        label = "Which of these end in a dug-in position?"
        return self._which_elements("works", elements, label, elements if works else ())
