from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django_filters.rest_framework import FilterSet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import signed_in
from battles.access import find_battle, require_may_fight, require_may_retry, viewer_of
from battles.account import AccountPage, account_after, turn_account, turn_ends
from battles.api import documents
from battles.api.documents import Decisions, Due, Known, Outcome, Reply, TurnTold
from battles.door import battle_submit, sides_played
from battles.house_rules import in_force
from battles.log import position_of
from battles.models import Battle
from battles.play.services import question_retract
from battles.progress import Progress, progress_of, why_failed
from battles.selectors import battles_seen_by
from battles.services import battle_fight, battle_retry
from battles.summary import as_reported, known_sides, result_of
from battles.views import log_response
from core.api import error_body
from core.documents import document_response, schema_of
from core.endpoints import validated, validated_query
from core.filters import containing
from rules.engine.battle import account
from rules.engine.decisions import Command, Question, Refusal


class BattleFilter(FilterSet):
    q = containing("title")

    class Meta:
        model = Battle
        fields = ["ruleset", "mode", "status"]


class Battles(generics.ListAPIView[Battle]):
    """The battles that you may see, newest first."""

    queryset = Battle.objects.none()
    filterset_class = BattleFilter
    serializer_class = documents.BattleSerializer

    def get_queryset(self) -> QuerySet[Battle]:
        return battles_seen_by(signed_in(self.request))


class BattleView(APIView):
    @extend_schema(responses=documents.BattleViewSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """A battle as you may know it: the field, the forces, its progress and its result."""
        battle, standing = find_battle(request, uuid)
        viewer = viewer_of(battle, standing)
        picture = as_reported(battle, position_of(battle).game.picture(viewer))
        progress = progress_of(battle)
        known = Known(
            sees=sorted(viewer),
            commands=sorted(standing.commands.intersection(battle.side_names)),
            briefing=battle.setup.scenario.briefing,
            house_rules=in_force(battle.rules, battle.setup.options),
            progress=progress,
            why_failed=why_failed(battle, viewer) if progress.failed else "",
            picture=picture,
            forces=known_sides(battle, picture, viewer),
            result=result_of(battle),
            seed=battle.seed if battle.is_open else None,
        )
        return Response(documents.BattleViewSerializer({"battle": battle, "view": known}).data)


class Account(APIView):
    @extend_schema(
        parameters=[documents.AccountQuerySerializer], responses={200: schema_of(AccountPage)}
    )
    def get(self, request: Request, uuid: UUID) -> Response:
        """What you saw happen since your last cursor, with every die and chit."""
        battle, standing = find_battle(request, uuid)
        query = validated_query(documents.AccountQuerySerializer, request)
        viewer = viewer_of(battle, standing)
        return document_response(account_after(battle, viewer, query["after"]))


class OneTurn(APIView):
    @extend_schema(responses={200: schema_of(TurnTold)})
    def get(self, request: Request, uuid: UUID, number: int) -> Response:
        """What you saw of one turn, and the field as that turn left it."""
        battle, standing = find_battle(request, uuid)
        viewer, ends = viewer_of(battle, standing), turn_ends(battle)
        if number not in ends:
            raise Http404
        picture = position_of(battle, ends[number]).game.picture(viewer)
        lines = turn_account(battle, viewer, number, ends)
        return document_response(TurnTold(list(ends), picture, lines))


class LogFile(APIView):
    @extend_schema(responses={(200, "application/json"): OpenApiTypes.OBJECT})
    def get(self, request: Request, uuid: UUID) -> HttpResponse:
        """The whole battle, for `warroom replay`. It is there once the seed is open."""
        return log_response(find_battle(request, uuid)[0])


class PendingDecisions(APIView):
    @extend_schema(responses={200: schema_of(Decisions)})
    def get(self, request: Request, uuid: UUID) -> Response:
        """What you must decide, what is legal, and any question that your command waits on."""
        battle, standing = find_battle(request, uuid)
        sides, game = sides_played(battle, standing), position_of(battle).game
        waiting = {each.decision: each for each in battle.pending_commands.all()}
        decisions = []
        for due in game.pending():
            if due.side in sides and not due.staff:
                begun = waiting.get(due.key)
                command, question = (begun.command, begun.question) if begun else (None, None)
                decisions.append(Due(due, list(game.offers(due)), command, question))
        return document_response(Decisions(decisions))


class Commands(APIView):
    @extend_schema(
        request=documents.BattleCommandSerializer,
        responses={200: schema_of(Reply), 409: documents.BattleRefusalSerializer},
    )
    def post(self, request: Request, uuid: UUID) -> Response:
        """Answer a decision. After a question, send the same order again with the answer."""
        battle, standing = find_battle(request, uuid)
        fields = validated(documents.BattleCommandSerializer, request)
        key = fields.pop("key")
        answer = battle_submit(battle, Command(**fields), key=key, user=signed_in(request))
        if isinstance(answer, Refusal):
            body = error_body(answer.code, answer.message) | {"rule": answer.rule}
            return Response(body, 403 if answer.code == "not_your_side" else 409)
        if isinstance(answer, Question):
            return document_response(Reply(Outcome.QUESTION, [], answer))
        lines = account(battle.setup, [answer.step, *answer.following], viewer_of(battle, standing))
        return document_response(
            Reply(Outcome.REPEATED if answer.repeated else Outcome.ACCEPTED, lines)
        )


class Retract(APIView):
    @extend_schema(request=documents.RetractionSerializer, responses={204: None})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Go back on a command that waits for an answer. Asking twice is harmless."""
        battle, _ = find_battle(request, uuid)
        asked = validated(documents.RetractionSerializer, request)
        question_retract(battle, user=signed_in(request), **asked)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Fight(APIView):
    @extend_schema(request=None, responses={202: schema_of(Progress)})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Hand the battle to the computer. Asking twice is harmless."""
        battle, standing = find_battle(request, uuid)
        require_may_fight(battle, standing)
        battle_fight(battle)
        return document_response(progress_of(battle), status.HTTP_202_ACCEPTED)


class Retry(APIView):
    @extend_schema(request=None, responses={202: schema_of(Progress)})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Set the battle's failed jobs going again."""
        battle, standing = find_battle(request, uuid)
        require_may_retry(standing)
        battle_retry(battle)
        return document_response(progress_of(battle), status.HTTP_202_ACCEPTED)
