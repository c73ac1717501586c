"""Offers for artillery, aircraft, landings, engineers and smoke."""

from collections.abc import Iterator
from itertools import product

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside import weapons
from rules.dirtside.arms import armoury
from rules.dirtside.equipment import Munition
from rules.dirtside.game import batteries, fires, hidden, landings, structures, turns
from rules.dirtside.game.artillery import call_die
from rules.dirtside.game.sorties import airworthy
from rules.dirtside.offers.menu import Menu, any_of, offer, option
from rules.dirtside.offers.sequence import place_name
from rules.dirtside.pieces import Element, Place
from rules.dirtside.state import State
from rules.dirtside.table.landmarks import feature_name
from rules.engine.decisions import Control, Offer
from rules.engine.geometry import Point, rounded
from rules.engine.setup import TableKind

STAND_OFF = 6
SHARES = (0.2, 0.5, 0.8)


def _loaded(state: State, unit: str) -> list[Munition]:
    return [munition for munition in Munition if state.secrets[unit].ready.get(munition)]


def _missions(state: State, battery: str) -> Iterator[tuple[str, Munition | None, o.Sheaf]]:
    for munition, sheaf in product((*_loaded(state, battery), None), o.Sheaf):
        yield f"{munition or 'harassing fire'}, {sheaf}", munition, sheaf


def _enemy_units(menu: Menu[p.Acting]) -> dict[str, Element]:
    """An element of each that can be seen, by the unit's name."""
    return {
        menu.state.units[each.unit].name: each for each in menu.scene.enemies(menu.pending.side)
    }


def artillery(menu: Menu[p.Acting]) -> Iterator[Offer]:
    state, side, unit = menu.state, menu.pending.side, menu.pending.unit
    yield from menu.plain("Move to new firing positions", o.Relocate())
    yield from _reloads(menu)
    fired = [each for each in state.fielded(state.enemy_of(side)) if each.missions_from_spot]
    for label, munition, sheaf in _missions(state, unit) if fired else ():
        targets = ((each.name, o.CounterBattery(each.key, munition, sheaf)) for each in fired)
        yield from menu.pick(f"Counter-battery: {label}", Control.UNIT, "target", "Target", targets)


def calls(menu: Menu[p.Acting]) -> Iterator[Offer]:
    state, side, unit = menu.state, menu.pending.side, menu.pending.unit
    observers = [each for each in state.members(unit) if each.placed and call_die(state, each)]
    guns = [
        each for each in turns.unactivated(state, side) if batteries.working_guns(state, each.key)
    ]
    aims = _aims(menu) if observers and guns else {}
    for observer, battery in product(observers, guns):
        for label, munition, sheaf in _missions(state, battery.key):
            orders = (
                (name, o.CallFire(observer.key, battery.key, at, munition, sheaf))
                for name, at in aims.items()
            )
            title = f"{observer.name} calls {battery.name}: {label}"
            yield from menu.pick(title, Control.TEMPLATE, "at", "Aim", orders)


def _aims(menu: Menu[p.Acting]) -> dict[str, Point | None]:
    """The enemy's units, hidden markers and minefields; or with none, the objectives."""
    state, enemy = menu.state, menu.state.enemy_of(menu.pending.side)
    if state.table is TableKind.DECLARED:
        return {place_name(None): None}
    aims = {name: element.at for name, element in _enemy_units(menu).items()}
    aims |= {f"Marker {each.letter}": each.at for each in hidden.markers_of(menu.scene, enemy)}
    aims |= {each.name: each.at for each in state.hazards.values() if each.side == enemy}
    return aims or {each.name: each.at for each in state.objectives if each.at}


def _reloads(menu: Menu[p.Acting]) -> Iterator[Offer]:
    unit = menu.pending.unit
    stock, room = menu.state.secrets[unit].munitions, batteries.racks(menu.state.members(unit))
    loads = {f"{kind} only": (kind,) * min(stock.get(kind, 0), room) for kind in Munition}
    orders = [(name, o.Reload(markers)) for name, markers in loads.items() if markers]
    if orders:
        orders.insert(0, ("A mix", o.Reload()))
        yield from menu.pick("Reload", Control.CHOICE, "markers", "With", orders)


