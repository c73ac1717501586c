"""Whatever a turn changes here is a row of that turn, so a rollback has nothing to restore."""

import msgspec
from django.db import models

from accounts.models import User
from campaign.choices import choices_of
from campaign.designs.models import Design
from campaign.forces.models import Unit
from campaign.records import Record, RecordQuerySet
from campaign.war.models import Campaign, Faction, Turn
from core.models import UUIDModel
from rules.campaign.offtable.events import Entry
from rules.campaign.offtable.support import Help
from rules.campaign.offtable.weather import Sky
from rules.forces.names import NAME_LENGTH


class Weather(Record):
    """Every member may know it."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="weather")
    region = models.TextField(blank=True, help_text="Blank for the sectors that name none.")
    sky = models.CharField(max_length=10, choices=choices_of(Sky))

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "weather"
        constraints = [models.UniqueConstraint(fields=["turn", "region"], name="weather_once")]

    def __str__(self) -> str:
        return f"{self.region}: {self.sky}" if self.region else self.sky


class Pledge(Record):
    """A group's help for a sector's battles, fixed once everyone has moved."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="pledges")
    group = models.CharField(max_length=100, help_text="Its key.")
    sector = models.SlugField(max_length=40)
    help = models.CharField(max_length=10, choices=choices_of(Help))

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["turn", "group"], name="pledged_once")]

    def __str__(self) -> str:
        return f"{self.group} for {self.sector}"


class FireMission(Record):
    """One marker fired between battles."""

    class Kind(models.TextChoices):
        BOMBARDMENT = "bombardment"
        COUNTER_BATTERY = "counter-battery"

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="fire_missions")
    kind = models.CharField(max_length=20, choices=Kind)
    battery = models.ForeignKey(Unit, models.PROTECT, related_name="missions_fired")
    target = models.ForeignKey(Unit, models.PROTECT, related_name="missions_suffered")
    sector = models.SlugField(max_length=40, help_text="Where it fell.")
    munition = models.CharField(max_length=40)
    lost = models.PositiveSmallIntegerField(help_text="Elements put out of action.")
    damaged = models.PositiveSmallIntegerField()
    account = models.TextField(help_text="Each element's draws and fate, for the target's owner.")

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} by {self.battery}"


class Reinforcement(UUIDModel):
    """A unit that the umpire has scheduled to come from home."""

    faction = models.ForeignKey(Faction, models.CASCADE, related_name="reinforcements")
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    from_turn = models.PositiveIntegerField(help_text="The first turn in which it is rolled for.")
    sector = models.SlugField(max_length=40, blank=True, help_text="Blank for the main depot.")
    cancelled = models.BooleanField(default=False)
    by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["from_turn", "id"]

    def __str__(self) -> str:
        return self.name or "A new unit"

    @property
    def designs(self) -> list[Design]:
        """One for each element."""
        return [draft.design for draft in self.drafts.all() for _ in range(draft.quantity)]

    @property
    def make_up(self) -> str:
        return ", ".join(map(str, self.drafts.all()))


class Draft(UUIDModel):
    """So many of a reinforcement's elements are built to one design."""

    reinforcement = models.ForeignKey(Reinforcement, models.CASCADE, related_name="drafts")
    design = models.ForeignKey(Design, models.PROTECT, related_name="+")
    quantity = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.quantity} × {self.design}"


class Passage(Record):
    """How a reinforcement fared in one turn."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="passages")
    reinforcement = models.ForeignKey(Reinforcement, models.PROTECT, related_name="passages")
    rolled = models.BooleanField(help_text="Once it is through, it only waits for room to land.")
    through = models.BooleanField()
    unit = models.ForeignKey(
        Unit, models.PROTECT, null=True, blank=True, related_name="+", help_text="If it landed."
    )

    objects = RecordQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["turn", "reinforcement"], name="one_passage_a_turn")
        ]

    def __str__(self) -> str:
        return f"{self.reinforcement}, {self.turn}"


class EventTable(UUIDModel):
    """A campaign with none uses the usual table."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="event_table")
    entries_json = models.JSONField()

    def __str__(self) -> str:
        return f"Events of {self.campaign}"

    @property
    def entries(self) -> tuple[Entry, ...]:
        return msgspec.convert(self.entries_json, tuple[Entry, ...])
