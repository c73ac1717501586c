import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("war", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "url",
                    models.CharField(
                        help_text="Secret: its holder can post there.", max_length=500
                    ),
                ),
                (
                    "is_stopped",
                    models.BooleanField(
                        default=False, help_text="It is gone, or may not be reached."
                    ),
                ),
                (
                    "trouble",
                    models.CharField(
                        blank=True, help_text="Why the last try failed.", max_length=200
                    ),
                ),
                ("posted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "quiet_until",
                    models.DateTimeField(blank=True, help_text="By its rate limit.", null=True),
                ),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="webhook",
                        to="war.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("title", models.CharField(max_length=100)),
                ("page", models.TextField(help_text="With all markup made harmless.")),
                ("due_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="war.turn"
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="bulletins.webhook",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
