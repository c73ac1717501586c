"""Runs a command that needs no database in this process, as the command line does."""

import json
import shlex
from importlib import import_module
from io import StringIO

import pytest


def run(line):
    name, *arguments = shlex.split(line)
    out = StringIO()
    command = import_module(f"warroom.management.commands.{name}").Command(stdout=out)
    command.run_from_argv(["warroom", name, *arguments])
    return out.getvalue()


def run_json(line):
    return json.loads(run(f"{line} --json"))


def refusal(line, capsys):
    """What the command says on standard error as it exits with status 2."""
    with pytest.raises(SystemExit) as stop:
        run(line)
    assert stop.value.code == 2
    return capsys.readouterr().err
