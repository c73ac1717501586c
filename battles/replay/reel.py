"""A battle cut into frames for one viewer. Each frame holds only what changed.

A frame is made only when the viewer is shown something, so hidden steps leave no trace: not a
frame, nor a gap in the numbering.
"""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from rules.engine.battle import Battle, Step, events_shown
from rules.engine.events import Event, Viewer
from rules.engine.luck import Shot, reckoner_of
from rules.engine.picture import Line, Marker, Picture, Piece


class Frame(Struct, omit_defaults=True):
    turn: int
    lines: list[Line] = []
    pieces: list[Piece] = []  # those that are new or have changed
    gone: list[str] = []  # the keys of pieces that are no longer known
    markers: list[int] | None = None  # places in Reel.markers; none if they are as before
    shots: list[Shot] = []
    typed: bool = False  # its dice were rolled by hand


class Reel(Struct):
    frames: list[Frame]
    markers: list[Marker]
    units: dict[str, str]  # the name of each unit that the viewer came to know

    def pieces_at(self, number: int) -> dict[str, Piece]:
        pieces: dict[str, Piece] = {}
        for frame in self.frames[: number + 1]:
            pieces |= {piece.key: piece for piece in frame.pieces}
            for key in frame.gone:
                del pieces[key]
        return pieces

    def markers_at(self, number: int) -> list[Marker]:
        latest = (frame.markers for frame in self.frames[number::-1])
        return [self.markers[place] for place in next(m for m in latest if m is not None)]


def reel_of(game: Battle, steps: Iterable[Step[Event]], viewer: Viewer) -> Reel:
    """Plays `game` through the steps, from its start."""
    cutter = _Cutter(game, viewer)
    for step in steps:
        game.apply(step)
        if shown := events_shown([step], viewer):
            cutter.add(step, shown)
    return cutter.reel()


class _Cutter:
    def __init__(self, game: Battle, viewer: Viewer) -> None:
        self._game, self._viewer = game, viewer
        self._reckoner = reckoner_of(game.ruleset)
        self._frames = [Frame(0)]
        self._markers: dict[Marker, int] = {}
        self._units: dict[str, str] = {}
        self._last_told: Event | None = None
        self._now = game.picture(viewer)
        self._before: Picture | None = None  # the field before the latest frame
        self._note_changes()

    def add(self, step: Step[Event], shown: Sequence[Event]) -> None:
        lines, continues = self._tell(shown)
        picture, latest = self._game.picture(self._viewer), self._frames[-1]
        if continues:
            latest.lines.pop()
        elif lines or _field(picture) != _field(self._now):
            self._before, latest = self._now, Frame(step.turn)
            self._frames.append(latest)
        else:
            return
        self._now = picture
        self._note_changes()
        latest.lines += lines
        if any(line.dice or line.chits for line in lines):
            latest.typed |= any(throw.typed for throw in step.throws)
        if self._reckoner:
            placed = {piece.key for piece in picture.pieces if piece.at}
            shots = (s for s in self._reckoner.shots(shown) if {s.firer, s.target} <= placed)
            latest.shots = list(dict.fromkeys([*latest.shots, *shots]))

    def reel(self) -> Reel:
        return Reel(self._frames, list(self._markers), self._units)

    def _tell(self, shown: Sequence[Event]) -> tuple[list[Line], bool]:
        """The lines, and whether the first retells the last one of the latest frame."""
        lines: list[Line] = []
        continues = False
        for event in shown:
            may_join = lines or self._frames[-1].lines
            joined = self._last_told.joined_to(event) if self._last_told and may_join else None
            if line := (joined or event).tell(self._game.names):
                continues |= joined is not None and not lines
                lines[max(len(lines) - (joined is not None), 0) :] = [line]
                self._last_told = joined or event
        return lines, continues

    def _note_changes(self) -> None:
        frame, now, before = self._frames[-1], self._now, self._before
        earlier = {piece.key: piece for piece in before.pieces} if before else {}
        frame.pieces = [piece for piece in now.pieces if earlier.pop(piece.key, None) != piece]
        frame.gone = list(earlier)
        frame.markers = None
        if before is None or before.markers != now.markers:
            frame.markers = [self._markers.setdefault(m, len(self._markers)) for m in now.markers]
        self._units |= {unit.key: unit.name for unit in now.units}


def _field(picture: Picture) -> tuple[object, ...]:
    return picture.pieces, picture.markers
