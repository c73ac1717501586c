"""The one question that settles range, sight and arc for all of a unit's weapons."""

from collections.abc import Iterable, Iterator

from rules.dirtside import weapons
from rules.dirtside.arms import ALL_ROUND, Arms, System, armoury
from rules.dirtside.pieces import Element
from rules.dirtside.state import State
from rules.dirtside.weapons import Band
from rules.engine.decisions import Option

BEYOND, UNSEEN, OUT_OF_ARC = "out of range", "out of sight", "out of arc"


class Ranging:
    """The distances at which anything changes when one unit fires on another."""

    def __init__(self, state: State, firer: Element, target: Element) -> None:
        targets = [target, *state.exposed(target.unit)]
        carried = {
            arms
            for element in (firer, *state.exposed(firer.unit))
            for arms in armoury(element.design).values()
        }
        weather = state.house_rules.weather
        limits = {arms: set(_limits(arms, targets, weather.heavy)) for arms in carried}
        self._useful = [arms for arms in carried if limits[arms]]
        marks = set().union(*limits.values())
        if any(weather.sight < arms.reach for arms in self._useful):
            marks.add(weather.sight)
        self.marks: tuple[int, ...] = tuple(sorted(marks))
        self._banded = any(target.vehicle for target in targets) and any(
            arms.gun and weapons.range_limits(arms.gun) == self.marks for arms in self._useful
        )

    @property
    def options(self) -> tuple[Option, ...]:
        """An answer in inches is the first mark that the target is within, in plain sight."""
        measured = (
            Option(mark, f'{Band(place).title}, to {mark}"' if self._banded else f'Up to {mark}"')
            for place, mark in enumerate(self.marks)
        )
        limited = any(arms.arc < ALL_ROUND for arms in self._useful)
        failures = (BEYOND, UNSEEN, *[OUT_OF_ARC] * limited)
        return (*measured, *(Option(failure, failure.capitalize()) for failure in failures))


def armoured(element: Element) -> bool:
    vehicle = element.vehicle
    return bool(vehicle and (vehicle.modules or (vehicle.armour and not vehicle.towed)))


def _limits(arms: Arms, targets: Iterable[Element], heavy_weather: bool) -> Iterator[int]:
    anti_tank = arms.system in (System.MISSILE, System.IAVR)
    for target in targets:
        if arms.gun and target.vehicle:
            yield from weapons.range_limits(arms.gun)
        elif arms.gun:
            # A damaged gun loses a band.
            worse = (heavy_weather, heavy_weather + 1)
            yield from filter(
                None, (weapons.range_on_infantry(arms.gun, bands_worse=n) for n in worse)
            )
        elif target.vehicle if anti_tank else not armoured(target):
            yield arms.reach
