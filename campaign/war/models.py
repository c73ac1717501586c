import calendar
import datetime as dt
import hmac
import secrets
from functools import cached_property

import msgspec
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from battles.models import Battle
from campaign.choices import choices_of
from core.models import UUIDModel
from rules.campaign.ladder import Outcome
from rules.campaign.settings import Settings
from rules.campaign.theatre.timetable import Timetable
from rules.engine.dice import SeededDice
from rules.engine.setup import Scenario
from rules.engine.workshop import Workshop
from rules.registry import ruleset_named

MOST_FACTIONS = 8


def evening() -> dt.time:
    return dt.time(20)


def new_seed() -> str:
    return secrets.token_hex(16)


class Campaign(UUIDModel):
    class Status(models.TextChoices):
        MUSTERING = "mustering"
        RUNNING = "running", "Under way"
        FINISHED = "finished"

    class Kind(models.TextChoices):
        MAP = "map", "Map war"
        LINKED = "linked", "Linked campaign"

    name = models.CharField(max_length=80)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.LINKED)
    slug = models.SlugField(max_length=90, unique=True)
    ruleset = models.CharField(max_length=40)
    settings = models.JSONField(help_text="The rules for turns yet to open.")
    house_rules = models.JSONField(
        default=dict, help_text="For battles yet to be made. They override a scenario's."
    )
    seed = models.CharField(max_length=100, default=new_seed, help_text="Secret.")
    points_limit = models.PositiveIntegerField(default=4000, help_text="For each force.")
    status = models.CharField(max_length=12, choices=Status, default=Status.MUSTERING)
    timeline = models.PositiveIntegerField(default=1, help_text="Each rollback starts another.")
    ending = models.CharField(max_length=300, blank=True, help_text="Why the war is over.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                name="campaign_has_an_ending_once_finished",
                condition=(Q(status="finished") & ~Q(ending=""))
                | Q(status__in=["mustering", "running"], ending=""),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("war:campaign", args=[self.slug])

    @property
    def rules(self) -> Settings:
        return msgspec.convert(self.settings, Settings)

    @property
    def workshop(self) -> Workshop:
        return ruleset_named(self.ruleset).workshop

    @property
    def scope(self) -> str:
        """The name under which its jobs are filed."""
        return f"campaign:{self.uuid}"

    @property
    def has_map(self) -> bool:
        return self.kind == self.Kind.MAP

    @property
    def is_mustering(self) -> bool:
        return self.status == self.Status.MUSTERING

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def is_finished(self) -> bool:
        return self.status == self.Status.FINISHED


class Faction(UUIDModel):
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="factions")
    number = models.PositiveSmallIntegerField(help_text="Its place in lists, and its colour.")
    key = models.SlugField(max_length=60, help_text="Its side's key in every battle.")
    name = models.CharField(max_length=60)
    is_computer = models.BooleanField(default=False)
    alliance = models.CharField(max_length=60, blank=True, help_text="Allies share this name.")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="faction_key_once"),
            models.UniqueConstraint(fields=["campaign", "number"], name="faction_number_once"),
            models.CheckConstraint(
                name="faction_number_has_a_colour", condition=Q(number__range=(1, MOST_FACTIONS))
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("forces:roster", args=[self.campaign.slug, self.key])

    def is_friend_of(self, other: "Faction") -> bool:
        return self.pk == other.pk or (bool(self.alliance) and self.alliance == other.alliance)


class Membership(UUIDModel):
    """An umpire may also have a faction; a player must, and a spectator cannot."""

    class Role(models.TextChoices):
        UMPIRE = "umpire"
        PLAYER = "player"
        SPECTATOR = "spectator"

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    faction = models.ForeignKey(
        Faction, models.PROTECT, null=True, blank=True, related_name="memberships"
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="member_once"),
            models.CheckConstraint(
                name="membership_role_fits_faction",
                condition=Q(role="umpire")
                | Q(role="player", faction__isnull=False)
                | Q(role="spectator", faction=None),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.campaign}"


class Rung(UUIDModel):
    """A battle of a ladder or tree. Results are the attacker's; no next rung ends the war."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="rungs")
    number = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=80)
    scenario_key = models.CharField(max_length=120)
    scenario_title = models.CharField(max_length=120)
    scenario = models.JSONField(help_text="Frozen when the ladder is laid.")
    house_rules = models.JSONField(default=dict, help_text="The scenario's, frozen with it.")
    attacker = models.ForeignKey(Faction, models.PROTECT, related_name="+")
    defender = models.ForeignKey(Faction, models.PROTECT, related_name="+")
    on_win = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    on_draw = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    on_loss = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="rung_number_once"),
            models.CheckConstraint(name="rung_has_two_sides", condition=~Q(attacker=F("defender"))),
        ]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def terms(self) -> Scenario:
        return msgspec.convert(self.scenario, Scenario)

    @property
    def branches(self) -> list[tuple[str, "Rung | None"]]:
        """Where each result leads, in words."""
        if self.on_win_id == self.on_draw_id == self.on_loss_id:
            return [("Whoever wins", self.on_win)]
        return [
            (f"If {self.attacker} wins", self.on_win),
            ("If it is drawn", self.on_draw),
            (f"If {self.defender} wins", self.on_loss),
        ]

    def after(self, outcome: Outcome) -> "Rung | None":
        following: Rung | None = getattr(self, f"on_{outcome}")
        return following


class Schedule(UUIDModel):
    """How a map war's turns are kept moving (CA-1, CA-4)."""

    class Unplayed(models.TextChoices):
        COMPUTER = "computer", "The computer fights it"
        CARRY = "carry", "It is carried to the next turn, once"
        FORFEIT = "forfeit", "It is forfeited"

    campaign = models.OneToOneField(Campaign, models.PROTECT, related_name="schedule")
    has_deadlines = models.BooleanField(default=False)
    time_zone = models.CharField(max_length=60, default="UTC")
    weekday = models.PositiveSmallIntegerField(
        default=0, choices=list(enumerate(calendar.day_name)), help_text="When the turn changes."
    )
    time = models.TimeField(default=evening, help_text="Of both deadlines.")
    orders_day = models.PositiveSmallIntegerField(default=2, help_text="Orders close on this day.")
    reports_day = models.PositiveSmallIntegerField(default=7, help_text="The turn's last day.")
    waits_for_umpire = models.BooleanField(
        default=False, help_text="Once orders close, nothing moves until the umpire publishes."
    )
    unplayed = models.CharField(max_length=10, choices=Unplayed, default=Unplayed.COMPUTER)
    paused = models.CharField(max_length=300, blank=True, help_text="Why the clock is stopped.")

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="orders_close_before_reports",
                condition=Q(orders_day__gte=1, orders_day__lt=F("reports_day")),
            )
        ]

    def __str__(self) -> str:
        return f"Schedule of {self.campaign}"

    @property
    def timetable(self) -> Timetable | None:
        if not self.has_deadlines:
            return None
        return Timetable(self.time_zone, self.weekday, self.time, self.orders_day, self.reports_day)


