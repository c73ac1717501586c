"""Calls for fire, fire missions and counter-battery work."""

from rules.dirtside.equipment import Munition
from rules.dirtside.events.base import Confided, Public, UnitEvent, shown, unit_name
from rules.dirtside.orders import Sheaf
from rules.dirtside.procedures import Mission, Zone
from rules.dirtside.state import State
from rules.engine.dice import Roll
from rules.engine.events import Names
from rules.engine.picture import Line, Tone


def _fired(munition: Munition | None) -> str:
    """What follows the verb "to fire"."""
    return {None: "to harass", Munition.NUKE: "a nuke"}.get(munition, str(munition))


def _markers(zone: Zone) -> str:
    if zone.length:
        return f'two impact markers go down, {zone.length:g}" apart'
    return "an impact marker goes down"


class FireCalled(UnitEvent, frozen=True, tag="fire_called"):
    """It does not name the caller, who may be the unit's leader."""

    roll: Roll
    zone: Zone | None  # none: the call failed
    reasons: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.amend_side(self.side, impact=self.zone)

    def tell(self, names: Names) -> Line:
        outcome = _markers(self.zone) if self.zone else "the call does not get through"
        text = f"{self.who(names)} calls for artillery: {outcome}."
        dice = shown("Call", self.roll)
        return Line(text, side=self.side, rule="DS-9.5", dice=dice, reasons=self.reasons)


class MissionLaid(Confided, frozen=True, tag="mission_laid"):
    mission: Mission

    def apply(self, state: State) -> None:
        state.missions[self.side] = self.mission

    def tell(self, names: Names) -> Line:
        battery, munition = unit_name(names, self.mission.battery), self.mission.munition
        text = f"{battery} stands by to fire {_fired(munition)}."
        return Line(text, side=self.side, rule="DS-9.6")


class CancellationRolled(Public, frozen=True, tag="cancellation_rolled"):
    side: str
    roll: Roll
    cancelled: bool
    reasons: tuple[str, ...] = ()

    def tell(self, names: Names) -> Line:
        outcome = "the guns hold their fire" if self.cancelled else "the word comes too late"
        text = f"An attempt by {names[self.side]} to cancel the mission: {outcome}."
        dice = shown("Call", self.roll)
        return Line(text, side=self.side, rule="DS-9.7", dice=dice, reasons=self.reasons)


class ImpactCleared(Public, frozen=True, tag="impact_cleared"):
    side: str
    lapsed: bool = False

    def apply(self, state: State) -> None:
        state.amend_side(self.side, impact=None)
        state.missions.pop(self.side, None)

    def tell(self, names: Names) -> Line | None:
        if not self.lapsed:
            return None
        text = f"The mission called by {names[self.side]} lapses: its guns can no longer fire it."
        return Line(text, side=self.side, rule="DS-9.6")


class MissionFired(UnitEvent, frozen=True, tag="mission_fired"):
    munition: Munition | None
    sheaf: Sheaf
    guns: int

    def apply(self, state: State) -> None:
        shots = state.units[self.unit].missions_from_spot + 1
        state.amend_unit(self.unit, fired_mission_in=state.turn, missions_from_spot=shots)
        if self.munition:
            state.spend_markers(self.unit, self.munition, 1)

    def tell(self, names: Names) -> Line:
        sheaf = "a converged" if self.sheaf is Sheaf.CONVERGED else "an open"
        alone = self.guns == 1 or self.munition is Munition.NUKE
        how = "" if alone else f", in {sheaf} sheaf of {self.guns} guns"
        text = f"{self.who(names)} fires {_fired(self.munition)}{how}."
        return Line(text, Tone.OFF_TABLE, self.side, "DS-9.3")


class ShotDrifted(UnitEvent, frozen=True, tag="shot_drifted"):
    bearing: Roll
    rolls: tuple[Roll, Roll]
    inches: int

    def tell(self, names: Names) -> Line:
        drift = f"drifts {self.inches}\" toward {self.bearing.score} o'clock"
        return Line(
            f"The fire of {self.who(names)} {drift if self.inches else 'stays on its aim'}.",
            Tone.OFF_TABLE,
            self.side,
            "DS-9.13",
            shown("Bearing", self.bearing) + shown("Drift", *self.rolls),
            reasons=("It drifts by the D8 less the D6",),
        )


class ShotFell(UnitEvent, frozen=True, tag="shot_fell"):
    caught: int

    def tell(self, names: Names) -> Line:
        few = {0: "nothing is", 1: "one element is"}
        caught = few.get(self.caught, f"{self.caught} elements are")
        text = f"The fire of {self.who(names)} lands: {caught} in the beaten zone."
        return Line(text, Tone.OFF_TABLE, self.side, "DS-9.4")


class MassDestructionUsed(Public, frozen=True, tag="mass_destruction_used"):
    munition: Munition

    def apply(self, state: State) -> None:
        state.terror_used += (self.munition,)

    def tell(self, names: Names) -> Line:
        if self.munition is Munition.NUKE:
            return Line(
                'A nuclear warhead bursts: its blast reaches 9".', Tone.HARM, rule="DS-11.19"
            )
        return Line("A biochemical agent spreads, and then disperses.", Tone.HARM, rule="DS-11.21")


class MarkerUsed(Confided, frozen=True, tag="marker_used"):
    unit: str
    munition: Munition

    def apply(self, state: State) -> None:
        state.spend_markers(self.unit, self.munition, 1)


class Reloaded(Confided, frozen=True, tag="reloaded"):
    unit: str
    ready: dict[str, int]

    def apply(self, state: State) -> None:
        state.amend_secrets(self.unit, ready=self.ready)

    def tell(self, names: Names) -> Line:
        load = ", ".join(f"{count} {munition}" for munition, count in self.ready.items())
        text = f"{unit_name(names, self.unit)} reloads, and has ready: {load}."
        return Line(text, side=self.side, rule="DS-9.11")


class CargoPassed(UnitEvent, frozen=True, tag="cargo_passed"):
    element: str
    loads: int

    def apply(self, state: State) -> None:
        used = state.elements[self.element].loads_used + self.loads
        state.amend_element(self.element, loads_used=used, action_owed=True)

    def tell(self, names: Names) -> Line:
        return Line(f"{names[self.element]} passes up ammunition.", side=self.side, rule="DS-9.11")


class RadarRolled(UnitEvent, frozen=True, tag="radar_rolled"):
    milestone = "counter-battery mission"
    target: str
    roll: Roll
    located: bool
    reasons: tuple[str, ...]

    def tell(self, names: Names) -> Line:
        verb = "locates" if self.located else "fails to locate"
        target = unit_name(names, self.target)
        return Line(
            f"Counter-battery: the radar of {self.who(names)} {verb} {target}.",
            Tone.OFF_TABLE,
            self.side,
            "DS-9.12",
            shown("Radar", self.roll),
            reasons=self.reasons,
        )


class Relocated(UnitEvent, frozen=True, tag="relocated"):
    def apply(self, state: State) -> None:
        state.amend_unit(self.unit, missions_from_spot=0)

    def tell(self, names: Names) -> Line:
        text = f"{self.who(names)} takes up new firing positions."
        return Line(text, side=self.side, rule="DS-9.12")
