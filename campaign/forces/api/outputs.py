"""What the API answers with."""

from typing import Any

from rest_framework import serializers

from campaign.choices import choices_of
from campaign.forces.models import CombatGroup, Element, Force, Unit
from rules.forces.roster import MOST_COUNT, MOST_MARKERS, PAST_LENGTH, Deed

Plain = serializers.Serializer[Any]


def markers_field(**options: Any) -> serializers.DictField:
    count = serializers.IntegerField(min_value=0, max_value=MOST_MARKERS)
    return serializers.DictField(child=count, **options)


def words_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class PastLineSerializer(Plain):
    kind = serializers.ChoiceField(choices_of(Deed))
    text = serializers.CharField(max_length=PAST_LENGTH)
    count = serializers.IntegerField(min_value=0, max_value=MOST_COUNT, default=1)


class RemainingSerializer(Plain):
    """What a unit goes to war with. Null stands for a full load."""

    markers = markers_field(allow_null=True, default=None)
    loads = serializers.IntegerField(
        min_value=0, max_value=MOST_COUNT, allow_null=True, default=None
    )
    fuel = serializers.IntegerField(
        min_value=0, max_value=MOST_COUNT, allow_null=True, default=None
    )


class ElementSerializer(serializers.ModelSerializer[Element]):
    design = serializers.UUIDField(source="design.uuid")
    design_name = serializers.CharField(source="design")
    points = serializers.IntegerField(source="design.points")
    damage = words_field()
    carrier = serializers.SerializerMethodField()

    class Meta:
        model = Element
        fields = [
            *("uuid", "key", "name", "design", "design_name", "points", "carrier", "attached"),
            *("status", "damage", "captured", "returns_on"),
        ]

    def get_carrier(self, element: Element) -> str | None:
        """The UUID of the element that it rides in."""
        carriers = (e for e in element.unit.establishment if e.pk == element.carrier_id)
        return next((str(carrier.uuid) for carrier in carriers), None)


class UnitSerializer(serializers.ModelSerializer[Unit]):
    force = serializers.UUIDField(source="force.uuid")
    group = serializers.CharField()
    battle_key = serializers.CharField(help_text="Its key in set-ups and reports.")
    points = serializers.IntegerField(help_text="Of the elements fit to fight.")
    munitions = markers_field(help_text="A full load, in markers.")
    remaining = RemainingSerializer()
    past = PastLineSerializer(many=True)
    elements = ElementSerializer(source="establishment", many=True)

    class Meta:
        model = Unit
        fields = [
            *("uuid", "battle_key", "name", "force", "group", "status", "is_command", "posting"),
            *("points", "quality", "experience", "confidence", "leader", "leadership"),
            *("leader_wins", "munitions", "auto_resupply", "auto_repair", "notes", "remaining"),
            *("past", "elements"),
        ]


class CombatGroupSerializer(serializers.ModelSerializer[CombatGroup]):
    class Meta:
        model = CombatGroup
        fields = ["uuid", "name"]


class ForceSerializer(serializers.ModelSerializer[Force]):
    campaign = serializers.SlugField(source="faction.campaign.slug", allow_null=True)
    faction = serializers.SlugField(source="faction.key", allow_null=True)

    class Meta:
        model = Force
        fields = [
            *("uuid", "name", "ruleset", "campaign", "faction", "status", "umpire_note"),
            *("submissions", "method"),
        ]


class FindingSerializer(Plain):
    check = serializers.CharField(source="check.value")
    message = serializers.CharField()
    bars = serializers.BooleanField(help_text="If not, the umpire may approve the force anyway.")


class UnitCostSerializer(Plain):
    elements = serializers.IntegerField()
    ammunition = serializers.IntegerField()


class CommandBudgetSerializer(Plain):
    rolls = serializers.ListField(child=serializers.IntegerField())
    points = serializers.IntegerField()
    spent = serializers.IntegerField()


class SurveySerializer(Plain):
    """A force in full. `costs` are in the order of `units`."""

    force = ForceSerializer()
    points = serializers.IntegerField(source="audit.points")
    points_limit = serializers.IntegerField(source="terms.points_limit", allow_null=True)
    findings = FindingSerializer(source="audit.findings", many=True)
    command_budget = CommandBudgetSerializer(allow_null=True)
    groups = CombatGroupSerializer(source="force.groups", many=True)
    units = UnitSerializer(many=True)
    costs = UnitCostSerializer(source="audit.costs", many=True)


class SubmissionSerializer(Plain):
    force = serializers.UUIDField(source="force.uuid")
    submission = serializers.IntegerField(source="force.submissions")
    faction = serializers.SlugField(source="faction.key")
    method = serializers.CharField(source="force.method")
    points = serializers.IntegerField()
    units = serializers.IntegerField()
    checks = serializers.DictField(child=serializers.BooleanField(), help_text="True is a pass.")
    is_extra = serializers.BooleanField(help_text="Its faction has a force for each player.")
    replaces = serializers.BooleanField(help_text="It would replace a ready-made force.")
    findings = words_field(allow_null=True, help_text="Null for an umpire who is its enemy.")


class PreviewedUnitSerializer(Plain):
    group = serializers.CharField(source="unit.group")
    name = serializers.CharField(source="unit.name")
    quality = serializers.CharField(source="unit.quality")
    leadership = serializers.IntegerField(source="unit.leadership")
    designs = serializers.DictField(child=serializers.IntegerField(), help_text="Counts, by name.")
    points = serializers.IntegerField()


class RosterPreviewSerializer(Plain):
    uuid = serializers.UUIDField(source="pending.uuid")
    name = serializers.CharField(source="pending.name")
    points = serializers.IntegerField(source="audit.points")
    units = PreviewedUnitSerializer(many=True)
    findings = FindingSerializer(source="audit.findings", many=True)
    new_designs = words_field(help_text="They will be added to your library.")
    warnings = words_field()


class ToldSerializer(Plain):
    text = serializers.CharField()
    turn = serializers.IntegerField(allow_null=True, help_text="Null for its past.")


class SnapshotSerializer(Plain):
    label = serializers.CharField()  # type: ignore[assignment]
    strength = serializers.IntegerField()
    damaged = serializers.IntegerField()
    experience = serializers.IntegerField()
    quality = serializers.CharField()


class StorySerializer(Plain):
    battles = serializers.IntegerField(source="tally.battles")
    kills = serializers.IntegerField(source="tally.kills")
    points_destroyed = serializers.IntegerField()
    victims = serializers.DictField(child=serializers.IntegerField(), help_text="Kills by design.")
    aces = serializers.DictField(child=serializers.IntegerField(), help_text="Kills by element.")
    losses = ToldSerializer(many=True)
    leaders = ToldSerializer(many=True)
    honours = ToldSerializer(many=True)
    snapshots = SnapshotSerializer(many=True)
