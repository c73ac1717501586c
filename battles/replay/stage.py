"""What the replay's page draws: the bare ground, and each symbol that the script moves over it."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from battles.drawing.field import FieldMap, Pin
from battles.models import Battle
from battles.replay.selectors import Replay
from core.charts import LineChart, Series
from rules.engine.picture import Marker, Picture, Piece, Symbol, UnitStatus
from rules.engine.troops import Confidence, Quality

_KEY = ("symbol_key", "pin_key", "tag_key", "has_wrecks", "has_reaches")


class Stage:
    def __init__(self, battle: Battle, replay: Replay) -> None:
        self._battle, self._replay, self._reel = battle, replay, replay.reel
        self._pieces = [piece for frame in self._reel.frames for piece in frame.pieces if piece.at]

    @property
    def ground(self) -> dict[str, object]:
        """For `battles/map.html`: nothing on the table, but a key to all that ever will be."""
        looks = {(piece.symbol, piece.markers, piece.fallen): piece for piece in self._pieces}
        bare, full = self._map((), ()), self._map(looks.values(), self._reel.markers)
        parts = (name for name in dir(bare) if not name.startswith("_"))
        return {name: getattr(full if name in _KEY else bare, name) for name in parts}

    def still(self, number: int) -> FieldMap:
        """One frame, for a browser that runs no scripts."""
        return self._map(self._reel.pieces_at(number).values(), self._reel.markers_at(number))

    @property
    def pins(self) -> list[Pin]:
        return [self._map((), [marker]).pins[0] for marker in self._reel.markers]

    @property
    def symbols(self) -> list[tuple[Symbol, int]]:
        colours = self._battle.side_colours
        return sorted({(piece.symbol, colours[piece.side]) for piece in self._pieces})

    @property
    def script(self) -> dict[str, Any]:
        sides = {side["key"]: side for side in self._battle.sides}
        scale = self._map((), ()).scale
        return {**msgspec.to_builtins(self._reel), "sides": sides, "scale": scale}

    @property
    def chart(self) -> LineChart:
        names, colours = self._battle.side_names, self._battle.side_colours
        series = [
            Series(names[s.side] + " (those seen)" * (not s.complete), s.standing, colours[s.side])
            for s in self._replay.strengths
            if s.standing[0]
        ]
        foot = "Turn" * self._replay.was_played
        return LineChart("Strength by turn", self._replay.moments, series, foot, "Elements left")

    def _map(self, pieces: Iterable[Piece], markers: Iterable[Marker]) -> FieldMap:
        # A map reads no more of a unit than its name.
        blank = UnitStatus("", "", "", Quality.REGULAR, 0, Confidence.CONFIDENT)
        units = tuple(replace(blank, key=key, name=name) for key, name in self._reel.units.items())
        picture = Picture(0, self._replay.battlefield, units, tuple(pieces), tuple(markers))
        return FieldMap(self._battle.setup, picture, self._battle.side_colours)
