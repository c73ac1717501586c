"""Rolling a turn's weather, and fighting its battles in it (CA-15)."""

from campaign.history.models import Heading
from campaign.offtable.models import Weather
from campaign.theatre.plans import BattlePlan
from campaign.theatre.proceedings import Proceedings
from rules.campaign.offtable.lots import table_roll
from rules.campaign.offtable.weather import Sky, battle_options, sky_for
from rules.engine.dice import Die
from rules.registry import ruleset_named

_WORDS = {Sky.CLEAR: "The sky is clear", Sky.RAIN: "It is raining", Sky.FOG: "There is fog"}


def weather_roll(proceedings: Proceedings) -> None:
    turn = proceedings.turn
    if not turn.rules.weather:
        return
    regions = sorted({sector.region for sector in proceedings.campaign.war_map.atlas.sectors})
    unnamed = "the rest of the map" if len(regions) > 1 else "the whole map"
    dice, rows = turn.dice(), []
    for region in sorted(regions, key=lambda name: not name):
        where = region or unnamed
        roll = table_roll(dice, Die.D6, f"region/{region}", where[0].upper() + where[1:], "weather")
        sky = sky_for(roll.score, turn.rules)
        rows.append(Weather(turn=turn, region=region, sky=sky))
        proceedings.tell(None, Heading.WEATHER, f"{_WORDS[sky]} over {where}.")
        for faction in proceedings.factions:
            proceedings.record(faction, [roll])
    Weather.objects.bulk_create(rows)


def weather_add(plan: BattlePlan) -> None:
    """A carried battle that a rollback makes again has the weather of the turn before."""
    turn = plan.proceedings.turn
    if not turn.rules.weather:
        return
    rolled = Weather.objects.filter(
        turn__campaign=turn.campaign_id,
        turn__abandoned=False,
        turn__number__gte=turn.number - 1,
        region=plan.sector.region,
    )
    if latest := rolled.last():
        house_rules = ruleset_named(turn.campaign.ruleset).house_rules
        plan.options |= battle_options(Sky(latest.sky), house_rules)
