"""Rebuild a battle from a log file, and check every roll in it against the seed."""

from pathlib import Path
from time import perf_counter
from typing import Any

from django.core.management.base import CommandError, CommandParser

from rules.engine.log import MOST_LOG_BYTES, LogError, check_log, read_log
from rules.registry import ruleset_named
from warroom.management.base import WarroomCommand
from warroom.management.commands._battles import read_at_most, report_battle


class Command(WarroomCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file from `warroom fight --log`")
        parser.add_argument("--account", action="store_true", help="tell it turn by turn")

    def handle(self, *args: Any, file: Path, account: bool, **options: Any) -> None:
        started = perf_counter()
        try:
            log = read_log(read_at_most(file, MOST_LOG_BYTES), ruleset_named)
            battle = check_log(log, ruleset_named(log.setup.ruleset))
        except LogError as error:
            raise CommandError(f"{file}: {error}") from None
        if not battle.over:
            raise CommandError(f"{file}: This log stops in turn {battle.turn}, before the end.")
        seconds = perf_counter() - started
        report_battle(self, battle, log.steps, seed=log.seed, seconds=seconds, with_account=account)
