"""Everything that a player can tell a Dirtside battle."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules.dirtside.equipment import Munition
from rules.dirtside.pieces import Mode, Posture
from rules.dirtside.scars import Danger
from rules.engine.battlefield import Terrain
from rules.ww2.tables import FlyingHeight

# The bounds keep infinities, NaNs and absurdly long lists out of the geometry.
Inches = Annotated[float, Meta(ge=-1000, le=1000)]
Spot = tuple[Inches, Inches]
Bearing = Annotated[float, Meta(ge=-360, le=720)]
FEW = Meta(max_length=200)


class Data(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Order(Data, frozen=True, tag_field="action"):
    pass


class Stretch(Data, frozen=True):
    """Part of a move, as measured on a real table."""

    terrain: Terrain
    inches: Annotated[float, Meta(gt=0, le=1000)]
    fringe: bool = False  # only into the edge of a wood, or onto the shore
    over: Literal["", "bridge", "rubble", "fallout", "crater"] = ""  # what the battle has put there


class Route(Data, frozen=True):
    """Through `points` on a mapped table, or over `stretches` on a declared one."""

    element: str
    points: Annotated[tuple[Spot, ...], FEW] = ()
    stretches: Annotated[tuple[Stretch, ...], FEW] = ()
    facing: Bearing | None = None  # at the end; with none, the way it was going
    leaves: bool = False  # it ends at the baseline, and leaves the table


class Shot(Data, frozen=True):
    element: str
    weapon: str
    target: str
    module: int | None = None  # the module aimed at, from Close range

    @property
    def aim(self) -> tuple[str, str]:
        return self.weapon, self.target


class Sheaf(StrEnum):
    CONVERGED = "converged"
    ALONG = "open, along the line of fire"
    ACROSS = "open, across the line of fire"


class Resolve(Order, frozen=True, tag="resolve"):
    """The staff's order; also a player's word to go on and measure."""


class Concede(Order, frozen=True, tag="concede"):
    pass


class PlaceObjective(Order, frozen=True, tag="place_objective"):
    at: Spot
    value: int | None = None  # which of the markers drawn; with none, the next


class Deploy(Order, frozen=True, tag="deploy"):
    unit: str
    at: Spot | None = None  # the unit forms up around it
    positions: dict[str, Spot] = {}  # or stands exactly so
    facing: Bearing | None = None
    dismounted: bool = False
    dug_in: bool = False
    hidden: bool = False
    leaders: Annotated[tuple[str, ...], FEW] = ()  # the leader and successors; else drawn by lot


class HoldBack(Order, frozen=True, tag="hold_back"):
    unit: str


class PlaceDummy(Order, frozen=True, tag="place_dummy"):
    at: Spot | None = None


class Ready(Order, frozen=True, tag="ready"):
    pass


class ChooseFirst(Order, frozen=True, tag="choose_first"):
    first: str


class Activate(Order, frozen=True, tag="activate"):
    unit: str


class Rally(Order, frozen=True, tag="rally"):
    unit: str


class Pass(Order, frozen=True, tag="pass"):
    pass


class StopForTurn(Order, frozen=True, tag="stop_for_turn"):
    pass


class DeclareEnd(Order, frozen=True, tag="declare_end"):
    pass


class Move(Order, frozen=True, tag="move"):
    routes: Annotated[tuple[Route, ...], FEW]
    travel: bool = False  # travel mode, or a walker's run: Easy going counts, and it cannot fire
    evade: bool = False


class ChangeMode(Order, frozen=True, tag="change_mode"):
    elements: Annotated[tuple[str, ...], FEW]
    mode: Mode


class TakePosture(Order, frozen=True, tag="take_posture"):
    elements: Annotated[tuple[str, ...], FEW]
    posture: Posture


class PopUp(Order, frozen=True, tag="pop_up"):
    pass


class Load(Order, frozen=True, tag="load"):
    """A towed gun is loaded by limbering it to its tractor."""

    carrier: str
    passengers: Annotated[tuple[str, ...], FEW]


class Unload(Order, frozen=True, tag="unload"):
    passengers: Annotated[tuple[str, ...], FEW]


class Fire(Order, frozen=True, tag="fire"):
    shots: Annotated[tuple[Shot, ...], FEW]
    then_move: bool = False  # accept the lower die, so as to move over half afterwards
    as_able: bool = False  # leave out any shot that proves to be out of range, sight or arc


class HoldFire(Order, frozen=True, tag="hold_fire"):
    whole_move: bool = True  # otherwise, ask again at the next inch


class Intercept(Order, frozen=True, tag="intercept"):
    missiles: Annotated[tuple[int, ...], FEW] = ()  # by their places in the volley


class SwitchSensors(Order, frozen=True, tag="switch_sensors"):
    element: str


class Split(Order, frozen=True, tag="split"):
    pass


class Regroup(Order, frozen=True, tag="regroup"):
    join: str


class Assault(Order, frozen=True, tag="assault"):
    target: str
    partners: Annotated[tuple[str, ...], FEW] = ()


class Fight(Order, frozen=True, tag="fight"):
    targets: dict[str, str] = {}  # by element; the rest spread their fire evenly


class FallBack(Order, frozen=True, tag="fall_back"):
    pass


class FollowThrough(Order, frozen=True, tag="follow_through"):
    pass


class CallFire(Order, frozen=True, tag="call_fire"):
    observer: str
    battery: str
    at: Spot | None = None
    munition: Munition | None = None  # none: harassing fire
    sheaf: Sheaf = Sheaf.ACROSS


class PlotFire(Order, frozen=True, tag="plot_fire"):
    """Before the battle, for a battery of WWII or Korea."""

    battery: str
    at: Spot | None = None


class LayLine(Order, frozen=True, tag="lay_line"):
    element: str


class CancelFire(Order, frozen=True, tag="cancel_fire"):
    pass


class CounterBattery(Order, frozen=True, tag="counter_battery"):
    target: str
    munition: Munition | None = None
    sheaf: Sheaf = Sheaf.ACROSS


class Relocate(Order, frozen=True, tag="relocate"):
    pass


class Reload(Order, frozen=True, tag="reload"):
    markers: Annotated[tuple[Munition, ...], FEW] = ()  # the whole new load; with none, a mix


class Bombs(Data, frozen=True):
    element: str
    munition: Munition
    loads: Annotated[int, Meta(ge=1, le=50)] = 1
    ahead: Inches = 6


class FlyPass(Order, frozen=True, tag="fly_pass"):
    """A straight run across the table, attacking or landing at `at`."""

    at: Spot | None = None
    heading: Bearing = 0
    shots: Annotated[tuple[Shot, ...], FEW] = ()
    bombs: Annotated[tuple[Bombs, ...], FEW] = ()
    land: bool = False


class Stick(Data, frozen=True):
    """So many of an aircraft's bombs, the heaviest first."""

    element: str
    bombs: Annotated[int, Meta(ge=1, le=100)] = 1
    beyond: Annotated[float, Meta(ge=0, le=1000)] = 0  # inches past the aim, for a bomber


