"""A battle as it stands. Places are the table's, in inches; every rule measures in centimetres."""

from enum import StrEnum

from msgspec import Struct

from rules.base_seven.design import AntiVehicle, Design
from rules.base_seven.numbers import Health, Weapon, sight_of
from rules.engine.geometry import Point
from rules.engine.ruleset import Choice, HouseRule
from rules.engine.setup import Role, Scenario, TableKind
from rules.engine.troops import Confidence, Quality


class Plain(Struct, frozen=True):
    """Every field is written out, so that 0 and 0.0 come back the same."""


class Weather(StrEnum):
    CLEAR = "clear"
    RAIN = "rain"
    FOG = "fog"


FOG_SIGHT = 45


class HouseRules(Plain, frozen=True, forbid_unknown_fields=True):
    go_go_go: bool = False
    spare_advance: bool = False
    field_repairs: bool = False
    weather: Weather = Weather.CLEAR


HOUSE_RULES = (
    HouseRule(
        "weather",
        "Weather",
        "Rain slows a move off the road, and fog shortens sight.",
        (
            Choice(Weather.CLEAR.value, "Clear"),
            Choice(Weather.RAIN.value, "Rain", "Off the road, the movement roll is halved."),
            Choice(Weather.FOG.value, "Fog", f"Nothing sees beyond {FOG_SIGHT} cm."),
        ),
    ),
    HouseRule(
        "go_go_go",
        "Go, Go, Go",
        "A formation on Advance may roll a second movement die. It must then move, fires at its "
        "reduced values, and has 1 less armour until its next order.",
    ),
    HouseRule(
        "spare_advance",
        "Spare Advance",
        "Once a turn, a side may use its go to advance a formation that was given no order.",
    ),
    HouseRule(
        "field_repairs",
        "Repairs on Reform",
        "Reform mends the costliest damaged vehicle, and each other on a 7 or more. Their Damage "
        "Capacity stays at 0.",
    ),
)


class Order(StrEnum):
    ADVANCE = "Advance"
    ENGAGE = "Engage"
    FALL_BACK = "Fall-Back"
    REFORM = "Reform"
    ASSAULT = "Assault"


class Place(StrEnum):
    WAITING = "to be deployed"
    TABLE = "table"
    RESERVE = "in reserve"
    OFF_TABLE = "off table"
    HELD_BACK = "held back"


class Phase(StrEnum):
    """The parts of a turn, in order. Each is also a kind of decision."""

    RESERVES = "reinforcement roll"
    DEPLOYMENT = "deployment"
    ORDERS = "orders"
    REVEALING = "revealing"
    SUPPORT = "support mission"


class Side(Plain, frozen=True):
    key: str
    name: str
    role: Role


class Element(Plain, frozen=True):
    key: str
    name: str
    unit: str
    side: str
    design: Design
    health: Health
    at: Point | None = None
    facing: float = 0
    carrier: str | None = None
    cover: int = 0  # beyond what a map shows: a defender's sandbags, or what was last declared
    departed: bool = False
    killed_by: str = ""

    @property
    def present(self) -> bool:
        return not (self.health.lost or self.departed)


class Formation(Plain, frozen=True):
    key: str
    name: str
    side: str
    elements: tuple[str, ...]
    quality: Quality
    leadership: int  # Base Seven makes no use of it, but a campaign does
    confidence: Confidence
    place: Place
    prepared: bool = False  # it deploys behind sandbags
    known: bool = False
    suppressed: bool = False
    exposed: bool = False  # by Go, Go, Go


class Stores(Plain, frozen=True):
    """A formation's secrets."""

    markers: int = 0
    out_of_ammunition: bool = False
    out_of_fuel: bool = False
    fired: bool = False


class Pace(Plain, frozen=True):
    """The order that a formation has had this turn, if it was not discarded, and its roll."""

    order: Order | None = None
    roll: int = 0
    hurried: bool = False


