"""Offers to fly: a few good courses on a mapped table, and each kind of attack on a real one."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from msgspec.structs import replace

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.arms import armoury
from rules.dirtside.game.shots import possible_shots
from rules.dirtside.offers.menu import Menu, offer, option
from rules.dirtside.pieces import Element
from rules.engine.decisions import Control, Field, Offer, Refused
from rules.engine.geometry import Point
from rules.ww2 import bombing, flak, flight
from rules.ww2.airmanship import role_of
from rules.ww2.spec import Role
from rules.ww2.tables import FLYING_HEIGHTS, Height

HEIGHTS = "A dive needs low height. Light flak reaches low, an MVC/3 medium, and heavier guns all."
SECOND_AIM = 4  # inches beyond the first


def flying(menu: Menu[p.Acting]) -> Iterator[Offer]:
    try:
        craft = flight.check_ready(menu.state, menu.pending.unit)
    except Refused:
        return
    speed, radius, _ = flight.limits(craft)
    start = "" if craft[0].airborne else " from any edge"
    crib = f'Fly {speed / 2:g}" to {speed}"{start}, in turns no tighter than {radius}" in radius.'
    offers = [*_strafing(menu, craft), *_bombing(menu, craft), *_patrolling(menu, craft)]
    yield from (replace(first, note=f"{crib} {HEIGHTS}") for first in offers[:1])
    yield from offers[1:]


def _enemy_units(menu: Menu[p.Acting]) -> dict[str, list[Element]]:
    units: dict[str, list[Element]] = {}
    for enemy in menu.scene.enemies(menu.pending.side):
        units.setdefault(menu.state.units[enemy.unit].name, []).append(enemy)
    return units


def _aims(menu: Menu[p.Acting]) -> dict[str, Point | None]:
    if menu.scene.table.asks_people:
        return {"": None}
    aims = {f" {name}": elements[0].at for name, elements in _enemy_units(menu).items()}
    field = menu.state.scenario.battlefield
    return aims or {" the middle of the table": (field.width / 2, field.depth / 2)}


def _at_each_height(menu: Menu[p.Acting], label: str, order: o.Fly) -> Iterator[Offer]:
    orders = ((name.capitalize(), replace(order, height=name)) for name in FLYING_HEIGHTS)
    return menu.pick(label, Control.CHOICE, "height", "Height", orders)


def _patrolling(menu: Menu[p.Acting], craft: Sequence[Element]) -> Iterator[Offer]:
    if craft[0].at:
        yield from _at_each_height(menu, "Fly straight on", o.Fly())
    for name, at in _aims(menu).items():
        label = f"Fly over{name}" if name else "Fly without attacking"
        yield from _at_each_height(menu, label, o.Fly(at))


def _bombing(menu: Menu[p.Acting], craft: Sequence[Element]) -> Iterator[Offer]:
    loads = {e.key: len(bombing.aboard(menu.state, e)) for e in bombing.armed(menu.state, craft)}
    ways = {"every bomb": [o.Stick(key, count) for key, count in loads.items()]}
    if halves := {key: count // 2 for key, count in loads.items() if count > 1}:
        ways["half the bombs"] = first = [o.Stick(key, count) for key, count in halves.items()]
        if role_of(craft[0]) is Role.BOMBER:
            rest = (o.Stick(key, loads[key] - count, SECOND_AIM) for key, count in halves.items())
            ways["half on each of two targets in line"] = [*first, *rest]
    for name, at in _aims(menu).items() if loads else ():
        for words, sticks in ways.items():
            yield from _at_each_height(menu, f"Bomb{name}: {words}", o.Fly(at, bombs=tuple(sticks)))


def _strafing(menu: Menu[p.Acting], craft: Sequence[Element]) -> Iterator[Offer]:
    """With the machine guns together, or with each heavier weapon, shared among the targets."""
    batteries: dict[str, set[str]] = {}
    for arms in (arms for each in craft for arms in armoury(each.design).values()):
        batteries.setdefault("machine guns" if arms.calibre else arms.name, set()).add(arms.name)
    for words, names in batteries.items():
        runs: dict[tuple[Point | None, str], list[tuple[str, o.Fly]]] = {}
        for name, targets in _enemy_units(menu).items():
            order = _run_on(menu, craft, names, targets)
            if order.shots and menu.legal(order):
                runs.setdefault((order.at, order.height), []).append((name, order))
        for (_, height), found in runs.items():
            options = tuple(option(order.shots, name) for name, order in found)
            label = f"Attack with the {words}, at {height} height"
            yield offer(label, found[0][1], Field(Control.UNIT, "shots", "Target", options))


def _run_on(
    menu: Menu[p.Acting], craft: Sequence[Element], weapons: set[str], targets: list[Element]
) -> o.Fly:
    level = max(flak.height_of(targets[0]), Height.LOW) if targets[0].airborne else Height.LOW
    order = o.Fly(targets[0].at, height=next(k for k, v in FLYING_HEIGHTS.items() if v is level))
    try:
        course = flight.plot(menu.scene, craft, order)
    except Refused:
        return order
    shots: list[o.Shot] = []
    for firer, first in zip(
        flight.overhead(craft, course, order.height), cycle(range(len(targets)))
    ):
        in_turn = targets[first:] + targets[:first]
        able = [shot for shot, _ in possible_shots(menu.scene, [firer], in_turn)]
        shots += {s.weapon: s for s in reversed(able) if s.weapon in weapons}.values()
    return replace(order, shots=tuple(shots))
