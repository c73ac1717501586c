"""A unit's record, gathered for its page."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet

from campaign.forces.models import Unit
from campaign.history.models import Happening, HistoryEntry
from campaign.history.selectors import Tally, aftermaths_of
from campaign.records import STANDING
from core.prepared import Prepared
from rules.engine.troops import Quality


class Told(NamedTuple):
    kind: str
    text: str
    number: int
    turn: int | None  # none for its past


class Snapshot(NamedTuple):
    """How the unit stood as it went to war, or as it came out of a turn's battle."""

    label: str
    strength: int
    damaged: int
    experience: int
    quality: Quality


@dataclass(frozen=True)
class Story:
    lines: list[Told]
    snapshots: list[Snapshot]
    victims: dict[str, int]  # designs put out of action, the most first
    aces: dict[str, int]  # its own elements, by their kills
    points_destroyed: int

    @property
    def honours(self) -> list[Told]:
        return self._of(Happening.HONOUR)

    @property
    def losses(self) -> list[Told]:
        return self._of(Happening.LOSS)

    @property
    def leaders(self) -> list[Told]:
        return self._of(Happening.LEADER)

    @property
    def earlier_kills(self) -> list[Told]:
        return [line for line in self._of(Happening.KILL) if line.turn is None]

    @property
    def tally(self) -> Tally:
        kinds = (Happening.BATTLE, Happening.KILL, Happening.LOSS, Happening.HONOUR)
        return Tally(*(sum(line.number for line in self._of(kind)) for kind in kinds))

    def _of(self, kind: Happening) -> list[Told]:
        return [line for line in self.lines if line.kind == kind]


def story_of(unit: Unit) -> Story:
    """Without what rollbacks abandoned. Until it goes to war, a unit has only its past."""
    if not unit.force.is_at_war:
        past = [Told(line.kind, line.text, line.count, None) for line in unit.past]
        return Story(past, [], {}, {}, 0)
    lines, snapshots = [], list[Snapshot]()
    for kind, text, number, turn, *counts, quality in _lines.all(unit=unit.pk):
        line = Told(kind, text, number, turn)
        lines.append(line)
        if line.turn is not None and (line.kind == Happening.BATTLE or not snapshots):
            label = str(line.turn) if snapshots else "Start"
            snapshots.append(Snapshot._make([label, *counts, Quality(quality)]))
    if snapshots:
        damaged = sum(bool(element.damage) for element in unit.fit_elements)
        now = (len(unit.fit_elements), damaged, unit.experience, Quality(unit.quality))
        snapshots += [Snapshot("Now", *now)] if now != snapshots[-1][1:] else []
    kills = [kill for aftermath in aftermaths_of(unit) for kill in aftermath.kills]
    return Story(
        lines,
        snapshots,
        dict(Counter(kill.design for kill in kills).most_common()),
        dict(Counter(kill.by for kill in kills).most_common()),
        sum(kill.points for kill in kills),
    )


@Prepared
def _lines(unit: Unit) -> QuerySet[HistoryEntry, Any]:
    told, figures = ("kind", "text", "count", "turn__number"), Snapshot._fields[1:]
    return HistoryEntry.objects.filter(STANDING, unit=unit).values_list(*told, *figures)
