"""Laying the guns of the period: what they can reach, and how near their shot falls."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.dirtside.equipment import Speciality
from rules.dirtside.events.signals import FirePlotted, ShotRanged
from rules.dirtside.game.batteries import calibre
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import PlotFire, Sheaf
from rules.dirtside.pieces import Element, Place, Unit
from rules.dirtside.procedures import Deploying, Laying, Mission, Zone
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point
from rules.engine.troops import Quality
from rules.ww2 import shells, signals, tables
from rules.ww2.spec import Cannon, CannonType

ACCURACY_DIE = {Quality.GREEN: Die.D12, Quality.REGULAR: Die.D10, Quality.VETERAN: Die.D8}
SAME_AIM = 2  # inches
AIM = "the aim point"


def zone(
    scene: Scene, guns: Sequence[Element], at: Point | None, axis: float, sheaf: Sheaf
) -> Zone:
    return row_of_templates(shells.pieces_of(guns), blast_at(scene, guns, at), at, axis, sheaf)


def blast_at(scene: Scene, guns: Sequence[Element], at: Point | None) -> float:
    """How wide each template is. Raises Refused for an aim beyond mortars or rockets."""
    pieces = shells.pieces_of(guns)

    def within(inches: int) -> bool:
        return len(scene.table.around(AIM, at, guns, inches, usually=True)) == len(guns)

    reach = min(filter(None, map(shells.reach, pieces)), default=None)
    if reach and not (all(gun.exposed for gun in guns) and within(reach)):
        message = f'Those guns reach only {reach}", from on the table. Aim nearer, or call others.'
        raise Refused("out_of_range", "WW-20", message)
    racks = (each for each in pieces if each.type is CannonType.UR)
    long_range = any(not within(tables.ranges(each)[1]) for each in racks)
    return min(shells.blast(each, long_range=long_range) for each in pieces)


def row_of_templates(
    pieces: Sequence[Cannon], across: float, at: Point | None, axis: float, sheaf: Sheaf
) -> Zone:
    templates = shells.templates(pieces, converged=sheaf is Sheaf.CONVERGED)
    return Zone(at, axis, across * (templates - 1), across / 2)


def laying(
    scene: Scene, caller: Element | None, battery: Unit, guns: Sequence[Element], at: Point | None
) -> Laying:
    """Settled when the call is made, since players at a real table must be asked about it.

    Counter-battery fire has no caller.
    """
    crews = (caller, *guns) if caller else guns
    table, on_table = scene.table, battery.place is Place.TABLE
    plots = scene.state.secrets[battery.key].plotted
    walking_in = battery.missions_from_spot and battery.rounds_on_aim
    same_aim = walking_in and table.aim_near("its last aim", at, battery.last_aim, SAME_AIM)
    corrections = battery.rounds_on_aim if same_aim else 0
    modifiers = {
        "Company officer": bool(caller and signals.is_company_officer(caller)),
        "Observer": 2 * bool(caller and _observes(caller)),
        "Corrections": corrections,
        "Conscripts": -any(e.design.period and e.design.period.conscripts for e in crews),
        "Pre-plotted": 3 * any(table.aim_near("its plotted point", at, p, SAME_AIM) for p in plots),
    }
    base = tables.ON_TABLE_NEEDS if on_table else tables.OFF_TABLE_NEEDS
    reasons = (
        f"Guns {'on' if on_table else 'off'} the table: {base} or less",
        *(f"{why}: {change:+d}" for why, change in modifiers.items() if change),
    )
    cannon = all(each.type is CannonType.LVC for each in shells.pieces_of(guns))
    in_sight = on_table and cannon and all(table.sees_aim(gun, at) for gun in guns)
    scatter = Die.D4 if in_sight else Die.D6 if on_table else Die.D10
    return Laying(base + sum(modifiers.values()), scatter, corrections, reasons)


def _observes(caller: Element) -> bool:
    if caller.team:
        return caller.team.speciality is Speciality.OBSERVER
    return bool(caller.vehicle and caller.vehicle.observer) or signals.is_spotter(caller)


def chance_on_aim(battery: Unit, laid: Laying) -> tuple[int, int]:
    die = ACCURACY_DIE[battery.quality]
    return min(max(laid.needs, 0), die), int(die)


def fall_of_shot(play: Play, mission: Mission, laid: Laying) -> Zone:
    """The whole sheaf scatters as one."""
    battery, zone = play.state.units[mission.battery], mission.zone
    die = ACCURACY_DIE[battery.quality]
    roll = play.dice.roll(die, battery.key, "accuracy")
    scatter = () if roll.score <= laid.needs else (Die.D8, laid.scatter)
    rolls = tuple(play.dice.roll(each, battery.key, "scatter") for each in scatter)
    reasons = (f"{battery.quality.capitalize()} gunners: {die.name}", *laid.reasons)
    rounds = laid.corrections + 1
    play.emit(ShotRanged(battery.key, roll, laid.needs, rolls, reasons, zone.at, rounds))
    if not rolls:
        return zone
    toward_the_guns = zone.axis - 90 * (mission.sheaf is Sheaf.ACROSS) + 180
    heading = scatter_heading(toward_the_guns, rolls[0].score)
    return replace(zone, at=play.table.shifted(zone.at, heading, rolls[1].score))


def scatter_heading(first: float, score: int) -> float:
    return (first + 45 * (score - 1)) % 360


def check_plot(scene: Scene, pending: Deploying, order: PlotFire) -> Point | None:
    battery = scene.own_unit(pending.side, order.battery)
    guns = [each for each in scene.state.members(battery.key) if calibre(each)]
    if not shells.pieces_of(guns) or scene.state.secrets[battery.key].plotted:
        message = "Each battery of WWII or Korea may plot one point before the battle."
        raise Refused("cannot_plot", "WW-13", message)
    return scene.table.checked_point(order.at, "WW-13")


def plot(play: Play, pending: Deploying, order: PlotFire) -> None:
    play.emit(FirePlotted(pending.side, order.battery, check_plot(play, pending, order)))
