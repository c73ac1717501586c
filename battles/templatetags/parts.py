"""Most of a page is the same after a command as before, so its small parts are remembered."""

from collections.abc import Hashable
from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag
def part(name: str, **values: Hashable) -> SafeString:
    """Like `include … only`. The values are the whole key, so no reader gets another's part."""
    return _rendered(name, tuple(values.items()))


@lru_cache(maxsize=4096)
def _rendered(name: str, values: tuple[tuple[str, Hashable], ...]) -> SafeString:
    return render_to_string(name, dict(values))
