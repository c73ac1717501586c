"""Who may see an event. One that derives from none of these is shown to nobody."""

from typing import Self

from rules.dirtside.state import State
from rules.engine.dice import Roll
from rules.engine.events import Event, Names, Viewer
from rules.engine.picture import ShownDice

DETACHMENT = "+"


class DirtsideEvent(Event, frozen=True):
    def apply(self, state: State) -> None:
        """Record the outcome in the state. It never rolls, and consults no rule."""


class Public(DirtsideEvent, frozen=True):
    def shown_to(self, viewer: Viewer) -> Self:
        return self


class Confided(DirtsideEvent, frozen=True):
    side: str

    def shown_to(self, viewer: Viewer) -> Self | None:
        return self if self.side in viewer else None


class Seen(DirtsideEvent, frozen=True, kw_only=True):
    """`Play.emit` fills these in."""

    side: str = ""
    witnessed: bool = False


class UnitEvent(Seen, frozen=True):
    """Anyone sees it if the unit is known to the enemy; otherwise only its own side does."""

    unit: str

    def shown_to(self, viewer: Viewer) -> Self | None:
        return self if self.witnessed or self.side in viewer else None

    def who(self, names: Names) -> str:
        return unit_name(names, self.unit)


def unit_name(names: Names, key: str) -> str:
    """A detachment is made in battle, so the set-up has no name for it."""
    if key in names:
        return names[key]
    return detachment_name(unit_name(names, key.rpartition(DETACHMENT)[0]))


def detachment_name(parent: str) -> str:
    return f"{parent} (infantry)"


def shown(label: str, *rolls: Roll) -> tuple[ShownDice, ...]:
    return (ShownDice(label, rolls),) if rolls else ()


def listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
