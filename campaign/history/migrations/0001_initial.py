import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("forces", "0001_initial"),
        ("war", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Bulletin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "heading",
                    models.CharField(
                        choices=[
                            ("movement", "Movement"),
                            ("battle", "Battle"),
                            ("territory", "Territory"),
                            ("intelligence", "Intelligence"),
                            ("artillery", "Artillery"),
                            ("supply", "Supply"),
                            ("reinforcement", "Reinforcement"),
                            ("weather", "Weather"),
                            ("event", "Event"),
                            ("umpire", "From the umpire"),
                        ],
                        max_length=20,
                    ),
                ),
                ("sector", models.SlugField(blank=True, max_length=40)),
                ("text", models.TextField()),
                (
                    "urgent",
                    models.BooleanField(
                        default=False, help_text="Its reader may want to act on it."
                    ),
                ),
                (
                    "faction",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bulletins",
                        to="war.faction",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bulletins",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Effect",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("data", models.JSONField()),
                (
                    "engagement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="effects",
                        to="war.engagement",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="effects",
                        to="war.turn",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="effects",
                        to="forces.unit",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="HistoryEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("muster", "Mustered"),
                            ("battle", "Battle"),
                            ("kill", "Kill"),
                            ("loss", "Loss"),
                            ("leader", "Leader"),
                            ("honour", "Honour"),
                            ("promotion", "Promotion"),
                            ("demotion", "Demotion"),
                            ("rest", "Rest"),
                            ("repair", "Repair"),
                            ("reinforcement", "Reinforcement"),
                            ("destruction", "Destroyed"),
                            ("correction", "Correction"),
                            ("note", "Note"),
                        ],
                        max_length=20,
                    ),
                ),
                ("text", models.TextField()),
                (
                    "count",
                    models.IntegerField(
                        default=1,
                        help_text="How many kills, losses or battles. An amendment may take some back.",
                    ),
                ),
                ("strength", models.PositiveIntegerField(help_text="Elements fit to fight.")),
                (
                    "damaged",
                    models.PositiveIntegerField(help_text="How many of those are damaged."),
                ),
                ("points", models.PositiveIntegerField()),
                (
                    "quality",
                    models.CharField(
                        choices=[
                            ("green", "Green"),
                            ("regular", "Regular"),
                            ("veteran", "Veteran"),
                        ],
                        max_length=10,
                    ),
                ),
                ("experience", models.PositiveIntegerField()),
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
                        max_length=10,
                    ),
                ),
                ("leadership", models.PositiveSmallIntegerField()),
                (
                    "engagement",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="history",
                        to="war.engagement",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        blank=True,
                        help_text="None for a past from before the campaign.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="history",
                        to="war.turn",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="history",
                        to="forces.unit",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "history entries",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("data", models.JSONField()),
                (
                    "effect",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="history.effect",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Roll",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("subject", models.CharField(max_length=80)),
                ("purpose", models.CharField(max_length=80)),
                ("die", models.PositiveSmallIntegerField()),
                ("score", models.PositiveSmallIntegerField()),
                (
                    "modifiers",
                    models.JSONField(default=list, help_text="Each has a reason and an amount."),
                ),
                ("needs", models.IntegerField()),
                (
                    "instead_of",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="The score of the roll that the umpire corrected by it.",
                        null=True,
                    ),
                ),
                (
                    "faction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rolls",
                        to="war.faction",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rolls",
                        to="war.turn",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rolls",
                        to="forces.unit",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="effect",
            constraint=models.UniqueConstraint(fields=("engagement", "unit"), name="applied_once"),
        ),
        migrations.AddConstraint(
            model_name="roll",
            constraint=models.CheckConstraint(
                condition=models.Q(("score__gte", 1), ("score__lte", models.F("die"))),
                name="roll_is_on_its_die",
            ),
        ),
    ]
