import msgspec
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from campaign.choices import choices_of, one_of
from campaign.designs.models import Design
from campaign.war.models import Campaign, Engagement, Faction
from core.models import UUIDModel
from rules.campaign.aftermath import Mettle
from rules.campaign.resupply import Priority
from rules.engine.picture import Symbol
from rules.engine.setup import Posting
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Confidence, Quality
from rules.engine.workshop import Limits, Workshop
from rules.forces.command_markers import Method
from rules.forces.roster import PastLine, Remaining
from rules.forces.sheet_reader import RosterSheet
from rules.registry import ruleset_named


class Force(UUIDModel):
    """An order of battle: a player's own, outside any campaign, or part of a faction."""

    class Status(models.TextChoices):
        DRAFT = "draft"
        SUBMITTED = "submitted"
        APPROVED = "approved"
        RETURNED = "returned"

    name = models.CharField(max_length=80)
    ruleset = models.CharField(max_length=40)
    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="forces")
    faction = models.ForeignKey(
        Faction, models.PROTECT, null=True, blank=True, related_name="forces"
    )
    key = models.SlugField(max_length=20, default="f1", help_text="Stable within its faction.")
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    umpire_note = models.TextField(blank=True, help_text="Sent with its approval or return.")
    submissions = models.PositiveIntegerField(default=0, help_text="How often it has been sent in.")
    method = models.CharField(
        max_length=12,
        choices=choices_of(Method),
        default=Method.SET.value,
        help_text="How its units get their command markers.",
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["faction", "key"], name="force_key_once"),
            one_of("method", Method, "force_method_is_known"),
            models.CheckConstraint(
                name="force_is_a_factions_or_a_players_draft",
                condition=Q(
                    faction__isnull=False, status__in=["draft", "submitted", "approved", "returned"]
                )
                | Q(owner__isnull=False, status="draft"),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("forces:force", args=[self.uuid])

    @property
    def workshop(self) -> Workshop:
        return ruleset_named(self.ruleset).workshop

    @property
    def seed(self) -> str:
        """Secret. In a campaign, deleting a force and starting again draws the same markers."""
        if self.faction is None:
            return str(self.uuid)
        return f"{self.faction.campaign.seed}/{self.faction.key}/{self.key}"

    @property
    def is_editable(self) -> bool:
        is_over = self.faction is not None and self.faction.campaign.is_finished
        return self.status in (self.Status.DRAFT, self.Status.RETURNED) and not is_over

    @property
    def is_at_war(self) -> bool:
        """Whether its units have stores and a record, which only the campaign may change."""
        has_started = self.faction is not None and not self.faction.campaign.is_mustering
        return has_started and self.status == self.Status.APPROVED


class CombatGroup(UUIDModel):
    force = models.ForeignKey(Force, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=80)
    position = models.PositiveIntegerField(default=0)
    key = models.CharField(
        max_length=100,
        blank=True,
        help_text="Given on a map, stable in its war; it seeds the dice.",
    )
    sector = models.SlugField(max_length=40, blank=True, help_text="Where it is on the war's map.")

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.name


class UnitStatus(models.TextChoices):
    ACTIVE = "active"
    DESTROYED = "destroyed"
    MERGED = "merged"
    UNDONE = "undone", "Undone by a rollback"


class Unit(UUIDModel):
    """A platoon. Once it is at war, each change to its mettle or strength goes in its history."""

    force = models.ForeignKey(Force, models.CASCADE, related_name="units")
    group = models.ForeignKey(CombatGroup, models.RESTRICT, related_name="units")
    key = models.SlugField(max_length=20, help_text="Stable within its force; it seeds the dice.")
    name = models.CharField(max_length=80)
    position = models.PositiveIntegerField(default=0)
    status = models.CharField(max_length=10, choices=UnitStatus, default=UnitStatus.ACTIVE)
    is_command = models.BooleanField(default=False)
    posting = models.CharField(
        max_length=10, choices=choices_of(Posting), default=Posting.TABLE.value
    )

    quality = models.CharField(
        max_length=10, choices=choices_of(Quality), default=Quality.REGULAR.value
    )
    experience = models.PositiveIntegerField(default=0)
    confidence = models.CharField(
        max_length=10, choices=choices_of(Confidence), default=Confidence.CONFIDENT.value
    )
    leader = models.CharField(max_length=60, blank=True)
    leadership = models.PositiveSmallIntegerField(default=2)
    leader_wins = models.PositiveIntegerField(default=0)
    replacements = models.PositiveIntegerField(default=0, help_text="Added since it last fought.")
    diluted = models.BooleanField(default=False, help_text="They have already cost it quality.")
    hunger = models.PositiveIntegerField(default=0, help_text="Turns running without rations.")
    merged_into = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="forebears",
        help_text="Counts only while its status is merged.",
    )

    munitions = models.JSONField(default=dict, blank=True, help_text="A full load, in markers.")
    auto_resupply = models.BooleanField(default=True)
    auto_repair = models.BooleanField(default=True)
    priority = models.CharField(
        max_length=10,
        choices=choices_of(Priority),
        default=Priority.NORMAL.value,
        help_text="Its place in the queue when stores are short.",
    )
    notes = models.TextField(blank=True)
    past_json = models.JSONField(
        default=list, blank=True, help_text="Goes into its history when it goes to war."
    )
    remaining_json = models.JSONField(
        default=dict, blank=True, help_text="Its first stores, if less than a full load."
    )
    engagement = models.ForeignKey(
        Engagement,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="units",
        help_text="The unfinished battle that it is in.",
    )

    # Its elements, when they have been read in bulk to be changed in memory.
    roll: "list[Element] | None" = None

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(fields=["force", "key"], name="unit_key_once"),
            models.CheckConstraint(
                name="unit_leadership_is_a_grade",
                condition=Q(leadership__range=(BEST_LEADERSHIP, WORST_LEADERSHIP)),
            ),
            one_of("status", UnitStatus, "unit_status_is_known"),
            one_of("priority", Priority, "unit_priority_is_known"),
            one_of("posting", Posting, "unit_posting_is_known"),
            one_of("quality", Quality, "unit_quality_is_known"),
            one_of("confidence", Confidence, "unit_confidence_is_known"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("forces:unit", args=[self.uuid])

    @property
    def is_active(self) -> bool:
        return self.status == UnitStatus.ACTIVE

    @property
    def battle_key(self) -> str:
        """Unique in any set-up, and the same in every installation."""
        faction = self.force.faction
        return ".".join([*([faction.key] if faction else []), self.force.key, self.key])

    @property
    def past(self) -> tuple[PastLine, ...]:
        return msgspec.convert(self.past_json, tuple[PastLine, ...])

    @property
    def remaining(self) -> Remaining:
        return msgspec.convert(self.remaining_json, Remaining)

    @property
    def mettle(self) -> Mettle:
        return Mettle(
            Quality(self.quality),
            self.experience,
            Confidence(self.confidence),
            self.leadership,
            self.leader_wins,
        )

    def elements_that_are(self, *statuses: str) -> list["Element"]:
        """Makes no query when the elements were prefetched."""
        elements = self.elements.all() if self.roll is None else self.roll
        return [element for element in elements if element.status in statuses]

    @property
    def is_flight(self) -> bool:
        return any(element.design.symbol == Symbol.AEROSPACE for element in self.fit_elements)

    @property
    def fit_elements(self) -> list["Element"]:
        return self.elements_that_are(ElementStatus.FIT)

    @property
    def establishment(self) -> list["Element"]:
        """One element for each place in the unit, whether it is filled or not."""
        return self.elements_that_are(*ON_STRENGTH, ElementStatus.LOST)

    @property
    def is_worn(self) -> bool:
        return len(self.fit_elements) < len(self.establishment)

    @property
    def points(self) -> int:
        return sum(element.design.points for element in self.fit_elements)


class ElementStatus(models.TextChoices):
    FIT = "fit"
    WRECK = "wreck"
    RETURNING = "returning"
    LOST = "lost"
    STRUCK_OFF = "struck off", "Struck off"  # lost, and its place filled or given up
    TRANSFERRED = "transferred"  # it serves on as another unit's element
    UNDONE = "undone", "Undone by a rollback"


ON_STRENGTH = (ElementStatus.FIT, ElementStatus.WRECK, ElementStatus.RETURNING)


class Element(UUIDModel):
    """A vehicle or team. A fit one takes the field, with whatever damage it has."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="elements")
    key = models.SlugField(max_length=20, help_text="Stable within its unit; it seeds the dice.")
    name = models.CharField(max_length=80)
    position = models.PositiveIntegerField(default=0)
    design = models.ForeignKey(Design, models.PROTECT, related_name="elements")
    status = models.CharField(max_length=12, choices=ElementStatus, default=ElementStatus.FIT)
    damage = models.JSONField(default=list, blank=True, help_text="In the ruleset's words.")
    captured = models.BooleanField(default=False, help_text="Taken from the enemy.")
    attached = models.BooleanField(default=False, help_text="Support from another arm.")
    returns_on = models.PositiveIntegerField(null=True, blank=True, help_text="A turn's number.")
    carrier = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="passengers"
    )
    came_from = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="went_to",
        help_text="What it was in its last unit, or in the enemy's.",
    )
    repair_asked = models.BooleanField(default=False, help_text="Mend it first, at upkeep.")

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            one_of("status", ElementStatus, "element_status_is_known"),
            # A rollback frees a key, so that the same purchase made again rolls the same dice.
            models.UniqueConstraint(
                fields=["unit", "key"], condition=~Q(status="undone"), name="element_key_once"
            ),
            models.CheckConstraint(
                name="element_returns_on_a_turn",
                condition=Q(status="returning", returns_on__isnull=False)
                | (~Q(status="returning") & Q(returns_on=None)),
            ),
            models.CheckConstraint(name="element_rides_another", condition=~Q(carrier=F("id"))),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def battle_key(self) -> str:
        return f"{self.unit.battle_key}.{self.key}"

    @property
    def needs_repair(self) -> bool:
        is_damaged = self.status == ElementStatus.FIT and bool(self.damage)
        return is_damaged or self.status == ElementStatus.WRECK


class UnitPhoto(UUIDModel):
    """Kept in the database, so that it is saved, copied and backed up along with its unit."""

    unit = models.OneToOneField(Unit, models.CASCADE, related_name="photo")
    jpeg = models.BinaryField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Photo of {self.unit}"


class Restrictions(UUIDModel):
    """The technology that an umpire allows. A campaign with none allows everything."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="restrictions")
    limits_json = models.JSONField(default=dict)
    banned_munitions = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "restrictions"

    def __str__(self) -> str:
        return f"Restrictions of {self.campaign}"

    @property
    def limits(self) -> Limits:
        return msgspec.convert(self.limits_json, Limits)


class RosterImport(UUIDModel):
    """A roster that has been read without fault. It waits for its owner to accept it."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    faction = models.ForeignKey(Faction, models.CASCADE, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=80)
    ruleset = models.CharField(max_length=40)
    sheet_json = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("forces:import_preview", args=[self.uuid])

    @property
    def sheet(self) -> RosterSheet:
        return msgspec.convert(self.sheet_json, RosterSheet)
