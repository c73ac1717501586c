"""Where a map war takes over from the services that all campaigns share, and others listen."""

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


# Each is given the turn whose battles have changed, or None after a rollback.
ResultsListener = Callable[[Campaign, Turn | None], object]
_results_listeners: list[ResultsListener] = []


def register_results_listener(listener: ResultsListener) -> None:
    """Hear of each report that is applied and each rollback, under the campaign's lock."""
    if listener not in _results_listeners:
        _results_listeners.append(listener)


def results_changed(campaign: Campaign, turn: Turn | None = None) -> None:
    for listener in _results_listeners:
        listener(campaign, turn)
