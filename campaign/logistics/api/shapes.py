from typing import Any

from rest_framework import serializers

from campaign.choices import choices_of
from campaign.history.api import TIMELINE_FIELDS, OnATimeline
from campaign.logistics.models import Account, AccountKind, LedgerEntry, Purchase, SupplyReturn
from rules.campaign.experience import Dilution
from rules.campaign.resupply import Want

Shape = serializers.Serializer[Any]


def _stock(help_text: str = "By store.", **more: Any) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text=help_text, **more)


def _sectors(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text)


class ShelfSerializer(Shape):
    store = serializers.CharField(
        help_text="Munitions are like `rounds/medium/HEF`, `DFO/HEF` or `markers/mines`."
    )
    quantity = serializers.IntegerField(help_text="In all the depots together.")
    wanted = serializers.IntegerField(help_text="By all the units together.")
    on_the_road = serializers.IntegerField()
    on_order = serializers.IntegerField()
    price = serializers.IntegerField(help_text="Of one, in requisition.")


class DepotSerializer(Shape):
    sector = serializers.CharField()
    name = serializers.CharField()
    supplies = serializers.BooleanField(help_text="False of a spaceport with no depot.")
    stock = _stock("By store. Null for an ally's.", allow_null=True)


class ConvoySerializer(Shape):
    uuid = serializers.UUIDField()
    name = serializers.CharField()
    sector = serializers.CharField()
    way = _sectors("From where it is. Empty if that is cut.")
    destination = serializers.CharField()
    cargo = _stock()
    returning = serializers.BooleanField()
    turns = serializers.IntegerField(allow_null=True, help_text="Until it arrives.")
    status = serializers.CharField()


class SentSerializer(Shape):
    uuid = serializers.UUIDField()
    name = serializers.CharField()


class QuoteSerializer(Shape):
    element = serializers.UUIDField(source="element.uuid")
    name = serializers.CharField(source="element.name")
    cost = serializers.IntegerField()


class RepairSerializer(QuoteSerializer):
    store = serializers.CharField(help_text="`spares`, or `replacements` for a team.")
    delay = serializers.CharField(allow_null=True, help_text="Why upkeep will not repair it.")


class ShortageSerializer(Shape):
    store = serializers.CharField()
    lacking = serializers.IntegerField()
    left = serializers.IntegerField()
    want = serializers.ChoiceField(choices_of(Want))
    reason = serializers.CharField()


class NeedsSerializer(Shape):
    unit = serializers.UUIDField(source="needs.unit.uuid")
    name = serializers.CharField(source="needs.unit.name")
    group = serializers.CharField(source="needs.unit.group.key")
    priority = serializers.CharField(source="needs.unit.priority")
    supplied = serializers.BooleanField()
    hunger = serializers.IntegerField(source="needs.unit.hunger", help_text="Turns running.")
    held = _stock(source="needs.held")
    full_load = _stock(source="needs.full_load")
    lacking = _stock(source="needs.lacking")
    shortages = ShortageSerializer(many=True, help_text="Next turn, if it fights no battle.")
    repairs = RepairSerializer(many=True, help_text="Each is paid in its `store`.")
    vacancies = QuoteSerializer(many=True, help_text="Each costs requisition to fill.")
    dilutions = _stock("The fewest replacements that bring a `test` of quality, or a `drop`.")


class PurchaseSerializer(serializers.ModelSerializer[Purchase]):
    class Meta:
        model = Purchase
        fields = ["uuid", "kind", "state", "title", "cost", "quantity", "store", "sector"]


class SupplySerializer(Shape):
    requisition = serializers.IntegerField()
    income = serializers.IntegerField(help_text="At the next upkeep, as things stand.")
    depot = ShelfSerializer(source="shelves", many=True)
    places = DepotSerializer(many=True)
    units = NeedsSerializer(source="cards", many=True)
    convoys = ConvoySerializer(many=True)
    on_order = PurchaseSerializer(many=True)


class SupplyPictureSerializer(Shape):
    supplied = _stock("The sectors in supply, and their routes from a depot.")
    lines = serializers.DictField(child=_sectors("From its depot."), help_text="By group.")
    depots = DepotSerializer(many=True)
    convoys = ConvoySerializer(many=True)


class SupplyReturnSerializer(serializers.ModelSerializer[SupplyReturn]):
    turn = serializers.IntegerField(source="turn.number")

    class Meta:
        model = SupplyReturn
        fields = ["turn", "units", "units_in_supply", "units_short", "requisition", "stores_worth"]


