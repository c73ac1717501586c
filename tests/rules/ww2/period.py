"""Designs and battles for the tests of WWII and Korea."""

from rules.registry import ruleset_named
from rules.ww2.design.designer import CANNONS
from rules.ww2.design.workshop import shipped_blueprints
from rules.ww2.fielding import write_blueprint
from rules.ww2.spec import Drive, Machine, Sights
from tests.rules.dirtside.game import firing_range

SHIPPED = shipped_blueprints()
WORKSHOP = ruleset_named("ww2").workshop
SHERMAN, PZ3, T34 = SHIPPED["M-4 Sherman"], SHIPPED["PzKw III"], SHIPPED["T-34/76"]
RIFLES, TRUCK, JEEP = SHIPPED["Rifle Squad"], SHIPPED["Truck"], SHIPPED["Jeep"]
HULK = Machine(5, Drive.SLOW_TRACKED, 9, 9)
YELLOW_AND_GREEN = (0, 1, 1)


def mounting(gun, **parts):
    return Machine(
        3, Drive.SLOW_TRACKED, 3, 2, guns=(CANNONS[gun],), **{"sights": Sights.BASIC} | parts
    )


def appraise(blueprint):
    return WORKSHOP.appraise(write_blueprint(blueprint))


def duel(firer, target, inches=10, **terms):
    return firing_range.duel(firer, target, inches, ruleset="ww2", **terms)


def battle(blue, red, **terms):
    return firing_range.Battle(blue, red, ruleset="ww2", **terms)
