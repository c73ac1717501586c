"""A fixture's set-up: its round's scenario, with each player's own force."""

from uuid import UUID

from msgspec.structs import replace

from campaign.forces.ready_made import ReadyMade
from campaign.one_offs.armies import Army, army_listed, with_army
from campaign.scenarios.entries import Entry as ScenarioEntry
from campaign.scenarios.models import WrittenScenario
from campaign.scenarios.selectors import built_in_entries
from campaign.scenarios.terms import borrowed, lends_its_ground
from core.errors import RefusedError
from leagues.games.escalation import force_found
from leagues.lists import list_in_force
from leagues.models import Entry, Fixture, Terms
from rules.engine.setup import Setup
from rules.forces.names import NAME_LENGTH
from rules.league.games import Stage
from rules.registry import DEFAULT_RULESET, ruleset_named
from rules.scenarios import ScenarioError


def setup_for(fixture: Fixture) -> Setup:
    """The first seat attacks. If neither player has a list, both take the scenario's forces."""
    terms, entries = fixture.terms, [seat.entry for seat in fixture.seats.all()]
    ground = _ground(terms)
    armies = [_army(entry, fixture) for entry in entries]
    lacking = [str(entry) for entry, army in zip(entries, armies, strict=True) if army is None]
    takes_lists = any(armies) or fixture.division.escalates or ground.ruleset != terms.ruleset
    if lacking and takes_lists:
        who = f"{' and '.join(lacking)} must"
        message = f"{who} hand in a force list for this round before a battle can be set up."
        raise RefusedError("no_force_list", message, status=409)
    if lacking and fixture.stage != Stage.FRIENDLY:
        _require_within(ground, terms.points_limit)
    setup = _under_rules(ground, terms.ruleset)
    sides = sorted(setup.sides, key=lambda side: setup.scenario.role(side.role).defends)
    named = (replace(s, name=str(e)[:NAME_LENGTH]) for s, e in zip(sides, entries, strict=True))
    setup = replace(setup, sides=tuple(named))
    for side, army in zip(setup.sides, armies, strict=True):
        if army:
            setup = with_army(setup, side.key, army, terms.points_limit, "way")
    return setup


def _require_within(ground: Setup, limit: int | None) -> None:
    dearest = max(ReadyMade(ground, side).points for side in ground.sides)
    if limit and dearest > limit:
        message = (
            f"The forces of {ground.scenario.title} cost up to {dearest:,} points, and the limit "
            f"is {limit:,}. Both players must hand in a force list, or the secretary must change "
            "the round's terms."
        )
        raise RefusedError("no_force_list", message, status=409)


def _army(entry: Entry, fixture: Fixture) -> Army | None:
    if (listed := list_in_force(entry, fixture.round)) is None:
        return None
    if fixture.division.escalates:
        return _veterans(entry, fixture)
    return army_listed(f"The force of {entry}", listed.roster, listed.points)


def _veterans(entry: Entry, fixture: Fixture) -> Army | None:
    """Anyone can arrange a friendly, so it gives away nothing that was added in secret."""
    if (force := force_found(entry)) is None:
        return None
    is_guarded = fixture.stage == Stage.FRIENDLY and fixture.division.season.secret_lists
    veterans, terms = force.shown if is_guarded else force.veterans, fixture.terms
    if not (numbers := veterans.fielded(terms.points_limit, force.workshop)):
        message = f"{entry} has nothing fit to fight, and must add units or replacements first."
        if is_guarded:
            message = f"{entry}'s last battle left nothing fit to fight a friendly."
        raise RefusedError("nothing_to_fight_with", message, status=409)
    points = sum(veterans.points_of(number, force.workshop) for number in numbers)
    return army_listed(force.name, veterans.roster, points, numbers)


def _ground(terms: Terms) -> Setup:
    """With no scenario named, the library's first even fight for the round's rules."""
    if not terms.scenario:
        setups = [entry.setup for entry in built_in_entries() if _is_even(entry.setup)]
        games = (terms.ruleset, DEFAULT_RULESET)
        return next(setup for game in games for setup in setups if setup.ruleset == game)
    try:
        setup = _entry(terms.scenario).setup
    except (ScenarioError, WrittenScenario.DoesNotExist):
        message = "This round's scenario has been deleted. The secretary must choose another."
        raise RefusedError("no_scenario", message, status=409) from None
    if len(setup.sides) != 2:
        message = f"{setup.scenario.title} is not for two players. The secretary must change it."
        raise RefusedError("bad_scenario", message, status=409)
    return setup


def _entry(key: str) -> ScenarioEntry:
    try:
        uuid = UUID(key)
    except ValueError:
        return ScenarioEntry.built_in(key)
    return ScenarioEntry.of(WrittenScenario.objects.get(uuid=uuid))


def _is_even(setup: Setup) -> bool:
    """A meeting with no special rules, and no guests from another game."""
    roles = setup.scenario.roles
    is_plain = not any(role.defends or role.must_withdraw or role.frenzy for role in roles)
    library = ruleset_named(setup.ruleset).workshop.library()
    is_plain &= all(design.name in library for design in setup.designs.values())
    return len(setup.sides) == 2 and is_plain and lends_its_ground(setup.scenario)


def _under_rules(setup: Setup, ruleset: str) -> Setup:
    if setup.ruleset == ruleset:
        return setup
    if not lends_its_ground(setup.scenario):
        message = f"{setup.scenario.title} is for another game. The secretary must change it."
        raise RefusedError("bad_scenario", message, status=409)
    return replace(setup, ruleset=ruleset, scenario=borrowed(setup.scenario, ruleset), options={})
