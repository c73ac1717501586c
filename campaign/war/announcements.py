"""Telling every member that the rules will change."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from campaign.history.models import Bulletin, Heading
from campaign.war.models import Campaign, Turn
from rules.campaign.settings import SETTINGS, Settings
from rules.engine.ruleset import HouseRule


def rules_announce(turn: Turn, old: Settings, new: Settings) -> None:
    if changes := _changes(old, new):
        text = f"The rules change from turn {turn.number + 1}. {' '.join(changes)}"
        Bulletin.objects.create(turn=turn, heading=Heading.UMPIRE, text=text, urgent=True)


def house_rules_announce(
    turn: Turn, offered: Iterable[HouseRule], old: Mapping[str, object], new: Mapping[str, object]
) -> None:
    def said(rule: HouseRule) -> str:
        chosen = (choice.label for choice in rule.choices if choice.value == new.get(rule.name))
        return f"{rule.label}: {next(chosen, 'left to each scenario').rstrip('.')}."

    if changes := [said(rule) for rule in offered if old.get(rule.name) != new.get(rule.name)]:
        text = f"The house rules change for battles not yet made. {' '.join(changes)}"
        Bulletin.objects.create(turn=turn, heading=Heading.UMPIRE, text=text, urgent=True)


def rule_changes(campaign: Campaign) -> list[tuple[int, list[str]]]:
    """Each turn from which the rules are different, and how. The latest first."""
    turns = list(campaign.turns.filter(abandoned=False).only("campaign", "number", "settings"))
    rules = sorted(((turn.number, turn.rules) for turn in turns), key=lambda each: each[0])
    if campaign.is_running:
        rules.append((rules[-1][0] + 1, campaign.rules))
    pairs = pairwise(rules)
    return [(number, _changes(old, new)) for (_, old), (number, new) in pairs if old != new][::-1]


def _changes(old: Settings, new: Settings) -> list[str]:
    def said(value: int) -> str:
        return ("yes" if value else "no") if isinstance(value, bool) else f"{value:,}"

    values = ((each, getattr(old, each.name), getattr(new, each.name)) for each in SETTINGS)
    return [f"{each.title}: {said(b)}, where it was {said(a)}." for each, a, b in values if a != b]
