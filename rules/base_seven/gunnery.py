"""Fire between battles, resolved as a support mission is in one."""

from collections.abc import Sequence

from rules.base_seven.design import DAMAGED, MUNITION, AntiVehicle, Design, Type, read_spec
from rules.base_seven.numbers import SANDBAGS, Weapon, dice_of, health_of, hit_number, save_number
from rules.engine.dice import Dice, Die
from rules.engine.gunnery import Hit, Salvo, Search, Troop
from rules.engine.setup import ElementSetup

LOCATES_ON = 9  # on a D10, and one easier for each further mission that the target has fired


def _design(troop: Troop, element: ElementSetup) -> Design:
    return read_spec(troop.designs[element.design].spec)


def _guns(battery: Troop) -> list[ElementSetup]:
    return [each for each in battery.unit.elements if _design(battery, each).kind is Type.GUN]


class BaseSevenGunnery:
    def shells(self, battery: Troop, *, at_infantry: bool) -> Sequence[str]:
        return [MUNITION] if battery.unit.munitions.get(MUNITION) and _guns(battery) else []

    def search(self, battery: Troop, missions: int) -> Search | None:
        """The game has no radar, so any battery may try, on a poor chance."""
        return Search(Die.D10, max(LOCATES_ON - missions + 1, 2)) if _guns(battery) else None

    def bombard(self, salvo: Salvo, caught: Sequence[str], dice: Dice) -> Sequence[Hit]:
        """Each hit goes on whichever can best bear it."""
        target, number = salvo.target, hit_number(salvo.battery.unit.quality)
        marks = {each.key: each for each in target.unit.elements if each.key in caught}
        designs = {key: _design(target, each) for key, each in marks.items()}
        health = {key: health_of(designs[key], damaged=bool(e.damage)) for key, e in marks.items()}
        draws: dict[str, list[str]] = {key: [] for key in marks}
        scores = [
            dice.roll(Die.D10, gun.key, "bombardment").score
            for gun in _guns(salvo.battery)
            for _ in range(
                dice_of(_design(salvo.battery, gun), Weapon.HEAVY, reduced=bool(gun.damage))
            )
        ]
        for score in filter(number.met_by, scores):
            key = max(health, key=lambda each: health[each].hits_left, default="")
            if not key or health[key].lost:
                break
            save = save_number(designs[key], SANDBAGS * target.dug_in, AntiVehicle.STANDARD)
            roll = dice.roll(Die.D10, key, "save").score
            result = "saved" if save.met_by(roll) else "not saved"
            draws[key].append(f"hit by a {score}, and {result} by a {roll} that needed {save}")
            health[key] = health[key] if save.met_by(roll) else health[key].struck()
        return [
            Hit(key, now.lost, (DAMAGED,) * (now.damaged and not now.lost), tuple(draws[key]))
            for key, now in health.items()
        ]

    def counter_battery(self, salvo: Salvo, dice: Dice) -> Sequence[Hit]:
        return self.bombard(salvo, [each.key for each in salvo.target.unit.elements], dice)
