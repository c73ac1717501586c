"""A league's set-up as the API shows and takes it. Games are in `game_serializers`."""

from typing import Any

from rest_framework import serializers

from core.time_zones import known_time_zone
from leagues import limits
from leagues.closing import Unplayed
from leagues.forms.seasons import SCORES
from leagues.limits import NAME_LENGTH
from leagues.models import Format
from leagues.signup import LONGEST_LIST
from leagues.words import effects
from rules.league.table import TieBreak

Base = serializers.Serializer[Any]


def count(least: int, most: int, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=most, required=False, **options)


def moment(**options: Any) -> serializers.DateTimeField:
    options = {"required": False, **options}
    return serializers.DateTimeField(allow_null=True, validators=[limits.believable], **options)


def reason(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=limits.LONGEST_REASON, **options)


def seen(what: str) -> serializers.CharField:
    return serializers.CharField(required=False, help_text=f"The {what}. A stale one is refused.")


class Named(Base):
    uuid = serializers.UUIDField(read_only=True)
    name = serializers.CharField(max_length=NAME_LENGTH)


class LeagueSerializer(Named):
    slug = serializers.SlugField(read_only=True)
    description = serializers.CharField(
        required=False, allow_blank=True, max_length=limits.LONGEST_DESCRIPTION
    )
    is_public = serializers.BooleanField(required=False)
    time_zone = serializers.CharField(required=False)

    def validate_time_zone(self, zone: str) -> str:
        return known_time_zone(zone)


class LeagueSecretarySerializer(Base):
    uuid = serializers.UUIDField(read_only=True)
    name = serializers.CharField(source="user", read_only=True)
    username = serializers.CharField(write_only=True, max_length=41)


class LeagueScoringSerializer(Base):
    tie_breaks = serializers.ListField(
        child=serializers.ChoiceField([each.value for each in TieBreak]),
        required=False,
        max_length=len(TieBreak),
    )

    def get_fields(self) -> dict[str, Any]:
        scores = {name: count(-limits.MOST_SCORE, limits.MOST_SCORE) for name in SCORES}
        return {**scores, **super().get_fields()}


class SeasonSerializer(Named):
    starts_on = serializers.DateField(required=False, validators=[limits.believable])
    scoring = LeagueScoringSerializer(required=False)
    confirm_hours = count(0, limits.MOST_HOURS, help_text="0 is never.")
    secret_lists = serializers.BooleanField(required=False)
    closed_at = serializers.DateTimeField(read_only=True, allow_null=True)


class LeagueDetailSerializer(LeagueSerializer):
    secretaries = LeagueSecretarySerializer(many=True)
    seasons = SeasonSerializer(many=True)


class LeagueTerms(Base):
    points_limit = count(1, limits.MOST_POINTS, allow_null=True)
    ruleset = serializers.CharField(required=False, max_length=40)
    scenario = serializers.CharField(required=False, allow_blank=True, max_length=60)
    scenario_title = serializers.CharField(read_only=True)


class DivisionSerializer(Named, LeagueTerms):
    level = serializers.IntegerField(read_only=True, help_text="1 is the top division.")
    format = serializers.ChoiceField(Format.values, required=False)
    swiss_rounds = count(1, limits.MOST_SWISS_ROUNDS, allow_null=True)
    reach = count(1, limits.MOST_ENTRIES, help_text="How far up a ladder a challenge may go.")
    escalation = count(
        0, limits.MOST_POINTS, allow_null=True, help_text="Points added each round. Null is off."
    )
    promoted = count(0, limits.MOST_ENTRIES)
    relegated = count(0, limits.MOST_ENTRIES)
    effects = serializers.SerializerMethodField(help_text="What byes, forfeits and drops do.")

    def get_effects(self, division: Any) -> dict[str, str]:
        return effects(division)


class SeasonDetailSerializer(SeasonSerializer):
    divisions = DivisionSerializer(many=True)


class LeagueEntrySerializer(Base):
    uuid = serializers.UUIDField(read_only=True)
    name = serializers.CharField(source="player.name", max_length=NAME_LENGTH)
    player = serializers.UUIDField(source="player.uuid", read_only=True)
    has_account = serializers.SerializerMethodField()
    seed = serializers.IntegerField(read_only=True)
    is_late = serializers.BooleanField(read_only=True)
    dropped_at = serializers.DateTimeField(read_only=True, allow_null=True)
    is_voided = serializers.BooleanField(read_only=True)

    def get_has_account(self, entry: Any) -> bool:
        return entry.player.user_id is not None


class LeagueRoundSerializer(LeagueTerms):
    uuid = serializers.UUIDField(read_only=True)
    number = serializers.IntegerField(read_only=True)
    name = serializers.CharField(source="__str__", read_only=True)
    stage = serializers.CharField(read_only=True)
    starts_at = moment()
    ends_at = moment()
    published_at = serializers.DateTimeField(read_only=True, allow_null=True)


class LeagueChangeSerializer(Base):
    at = serializers.DateTimeField()
    by = serializers.CharField(allow_null=True, help_text="Null when Warroom did it.")
    fixture = serializers.UUIDField(source="fixture.uuid", allow_null=True)
    text = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()
    reason = serializers.CharField()
    is_own_game = serializers.BooleanField(help_text="A secretary ruled on a game of their own.")


class LeagueErrandSerializer(Base):
    division = serializers.UUIDField(source="about.uuid")
    text = serializers.CharField()
    url = serializers.CharField()


class LeagueStepSerializer(Base):
    division = serializers.UUIDField(source="drawer.division.uuid")
    text = serializers.CharField()
    can_draw = serializers.BooleanField()
    can_play_off = serializers.BooleanField()


class LeagueDeskSerializer(Base):
    errands = LeagueErrandSerializer(many=True)
    steps = LeagueStepSerializer(many=True)
    is_finished = serializers.BooleanField()


class LeagueMoveSerializer(Base):
    entry = LeagueEntrySerializer()
    place = serializers.IntegerField(allow_null=True)
    to = serializers.UUIDField(source="to.uuid", allow_null=True)
    verdict = serializers.CharField()
    is_tied = serializers.BooleanField(help_text="If so, the next season needs a choice for them.")


class LeagueChoiceSerializer(Base):
    entry = serializers.UUIDField()
    to = serializers.UUIDField(allow_null=True, help_text="A division of the closed season.")


class NextSeasonSerializer(Named):
    starts_on = serializers.DateField(required=False, validators=[limits.believable])
    choices = LeagueChoiceSerializer(many=True, required=False)


class SeasonClosingSerializer(Base):
    unplayed = serializers.ChoiceField(Unplayed.values, required=False)


class LeagueReasonSerializer(Base):
    reason = reason()


class LeagueNamesSerializer(Base):
    names = serializers.CharField(
        max_length=LONGEST_LIST, help_text="One a line, with @username for an account."
    )


class LeagueSeedingSerializer(Base):
    order = serializers.ListField(child=serializers.UUIDField(), max_length=limits.MOST_ENTRIES)


class LeagueDropSerializer(Base):
    void = serializers.BooleanField(default=False, help_text="Only a secretary may.")
    reason = reason(default="", allow_blank=True)


class LeagueLinkSerializer(Base):
    path = serializers.CharField(source="get_absolute_url")
    expires_at = serializers.DateTimeField()
