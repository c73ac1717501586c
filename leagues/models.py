from datetime import datetime

import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from campaign.choices import choices_of, one_of
from core.models import UUIDModel
from rules.campaign.ladder import Outcome
from rules.forces.roster import Roster
from rules.league.challenge_ladder import USUAL_REACH
from rules.league.games import How, Stage
from rules.league.table import Scoring
from rules.registry import DEFAULT_RULESET, ruleset_named

NAME_LENGTH = 60


class League(UUIDModel):
    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.SlugField(max_length=70, unique=True)
    description = models.TextField(blank=True)
    is_public = models.BooleanField(default=False, help_text="Anyone may read it, signed out too.")
    time_zone = models.CharField(max_length=64, default="UTC")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leagues:league", args=[self.slug])


class Secretary(UUIDModel):
    league = models.ForeignKey(League, models.CASCADE, related_name="secretaries")
    user = models.ForeignKey(User, models.PROTECT, related_name="secretaryships")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["league", "user"], name="secretary_once")]

    def __str__(self) -> str:
        return str(self.user)


class Player(UUIDModel):
    """A person of the league, from season to season, with or without an account."""

    league = models.ForeignKey(League, models.CASCADE, related_name="players")
    name = models.CharField(max_length=NAME_LENGTH)
    user = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="league_players"
    )

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(fields=["league", "name"], name="player_name_once"),
            models.UniqueConstraint(fields=["league", "user"], name="player_account_once"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        """Its name in `rules.league`."""
        return str(self.uuid)


class Season(UUIDModel):
    league = models.ForeignKey(League, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=NAME_LENGTH)
    starts_on = models.DateField(default=timezone.localdate)
    scoring_json = models.JSONField(default=dict)
    confirm_hours = models.PositiveIntegerField(
        default=72, help_text="An unanswered report confirms itself after this long. 0 is never."
    )
    secret_lists = models.BooleanField(default=True, help_text="Until their round starts.")
    follows = models.OneToOneField(
        "self", models.SET_NULL, null=True, blank=True, related_name="followed_by"
    )
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-starts_on", "-id"]
        constraints = [models.UniqueConstraint(fields=["league", "name"], name="season_name_once")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leagues:season", args=[self.uuid])

    @property
    def scoring(self) -> Scoring:
        return msgspec.convert(self.scoring_json, Scoring)

    @property
    def is_closed(self) -> bool:
        return self.closed_at is not None


class Format(models.TextChoices):
    ROUND_ROBIN = "round robin", "Round robin"
    DOUBLE_ROUND_ROBIN = "double round robin", "Double round robin"
    SWISS = "swiss", "Swiss"
    KNOCKOUT = "knockout", "Knockout"
    LADDER = "ladder", "Challenge ladder"


class Terms(UUIDModel):
    """What games are fought under. A division's are copied to each new round."""

    points_limit = models.PositiveIntegerField(null=True, blank=True)
    ruleset = models.CharField(max_length=40, default=DEFAULT_RULESET)
    scenario = models.CharField(
        max_length=60, blank=True, help_text="A built-in one's key, or a written one's UUID."
    )
    scenario_title = models.CharField(max_length=80, blank=True)

    class Meta:
        abstract = True

    @property
    def ruleset_title(self) -> str:
        return ruleset_named(self.ruleset).title

    @property
    def terms_in_words(self) -> str:
        limit = f"{self.points_limit:,} points" if self.points_limit else "No points limit"
        return " · ".join(filter(None, (limit, self.ruleset_title, self.scenario_title)))


class Division(Terms):
    season = models.ForeignKey(Season, models.CASCADE, related_name="divisions")
    name = models.CharField(max_length=NAME_LENGTH)
    level = models.PositiveSmallIntegerField(default=1, help_text="1 is the top division.")
    format = models.CharField(max_length=20, choices=Format, default=Format.ROUND_ROBIN)
    swiss_rounds = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="With none, enough to leave one player unbeaten."
    )
    reach = models.PositiveSmallIntegerField(
        default=USUAL_REACH, help_text="How many rungs up a ladder a challenge may go."
    )
    escalation = models.PositiveIntegerField(
        null=True,
        blank=True,
        help_text="If set, forces keep their experience and losses, and the limit grows by this.",
    )
    promoted = models.PositiveSmallIntegerField(default=0, help_text="How many go up.")
    relegated = models.PositiveSmallIntegerField(default=0, help_text="How many go down.")

    class Meta:
        ordering = ["level", "id"]
        constraints = [
            models.UniqueConstraint(fields=["season", "name"], name="division_name_once"),
            one_of("format", Format, "division_format_is_known"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leagues:division", args=[self.uuid])

    @property
    def escalates(self) -> bool:
        return self.escalation is not None

    @property
    def legs(self) -> int:
        """How often each pair meets in a round robin. 0 in any other format."""
        legs: dict[str, int] = {Format.ROUND_ROBIN: 1, Format.DOUBLE_ROUND_ROBIN: 2}
        return legs.get(self.format, 0)


class Entry(UUIDModel):
    """A player's place in a division. A player has at most one in a season."""

    division = models.ForeignKey(Division, models.CASCADE, related_name="entries")
    player = models.ForeignKey(Player, models.CASCADE, related_name="entries")
    seed = models.PositiveIntegerField(help_text="1 is the best. A ladder starts in this order.")
    bracket_seed = models.PositiveIntegerField(
        null=True, blank=True, help_text="In the knockout or play-off, once that is drawn."
    )
    is_late = models.BooleanField(default=False)
    dropped_at = models.DateTimeField(null=True, blank=True)
    is_voided = models.BooleanField(default=False, help_text="Their league games count for nobody.")

    class Meta:
        ordering = ["seed", "id"]
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["division", "player"], name="entered_once")]

    def __str__(self) -> str:
        return self.player.name

    @property
    def key(self) -> str:
        return self.player.key

    @property
    def has_dropped(self) -> bool:
        return self.dropped_at is not None


class Round(Terms):
    """It has fixtures only once it is published. Until then its draw is a draft."""

    division = models.ForeignKey(Division, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=NAME_LENGTH, blank=True)
    stage = models.CharField(max_length=10, choices=choices_of(Stage), default=Stage.TABLE.value)
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True, help_text="Play its games by then.")
    draft_json = models.JSONField(
        default=list, blank=True, help_text="Pairs of seeds, attacker first. Null is the bye."
    )
    published_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["division", "number"], name="round_once")]

    def __str__(self) -> str:
        return self.title or f"Round {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("leagues:round", args=[self.uuid])

    @property
    def is_published(self) -> bool:
        return self.published_at is not None

    @property
    def has_started(self) -> bool:
        return self.is_published and (self.starts_at is None or self.starts_at <= timezone.now())


