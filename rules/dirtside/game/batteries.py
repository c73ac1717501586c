"""What a battery has to fire with, and reloading it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, zip_longest

from rules.dirtside.design.profile import READY_MARKERS, munitions
from rules.dirtside.equipment import Artillery, Grade, Munition
from rules.dirtside.events.artillery import CargoPassed, Reloaded
from rules.dirtside.game.actions import check_whole_activation, spend_activation
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import Reload, Sheaf
from rules.dirtside.pieces import Element, Place, Unit
from rules.dirtside.procedures import Acting
from rules.dirtside.state import State
from rules.dirtside.table.formation import VEHICLE_GAP
from rules.engine.decisions import Refused
from rules.engine.troops import Confidence

SHELLS = (Munition.HEF, Munition.MAK)
MASS_DESTRUCTION = (Munition.NUKE, Munition.BIOCHEM)
ONE_MARKER = (Munition.SMOKE, Munition.MINES, Munition.NUKE)
OUT_OF_SIGHT = (Place.OFF_TABLE, Place.ORBIT)
SHEAF_SPREAD = 4  # inches for each gun after the first
ORBIT_TURNS = 4


def calibre(element: Element) -> Artillery | None:
    return element.vehicle.artillery if element.vehicle else None


def working_guns(state: State, unit: str) -> list[Element]:
    """An off-table battery's towed guns are always unlimbered."""
    off_table = state.units[unit].place in OUT_OF_SIGHT
    guns = (element for element in state.members(unit) if calibre(element))
    return [
        gun for gun in guns if not (gun.systems_down or gun.wading) and (off_table or gun.exposed)
    ]


def best_radar(state: State, unit: str) -> Grade:
    vehicles = (e.vehicle for e in state.members(unit) if not e.systems_down)
    radars = (vehicle.cbr for vehicle in vehicles if vehicle)
    return max(radars, key=lambda grade: grade.die, default=Grade.NONE)


def sheaf_length(sheaf: Sheaf, guns: int) -> float:
    return 0 if sheaf is Sheaf.CONVERGED else SHEAF_SPREAD * (guns - 1)


def check_battery(
    state: State, battery: Unit, munition: Munition | None, sheaf: Sheaf
) -> list[Element]:
    """Returns the guns that would fire the mission."""
    guns = working_guns(state, battery.key)
    if not guns or battery.place not in (Place.TABLE, *OUT_OF_SIGHT):
        raise Refused(
            "no_guns", "DS-9.1", f"{battery.name} has no gun ready to fire. Use another battery."
        )
    if battery.panicked or battery.confidence is Confidence.ROUTED:
        raise Refused(
            "routed", "DS-5.2", f"{battery.name} is in no state to fire. Use another battery."
        )
    if (
        battery.place is Place.ORBIT
        and state.house_rules.orbit_windows
        and state.turn % ORBIT_TURNS != 1
    ):
        message = f"{battery.name} is overhead only in turns 1, 5, 9 and so on. Wait for it."
        raise Refused("no_window", "DS-9.13", message)
    if any(gun.reloading(state.turn) for gun in guns):
        message = f"The rockets of {battery.name} fire every other turn, and are reloading."
        raise Refused("reloading", "WW-6", message)
    if munition is None:
        if sheaf is Sheaf.CONVERGED or any(calibre(gun) is Artillery.HEAVY_ROCKET for gun in guns):
            message = "Harassing fire takes an open sheaf, and no heavy rockets. Fire for effect."
            raise Refused("cannot_harass", "DS-9.3", message)
        return guns
    check_munition(state, guns, munition, 1)
    converged = sheaf is Sheaf.CONVERGED
    if (munition in ONE_MARKER and not converged) or (munition is Munition.BIOCHEM and converged):
        message = "Smoke, mines and nukes take a converged sheaf, and biochem an open one."
        raise Refused("wrong_sheaf", "DS-9.4", message)
    return guns


