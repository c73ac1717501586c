from typing import Any

from rest_framework import serializers

from campaign.scenarios.entries import Entry
from campaign.scenarios.forms import MOST_SEED, USUAL_GROUND, uploaded_text
from campaign.scenarios.wording import house_rules_in_words, sides_in_words
from rules.scenarios.ground import LONGEST_SIDE, SHORTEST_SIDE
from rules.scenarios.landscapes import Landscape


def _point() -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField())


class ScenarioFeatureSerializer(serializers.Serializer[Any]):
    terrain = serializers.CharField()
    name = serializers.CharField()
    level = serializers.IntegerField()
    armour = serializers.IntegerField(help_text="Of a building.")
    points = serializers.ListField(child=_point())


class ScenarioGroundSerializer(serializers.Serializer[Any]):
    width = serializers.FloatField()
    depth = serializers.FloatField()
    features = ScenarioFeatureSerializer(many=True)


class ScenarioObjectiveSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    at = _point()
    value = serializers.IntegerField(allow_null=True, help_text="Null if it is drawn in secret.")


class ScenarioUnitSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    quality = serializers.CharField()
    elements = serializers.CharField()
    notes = serializers.CharField()
    points = serializers.IntegerField()


class ScenarioSideSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    role = serializers.CharField()
    terms = serializers.ListField(child=serializers.CharField())
    points = serializers.IntegerField()
    points_limit = serializers.IntegerField(allow_null=True)
    units = ScenarioUnitSerializer(many=True)


class ScenarioListingSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(help_text="A built-in scenario's name, or a written one's uuid.")
    title = serializers.CharField()
    ruleset = serializers.CharField()
    author = serializers.CharField(allow_null=True, help_text="Null if it is built in.")
    shared = serializers.BooleanField()
    revision = serializers.IntegerField(allow_null=True)


class ScenarioDetailSerializer(ScenarioListingSerializer):
    briefing = serializers.CharField()
    turn_limit = serializers.IntegerField()
    battlefield = ScenarioGroundSerializer()
    objectives = ScenarioObjectiveSerializer(many=True)
    house_rules = serializers.ListField(child=serializers.CharField())
    sides = ScenarioSideSerializer(many=True)


def listing(entry: Entry) -> dict[str, Any]:
    written = entry.written
    return {
        "key": entry.key,
        "title": entry.scenario.title,
        "ruleset": entry.setup.ruleset,
        "author": str(written.owner) if written else None,
        "shared": written.shared if written else bool(entry.key),
        "revision": written.revision if written else None,
    }


def in_full(entry: Entry) -> Any:
    scenario = entry.scenario
    details = {
        "briefing": scenario.briefing,
        "turn_limit": scenario.turn_limit,
        "battlefield": scenario.battlefield,
        "objectives": scenario.objectives,
        "house_rules": house_rules_in_words(entry.setup),
        "sides": sides_in_words(entry),
    }
    return ScenarioDetailSerializer(listing(entry) | details).data


class ScenarioTextSerializer(serializers.Serializer[Any]):
    """Send the file as `text`, or upload it as `file`."""

    text = serializers.CharField(required=False, trim_whitespace=False)
    file = serializers.FileField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if file := attrs.pop("file", None):
            attrs["text"] = uploaded_text(file)
        if "text" not in attrs and not self.partial:
            raise serializers.ValidationError({"text": "Send the scenario's text, or a file."})
        return attrs


class NewScenarioSerializer(ScenarioTextSerializer):
    shared = serializers.BooleanField(default=False)
    uuid = serializers.UUIDField(required=False, help_text="Makes a repeated request harmless.")


class ScenarioChangeSerializer(ScenarioTextSerializer):
    shared = serializers.BooleanField(required=False)
    revision = serializers.IntegerField(
        required=False, help_text="The one that you edited. If it is not the latest: 409."
    )


class GroundWantedSerializer(serializers.Serializer[Any]):
    landscape = serializers.ChoiceField([each.value for each in Landscape])
    seed = serializers.IntegerField(min_value=0, max_value=MOST_SEED, default=USUAL_GROUND["seed"])
    width = serializers.IntegerField(
        min_value=SHORTEST_SIDE, max_value=LONGEST_SIDE, default=USUAL_GROUND["width"]
    )
    depth = serializers.IntegerField(
        min_value=SHORTEST_SIDE, max_value=LONGEST_SIDE, default=USUAL_GROUND["depth"]
    )


class OneOffWantedSerializer(serializers.Serializer[Any]):
    token = serializers.UUIDField(required=False, help_text="Makes a repeated request harmless.")


class OneOffSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField(help_text="Follow it under /battles/.")
    title = serializers.CharField()
