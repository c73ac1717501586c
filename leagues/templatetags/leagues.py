from django import template

from leagues import words
from leagues.models import Fixture

register = template.Library()

register.filter("status", words.status)


@register.filter
def verdict(fixture: Fixture) -> str:
    return words.verdict(fixture, fixture.result) if fixture.result else ""
