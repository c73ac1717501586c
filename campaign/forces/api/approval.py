"""Sending forces in, and the umpire's rulings and limits."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Role, signed_in
from campaign.forces import approval
from campaign.forces.access import find_force, find_submission
from campaign.forces.api import inputs, outputs
from campaign.forces.api.forces import surveyed
from campaign.forces.selectors import restrictions_of
from campaign.war.access import find_campaign
from core.endpoints import validated
from rules.engine.workshop import Limits


class SubmitView(APIView):
    @extend_schema(request=None, responses=outputs.SurveySerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Send a force to the umpire."""
        force, _ = find_force(request, uuid)
        approval.force_submit(force)
        return surveyed(force)


class WithdrawView(APIView):
    @extend_schema(request=None, responses=outputs.SurveySerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Take back a force that has not yet gone to war, to change it."""
        force, _ = find_force(request, uuid)
        approval.force_withdraw(force, by=signed_in(request))
        return surveyed(force)


class SubmissionsView(APIView):
    @extend_schema(responses=outputs.SubmissionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """For the umpire: the forces that are waiting, with their totals and checks."""
        waiting = approval.submissions_to(*find_campaign(request, slug, Role.UMPIRE))
        return Response(outputs.SubmissionSerializer(waiting, many=True).data)


class ApproveView(APIView):
    @extend_schema(request=inputs.ForceApprovalSerializer, responses={204: None})
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Approve a waiting force."""
        force = find_submission(request, slug, uuid)
        approval.force_approve(force, **validated(inputs.ForceApprovalSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ReturnView(APIView):
    @extend_schema(request=inputs.ForceReturnSerializer, responses={204: None})
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Return a waiting force, with a note."""
        force = find_submission(request, slug, uuid)
        approval.force_return(force, **validated(inputs.ForceReturnSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class LimitsView(APIView):
    serializer_class = inputs.LimitsSerializer

    def get(self, request: Request, slug: str) -> Response:
        """What a campaign's forces are held to."""
        campaign, _ = find_campaign(request, slug)
        workshop, now = campaign.workshop, restrictions_of(campaign)
        defaults = {switch.key: switch.default for switch in workshop.design_options()}
        limits = {
            "points_limit": campaign.points_limit,
            "options": defaults | now.limits.options,
            "banned": now.limits.banned,
            "banned_munitions": now.banned_munitions,
            "technologies": {switch.key: switch.label for switch in workshop.technologies()},
            "munitions": approval.munitions_in(workshop),
        }
        return Response(inputs.LimitsSerializer(limits).data)

    def put(self, request: Request, slug: str) -> Response:
        """For the umpire: replace the limits. Forces that are already approved stand."""
        campaign, _ = find_campaign(request, slug, Role.UMPIRE)
        wanted = validated(inputs.LimitsSerializer, request)
        limits = Limits(wanted.pop("options"), tuple(wanted.pop("banned")))
        approval.campaign_set_limits(campaign, limits=limits, by=signed_in(request), **wanted)
        return self.get(request, slug)
