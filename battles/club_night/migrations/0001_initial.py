import django.db.models.deletion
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
            name="Ground",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("original_json", models.TextField()),
                (
                    "fitted_json",
                    models.TextField(
                        help_text="If the scenario is no longer this, it was redrawn."
                    ),
                ),
                (
                    "battle",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="battles.battle",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Plan",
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
                            ("proposed", "Proposed"),
                            ("agreed", "Agreed"),
                            ("superseded", "Superseded"),
                        ],
                        default="proposed",
                        max_length=12,
                    ),
                ),
                ("starts_at", models.DateTimeField()),
                ("place", models.CharField(blank=True, max_length=200)),
                (
                    "width",
                    models.PositiveSmallIntegerField(blank=True, help_text="In inches.", null=True),
                ),
                (
                    "depth",
                    models.PositiveSmallIntegerField(blank=True, help_text="In inches.", null=True),
                ),
                (
                    "awaited",
                    models.JSONField(default=list, help_text="The sides that have yet to agree."),
                ),
                (
                    "battle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="plans",
                        to="battles.battle",
                    ),
                ),
                (
                    "proposer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "superseded"), _negated=True),
                        fields=("battle", "state"),
                        name="plan_one_of_each",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("depth", None), ("width", None)),
                            models.Q(("depth__isnull", False), ("width__isnull", False)),
                            _connector="OR",
                        ),
                        name="plan_whole_table",
                    ),
                ],
            },
        ),
    ]
