"""The engine's own notes: where each procedure has got to. Nobody is shown them."""

from rules.dirtside.events.base import DirtsideEvent
from rules.dirtside.procedures import Activation, AnyProcedure
from rules.dirtside.state import State


class Pushed(DirtsideEvent, frozen=True, tag="pushed"):
    procedure: AnyProcedure

    def apply(self, state: State) -> None:
        state.stack.append(self.procedure)


class Popped(DirtsideEvent, frozen=True, tag="popped"):
    def apply(self, state: State) -> None:
        state.stack.pop()


class Revised(DirtsideEvent, frozen=True, tag="revised"):
    depth: int
    procedure: AnyProcedure

    def apply(self, state: State) -> None:
        state.stack[self.depth] = self.procedure


class Noted(DirtsideEvent, frozen=True, tag="noted"):
    activation: Activation

    def apply(self, state: State) -> None:
        state.activations[self.activation.unit] = self.activation


class HandedOver(DirtsideEvent, frozen=True, tag="handed_over"):
    side: str

    def apply(self, state: State) -> None:
        state.next_side = self.side


class AmmunitionUsed(DirtsideEvent, frozen=True, tag="ammunition_used"):
    elements: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.ammunition_used |= frozenset(self.elements)


class Advanced(DirtsideEvent, frozen=True, tag="advanced"):
    unit: str

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, advanced=True)


class Attacked(DirtsideEvent, frozen=True, tag="attacked"):
    unit: str
    by: str

    def apply(self, state: State) -> None:
        attacked_by = {**state.units[self.unit].attacked_by, self.by: state.turn}
        state.amend_unit(self.unit, attacked_by=attacked_by, can_panic=False)


class MarkerNumbered(DirtsideEvent, frozen=True, tag="marker_numbered"):
    kind: str

    def apply(self, state: State) -> None:
        state.numbered[self.kind] = state.numbered.get(self.kind, 0) + 1
