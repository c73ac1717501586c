"""Smoke, fires, mines, ruins, and the work of engineers."""

from msgspec import structs

from rules.dirtside.chits import Draw, Harm, shown_chits
from rules.dirtside.events.base import Confided, Public, UnitEvent, shown
from rules.dirtside.events.movement import ElementsEvent
from rules.dirtside.pieces import Works
from rules.dirtside.scars import Bridge, Cloud, Danger, Hazard, Scars
from rules.dirtside.state import State
from rules.engine.dice import Roll
from rules.engine.events import Names
from rules.engine.geometry import Point, clock_bearing
from rules.engine.picture import Line, Tone

# It lasts through this activation and the next.
DISCHARGER_ACTIVATIONS = 2


class WindSet(Public, frozen=True, tag="wind_set"):
    clock: int

    def apply(self, state: State) -> None:
        state.downwind = clock_bearing(self.clock)

    def tell(self, names: Names) -> Line:
        return Line(f"The wind blows toward {self.clock} o'clock, north being 12.", rule="DS-11.1")


class SmokeRose(Public, frozen=True, tag="smoke_rose"):
    cloud: Cloud
    where: str = ""  # a fire broke out

    def apply(self, state: State) -> None:
        state.clouds += (self.cloud,)

    def tell(self, names: Names) -> Line:
        source, rule = "Smoke", "DS-11.3"
        if self.cloud.fire:
            source, rule = f"{self.cloud.fire} breaks out at {self.where}. Its smoke", "DS-11.2"
        return Line(f'{source} runs {self.cloud.inches:g}" downwind.', rule=rule)


class SmokeThinned(Public, frozen=True, tag="smoke_thinned"):
    clouds: tuple[Cloud, ...]

    def apply(self, state: State) -> None:
        state.clouds = self.clouds

    def tell(self, names: Names) -> Line:
        return Line('Shell smoke from earlier turns clears 2" at its upwind end.', rule="DS-11.3")


class FirePutOut(UnitEvent, frozen=True, tag="fire_put_out"):
    fire: str

    def apply(self, state: State) -> None:
        state.clouds = tuple(cloud for cloud in state.clouds if cloud.fire != self.fire)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} puts out {self.fire}.", side=self.side, rule="DS-11.2")


class DischargersFired(ElementsEvent, frozen=True, tag="dischargers_fired"):
    def apply(self, state: State) -> None:
        for key in self.elements:
            state.amend_element(key, smoke=DISCHARGER_ACTIVATIONS)

    def tell(self, names: Names) -> Line:
        return self.line(names, "making smoke", "DS-11.4")


class HazardPlaced(Public, frozen=True, tag="hazard_placed"):
    """A marker that goes down face down has no danger here: `MinesPrimed` gives it one."""

    hazard: Hazard

    def apply(self, state: State) -> None:
        state.hazards[self.hazard.name] = self.hazard

    def tell(self, names: Names) -> Line:
        hazard = self.hazard
        if hazard.side is None:
            what = "a wild beast" if hazard.danger is Danger.BEAST else "a patch of deadly plants"
            return Line(f"{hazard.name} is {what}.", rule="DS-11.24")
        how, rule = ("", "DS-11.7") if hazard.face_up else (", face down", "DS-11.5")
        return Line(
            f"{hazard.name} is laid by {names[hazard.side]}{how}.", side=hazard.side, rule=rule
        )


class MinesPrimed(Confided, frozen=True, tag="mines_primed"):
    name: str
    danger: Danger

    def apply(self, state: State) -> None:
        state.hazards[self.name] = structs.replace(state.hazards[self.name], danger=self.danger)

    def tell(self, names: Names) -> Line:
        return Line(f"{self.name} is marked: {self.danger}.", side=self.side, rule="DS-11.5")


class MinesWentLive(Public, frozen=True, tag="mines_went_live"):
    """Found by walking into it, or armed as its layer draws clear."""

    name: str
    danger: Danger

    def apply(self, state: State) -> None:
        state.hazards[self.name] = structs.replace(
            state.hazards[self.name], danger=self.danger, face_up=True, layer=None
        )

    def tell(self, names: Names) -> Line:
        return Line(f"{self.name} holds live {self.danger}.", rule="DS-11.5")


