import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from battles.models import Battle
from campaign.choices import one_of
from campaign.war.models import Campaign, Engagement, new_seed
from core.models import UUIDModel
from leagues.games.veterans import Veterans
from leagues.models import Division, Entry, Fixture
from rules.engine.workshop import Workshop
from rules.forces.roster import Roster
from rules.registry import ruleset_named

SCOPE = "league:"  # starts the scope of a fixture's battle


class BoutState(models.TextChoices):
    OPEN = "open"
    COUNTED = "counted"
    SET_ASIDE = "set aside"


class Bout(UUIDModel):
    """A battle that was opened for a fixture. Its sides are in the order of the fixture's seats."""

    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="bouts")
    battle = models.OneToOneField(Battle, models.PROTECT, related_name="bout")
    state = models.CharField(max_length=10, choices=BoutState, default=BoutState.OPEN)
    why_set_aside = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["fixture"], condition=~Q(state="set aside"), name="one_bout_a_fixture"
            ),
            one_of("state", BoutState, "bout_state_is_known"),
        ]

    def __str__(self) -> str:
        return self.battle.title

    def side_at(self, position: int) -> str:
        return list(self.battle.side_names)[position]


class EscalationForce(UUIDModel):
    """A player's force for a whole season: a first list, and the steps taken since."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="force")
    name = models.CharField(max_length=80)
    ruleset = models.CharField(max_length=40)
    seed = models.CharField(max_length=100, default=new_seed, help_text="Secret.")
    founding_json = models.JSONField()
    veterans_json = models.JSONField(help_text="What its steps add up to.")
    shown_json = models.JSONField(help_text="The same as far as its last battle, for opponents.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("games:force", args=[self.entry.uuid])

    @property
    def workshop(self) -> Workshop:
        return ruleset_named(self.ruleset).workshop

    @property
    def founding(self) -> Roster:
        return msgspec.convert(self.founding_json, Roster)

    @property
    def veterans(self) -> Veterans:
        return msgspec.convert(self.veterans_json, Veterans)

    @property
    def shown(self) -> Veterans:
        return msgspec.convert(self.shown_json, Veterans)


class Deed(models.TextChoices):
    FIGHT = "fight"
    ENLIST = "enlist"
    REPLACE = "replace"
    REPAIR = "repair"
    DISBAND = "disband"


class Step(UUIDModel):
    force = models.ForeignKey(EscalationForce, models.CASCADE, related_name="steps")
    deed = models.CharField(max_length=10, choices=Deed)
    bout = models.ForeignKey(Bout, models.CASCADE, null=True, blank=True, related_name="steps")
    side = models.CharField(max_length=100, blank=True, help_text="In that battle.")
    unit = models.PositiveIntegerField(default=0, help_text="Its place in the force, from 1.")
    element = models.PositiveIntegerField(default=0, help_text="Its place in the unit, from 1.")
    recruits_json = models.JSONField(default=dict, blank=True)
    taken_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["force", "bout"], name="bout_fought_once"),
            one_of("deed", Deed, "step_deed_is_known"),
        ]

    def __str__(self) -> str:
        return f"{self.get_deed_display()} for {self.force}"

    @property
    def recruits(self) -> Roster:
        return msgspec.convert(self.recruits_json, Roster)


class Pact(UUIDModel):
    """A campaign counts toward a division once its umpire and a secretary have both agreed."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="pacts")
    division = models.ForeignKey(Division, models.CASCADE, related_name="pacts")
    umpire = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    secretary = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    first_turn = models.PositiveIntegerField(default=1)
    counts_computer = models.BooleanField(
        default=False, help_text="Battles that the computer fought count too, and forfeits."
    )
    counts_all = models.BooleanField(
        default=False, help_text="A player may count more than one battle in a turn."
    )

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "division"], name="pact_once")]

    def __str__(self) -> str:
        return f"{self.campaign} in {self.where}"

    @property
    def is_agreed(self) -> bool:
        return bool(self.umpire_id and self.secretary_id)

    @property
    def where(self) -> str:
        season = self.division.season
        return f"{season.league}, {season}, {self.division}"

    @property
    def terms_in_words(self) -> str:
        which = "Every battle" if self.counts_computer else "Battles that people fought"
        often = "" if self.counts_all else ", one a player each turn"
        return f"{which}{often}, from turn {self.first_turn}."


class Posting(UUIDModel):
    """What a campaign's battle last told the league. It fixes who played for each faction."""

    pact = models.ForeignKey(Pact, models.CASCADE, related_name="postings")
    engagement = models.ForeignKey(Engagement, models.PROTECT, related_name="postings")
    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="postings")
    factions = models.JSONField(help_text="The key of each seat's faction.")
    digest = models.CharField(max_length=64, blank=True, help_text="Empty if it does not count.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["pact", "engagement"], name="posted_once")]

    def __str__(self) -> str:
        return str(self.engagement)


class Citation(UUIDModel):
    """What one unit did in one game, in sight of the enemy. Anyone may read it."""

    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="citations")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="citations")
    source = models.CharField(max_length=80, blank=True, help_text="Its campaign's name.")
    unit = models.CharField(max_length=200, help_text="The same from one game to the next.")
    name = models.CharField(max_length=200)
    kills = models.PositiveIntegerField()
    points_destroyed = models.PositiveIntegerField()
    honours = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
