"""The forces and the result, as one viewer may know them.

The set-up and the report are read only for the viewer's own sides. Everything about another side
comes from the viewer's picture.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from battles.models import Battle
from rules.engine.events import Viewer
from rules.engine.picture import Picture, Piece, Symbol
from rules.engine.report import ElementReport, Fate, UnitReport
from rules.engine.setup import ElementSetup, Posting, SideSetup, UnitSetup
from rules.engine.troops import Confidence, Quality


class KnownElement(Struct, frozen=True):
    key: str
    name: str
    symbol: Symbol
    lost: bool
    condition: tuple[str, ...]  # in words: how it was lost, or its damage and markers
    design: str | None = None  # here and below, none means that the viewer may not know
    kills: int | None = None


class Ammunition(Struct, frozen=True):
    munition: str
    carried: int
    spent: int
    left: int


class KnownUnit(Struct, frozen=True):
    key: str
    name: str
    quality: Quality
    leadership: int
    confidence: Confidence
    notes: tuple[str, ...]
    elements: tuple[KnownElement, ...]
    ammunition: tuple[Ammunition, ...] | None = None

    @property
    def symbol(self) -> Symbol:
        return Counter(element.symbol for element in self.elements).most_common(1)[0][0]

    @property
    def lost(self) -> int:
        return sum(element.lost for element in self.elements)

    @property
    def kills(self) -> int:
        return sum(element.kills or 0 for element in self.elements)

    @property
    def designs(self) -> list[tuple[str, int]]:
        return list(Counter(e.design for e in self.elements if e.design).items())


class KnownSide(Struct, frozen=True):
    key: str
    name: str
    role: str
    colour: int
    complete: bool  # otherwise it may have units that the viewer has not seen
    units: tuple[KnownUnit, ...]

    @property
    def elements(self) -> int:
        return sum(len(unit.elements) for unit in self.units)

    @property
    def lost(self) -> int:
        return sum(unit.lost for unit in self.units)

    @property
    def standing(self) -> int:
        return self.elements - self.lost

    @property
    def markers_spent(self) -> int:
        return sum(held.spent for unit in self.units for held in unit.ammunition or ())


class Result(Struct, frozen=True):
    """The part of a report that is no secret."""

    winner: str | None
    holds_field: str | None
    turns: int
    reason: str


def result_of(battle: Battle) -> Result | None:
    report = battle.report
    if report is None:
        return None
    return Result(report.winner, report.holds_field, report.turns, report.reason)


def known_sides(battle: Battle, picture: Picture, viewer: Viewer) -> list[KnownSide]:
    setup, report = battle.setup, battle.report
    fared = {unit.key: unit for unit in report.units} if report else {}
    own = _OwnUnits(battle, picture, viewer)
    sides = []
    for side in setup.sides:
        if side.key in viewer and (report or not battle.sequence):
            units = tuple(own.unit(unit, fared.get(unit.key)) for unit in side.units)
        else:
            units = tuple(_seen_units(side, picture))
        role, colour = setup.scenario.role(side.role).name, battle.side_colours[side.key]
        sides.append(KnownSide(side.key, side.name, role, colour, side.key in viewer, units))
    return sides


def _seen_units(side: SideSetup, picture: Picture) -> Iterator[KnownUnit]:
    pieces: dict[str, list[Piece]] = defaultdict(list)
    for piece in picture.pieces:
        pieces[piece.unit].append(piece)
    for unit in picture.units:
        if unit.side == side.key and pieces[unit.key]:
            elements = tuple(
                KnownElement(piece.key, piece.name, piece.symbol, piece.fallen, piece.markers)
                for piece in pieces[unit.key]
            )
            traits = (unit.quality, unit.leadership, unit.confidence)
            yield KnownUnit(unit.key, unit.name, *traits, unit.markers, elements)


class _OwnUnits:
    """The viewer's units as the set-up gives them, and as the report leaves them."""

    def __init__(self, battle: Battle, picture: Picture, viewer: Viewer) -> None:
        self._designs = battle.setup.designs
        profile = battle.rules.workshop.profile
        self._symbols = {key: profile(design.spec).symbol for key, design in self._designs.items()}
        own = (unit for side in battle.setup.sides if side.key in viewer for unit in side.units)
        self._known = {piece.key for piece in picture.pieces}
        self._known.update(element.key for unit in own for element in unit.elements)

    def unit(self, unit: UnitSetup, fared: UnitReport | None) -> KnownUnit:
        fates = {element.key: element for element in fared.elements} if fared else {}
        spent = fared.munitions_spent if fared else {}
        now = fared or unit
        return KnownUnit(
            *(unit.key, unit.name, unit.quality, now.leadership, now.confidence),
            notes=_notes(unit, fared),
            elements=tuple(self._element(each, fates.get(each.key)) for each in unit.elements),
            ammunition=tuple(
                Ammunition(name, carried, spent.get(name, 0), carried - spent.get(name, 0))
                for name, carried in unit.munitions.items()
                if carried
            ),
        )

    def _element(self, element: ElementSetup, fared: ElementReport | None) -> KnownElement:
        fared = fared or ElementReport(key=element.key, damage=element.damage)
        lost = fared.fate is not Fate.SURVIVED
        fate = (fared.fate.value, *["evacuated"] * fared.evacuated)
        condition = fate if lost else fared.damage + ("stranded",) * fared.stranded
        return KnownElement(
            *(element.key, element.name, self._symbols[element.design], lost, condition),
            design=self._designs[element.design].name,
            kills=len(self._known.intersection(fared.kills)),
        )


def _notes(unit: UnitSetup, fared: UnitReport | None) -> tuple[str, ...]:
    notes = {
        "command unit": unit.command,
        "off table": unit.posting is Posting.OFF_TABLE,
        "in orbit": unit.posting is Posting.ORBIT,
        "in reserve": unit.posting is Posting.RESERVE and not fared,
        "out of ammunition": unit.out_of_ammunition,
        "out of fuel": unit.out_of_fuel,
        "took no part": fared and not fared.fought,
        "lost its leader": fared and fared.leader_lost,
        "routed, then rallied": fared and fared.routed and fared.confidence != Confidence.ROUTED,
        "used an ammunition load": fared and fared.used_ammunition,
    }
    return tuple(note for note, holds in notes.items() if holds)
