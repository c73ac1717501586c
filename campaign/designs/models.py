import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse

from core.models import UUIDModel
from rules.engine.design_sheet import NAME_LENGTH, NOTES_LENGTH, DesignSheet
from rules.engine.picture import Symbol
from rules.engine.setup import DesignSetup
from rules.engine.workshop import SPEC_FORMAT, Kind, Profile, Workshop
from rules.registry import ruleset_named

DERIVED_FIELDS = ("points", "kind", "symbol", "summary", "legal")
KIND_NAMES = {Kind.VEHICLE: "Vehicle", Kind.TEAM: "Infantry", Kind.AIRCRAFT: "Aircraft"}


class Design(UUIDModel):
    """One mark of a vehicle, aircraft or infantry team. With no owner, it ships with Warroom."""

    ruleset = models.CharField(max_length=32)
    name = models.CharField(max_length=NAME_LENGTH)
    mark = models.PositiveIntegerField(default=1)
    previous = models.OneToOneField(
        "self", null=True, blank=True, on_delete=models.PROTECT, related_name="successor"
    )
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        null=True,
        blank=True,
        on_delete=models.PROTECT,
        related_name="designs",
    )
    shared = models.BooleanField(default=False)
    notes = models.TextField(max_length=NOTES_LENGTH, blank=True)

    spec = models.JSONField()
    spec_format = models.PositiveSmallIntegerField(default=SPEC_FORMAT)
    frozen = models.BooleanField(default=False)  # an element is built to it, or it has a next mark

    # Worked out from the spec whenever it is written, so that lists need not cost each design.
    points = models.PositiveIntegerField()
    kind = models.CharField(
        max_length=16, choices=[(kind.value, name) for kind, name in KIND_NAMES.items()]
    )
    symbol = models.CharField(max_length=24, choices=[(each.value, each.value) for each in Symbol])
    summary = models.TextField()
    legal = models.BooleanField()

    class Meta:
        ordering = (Lower("name"), "mark", "pk")
        constraints = (
            models.UniqueConstraint(
                "owner", "ruleset", Lower("name"), "mark", name="design_named_once_by_its_owner"
            ),
            models.UniqueConstraint(
                "ruleset",
                Lower("name"),
                "mark",
                condition=Q(owner__isnull=True),
                name="design_shipped_once",
            ),
            models.CheckConstraint(
                condition=Q(owner__isnull=False) | Q(shared=True), name="design_shipped_is_shared"
            ),
            models.CheckConstraint(
                condition=Q(mark=1, previous__isnull=True) | Q(mark__gt=1),
                name="design_marks_count_from_one",
            ),
            models.CheckConstraint(condition=~Q(name=""), name="design_has_a_name"),
            models.CheckConstraint(
                condition=Q(kind__in=[kind.value for kind in Kind]), name="design_kind_is_known"
            ),
        )

    def __str__(self) -> str:
        return self.name if self.mark == 1 else f"{self.name} Mk {self.mark}"

    def get_absolute_url(self) -> str:
        return reverse("designs:detail", args=[self.uuid])

    @property
    def is_shipped(self) -> bool:
        return self.owner_id is None

    @property
    def workshop(self) -> Workshop:
        return ruleset_named(self.ruleset).workshop

    @property
    def price(self) -> int:
        """In a campaign's requisition."""
        return self.points * self.workshop.requisition_a_point

    @property
    def profile(self) -> Profile:
        return self.workshop.profile(self.spec)

    def as_setup(self) -> DesignSetup:
        return DesignSetup(name=str(self), points=self.points, spec=self.spec)

    def describe(self, profile: Profile) -> None:
        self.points, self.summary, self.legal = profile.points, profile.summary, profile.legal
        self.kind, self.symbol = profile.kind.value, profile.symbol.value


class DesignImport(UUIDModel):
    """A spreadsheet that has been read without fault, waiting for its owner to accept it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    ruleset = models.CharField(max_length=32)
    file_name = models.CharField(max_length=255)
    sheet_json = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)
    applied = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("designs:import_preview", args=[self.uuid])

    @property
    def sheet(self) -> DesignSheet:
        return msgspec.convert(self.sheet_json, DesignSheet)
