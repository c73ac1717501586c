"""Small, set positions for the commander to play."""

from rules.dirtside.design.workshop import shipped_designs
from rules.dirtside.game.dispatch import read_order
from rules.engine.battlefield import Terrain
from rules.engine.decisions import STAFF_ORDER, Command
from rules.engine.dice import Roll
from rules.engine.doctrine import USUAL_DOCTRINE, Doctrine
from rules.engine.setup import ObjectiveSetup, Posting
from tests.support.skirmish import BLUE, RED, Skirmish, box, unit

DESIGNS = shipped_designs()
TANK, TRUCK = DESIGNS["Medium Battle Tank"], DESIGNS["Supply Truck"]
RIFLES, POWERED = DESIGNS["Line Rifle Team"], DESIGNS["Powered Rifle Team"]
MILITIA, CARRIER = DESIGNS["Militia Rifle Team"], DESIGNS["Infantry Carrier"]
GUN, RADAR = DESIGNS["Medium Artillery Vehicle"], DESIGNS["Counter-Battery Radar"]
OBSERVER, HEADQUARTERS = DESIGNS["Line Observer Team"], DESIGNS["Command Vehicle"]
# A bystander in the middle of a wood keeps Red in the battle without being a target.
LAIR = box(Terrain.DENSE_WOODS, 64, 0, 72, 8)
BYSTANDER = unit("z", (RIFLES, (68, 4)))


class KindDice:
    """Blue passes every test, the enemy unit "x" loses its nerve, and every draw is a blank."""

    def roll(self, die, actor, purpose):
        loses = actor == RED or (actor == "x" and purpose == "confidence test")
        return Roll(die, 1 if loses else die)

    def draw(self, pot, count, actor, purpose):
        return ("green 0",) * count

    def lot(self, pot, count, actor, purpose):
        return tuple(pot[:count])


def battle(blue, red=(), *, goal=None, terrain=(), **terms):
    objectives = (ObjectiveSetup(name="Goal", at=goal, value=3),) if goal else ()
    return Skirmish(
        blue, [*red, BYSTANDER], terrain=[*terrain, LAIR], objectives=objectives, **terms
    )


def give(game, order):
    command = Command("", game.pending.side, order)
    for event in game.ruleset.decide(game.state, command, KindDice()):
        game.ruleset.apply(game.state, event)


def advice(game, doctrine=USUAL_DOCTRINE):
    side = game.pending.side
    return game.ruleset.commander("1", doctrine).choose(game.view(side), game.pending)


def play(game, turns=1, **doctrine):
    """Blue's orders for some turns, in which Red does as little as it can."""
    idle = {"activation": "stop_for_turn", "opportunity fire": "hold_fire", "orders": "end"}
    given, until = [], game.state.turn + turns
    while game.pending and game.state.turn < until:
        if game.pending.staff:
            give(game, STAFF_ORDER)
        elif game.pending.side == RED and game.pending.kind in idle:
            give(game, {"action": idle[game.pending.kind]})
        else:
            order = advice(
                game, Doctrine(**doctrine) if game.pending.side == BLUE else USUAL_DOCTRINE
            )
            given += [read_order(order)] * (game.pending.side == BLUE)
            give(game, order)
    return given


def of_kind(orders, kind):
    return [order for order in orders if isinstance(order, kind)]


def troop(key, design, x, y, count=3, gap=1.5, **details):
    return unit(key, *((design, (x, y + gap * n)) for n in range(count)), **details)


def battery(key, *designs, **munitions):
    placed = ((design, None) for design in designs)
    return unit(key, *placed, posting=Posting.OFF_TABLE, munitions=munitions)


def holder(game):
    return game.state.objectives[0].holder
