"""Links that know whether they lead to the page being shown."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.template import Context, RequestContext
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme

register = template.Library()

# Each section's label, its first page, and the URL namespaces that belong to it.
SECTIONS = [
    ("Home", "home", {""}),
    ("Campaigns", "war:list", {"war", "logistics", "history", "archives"}),
    ("Leagues", "leagues:list", {"leagues", "games", "standings", "past_seasons"}),
    ("Battles", "one_offs:list", {"one_offs", "battles", "replay", "forecasts"}),
    ("Forces", "forces:list", {"forces"}),
    ("Designs", "designs:library", {"designs"}),
    ("Scenarios", "scenarios:list", {"scenarios"}),
]
# The pages of the site's operator, which share a namespace with those of one's own account.
SITE_PAGES = {"accounts:people", "accounts:person"}


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    is_current: bool


@register.simple_tag(takes_context=True)
def main_navigation(context: RequestContext) -> list[Link]:
    """The address comes before the namespace: a campaign's roster is a page of that campaign.

    The address of a battle or a unit does not say whose it is, but the page's context does.
    """
    match, crumbs = context.request.resolver_match, context.get("crumbs")
    path = crumbs[0].url if crumbs else context.request.path
    if context.get("campaign"):
        path = reverse("war:list")
    urls = {label: reverse(name) for label, name, _ in SECTIONS}
    by_address = (label for label, url in urls.items() if url != "/" and path.startswith(url))
    by_namespace = (label for label, _, own in SECTIONS if match and match.namespace in own)
    current = next(by_address, None) or next(by_namespace, None)
    return [Link(label, url, label == current) for label, url in urls.items()]


@register.simple_tag(takes_context=True)
def corner(context: RequestContext) -> str:
    """Which link in the masthead's corner is current: "inbox", "site", "account" or none."""
    match = context.request.resolver_match
    if not match:
        return ""
    if match.view_name == "notices:inbox":
        return "inbox"
    if match.view_name in SITE_PAGES or match.namespace == "operations":
        return "site"
    return "account" if match.namespace in {"accounts", "notices"} else ""


@register.simple_tag(takes_context=True)
def came_from(context: Context) -> str:
    """The page of this site whose link or form led here. Some error pages have no request."""
    request = context.get("request")
    if not request:
        return ""
    back: str = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(back, allowed_hosts={request.headers.get("Host", "")})
    return back if is_ours else ""


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, label: str, name: str, *args: Any, **kwargs: Any) -> str:
    """A link for the `tabs` block: `{% tab "Roster" "war:roster" campaign.slug %}`.

    A page with no tab of its own sets `under` to the label of the tab that it belongs to.
    """
    url = reverse(name, args=args, kwargs=kwargs)
    if url == context.request.path or label == context.get("under"):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
