"""The aide, for programs: the same tools and plans that the board shows."""

from uuid import UUID

import msgspec
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import access
from battles.access import find_battle
from battles.api.documents import BattleRefusalSerializer
from battles.online.selectors import kit_of, plan_of
from battles.play.situation import Situation
from core.api import error_body
from core.documents import document_response, schema_of
from rules.engine.aide import Kit, Plan, Sketch
from rules.engine.decisions import Decision


class KitInHand(Struct, frozen=True):
    decision: Decision | None
    kit: Kit


class Enquiry(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    decision: str
    sketch: Sketch


def _situation(request: Request, uuid: UUID) -> Situation:
    battle, standing = find_battle(request, uuid)
    return Situation(battle, standing, access.signed_in(request))


class BattleKit(APIView):
    @extend_schema(responses={200: schema_of(KitInHand)})
    def get(self, request: Request, uuid: UUID) -> Response:
        """Your decision, if you have one, with its tools and the offers that need no map."""
        now = _situation(request, uuid)
        return document_response(KitInHand(now.decision, kit_of(now)))


class BattlePlan(APIView):
    @extend_schema(
        request={"application/json": schema_of(Enquiry)},
        responses={200: schema_of(Plan), 409: BattleRefusalSerializer},
    )
    def post(self, request: Request, uuid: UUID) -> Response:
        """The order that a sketch comes to, with its reach, targets and odds. Nothing changes."""
        now = _situation(request, uuid)
        try:
            enquiry = msgspec.convert(request.data, Enquiry)
        except msgspec.ValidationError as error:
            raise ValidationError({"sketch": [f"{error}."]}) from None
        if now.decision is None or now.decision.key != enquiry.decision:
            message = "That decision is not yours to make now. Look at the battle as it stands."
            return Response(error_body("stale", message) | {"rule": ""}, 409)
        return document_response(plan_of(now, enquiry.sketch))
