"""What each shot that is open to an element can be expected to do.

Ten tanks facing ten have a hundred shots, but only a few that differ. One of each kind goes through
the rules, and the rest take its odds.
"""

import math
from bisect import bisect_left
from collections.abc import Hashable, Sequence
from functools import lru_cache

from msgspec import Struct, structs

from rules.commander.dirtside.firepower import attack_effect
from rules.commander.dirtside.situation import Situation, remembered
from rules.dirtside import weapons
from rules.dirtside.arms import ALL_ROUND, Arms, System
from rules.dirtside.game import aiming, shots
from rules.dirtside.game.blows import blow_of
from rules.dirtside.pieces import Element
from rules.dirtside.procedures import Attack
from rules.dirtside.table.sight import spot
from rules.engine.decisions import Refused
from rules.engine.geometry import SLACK
from rules.engine.troops import Confidence

# Fire that kills nobody still pins infantry down.
PINNING = 0.01


class _Mark(Struct, frozen=True, gc=False):
    """A target, as it is to any firer."""

    kind: int
    at_crest: bool


def effects(
    sit: Situation,
    firer: Element,
    targets: Sequence[Element],
    *,
    then_move: bool,
    interrupting: bool,
) -> list[tuple[str, Element, float]]:
    """Each legal shot that can do harm: a weapon, a target, and the share of it that is lost."""
    if not (targets and (lines := list(shots.lines_of_fire(sit, (firer,), targets)))):
        return []
    state, table, origin = sit.state, sit.table, sit.standpoint(firer)
    unit, at = state.units[firer.unit], spot(origin)
    kind = _kind_of(sit, firer, state.secrets[unit.key].out_of_ammunition, interrupting)
    known, marks, found = sit.memory.effects, _marks(sit), []
    for _, arms, suited in lines:
        try:
            moving = aiming.on_the_move(sit, firer, arms, then_move=then_move)
        except Refused:
            continue
        limits = _limits(arms)
        # These depend on who has attacked whom, and on who else stands near.
        singular = unit.confidence is Confidence.ROUTED or arms.system is System.IAVR
        for target in suited:
            if singular or target.airborne:
                harm = _aimed(sit, firer, arms, target, then_move, interrupting)
            elif arms.arc < ALL_ROUND and not aiming.bears(sit, origin, arms, target):
                continue
            else:
                mark = marks.get(target.key) or marks.setdefault(target.key, _mark(sit, target))
                like = (
                    kind,
                    arms.name,
                    moving,
                    mark.kind,
                    # All else that the table can say of the two together.
                    bisect_left(limits, math.dist(at, spot(target)) - SLACK),
                    target.vehicle is not None and table.strikes_front(origin, target),
                    mark.at_crest and table.across_crest(origin, target),
                )
                if like not in known:
                    known[like] = _aimed(sit, firer, arms, target, then_move, interrupting)
                harm = known[like]
            if harm:
                found.append((arms.name, target, harm))
    return found


def _kind_of(sit: Situation, element: Element, *circumstances: Hashable) -> int:
    """One number for all that differ only in who they are and where they stand."""
    bare = structs.replace(
        element, key="", name="", unit="", points=0, at=None, facing=0, moves=0,
        entered_wood_at=None,
    )  # fmt: skip
    kinds = sit.memory.kinds
    return kinds.setdefault((bare, circumstances), len(kinds))


@remembered
def _marks(_sit: Situation) -> dict[str, _Mark]:
    return {}


def _mark(sit: Situation, target: Element) -> _Mark:
    table, unit = sit.table, sit.state.units[target.unit]
    kind = _kind_of(sit, target, table.shelter(target), unit.evading, unit.under_fire)
    return _Mark(kind, table.at_crest(target))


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
