"""What a battery has to fire with."""

from rules.dirtside.equipment import Artillery, Grade, Munition
from rules.dirtside.orders import Sheaf
from rules.dirtside.pieces import Element, Place, Unit
from rules.dirtside.state import State
from rules.engine.decisions import Refused
from rules.engine.troops import Confidence

SHELLS = (Munition.HEF, Munition.MAK)
SHEAF_SPREAD = 4  # inches for each gun after the first


def calibre(element: Element) -> Artillery | None:
    return element.vehicle.artillery if element.vehicle else None


def working_guns(state: State, unit: str) -> list[Element]:
    """An off-table battery's towed guns are always unlimbered."""
    off_table = state.units[unit].place is Place.OFF_TABLE
    guns = (element for element in state.members(unit) if calibre(element))
    return [gun for gun in guns if not gun.systems_down and (off_table or gun.exposed)]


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
    if not guns or battery.place not in (Place.TABLE, Place.OFF_TABLE):
        raise Refused(
            "no_guns", "DS-9.1", f"{battery.name} has no gun ready to fire. Use another battery."
        )
    if battery.panicked or battery.confidence is Confidence.ROUTED:
        raise Refused(
            "routed", "DS-5.2", f"{battery.name} is in no state to fire. Use another battery."
        )
    if munition is None:
        if sheaf is Sheaf.CONVERGED or any(calibre(gun) is Artillery.HEAVY_ROCKET for gun in guns):
            message = "Harassing fire takes an open sheaf, and no heavy rockets. Fire HEF or MAK."
            raise Refused("cannot_harass", "DS-9.3", message)
    elif munition not in SHELLS or not state.secrets[battery.key].munitions.get(munition):
        message = f"{battery.name} has no {munition} marker to fire. Use HEF or MAK that it has, or harass."
        raise Refused("no_marker", "DS-9.3", message)
    return guns
