"""Offers to plot fire and to lay phone line."""

from collections.abc import Iterator

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.game.batteries import calibre
from rules.dirtside.offers.menu import Menu
from rules.engine.decisions import Control, Offer
from rules.engine.geometry import Point
from rules.engine.setup import TableKind
from rules.ww2.gunfire import howitzer, is_soft
from rules.ww2.signals import LINE_A_TURN, lays_line


def plotting(menu: Menu[p.Deploying]) -> Iterator[Offer]:
    state = menu.state
    points: dict[str, Point | None] = {each.name: each.at for each in state.objectives if each.at}
    if state.table is TableKind.DECLARED:
        points = {"A point that you note down": None}
    guns = (e for e in state.elements.values() if e.design.period and calibre(e))
    for key in dict.fromkeys(each.unit for each in guns if each.side == menu.pending.side):
        plots = ((name, o.PlotFire(key, at)) for name, at in points.items())
        label = f"Plot the fire of {state.units[key].name}"
        yield from menu.pick(label, Control.CHOICE, "at", "On", plots)


def signalling(menu: Menu[p.Acting]) -> Iterator[Offer]:
    for layer in filter(lays_line, menu.state.exposed(menu.pending.unit)):
        label = f'{layer.name}: lay phone line, to {layer.line_laid + LINE_A_TURN}"'
        yield from menu.plain(label, o.LayLine(layer.key))


def shelling(menu: Menu[p.Acting]) -> Iterator[Offer]:
    """Each gun that can join in does, at the first element of a unit that most of them can hit."""
    guns = [each.key for each in menu.state.exposed(menu.pending.unit) if howitzer(each)]
    best: dict[str, o.FireHE] = {}
    for target in filter(is_soft, menu.scene.enemies(menu.pending.side) if guns else ()):
        able = tuple(key for key in guns if menu.legal(o.FireHE((key,), target.key)))
        name = menu.state.units[target.unit].name
        if len(able) > (len(best[name].elements) if name in best else 0):
            best[name] = o.FireHE(able, target.key)
    for able in dict.fromkeys(order.elements for order in best.values()):
        orders = ((name, order) for name, order in best.items() if order.elements == able)
        label = f"Fire HE with {len(able)} gun{'s' * (len(able) > 1)}"
        yield from menu.pick(label, Control.UNIT, "target", "At", orders)
