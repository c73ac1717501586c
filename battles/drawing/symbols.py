"""Military map symbols as SVG paths, centred on the origin and about 24 by 16 in size."""

from dataclasses import dataclass
from functools import cache

from django.utils.html import format_html
from django.utils.safestring import SafeString

from rules.engine.picture import Symbol


@dataclass(frozen=True)
class Icon:
    lines: str = ""
    solids: str = ""


@dataclass(frozen=True)
class Frame:
    outline: str
    icon_scale: float


_TRACK = "M-4.5-4h9a4 4 0 0 1 0 8h-9a4 4 0 0 1 0-8z"
_CROSSED_BELTS = "M-10-6.5L10 6.5M-10 6.5L10-6.5"

ICONS = {
    Symbol.ARMOUR: Icon(_TRACK),
    Symbol.MECHANISED: Icon(_TRACK + _CROSSED_BELTS),
    Symbol.INFANTRY: Icon(_CROSSED_BELTS),
    Symbol.POWERED_INFANTRY: Icon(_CROSSED_BELTS, "M-3.5-3.5h7v7h-7z"),
    Symbol.CAVALRY: Icon("M-10 6.5L10-6.5"),
    Symbol.ANTI_ARMOUR: Icon("M-9 6.5L0-6L9 6.5"),
    Symbol.ARTILLERY: Icon(solids="M-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0z"),
    Symbol.AIR_DEFENCE: Icon("M-10 6Q0-9 10 6"),
    Symbol.OBSERVER: Icon("M0-6L7 5.5H-7z", "M-1.7 1.5a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0-3.4 0z"),
    Symbol.ENGINEER: Icon("M-7 4V-3H7V4M0-3V3"),
    Symbol.MEDICAL: Icon(solids="M-1.8-6h3.6v4.2H6v3.6H1.8V6h-3.6V1.8H-6v-3.6h4.2z"),
    Symbol.COMMAND: Icon("M-5 6.5V-6", "M-5-6H7L3.5-2.5L7 1H-5z"),
    Symbol.TRANSPORT: Icon(
        "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M0-5.5v11M-4.8-2.7l9.6 5.4M-4.8 2.7l9.6-5.4"
    ),
    Symbol.WALKER: Icon("M-2-1L-7 2L-5 6.5M2-1L7 2L5 6.5", "M-4.5-6h9v5.5h-9z"),
    Symbol.VTOL: Icon(solids="M-9-4.5L9 4.5V-4.5L-9 4.5z"),
    Symbol.AEROSPACE: Icon(solids="M0-6.5L8 6L0 2.5L-8 6z"),
    Symbol.BOAT: Icon("M0 0V-6", "M-9 0H9L5.5 5.5h-11z"),
}

# Each of the colours that a side may have goes with a shape.
FRAMES = (
    Frame("M-12-8h24v16h-24z", 1),
    Frame("M0-12.5L14 0L0 12.5L-14 0z", 0.72),
    Frame("M-13 0a13 9.5 0 1 0 26 0a13 9.5 0 1 0-26 0z", 0.85),
    Frame("M-8-9H8L14 0L8 9H-8L-14 0z", 0.85),
    Frame("M-12 9V-5L0-13L12-5V9z", 0.9),
    Frame("M-8-9H8L14 9H-14z", 0.8),
    Frame("M-12-9H12V5L0 13L-12 5z", 0.9),
    Frame("M-8-9H14L8 9H-14z", 0.8),
)


@cache
def symbol_paths(symbol: Symbol, side: int = 1) -> SafeString:
    frame, icon = FRAMES[(side - 1) % len(FRAMES)], ICONS[symbol]
    return format_html(
        '<path class="frame" d="{}"/><g transform="scale({})">'
        '<path class="lines" d="{}"/><path class="solids" d="{}"/></g>',
        frame.outline,
        frame.icon_scale,
        icon.lines,
        icon.solids,
    )
