"""What `referee/controls.html` asks for itself, so that any page of a battle can include it."""

from django import template

from accounts.access import Standing
from battles.access import takes_part
from battles.models import Battle
from battles.referee import undo
from battles.referee.controls import Waiting, waiting_on
from battles.selectors import computer_seats

register = template.Library()


@register.simple_tag
def requests_waiting(battle: Battle, standing: Standing) -> list[Waiting]:
    return waiting_on(battle, standing) if battle.is_live and takes_part(standing) else []


@register.simple_tag
def own_last_move(battle: Battle, standing: Standing) -> undo.Move | None:
    return next(iter(undo.own_moves(battle, standing, 1)), None) if standing.commands else None


@register.simple_tag
def sides_lent(battle: Battle, standing: Standing) -> list[str]:
    """The reader's sides that the computer is playing for now."""
    return sorted(standing.commands & computer_seats(battle)) if standing.commands else []
