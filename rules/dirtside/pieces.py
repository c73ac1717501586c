"""Elements and units as they stand in a battle.

Once a unit is known, all of this is on the table for anyone to see. Its secrets are kept apart.
"""

from enum import StrEnum

from msgspec import Struct

from rules.dirtside.design.spec import Design, Team, Vehicle
from rules.dirtside.equipment import Mobility, Speciality
from rules.dirtside.mobility import base_movement
from rules.engine.caching import cached
from rules.engine.geometry import Point
from rules.engine.report import Fate
from rules.engine.troops import Confidence, Quality


class Mode(StrEnum):
    GROUNDED = "grounded"
    LOW = "low"
    HIGH = "high"


# All that a line of sight depends on: where it is, how high, and whether it has popped up.
Viewpoint = tuple[Point | None, Mode, bool]


class Posture(StrEnum):
    NONE = "in the open"
    HULL_DOWN = "hull down"
    TURRET_DOWN = "turret down"


class Element(Struct, frozen=True, omit_defaults=True, dict=True, cache_hash=True):
    key: str
    name: str
    unit: str
    side: str
    design: Design
    points: int
    command: bool = False  # the force's command element

    placed: bool = False  # on the table, perhaps as a passenger or a wreck
    at: Point | None = None  # none for a passenger, and on a declared table
    facing: float = 0
    moves: int = 0
    carrier: str | None = None
    departed: bool = False
    mode: Mode = Mode.GROUNDED
    popped_up: bool = False
    posture: Posture = Posture.NONE
    dug_in: bool = False
    wading: bool = False
    entered_wood_at: Point | None = None
    sensors: bool = False
    half_move_owed: bool = False  # it loaded or unloaded in another unit's activation
    action_owed: bool = False  # it passed ammunition in another unit's activation
    smoke: int = 0  # its dischargers' cloud lasts until so many of its activations have ended
    bridge_laid: bool = False
    loads_used: int = 0  # of its cargo or its ordnance
    rockets_fired: int = 0  # Panzerfausts, or salvos of unguided rockets
    rockets_fired_in: int = 0  # the turn of the last
    height: int = 0  # of an aircraft of WWII in flight
    bombs_dropped: int = 0
    line_laid: int = 0  # inches of phone line, out from its baseline
    escorted: bool = False
    got_through: bool = False  # it left by the edge that it was to be escorted to

    wounded: tuple[str, ...] = ()  # a casevac's load
    back_after: int | None = None  # the turn that a casevac spends off the table
    back_at: Point | None = None

    fate: Fate = Fate.SURVIVED
    killed_by: str | None = None
    casualty: bool = False  # damaged or destroyed in this battle
    collected: bool = False  # a casevac has picked up its wounded
    evacuated: bool = False
    damaged: bool = False
    immobilised: bool = False
    systems_down: bool = False
    modules_damaged: tuple[int, ...] = ()
    modules_lost: tuple[int, ...] = ()

    @cached
    def team(self) -> Team | None:
        return self.design if isinstance(self.design, Team) else None

    @cached
    def vehicle(self) -> Vehicle | None:
        return self.design if isinstance(self.design, Vehicle) else None

    @cached
    def present(self) -> bool:
        return self.fate is Fate.SURVIVED and not self.departed

    @cached
    def exposed(self) -> bool:
        """Standing on the table in its own right."""
        return self.placed and self.carrier is None and self.fate is Fate.SURVIVED

    @cached
    def airborne(self) -> bool:
        return self.mode is not Mode.GROUNDED

    @cached
    def viewpoint(self) -> Viewpoint:
        return self.at, self.mode, self.popped_up

    @cached
    def mobility(self) -> Mobility | None:
        return self.design.mobility if isinstance(self.design, Vehicle) else None

    @cached
    def fortification(self) -> bool:
        vehicle = self.vehicle
        return vehicle is not None and vehicle.mobility is Mobility.STATIC and not vehicle.towed

    @cached
    def unmissable(self) -> bool:
        return self.fortification or bool(self.vehicle and self.vehicle.modules)

    @cached
    def engineer(self) -> bool:
        design = self.design
        if isinstance(design, Team):
            return design.speciality is Speciality.ENGINEER
        return design.engineering

    @cached
    def medical(self) -> bool:
        return self.vehicle is not None and (self.vehicle.ambulance or self.vehicle.medical_post)

    @cached
    def movement(self) -> float:
        """Its movement factor as its damage leaves it."""
        lost, hurt = self._treads(self.modules_lost), self._treads(self.modules_damaged)
        if self.immobilised or lost > 1:
            return 0
        return base_movement(self.design) / (2 if self.damaged or lost or hurt else 1)

    @cached
    def mobile(self) -> bool:
        return self.exposed and self.movement > 0

    def reloading(self, turn: int) -> bool:
        """A rack of unguided rockets fires every other turn."""
        return self.rockets_fired > 0 and turn <= self.rockets_fired_in + 1

    def _treads(self, modules: tuple[int, ...]) -> int:
        if not modules or not isinstance(self.design, Vehicle):
            return 0
        return sum(self.design.modules[index].tread for index in modules)


