"""The odds of any weapon against any target, as an address asks for them."""

from dataclasses import dataclass
from fractions import Fraction

from django.core.exceptions import ValidationError
from django.http import QueryDict

from accounts.models import User
from campaign.designs.chart import Plot, plot
from campaign.designs.models import Design
from campaign.designs.selectors import designs_current, designs_visible
from campaign.designs.services import workshop_of
from core.charts import LineChart, Series
from core.errors import RefusedError
from rules.admission import admitted, ruleset_for
from rules.engine.odds import OddsCell, OddsSheet, OddsTable
from rules.engine.workshop import Curve, KillChart, SpecError, Step
from rules.registry import DEFAULT_RULESET

MOST_ON_OFFER = 500


@dataclass(frozen=True)
class Reckoning:
    ruleset: str
    firer: Design | None  # none: it is stated in the sheet's fields
    target: Design | None
    sheet: OddsSheet


def odds_asked(user: User, query: QueryDict) -> Reckoning:
    firer, target = (_named(user, query, name) for name in ("firer", "target"))
    rulesets = {design.ruleset for design in (firer, target) if design}
    if rulesets and not ruleset_for(rulesets):
        raise RefusedError("mixed_rulesets", "Those designs are of different rulesets.", "target")
    ruleset = (ruleset_for(rulesets) or query.get("ruleset") or DEFAULT_RULESET).lower()
    specs = (design.spec if design else None for design in (firer, target))
    try:
        sheet = workshop_of(ruleset).odds(dict(query.lists()), *specs)
    except SpecError as error:
        raise RefusedError("bad_odds", str(error), error.field) from None
    return Reckoning(ruleset, firer, target, sheet)


def designs_on_offer(user: User, reckoning: Reckoning) -> list[Design]:
    """With those chosen, which may be earlier marks."""
    current = designs_current(user).filter(ruleset__in=admitted(reckoning.ruleset)).order_by("pk")
    designs = {*current[:MOST_ON_OFFER], reckoning.firer, reckoning.target}
    return sorted(filter(None, designs), key=lambda each: (each.name.casefold(), each.pk))


def steps_by_range(table: OddsTable, unit: str) -> Plot | None:
    reaches = [column.reach for column in table.columns if column.reach]
    curves = tuple(
        Curve(row.cover, tuple(map(Step, reaches, map(_chief, row.cells)))) for row in table.rows
    )
    caption = f"{_chief_label(table)}: its chance, by range."
    return plot(KillChart(curves, unit, caption)) if reaches else None


def lines_by_column(table: OddsTable) -> LineChart:
    series = [
        Series(row.cover, [round(100 * float(_chief(cell)), 1) for cell in row.cells])
        for row in table.rows
    ]
    labels = [column.label for column in table.columns]
    return LineChart(table.weapon, labels, series, table.across, f"{_chief_label(table)} (%)")


def _chief_label(table: OddsTable) -> str:
    cells = (cell for row in table.rows for cell in row.cells)
    return next((cell.outcomes[0].label for cell in cells if cell.outcomes), "Kill")


def _chief(cell: OddsCell) -> Fraction:
    return cell.outcomes[0].chance if cell.outcomes else Fraction(0)


def _named(user: User, query: QueryDict, name: str) -> Design | None:
    if not (text := query.get(name)):
        return None
    try:
        return designs_visible(user).get(uuid=text)
    except (Design.DoesNotExist, ValidationError):
        message = f"The {name} is not a design that you can see. Its owner may need to share it."
        raise RefusedError("no_such_design", message, name, status=404) from None
