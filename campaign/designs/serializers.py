from typing import Any

from rest_framework import serializers

from campaign.designs.forms import SOURCES
from campaign.designs.models import KIND_NAMES, Design
from campaign.designs.selectors import SORTS
from campaign.designs.spreadsheets import Effect
from rules.engine.design_sheet import NAME_LENGTH, NOTES_LENGTH
from rules.registry import DEFAULT_RULESET

Plain = serializers.Serializer[Any]


def _spec(**options: Any) -> serializers.DictField:
    return serializers.DictField(help_text="In the ruleset's own terms.", **options)


class DesignSerializer(serializers.ModelSerializer[Design]):
    owner = serializers.CharField(allow_null=True, help_text="Null for the starter set.")
    spec = _spec()

    class Meta:
        model = Design
        fields = [
            *("uuid", "ruleset", "name", "mark", "owner", "shared", "frozen", "notes", "spec"),
            *("points", "kind", "symbol", "summary", "legal"),
        ]
        validators: list[Any] = []


class DesignSearchSerializer(Plain):
    q = serializers.CharField(required=False, allow_blank=True)
    kind = serializers.ChoiceField([kind.value for kind in KIND_NAMES], required=False)
    source = serializers.ChoiceField([source.value for source in SOURCES], required=False)  # type: ignore[assignment]
    ruleset = serializers.CharField(required=False)
    sort = serializers.ChoiceField([key for key, _ in SORTS if key], required=False)


class DesignChangeSerializer(Plain):
    name = serializers.CharField(max_length=NAME_LENGTH)
    spec = _spec()
    notes = serializers.CharField(max_length=NOTES_LENGTH, allow_blank=True, required=False)
    shared = serializers.BooleanField(required=False)


class NewDesignSerializer(DesignChangeSerializer):
    ruleset = serializers.CharField(default=DEFAULT_RULESET)


class DesignCopySerializer(Plain):
    name = serializers.CharField(max_length=NAME_LENGTH)


class DraftDesignSerializer(Plain):
    ruleset = serializers.CharField(default=DEFAULT_RULESET)
    spec = _spec()


class CostLineSerializer(Plain):
    label = serializers.CharField()  # type: ignore[assignment]
    points = serializers.IntegerField()
    capacity = serializers.IntegerField()
    working = serializers.CharField()


class BrokenRuleSerializer(Plain):
    rule = serializers.CharField()
    field = serializers.CharField()
    message = serializers.CharField()


class AppraisalSerializer(Plain):
    points = serializers.IntegerField()
    capacity = serializers.IntegerField()
    capacity_used = serializers.IntegerField()
    legal = serializers.BooleanField()
    lines = CostLineSerializer(many=True)
    problems = BrokenRuleSerializer(many=True)


class CardStatSerializer(Plain):
    label = serializers.CharField()  # type: ignore[assignment]
    value = serializers.CharField()


class CardCellSerializer(Plain):
    text = serializers.CharField()
    colours = serializers.ListField(child=serializers.CharField())
    note = serializers.CharField()


class CardTableSerializer(Plain):
    headings = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=CardCellSerializer(many=True))


class CardTermSerializer(Plain):
    name = serializers.CharField()
    meaning = serializers.CharField()


class RecordCardSerializer(Plain):
    stats = CardStatSerializer(many=True)
    tables = CardTableSerializer(many=True)
    terms = CardTermSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class KillTargetSerializer(Plain):
    target = serializers.UUIDField(help_text="A design of the same ruleset.")


class KillStepSerializer(Plain):
    reach = serializers.IntegerField()
    chance = serializers.CharField(help_text='An exact fraction, such as "5/12".')


class KillCurveSerializer(Plain):
    weapon = serializers.CharField()
    steps = KillStepSerializer(many=True)


class KillChartSerializer(Plain):
    curves = KillCurveSerializer(many=True)
    unit = serializers.CharField()
    caption = serializers.CharField()


class DesignUploadSerializer(Plain):
    ruleset = serializers.CharField(default=DEFAULT_RULESET)
    file = serializers.FileField()


class ImportedDesignSerializer(Plain):
    name = serializers.CharField(source="design.name")
    points = serializers.IntegerField(source="design.points")
    legal = serializers.BooleanField(source="design.legal")
    effect = serializers.ChoiceField([effect.value for effect in Effect])


class DesignImportSerializer(Plain):
    uuid = serializers.UUIDField()
    warnings = serializers.ListField(child=serializers.CharField())
    designs = ImportedDesignSerializer(many=True)
