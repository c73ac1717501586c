"""The board on which an online battle is played or watched."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import access
from battles.account import lines_after
from battles.models import Battle, Mode
from battles.online.desk import Desk
from battles.play.page import CURSOR_HEADER, PlayPage
from battles.play.situation import Situation
from rules.engine.picture import Line, Tone

MOST_SHOWN_FALLING = 12


class BoardPage(PlayPage):
    mode = Mode.ONLINE
    template = "online/play.html"
    live_template = "online/live.html"

    def context(self, now: Situation) -> dict[str, Any]:
        desk = Desk(now, self.request.GET)
        return {"desk": desk, "map": desk.board, "falling": self._falling(now)}

    def _falling(self, now: Situation) -> list[Line]:
        """The dice, chits and losses that this reader has not yet been shown."""
        cursor = self.request.headers.get(CURSOR_HEADER)
        lines = lines_after(now.battle, now.viewer, cursor) if cursor else []
        striking = (Tone.HARM, Tone.OUTCOME, Tone.OFF_TABLE, Tone.TURN)
        shown = [line for line in lines if line.dice or line.chits or line.tone in striking]
        return shown[-MOST_SHOWN_FALLING:]


@require_safe
@never_cache
def plan(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """What a sketch comes to. Nothing, if its decision has passed: the next poll says why."""
    battle, standing = access.find(request.user, Battle.objects.defer("report_json"), uuid=uuid)
    now = Situation(battle, standing, access.signed_in(request))
    desk = Desk(now, request.GET)
    if not desk.is_current:
        return HttpResponse(status=204)
    return render(request, "online/planned.html", {"battle": battle, "now": now, "desk": desk})
