"""How the rows of an earlier format become today's. Archives and backups share one format.

A new table, or a new column with a default, needs nothing here. For anything else, raise `FORMAT`
by one and add a step that says what the migration did.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

FORMAT = 1

Row = dict[str, Any]


@dataclass(frozen=True)
class Step:
    """From one format to the next."""

    # New names by old. A table that is gone has None.
    tables: Mapping[str, str | None] = field(default_factory=dict)
    # By a table's new name: what to do to each of its rows, which are still plain JSON.
    rows: Mapping[str, Callable[[Row], object]] = field(default_factory=dict)


# By the format that each starts from. None is ever removed.
STEPS: dict[int, Step] = {}


def upgrade_of(table: str, version: int) -> tuple[str | None, list[Callable[[Row], object]]]:
    """What a table of that format is called now, and the changes that its rows need, in order."""
    changes = []
    for step in (STEPS[each] for each in range(version, FORMAT)):
        name = step.tables.get(table, table)
        if name is None:
            return None, []
        table = name
        if table in step.rows:
            changes.append(step.rows[table])
    return table, changes
