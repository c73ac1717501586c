"""What can happen. An event applies itself and tells itself."""

from rules.base_seven.events import combat, manoeuvre, sequence
from rules.base_seven.events.base import BaseSevenEvent

EVENT_TYPES: tuple[type[BaseSevenEvent], ...] = tuple(
    each
    for module in (sequence, manoeuvre, combat)
    for each in vars(module).values()
    if isinstance(each, type)
    and issubclass(each, BaseSevenEvent)
    and each.__module__ == module.__name__
)
