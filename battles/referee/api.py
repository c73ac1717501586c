"""The referee's endpoints. Each change answers with the controls as they then stand."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Standing, signed_in
from accounts.models import User
from battles.access import find_battle_taking_part, viewer_of
from battles.log import position_of
from battles.models import Battle, Proposal
from battles.referee import hands, proposals, undo
from battles.referee.controls import Waiting, waiting_on
from battles.referee.floor import MOST_REASON, require_played, require_umpire
from battles.referee.orders import interrupts_of, standing_orders_set
from battles.referee.rulings import ruling_make, rulings_open_to
from battles.referee.ways import WAYS, way_choose
from battles.selectors import computer_seats
from battles.standing_orders import orders_of
from core.documents import document_response, schema_of
from core.endpoints import validated
from rules.engine.referee import ASK, Interrupt, Orders, Ruling


class Undoable(Struct, frozen=True):
    move: str
    text: str


class Controls(Struct, frozen=True):
    mode: str
    status: str
    begun: bool
    computer: list[str]
    requests: list[Waiting]
    own_moves: list[Undoable]  # the latest first
    all_moves: list[Undoable]  # for the umpire


class StandingOrders(Struct, frozen=True):
    interrupts: list[Interrupt]
    orders: dict[str, Orders]


class Rulings(Struct, frozen=True):
    rulings: list[Ruling]


CONTROLS = {200: schema_of(Controls)}


def _reason(*, required: bool = False) -> serializers.CharField:
    if required:
        return serializers.CharField(max_length=MOST_REASON)
    return serializers.CharField(max_length=MOST_REASON, allow_blank=True, default="")


class BattleWaySerializer(serializers.Serializer[Any]):
    way = serializers.ChoiceField(list(WAYS))


class BattleUndoSerializer(serializers.Serializer[Any]):
    move = serializers.CharField(
        max_length=100, help_text="The first of the controls' `own_moves`."
    )


class BattleOverruleSerializer(serializers.Serializer[Any]):
    move = serializers.CharField(max_length=100, help_text="One of the controls' `all_moves`.")
    reason = _reason(required=True)


class BattleProposalSerializer(serializers.Serializer[Any]):
    proposal = serializers.ChoiceField(Proposal.Kind.choices)
    reason = _reason()
    move = serializers.CharField(
        max_length=100, default="", help_text="For an undo: one of `own_moves`."
    )
    as_umpire = serializers.BooleanField(default=False, help_text="Decide it, and ask nobody.")


class BattleAnswerSerializer(serializers.Serializer[Any]):
    agree = serializers.BooleanField(help_text="False declines it, or withdraws your own.")


class BattleConcessionSerializer(serializers.Serializer[Any]):
    side = serializers.CharField(max_length=100)
    reason = _reason()


class BattleDeputySerializer(serializers.Serializer[Any]):
    side = serializers.CharField(max_length=100)
    computer = serializers.BooleanField(help_text="False takes the side back.")


class BattleHeirSerializer(serializers.Serializer[Any]):
    side = serializers.CharField(max_length=100)
    player = serializers.CharField(max_length=40, help_text="A username.")
    share = serializers.BooleanField(default=False)

    def validate_player(self, name: str) -> User:
        if found := User.objects.filter(username__iexact=name, is_active=True).first():
            return found
        raise serializers.ValidationError(f'Nobody here has the username "{name}".')


class BattlePolicySerializer(serializers.Serializer[Any]):
    policy = serializers.CharField(max_length=100, default=ASK)
    units = serializers.DictField(child=serializers.CharField(max_length=100), default=dict)


class BattleStandingOrdersSerializer(serializers.Serializer[Any]):
    orders = serializers.DictField(child=BattlePolicySerializer(), help_text="By kind.")


class BattleRulingSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(max_length=100, help_text="Sending it again is harmless.")
    subject = serializers.CharField(max_length=250)
    values = serializers.DictField(help_text="By field name. The rest stay as they are.")
    reason = _reason(required=True)


def _controls(battle: Battle, standing: Standing) -> Response:
    def listed(moves: list[undo.Move]) -> list[Undoable]:
        viewer = viewer_of(battle, standing)
        return [Undoable(each.token, undo.in_words(battle, each.step, viewer)) for each in moves]

    controls = Controls(
        mode=str(battle.mode),
        status=str(battle.status),
        begun=battle.begun,
        computer=sorted(computer_seats(battle)),
        requests=waiting_on(battle, standing),
        own_moves=listed(undo.own_moves(battle, standing)),
        all_moves=listed(undo.moves_known(battle, standing) if standing.is_umpire else []),
    )
    return document_response(controls)


class ControlsView(APIView):
    @extend_schema(responses=CONTROLS)
    def get(self, request: Request, uuid: UUID) -> Response:
        """The requests that are open, the computer's sides, and the moves that can be undone."""
        return _controls(*find_battle_taking_part(request, uuid))


class Way(APIView):
    @extend_schema(request=BattleWaySerializer, responses=CONTROLS)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Choose how the battle is fought. A player's choice of the computer may need agreement."""
        battle, standing = find_battle_taking_part(request, uuid)
        way = WAYS[validated(BattleWaySerializer, request)["way"]]
        way_choose(battle, way, user=signed_in(request))
        return _controls(battle, standing)


