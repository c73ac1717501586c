"""Casualty evacuation."""

from rules.dirtside.events.base import UnitEvent, unit_name
from rules.dirtside.state import State
from rules.engine.events import Names
from rules.engine.geometry import Point
from rules.engine.picture import Line


class WoundedCollected(UnitEvent, frozen=True, tag="wounded_collected"):
    casevac: str
    from_unit: str
    casualties: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.amend_element(self.casevac, wounded=self.casualties)
        for key in self.casualties:
            state.amend_element(key, collected=True)

    def tell(self, names: Names) -> Line:
        text = f"{names[self.casevac]} collects the wounded of {unit_name(names, self.from_unit)}."
        return Line(text, side=self.side, rule="DS-11.22")


class WoundedDelivered(UnitEvent, frozen=True, tag="wounded_delivered"):
    casevac: str
    back_after: int | None = None  # the turn that it spends off the table
    back_at: Point | None = None

    def apply(self, state: State) -> None:
        for key in state.elements[self.casevac].wounded:
            state.amend_element(key, evacuated=state.elements[key].team is not None)
        state.amend_element(
            self.casevac, wounded=(), back_after=self.back_after, back_at=self.back_at
        )

    def tell(self, names: Names) -> Line:
        where = "to the aid post" if self.back_after is None else "to the rear"
        text = f"{names[self.casevac]} takes its wounded {where}."
        return Line(text, side=self.side, rule="DS-11.22")


class CasevacReturned(UnitEvent, frozen=True, tag="casevac_returned"):
    casevac: str

    def apply(self, state: State) -> None:
        at = state.elements[self.casevac].back_at
        state.amend_element(
            self.casevac, departed=False, placed=True, at=at, back_after=None, back_at=None
        )

    def tell(self, names: Names) -> Line:
        text = f"{names[self.casevac]} is back at the baseline."
        return Line(text, side=self.side, rule="DS-11.22")
