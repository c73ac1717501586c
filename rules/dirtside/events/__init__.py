"""Everything that can happen in a Dirtside battle.

An event's tag and fields are stored in battle logs: add fields with defaults, and rename nothing.
"""

from rules.dirtside.events import (
    artillery,
    assault,
    bookkeeping,
    fire,
    morale,
    movement,
    preparation,
    sequence,
)
from rules.dirtside.events.base import DirtsideEvent

EVENT_TYPES: tuple[type[DirtsideEvent], ...] = tuple(
    dict.fromkeys(
        kind
        for module in (
            artillery,
            assault,
            bookkeeping,
            fire,
            morale,
            movement,
            preparation,
            sequence,
        )
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, DirtsideEvent) and not kind.__subclasses__()
    )
)
