"""All that a forecast's runs start from. It holds nothing that its asker does not know."""

import hashlib
from collections.abc import Iterable, Mapping
from enum import StrEnum
from statistics import mode

import msgspec
from msgspec.structs import replace

from rules.engine.doctrine import Doctrine
from rules.engine.events import Viewer
from rules.engine.picture import Picture, Symbol, UnitStatus
from rules.engine.setup import DesignSetup, Document, Posting, Setup, UnitSetup
from rules.engine.troops import Quality
from rules.engine.workshop import Kind, Workshop

MOST_POINTS = 30_000
MOST_SPREAD = 75
_MUNITIONS_SUPPOSED = 2  # kinds, since a ruleset lists the everyday ones first


class MakeUp(StrEnum):
    STOCK = "stock"  # the ruleset's stock units
    MIRROR = "mirror"  # units like the asker's own


class Assumption(Document, frozen=True, kw_only=True):
    """What is supposed of each side that is not known in full."""

    points: int  # with what has been seen
    spread: int = 20  # percent either way, from run to run
    quality: Quality | None = None  # none: mixed
    make_up: MakeUp = MakeUp.STOCK


class Premise(Document, frozen=True, kw_only=True):
    setup: Setup  # a side that is not `known` has only what has been seen of it
    known: tuple[str, ...]
    doctrines: dict[str, Doctrine] = {}
    assumption: Assumption | None = None  # none: every side is known
    types: tuple[Symbol, ...] = ()  # of enemy units that have been sighted, and no more
    position: bytes | None = None  # a snapshot to fight on from

    @property
    def digest(self) -> str:
        """It seeds the runs, so they owe nothing to a real battle's dice."""
        return hashlib.sha256(msgspec.json.encode(self, order="deterministic")).hexdigest()


def points_of(units: Iterable[UnitSetup], designs: Mapping[str, DesignSetup]) -> int:
    return sum(designs[element.design].points for unit in units for element in unit.elements)


def symbol_of(unit: UnitSetup, designs: Mapping[str, DesignSetup], workshop: Workshop) -> Symbol:
    """That of most of its elements, as a sighting gives it."""
    return mode(workshop.profile(designs[each.design].spec).symbol for each in unit.elements)


def attackers_on_foot(premise: Premise, workshop: Workshop) -> list[UnitSetup]:
    """The known units that must reach a defended position with no vehicle of their own."""
    setup = premise.setup
    defenders = {role.key for role in setup.scenario.roles if role.defends}
    kinds = {key: workshop.profile(design.spec).kind for key, design in setup.designs.items()}
    return [
        unit
        for side in setup.sides
        if defenders and side.key in premise.known and side.role not in defenders
        for unit in side.units
        if unit.posting is Posting.TABLE and {kinds[e.design] for e in unit.elements} == {Kind.TEAM}
    ]


def as_seen(setup: Setup, viewer: Viewer, picture: Picture, workshop: Workshop) -> Setup:
    """The viewer's sides in full, and of the others only what is in the viewer's picture."""
    statuses = {status.key: status for status in picture.units}
    pieces = {piece.key for piece in picture.pieces}

    def glimpse(unit: UnitSetup, status: UnitStatus) -> UnitSetup:
        elements = tuple(element for element in unit.elements if element.key in pieces)
        return UnitSetup(
            key=unit.key,
            name=unit.name,
            elements=elements,
            quality=status.quality,
            leadership=status.leadership,
            posting=Posting.TABLE if unit.posting is Posting.RESERVE else unit.posting,
            munitions=usual_load([setup.designs[each.design] for each in elements], workshop),
        )

    def seen(units: Iterable[UnitSetup]) -> tuple[UnitSetup, ...]:
        glimpses = (glimpse(unit, statuses[unit.key]) for unit in units if unit.key in statuses)
        return tuple(unit for unit in glimpses if unit.elements)

    sides = (
        s if s.key in viewer else replace(s, units=seen(s.units), allies=()) for s in setup.sides
    )
    return _with_only_its_designs(replace(setup, sides=tuple(sides)))


def usual_load(designs: Iterable[DesignSetup], workshop: Workshop) -> dict[str, int]:
    """What a unit whose stocks are secret is supposed to carry: its racks, full."""
    profiles = (workshop.profile(design.spec) for design in designs)
    gun = next((each for each in profiles if each.munitions and each.ready_markers), None)
    if gun is None:
        return {}
    kinds = gun.munitions[:_MUNITIONS_SUPPOSED]
    return {kind: len(range(n, gun.ready_markers, len(kinds))) for n, kind in enumerate(kinds)}


def _with_only_its_designs(setup: Setup) -> Setup:
    """They are numbered afresh, or the gaps would count the enemy's."""
    used = dict.fromkeys(element.design for unit in setup.units for element in unit.elements)
    keys = {old: f"d{number}" for number, old in enumerate(used, 1)}

    def rekeyed(unit: UnitSetup) -> UnitSetup:
        return replace(
            unit, elements=tuple(replace(e, design=keys[e.design]) for e in unit.elements)
        )

    return replace(
        setup,
        sides=tuple(replace(side, units=tuple(map(rekeyed, side.units))) for side in setup.sides),
        designs={new: setup.designs[old] for old, new in keys.items()},
    )
