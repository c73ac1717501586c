"""How a setting is declared: its limits, its words, and the kind of war that uses it."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

Amount = Annotated[int, Meta(ge=0, le=100_000)]
Count = Annotated[int, Meta(ge=0, le=100)]
Positive = Annotated[int, Meta(ge=1, le=1000)]
Percent = Annotated[int, Meta(ge=0, le=1000)]
Score = Annotated[int, Meta(ge=1, le=7)]  # what a D6 must reach; 7 is never


class Scope(StrEnum):
    BOTH = "both"
    MAP = "map"
    LINKED = "linked"


MAP, LINKED = Scope.MAP, Scope.LINKED


class Section:
    """A heading of the rules page. Calling it describes one of its settings."""

    def __init__(self, heading: str, scope: Scope = Scope.BOTH) -> None:
        self.heading = heading
        self.scope = scope

    def __call__(self, title: str, hint: str, scope: Scope | None = None) -> Meta:
        extra = {"section": self.heading, "scope": scope or self.scope}
        return Meta(title=title, description=hint, extra=extra)
