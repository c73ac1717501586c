import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("forces", "0001_initial"),
        ("war", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Situation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "opening_steps",
                    models.JSONField(default=list, help_text="Those that have been run."),
                ),
                (
                    "overdue",
                    models.BooleanField(default=False, help_text="The time for its battles is up."),
                ),
                ("control", models.JSONField(default=dict)),
                ("groups_json", models.TextField(default="{}")),
                ("sightings_json", models.TextField(default="{}", help_text="By side.")),
                ("conduct_json", models.TextField(default="{}", help_text="By group.")),
                (
                    "turn",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="situation",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Clash",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("key", models.CharField(max_length=90)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("fighting", "Fighting"),
                            ("decided", "Decided, with its retreats still to come"),
                            ("settled", "Settled"),
                        ],
                        default="fighting",
                        max_length=10,
                    ),
                ),
                ("fight_json", models.JSONField()),
                (
                    "raiders",
                    models.JSONField(
                        default=list, help_text="The groups that attack, in an ambush."
                    ),
                ),
                (
                    "as_one",
                    models.BooleanField(
                        default=False, help_text="All sides meet in one reported battle."
                    ),
                ),
                (
                    "works",
                    models.JSONField(
                        blank=True, help_text="What the defender has paid for.", null=True
                    ),
                ),
                (
                    "postponed",
                    models.BooleanField(default=False, help_text="It goes on into the next turn."),
                ),
                (
                    "carried",
                    models.BooleanField(default=False, help_text="It began in the turn before."),
                ),
                (
                    "engagement",
                    models.OneToOneField(
                        blank=True,
                        help_text="The battle that it is waiting for.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="clash",
                        to="war.engagement",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="clashes",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "clashes",
                "ordering": ["key"],
                "constraints": [
                    models.UniqueConstraint(fields=("turn", "key"), name="clash_once"),
                    models.CheckConstraint(
                        condition=models.Q(("carried", True), ("postponed", True), _negated=True),
                        name="clash_is_carried_once",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="GivenOrder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("hold", "Hold"),
                            ("move", "Move"),
                            ("refit", "Refit"),
                            ("recon", "Recon"),
                            ("support", "Support"),
                            ("raid", "Raid"),
                            ("withdraw", "Withdraw"),
                        ],
                        max_length=10,
                    ),
                ),
                ("path", models.JSONField(blank=True, default=list)),
                ("target", models.SlugField(blank=True, max_length=40)),
                ("route", models.JSONField(blank=True, default=list)),
                ("munition", models.CharField(blank=True, max_length=40)),
                ("shoot_and_scoot", models.BooleanField(default=False)),
                ("march_to_guns", models.BooleanField(default=False)),
                ("mines", models.PositiveSmallIntegerField(default=0)),
                ("fortifications", models.PositiveSmallIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("in force", "In force"),
                            ("requested", "Late, and waiting for the umpire"),
                            ("refused", "Refused"),
                            ("replaced", "Replaced by a late order"),
                        ],
                        default="in force",
                        max_length=10,
                    ),
                ),
                ("given_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("was_late", models.BooleanField(default=False)),
                (
                    "enemy_orders_seen",
                    models.BooleanField(
                        default=False,
                        help_text="When it was given, the turn had been previewed or resolved.",
                    ),
                ),
                (
                    "as_battle",
                    models.BooleanField(
                        default=False, help_text="The umpire wants this raid played."
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="forces.combatgroup",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "kind__in",
                                ["hold", "move", "refit", "recon", "support", "raid", "withdraw"],
                            )
                        ),
                        name="given_order_kind_is_known",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("status__in", ["in force", "requested"])),
                        fields=("turn", "group", "status"),
                        name="one_order_and_one_request_a_turn",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Readiness",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "faction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="war.faction",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="readiness",
                        to="war.turn",
                    ),
                ),
                (
                    "user",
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
                "verbose_name_plural": "readiness",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("turn", "faction", "user"), name="player_ready_once"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("user", None)),
                        fields=("turn", "faction"),
                        name="faction_ready_once",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="StandingOrder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("hold", "Hold"),
                            ("move", "Move"),
                            ("refit", "Refit"),
                            ("recon", "Recon"),
                            ("support", "Support"),
                            ("raid", "Raid"),
                            ("withdraw", "Withdraw"),
                        ],
                        max_length=10,
                    ),
                ),
                ("path", models.JSONField(blank=True, default=list)),
                ("target", models.SlugField(blank=True, max_length=40)),
                ("route", models.JSONField(blank=True, default=list)),
                ("munition", models.CharField(blank=True, max_length=40)),
                ("shoot_and_scoot", models.BooleanField(default=False)),
                ("march_to_guns", models.BooleanField(default=False)),
                ("mines", models.PositiveSmallIntegerField(default=0)),
                ("fortifications", models.PositiveSmallIntegerField(default=0)),
                (
                    "group",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="standing_order",
                        to="forces.combatgroup",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "kind__in",
                                ["hold", "move", "refit", "recon", "support", "raid", "withdraw"],
                            )
                        ),
                        name="standing_order_kind_is_known",
                    )
                ],
            },
        ),
    ]
