"""Small Base Seven battles, laid out in centimetres and played with scripted dice."""

from collections import Counter

import msgspec

from rules.base_seven.design import LIBRARY, points_of, write_spec
from rules.engine.battle import Battle, Step
from rules.engine.battlefield import Battlefield, Edge, Feature
from rules.engine.decisions import Command, Refused, Unanswered
from rules.engine.dice import Roll
from rules.engine.setup import (
    DesignSetup,
    ElementSetup,
    ObjectiveSetup,
    Role,
    Scenario,
    Setup,
    SideSetup,
    TableKind,
    UnitSetup,
)
from rules.registry import ruleset_named

RULES = ruleset_named("base-seven")
APC, MBT, RIFLES, SUPPORT, GUN, AIRCRAFT = LIBRARY.values()
EDGES = {"blue": Edge.WEST, "red": Edge.EAST, "green": Edge.NORTH}


def cm(x, y=50):
    return [x / 2.54, y / 2.54]


def patch(terrain, west, east, **more):
    """A band of terrain right across the table."""
    corners = ((west, 0), (east, 0), (east, 100), (west, 100))
    return Feature(terrain, tuple(tuple(cm(*each)) for each in corners), **more)


def line(terrain, *points):
    return Feature(terrain, tuple(tuple(cm(*each)) for each in points))


def unit(key, *elements, damaged=(), **fields):
    """Each element is (design, x) or (design, x, y), or a bare design to ride or stay off table.

    They are keyed a1, a2... Bases are 1 cm across, so a gap is 1 less than between centres.
    """
    listed = [each if isinstance(each, tuple) else (each,) for each in elements]
    return key, {f"{key}{n}": each for n, each in enumerate(listed, 1)}, damaged, fields


def abreast(design, count, x, apart=3):
    return [(design, x, 50 + apart * number) for number in range(count)]


class Script:
    def __init__(self, scores):
        self.scores = list(scores)

    def roll(self, die, actor, purpose):
        assert self.scores, f"{actor} has no die for: {purpose}"
        return Roll(die, self.scores.pop(0))


def setup_of(sides, terrain=(), objectives=(), turns=8, declared=False, roles=None, **options):
    designs = {}

    def unit_setup(key, elements, damaged, fields):
        made = []
        for name, (design, *_) in elements.items():
            spec, number = write_spec(design), f"d{len(designs)}"
            designs[number] = DesignSetup(name=number, points=points_of(design), spec=spec)
            damage = ("damaged",) * (name in damaged)
            made.append(ElementSetup(key=name, name=name.upper(), design=number, damage=damage))
        return UnitSetup(key=key, name=key.upper(), elements=tuple(made), **fields)

    scenario = Scenario(
        key="drill",
        title="Drill",
        battlefield=Battlefield(*cm(300, 100), tuple(terrain)),
        roles=tuple(
            Role(key=key, name=key, baseline=EDGES[key], depth=200, **(roles or {}).get(key, {}))
            for key in sides
        ),
        objectives=tuple(ObjectiveSetup(name=n, at=tuple(cm(x))) for n, x in objectives),
        turn_limit=turns,
    )
    armies = tuple(
        SideSetup(key=key, name=key.title(), role=key, units=tuple(unit_setup(*u) for u in units))
        for key, units in sides.items()
    )
    table = TableKind.DECLARED if declared else TableKind.MAPPED
    return Setup(
        ruleset=RULES.key,
        scenario=scenario,
        sides=armies,
        designs=designs,
        options=options,
        table=table,
    )


class Field:
    """Deployed, and waiting for the first turn's orders."""

    def __init__(self, blue, red, green=None, **terms):
        sides = {"blue": blue, "red": red} | ({"green": green} if green else {})
        self.battle = Battle(RULES, setup_of(sides, **terms))
        self.state, self.events = self.battle.state, []
        while self.state.turn == 0:
            side = self.due.side
            for key, elements, _, _ in sides[side]:
                if self.state.units[key].place == "to be deployed":
                    places = {name: cm(*at) for name, (_, *at) in elements.items() if at}
                    afoot = len(places) == len(elements)
                    self.do("deploy", unit=key, positions=places, dismounted=afoot)

    @property
    def due(self):
        return self.battle.pending()[0]

    def do(self, action, *dice, answers=None, side=None, **fields):
        """Every scripted die must be used."""
        script, order = Script(dice), {"action": action, **fields}
        command = Command("drill", side or self.due.side, order, answers or {})
        before = msgspec.json.encode(self.state)
        try:
            events = RULES.decide(self.state, command, script)
        finally:
            assert msgspec.json.encode(self.state) == before
        assert not script.scores, f"Dice left over: {script.scores}"
        self.battle.apply(Step(self.state.turn, command, tuple(events)))
        self.events += events
        return self

    def refuses(self, action, *dice, **fields):
        try:
            self.do(action, *dice, **fields)
        except Refused as stop:
            return stop.refusal.code
        raise AssertionError(f"{action} was accepted")

    def asks(self, action, *dice, **fields):
        try:
            self.do(action, *dice, **fields)
        except Unanswered as stop:
            return stop.question
        raise AssertionError(f"{action} asked nothing")

    def orders(self, *dice, **orders):
        """Blue wins the initiative, unless dice are given."""
        waiting = [due.side for due in self.battle.pending()]
        for side in waiting:
            own = {
                key: order for key, order in orders.items() if self.state.units[key].side == side
            }
            given = [{"unit": key, "order": order} for key, order in own.items()]
            rolls = (dice or (10, 1)) if side == waiting[-1] else ()
            self.do("place_orders", *rolls, side=side, orders=given)
        return self

    def go(self, key, order, *roll, **others):
        """Starts a turn, and reveals one formation's order."""
        return self.orders(**{key: order}, **others).do("reveal", *roll, unit=key)

    def move(self, **ends):
        return self.do("move", routes=routes(**ends))

    def last(self, tag):
        return [event for event in self.events if event.type == tag][-1]

    def count(self, tag):
        return Counter(event.type for event in self.events)[tag]

    def health(self, key):
        health = self.state.elements[key].health
        return "lost" if health.lost else "damaged" if health.damaged else health.capacity

    def x(self, key):
        return round(self.state.elements[key].at[0] * 2.54, 1)

    def reported(self, key):
        if not self.battle.over:
            self.do("concede")
        report = self.battle.report()
        return next(each for each in (*report.units, *report.elements) if each.key == key)


def routes(**ends):
    return {key: [cm(*end) if isinstance(end, tuple) else cm(end)] for key, end in ends.items()}


def duel(gap=50, firer=MBT, target=APC, fields=None, **terms):
    """A1 at 20 cm from the west, and X1 so far beyond it."""
    blue, red = unit("a", (firer, 20), **fields or {}), unit("x", (target, 21 + gap))
    return Field([blue], [red], **terms)
