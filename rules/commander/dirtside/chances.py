"""What each shot that is open to an element can be expected to do.

Ten tanks facing ten have a hundred shots, but only a few that differ. One of each kind goes through
the rules, and the rest take its odds.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from rules.commander.dirtside.firepower import attack_effect
from rules.commander.dirtside.situation import Situation, remembered
from rules.dirtside import weapons
from rules.dirtside.arms import ALL_ROUND, Arms, System
from rules.dirtside.game import aiming, shots
from rules.dirtside.game.blows import blow_of
from rules.dirtside.game.damage import shelter_of
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Attack
from rules.dirtside.table.sight import spot
from rules.engine.decisions import Refused
from rules.engine.geometry import SLACK
from rules.engine.troops import Confidence

# Fire that kills nobody still pins infantry down.
PINNING = 0.01


# All of a firer and of a target that the odds depend on, apart from its cover and its unit.
_AS_FIRER = attrgetter("design", "mode", "height", "damaged", "modules_damaged")
_AS_TARGET = attrgetter("design", "posture", "sensors", "smoke")

Harms = list[tuple[Element, float]]  # targets, and the share of each that it can expect to lose


class _Mark(Struct, frozen=True, gc=False):
    """A target, as it is to any firer."""

    kind: int
    at_crest: bool


def effects(
    sit: Situation,
    firers: Sequence[Element],
    targets: Sequence[Element],
    *,
    then_move: bool,
    interrupting: bool,
) -> Iterator[tuple[Element, str, Harms]]:
    """The legal shots that can do harm, by firer and weapon."""
    state, table, known, marks = sit.state, sit.table, sit.memory.effects, _marks(sit)
    for firer, arms, suited in shots.Gunners(sit, firers).lines_of_fire(targets):
        try:
            moving = aiming.on_the_move(sit, firer, arms, then_move=then_move)
        except Refused:
            continue
        # These depend on who has attacked whom, and on who else stands near.
        routed = state.units[firer.unit].confidence is Confidence.ROUTED
        singular = routed or firer.carrier or arms.system is System.IAVR
        empty = state.secrets[firer.unit].out_of_ammunition
        of_its_kind = known[_AS_FIRER(firer), arms.name, moving, empty, interrupting]
        limits, harms = _limits(arms), []
        for target in suited:
            if singular or target.airborne:
                harm = _aimed(sit, firer, arms, target, then_move, interrupting)
            elif arms.arc < ALL_ROUND and not aiming.bears(sit, firer, arms, target):
                continue
            else:
                mark = marks.get(target.key) or marks.setdefault(target.key, _mark(sit, target))
                like = (
                    mark.kind,
                    # All else that the table can say of the two together.
                    bisect_left(limits, math.dist(spot(firer), spot(target)) - SLACK),
                    target.vehicle is not None and table.strikes_front(firer, target),
                    mark.at_crest and table.across_crest(firer, target),
                )
                if like not in of_its_kind:
                    of_its_kind[like] = _aimed(sit, firer, arms, target, then_move, interrupting)
                harm = of_its_kind[like]
            if harm:
                harms.append((target, harm))
        if harms:
            yield firer, arms.name, harms


@remembered
def _marks(_sit: Situation) -> dict[str, _Mark]:
    return {}


def _mark(sit: Situation, target: Element) -> _Mark:
    evading = sit.state.units[target.unit].evading and target.mobile
    kinds, kind = sit.memory.kinds, (_AS_TARGET(target), shelter_of(sit, target), evading)
    return _Mark(kinds.setdefault(kind, len(kinds)), sit.table.at_crest(target))


@lru_cache(1024)
def _limits(arms: Arms) -> list[int]:
    """Every range at which its odds on the ground can change."""
    gun = arms.gun
    bands = (*weapons.range_limits(gun), weapons.range_on_infantry(gun) or 0) if gun else ()
    return sorted({arms.reach, *bands})


def _aimed(
    sit: Situation, firer: Element, arms: Arms, target: Element, then_move: bool, interrupting: bool
) -> float:
    try:
        attacks = aiming.aim(
            sit, firer, arms, target, then_move=then_move, opportunity=interrupting
        )
    except Refused:
        return 0
    return effect_of(sit, firer, arms, attacks)


def effect_of(sit: Situation, firer: Element, arms: Arms, attacks: Sequence[Attack]) -> float:
    target = sit.state.elements[attacks[0].target]
    pinning = PINNING if target.team else 0
    if firer.carrier:
        return 0 if sit.state.units[target.unit].under_fire else pinning
    draw = blow_of(sit, firer, arms, attacks[0]).draw
    survives = 1.0
    for attack in attacks:
        survives *= 1 - attack_effect(attack.die, attack.opposing, draw)
    return 1 - (1 - pinning) * survives**arms.barrels
