"""Reads a scenario file into a set-up."""

from typing import Any, NamedTuple

from rules.admission import library_admitted
from rules.engine.battle import Battle
from rules.engine.ruleset import Ruleset
from rules.engine.setup import Scenario, Setup, SetupError
from rules.registry import DEFAULT_RULESET, rulesets
from rules.scenarios.designs import DesignBook
from rules.scenarios.document import parse
from rules.scenarios.forces import Muster
from rules.scenarios.ground import read_battlefield, read_objectives, read_wildlife
from rules.scenarios.house_rules import read_house_rules
from rules.scenarios.section import ScenarioError, Section, slug
from rules.scenarios.sides import MOST_TURNS, read_sides

SCENARIO_FORMAT = 1
MOST_BYTES = 2**20
LONGEST_BRIEFING = 10_000


class ScenarioFile(NamedTuple):
    setup: Setup
    points_limits: dict[str, int]  # by role, for those that have one


def read_scenario(data: bytes, name: str) -> Setup:
    return read_scenario_file(data, name).setup


def read_scenario_file(data: bytes, name: str) -> ScenarioFile:
    """`name` is the file's, without its ending. Raises ScenarioError with every fault found."""
    if len(data) > MOST_BYTES:
        raise ScenarioError([f"A scenario file may hold at most {MOST_BYTES // 2**20} MB."])
    file = Section(parse(data), "", [])
    if file.whole("format", SCENARIO_FORMAT, 1, 1_000) > SCENARIO_FORMAT:
        raise ScenarioError(["This scenario was written for a newer Warroom. Upgrade to read it."])
    ruleset = rulesets()[file.choice("ruleset", rulesets()) or DEFAULT_RULESET]
    read = _read(file, slug(name) or "scenario", ruleset)
    file.finish()
    if file.faults:
        raise ScenarioError(file.faults)
    try:
        Battle(ruleset, read.setup)
    except SetupError as error:
        raise ScenarioError([f"sides: {error}"]) from None
    return read


def _read(file: Section, key: str, ruleset: Ruleset[Any]) -> ScenarioFile:
    title = file.text("title")
    briefing = file.text("briefing", "", LONGEST_BRIEFING)
    turn_limit = file.whole("turn_limit", ruleset.usual_turns, 1, MOST_TURNS)
    to_the_last_turn = file.flag("to_the_last_turn")
    battlefield = read_battlefield(file)
    objectives = read_objectives(file, battlefield)
    book = DesignBook(ruleset.workshop, library_admitted(ruleset.key), file.section("designs"))
    parties = read_sides(file, Muster(book, ruleset.key), battlefield, objectives)
    scenario = Scenario(
        key=key,
        title=title,
        briefing=briefing,
        battlefield=battlefield,
        roles=tuple(party.role for party in parties),
        objectives=objectives,
        wildlife=read_wildlife(file, battlefield),
        turn_limit=turn_limit,
        to_the_last_turn=to_the_last_turn,
    )
    setup = Setup(
        ruleset=ruleset.key,
        scenario=scenario,
        sides=tuple(party.side for party in parties),
        designs=book.used,
        options=read_house_rules(file.section("house_rules"), ruleset),
    )
    return ScenarioFile(setup, {p.role.key: p.points_limit for p in parties if p.points_limit})
