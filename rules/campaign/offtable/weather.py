"""A region's weather (CA-15)."""

from collections.abc import Iterable
from enum import StrEnum

from rules.campaign.settings import Settings
from rules.engine.ruleset import HouseRule

WEATHER_RULE = "weather"


class Sky(StrEnum):
    CLEAR = "clear"
    RAIN = "rain"
    FOG = "fog"


def sky_for(score: int, settings: Settings) -> Sky:
    if score >= settings.fog_from:
        return Sky.FOG
    return Sky.RAIN if score >= settings.rain_from else Sky.CLEAR


def battle_options(sky: Sky, house_rules: Iterable[HouseRule]) -> dict[str, str]:
    """A ruleset feels the weather through a house rule whose choices have these names."""
    choices = (c.value for rule in house_rules if rule.name == WEATHER_RULE for c in rule.choices)
    return {WEATHER_RULE: sky.value} if sky.value in choices else {}
