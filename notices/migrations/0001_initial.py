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
            name="Postbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "muted",
                    models.JSONField(blank=True, default=list, help_text="The kinds not to send."),
                ),
                (
                    "new_address",
                    models.EmailField(
                        blank=True, help_text="Used once its owner confirms it.", max_length=254
                    ),
                ),
                (
                    "trouble",
                    models.CharField(blank=True, help_text="The last refusal.", max_length=200),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="postbox",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Notice",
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
                            ("turn", "Turns opening and closing"),
                            ("reminder", "Reminders before a deadline"),
                            ("battle", "Battles to fight, and your move"),
                            ("report", "Reports to confirm, disputes and rulings"),
                            ("ruling", "House rules, amendments, rollbacks and late orders"),
                            ("force", "Your forces, convoys and commands"),
                            ("umpire", "Things that wait for you as umpire or secretary"),
                            ("league", "League rounds, fixtures and results"),
                            ("account", "Password links made for your account"),
                        ],
                        max_length=20,
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                (
                    "about",
                    models.CharField(
                        blank=True, help_text="The war, league or battle.", max_length=200
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("body", models.TextField(blank=True)),
                (
                    "url",
                    models.CharField(blank=True, help_text="A path on this site.", max_length=300),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        blank=True, help_text="The deadline that it names.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("read_at", models.DateTimeField(blank=True, null=True)),
                (
                    "mail",
                    models.CharField(
                        choices=[
                            ("none", "Not sent by e-mail"),
                            ("waiting", "Waiting to be sent"),
                            ("sent", "Sent by e-mail"),
                            ("refused", "Refused by the mail server"),
                        ],
                        default="none",
                        max_length=10,
                    ),
                ),
                (
                    "batch",
                    models.UUIDField(
                        blank=True, db_index=True, help_text="Mailed by one job.", null=True
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
                "indexes": [
                    models.Index(fields=["user", "-id"], name="inbox"),
                    models.Index(
                        condition=models.Q(("read_at", None)),
                        fields=["user"],
                        name="unread_notices",
                    ),
                    models.Index(
                        fields=["key"], name="notice_keys", opclasses=["varchar_pattern_ops"]
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("key", "user"), name="told_once")],
            },
        ),
    ]