def landing_sites(state: State) -> list[Point | None]:
    field = state.scenario.battlefield
    if state.table is TableKind.DECLARED:
        return [None]
    return [rounded((field.width * x, field.depth * y)) for x, y in product(SHARES, SHARES)]


def sorties(menu: Menu[p.Acting]) -> Iterator[Offer]:
    """Suggested runs come straight at the target: from the side's baseline, if there is room."""
    state = menu.state
    flight = airworthy(state, menu.pending.unit)
    if not flight:
        return
    for name, aim in _aims(menu).items():
        at, heading = _run_at(menu, aim)
        for load, bombs in _bomb_loads(state, flight):
            target = f" {name}" * (aim is not None)
            yield from menu.plain(f"Bomb{target} with {load}", o.FlyPass(at, heading, bombs=bombs))
    for name, enemy in _enemy_units(menu).items():
        at, heading = _run_at(menu, enemy.at)
        for weapon in dict.fromkeys(arms for craft in flight for arms in armoury(craft.design)):
            shots = tuple(
                o.Shot(e.key, weapon, enemy.key) for e in flight if weapon in armoury(e.design)
            )
            yield from menu.plain(f"Attack {name} with the {weapon}", o.FlyPass(at, heading, shots))
    heading = state.sides[menu.pending.side].role.baseline.inward
    for label, land in (("Overfly the table", False), ("Land", True)):
        runs = ((place_name(at), o.FlyPass(at, heading, land=land)) for at in landing_sites(state))
        yield from menu.pick(label, Control.POINT, "at", "Where", runs)


def _run_at(menu: Menu[p.Acting], aim: Point | None) -> tuple[Point | None, float]:
    heading = menu.state.sides[menu.pending.side].role.baseline.inward
    at = menu.scene.table.shifted(aim, heading, -STAND_OFF)
    if at is None or menu.state.scenario.battlefield.holds(at):
        return at, heading
    return menu.scene.table.shifted(aim, heading, STAND_OFF), (heading + 180) % 360


def _bomb_loads(state: State, flight: list[Element]) -> Iterator[tuple[str, tuple[o.Bombs, ...]]]:
    """A load from each craft; or all that one craft has."""
    left = {e.key: e.vehicle.dfo_loads - e.loads_used for e in flight if e.vehicle}
    carriers = [key for key, loads in left.items() if loads > 0]
    for munition in _loaded(state, flight[0].unit) if carriers else ():
        ready = state.secrets[flight[0].unit].ready[munition]
        yield munition, tuple(o.Bombs(key, munition) for key in carriers[:ready])
        if (loads := min(ready, left[carriers[0]])) > 1:
            yield f"{loads} loads of {munition}", (o.Bombs(carriers[0], munition, loads),)


def descents(menu: Menu[p.Choosing]) -> Iterator[Offer]:
    state, side = menu.state, menu.pending.side
    aloft = landings.overhead(state, side)
    for unit in aloft:
        drops = ((place_name(at), o.Drop(unit.key, at)) for at in landing_sites(state))
        yield from menu.pick(f"Drop {unit.name}", Control.POINT, "at", "Aim", drops)
    landers = [unit for unit in aloft if landings.can_land(state, unit.key)]
    keys = tuple(unit.key for unit in landers)
    loads: dict[str, list[tuple[str, ...]]] = {unit.name: [(unit.key,)] for unit in landers}
    if len(keys) > 1:
        loads["together, in assault landers"] = [(key,) for key in keys]
        loads["together, in a dropship"] = [keys[: landings.DROPSHIP_UNITS]]
    for label, craft in loads.items():
        sites = (
            (place_name(at), o.Land(tuple(o.Landing(units, at) for units in craft)))
            for at in landing_sites(state)
        )
        yield from menu.pick(f"Land {label}", Control.POINT, "landings", "Where", sites)


