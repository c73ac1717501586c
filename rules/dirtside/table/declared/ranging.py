"""The one question that settles range, sight and arc for all of a unit's weapons."""

from itertools import product

from rules.dirtside import weapons
from rules.dirtside.arms import ALL_ROUND, Arms, System, armoury
from rules.dirtside.pieces import Element
from rules.dirtside.state import State
from rules.dirtside.weapons import Band
from rules.engine.decisions import Option

BEYOND, UNSEEN, OUT_OF_ARC = "out of range", "out of sight", "out of arc"


class Ranging:
    """The distances at which anything changes when one unit fires on another.

    With `main`, only each element's first weapon counts, as in a platoon's usual volley.
    """

    def __init__(self, state: State, firer: Element, target: Element, *, main: bool) -> None:
        weather = state.house_rules.weather
        targets = {each.design: each for each in (target, *state.exposed(target.unit))}.values()
        self._useful: set[Arms] = set()
        marks: set[int] = set()
        for element, enemy in product((firer, *state.exposed(firer.unit)), targets):
            worse = weather.heavy + bool(element.damaged or element.modules_damaged)
            limits = ((a, _limits(a, enemy, worse)) for a in armoury(element.design).values())
            for arms, reaches in [pair for pair in limits if pair[1]][: 1 if main else None]:
                self._useful.add(arms)
                marks.update(reaches)
        if any(weather.sight < arms.reach for arms in self._useful):
            marks.add(weather.sight)
        self.marks = tuple(sorted(marks))
        self.asks_arc = any(arms.arc < ALL_ROUND for arms in self._useful)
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
        failures = (BEYOND, UNSEEN, *[OUT_OF_ARC] * self.asks_arc)
        return (*measured, *(Option(failure, failure.capitalize()) for failure in failures))


def all_round_marks(state: State, firer: Element, target: Element) -> set[int]:
    """Those of this firer's weapons that cannot be out of arc."""
    weather = state.house_rules.weather
    worse = weather.heavy + bool(firer.damaged or firer.modules_damaged)
    free = (arms for arms in armoury(firer.design).values() if arms.arc == ALL_ROUND)
    marks = {mark for arms in free for mark in _limits(arms, target, worse)}
    return marks | {weather.sight} if marks else marks


def armoured(element: Element) -> bool:
    vehicle = element.vehicle
    return bool(vehicle and (vehicle.modules or (vehicle.armour and not vehicle.towed)))


def _limits(arms: Arms, target: Element, bands_worse: int) -> tuple[int, ...]:
    sky = (arms.sky,) if arms.sky and target.airborne else ()
    return (*sky, *_ground_limits(arms, target, bands_worse))


def _ground_limits(arms: Arms, target: Element, bands_worse: int) -> tuple[int, ...]:
    if arms.gun and target.vehicle:
        return weapons.range_limits(arms.gun)
    if arms.gun:
        reach = weapons.range_on_infantry(arms.gun, bands_worse=bands_worse)
        return (reach,) if reach else ()
    anti_tank = arms.system in (System.MISSILE, System.IAVR)
    if arms.pierces and target.vehicle and not target.vehicle.modules:
        return (arms.reach,) if target.vehicle.armour <= arms.pierces else ()
    return (arms.reach,) if (target.vehicle if anti_tank else not armoured(target)) else ()
