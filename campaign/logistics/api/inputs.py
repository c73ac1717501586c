from typing import Any

from rest_framework import serializers

from campaign.choices import choices_of
from campaign.logistics.models import PurchaseKind
from campaign.logistics.purchases import MOST_LINES
from campaign.logistics.services import LONGEST_REASON, MOST_HELD
from rules.campaign.resupply import Priority


def _text(help_text: str, longest: int = 100) -> serializers.CharField:
    return serializers.CharField(
        max_length=longest, default="", allow_blank=True, help_text=help_text
    )


def _uuid(help_text: str) -> serializers.UUIDField:
    return serializers.UUIDField(default=None, allow_null=True, help_text=help_text)


_ONCE = "A second request with the same key does nothing."


class WantedSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(PurchaseKind.choices, default=PurchaseKind.STORES)
    quantity = serializers.IntegerField(default=1, help_text="Of a store, or of elements.")
    store = _text("For stores.")
    sector = _text("Where stores or a unit arrive (by default the main depot), or a new depot.")
    design = _uuid("For elements, or a unit.")
    unit = _uuid("The one that elements join.")
    element = _uuid("The lost one, for a replacement.")
    name = _text("A new unit's.", 80)


class BatchSerializer(serializers.Serializer[Any]):
    lines = serializers.ListField(child=WantedSerializer(), min_length=1, max_length=MOST_LINES)
    request_key = _text(_ONCE)


class FreeDepotSerializer(serializers.Serializer[Any]):
    sector = serializers.CharField(max_length=40)


class NewConvoySerializer(serializers.Serializer[Any]):
    origin = _text("A depot's sector. By default, the main one.")
    to_group = _text("A group's key.")
    to_sector = _text("Or another depot's sector.")
    cargo = serializers.DictField(child=serializers.IntegerField(min_value=0, max_value=MOST_HELD))
    patient = serializers.BooleanField(default=False, help_text="It waits while its way is cut.")
    request_key = _text(_ONCE)


class ConvoyOrderSerializer(serializers.Serializer[Any]):
    order = serializers.ChoiceField(
        ["recall", "wait", "turn back"], help_text="The last two are for when its way is cut."
    )


class RegroupSerializer(serializers.Serializer[Any]):
    to = _uuid("The unit that takes the elements. With none, they form a new one.")
    elements = serializers.ListField(child=serializers.UUIDField(), max_length=100, required=False)
    name = _text("A new unit's.", 80)
    preview = serializers.BooleanField(default=False, help_text="Only say what would happen.")


class PrioritySerializer(serializers.Serializer[Any]):
    unit = serializers.UUIDField()
    priority = serializers.ChoiceField(choices_of(Priority))


class PrioritiesSerializer(serializers.Serializer[Any]):
    priorities = serializers.ListField(child=PrioritySerializer(), max_length=1000)


class StoreCorrectionSerializer(serializers.Serializer[Any]):
    holder = serializers.UUIDField()
    store = serializers.CharField(max_length=60)
    quantity = serializers.IntegerField(min_value=0, max_value=MOST_HELD)
    reason = serializers.CharField(max_length=LONGEST_REASON)


class DrawOnStockSerializer(serializers.Serializer[Any]):
    buying = serializers.BooleanField(
        default=False, help_text="Without a map, buy whatever the depot lacks."
    )


class ReplacementsSerializer(serializers.Serializer[Any]):
    elements = serializers.ListField(
        child=serializers.UUIDField(), max_length=100, help_text="The lost elements to replace."
    )


class NewcomersSerializer(serializers.Serializer[Any]):
    element = serializers.ListField(
        child=serializers.UUIDField(),
        max_length=100,
        required=False,
        help_text="A lost element to replace. Repeat it for each.",
    )
    design = serializers.UUIDField(required=False, help_text="Or the design of elements to add.")
    quantity = serializers.IntegerField(default=1, help_text="Of that design.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if bool(attrs.get("element")) == ("design" in attrs):
            raise serializers.ValidationError({"element": "Name lost elements, or else a design."})
        return attrs


class UpkeepSerializer(serializers.Serializer[Any]):
    auto_resupply = serializers.BooleanField()
    auto_repair = serializers.BooleanField()
    priority = serializers.ChoiceField(choices_of(Priority), required=False)