def unloading(menu: Menu[p.Choosing]) -> Iterator[Offer]:
    state, side = menu.state, menu.pending.side
    ships = dict.fromkeys(
        unit.dropship or "" for unit in landings.overhead(state, side, Place.ABOARD)
    )
    unloads = ((ship, o.UnloadDropship(ship)) for ship in ships)
    yield from menu.pick("Unload a dropship", Control.CHOICE, "dropship", "Which", unloads)


def engineering(menu: Menu[p.Acting]) -> Iterator[Offer]:
    state, side = menu.state, menu.pending.side
    members = state.exposed(menu.pending.unit)
    for element in members:
        name, key, vehicle = element.name, element.key, element.vehicle
        if vehicle and vehicle.minelayer:
            yield from menu.plain(f"{name}: lay mines", o.LayMines(key))
        if vehicle and vehicle.bridge:
            yield from menu.plain(
                f"{name}: {'lift' if element.bridge_laid else 'lay'} its bridge", o.WorkBridge(key)
            )
        if vehicle and (vehicle.recovery or vehicle.engineering):
            repairs = ((each.name, o.Repair(key, each.key)) for each in state.in_view(side))
            yield from menu.pick(f"{name}: repair", Control.CHOICE, "target", "Vehicle", repairs)
        if element.engineer:
            yield from _demolitions(menu, element)
    if engineers := [element for element in members if element.engineer]:
        yield from _clearances(menu, engineers)


def _demolitions(menu: Menu[p.Acting], engineer: Element) -> Iterator[Offer]:
    name, key = engineer.name, engineer.key
    vehicles = (
        (each.name, o.Demolish(key, each.key)) for each in menu.scene.enemies(engineer.side)
    )
    yield from menu.pick(f"{name}: demolish a vehicle", Control.CHOICE, "target", "Which", vehicles)
    standing = structures.buildings(menu.state).items()
    buildings = ((title, o.Demolish(key, feature=index)) for index, (title, _) in standing)
    yield from menu.pick(
        f"{name}: demolish a building", Control.CHOICE, "feature", "Which", buildings
    )
    yield from menu.plain(f"{name}: blow the bridge", o.Demolish(key))


def _clearances(menu: Menu[p.Acting], engineers: list[Element]) -> Iterator[Offer]:
    yield from menu.plain("Dig a position", o.DigIn())
    blazes = ((cloud.fire, o.FightFire(cloud.fire)) for cloud in menu.state.clouds if cloud.fire)
    yield from menu.pick("Fight a fire", Control.CHOICE, "fire", "Which", blazes)
    for field in menu.state.hazards:
        able = [each for each in engineers if menu.legal(o.ClearMines(field, (each.key,)))]
        yield from _for_each(f"Clear {field}", o.ClearMines(field, ()), able)


def _for_each(label: str, order: o.Order, elements: list[Element]) -> Iterator[Offer]:
    if elements:
        options = tuple(option(each.key, each.name, actor=each.key) for each in elements)
        yield offer(label, order, any_of("elements", "Which", options))


def screening(menu: Menu[p.Acting]) -> Iterator[Offer]:
    """Smoke, and shots at the terrain itself."""
    state, field = menu.state, menu.state.scenario.battlefield
    members = state.exposed(menu.pending.unit)
    able = [element for element in members if menu.legal(o.MakeSmoke((element.key,)))]
    yield from _for_each("Make smoke", o.MakeSmoke(()), able)
    buildings = list(structures.buildings(state))
    flammable = [
        index for index, each in enumerate(field.features) if each.terrain in fires.FLAMMABLE
    ]
    for element in members:
        for name, arms in armoury(element.design).items():
            marks = buildings * bool(arms.gun or arms.launchers)
            marks += flammable * weapons.starts_fires(arms.gun)
            shots = ((feature_name(field, n), o.FireAtTerrain(element.key, name, n)) for n in marks)
            yield from menu.pick(
                f"{element.name}: {name} at terrain", Control.CHOICE, "feature", "Target", shots
            )
