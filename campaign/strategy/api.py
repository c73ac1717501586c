from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Role
from campaign.strategy.services import play_out_stop, war_play_out
from campaign.war.access import find_campaign


class PlayOutView(APIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, slug: str) -> Response:
        """As umpire, have a map war with no players left in it run to its end."""
        war_play_out(find_campaign(request, slug, Role.UMPIRE)[0])
        return Response(status=status.HTTP_202_ACCEPTED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Have it wait for the umpire again, once the present turn is over."""
        play_out_stop(find_campaign(request, slug, Role.UMPIRE)[0])
        return Response(status=status.HTTP_204_NO_CONTENT)
