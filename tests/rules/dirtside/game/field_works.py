"""Designs and short orders for the tests of smoke, mines, engineers and the optional rules."""

from rules.dirtside import orders
from rules.dirtside.design.spec import Gun, Launcher, Team
from rules.dirtside.equipment import (
    Artillery,
    Grade,
    GunType,
    Missile,
    Mobility,
    Munition,
    Speciality,
    Troops,
)
from rules.dirtside.events.fire import ChitsDrawn
from rules.dirtside.events.morale import ConfidenceTested
from rules.engine.decisions import Unanswered
from rules.engine.setup import Posting
from tests.rules.dirtside.drill import OBSERVERS, Drill, vehicle
from tests.support.skirmish import BLUE, RED, unit

AEV = vehicle(engineering=True)
SAPPERS = Team(Troops.LINE, Speciality.ENGINEER)
MILITIA = Team(Troops.MILITIA)
HOWITZER = vehicle(size=5, artillery=Artillery.HEAVY)
CANNON = vehicle(guns=(Gun(GunType.HKP, 3),), fire_control=Grade.BASIC)  # bands 18", 30", 42"
FUSION = vehicle(guns=(Gun(GunType.DFFG, 3),), fire_control=Grade.BASIC)
LAUNCHER = vehicle(launchers=(Launcher(Missile.LIGHT),))
FORT = vehicle(Mobility.STATIC, armour=7, guns=(Gun(GunType.HEL, 3),), fire_control=Grade.BASIC)

CONVERGED, OPEN = orders.Sheaf.CONVERGED, orders.Sheaf.ACROSS
NO_FIRES = {"fires": False}
STEADY = 8  # a regular unit's best score in any test


def blank(count):
    return ("green 0",) * count


def battery(guns=1, **details):
    """Blue's observer and its off-table battery, which has three markers of one munition ready."""
    return [
        unit("eye", (OBSERVERS, details.pop("eye", (2, 2)))),
        unit("guns", *[(HOWITZER, None)] * guns, posting=Posting.OFF_TABLE, **details),
    ]


def loaded(munition: Munition, guns=1, **details):
    return battery(guns, munitions={munition.value: 3}, **details)


def shot(firer, weapon, target):
    return orders.Fire((orders.Shot(firer, weapon, target),))


class Field(Drill):
    """A drill with guns on call. `wind` sets the bearing along which smoke runs."""

    def wind(self, bearing):
        self.state.downwind = bearing
        return self

    def call(self, munition, at, sheaf=CONVERGED, answers=None):
        """Blue calls, Red stops for the turn, and the battery fires. The shot is still to fall."""
        self.activate("eye")
        self.do(orders.CallFire("eye1", "guns", at, munition, sheaf), 12, answers=answers)
        self.end()
        if self.pending.side == RED:
            self.do(orders.StopForTurn())
        self.activate("guns")

    def shell(self, munition, at, *dice, sheaf=CONVERGED):
        self.call(munition, at, sheaf)
        return self.do(orders.Resolve(), *dice)

    def go(self, order, *dice, answers=None):
        """A move, through which the enemy holds its fire. The dice are for what it runs into."""
        self.do(order, *dice, answers=answers)
        if self.pending.kind == "opportunity fire":
            self.do(orders.HoldFire())

    def work(self, key, order, *dice, answers=None):
        """A whole activation of one order."""
        self.activate(key)
        self.go(order, *dice, answers=answers)
        done = self.last
        self.end()
        self.last = done

    def again(self, key, *dice):
        """The unit's activation in the next turn."""
        self.next_turn(self.units[key].side)
        self.activate(key, *dice)

    def answer(self, order, *dice, **given):
        """Answers each question by the first word of its key, else as usual. Returns the labels."""
        answers, asked = {}, []
        while True:
            try:
                self.do(order, *dice, answers=answers)
            except Unanswered as stop:
                question = stop.question
                assert question.key not in answers, question
                fact = question.key.split(":")[0].split()[0]
                reply = given.get(fact, question.field.default)
                answers[question.key] = reply(question) if callable(reply) else reply
                asked.append(question.field.label)
            else:
                return asked

    def draws(self):
        """Of the last order: the target, count, valid colours and resistance of each draw."""
        return [
            (each.target, each.draw.count, str(each.draw.validity), each.draw.resistance)
            for each in self.happened(ChitsDrawn)
        ]

    def threats(self):
        """Of the last order: the threat level at which each unit tested its confidence."""
        return {
            each.unit: int(each.reasons[1].split("+")[1].split()[0])
            for each in self.happened(ConfidenceTested)
        }

    def markers(self, kind, viewer=BLUE):
        return [m for m in self.ruleset.picture(self.view(viewer)).markers if m.kind is kind]

    def badges(self, element):
        pieces = self.ruleset.picture(self.view(BLUE, RED)).pieces
        return next(piece.markers for piece in pieces if piece.key == element)

    def final(self, key):
        """A unit's part of the report, once the side to play has conceded."""
        if self.pending:
            self.do(orders.Concede())
        return next(u for side in self.report().sides for u in side.units if u.key == key)
