"""Fixtures' battles, escalation forces, and campaigns that count toward a league."""

from enum import StrEnum
from typing import Annotated
from uuid import UUID

from django.http import Http404
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from battles.referee.ways import WAYS
from campaign.war.access import find_campaign
from core.documents import decoded, no_content, shaped_response, takes
from core.errors import RefusedError
from leagues.access import Visit, find_division, find_fixture
from leagues.games import bouts, escalation, pacts
from leagues.games.finding import find_escalating, find_pact
from leagues.games.models import BoutState, Deed, Pact
from leagues.games.muster import Muster, muster_of
from leagues.games.recruits import recruits_on_offer
from leagues.models import Entry
from rules.engine.setup import Document


class BoutIn(Document, frozen=True):
    way: str


class CallOffIn(Document, frozen=True):
    reason: str


class BoutOut(Struct):
    battle: UUID
    state: BoutState
    why_set_aside: str


class OpeningOut(Struct):
    ways: list[str]
    obstacle: str
    battles: list[BoutOut]


class EnlistIn(Document, frozen=True):
    unit: str
    token: UUID | None = None


class RecruitOut(Struct):
    key: str
    name: str
    heading: str
    points: int


class UnitDeed(StrEnum):
    REPLACE = "replace"
    REPAIR = "repair"
    DISBAND = "disband"


class ForceChangeIn(Document, frozen=True):
    deed: UnitDeed
    unit: int
    element: int = 0


class PactIn(Document, frozen=True):
    division: UUID
    first_turn: Annotated[int, Meta(ge=1, le=pacts.LAST_TURN)] = 1
    counts_computer: bool = False
    counts_all: bool = False


class PactOut(Struct):
    uuid: UUID
    campaign: str
    division: UUID
    where: str
    first_turn: int
    counts_computer: bool
    counts_all: bool
    umpire_agrees: bool
    secretary_agrees: bool


def _opening(request: Request, uuid: UUID) -> Response:
    opening = bouts.Opening(*find_fixture(request, uuid))
    battles = [
        {"battle": each.battle.uuid, "state": each.state, "why_set_aside": each.why_set_aside}
        for each in opening.bouts
    ]
    ways = [] if opening.bout else [way.key for way in opening.ways]
    return shaped_response(
        {"ways": ways, "obstacle": opening.obstacle, "battles": battles}, OpeningOut
    )


def _muster(entry: Entry, visit: Visit) -> Response:
    if (muster := muster_of(entry, visit)) is None:
        raise Http404
    return shaped_response(muster, Muster)


def _pact(pact: Pact) -> PactOut:
    return PactOut(
        pact.uuid,
        pact.campaign.name,
        pact.division.uuid,
        pact.where,
        pact.first_turn,
        pact.counts_computer,
        pact.counts_all,
        umpire_agrees=pact.umpire_id is not None,
        secretary_agrees=pact.secretary_id is not None,
    )


class BoutView(APIView):
    @takes(None, OpeningOut)
    def get(self, request: Request, uuid: UUID) -> Response:
        """A fixture's battles, and the ways in which you may open one."""
        return _opening(request, uuid)

    @takes(BoutIn, OpeningOut)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Open its battle in one of its `ways`. From a player, "computer" is only a proposal."""
        (fixture, _), said = find_fixture(request, uuid), decoded(BoutIn, request)
        if said.way not in WAYS:
            raise RefusedError("no_such_way", f"Choose from: {', '.join(WAYS)}.", "way")
        bouts.bout_open(fixture, by=signed_in(request), way=WAYS[said.way])
        return _opening(request, uuid)


class CallOffView(APIView):
    @takes(CallOffIn, OpeningOut)
    def post(self, request: Request, uuid: UUID) -> Response:
        """As a secretary, abandon the open battle, so that the fixture can be played afresh."""
        fixture, _ = find_fixture(request, uuid)
        bouts.bout_call_off(
            fixture, by=signed_in(request), reason=decoded(CallOffIn, request).reason
        )
        return _opening(request, uuid)


class MusterView(APIView):
    @takes(None, Muster)
    def get(self, request: Request, uuid: UUID) -> Response:
        """A player's escalation force, with each unit's history."""
        return _muster(*find_escalating(request, uuid, to_change=False))


class RecruitsView(APIView):
    @takes(None, list[RecruitOut])
    def get(self, request: Request, uuid: UUID) -> Response:
        """The units that you could add: those of your own forces, and the ready-made ones."""
        entry, _ = find_escalating(request, uuid, to_change=True)
        return shaped_response(
            recruits_on_offer(signed_in(request), entry.division.ruleset), list[RecruitOut]
        )

    @takes(EnlistIn, Muster)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Add a green unit by its key. The same `token` adds it once."""
        entry, visit = find_escalating(request, uuid, to_change=True)
        said = decoded(EnlistIn, request)
        escalation.unit_enlist(entry, by=signed_in(request), unit=said.unit, token=said.token)
        return _muster(entry, visit)


class ChangeView(APIView):
    @takes(ForceChangeIn, Muster)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Replace or repair an element, or disband a unit. Each is named by its number."""
        entry, visit = find_escalating(request, uuid, to_change=True)
        said = decoded(ForceChangeIn, request)
        escalation.unit_change(entry, Deed(said.deed), said.unit, said.element)
        return _muster(entry, visit)


class CampaignPactsView(APIView):
    @takes(None, list[PactOut])
    def get(self, request: Request, slug: str) -> Response:
        """The divisions that this campaign counts toward, or is proposed for."""
        found = pacts.pacts_in_full().filter(campaign=find_campaign(request, slug)[0])
        return shaped_response([_pact(each) for each in found], list[PactOut])

    @takes(PactIn, PactOut)
    def post(self, request: Request, slug: str) -> Response:
        """As its umpire or a league's secretary, propose that it count toward a division."""
        (campaign, _), said = find_campaign(request, slug), decoded(PactIn, request)
        division, _ = find_division(request, said.division)
        terms = pacts.PactTerms(said.first_turn, said.counts_computer, said.counts_all)
        pact = pacts.pact_propose(campaign, division, terms, by=signed_in(request))
        return shaped_response(_pact(pact), PactOut)


class DivisionPactsView(APIView):
    @takes(None, list[PactOut])
    def get(self, request: Request, uuid: UUID) -> Response:
        """The campaigns that count toward it. A secretary also sees those that are proposed."""
        return shaped_response(
            [_pact(p) for p in pacts.pacts_seen(*find_division(request, uuid))], list[PactOut]
        )


class PactView(APIView):
    @takes(None, PactOut)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Agree to a proposal."""
        pact = pacts.pact_agree(find_pact(request, uuid), by=signed_in(request))
        return shaped_response(_pact(pact), PactOut)

    @takes(None)
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Decline or end it. The campaign's results leave the table."""
        pacts.pact_end(find_pact(request, uuid), by=signed_in(request))
        return no_content()
