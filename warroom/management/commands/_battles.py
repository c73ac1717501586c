"""What `fight` and `replay` print about a battle."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from rich.table import Column, Table

from rules.engine.battle import Battle, Step, account
from rules.engine.events import Event
from rules.engine.picture import Line, Tone
from rules.engine.report import Fate, SideReport
from warroom.management.base import WarroomCommand


def read_at_most(path: Path, limit: int) -> bytes:
    """One byte over the limit is enough to refuse a file, however large it is."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def report_battle(
    command: WarroomCommand,
    battle: Battle,
    steps: Sequence[Step[Event]],
    *,
    seed: str,
    seconds: float,
    with_account: bool,
) -> None:
    report = battle.report()
    winner = battle.names[report.winner] if report.winner else None
    sides = [_side(battle, side) for side in report.sides]
    data: dict[str, Any] = {
        "winner": winner,
        "turns": report.turns,
        "events": sum(len(step.events) for step in steps),
        "seconds": round(seconds, 3),
        "digest": battle.digest(),
        "sides": sides,
        "scenario": battle.setup.scenario.key,
        "seed": seed,
        "reason": report.reason,
    }
    if with_account:
        lines = account(battle.setup, steps, battle.all_seeing)
        data["account"] = [text for line in lines for text in _told(line)]
    figures = (Column(title, justify="right") for title in ("Elements", "Lost", "Objective value"))
    table = Table("Side", *figures, box=None, pad_edge=False)
    for side in sides:
        table.add_row(*map(str, side.values()))
    result = f"Victory for {winner}" if winner else "A draw"
    story: list[RenderableType] = [*data["account"], ""] if with_account else []
    command.report(
        data,
        *story,
        f"{battle.setup.scenario.title}. {result} in turn {report.turns}.",
        report.reason,
        "",
        table,
        "",
        f"Seed {seed}, {data['events']:,} events, {seconds:.2f} s",
        f"Digest {data['digest']}",
    )


def _side(battle: Battle, side: SideReport) -> dict[str, str | int]:
    fates = [element.fate for unit in side.units for element in unit.elements]
    return {
        "name": battle.names[side.key],
        "elements": len(fates),
        "lost": sum(fate is not Fate.SURVIVED for fate in fates),
        "objective_value": side.objective_value,
    }


def _told(line: Line) -> Iterator[str]:
    indent = {Tone.TURN: "", Tone.HEADING: "  "}.get(line.tone, "    ")
    yield indent + line.text
    thrown = [
        f"{dice.label}: " + ", ".join(f"{roll.score} on a {roll.die.name}" for roll in dice.rolls)
        for dice in line.dice
    ]
    if line.chits:
        chits = (f"{c.colour} {c.face}{'' if c.counted else ' (not counted)'}" for c in line.chits)
        thrown.append("Chits: " + ", ".join(chits))
    if thrown:
        yield f"{indent}  {'. '.join(thrown)}."
    if line.reasons:
        yield f"{indent}  ({'; '.join(line.reasons)})"
