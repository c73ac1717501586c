"""What a ruleset tells the rest of Warroom about designs."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Protocol

from msgspec import Struct

from rules.engine.picture import Symbol

Spec = dict[str, Any]


class Kind(StrEnum):
    VEHICLE = "vehicle"
    TEAM = "team"
    AIRCRAFT = "aircraft"


class Profile(Struct, frozen=True):
    """What a campaign needs to know of a design."""

    kind: Kind
    symbol: Symbol
    points: int
    summary: str  # one line for a roster
    burns_fuel: bool = False
    gun_class: str = ""  # "light", "medium" or "heavy" for an artillery piece
    munitions: tuple[str, ...] = ()  # the types of marker that it can fire or drop
    ready_markers: int = 0  # how many of them make a full load


class SpecError(ValueError):
    """A specification that this ruleset cannot read."""


class Workshop(Protocol):
    def profile(self, spec: Spec) -> Profile:
        """Raises SpecError."""

    def library(self) -> Mapping[str, Spec]:
        """The designs that ship with the ruleset, by name."""

    def marker_points(self, munition: str, gun_class: str, guns: int) -> int:
        """What one ammunition marker costs a battery."""
