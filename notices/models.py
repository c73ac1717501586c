from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from core.models import UUIDModel


class Kind(models.TextChoices):
    """What a notice is about. Each person chooses which kinds also come by e-mail."""

    TURN = "turn", "Turns opening and closing"
    REMINDER = "reminder", "Reminders before a deadline"
    BATTLE = "battle", "Battles to fight, and your move"
    REPORT = "report", "Reports to confirm, disputes and rulings"
    RULING = "ruling", "House rules, amendments, rollbacks and late orders"
    FORCE = "force", "Your forces, convoys and commands"
    UMPIRE = "umpire", "Things that wait for you as umpire or secretary"
    LEAGUE = "league", "League rounds, fixtures and results"
    ACCOUNT = "account", "Password links made for your account"


class Mail(models.TextChoices):
    """What has become of a notice's e-mail."""

    NONE = "none", "Not sent by e-mail"
    WAITING = "waiting", "Waiting to be sent"
    SENT = "sent", "Sent by e-mail"
    REFUSED = "refused", "Refused by the mail server"


class Notice(UUIDModel):
    """One thing that one person has been told. Its text is plain, and holds no time of day."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=20, choices=Kind)
    key = models.CharField(max_length=200)
    about = models.CharField(max_length=200, blank=True, help_text="The war, league or battle.")
    title = models.CharField(max_length=200)
    body = models.TextField(blank=True)
    url = models.CharField(max_length=300, blank=True, help_text="A path on this site.")
    due_at = models.DateTimeField(null=True, blank=True, help_text="The deadline that it names.")
    created_at = models.DateTimeField(default=timezone.now)
    read_at = models.DateTimeField(null=True, blank=True)
    mail = models.CharField(max_length=10, choices=Mail, default=Mail.NONE)
    batch = models.UUIDField(null=True, blank=True, db_index=True, help_text="Mailed by one job.")

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["key", "user"], name="told_once")]
        indexes = [
            models.Index(fields=["user", "-id"], name="inbox"),
            models.Index(fields=["user"], condition=Q(read_at=None), name="unread_notices"),
            models.Index(fields=["key"], opclasses=["varchar_pattern_ops"], name="notice_keys"),
        ]

    def __str__(self) -> str:
        return self.title


class Postbox(UUIDModel):
    """Someone's choices about e-mail. With no row, every kind is sent."""

    user = models.OneToOneField(User, models.CASCADE, related_name="postbox")
    muted = models.JSONField(default=list, blank=True, help_text="The kinds not to send.")
    new_address = models.EmailField(blank=True, help_text="Used once its owner confirms it.")
    trouble = models.CharField(max_length=200, blank=True, help_text="The last refusal.")

    def __str__(self) -> str:
        return f"E-mail choices of {self.user}"
