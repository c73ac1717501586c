"""Towing, and riding on tanks."""

from collections.abc import Sequence

from rules.dirtside.design.spec import Design, Team, Vehicle
from rules.ww2.spec import FULL_SQUADS, HEADQUARTERS, Aircraft

TOWING_SHARE = 0.75
RIDING_SPEED = 6
SMALLEST_RIDDEN = 3


def is_period_gun(design: Design) -> bool:
    return isinstance(design, Vehicle) and design.towed and design.period is not None


def smallest_tractor(gun: Vehicle) -> int:
    return gun.size - (gun.period is not None)


def can_tow(tractor: Vehicle, load: Sequence[Design]) -> bool:
    """A gun of the period needs a tractor of the period, which then carries nothing else."""
    gun, *others = load
    if others or not isinstance(gun, Vehicle) or tractor.towed or tractor.period is None:
        return False
    return tractor.size >= smallest_tractor(gun) and not isinstance(tractor.period, Aircraft)


def carries_outside(vehicle: Vehicle) -> bool:
    """An AFV with no room inside, so that any troops on it are riders."""
    machine = vehicle.period
    if machine is None or machine.towed or machine.troop_room or isinstance(machine, Aircraft):
        return False
    return bool(machine.armour and machine.guns) and machine.size >= SMALLEST_RIDDEN


def can_ride(vehicle: Vehicle, load: Sequence[Design]) -> bool:
    squad = load[0].period if len(load) == 1 and isinstance(load[0], Team) else None
    return carries_outside(vehicle) and bool(squad and squad.trade in FULL_SQUADS | HEADQUARTERS)


def laden_move(vehicle: Vehicle, move: float, load: Sequence[Design]) -> float:
    if any(map(is_period_gun, load)):
        return move * TOWING_SHARE
    ridden = carries_outside(vehicle) and any(isinstance(each, Team) for each in load)
    return min(move, RIDING_SPEED) if ridden else move
