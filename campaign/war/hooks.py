"""Where a war on a map takes over from the services that every campaign shares."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from campaign.war.models import Campaign, Engagement, Faction, Turn


@dataclass(frozen=True)
class MapWar:
    start: Callable[[Campaign], None]
    deploy: Callable[[Turn, Faction], None]  # a force has joined late
    reported: Callable[[Turn, Engagement], None]  # a report has been applied
    reopen: Callable[[Turn], None]  # a rollback has restored everything
    faults: Callable[[Campaign], Iterable[str]]


_registered: list[MapWar] = []


def register_map_war(hooks: MapWar) -> None:
    _registered[:] = [hooks]


def map_war() -> MapWar:
    return _registered[0]
