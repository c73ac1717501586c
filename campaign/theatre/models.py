"""Orders, fights and each turn's papers. All of it is secret: read it through `knowledge`."""

from typing import Any

import msgspec
from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from campaign.choices import choices_of, one_of
from campaign.forces.models import CombatGroup
from campaign.war.models import Engagement, Faction, Turn
from core.models import UUIDModel
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.contact import Fight
from rules.campaign.theatre.fog import Sighting
from rules.campaign.theatre.movement import March
from rules.campaign.theatre.orders import Order, OrderKind


class OrderColumns(UUIDModel):
    kind = models.CharField(max_length=10, choices=choices_of(OrderKind))
    path = models.JSONField(default=list, blank=True)
    target = models.SlugField(max_length=40, blank=True)
    route = models.JSONField(default=list, blank=True)
    munition = models.CharField(max_length=40, blank=True)
    shoot_and_scoot = models.BooleanField(default=False)
    march_to_guns = models.BooleanField(default=False)
    mines = models.PositiveSmallIntegerField(default=0)
    fortifications = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def order(self) -> Order:
        return msgspec.convert(self, Order, from_attributes=True)

    @staticmethod
    def of(order: Order) -> dict[str, Any]:
        return msgspec.structs.asdict(order) | {"kind": order.kind.value}


class GivenOrder(OrderColumns):
    class Status(models.TextChoices):
        IN_FORCE = "in force", "In force"
        REQUESTED = "requested", "Late, and waiting for the umpire"
        REFUSED = "refused"
        REPLACED = "replaced", "Replaced by a late order"

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="orders")
    group = models.ForeignKey(CombatGroup, models.PROTECT, related_name="orders")
    status = models.CharField(max_length=10, choices=Status, default=Status.IN_FORCE)
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    given_at = models.DateTimeField(default=timezone.now)
    was_late = models.BooleanField(default=False)
    enemy_orders_seen = models.BooleanField(
        default=False, help_text="When it was given, the turn had been previewed or resolved."
    )
    as_battle = models.BooleanField(default=False, help_text="The umpire wants this raid played.")

    class Meta:
        ordering = ["id"]
        constraints = [
            one_of("kind", OrderKind, "given_order_kind_is_known"),
            models.UniqueConstraint(
                fields=["turn", "group", "status"],
                condition=Q(status__in=["in force", "requested"]),
                name="one_order_and_one_request_a_turn",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.group}: {self.kind}"


class StandingOrder(OrderColumns):
    """What a group does in a turn without an order. With none, it holds."""

    group = models.OneToOneField(CombatGroup, models.PROTECT, related_name="standing_order")

    class Meta:
        constraints = [one_of("kind", OrderKind, "standing_order_kind_is_known")]

    def __str__(self) -> str:
        return f"{self.group}: {self.kind}"


class Readiness(UUIDModel):
    """A player has finished giving orders. With no user, it speaks for the whole faction."""

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="readiness")
    faction = models.ForeignKey(Faction, models.PROTECT, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name_plural = "readiness"
        constraints = [
            models.UniqueConstraint(fields=["turn", "faction", "user"], name="player_ready_once"),
            models.UniqueConstraint(
                fields=["turn", "faction"], condition=Q(user=None), name="faction_ready_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user or self.faction} is ready"


class Conduct(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What a group did in a turn."""

    order: Order  # the one that it followed
    fallback: str = ""  # why it held instead of following the one that it had
    march: March | None = None  # none if it had nothing fit to fight
    retreated_to: str = ""


class Situation(UUIDModel):
    """A turn as far as it has got. Once the turn is over, this is how it ended."""

    turn = models.OneToOneField(Turn, models.PROTECT, related_name="situation")
    opening_steps = models.JSONField(default=list, help_text="Those that have been run.")
    overdue = models.BooleanField(default=False, help_text="The time for its battles is up.")
    control = models.JSONField(default=dict)
    groups_json = models.TextField(default="{}")
    sightings_json = models.TextField(default="{}", help_text="By side.")
    conduct_json = models.TextField(default="{}", help_text="By group.")

    def __str__(self) -> str:
        return f"Situation of {self.turn}"

    @property
    def groups(self) -> dict[str, Group]:
        return msgspec.json.decode(self.groups_json, type=dict[str, Group])

    @property
    def sightings(self) -> dict[str, list[Sighting]]:
        return msgspec.json.decode(self.sightings_json, type=dict[str, list[Sighting]])

    @property
    def conduct(self) -> dict[str, Conduct]:
        return msgspec.json.decode(self.conduct_json, type=dict[str, Conduct])


class Clash(UUIDModel):
    """The fighting in one sector, battle after battle, or an ambush of a convoy."""

    class State(models.TextChoices):
        FIGHTING = "fighting"
        DECIDED = "decided", "Decided, with its retreats still to come"
        SETTLED = "settled"

    turn = models.ForeignKey(Turn, models.PROTECT, related_name="clashes")
    key = models.CharField(max_length=90)
    state = models.CharField(max_length=10, choices=State, default=State.FIGHTING)
    fight_json = models.JSONField()
    raiders = models.JSONField(default=list, help_text="The groups that attack, in an ambush.")
    as_one = models.BooleanField(default=False, help_text="All sides meet in one reported battle.")
    works = models.JSONField(null=True, blank=True, help_text="What the defender has paid for.")
    engagement = models.OneToOneField(
        Engagement,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="clash",
        help_text="The battle that it is waiting for.",
    )
    postponed = models.BooleanField(default=False, help_text="It goes on into the next turn.")
    carried = models.BooleanField(default=False, help_text="It began in the turn before.")

    class Meta:
        ordering = ["key"]
        verbose_name_plural = "clashes"
        constraints = [
            models.UniqueConstraint(fields=["turn", "key"], name="clash_once"),
            models.CheckConstraint(
                name="clash_is_carried_once", condition=~Q(postponed=True, carried=True)
            ),
        ]

    def __str__(self) -> str:
        return f"Fighting in {self.fight.sector}"

    @property
    def is_ambush(self) -> bool:
        return bool(self.raiders)

    @property
    def fight(self) -> Fight:
        return msgspec.convert(self.fight_json, Fight)

    def set_fight(self, fight: Fight) -> None:
        self.fight_json = msgspec.to_builtins(fight)