class MinesRemoved(Public, frozen=True, tag="mines_removed"):
    name: str
    why: str
    rule: str = "DS-11.8"

    def apply(self, state: State) -> None:
        del state.hazards[self.name]

    def tell(self, names: Names) -> Line:
        return Line(f"{self.name} {self.why}.", rule=self.rule)


class BeastRoamed(Public, frozen=True, tag="beast_roamed"):
    name: str
    bearing: Roll
    inches: Roll
    at: Point | None

    def apply(self, state: State) -> None:
        state.hazards[self.name] = structs.replace(state.hazards[self.name], at=self.at)

    def tell(self, names: Names) -> Line:
        text = f"{self.name} roams {self.inches.score}\" toward {self.bearing.score} o'clock."
        dice = shown("Bearing", self.bearing) + shown("Distance", self.inches)
        return Line(text, rule="DS-11.24", dice=dice)


class WorkRolled(UnitEvent, frozen=True, tag="work_rolled"):
    """Engineers try to clear mines or to repair a vehicle."""

    job: str
    roll: Roll
    done: bool
    reasons: tuple[str, ...]
    rule: str

    def tell(self, names: Names) -> Line:
        text = f"{self.who(names)} {'manages' if self.done else 'fails'} to {self.job}."
        dice = shown("Engineers", self.roll)
        return Line(text, side=self.side, rule=self.rule, dice=dice, reasons=self.reasons)


class VehicleRepaired(UnitEvent, frozen=True, tag="vehicle_repaired"):
    element: str

    def apply(self, state: State) -> None:
        state.amend_element(
            self.element, damaged=False, immobilised=False, systems_down=False, modules_damaged=()
        )


class WorksDug(UnitEvent, frozen=True, tag="works_dug"):
    works: tuple[Works, ...]

    def apply(self, state: State) -> None:
        state.works += self.works

    def tell(self, names: Names) -> Line:
        return Line(f"{self.who(names)} digs a position.", side=self.side, rule="DS-11.14")


class BridgeMoved(UnitEvent, frozen=True, tag="bridge_moved"):
    bridge: Bridge
    laid: bool

    def apply(self, state: State) -> None:
        others = tuple(each for each in state.scars.bridges if each.layer != self.bridge.layer)
        state.scars = structs.replace(state.scars, bridges=others + (self.bridge,) * self.laid)
        state.amend_element(self.bridge.layer, bridge_laid=self.laid)

    def tell(self, names: Names) -> Line:
        verb = "lays" if self.laid else "lifts"
        text = f"{names[self.bridge.layer]} {verb} its class {self.bridge.bears} bridge."
        return Line(text, side=self.side, rule="DS-11.11")


class GroundScarred(Public, frozen=True, tag="ground_scarred"):
    scars: Scars
    what: str
    rule: str
    works: tuple[Works, ...] = ()

    def apply(self, state: State) -> None:
        state.scars = self.scars
        state.works += self.works

    def tell(self, names: Names) -> Line:
        return Line(self.what, Tone.HARM, rule=self.rule)


class BuildingFiredOn(UnitEvent, frozen=True, tag="building_fired_on"):
    firer: str
    weapon: str
    building: str
    rolls: tuple[Roll, ...]
    opposing: Roll
    hits: int
    reasons: tuple[str, ...]

    def tell(self, names: Names) -> Line:
        outcome = {0: "a miss", 1: "a hit"}.get(self.hits, f"{self.hits} hits")
        return Line(
            f"{names[self.firer]} fires its {self.weapon} at {self.building}: {outcome}.",
            side=self.side,
            rule="DS-11.16",
            dice=shown("Firer", *self.rolls) + shown("Building", self.opposing),
            reasons=self.reasons,
        )


class BuildingStruck(Public, frozen=True, tag="building_struck"):
    building: str
    cause: str
    draw: Draw
    chits: tuple[str, ...]
    harm: Harm

    def tell(self, names: Names) -> Line:
        needs = f"which must exceed armour {self.draw.resistance}"
        counted = f"Counts {self.draw.validity}: {self.harm.total:g}, {needs}"
        return Line(
            f"{self.cause} on {self.building}: it {'falls' if self.harm.killed else 'stands'}.",
            rule="DS-11.16",
            chits=shown_chits(self.draw, self.chits, self.harm),
            reasons=("BOOM destroys any structure" if self.harm.catastrophic else counted,),
        )
