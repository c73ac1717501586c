"""The odds page and the kill chart, which ask the rules of a battle on Dirtside's firing range."""

from msgspec.structs import replace

from rules.dirtside.design.spec import Design
from rules.dirtside.firing_range.stated import MOST_BARRELS, Asking
from rules.dirtside.firing_range.tables import odds_sheet as direct_sheet
from rules.engine.odds import OddsSheet
from rules.engine.workshop import Curve, Entries, KillChart, Step
from rules.ww2.design.designer import CANNONS
from rules.ww2.design.words import squad_name
from rules.ww2.fielding import fielded
from rules.ww2.spec import Blueprint, Drive, Machine, Sights, Squad, Trade

_UNARMED = (Trade.OBSERVER, Trade.ENGINEER, Trade.PLATOON_HQ, Trade.COMPANY_HQ)
_SQUADS = {squad_name(Squad(each)): Squad(each) for each in Trade if each not in _UNARMED}
_SQUADS["squad with Panzerfausts"] = Squad(Trade.RIFLE, panzerfausts=2)


def odds_sheet(entries: Entries, firer: Design | None, target: Design | None) -> OddsSheet:
    ask = Asking(entries)
    sheet = direct_sheet(entries, firer or fielded(_stated_firer(ask)), target)
    return replace(sheet, firer=ask.fields)


def _stated_firer(ask: Asking) -> Blueprint:
    name = ask.one_of("weapon", "Weapon", [*CANNONS, *_SQUADS], "MVC/3")
    if name in _SQUADS:
        return _SQUADS[name]
    sights = ask.one_of("sights", "Sights", Sights, Sights.VERY_BASIC)
    barrels = ask.one_of("barrels", "Barrels", range(1, MOST_BARRELS + 1), 1)
    guns = (replace(CANNONS[name], barrels=barrels),)
    return Machine(3, Drive.SLOW_TRACKED, guns=guns, sights=sights, indirect=True)


def kill_chart(firer: Design, target: Design) -> KillChart:
    curves = tuple(
        Curve(table.weapon, steps)
        for table in direct_sheet({}, firer, target).tables
        for row in table.rows[:1]
        if (
            steps := tuple(
                Step(column.reach, cell.outcomes[0].chance)
                for column, cell in zip(table.columns, row.cells, strict=True)
                if column.reach and cell.outcomes
            )
        )
    )
    caption = "One aimed attack from a halt, on the front of a target in the open."
    return KillChart(curves, '"', caption if curves else "It has no direct fire for this target.")
