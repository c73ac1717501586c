"""Events: the record of what happened, with the dice that caused it."""

from collections.abc import Mapping
from typing import ClassVar, Self

from msgspec import Struct

from rules.engine.picture import Line

# The sides whose secrets a viewer may know: one for a player, none for a spectator.
Viewer = frozenset[str]
SPECTATOR: Viewer = frozenset()

Names = Mapping[str, str]


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True):
    """Subclasses give a stable `tag`. An event is secret unless it says otherwise."""

    # Set on the events that a campaign counts: "counter-battery mission", "reinforcement roll".
    milestone: ClassVar[str] = ""

    def shown_to(self, viewer: Viewer) -> Self | None:
        return None

    def tell(self, names: Names) -> Line | None:
        """Its line in the account, if it deserves one."""
        return None

    def joined_to(self, later: "Event") -> Self | None:
        """One event for the account, where this and the next are parts of one happening."""
        return None

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)
