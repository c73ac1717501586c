from django import template

from leagues.models import Division
from rules.league.games import Stage

register = template.Library()


@register.filter
def has_bracket(division: Division) -> bool:
    return division.fixtures.filter(stage=Stage.KNOCKOUT, is_void=False).exists()