class Undo(APIView):
    @extend_schema(request=BattleUndoSerializer, responses=CONTROLS)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Take back your last move. On the code `needs_agreement`, make a request instead."""
        battle, standing = find_battle_taking_part(request, uuid)
        token = validated(BattleUndoSerializer, request)["move"]
        undo.move_take_back(battle, token, user=signed_in(request))
        return _controls(battle, standing)


class Overrule(APIView):
    @extend_schema(request=BattleOverruleSerializer, responses=CONTROLS)
    def post(self, request: Request, uuid: UUID) -> Response:
        """As the umpire, take back an order or a ruling, and all that has followed it."""
        battle, standing = find_battle_taking_part(request, uuid)
        sent = validated(BattleOverruleSerializer, request)
        undo.move_overrule(battle, sent["move"], user=signed_in(request), reason=sent["reason"])
        return _controls(battle, standing)


class Requests(APIView):
    @extend_schema(request=BattleProposalSerializer, responses=CONTROLS)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Propose an undo, a draw, a typed report, or that the computer finishes the battle."""
        battle, standing = find_battle_taking_part(request, uuid)
        sent, user = validated(BattleProposalSerializer, request), signed_in(request)
        kind, reason = Proposal.Kind(sent["proposal"]), sent["reason"]
        if sent["as_umpire"]:
            proposals.umpire_decide(battle, kind, user=user, reason=reason)
        else:
            proposals.proposal_make(battle, kind, user=user, reason=reason, move=sent["move"])
        return _controls(battle, standing)


class Answer(APIView):
    @extend_schema(request=BattleAnswerSerializer, responses=CONTROLS)
    def post(self, request: Request, uuid: UUID, proposal: UUID) -> Response:
        """Agree to a request, decline it or withdraw it."""
        battle, standing = find_battle_taking_part(request, uuid)
        agree = validated(BattleAnswerSerializer, request)["agree"]
        proposals.proposal_answer(battle, proposal, agree=agree, user=signed_in(request))
        return _controls(battle, standing)


class Concede(APIView):
    @extend_schema(request=BattleConcessionSerializer, responses=CONTROLS)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Give up the battle, whoever has the next decision."""
        battle, standing = find_battle_taking_part(request, uuid)
        sent = validated(BattleConcessionSerializer, request)
        hands.battle_concede(battle, user=signed_in(request), **sent)
        return _controls(battle, standing)


class Computer(APIView):
    @extend_schema(request=BattleDeputySerializer, responses=CONTROLS)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Hand a side to the computer, or take it back."""
        battle, standing = find_battle_taking_part(request, uuid)
        sent = validated(BattleDeputySerializer, request)
        hand = hands.side_hand_to_computer if sent["computer"] else hands.side_take_from_computer
        hand(battle, sent["side"], user=signed_in(request))
        return _controls(battle, standing)


class Players(APIView):
    @extend_schema(request=BattleHeirSerializer, responses=CONTROLS)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Hand a side to another player, or share it."""
        battle, standing = find_battle_taking_part(request, uuid)
        sent, user = validated(BattleHeirSerializer, request), signed_in(request)
        side, heir = sent["side"], sent["player"]
        hands.side_hand_to_player(battle, side, heir, user=user, share=sent["share"])
        return _controls(battle, standing)


class StandingOrdersView(APIView):
    @extend_schema(responses={200: schema_of(StandingOrders)})
    def get(self, request: Request, uuid: UUID, side: str) -> Response:
        """The interrupts that standing orders can answer, and your side's orders for them."""
        return self._orders(self._own(request, uuid, side), side)

    @extend_schema(
        request=BattleStandingOrdersSerializer, responses={200: schema_of(StandingOrders)}
    )
    def put(self, request: Request, uuid: UUID, side: str) -> Response:
        """Replace them. A kind that is left out is yours to answer."""
        battle = self._own(request, uuid, side)
        sent = validated(BattleStandingOrdersSerializer, request)["orders"]
        orders = {kind: Orders(**given) for kind, given in sent.items()}
        standing_orders_set(battle, side, orders, user=signed_in(request))
        return self._orders(battle, side)

    def _own(self, request: Request, uuid: UUID, side: str) -> Battle:
        battle, standing = find_battle_taking_part(request, uuid)
        if side not in standing.commands:
            raise NotFound
        require_played(battle)
        return battle

    def _orders(self, battle: Battle, side: str) -> Response:
        interrupts = list(interrupts_of(position_of(battle), side))
        return document_response(StandingOrders(interrupts, orders_of(battle, side)))


class RulingsView(APIView):
    @extend_schema(responses={200: schema_of(Rulings)})
    def get(self, request: Request, uuid: UUID) -> Response:
        """As the umpire: everything that you can set, and how it stands."""
        battle, standing = find_battle_taking_part(request, uuid)
        require_umpire(standing)
        require_played(battle)
        rulings = list(rulings_open_to(position_of(battle), standing))
        return document_response(Rulings(rulings))

    @extend_schema(request=BattleRulingSerializer, responses=CONTROLS)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Set markers or a position, with a reason."""
        battle, standing = find_battle_taking_part(request, uuid)
        ruling_make(battle, user=signed_in(request), **validated(BattleRulingSerializer, request))
        return _controls(battle, standing)
