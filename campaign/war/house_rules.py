"""The optional rules under which a campaign's battles are fought."""

from collections.abc import Mapping

from django.db import transaction

from campaign.war.announcements import house_rules_announce
from campaign.war.models import Campaign
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError
from rules.engine.ruleset import HouseRule
from rules.registry import ruleset_named


def house_rules_on_offer(campaign: Campaign) -> dict[str, HouseRule]:
    return {rule.name: rule for rule in ruleset_named(campaign.ruleset).house_rules if rule.choices}


@transaction.atomic
def campaign_set_house_rules(campaign: Campaign, changes: Mapping[str, object]) -> None:
    """None leaves a rule to each scenario. A battle that has been made keeps its own."""
    turn, before = campaign_lock(campaign), campaign.house_rules
    require_unfinished(campaign)
    offered, chosen = house_rules_on_offer(campaign), dict(campaign.house_rules)
    for name, value in changes.items():
        if name not in offered:
            message = f"There is no such house rule. Choose from: {', '.join(offered) or 'none'}."
            raise RefusedError("no_such_house_rule", message, name)
        chosen[name] = None if value is None else _choice(offered[name], value)
    campaign.house_rules = {name: value for name, value in chosen.items() if value is not None}
    campaign.save(update_fields=["house_rules"])
    if not campaign.is_mustering:
        house_rules_announce(turn, offered.values(), before, campaign.house_rules)


def _choice(rule: HouseRule, value: object) -> bool | str:
    spellings = {str(choice.value).lower(): choice.value for choice in rule.choices}
    if (spelt := str(value).lower()) not in spellings:
        message = f"{rule.label} must be one of: {', '.join(spellings)}."
        raise RefusedError("bad_house_rule", message, rule.name)
    return spellings[spelt]
