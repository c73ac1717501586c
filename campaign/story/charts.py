"""Territory, strength and supply over a war, as far as the reader may know them."""

from collections.abc import Iterable, Iterator

from accounts.access import Standing
from campaign.logistics.picture import supply_by_turn
from campaign.theatre.knowledge import figures_known_to
from campaign.war.models import Campaign, Faction
from core.charts import LineChart, Series

# A turn's number, a faction's key, and its figure then if the reader may know it.
Reading = tuple[int, str, int | None]


def charts_of(campaign: Campaign, standing: Standing) -> list[LineChart]:
    factions = list(campaign.factions.all())
    charts = (
        _chart(title, factions, readings) for title, readings in readings_of(campaign, standing)
    )
    return [chart for chart in charts if chart.series]


def readings_of(campaign: Campaign, standing: Standing) -> Iterator[tuple[str, list[Reading]]]:
    figures = figures_known_to(campaign, standing)
    for title, name in (
        ("Victory points", "victory_points"),
        ("Sectors controlled", "sectors"),
        ("Strength, in points", "strength"),
    ):
        yield title, [(each.turn, each.faction, getattr(each, name)) for each in figures]
    returns = [
        each
        for each in supply_by_turn(campaign)
        if standing.sees(each.faction.key) or campaign.is_finished
    ]
    yield (
        "Units in supply, %",
        [
            (r.turn.number, r.faction.key, 100 * r.units_in_supply // r.units if r.units else None)
            for r in returns
        ],
    )
    for title, name in (("Worth of stores", "stores_worth"), ("Requisition", "requisition")):
        yield title, [(r.turn.number, r.faction.key, getattr(r, name)) for r in returns]


def _chart(title: str, factions: list[Faction], readings: Iterable[Reading]) -> LineChart:
    known = {(turn, key): value for turn, key, value in readings if value is not None}
    turns, keys = sorted({turn for turn, _ in known}), {key for _, key in known}
    series = [
        Series(faction.name, [known.get((turn, faction.key)) for turn in turns], faction.number)
        for faction in factions
        if faction.key in keys
    ]
    return LineChart(title, [str(turn or "Start") for turn in turns], series, x_title="Turn")
