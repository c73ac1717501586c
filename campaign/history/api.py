from typing import Any

from django.db.models import QuerySet
from rest_framework import generics, serializers

from campaign.forces.access import find_unit_to_read
from campaign.history.models import HistoryEntry, Roll
from campaign.history.selectors import history_of, rolls_of
from campaign.war.access import find_faction_to_read
from core.filters import ByTurn


class OnATimeline(serializers.Serializer[Any]):
    """Where a row of the record belongs."""

    turn = serializers.IntegerField(source="turn.number", allow_null=True)
    timeline = serializers.IntegerField(source="turn.timeline", allow_null=True)
    abandoned = serializers.BooleanField(
        source="turn.abandoned", default=False, help_text="Undone by a rollback."
    )


TIMELINE_FIELDS = ("uuid", "created_at", "turn", "timeline", "abandoned")


class HistoryEntrySerializer(OnATimeline, serializers.ModelSerializer[HistoryEntry]):
    battle = serializers.UUIDField(source="engagement.battle.uuid", allow_null=True)

    class Meta:
        model = HistoryEntry
        fields = [
            *TIMELINE_FIELDS,
            *("kind", "text", "count", "battle", "strength", "damaged", "points"),
            *("quality", "experience", "confidence", "leadership"),
        ]


class RollModifierSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField()
    amount = serializers.IntegerField()


class CheckSerializer(serializers.Serializer[Any]):
    subject = serializers.CharField()
    purpose = serializers.CharField()
    die = serializers.IntegerField(help_text="How many sides it has.")
    score = serializers.IntegerField()
    modifiers = RollModifierSerializer(many=True)
    needs = serializers.IntegerField()
    passed = serializers.BooleanField()


class CampaignRollSerializer(OnATimeline, CheckSerializer):
    uuid = serializers.UUIDField()
    unit = serializers.UUIDField(source="unit.uuid", allow_null=True)


class HistoryFilter(ByTurn):
    class Meta:
        model = HistoryEntry
        fields = ["kind"]


class HistoryView(generics.ListAPIView[HistoryEntry]):
    """A unit's history, newest first, with how it stood after each entry."""

    serializer_class = HistoryEntrySerializer
    queryset = HistoryEntry.objects.none()
    filterset_class = HistoryFilter

    def get_queryset(self) -> QuerySet[HistoryEntry]:
        return history_of(find_unit_to_read(self.request, **self.kwargs)[0])


class RollsView(generics.ListAPIView[Roll]):
    """Every campaign die rolled for a faction, newest first."""

    serializer_class = CampaignRollSerializer
    queryset = Roll.objects.none()
    filterset_class = ByTurn

    def get_queryset(self) -> QuerySet[Roll]:
        return rolls_of(find_faction_to_read(self.request, **self.kwargs)[0])
