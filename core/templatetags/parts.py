"""Most of a board or a map is the same each time that it is shown, so its parts are remembered."""

from collections.abc import Hashable
from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag
def part(name: str, **values: Hashable) -> SafeString:
    """Like `include … only`. The values are the whole key, so no reader gets another's part.

    Pass no model's row: it stays equal to itself when it changes.
    """
    return _rendered(name, tuple(values.items()))


@lru_cache(maxsize=4096)
def _rendered(name: str, values: tuple[tuple[str, Hashable], ...]) -> SafeString:
    return render_to_string(name, dict(values))
