from django.urls import path

from leagues.standings import api

urlpatterns = [
    path("divisions/<uuid:uuid>/table/", api.Table.as_view(), name="table"),
    path(
        "divisions/<uuid:uuid>/table.<slug:extension>", api.TableFile.as_view(), name="table_file"
    ),
    path("divisions/<uuid:uuid>/cross-table/", api.CrossTable.as_view(), name="cross_table"),
    path("divisions/<uuid:uuid>/bracket/", api.Bracket.as_view(), name="bracket"),
    path("divisions/<uuid:uuid>/results/", api.Results.as_view(), name="results"),
    path(
        "divisions/<uuid:uuid>/fixtures.<slug:extension>",
        api.FixturesFile.as_view(),
        name="fixtures_file",
    ),
    path(
        "seasons/<uuid:uuid>/results.<slug:extension>",
        api.ResultsFile.as_view(),
        name="results_file",
    ),
    path("seasons/<uuid:uuid>/honours/", api.Honours.as_view(), name="honours"),
    path("leagues/<slug:slug>/ratings/", api.Ratings.as_view(), name="ratings"),
    path(
        "leagues/<slug:slug>/ratings.<slug:extension>",
        api.RatingsFile.as_view(),
        name="ratings_file",
    ),
    path("players/<uuid:uuid>/record/", api.Record.as_view(), name="player"),
    path("calendar/", api.OwnCalendar.as_view(), name="calendar"),
]
