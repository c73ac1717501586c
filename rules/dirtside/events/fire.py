"""Shots, draws from the pot, and what they do."""

from rules.dirtside.chits import Against, Draw, Harm, shown_chits
from rules.dirtside.events.base import UnitEvent, shown
from rules.dirtside.nerve import Effectiveness
from rules.dirtside.pieces import Mode
from rules.dirtside.state import State
from rules.engine.dice import Roll
from rules.engine.events import Names
from rules.engine.picture import Line, Tone
from rules.engine.report import Fate


class ShotRolled(UnitEvent, frozen=True, tag="shot_rolled"):
    firer: str
    weapon: str
    target: str
    rolls: tuple[Roll, ...]
    opposing: tuple[Roll, ...]
    hits: int
    reasons: tuple[str, ...]
    rule: str
    bonus: int = 0  # on each of the firer's scores

    def tell(self, names: Names) -> Line:
        outcome = {0: "a miss", 1: "a hit"}.get(self.hits, f"{self.hits} hits")
        return Line(
            f"{names[self.firer]} fires its {self.weapon} at {names[self.target]}: {outcome}.",
            side=self.side,
            rule=self.rule,
            dice=shown("Firer", *self.rolls) + shown("Target", *self.opposing),
            reasons=self.reasons,
        )


class ShotWasted(UnitEvent, frozen=True, tag="shot_wasted"):
    firer: str
    target: str
    why: str
    rule: str

    def tell(self, names: Names) -> Line:
        text = f"{names[self.firer]}'s fire at {names[self.target]} does no harm: {self.why}."
        return Line(text, side=self.side, rule=self.rule)


class EffectivenessRolled(UnitEvent, frozen=True, tag="effectiveness_rolled"):
    roll: Roll
    result: Effectiveness
    reasons: tuple[str, ...]

    def tell(self, names: Names) -> Line:
        text = f"The fire of {self.who(names)} is {self.result}."
        dice = shown("Effectiveness", self.roll)
        return Line(text, side=self.side, rule="DS-8.2", dice=dice, reasons=self.reasons)


class InterceptionRolled(UnitEvent, frozen=True, tag="interception_rolled"):
    ads: str
    firer: str
    target: str
    roll: Roll
    opposing: Roll
    stopped: bool
    reasons: tuple[str, ...]

    def tell(self, names: Names) -> Line:
        verb = "shoots down" if self.stopped else "misses"
        return Line(
            f"{names[self.ads]} {verb} a missile from {names[self.firer]} at {names[self.target]}.",
            side=self.side,
            rule="DS-7.9",
            dice=shown("ADS", self.roll) + shown("Missile", self.opposing),
            reasons=self.reasons,
        )


class SplashRolled(UnitEvent, frozen=True, tag="splash_rolled"):
    element: str
    roll: Roll
    needs: int
    hit: bool

    def tell(self, names: Names) -> Line:
        return Line(
            f"The salvo {'also catches' if self.hit else 'spares'} {names[self.element]}.",
            side=self.side,
            rule="DS-7.7",
            dice=shown("Splash", self.roll),
            reasons=(f"Hit on {self.needs} or more",),
        )


class ChitsDrawn(UnitEvent, frozen=True, tag="chits_drawn"):
    """The unit is the target's."""

    target: str
    cause: str  # such as "HKP/3"
    by: str | None  # the element that is credited
    draw: Draw
    chits: tuple[str, ...]
    harm: Harm
    reasons: tuple[str, ...]
    rule: str
    module: int | None = None

    def tell(self, names: Names) -> Line:
        harm, team = self.harm, self.draw.against is Against.TEAM
        fallen = {Against.TEAM: "put out of the fight", Against.AIRFRAME: "shot down"}.get(
            self.draw.against
        )
        fallen = fallen if self.module is None else "the module is destroyed"
        effects = {
            "the firer's systems fail, and the shot is lost": harm.firer_down,
            "blown apart": harm.catastrophic,
            fallen or "knocked out": harm.killed and not harm.catastrophic,
            "damaged": harm.damaged,
            "immobilised": harm.immobilised,
            "systems down": harm.systems_down,
        }
        outcome = ", ".join(effect for effect, holds in effects.items() if holds)
        measure = "a kill number of" if team or self.draw.against is Against.SOFTSKIN else "armour"
        measure = "a need of" if self.draw.against is Against.RUNNING_GEAR else measure
        counted = (
            f"Counts {self.draw.validity}: {harm.total:g} against {measure} {self.draw.resistance}"
        )
        source = f" from {names[self.by]}" if self.by else ""
        part = "" if self.module is None else f" (module {self.module + 1})"
        return Line(
            f"{self.cause}{source} on {names[self.target]}{part}: {outcome or 'no effect'}.",
            Tone.HARM if outcome else Tone.PLAIN,
            self.side,
            self.rule,
            chits=shown_chits(self.draw, self.chits, harm),
            reasons=self.reasons if harm.firer_down else (*self.reasons, counted),
        )


