"""What a rule works with: a scene to check an order against, and a play to carry it out in."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec import structs

from rules.dirtside.chits import filled_pot
from rules.dirtside.events.base import DirtsideEvent, UnitEvent
from rules.dirtside.events.bookkeeping import MarkerNumbered, Noted, Popped, Pushed, Revised
from rules.dirtside.pieces import Element, Unit
from rules.dirtside.procedures import NO_EFFORT, AnyProcedure, Effort, Procedure
from rules.dirtside.state import State
from rules.dirtside.table.declared import DeclaredTable
from rules.dirtside.table.mapped import MappedTable
from rules.dirtside.table.protocol import Table
from rules.engine.caching import cached
from rules.engine.decisions import Answers, Refused
from rules.engine.dice import Dice
from rules.engine.setup import TableKind

ProcedureT = TypeVar("ProcedureT", bound=Procedure)


class Scene:
    """Checks use only what the ordering side knows, so they work on its view as on the state.

    With no answers, a declared table assumes the usual ones.
    """

    def __init__(self, state: State, answers: Answers | None = None) -> None:
        self.state = state
        self.table: Table = (
            MappedTable(state) if state.table is TableKind.MAPPED else DeclaredTable(state, answers)
        )

    def effort(self, element: Element) -> Effort:
        activation = self.state.activations.get(element.unit)
        return activation.efforts.get(element.key, NO_EFFORT) if activation else NO_EFFORT

    def standpoint(self, element: Element) -> Element:
        """What to measure from: a passenger is wherever its carrier is."""
        while element.carrier:
            element = self.state.elements[element.carrier]
        return element

    def enemies(self, side: str) -> list[Element]:
        return self.state.in_view(self.state.enemy_of(side))

    def passengers(self, carrier: str) -> list[Element]:
        return self.state.passengers(carrier)

    # An order's keys are looked up here. A refusal never says whether a secret key exists.

    def own_unit(self, side: str, key: str) -> Unit:
        unit = self.state.units.get(key)
        if unit is None or unit.side != side or not self.state.members(key):
            raise Refused(
                "no_such_unit", "DS-2.1", "Choose one of your units that is still fighting."
            )
        return unit

    def enemy_unit(self, side: str, key: str) -> Unit:
        unit = self.state.units.get(key)
        if unit is None or unit.side == side or not unit.known or not self.state.members(key):
            raise Refused("no_such_target", "DS-4.11", "Choose an enemy unit that has been seen.")
        return unit

    def own_element(self, side: str, key: str) -> Element:
        element = self.state.elements.get(key)
        if element is None or element.side != side or not (element.present and element.placed):
            raise Refused("no_such_element", "DS-2.1", "Choose one of your elements on the table.")
        return element

    def members(self, unit: str, keys: Iterable[str]) -> list[Element]:
        """The named elements of a unit: at least one, and none twice."""
        found = [self.own_element(self.state.units[unit].side, key) for key in keys]
        name = self.state.units[unit].name
        if not found or len({element.key for element in found}) < len(found):
            raise Refused("bad_elements", "DS-4.6", f"Name one or more of {name}, each once.")
        for element in found:
            if element.unit != unit:
                message = f"{element.name} is not part of {name}. It acts with its own unit."
                raise Refused("not_in_unit", "DS-4.6", message)
        return found

    def enemy_element(self, side: str, key: str) -> Element:
        element = self.state.elements.get(key)
        seen = element is not None and element.exposed and self.state.units[element.unit].known
        if element is None or element.side == side or not seen:
            message = "Choose an enemy element that can be seen on the table."
            raise Refused("no_such_target", "DS-7.1", message)
        return element


class Still(Scene):
    """A scene whose state does not change while it is in use, so that it can keep its findings."""

    @cached
    def _in_view(self) -> dict[str, list[Element]]:
        return {}

    def enemies(self, side: str) -> list[Element]:
        if side not in self._in_view:
            self._in_view[side] = super().enemies(side)
        return self._in_view[side]

    @cached
    def _aboard(self) -> dict[str, list[Element]]:
        aboard: dict[str, list[Element]] = {}
        for each in self.state.carried():
            if each.carrier and each.present:
                aboard.setdefault(each.carrier, []).append(each)
        return aboard

    def passengers(self, carrier: str) -> list[Element]:
        return self._aboard.get(carrier, [])


class Play(Scene):
    """One command being decided. Its events change only its own copy of the state."""

    def __init__(self, state: State, answers: Answers | None, dice: Dice) -> None:
        super().__init__(state.fork(), answers)
        self.dice = dice
        self.events: list[DirtsideEvent] = []

    @cached
    def pot(self) -> tuple[str, ...]:
        return filled_pot(self.state.house_rules.mix)

    def still(self) -> Still:
        """For use until the next event."""
        scene = Still(self.state)
        scene.table = self.table
        return scene

    def emit(self, event: DirtsideEvent) -> None:
        if isinstance(event, UnitEvent):
            event = structs.replace(event, side=self.state.units[event.unit].side)
        event.apply(self.state)
        if isinstance(event, UnitEvent) and self.state.units[event.unit].known:
            event = structs.replace(event, witnessed=True)
        self.events.append(event)

    def next_name(self, kind: str) -> str:
        """For a new marker, such as "Minefield 3"."""
        self.emit(MarkerNumbered(kind))
        return f"{kind} {self.state.numbered[kind]}"

    def push(self, procedure: AnyProcedure) -> None:
        self.emit(Pushed(procedure))

    def pop(self) -> None:
        self.emit(Popped())

    def latest(self, kind: type[ProcedureT]) -> ProcedureT:
        return next(each for each in reversed(self.state.stack) if isinstance(each, kind))

    def revise(self, kind: type[Procedure], **changes: Any) -> None:
        """Change the latest procedure of a kind."""
        stack = self.state.stack
        depth = max(depth for depth, each in enumerate(stack) if isinstance(each, kind))
        self.emit(Revised(depth, structs.replace(stack[depth], **changes)))

    def note(self, unit: str, **changes: Any) -> None:
        """Change the record of a unit's activation."""
        self.emit(Noted(structs.replace(self.state.activations[unit], **changes)))

    def note_efforts(self, unit: str, efforts: dict[str, Effort], **changes: Any) -> None:
        self.note(unit, efforts=self.state.activations[unit].efforts | efforts, **changes)
