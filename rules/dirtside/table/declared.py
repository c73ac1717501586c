"""The declared table: real models, which the players measure when a rule needs to know."""

# It implements the whole protocol, though the players need few of the arguments.

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from rules.dirtside.orders import Route
from rules.dirtside.pieces import Element, HiddenMarker, Objective, Works
from rules.dirtside.procedures import Zone
from rules.dirtside.state import State
from rules.dirtside.table.ground import Patch, Span
from rules.dirtside.table.protocol import Elements, Paths
from rules.dirtside.weapons import Band, Shelter
from rules.engine.battlefield import Edge, Terrain
from rules.engine.decisions import Answers, Control, Field, Option, Question, Refused, Unanswered
from rules.engine.geometry import Point

T = TypeVar("T")

YES_NO = (Option(True, "Yes"), Option(False, "No"))
BEYOND = "out of range"


class DeclaredTable:
    """With no answers at all, it takes each question's default.

    A question's key names its elements and how often each has moved, so that an answer stops
    applying when one of them moves. Its topic names only their units: one answer under the topic
    serves a whole platoon.
    """

    def __init__(self, state: State, answers: Answers | None) -> None:
        self._state = state
        self._answers = answers

    def assuming(self) -> "DeclaredTable":
        return DeclaredTable(self._state, None)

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

    # Range and sight

    def sees(self, viewer: Element, target: Element) -> bool:
        return self._whether("sight", (viewer, target), f"Can {viewer.name} see {target.name}?")

    def sees_aim(self, observer: Element, aim: Point | None) -> bool:
        return self._whether("aim", (observer,), f'Can {observer.name} see the aim, within 60"?')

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
        label = f"Is {target.name} in the front {arc:g}° of {firer.name}?"
        return self._whether(f"arc {arc:g}", (firer, target), label)

    def strikes_front(self, firer: Element, target: Element) -> bool:
        label = f"Which face of {target.name} does {firer.name} hit?"
        return self._choice("face", (firer, target), label, {"front": True, "side or rear": False})

    def markers_spotted(
        self, viewers: Elements, markers: Sequence[HiddenMarker]
    ) -> list[HiddenMarker]:
        label = f"Which hidden markers can {self._unit(viewers)} see?"
        return self._which_markers("markers", viewers, label, markers)

    # Cover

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

    # Moves

    def spans(self, element: Element, route: Route) -> list[Span]:
        if route.points:
            message = "This table is a real one: give the terrain and length of each stretch."
            raise Refused("not_mapped", "DS-6.1", message)
        return [
            Span(
                Patch(frozenset({s.terrain} - {Terrain.OPEN}), inside=not s.fringe, shore=s.fringe),
                s.inches,
            )
            for s in route.stretches
        ]

    def at_edge(self, element: Element, edge: Edge) -> bool:
        return True  # the route that says it leaves has declared as much

    def can_land(self, element: Element) -> bool:
        return self._whether("land", (element,), f"Is there clear ground under {element.name}?")

    def advances(self, before: Elements, after: Elements, enemies: Elements) -> bool:
        label = f"Does {self._unit(before)} end nearer to the nearest enemy?"
        return bool(enemies) and self._whether("advance", before, label, usually=False)

    def was_advancing(self, elements: Elements, *, recorded: bool) -> bool:
        label = f"Did {self._unit(elements)} advance when it was last activated?"
        return self._whether("advanced", elements, label)

    def leaves_cover(self, before: Elements, after: Elements) -> bool:
        return self._whether(
            "leave", before, f"Does {self._unit(before)} leave cover?", usually=False
        )

    def nears(self, before: Elements, after: Elements, objective: Point) -> bool:
        label = f"Does {self._unit(before)} move toward the nearest objective?"
        return self._whether("toward", before, label)

    def in_formation(self, elements: Elements) -> bool:
        if len(elements) <= 1:
            return True
        label = f"Is {self._unit(elements)} within its integrity distances?"
        return self._whether("integrity", elements, label)

    def closes_up(self, before: Elements, after: Elements) -> bool:
        return self._whether("closing", before, f"Does this move close {self._unit(before)} up?")

    def in_contact(self, attackers: Elements, defenders: Elements) -> bool:
        label = f'Is {self._unit(attackers)} within 2" of {self._unit(defenders)}, and in any wood or town that it is inside?'
        return self._whether("contact", (*attackers, *defenders), label)

    # Moves that the rules make for a player. The account tells them to move the models.

    def way_home(self, element: Element, baseline: Edge) -> Route | None:
        ways = {
            "it is still on the table": Route(element.key),
            "it leaves by its baseline": Route(element.key, leaves=True),
            "it has no way home": None,
        }
        label = f"Move {element.name} toward its baseline, as far as it can. What happens?"
        return self._choice("home", (element,), label, ways)

    def ways_to_cover(
        self, elements: Elements, works: Sequence[Works], enemies: Elements
    ) -> list[Route]:
        return [Route(element.key) for element in elements]

    def ways_back(self, elements: Elements, enemies: Elements) -> list[Route]:
        return [Route(element.key) for element in elements]

    def ways_in(self, elements: Elements, vacated: Elements) -> list[Route]:
        return [Route(element.key) for element in elements]

    # Placing

    def form_up(
        self,
        elements: Elements,
        around: Point | None,
        positions: Mapping[str, Point],
        baseline: Edge,
        depth: float,
    ) -> list[Point | None]:
        return [None] * len(elements)

    def marker_spot(self, at: Point | None, baseline: Edge, depth: float) -> Point | None:
        return None

    def conceals(self, elements: Elements, at: Point | None) -> bool:
        label = f"Is {self._unit(elements)} in a wood or among buildings?"
        return self._whether("concealed", elements, label)

    def beside(self, carrier: Element, passengers: Elements) -> dict[str, Point | None]:
        label = f"Is there ground beside {carrier.name} for its passengers to stand on?"
        firm = self._whether("footing", (carrier,), label)
        return dict.fromkeys(passenger.key for passenger in passengers if firm)

    # Objectives and artillery

    def objectives_reached(
        self, elements: Elements, paths: Paths, objectives: Sequence[Objective], enemies: Elements
    ) -> list[Objective]:
        if not paths:
            return []
        label = (
            f'Which objectives did {self._unit(elements)} pass within 1", with no enemy as close?'
        )
        return self._which("objectives", elements, label, [(o.name, o.name, o) for o in objectives])

    def nearest(self, elements: Elements, objectives: Sequence[Objective]) -> Objective:
        label = f"Which objective is nearest to {self._unit(elements)}?"
        return self._choice("nearest", elements, label, {o.name: o for o in objectives})

    def centre(self, elements: Elements) -> Point | None:
        return None

    def line_of_fire(self, guns: Elements, aim: Point | None) -> float | None:
        label = f"Is the aim in the front 180° of {self._unit(guns)}?"
        return 0 if self._whether("laid", guns, label) else None

    def beaten(self, zone: Zone, elements: Elements) -> list[Element]:
        return self._which_elements(
            "beaten", (), "Which elements are in the beaten zone?", elements
        )

    def markers_beaten(self, zone: Zone, markers: Sequence[HiddenMarker]) -> list[HiddenMarker]:
        label = "Which hidden markers are in the beaten zone?"
        return self._which_markers("markers beaten", (), label, markers)
