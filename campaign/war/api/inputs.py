"""What requests may say."""

from typing import Any

from rest_framework import serializers

from campaign.war.founding import MOST_POINTS, MOST_RUNGS, Command
from campaign.war.models import MOST_FACTIONS
from campaign.war.rollback import LONGEST_REASON
from rules.campaign.ladder import LADDERS
from rules.campaign.settings import PRESETS, SETTINGS
from rules.registry import DEFAULT_RULESET


class FactionPlanSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=60)
    command = serializers.ChoiceField(Command.choices, default=Command.PLAYER.value)


def _link() -> serializers.IntegerField:
    return serializers.IntegerField(
        allow_null=True, default=None, help_text="The next battle's number. Null ends the war."
    )


class RungPlanSerializer(serializers.Serializer[Any]):
    """Factions and battles are numbered from 1. Results are the attacker's."""

    title = serializers.CharField(max_length=80, default="", allow_blank=True)
    scenario = serializers.CharField(max_length=120, help_text="A key from /scenarios/.")
    attacker = serializers.IntegerField(default=1)
    defender = serializers.IntegerField(default=2)
    on_win = _link()
    on_draw = _link()
    on_loss = _link()


class LadderPlanSerializer(serializers.Serializer[Any]):
    ladder = serializers.ListField(child=RungPlanSerializer(), max_length=MOST_RUNGS)


class CampaignPlanSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField(required=False, help_text="Makes a repeated request harmless.")
    name = serializers.CharField(max_length=80)
    ruleset = serializers.CharField(max_length=40, default=DEFAULT_RULESET)
    factions = serializers.ListField(child=FactionPlanSerializer(), max_length=MOST_FACTIONS)
    points_limit = serializers.IntegerField(
        min_value=1,
        max_value=MOST_POINTS,
        default=None,
        help_text="Left out, what 4,000 requisition buys.",
    )
    preset = serializers.ChoiceField(list(PRESETS), default=next(iter(PRESETS)))
    ladder_preset = serializers.ChoiceField(list(LADDERS), default=next(iter(LADDERS)))
    ladder = serializers.ListField(
        child=RungPlanSerializer(),
        max_length=MOST_RUNGS,
        required=False,
        help_text="Takes the place of `ladder_preset`.",
    )


class CampaignRulesSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {
            setting.name: serializers.IntegerField(
                min_value=setting.bounds[0],
                max_value=setting.bounds[1],
                required=False,
                help_text=setting.title,
            )
            if setting.bounds
            else serializers.BooleanField(required=False, help_text=setting.title)
            for setting in SETTINGS
        }

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            raise serializers.ValidationError({unknown[0]: "There is no such setting."})
        return attrs


class MusterSerializer(serializers.Serializer[Any]):
    force = serializers.CharField(max_length=200, help_text="The key of a ready-made force.")


class CampaignFightSerializer(serializers.Serializer[Any]):
    turn = serializers.UUIDField(
        required=False, help_text="With it, a repeated request never fights the battle after."
    )


class RollbackPlanSerializer(serializers.Serializer[Any]):
    turn = serializers.UUIDField(help_text="The turn to open again.")
    reason = serializers.CharField(max_length=LONGEST_REASON)


class CampaignInviteSerializer(serializers.Serializer[Any]):
    faction = serializers.SlugField(required=False, help_text="With none, it admits spectators.")
