"""Events of the turn: deployment, orders, initiative and the end."""

from typing import Self

from msgspec.structs import replace

from rules.base_seven.events.base import BaseSevenEvent, Private, Public, change, listed
from rules.base_seven.state import (
    Activation,
    Element,
    Ending,
    Formation,
    Objective,
    Order,
    Pace,
    Phase,
    Place,
    State,
    Stores,
)
from rules.engine.dice import Roll
from rules.engine.events import Names, Viewer
from rules.engine.geometry import Point
from rules.engine.picture import Line, ShownDice, Tone


class Awaited(BaseSevenEvent, frozen=True, tag="awaited"):
    phase: Phase
    sides: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.phase, state.waiting = self.phase, self.sides


class Deployed(Private, frozen=True, tag="deployed"):
    unit: str
    positions: dict[str, Point | None]  # of all that do not ride
    facing: float
    cover: int = 0

    def apply(self, state: State) -> None:
        change(state.units, self.unit, place=Place.TABLE)
        for key, at in self.positions.items():
            change(state.elements, key, at=at, facing=self.facing, cover=self.cover, carrier=None)

    def tell(self, names: Names) -> Line:
        return Line(
            f"{names[self.unit]} deploys{' behind sandbags' * bool(self.cover)}.", side=self.side
        )


class HeldBack(Private, frozen=True, tag="held_back"):
    unit: str

    def apply(self, state: State) -> None:
        change(state.units, self.unit, place=Place.HELD_BACK)

    def tell(self, names: Names) -> Line:
        return Line(f"{names[self.unit]} is held back from the battle.", side=self.side)


class Sighted(Public, frozen=True, tag="sighted"):
    side: str
    units: tuple[str, ...]

    def apply(self, state: State) -> None:
        for unit in self.units:
            change(state.units, unit, known=True)

    def tell(self, names: Names) -> Line:
        return Line(f"{names[self.side]} fields {listed(names, self.units)}.", side=self.side)


class TurnBegan(Public, frozen=True, tag="turn_began"):
    turn: int

    def apply(self, state: State) -> None:
        state.turn, state.orders, state.paces, state.efforts = self.turn, {}, {}, {}

    def tell(self, names: Names) -> Line:
        return Line(f"Turn {self.turn}", Tone.TURN)


class ReservesRolled(Private, frozen=True, tag="reserves_rolled"):
    milestone = "reinforcement roll"
    roll: Roll | None
    bonus: int
    needs: int
    arrivals: tuple[str, ...] = ()

    def apply(self, state: State) -> None:
        for unit in self.arrivals:
            change(state.units, unit, place=Place.WAITING)

    def tell(self, names: Names) -> Line:
        text = f"The reserves of {names[self.side]} {'arrive' if self.arrivals else 'are delayed'}."
        if self.roll is None:
            return Line(text, Tone.OFF_TABLE, self.side)
        dice = (ShownDice("Reserves", (self.roll,)),)
        reasons = (f"The roll {self.bonus:+} needs {self.needs}",)
        return Line(text, Tone.OFF_TABLE, self.side, "CA-14", dice, reasons=reasons)


class OrdersPlaced(BaseSevenEvent, frozen=True, tag="orders_placed"):
    side: str
    orders: dict[str, Order]

    def apply(self, state: State) -> None:
        state.orders.update(self.orders)

    def shown_to(self, viewer: Viewer) -> Self:
        return self if self.side in viewer else replace(self, orders={})

    def tell(self, names: Names) -> Line:
        given = "; ".join(f"{names[unit]}, {order}" for unit, order in self.orders.items())
        text = f"{names[self.side]} has placed its orders{': ' * bool(given)}{given}."
        return Line(text, side=self.side, rule="B7-5")


class OrderChanged(Private, frozen=True, tag="order_changed"):
    unit: str
    order: Order

    def apply(self, state: State) -> None:
        state.orders[self.unit] = self.order

    def tell(self, names: Names) -> Line:
        text = f"The order of {names[self.unit]} becomes {self.order}."
        return Line(text, side=self.side, rule="B7-22")


