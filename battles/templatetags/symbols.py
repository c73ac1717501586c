"""Military unit symbols, for any page."""

from django import template
from django.utils.html import format_html
from django.utils.text import capfirst

from battles.drawing.symbols import symbol_paths
from rules.engine.picture import Symbol

register = template.Library()


@register.simple_tag
def unit_symbol(symbol: str, side: int | None = None) -> str:
    """`{% unit_symbol "armour" %}` in the text's colour, or in the shape and colour of `side=2`."""
    return format_html(
        '<svg class="unit-symbol{}" viewBox="-15 -14 30 28" role="img" aria-label="{name}">'
        "<title>{name}</title>{}</svg>",
        f" side-{side}" if side else "",
        symbol_paths(Symbol(symbol), side or 1),
        name=capfirst(symbol),
    )


@register.simple_tag
def map_symbol(symbol: str, side: int) -> str:
    """The same drawing, for use inside another SVG."""
    return symbol_paths(Symbol(symbol), side)
