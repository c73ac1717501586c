"""How a campaign or a league takes part in its battles. It registers in `AppConfig.ready()`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Expression, Q

from accounts.access import Standing
from accounts.models import User
from battles.models import Battle
from rules.engine.report import Report


@dataclass(frozen=True)
class Crumb:
    label: str
    url: str


@dataclass(frozen=True)
class Tab:
    label: str
    url: str
    place: int  # lower comes first; the battle's own page is at 0


@dataclass(frozen=True)
class Panel:
    """A template to include in a battle's page. It finds `context` as `panel`."""

    template: str
    context: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Surroundings:
    """What is added to a battle's pages.

    Only the battle's own page shows panels, calls and asides. Give a generator for any that take
    a query, and the other pages will not pay for it.
    """

    crumbs: Sequence[Crumb] = ()
    panels: Iterable[Panel] = ()  # at the foot of the battle's own page
    calls: Iterable[Panel] = ()  # at its head: what is waiting for the reader
    asides: Iterable[Panel] = ()  # beside its map
    tabs: Sequence[Tab] = ()


class Hearer(NamedTuple):
    """Someone to tell of a battle, and the side that they command in it, if any."""

    user_id: int
    side: str
    is_umpire: bool = False


Audience = Callable[[Battle], Iterable[Hearer]]
Listener = Callable[[Battle, Report], object]
Surrounder = Callable[[Battle, Standing], Surroundings | None]
Lister = Callable[[User], Q]
SideFinder = Callable[[User], Expression]

audiences: list[Audience] = []
listeners: list[Listener] = []
surrounders: list[Surrounder] = []
listers: list[Lister] = []
side_finders: list[SideFinder] = []
umpire_listers: list[Lister] = []


def register_listener(listener: Listener) -> None:
    """Hear of every battle that finishes, once, in the transaction that stores its report."""
    if listener not in listeners:
        listeners.append(listener)


def register_surroundings(surrounder: Surrounder) -> None:
    """Add to the pages of your battles. Return None for a battle that is not yours."""
    if surrounder not in surrounders:
        surrounders.append(surrounder)


def register_lister(lister: Lister) -> None:
    """Give a filter for the battles to which your access resolver admits a user."""
    if lister not in listers:
        listers.append(lister)


def register_side_finder(finder: SideFinder) -> None:
    """Give a subquery for the side that a user commands in the battle `OuterRef("pk")`.

    It lets the home page tell players who have no seat that a battle waits for them.
    """
    if finder not in side_finders:
        side_finders.append(finder)


def register_umpire_lister(lister: Lister) -> None:
    """Give a filter for the battles that a user umpires, so that their requests become errands."""
    if lister not in umpire_listers:
        umpire_listers.append(lister)


def register_audience(audience: Audience) -> None:
    """Name the players and umpires of your battles who have no seat, so that they are told too."""
    if audience not in audiences:
        audiences.append(audience)
