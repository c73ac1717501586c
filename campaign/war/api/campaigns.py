"""Making a campaign, and reading what its members may know."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django_filters.rest_framework import FilterSet
from drf_spectacular.utils import extend_schema
from msgspec.structs import replace
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Role, signed_in, standing_of
from accounts.errands import errands_of
from campaign.forces.ready_made import ready_made_forces
from campaign.history.models import Effect
from campaign.war import selectors
from campaign.war.access import find_campaign, find_faction_to_muster
from campaign.war.announcements import rule_changes
from campaign.war.api import inputs, outputs
from campaign.war.founding import FactionPlan, campaign_create, campaign_set_rules
from campaign.war.models import Campaign, Engagement, Turn
from campaign.war.muster import force_muster, ready_made_named
from campaign.war.panels import effects_seen
from campaign.war.turns import current_turn
from core.endpoints import validated
from core.filters import ByTurn, containing
from core.pagination import KeysFirstPagination
from rules.campaign.ladder import LADDERS, RungPlan
from rules.campaign.settings import PRESETS


def situation(request: Request, campaign: Campaign, code: int = status.HTTP_200_OK) -> Response:
    standing = standing_of(request.user, campaign)
    data = {
        "campaign": campaign,
        "role": standing.role,
        "factions_seen": sorted(standing.sides),
        "turn": current_turn(campaign),
        "standings": selectors.scores_of(campaign, selectors.factions_of(campaign)),
        "ladder": selectors.rungs_of(campaign),
    }
    return Response(outputs.SituationSerializer(data).data, status=code)


class CampaignFilter(FilterSet):
    q = containing("name")

    class Meta:
        model = Campaign
        fields = ["ruleset", "kind", "status"]


class CampaignsView(generics.ListAPIView[Campaign]):
    """The campaigns that you are a member of."""

    serializer_class = outputs.CampaignSerializer
    queryset = Campaign.objects.none()
    filterset_class = CampaignFilter

    def get_queryset(self) -> QuerySet[Campaign]:
        return selectors.campaigns_of(signed_in(self.request))

    @extend_schema(
        request=inputs.CampaignPlanSerializer, responses={201: outputs.SituationSerializer}
    )
    def post(self, request: Request) -> Response:
        """Make a campaign, with you as its umpire."""
        plan = validated(inputs.CampaignPlanSerializer, request)
        preset = LADDERS[plan.pop("ladder_preset")].rungs
        plan["ladder"] = [RungPlan(**r) for r in plan["ladder"]] if "ladder" in plan else preset
        plan["factions"] = [FactionPlan(**faction) for faction in plan["factions"]]
        plan["settings"] = PRESETS[plan.pop("preset")].settings
        campaign = campaign_create(umpire=signed_in(request), **plan)
        return situation(request, campaign, status.HTTP_201_CREATED)


class CampaignView(APIView):
    @extend_schema(responses=outputs.SituationSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The turn, the standings and the ladder."""
        return situation(request, find_campaign(request, slug)[0])


class RulesView(APIView):
    serializer_class = inputs.CampaignRulesSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The rules for turns yet to open."""
        return Response(self.serializer_class(find_campaign(request, slug)[0].rules).data)

    def patch(self, request: Request, slug: str) -> Response:
        """Change some of the rules, from the next turn. For the umpire."""
        campaign, _ = find_campaign(request, slug, Role.UMPIRE)
        changes = validated(self.serializer_class, request)
        campaign_set_rules(campaign, replace(campaign.rules, **changes))
        return Response(self.serializer_class(campaign.rules).data)


class RuleChangesView(APIView):
    @extend_schema(responses=outputs.RuleChangeSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Each turn from which the rules are different, and how. The latest first."""
        changes = rule_changes(find_campaign(request, slug)[0])
        return Response([{"from_turn": turn, "changes": lines} for turn, lines in changes])


class TurnFilter(FilterSet):
    class Meta:
        model = Turn
        fields = ["number", "phase", "abandoned"]


class TurnsView(generics.ListAPIView[Turn]):
    """Every turn, newest first, with those that rollbacks abandoned."""

    serializer_class = outputs.CampaignTurnSerializer
    queryset = Turn.objects.none()
    filterset_class = TurnFilter

    def get_queryset(self) -> QuerySet[Turn]:
        return selectors.turns_of(find_campaign(self.request, **self.kwargs)[0])


class EngagementsView(generics.ListAPIView[Engagement]):
    """The campaign's battles, newest first."""

    serializer_class = outputs.EngagementSerializer
    queryset = Engagement.objects.none()
    filterset_class = ByTurn
    pagination_class = KeysFirstPagination

    def get_queryset(self) -> QuerySet[Engagement]:
        return selectors.engagements_of(find_campaign(self.request, **self.kwargs)[0])


class EffectsView(generics.ListAPIView[Effect]):
    """What a battle did to each unit that you may know of, with the rolls."""

    serializer_class = outputs.EffectSerializer
    queryset = Effect.objects.none()

    def get_queryset(self) -> QuerySet[Effect]:
        campaign, standing = find_campaign(self.request, self.kwargs["slug"])
        engagements = Engagement.objects.filter(turn__campaign=campaign)
        return effects_seen(
            get_object_or_404(engagements, battle__uuid=self.kwargs["uuid"]), standing
        )


class ReadyMadeView(APIView):
    @extend_schema(responses=outputs.ReadyMadeSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The forces that a faction can muster without building its own."""
        forces: Any = ready_made_forces(find_campaign(request, slug)[0].ruleset).values()
        return Response(outputs.ReadyMadeSerializer(forces, many=True).data)


class MusterView(APIView):
    @extend_schema(request=inputs.MusterSerializer, responses={204: None})
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Give a faction a ready-made force, in place of any chosen before."""
        faction = find_faction_to_muster(request, slug, key)
        chosen = validated(inputs.MusterSerializer, request)["force"]
        force_muster(faction, ready_made_named(faction.campaign, chosen))
        return Response(status=status.HTTP_204_NO_CONTENT)


class WaitingView(APIView):
    @extend_schema(responses=outputs.ErrandSerializer(many=True))
    def get(self, request: Request) -> Response:
        """What is waiting for you, in all your campaigns."""
        return Response(outputs.ErrandSerializer(errands_of(signed_in(request)), many=True).data)
