"""What responses say. Only `EffectSerializer` holds a faction's secrets."""

from typing import Any

from rest_framework import serializers

from accounts.models import Invitation
from campaign.history.api import CheckSerializer, RollModifierSerializer
from campaign.war.models import Campaign, Engagement, Faction, Participant, Rung, Turn
from jobs.models import Job


class CampaignSerializer(serializers.ModelSerializer[Campaign]):
    class Meta:
        model = Campaign
        fields = [
            *("uuid", "slug", "name", "kind", "ruleset"),
            *("status", "ending", "points_limit", "timeline"),
        ]


class FactionSerializer(serializers.ModelSerializer[Faction]):
    players = serializers.SerializerMethodField()

    class Meta:
        model = Faction
        fields = ["uuid", "number", "key", "name", "alliance", "is_computer", "players"]

    def get_players(self, faction: Faction) -> list[str]:
        return [str(membership.user) for membership in faction.memberships.all()]


class ScoreSerializer(serializers.Serializer[Any]):
    faction = FactionSerializer()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    victory_points = serializers.IntegerField()
    points_destroyed = serializers.IntegerField()
    points_lost = serializers.IntegerField()


def _number_of(relation: str) -> serializers.IntegerField:
    return serializers.IntegerField(source=f"{relation}.number", allow_null=True)


class RungSerializer(serializers.ModelSerializer[Rung]):
    scenario = serializers.CharField(source="scenario_key")
    attacker = _number_of("attacker")
    defender = _number_of("defender")
    on_win = _number_of("on_win")
    on_draw = _number_of("on_draw")
    on_loss = _number_of("on_loss")

    class Meta:
        model = Rung
        fields = [
            "number",
            "title",
            "scenario",
            "attacker",
            "defender",
            "on_win",
            "on_draw",
            "on_loss",
        ]


class CampaignTurnSerializer(serializers.ModelSerializer[Turn]):
    rung = _number_of("rung")
    rollback_reason = serializers.CharField(source="rollback.reason", allow_null=True)

    class Meta:
        model = Turn
        fields = [
            *("uuid", "number", "phase", "timeline", "abandoned"),
            *("rung", "opened_at", "rollback_reason"),
        ]


class RuleChangeSerializer(serializers.Serializer[Any]):
    from_turn = serializers.IntegerField()
    changes = serializers.ListField(child=serializers.CharField())


class SituationSerializer(serializers.Serializer[Any]):
    campaign = CampaignSerializer()
    role = serializers.CharField(help_text="Yours.")
    factions_seen = serializers.ListField(
        child=serializers.CharField(), help_text="The keys of those whose secrets you may know."
    )
    turn = CampaignTurnSerializer(help_text="Turn 0 is the muster.")
    standings = ScoreSerializer(many=True)
    ladder = RungSerializer(many=True)


class ParticipantSerializer(serializers.ModelSerializer[Participant]):
    faction = serializers.CharField(source="faction.key")

    class Meta:
        model = Participant
        fields = ["faction", "outcome", "victory_points", "points_destroyed", "points_lost"]


class EngagementSerializer(serializers.ModelSerializer[Engagement]):
    battle = serializers.UUIDField(source="battle.uuid")
    status = serializers.CharField(source="battle.status")
    turn = _number_of("turn")
    timeline = serializers.IntegerField(source="turn.timeline")
    participants = ParticipantSerializer(many=True)

    class Meta:
        model = Engagement
        fields = ["battle", "title", "status", "turn", "timeline", "applied_at", "participants"]


class MettleSerializer(serializers.Serializer[Any]):
    quality = serializers.CharField()
    experience = serializers.IntegerField()
    confidence = serializers.CharField()
    leadership = serializers.IntegerField()


class ElementAftermathSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    name = serializers.CharField()
    fate = serializers.CharField(help_text="In the battle.")
    sequel = serializers.CharField(help_text="Kept, salvaged, returning, captured or lost.")
    damage = serializers.ListField(child=serializers.CharField())


class KillSerializer(serializers.Serializer[Any]):
    by = serializers.CharField()
    design = serializers.CharField()
    points = serializers.IntegerField()


class UnitAftermathSerializer(serializers.Serializer[Any]):
    fought = serializers.BooleanField()
    before = MettleSerializer()
    after = MettleSerializer()
    elements = ElementAftermathSerializer(many=True)
    kills = KillSerializer(many=True)
    awards = RollModifierSerializer(many=True, help_text="Of experience.")
    honours = serializers.ListField(child=serializers.CharField())
    spent = serializers.DictField(child=serializers.IntegerField())
    lost = serializers.DictField(child=serializers.IntegerField())
    rolls = CheckSerializer(source="checks", many=True)


class EffectSerializer(serializers.Serializer[Any]):
    unit = serializers.UUIDField(source="unit.uuid")
    name = serializers.CharField(source="unit.name")
    aftermath = UnitAftermathSerializer()


class ReadyMadeSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    description = serializers.CharField(source="label")
    points = serializers.IntegerField()


class CampaignInvitationSerializer(serializers.ModelSerializer[Invitation]):
    faction = serializers.CharField(source="details.faction", help_text="Empty for spectators.")
    url = serializers.SerializerMethodField()

    class Meta:
        model = Invitation
        fields = ["uuid", "faction", "url", "single_use", "expires_at"]

    def get_url(self, invitation: Invitation) -> str:
        return str(self.context["request"].build_absolute_uri(invitation.get_absolute_url()))


class CampaignJobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["uuid", "title", "state", "reason", "attempts", "progress", "created_at"]


class ErrandSerializer(serializers.Serializer[Any]):
    about = serializers.CharField(help_text="The name of the campaign or battle.")
    text = serializers.CharField()
    url = serializers.CharField(help_text="The page to go to.")