class LineRefusalSerializer(Shape):
    code = serializers.CharField()
    message = serializers.CharField()
    field = serializers.CharField(allow_null=True)


class ReceiptSerializer(Shape):
    purchase = PurchaseSerializer(allow_null=True)
    refusal = LineRefusalSerializer(allow_null=True)


class ReceiptsSerializer(Shape):
    receipts = ReceiptSerializer(many=True, help_text="One a line. None if it was met already.")


class DesignOnSaleSerializer(Shape):
    uuid = serializers.UUIDField()
    name = serializers.CharField(source="__str__")
    points = serializers.IntegerField()


class UnitMettleSerializer(Shape):
    quality = serializers.CharField()
    experience = serializers.IntegerField()
    confidence = serializers.CharField()
    leadership = serializers.IntegerField()


class RegroupedSerializer(Shape):
    unit = serializers.UUIDField(allow_null=True, help_text="The one that takes the elements.")
    mettle = UnitMettleSerializer()
    test = serializers.BooleanField(help_text="In a preview: it may yet drop a level of quality.")


class IntakeSerializer(Shape):
    cost = serializers.IntegerField(help_text="In requisition.")
    funds = serializers.IntegerField(help_text="Before it is paid.")
    on_order = serializers.IntegerField(help_text="Earlier newcomers, who arrive with these.")
    fit = serializers.IntegerField(help_text="The unit's fit elements, once they all have.")
    effect = serializers.ChoiceField(choices_of(Dilution), help_text="On its quality.")
    after = UnitMettleSerializer(help_text="With a test, if it passes.")
    failed = UnitMettleSerializer(allow_null=True, help_text="If it fails the test.")
    percent = serializers.IntegerField(help_text="Its chance of passing.")


class LedgerAccountSerializer(Shape):
    kind = serializers.ChoiceField(AccountKind.choices)
    name = serializers.CharField(source="__str__")
    unit = serializers.UUIDField(source="unit.uuid", allow_null=True)


class HolderSerializer(LedgerAccountSerializer):
    """Needs the faction's `books` in its context."""

    uuid = serializers.UUIDField()
    held = serializers.SerializerMethodField(help_text="By store.")

    def get_held(self, account: Account) -> dict[str, int]:
        return dict(self.context["books"].held(account))


class LedgerEntrySerializer(OnATimeline, serializers.ModelSerializer[LedgerEntry]):
    debited = LedgerAccountSerializer(source="source")
    credited = LedgerAccountSerializer(source="target")
    by = serializers.CharField(allow_null=True, help_text="Null for the staff.")

    class Meta:
        model = LedgerEntry
        fields = [
            *TIMELINE_FIELDS,
            *("store", "quantity", "debited", "credited", "cause", "note", "by"),
        ]


class FlowSerializer(Shape):
    debited = serializers.CharField(source="source")
    credited = serializers.CharField(source="target")
    why = serializers.CharField()
    quantity = serializers.IntegerField()


class StatementSerializer(Shape):
    store = serializers.CharField()
    came_in = FlowSerializer(many=True)
    moved = FlowSerializer(many=True)
    went_out = FlowSerializer(many=True)
    total_in = serializers.IntegerField()
    total_out = serializers.IntegerField()
    total_held = serializers.IntegerField()


class IssuedSerializer(Shape):
    issued = _stock("What the unit gained, by store.")


class CorrectedSerializer(Shape):
    change = serializers.IntegerField()


class ChangedSerializer(Shape):
    changed = serializers.BooleanField(help_text="False if it had been done already.")


class WaybillLineSerializer(Shape):
    what = serializers.CharField(help_text="Who received it, or how it was lost.")
    stores = _stock()
    is_lost = serializers.BooleanField()


class WaybillSerializer(Shape):
    uuid = serializers.UUIDField()
    name = serializers.CharField()
    loaded = _stock()
    lines = WaybillLineSerializer(many=True)
    aboard = _stock("What was loaded, less the lines.")


class DestinationSerializer(Shape):
    to_group = serializers.CharField(help_text="Empty for a depot.")
    to_sector = serializers.CharField(help_text="Empty for a group.")
    description = serializers.CharField(help_text="Its name, and how far it is.")


class GroupWantSerializer(Shape):
    group = serializers.CharField(source="key")
    stores = _stock("What it lacks, beyond what is on the road to it.")


class SupplyChoicesSerializer(Shape):
    depot_sites = _sectors("Where a new depot could be.")
    destinations = serializers.DictField(
        child=DestinationSerializer(many=True), help_text="What a convoy can reach, by its origin."
    )
    wants = GroupWantSerializer(many=True)
