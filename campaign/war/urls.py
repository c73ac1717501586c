from django.urls import include, path

from campaign.war.views import campaigns, founding, house_rules, umpire

one_campaign = [
    path("", campaigns.campaign, name="campaign"),
    path("rules/", campaigns.rules, name="rules"),
    path("rules/battles/", house_rules.house_rules, name="house_rules"),
    path("ladder/", founding.ladder, name="ladder"),
    path("factions/<slug:key>/muster/", founding.muster, name="muster"),
    path("start/", founding.start, name="start"),
    path("turns/<uuid:turn>/fight/", umpire.fight, name="fight"),
    path("turns/<uuid:turn>/engage/", campaigns.engage, name="engage"),
    path("end/", umpire.end, name="end"),
    path("invitations/", campaigns.invitations, name="invitations"),
    path("invitations/new/", umpire.invite, name="invite"),
    path("invitations/<uuid:uuid>/revoke/", umpire.revoke, name="revoke"),
    path("jobs/<uuid:uuid>/retry/", umpire.retry, name="retry"),
]

urlpatterns = [
    path("campaigns/", campaigns.campaign_list, name="list"),
    path("campaigns/new/", founding.create, name="create"),
    path("campaigns/<slug:slug>/", include(one_campaign)),
    path("engagements/<uuid:uuid>/aftermath/", campaigns.aftermath, name="aftermath"),
]
