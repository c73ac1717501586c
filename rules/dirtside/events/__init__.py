"""Everything that can happen in a Dirtside battle.

An event's tag and fields are stored in battle logs: add fields with defaults, and rename nothing.
"""

from rules.dirtside.events import (
    air,
    artillery,
    assault,
    bookkeeping,
    casevac,
    fire,
    flight,
    morale,
    movement,
    preparation,
    rulings,
    sequence,
    signals,
    terrain,
)
from rules.dirtside.events.base import DirtsideEvent

_MODULES = (
    air,
    artillery,
    assault,
    bookkeeping,
    casevac,
    fire,
    flight,
    morale,
    movement,
    preparation,
    rulings,
    sequence,
    signals,
    terrain,
)

EVENT_TYPES: tuple[type[DirtsideEvent], ...] = tuple(
    kind
    for module in _MODULES
    for kind in vars(module).values()
    if isinstance(kind, type) and kind.__module__ == module.__name__
    if issubclass(kind, DirtsideEvent) and not kind.__subclasses__()
)
