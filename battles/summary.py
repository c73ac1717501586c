"""The forces and the result, as one viewer may know them.

While a battle lasts, all that is said of another side comes from the viewer's picture. Afterwards
the report tells how those of its elements fared that came into view.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Self

from msgspec import Struct, structs

from battles.models import Battle
from rules.engine.events import Viewer
from rules.engine.picture import Marker, MarkerKind, Picture, Piece, Symbol
from rules.engine.report import ElementReport, Fate, Report, UnitReport
from rules.engine.setup import ElementSetup, Posting, Setup, SideSetup, UnitSetup
from rules.engine.troops import Confidence, Quality

_PUBLIC_NOTES = ("off table", "in orbit", "routed, then rallied")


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


class KnownObjective(Struct, frozen=True):
    label: str
    value: int | None
    side: str | None


class Result(Struct, frozen=True):
    """The part of a report that is no secret."""

    winner: str | None
    holds_field: str | None
    turns: int
    reason: str
    left_early: tuple[str, ...] = ()  # the names of the allies that did

    @classmethod
    def of(cls, setup: Setup, report: Report) -> Self:
        left = tuple(setup.allies[key].name for key in report.left_early)
        return cls(report.winner, report.holds_field, report.turns, report.reason, left)


def result_of(battle: Battle) -> Result | None:
    report = battle.report
    return Result.of(battle.setup, report) if report else None


def is_typed(battle: Battle) -> bool:
    """Its report was written by people, so the engine's picture does not show how it ended."""
    return bool(battle.report_json) and not battle.digest


def as_reported(battle: Battle, picture: Picture) -> Picture:
    """The picture, with the objectives in the hands that a typed report leaves them in."""
    if not (is_typed(battle) and (report := battle.report)):
        return picture
    ended = {each.name: each for each in report.objectives}

    def marker(was: Marker) -> Marker:
        now = ended.get(was.label) if was.kind is MarkerKind.OBJECTIVE else None
        return structs.replace(was, side=now.holder, value=now.value or None) if now else was

    return structs.replace(picture, markers=tuple(map(marker, picture.markers)))


def known_objectives(battle: Battle, picture: Picture) -> list[KnownObjective]:
    if is_typed(battle) and (report := battle.report):
        return [KnownObjective(o.name, o.value or None, o.holder) for o in report.objectives]
    markers = (marker for marker in picture.markers if marker.kind is MarkerKind.OBJECTIVE)
    return [KnownObjective(marker.label, marker.value, marker.side) for marker in markers]


def known_sides(battle: Battle, picture: Picture, viewer: Viewer) -> list[KnownSide]:
    setup, report = battle.setup, battle.report
    fared = {unit.key: unit for unit in report.units} if report else {}
    roll = _Roll(battle, picture, viewer, fared)
    sides = []
    for side in setup.sides:
        if side.key in viewer and (report or not battle.sequence):
            units = tuple(roll.own_unit(unit, fared.get(unit.key)) for unit in side.units)
        elif report:
            enemies = (roll.enemy_unit(unit, fared[unit.key]) for unit in side.units)
            units = tuple(unit for unit in enemies if unit.elements)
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


class _Roll:
    """Units as the set-up gives them, and as the report leaves them."""

    def __init__(
        self, battle: Battle, picture: Picture, viewer: Viewer, fared: dict[str, UnitReport]
    ) -> None:
        self._is_typed = is_typed(battle)
        self._designs = battle.setup.designs
        profile = battle.rules.workshop.profile
        self._symbols = {key: profile(design.spec).symbol for key, design in self._designs.items()}
        own = (unit for side in battle.setup.sides if side.key in viewer for unit in side.units)
        self._known = {piece.key for piece in picture.pieces}
        self._known.update(element.key for unit in own for element in unit.elements)
        self._known.update(e.key for unit in fared.values() if unit.seen for e in unit.elements)

    def enemy_unit(self, unit: UnitSetup, fared: UnitReport) -> KnownUnit:
        """At a real table, only its own side records what became of its leader."""
        whole = self.own_unit(unit, fared)
        seen = (element for element in whole.elements if element.key in self._known)
        return structs.replace(
            whole,
            leadership=unit.leadership if self._is_typed else fared.leadership,
            notes=tuple(note for note in whole.notes if note in _PUBLIC_NOTES),
            elements=tuple(structs.replace(each, design=None, kills=None) for each in seen),
            ammunition=None,
        )

    def own_unit(self, unit: UnitSetup, fared: UnitReport | None) -> KnownUnit:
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
