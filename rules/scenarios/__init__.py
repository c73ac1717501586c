"""Scenarios: the built-in ones, and the files that umpires write. See docs/scenarios.md."""

from rules.scenarios.catalogue import scenario_named, scenarios
from rules.scenarios.reader import MOST_BYTES, read_scenario
from rules.scenarios.section import ScenarioError

__all__ = ["MOST_BYTES", "ScenarioError", "read_scenario", "scenario_named", "scenarios"]
