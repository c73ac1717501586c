import campaign.war.models
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("battles", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=80)),
                (
                    "kind",
                    models.CharField(
                        choices=[("map", "Map war"), ("linked", "Linked campaign")],
                        default="linked",
                        max_length=10,
                    ),
                ),
                ("slug", models.SlugField(max_length=90, unique=True)),
                ("ruleset", models.CharField(max_length=40)),
                ("settings", models.JSONField(help_text="The rules for turns yet to open.")),
                (
                    "house_rules",
                    models.JSONField(
                        default=dict,
                        help_text="For battles yet to be made. They override a scenario's.",
                    ),
                ),
                (
                    "seed",
                    models.CharField(
                        default=campaign.war.models.new_seed, help_text="Secret.", max_length=100
                    ),
                ),
                (
                    "points_limit",
                    models.PositiveIntegerField(default=4000, help_text="For each force."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("mustering", "Mustering"),
                            ("running", "Under way"),
                            ("finished", "Finished"),
                        ],
                        default="mustering",
                        max_length=12,
                    ),
                ),
                (
                    "timeline",
                    models.PositiveIntegerField(
                        default=1, help_text="Each rollback starts another."
                    ),
                ),
                (
                    "ending",
                    models.CharField(blank=True, help_text="Why the war is over.", max_length=300),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-id"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("status", "finished"), models.Q(("ending", ""), _negated=True)
                            ),
                            models.Q(("ending", ""), ("status__in", ["mustering", "running"])),
                            _connector="OR",
                        ),
                        name="campaign_has_an_ending_once_finished",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Engagement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "key",
                    models.CharField(
                        help_text="Stable within its turn; it seeds the battle.", max_length=100
                    ),
                ),
                ("title", models.CharField(max_length=120)),
                (
                    "sector",
                    models.SlugField(blank=True, help_text="On the war's map.", max_length=40),
                ),
                (
                    "called_off",
                    models.BooleanField(default=False, help_text="Another battle took its place."),
                ),
                ("applied_at", models.DateTimeField(blank=True, null=True)),
                (
                    "battle",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="engagement",
                        to="battles.battle",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Faction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "number",
                    models.PositiveSmallIntegerField(
                        help_text="Its place in lists, and its colour."
                    ),
                ),
                (
                    "key",
                    models.SlugField(help_text="Its side's key in every battle.", max_length=60),
                ),
                ("name", models.CharField(max_length=60)),
                ("is_computer", models.BooleanField(default=False)),
                (
                    "alliance",
                    models.CharField(
                        blank=True, help_text="Allies share this name.", max_length=60
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="factions",
                        to="war.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("umpire", "Umpire"),
                            ("player", "Player"),
                            ("spectator", "Spectator"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to="war.campaign",
                    ),
                ),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to="war.faction",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "side",
                    models.SlugField(
                        help_text="Its side's key, which allies share.", max_length=60
                    ),
                ),
                (
                    "supporting",
                    models.BooleanField(default=False, help_text="It only lent units to an ally."),
                ),
                ("left_to_computer", models.BooleanField(default=False)),
                ("forfeited", models.BooleanField(default=False)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[("win", "Win"), ("draw", "Draw"), ("loss", "Loss")],
                        max_length=5,
                    ),
                ),
                ("victory_points", models.PositiveIntegerField(default=0)),
                ("points_destroyed", models.PositiveIntegerField(default=0)),
                ("points_lost", models.PositiveIntegerField(default=0)),
                (
                    "prizes",
                    models.JSONField(
                        default=list, help_text="What became of each capture. Secret."
                    ),
                ),
                (
                    "engagement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="participants",
                        to="war.engagement",
                    ),
                ),
                (
                    "faction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="participations",
                        to="war.faction",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Rung",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("number", models.PositiveSmallIntegerField()),
                ("title", models.CharField(max_length=80)),
                ("scenario_key", models.CharField(max_length=120)),
                ("scenario_title", models.CharField(max_length=120)),
                ("scenario", models.JSONField(help_text="Frozen when the ladder is laid.")),
                (
                    "house_rules",
                    models.JSONField(default=dict, help_text="The scenario's, frozen with it."),
                ),
                (
                    "attacker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="war.faction",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rungs",
                        to="war.campaign",
                    ),
                ),
                (
                    "defender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="war.faction",
                    ),
                ),
                (
                    "on_draw",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="war.rung",
                    ),
                ),
                (
                    "on_loss",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="war.rung",
                    ),
                ),
                (
                    "on_win",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="war.rung",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("has_deadlines", models.BooleanField(default=False)),
                ("time_zone", models.CharField(default="UTC", max_length=60)),
                (
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ],
                        default=0,
                        help_text="When the turn changes.",
                    ),
                ),
                (
                    "time",
                    models.TimeField(
                        default=campaign.war.models.evening, help_text="Of both deadlines."
                    ),
                ),
                (
                    "orders_day",
                    models.PositiveSmallIntegerField(
                        default=2, help_text="Orders close on this day."
                    ),
                ),
                (
                    "reports_day",
                    models.PositiveSmallIntegerField(default=7, help_text="The turn's last day."),
                ),
                (
                    "waits_for_umpire",
                    models.BooleanField(
                        default=False,
                        help_text="Once orders close, nothing moves until the umpire publishes.",
                    ),
                ),
                (
                    "unplayed",
                    models.CharField(
                        choices=[
                            ("computer", "The computer fights it"),
                            ("carry", "It is carried to the next turn, once"),
                            ("forfeit", "It is forfeited"),
                        ],
                        default="computer",
                        max_length=10,
                    ),
                ),
                (
                    "paused",
                    models.CharField(
                        blank=True, help_text="Why the clock is stopped.", max_length=300
                    ),
                ),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="schedule",
                        to="war.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("number", models.PositiveIntegerField()),
                ("timeline", models.PositiveIntegerField()),
                (
                    "abandoned",
                    models.BooleanField(default=False, help_text="Undone by a rollback."),
                ),
                (
                    "settings",
                    models.JSONField(help_text="A turn keeps the rules that it opened with."),
                ),
                (
                    "checkpoint",
                    models.JSONField(
                        default=dict, help_text="Every unit as the turn opened. Secret."
                    ),
                ),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "phase",
                    models.CharField(
                        choices=[
                            ("orders", "Orders"),
                            ("closed", "Orders closed"),
                            ("movement", "Movement"),
                            ("battles", "Battles"),
                            ("upkeep", "Upkeep"),
                            ("over", "Over"),
                        ],
                        default="battles",
                        max_length=10,
                    ),
                ),
                ("orders_due", models.DateTimeField(blank=True, null=True)),
                ("reports_due", models.DateTimeField(blank=True, null=True)),
                (
                    "revealed",
                    models.BooleanField(
                        default=False,
                        help_text="Its orders have been seen, in a preview or a resolution.",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="war.campaign",
                    ),
                ),
                (
                    "rung",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="war.rung",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("sectors", models.PositiveIntegerField()),
                ("objectives", models.PositiveIntegerField()),
                (
                    "held_for",
                    models.PositiveIntegerField(
                        help_text="Upkeeps in a row with enough objectives."
                    ),
                ),
                (
                    "territory_points",
                    models.PositiveIntegerField(help_text="Scored for sectors in this turn."),
                ),
                ("victory_points", models.PositiveIntegerField(help_text="In the war so far.")),
                ("points_destroyed", models.PositiveIntegerField(help_text="In the war so far.")),
                ("groups", models.PositiveIntegerField()),
                ("groups_in_supply", models.PositiveIntegerField()),
                ("elements", models.PositiveIntegerField()),
                ("strength", models.PositiveIntegerField(help_text="In points.")),
                ("is_out", models.BooleanField(default=False)),
                (
                    "faction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tallies",
                        to="war.faction",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tallies",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "tallies",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Rollback",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("reason", models.CharField(max_length=300)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "turn",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rollback",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="engagement",
            name="turn",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="engagements",
                to="war.turn",
            ),
        ),
        migrations.AddConstraint(
            model_name="faction",
            constraint=models.UniqueConstraint(fields=("campaign", "key"), name="faction_key_once"),
        ),
        migrations.AddConstraint(
            model_name="faction",
            constraint=models.UniqueConstraint(
                fields=("campaign", "number"), name="faction_number_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="faction",
            constraint=models.CheckConstraint(
                condition=models.Q(("number__range", (1, 8))), name="faction_number_has_a_colour"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("campaign", "user"), name="member_once"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("role", "umpire"),
                    models.Q(("faction__isnull", False), ("role", "player")),
                    models.Q(("faction", None), ("role", "spectator")),
                    _connector="OR",
                ),
                name="membership_role_fits_faction",
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                fields=("engagement", "faction"), name="takes_part_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.CheckConstraint(
                condition=models.Q(("outcome__in", ["", "win", "draw", "loss"])),
                name="participant_outcome_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="rung",
            constraint=models.UniqueConstraint(
                fields=("campaign", "number"), name="rung_number_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="rung",
            constraint=models.CheckConstraint(
                condition=models.Q(("attacker", models.F("defender")), _negated=True),
                name="rung_has_two_sides",
            ),
        ),
        migrations.AddConstraint(
            model_name="schedule",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("orders_day__gte", 1), ("orders_day__lt", models.F("reports_day"))
                ),
                name="orders_close_before_reports",
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                condition=models.Q(("abandoned", False)),
                fields=("campaign", "number"),
                name="turn_stands_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                fields=("campaign", "timeline", "number"), name="turn_once_a_timeline"
            ),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("turn", "faction"), name="tallied_once"),
        ),
        migrations.AddConstraint(
            model_name="rollback",
            constraint=models.CheckConstraint(
                condition=models.Q(("reason", ""), _negated=True), name="rollback_has_a_reason"
            ),
        ),
        migrations.AddConstraint(
            model_name="engagement",
            constraint=models.UniqueConstraint(fields=("turn", "key"), name="engagement_once"),
        ),
    ]
