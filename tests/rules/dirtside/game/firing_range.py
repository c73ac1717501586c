"""Designs and short orders for the tests of fire, missiles, infantry, assault and transport.

Blue's first unit is "a" and Red's is "x". Both stand on one line, and face each other.
"""

from rules.dirtside import orders
from rules.dirtside.design.spec import Gun, Launcher, Module, Team, Vehicle
from rules.dirtside.equipment import (
    Grade,
    GunType,
    Missile,
    Mobility,
    Mount,
    Power,
    Speciality,
    Troops,
)
from rules.dirtside.events.fire import ChitsDrawn
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Unanswered
from rules.engine.dice import Roll
from rules.engine.geometry import offset
from rules.engine.report import Fate
from tests.support.skirmish import BLUE, RED, ScriptedDice, Skirmish, box, unit

BOOM, MOBILITY = "boom", "mobility"
TARGET_DOWN, FIRER_DOWN = "systems down (target)", "systems down (firer)"
HIT = (4, 1)  # the firer's score and the target's, on any dice

# What a red, a yellow and a green 1 are worth.
ALL_COLOURS, RED_AND_YELLOW = (1, 1, 1), (1, 1, 0)
RED_ONLY, YELLOW_ONLY, GREEN_ONLY = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def gun(name, mount=Mount.TURRET, barrels=1):
    kind, size = name.split("/")
    return Gun(GunType(kind), int(size), mount, barrels)


def tank(*guns, size=3, armour=3, mobility=Mobility.FAST_TRACKED, **parts):
    """Unless told otherwise: signature 3, a move of 12, and an enhanced fire control."""
    guns = tuple(gun(each) if isinstance(each, str) else each for each in guns)
    parts = {"fire_control": Grade.ENHANCED, **parts}
    return Vehicle(size, mobility, Power.FGP, armour=armour, guns=guns, **parts)


def launcher(name="GMS/L", guidance=Grade.ENHANCED, count=1, **parts):
    return tank(launchers=(Launcher(Missile(name), guidance),) * count, **parts)


def vtol(*guns, **parts):
    return tank(*guns, **{"armour": 2, "mobility": Mobility.VTOL, **parts})


def team(speciality="rifle", troops="line", **parts):
    return Team(Troops(troops), Speciality(speciality), **parts)


def fortress(*guns, **parts):
    """The book's six modules: two hulls of armour 7, then four treads of armour 5."""
    modules = (*[Module(5, 7)] * 2, *[Module(4, 5, tread=True)] * 4)
    return tank(*guns, size=5, modules=modules, **parts)


TANK = tank("HKP/3")
HULK = tank(size=5, armour=5)
TRUCK = tank(armour=0, mobility=Mobility.HIGH_WHEELED, infantry=2)
APC = tank(armour=2, infantry=2)
RIFLES = team()
POWERED = team(troops="powered")


def at(inches, across=0):
    """So far east of where Blue stands, and so far south."""
    return (10 + inches, 24 + across)


def off_the_bow(degrees, inches=10):
    return offset(at(0), 90 + degrees, inches)


def cover(inches, terrain=Terrain.LIGHT_WOODS):
    """Terrain in whose near edge an element at this range stands."""
    return box(terrain, 9.5 + inches, 14, 17 + inches, 34)


def rank(key, inches, *designs, **details):
    """A unit abreast, with an inch between its elements."""
    return unit(key, *((design, at(inches, n)) for n, design in enumerate(designs)), **details)


def blanks(count, *chits):
    """A hand of these chits, made up to its size with zeroes."""
    return [*chits, *["red 0"] * (count - len(chits))]


def shot(weapon, by="a1", target="x1", *, module=None, then_move=False):
    return orders.Fire((orders.Shot(by, weapon, target, module),), then_move)


def volley(*shots):
    """Each shot is (firer, weapon, target)."""
    return orders.Fire(tuple(orders.Shot(*each) for each in shots))


def go(element, *points, facing=None, **how):
    return orders.Move((orders.Route(element, points, facing=facing),), **how)


def measured(element, inches):
    """A move over open ground on a declared table."""
    return orders.Move((orders.Route(element, stretches=(orders.Stretch(Terrain.OPEN, inches),)),))


