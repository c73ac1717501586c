from functools import cached_property
from typing import Any

import msgspec
from django.db import models
from django.dispatch import Signal

from campaign.choices import choices_of
from campaign.forces.models import Unit
from campaign.records import Record, RecordQuerySet
from campaign.war.models import Engagement, Faction, Turn
from rules.campaign.aftermath import UnitAftermath
from rules.engine.troops import Confidence, Quality


class Happening(models.TextChoices):
    MUSTER = "muster", "Mustered"
    BATTLE = "battle"
    KILL = "kill"
    LOSS = "loss"
    LEADER = "leader"
    HONOUR = "honour"
    PROMOTION = "promotion"
    DEMOTION = "demotion"
    REST = "rest"
    REPAIR = "repair"
    REINFORCEMENT = "reinforcement"
    DESTRUCTION = "destruction", "Destroyed"
    CORRECTION = "correction"
    NOTE = "note"


class HistoryEntry(Record):
    """A line of a unit's story, and how the unit stood afterwards."""

    # Only a draft can be deleted with its story: a unit at war is protected by its account.
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="history")
    turn = models.ForeignKey(
        Turn,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="history",
        help_text="None for a past from before the campaign.",
    )
    engagement = models.ForeignKey(
        Engagement, models.PROTECT, null=True, blank=True, related_name="history"
    )
    kind = models.CharField(max_length=20, choices=Happening)
    text = models.TextField()
    count = models.IntegerField(
        default=1, help_text="How many kills, losses or battles. An amendment may take some back."
    )

    strength = models.PositiveIntegerField(help_text="Elements fit to fight.")
    damaged = models.PositiveIntegerField(help_text="How many of those are damaged.")
    points = models.PositiveIntegerField()
    quality = models.CharField(max_length=10, choices=choices_of(Quality))
    experience = models.PositiveIntegerField()
    confidence = models.CharField(max_length=10, choices=choices_of(Confidence))
    leadership = models.PositiveSmallIntegerField()

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "history entries"

    def __str__(self) -> str:
        return self.text


class Roll(Record):
    """A campaign die roll, which only its faction may see."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="rolls")
    faction = models.ForeignKey(Faction, models.PROTECT, related_name="rolls")
    unit = models.ForeignKey(Unit, models.PROTECT, null=True, blank=True, related_name="rolls")
    subject = models.CharField(max_length=80)
    purpose = models.CharField(max_length=80)
    die = models.PositiveSmallIntegerField()
    score = models.PositiveSmallIntegerField()
    modifiers = models.JSONField(default=list, help_text="Each has a reason and an amount.")
    needs = models.IntegerField()
    instead_of = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="The score of the roll that the umpire corrected by it."
    )

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                name="roll_is_on_its_die",
                condition=models.Q(score__gte=1, score__lte=models.F("die")),
            )
        ]

    def __str__(self) -> str:
        return f"{self.subject}: {self.purpose}"

    @property
    def total(self) -> int:
        return self.score + sum(int(modifier["amount"]) for modifier in self.modifiers)

    @property
    def passed(self) -> bool:
        return self.total >= self.needs


class Heading(models.TextChoices):
    MOVEMENT = "movement"
    BATTLE = "battle"
    TERRITORY = "territory"
    INTELLIGENCE = "intelligence"
    ARTILLERY = "artillery"
    SUPPLY = "supply"
    REINFORCEMENT = "reinforcement"
    WEATHER = "weather"
    EVENT = "event"
    UMPIRE = "umpire", "From the umpire"


bulletins_published = Signal()  # with `bulletins`, all of one turn


class BulletinQuerySet(RecordQuerySet["Bulletin"]):
    """New news is passed on to its readers. Copies of old news go in by `bulk_create`."""

    def create(self, **fields: Any) -> "Bulletin":
        return self.publish([Bulletin(**fields)])[0]

    def publish(self, bulletins: list["Bulletin"]) -> list["Bulletin"]:
        if self.bulk_create(bulletins):
            bulletins_published.send(Bulletin, bulletins=bulletins)
        return bulletins


class Bulletin(Record):
    """A line of a faction's situation report or, with no faction, of the public gazette."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="bulletins")
    faction = models.ForeignKey(
        Faction, models.PROTECT, null=True, blank=True, related_name="bulletins"
    )
    heading = models.CharField(max_length=20, choices=Heading)
    sector = models.SlugField(max_length=40, blank=True)
    text = models.TextField()
    urgent = models.BooleanField(default=False, help_text="Its reader may want to act on it.")

    objects = BulletinQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Effect(Record):
    """What applying a report did to one unit, element by element and with its rolls."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="effects")
    engagement = models.ForeignKey(Engagement, models.PROTECT, related_name="effects")
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="effects")
    data = models.JSONField()

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["engagement", "unit"], name="applied_once")]

    def __str__(self) -> str:
        return f"{self.unit} at {self.engagement}"

    @cached_property
    def aftermath(self) -> UnitAftermath:
        return msgspec.convert(self.data, UnitAftermath)


class Revision(Record):
    """What an effect became when its report was amended, or one of its rolls corrected."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="revisions")
    effect = models.ForeignKey(Effect, models.PROTECT, related_name="revisions")
    data = models.JSONField()

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.effect}, revised"

    @cached_property
    def aftermath(self) -> UnitAftermath:
        return msgspec.convert(self.data, UnitAftermath)
