from django.urls import include, path

from campaign.story import views

one_campaign = [
    path("news/", views.news, name="news"),
    path("gazette/", views.edition, name="gazette"),
    path("factions/<slug:key>/report/", views.edition, name="report"),
    path("charts/", views.charts, name="charts"),
    path("replay/", views.replay, name="replay"),
    path("dispatches/", views.dispatches, name="dispatches"),
]

urlpatterns = [path("campaigns/<slug:slug>/", include(one_campaign))]