class Place(StrEnum):
    WAITING = "waiting to deploy"
    TABLE = "on the table"
    OFF_TABLE = "off table"
    ORBIT = "in orbit"
    AIRFIELD = "on call"
    ALOFT = "waiting to land"
    ABOARD = "aboard a dropship"
    RESERVE = "in reserve"
    HELD_BACK = "held back"


# Where a unit can be activated.
FIELDED = (Place.TABLE, Place.OFF_TABLE, Place.ORBIT, Place.AIRFIELD)


class Unit(Struct, frozen=True, omit_defaults=True):
    key: str
    name: str
    side: str
    elements: tuple[str, ...]  # the fallen too
    quality: Quality
    leadership: int
    confidence: Confidence
    place: Place
    fearless: bool = False  # it has no confidence: a cybertank, aircraft or casevac
    noncombatant: bool = False  # casevacs and aid posts, which move when the turn ends
    can_panic: bool = False
    detached_from: str | None = None
    known: bool = False  # the enemy has seen it

    activated: bool = False
    under_fire: bool = False
    panicked: bool = False
    evading: bool = False
    frenzied: bool = False
    kept_low: bool = False  # VTOLs that air defence has driven down
    scattered: bool = False  # dropped, and not yet closed up
    dropship: str | None = None
    advanced: bool = False  # when it was last activated
    followed_through: bool = False  # this turn
    attacked_by: dict[str, int] = {}  # the last turn in which each enemy unit attacked it

    fired_mission_in: int = 0  # the turn
    missions_from_spot: int = 0

    flew_in: int = 0  # the last turn in which aircraft of WWII flew
    back_in: int = 0  # the turn in which they can be over the table again

    last_aim: Point | None = None  # of guns that walk their fire in
    rounds_on_aim: int = 0
    has_routed: bool = False
    has_lost_leader: bool = False


class UnitSecrets(Struct, frozen=True, omit_defaults=True):
    side: str
    leaders: tuple[str, ...] = ()  # its elements, in the order in which they take command
    munitions: dict[str, int] = {}
    ready: dict[str, int] = {}  # those of them that are loaded
    out_of_ammunition: bool = False
    out_of_fuel: bool = False
    unprepared: bool = False  # it may not deploy dug in
    plotted: tuple[Point | None, ...] = ()  # where its fire was plotted before the battle
    marker: str | None = None  # the letter under which it hides


class Objective(Struct, frozen=True, omit_defaults=True):
    name: str
    at: Point | None  # none until it is placed
    value: int | None  # none in the view of a side that has not seen it
    known_to: tuple[str, ...] = ()
    drawn_by: str | None = None
    holder: str | None = None
    taken_by: tuple[str, ...] = ()  # every unit that has taken it


class HiddenMarker(Struct, frozen=True, omit_defaults=True):
    """A hidden unit or a dummy: the marker does not say which."""

    letter: str
    side: str
    at: Point | None
    shown: bool = False  # markers go down together, when their side has deployed


class Works(Struct, frozen=True):
    """A dug-in position. It outlasts the unit that it was dug for."""

    at: Point | None
    dug_for: str | None = None  # it is as secret as this unit
    radius: float = 1
    rubble: bool = False  # only infantry can use it
