"""A plan in the making."""

from collections.abc import Callable, Mapping
from typing import Any

from rules.base_seven.commands import Action
from rules.base_seven.game.deployment import on_table
from rules.base_seven.game.play import Scene
from rules.engine.aide import ON, Chance, Ink, Plan, Setting, Shape, Sketch
from rules.engine.decisions import Option, Refused
from rules.engine.geometry import Point, offset


class Draft:
    def __init__(self, scene: Scene, side: str, sketch: Sketch) -> None:
        self.scene, self.state, self.side, self.sketch = scene, scene.state, side, sketch
        self.settings: list[Setting] = []
        self.shapes: list[Shape] = []

    def chosen(self, name: str, choices: Mapping[str, str], usual: str) -> str:
        given = self.sketch.settings.get(name)
        return given if given is not None and given in choices else usual

    def choose(
        self,
        name: str,
        label: str,
        choices: Mapping[str, str],
        usual: str,
        note: str = "",
        chances: tuple[Chance, ...] = (),
    ) -> str:
        value = self.chosen(name, choices, usual)
        options = tuple(Option(each, words) for each, words in choices.items())
        self.settings.append(Setting(name, label, value, options, chances, note))
        return value

    def switch(self, name: str, label: str, note: str = "") -> bool:
        is_on = self.sketch.settings.get(name) == ON
        self.settings.append(Setting(name, label, ON * is_on, note=note))
        return is_on

    def ring(self, ink: Ink, at: Point, radius: float, label: str = "") -> None:
        points = (offset(at, way, radius) for way in range(10, 370, 10))
        self.shapes.append(Shape(ink, tuple(on_table(self.scene.field, p) for p in points), label))

    def plan(
        self,
        label: str,
        action: Action | None = None,
        check: Callable[[], object] = lambda: None,
        **workings: Any,
    ) -> Plan:
        """With the order, or with the refusal that it would meet."""
        workings |= {"settings": tuple(self.settings), "shapes": tuple(self.shapes)}
        if action is None:
            return Plan(label, **workings)
        try:
            check()
        except Refused as stop:
            return Plan(label, refusal=stop.refusal, **workings)
        return Plan(label, action.written(), **workings)