class Phase(models.TextChoices):
    """Where a map war's turn has got to. A linked campaign's turn is all battle."""

    ORDERS = "orders"
    CLOSED = "closed", "Orders closed"
    MOVEMENT = "movement"
    BATTLES = "battles"
    UPKEEP = "upkeep"
    OVER = "over"


class Turn(UUIDModel):
    """Turn 0 is the muster. Everything that happens belongs to a turn, and so to a timeline."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="turns")
    number = models.PositiveIntegerField()
    timeline = models.PositiveIntegerField()
    abandoned = models.BooleanField(default=False, help_text="Undone by a rollback.")
    rung = models.ForeignKey(Rung, models.PROTECT, null=True, blank=True, related_name="turns")
    settings = models.JSONField(help_text="A turn keeps the rules that it opened with.")
    checkpoint = models.JSONField(default=dict, help_text="Every unit as the turn opened. Secret.")
    opened_at = models.DateTimeField(default=timezone.now)
    phase = models.CharField(max_length=10, choices=Phase, default=Phase.BATTLES)
    orders_due = models.DateTimeField(null=True, blank=True)
    reports_due = models.DateTimeField(null=True, blank=True)
    revealed = models.BooleanField(
        default=False, help_text="Its orders have been seen, in a preview or a resolution."
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "number"], condition=Q(abandoned=False), name="turn_stands_once"
            ),
            models.UniqueConstraint(
                fields=["campaign", "timeline", "number"], name="turn_once_a_timeline"
            ),
        ]

    def __str__(self) -> str:
        return f"Turn {self.number}" if self.number else "Muster"

    @cached_property
    def rules(self) -> Settings:
        return msgspec.convert(self.settings, Settings)

    @property
    def is_resolved(self) -> bool:
        """Whether its orders have been carried out."""
        return self.phase in (Phase.BATTLES, Phase.UPKEEP, Phase.OVER)

    def dice(self, occasion: str = "") -> SeededDice:
        """Name the `occasion` if the same unit may roll for the same purpose twice in a turn."""
        name = f"{self.number}/{occasion}" if occasion else self.number
        return SeededDice(self.campaign.seed, name)

    def battle_seed(self, key: str) -> str:
        """Opening it tells nothing of the campaign's seed. A battle fought again after a rollback
        gets new dice, since its players have seen the old ones."""
        name = f"battle/{self.timeline}/{self.number}/{key}"
        return hmac.new(self.campaign.seed.encode(), name.encode(), "sha256").hexdigest()[:32]


class Rollback(UUIDModel):
    """The public record of going back to the start of a turn."""

    turn = models.OneToOneField(Turn, models.PROTECT, related_name="rollback")
    reason = models.CharField(max_length=300)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(name="rollback_has_a_reason", condition=~Q(reason=""))
        ]

    def __str__(self) -> str:
        return f"Rollback to turn {self.turn.number}"


class Engagement(UUIDModel):
    """A battle's place in a campaign."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="engagements")
    key = models.CharField(max_length=100, help_text="Stable within its turn; it seeds the battle.")
    title = models.CharField(max_length=120)
    battle = models.OneToOneField(Battle, models.PROTECT, related_name="engagement")
    sector = models.SlugField(max_length=40, blank=True, help_text="On the war's map.")
    called_off = models.BooleanField(default=False, help_text="Another battle took its place.")
    applied_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["turn", "key"], name="engagement_once")]

    def __str__(self) -> str:
        return self.title

    @property
    def winner(self) -> Faction | None:
        winners = (p.faction for p in self.participants.all() if p.outcome == Outcome.WIN)
        return next(winners, None)

    @property
    def is_void(self) -> bool:
        return bool(self.applied_at) and not any(p.outcome for p in self.participants.all())