class Harmed(UnitEvent, frozen=True, tag="harmed"):
    """An element's markers after a hit that it survived."""

    element: str
    casualty: bool
    damaged: bool
    immobilised: bool
    systems_down: bool
    mode: Mode
    modules_damaged: tuple[int, ...] = ()
    modules_lost: tuple[int, ...] = ()

    def apply(self, state: State) -> None:
        state.amend_element(
            self.element,
            casualty=self.casualty,
            damaged=self.damaged,
            immobilised=self.immobilised,
            systems_down=self.systems_down,
            mode=self.mode,
            modules_damaged=self.modules_damaged,
            modules_lost=self.modules_lost,
        )


class Killed(UnitEvent, frozen=True, tag="killed"):
    element: str
    fate: Fate
    by: str | None = None
    how: str = ""  # said only when no draw has told it already
    rule: str = ""

    def apply(self, state: State) -> None:
        state.amend_element(
            self.element, fate=self.fate, killed_by=self.by, casualty=True, mode=Mode.GROUNDED
        )

    def tell(self, names: Names) -> Line | None:
        if not self.how:
            return None
        return Line(f"{names[self.element]} {self.how}.", Tone.HARM, self.side, self.rule)


class FateRolled(UnitEvent, frozen=True, tag="fate_rolled"):
    """One D6 decides whether an element is lost: as a passenger, on landing, or by bailing out."""

    element: str
    roll: Roll
    lost: bool
    outcome: str
    reason: str
    rule: str

    def tell(self, names: Names) -> Line:
        return Line(
            f"{names[self.element]} {self.outcome}.",
            Tone.HARM if self.lost else Tone.PLAIN,
            self.side,
            self.rule,
            shown("Fate", self.roll),
            reasons=(self.reason,),
        )


class RocketsFired(UnitEvent, frozen=True, tag="rockets_fired"):
    """A Panzerfaust is used up, or a rack of unguided rockets must be reloaded."""

    element: str

    def apply(self, state: State) -> None:
        fired = state.elements[self.element].rockets_fired + 1
        state.amend_element(self.element, rockets_fired=fired, rockets_fired_in=state.turn)


class SystemsFailed(UnitEvent, frozen=True, tag="systems_failed"):
    element: str

    def apply(self, state: State) -> None:
        state.amend_element(self.element, systems_down=True)


class SystemsRepairRolled(UnitEvent, frozen=True, tag="systems_repair_rolled"):
    element: str
    roll: Roll
    needs: int
    repaired: bool

    def apply(self, state: State) -> None:
        state.amend_element(self.element, systems_down=not self.repaired)

    def tell(self, names: Names) -> Line:
        outcome = "gets its systems back" if self.repaired else "still has its systems down"
        return Line(
            f"{names[self.element]} {outcome}.",
            side=self.side,
            rule="DS-7.13",
            dice=shown("Repair", self.roll),
            reasons=(f"Needs {self.needs} or more",),
        )


class SensorsSwitched(UnitEvent, frozen=True, tag="sensors_switched"):
    element: str
    active: bool

    def apply(self, state: State) -> None:
        state.amend_element(self.element, sensors=self.active)

    def tell(self, names: Names) -> Line:
        text = f"{names[self.element]} switches its sensors {'on' if self.active else 'off'}."
        return Line(text, side=self.side, rule="DS-4.9")
