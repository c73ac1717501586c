"""Reads a scenario file into a set-up."""

from typing import Any

from rules.engine.battle import Battle
from rules.engine.battlefield import Edge
from rules.engine.ruleset import Ruleset
from rules.engine.setup import Reinforcements, Role, Scenario, Setup, SetupError, SideSetup
from rules.registry import DEFAULT_RULESET, rulesets
from rules.scenarios.designs import DesignBook, plain_names
from rules.scenarios.document import parse
from rules.scenarios.forces import Muster
from rules.scenarios.ground import read_battlefield, read_objectives
from rules.scenarios.section import ScenarioError, Section, slug

SCENARIO_FORMAT = 1
MOST_BYTES = 2**20
LONGEST_BRIEFING = 10_000
MOST_SIDES = 4
MOST_TURNS = 100


def read_scenario(data: bytes, name: str) -> Setup:
    """`name` is the file's, without its ending. Raises ScenarioError with every fault found."""
    if len(data) > MOST_BYTES:
        raise ScenarioError([f"A scenario file may hold at most {MOST_BYTES // 2**20} MB."])
    file = Section(parse(data), "", [])
    if file.whole("format", SCENARIO_FORMAT, 1, 1_000) > SCENARIO_FORMAT:
        raise ScenarioError(["This scenario was written for a newer Warroom. Upgrade to read it."])
    ruleset = rulesets()[file.choice("ruleset", rulesets()) or DEFAULT_RULESET]
    setup = _read_setup(file, slug(name) or "scenario", ruleset)
    file.finish()
    if file.faults:
        raise ScenarioError(file.faults)
    try:
        Battle(ruleset, setup)
    except SetupError as error:
        raise ScenarioError([str(error)]) from None
    return setup


def _read_setup(file: Section, key: str, ruleset: Ruleset[Any]) -> Setup:
    title = file.text("title")
    briefing = file.text("briefing", "", LONGEST_BRIEFING)
    turn_limit = file.whole("turn_limit", 12, 1, MOST_TURNS)
    battlefield = read_battlefield(file)
    objectives = read_objectives(file, battlefield)
    book = DesignBook(ruleset.workshop, file.section("designs"))
    roles, sides = _read_sides(file, Muster(book))
    scenario = Scenario(
        key=key,
        title=title,
        briefing=briefing,
        battlefield=battlefield,
        roles=roles,
        objectives=objectives,
        turn_limit=turn_limit,
    )
    options = plain_names(file.section("house_rules"))
    return Setup(
        ruleset=ruleset.key, scenario=scenario, sides=sides, designs=book.used, options=options
    )


def _read_sides(file: Section, muster: Muster) -> tuple[tuple[Role, ...], tuple[SideSetup, ...]]:
    roles: list[Role] = []
    sides: list[SideSetup] = []
    baselines: list[Edge] = []
    for entry in file.sections("sides", MOST_SIDES, least=2):
        name = entry.text("name")
        if name and any(side.key == slug(name) for side in sides):
            entry.fault("name", f'another side is already called "{name}".')
        baseline = entry.choice("baseline", tuple(Edge), required=True)
        if baseline in baselines:
            entry.fault("baseline", f"another side already has the {baseline} edge.")
        baselines += filter(None, [baseline])
        role = _read_role(entry, name, baseline or Edge.WEST)
        if "role" in entry and any(other.key == role.key for other in roles):
            entry.fault("role", f'another side already plays "{role.name}".')
        units = muster.read_units(entry, slug(name))
        entry.finish()
        roles.append(role)
        sides.append(SideSetup(key=slug(name), name=name, role=role.key, units=units))
    return tuple(roles), tuple(sides)


def _read_role(side: Section, side_name: str, baseline: Edge) -> Role:
    name = side.text("role") if "role" in side else side.text("role", side_name)
    arrival, usual = side.section("reinforcements"), Reinforcements()
    reinforcements = Reinforcements(
        from_turn=arrival.whole("from_turn", usual.from_turn, 1, MOST_TURNS),
        needs=arrival.whole("needs", usual.needs, 0, MOST_TURNS),
    )
    arrival.finish()
    return Role(
        key=slug(name),
        name=name,
        baseline=baseline,
        defends=side.flag("defends"),
        must_withdraw=side.flag("must_withdraw"),
        objectives=side.whole("objectives", 0, 0, 7),
        reinforcements=reinforcements,
    )
