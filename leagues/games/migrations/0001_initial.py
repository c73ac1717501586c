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
        ("leagues", "0001_initial"),
        ("war", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("counted", "Counted"),
                            ("set aside", "Set Aside"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("why_set_aside", models.TextField(blank=True)),
                (
                    "battle",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bout",
                        to="battles.battle",
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bouts",
                        to="leagues.fixture",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "source",
                    models.CharField(blank=True, help_text="Its campaign's name.", max_length=80),
                ),
                (
                    "unit",
                    models.CharField(
                        help_text="The same from one game to the next.", max_length=200
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("kills", models.PositiveIntegerField()),
                ("points_destroyed", models.PositiveIntegerField()),
                ("honours", models.JSONField(default=list)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="citations",
                        to="leagues.entry",
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="citations",
                        to="leagues.fixture",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="EscalationForce",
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
                    "seed",
                    models.CharField(
                        default=campaign.war.models.new_seed, help_text="Secret.", max_length=100
                    ),
                ),
                ("founding_json", models.JSONField()),
                ("veterans_json", models.JSONField(help_text="What its steps add up to.")),
                (
                    "shown_json",
                    models.JSONField(
                        help_text="The same as far as its last battle, for opponents."
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="force",
                        to="leagues.entry",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Pact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("first_turn", models.PositiveIntegerField(default=1)),
                (
                    "counts_computer",
                    models.BooleanField(
                        default=False,
                        help_text="Battles that the computer fought count too, and forfeits.",
                    ),
                ),
                (
                    "counts_all",
                    models.BooleanField(
                        default=False,
                        help_text="A player may count more than one battle in a turn.",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pacts",
                        to="war.campaign",
                    ),
                ),
                (
                    "division",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pacts",
                        to="leagues.division",
                    ),
                ),
                (
                    "secretary",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "umpire",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("factions", models.JSONField(help_text="The key of each seat's faction.")),
                (
                    "digest",
                    models.CharField(
                        blank=True, help_text="Empty if it does not count.", max_length=64
                    ),
                ),
                (
                    "engagement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="postings",
                        to="war.engagement",
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="postings",
                        to="leagues.fixture",
                    ),
                ),
                (
                    "pact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="postings",
                        to="games.pact",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "deed",
                    models.CharField(
                        choices=[
                            ("fight", "Fight"),
                            ("enlist", "Enlist"),
                            ("replace", "Replace"),
                            ("repair", "Repair"),
                            ("disband", "Disband"),
                        ],
                        max_length=10,
                    ),
                ),
                ("side", models.CharField(blank=True, help_text="In that battle.", max_length=100)),
                (
                    "unit",
                    models.PositiveIntegerField(
                        default=0, help_text="Its place in the force, from 1."
                    ),
                ),
                (
                    "element",
                    models.PositiveIntegerField(
                        default=0, help_text="Its place in the unit, from 1."
                    ),
                ),
                ("recruits_json", models.JSONField(blank=True, default=dict)),
                ("taken_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bout",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="games.bout",
                    ),
                ),
                (
                    "force",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="games.escalationforce",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="bout",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "set aside"), _negated=True),
                fields=("fixture",),
                name="one_bout_a_fixture",
            ),
        ),
        migrations.AddConstraint(
            model_name="bout",
            constraint=models.CheckConstraint(
                condition=models.Q(("state__in", ["open", "counted", "set aside"])),
                name="bout_state_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="pact",
            constraint=models.UniqueConstraint(fields=("campaign", "division"), name="pact_once"),
        ),
        migrations.AddConstraint(
            model_name="posting",
            constraint=models.UniqueConstraint(fields=("pact", "engagement"), name="posted_once"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("force", "bout"), name="bout_fought_once"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("deed__in", ["fight", "enlist", "replace", "repair", "disband"])
                ),
                name="step_deed_is_known",
            ),
        ),
    ]
