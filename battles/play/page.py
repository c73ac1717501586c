"""The page on which a battle is played: it shows the battle, answers polls and takes commands."""

from typing import Any, ClassVar
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.datastructures import MultiValueDict
from django.views import View

from accounts import access
from accounts.access import Standing
from battles.door import battle_submit
from battles.frame import frame_of
from battles.models import Battle, Mode
from battles.play.controls import Kept
from battles.play.forms import is_unfinished, read_command
from battles.play.services import question_retract
from battles.play.situation import Situation
from rules.engine.decisions import Command, Question, Refusal, Refused

CURSOR_HEADER = "X-Play-Cursor"


class PlayPage(View):
    """A subclass names its templates, and adds to their context in `context`.

    `static/js/play.js` sends the cursor as a header with every request, and gets `live_template`
    back. Without it, a request gets `template`, which includes `live_template`.
    """

    template: ClassVar[str]
    live_template: ClassVar[str]
    mode: ClassVar[Mode | None] = None  # a battle fought in any other way is sent to its own page
    http_method_names = ["get", "head", "post"]
    _standing: Standing

    def context(self, now: Situation) -> dict[str, Any]:
        """For both templates, which also have `now` and `battle`."""
        return {}

    def page_context(self, now: Situation) -> dict[str, Any]:
        """For the whole page only."""
        return frame_of(now.battle, now.standing)

    def situation(self, battle: Battle, standing: Standing) -> Situation:
        return Situation(battle, standing, access.signed_in(self.request))

    def command(self, now: Situation, posted: Kept) -> tuple[Command, str]:
        """The posted command and its key. Raises Refused."""
        return read_command(posted)

    def get(self, request: HttpRequest, uuid: UUID) -> HttpResponse:
        now = self._find(uuid)
        if self.mode not in (None, now.battle.mode):
            return redirect(now.battle)
        if request.headers.get(CURSOR_HEADER) == now.cursor:
            return _uncached(HttpResponse(status=204))
        return self.show(now)

    def post(self, request: HttpRequest, uuid: UUID) -> HttpResponse:
        now, posted = self._find(uuid), request.POST
        if self.mode not in (None, now.battle.mode):
            return redirect(now.battle)
        if is_unfinished(posted):
            now.posted = MultiValueDict() if "afresh" in posted else posted
            return self.show(now)
        refusal = self.obey(now, posted)
        if refusal is None and CURSOR_HEADER not in request.headers:
            return redirect(request.get_full_path())
        now = self.situation(now.battle, self._standing)
        if refusal:
            now.posted, now.refusal = posted, refusal
        return self.show(now)

    def show(self, now: Situation) -> HttpResponse:
        context = {"battle": now.battle, "now": now} | self.context(now)
        if CURSOR_HEADER in self.request.headers:
            response = render(self.request, self.live_template, context)
        else:
            response = render(self.request, self.template, self.page_context(now) | context)
        response[CURSOR_HEADER] = now.cursor
        return _uncached(response)

    def _find(self, uuid: UUID) -> Situation:
        battles = Battle.objects.defer("report_json")
        if self.request.method != "POST" and CURSOR_HEADER in self.request.headers:
            battles = battles.defer("setup_json")
        battle, self._standing = access.find(access.signed_in(self.request), battles, uuid=uuid)
        return self.situation(battle, self._standing)

    def obey(self, now: Situation, posted: Kept) -> Refusal | None:
        try:
            command, key = self.command(now, posted)
        except Refused as stop:
            return stop.refusal
        user = now.sender(command.side)
        if retreat := posted.get("retract"):
            question, wholly = str(posted.get("question")), retreat == "order"
            question_retract(
                now.battle, command.decision, question, key=key, user=user, wholly=wholly
            )
            return None
        outcome = battle_submit(now.battle, command, key=key, user=user)
        if isinstance(outcome, Question) and outcome.error:
            return Refusal("bad_answer", "", outcome.error)
        return outcome if isinstance(outcome, Refusal) else None


def _uncached(response: HttpResponse) -> HttpResponse:
    add_never_cache_headers(response)
    return response
