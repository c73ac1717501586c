"""Turning a side's key into what a page shows of it."""

from django import template

from battles.models import Battle

register = template.Library()


@register.filter
def side_class(key: str | None, battle: Battle) -> str:
    return f"side-{battle.side_colours[key]}" if key in battle.side_colours else ""


@register.filter
def side_name(key: str | None, battle: Battle) -> str:
    return battle.side_names.get(key or "", "")


@register.filter
def turn_name(number: int) -> str:
    return f"Turn {number}" if number else "Deployment"
