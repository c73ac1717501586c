"""Saving, sharing and fighting scenarios. A faulty text raises ScenarioError."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID, uuid4

import msgspec
from django.db import transaction
from msgspec.structs import replace

from accounts.models import User
from battles.models import Battle
from battles.services import battle_create, battle_fight
from campaign.scenarios.entries import Entry, suits_campaigns
from campaign.scenarios.models import WrittenScenario
from campaign.scenarios.selectors import ONE_OFF
from core.errors import RefusedError
from core.names import INVISIBLE, is_invisible
from rules.engine.setup import Setup
from rules.scenarios import ScenarioError, read_scenario_file
from rules.scenarios.document import text_of
from rules.scenarios.draft import place_of
from rules.scenarios.section import slug

MOST_SCENARIOS = 500  # for each person


def scenario_check(text: str) -> Entry:
    """The scenario that a text describes, without keeping it."""
    setup, points_limits = read_scenario_file(text.encode(), "")
    if faults := [f"{place}: {INVISIBLE}" for place, name in _names(setup) if is_invisible(name)]:
        raise ScenarioError(faults)
    scenario = replace(setup.scenario, key=slug(setup.scenario.title))
    return Entry("", replace(setup, scenario=scenario), points_limits)


def scenario_create(
    *, owner: User, text: str, shared: bool = False, uuid: UUID | None = None
) -> WrittenScenario:
    """Asked again with the same `uuid` and text, it gives the scenario that it made before."""
    fields = _fields(text)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=owner.pk)
        if made := WrittenScenario.objects.filter(uuid=uuid).first() if uuid else None:
            if made.owner_id == owner.pk and made.text == fields["text"]:
                return made
            uuid = None
        if WrittenScenario.objects.filter(owner=owner).count() >= MOST_SCENARIOS:
            message = f"You have {MOST_SCENARIOS} scenarios, which is the limit. Delete one first."
            raise RefusedError("too_many_scenarios", message)
        return WrittenScenario.objects.create(
            uuid=uuid or uuid4(), owner=owner, shared=shared, **fields
        )


def scenario_update(
    written: WrittenScenario,
    *,
    text: str | None = None,
    shared: bool | None = None,
    revision: int | None = None,
) -> WrittenScenario:
    """`revision` is the one that the text was edited from, so that no other edit is lost."""
    fields = {} if text is None else _fields(text)
    with transaction.atomic():
        latest = WrittenScenario.objects.select_for_update().filter(pk=written.pk).first()
        if latest is None:
            raise RefusedError("deleted", "This scenario has been deleted.", status=409)
        if fields and fields["text"] != latest.text:
            if revision not in (None, latest.revision):
                message = (
                    "This scenario was changed after you opened it. Saving replaces that change."
                )
                raise RefusedError("changed_meanwhile", message, "revision", status=409)
            latest.revision += 1
            for name, value in fields.items():
                setattr(latest, name, value)
        if shared is not None:
            latest.shared = shared
        latest.save()
    return latest


def scenario_delete(written: WrittenScenario) -> None:
    """Campaigns and battles have their own copies."""
    written.delete()


@transaction.atomic
def scenario_fight(entry: Entry, *, umpire: User, token: UUID | None = None) -> Battle:
    """The computer fights both sides. The same `token` gives the same battle."""
    User.objects.select_for_update(no_key=True).get(pk=umpire.pk)
    scope = f"{ONE_OFF}{entry.key}:{umpire.pk}:{(token or uuid4()).hex}"
    battle = Battle.objects.filter(scope=scope).first()
    if battle is None:
        battle = battle_create(entry.setup, umpire=umpire, keeps_secrets=False, scope=scope)
        battle_fight(battle)
    return battle


def _names(setup: Setup) -> Iterator[tuple[str, str]]:
    """Each with its place in the file."""
    yield "title", setup.scenario.title
    for number, objective in enumerate(setup.scenario.objectives):
        yield place_of(("objectives", number, "name")), objective.name
    for number, side in enumerate(setup.sides):
        yield place_of(("sides", number, "name")), side.name
        for unit in side.units:
            yield place_of(("sides", number, "units")), unit.name


def _fields(text: str) -> dict[str, Any]:
    entry = scenario_check(text)
    return {
        "text": text_of(text.encode()),
        "title": entry.scenario.title,
        "ruleset": entry.setup.ruleset,
        "suits_campaigns": suits_campaigns(entry.scenario),
        "setup_json": msgspec.to_builtins(entry.setup),
        "points_limits": entry.points_limits,
    }
