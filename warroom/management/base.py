"""What every Warroom command shares. This module loads no settings and no apps."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser

from core.errors import RefusedError
from warroom.cli import fail

if TYPE_CHECKING:
    from rich.console import RenderableType


class Parser(CommandParser):
    """Ignores the case of choices, and takes the common options before or after a sub-command."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_abbrev=False, **kwargs)
        self.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print JSON"
        )
        self.add_argument(
            "--data",
            metavar="DIR",
            default=argparse.SUPPRESS,
            help="the data folder (default: $WARROOM_DATA, or ./warroom-data)",
        )

    def error(self, message: str) -> NoReturn:
        raise CommandError(f"{message} (see `{self.prog} --help`)")

    def _get_value(self, action: argparse.Action, arg_string: str) -> Any:
        spellings = {str(choice).lower(): str(choice) for choice in action.choices or ()}
        return super()._get_value(action, spellings.get(arg_string.lower(), arg_string))


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argument type, as in `type=whole_number(1, 100)`."""

    def parse(text: str) -> int:
        try:
            if least <= (number := int(text)) <= most:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")

    return parse


class WarroomCommand(BaseCommand):
    """A command that needs no database. Its module's docstring is its help.

    For bad input, `handle` raises `CommandError` or `RefusedError`, or lets an `OSError` pass.
    """

    requires_system_checks = []
    as_json = False

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = Parser(
            prog=f"warroom {subcommand}", description=sys.modules[self.__module__].__doc__
        )
        parser.set_defaults(json=False, no_color=False, force_color=False, skip_checks=True)
        self.add_arguments(parser)
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            self.execute(**vars(self.create_parser(argv[0], argv[1]).parse_args(argv[2:])))
            self.stdout.flush()
        except (CommandError, RefusedError) as error:
            fail(str(error))
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough. Python would complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))

    def execute(self, *args: Any, **options: Any) -> Any:
        self.as_json = options["json"]
        return super().execute(*args, **options)

    def report(self, data: object, *for_people: "RenderableType") -> None:
        """Print `data` under --json; otherwise the lines of text and rich tables after it."""
        if self.as_json:
            self.stdout.write(json.dumps(data, indent=2, ensure_ascii=False))
            return
        from rich.console import Console

        width = None if self.stdout.isatty() else 120
        console = Console(markup=False, emoji=False, highlight=False, width=width)
        with console.capture() as capture:
            for part in for_people:
                console.print(part, soft_wrap=isinstance(part, str))
        self.stdout.write(capture.get(), ending="")

    @contextmanager
    def progress(self, label: str) -> Iterator[Callable[..., None]]:
        """Yield `show(fraction, note="")`, which moves a bar if standard error is a terminal."""
        if not self.stderr.isatty():
            yield lambda fraction, note="": None
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        note_column = TextColumn("{task.description}", markup=False)
        with Progress(
            TextColumn(label, markup=False),
            BarColumn(),
            TimeElapsedColumn(),
            note_column,
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        ) as bar:
            task = bar.add_task("", total=1)
            yield lambda fraction, note="": bar.update(task, completed=fraction, description=note)


class DatabaseCommand(WarroomCommand):
    """A command that works on the installation, which is brought up to date first."""

    # Otherwise a mistyped --data is refused, and not answered from a new, empty database.
    makes_installation = False

    def execute(self, *args: Any, **options: Any) -> Any:
        from warroom.database import database_prepare, database_require

        if not self.makes_installation:
            database_require()
        database_prepare()
        return super().execute(*args, **options)
