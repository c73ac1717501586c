"""What the API sends and receives."""

from enum import StrEnum
from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema_field
from msgspec import Struct
from rest_framework import serializers

from battles.house_rules import InForce
from battles.models import Battle
from battles.progress import Progress
from battles.summary import KnownSide, Result
from core.documents import schema_of
from core.schema import ErrorSerializer
from rules.engine.decisions import Command, Decision, Offer, Question
from rules.engine.picture import Line, Picture

MOST_COMMAND_BYTES = 100_000


class Known(Struct, frozen=True):
    """A battle as one viewer may know it."""

    sees: list[str]
    commands: list[str]
    briefing: str
    house_rules: list[InForce]
    progress: Progress
    why_failed: str
    picture: Picture
    forces: list[KnownSide]
    result: Result | None
    seed: str | None


class TurnTold(Struct, frozen=True):
    turns: list[int]  # all that have begun
    picture: Picture
    lines: list[Line]


class Due(Struct, frozen=True):
    decision: Decision
    offers: list[Offer]
    pending_command: Command | None
    question: Question | None


class Decisions(Struct, frozen=True):
    decisions: list[Due]


class Outcome(StrEnum):
    ACCEPTED = "accepted"
    REPEATED = "repeated"
    QUESTION = "question"


class Reply(Struct, frozen=True):
    outcome: Outcome
    lines: list[Line]
    question: Question | None = None


@extend_schema_field(schema_of(Known))
class KnownField(serializers.Field[Known, Any, Any, Any]):
    def to_representation(self, value: Known) -> Any:
        return msgspec.to_builtins(value)


class BattleSideSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    name = serializers.CharField()
    colour = serializers.IntegerField(help_text="The number of its colour on pages.")


class BattleSerializer(serializers.ModelSerializer[Battle]):
    url = serializers.CharField(source="get_absolute_url", help_text="Of its page.")
    sides = BattleSideSerializer(many=True)

    class Meta:
        model = Battle
        fields = [
            *("uuid", "url", "title", "ruleset", "mode", "status", "sides", "turn", "turn_limit"),
            *("winner", "typed_dice", "seed_hash", "why_abandoned", "created_at", "finished_at"),
        ]


class BattleViewSerializer(serializers.Serializer[Any]):
    battle = BattleSerializer()
    view = KnownField()


class AccountQuerySerializer(serializers.Serializer[Any]):
    after = serializers.IntegerField(min_value=0, default=0, help_text="Your last cursor.")


class BattleCommandSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(
        max_length=100, help_text="Your own name for this command. Sending it again is harmless."
    )
    decision = serializers.CharField(max_length=250, help_text="The key of the decision.")
    side = serializers.CharField(max_length=100)
    order = serializers.DictField(help_text="An offer's order, with a value for each field.")
    answers = serializers.DictField(default=dict, help_text="By the key of each question.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A command is stored as JSON, and must read back as it was judged."""
        try:
            text = msgspec.json.encode(attrs)
            storable = len(text) <= MOST_COMMAND_BYTES and msgspec.json.decode(text) == attrs
        except (ValueError, OverflowError, RecursionError, TypeError, msgspec.MsgspecError):
            storable = False
        if not storable:
            limit = f"{MOST_COMMAND_BYTES:,} bytes"
            raise serializers.ValidationError(f"A command must be plain JSON of at most {limit}.")
        return attrs


class RetractionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(max_length=100, help_text="A new name for what is left of it.")
    decision = serializers.CharField(max_length=250, help_text="The key of the decision.")
    question = serializers.CharField(max_length=250, help_text="The key of the question waiting.")
    wholly = serializers.BooleanField(
        default=False, help_text="Take back the whole order, not only your last answer."
    )


class BattleRefusalSerializer(ErrorSerializer):
    rule = serializers.CharField(
        allow_blank=True, required=False, help_text="The game rule that forbids it, such as DS-7.2."
    )
