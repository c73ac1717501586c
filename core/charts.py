"""Small charts, drawn on the server by `templates/charts/`.

Places are percentages of the plot, so a chart fills any width while its words keep their size.
Each series has a dash and a mark of its own as well as a colour, and the figures come in a table.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil, floor, log10

MOST_TICKS = 5
MOST_LABELS = 7
MOST_MARKS = 24  # beyond this, a line has marks only above the labels
# One for each of the eight side colours: circle, square, triangle, diamond, and their kin.
MARKS = (
    "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z",
    "M-4-4h8v8h-8z",
    "M0-5.5L5.5 4.5h-11z",
    "M0-6L6 0L0 6L-6 0z",
    "M0 5.5L5.5-4.5h-11z",
    "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
    "M-5-5h10L-5 5h10z",
    "M-2.5-6h5v12h-5z",
)


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]  # one for each label; none leaves a gap
    colour: int = 0  # a side's number; with none, its place in the chart


@dataclass(frozen=True)
class Spot:
    x: float
    y: float
    words: str
    is_marked: bool = True


@dataclass(frozen=True)
class Trace:
    name: str
    colour: int
    mark: str
    spots: list[Spot]
    strokes: list[tuple[Spot, Spot]]


@dataclass(frozen=True)
class LineChart:
    """`{% include "charts/line.html" with chart=... %}`"""

    title: str
    labels: Sequence[str]  # along the foot; keep them short
    series: Sequence[Series]
    x_title: str = ""
    y_title: str = ""
    from_zero: bool = True

    @property
    def is_empty(self) -> bool:
        return not self._values

    @property
    def y_ticks(self) -> list[Spot]:
        return [Spot(0, self._y(value), figure(value)) for value in self._ticks]

    @property
    def x_ticks(self) -> list[Spot]:
        labels = enumerate(self.labels)
        return [Spot(self._x(n), 100, label) for n, label in labels if self._is_labelled(n)]

    @cached_property
    def traces(self) -> list[Trace]:
        return [self._trace(each, place) for place, each in enumerate(self.series, 1)]

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        return [
            (label, [figure(each.values[place]) for each in self.series])
            for place, label in enumerate(self.labels)
        ]

    @property
    def summary(self) -> str:
        """What a screen reader says in place of the drawing."""
        courses = (
            f"{each.name}: from {figure(known[0])} to {figure(known[-1])}."
            for each in self.series
            if (known := [value for value in each.values if value is not None])
        )
        return " ".join([f"{self.title}.", *courses])

    @cached_property
    def _values(self) -> list[float]:
        return [value for each in self.series for value in each.values if value is not None]

    @cached_property
    def _ticks(self) -> list[float]:
        return round_ticks([*self._values, 0] if self.from_zero else self._values)

    def _is_labelled(self, place: int) -> bool:
        return place % ceil(len(self.labels) / MOST_LABELS) == 0

    def _x(self, place: int) -> float:
        return round(100 * place / (len(self.labels) - 1), 2) if len(self.labels) > 1 else 50

    def _y(self, value: float) -> float:
        low, high = self._ticks[0], self._ticks[-1]
        return round(100 * (high - value) / (high - low), 2)

    def _trace(self, series: Series, number: int) -> Trace:
        spots = [
            None if value is None else self._spot(series.name, place, value)
            for place, value in enumerate(series.values)
        ]
        style = ((series.colour or number) - 1) % len(MARKS)
        strokes = [(start, end) for start, end in pairwise(spots) if start and end]
        return Trace(series.name, style + 1, MARKS[style], list(filter(None, spots)), strokes)

    def _spot(self, name: str, place: int, value: float) -> Spot:
        when = f"{self.x_title} {self.labels[place]}".strip()
        is_marked = len(self.labels) <= MOST_MARKS or self._is_labelled(place)
        return Spot(self._x(place), self._y(value), f"{name}, {when}: {figure(value)}", is_marked)


@dataclass(frozen=True)
class Bar:
    """A value out of `most`, perhaps with a whisker from `low` to `high`."""

    label: str
    value: float
    words: str  # the figure, as it is read
    most: float = 1
    low: float | None = None
    high: float | None = None
    colour: int = 0  # a side's number
    note: str = ""

    @property
    def length(self) -> float:
        return self._x(self.value)

    @property
    def whisker(self) -> tuple[float, float] | None:
        if self.low is None or self.high is None or self.low == self.high:
            return None
        return self._x(self.low), self._x(self.high)

    def _x(self, value: float) -> float:
        return round(100 * value / self.most, 2)


@dataclass(frozen=True)
class BarChart:
    """`{% include "charts/bars.html" with chart=... %}`"""

    title: str
    bars: Sequence[Bar]


@dataclass(frozen=True)
class Histogram:
    """`{% include "charts/histogram.html" with chart=... %}`"""

    title: str
    edges: Sequence[str]  # of the bins, so one more than there are
    shares: Sequence[float]  # of the whole, in each bin
    colour: int = 0

    @property
    def width(self) -> float:
        return round(100 / len(self.shares), 2)

    @property
    def y_ticks(self) -> list[Spot]:
        return [Spot(0, self._y(tick), f"{figure(tick)}%") for tick in self._ticks]

    @property
    def x_ticks(self) -> list[Spot]:
        every = ceil(len(self.edges) / MOST_LABELS)
        return [Spot(n * self.width, 100, edge) for n, edge in enumerate(self.edges)][::every]

    @property
    def columns(self) -> list[tuple[Spot, float]]:
        """The top left corner of each that is not empty, and its height."""
        bins = enumerate(zip(pairwise(self.edges), self.shares, strict=True))
        spots = (
            Spot(n * self.width, self._y(100 * share), f"{low} to {high}: {share:.0%}")
            for n, ((low, high), share) in bins
            if share
        )
        return [(spot, round(100 - spot.y, 2)) for spot in spots]

    @cached_property
    def _ticks(self) -> list[float]:
        return round_ticks([0, ceil(100 * max(self.shares))])

    def _y(self, percent: float) -> float:
        return round(100 * (1 - percent / self._ticks[-1]), 2)


def round_ticks(values: Sequence[float]) -> list[float]:
    """Evenly spaced round numbers that take in every value. Whole values get whole ticks."""
    low, high = min(values), max(values)
    if low == high:
        high += 1
    least = (high - low) / MOST_TICKS
    if all(value == int(value) for value in values):
        least = max(least, 1)
    power = 10.0 ** floor(log10(least))
    step = next(power * each for each in (1, 2, 5, 10) if power * each >= least)
    return [round(n * step, 10) for n in range(floor(low / step), ceil(high / step) + 1)]


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:,.2f}".rstrip("0").rstrip(".")
