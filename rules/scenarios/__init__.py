"""Scenarios: the built-in ones, and the files that umpires write. See docs/scenario-files.md."""

from rules.scenarios.catalogue import scenario_file, scenario_named, scenarios
from rules.scenarios.reader import MOST_BYTES, ScenarioFile, read_scenario, read_scenario_file
from rules.scenarios.section import ScenarioError

__all__ = [
    "MOST_BYTES",
    "ScenarioError",
    "ScenarioFile",
    "read_scenario",
    "read_scenario_file",
    "scenario_file",
    "scenario_named",
    "scenarios",
]
