"""Reading a built-in scenario, and playing on its terms."""

from msgspec import structs

from rules.dirtside import orders
from rules.dirtside.design.spec import read_spec
from rules.dirtside.pieces import Place
from rules.dirtside.procedures import Acting, Arriving, Initiative
from rules.engine.setup import Posting
from rules.registry import ruleset_named
from rules.scenarios import scenario_named
from tests.rules.dirtside.drill import (
    Drill,
)
from tests.support.skirmish import BLUE, RED, ScriptedDice

RESERVE = {"posting": Posting.RESERVE}


class Book(Drill):
    """A built-in scenario as it is shipped, waiting for its defender to deploy."""

    def __init__(self, key):
        self.ruleset, self.setup = ruleset_named("dirtside"), scenario_named(key)
        self.state = self.ruleset.begin(self.setup)
        self.log, self.last, self.rolled = [], [], []
        self.do(orders.Resolve())

    def key(self, name):
        return next(each.key for each in self.setup.units if each.name == name)

    def waiting(self):
        side = self.pending.side
        return [u.key for u in self.units.values() if u.side == side and u.place is Place.WAITING]


def designs(setup, *units):
    return [read_spec(setup.designs[e.design].spec) for each in units for e in each.elements]


def points(setup, units, kind=object):
    priced = (setup.designs[e.design] for each in units for e in each.elements)
    return sum(design.points for design in priced if isinstance(read_spec(design.spec), kind))


def split(side):
    """Those present at the start, and the reserve."""
    reserve = [each for each in side.units if each.posting is Posting.RESERVE]
    return [each for each in side.units if each not in reserve], reserve


def shapes(setup):
    features = setup.scenario.battlefield.features
    return {feature.name: feature for feature in features if feature.name}


def on_the_terms_of(key, blue, red, **more):
    """A few pieces on a bare table, under a built-in scenario's roles and turn limit."""
    scenario = scenario_named(key).scenario
    roles = {
        side: {
            name: value
            for name, value in structs.asdict(role).items()
            if name not in ("key", "name", "baseline")
        }
        for side, role in zip((BLUE, RED), scenario.roles, strict=True)
    }
    return Drill(
        blue,
        red,
        roles=roles,
        turn_limit=scenario.turn_limit,
        to_the_last_turn=scenario.to_the_last_turn,
        **more,
    )


def wait_until(game, turn):
    """Nobody acts until that turn has begun, or the battle is over. A relief rolls a 1."""
    idle = {Acting: orders.End(), Initiative: orders.ChooseFirst(BLUE), Arriving: orders.Resolve()}
    while game.pending and game.state.turn < turn:
        order = idle.get(type(game.state.stack[-1]), orders.StopForTurn())
        game._apply(list(game._decide(order, ScriptedDice((1, 6, 1)), None)))


def drive_off(game, key, x):
    game.activate(key)
    routes = (
        orders.Route(each.key, ((x, each.at[1]),), leaves=True) for each in game.state.mobile(key)
    )
    game.do(orders.Move(tuple(routes)))
    if game.pending and game.pending.kind == "orders":
        game.end()