class Fly(Order, frozen=True, tag="fly"):
    """A flight of WWII turns toward `at`, attacks there, and goes straight on."""

    at: Spot | None = None  # with none, it holds its course
    heading: Bearing | None = None  # for a flight that is coming onto the table
    inches: Annotated[float, Meta(ge=0, le=1000)] | None = None  # with none, the least it may
    height: FlyingHeight = "low"
    shots: Annotated[tuple[Shot, ...], FEW] = ()
    bombs: Annotated[tuple[Stick, ...], FEW] = ()


class FireHE(Order, frozen=True, tag="fire_he"):
    """Low-velocity cannon of WWII, together, at one soft target."""

    elements: Annotated[tuple[str, ...], FEW]
    target: str


class KeepAloft(Order, frozen=True, tag="keep_aloft"):
    unit: str


class Landing(Data, frozen=True):
    """One unit comes in an assault lander; two to five, in a dropship."""

    units: Annotated[tuple[str, ...], FEW]
    at: Spot | None = None


class Land(Order, frozen=True, tag="land"):
    landings: Annotated[tuple[Landing, ...], FEW]


class UnloadDropship(Order, frozen=True, tag="unload_dropship"):
    dropship: str


class Drop(Order, frozen=True, tag="drop"):
    unit: str
    at: Spot | None = None


class PlaceMines(Order, frozen=True, tag="place_mines"):
    danger: Danger = Danger.MINES
    at: Spot | None = None


class LayMines(Order, frozen=True, tag="lay_mines"):
    element: str


class ClearMines(Order, frozen=True, tag="clear_mines"):
    minefield: str
    elements: Annotated[tuple[str, ...], FEW]


class MakeSmoke(Order, frozen=True, tag="make_smoke"):
    elements: Annotated[tuple[str, ...], FEW]


class FireAtTerrain(Order, frozen=True, tag="fire_at_terrain"):
    """To knock down a building, or to set a wood or town alight."""

    element: str
    weapon: str
    feature: int  # its place in the battlefield's list


class FightFire(Order, frozen=True, tag="fight_fire"):
    fire: str


class WorkBridge(Order, frozen=True, tag="work_bridge"):
    """Lays the element's bridge just ahead of it, or lifts it again."""

    element: str


class Demolish(Order, frozen=True, tag="demolish"):
    """A vehicle or fortification, or a building; with neither, the bridge that it stands by."""

    element: str
    target: str | None = None
    feature: int | None = None


class Repair(Order, frozen=True, tag="repair"):
    element: str
    target: str


class DigIn(Order, frozen=True, tag="dig_in"):
    pass


class End(Order, frozen=True, tag="end"):
    """Ends an activation, making any forced move; or declines a charge or a follow-through."""
