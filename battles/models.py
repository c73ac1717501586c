"""A stored battle: its set-up, who sits at it, and the log from which its state is rebuilt.

The engine's documents are kept as JSON text. PostgreSQL's own JSON type reorders keys, and a
battle must replay the same on every database.
"""

from functools import lru_cache
from typing import Any

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from core.models import UUIDModel
from rules.engine.decisions import Command, Question
from rules.engine.events import Viewer
from rules.engine.report import Report
from rules.engine.ruleset import Ruleset
from rules.engine.setup import Setup
from rules.registry import ruleset_named


class Mode(models.TextChoices):
    AUTOMATIC = "automatic"
    ONLINE = "online"
    TABLE_SIDE = "table-side", "Table-side"
    REPORT_ONLY = "report only", "Report only"


class Status(models.TextChoices):
    READY = "ready", "Ready to fight"
    UNDER_WAY = "under way", "Under way"
    FINISHED = "finished"
    ABANDONED = "abandoned"


LIVE = (Status.READY, Status.UNDER_WAY)


class Battle(UUIDModel):
    title = models.CharField(max_length=200)
    ruleset = models.CharField(max_length=40)
    mode = models.CharField(max_length=20, choices=Mode)
    status = models.CharField(max_length=20, choices=Status, default=Status.READY)
    sides = models.JSONField(help_text="Each side's key and name, for lists.")
    turn_limit = models.PositiveIntegerField()
    setup_json = models.TextField()
    umpire = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Of a battle that belongs to no campaign.",
    )

    seed = models.CharField(max_length=200)
    seed_hash = models.CharField(max_length=64)
    typed_dice = models.BooleanField(default=False)
    keeps_secrets = models.BooleanField(
        default=True, help_text="The seed and the all-seeing view stay closed after the end."
    )

    scope = models.CharField(max_length=100, help_text="Of its jobs.")
    timeline = models.CharField(max_length=100, blank=True)

    sequence = models.PositiveIntegerField(default=0, help_text="Of the last entry in its log.")
    turn = models.PositiveIntegerField(default=0)
    begun = models.BooleanField(
        default=False, help_text="Play has really begun, so its set-up can no longer change."
    )
    era = models.PositiveIntegerField(
        default=0, help_text="Work that was asked for in an earlier one does nothing."
    )
    awaited = models.JSONField(default=list, help_text="The sides that have a decision to make.")
    seen = models.JSONField(default=list, help_text="How many events each viewer has been shown.")
    news = models.JSONField(default=list, help_text="How often each viewer has had any news.")
    standing_orders = models.JSONField(
        default=dict, help_text="By side and kind of decision. Each side's are its secret."
    )
    report_json = models.TextField(blank=True)
    winner = models.CharField(max_length=100, blank=True)
    digest = models.CharField(
        max_length=64, blank=True, help_text="Of the final state, if the engine reached one."
    )
    why_abandoned = models.TextField(blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="battle_reported_when_finished",
                condition=Q(status__in=LIVE, report_json="")
                | (Q(status=Status.FINISHED) & ~Q(report_json=""))
                | Q(status=Status.ABANDONED),
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("battles:detail", args=[self.uuid])

    @property
    def setup(self) -> Setup:
        """It holds every side's secrets."""
        return _read_setup(self.setup_json)

    @property
    def report(self) -> Report | None:
        """It holds every side's secrets."""
        return msgspec.json.decode(self.report_json, type=Report) if self.report_json else None

    @property
    def rules(self) -> Ruleset[Any]:
        return ruleset_named(self.ruleset)

    @property
    def side_names(self) -> dict[str, str]:
        return {side["key"]: side["name"] for side in self.sides}

    @property
    def side_colours(self) -> dict[str, int]:
        return {side["key"]: side["colour"] for side in self.sides}

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def awaits_way(self) -> bool:
        """Nobody has yet chosen how it is to be fought."""
        return self.mode == Mode.AUTOMATIC and self.status == Status.READY

    @property
    def is_played(self) -> bool:
        """People are fighting it through the engine."""
        return self.is_live and self.mode in (Mode.ONLINE, Mode.TABLE_SIDE)

    @property
    def viewers(self) -> list[Viewer]:
        """Every set of sides whose secrets someone might know, in the order of `seen`."""
        keys = list(self.side_names)
        return [
            frozenset(key for place, key in enumerate(keys) if number >> place & 1)
            for number in range(2 ** len(keys))
        ]

    @property
    def is_open(self) -> bool:
        """Whoever may see the battle may see all of it, and its seed."""
        return not self.is_live and not self.keeps_secrets


class Seat(models.Model):
    """A place on one side. Several players may share a side; the computer's seat has no user."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="seats")
    side = models.CharField(max_length=100)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(name="seat_once", fields=["battle", "side", "user"]),
            models.UniqueConstraint(
                name="seat_one_computer", fields=["battle", "side"], condition=Q(user=None)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user or 'The computer'} for {self.side}"


class Relief(models.Model):
    """A player who needs no seat has handed their side over. With no user, all of them have."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="reliefs")
    side = models.CharField(max_length=100)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    def __str__(self) -> str:
        return f"{self.user or 'Everyone'} relieved of {self.side}"


class Sender(models.TextChoices):
    PLAYER = "player"
    COMPUTER = "computer"
    STAFF = "staff"
    STANDING_ORDER = "standing order"
    RULING = "ruling"  # by the umpire; or an ending, by anyone
    NOTE = "note"  # of an undo or a change of hands. It changes no state, and always stands.


PEOPLE = (Sender.PLAYER, Sender.RULING, Sender.NOTE)


class LogEntry(models.Model):
    """One accepted command and all that it caused. Entries are never removed once play begins."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="log", db_index=False)
    sequence = models.PositiveIntegerField()
    key = models.CharField(max_length=300, help_text="Makes a repeated command harmless.")
    turn = models.PositiveIntegerField()
    sender = models.CharField(max_length=20, choices=Sender)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    step_json = models.TextField()
    seen = models.JSONField(default=list, help_text="The battle's `seen` after this entry.")
    undone_by = models.PositiveIntegerField(
        null=True, blank=True, help_text="The sequence of the entry that took it back."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "log entries"
        constraints = [
            models.UniqueConstraint(name="log_in_sequence", fields=["battle", "sequence"]),
            models.UniqueConstraint(name="log_key_once", fields=["battle", "key"]),
            models.CheckConstraint(
                name="log_names_the_player",
                condition=Q(sender__in=PEOPLE, user__isnull=False)
                | (~Q(sender__in=PEOPLE) & Q(user=None)),
            ),
        ]

    def __str__(self) -> str:
        return f"Step {self.sequence}"


class PendingCommand(models.Model):
    """A command that waits for a typed die or a declared fact, with its answers so far."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="pending_commands")
    decision = models.CharField(max_length=250)
    command_json = models.TextField()
    question_json = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="pending_command_once", fields=["battle", "decision"])
        ]

    def __str__(self) -> str:
        return self.question.field.label

    @property
    def command(self) -> Command:
        return msgspec.json.decode(self.command_json, type=Command)

    @property
    def question(self) -> Question:
        return msgspec.json.decode(self.question_json, type=Question)


