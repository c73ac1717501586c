"""Reading a battle's log, and rebuilding its state from it."""

import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import msgspec
from django.db.models import Q, QuerySet

from battles.models import Battle, LogEntry, Mode
from rules.engine import battle as engine
from rules.engine.events import Event
from rules.engine.ruleset import Ruleset

Step = engine.Step[Event]

_LEFT = "_position_left"


@dataclass
class Position:
    """A battle in the engine, as it stood after the entry `sequence` of its log."""

    battle: Battle
    game: engine.Battle
    sequence: int
    era: int = field(init=False)

    def __post_init__(self) -> None:
        self.era = self.battle.era


@cache
def step_decoder(ruleset: Ruleset[Any]) -> msgspec.json.Decoder[Step]:
    return msgspec.json.Decoder(engine.step_type(ruleset))


def standing_line(battle: Battle) -> QuerySet[LogEntry]:
    """The entries that had not been taken back when `battle` was read. Sequences may skip."""
    stands = Q(undone_by=None) | Q(undone_by__gt=battle.sequence)
    return battle.log.filter(stands, sequence__lte=battle.sequence).order_by("sequence")


def steps_of(battle: Battle, **lookup: Any) -> list[Step]:
    """The steps of the standing line, in order. The battle's state is their fold."""
    decoder = step_decoder(battle.rules)
    texts = standing_line(battle).filter(**lookup).values_list("step_json", flat=True)
    return [decoder.decode(text) for text in texts]


def opening_of(battle: Battle) -> engine.Battle:
    return engine.Battle(battle.rules, battle.setup, on_paper=battle.mode == Mode.REPORT_ONLY)


def position_of(battle: Battle, sequence: int | None = None) -> Position:
    """The latest position, or an earlier one: the nearest snapshot, and the steps since."""
    sequence = battle.sequence if sequence is None else sequence
    left = vars(battle).pop(_LEFT, None)
    if isinstance(left, Position) and (left.sequence, left.era) == (sequence, battle.era):
        return left
    game, restored = _restored(battle, sequence)
    for step in steps_of(battle, sequence__gt=restored, sequence__lte=sequence):
        game.apply(step)
    return Position(battle, game, sequence)


def position_leave(position: Position) -> None:
    """Give a position up to the next `position_of` on this row, which often draws its page."""
    vars(position.battle)[_LEFT] = position


def _restored(battle: Battle, sequence: int) -> tuple[engine.Battle, int]:
    snapshot = battle.snapshots.filter(sequence__lte=sequence).order_by("sequence").last()
    if snapshot:
        # It may be damaged, or an earlier release may have written it. The log has everything.
        with suppress(msgspec.DecodeError, zlib.error):
            state = zlib.decompress(snapshot.state)
            return engine.Battle.restored(battle.rules, battle.setup, state), snapshot.sequence
    return opening_of(battle), 0
