from typing import Any

from rest_framework import serializers as fields

from rules.campaign.ladder import Outcome
from rules.league.games import How, Stage
from rules.league.table import TieBreak

Shape = fields.Serializer[Any]


class LeagueNameSerializer(Shape):
    """A player, a season or a division."""

    uuid = fields.UUIDField()
    name = fields.CharField()


class TableLineSerializer(Shape):
    place = fields.IntegerField(source="row.place")
    is_shared = fields.BooleanField(source="row.shared")
    player = LeagueNameSerializer(source="entry.player")
    points = fields.IntegerField(source="row.points")
    played = fields.IntegerField(source="row.played")
    won = fields.IntegerField(source="row.won")
    drawn = fields.IntegerField(source="row.drawn")
    lost = fields.IntegerField(source="row.lost")
    byes = fields.IntegerField(source="row.byes")
    forfeits_won = fields.IntegerField(source="row.forfeits_won")
    forfeits_lost = fields.IntegerField(source="row.forfeits_lost")
    rounds_missed = fields.IntegerField(source="missed")
    strength = fields.FloatField(source="row.strength")
    objectives = fields.IntegerField(source="row.objectives")
    margin = fields.IntegerField(source="row.margin", help_text="Points destroyed minus lost.")
    decided_by = fields.ChoiceField(list(TieBreak), source="row.decided_by", allow_null=True)
    reason = fields.CharField(help_text="Empty unless the player is level on points.")
    has_dropped = fields.BooleanField(source="entry.has_dropped")


class TieWorkingSerializer(Shape):
    name = fields.CharField()
    figure = fields.CharField()
    sum = fields.CharField()


class TieStepSerializer(Shape):
    tie_break = fields.ChoiceField(list(TieBreak))
    verdict = fields.CharField()
    workings = TieWorkingSerializer(many=True)


class LevelOnPointsSerializer(Shape):
    points = fields.IntegerField()
    heading = fields.CharField()
    steps = TieStepSerializer(many=True)


class LeagueTableSerializer(Shape):
    lines = TableLineSerializer(many=True, help_text="A ladder's are its rungs.")
    ties = LevelOnPointsSerializer(many=True)
    waiting = fields.IntegerField(help_text="Reports that wait for confirmation.")
    disputed = fields.IntegerField()
    postponed = fields.IntegerField(help_text="Postponed games that are still to be played.")


class CrossMeetingSerializer(Shape):
    fixture = fields.UUIDField(source="fixture.uuid")
    opponent = LeagueNameSerializer(source="opponent.player", allow_null=True)
    how = fields.ChoiceField(list(How), source="mark.how")
    outcome = fields.ChoiceField(list(Outcome), source="mark.outcome")


class CrossLineSerializer(Shape):
    player = LeagueNameSerializer(source="standing.entry.player")
    cells = fields.ListField(child=CrossMeetingSerializer(many=True), help_text="One a column.")


class CrossTableSerializer(Shape):
    by_round = fields.BooleanField(help_text="Whether the columns are rounds, and not opponents.")
    columns = fields.ListField(child=fields.CharField())
    lines = CrossLineSerializer(many=True)


class BracketSlotSerializer(Shape):
    player = LeagueNameSerializer(source="entry.player", allow_null=True)
    seed = fields.IntegerField(source="entry.bracket_seed", allow_null=True)
    has_won = fields.BooleanField()


class BracketMatchSerializer(Shape):
    fixture = fields.UUIDField(source="fixture.uuid", allow_null=True)
    slots = BracketSlotSerializer(many=True)


class BracketRoundSerializer(Shape):
    name = fields.CharField()
    matches = BracketMatchSerializer(many=True)


class BracketSerializer(Shape):
    rounds = BracketRoundSerializer(many=True)
    champion = LeagueNameSerializer(source="champion.player", allow_null=True)


class ListedSideSerializer(Shape):
    players = fields.ListField(child=fields.CharField(), source="seats")
    has_won = fields.BooleanField()
    objectives = fields.IntegerField(allow_null=True)


class ListedFixtureSerializer(Shape):
    uuid = fields.UUIDField(source="fixture.uuid")
    round = fields.IntegerField(source="fixture.round.number", allow_null=True)
    stage = fields.ChoiceField(list(Stage), source="fixture.stage")
    sides = ListedSideSerializer(source="teams", many=True, help_text="A bye has one.")
    status = fields.CharField()
    counts = fields.BooleanField()
    due_at = fields.DateTimeField(source="fixture.due_at", allow_null=True)
    played_on = fields.DateField(source="day", allow_null=True)


class SeasonRatingSerializer(Shape):
    season = LeagueNameSerializer()
    rating = fields.IntegerField()


class PlayerRatingSerializer(Shape):
    place = fields.IntegerField()
    player = LeagueNameSerializer()
    rating = fields.IntegerField()
    doubt = fields.IntegerField(help_text="One standard deviation.")
    games = fields.IntegerField()
    best = fields.IntegerField()
    is_provisional = fields.BooleanField()
    seasons = SeasonRatingSerializer(many=True)


class GameTallySerializer(Shape):
    won = fields.IntegerField()
    drawn = fields.IntegerField()
    lost = fields.IntegerField()


class SeasonFinishSerializer(Shape):
    season = LeagueNameSerializer(source="entry.division.season")
    division = LeagueNameSerializer(source="entry.division")
    place = fields.IntegerField(allow_null=True)
    is_shared = fields.BooleanField()
    out_of = fields.IntegerField()
    won_the_final = fields.BooleanField()
    tally = GameTallySerializer()


class HeadToHeadSerializer(Shape):
    opponent = LeagueNameSerializer()
    tally = GameTallySerializer()


class PlayedGameSerializer(Shape):
    fixture = fields.UUIDField(source="outing.fixture.uuid")
    played_on = fields.DateField(source="outing.day")
    stage = fields.ChoiceField(list(Stage), source="outing.stage")
    opponents = LeagueNameSerializer(source="outing.opponents", many=True)
    how = fields.ChoiceField(list(How), source="outing.mark.how")
    outcome = fields.ChoiceField(list(Outcome), source="outing.mark.outcome")
    rating = fields.IntegerField(allow_null=True, help_text="Null if the game was not rated.")
    change = fields.IntegerField(allow_null=True)


class PlayerRecordSerializer(Shape):
    player = LeagueNameSerializer()
    rating = PlayerRatingSerializer(source="rated", allow_null=True)
    tally = GameTallySerializer()
    finishes = SeasonFinishSerializer(many=True)
    head_to_head = HeadToHeadSerializer(source="rivalries", many=True)
    games = PlayedGameSerializer(many=True, help_text="The latest first.")


class DecoratedUnitSerializer(Shape):
    name = fields.CharField()
    player = LeagueNameSerializer(source="entry.player")
    battles = fields.IntegerField()
    kills = fields.IntegerField()
    points_destroyed = fields.IntegerField()
    honours = fields.ListField(child=fields.CharField())


class CalendarFeedSerializer(Shape):
    url = fields.URLField(allow_null=True, help_text="Whoever has it can read your fixtures.")
