"""The war map and a player's orders, for programs."""

from typing import Any
from uuid import UUID

import msgspec
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from campaign.forces.models import Unit
from campaign.theatre import documents, groups, orders
from campaign.theatre.clock import faction_ready
from campaign.theatre.drafting import Options
from campaign.theatre.unplayed import battle_leave_to_computer
from campaign.theatre.viewing import find_map_war
from campaign.war.models import Engagement
from core.documents import document_response, schema_of
from core.endpoints import validated
from core.errors import RefusedError
from rules.campaign.theatre.orders import Order, OrderKind

DONE = status.HTTP_204_NO_CONTENT


def _sectors(help_text: str) -> serializers.ListField:
    child = serializers.CharField(max_length=40)
    return serializers.ListField(child=child, max_length=8, required=False, help_text=help_text)


class InTurnSerializer(serializers.Serializer[Any]):
    turn = serializers.UUIDField(
        required=False, help_text="The turn that you saw. If the war has moved on, it is a 409."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A misspelt argument would otherwise make a different order."""
        if strays := sorted(set(self.initial_data) - set(self.fields)):
            raise serializers.ValidationError({strays[0]: "There is no such field."})
        return attrs


class MapOrderSerializer(InTurnSerializer):
    kind = serializers.ChoiceField([kind.value for kind in OrderKind])
    path = _sectors("Move and Withdraw: the sectors to enter, in turn.")
    route = _sectors("Raid: its two ends.")
    target = serializers.CharField(
        required=False, allow_blank=True, max_length=40, help_text="Recon and Support: a sector."
    )
    munition = serializers.CharField(required=False, allow_blank=True, max_length=40)
    shoot_and_scoot = serializers.BooleanField(required=False)
    march_to_guns = serializers.BooleanField(required=False)
    mines = serializers.IntegerField(required=False)
    fortifications = serializers.IntegerField(required=False)


class OrderReceiptSerializer(serializers.Serializer[Any]):
    status = serializers.CharField(help_text='"in force", or "requested" if it was late.')


class ReadinessSerializer(InTurnSerializer):
    ready = serializers.BooleanField(default=True)


class MapGroupSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=80)
    sector = serializers.CharField(read_only=True)


class GroupSplitSerializer(InTurnSerializer):
    units = serializers.ListField(child=serializers.UUIDField(), max_length=500)
    name = serializers.CharField(max_length=80)
    request_key = serializers.CharField(
        default="", max_length=64, help_text="With the same key, a repeat gives the same group."
    )


class GroupMergeSerializer(InTurnSerializer):
    into = serializers.CharField(max_length=100, help_text="A group's key.")


class UnitTransferSerializer(InTurnSerializer):
    units = serializers.ListField(child=serializers.UUIDField(), max_length=500)


class MapView(APIView):
    @extend_schema(
        parameters=[
            OpenApiParameter("turn", int, description="A past turn's number."),
            OpenApiParameter("line", int, description="The timeline of a rolled-back turn."),
            OpenApiParameter("as", str, description="A faction whose secrets you may know."),
            OpenApiParameter("cursor", str, description="From the last answer."),
        ],
        responses={200: schema_of(documents.KnownMap), 204: None},
    )
    def get(self, request: Request, slug: str) -> Response:
        """The war as you know it. With a cursor, 204 until there is something new."""
        viewing = find_map_war(request, slug)
        if request.GET.get("cursor") == viewing.cursor:
            return Response(status=DONE)
        return document_response(documents.known_map(viewing))


class GroupView(APIView):
    @extend_schema(responses={200: schema_of(documents.GroupOptions)})
    def get(self, request: Request, slug: str, key: str) -> Response:
        """One of your groups, and every order that it can be given, with its cost."""
        viewing = find_map_war(request, slug)
        group = viewing.war.board.groups.get(key)
        if group is None or group.faction != viewing.commands:
            raise Http404
        return document_response(documents.group_options(Options(viewing.war, key)))

    @extend_schema(request=MapGroupSerializer, responses=MapGroupSerializer)
    def patch(self, request: Request, slug: str, key: str) -> Response:
        """Rename it."""
        viewing = find_map_war(request, slug)
        group = viewing.own_group(key)
        groups.group_rename(viewing.now, group, validated(MapGroupSerializer, request)["name"])
        return Response(MapGroupSerializer(group).data)


class _Command:
    """A request about one of the sender's own groups."""

    def __init__(self, request: Request, slug: str, key: str, form: type[InTurnSerializer]) -> None:
        self.viewing = find_map_war(request, slug)
        self.group, self.faction = self.viewing.own_group(key), self.viewing.faction_commanded()
        self.data = validated(form, request)
        self.turn = self.viewing.turn_seen(self.data.pop("turn", None))

    @property
    def order(self) -> Order:
        return msgspec.convert(self.data, Order)

    def units(self) -> list[Unit]:
        own = Unit.objects.filter(force__faction=self.faction, uuid__in=self.data["units"])
        if len(found := list(own)) < len(set(self.data["units"])):
            raise RefusedError("no_such_unit", f"{self.faction} has no such unit.", "units")
        return found


class OrderView(APIView):
    @extend_schema(request=MapOrderSerializer, responses=OrderReceiptSerializer)
    def put(self, request: Request, slug: str, key: str) -> Response:
        """Give it this turn's order. After the deadline it is kept as a request."""
        it = _Command(request, slug, key, MapOrderSerializer)
        given = orders.order_give(it.turn, it.faction, key, it.order, by=it.viewing.user)
        return Response(OrderReceiptSerializer(given).data)

    @extend_schema(parameters=[OpenApiParameter("turn", UUID)], responses={DONE: None})
    def delete(self, request: Request, slug: str, key: str) -> Response:
        """Leave it to its standing order or, after the deadline, withdraw a request."""
        it = _Command(request, slug, key, InTurnSerializer)
        turn = it.viewing.turn_seen(request.GET.get("turn") or it.turn.uuid)
        orders.order_cancel(turn, it.faction, key)
        return Response(status=DONE)


class CostView(APIView):
    @extend_schema(request=MapOrderSerializer, responses={200: schema_of(documents.OrderCost)})
    def post(self, request: Request, slug: str, key: str) -> Response:
        """What an order would cost, without giving it."""
        it = _Command(request, slug, key, MapOrderSerializer)
        cost = orders.order_cost(it.viewing.now, it.faction, key, it.order)
        return document_response(documents.order_cost(cost))


class StandingOrderView(APIView):
    @extend_schema(request=MapOrderSerializer, responses={DONE: None})
    def put(self, request: Request, slug: str, key: str) -> Response:
        """Say what it does in a turn without an order."""
        it = _Command(request, slug, key, MapOrderSerializer)
        orders.standing_order_set(it.turn, it.faction, key, it.order)
        return Response(status=DONE)


class SplitView(APIView):
    @extend_schema(request=GroupSplitSerializer, responses={201: MapGroupSerializer})
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Form a new group from some of its units."""
        it = _Command(request, slug, key, GroupSplitSerializer)
        name, request_key = it.data["name"], it.data["request_key"]
        made = groups.group_split(it.turn, it.units(), name, request_key=request_key)
        return Response(MapGroupSerializer(made).data, status=status.HTTP_201_CREATED)


class MergeView(APIView):
    @extend_schema(request=GroupMergeSerializer, responses={DONE: None})
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Merge it into another of your groups in its sector."""
        it = _Command(request, slug, key, GroupMergeSerializer)
        groups.groups_merge(it.turn, it.group, it.viewing.own_group(it.data["into"]))
        return Response(status=DONE)


class TransferView(APIView):
    @extend_schema(request=UnitTransferSerializer, responses={DONE: None})
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Bring units into it from your other groups in its sector."""
        it = _Command(request, slug, key, UnitTransferSerializer)
        groups.units_transfer(it.turn, it.units(), it.group)
        return Response(status=DONE)


class ReadyView(APIView):
    @extend_schema(request=ReadinessSerializer, responses={DONE: None})
    def put(self, request: Request, slug: str) -> Response:
        """Say that you have finished giving orders, or take it back."""
        viewing = find_map_war(request, slug)
        faction, data = viewing.faction_commanded(), validated(ReadinessSerializer, request)
        turn = viewing.turn_seen(data.get("turn"))
        faction_ready(turn, faction, by=viewing.user, ready=data["ready"])
        return Response(status=DONE)


class LeaveView(APIView):
    @extend_schema(request=None, responses={DONE: None})
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Leave your part in a battle to the computer. It goes by the map's `engagement`."""
        viewing = find_map_war(request, slug)
        theirs = Engagement.objects.filter(turn__campaign=viewing.campaign)
        battle_leave_to_computer(get_object_or_404(theirs, uuid=uuid), viewing.faction_commanded())
        return Response(status=DONE)