class ForceList(UUIDModel):
    """A force as it stood when it was handed in. It serves later rounds too, while it fits."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="lists")
    round = models.ForeignKey(Round, models.CASCADE, related_name="lists")
    name = models.CharField(max_length=80)
    ruleset = models.CharField(max_length=40)
    points = models.PositiveIntegerField()
    roster_json = models.JSONField()
    submitted_at = models.DateTimeField(default=timezone.now)
    is_late = models.BooleanField(default=False, help_text="Handed in after the round started.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "round"], name="one_list_a_round")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leagues:force_list", args=[self.uuid])

    @property
    def roster(self) -> Roster:
        return msgspec.convert(self.roster_json, Roster)


class Fixture(UUIDModel):
    """A game to be played, or a bye, which has one seat."""

    division = models.ForeignKey(Division, models.CASCADE, related_name="fixtures")
    round = models.ForeignKey(Round, models.CASCADE, null=True, blank=True, related_name="fixtures")
    stage = models.CharField(max_length=10, choices=choices_of(Stage), default=Stage.TABLE.value)
    key = models.CharField(max_length=150, blank=True, help_text="The same key is the same game.")
    scheduled_at = models.DateTimeField(null=True, blank=True)
    venue = models.CharField(max_length=100, blank=True)
    is_postponed = models.BooleanField(default=False)
    is_void = models.BooleanField(default=False, help_text="Called off. It counts for nothing.")

    # Filled in by `leagues.selectors.fixtures_in_full`.
    live_results: "list[Result]"

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["division", "key"], condition=~Q(key=""), name="fixture_key_once"
            ),
            one_of("stage", Stage, "fixture_stage_is_known"),
        ]

    def __str__(self) -> str:
        sides = [" and ".join(map(str, side)) for side in self.sides]
        return " v ".join(sides) if len(sides) > 1 else f"Bye for {''.join(sides)}"

    def get_absolute_url(self) -> str:
        return reverse("leagues:fixture", args=[self.uuid])

    @property
    def sides(self) -> "list[list[Seat]]":
        sides: dict[str | int, list[Seat]] = {}
        for seat in self.seats.all():
            sides.setdefault(seat.team, []).append(seat)
        return list(sides.values())

    @property
    def readers(self) -> list[int | None]:
        """Its players' accounts, for notices."""
        return [seat.entry.player.user_id for seat in self.seats.all()]

    def seat_of(self, user: User) -> "Seat | None":
        return next((s for s in self.seats.all() if s.entry.player.user_id == user.pk), None)

    @property
    def is_bye(self) -> bool:
        return len(self.seats.all()) == 1

    @property
    def terms(self) -> Terms:
        return self.round or self.division

    @property
    def result(self) -> "Result | None":
        """The version that stands or waits for an answer."""
        if hasattr(self, "live_results"):
            return next(iter(self.live_results), None)
        return self.results.filter(state__in=LIVE).first()

    @property
    def is_settled(self) -> bool:
        return self.is_void or ((result := self.result) is not None and result.is_confirmed)

    @property
    def due_at(self) -> datetime | None:
        """Its own date, or else the end of its round. A postponement may leave it with neither."""
        if self.scheduled_at or self.is_postponed or self.round is None:
            return self.scheduled_at
        return self.round.ends_at


