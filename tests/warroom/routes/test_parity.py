"""Whatever a page can change, the API can."""

from accounts import site_api, site_views
from tests.warroom.routes.reach import services_behind
from tests.warroom.routes.routes import routes

# The services that only pages call: those of a browser's session, or of a link in a letter...
PAGES_ONLY = {
    "accounts.services.user_create",
    "accounts.passwords.password_reset",
    "battles.tableside.services.password_try_count",
    "notices.postbox.address_confirm",
}
# ...and short cuts, each with the endpoints that do the same.
SHORT_CUTS = {
    "campaign.atlas.services.map_clear": "setup:atlas",
    "campaign.atlas.services.route_lay": "setup:atlas",
    "campaign.atlas.services.route_remove": "setup:atlas",
    "campaign.atlas.services.sector_add": "setup:atlas",
    "campaign.atlas.services.sector_change": "setup:atlas",
    "campaign.atlas.services.sector_remove": "setup:atlas",
    "campaign.designs.services.design_share": "designs:detail",
    "campaign.logistics.purchases.purchase_make": "logistics:buy",
    "campaign.setup.services.forces_approve": "forces:approve",
    "campaign.setup.services.players_invite": "war:invitations",
    "campaign.theatre.orders.order_repeat": "theatre:standing_order theatre:order",
    "leagues.entries.entry_add": "leagues:entries",
    "leagues.seasons.league_found": "leagues:list leagues:seasons leagues:divisions",
}


def test_every_service_that_a_page_calls_has_an_endpoint():
    endpoints = {route.name: route.view for route in routes() if route.is_api}
    pages = [route.view for route in routes() if not route.is_api]

    without = services_behind(pages) - services_behind(endpoints.values())

    assert without == PAGES_ONLY | SHORT_CUTS.keys()
    assert {f"api:{name}" for name in " ".join(SHORT_CUTS.values()).split()} <= endpoints.keys()


def test_a_view_is_credited_with_the_services_that_it_calls_and_no_others():
    for view in (site_views.door, site_api.SignUp.as_view()):
        assert services_behind([view]) == {"accounts.services.door_set"}
