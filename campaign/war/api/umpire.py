"""What only the umpire does."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django_filters.rest_framework import FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Role, signed_in
from accounts.invitations import invitation_revoke
from accounts.models import Invitation
from campaign.war.access import find_campaign, require_may_engage
from campaign.war.api import inputs, outputs
from campaign.war.api.campaigns import situation
from campaign.war.founding import FactionPlan, faction_add, ladder_lay
from campaign.war.members import campaign_invite, invitations_to
from campaign.war.models import Campaign
from campaign.war.rollback import campaign_roll_back
from campaign.war.selectors import engagements_of
from campaign.war.services import campaign_end, campaign_engage, campaign_fight, campaign_start
from core.endpoints import validated
from jobs.models import Job
from jobs.selectors import jobs_in_scope
from jobs.services import job_retry
from rules.campaign.ladder import RungPlan


def _umpired(request: Request, slug: str) -> Campaign:
    return find_campaign(request, slug, Role.UMPIRE)[0]


class FactionsView(APIView):
    @extend_schema(request=inputs.FactionPlanSerializer, responses={201: outputs.FactionSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a faction, before the war starts."""
        campaign = _umpired(request, slug)
        faction = faction_add(
            campaign, FactionPlan(**validated(inputs.FactionPlanSerializer, request))
        )
        return Response(outputs.FactionSerializer(faction).data, status=status.HTTP_201_CREATED)


class LadderView(APIView):
    @extend_schema(request=inputs.LadderPlanSerializer, responses=outputs.SituationSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Replace the ladder, before the war starts."""
        campaign = _umpired(request, slug)
        rungs = validated(inputs.LadderPlanSerializer, request)["ladder"]
        ladder_lay(campaign, [RungPlan(**rung) for rung in rungs], umpire=signed_in(request))
        return situation(request, campaign)


class StartView(APIView):
    @extend_schema(request=None, responses=outputs.SituationSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Issue stores and open the first turn."""
        campaign = _umpired(request, slug)
        campaign_start(campaign)
        return situation(request, campaign)


class FightView(APIView):
    @extend_schema(
        request=inputs.CampaignFightSerializer, responses={202: outputs.EngagementSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Have the computer fight the next battle, with the units as they now stand."""
        campaign = _umpired(request, slug)
        battle = campaign_fight(campaign, **validated(inputs.CampaignFightSerializer, request))
        engagement = engagements_of(campaign).get(battle=battle)
        return Response(outputs.EngagementSerializer(engagement).data, status.HTTP_202_ACCEPTED)


class EngageView(APIView):
    @extend_schema(request=inputs.CampaignFightSerializer, responses=outputs.EngagementSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Set the next battle up without fighting it. Its players may ask, too."""
        campaign, standing = find_campaign(request, slug)
        turn = validated(inputs.CampaignFightSerializer, request).get("turn")
        require_may_engage(campaign, standing, turn)
        engagement = engagements_of(campaign).get(battle=campaign_engage(campaign, turn))
        return Response(outputs.EngagementSerializer(engagement).data)


class RollbackView(APIView):
    @extend_schema(request=inputs.RollbackPlanSerializer, responses=outputs.SituationSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Go back to the start of a turn, under a new timeline."""
        campaign = _umpired(request, slug)
        plan = validated(inputs.RollbackPlanSerializer, request)
        to = get_object_or_404(campaign.turns.all(), uuid=plan["turn"])
        campaign_roll_back(to, reason=plan["reason"], by=signed_in(request))
        return situation(request, campaign)


class EndView(APIView):
    @extend_schema(request=None, responses=outputs.SituationSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """End the war now, which opens its battles' seeds."""
        campaign = _umpired(request, slug)
        campaign_end(campaign)
        return situation(request, campaign)


class InvitationsView(generics.ListAPIView[Invitation]):
    """The invitation links that still work."""

    serializer_class = outputs.CampaignInvitationSerializer
    queryset = Invitation.objects.none()

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations_to(_umpired(self.request, **self.kwargs))

    @extend_schema(
        request=inputs.CampaignInviteSerializer,
        responses={201: outputs.CampaignInvitationSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Make a link for one player, or for any number of spectators."""
        campaign = _umpired(request, slug)
        key = validated(inputs.CampaignInviteSerializer, request).get("faction")
        faction = get_object_or_404(campaign.factions.all(), key=key) if key else None
        invitation = campaign_invite(campaign, faction, by=signed_in(request))
        return Response(self.get_serializer(invitation).data, status=status.HTTP_201_CREATED)


class InvitationView(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Withdraw a link."""
        invitation_revoke(get_object_or_404(invitations_to(_umpired(request, slug)), uuid=uuid))
        return Response(status=status.HTTP_204_NO_CONTENT)


class JobFilter(FilterSet):
    class Meta:
        model = Job
        fields = ["state"]


class JobsView(generics.ListAPIView[Job]):
    """The campaign's background work, newest first."""

    serializer_class = outputs.CampaignJobSerializer
    queryset = Job.objects.none()
    filterset_class = JobFilter

    def get_queryset(self) -> QuerySet[Job]:
        return jobs_in_scope(_umpired(self.request, **self.kwargs).scope)


class RetryView(APIView):
    @extend_schema(request=None, responses=outputs.CampaignJobSerializer)
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Try a failed job again."""
        job = get_object_or_404(jobs_in_scope(_umpired(request, slug).scope), uuid=uuid)
        job_retry(job)
        return Response(outputs.CampaignJobSerializer(job).data)
