"""A small Dirtside battle for rule tests: real orders, through the engine, with scripted dice."""

from collections import deque

import pytest

from rules.dirtside import orders
from rules.dirtside.design.spec import write_spec
from rules.dirtside.events import bookkeeping, preparation, sequence
from rules.dirtside.game.dispatch import write_order
from rules.dirtside.pieces import Mode
from rules.dirtside.procedures import Choosing, Turns
from rules.engine.battlefield import Battlefield, Edge, Feature
from rules.engine.decisions import Command, Refused, Unanswered
from rules.engine.dice import Roll
from rules.engine.setup import (
    DesignSetup,
    ElementSetup,
    Posting,
    Role,
    Scenario,
    Setup,
    SideSetup,
    TableKind,
    UnitSetup,
)
from rules.registry import ruleset_named

BLUE, RED = "blue", "red"


class ScriptedDice:
    """Gives the scores and hands of chits listed, in order. A secret lot takes the first ones."""

    def __init__(self, script):
        self.script = deque(script)
        self.rolled = []  # the die of each roll, and the size of each draw

    def roll(self, die, actor, purpose):
        assert self.script, f"an unscripted {die.name} for {actor}: {purpose}"
        score = self.script.popleft()
        assert isinstance(score, int), f"{actor} rolls a {die.name} ({purpose}), not {score}"
        assert 1 <= score <= die, f"{actor} cannot score {score} on a {die.name} ({purpose})"
        self.rolled.append(die)
        return Roll(die, score)

    def draw(self, pot, count, actor, purpose):
        assert self.script, f"an unscripted draw of {count} for {actor}: {purpose}"
        hand = self.script.popleft()
        assert not isinstance(hand, int), f"{actor} draws {count} ({purpose}), not a roll of {hand}"
        assert len(hand) == count, f"{actor} draws {count} ({purpose}), not {hand}"
        assert set(hand) <= set(pot)
        self.rolled.append(count)
        return tuple(hand)

    def lot(self, pot, count, actor, purpose):
        return tuple(pot[:count])


def box(terrain, west, north, east, south, **details):
    corners = ((west, north), (east, north), (east, south), (west, south))
    return Feature(terrain, corners, **details)


def unit(key, *placed, facing=None, damage=(), **details):
    """`placed` is (design, position) for each element; they get the keys `key` + 1, 2, 3...

    An element with no position rides in the unit's vehicles. The first element is the leader.
    `damage` goes on every element.
    """
    return {"key": key, "placed": placed, "facing": facing, "damage": damage, "details": details}


class Skirmish:
    """Blue's baseline is the west edge and Red's the east. Units face the enemy's baseline.

    Units may stand anywhere, whatever the deployment zones. It opens in turn 1 with Blue to
    activate; `deploy=False` leaves it at the opening instead.
    """

    def __init__(
        self,
        blue,
        red,
        *,
        terrain=(),
        options=None,
        declared=False,
        roles=None,
        deploy=True,
        ruleset="dirtside",
        **scenario,
    ):
        self.ruleset = ruleset_named(ruleset)
        designs = {}
        roles = roles or {}
        self.setup = Setup(
            ruleset=ruleset,
            scenario=Scenario(
                key="skirmish",
                title="Skirmish",
                battlefield=Battlefield(72, 48, tuple(terrain)),
                roles=tuple(
                    Role(key=key, name=key.title(), baseline=edge, **roles.get(key, {}))
                    for key, edge in ((BLUE, Edge.WEST), (RED, Edge.EAST))
                ),
                **scenario,
            ),
            sides=tuple(
                SideSetup(
                    key=key,
                    name=key.title(),
                    role=key,
                    units=tuple(_unit_setup(each, designs) for each in units),
                )
                for key, units in ((BLUE, blue), (RED, red))
            ),
            designs=designs,
            options=options or {},
            table=TableKind.DECLARED if declared else TableKind.MAPPED,
        )
        self.state = self.ruleset.begin(self.setup)
        self.log = []
        self.last = []
        self.rolled = []
        if deploy:
            self._deploy({each["key"]: each for each in (*blue, *red)}, declared)

    @property
    def pending(self):
        return next(iter(self.ruleset.pending(self.state)), None)

    def do(self, order, *dice, answers=None):
        """Gives an order, which must use exactly the dice listed. Returns the events."""
        scripted = ScriptedDice(dice)
        self.last = list(self._decide(order, scripted, answers))
        assert not scripted.script, f"dice left over: {list(scripted.script)}"
        self.rolled = scripted.rolled
        self._apply(self.last)
        return self.last

    def refused(self, order, *dice, answers=None):
        with pytest.raises(Refused) as caught:
            self._decide(order, ScriptedDice(dice), answers)
        return caught.value.refusal

    def asks(self, order, *dice, answers=None):
        with pytest.raises(Unanswered) as caught:
            self._decide(order, ScriptedDice(dice), answers)
        return caught.value.question

    def activate(self, key, *dice):
        return self.do(orders.Activate(key), *dice)

    def happened(self, kind):
        """The last order's events of one class."""
        return [event for event in self.last if isinstance(event, kind)]

    def account(self, *viewers):
        names, viewer = self.setup.names(), frozenset(viewers or (BLUE, RED))
        shown = (event.shown_to(viewer) for event in self.log)
        return [line for event in shown if event and (line := event.tell(names))]

    def view(self, *viewers):
        return self.ruleset.view(self.state, frozenset(viewers))

    def report(self):
        return self.ruleset.report(self.setup, self.state)

    def _decide(self, order, dice, answers):
        command = Command("", self.pending.side, write_order(order), answers or {})
        return self.ruleset.decide(self.state, command, dice)

    def _apply(self, events):
        for event in events:
            self.ruleset.apply(self.state, event)
        self.log += events

    def _deploy(self, units, declared):
        self.do(orders.Resolve())
        for key, each in units.items():
            if each["details"].get("posting", Posting.TABLE) is not Posting.TABLE:
                continue
            side = self.state.units[key].side
            stands = tuple(
                preparation.Stand(
                    f"{key}{number}",
                    None if declared else at,
                    Mode.LOW if getattr(design, "mobility", "") == "VTOL" else Mode.GROUNDED,
                )
                for number, (design, at) in enumerate(each["placed"], start=1)
                if at is not None
            )
            facing = each["facing"]
            if facing is None:
                facing = self.state.sides[side].role.baseline.inward
            dug_in = each["details"].get("dug_in", False)
            if stands:
                deployed = preparation.Deployed(
                    key, stands, facing, dug_in, side=side, witnessed=True
                )
                self._apply([deployed])
        self.state.stack[:] = [Turns()]
        self._apply(
            [sequence.TurnBegan(1), sequence.FirstChosen(BLUE), bookkeeping.Pushed(Choosing(BLUE))]
        )


def _unit_setup(each, designs):
    elements = []
    for number, (design, _) in enumerate(each["placed"], start=1):
        key = f"{each['key']}{number}"
        designs[key] = DesignSetup(name=key, points=100, spec=write_spec(design))
        elements.append(ElementSetup(key=key, name=key.upper(), design=key, damage=each["damage"]))
    details = {name: value for name, value in each["details"].items() if name != "dug_in"}
    return UnitSetup(key=each["key"], name=each["key"].upper(), elements=tuple(elements), **details)
