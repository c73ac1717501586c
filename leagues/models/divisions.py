"""A division, who is in it, and its rounds."""

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaign.choices import choices_of, one_of
from core.models import UUIDModel
from leagues.limits import NAME_LENGTH
from leagues.models.leagues import Player, Season
from rules.forces.roster import Roster
from rules.league.challenge_ladder import USUAL_REACH
from rules.league.games import Stage
from rules.registry import DEFAULT_RULESET, ruleset_named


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
