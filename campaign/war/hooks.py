"""Where a war on a map takes over from the services that every campaign shares."""

from collections.abc import Callable
from dataclasses import dataclass

from campaign.war.models import Campaign


@dataclass(frozen=True)
class MapWar:
    start: Callable[[Campaign], None]


_registered: list[MapWar] = []


def register_map_war(hooks: MapWar) -> None:
    _registered[:] = [hooks]


def map_war() -> MapWar:
    return _registered[0]
