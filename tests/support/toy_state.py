"""The toy ruleset's state, and the events that change it."""

from itertools import zip_longest

from msgspec import Struct

from rules.engine.battlefield import Battlefield
from rules.engine.dice import Roll
from rules.engine.events import Event
from rules.engine.picture import (
    Line,
    ShownChit,
    ShownDice,
    Symbol,
    Tone,
)
from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality

ARRIVES_ON = 4


class Toy(Struct):
    key: str
    name: str
    symbol: Symbol
    at: tuple[float, float]
    facing: float
    damage: tuple[str, ...]
    fallen: bool = False
    kills: tuple[str, ...] = ()


class Troop(Struct):
    key: str
    side: str
    name: str
    quality: Quality
    leadership: int
    confidence: Confidence
    posting: Posting
    munitions: dict[str, int]
    toys: list[Toy]
    fired: bool = False

    @property
    def standing(self):
        return [toy for toy in self.toys if not toy.fallen]


class Due(Struct, frozen=True):
    side: str
    kind: str
    unit: str


class State(Struct):
    battlefield: Battlefield
    declared: bool
    last_turn: int
    troops: dict[str, Troop]
    queue: list[Due]
    turn: int = 0
    agreed: list[str | None] = []  # the winner, if play was stopped


class Public(Event, frozen=True):
    def shown_to(self, viewer):
        return self


class Private(Event, frozen=True):
    side: str

    def shown_to(self, viewer):
        return self if self.side in viewer else None


class TurnBegan(Public, frozen=True, tag="turn began"):
    turn: int

    def tell(self, names):
        return Line(f"Turn {self.turn}", Tone.TURN)


class Answered(Event, frozen=True, tag="answered"):
    """The decision at the head of the queue is done with."""


class Held(Private, frozen=True, tag="held"):
    unit: str
    password: str = ""

    def tell(self, names):
        return Line(f"{names[self.unit]} holds. {self.password}".strip(), side=self.side)


class Shot(Public, frozen=True, tag="shot"):
    side: str
    firer: str | None  # none: a shell from off the table
    target: str
    rolls: tuple[Roll, Roll]
    chit: str

    def tell(self, names):
        result = {"red": "knocks out", "yellow": "damages", "green": "dents", "": "misses"}
        harmful = self.chit in ("red", "yellow")
        return Line(
            f"{names.get(self.firer, 'A shell')} {result[self.chit]} {names[self.target]}.",
            Tone.HARM if harmful else Tone.PLAIN,
            self.side,
            "TOY-1",
            (ShownDice("Firer", self.rolls[:1]), ShownDice("Target", self.rolls[1:])),
            (ShownChit("1", self.chit, harmful),) if self.chit else (),
            ("Green chits do not count.",) if self.chit else (),
        )


class Shelled(Private, frozen=True, tag="shelled"):
    unit: str
    munition: str
    enemy: str

    def tell(self, names):
        return Line(f"{names[self.unit]} fires a {self.munition}.", side=self.side)


class CounterBattery(Public, frozen=True, tag="counter-battery"):
    milestone = "counter-battery mission"
    side: str
    roll: Roll

    def tell(self, names):
        text = f"{names[self.side]} search for the enemy's guns, in vain."
        return Line(text, Tone.OFF_TABLE, self.side, "TOY-2", (ShownDice("Radar", (self.roll,)),))


class ReserveCalled(Event, frozen=True, tag="reserve called"):
    milestone = "reinforcement roll"
    side: str
    unit: str
    roll: Roll

    def shown_to(self, viewer):
        return self if self.side in viewer or self.roll.score >= ARRIVES_ON else None

    def tell(self, names):
        text = f"{names[self.unit]} {'arrives' if self.roll.score >= ARRIVES_ON else 'is late'}."
        return Line(text, Tone.OFF_TABLE, self.side, "TOY-3", (ShownDice("Staff", (self.roll,)),))


class Stopped(Public, frozen=True, tag="stopped"):
    winner: str | None


class Ruled(Event, frozen=True, tag="ruled"):
    side: str
    unit: str
    confidence: Confidence
    seen: bool

    def shown_to(self, viewer):
        return self if self.seen or self.side in viewer else None

    def tell(self, names):
        return Line(f"{names[self.unit]} is now {self.confidence}.", side=self.side)


def order_of_play(state, turn):
    by_side, calls = {}, []
    for troop in state.troops.values():
        if troop.posting is not Posting.RESERVE:
            by_side.setdefault(troop.side, []).append(Due(troop.side, "orders", troop.key))
        elif turn > 1:
            calls.append(Due(troop.side, "reinforcement", troop.key))
    return calls + [due for rank in zip_longest(*by_side.values()) for due in rank if due]


def land(state, shot):
    for troop in state.troops.values():
        for toy in troop.toys:
            if toy.key == shot.firer:
                troop.fired = True
                toy.kills += (shot.target,) if shot.chit == "red" else ()
            elif toy.key == shot.target and shot.chit == "red":
                toy.fallen, troop.confidence = True, troop.confidence.shifted(-1)
            elif toy.key == shot.target and shot.chit == "yellow":
                toy.damage = ("damaged",)
