"""The geometry of a unit's chart: strength as bars, and experience as a line beneath them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from campaign.forces.story import Snapshot

LEFT, WIDTH = 22, 372
STRENGTH_FOOT, STRENGTH_HEIGHT = 92, 70
EXPERIENCE_FOOT, EXPERIENCE_HEIGHT = 176, 50
WIDEST_BAR = 34
MOST_LABELS = 12


@dataclass(frozen=True)
class Column:
    snapshot: Snapshot
    x: float  # of its middle
    left: float
    width: float
    top: float
    height: float
    damaged_height: float
    experience_y: float
    is_promotion: bool
    is_labelled: bool


@dataclass(frozen=True)
class Chart:
    columns: list[Column]
    most_strength: int
    most_experience: int

    @property
    def line(self) -> str:
        return " ".join(f"{column.x},{column.experience_y}" for column in self.columns)


def chart_of(snapshots: Sequence[Snapshot]) -> Chart | None:
    """None until there is a change to show."""
    if len(snapshots) < 2:
        return None
    most_strength = max(1, *(each.strength for each in snapshots))
    most_experience = max(3, *(each.experience for each in snapshots))
    pitch, element = WIDTH / len(snapshots), STRENGTH_HEIGHT / most_strength
    width, every = min(WIDEST_BAR, pitch * 0.7), ceil(len(snapshots) / MOST_LABELS)
    columns = []
    for place, each in enumerate(snapshots):
        x, height = LEFT + pitch * (place + 0.5), element * each.strength
        rise = EXPERIENCE_HEIGHT * each.experience / most_experience
        lengths = (x, x - width / 2, width, STRENGTH_FOOT - height, height, element * each.damaged)
        x, left, bar_width, top, height, damaged = (round(length, 1) for length in lengths)
        columns.append(
            Column(
                *(each, x, left, bar_width, top, height, damaged),
                experience_y=round(EXPERIENCE_FOOT - rise, 1),
                is_promotion=each.quality.rank > snapshots[max(place - 1, 0)].quality.rank,
                is_labelled=place % every == 0,
            )
        )
    return Chart(columns, most_strength, most_experience)