def check_munition(state: State, firers: list[Element], munition: Munition, markers: int) -> None:
    unit = state.units[firers[0].unit]
    if not all(each.vehicle and munition in munitions(each.vehicle) for each in firers):
        raise Refused(
            "wrong_munition",
            "DS-9.2",
            f"{unit.name} cannot use {munition}. Choose another munition.",
        )
    if munition in MASS_DESTRUCTION and not state.house_rules.mass_destruction:
        message = "The players have not agreed to nuclear or biochemical weapons. Choose another."
        raise Refused("not_agreed", "DS-9.2", message)
    if state.secrets[unit.key].ready.get(munition, 0) < markers:
        message = f"{unit.name} has too little {munition} ready. Use what it has loaded."
        raise Refused("no_marker", "DS-9.3" if calibre(firers[0]) else "DS-10.4", message)


def racks(elements: Iterable[Element]) -> int:
    """How many markers a unit can have ready: three for a battery, else one a load or a layer."""
    vehicles = [element.vehicle for element in elements if element.vehicle]
    if any(vehicle.artillery for vehicle in vehicles):
        return READY_MARKERS
    return sum(vehicle.dfo_loads + vehicle.minelayer for vehicle in vehicles)


def mixed_load(stock: Mapping[str, int], room: int) -> dict[str, int]:
    """One of each type in turn, until the racks are full."""
    piles = ([kind.value] * min(stock.get(kind, 0), room) for kind in Munition)
    dealt = [kind for kind in chain.from_iterable(zip_longest(*piles)) if kind]
    return dict(Counter(dealt[:room]))


def check_reload(
    scene: Scene, acting: Acting, order: Reload
) -> tuple[dict[str, int], dict[str, int]]:
    """Returns the new ready markers, and the cargo loads that each transport passes over."""
    state, unit = scene.state, scene.state.units[acting.unit]
    secrets, members = state.secrets[unit.key], state.members(unit.key)
    users = [e for e in members if calibre(e) or (e.vehicle and e.vehicle.minelayer)]
    if not users:
        raise Refused("no_guns", "DS-9.11", f"{unit.name} has no guns or minelayers to reload.")
    check_whole_activation(scene, (), "DS-9.11", idle=members)
    ready = +Counter(secrets.ready)
    spare, room = Counter(secrets.munitions) - ready, racks(users)
    if not spare:
        raise _cannot_reload(f"{unit.name} has no spare markers. Use what it has loaded.")
    transports = {} if unit.place in OUT_OF_SIGHT else _transports(scene, unit, users)
    loads_a_marker = sum(bool(calibre(element)) for element in users) or 1
    most = room if unit.place in OUT_OF_SIGHT else sum(transports.values()) // loads_a_marker
    topped_up = ready + Counter(mixed_load(spare, min(room - ready.total(), most)))
    wanted = Counter(each.value for each in order.markers) or topped_up
    fresh = wanted - ready
    if max(fresh.total(), 1) > most and wanted.total() <= room:
        raise _cannot_reload(
            f"Each marker for {unit.name} takes {loads_a_marker} of the cargo loads of unactivated "
            'transports within 3", in another unit. Bring more up, or load less.'
        )
    if not fresh or fresh - spare or wanted.total() > room:
        raise _cannot_reload(
            f"{unit.name} can have {room} ready. Name a new load from the markers that it holds."
        )
    owed, passed = fresh.total() * loads_a_marker, {}
    for key, aboard in transports.items():
        if loads := min(owed, aboard):
            passed[key], owed = loads, owed - loads
    return dict(wanted), passed


def _cannot_reload(message: str) -> Refused:
    return Refused("cannot_reload", "DS-9.11", message)


def _transports(scene: Scene, unit: Unit, users: list[Element]) -> dict[str, int]:
    """The loads left aboard each that can reach the guns."""
    units = scene.state.units
    return {
        truck.key: truck.vehicle.cargo - truck.loads_used
        for truck in scene.state.in_view(unit.side)
        if truck.vehicle and truck.vehicle.cargo > truck.loads_used
        if not (units[truck.unit].activated or truck.action_owed or truck.airborne)
        if any(scene.table.within(user, truck, VEHICLE_GAP) for user in users if user.exposed)
    }


def reload(play: Play, acting: Acting, order: Reload) -> None:
    ready, passed = check_reload(play, acting, order)
    spend_activation(play, acting.unit, play.state.members(acting.unit))
    for key, loads in passed.items():
        play.emit(CargoPassed(play.state.elements[key].unit, key, loads))
    play.emit(Reloaded(acting.side, acting.unit, ready))
