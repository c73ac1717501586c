from django.urls import path

from leagues.standings import views

urlpatterns = [
    path("divisions/<uuid:uuid>/table/", views.table, name="table"),
    path("divisions/<uuid:uuid>/table.<slug:extension>", views.table_file, name="table_file"),
    path("divisions/<uuid:uuid>/cross-table/", views.cross_table, name="cross_table"),
    path("divisions/<uuid:uuid>/bracket/", views.bracket, name="bracket"),
    path("divisions/<uuid:uuid>/results/", views.results, name="results"),
    path(
        "divisions/<uuid:uuid>/fixtures.<slug:extension>", views.fixtures_file, name="fixtures_file"
    ),
    path("seasons/<uuid:uuid>/results.<slug:extension>", views.results_file, name="results_file"),
    path("seasons/<uuid:uuid>/honours/", views.honours, name="honours"),
    path("leagues/<slug:slug>/ratings/", views.ratings, name="ratings"),
    path("leagues/<slug:slug>/ratings.<slug:extension>", views.ratings_file, name="ratings_file"),
    path("players/<uuid:uuid>/", views.player, name="player"),
    path("calendar/", views.calendar, name="calendar"),
    path("calendar/<slug:token>/fixtures.ics", views.feed, name="feed"),
]
