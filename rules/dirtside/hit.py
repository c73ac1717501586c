"""The opposed roll of direct fire: which dice each side rolls, and why."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from msgspec import Struct

from rules.dirtside.equipment import Grade
from rules.dirtside.weapons import Band
from rules.engine.decisions import Refused
from rules.engine.dice import Die


class Cover(StrEnum):
    """Whatever earns a target its secondary die."""

    SOFT = "soft cover"
    OPPORTUNITY = "opportunity fire"
    POP_UP = "pop-up"
    EVADING = "evading"
    HULL_DOWN = "hull down"
    DUG_IN = "dug in"
    TURRET_DOWN = "turret down"


SECONDARY_DIE = {
    Cover.SOFT: Die.D6,
    Cover.OPPORTUNITY: Die.D6,
    Cover.POP_UP: Die.D6,
    Cover.EVADING: Die.D8,
    Cover.HULL_DOWN: Die.D10,
    Cover.DUG_IN: Die.D10,
    Cover.TURRET_DOWN: Die.D12,
}

SIGNATURE_DIE = {1: Die.D12, 2: Die.D10, 3: Die.D8, 4: Die.D6, 5: Die.D4}
LARGEST_SIGNATURE = 5
# A modular vehicle, or a building, is shot at like the largest oversize: at Close, against a D4.
MODULAR_SIGNATURE = 7
UNOPPOSED_NEEDS = 10  # for the anti-aircraft fire of WWII, against which nothing is rolled
SMOKE = "Smoke"
ON_THE_MOVE = "Moving"
_OBSCURING_RULE = {SMOKE: "DS-11.4", ON_THE_MOVE: "WW-2"}


class Aim(Struct, frozen=True):
    die: Die
    band: Band  # the band that decides which colours count
    reasons: tuple[str, ...]


class Defence(Struct, frozen=True):
    dice: tuple[Die, ...]
    reasons: tuple[str, ...]


@cache
def gun_aim(
    fire_control: Grade,
    band: Band,
    signature: int,
    *,
    moving: bool = False,
    damaged: bool = False,
    out_of_ammunition: bool = False,
    obscured_by: tuple[str, ...] = (),
) -> Aim:
    """The firer's die. Raises Refused for a shot that the rules forbid."""
    if fire_control is Grade.NONE:
        raise Refused("no_fire_control", "DS-7.2", "A gun cannot fire without a fire control.")
    reasons = [f"{fire_control.capitalize()} fire control: {fire_control.die.name}"]
    if damaged:
        if band is Band.LONG:
            message = "A damaged vehicle cannot fire at Long range. Close to Medium range first."
            raise Refused("damaged_long_range", "DS-7.5", message)
        reasons.append(f"Damaged: {band.title} range counts as {Band(band + 1).title}")
        band = Band(band + 1)
    for obscurant in obscured_by:
        if band is Band.LONG:
            message = f"{obscurant} puts the target beyond Long range. Get closer."
            raise Refused("obscured", _OBSCURING_RULE.get(obscurant, "DS-11.23"), message)
        reasons.append(f"{obscurant}: {band.title} range counts as {Band(band + 1).title}")
        band = Band(band + 1)
    seen_as = Band(max(Band.CLOSE, band - max(0, signature - LARGEST_SIGNATURE)))
    if seen_as is not band:
        reasons.append(f"Huge target: {band.title} range counts as {seen_as.title}")
    modifiers = {
        f"{seen_as.title} range": Band.MEDIUM - seen_as,
        "Moving over half its move": -moving,
        "Out of ammunition": -out_of_ammunition,
    }
    reasons += [f"{why}: {step_words(steps)}" for why, steps in modifiers.items() if steps]
    die = fire_control.die.shifted(sum(modifiers.values()))
    if die is None:
        causes = ", ".join(
            why.lower() for why, steps in modifiers.items() if steps < 0
        ).capitalize()
        message = f"{causes}: the die would drop below a D4. Get closer{', or move less' * moving}."
        raise Refused("below_d4", "DS-7.2", message)
    return Aim(die, band, tuple(reasons))


def gun_defence(signature: int, covers: Iterable[Cover] = ()) -> Defence:
    return _gun_defence(signature, *covers)


@cache
def _gun_defence(signature: int, *covers: Cover) -> Defence:
    primary = SIGNATURE_DIE[min(signature, LARGEST_SIGNATURE)]
    reason = f"Signature {signature}: {primary.name}"
    best = max(covers, key=SECONDARY_DIE.__getitem__, default=None)
    if best is None:
        return Defence((primary,), (reason,))
    secondary = SECONDARY_DIE[best]
    return Defence((primary, secondary), (reason, f"{best.capitalize()}: second {secondary.name}"))


@cache
def missile_defence(ecm: Grade, pds: Grade) -> Defence:
    jamming = f"{'No' if ecm is Grade.NONE else ecm.capitalize()} ECM: {ecm.die.name}"
    if pds is Grade.NONE:
        return Defence((ecm.die,), (jamming,))
    return Defence((ecm.die, pds.die), (jamming, f"{pds.capitalize()} PDS: second {pds.die.name}"))


def interception_die(ads: Grade, missiles: int) -> Die | None:
    return ads.die.shifted(1 - missiles)


def beats(score: int, opposing: Iterable[int]) -> bool:
    """The higher of the opposing dice counts, and a tie is not enough."""
    return score > max(opposing, default=UNOPPOSED_NEEDS - 1)


def step_words(steps: int) -> str:
    return f"{'up' if steps > 0 else 'down'} {abs(steps)} die type{'s' * (abs(steps) > 1)}"
