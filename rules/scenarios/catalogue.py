"""The scenarios that ship with Warroom. Each is an ordinary scenario file."""

from functools import cache
from importlib.resources import files

from rules.engine.setup import Setup
from rules.scenarios.reader import ScenarioFile, read_scenario_file
from rules.scenarios.section import ScenarioError, slug, suggestion

_FOLDER = files("rules.scenarios") / "built_in"


def scenarios() -> list[Setup]:
    return [_built_in(key).setup for key in _keys()]


def scenario_named(key: str) -> Setup:
    """Raises ScenarioError, which suggests the nearest name."""
    return scenario_file(key).setup


def scenario_file(key: str) -> ScenarioFile:
    return _built_in(_known(key))


def scenario_text(key: str) -> str:
    """A built-in scenario's file, for an umpire to start from."""
    return (_FOLDER / f"{_known(key)}.toml").read_text(encoding="utf-8")


def _known(key: str) -> str:
    if slug(key) not in _keys():
        raise ScenarioError([f'There is no scenario "{key}". {suggestion(key, _keys())}'])
    return slug(key)


@cache
def _keys() -> list[str]:
    names = (file.name for file in _FOLDER.iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


@cache
def _built_in(key: str) -> ScenarioFile:
    return read_scenario_file(scenario_text(key).encode(), key)
