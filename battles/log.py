"""Reading a battle's log, and rebuilding its state from it."""

import zlib
from dataclasses import dataclass
from typing import Any

import msgspec

from battles.models import Battle
from rules.engine import battle as engine
from rules.engine.events import Event

Step = engine.Step[Event]


@dataclass
class Position:
    """A battle in the engine, as it stood after the entry `sequence` of its log."""

    battle: Battle
    game: engine.Battle
    sequence: int


def steps_of(battle: Battle, **lookup: Any) -> list[Step]:
    """The log's steps in order, up to where it stood when `battle` was read."""
    decoder = msgspec.json.Decoder(engine.step_type(battle.rules))
    entries = battle.log.filter(sequence__lte=battle.sequence).filter(**lookup)
    texts = entries.order_by("sequence").values_list("step_json", flat=True)
    return [decoder.decode(text) for text in texts]


def position_of(battle: Battle, sequence: int | None = None) -> Position:
    """The latest position, or an earlier one: the nearest snapshot, and the steps since."""
    sequence = battle.sequence if sequence is None else sequence
    game = engine.Battle(battle.rules, battle.setup)
    restored = _restore(battle, game, sequence)
    for step in steps_of(battle, sequence__gt=restored, sequence__lte=sequence):
        game.apply(step)
    return Position(battle, game, sequence)


def _restore(battle: Battle, game: engine.Battle, sequence: int) -> int:
    snapshot = battle.snapshots.filter(sequence__lte=sequence).order_by("sequence").last()
    if snapshot is None:
        return 0
    try:
        game.restore(zlib.decompress(snapshot.state))
    except (msgspec.DecodeError, zlib.error):
        return 0  # It is damaged, or an earlier release wrote it. The log has everything.
    return snapshot.sequence
