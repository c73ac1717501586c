"""One shape for a scenario of the library, whether it is built in or written here."""

from dataclasses import dataclass

import msgspec
from django.urls import reverse

from campaign.scenarios.models import WrittenScenario
from rules.engine.setup import Scenario, Setup
from rules.scenarios import scenario_file
from rules.scenarios.catalogue import scenario_text


@dataclass(frozen=True)
class Entry:
    key: str  # a built-in one's name, or a written one's uuid
    setup: Setup
    points_limits: dict[str, int]
    written: WrittenScenario | None = None

    @classmethod
    def built_in(cls, key: str) -> "Entry":
        """Raises ScenarioError."""
        setup, points_limits = scenario_file(key)
        return cls(setup.scenario.key, setup, points_limits)

    @classmethod
    def of(cls, written: WrittenScenario) -> "Entry":
        setup = msgspec.convert(written.setup_json, Setup)
        return cls(str(written.uuid), setup, written.points_limits, written)

    @property
    def scenario(self) -> Scenario:
        return self.setup.scenario

    @property
    def text(self) -> str:
        return self.written.text if self.written else scenario_text(self.key)

    @property
    def elements(self) -> int:
        return sum(len(unit.elements) for unit in self.setup.units)

    def get_absolute_url(self) -> str:
        return reverse("scenarios:detail", args=[self.key])


def suits_campaigns(scenario: Scenario) -> bool:
    """A campaign marks no unit as escorted, so a whole army could win by turning for home."""
    return not any(role.escort and role.escort.edge is role.baseline for role in scenario.roles)
