"""The toy ruleset's fire between battles. Every toy gun has radar, and a trench stops yellow."""

from rules.engine.dice import Die
from rules.engine.gunnery import Hit, Search

POT = ("red", "red", "yellow", "green")


class ToyGunnery:
    def shells(self, battery, *, at_infantry):
        return ["shell"] if _has_guns(battery) and battery.unit.munitions.get("shell") else []

    def search(self, battery, missions):
        return Search(Die.D8 if missions == 1 else Die.D10, 6) if _has_guns(battery) else None

    def bombard(self, salvo, caught, dice):
        elements = {element.key: element for element in salvo.target.unit.elements}
        return [_hit(salvo, elements[key], dice) for key in caught]

    def counter_battery(self, salvo, dice):
        return [_hit(salvo, salvo.target.unit.elements[0], dice)]


def _has_guns(troop):
    return any(troop.designs[e.design].spec["toy"] == "gun" for e in troop.unit.elements)


def _hit(salvo, element, dice):
    (chit,) = dice.draw(POT, 1, salvo.battery.unit.key, "damage")
    hurt = chit == "yellow" and not salvo.target.dug_in
    return Hit(element.key, chit == "red", ("damaged",) if hurt else element.damage, (chit,))
