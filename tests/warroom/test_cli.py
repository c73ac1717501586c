import json
import subprocess
import sys

import pytest
from django.core.management import call_command
from rich.table import Table

from core.errors import RefusedError
from tests.support.site import ROOT, environment, warroom
from warroom.management.base import WarroomCommand, whole_number


class Sample(WarroomCommand):
    def add_arguments(self, parser):
        shot = parser.add_subparsers(dest="kind", required=True).add_parser("shot")
        shot.add_argument("--weapon", choices=["HKP", "MDC"])
        shot.add_argument("--range", type=whole_number(1, 60))
        shot.add_argument("--file")

    def handle(self, *args, weapon, file, **options):
        if file:
            (ROOT / file).read_bytes()
        if not weapon:
            raise RefusedError("unarmed", "Name a\nweapon.")
        table = Table("Weapon")
        table.add_row(f"[bold]{weapon} :smile:")
        with self.progress("Firing") as show:
            show(0.5, "[/half]")
        self.report({"weapon": weapon}, "Ready", table)


def run_sample(line):
    Sample().run_from_argv(["warroom", "sample", *line.split()])


@pytest.mark.parametrize("line", ["--json SHOT --weapon hkp", "shot --weapon Hkp --json"])
def test_values_ignore_case_and_json_goes_anywhere(line, capsys):
    run_sample(line)
    assert json.loads(capsys.readouterr().out) == {"weapon": "HKP"}


def test_a_terminal_gets_a_bar_and_text_is_never_read_as_markup(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    run_sample("shot --weapon mdc")
    out, err = capsys.readouterr()
    assert "[bold]MDC :smile:" in out
    assert "Firing" in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "required"),
        ("shot", "Name a weapon."),
        ("shot --weapon bow", "invalid choice"),
        ("shot --range 61", "from 1 to 60"),
        ("shot --range far", "from 1 to 60"),
        ("shot --file missing.csv", "missing.csv: No such file"),
    ],
)
def test_bad_input_is_one_line_and_status_2(line, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        run_sample(line)
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_help_lists_only_our_commands_and_creates_nothing(tmp_path):
    overview = warroom("--HELP", cwd=tmp_path).stdout
    assert "serve " in overview
    assert "migrate" not in overview
    assert list(tmp_path.iterdir()) == []


def test_a_mistyped_command_gets_a_suggestion(tmp_path):
    result = warroom("sreve", cwd=tmp_path)
    assert result.returncode == 2
    assert result.stderr == "warroom: There is no command 'sreve'. Did you mean serve?\n"


def test_the_commands_without_a_database_load_none_of_the_site():
    script = """
import importlib, sys
from warroom import cli
for name in cli.WITHOUT_DATABASE & set(cli.command_names()):
    importlib.import_module(f"warroom.management.commands.{name}")
print(*{"celery", "rest_framework", "warroom.settings"} & set(sys.modules))
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment(), text=True)
    assert loaded.split() == []


def test_the_operator_can_replace_a_forgotten_password(owner, client, capsys):
    call_command("password", "OWNER", "--json")
    assert client.login(**json.loads(capsys.readouterr().out))


@pytest.mark.parametrize("command", [("verify",), ("password", "ann")])
def test_a_mistyped_data_folder_is_refused_and_not_made(tmp_path, command):
    refused = warroom(*command, "--data", "clbu", cwd=tmp_path)
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)
    assert f"no Warroom data in {tmp_path / 'clbu'}" in refused.stderr
    assert list(tmp_path.iterdir()) == []
