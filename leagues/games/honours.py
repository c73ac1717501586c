"""The season's most decorated units. A unit that the enemy never saw is never written down."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from leagues.games.models import Citation
from leagues.models import Entry, Fixture, Season, State
from rules.campaign.aftermath import Aftermath, Mettle
from rules.campaign.settings import Settings
from rules.engine.dice import SeededDice
from rules.engine.report import Report
from rules.engine.setup import Setup
from rules.league.games import Stage
from rules.registry import ruleset_named


@dataclass(frozen=True)
class Decorated:
    name: str
    entry: Entry
    source: str  # its campaign's name, if it has one
    battles: int
    kills: int
    points_destroyed: int
    honours: tuple[str, ...]


def most_decorated(season: Season, limit: int = 20) -> list[Decorated]:
    """By honours, then points destroyed, from the results that stand. One query."""
    citations = Citation.objects.filter(
        fixture__division__season=season,
        fixture__is_void=False,
        fixture__results__state=State.CONFIRMED,
        entry__is_voided=False,
    ).exclude(fixture__stage=Stage.FRIENDLY)
    units: dict[tuple[int, str, str], list[Citation]] = {}
    for each in citations.select_related("entry__player"):
        units.setdefault((each.entry_id, each.source, each.unit), []).append(each)
    found = [unit for unit in map(_added_up, units.values()) if unit.honours or unit.kills]
    found.sort(key=lambda unit: (-len(unit.honours), -unit.points_destroyed, unit.name))
    return found[:limit]


def citations_write(
    fixture: Fixture,
    setup: Setup,
    report: Report,
    owners: Mapping[str, Entry],
    settings: Settings,
    source: str = "",
) -> None:
    """In place of any that it had. `owners` is by the key of each unit that a player fielded."""
    fixture.citations.all().delete()
    Citation.objects.bulk_create(_citations(fixture, setup, report, owners, settings, source))


def _citations(
    fixture: Fixture,
    setup: Setup,
    report: Report,
    owners: Mapping[str, Entry],
    settings: Settings,
    source: str,
) -> Iterator[Citation]:
    # No kill or honour depends on the dice.
    workshop, dice = ruleset_named(setup.ruleset).workshop, SeededDice("citations", 0)
    rules = Aftermath(setup, report, settings, workshop, dice)
    seen = {unit.key for unit in report.units if unit.seen and unit.fought}
    for unit in (unit for unit in setup.units if unit.key in seen and unit.key in owners):
        deeds = rules.of_unit(unit.key, Mettle(unit.quality, 0, unit.confidence, 1), {})
        yield Citation(
            fixture=fixture,
            entry=owners[unit.key],
            source=source,
            unit=unit.key if source else unit.name,
            name=unit.name,
            kills=len(deeds.kills),
            points_destroyed=deeds.points_destroyed,
            honours=list(deeds.honours),
        )


def _added_up(citations: list[Citation]) -> Decorated:
    latest = citations[-1]
    return Decorated(
        latest.name,
        latest.entry,
        latest.source,
        battles=len(citations),
        kills=sum(each.kills for each in citations),
        points_destroyed=sum(each.points_destroyed for each in citations),
        honours=tuple(honour for each in citations for honour in each.honours),
    )
