"""Events of fire, damage and morale."""

from typing import Self

from msgspec.structs import replace

from rules.base_seven.events.base import BaseSevenEvent, Private, Public, change, counted
from rules.base_seven.numbers import Health, Number, Weapon
from rules.base_seven.state import Hits, Melee, Mission, State
from rules.engine.dice import Roll
from rules.engine.events import Names, Viewer
from rules.engine.picture import Line, ShownDice, Tone


class Fired(Public, frozen=True, tag="fired"):
    side: str
    firer: str
    target: str  # a formation
    mark: str  # one of its elements, for drawing the shot
    weapon: Weapon
    number: Number
    rolls: tuple[Roll, ...]
    hits: int
    rule: str = "B7-14"
    distance: float | None = None

    def apply(self, state: State) -> None:
        change(state.stores, state.elements[self.firer].unit, fired=True)

    def tell(self, names: Names) -> Line:
        far = "" if self.distance is None else f" at {self.distance:g} cm"
        shot = f"{names[self.firer]} fires on {names[self.target]}{far}, needing {self.number}"
        dice = (ShownDice(self.weapon, self.rolls),)
        text = f"{shot}: {counted(self.hits, 'hit')}."
        return Line(text, Tone.PLAIN, self.side, self.rule, dice, reasons=self.number.reasons)


class CoverNoted(Public, frozen=True, tag="cover_noted"):
    covers: dict[str, int]

    def apply(self, state: State) -> None:
        for key, cover in self.covers.items():
            change(state.elements, key, cover=cover)


class Owed(BaseSevenEvent, frozen=True, tag="owed"):
    """All that is still to be settled of an attack."""

    hits: tuple[Hits, ...] = ()
    melee: Melee | None = None
    checks: tuple[str, ...] = ()

    def apply(self, state: State) -> None:
        state.hits, state.melee, state.checks = self.hits, self.melee, self.checks


class Struck(Public, frozen=True, tag="struck"):
    """A hit on one element. With no roll, there was no save to be had."""

    side: str
    element: str
    by: str
    health: Health
    saved: bool = False
    number: Number | None = None
    roll: Roll | None = None

    def apply(self, state: State) -> None:
        killer = self.by if self.health.lost else ""
        change(state.elements, self.element, health=self.health, killed_by=killer)

    def tell(self, names: Names) -> Line:
        health, name = self.health, names[self.element]
        if self.saved:
            text = f"{name} saves a hit on {self.number}."
        elif health.lost or health.damaged:
            text = f"{name} is {'destroyed' if health.lost else 'damaged'}."
        else:
            text = f"{name} is hit, and has Damage Capacity {health.capacity} left."
        dice = (ShownDice(f"Save on {self.number}", (self.roll,)),) if self.roll else ()
        tone, rule = (Tone.PLAIN, "B7-17") if self.saved else (Tone.HARM, "B7-19")
        reasons = self.number.reasons if self.number else ()
        return Line(text, tone, self.side, rule, dice, reasons=reasons)


class RepairTried(Public, frozen=True, tag="repair_tried"):
    side: str
    element: str
    mended: bool
    roll: Roll | None = None

    def apply(self, state: State) -> None:
        if self.mended:
            change(state.elements, self.element, health=Health())

    def tell(self, names: Names) -> Line:
        text = f"{names[self.element]} {'is repaired' if self.mended else 'stays damaged'}."
        dice = (ShownDice("Repair", (self.roll,)),) if self.roll else ()
        return Line(text, side=self.side, rule="B7-9", dice=dice)


class MoraleChecked(Public, frozen=True, tag="morale_checked"):
    side: str
    unit: str
    number: Number
    roll: Roll
    passed: bool

    def apply(self, state: State) -> None:
        pass

    def tell(self, names: Names) -> Line:
        result = "passes" if self.passed else "fails"
        text = f"{names[self.unit]} {result} a morale check on {self.number}."
        dice = (ShownDice("Morale", (self.roll,)),)
        return Line(text, Tone.PLAIN, self.side, "B7-21", dice, reasons=self.number.reasons)


class Suppressed(Public, frozen=True, tag="suppressed"):
    side: str
    unit: str
    why: str = ""

    def apply(self, state: State) -> None:
        change(state.units, self.unit, suppressed=True)

    def tell(self, names: Names) -> Line:
        text = f"{names[self.unit]} is suppressed{': ' * bool(self.why)}{self.why}."
        return Line(text, Tone.HARM, self.side, "B7-22")


class Rallied(Public, frozen=True, tag="rallied"):
    side: str
    unit: str

    def apply(self, state: State) -> None:
        change(state.units, self.unit, suppressed=False)

    def tell(self, names: Names) -> Line:
        return Line(f"{names[self.unit]} is no longer suppressed.", side=self.side, rule="B7-22")


class Called(BaseSevenEvent, frozen=True, tag="called"):
    """The enemy hears the call, but not who is to answer it."""

    unit: str
    mission: Mission

    def apply(self, state: State) -> None:
        state.missions = (*state.missions, self.mission)

    def shown_to(self, viewer: Viewer) -> Self:
        told = self.mission.side in viewer
        return self if told else replace(self, mission=replace(self.mission, battery=""))

    def tell(self, names: Names) -> Line:
        support = names.get(self.mission.battery, "support")
        text = f"{names[self.unit]} calls {support} onto {names[self.mission.target]}."
        return Line(text, side=self.mission.side)


class MissionFlown(Public, frozen=True, tag="mission_flown"):
    mission: Mission

    def apply(self, state: State) -> None:
        battery = self.mission.battery
        state.missions = state.missions[1:]
        change(state.units, battery, known=True)
        change(state.stores, battery, markers=max(state.stores[battery].markers - 1, 0))

    def tell(self, names: Names) -> Line:
        text = f"{names[self.mission.battery]} strikes at {names[self.mission.target]}"
        return Line(text, Tone.OFF_TABLE, self.mission.side)


class MissionLapsed(Private, frozen=True, tag="mission_lapsed"):
    battery: str

    def apply(self, state: State) -> None:
        state.missions = state.missions[1:]

    def tell(self, names: Names) -> Line:
        text = f"{names[self.battery]} calls off its mission, and keeps its ammunition."
        return Line(text, Tone.OFF_TABLE, self.side)
