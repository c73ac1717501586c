from typing import Any

from rest_framework import serializers

from campaign.history.api import TIMELINE_FIELDS, OnATimeline
from campaign.offtable.forms import MOST_OF_A_DESIGN
from campaign.offtable.models import Draft, FireMission, Reinforcement, Weather
from rules.campaign.offtable.events import MOST_ROWS, Effect
from rules.forces.names import NAME_LENGTH

MOST_DESIGNS = 20


class WeatherSerializer(OnATimeline, serializers.ModelSerializer[Weather]):
    class Meta:
        model = Weather
        fields = [*TIMELINE_FIELDS, "region", "sky"]


class FireMissionSerializer(OnATimeline, serializers.ModelSerializer[FireMission]):
    """A faction sees its own end of a mission: the other unit is null."""

    battery = serializers.UUIDField(source="battery.uuid", allow_null=True)
    target = serializers.UUIDField(source="target.uuid", allow_null=True)

    class Meta:
        model = FireMission
        fields = [
            *TIMELINE_FIELDS,
            *("kind", "battery", "target", "sector", "munition", "lost", "damaged", "account"),
        ]

    def to_representation(self, instance: FireMission) -> dict[str, Any]:
        fired = instance.battery.force.faction_id == self.context["faction"].pk
        hidden = {"target": None, "account": ""} if fired else {"battery": None}
        return {**super().to_representation(instance), **hidden}


class EventEntrySerializer(serializers.Serializer[Any]):
    low = serializers.IntegerField(help_text="The lowest roll that gives it.")
    high = serializers.IntegerField(help_text="The table's highest is the size of its die.")
    effect = serializers.ChoiceField([effect.value for effect in Effect])
    words = serializers.CharField(allow_blank=True, default="")
    store = serializers.CharField(allow_blank=True, default="", help_text="To lose or gain.")
    amount = serializers.IntegerField(default=0)


class EventTableSerializer(serializers.Serializer[Any]):
    entries = serializers.ListField(child=EventEntrySerializer(), max_length=MOST_ROWS)


class DraftSerializer(serializers.ModelSerializer[Draft]):
    design = serializers.UUIDField(source="design.uuid")
    name = serializers.CharField(source="design.name")

    class Meta:
        model = Draft
        fields = ["design", "name", "quantity"]


class ReinforcementSerializer(serializers.ModelSerializer[Reinforcement]):
    faction = serializers.SlugField(source="faction.key")
    elements = DraftSerializer(source="drafts", many=True)
    through = serializers.BooleanField(help_text="It has made its roll.")
    landed_in = serializers.IntegerField(allow_null=True, help_text="A turn's number.")

    class Meta:
        model = Reinforcement
        fields = [
            *("uuid", "faction", "name", "elements", "from_turn", "sector"),
            *("through", "landed_in"),
        ]


class NewDraftSerializer(serializers.Serializer[Any]):
    design = serializers.UUIDField()
    quantity = serializers.IntegerField(min_value=1, max_value=MOST_OF_A_DESIGN)


class NewReinforcementSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField(required=False, help_text="Makes a repeated request harmless.")
    faction = serializers.SlugField()
    from_turn = serializers.IntegerField()
    name = serializers.CharField(max_length=NAME_LENGTH, allow_blank=True, default="")
    sector = serializers.SlugField(allow_blank=True, default="")
    elements = serializers.ListField(
        child=NewDraftSerializer(), max_length=MOST_DESIGNS, required=False
    )
    ready_made = serializers.CharField(required=False, help_text="A key, in place of elements.")


class ReadyUnitSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    force = serializers.CharField()
    name = serializers.CharField()
    points = serializers.IntegerField()
    design_names = serializers.ListField(child=serializers.CharField())
