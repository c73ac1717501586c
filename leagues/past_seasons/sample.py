"""A small season that shows every kind of row."""

from rules.league.sheet.layout import COLUMNS

_KEYS = ("date", "round", "player", "opponent", "result", "objectives", "opponent objectives")
_ROWS: tuple[tuple[str | int, ...], ...] = (
    ("2025-03-04", 1, "Amber", "Basalt", "win", 3, 1, 1400, 650),
    ("2025-03-04", 1, "Cobalt", "", "bye"),
    ("2025-03-11", 2, "Cobalt", "Amber", "draw", 2, 2, 900, 950),
    ("2025-03-11", 2, "Basalt", "", "bye"),
    ("2025-03-18", 3, "Basalt", "Cobalt", "forfeit win"),
    ("2025-03-18", 3, "Amber", "", "bye"),
    ("2025-03-25", 4, "Amber", "Basalt", "loss", 0, 2, 500, 1200, "knockout"),
)
SAMPLE_COLUMNS = [c for c in COLUMNS if c.key in (*_KEYS, "destroyed", "lost", "stage")]
SAMPLE_ROWS = [dict(zip((c.key for c in SAMPLE_COLUMNS), row, strict=False)) for row in _ROWS]
