"""The `warroom` command. It loads only the command asked for, and Django's apps only if needed."""

import argparse
import ast
import io
import os
import sys
from difflib import get_close_matches
from importlib import import_module, metadata
from pathlib import Path
from typing import NoReturn

COMMANDS = Path(__file__).parent / "management" / "commands"
WITHOUT_DATABASE = {"cost", "fight", "odds", "replay", "scenarios"}


def command_names() -> list[str]:
    return sorted(path.stem for path in COMMANDS.glob("[!_]*.py"))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    name, *arguments = [_lower_option(word) for word in sys.argv[1:]] or ["--help"]
    name = name.lower()
    if name == "help" and arguments:
        name, arguments = arguments[0].lower(), ["--help"]
    if name in {"help", "--help", "-h"}:
        sys.stdout.write(_overview())
    elif name == "--version":
        sys.stdout.write(f"warroom {metadata.version('warroom')}\n")
    elif name in command_names():
        try:
            _run(name, arguments)
        except KeyboardInterrupt:
            sys.exit(130)
    else:
        close = get_close_matches(name, command_names(), n=1)
        hint = f"Did you mean {close[0]}?" if close else f"Use {', '.join(command_names())}."
        fail(f"There is no command {name!r}. {hint}")


def fail(message: str) -> NoReturn:
    sys.stderr.write(f"warroom: {' '.join(message.split())}\n")
    sys.exit(2)


def _run(name: str, arguments: list[str]) -> None:
    if name not in WITHOUT_DATABASE:
        _set_up_django(arguments)
    command = import_module(f"warroom.management.commands.{name}").Command()
    command.run_from_argv(["warroom", name, *arguments])


def _set_up_django(arguments: list[str]) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    # The settings depend on --data, so it is read before the command's own parser exists.
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--data", nargs="?")
    if folder := parser.parse_known_args(arguments)[0].data:
        os.environ["WARROOM_DATA"] = folder
    os.environ["DJANGO_SETTINGS_MODULE"] = os.environ.get("WARROOM_SETTINGS", "warroom.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        fail(str(error))


def _lower_option(word: str) -> str:
    option, equals, value = word.partition("=")
    return option.lower() + equals + value if word.startswith("--") else word


def _overview() -> str:
    lines = ["usage: warroom COMMAND [options]", "", "Run a whole tabletop war.", "", "commands:"]
    for name in command_names():
        source = (COMMANDS / f"{name}.py").read_text(encoding="utf-8")
        summary = (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0]
        lines.append(f"  {name:<11}{summary}")
    return "\n".join([*lines, "", "`warroom COMMAND --help` describes a command's options.", ""])
