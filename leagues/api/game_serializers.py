"""Draws, lists, fixtures and results as the API shows and takes them."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from leagues import limits
from leagues.api.serializers import (
    Base,
    LeagueEntrySerializer,
    LeagueRoundSerializer,
    count,
    moment,
    reason,
    seen,
)
from leagues.models import Fixture, Line
from leagues.words import status
from rules.campaign.ladder import Outcome
from rules.league.games import How


class LeaguePlanSerializer(Base):
    number = serializers.IntegerField(min_value=1, max_value=limits.MOST_ROUNDS)


class LeaguePreviewSerializer(Base):
    afresh = serializers.BooleanField(default=False, help_text="Drop any changes made by hand.")
    playoff = count(2, limits.MOST_ENTRIES, help_text="Draft a play-off of this many players.")


class LeaguePairingSerializer(Base):
    attacker = LeagueEntrySerializer()
    defender = LeagueEntrySerializer(allow_null=True, help_text="Null for the bye.")
    warning = serializers.CharField()


class LeagueDraftSerializer(Base):
    round = LeagueRoundSerializer()
    mark = serializers.CharField(help_text="Send it back as `seen`.")
    pairings = LeaguePairingSerializer(many=True)


class LeagueSwapSerializer(Base):
    one = serializers.UUIDField()
    other = serializers.UUIDField()
    seen = seen("draft's mark")


class LeaguePublishingSerializer(Base):
    starts_at = moment()
    ends_at = moment()
    days_apart = count(1, limits.MOST_DAYS_APART, help_text="Publishes a whole round robin.")
    seen = seen("draft's mark")


class LeagueHandInSerializer(Base):
    entry = serializers.UUIDField()
    force = serializers.UUIDField()


class ForceListSerializer(Base):
    uuid = serializers.UUIDField()
    name = serializers.CharField()
    points = serializers.IntegerField()
    submitted_at = serializers.DateTimeField()
    is_late = serializers.BooleanField()


class ListedUnitSerializer(Base):
    name = serializers.CharField()
    quality = serializers.CharField()
    leadership = serializers.IntegerField()
    elements = serializers.DictField(child=serializers.IntegerField())
    markers = serializers.CharField()


class ForceListDetailSerializer(ForceListSerializer):
    units = ListedUnitSerializer(many=True)


class LeagueListingSerializer(Base):
    entry = LeagueEntrySerializer()
    is_handed_in = serializers.BooleanField()
    list = ForceListSerializer(source="readable", allow_null=True, help_text="Null while secret.")


class LeagueLineSerializer(Base):
    outcome = serializers.ChoiceField([each.value for each in Outcome])
    objectives = count(0, limits.MOST_OBJECTIVES)
    destroyed = count(0, limits.MOST_POINTS)
    lost = count(0, limits.MOST_POINTS, help_text="Of two players, what the other destroyed.")


class LeagueResultSerializer(Base):
    uuid = serializers.UUIDField()
    state = serializers.CharField()
    how = serializers.CharField()
    lines = LeagueLineSerializer(many=True, help_text="In the order of the seats.")
    played_at = serializers.DateTimeField()
    origin = serializers.CharField(source="source")
    confirms_at = serializers.DateTimeField(allow_null=True)


class LeagueVersionSerializer(LeagueResultSerializer):
    entered_by = serializers.CharField(allow_null=True)
    entered_at = serializers.DateTimeField()
    note = serializers.CharField()
    objection = serializers.CharField()


class LeagueSeatSerializer(Base):
    entry = serializers.UUIDField(source="entry.uuid")
    name = serializers.CharField(source="entry")
    side = serializers.CharField(help_text="Allies share one.")


class FixtureSerializer(Base):
    """Needs the context `visit`: only members see a result that is not confirmed."""

    uuid = serializers.UUIDField()
    round = serializers.UUIDField(source="round.uuid", allow_null=True)
    stage = serializers.CharField()
    seats = LeagueSeatSerializer(many=True, help_text="The attacker first. A bye has one.")
    status = serializers.SerializerMethodField()
    scheduled_at = serializers.DateTimeField(allow_null=True)
    due_at = serializers.DateTimeField(allow_null=True)
    venue = serializers.CharField()
    result = serializers.SerializerMethodField()

    def get_status(self, fixture: Fixture) -> str:
        return status(fixture)[0].lower()

    @extend_schema_field(LeagueResultSerializer(allow_null=True))
    def get_result(self, fixture: Fixture) -> Any:
        result = fixture.result
        is_seen = result and (result.is_confirmed or self.context["visit"].is_member)
        return LeagueResultSerializer(result).data if is_seen else None


class LeagueScore(Base):
    lines = serializers.ListField(
        child=LeagueLineSerializer(),
        max_length=limits.MOST_SEATS,
        help_text="In the order of the seats.",
    )
    how = serializers.ChoiceField([How.PLAYED.value, How.FORFEIT.value], default=How.PLAYED.value)
    played_at = moment()

    def validate_lines(self, lines: list[dict[str, Any]]) -> list[Line]:
        return [Line(**{**line, "outcome": Outcome(line["outcome"])}) for line in lines]

    def validate_how(self, how: str) -> How:
        return How(how)


class LeagueReportSerializer(LeagueScore):
    comment = reason(default="", allow_blank=True)
    photo = serializers.FileField(
        required=False, help_text="In a multipart request, with fields such as `lines[0]outcome`."
    )


class LeagueRulingSerializer(LeagueScore):
    reason = reason(default="", allow_blank=True)
    seen = seen('result\'s UUID, or "none"')


class LeagueTakeBackSerializer(Base):
    reason = reason()
    seen = seen("result's UUID")


class FixtureDateSerializer(Base):
    scheduled_at = moment(required=True)
    venue = serializers.CharField(default="", allow_blank=True, max_length=100)
    postpone = serializers.BooleanField(default=False)
    reason = reason(default="", allow_blank=True)


class LeagueArrangingSerializer(Base):
    sides = serializers.ListField(
        child=serializers.ListField(child=serializers.UUIDField(), max_length=limits.MOST_SEATS),
        max_length=limits.MOST_SEATS,
        help_text="The entries on each side, the attacker first.",
    )
    counts = serializers.BooleanField(default=False, help_text="Only a secretary may.")


class LeagueChallengeSerializer(Base):
    defender = serializers.UUIDField()
