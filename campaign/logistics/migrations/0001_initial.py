import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("designs", "0001_initial"),
        ("forces", "0001_initial"),
        ("war", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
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
                            ("depot", "Depot"),
                            ("unit", "Unit"),
                            ("convoy", "Convoy"),
                            ("treasury", "Treasury"),
                            ("on order", "On order"),
                            ("home", "Home front"),
                            ("enemy", "The enemy"),
                            ("spent", "Written off"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "sector",
                    models.SlugField(
                        blank=True, db_index=False, help_text="A depot's.", max_length=40
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="A depot's or a convoy's.", max_length=120
                    ),
                ),
                (
                    "faction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="accounts",
                        to="war.faction",
                    ),
                ),
                (
                    "unit",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="account",
                        to="forces.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Convoy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "number",
                    models.PositiveIntegerField(help_text="Counted within its faction and turn."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("outbound", "Outbound"),
                            ("returning", "Returning"),
                            ("finished", "Finished"),
                            ("undone", "Undone by a rollback"),
                        ],
                        default="outbound",
                        max_length=10,
                    ),
                ),
                (
                    "sector",
                    models.SlugField(db_index=False, help_text="Where it is.", max_length=40),
                ),
                (
                    "to_group",
                    models.CharField(blank=True, help_text="A group's key.", max_length=100),
                ),
                ("to_sector", models.SlugField(blank=True, db_index=False, max_length=40)),
                ("by_hand", models.BooleanField(default=False, help_text="A player sent it.")),
                (
                    "patient",
                    models.BooleanField(default=False, help_text="It never turns back by itself."),
                ),
                (
                    "waited",
                    models.PositiveIntegerField(
                        default=0, help_text="Turns for which its way was cut."
                    ),
                ),
                (
                    "delayed",
                    models.BooleanField(default=False, help_text="It misses its next move."),
                ),
                (
                    "ambushed_by",
                    models.CharField(blank=True, help_text="A group's key.", max_length=100),
                ),
                (
                    "moved_on",
                    models.PositiveIntegerField(default=0, help_text="The turn of its last move."),
                ),
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="convoy",
                        to="logistics.account",
                    ),
                ),
                (
                    "faction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="convoys",
                        to="war.faction",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="convoys",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Depot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("sector", models.SlugField(max_length=40)),
                ("supplies", models.BooleanField(default=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="depots",
                        to="war.campaign",
                    ),
                ),
                (
                    "faction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="depots",
                        to="war.faction",
                    ),
                ),
            ],
            options={
                "ordering": ["sector"],
            },
        ),
        migrations.CreateModel(
            name="Holding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("store", models.CharField(max_length=60)),
                ("quantity", models.PositiveBigIntegerField(default=0)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="holdings",
                        to="logistics.account",
                    ),
                ),
            ],
            options={
                "ordering": ["store"],
            },
        ),
        migrations.CreateModel(
            name="LedgerEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("store", models.CharField(max_length=60)),
                ("quantity", models.PositiveBigIntegerField()),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("muster", "Muster"),
                            ("income", "Income"),
                            ("purchase", "Purchase"),
                            ("refund", "Refund"),
                            ("arrival", "Delivered from home"),
                            ("convoy", "Moved by convoy"),
                            ("resupply", "Resupply"),
                            ("transfer", "Went with a transfer"),
                            ("march", "Burnt on the march"),
                            ("eaten", "Eaten"),
                            ("battle", "Spent in battle"),
                            ("bombardment", "Fired between battles"),
                            ("works", "Mines and fortifications"),
                            ("loss", "Lost with casualties"),
                            ("raid", "Lost to a raid"),
                            ("overrun", "Destroyed when overrun"),
                            ("capture", "Captured"),
                            ("repair", "Repair"),
                            ("replacement", "Replacement"),
                            ("salvage", "Salvage"),
                            ("event", "Random event"),
                            ("umpire", "Set by the umpire"),
                            ("rollback", "Rollback"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=300)),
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
                    "reverses",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversal",
                        to="logistics.ledgerentry",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="debits",
                        to="logistics.account",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="credits",
                        to="logistics.account",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ledger",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "ledger entries",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Purchase",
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
                            ("stores", "Stores"),
                            ("replacement", "Replacement"),
                            ("elements", "Elements"),
                            ("unit", "Unit"),
                            ("depot", "Depot"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("ordered", "On order"),
                            ("arrived", "Arrived"),
                            ("cancelled", "Cancelled"),
                            ("undone", "Undone by a rollback"),
                        ],
                        default="ordered",
                        max_length=10,
                    ),
                ),
                ("title", models.CharField(max_length=300)),
                ("cost", models.PositiveBigIntegerField(default=0)),
                ("quantity", models.PositiveIntegerField(default=1)),
                ("store", models.CharField(blank=True, max_length=60)),
                ("sector", models.SlugField(blank=True, db_index=False, max_length=40)),
                ("name", models.CharField(blank=True, help_text="A new unit's.", max_length=80)),
                (
                    "request_key",
                    models.CharField(
                        blank=True,
                        help_text="Names a batch, so that its repeat does nothing.",
                        max_length=100,
                    ),
                ),
                (
                    "design",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="designs.design",
                    ),
                ),
                (
                    "element",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="forces.element",
                    ),
                ),
                (
                    "faction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="purchases",
                        to="war.faction",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="purchases",
                        to="war.turn",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="forces.unit",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="SupplyReturn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("units", models.PositiveIntegerField()),
                ("units_in_supply", models.PositiveIntegerField()),
                (
                    "units_short",
                    models.PositiveIntegerField(help_text="Out of a store that they need."),
                ),
                ("requisition", models.PositiveBigIntegerField()),
                (
                    "stores_worth",
                    models.PositiveBigIntegerField(help_text="All other stores, in requisition."),
                ),
                ("picture", models.JSONField()),
                (
                    "faction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="supply_returns",
                        to="war.faction",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="supply_returns",
                        to="war.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddIndex(
            model_name="account",
            index=models.Index(fields=["faction", "kind"], name="logistics_a_faction_a2c972_idx"),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind__in", ["unit", "convoy"]), _negated=True),
                fields=("faction", "kind", "sector"),
                name="account_once_a_faction",
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "kind__in",
                        [
                            "depot",
                            "unit",
                            "convoy",
                            "treasury",
                            "on order",
                            "home",
                            "enemy",
                            "spent",
                        ],
                    )
                ),
                name="account_kind_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "unit"), ("unit__isnull", False)),
                    models.Q(models.Q(("kind", "unit"), _negated=True), ("unit", None)),
                    _connector="OR",
                ),
                name="account_kind_fits_unit",
            ),
        ),
        migrations.AddIndex(
            model_name="convoy",
            index=models.Index(fields=["faction", "state"], name="logistics_c_faction_dbd481_idx"),
        ),
        migrations.AddConstraint(
            model_name="convoy",
            constraint=models.CheckConstraint(
                condition=models.Q(("state__in", ["outbound", "returning", "finished", "undone"])),
                name="convoy_state_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="convoy",
            constraint=models.UniqueConstraint(
                fields=("turn", "faction", "number"), name="convoy_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="convoy",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("to_group", ""), models.Q(("to_sector", ""), _negated=True)),
                    models.Q(models.Q(("to_group", ""), _negated=True), ("to_sector", "")),
                    _connector="OR",
                ),
                name="convoy_has_one_destination",
            ),
        ),
        migrations.AddConstraint(
            model_name="depot",
            constraint=models.UniqueConstraint(fields=("campaign", "sector"), name="depot_once"),
        ),
        migrations.AddConstraint(
            model_name="holding",
            constraint=models.UniqueConstraint(fields=("account", "store"), name="holding_once"),
        ),
        migrations.AddConstraint(
            model_name="ledgerentry",
            constraint=models.CheckConstraint(
                condition=models.Q(("quantity__gt", 0)), name="entry_moves_something"
            ),
        ),
        migrations.AddConstraint(
            model_name="ledgerentry",
            constraint=models.CheckConstraint(
                condition=models.Q(("source", models.F("target")), _negated=True),
                name="entry_has_two_ends",
            ),
        ),
        migrations.AddIndex(
            model_name="purchase",
            index=models.Index(fields=["faction", "state"], name="logistics_p_faction_2ff9f4_idx"),
        ),
        migrations.AddConstraint(
            model_name="purchase",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind__in", ["stores", "replacement", "elements", "unit", "depot"])
                ),
                name="purchase_kind_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="purchase",
            constraint=models.CheckConstraint(
                condition=models.Q(("state__in", ["ordered", "arrived", "cancelled", "undone"])),
                name="purchase_state_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="purchase",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "ordered")),
                fields=("element",),
                name="replacement_ordered_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="supplyreturn",
            constraint=models.UniqueConstraint(fields=("turn", "faction"), name="return_once"),
        ),
    ]
