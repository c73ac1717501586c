"""Guns, aircraft and short ways of using them, for the tests of artillery and air power."""

from rules.dirtside import orders
from rules.dirtside.design.spec import Gun, Launcher
from rules.dirtside.equipment import Artillery, Grade, GunType, Missile, Mobility, Mount, Munition
from rules.dirtside.events.fire import ChitsDrawn
from rules.dirtside.orders import Sheaf
from rules.engine.setup import Posting
from tests.rules.dirtside.drill import OBSERVERS, Drill, abreast, vehicle
from tests.support.skirmish import unit

HEF, MAK = Munition.HEF, Munition.MAK
CONVERGED, ALONG, ACROSS = Sheaf.CONVERGED, Sheaf.ALONG, Sheaf.ACROSS
RESOLVE = orders.Resolve()
AIM = (40, 20)
STEADY = 8  # a regular unit's roll that passes any test
OBSERVER = unit("eye", (OBSERVERS, (10, 20)))


def blank(count):
    """A hand that counts for nothing against shells or bombs."""
    return ("green 1",) * count


def gun(calibre=Artillery.LIGHT, **parts):
    return vehicle(size=5, artillery=calibre, **parts)


def battery(
    key="g", guns=1, calibre=Artillery.LIGHT, *, at=None, radar=None, design=None, **details
):
    """Off the table, unless it is given a place. A radar vehicle comes after the guns."""
    placed = abreast(design or gun(calibre), guns, *(at or (0, 0)))
    if radar:
        placed += abreast(vehicle(cbr=radar), 1, placed[-1][1][0], placed[-1][1][1] + 2)
    usual = {
        "munitions": {"HEF": 1, "MAK": 2},
        "posting": Posting.TABLE if at else Posting.OFF_TABLE,
    }
    return unit(key, *placed, **usual | details)


def call(munition=MAK, sheaf=CONVERGED, at=AIM, observer="eye1", guns="g"):
    return orders.CallFire(observer, guns, at, munition, sheaf)


def jet(**parts):
    usual = {
        "armour": 3,
        "dfo_loads": 2,
        "guns": (Gun(GunType.MDC, 2, Mount.FIXED),),
        "launchers": (Launcher(Missile.HEAVY),) * 2,
        "fire_control": Grade.BASIC,
    }
    return vehicle(Mobility.AEROSPACE, **usual | parts)


def flight(craft=1, design=None, **details):
    usual = {"munitions": {"HEF": craft, "MAK": craft}}
    return unit("f", *[(design or jet(), None)] * craft, **usual | details)


def run(*attacks, at=(34, 20), heading=90, land=False):
    """Eastward, so that bombs fall on AIM."""
    shots = tuple(each for each in attacks if isinstance(each, orders.Shot))
    bombs = tuple(each for each in attacks if isinstance(each, orders.Bombs))
    return orders.FlyPass(at, heading, shots, bombs, land)


class Shoot(Drill):
    def lay(self, order=None, answers=None):
        """The observer's call gets through, and the enemy does no more this turn."""
        self.begin("eye").do(order or call(), 12, answers=answers)
        self.end()
        if self.asking == ("red", "activation"):
            self.do(orders.StopForTurn())
        return self

    def shell(self, order=None, *dice):
        """A whole mission of an off-table battery."""
        order = order or call()
        self.lay(order).activate(order.battery)
        self.do(RESOLVE, *dice)
        return self

    def fly(self, order, *dice, answers=None):
        self.begin("f").do(order, answers=answers)
        self.do(RESOLVE, *dice)
        return self

    def idle(self, key):
        self.begin(key).end()
        return self

    @property
    def struck(self):
        """The target of each draw of the last order."""
        return [event.target for event in self.happened(ChitsDrawn)]

    def ready(self, key="g"):
        return {kind: count for kind, count in self.state.secrets[key].ready.items() if count}

    def reported(self, key):
        if not self.state.ending:
            self.do(orders.Concede())
        return next(each for each in self.report().units if each.key == key)

    def lines(self, rule):
        return [line for line in self.account() if line.rule == rule]
