import django.db.models.deletion
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("war", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PlayOut",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("timeline", models.PositiveIntegerField(help_text="A rollback stops it.")),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="play_out",
                        to="war.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
