from django import template

from accounts.models import User
from campaign.one_offs.models import OneOff
from campaign.one_offs.selectors import Company, Place

register = template.Library()


@register.filter
def places_for(one_off: OneOff, user: User) -> list[Place]:
    return Company(one_off, user).places
