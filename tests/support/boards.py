"""Boards for testing the rules of the map, without a database."""

from rules.campaign.atlas import Atlas, Route, RouteKind, Sector
from rules.campaign.settings import Settings
from rules.campaign.theatre.board import Board, Group, UnitBrief
from rules.campaign.theatre.contact import fights
from rules.campaign.theatre.movement import marches
from rules.campaign.theatre.orders import Order, OrderKind
from rules.engine.dice import Roll
from rules.engine.picture import Symbol
from rules.engine.troops import Quality

KINDS = {"-": RouteKind.ROAD, "~": RouteKind.TRACK, "^": RouteKind.AIR}
SIDES = {"blue": "blue", "red": "red", "green": "green", "gold": "gold", "ally": "blue"}


class Loaded:
    """Dice that always score the same."""

    def __init__(self, score):
        self.score = score

    def roll(self, die, actor, purpose):
        return Roll(die, self.score)


def atlas(routes):
    """From "a-b b~c c^d": a road, a track and an air corridor."""
    ways = tuple(Route((way[0], way[2]), KINDS[way[1]]) for way in routes.split())
    keys = sorted({end for way in ways for end in way.ends})
    return Atlas(sectors=tuple(Sector(key=k, name=k.upper(), at=(0, 0)) for k in keys), routes=ways)


def unit(points=1000, **fields):
    usual = {"quality": Quality.REGULAR, "leadership": 2, "symbol": Symbol.ARMOUR, "name": "Troop"}
    return UnitBrief(points=points, designs={"Tank": 4}, **(usual | fields))


def group(key, sector, points=1000, **fields):
    """Its faction is its key, less any number at the end."""
    fields.setdefault("units", (unit(points),))
    return Group(
        key=key, name=key.title(), faction=key.rstrip("0123456789"), sector=sector, **fields
    )


def board(routes, *groups, control=None, closed="", **settings):
    """`control` gives each faction's sectors as one string."""
    return Board(
        atlas=atlas(routes) if isinstance(routes, str) else routes,
        settings=Settings(**settings),
        sides=SIDES,
        control={sector: key for key, held in (control or {}).items() for sector in held},
        groups={each.key: each for each in groups},
        closed=frozenset(closed),
    )


def move(path):
    return Order(OrderKind.MOVE, tuple(path))


def withdraw(sector):
    return Order(OrderKind.WITHDRAW, (sector,))


def resolve(start, score=1, **orders):
    """The marches, and the fights that come of them."""
    made = marches(start, orders, Loaded(score))
    return made, fights(start, made, orders)
