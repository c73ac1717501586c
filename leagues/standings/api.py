"""What a league publishes. A public league's needs no token."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.downloads import EXTENSION, SPREADSHEET
from core.endpoints import FileEndpoint
from core.pagination import Pagination
from leagues.access import find_division, find_league, find_player, find_season
from leagues.games.honours import most_decorated
from leagues.selectors import Sheet
from leagues.standings import downloads, feeds, grids
from leagues.standings import serializers as shapes
from leagues.standings.careers import career_of
from leagues.standings.models import CalendarFeed
from leagues.standings.programme import Listing, programme
from leagues.standings.ratings import ratings_of
from leagues.standings.sheets import as_asked
from leagues.standings.tables import standings

AFTER = OpenApiParameter("after", int, description="As it stood after the round of this number.")


def file_schema(name: str, *parameters: OpenApiParameter) -> Callable[[Any], Any]:
    return extend_schema(
        operation_id=name,
        parameters=[EXTENSION, *parameters],
        responses=SPREADSHEET,
    )


class Published(APIView):
    permission_classes = [AllowAny]


class Paged(Published):
    pagination_class = Pagination

    def page(
        self, rows: Any, shape: type[shapes.Shape], told: Callable[[Any], Any] = lambda row: row
    ) -> Response:
        pages = self.pagination_class()
        shown = [told(row) for row in pages.paginate_queryset(rows, self.request, self) or ()]
        return pages.get_paginated_response(shape(shown, many=True).data)


class File(FileEndpoint):
    permission_classes = [AllowAny]


class Table(Published):
    @extend_schema(parameters=[AFTER], responses=shapes.LeagueTableSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """A division's table or ladder, with the reason for each tied place."""
        sheet = as_asked(request, Sheet(find_division(request, uuid)[0]))
        return Response(shapes.LeagueTableSerializer(standings(sheet)).data)


class CrossTable(Published):
    @extend_schema(responses=shapes.CrossTableSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """How each player of a division has fared against each other."""
        cross = grids.cross_table(Sheet(find_division(request, uuid)[0]))
        return Response(shapes.CrossTableSerializer(cross).data)


class Bracket(Published):
    @extend_schema(responses=shapes.BracketSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """A division's knockout or play-off. It has no rounds until the first is published."""
        sheet = Sheet(find_division(request, uuid)[0])
        bracket = {"rounds": grids.heats(sheet), "champion": grids.champion(sheet)}
        return Response(shapes.BracketSerializer(bracket).data)


class Results(Paged):
    @extend_schema(responses=shapes.ListedFixtureSerializer(many=True))
    def get(self, request: Request, uuid: UUID) -> Response:
        """A division's fixtures, with the results that are confirmed."""
        fixtures = programme(find_division(request, uuid)[0])
        return self.page(fixtures, shapes.ListedFixtureSerializer, Listing)


class Ratings(Paged):
    @extend_schema(responses=shapes.PlayerRatingSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """A league's ratings over all its seasons, the best first."""
        return self.page(ratings_of(find_league(request, slug)[0]), shapes.PlayerRatingSerializer)


class Record(Published):
    @extend_schema(responses=shapes.PlayerRecordSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """A player's seasons, games, rating and head-to-head records."""
        player = find_player(request, uuid)[0]
        return Response(shapes.PlayerRecordSerializer(career_of(player)).data)


class Honours(Paged):
    @extend_schema(responses=shapes.DecoratedUnitSerializer(many=True))
    def get(self, request: Request, uuid: UUID) -> Response:
        """A season's most decorated units."""
        units = most_decorated(find_season(request, uuid)[0])
        return self.page(units, shapes.DecoratedUnitSerializer)


class TableFile(File):
    @file_schema("divisions_table_export", AFTER)
    def get(self, request: Request, uuid: UUID, extension: str) -> HttpResponse:
        """A division's table, as a spreadsheet."""
        sheet = as_asked(request, Sheet(find_division(request, uuid)[0]))
        return downloads.table_file(sheet, extension)


class FixturesFile(File):
    @file_schema("divisions_fixtures_export")
    def get(self, request: Request, uuid: UUID, extension: str) -> HttpResponse:
        """A division's fixtures, played or not, as a spreadsheet."""
        return downloads.fixtures_file(find_division(request, uuid)[0], extension)


class ResultsFile(File):
    @file_schema("seasons_results_export")
    def get(self, request: Request, uuid: UUID, extension: str) -> HttpResponse:
        """A season's results, as a spreadsheet that imports again."""
        return downloads.results_file(find_season(request, uuid)[0], extension)


class RatingsFile(File):
    @file_schema("leagues_ratings_export")
    def get(self, request: Request, slug: str, extension: str) -> HttpResponse:
        """A league's ratings, as a spreadsheet."""
        return downloads.ratings_file(find_league(request, slug)[0], extension)


class OwnCalendar(APIView):
    serializer_class = shapes.CalendarFeedSerializer

    def get(self, request: Request) -> Response:
        """The address of the iCalendar feed of your fixtures, if you have one."""
        return self._address(CalendarFeed.objects.filter(user=signed_in(request)).first())

    @extend_schema(request=None)
    def post(self, request: Request) -> Response:
        """Make a new address for your feed. The old one stops working."""
        return self._address(feeds.feed_reset(signed_in(request)))

    def delete(self, request: Request) -> Response:
        """Switch your feed off."""
        feeds.feed_close(signed_in(request))
        return Response(status=status.HTTP_204_NO_CONTENT)

    def _address(self, feed: CalendarFeed | None) -> Response:
        return Response({"url": feed and self.request.build_absolute_uri(feed.get_absolute_url())})
