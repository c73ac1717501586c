"""Confidence, reaction, leaders, and units that split or regroup."""

from msgspec import structs

from rules.dirtside.events.base import Public, UnitEvent, detachment_name, shown, unit_name
from rules.dirtside.state import State
from rules.engine.dice import Roll
from rules.engine.events import Names
from rules.engine.picture import Line, Tone
from rules.engine.troops import Confidence, Quality


def _set_confidence(state: State, unit: str, confidence: Confidence) -> None:
    routed = state.units[unit].has_routed or confidence is Confidence.ROUTED
    state.amend_unit(unit, confidence=confidence, has_routed=routed)


class ConfidenceTested(UnitEvent, frozen=True, tag="confidence_tested"):
    roll: Roll
    levels_lost: int
    confidence: Confidence
    reasons: tuple[str, ...]

    def apply(self, state: State) -> None:
        _set_confidence(state, self.unit, self.confidence)

    def tell(self, names: Names) -> Line:
        verb = ("holds at", "drops a level to", "drops two levels to")[self.levels_lost]
        return Line(
            f"{self.who(names)} tests its confidence and {verb} {self.confidence.capitalize()}.",
            Tone.HARM if self.levels_lost else Tone.PLAIN,
            self.side,
            "DS-5.3",
            shown("Confidence", self.roll),
            reasons=self.reasons,
        )


class ConfidenceChanged(UnitEvent, frozen=True, tag="confidence_changed"):
    confidence: Confidence
    why: str
    rule: str
    rises: bool = False

    def apply(self, state: State) -> None:
        _set_confidence(state, self.unit, self.confidence)

    def tell(self, names: Names) -> Line:
        verb, tone = ("rises", Tone.PLAIN) if self.rises else ("drops", Tone.HARM)
        text = f"{self.who(names)} {verb} to {self.confidence.capitalize()}: {self.why}."
        return Line(text, tone, self.side, self.rule)


class ReactionTested(UnitEvent, frozen=True, tag="reaction_tested"):
    to: str
    roll: Roll
    passed: bool
    reasons: tuple[str, ...]
    rule: str

    def tell(self, names: Names) -> Line:
        text = f"{self.who(names)} {'passes' if self.passed else 'fails'} its test to {self.to}."
        dice = shown("Reaction", self.roll)
        return Line(text, side=self.side, rule=self.rule, dice=dice, reasons=self.reasons)


class RallyRolled(UnitEvent, frozen=True, tag="rally_rolled"):
    roll: Roll
    rallied: bool
    confidence: Confidence
    reasons: tuple[str, ...]

    def apply(self, state: State) -> None:
        _set_confidence(state, self.unit, self.confidence)

    def tell(self, names: Names) -> Line:
        verb = "rallies to" if self.rallied else "fails to rally, and stays"
        text = f"{self.who(names)} {verb} {self.confidence.capitalize()}."
        dice = shown("Rally", self.roll)
        return Line(text, side=self.side, rule="DS-5.12", dice=dice, reasons=self.reasons)


class Panicked(UnitEvent, frozen=True, tag="panicked"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, panicked=True)

    def tell(self, names: Names) -> Line:
        text = f"{self.who(names)} panics, and will lose its next activation."
        return Line(text, Tone.HARM, self.side, "DS-5.6")


class PanicEnded(UnitEvent, frozen=True, tag="panic_ended"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, panicked=False)

    def tell(self, names: Names) -> Line:
        text = f"{self.who(names)} spends its activation getting over its panic."
        return Line(text, side=self.side, rule="DS-5.6")


class CameUnderFire(UnitEvent, frozen=True, tag="came_under_fire"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, under_fire=True)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} is Under Fire.", side=self.side, rule="DS-5.10")


class LeaderReplaced(UnitEvent, frozen=True, tag="leader_replaced"):
    roll: Roll
    leadership: int

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, leadership=self.leadership, has_lost_leader=True)

    def tell(self, names: Names) -> Line:
        return Line(
            f"{self.who(names)} has lost its leader. The successor is grade {self.leadership}.",
            Tone.HARM,
            self.side,
            "DS-5.7",
            shown("Successor", self.roll),
            reasons=("1 to 3: a grade worse; 4 or 5: the same; 6: a grade better",),
        )


class CommandLost(Public, frozen=True, tag="command_lost"):
    side: str

    def apply(self, state: State) -> None:
        state.amend_side(self.side, command_lost_in=state.turn)

    def tell(self, names: Names) -> Line:
        text = f"The command element of {names[self.side]} is lost: there will be no more rallies."
        return Line(text, Tone.HARM, self.side, "DS-5.11")


class Detached(UnitEvent, frozen=True, tag="detached"):
    detachment: str
    elements: tuple[str, ...]

    def apply(self, state: State) -> None:
        parent, secrets = state.units[self.unit], state.secrets[self.unit]
        state.units[self.detachment] = structs.replace(
            parent,
            key=self.detachment,
            name=detachment_name(parent.name),
            elements=self.elements,
            detached_from=self.unit,
            activated=False,
        )
        gone = tuple(key for key in secrets.leaders if key in self.elements)
        state.secrets[self.detachment] = structs.replace(
            secrets, leaders=gone, munitions={}, ready={}
        )
        state.amend_secrets(self.unit, leaders=tuple(k for k in secrets.leaders if k not in gone))
        state.amend_unit(self.unit, elements=tuple(k for k in parent.elements if k not in gone))
        for key in self.elements:
            state.amend_element(key, unit=self.detachment)

    def tell(self, names: Names) -> Line:
        text = f"The infantry of {self.who(names)} become a unit of their own."
        return Line(text, side=self.side, rule="DS-5.8")


class Regrouped(UnitEvent, frozen=True, tag="regrouped"):
    """`absorbed` is left with no elements."""

    absorbed: str
    quality: Quality
    leadership: int
    confidence: Confidence
    led_by_absorbed: bool
    rule: str

    def apply(self, state: State) -> None:
        unit, absorbed = state.units[self.unit], state.units[self.absorbed]
        own, theirs = state.secrets[self.unit].leaders, state.secrets[self.absorbed].leaders
        state.amend_secrets(
            self.unit, leaders=theirs + own if self.led_by_absorbed else own + theirs
        )
        state.amend_secrets(self.absorbed, leaders=())
        state.amend_unit(
            self.unit,
            elements=unit.elements + absorbed.elements,
            quality=self.quality,
            leadership=self.leadership,
            panicked=unit.panicked or absorbed.panicked,
        )
        _set_confidence(state, self.unit, self.confidence)
        state.amend_unit(self.absorbed, elements=())
        for key in absorbed.elements:
            state.amend_element(key, unit=self.unit)

    def tell(self, names: Names) -> Line:
        now = f"{self.confidence.capitalize()} {self.quality} {self.leadership}"
        text = f"{unit_name(names, self.absorbed)} joins {self.who(names)}, which is now {now}."
        return Line(text, side=self.side, rule=self.rule)


class Frenzied(UnitEvent, frozen=True, tag="frenzied"):
    why: str

    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, frenzied=True)

    def tell(self, names: Names) -> Line:
        text = f"{self.who(names)} goes into a frenzy at {self.why}."
        return Line(text, Tone.HARM, self.side, "DS-11.24")
