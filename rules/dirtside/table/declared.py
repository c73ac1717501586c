"""The declared table: real models, which the players measure when a rule needs to know."""

# It implements the whole protocol, though the players need few of the arguments.

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from rules.dirtside.orders import Route, Stretch
from rules.dirtside.pieces import Element, HiddenMarker, Objective, Works
from rules.dirtside.procedures import Zone
from rules.dirtside.state import State
from rules.dirtside.table.ground import Patch, Span
from rules.dirtside.table.landmarks import feature_name, stand_in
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

    asks_people = True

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
        return [Span(self._patch(stretch), stretch.inches) for stretch in route.stretches]

    def _patch(self, stretch: Stretch) -> Patch:
        bears = max((bridge.bears for bridge in self._state.scars.bridges), default=0)
        return Patch(
            frozenset({stretch.terrain} - {Terrain.OPEN}),
            inside=not stretch.fringe,
            shore=stretch.fringe,
            weather=self._state.house_rules.weather,
            bridge=bears if stretch.over == "bridge" else 0,
            rubble=stretch.over == "rubble",
            fallout=stretch.over == "fallout",
            closed=stretch.over == "crater",
        )

    def at_edge(self, element: Element, edge: Edge) -> bool:
        return True  # the route that says it leaves has declared as much

    def in_water(self, element: Element) -> bool:
        return False  # it is too rare to ask of every walker that deploys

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
        near = f'within 2" of {self._unit(defenders)}'
        label = f"Is {self._unit(attackers)} {near}, and in any wood or town that it is inside?"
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

    def nearest_of(self, elements: Elements, enemies: Elements) -> Element:
        label = f"Which enemy is nearest to {self._unit(elements)}?"
        return self._choice("nearest enemy", elements, label, {e.name: e for e in enemies})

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

    def gathered(self, elements: Elements, at: Point | None) -> bool:
        return True  # the models are set out only when the marker is turned over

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

    # Markers and terrain

    def around(
        self,
        name: str,
        at: Point | None,
        elements: Elements,
        inches: float,
        paths: Paths | None = None,
        *,
        usually: bool = False,
    ) -> list[Element]:
        label = f'Which of these {"come" if paths else "are"} within {inches:.0f}" of {name}?'
        fact = f"around {name} {inches:g}"
        if usually:
            ask = 'Is {} within {:.0f}" of {}?'.format
            return [
                e for e in elements if self._whether(f"is {fact}", (e,), ask(e.name, inches, name))
            ]
        return self._which_elements(fact, elements, label, elements)

    def zone_covers(self, zone: Zone, name: str, at: Point | None) -> bool:
        label = f'Is {name} in the beaten zone, within {zone.radius:g}" of the impact?'
        return self._whether(f"covers {name} {zone.radius:g}", (), label, usually=False)

    def terrain_at(self, name: str, at: Point | None, among: Sequence[Terrain]) -> Terrain | None:
        kinds: dict[str, Terrain | None] = {"none of these": None, **{t.value: t for t in among}}
        return self._choice(f"terrain {name} {'/'.join(among)}", (), f"What is {name} in?", kinds)

    def feature_at(self, name: str, at: Point | None, terrain: Terrain) -> int | None:
        field = self._state.scenario.battlefield
        kind = [index for index, each in enumerate(field.features) if each.terrain is terrain]
        named = {feature_name(field, index): index for index in kind}
        choices: dict[str, int | None] = {"none of these": None, **named}
        return (
            self._choice(f"feature {name}", (), f"Which is {name} in?", choices) if kind else None
        )

    def landmark(self, feature: int, seen_from: Element) -> Element:
        return stand_in(self._state.scenario.battlefield, feature, None)

    def road_bridge_by(self, element: Element) -> tuple[Point | None] | None:
        label = f"Is {element.name} in contact with a road bridge?"
        return (None,) if self._whether("bridge", (element,), label) else None

    def shifted(self, at: Point | None, heading: float, inches: float) -> Point | None:
        return None

    def holds(self, name: str, at: Point | None) -> bool:
        return self._whether(f"on table {name}", (), f"Is {name} on the table?")

    def checked_point(self, at: Point | None, rule: str) -> Point | None:
        return None

    def under_flight_path(self, craft: Element, guns: Elements, inches: float) -> list[Element]:
        label = f'Which of these can see the flight path, within {inches:g}"?'
        return self._which_elements("flight path", (craft,), label, guns)

    def scatter(self, elements: Elements, around: Point | None) -> list[Point | None]:
        return [None] * len(elements)

    def disembark(
        self, elements: Elements, around: Point | None, taken: Elements
    ) -> list[Point | None]:
        return [None] * len(elements)
