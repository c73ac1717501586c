import django.db.models.deletion
import django.db.models.functions.text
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
            name="DesignImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("ruleset", models.CharField(max_length=32)),
                ("file_name", models.CharField(max_length=255)),
                ("sheet_json", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("applied", models.BooleanField(default=False)),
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
            name="Design",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("ruleset", models.CharField(max_length=32)),
                ("name", models.CharField(max_length=80)),
                ("mark", models.PositiveIntegerField(default=1)),
                ("shared", models.BooleanField(default=False)),
                ("notes", models.TextField(blank=True, max_length=1000)),
                ("spec", models.JSONField()),
                ("spec_format", models.PositiveSmallIntegerField(default=1)),
                ("frozen", models.BooleanField(default=False)),
                ("points", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("vehicle", "Vehicle"),
                            ("team", "Infantry"),
                            ("aircraft", "Aircraft"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "symbol",
                    models.CharField(
                        choices=[
                            ("armour", "armour"),
                            ("mechanised", "mechanised"),
                            ("infantry", "infantry"),
                            ("powered infantry", "powered infantry"),
                            ("cavalry", "cavalry"),
                            ("anti-armour", "anti-armour"),
                            ("artillery", "artillery"),
                            ("air defence", "air defence"),
                            ("observer", "observer"),
                            ("engineer", "engineer"),
                            ("medical", "medical"),
                            ("command", "command"),
                            ("transport", "transport"),
                            ("walker", "walker"),
                            ("VTOL", "VTOL"),
                            ("aerospace", "aerospace"),
                            ("boat", "boat"),
                        ],
                        max_length=24,
                    ),
                ),
                ("summary", models.TextField()),
                ("legal", models.BooleanField()),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="designs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "previous",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="successor",
                        to="designs.design",
                    ),
                ),
            ],
            options={
                "ordering": (django.db.models.functions.text.Lower("name"), "mark", "pk"),
                "constraints": [
                    models.UniqueConstraint(
                        models.F("owner"),
                        models.F("ruleset"),
                        django.db.models.functions.text.Lower("name"),
                        models.F("mark"),
                        name="design_named_once_by_its_owner",
                    ),
                    models.UniqueConstraint(
                        models.F("ruleset"),
                        django.db.models.functions.text.Lower("name"),
                        models.F("mark"),
                        condition=models.Q(("owner__isnull", True)),
                        name="design_shipped_once",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("owner__isnull", False), ("shared", True), _connector="OR"
                        ),
                        name="design_shipped_is_shared",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("mark", 1), ("previous__isnull", True)),
                            ("mark__gt", 1),
                            _connector="OR",
                        ),
                        name="design_marks_count_from_one",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("name", ""), _negated=True), name="design_has_a_name"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("kind__in", ["vehicle", "team", "aircraft"])),
                        name="design_kind_is_known",
                    ),
                ],
            },
        ),
    ]