class Participant(UUIDModel):
    """One faction's part in an engagement. Its result is filled in when the report is applied."""

    engagement = models.ForeignKey(Engagement, models.PROTECT, related_name="participants")
    faction = models.ForeignKey(Faction, models.PROTECT, related_name="participations")
    side = models.SlugField(max_length=60, help_text="Its side's key, which allies share.")
    supporting = models.BooleanField(default=False, help_text="It only lent units to an ally.")
    left_to_computer = models.BooleanField(default=False)
    forfeited = models.BooleanField(default=False)
    outcome = models.CharField(max_length=5, choices=choices_of(Outcome), blank=True)
    victory_points = models.PositiveIntegerField(default=0)
    points_destroyed = models.PositiveIntegerField(default=0)
    points_lost = models.PositiveIntegerField(default=0)
    prizes = models.JSONField(default=list, help_text="What became of each capture. Secret.")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["engagement", "faction"], name="takes_part_once"),
            models.CheckConstraint(
                name="participant_outcome_is_known",
                condition=Q(outcome__in=["", *(outcome.value for outcome in Outcome)]),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.faction} at {self.engagement}"


class Tally(UUIDModel):
    """A faction's figures at the end of a turn on the map. Its strength is a secret."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="tallies")
    faction = models.ForeignKey(Faction, models.PROTECT, related_name="tallies")
    sectors = models.PositiveIntegerField()
    objectives = models.PositiveIntegerField()
    held_for = models.PositiveIntegerField(help_text="Upkeeps in a row with enough objectives.")
    territory_points = models.PositiveIntegerField(help_text="Scored for sectors in this turn.")
    victory_points = models.PositiveIntegerField(help_text="In the war so far.")
    points_destroyed = models.PositiveIntegerField(help_text="In the war so far.")
    groups = models.PositiveIntegerField()
    groups_in_supply = models.PositiveIntegerField()
    elements = models.PositiveIntegerField()
    strength = models.PositiveIntegerField(help_text="In points.")
    is_out = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "tallies"
        constraints = [models.UniqueConstraint(fields=["turn", "faction"], name="tallied_once")]

    def __str__(self) -> str:
        return f"{self.faction} after {self.turn}"
