"""The legal answers to a decision. Each candidate meets the check that the real order will."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from rules.base_seven import commands as c
from rules.base_seven.game import (
    assault,
    damage,
    deployment,
    dispatch,
    fire,
    movement,
    orders,
    routes,
    support,
    transport,
    victory,
)
from rules.base_seven.game.play import Scene
from rules.base_seven.numbers import Weapon, can_harm
from rules.base_seven.state import Element, Formation, Order, Phase, Place, State
from rules.engine.decisions import Control, Decision, Field, Offer, OfferKind, Option, Refused
from rules.engine.geometry import Point
from rules.engine.plain import plain_json
from rules.engine.troops import Quality

K = OfferKind
Builder = Callable[[Scene, str], Iterable[Offer]]
_COMPASS = (
    "north",
    "north-east",
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
)


def legal(check: Callable[..., object], *arguments: object) -> bool:
    try:
        check(*arguments)
    except Refused:
        return False
    return True


def plain(label: str, action: c.Action, kind: OfferKind, unit: str = "") -> Offer:
    return Offer(label, action.written(), (), kind, unit)


def _choice(
    label: str,
    order: dict[str, Any],
    kind: OfferKind,
    name: str,
    options: Iterable[Option],
    **how: Any,
) -> Iterator[Offer]:
    if listed := tuple(options):
        control, title = how.pop("control", Control.CHOICE), how.pop("title", label)
        yield Offer(label, order, (Field(control, name, title, listed, **how),), kind)


def place_name(at: Point) -> str:
    return f"{at[0]:.0f}″ east, {at[1]:.0f}″ south"


def deploying(scene: Scene, side: str) -> Iterator[Offer]:
    for unit in scene.state.posted(side, Place.WAITING):
        mounted = any(each.carrier for each in scene.state.members(unit.key))
        if scene.map:
            spots = dict.fromkeys(each.at for each in islice(deployment.places_for(scene, unit), 5))
            options = tuple(Option(list(at), place_name(at), at=at) for at in spots if at)
            if options:
                field = Field(Control.POINT, "at", "Where", options)
                order = c.Deploy(unit.key).written()
                yield Offer(f"Deploy {unit.name}", order, (field,), K.PLACE, unit.key)
        elif mounted:
            yield plain(f"{unit.name} starts dismounted", c.Deploy(unit.key, None, True), K.OTHER)
        yield plain(f"Hold {unit.name} back", c.HoldBack(unit.key), K.OTHER, unit.key)


def deploying_all(scene: Scene, side: str) -> Iterator[Offer]:
    label = "Set out the rest in line" if scene.map else "The models are on the table"
    yield plain(label, c.DeployAll(), K.END if scene.map else K.PLACE)


def placing_orders(scene: Scene, side: str) -> Iterator[Offer]:
    state, units = scene.state, scene.state.posted(side)
    options = (
        Option(plain_json(c.Given(unit.key, order)), order.value, group=unit.key, actor=unit.key)
        for unit in units
        for order in orders.orders_open_to(state, unit)
    )
    usual = [plain_json(c.Given(unit.key, usual_order(unit))) for unit in units]
    order = c.PlaceOrders().written()
    how = {"many": True, "default": usual, "title": "Orders"}
    yield from _choice("Place these orders", order, K.ACTIVATE, "orders", options, **how)
    yield plain("Give no orders this turn", c.PlaceOrders(), K.END)


def usual_order(unit: Formation) -> Order:
    return Order.REFORM if unit.suppressed else Order.ADVANCE


def revealing(scene: Scene, side: str) -> Iterator[Offer]:
    state = scene.state
    held = orders.unrevealed(state, side)
    options = {
        unit.key: Option(
            unit.key, f"{unit.name}: {orders.order_of(state, unit.key)}", actor=unit.key
        )
        for unit in (*held, *orders.spares(state, side))
    }
    hurried = (option for key, option in options.items() if orders.may_hurry(state, key))
    spent = (options[u.key] for u in held if state.orders[u.key] is not Order.ASSAULT)
    for label, order, listed in (
        ("Reveal an order", {"action": "reveal"}, options.values()),
        ("Advance with Go, Go, Go", {"action": "reveal", "go_go_go": True}, hurried),
        ("Discard an order", {"action": "discard"}, spent),
    ):
        yield from _choice(label, order, K.ACTIVATE, "unit", listed, control=Control.UNIT)


def waiving(scene: Scene, side: str) -> Iterator[Offer]:
    if not orders.unrevealed(scene.state, side):
        yield plain("Do without the spare Advance", c.Waive(), K.END)


def suggested_moves(scene: Scene) -> Iterator[tuple[str, c.Move]]:
    state = scene.state
    goals = [(each.name, each.at) for each in state.objectives]
    goals += [
        (u.name, routes.middle(state.standing(u.key))) for u in state.enemies(state.acting.side)
    ]
    if closing := routes.closing_up(scene):
        yield "Close up", closing
    for name, at in goals:
        if move := routes.toward(scene, at):
            yield f"Toward {name}", move
    for way, move in routes.fanning_out(scene):
        yield f"To the {_COMPASS[round(way / 45) % 8]}", move


def moving(scene: Scene, side: str) -> Iterator[Offer]:
    if scene.map is None:
        yield from _measured_moves(scene)
        return
    options = (Option(plain_json(move.routes), label) for label, move in suggested_moves(scene))
    yield from _choice("Move", {"action": "move"}, K.MOVE, "routes", options, control=Control.PATH)


def _measured_moves(scene: Scene) -> Iterator[Offer]:
    movers, home = movement.movers(scene), scene.home(scene.state.acting.side)
    way = f" toward the {home} edge" * movement.only_homeward(scene)
    left, by_road = (
        max((movement.move_left(scene.state, each, road=road) for each in movers), default=0)
        for road in (False, True)
    )

    def distance(most: float) -> Field:
        label, least = "Centimetres moved", min(1, most)
        return Field(Control.NUMBER, "distance", label, low=least, high=most, default=most)

    if left > movement.SLACK:
        yield Offer(f"Move{way}", {"action": "move"}, (distance(left),), K.MOVE)
    if by_road > max(left, movement.SLACK):
        order = {"action": "move", "road": True}
        yield Offer(f"Move{way}, wholly on a road", order, (distance(by_road),), K.MOVE)
    if left > movement.SLACK:
        hindrances = {
            "rough": "Of those, over rough ground",
            "simple_obstacles": "Hedges, fences and brooks crossed",
            "complex_obstacles": "High walls, wire and streams crossed",
        }
        fields = (
            Field(Control.NUMBER, name, label, low=0, default=0)
            for name, label in hindrances.items()
        )
        label = f"Move{way} over difficult ground"
        yield Offer(label, {"action": "move"}, (distance(left), *fields), K.MOVE)


def _could_fire(scene: Scene, target: str) -> list[tuple[Element, Weapon, str]]:
    """Each with a word on its chances. A real table is not asked until the shot is declared."""
    state, unit, pace = scene.state, scene.activation.unit, scene.pace
    if scene.map:
        aims = fire.aims_at(scene, unit, target, pace)
        return [(each.firer, each.weapon, f", {each.number} to hit") for each in aims]
    return [
        (firer, weapon, "")
        for firer in state.standing(unit)
        for weapon in Weapon
        if fire.points_of_fire(state, firer, weapon, pace)
        and any(can_harm(weapon, each.design) for each in state.standing(target))
    ]


def firing(scene: Scene, side: str) -> Iterator[Offer]:
    if legal(fire.check_may_fire, scene):
        enemies = (each for each in scene.state.enemies(side) if _could_fire(scene, each.key))
        options = (Option(each.key, each.name, target=each.key) for each in enemies)
        how = {"control": Control.UNIT, "title": "At"}
        yield from _choice("Fire", {"action": "fire"}, K.FIRE, "target", options, **how)


def splitting(scene: Scene, side: str) -> Iterator[Offer]:
    """Not for a mapped Engage, whose shots depend on one another: the aide plans those."""
    state = scene.state
    if state.acting.quality is Quality.GREEN or (scene.engaged and scene.map):
        return
    enemies = state.enemies(side) if legal(fire.check_may_fire, scene) else []
    shots = [(enemy, *each) for enemy in enemies for each in _could_fire(scene, enemy.key)]

    def options(*, by_point: bool) -> Iterator[Option]:
        for enemy, firer, weapon, odds in shots:
            points = fire.points_of_fire(state, firer, weapon, scene.pace) if by_point else 1
            shot = plain_json(c.Shot(firer.key, weapon, enemy.key, int(by_point)))
            for number in range(1, points + 1):
                group = f"{firer.name}: {weapon}" + f" {number}" * by_point
                yield Option(shot, f"{enemy.name}{odds}", group, firer.key, enemy.key, weapon.value)

    for label, by_point in (("Split fire by weapon", False), ("Split fire by the point", True)):
        listed = options(by_point=by_point)
        yield from _choice(label, {"action": "fire"}, K.FIRE, "shots", listed, many=True)


def other_actions(scene: Scene, side: str) -> Iterator[Offer]:
    state, unit = scene.state, scene.state.acting
    enemies = [Option(each.key, each.name, target=each.key) for each in state.enemies(side)]
    for battery in support.on_call(state, side):
        seen = (
            o for o in enemies if legal(support.check_call, scene, c.Call(battery.key, o.value))
        )
        order, label = {"action": "call", "battery": battery.key}, f"Call in {battery.name}"
        yield from _choice(label, order, K.ARTILLERY, "target", seen, control=Control.UNIT)
    near = (o for o in enemies if legal(assault.check_assault, scene, c.Assault(o.value)))
    yield from _choice(
        "Assault", {"action": "assault"}, K.ASSAULT, "target", near, control=Control.UNIT
    )
    if legal(transport.check_dismount, scene, c.Dismount()):
        yield plain("Dismount", c.Dismount(), K.TRANSPORT)
    for friend in state.posted(side):
        if legal(transport.check_mount, scene, mount := c.Mount(friend.key)):
            yield plain("Mount" if friend is unit else f"Mount {friend.name}", mount, K.TRANSPORT)
    free = (Option(each.name, each.name) for each in victory.claimable(scene))
    how = {"help": f"It must be within {victory.HOLDING} cm, with no enemy as near as that."}
    yield from _choice("Take an objective", {"action": "claim"}, K.OTHER, "objective", free, **how)
    if legal(movement.check_leave, scene):
        yield plain("Leave the table by your own edge", c.Leave(), K.OTHER)
    if legal(dispatch.check_end, scene):
        yield plain("It has no target" if scene.engaged else "Finish", c.End(), K.END)


def allocating(scene: Scene, side: str) -> Iterator[Offer]:
    hits = scene.state.hits[0]
    options = (
        Option(each.key, f"{each.name}: {_prospect(scene, each)}", target=each.key)
        for each in damage.eligible(scene.state, hits)
    )
    order, title = {"action": "allocate"}, f"Who takes the next {hits.weapon} hit?"
    yield from _choice("Allocate one hit", order, K.FIRE, "element", options, title=title)
    yield plain("Spread them to lose the fewest", c.Spread(), K.END)


def _prospect(scene: Scene, element: Element) -> str:
    number = damage.save_against(scene, scene.state.hits[0], element)
    after = element.health.struck()
    fate = "is destroyed" if after.lost else "is damaged" if after.damaged else "fights on"
    return f"saves on {number}, or else {fate}" if number.chance else f"no save, and {fate}"


def _resolving(scene: Scene, side: str) -> Iterator[Offer]:
    yield plain("Resolve", c.Resolve(), K.OTHER)


_BUILDERS: dict[str, tuple[Builder, ...]] = {
    Phase.RESERVES: (_resolving,),
    Phase.DEPLOYMENT: (deploying_all, deploying),
    Phase.ORDERS: (placing_orders,),
    Phase.REVEALING: (revealing, waiving),
    dispatch.ACTING: (moving, firing, splitting, other_actions),
    dispatch.ALLOCATION: (allocating,),
    Phase.SUPPORT: (_resolving,),
}


def offers_in(view: State, due: Decision, without: Iterable[Builder] = ()) -> list[Offer]:
    scene, builders = Scene(view), (each for each in _BUILDERS[due.kind] if each not in without)
    return [offer for build in builders for offer in build(scene, due.side)]
