"""What has just happened, and what that changes on the real table."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from battles.log import position_of, standing_line, step_decoder
from battles.models import Battle, Sender
from rules.engine import battle as engine
from rules.engine.battle import events_shown, lines_of
from rules.engine.events import SPECTATOR, Viewer
from rules.engine.picture import Line, Picture, Tone, UnitStatus

STEPS_AT_A_TIME = 20


@dataclass(frozen=True)
class Change:
    """One marker, and the units or models that gain or lose it."""

    marker: str
    put_on: bool
    names: list[str]
    side: str


@dataclass(frozen=True)
class Latest:
    lines: list[Line]  # of the last order that the viewer saw, and the staff's work since
    changes: list[Change]  # since the activation began


def latest_of(battle: Battle, viewer: Viewer, game: engine.Battle) -> Latest:
    """A step that the viewer was not shown makes no difference to it."""
    decoder, names = step_decoder(battle.rules), battle.setup.names()
    rows = standing_line(battle).reverse().values_list("sequence", "sender", "step_json")
    lines: list[Line] = []
    enough, start = False, battle.sequence
    for sequence, sender, text in rows.iterator(STEPS_AT_A_TIME):
        step = decoder.decode(text)
        told = lines_of(events_shown([step], viewer), names)
        if not told:
            continue
        if not enough:
            lines, enough = told + lines, sender != Sender.STAFF
        start = sequence - 1
        headings = [line for line in told if line.tone is Tone.HEADING]
        if enough and (headings or not step.turn):
            lines = [line for line in headings[-1:] if line not in lines] + lines
            break
    before = position_of(battle, start).game if lines else game
    # Anyone can see the real table, so no secret is ever to be marked on it.
    return Latest(lines, changes_between(before.picture(SPECTATOR), game.picture(SPECTATOR)))


def changes_between(before: Picture, after: Picture) -> list[Change]:
    had, has = dict(_markers(before)), dict(_markers(after))
    named = {unit.key: (unit.name, unit.side) for unit in after.units}
    named |= {piece.key: (piece.name, piece.side) for piece in after.pieces}
    fallen = {piece.key for piece in after.pieces if piece.fallen}
    found: dict[tuple[bool, str, str], list[str]] = defaultdict(list)
    for key, markers in has.items():
        old, (name, side) = had.get(key, []), named[key]
        for marker in (each for each in markers if each not in old):
            found[True, marker, side].append(name)
        for marker in (each for each in old if each not in markers and key not in fallen):
            found[False, marker, side].append(name)
    changes = (Change(marker, on, names, side) for (on, marker, side), names in found.items())
    return sorted(changes, key=lambda change: not change.put_on)


def _markers(picture: Picture) -> Iterator[tuple[str, list[str]]]:
    yield from ((unit.key, _unit_markers(unit)) for unit in picture.units)
    yield from ((piece.key, list(piece.markers)) for piece in picture.pieces)


def _unit_markers(unit: UnitStatus) -> list[str]:
    return [f"{unit.quality} {unit.leadership}", unit.confidence.value, *unit.markers]