class Effort(Plain, frozen=True):
    """What an element has done with this turn's move."""

    spent: float = 0
    off_road: bool = False
    mounted: bool = False
    dismounted: bool = False


class Activation(Plain, frozen=True):
    unit: str
    moved: bool = False
    closing: tuple[str, ...] = ()  # strays that made for the rest, and were held up by terrain
    done: bool = False
    charged_whole: bool = False  # it was in coherency when it closed to assault


class Hits(Plain, frozen=True):
    """One firer's hits that the target's owner has yet to allocate."""

    firer: str
    target: str
    weapon: Weapon
    count: int
    among: tuple[str, ...]  # the elements that can be hit
    strays: tuple[str, ...] = ()  # those out of coherency
    gun: AntiVehicle = AntiVehicle.STANDARD
    close: bool = False  # in close combat, where cover is ignored


class Melee(Plain, frozen=True):
    attacker: str
    defender: str
    unsaved: tuple[str, ...] = ()  # a formation's key for each hit that it failed to save


class Mission(Plain, frozen=True):
    side: str
    battery: str
    target: str


class Objective(Plain, frozen=True):
    name: str
    at: Point
    value: int
    holder: str | None = None
    taken_by: tuple[str, ...] = ()


class Ending(Plain, frozen=True):
    winner: str | None
    reason: str


class State(Struct):
    scenario: Scenario
    house_rules: HouseRules
    table: TableKind
    sides: dict[str, Side]
    units: dict[str, Formation]
    elements: dict[str, Element]
    stores: dict[str, Stores]
    objectives: tuple[Objective, ...]
    turn: int = 0
    phase: Phase = Phase.DEPLOYMENT
    waiting: tuple[str, ...] = ()  # the sides yet to act in this phase, in order
    orders: dict[str, Order | None] = {}  # unrevealed; in a view, None for another side's
    spare: tuple[str, ...] = ()  # the sides that still have their spare Advance
    paces: dict[str, Pace] = {}
    efforts: dict[str, Effort] = {}
    activation: Activation | None = None
    hits: tuple[Hits, ...] = ()
    melee: Melee | None = None
    checks: tuple[str, ...] = ()  # formations that owe a morale check
    missions: tuple[Mission, ...] = ()
    ending: Ending | None = None

    def roster(self, unit: str) -> list[Element]:
        return [self.elements[key] for key in self.units[unit].elements]

    def members(self, unit: str) -> list[Element]:
        return [each for each in self.roster(unit) if each.present]

    def standing(self, unit: str) -> list[Element]:
        """Those that are not riding in another."""
        roster = map(self.elements.__getitem__, self.units[unit].elements)
        return [e for e in roster if not (e.carrier or e.health.lost or e.departed)]

    def riders(self, carrier: str) -> list[Element]:
        return [e for e in self.elements.values() if e.carrier == carrier and e.present]

    def posted(self, side: str, place: Place = Place.TABLE) -> list[Formation]:
        """Those that have anything left."""
        units = (u for u in self.units.values() if u.side == side and u.place is place)
        return [u for u in units if any(self.elements[key].present for key in u.elements)]

    def enemies(self, side: str) -> list[Formation]:
        """Those with anything that can be fired on."""
        units = (u for u in self.units.values() if u.side != side and u.place is Place.TABLE)
        return [unit for unit in units if self.standing(unit.key)]

    def over_check_point(self, unit: str) -> int:
        """By how many its damaged and lost elements exceed half of those it began with (B7-20)."""
        roster = self.roster(unit)
        return sum(e.health.damaged or e.health.lost for e in roster) - len(roster) // 2

    def sight(self, design: Design) -> int:
        """In centimetres."""
        return FOG_SIGHT if self.house_rules.weather is Weather.FOG else sight_of(design)

    def effort(self, element: str) -> Effort:
        return self.efforts.get(element, _FRESH)

    @property
    def acting(self) -> Formation:
        assert self.activation
        return self.units[self.activation.unit]


_FRESH = Effort()
