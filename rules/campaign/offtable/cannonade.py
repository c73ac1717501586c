"""Bombardment, and the counter-battery fire that answers it (CA-12, CA-13)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from rules.campaign.offtable.lots import choose
from rules.campaign.rolls import Check, Roller
from rules.campaign.settings import Settings
from rules.campaign.theatre.orders import Order
from rules.engine.dice import Dice
from rules.engine.gunnery import Gunnery, Hit, Salvo, Troop


@dataclass(frozen=True)
class Mission:
    """One marker, fired. Units are named by their keys."""

    battery: str
    target: str
    munition: str
    hits: Sequence[Hit]
    lots: Sequence[Check] = ()  # they tell how large the target is, so only its owner sees them


@dataclass
class Cannonade:
    """One exchange of fire. Every battery fires as it stood before any shell fell."""

    troops: Mapping[str, Troop]
    gunnery: Gunnery
    settings: Settings
    dice: Dice
    options: Mapping[str, Any]
    missions: list[Mission] = field(default_factory=list)
    _shelled: dict[str, Troop] = field(default_factory=dict)

    def bombard(
        self, key: str, order: Order, targets: Sequence[str], *, at_infantry: bool
    ) -> list[Mission]:
        battery, rules, fired = self.troops[key], self.settings, []
        most = rules.bombardment_missions
        for _ in range(min(most, rules.scooting_missions) if order.shoot_and_scoot else most):
            shells = self.gunnery.shells(battery, at_infantry=at_infantry)
            munition = next((kind for kind in shells if order.munition in ("", kind)), None)
            standing = [troop for troop in map(self._now, targets) if troop.unit.elements]
            if munition is None or not standing:
                break
            names = [troop.unit.name for troop in standing]
            place, lots = choose(self.dice, names, key, "the unit shelled")
            salvo = Salvo(battery, standing[place], munition, self.options)
            hits = self.gunnery.bombard(salvo, self._caught(salvo, lots), self.dice)
            fired.append(self._fall(salvo, hits, lots))
            battery = _less_a_marker(battery, munition)
        return fired

    def search(self, key: str, missions: int) -> Check | None:
        """None if the unit has no radar, or nothing to answer with."""
        battery = self.troops[key]
        if not self.gunnery.shells(battery, at_infantry=False):
            return None
        if (search := self.gunnery.search(battery, missions)) is None:
            return None
        roller = Roller(self.dice, key, battery.unit.name)
        roller.passes("counter-battery radar", search.needs, die=search.die)
        return roller.checks[0]

    def strike(self, key: str, target: str) -> Mission:
        battery = self.troops[key]
        munition = self.gunnery.shells(battery, at_infantry=False)[0]
        salvo = Salvo(battery, self._now(target), munition, self.options)
        return self._fall(salvo, self.gunnery.counter_battery(salvo, self.dice))

    def survives(self, key: str) -> bool:
        return key in self.troops and bool(self._now(key).unit.elements)

    def _now(self, key: str) -> Troop:
        return self._shelled.get(key, self.troops[key])

    def _caught(self, salvo: Salvo, lots: list[Check]) -> list[str]:
        left, count = list(salvo.target.unit.elements), self.settings.elements_shelled
        if len(left) <= count:
            return [element.key for element in left]
        caught = []
        for _ in range(count):
            names = [element.name for element in left]
            place, rolled = choose(self.dice, names, salvo.battery.unit.key, "an element shelled")
            caught.append(left.pop(place).key)
            lots += rolled
        return caught

    def _fall(self, salvo: Salvo, hits: Sequence[Hit], lots: Sequence[Check] = ()) -> Mission:
        target = salvo.target.unit.key
        self._shelled[target] = _after(salvo.target, hits)
        self.missions.append(Mission(salvo.battery.unit.key, target, salvo.munition, hits, lots))
        return self.missions[-1]


def _less_a_marker(battery: Troop, munition: str) -> Troop:
    held = battery.unit.munitions
    left = held | {munition: held[munition] - 1}
    return replace(battery, unit=replace(battery.unit, munitions=left))


def _after(troop: Troop, hits: Iterable[Hit]) -> Troop:
    struck = {hit.element: hit for hit in hits}
    elements = tuple(
        replace(element, damage=hit.damage) if hit else element
        for element in troop.unit.elements
        if not ((hit := struck.get(element.key)) and hit.lost)
    )
    return replace(troop, unit=replace(troop.unit, elements=elements))
