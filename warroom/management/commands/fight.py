"""Have the computer fight both sides of a built-in scenario or a scenario file."""

import os
import secrets
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any

from django.core.management.base import CommandError, CommandParser
from rich.table import Column, Table

from rules.commander.autoplay import AutoplayError
from rules.commander.trials import YARDSTICKS, prepare_worker, trial, trial_winner
from rules.engine.log import BattleLog, log_bytes
from rules.engine.setup import Setup
from rules.scenarios import MOST_BYTES, ScenarioError, read_scenario, scenario_named
from rules.scenarios.section import slug, suggestion
from warroom.management.base import WarroomCommand, whole_number
from warroom.management.commands._battles import read_at_most, report_battle

MOST_RUNS = 100_000
MOST_WORKERS = 61  # Windows allows no more
COMMANDERS = (*YARDSTICKS, "computer")


class Command(WarroomCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("scenario", help="a name from `warroom scenarios`, or a TOML file")
        parser.add_argument(
            "--seed",
            type=whole_number(0, 2**64),
            metavar="N",
            help="the same seed gives the same battle (default: a new one, which is printed)",
        )
        parser.add_argument(
            "--runs",
            type=whole_number(1, MOST_RUNS),
            metavar="N",
            help="fight this many battles on all cores, with consecutive seeds, and count the wins",
        )
        parser.add_argument("--log", type=Path, metavar="FILE", help="save it for `warroom replay`")
        parser.add_argument("--account", action="store_true", help="tell it turn by turn")
        parser.add_argument(
            "--commander",
            action="append",
            default=[],
            metavar="SIDE=NAME",
            help="random picks any legal action; simple advances and shoots the nearest enemy",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        setup = self._scenario(options["scenario"])
        yardsticks = _yardsticks(setup, options["commander"])
        seed = secrets.randbelow(10**6) if options["seed"] is None else options["seed"]
        try:
            if options["runs"] is None:
                self._fight(setup, str(seed), yardsticks, options["log"], options["account"])
            elif options["log"] or options["account"]:
                raise CommandError("--log and --account are for a single battle: leave out --runs.")
            else:
                self._tally(setup, range(seed, seed + options["runs"]), yardsticks)
        except AutoplayError as error:
            raise CommandError(str(error)) from None

    def _scenario(self, name: str) -> Setup:
        path = Path(name)
        is_file = path.is_file() or bool(path.suffix) or path.name != name
        try:
            if name and is_file:
                return read_scenario(read_at_most(path, MOST_BYTES), path.stem)
            return scenario_named(name)
        except ScenarioError as error:
            if len(error.faults) == 1:
                raise CommandError(f"{name}: {error}" if is_file else str(error)) from None
            faults = "".join(f"\n  {fault}" for fault in error.faults)
            self.stderr.write(f"warroom: {name} has these faults:{faults}")
            sys.exit(2)

    def _fight(
        self, setup: Setup, seed: str, yardsticks: dict[str, str], log: Path | None, account: bool
    ) -> None:
        started = perf_counter()
        with self.progress("Fighting"):
            battle, steps = trial(setup, seed, yardsticks)
        seconds = perf_counter() - started
        if log:
            log.write_bytes(log_bytes(BattleLog(setup, seed, steps, battle.digest())))
        report_battle(self, battle, steps, seed=seed, seconds=seconds, with_account=account)

    def _tally(self, setup: Setup, seeds: range, yardsticks: dict[str, str]) -> None:
        started = perf_counter()
        runs = len(seeds)
        winners: Counter[str | None] = Counter()
        with self.progress("Fighting") as show:
            one_battle = partial(trial_winner, setup, yardsticks)
            for done, winner in enumerate(_on_all_cores(one_battle, list(map(str, seeds))), 1):
                winners[winner] += 1
                show(done / runs, f"{done} of {runs}")
        seconds = perf_counter() - started
        wins = {side.name: winners[side.key] for side in setup.sides}
        figures = (Column(title, justify="right") for title in ("Battles", "Share"))
        table = Table("Winner", *figures, box=None, pad_edge=False)
        for name, count in (*wins.items(), ("Nobody", winners[None])):
            table.add_row(name, str(count), f"{count / runs:.0%}")
        self.report(
            {
                "runs": runs,
                "wins": wins,
                "draws": winners[None],
                "seconds": round(seconds, 3),
                "seed": str(seeds[0]),
            },
            f"{setup.scenario.title}, seeds {seeds[0]} to {seeds[-1]}, {seconds:.1f} s",
            "",
            table,
        )


def _yardsticks(setup: Setup, choices: Sequence[str]) -> dict[str, str]:
    """A side may be called by its name or by its role."""
    keys = {side.role: side.key for side in setup.sides} | {s.key: s.key for s in setup.sides}
    commanders: dict[str, str] = {}
    for choice in choices:
        side, equals, kind = choice.rpartition("=")
        if not equals or slug(kind) not in COMMANDERS:
            forms = "SIDE=random, SIDE=simple or SIDE=computer"
            raise CommandError(f'--commander takes {forms}, not "{choice}".')
        if slug(side) not in keys:
            hint = suggestion(side, (side.name for side in setup.sides))
            raise CommandError(f'{setup.scenario.title} has no side "{side}". {hint}')
        commanders[keys[slug(side)]] = slug(kind)
    return {key: kind for key, kind in commanders.items() if kind in YARDSTICKS}


def _on_all_cores(work: Callable[[str], str | None], seeds: list[str]) -> Iterator[str | None]:
    workers = min(_cores(), len(seeds), MOST_WORKERS)
    if workers == 1:
        yield from map(work, seeds)
        return
    # Spawned, since Windows cannot fork.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), prepare_worker)
    try:
        yield from pool.map(work, seeds)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
