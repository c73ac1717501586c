"""A state with its table, to look at or to play on."""

from copy import copy

from rules.base_seven.events import manoeuvre
from rules.base_seven.events.base import BaseSevenEvent
from rules.base_seven.events.combat import Owed, Struck
from rules.base_seven.state import Activation, Formation, Hits, Melee, Order, Pace, State
from rules.base_seven.table.declared import DeclaredTable
from rules.base_seven.table.mapped import MappedTable
from rules.base_seven.table.protocol import Table
from rules.engine.battlefield import Edge
from rules.engine.decisions import Answers, Refused
from rules.engine.dice import Dice, Die, Roll
from rules.engine.setup import TableKind

_UPHEAVALS = (manoeuvre.Moved, manoeuvre.Departed, Struck)


class Scene:
    def __init__(self, state: State, answers: Answers | None = None) -> None:
        self.state = state
        self.field = state.scenario.battlefield
        self.map = MappedTable(state) if state.table is TableKind.MAPPED else None
        self.table: Table = self.map or DeclaredTable(state, answers)

    @property
    def activation(self) -> Activation:
        assert self.state.activation
        return self.state.activation

    @property
    def pace(self) -> Pace:
        return self.state.paces[self.activation.unit]

    @property
    def engaged(self) -> bool:
        return self.pace.order is Order.ENGAGE

    def home(self, side: str) -> Edge:
        return self.state.sides[side].role.baseline

    def enemy(self, key: str) -> Formation:
        """Of the formation that is acting. One that is hidden is refused like one that is not."""
        state = self.state
        unit = state.units.get(key)
        if unit is None or not unit.known or unit not in state.enemies(state.acting.side):
            raise Refused("no_target", "B7-14", "Choose an enemy formation that is on the table.")
        return unit


class Play(Scene):
    """It works on a copy, so that a refusal or a question leaves the battle as it was."""

    def __init__(self, state: State, answers: Answers | None, dice: Dice) -> None:
        state = copy(state)
        for name in ("units", "elements", "stores", "orders", "paces", "efforts"):
            setattr(state, name, getattr(state, name).copy())
        super().__init__(state, answers)
        self.dice = dice
        self.events: list[BaseSevenEvent] = []

    def emit(self, event: BaseSevenEvent) -> None:
        event.apply(self.state)
        self.events.append(event)
        if self.map and isinstance(event, _UPHEAVALS):
            self.map.forget()

    def d10(self, actor: str, purpose: str) -> Roll:
        return self.dice.roll(Die.D10, actor, purpose)

    def owe(self, hits: tuple[Hits, ...], melee: Melee | None, checks: tuple[str, ...]) -> None:
        self.emit(Owed(hits, melee, checks))
