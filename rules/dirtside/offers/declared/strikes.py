"""Artillery and air strikes on a real table, where there is no point to pick on a map."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.arms import armoury
from rules.dirtside.game.sorties import airworthy
from rules.dirtside.offers import support
from rules.dirtside.offers.menu import Menu
from rules.dirtside.pieces import Element
from rules.engine.decisions import Control, Field, Offer, Option

_CHOSEN = ("munition", "sheaf")


def calls(menu: Menu[p.Acting]) -> Iterator[Offer]:
    return _missions(support.calls(menu))


def artillery(menu: Menu[p.Acting]) -> Iterator[Offer]:
    offers = list(support.artillery(menu))
    missions = [each for each in offers if each.order["action"] == "counter_battery"]
    yield from _missions(missions)
    yield from (each for each in offers if each not in missions)


def _missions(singles: Iterable[Offer]) -> Iterator[Offer]:
    """Offers that differ only in munition and sheaf become one, in which those are chosen."""
    sheaves: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    first: dict[str, Offer] = {}
    for single in singles:
        title = single.label.rpartition(": ")[0]
        first.setdefault(title, single)
        sheaves[title, single.order.get("munition")].append(
            single.order.get("sheaf", o.Sheaf.ACROSS.value)
        )
    # Every munition of an offer must go with every one of its sheaves.
    munitions: dict[tuple[str, tuple[str, ...]], list[str | None]] = defaultdict(list)
    for (title, munition), legal in sheaves.items():
        munitions[title, tuple(legal)].append(munition)
    for (title, legal_sheaves), kinds in munitions.items():
        single, names = first[title], [kind or "harassing fire" for kind in kinds]
        alone = sum(each == title for each, _ in munitions) == 1
        fields = (
            *(field for field in single.fields if field.control is not Control.TEMPLATE),
            _field("munition", "Fire", zip(kinds, names, strict=True)),
            _field("sheaf", "Sheaf", zip(legal_sheaves, legal_sheaves, strict=True)),
        )
        order = {name: value for name, value in single.order.items() if name not in _CHOSEN}
        yield Offer(
            title if alone else f"{title}: {' or '.join(names)}", order, fields, single.kind
        )


def _field(name: str, label: str, choices: Iterable[tuple[Any, str]]) -> Field:
    options = tuple(Option(value, text[0].upper() + text[1:]) for value, text in choices)
    return Field(Control.CHOICE, name, label, options)


def sorties(menu: Menu[p.Acting]) -> Iterator[Offer]:
    """A strafing run is one offer for each weapon, and shares its craft among the targets."""
    state, side = menu.state, menu.pending.side
    flight = airworthy(state, menu.pending.unit)
    targets: dict[str, list[Element]] = defaultdict(list)
    for enemy in menu.scene.enemies(side) if flight else ():
        targets[enemy.unit].append(enemy)
    heading = state.sides[side].role.baseline.inward
    for weapon in dict.fromkeys(name for craft in flight for name in armoury(craft.design)):
        armed = [craft for craft in flight if weapon in armoury(craft.design)]
        runs = (
            (state.units[unit].name, o.FlyPass(None, heading, shots))
            for unit, elements in targets.items()
            if (shots := _run(menu, armed, weapon, elements))
        )
        yield from menu.pick(f"Attack with the {weapon}", Control.UNIT, "shots", "Target", runs)
    yield from (each for each in support.sorties(menu) if "shots" not in each.order)


def _run(
    menu: Menu[p.Acting], armed: list[Element], weapon: str, elements: list[Element]
) -> tuple[o.Shot, ...]:
    trials = (o.Shot(armed[0].key, weapon, element.key) for element in elements)
    targets = [shot.target for shot in trials if menu.legal(o.FlyPass(shots=(shot,)))]
    return tuple(
        o.Shot(craft.key, weapon, at) for craft, at in zip(armed, cycle(targets), strict=False)
    )
