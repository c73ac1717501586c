"""The set-up: everything that a battle starts from, frozen when the battle is made.

Keys are short stable strings, unique across the whole set-up. They seed the dice, so they must
not be database ids. A set-up holds every side's secrets: show only a battle's views.
"""

from collections import Counter
from collections.abc import Collection
from enum import StrEnum
from typing import Any

from msgspec import Struct

from rules.engine.battlefield import Battlefield, Edge
from rules.engine.geometry import Point
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence, Quality

SETUP_FORMAT = 1


class Document(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Plain data that is stored as JSON."""


class DesignSetup(Document, frozen=True, kw_only=True):
    name: str
    points: int
    spec: dict[str, Any]  # only the ruleset understands it


class ElementSetup(Document, frozen=True, kw_only=True):
    key: str
    name: str
    design: str  # a key of Setup.designs
    damage: tuple[str, ...] = ()  # lasting damage in the ruleset's words, fit to show to people
    carrier: str | None = None  # the element it rides in; with none, teams fill free places


class Posting(StrEnum):
    TABLE = "table"
    OFF_TABLE = "off table"
    ORBIT = "in orbit"
    RESERVE = "reserve"


class UnitSetup(Document, frozen=True, kw_only=True):
    key: str
    name: str
    elements: tuple[ElementSetup, ...]
    quality: Quality = Quality.REGULAR
    leadership: int = 2
    confidence: Confidence = Confidence.CONFIDENT
    command: bool = False
    posting: Posting = Posting.TABLE
    munitions: dict[str, int] = {}  # markers by type; one marker is a round for every gun
    out_of_ammunition: bool = False
    out_of_fuel: bool = False
    unprepared: bool = False  # a defender's unit that has had no time to dig in
    escorted: bool = False  # what a role with an Escort must get off the table


class Ally(Document, frozen=True, kw_only=True):
    """One of several factions that fight as one side."""

    key: str  # its faction's, which the side may share
    name: str
    units: tuple[str, ...]


class SideSetup(Document, frozen=True, kw_only=True):
    key: str
    name: str
    role: str  # the key of one of the scenario's roles
    units: tuple[UnitSetup, ...]
    allies: tuple[Ally, ...] = ()  # the strongest first; none if the side is one faction


class Reinforcements(Document, frozen=True, kw_only=True):
    """From `from_turn`, a reserve arrives when a D6 plus the turns elapsed reaches `needs`."""

    from_turn: int = 2
    needs: int = 6  # 0: no roll
    edge: Edge | None = None  # where they enter; with none, the baseline
    delayed_by: str | None = None  # an objective: 2 off the roll while the enemy holds it


class Escort(Document, frozen=True, kw_only=True):
    """The battle turns on the share of the escorted elements that leave by `edge`.

    With no unit marked as escorted, the whole force counts.
    """

    edge: Edge
    wins: float = 0.5
    draws: float = 0.5
    capturable: bool = False  # one that is caught without an escort surrenders


class Role(Document, frozen=True, kw_only=True):
    key: str
    name: str
    baseline: Edge
    defends: bool = False  # deploys first and deep, holds the objectives, may hide and dig in
    must_withdraw: bool = False  # a raider: half its units must get home, or it loses
    objectives: int = 0  # markers that it draws and places itself, beside the scenario's own
    reinforcements: Reinforcements = Reinforcements()
    depth: float | None = None  # how far in from its baseline it deploys, if not as the rules say
    minefields: int = 0  # laid by a defender before the battle
    jumping_minefields: int = 0
    escort: Escort | None = None
    frenzy: bool = False  # aliens, who go berserk


class Wildlife(Document, frozen=True, kw_only=True):
    name: str
    at: Point
    roams: bool = False  # a beast; otherwise a patch of dangerous plants


class ObjectiveSetup(Document, frozen=True, kw_only=True):
    name: str
    at: Point
    value: int | None = None  # none: drawn in secret when the battle opens


class Scenario(Document, frozen=True, kw_only=True):
    """The public terms of a battle."""

    key: str
    title: str
    briefing: str = ""
    battlefield: Battlefield = Battlefield()
    roles: tuple[Role, ...]
    objectives: tuple[ObjectiveSetup, ...] = ()
    wildlife: tuple[Wildlife, ...] = ()
    turn_limit: int = 12
    to_the_last_turn: bool = False  # nobody may declare the end before it

    def role(self, key: str) -> Role:
        return next(role for role in self.roles if role.key == key)


class TableKind(StrEnum):
    MAPPED = "mapped"  # the engine measures
    DECLARED = "declared"  # the players measure, on a real table


class Setup(Document, frozen=True, kw_only=True):
    format: int = SETUP_FORMAT
    ruleset: str
    scenario: Scenario
    sides: tuple[SideSetup, ...]
    designs: dict[str, DesignSetup]
    options: dict[str, Any] = {}  # house rules, typed by the ruleset
    table: TableKind = TableKind.MAPPED

    @property
    def units(self) -> tuple[UnitSetup, ...]:
        return tuple(unit for side in self.sides for unit in side.units)

    @property
    def allies(self) -> dict[str, Ally]:
        return {ally.key: ally for side in self.sides for ally in side.allies}

    def units_of(self, allies: Collection[str]) -> set[str]:
        return {unit for key, ally in self.allies.items() if key in allies for unit in ally.units}

    def names(self) -> dict[str, str]:
        """What people call each side, unit and element."""
        names = {side.key: side.name for side in self.sides}
        for unit in self.units:
            names[unit.key] = unit.name
            names.update((element.key, element.name) for element in unit.elements)
        return names


class SetupError(ValueError):
    """A set-up that cannot be fought. The message names the cause and the place."""


def check_setup(setup: Setup) -> None:
    """The checks that hold for every ruleset."""
    if setup.format > SETUP_FORMAT:
        raise SetupError("This set-up was written by a newer Warroom.")
    roles = {role.key for role in setup.scenario.roles}
    for side in setup.sides:
        if side.role not in roles:
            raise SetupError(f'{side.name} plays "{side.role}", a role that the scenario lacks.')
        if not side.units:
            raise SetupError(f"{side.name} has no units.")
    for unit in setup.units:
        _check_unit(setup, unit)
    keys = Counter(side.key for side in setup.sides)
    keys.update(key for unit in setup.units for key in (unit.key, *(e.key for e in unit.elements)))
    for key, count in keys.items():
        if count > 1:
            raise SetupError(f'The key "{key}" is used twice.')


def _check_unit(setup: Setup, unit: UnitSetup) -> None:
    if not unit.elements:
        raise SetupError(f"{unit.name} has no elements.")
    if not BEST_LEADERSHIP <= unit.leadership <= WORST_LEADERSHIP:
        raise SetupError(f"{unit.name} has leadership {unit.leadership}; use 1, 2 or 3.")
    if any(count < 0 for count in unit.munitions.values()):
        raise SetupError(f"{unit.name} has a negative number of ammunition markers.")
    for element in unit.elements:
        if element.design not in setup.designs:
            raise SetupError(f'{element.name} is built to "{element.design}", which is missing.')
