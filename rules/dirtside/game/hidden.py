"""Hidden units and dummies: how they come to light."""

from collections.abc import Iterable

from rules.dirtside.events.preparation import DummyRemoved, Revealed
from rules.dirtside.events.sequence import ActivationNoticed
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.pieces import HiddenMarker
from rules.dirtside.table.protocol import Elements


def markers_of(scene: Scene, side: str) -> list[HiddenMarker]:
    """By letter, which says nothing of the order in which they were placed."""
    markers = scene.state.markers
    return [
        markers[key] for key in sorted(markers) if markers[key].side == side and markers[key].shown
    ]


def spotted(scene: Scene, viewers: Elements) -> list[HiddenMarker]:
    if not viewers or not scene.state.markers:
        return []
    markers = markers_of(scene, scene.state.enemy_of(viewers[0].side))
    return scene.table.markers_spotted(viewers, markers) if markers else []


def spot(play: Play, viewers: Elements) -> None:
    turn_over(play, spotted(play, viewers))


def turn_over(play: Play, markers: Iterable[HiddenMarker]) -> None:
    for marker in markers:
        secrets = play.state.secrets.items()
        unit = next((key for key, secret in secrets if secret.marker == marker.letter), None)
        play.emit(
            Revealed(unit, marker.letter) if unit else DummyRemoved(marker.side, marker.letter)
        )


def reveal(play: Play, unit: str) -> None:
    if not play.state.units[unit].known:
        if unit in play.state.activations:
            play.emit(ActivationNoticed(play.state.units[unit].side, unit))
        play.emit(Revealed(unit, play.state.secrets[unit].marker))
