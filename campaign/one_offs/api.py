"""The API of one-off battles. Once one has its battle, follow that under /battles/."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import access
from accounts.access import Role, signed_in
from campaign.one_offs import selectors, services
from campaign.one_offs.armies import BROUGHT, SCENARIOS_OWN, armies_on_offer
from campaign.one_offs.models import WATCHING, OneOff
from campaign.one_offs.services import Player, SidePlan
from campaign.scenarios.battlefields.selectors import ground_seen
from core.endpoints import validated, validated_query
from rules.scenarios.sides import MOST_POINTS_A_SIDE

_FORCE = f'"{SCENARIOS_OWN}", or a force\'s key from /one-offs/choices/'


class SidePlanSerializer(serializers.Serializer[Any]):
    player = serializers.ChoiceField([each.value for each in Player])
    force = serializers.CharField(
        default=SCENARIOS_OWN, help_text=f'{_FORCE}. "{BROUGHT}" leaves it to an invited player.'
    )


class NewOneOffSerializer(serializers.Serializer[Any]):
    scenario = serializers.SlugField(help_text="A scenario's key, or a battlefield's uuid.")
    title = serializers.CharField(max_length=200, required=False)
    sides = serializers.DictField(
        child=SidePlanSerializer(), default=dict, help_text="By key. The computer has the rest."
    )
    house_rules = serializers.DictField(required=False)
    points_limit = serializers.IntegerField(
        min_value=1, max_value=MOST_POINTS_A_SIDE, required=False
    )
    token = serializers.UUIDField(required=False, help_text="Makes a repeated request harmless.")


class OneOffPlaceSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(help_text="Empty for the spectators.")
    name = serializers.CharField()
    people = serializers.ListField(child=serializers.CharField())
    is_computer = serializers.BooleanField()
    is_awaited = serializers.BooleanField(help_text="It has still to bring its force.")
    link = serializers.CharField(
        source="link.get_absolute_url", allow_null=True, help_text="If you may pass it on."
    )


class OneOffListingSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField()
    title = serializers.CharField()
    points_limit = serializers.IntegerField(allow_null=True)
    battle = serializers.UUIDField(
        source="battle.uuid", allow_null=True, help_text="Null until every force is in."
    )


class OneOffDetailSerializer(OneOffListingSerializer):
    places = OneOffPlaceSerializer(many=True)


class OneOffOptionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    name = serializers.CharField()


class OneOffChoicesSerializer(serializers.Serializer[Any]):
    sides = OneOffOptionSerializer(many=True)
    forces = OneOffOptionSerializer(many=True)


class BroughtForceSerializer(serializers.Serializer[Any]):
    side = serializers.CharField()
    force = serializers.CharField(help_text=f"{_FORCE}.")


class OneOffLinkSerializer(serializers.Serializer[Any]):
    side = serializers.CharField(default=WATCHING, help_text="Leave it out for spectators.")


def _find(request: Request, uuid: UUID, *roles: Role) -> OneOff:
    return access.find(request.user, OneOff.objects.all(), *roles, uuid=uuid)[0]


def _in_full(request: Request, one_off: OneOff, code: int = status.HTTP_200_OK) -> Response:
    places: Any = selectors.Company(one_off, signed_in(request)).places
    listing = OneOffListingSerializer(one_off).data
    return Response({**listing, "places": OneOffPlaceSerializer(places, many=True).data}, code)


class OneOffs(generics.ListAPIView[OneOff]):
    """The one-off battles that you made or joined, newest first."""

    queryset = OneOff.objects.none()
    serializer_class = OneOffListingSerializer

    def get_queryset(self) -> QuerySet[OneOff]:
        rows = selectors.one_offs_of(signed_in(self.request)).select_related("battle")
        return rows.defer("setup_json", "battle__setup_json", "battle__report_json")

    @extend_schema(request=NewOneOffSerializer, responses={201: OneOffDetailSerializer})
    def post(self, request: Request) -> Response:
        """Make a battle outside any campaign, with you as its umpire."""
        user, wanted = signed_in(request), validated(NewOneOffSerializer, request)
        entry = ground_seen(user, wanted.pop("scenario"))
        wanted["sides"] = {side: SidePlan(**plan) for side, plan in wanted["sides"].items()}
        one_off = services.one_off_create(entry, umpire=user, **wanted)
        return _in_full(request, one_off, status.HTTP_201_CREATED)


class Choices(APIView):
    @extend_schema(responses=OneOffChoicesSerializer)
    def get(self, request: Request, key: str) -> Response:
        """The sides of a scenario or battlefield, and the forces that you may field there."""
        user = signed_in(request)
        setup = ground_seen(user, key).setup
        menu = armies_on_offer(user, setup.ruleset).values()
        forces = [{"key": each, "name": name} for group in menu for each, name in group]
        return Response(OneOffChoicesSerializer({"sides": setup.sides, "forces": forces}).data)


class OneOffView(APIView):
    serializer_class = OneOffDetailSerializer

    def get(self, request: Request, uuid: UUID) -> Response:
        """Who plays and who watches, with the links that you may pass on."""
        return _in_full(request, _find(request, uuid))

    def delete(self, request: Request, uuid: UUID) -> Response:
        """Call off a battle that still waits for a force."""
        services.one_off_call_off(_find(request, uuid, Role.UMPIRE))
        return Response(status=status.HTTP_204_NO_CONTENT)


class BroughtForce(APIView):
    @extend_schema(request=BroughtForceSerializer, responses=OneOffDetailSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Bring your side's force."""
        one_off, wanted = _find(request, uuid), validated(BroughtForceSerializer, request)
        return _in_full(request, services.one_off_bring(one_off, by=signed_in(request), **wanted))


class Links(APIView):
    @extend_schema(request=OneOffLinkSerializer, responses=OneOffDetailSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Make a link that seats one more player, or admits any number of spectators."""
        one_off, wanted = _find(request, uuid), validated(OneOffLinkSerializer, request)
        services.one_off_invite(one_off, by=signed_in(request), **wanted)
        return _in_full(request, one_off)

    @extend_schema(parameters=[OneOffLinkSerializer], responses={204: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Withdraw a link."""
        one_off, wanted = _find(request, uuid), validated_query(OneOffLinkSerializer, request)
        services.one_off_withdraw_link(one_off, by=signed_in(request), **wanted)
        return Response(status=status.HTTP_204_NO_CONTENT)
