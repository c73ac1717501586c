"""Links that know whether they lead to the page being shown."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.template import RequestContext
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html

register = template.Library()

# Each section's label, its first page, and the URL namespaces that belong to it.
SECTIONS = [
    ("Home", "home", {""}),
    ("Campaigns", "war:list", {"war", "logistics", "history"}),
    ("Leagues", "leagues:list", {"leagues", "games", "standings", "past_seasons"}),
    ("Battles", "one_offs:list", {"one_offs"}),
    ("Forces", "forces:list", {"forces"}),
    ("Designs", "designs:library", {"designs"}),
    ("Scenarios", "scenarios:list", {"scenarios"}),
]


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    is_current: bool


@register.simple_tag(takes_context=True)
def main_navigation(context: RequestContext) -> list[Link]:
    match = context.request.resolver_match
    namespace = match.namespace if match else None
    if context.request.path.startswith(reverse("war:list")):
        namespace = "war"  # A campaign's roster and forces are pages of that campaign.
    elif context.request.path.startswith("/battles/"):
        namespace = "one_offs"
    links = []
    for label, name, namespaces in SECTIONS:
        try:
            links.append(Link(label, reverse(name), namespace in namespaces))
        except NoReverseMatch:
            continue
    return links


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, label: str, name: str, *args: Any, **kwargs: Any) -> str:
    """A link for the `tabs` block: `{% tab "Roster" "war:roster" campaign.slug %}`."""
    url = reverse(name, args=args, kwargs=kwargs)
    if url == context.request.path:
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
