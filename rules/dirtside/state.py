"""A battle's state. A side's view has the same shape, less what that side may not know."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any, get_origin

from msgspec import Struct, structs

from rules.dirtside.equipment import Munition
from rules.dirtside.options import HouseRules
from rules.dirtside.pieces import (
    FIELDED,
    Element,
    HiddenMarker,
    Objective,
    Unit,
    UnitSecrets,
    Works,
)
from rules.dirtside.procedures import Activation, AnyProcedure, Mission, Zone
from rules.dirtside.scars import Cloud, Dropship, Hazard, Scars
from rules.engine.setup import Role, Scenario, TableKind

_CARRIER = attrgetter("carrier")


class Side(Struct, frozen=True, omit_defaults=True):
    key: str
    name: str
    role: Role
    stopped: bool = False  # it activates nothing more this turn
    command_lost_in: int | None = None
    impact: Zone | None = None  # its impact markers


class Ending(Struct, frozen=True):
    winner: str | None
    holds_field: str | None
    reason: str


class State(Struct, kw_only=True):
    scenario: Scenario
    house_rules: HouseRules
    table: TableKind
    sides: dict[str, Side]
    units: dict[str, Unit]
    elements: dict[str, Element]
    turn: int = 0
    next_side: str | None = None
    objectives: tuple[Objective, ...] = ()
    markers: dict[str, HiddenMarker] = {}
    works: tuple[Works, ...] = ()
    scars: Scars = Scars()
    downwind: float = 0
    clouds: tuple[Cloud, ...] = ()
    hazards: dict[str, Hazard] = {}
    dropships: dict[str, Dropship] = {}
    numbered: dict[str, int] = {}  # how many fires, minefields and dropships have been named
    terror_used: tuple[Munition, ...] = ()
    ending: Ending | None = None

    # Each of these is known only to the side that it belongs to.
    secrets: dict[str, UnitSecrets] = {}
    missions: dict[str, Mission] = {}  # called and not yet fired, by side
    activations: dict[str, Activation] = {}
    ammunition_used: frozenset[str] = frozenset()  # by these elements
    stack: list[AnyProcedure] = []

    def fork(self) -> "State":
        """A copy to work on. What the containers hold is frozen, so it can be shared."""
        return structs.replace(self, **{name: getattr(self, name).copy() for name in _CONTAINERS})

    def enemy_of(self, side: str) -> str:
        first, second = self.sides
        return second if side == first else first

    def members(self, unit: str) -> list[Element]:
        """The unit's elements that are still in the battle."""
        elements = self.elements
        return [each for key in self.units[unit].elements if (each := elements[key]).present]

    def exposed(self, unit: str) -> list[Element]:
        return [element for element in self.members(unit) if element.exposed]

    def mobile(self, unit: str) -> list[Element]:
        return [element for element in self.members(unit) if element.mobile]

    def passengers(self, carrier: str) -> list[Element]:
        return [each for each in self.carried() if each.carrier == carrier and each.present]

    def carried(self) -> Iterator[Element]:
        return filter(_CARRIER, self.elements.values())

    def fielded(self, side: str) -> list[Unit]:
        """The side's units that can take part, and have elements left."""
        return [
            unit
            for unit in self.units.values()
            if unit.side == side and unit.place in FIELDED and self.survives(unit)
        ]

    def survives(self, unit: Unit) -> bool:
        for key in unit.elements:  # noqa: SIM110 (asked of every unit, in every activation)
            if self.elements[key].present:
                return True
        return False

    def in_view(self, side: str | None = None) -> list[Element]:
        """The elements, of one side or both, that everyone can see standing on the table."""
        return [
            element
            for element in self.elements.values()
            if (element.side == side or side is None)
            and element.exposed
            and self.units[element.unit].known
        ]

    def leader(self, unit: str) -> str | None:
        return next((key for key in self.secrets[unit].leaders if self.elements[key].present), None)

    def spend_markers(self, unit: str, munition: str, count: int) -> None:
        secrets = self.secrets[unit]
        held, ready = (
            {kind: markers - count * (kind == munition) for kind, markers in stock.items()}
            for stock in (secrets.munitions, secrets.ready)
        )
        self.amend_secrets(unit, munitions=held, ready=ready)

    def amend_element(self, key: str, /, **changes: Any) -> None:
        self.elements[key] = structs.replace(self.elements[key], **changes)

    def amend_unit(self, key: str, /, **changes: Any) -> None:
        self.units[key] = structs.replace(self.units[key], **changes)

    def amend_secrets(self, unit: str, /, **changes: Any) -> None:
        self.secrets[unit] = structs.replace(self.secrets[unit], **changes)

    def amend_side(self, key: str, /, **changes: Any) -> None:
        self.sides[key] = structs.replace(self.sides[key], **changes)

    def amend_objective(self, index: int, /, **changes: Any) -> None:
        amended = structs.replace(self.objectives[index], **changes)
        self.objectives = (*self.objectives[:index], amended, *self.objectives[index + 1 :])


_CONTAINERS = [each.name for each in structs.fields(State) if get_origin(each.type) in (dict, list)]
