"""Loading and unloading troops and vehicles, and limbering towed guns."""

from collections.abc import Sequence

from msgspec import structs

from rules.dirtside.conditions import survives_on, weatherbound
from rules.dirtside.design.prices import POWERED_TEAM_PLACE, TEAM_PLACE
from rules.dirtside.design.spec import Design, Team, Vehicle
from rules.dirtside.equipment import AIRCRAFT, BOATS, Troops
from rules.dirtside.events.movement import HalfMoveOwed, Loaded, Unloaded
from rules.dirtside.events.preparation import Stand
from rules.dirtside.game import apfc, hidden, objectives, routes, willingness, works
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.mobility import can_beach
from rules.dirtside.orders import Load, Unload
from rules.dirtside.pieces import Element, Mode
from rules.dirtside.procedures import NO_EFFORT, Acting, Effort
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.pricing import TOLERANCE
from rules.engine.decisions import Refused
from rules.engine.geometry import Point
from rules.ww2 import carriage
from rules.ww2.tables import room_taken


def has_room(carrier: Vehicle, passengers: Sequence[Design]) -> bool:
    """A powered team takes two line teams' places. A tractor is as big as the gun it tows."""
    teams = [each for each in passengers if isinstance(each, Team)]
    vehicles = [each for each in passengers if isinstance(each, Vehicle)]
    if any(map(carriage.is_period_gun, vehicles)):
        return carriage.can_tow(carrier, passengers)
    if carriage.can_ride(carrier, passengers):
        return True
    if sum(map(_room_taken, teams)) > _troop_room(carrier) or any(t.cavalry for t in teams):
        return False
    guns = [each.size for each in vehicles if each.towed]
    tows = not carrier.towed and carrier.mobility not in AIRCRAFT | BOATS
    if guns and (len(guns) > 1 or guns[0] > carrier.size or not tows):
        return False
    sizes = sorted((each.size for each in vehicles if not each.towed), reverse=True)
    bays = sorted(carrier.carried_vehicles, reverse=True)
    fit = (size <= bay and size < carrier.size for size, bay in zip(sizes, bays, strict=False))
    return len(sizes) <= len(bays) and all(fit)


def _room_taken(team: Team) -> int:
    if team.period:
        return room_taken(team.period)
    return (POWERED_TEAM_PLACE if team.troops is Troops.POWERED else TEAM_PLACE).capacity


def _troop_room(carrier: Vehicle) -> int:
    if carrier.period:
        return carrier.period.troop_room
    return (
        carrier.infantry * TEAM_PLACE.capacity
        + carrier.powered_infantry * POWERED_TEAM_PLACE.capacity
    )


def _towed(element: Element) -> bool:
    return element.vehicle is not None and element.vehicle.towed


def _costs(
    scene: Scene, acting: Acting, carrier: Element, passengers: Sequence[Element]
) -> dict[str, Effort]:
    """The efforts of the active unit's elements. Those of other units owe half their next move."""
    # A gun of WWII is limbered in half a move, though it takes a whole one to unlimber.
    hitching = any(carriage.is_period_gun(each.design) and each.exposed for each in passengers)
    limbering = any(map(_towed, passengers)) and not hitching
    hovering_halves = len(passengers) if carrier.airborne else 1
    efforts = {}
    for element in (carrier, *passengers):
        unit, effort = scene.state.units[element.unit], scene.effort(element)
        if unit.key != acting.unit:
            if (
                limbering
                or unit.activated
                or element.half_move_owed
                or not unit.known
                or (hovering_halves > 1 and element is carrier)
            ):
                message = f"{element.name} has no half move to spare this turn. Wait for the next."
                raise Refused("no_half_move", "DS-8.15", message)
        elif limbering:
            if effort != NO_EFFORT:
                message = "Limbering or unlimbering takes the whole activation of gun and tractor."
                raise Refused("limbering", "DS-3.8", message)
            efforts[element.key] = Effort(moved=True, acted=True, halted=True)
        else:
            cost = (
                routes.full_move(scene, element)
                / 2
                * (hovering_halves if element is carrier else 1)
            )
            if cost > routes.factors_left(scene, element) + TOLERANCE:
                message = f"{element.name} lacks the half move that it takes (hovering: a team)."
                raise Refused("no_half_move", "DS-8.15", message)
            spent = (effort.spent + cost) * (carriage.TOWING_SHARE if hitching else 1)
            efforts[element.key] = structs.replace(effort, spent=spent, moved=True)
    if carrier.key in efforts and carrier.movement:
        # Troops who rode for part of the move have only what the carrier has left.
        gone = efforts[carrier.key].spent / routes.full_move(scene, carrier)
        for rider in (each for each in passengers if each.carrier and each.key in efforts):
            spent = max(efforts[rider.key].spent, gone * routes.full_move(scene, rider))
            efforts[rider.key] = structs.replace(efforts[rider.key], spent=spent)
    if not efforts:
        message = f"Neither carrier nor passengers are of {scene.state.units[acting.unit].name}."
        raise Refused("not_in_unit", "DS-4.6", message)
    willingness.check_will_move(scene, acting.unit)
    return efforts


def _passengers(scene: Scene, side: str, keys: Sequence[str]) -> list[Element]:
    if not keys or len(set(keys)) < len(keys):
        raise Refused("bad_elements", "DS-8.15", "Name one or more passengers, each once.")
    return [scene.own_element(side, key) for key in keys]


