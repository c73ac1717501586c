"""A finished battle's replay, from each point of view that someone may take."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from django.core.cache import cache
from django.http import Http404
from msgspec import Struct

from battles.log import Step, opening_of, steps_of
from battles.models import Battle
from battles.replay.reel import Reel, reel_of
from battles.summary import Result, known_sides, result_of
from rules.engine import battle as engine
from rules.engine.battlefield import Battlefield
from rules.engine.dice import seed_hash
from rules.engine.events import SPECTATOR, Viewer
from rules.engine.log import throw_faults
from rules.engine.luck import Luck, luck_of, reckoner_of
from rules.engine.setup import TableKind

KEPT_SECONDS = 3600


class Vantage(NamedTuple):
    key: str
    label: str
    viewer: Viewer


class Strength(Struct, frozen=True):
    side: str
    complete: bool  # otherwise it counts only the elements that the viewer came to see
    standing: list[int]  # at the start, and then at each of Replay.moments


class DiceCheck(Struct, frozen=True):
    seed: str
    matches_hash: bool
    seeded: int  # throws that were checked against the seed
    typed: int  # throws that people made by hand, which no seed can vouch for
    faults: list[str]


class Replay(Struct, frozen=True):
    title: str
    result: Result | None
    battlefield: Battlefield
    is_mapped: bool
    was_played: bool  # through the engine, at least in part
    ends_on_paper: bool  # a typed report took over from the last frame
    reel: Reel
    moments: list[str]  # "Start", each turn's number, and "End" for a typed report
    strengths: list[Strength]
    luck: list[Luck]
    seed_hash: str
    dice: DiceCheck | None  # none while the seed is secret


def vantages(battle: Battle, allowed: Viewer) -> list[Vantage]:
    """The widest first."""
    names = battle.side_names
    widest = [Vantage("all", "Everything", allowed)] * (len(allowed) == len(names))
    sides = [
        Vantage(f"side-{key}", name, frozenset({key}))
        for key, name in names.items()
        if key in allowed
    ]
    return [*widest, *sides, Vantage("spectator", "Spectator", SPECTATOR)]


def vantage_named(offered: Sequence[Vantage], key: str | None) -> Vantage:
    """One that is not on offer is a 404."""
    for vantage in offered:
        if not key or key == vantage.key:
            return vantage
    raise Http404


def replay_of(battle: Battle, viewer: Viewer) -> Replay:
    """It is kept for a while, since cutting a long battle takes the engine through every step."""
    if battle.is_live:
        raise Http404
    sees = "".join(str(int(side in viewer)) for side in battle.side_names)
    # An amended report changes the strengths at the end.
    version = seed_hash(f"{battle.title}{battle.report_json}{battle.sequence}{battle.is_open}")
    key = f"replay:{battle.uuid}:{sees}:{version}"
    if kept := cache.get(key):
        return msgspec.msgpack.decode(kept, type=Replay)
    replay = _replay(battle, viewer)
    cache.set(key, msgspec.msgpack.encode(replay), KEPT_SECONDS)
    return replay


def _replay(battle: Battle, viewer: Viewer) -> Replay:
    setup, steps = battle.setup, steps_of(battle)
    game = opening_of(battle)
    reel = reel_of(game, steps, viewer)
    ends_on_paper = bool(battle.report_json) and not battle.digest
    turn_ends = {frame.turn: number for number, frame in enumerate(reel.frames) if frame.turn}
    strengths = _strengths(battle, reel, list(turn_ends.values()), viewer)
    if ends_on_paper:
        strengths = _with_report(strengths, battle, game, viewer)
    return Replay(
        title=battle.title,
        result=result_of(battle),
        battlefield=setup.scenario.battlefield,
        is_mapped=setup.table is TableKind.MAPPED,
        was_played=any(not step.intervenes for step in steps) and len(reel.frames) > 1,
        ends_on_paper=ends_on_paper,
        reel=reel,
        moments=["Start", *map(str, turn_ends), *["End"] * ends_on_paper],
        strengths=strengths,
        luck=_luck(battle, steps, viewer),
        seed_hash=battle.seed_hash,
        dice=_dice_check(battle, steps) if battle.is_open else None,
    )


def _strengths(battle: Battle, reel: Reel, ends: list[int], viewer: Viewer) -> list[Strength]:
    """An element counts from the start, whenever it came into view, so no line ever rises."""
    owners = {piece.key: piece.side for frame in reel.frames for piece in frame.pieces}
    known = Counter(owners.values())
    losses = [Counter(p.side for p in reel.pieces_at(end).values() if p.fallen) for end in ends]
    return [
        Strength(side, side in viewer, [known[side], *(known[side] - n[side] for n in losses)])
        for side in battle.side_names
    ]


def _with_report(
    strengths: list[Strength], battle: Battle, game: engine.Battle, viewer: Viewer
) -> list[Strength]:
    """The battle's own page decides what a viewer may know of a typed report."""
    sides = known_sides(battle, game.picture(viewer), viewer)
    return [
        Strength(
            side.key,
            side.complete,
            [*(n + side.elements - so_far.standing[0] for n in so_far.standing), side.standing],
        )
        for so_far, side in zip(strengths, sides, strict=True)
    ]


def _luck(battle: Battle, steps: list[Step], viewer: Viewer) -> list[Luck]:
    reckoner = reckoner_of(battle.rules)
    shown = engine.events_shown(steps, viewer)
    wagers = list(reckoner.wagers(battle.setup, shown)) if reckoner else []
    return [luck_of(side, wagers) for side in battle.side_names] if wagers else []


def _dice_check(battle: Battle, steps: list[Step]) -> DiceCheck:
    typed = Counter(throw.typed for step in steps for throw in step.throws)
    faults = list(throw_faults(battle.seed, steps))
    matches = seed_hash(battle.seed) == battle.seed_hash
    return DiceCheck(battle.seed, matches, typed[False], typed[True], faults)
