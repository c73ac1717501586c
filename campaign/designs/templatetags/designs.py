from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from django import template

from campaign.designs.chart import plot
from campaign.designs.models import Design
from rules.engine.glossary import terms_on
from rules.engine.workshop import Problem

register = template.Library()


@register.inclusion_tag("designs/_record_card.html")
def record_card(design: Design) -> dict[str, Any]:
    """Put several in a `.record-cards` to print them two abreast."""
    card = design.workshop.record_card(design.spec)
    tables = [
        (table.headings, [(row, len(table.headings) - len(row) + 1) for row in table.rows])
        for table in card.tables
    ]
    return {"design": design, "card": card, "tables": tables}


@register.inclusion_tag("designs/_card_key.html")
def card_key(designs: Iterable[Design]) -> dict[str, Any]:
    """In print, one key stands for the terms under each card."""
    return {"terms": terms_on(design.workshop.record_card(design.spec) for design in designs)}


@register.inclusion_tag("designs/_kill_chart.html")
def kill_chart(
    design: Design, target: Design | None, beside: Iterable[Design] = ()
) -> dict[str, Any]:
    if target is None or target.ruleset != design.ruleset:
        return {}
    chart, *others = (
        design.workshop.kill_chart(each.spec, target.spec)
        for each in (design, *beside)
        if each.ruleset == target.ruleset
    )
    return {"plot": plot(chart, others), "target": target}


@register.filter
def problems(design: Design) -> tuple[Problem, ...]:
    return () if design.legal else design.workshop.appraise(design.spec).problems


@register.filter
def chance(odds: Fraction, exact: bool) -> str:
    """A long fraction may break after its stroke. Rounding never makes a chance seem certain."""
    if exact:
        return str(odds).replace("/", "/\N{ZERO WIDTH SPACE}")
    if odds in (0, 1):
        return f"{100 * odds}%"
    return "<0.1%" if odds < 0.0005 else ">99.9%" if odds > 0.9995 else f"{float(odds):.1%}"
