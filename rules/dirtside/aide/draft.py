"""A plan in the making: it reads the sketch's settings, and gathers what is to be shown."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import structs

from rules.dirtside.game.dispatch import RULES, write_order
from rules.dirtside.game.play import Scene
from rules.dirtside.orders import Order
from rules.dirtside.procedures import Waiting, Zone
from rules.dirtside.table.mapped.markers import zone_ends
from rules.engine.aide import ON, Ghost, Ink, Plan, Setting, Shape, Sketch, Tool
from rules.engine.decisions import Option, Refusal, Refused
from rules.engine.geometry import Point, offset, rounded

T = TypeVar("T")


class Draft:
    def __init__(self, scene: Scene, pending: Waiting, sketch: Sketch) -> None:
        self.scene, self.state, self.pending, self.sketch = scene, scene.state, pending, sketch
        self.field = scene.state.scenario.battlefield
        self.point: Point | None = sketch.points[-1] if sketch.points else None
        self.settings: list[Setting] = []
        self.shapes: list[Shape] = []
        self.ghosts: list[Ghost] = []
        self.places: list[Option] = []
        self.notes: list[str] = []
        self.warnings: list[str] = []

    def workings(self) -> dict[str, Any]:
        names = ("settings", "shapes", "ghosts", "places", "notes", "warnings")
        return {name: tuple(getattr(self, name)) for name in names}

    def switch(self, name: str, label: str, note: str = "") -> bool:
        on = self.sketch.settings.get(name) == ON
        self.settings.append(Setting(name, label, ON * on, note=note))
        return on

    def choose(self, name: str, label: str, choices: Mapping[str, T]) -> T:
        """Each choice goes by its words, and the first is the default."""
        return self.pick(name, label, [(Option(text, text), v) for text, v in choices.items()])

    def pick(self, name: str, label: str, choices: list[tuple[Option, T]], default: str = "") -> T:
        values = {option.value: value for option, value in choices}
        wanted = (self.sketch.settings.get(name), default, *values)
        chosen = next(each for each in wanted if each in values)
        self.settings.append(Setting(name, label, str(chosen), tuple(each for each, _ in choices)))
        return values[chosen]

    def remark(self, **details: Any) -> None:
        """Adds to the latest setting."""
        self.settings[-1] = structs.replace(self.settings[-1], **details)

    def draw(self, ink: Ink, points: Iterable[Point], label: str = "") -> None:
        self.shapes.append(Shape(ink, tuple(map(rounded, points)), label))

    def ring(self, ink: Ink, at: Point, radius: float, label: str = "", toward: float = 0) -> None:
        self.draw(ink, (offset(at, toward + turn, radius) for turn in range(5, 361, 5)), label)

    def template(self, zone: Zone) -> None:
        ends = zip(zone_ends(zone), (zone.axis + 90, zone.axis - 90), strict=True)
        arcs = (
            offset(end, at + turn, zone.radius) for end, at in ends for turn in range(0, 181, 15)
        )
        self.draw(Ink.TEMPLATE, arcs)

    def suggest(self, places: Mapping[str, Point | None]) -> None:
        self.places += [Option(name, name, at=rounded(at)) for name, at in places.items() if at]

    def on_table(self, at: Point) -> Point:
        return rounded((min(max(at[0], 0), self.field.width), min(max(at[1], 0), self.field.depth)))

    def check(self, order: Order) -> Any:
        """What the order's own check finds, or its refusal."""
        check, _ = RULES[type(self.pending)][type(order)]
        try:
            return check(self.scene, self.pending, order) if check else None
        except Refused as stop:
            return stop.refusal


@dataclass(frozen=True)
class Instrument:
    tool: Tool
    draw: Callable[[Draft], Plan]
    urgency: int = 0  # the tool with the most is taken up at once


def verdict(label: str, order: Order, checked: object) -> Plan:
    if isinstance(checked, Refusal):
        return Plan(label, refusal=checked)
    return Plan(label, write_order(order))


def inches(length: float) -> str:
    return f'{round(length, 1):g}"'


def listed(names: Iterable[str]) -> str:
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last
