import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Battle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("ruleset", models.CharField(max_length=40)),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("automatic", "Automatic"),
                            ("online", "Online"),
                            ("table-side", "Table-side"),
                            ("report only", "Report only"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("ready", "Ready to fight"),
                            ("under way", "Under way"),
                            ("finished", "Finished"),
                            ("abandoned", "Abandoned"),
                        ],
                        default="ready",
                        max_length=20,
                    ),
                ),
                ("sides", models.JSONField(help_text="Each side's key and name, for lists.")),
                ("turn_limit", models.PositiveIntegerField()),
                ("setup_json", models.TextField()),
                ("seed", models.CharField(max_length=200)),
                ("seed_hash", models.CharField(max_length=64)),
                ("typed_dice", models.BooleanField(default=False)),
                (
                    "keeps_secrets",
                    models.BooleanField(
                        default=True,
                        help_text="The seed and the all-seeing view stay closed after the end.",
                    ),
                ),
                ("scope", models.CharField(help_text="Of its jobs.", max_length=100)),
                ("timeline", models.CharField(blank=True, max_length=100)),
                (
                    "sequence",
                    models.PositiveIntegerField(
                        default=0, help_text="Of the last entry in its log."
                    ),
                ),
                ("turn", models.PositiveIntegerField(default=0)),
                (
                    "begun",
                    models.BooleanField(
                        default=False,
                        help_text="Play has really begun, so its set-up can no longer change.",
                    ),
                ),
                (
                    "era",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Work that was asked for in an earlier one does nothing.",
                    ),
                ),
                (
                    "awaited",
                    models.JSONField(
                        default=list, help_text="The sides that have a decision to make."
                    ),
                ),
                (
                    "seen",
                    models.JSONField(
                        default=list, help_text="How many events each viewer has been shown."
                    ),
                ),
                (
                    "news",
                    models.JSONField(
                        default=list, help_text="How often each viewer has had any news."
                    ),
                ),
                (
                    "standing_orders",
                    models.JSONField(
                        default=dict,
                        help_text="By side and kind of decision. Each side's are its secret.",
                    ),
                ),
                ("report_json", models.TextField(blank=True)),
                ("winner", models.CharField(blank=True, max_length=100)),
                (
                    "digest",
                    models.CharField(
                        blank=True,
                        help_text="Of the final state, if the engine reached one.",
                        max_length=64,
                    ),
                ),
                ("why_abandoned", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "umpire",
                    models.ForeignKey(
                        blank=True,
                        help_text="Of a battle that belongs to no campaign.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sequence", models.PositiveIntegerField()),
                (
                    "key",
                    models.CharField(
                        help_text="Makes a repeated command harmless.", max_length=300
                    ),
                ),
                ("turn", models.PositiveIntegerField()),
                (
                    "sender",
                    models.CharField(
                        choices=[
                            ("player", "Player"),
                            ("computer", "Computer"),
                            ("staff", "Staff"),
                            ("standing order", "Standing Order"),
                            ("ruling", "Ruling"),
                            ("note", "Note"),
                        ],
                        max_length=20,
                    ),
                ),
                ("step_json", models.TextField()),
                (
                    "seen",
                    models.JSONField(
                        default=list, help_text="The battle's `seen` after this entry."
                    ),
                ),
                (
                    "undone_by",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The sequence of the entry that took it back.",
                        null=True,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "battle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="log",
                        to="battles.battle",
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
                "verbose_name_plural": "log entries",
            },
        ),
        migrations.CreateModel(
            name="PendingCommand",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("decision", models.CharField(max_length=250)),
                ("command_json", models.TextField()),
                ("question_json", models.TextField()),
                (
                    "battle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pending_commands",
                        to="battles.battle",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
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
                            ("undo", "asks to take back a move"),
                            ("draw", "offers a draw"),
                            ("report", "asks to finish on paper, with a typed report"),
                            ("computer", "asks the computer to fight the battle for every side"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("agreed", "Agreed"),
                            ("declined", "Declined"),
                            ("withdrawn", "Withdrawn"),
                            ("lapsed", "Lapsed"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("side", models.CharField(max_length=100)),
                ("reason", models.CharField(blank=True, max_length=300)),
                (
                    "asked",
                    models.JSONField(
                        help_text="The sides yet to agree. With none, only the umpire can."
                    ),
                ),
                (
                    "back_to",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The first entry of the log that an undo would take back.",
                        null=True,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "battle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="proposals",
                        to="battles.battle",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Relief",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("side", models.CharField(max_length=100)),
                (
                    "battle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reliefs",
                        to="battles.battle",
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
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("side", models.CharField(max_length=100)),
                (
                    "battle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="battles.battle",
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
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sequence", models.PositiveIntegerField()),
                ("state", models.BinaryField()),
                (
                    "battle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="battles.battle",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="battle",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("report_json", ""), ("status__in", ("ready", "under way"))),
                    models.Q(("status", "finished"), models.Q(("report_json", ""), _negated=True)),
                    ("status", "abandoned"),
                    _connector="OR",
                ),
                name="battle_reported_when_finished",
            ),
        ),
        migrations.AddConstraint(
            model_name="logentry",
            constraint=models.UniqueConstraint(
                fields=("battle", "sequence"), name="log_in_sequence"
            ),
        ),
        migrations.AddConstraint(
            model_name="logentry",
            constraint=models.UniqueConstraint(fields=("battle", "key"), name="log_key_once"),
        ),
        migrations.AddConstraint(
            model_name="logentry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("sender__in", ("player", "ruling", "note")), ("user__isnull", False)),
                    models.Q(
                        models.Q(("sender__in", ("player", "ruling", "note")), _negated=True),
                        ("user", None),
                    ),
                    _connector="OR",
                ),
                name="log_names_the_player",
            ),
        ),
        migrations.AddConstraint(
            model_name="pendingcommand",
            constraint=models.UniqueConstraint(
                fields=("battle", "decision"), name="pending_command_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "open")),
                fields=("battle", "kind", "side"),
                name="proposal_open_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("battle", "side", "user"), name="seat_once"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                condition=models.Q(("user", None)),
                fields=("battle", "side"),
                name="seat_one_computer",
            ),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("battle", "sequence"), name="snapshot_once"),
        ),
    ]
