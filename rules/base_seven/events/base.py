"""What the events share."""

from collections.abc import Iterable
from typing import Any, Self

from msgspec.structs import replace

from rules.base_seven.state import State
from rules.engine.events import Event, Names, Viewer


class BaseSevenEvent(Event, frozen=True):
    def apply(self, state: State) -> None:
        raise NotImplementedError


class Public(BaseSevenEvent, frozen=True):
    def shown_to(self, viewer: Viewer) -> Self | None:
        return self


class Private(BaseSevenEvent, frozen=True):
    side: str

    def shown_to(self, viewer: Viewer) -> Self | None:
        return self if self.side in viewer else None


def change(table: dict[str, Any], key: str, **changes: Any) -> None:
    table[key] = replace(table[key], **changes)


def listed(names: Names, keys: Iterable[str]) -> str:
    *most, last = (names[key] for key in keys)
    return f"{', '.join(most)} and {last}" if most else last


def counted(count: int, thing: str) -> str:
    return f"{count or 'no'} {thing}{'s' * (count != 1)}"
