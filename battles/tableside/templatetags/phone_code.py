from typing import Any

from django import template
from django.urls import reverse

from battles.models import Battle
from battles.tableside.code import code_for

register = template.Library()


@register.inclusion_tag("tableside/code.html", takes_context=True)
def phone_code(context: template.RequestContext, battle: Battle) -> dict[str, Any]:
    return {"code": code_for(context.request, reverse("tableside:play", args=[battle.uuid]))}
