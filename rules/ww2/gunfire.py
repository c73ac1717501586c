"""HE from the low-velocity cannon of a tank or a gun that can see its target."""

from msgspec.structs import replace

from rules.dirtside.arms import Arms, armoury
from rules.dirtside.events.bookkeeping import AmmunitionUsed
from rules.dirtside.game import aiming, shots
from rules.dirtside.game.actions import spend_action
from rules.dirtside.game.damage import Face, armour_of
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import FireHE
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Acting, Laying, Zone
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import bearing
from rules.ww2 import bursts, fire, shells, tables
from rules.ww2.airmanship import aircraft_of
from rules.ww2.spec import Cannon, CannonType


def howitzer(element: Element) -> Arms | None:
    if element.vehicle is None or element.vehicle.period is None or aircraft_of(element):
        return None
    carried = armoury(element.design).values()
    return next((arms for arms in carried if arms.gun and arms.gun.type is CannonType.LVC), None)


def is_soft(target: Element) -> bool:
    """Infantry, or a vehicle with no armour on top."""
    vehicle = target.vehicle
    bare = vehicle is None or vehicle.open_top or not armour_of(vehicle, Face.TOP)
    return bare and not target.airborne


def check_fire(scene: Scene, acting: Acting, order: FireHE) -> list[tuple[Element, Arms]]:
    target, guns = scene.enemy_element(acting.side, order.target), []
    if not is_soft(target):
        message = f"HE is for infantry, and what has no armour on top. Fire AP at {target.name}."
        raise Refused("armoured", "WW-12", message)
    for firer in scene.members(acting.unit, order.elements):
        if (arms := howitzer(firer)) is None or not firer.exposed:
            raise Refused("no_such_weapon", "WW-12", f"{firer.name} has no LVC ready to fire HE.")
        shots.check_can_fire(scene, firer)
        aiming.check_provoked(scene, firer, target)
        shots.ready_arms(scene, firer, arms.name)
        bands_worse = firer.damaged + fire.is_hasty(scene, firer, arms, then_move=False)
        reach = tables.ranges(_cannon(arms))[-1 - bands_worse]
        if not scene.table.within(firer, target, reach):
            raise aiming.out_of_range(firer, arms, target, reach, "WW-12")
        aiming.check_line(scene, firer, arms, target)
        guns.append((firer, arms))
    return guns


def _cannon(arms: Arms) -> Cannon:
    assert isinstance(arms.gun, Cannon)
    return arms.gun


def laying(firer: Element) -> Laying:
    conscripts = bool(firer.design.period and firer.design.period.conscripts)
    reasons = (
        f"In direct support: {tables.ON_TABLE_NEEDS} or less",
        *["Conscripts: -1"] * conscripts,
    )
    return Laying(tables.ON_TABLE_NEEDS - conscripts, Die.D4, 0, reasons)


def template(guns: list[tuple[Element, Arms]], target: Element) -> tuple[Zone, int]:
    """The guns fire as one battery: its beaten zone, and its tubes."""
    firer, pieces = guns[0][0], [_cannon(arms) for _, arms in guns]
    axis = bearing(firer.at, target.at) if firer.at and target.at else 0
    zone = Zone(target.at, axis, radius=min(map(shells.blast, pieces)) / 2)
    return zone, sum(piece.barrels for piece in pieces)


def open_fire(play: Play, acting: Acting, order: FireHE) -> None:
    guns, target = check_fire(play, acting, order), play.state.elements[order.target]
    spend_action(play, acting.unit, (firer for firer, _ in guns), steady=order.elements)
    fire.hold_steady(play, guns, then_move=False)
    play.emit(AmmunitionUsed(order.elements))
    (zone, tubes), lead = template(guns, target), guns[0][0]
    what = f"The HE of {play.state.units[acting.unit].name}, fired at {target.name},"
    burst = bursts.ranged(play, lead, what, (target.name, zone), laying(lead), "WW-12")
    bursts.land(play, acting.unit, [replace(burst, chits=tubes)], "HE")
