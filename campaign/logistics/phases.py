"""What a turn asks of its logistics. Callers hold the campaign's lock, and have saved each
group's sector and each sector's control. Groups, factions and sectors are named by their keys.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from campaign.atlas.selectors import atlas_of, control_of
from campaign.forces.models import CombatGroup, Force
from campaign.war.models import Faction, Turn


class Raid(NamedTuple):
    group: str
    route: tuple[str, str]


class Ambush(NamedTuple):
    """A raid that found an escorted convoy, and is to be played as a battle."""

    raiders: str
    escort: str
    route: tuple[str, str]


def war_stock(turn: Turn) -> None:
    """Open and stock the depots, load every unit and open its history."""


def force_stock(turn: Turn, force: Force, *, new_player: bool = False) -> None:
    """The same for a force that joins late. A new player brings a share of starting stores."""


def fuel_ranges(turn: Turn, faction: Faction | None = None) -> dict[str, int]:
    """How many routes each group has fuel for. A group that burns none is left out."""
    return {}


def marches_charge(turn: Turn, routes: Mapping[str, int]) -> None:
    """Burn the fuel for the routes that each group travelled, or what it has of it."""


def supply_distances(turn: Turn) -> dict[str, dict[str, int]]:
    """For each faction, the sectors where a group is in supply, and their routes from a depot."""
    atlas, control = atlas_of(turn.campaign), control_of(turn.campaign)
    return {
        key: atlas.distances(s.key for s in atlas.sectors if s.depot and control.get(s.key) == key)
        for key in turn.campaign.factions.values_list("key", flat=True)
    }


def convoys_move(
    turn: Turn,
    raids: Sequence[Raid] = (),
    escorts: Collection[str] = (),
    *,
    as_battles: Collection[str] = (),
) -> list[Ambush]:
    """After the marches, and before the battles are made."""
    return []


def ambush_settle(turn: Turn, raiders: str, *, won: bool) -> None:
    """A convoy battle is over."""


def depots_overrun(turn: Turn) -> None:
    """Hand each depot in an enemy's control to its captor. Upkeep begins with this."""


def upkeep(turn: Turn, *, refit: Collection[str] = (), hold: Collection[str] = ()) -> None:
    """Once control has been settled."""


def convoy_delay(turn: Turn, faction: Faction) -> str:
    """Hold up one convoy for a turn, and give its name, or nothing if there is none."""
    return ""


def stores_lose(turn: Turn, faction: Faction, store: str, quantity: int, why: str) -> int:
    """Take from the fullest depots, and give how much there was to take."""
    return 0


def stores_gain(turn: Turn, faction: Faction, store: str, quantity: int, why: str) -> None:
    """Requisition goes to the treasury, and anything else to the main depot."""


def mines_lay(turn: Turn, group: CombatGroup, wanted: int) -> int:
    """Spend the group's mines, then those of its depots, and give how many were laid."""
    return 0


def works_pay(turn: Turn, faction: Faction, points: int, what: str) -> bool:
    """Pay for fortifications. False, with nothing paid, if there is too little requisition."""
    return False
