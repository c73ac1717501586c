import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("designs", "0001_initial"),
        ("war", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Force",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=80)),
                ("ruleset", models.CharField(max_length=40)),
                (
                    "key",
                    models.SlugField(
                        default="f1", help_text="Stable within its faction.", max_length=20
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("submitted", "Submitted"),
                            ("approved", "Approved"),
                            ("returned", "Returned"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "umpire_note",
                    models.TextField(blank=True, help_text="Sent with its approval or return."),
                ),
                (
                    "submissions",
                    models.PositiveIntegerField(
                        default=0, help_text="How often it has been sent in."
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("set by hand", "Set by hand"),
                            ("drawn", "Drawn"),
                            ("bought", "Bought"),
                        ],
                        default="set by hand",
                        help_text="How its units get their command markers.",
                        max_length=12,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="forces",
                        to="war.faction",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="forces",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="CombatGroup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=80)),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "key",
                    models.CharField(
                        blank=True,
                        help_text="Given on a map, stable in its war; it seeds the dice.",
                        max_length=100,
                    ),
                ),
                (
                    "sector",
                    models.SlugField(
                        blank=True, help_text="Where it is on the war's map.", max_length=40
                    ),
                ),
                (
                    "force",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="groups",
                        to="forces.force",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Restrictions",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("limits_json", models.JSONField(default=dict)),
                ("banned_munitions", models.JSONField(default=list)),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="restrictions",
                        to="war.campaign",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "restrictions",
            },
        ),
        migrations.CreateModel(
            name="RosterImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=80)),
                ("ruleset", models.CharField(max_length=40)),
                ("sheet_json", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="war.faction",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Unit",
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
                    models.SlugField(
                        help_text="Stable within its force; it seeds the dice.", max_length=20
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("destroyed", "Destroyed"),
                            ("merged", "Merged"),
                            ("undone", "Undone by a rollback"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("is_command", models.BooleanField(default=False)),
                (
                    "posting",
                    models.CharField(
                        choices=[
                            ("table", "Table"),
                            ("off table", "Off table"),
                            ("in orbit", "In orbit"),
                            ("reserve", "Reserve"),
                        ],
                        default="table",
                        max_length=10,
                    ),
                ),
                (
                    "quality",
                    models.CharField(
                        choices=[
                            ("green", "Green"),
                            ("regular", "Regular"),
                            ("veteran", "Veteran"),
                        ],
                        default="regular",
                        max_length=10,
                    ),
                ),
                ("experience", models.PositiveIntegerField(default=0)),
                (
                    "confidence",
                    models.CharField(
                        choices=[
                            ("routed", "Routed"),
                            ("broken", "Broken"),
                            ("shaken", "Shaken"),
                            ("steady", "Steady"),
                            ("confident", "Confident"),
                        ],
                        default="confident",
                        max_length=10,
                    ),
                ),
                ("leader", models.CharField(blank=True, max_length=60)),
                ("leadership", models.PositiveSmallIntegerField(default=2)),
                ("leader_wins", models.PositiveIntegerField(default=0)),
                (
                    "replacements",
                    models.PositiveIntegerField(default=0, help_text="Added since it last fought."),
                ),
                (
                    "diluted",
                    models.BooleanField(
                        default=False, help_text="They have already cost it quality."
                    ),
                ),
                (
                    "hunger",
                    models.PositiveIntegerField(
                        default=0, help_text="Turns running without rations."
                    ),
                ),
                (
                    "munitions",
                    models.JSONField(
                        blank=True, default=dict, help_text="A full load, in markers."
                    ),
                ),
                ("auto_resupply", models.BooleanField(default=True)),
                ("auto_repair", models.BooleanField(default=True)),
                (
                    "priority",
                    models.CharField(
                        choices=[("first", "First"), ("normal", "Normal"), ("last", "Last")],
                        default="normal",
                        help_text="Its place in the queue when stores are short.",
                        max_length=10,
                    ),
                ),
                ("notes", models.TextField(blank=True)),
                (
                    "past_json",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Goes into its history when it goes to war.",
                    ),
                ),
                (
                    "remaining_json",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        help_text="Its first stores, if less than a full load.",
                    ),
                ),
                (
                    "engagement",
                    models.ForeignKey(
                        blank=True,
                        help_text="The unfinished battle that it is in.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="units",
                        to="war.engagement",
                    ),
                ),
                (
                    "force",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="forces.force",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="units",
                        to="forces.combatgroup",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        help_text="Counts only while its status is merged.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="forebears",
                        to="forces.unit",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Element",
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
                    models.SlugField(
                        help_text="Stable within its unit; it seeds the dice.", max_length=20
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("fit", "Fit"),
                            ("wreck", "Wreck"),
                            ("returning", "Returning"),
                            ("lost", "Lost"),
                            ("struck off", "Struck off"),
                            ("transferred", "Transferred"),
                            ("undone", "Undone by a rollback"),
                        ],
                        default="fit",
                        max_length=12,
                    ),
                ),
                (
                    "damage",
                    models.JSONField(blank=True, default=list, help_text="In the ruleset's words."),
                ),
                ("captured", models.BooleanField(default=False, help_text="Taken from the enemy.")),
                (
                    "attached",
                    models.BooleanField(default=False, help_text="Support from another arm."),
                ),
                (
                    "returns_on",
                    models.PositiveIntegerField(
                        blank=True, help_text="A turn's number.", null=True
                    ),
                ),
                (
                    "repair_asked",
                    models.BooleanField(default=False, help_text="Mend it first, at upkeep."),
                ),
                (
                    "came_from",
                    models.ForeignKey(
                        blank=True,
                        help_text="What it was in its last unit, or in the enemy's.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="went_to",
                        to="forces.element",
                    ),
                ),
                (
                    "carrier",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="passengers",
                        to="forces.element",
                    ),
                ),
                (
                    "design",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="elements",
                        to="designs.design",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="elements",
                        to="forces.unit",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="UnitPhoto",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("jpeg", models.BinaryField()),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                (
                    "unit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="photo",
                        to="forces.unit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="force",
            constraint=models.UniqueConstraint(fields=("faction", "key"), name="force_key_once"),
        ),
        migrations.AddConstraint(
            model_name="force",
            constraint=models.CheckConstraint(
                condition=models.Q(("method__in", ["set by hand", "drawn", "bought"])),
                name="force_method_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="force",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("faction__isnull", False),
                        ("status__in", ["draft", "submitted", "approved", "returned"]),
                    ),
                    models.Q(("owner__isnull", False), ("status", "draft")),
                    _connector="OR",
                ),
                name="force_is_a_factions_or_a_players_draft",
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.UniqueConstraint(fields=("force", "key"), name="unit_key_once"),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.CheckConstraint(
                condition=models.Q(("leadership__range", (1, 3))), name="unit_leadership_is_a_grade"
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["active", "destroyed", "merged", "undone"])),
                name="unit_status_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.CheckConstraint(
                condition=models.Q(("priority__in", ["first", "normal", "last"])),
                name="unit_priority_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.CheckConstraint(
                condition=models.Q(("posting__in", ["table", "off table", "in orbit", "reserve"])),
                name="unit_posting_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.CheckConstraint(
                condition=models.Q(("quality__in", ["green", "regular", "veteran"])),
                name="unit_quality_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("confidence__in", ["routed", "broken", "shaken", "steady", "confident"])
                ),
                name="unit_confidence_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="element",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "status__in",
                        [
                            "fit",
                            "wreck",
                            "returning",
                            "lost",
                            "struck off",
                            "transferred",
                            "undone",
                        ],
                    )
                ),
                name="element_status_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="element",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "undone"), _negated=True),
                fields=("unit", "key"),
                name="element_key_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="element",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("returns_on__isnull", False), ("status", "returning")),
                    models.Q(
                        models.Q(("status", "returning"), _negated=True), ("returns_on", None)
                    ),
                    _connector="OR",
                ),
                name="element_returns_on_a_turn",
            ),
        ),
        migrations.AddConstraint(
            model_name="element",
            constraint=models.CheckConstraint(
                condition=models.Q(("carrier", models.F("id")), _negated=True),
                name="element_rides_another",
            ),
        ),
    ]
