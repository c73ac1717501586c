"""A game, its seats, and each version of its result."""

from datetime import datetime

import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from campaign.choices import choices_of, one_of
from core.models import UUIDModel
from leagues.models.divisions import Division, Entry, Round, Terms
from rules.campaign.ladder import Outcome
from rules.league.games import How, Stage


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