def _pay(
    play: Play, acting: Acting, involved: Sequence[Element], efforts: dict[str, Effort]
) -> None:
    play.note_efforts(acting.unit, efforts)
    for element in involved:
        if element.key not in efforts:
            play.emit(HalfMoveOwed(element.unit, (element.key,)))


def check_load(scene: Scene, acting: Acting, order: Load) -> dict[str, Effort]:
    carrier = scene.own_element(acting.side, order.carrier)
    passengers = _passengers(scene, acting.side, order.passengers)
    aboard = [each.design for each in (*scene.state.passengers(carrier.key), *passengers)]
    for gun in (each.vehicle for each in passengers if each.vehicle and each.vehicle.towed):
        if carrier.vehicle and (size := carriage.smallest_tractor(gun)) > carrier.vehicle.size:
            message = f"That gun needs a tractor of size {size} or more. Use a bigger one."
            raise Refused("small_tractor", "WW-6" if gun.period else "DS-3.8", message)
    if not (carrier.vehicle and carrier.exposed and has_room(carrier.vehicle, aboard)):
        raise Refused(
            "no_room", "DS-8.15", f"{carrier.name} has no room for them. Use another carrier."
        )
    if carrier.airborne:
        raise Refused("airborne", "DS-8.15", f"{carrier.name} must land before it can load.")
    for passenger in passengers:
        able = (
            passenger.exposed and not passenger.airborne and (passenger.mobile or _towed(passenger))
        )
        if not able or passenger is carrier or not scene.table.within(carrier, passenger, CONTACT):
            message = (
                f'{passenger.name} must be mobile, and on the ground within 1" of {carrier.name}.'
            )
            raise Refused("not_in_contact", "DS-8.15", message)
    return _costs(scene, acting, carrier, passengers)


def load(play: Play, acting: Acting, order: Load) -> None:
    efforts = check_load(play, acting, order)
    if willingness.steel(play, acting.unit):
        passengers = [play.state.elements[key] for key in order.passengers]
        _pay(play, acting, [play.state.elements[order.carrier], *passengers], efforts)
        for unit in dict.fromkeys(passenger.unit for passenger in passengers):
            play.emit(
                Loaded(
                    unit,
                    tuple(p.key for p in passengers if p.unit == unit),
                    order.carrier,
                    towed=all(map(_towed, passengers)),
                )
            )


def check_unload(
    scene: Scene, acting: Acting, order: Unload
) -> list[tuple[Element, dict[str, Point | None], dict[str, Effort]]]:
    """For each carrier: where its passengers will stand, and what that costs."""
    riding: dict[str, list[Element]] = {}
    for passenger in _passengers(scene, acting.side, order.passengers):
        if not (passenger.carrier and scene.state.elements[passenger.carrier].exposed):
            raise Refused(
                "not_aboard", "DS-8.15", f"{passenger.name} is not riding in anything on the table."
            )
        riding.setdefault(passenger.carrier, []).append(passenger)
    plans = []
    for key, passengers in riding.items():
        carrier = scene.state.elements[key]
        _check_way_out(carrier, passengers)
        _check_conditions(scene, passengers)
        spots = scene.table.beside(carrier, passengers)
        if len(spots) < len(passengers):
            message = (
                f"There is no ground beside {carrier.name} for them to stand on. Move it first."
            )
            raise Refused("no_footing", "DS-8.15", message)
        plans.append((carrier, spots, _costs(scene, acting, carrier, passengers)))
    return plans


def _check_conditions(scene: Scene, passengers: Sequence[Element]) -> None:
    rules = scene.state.house_rules
    for passenger in passengers:
        unfit = not survives_on(passenger.design, rules.world)
        if unfit or (passenger.team and weatherbound(passenger.design, rules.weather)):
            message = f"{passenger.name} has no suits for these conditions, and must stay aboard."
            raise Refused("unsuited", "DS-11.24" if unfit else "DS-11.23", message)


def _check_way_out(carrier: Element, passengers: Sequence[Element]) -> None:
    vehicles = any(passenger.vehicle for passenger in passengers)
    if carrier.mode is Mode.HIGH or carrier.popped_up or (carrier.airborne and vehicles):
        message = (
            f"{carrier.name} can drop teams while flying low, and must land to unload vehicles."
        )
        raise Refused("airborne", "DS-8.15", message)
    if vehicles and carrier.mobility in BOATS and not can_beach(carrier.design):
        message = f"{carrier.name} cannot beach, so cannot unload vehicles. Use a landing craft."
        raise Refused("cannot_beach", "DS-6.7", message)


def unload(play: Play, acting: Acting, order: Unload) -> None:
    plans = check_unload(play, acting, order)
    if not willingness.steel(play, acting.unit):
        return
    state = play.state
    for carrier, spots, efforts in plans:
        passengers = [state.elements[key] for key in spots]
        _pay(play, acting, [carrier, *passengers], efforts)
        for unit in dict.fromkeys(passenger.unit for passenger in passengers):
            stands = tuple(Stand(p.key, spots[p.key]) for p in passengers if p.unit == unit)
            play.emit(Unloaded(unit, carrier.key, stands, towed=all(map(_towed, passengers))))
    out = [state.elements[key] for key in order.passengers]
    hidden.spot(play, out)
    for unit in dict.fromkeys(element.unit for element in out):
        works.occupy(play, unit, [element for element in out if element.unit == unit])
        objectives.take(play, unit, {element.key: () for element in out})
    apfc.fire(play, acting.unit)
