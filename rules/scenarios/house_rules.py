"""Reads a scenario's house rules, which only its ruleset understands."""

import re
from typing import Any

from rules.engine.battlefield import Edge
from rules.engine.ruleset import Ruleset
from rules.engine.setup import Role, Scenario, Setup, SetupError, SideSetup
from rules.scenarios.designs import plain_names
from rules.scenarios.section import Section, in_plain_words

MOST_HOUSE_RULES = 100

_ROLES = tuple(Role(key=edge, name=edge, baseline=edge) for edge in (Edge.WEST, Edge.EAST))
_BARE = Scenario(key="bare", title="Bare", roles=_ROLES)
_NOBODY = tuple(SideSetup(key=r.key, name=r.name, role=r.key, units=()) for r in _ROLES)


def read_house_rules(section: Section, ruleset: Ruleset[Any]) -> dict[str, Any]:
    """Each is tried by itself on an empty table, so that every wrong one is named."""
    if len(section.data) > MOST_HOUSE_RULES:
        section.fault("", f"has {len(section.data):,} entries; the limit is {MOST_HOUSE_RULES}.")
        return {}
    options = {
        name: re.sub(r"[\s_-]+", " ", value.strip()) if isinstance(value, str) else value
        for name, value in plain_names(section).items()
    }
    for name, value in options.items():
        alone = Setup(
            ruleset=ruleset.key, scenario=_BARE, sides=_NOBODY, designs={}, options={name: value}
        )
        try:
            ruleset.begin(alone)
        except SetupError as error:
            section.fault(name, in_plain_words(error))
    return options
