"""Off-table events. Their dice are among a faction's rolls, and their words in its news."""

from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Role, signed_in
from accounts.models import User
from campaign.designs.models import Design
from campaign.offtable import selectors
from campaign.offtable import serializers as shapes
from campaign.offtable.access import find_reinforcement
from campaign.offtable.catalogue import designs_on_offer, ready_units
from campaign.offtable.events import event_table_of, event_table_set
from campaign.offtable.models import FireMission, Reinforcement, Weather
from campaign.offtable.reinforcements import reinforcement_cancel, reinforcement_schedule
from campaign.war.access import find_campaign_with_map, find_faction
from campaign.war.models import Campaign, Faction
from campaign.war.turns import current_turn
from core.endpoints import validated
from core.errors import RefusedError
from core.filters import ByTurn
from rules.campaign.offtable.events import Entry


class WeatherView(generics.ListAPIView[Weather]):
    """Each region's weather in each turn, newest first."""

    serializer_class = shapes.WeatherSerializer
    queryset = Weather.objects.none()
    filterset_class = ByTurn

    def get_queryset(self) -> QuerySet[Weather]:
        return selectors.weather_of(find_campaign_with_map(self.request, **self.kwargs)[0])


class FireMissionsView(generics.ListAPIView[FireMission]):
    """The missions that a faction has fired or suffered between battles, newest first."""

    serializer_class = shapes.FireMissionSerializer
    queryset = FireMission.objects.none()
    filterset_class = ByTurn
    faction: Faction | None = None

    def get_queryset(self) -> QuerySet[FireMission]:
        self.faction, _ = find_faction(self.request, **self.kwargs)
        return selectors.missions_known_to(self.faction)

    def get_serializer_context(self) -> dict[str, Any]:
        return {**super().get_serializer_context(), "faction": self.faction}


class EventTableView(APIView):
    @extend_schema(responses=shapes.EventTableSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The table of random events."""
        campaign, _ = find_campaign_with_map(request, slug)
        return Response({"entries": msgspec.to_builtins(event_table_of(campaign))})

    @extend_schema(request=shapes.EventTableSerializer, responses=shapes.EventTableSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Replace it, from the next roll. For the umpire."""
        campaign, _ = find_campaign_with_map(request, slug, Role.UMPIRE)
        rows = validated(shapes.EventTableSerializer, request)["entries"]
        event_table_set(campaign, msgspec.convert(rows, list[Entry]))
        return self.get(request, slug)


class ReinforcementsView(generics.ListAPIView[Reinforcement]):
    """The reinforcements from home that the caller may know of."""

    serializer_class = shapes.ReinforcementSerializer
    queryset = Reinforcement.objects.none()

    def get_queryset(self) -> QuerySet[Reinforcement]:
        campaign, standing = find_campaign_with_map(self.request, **self.kwargs)
        user = signed_in(self.request)
        return selectors.reinforcements_seen(current_turn(campaign), standing, user)

    @extend_schema(
        request=shapes.NewReinforcementSerializer, responses={201: shapes.ReinforcementSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Schedule a unit. For the umpire."""
        campaign, _ = find_campaign_with_map(request, slug, Role.UMPIRE)
        user, terms = signed_in(request), validated(shapes.NewReinforcementSerializer, request)
        faction = campaign.factions.filter(key=terms.pop("faction")).first()
        if faction is None:
            raise RefusedError("no_such_faction", f"{campaign} has no such faction.", "faction")
        designs = _designs(campaign, user, terms.pop("elements", []), terms.pop("ready_made", ""))
        made = reinforcement_schedule(faction, designs, by=user, **terms)
        seen = find_reinforcement(request, slug, made.uuid)
        return Response(shapes.ReinforcementSerializer(seen).data, status.HTTP_201_CREATED)


class ReinforcementView(APIView):
    @extend_schema(responses=shapes.ReinforcementSerializer)
    def get(self, request: Request, slug: str, uuid: UUID) -> Response:
        """One scheduled reinforcement."""
        return Response(
            shapes.ReinforcementSerializer(find_reinforcement(request, slug, uuid)).data
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Cancel one that has not landed. For the umpire."""
        reinforcement = find_reinforcement(request, slug, uuid, Role.UMPIRE)
        reinforcement_cancel(reinforcement, by=signed_in(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ReadyUnitsView(APIView):
    @extend_schema(responses=shapes.ReadyUnitSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The ready-made units that can be scheduled."""
        units = ready_units(find_campaign_with_map(request, slug)[0].ruleset).values()
        return Response([unit._asdict() for unit in units])


def _designs(campaign: Campaign, user: User, rows: list[Any], ready_made: str) -> list[Design]:
    if ready_made:
        unit = ready_units(campaign.ruleset).get(ready_made)
        if unit is None or rows:
            message = "Give the key of a ready-made unit, or elements, and not both."
            raise RefusedError("bad_ready_made", message, "ready_made")
        return unit.designs(campaign.ruleset)
    offered = designs_on_offer(campaign, user).filter(uuid__in=[row["design"] for row in rows])
    found = {design.uuid: design for design in offered}
    for row in rows:
        if row["design"] not in found:
            message = f"No design that can be built for this war is {row['design']}."
            raise RefusedError("no_such_design", message, "elements")
    return [found[row["design"]] for row in rows for _ in range(row["quantity"])]