class InitiativeRolled(Public, frozen=True, tag="initiative_rolled"):
    rolls: dict[str, tuple[Roll, ...]]
    order: tuple[str, ...]
    spare: bool = False

    def apply(self, state: State) -> None:
        state.phase, state.waiting = Phase.REVEALING, self.order
        state.spare = self.order if self.spare else ()

    def tell(self, names: Names) -> Line:
        dice = tuple(ShownDice(names[side], self.rolls[side]) for side in self.order)
        first = self.order[0]
        return Line(f"{names[first]} has the initiative.", Tone.HEADING, first, "B7-4", dice)


class Revealed(Public, frozen=True, tag="revealed"):
    side: str
    unit: str
    pace: Pace
    rolls: tuple[Roll, ...] = ()

    def apply(self, state: State) -> None:
        state.orders.pop(self.unit, None)
        state.paces[self.unit], state.activation = self.pace, Activation(self.unit)
        change(state.units, self.unit, exposed=self.pace.hurried)

    def tell(self, names: Names) -> Line:
        text = f"{names[self.unit]}: {self.pace.order}{', and Go, Go, Go' * self.pace.hurried}"
        dice = (ShownDice("Movement", self.rolls),) if self.rolls else ()
        return Line(text, Tone.HEADING, self.side, "B7-10" * bool(dice), dice)


class Discarded(Public, frozen=True, tag="discarded"):
    side: str
    unit: str

    def apply(self, state: State) -> None:
        del state.orders[self.unit]
        state.paces[self.unit] = Pace()

    def tell(self, names: Names) -> Line:
        return Line(f"{names[self.unit]} discards its order", Tone.HEADING, self.side, "B7-4")


class SpareSpent(Public, frozen=True, tag="spare_spent"):
    side: str

    def apply(self, state: State) -> None:
        state.spare = tuple(side for side in state.spare if side != self.side)


class Progressed(Public, frozen=True, tag="progressed"):
    """With no activation, the order has been carried out."""

    activation: Activation | None = None

    def apply(self, state: State) -> None:
        state.activation = self.activation


class ObjectiveTaken(Public, frozen=True, tag="objective_taken"):
    side: str
    unit: str
    name: str

    def apply(self, state: State) -> None:
        state.objectives = tuple(
            replace(each, holder=self.side, taken_by=(*each.taken_by, self.unit))
            if each.name == self.name
            else each
            for each in state.objectives
        )

    def tell(self, names: Names) -> Line:
        return Line(f"{names[self.unit]} takes {self.name}.", Tone.OUTCOME, self.side)


class Ruled(BaseSevenEvent, frozen=True, tag="ruled"):
    """The umpire's correction. Each side is told of what it may know."""

    words: str
    only_for: str | None = None
    elements: tuple[Element, ...] = ()
    units: tuple[Formation, ...] = ()
    stores: dict[str, Stores] = {}
    objectives: tuple[Objective, ...] = ()

    def apply(self, state: State) -> None:
        state.elements.update((each.key, each) for each in self.elements)
        state.units.update((each.key, each) for each in self.units)
        state.stores.update(self.stores)
        state.objectives = self.objectives or state.objectives

    def shown_to(self, viewer: Viewer) -> Self | None:
        return type(self)(self.words) if self.only_for in (None, *viewer) else None

    def tell(self, names: Names) -> Line:
        return Line(self.words)


class BattleEnded(Public, frozen=True, tag="battle_ended"):
    ending: Ending

    def apply(self, state: State) -> None:
        state.ending = self.ending

    def tell(self, names: Names) -> Line:
        winner = self.ending.winner
        result = f"{names[winner]} wins." if winner else "The battle is drawn."
        return Line(f"{result} {self.ending.reason}", Tone.OUTCOME, winner)
