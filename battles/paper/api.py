"""A typed report through the API. Each change answers with the report as it then stands."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

import msgspec
from django.core.exceptions import PermissionDenied
from django.http import Http404
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from battles.access import viewer_of
from battles.paper import services
from battles.paper.dossier import Dossier
from battles.paper.models import Stage
from battles.paper.pack import Pack, pack_for
from battles.paper.reading import Outlook, Reading, latest_outlook, outlook_of, readings
from battles.paper.sheet import OwnPart
from battles.paper.views import find_dossier
from core.documents import decoded, document_response, takes
from core.errors import RefusedError
from rules.engine.clerk import Blank, Claim, Verdict
from rules.engine.setup import Document

F = TypeVar("F", bound=Callable[..., Any])


class Form(Struct, frozen=True):
    names: dict[str, str]
    blank: Blank  # its `start` is the claim to edit and send
    allies: dict[str, str]  # the factions that a claim's `left_early` may name


class ReportState(Struct, frozen=True):
    stage: str
    headline: str
    opened_at: datetime | None
    version: int
    unconfirmed: list[str]
    form: Form | None  # none until someone starts the report
    versions: list[Reading]
    outlook: Outlook | None


class Sending(Document, frozen=True, kw_only=True, omit_defaults=True):
    claim: Claim
    after: int = 0
    note: str = ""


class Sighted(Document, frozen=True, kw_only=True):
    seen: list[str]


class Call(Document, frozen=True, kw_only=True):
    call_sign: str


class Typed(Document, frozen=True, kw_only=True):
    entries: dict[str, list[str]]
    after: int


class Confirmation(Document, frozen=True, kw_only=True, omit_defaults=True):
    version: int
    own_parts: dict[str, OwnPart] = {}


class Objection(Confirmation, frozen=True, kw_only=True):
    note: str


class Settlement(Confirmation, frozen=True, kw_only=True):
    after: int
    ruling: Verdict | None = None


def _takes(shape: type | None, gives: type = ReportState) -> Callable[[F], F]:
    return takes(shape, gives)


def _state(request: Request, uuid: UUID) -> Response:
    dossier = find_dossier(request, uuid)
    paperwork, latest = dossier.paperwork, dossier.latest
    is_pending = paperwork.stage != Stage.FINAL
    state = ReportState(
        stage=str(paperwork.stage),
        headline=paperwork.headline,
        opened_at=paperwork.opened_at,
        version=dossier.number,
        unconfirmed=sorted(dossier.unconfirmed(latest)) if latest and is_pending else [],
        form=_form(dossier) if dossier.is_opened and dossier.may_write else None,
        versions=readings(dossier),
        outlook=latest_outlook(dossier),
    )
    return document_response(state)


def _form(dossier: Dossier) -> Form:
    sheet = dossier.sheet
    units = {key: sheet.blank.units[key] for key in sheet.units}
    blank = msgspec.structs.replace(sheet.blank, start=sheet.masked(sheet.base), units=units)
    return Form(sheet.names, blank, sheet.allies)


class BattlePack(APIView):
    @_takes(None, Pack)
    def get(self, request: Request, uuid: UUID, side: str) -> Response:
        """A side's briefing, rosters, record cards and sealed rolls."""
        dossier = find_dossier(request, uuid)
        if side not in viewer_of(dossier.battle, dossier.standing):
            raise Http404
        return document_response(pack_for(dossier.battle, side))


class TypedReport(APIView):
    @_takes(None)
    def get(self, request: Request, uuid: UUID) -> Response:
        """The form, every version with its answers, and what the latest would do to your units."""
        return _state(request, uuid)

    @_takes(Sending)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Hand in a report, or correct version `after`. A neutral umpire's is final."""
        dossier, sent = find_dossier(request, uuid), decoded(Sending, request)
        _require_opened(dossier)
        services.report_send(
            dossier.battle, dossier.user, sent.claim, after=sent.after, note=sent.note
        )
        return _state(request, uuid)


class Start(APIView):
    @_takes(None)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Open the form, once the game is over. Everyone can see who did so, and when."""
        dossier = find_dossier(request, uuid)
        services.report_open(dossier.battle, dossier.user)
        return _state(request, uuid)


class Seen(APIView):
    @_takes(Sighted)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Say which of your units the enemy has seen."""
        dossier = find_dossier(request, uuid)
        services.units_show(dossier.battle, dossier.user, decoded(Sighted, request).seen)
        return _state(request, uuid)


class CallUp(APIView):
    @_takes(Call)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Put an enemy unit on the form, by the call sign that its owner gave you."""
        dossier = find_dossier(request, uuid)
        services.unit_call_up(dossier.battle, dossier.user, decoded(Call, request).call_sign)
        return _state(request, uuid)


class SavedDraft(APIView):
    @_takes(None, Typed)
    def get(self, request: Request, uuid: UUID) -> Response:
        """Your unsent form, as the text of its fields."""
        dossier = find_dossier(request, uuid)
        draft = dossier.is_opened and dossier.paperwork.drafts.filter(user=dossier.user).first()
        if not draft:
            raise Http404
        return Response({"entries": draft.entries, "after": draft.after})

    @_takes(Typed, Typed)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Keep an unsent form. It is not checked, and nobody else sees it."""
        dossier, typed = find_dossier(request, uuid), decoded(Typed, request)
        services.draft_save(dossier.battle, dossier.user, typed.entries, typed.after)
        return document_response(typed)


class Preview(APIView):
    @_takes(Sending, Outlook)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Check a claim, and see its victor and what it would do to your units."""
        dossier, sent = find_dossier(request, uuid), decoded(Sending, request)
        _require_opened(dossier)
        if not dossier.may_write:
            raise PermissionDenied("Only those who may report this battle may preview a report.")
        report = dossier.report_of(dossier.sheet.merged(sent.claim))
        return document_response(outlook_of(dossier.sheet, report))


class Confirm(APIView):
    @_takes(Confirmation)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Agree to the version that you saw, and give your units' ammunition and leaders."""
        dossier, sent = find_dossier(request, uuid), decoded(Confirmation, request)
        services.report_confirm(dossier.battle, dossier.user, sent.version, sent.own_parts)
        return _state(request, uuid)


class Dispute(APIView):
    @_takes(Objection)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Dispute a version with a note. To offer a correction, send a report after it instead."""
        dossier, sent = find_dossier(request, uuid), decoded(Objection, request)
        services.report_dispute(
            dossier.battle, dossier.user, sent.version, sent.note, sent.own_parts
        )
        return _state(request, uuid)


class Settle(APIView):
    @_takes(Settlement)
    def post(self, request: Request, uuid: UUID) -> Response:
        """As umpire, having seen version `after`, uphold any version or override its victor."""
        dossier, sent = find_dossier(request, uuid), decoded(Settlement, request)
        services.report_settle(
            dossier.battle,
            dossier.user,
            sent.version,
            after=sent.after,
            ruling=sent.ruling,
            parts=sent.own_parts,
        )
        return _state(request, uuid)


def _require_opened(dossier: Dossier) -> None:
    """A refusal names the enemy's units, as the form does."""
    if not dossier.is_opened:
        raise RefusedError("not_started", "Start the report first.", status=409)
