"""A scene of two elements, on a table whose answers are given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from msgspec import Struct, structs

from rules.dirtside.design.spec import Design
from rules.dirtside.game.play import Scene
from rules.dirtside.options import HouseRules
from rules.dirtside.pieces import Element, Place, Posture, Unit, UnitSecrets
from rules.dirtside.state import State
from rules.dirtside.table.protocol import Table
from rules.dirtside.weapons import Shelter
from rules.engine.setup import Scenario, TableKind
from rules.engine.troops import Confidence, Quality

FIRER, TARGET = "firer", "target"


class Situation(Struct, frozen=True):
    """How the target stands."""

    label: str
    shelter: Shelter = Shelter.OPEN
    posture: Posture = Posture.NONE
    dug_in: bool = False
    evading: bool = False


OPEN = Situation("in the open")
SOFT = Situation("in soft cover", Shelter.SOFT)
DUG_IN = Situation("dug in", dug_in=True)
OF_A_TEAM = (OPEN, SOFT, Situation("in a town", Shelter.URBAN), DUG_IN)
OF_A_VEHICLE = (
    OPEN,
    SOFT,
    Situation("evading", evading=True),
    Situation("hull down", posture=Posture.HULL_DOWN),
    DUG_IN,
    Situation("turret down", posture=Posture.TURRET_DOWN),
)


@dataclass(frozen=True)
class _GivenTable:
    """As much of a `Table` as one shot asks about."""

    inches: float
    cover: Shelter
    front: bool

    def band(self, firer: Element, target: Element, limits: Sequence[int]) -> int | None:
        return next((band for band, limit in enumerate(limits) if self.inches <= limit), None)

    def within(self, first: Element, second: Element, inches: float) -> bool:
        return self.inches <= inches

    def near(self, centre: Element, others: Sequence[Element], inches: float) -> list[Element]:
        return []

    def shelter(self, element: Element, firer: Element | None = None) -> Shelter:
        return self.cover

    def strikes_front(self, firer: Element, target: Element) -> bool:
        return self.front

    def sees(self, *_: object) -> bool:
        return True

    in_arc = across_crest = sees


class Butts(Struct, frozen=True):
    firer: Design
    target: Design
    front: bool = True
    moving: bool = False
    damaged: bool = False

    def scene(self, inches: float, situation: Situation) -> Scene:
        firer = Element(FIRER, "The firer", FIRER, FIRER, self.firer, 0, placed=True)
        target = Element(TARGET, "the target", TARGET, TARGET, self.target, 0, placed=True)
        state = State(
            scenario=Scenario(key="range", title="Firing range", roles=()),
            house_rules=HouseRules(),
            table=TableKind.DECLARED,
            sides={},
            units={FIRER: _unit(FIRER), TARGET: _unit(TARGET, evading=situation.evading)},
            elements={
                FIRER: structs.replace(firer, damaged=self.damaged),
                TARGET: structs.replace(target, posture=situation.posture, dug_in=situation.dug_in),
            },
            secrets={FIRER: UnitSecrets(FIRER)},
            stack=[],
        )
        scene = Scene(state)
        scene.table = cast("Table", _GivenTable(inches, situation.shelter, self.front))
        return scene


def _unit(key: str, *, evading: bool = False) -> Unit:
    mettle = Quality.REGULAR, 2, Confidence.CONFIDENT
    return Unit(key, key, key, (key,), *mettle, Place.TABLE, evading=evading)
