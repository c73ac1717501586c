"""What a player can say. The book keeps the word "order" for the five markers."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from rules.base_seven.numbers import Weapon
from rules.base_seven.state import Order
from rules.engine.aide import Path
from rules.engine.decisions import OrderData, Refused
from rules.engine.plain import plain_json

_Coordinate = Annotated[float, Meta(ge=-1000, le=1000)]
Spot = tuple[_Coordinate, _Coordinate]
Length = Annotated[float, Meta(ge=0, le=1000)]
Count = Annotated[int, Meta(ge=0, le=100)]


class Action(
    Struct, frozen=True, tag_field="action", omit_defaults=True, forbid_unknown_fields=True
):
    def written(self) -> OrderData:
        data: OrderData = plain_json(self)
        return data


class Deploy(Action, frozen=True, tag="deploy"):
    """In line abreast about `at`, but for any elements that have `positions` of their own."""

    unit: str
    at: Spot | None = None
    dismounted: bool = False
    positions: dict[str, Spot] = {}


class DeployAll(Action, frozen=True, tag="deploy_all"):
    pass


class HoldBack(Action, frozen=True, tag="hold_back"):
    unit: str


class Given(Struct, frozen=True, forbid_unknown_fields=True):
    unit: str
    order: Order


class PlaceOrders(Action, frozen=True, tag="place_orders"):
    orders: tuple[Given, ...] = ()


class Reveal(Action, frozen=True, tag="reveal"):
    unit: str
    go_go_go: bool = False


class Discard(Action, frozen=True, tag="discard"):
    unit: str


class Waive(Action, frozen=True, tag="waive"):
    """Does without the spare Advance."""


class Move(Action, frozen=True, tag="move"):
    """On a map, each element's waypoints. On a real table, the costliest move as measured."""

    routes: dict[str, Path] = {}
    distance: Length = 0
    rough: Length = 0  # how much of the distance
    simple_obstacles: Count = 0
    complex_obstacles: Count = 0
    road: bool = False


class Leave(Action, frozen=True, tag="leave"):
    pass


class Mount(Action, frozen=True, tag="mount"):
    """With no squads named, all that can."""

    carriers: str
    squads: tuple[str, ...] = ()


class Dismount(Action, frozen=True, tag="dismount"):
    squads: tuple[str, ...] = ()


class Shot(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    firer: str
    weapon: Weapon
    target: str  # a formation
    points: Count = 0  # 0: all that it has


class Fire(Action, frozen=True, tag="fire"):
    """Everything that bears on one `target`, or the `shots` that are listed."""

    target: str = ""
    shots: Annotated[tuple[Shot, ...], Meta(max_length=1000)] = ()


class Call(Action, frozen=True, tag="call"):
    battery: str
    target: str


class Assault(Action, frozen=True, tag="assault"):
    target: str


class Claim(Action, frozen=True, tag="claim"):
    """On a real table. On a map, objectives change hands by themselves."""

    objective: str


class End(Action, frozen=True, tag="end"):
    pass


class Allocate(Action, frozen=True, tag="allocate"):
    element: str


class Spread(Action, frozen=True, tag="spread"):
    """Puts each hit that is waiting on the element that can best bear it."""


class Resolve(Action, frozen=True, tag="resolve"):
    pass


class Concede(Action, frozen=True, tag="concede"):
    pass


_Setting = Deploy | DeployAll | HoldBack | PlaceOrders | Reveal | Discard | Waive
_Acting = Move | Leave | Mount | Dismount | Fire | Call | Assault | Claim | End
_Any = _Setting | _Acting | Allocate | Spread | Resolve | Concede


def read_action(order: OrderData) -> Action:
    try:
        action: Action = msgspec.convert(order, _Any)
    except msgspec.ValidationError as error:
        raise Refused("bad_order", "", f"That order cannot be read: {error}.") from None
    return action
