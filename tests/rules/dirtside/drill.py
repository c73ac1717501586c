"""Designs and short ways of giving orders, for the tests of sequence, confidence and movement."""

import msgspec

from rules.dirtside import orders
from rules.dirtside.design.spec import Gun, Team, Vehicle
from rules.dirtside.equipment import Grade, GunType, Mobility, Power, Speciality, Troops
from rules.engine.battlefield import Feature
from tests.support.skirmish import BLUE, RED, ScriptedDice, Skirmish, unit


def vehicle(mobility=Mobility.FAST_TRACKED, size=3, armour=3, **parts):
    return Vehicle(size, mobility, Power.FGP, armour, **parts)


def armed(mobility=Mobility.FAST_TRACKED, **parts):
    """Its laser is at Close range to 60", where basic fire control rolls a D8."""
    laser = {"guns": (Gun(GunType.HEL, 3),), "fire_control": Grade.BASIC}
    return vehicle(mobility, **laser | parts)


HULL = vehicle()  # moves 12", and has nothing that can hurt armour
TANK = armed()
APC = vehicle(infantry=2)
TRUCK = vehicle(Mobility.HIGH_WHEELED, armour=0, infantry=2)
VTOL = vehicle(Mobility.VTOL, armour=2)
RIFLES = Team(Troops.LINE)
POWERED = Team(Troops.POWERED)
OBSERVERS = Team(Troops.LINE, Speciality.OBSERVER)

# The dice of one shot by TANK: at a front of armour 3, then at a line team.
MISS = (1, 8)
BOUNCE = (8, 1, ("red 1", "red 0", "red 0"))
DAMAGE = (8, 1, ("red 3", "red 0", "red 0"))
KILL = (8, 1, ("red 3", "red 3", "red 0"))
IMMOBILISE = (8, 1, ("mobility", "red 0", "red 0"))
SYSTEMS_DOWN = (8, 1, ("systems down (target)", "red 0", "red 0"))
SPARE_TEAM = (("yellow 0", "yellow 0"),)
KILL_TEAM = (("yellow 3", "yellow 3"),)

DEFENCE = {RED: {"defends": True}}


def abreast(design, count, x, y=20, gap=2):
    return [(design, (x, y + gap * number)) for number in range(count)]


def line(terrain, *points):
    return Feature(terrain, points)


def laser(firer, target):
    return orders.Shot(firer, "HEL/3", target)


def fire(firer, target, **how):
    return orders.Fire((laser(firer, target),), **how)


def to(element, *points, facing=None, leaves=False, **how):
    return orders.Move((orders.Route(element, points, facing=facing, leaves=leaves),), **how)


def together(*, travel=False, evade=False, **ends):
    routes = tuple(orders.Route(element, (end,)) for element, end in ends.items())
    return orders.Move(routes, travel, evade)


def over(element, *stretches, **how):
    """A move on a declared table. Each stretch is (terrain, inches), or (terrain, inches, edge)."""
    measured = tuple(orders.Stretch(*stretch) for stretch in stretches)
    return orders.Move((orders.Route(element, stretches=measured),), **how)


class Drill(Skirmish):
    """Each side also has an unarmed team idling in a far corner, unless `idlers` is false.

    They keep the turn and the battle from ending under a test that is about something else.
    """

    def __init__(self, blue, red=(), *, idlers=True, **terms):
        if idlers:
            blue = [*blue, unit("west", (OBSERVERS, (0, 48)))]
            red = [*red, unit("east", (OBSERVERS, (72, 48)))]
        super().__init__(blue, red, **terms)

    @property
    def units(self):
        return self.state.units

    @property
    def elements(self):
        return self.state.elements

    @property
    def asking(self):
        return self.pending.side, self.pending.kind

    def refuses(self, order, *dice, answers=None):
        """The code and rule of a refusal, which must leave the state as it was."""
        before = msgspec.json.encode(self.state)
        refusal = self.refused(order, *dice, answers=answers)
        assert msgspec.json.encode(self.state) == before
        return refusal.code, refusal.rule

    def begin(self, key):
        self.activate(key)
        return self

    def end(self, *dice, answers=None):
        return self.do(orders.End(), *dice, answers=answers)

    def shoot(self, firer, target, *dice):
        """A whole activation, in which one laser fires."""
        self.activate(self.elements[firer].unit)
        self.do(fire(firer, target), *dice)
        self.end()

    def next_turn(self, first=BLUE):
        """Both sides stop, and `first` starts the next turn."""
        turn = self.state.turn
        while self.state.turn == turn:
            order = orders.End() if self.pending.kind == "orders" else orders.StopForTurn()
            self._apply(list(self._decide(order, ScriptedDice((6, 1)), None)))
        self.do(orders.ChooseFirst(first))

    def told(self, *viewers):
        return [each.text for each in self.account(*viewers)]

    def overheard(self):
        """The account as a spectator reads it."""
        return self.told("spectator")