class Seat(UUIDModel):
    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="seats")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="seats")
    position = models.PositiveSmallIntegerField(help_text="From 0, which attacks.")
    side = models.CharField(max_length=60, blank=True, help_text="Allies share one.")
    has_agreed = models.BooleanField(default=False, help_text="To the report that waits.")

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["fixture", "entry"], name="seated_once"),
            models.UniqueConstraint(fields=["fixture", "position"], name="seat_taken_once"),
        ]

    def __str__(self) -> str:
        return str(self.entry)

    @property
    def team(self) -> str | int:
        return self.side or self.position


class Source(models.TextChoices):
    REPORT = "report", "A player's report"
    SECRETARY = "secretary", "The secretary"
    BATTLE = "battle", "A battle in Warroom"
    CAMPAIGN = "campaign", "A campaign"
    IMPORT = "import", "An import"
    DRAW = "draw", "The draw"  # a bye, or a forfeit by someone who has dropped


class State(models.TextChoices):
    REPORTED = "reported"
    DISPUTED = "disputed"
    CONFIRMED = "confirmed"
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"


LIVE = (State.REPORTED, State.DISPUTED, State.CONFIRMED)


class Line(msgspec.Struct, frozen=True):
    """How one seat fared."""

    outcome: Outcome
    objectives: int = 0
    destroyed: int = 0  # in points
    lost: int = 0


class Result(UUIDModel):
    """One version of a fixture's result. Its score never changes: a correction is a new version."""

    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="results")
    state = models.CharField(max_length=10, choices=State)
    how = models.CharField(max_length=10, choices=choices_of(How), default=How.PLAYED.value)
    lines_json = models.JSONField(help_text="One for each seat, in their order.")
    played_at = models.DateTimeField(default=timezone.now)
    source = models.CharField(max_length=10, choices=Source)
    source_key = models.CharField(max_length=150, blank=True)
    note = models.TextField(blank=True)
    objection = models.TextField(blank=True, help_text="Why it is disputed.")
    entered_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    entered_at = models.DateTimeField(default=timezone.now)
    confirms_at = models.DateTimeField(null=True, blank=True, help_text="If nobody answers.")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["fixture"],
                condition=Q(state__in=["reported", "disputed", "confirmed"]),
                name="one_live_result",
            ),
            one_of("state", State, "result_state_is_known"),
            one_of("how", How, "result_how_is_known"),
        ]

    def __str__(self) -> str:
        return f"Result of {self.fixture}"

    @property
    def lines(self) -> tuple[Line, ...]:
        return msgspec.convert(self.lines_json, tuple[Line, ...])

    @property
    def is_confirmed(self) -> bool:
        return self.state == State.CONFIRMED


class ResultPhoto(UUIDModel):
    result = models.OneToOneField(Result, models.CASCADE, related_name="photo")
    jpeg = models.BinaryField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Photo of {self.result.fixture}"


class Change(UUIDModel):
    """A line of the league's record. None is ever altered."""

    league = models.ForeignKey(League, models.CASCADE, related_name="changes")
    season = models.ForeignKey(
        Season, models.CASCADE, null=True, blank=True, related_name="changes"
    )
    fixture = models.ForeignKey(
        Fixture, models.CASCADE, null=True, blank=True, related_name="changes"
    )
    at = models.DateTimeField(default=timezone.now)
    by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    text = models.TextField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    is_own_game = models.BooleanField(default=False, help_text="A secretary ruled on their game.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text
