"""What the API is asked with."""

from typing import Any

from rest_framework import serializers

from campaign.choices import choices_of
from campaign.forces.api.outputs import (
    PastLineSerializer,
    Plain,
    RemainingSerializer,
    markers_field,
    words_field,
)
from campaign.forces.approval import NOTE_LENGTH
from campaign.war.founding import MOST_POINTS
from rules.engine.setup import Posting
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence, Quality
from rules.forces.command_markers import Method
from rules.forces.names import LEADER_LENGTH, NAME_LENGTH
from rules.forces.roster import MOST_COUNT, MOST_IN_A_UNIT, MOST_PAST, NOTES_LENGTH, PAST_LENGTH
from rules.registry import DEFAULT_RULESET


def _name(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=NAME_LENGTH, **options)


class OnceSerializer(Plain):
    request_key = serializers.CharField(
        max_length=100, default="", help_text="Sent again with the same key, a request acts once."
    )


class ForFactionSerializer(Plain):
    campaign = serializers.SlugField(default="", help_text="Leave out for a force of your own.")
    faction = serializers.SlugField(default="")


class ForceCopySerializer(OnceSerializer, ForFactionSerializer):
    units = serializers.ListField(
        child=serializers.UUIDField(), required=False, max_length=1000, help_text="Only these."
    )


class NewForceSerializer(OnceSerializer, ForFactionSerializer):
    name = _name()
    ruleset = serializers.CharField(default=DEFAULT_RULESET, help_text="Outside a campaign.")


class RenameSerializer(Plain):
    name = _name()


class MethodSerializer(Plain):
    method = serializers.ChoiceField(choices_of(Method))


class NewGroupSerializer(OnceSerializer):
    name = _name(default="")


class NewElementsSerializer(OnceSerializer):
    design = serializers.UUIDField()
    count = serializers.IntegerField(min_value=1, max_value=MOST_IN_A_UNIT, default=1)


class NewUnitSerializer(NewElementsSerializer):
    name = _name(default="", help_text="Made up if left out.")


class UnitChangeSerializer(Plain):
    """Name, leader and notes can change at any time; the rest only in a draft."""

    name = _name(required=False)
    leader = serializers.CharField(max_length=LEADER_LENGTH, required=False)
    notes = serializers.CharField(max_length=NOTES_LENGTH, allow_blank=True, required=False)
    group = serializers.UUIDField(required=False)
    is_command = serializers.BooleanField(required=False)
    posting = serializers.ChoiceField(choices_of(Posting), required=False)
    quality = serializers.ChoiceField(choices_of(Quality), required=False)
    leadership = serializers.IntegerField(
        min_value=BEST_LEADERSHIP, max_value=WORST_LEADERSHIP, required=False
    )
    confidence = serializers.ChoiceField(choices_of(Confidence), required=False)
    experience = serializers.IntegerField(min_value=0, max_value=MOST_COUNT, required=False)
    leader_wins = serializers.IntegerField(min_value=0, max_value=MOST_COUNT, required=False)
    munitions = markers_field(required=False)
    remaining = RemainingSerializer(required=False)
    past = serializers.ListField(child=PastLineSerializer(), max_length=MOST_PAST, required=False)


class ElementChangeSerializer(Plain):
    name = _name(required=False)
    unit = serializers.UUIDField(required=False, help_text="Attaches it to that unit.")
    carrier = serializers.UUIDField(allow_null=True, required=False)
    attached = serializers.BooleanField(required=False)
    condition = serializers.CharField(
        max_length=2000, required=False, help_text='Such as "fit", "damaged" or "wreck".'
    )


class StoryLineSerializer(Plain):
    text = serializers.CharField(max_length=PAST_LENGTH)


class PhotoUploadSerializer(Plain):
    photo = serializers.FileField()


class RosterUploadSerializer(ForFactionSerializer):
    file = serializers.FileField()
    name = _name(default="", help_text="That of the file, if left out.")
    ruleset = serializers.CharField(default=DEFAULT_RULESET, help_text="Outside a campaign.")


class ForceReturnSerializer(Plain):
    submission = serializers.IntegerField(help_text="As the list of submissions gave it.")
    note = serializers.CharField(max_length=NOTE_LENGTH, default="")


class ForceApprovalSerializer(ForceReturnSerializer):
    waiving = serializers.BooleanField(default=False, help_text="Overlook any failed checks.")


class LimitsSerializer(Plain):
    points_limit = serializers.IntegerField(min_value=1, max_value=MOST_POINTS)
    options = serializers.DictField(child=serializers.BooleanField(), default=dict)
    banned = words_field(default=list)
    banned_munitions = words_field(default=list)
    technologies = serializers.DictField(
        child=serializers.CharField(), read_only=True, help_text="What can be banned, by key."
    )
    munitions = words_field(read_only=True)
