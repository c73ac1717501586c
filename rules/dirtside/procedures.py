"""Procedures in progress. They wait on the state's stack as plain data, the latest on top."""

from enum import StrEnum
from typing import ClassVar

from msgspec import Struct

from rules.dirtside.equipment import Munition
from rules.dirtside.orders import Bombs, Sheaf, Stick
from rules.dirtside.weapons import Band
from rules.engine.dice import Die
from rules.engine.geometry import Point
from rules.engine.troops import Confidence


class Plain(Struct, frozen=True, omit_defaults=True):
    pass


class Effort(Plain, frozen=True):
    """What one element has done in this activation."""

    spent: float = 0  # movement factors
    moved: bool = False
    acted: bool = False
    halted: bool = False  # it may move no further
    steady: bool = False  # it fired at the full die, so may move only half
    steady_share: float = 0.5  # or less than half, with the sights of an earlier age
    travelled: bool = False  # it used travel mode or waded, so may take no action


class Nerve(StrEnum):
    UNTESTED = "untested"
    WILLING = "willing"
    WILL_NOT_ADVANCE = "will not advance"
    WILL_NOT_MOVE = "will not move"


class Activation(Plain, frozen=True):
    unit: str
    side: str
    efforts: dict[str, Effort] = {}
    under_fire: bool = False  # when it began
    was_advancing: bool = False
    nerve: Nerve = Nerve.UNTESTED
    in_formation: bool | None = None  # when it first came to move
    fired: bool = False
    no_actions: bool = False  # after a failed assault
    repulsed: bool = False  # it fell back from its assault, so ends Under Fire
    unwatched: bool = False  # the enemy has let the present move pass
    sprayed: tuple[str, ...] = ()  # teams that an APFC has fired on
    endangered: tuple[str, ...] = ()  # elements that mines or plants have attacked
    engaged_by: tuple[str, ...] = ()  # air defence weapons that have had their chance
    aborted: tuple[str, ...] = ()  # craft that air defence has driven off
    faced_flak: bool = False  # it has taken its reaction test
    frenzied: bool = False  # when it began
    toward: Point | None = None  # the objective of a follow-through

    def effort(self, element: str) -> Effort:
        return self.efforts.get(element, NO_EFFORT)


NO_EFFORT = Effort()


class Waypoint(Plain, frozen=True, array_like=True):
    inch: int  # the step of the move in which it is reached
    at: Point | None
    facing: float
    spent: float


class Track(Plain, frozen=True):
    """A legal route, priced."""

    element: str
    waypoints: tuple[Waypoint, ...]
    leaves: bool = False
    wades: bool = False
    ends_wading: bool = False
    enters_wood_at: Point | None = None
    inches: float = 0


class Attack(Plain, frozen=True):
    """A declared shot, with its dice settled. Each missile of a salvo is an attack."""

    firer: str
    weapon: str
    target: str
    die: Die | None = None  # none: it needs no roll to hit
    opposing: tuple[Die, ...] = ()
    band: Band = Band.CLOSE  # as it counts for colours
    true_band: Band = Band.CLOSE
    module: int | None = None
    reasons: tuple[str, ...] = ()
    aerial: bool = False  # by an aircraft of WWII, at another craft in flight
    bonus: int = 0  # on the firer's score

    @property
    def at_aircraft(self) -> bool:
        """Air combat; or the anti-aircraft fire of WWII, which alone rolls unopposed."""
        return self.aerial or (self.die is not None and not self.opposing)


class Volley(Plain, frozen=True):
    unit: str
    attacks: tuple[Attack, ...]
    intercepted: tuple[int, ...] = ()


class Zone(Plain, frozen=True):
    """A beaten zone: all within `radius` of a line through `at`."""

    at: Point | None
    axis: float = 0
    length: float = 0
    radius: float = 2


class Laying(Plain, frozen=True):
    """How well guns of WWII or Korea are laid."""

    needs: int  # or less, to land on the aim
    scatter: Die
    corrections: int
    reasons: tuple[str, ...]


class Mission(Plain, frozen=True):
    battery: str
    munition: Munition | None
    sheaf: Sheaf
    zone: Zone
    call_die: Die | None = None  # a cancellation rolls it again
    against: str | None = None  # the battery that a counter-battery mission is aimed at
    contact: int = 0  # a caller of WWII or Korea gets through on this or less
    laying: Laying | None = None


class Procedure(Plain, frozen=True, tag_field="procedure"):
    pass


class Waiting(Procedure, frozen=True):
    """A procedure that needs a decision. Its tag is the decision's kind."""

    staff: ClassVar[bool] = False
    prompt: ClassVar[str]
    side: str


class Opening(Waiting, frozen=True, tag="opening"):
    staff = True
    prompt = "Draw the objective markers"


class Placing(Waiting, frozen=True, tag="objectives"):
    prompt = "Place an objective marker"


class Deploying(Waiting, frozen=True, tag="deployment"):
    prompt = "Deploy your units"


class Arriving(Waiting, frozen=True, tag="reinforcement roll"):
    staff = True
    prompt = "Roll for reinforcements"


class Turns(Procedure, frozen=True, tag="turns"):
    """The bottom of the stack: it starts each turn and hands out its activations."""


class TurnStart(Procedure, frozen=True, tag="turn start"):
    pass


