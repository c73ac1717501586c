"""What a campaign takes from a scenario, and which scenarios an umpire may pick."""

from typing import Any

from django.http import Http404
from msgspec import Struct

from accounts.models import User
from campaign.scenarios.entries import Entry, suits_campaigns
from campaign.scenarios.selectors import built_in_entries, entry_seen, written_visible
from rules.engine.setup import Role, Scenario
from rules.registry import ruleset_named
from rules.scenarios import ScenarioError

Choices = list[tuple[str, str]]


class Terms(Struct, frozen=True):
    """A written scenario's key ends in its revision, so that a frozen copy has its own."""

    key: str
    scenario: Scenario
    house_rules: dict[str, Any] = {}


def terms_named(umpire: User, ruleset: str, key: str) -> Terms:
    """Raises ScenarioError."""
    name, _, revision = key.partition("@")
    try:
        entry = entry_seen(umpire, name)
    except Http404:
        entry = Entry.built_in(name)  # which refuses it, and suggests the nearest name
    title, written = entry.scenario.title, entry.written
    if entry.setup.ruleset != ruleset:
        if written or not lends_its_ground(entry.scenario):
            raise ScenarioError([f"{title} is written for another game."])
        return Terms(entry.key, borrowed(entry.scenario, ruleset))
    if not suits_campaigns(entry.scenario):
        raise ScenarioError([f"{title} needs its own forces, so it cannot be a linked battle."])
    if written and revision not in ("", str(written.revision)):
        raise ScenarioError([f"{title} has been changed since you chose it. Choose it again."])
    key = f"{entry.key}@{written.revision}" if written else entry.key
    return Terms(key, entry.scenario, entry.setup.options)


def lends_its_ground(scenario: Scenario) -> bool:
    return bool(scenario.objectives) and not any(role.escort for role in scenario.roles)


def borrowed(scenario: Scenario, ruleset: str) -> Scenario:
    """Another game's table, objectives and edges, with none of its special rules."""
    roles = tuple(
        Role(
            key=role.key,
            name=role.name,
            baseline=role.baseline,
            defends=role.defends,
            reinforcements=role.reinforcements,
            depth=role.depth,
        )
        for role in scenario.roles
    )
    return Scenario(
        key=scenario.key,
        title=scenario.title,
        briefing="The side that holds the greater value of objectives at the end wins.",
        battlefield=scenario.battlefield,
        roles=roles,
        objectives=scenario.objectives,
        turn_limit=ruleset_named(ruleset).usual_turns,
    )


def terms_on_offer(umpire: User, ruleset: str) -> dict[str, Choices]:
    """Keys and titles, under the headings of a menu."""
    built_in = [
        (entry.key, entry.scenario.title)
        for entry in built_in_entries()
        if suits_campaigns(entry.scenario)
        and (entry.setup.ruleset == ruleset or lends_its_ground(entry.scenario))
    ]
    offers: dict[str, Choices] = {"Built in": built_in, "Yours": [], "Shared": []}
    rows = written_visible(umpire).filter(ruleset=ruleset, suits_campaigns=True)
    for written in rows.defer("text", "setup_json"):
        key = f"{written.uuid}@{written.revision}"
        if written.owner_id == umpire.pk:
            offers["Yours"].append((key, written.title))
        else:
            offers["Shared"].append((key, f"{written.title}, by {written.owner}"))
    return offers