def why(refusal):
    return refusal.code, refusal.rule


class _Calm:
    """Leaves the script to the rolls under test: nerves hold, and Blue wins the initiative."""

    def __init__(self, dice, *, nerves):
        self._dice, self._nerves = dice, nerves
        self.draw, self.lot = dice.draw, dice.lot

    def roll(self, die, actor, purpose):
        if purpose == "confidence test" and not self._nerves:
            return Roll(die, die.value)
        if purpose == "successor":
            return Roll(die, 4)
        if purpose == "initiative":
            return Roll(die, 6 if actor == BLUE else 1)
        return self._dice.roll(die, actor, purpose)


class Battle(Skirmish):
    """Opens with unit "a" activated. With `nerves`, confidence tests must be scripted too."""

    def __init__(self, blue, red, *, nerves=False, first="a", **terms):
        self.nerves = nerves
        super().__init__(blue, red, **terms)
        if first:
            self.activate(first)

    def __getitem__(self, key):
        return self.state.elements.get(key) or self.state.units[key]

    def _decide(self, order, dice, answers):
        return super()._decide(order, _Calm(dice, nerves=self.nerves), answers)

    def dice_for(self, order, answers=None):
        """The dice that a shot would roll if it missed. Nothing changes."""
        ones = ScriptedDice([1] * 20)
        self._decide(order, ones, answers)
        return ones.rolled

    def worth(self, order, *rolls, chits, answers=None):
        """What a 1 of each colour would count for, in a draw of this size. Nothing changes."""
        totals = []
        for colour in ("red", "yellow", "green"):
            dice = ScriptedDice([*rolls, blanks(chits, f"{colour} 1")])
            (drawn,) = (e for e in self._decide(order, dice, answers) if isinstance(e, ChitsDrawn))
            totals.append(drawn.harm.total)
        return tuple(totals)

    def declare(self, order, *dice, **facts):
        """Gives an order on a declared table, and returns the kinds of fact asked for, in order.

        A fact that is not given takes its usual answer.
        """
        answers, asked = {}, []
        while True:
            try:
                self.do(order, *dice, answers=answers)
            except Unanswered as unanswered:
                question = unanswered.question
                assert question.topic not in answers, question.error
                kind = question.key.split(":")[0].split()[0]
                answers[question.topic] = facts.get(kind, question.field.default)
                asked.append(kind)
            else:
                return asked

    def unopposed(self, order, *dice):
        """A move on which the enemy holds its fire."""
        self.do(order, *dice)
        if self.pending and self.pending.kind == "opportunity fire":
            self.do(orders.HoldFire())

    def hand_over(self, key, *dice):
        """Ends the activation, and activates a unit of the other side."""
        self.do(orders.End())
        self.activate(key, *dice)

    def next_turn(self, key="a", *dice):
        turn = self.state.turn
        while self.state.turn == turn:
            self.do(orders.End() if self.pending.kind == "orders" else orders.StopForTurn())
        self.do(orders.ChooseFirst(self[key].side))
        self.activate(key, *dice)

    def condition(self, key="x1"):
        element = self[key]
        if element.fate is not Fate.SURVIVED:
            return {Fate.KNOCKED_OUT: "knocked out", Fate.DESTROYED: "destroyed"}.get(
                element.fate, "lost"
            )
        marks = ("damaged", "immobilised", "systems_down")
        held = [mark.replace("_", " ") for mark in marks if getattr(element, mark)]
        return " and ".join(held) or "unharmed"

    def lines(self, rule):
        """The account's lines under a rule, as Red reads them."""
        return [line for line in self.account(RED) if line.rule == rule]

    def line(self, rule):
        return self.lines(rule)[-1]


def duel(firer, target, inches=10, *, a=None, x=None, **terms):
    """`a` and `x` are the details of the two units."""
    return Battle([rank("a", 0, firer, **a or {})], [rank("x", inches, target, **x or {})], **terms)


def scores(line):
    return {each.label: [(roll.die, roll.score) for roll in each.rolls] for each in line.dice}


def counted(line):
    return [chit.counted for chit in line.chits]