class Initiative(Waiting, frozen=True, tag="initiative"):
    prompt = "Choose who activates first"


class Choosing(Waiting, frozen=True, tag="activation"):
    prompt = "Choose a unit to activate"


class Acting(Waiting, frozen=True, tag="orders"):
    prompt = "Give the unit its orders"
    unit: str


class Closing(Procedure, frozen=True, tag="closing"):
    unit: str


class Moving(Procedure, frozen=True, tag="moving"):
    """Elements move together, an inch at a time. The tracks hold what is still to come."""

    unit: str
    tracks: tuple[Track, ...]
    forced: bool = False
    charging: bool = False
    confidence: Confidence | None = None  # the unit's, when it last set off
    high: bool = False  # its route was priced for flying high
    passed: dict[str, tuple[Point, ...]] = {}  # the last stretch, whose effects are still due


class Opportunity(Waiting, frozen=True, tag="opportunity fire"):
    prompt = "An enemy unit is on the move: fire on it, or hold fire"
    unit: str


class Firing(Procedure, frozen=True, tag="firing"):
    volley: Volley
    launched: bool = True  # not while local air defence has its chance


class Intercepting(Waiting, frozen=True, tag="area defence"):
    prompt = "Missiles are incoming: choose which to engage"
    ads: str
    missiles: dict[int, Attack]  # those that it covers, by their places in the volley


class Charging(Waiting, frozen=True, tag="charge"):
    prompt = "Make the assault's double move"
    unit: str
    target: str


class Stage(StrEnum):
    CHARGE = "charge"
    ROUND = "round"


class Assaulting(Procedure, frozen=True, tag="assault"):
    attackers: tuple[str, ...]
    defender: str
    stage: Stage = Stage.CHARGE
    round: int = 0
    strengths: dict[str, int] = {}  # at first contact
    losses: dict[str, int] = {}
    weakened: bool = False  # one of the attacking units has withdrawn
    targets: dict[str, str] = {}
    giving_way: str | None = None  # the side that has chosen to fall back


class Melee(Waiting, frozen=True, tag="close assault"):
    prompt = "Close assault: fight, or fall back"
    units: tuple[str, ...]
    enemies: tuple[str, ...]


class Overrun(Waiting, frozen=True, tag="follow-through"):
    prompt = "The position is taken: follow through, or hold it"
    unit: str
    threat: int


class Locating(Waiting, frozen=True, tag="counter-battery mission"):
    staff = True
    prompt = "Locate the enemy battery"
    mission: Mission


class Falling(Waiting, frozen=True, tag="fall of shot"):
    staff = True
    prompt = "Resolve the fall of shot"
    mission: Mission


class Measuring(Waiting, frozen=True, tag="beaten zone"):
    prompt = "The shells are landing: measure the beaten zone"
    mission: Mission


class Inbound(Waiting, frozen=True, tag="air support"):
    staff = True
    prompt = "Bring the aircraft in"


class PassStage(StrEnum):
    APPROACH = "approach"
    ATTACK = "attack"
    EXIT = "exit"
    GONE = "gone"


class Sortie(Procedure, frozen=True, tag="sortie"):
    unit: str
    craft: tuple[str, ...]
    at: Point | None
    heading: float
    zone_guns: tuple[str, ...]  # the enemy's ADS that can reach the flight path
    local_guns: dict[str, tuple[str, ...]]  # the craft that each LAD may engage
    attacks: tuple[Attack, ...] = ()
    bombs: tuple[Bombs, ...] = ()
    land: bool = False
    stage: PassStage = PassStage.APPROACH


class BombAim(Plain, frozen=True):
    name: str
    beyond: float  # the flight's own aim
    at: Point | None
    seen: bool  # by the pilots
    in_the_open: bool
    contact: int = 0  # a caller on the ground gets through on this or less
    bonus: int = 0  # if he does


class Run(Procedure, frozen=True, tag="run"):
    """The move of a flight of WWII, halted `at` the point from which it attacks."""

    unit: str
    craft: tuple[str, ...]
    at: Point | None
    heading: float
    height: int
    end: Point | None
    zone_guns: tuple[str, ...]
    local_guns: tuple[str, ...]  # with any aircraft that can intercept it
    attacks: tuple[Attack, ...]
    sticks: tuple[Stick, ...]
    aims: tuple[BombAim, ...]
    stage: PassStage = PassStage.APPROACH


class Attacking(Waiting, frozen=True, tag="air attack"):
    prompt = "The aircraft are over the target: measure their attack"


class Flak(Waiting, frozen=True, tag="air defence"):
    prompt = "Enemy aircraft are in range: engage them, or hold fire"
    unit: str
    guns: tuple[str, ...]
    local: bool = False
    leaving: bool = False
    targets: dict[str, tuple[str, ...]] = {}  # for each local weapon; an ADS may pick any


AnyProcedure = (
    Opening
    | Placing
    | Deploying
    | Arriving
    | Turns
    | TurnStart
    | Initiative
    | Choosing
    | Acting
    | Closing
    | Moving
    | Opportunity
    | Firing
    | Intercepting
    | Charging
    | Assaulting
    | Melee
    | Overrun
    | Locating
    | Falling
    | Measuring
    | Inbound
    | Sortie
    | Run
    | Attacking
    | Flak
)
