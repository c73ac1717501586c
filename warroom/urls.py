"""Every route. An app's pages are named `label:name`, and its endpoints `api:label:name`."""

from importlib.util import find_spec

from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView

from warroom.gateway.reference import Reference
from warroom.health import healthz
from warroom.home import home

APPS = [
    "accounts",
    "battles",
    "battles.online",
    "battles.tableside",
    "battles.paper",
    "battles.referee",
    "battles.replay",
    "battles.club_night",
    "battles.doctrine",
    "campaign.designs",
    "campaign.scenarios",
    "campaign.forces",
    "campaign.logistics",
    "campaign.war",
    "campaign.history",
    "campaign.one_offs",
    "campaign.forecasts",
    "campaign.atlas",
    "campaign.theatre",
    "campaign.offtable",
    "campaign.setup",
    "campaign.desk",
    "campaign.story",
    "campaign.strategy",
    "campaign.bulletins",
    "leagues",
    "leagues.games",
    "leagues.standings",
    "leagues.past_seasons",
    "notices",
    "archives",
    "warroom.operations",
]


def _routes(module: str) -> list[URLPattern | URLResolver]:
    having = (app for app in APPS if find_spec(f"{app}.{module}"))
    return [path("", include((f"{app}.{module}", app.rpartition(".")[2]))) for app in having]


api = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", Reference.as_view(url_name="api:schema"), name="docs"),
    *_routes("api_urls"),
]

urlpatterns = [
    path("", home, name="home"),
    path("healthz", healthz, name="healthz"),
    path("api/v1/", include((api, "api"))),
    *_routes("urls"),
]

handler400 = "core.api.bad_request"
handler404 = "core.api.not_found"
handler500 = "core.api.server_error"