class Proposal(UUIDModel):
    """Something that one side wants, and the other sides or the umpire must agree to."""

    class Kind(models.TextChoices):
        UNDO = "undo", "asks to take back a move"
        DRAW = "draw", "offers a draw"
        REPORT = "report", "asks to finish on paper, with a typed report"
        COMPUTER = "computer", "asks the computer to fight the battle for every side"

    class State(models.TextChoices):
        OPEN = "open"
        AGREED = "agreed"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        LAPSED = "lapsed"

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="proposals")
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    side = models.CharField(max_length=100)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    reason = models.CharField(max_length=300, blank=True)
    asked = models.JSONField(help_text="The sides yet to agree. With none, only the umpire can.")
    back_to = models.PositiveIntegerField(
        null=True, blank=True, help_text="The first entry of the log that an undo would take back."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="proposal_open_once",
                fields=["battle", "kind", "side"],
                condition=Q(state="open"),
            )
        ]

    def __str__(self) -> str:
        return f"{self.user} {self.get_kind_display()}"


class Snapshot(models.Model):
    """The compressed state after one entry of the log. Any snapshot may be thrown away."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="snapshots", db_index=False)
    sequence = models.PositiveIntegerField()
    state = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(name="snapshot_once", fields=["battle", "sequence"])]

    def __str__(self) -> str:
        return f"After step {self.sequence}"


@lru_cache(maxsize=32)
def _read_setup(text: str) -> Setup:
    return msgspec.json.decode(text, type=Setup)


def as_json(document: object) -> str:
    return msgspec.json.encode(document).decode()
