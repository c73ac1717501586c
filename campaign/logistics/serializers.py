from typing import Any

from rest_framework import serializers

from campaign.history.api import TIMELINE_FIELDS, OnATimeline
from campaign.logistics.models import AccountKind, LedgerEntry
from campaign.logistics.purchases import LARGEST_PURCHASE


def _stock(help_text: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text=help_text)


class ShelfSerializer(serializers.Serializer[Any]):
    store = serializers.CharField(
        help_text="Munitions are like `rounds/medium/HEF`, `DFO/HEF` or `markers/mines`."
    )
    quantity = serializers.IntegerField()
    wanted = serializers.IntegerField(help_text="By all the units together.")
    price = serializers.IntegerField(help_text="Of one, in requisition.")


class QuoteSerializer(serializers.Serializer[Any]):
    element = serializers.UUIDField(source="element.uuid")
    name = serializers.CharField(source="element.name")
    cost = serializers.IntegerField()


class NeedsSerializer(serializers.Serializer[Any]):
    unit = serializers.UUIDField(source="unit.uuid")
    name = serializers.CharField(source="unit.name")
    held = _stock("By store.")
    full_load = _stock("By store.")
    lacking = _stock("By store.")
    repairs = QuoteSerializer(many=True, help_text="Each costs spares.")
    vacancies = QuoteSerializer(many=True, help_text="Each costs requisition to fill.")
    dilutions = _stock("The fewest replacements that bring a `test` of quality, or a `drop`.")


class SupplySerializer(serializers.Serializer[Any]):
    requisition = serializers.IntegerField()
    depot = ShelfSerializer(source="shelves", many=True)
    units = NeedsSerializer(many=True)


class LedgerAccountSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(AccountKind.choices)
    name = serializers.CharField(source="__str__")
    unit = serializers.UUIDField(source="unit.uuid", allow_null=True)


class LedgerEntrySerializer(OnATimeline, serializers.ModelSerializer[LedgerEntry]):
    debited = LedgerAccountSerializer(source="source")
    credited = LedgerAccountSerializer(source="target")
    by = serializers.CharField(allow_null=True, help_text="Null for the staff.")

    class Meta:
        model = LedgerEntry
        fields = [
            *TIMELINE_FIELDS,
            "store",
            "quantity",
            "debited",
            "credited",
            "cause",
            "note",
            "by",
        ]


class PurchaseSerializer(serializers.Serializer[Any]):
    store = serializers.CharField(max_length=60)
    quantity = serializers.IntegerField(min_value=1, max_value=LARGEST_PURCHASE)
    request_key = serializers.CharField(
        max_length=100, default="", help_text="A second request with the same key buys nothing."
    )


class DrawOnStockSerializer(serializers.Serializer[Any]):
    buying = serializers.BooleanField(default=False, help_text="Buy whatever the depot lacks.")


class IssuedSerializer(serializers.Serializer[Any]):
    issued = _stock("What the unit gained, by store.")


class ReplacementsSerializer(serializers.Serializer[Any]):
    elements = serializers.ListField(
        child=serializers.UUIDField(), max_length=100, help_text="The lost elements to replace."
    )


class UpkeepSerializer(serializers.Serializer[Any]):
    auto_resupply = serializers.BooleanField()
    auto_repair = serializers.BooleanField()


class ChangedSerializer(serializers.Serializer[Any]):
    changed = serializers.BooleanField(help_text="False if it had been done already.")
