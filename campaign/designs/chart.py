"""Lays a kill chart out for drawing as SVG."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from rules.engine.workshop import Curve, KillChart

LEFT, RIGHT, TOP, BOTTOM = 38, 338, 10, 150  # of the plot, in a view 360 by 172
_STYLES = 5
_MOST_TICKS = 6
_REACH_STEPS = (2, 4, 6, 12, 25, 50, 100)
_CHANCE_STEPS = (2, 5, 10, 20)


@dataclass(frozen=True)
class Tick:
    at: int
    label: str


@dataclass(frozen=True)
class Trace:
    weapon: str
    path: str
    figures: str  # the same, in words
    style: int


@dataclass(frozen=True)
class Plot:
    traces: list[Trace]
    reaches: list[Tick]
    chances: list[Tick]
    caption: str
    left: int = LEFT
    right: int = RIGHT


def percent(chance: Fraction) -> str:
    return "under 1%" if 0 < chance < Fraction(1, 200) else f"{float(chance):.0%}"


def plot(chart: KillChart, beside: Iterable[KillChart] = ()) -> Plot:
    """On the same scales as the charts that it stands beside."""
    steps = [step for each in (chart, *beside) for curve in each.curves for step in curve.steps]
    reaches = _scale(max((step.reach for step in steps), default=1), _REACH_STEPS)
    chances = _scale(100 * max((float(step.chance) for step in steps), default=1), _CHANCE_STEPS)

    def x(reach: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * reach / reaches[-1])

    def y(hundredths: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * hundredths / chances[-1])

    def trace(number: int, curve: Curve) -> Trace:
        levels = [(y(100 * float(step.chance)), x(step.reach)) for step in curve.steps]
        path = f"M{LEFT} {levels[0][0]}" + "".join(f"V{up}H{along}" for up, along in levels)
        figures = (f"{percent(step.chance)} to {step.reach}{chart.unit}" for step in curve.steps)
        return Trace(curve.weapon, f"{path}V{BOTTOM}", ", ".join(figures), number % _STYLES + 1)

    return Plot(
        [trace(number, curve) for number, curve in enumerate(chart.curves)],
        [Tick(x(reach), f"{reach}{chart.unit}") for reach in reaches],
        [Tick(y(chance), f"{chance}%") for chance in chances],
        chart.caption,
    )


def _scale(most: float, steps: tuple[int, ...]) -> range:
    step = next((each for each in steps if most <= each * _MOST_TICKS), steps[-1])
    return range(0, step * max(1, ceil(most / step)) + 1, step)
