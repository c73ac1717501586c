"""Bombs and aimed HE: where each lands, and the totalled draw on whatever lies under them."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from rules.dirtside.events.artillery import ShotFell
from rules.dirtside.events.flight import BurstRanged
from rules.dirtside.game import hidden, structures
from rules.dirtside.game.damage import strike
from rules.dirtside.game.play import Play
from rules.dirtside.game.toll import Toll
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Laying, Zone
from rules.engine.dice import Die
from rules.engine.geometry import Point
from rules.ww2 import shells, signals
from rules.ww2.laying import ACCURACY_DIE, scatter_heading


class Burst(Struct, frozen=True):
    place: str  # what players at a real table are to measure from
    zone: Zone
    firer: str
    chits: int = 1


def ranged(
    play: Play, firer: Element, what: str, aim: tuple[str, Zone], laid: Laying, rule: str
) -> Burst:
    """One roll for accuracy. The aim is its name, and its zone along the line of fire."""
    (place, zone), quality = aim, play.state.units[firer.unit].quality
    die = ACCURACY_DIE[quality]
    roll = play.dice.roll(die, firer.key, "accuracy")
    scatter = () if roll.score <= laid.needs else (Die.D8, laid.scatter)
    rolls = tuple(play.dice.roll(each, firer.key, "scatter") for each in scatter)
    reasons = (f"{quality.capitalize()} crew: {die.name}", *laid.reasons)
    event = BurstRanged(firer.unit, what, roll, laid.needs, rolls, reasons, rule)
    play.emit(event)
    if not rolls:
        return Burst(place, zone, firer.key)
    heading = scatter_heading(zone.axis + 180, rolls[0].score)
    at = play.table.shifted(zone.at, heading, rolls[1].score)
    # Players who are asked about it have not yet been shown the dice.
    return Burst(f"a miss from {place} ({event.where})", Zone(at, radius=zone.radius), firer.key)


def land(play: Play, unit: str, bursts: Sequence[Burst], cause: str) -> None:
    """Bursts of one size on one spot are measured together."""
    piles: Counter[tuple[str, Point | None, float]] = Counter()
    firers: dict[tuple[str, Point | None, float], str] = {}
    for burst in bursts:
        piles[spot := (burst.place, burst.zone.at, burst.zone.radius)] += burst.chits
        firers.setdefault(spot, burst.firer)
    if play.table.asks_people:  # who are asked once, and not after every bomb
        _rake_the_ground(play, bursts[0].zone, next(iter(piles.values())), cause)
    chits: Counter[str] = Counter()
    credit: dict[str, str] = {}
    for (place, at, radius), count in piles.items():
        if not play.table.asks_people:
            _rake_the_ground(play, Zone(at, radius=radius), count, cause)
        grounded = [each for each in play.state.in_view() if not each.airborne]
        for target in play.table.around(place, at, grounded, radius):
            chits[target.key] += count
            credit.setdefault(target.key, firers[place, at, radius])
    play.emit(ShotFell(unit, len(chits)))
    toll, elements = Toll(play, unit), play.state.elements
    for key, count in chits.items():
        toll.fired_on(elements[key], bombarded=True)
        for blow in shells.blows_on(elements[key], count, cause):
            if elements[key].present:
                strike(toll, elements[credit[key]], key, blow)
    toll.settle()


def _rake_the_ground(play: Play, zone: Zone, chits: int, cause: str) -> None:
    """Hidden markers, buildings and phone lines."""
    markers = [marker for side in play.state.sides for marker in hidden.markers_of(play, side)]
    hidden.turn_over(play, play.table.markers_beaten(zone, markers))
    for index, (name, middle) in structures.buildings(play.state).items():
        if play.table.zone_covers(zone, name, middle):
            structures.strike_building(play, index, cause, chits, shells.HALVED_RED)
    signals.shell_lines(play, zone)
