from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from campaign.designs.odds import odds_asked


class OddsOptionSerializer(serializers.Serializer[Any]):
    value = serializers.CharField()
    title = serializers.CharField(source="label")


class OddsFieldSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="Of a query parameter.")
    title = serializers.CharField(source="label")
    value = serializers.CharField(source="default")
    options = OddsOptionSerializer(many=True)


class OddsOutcomeSerializer(serializers.Serializer[Any]):
    outcome = serializers.CharField(source="label")
    chance = serializers.CharField(help_text='An exact fraction, such as "5/12".')


class OddsCellSerializer(serializers.Serializer[Any]):
    outcomes = OddsOutcomeSerializer(many=True)
    why_not = serializers.CharField(help_text="Why the rules forbid the attack, if they do.")


class OddsRowSerializer(serializers.Serializer[Any]):
    cover = serializers.CharField()
    cells = OddsCellSerializer(many=True)


class OddsColumnSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(source="label")
    reach = serializers.IntegerField(allow_null=True)


class OddsTableSerializer(serializers.Serializer[Any]):
    weapon = serializers.CharField()
    across = serializers.CharField()
    columns = OddsColumnSerializer(many=True)
    rows = OddsRowSerializer(many=True)
    note = serializers.CharField()


class OddsSheetSerializer(serializers.Serializer[Any]):
    firer = OddsFieldSerializer(many=True)
    target = OddsFieldSerializer(many=True)
    conditions = OddsFieldSerializer(many=True)
    tables = OddsTableSerializer(many=True)


class Odds(APIView):
    @extend_schema(
        parameters=[
            OpenApiParameter("firer", description="A design's UUID. With none, state the weapon."),
            OpenApiParameter("target", description="A design's UUID. With none, state the target."),
            OpenApiParameter("ruleset"),
        ],
        responses=OddsSheetSerializer,
    )
    def get(self, request: Request) -> Response:
        """Exact odds by range and cover. The answer lists the other parameters that apply."""
        sheet = odds_asked(signed_in(request), request.query_params).sheet
        return Response(OddsSheetSerializer(sheet).data)
