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
            name="Division",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("points_limit", models.PositiveIntegerField(blank=True, null=True)),
                ("ruleset", models.CharField(default="dirtside", max_length=40)),
                (
                    "scenario",
                    models.CharField(
                        blank=True,
                        help_text="A built-in one's key, or a written one's UUID.",
                        max_length=60,
                    ),
                ),
                ("scenario_title", models.CharField(blank=True, max_length=80)),
                ("name", models.CharField(max_length=60)),
                (
                    "level",
                    models.PositiveSmallIntegerField(default=1, help_text="1 is the top division."),
                ),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("round robin", "Round robin"),
                            ("double round robin", "Double round robin"),
                            ("swiss", "Swiss"),
                            ("knockout", "Knockout"),
                            ("ladder", "Challenge ladder"),
                        ],
                        default="round robin",
                        max_length=20,
                    ),
                ),
                (
                    "swiss_rounds",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="With none, enough to leave one player unbeaten.",
                        null=True,
                    ),
                ),
                (
                    "reach",
                    models.PositiveSmallIntegerField(
                        default=3, help_text="How many rungs up a ladder a challenge may go."
                    ),
                ),
                (
                    "escalation",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="If set, forces keep their experience and losses, and the limit grows by this.",
                        null=True,
                    ),
                ),
                (
                    "promoted",
                    models.PositiveSmallIntegerField(default=0, help_text="How many go up."),
                ),
                (
                    "relegated",
                    models.PositiveSmallIntegerField(default=0, help_text="How many go down."),
                ),
            ],
            options={
                "ordering": ["level", "id"],
            },
        ),
        migrations.CreateModel(
            name="League",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=60)),
                ("slug", models.SlugField(max_length=70, unique=True)),
                ("description", models.TextField(blank=True)),
                (
                    "is_public",
                    models.BooleanField(
                        default=False, help_text="Anyone may read it, signed out too."
                    ),
                ),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Fixture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("table", "Table"),
                            ("knockout", "Knockout"),
                            ("friendly", "Friendly"),
                        ],
                        default="table",
                        max_length=10,
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        blank=True, help_text="The same key is the same game.", max_length=150
                    ),
                ),
                ("scheduled_at", models.DateTimeField(blank=True, null=True)),
                ("venue", models.CharField(blank=True, max_length=100)),
                ("is_postponed", models.BooleanField(default=False)),
                (
                    "is_void",
                    models.BooleanField(
                        default=False, help_text="Called off. It counts for nothing."
                    ),
                ),
                (
                    "division",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fixtures",
                        to="leagues.division",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=60)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="players",
                        to="leagues.league",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="league_players",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "seed",
                    models.PositiveIntegerField(
                        help_text="1 is the best. A ladder starts in this order."
                    ),
                ),
                (
                    "bracket_seed",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="In the knockout or play-off, once that is drawn.",
                        null=True,
                    ),
                ),
                ("is_late", models.BooleanField(default=False)),
                ("dropped_at", models.DateTimeField(blank=True, null=True)),
                (
                    "is_voided",
                    models.BooleanField(
                        default=False, help_text="Their league games count for nobody."
                    ),
                ),
                (
                    "division",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="leagues.division",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="leagues.player",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["seed", "id"],
            },
        ),
        migrations.CreateModel(
            name="Result",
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
                            ("reported", "Reported"),
                            ("disputed", "Disputed"),
                            ("confirmed", "Confirmed"),
                            ("replaced", "Replaced"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "how",
                    models.CharField(
                        choices=[("played", "Played"), ("forfeit", "Forfeit"), ("bye", "Bye")],
                        default="played",
                        max_length=10,
                    ),
                ),
                ("lines_json", models.JSONField(help_text="One for each seat, in their order.")),
                ("played_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("report", "A player's report"),
                            ("secretary", "The secretary"),
                            ("battle", "A battle in Warroom"),
                            ("campaign", "A campaign"),
                            ("import", "An import"),
                            ("draw", "The draw"),
                        ],
                        max_length=10,
                    ),
                ),
                ("source_key", models.CharField(blank=True, max_length=150)),
                ("note", models.TextField(blank=True)),
                ("objection", models.TextField(blank=True, help_text="Why it is disputed.")),
                ("entered_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "confirms_at",
                    models.DateTimeField(blank=True, help_text="If nobody answers.", null=True),
                ),
                (
                    "entered_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="leagues.fixture",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="ResultPhoto",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("jpeg", models.BinaryField()),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                (
                    "result",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="photo",
                        to="leagues.result",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("points_limit", models.PositiveIntegerField(blank=True, null=True)),
                ("ruleset", models.CharField(default="dirtside", max_length=40)),
                (
                    "scenario",
                    models.CharField(
                        blank=True,
                        help_text="A built-in one's key, or a written one's UUID.",
                        max_length=60,
                    ),
                ),
                ("scenario_title", models.CharField(blank=True, max_length=80)),
                ("number", models.PositiveIntegerField()),
                ("title", models.CharField(blank=True, max_length=60)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("table", "Table"),
                            ("knockout", "Knockout"),
                            ("friendly", "Friendly"),
                        ],
                        default="table",
                        max_length=10,
                    ),
                ),
                ("starts_at", models.DateTimeField(blank=True, null=True)),
                (
                    "ends_at",
                    models.DateTimeField(
                        blank=True, help_text="Play its games by then.", null=True
                    ),
                ),
                (
                    "draft_json",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Pairs of seeds, attacker first. Null is the bye.",
                    ),
                ),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                (
                    "division",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="leagues.division",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="ForceList",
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
                ("points", models.PositiveIntegerField()),
                ("roster_json", models.JSONField()),
                ("submitted_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "is_late",
                    models.BooleanField(
                        default=False, help_text="Handed in after the round started."
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lists",
                        to="leagues.entry",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lists",
                        to="leagues.round",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="fixture",
            name="round",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="fixtures",
                to="leagues.round",
            ),
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("name", models.CharField(max_length=60)),
                ("starts_on", models.DateField(default=django.utils.timezone.localdate)),
                ("scoring_json", models.JSONField(default=dict)),
                (
                    "confirm_hours",
                    models.PositiveIntegerField(
                        default=72,
                        help_text="An unanswered report confirms itself after this long. 0 is never.",
                    ),
                ),
                (
                    "secret_lists",
                    models.BooleanField(default=True, help_text="Until their round starts."),
                ),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "follows",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="followed_by",
                        to="leagues.season",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seasons",
                        to="leagues.league",
                    ),
                ),
            ],
            options={
                "ordering": ["-starts_on", "-id"],
            },
        ),
        migrations.AddField(
            model_name="division",
            name="season",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="divisions",
                to="leagues.season",
            ),
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField()),
                ("before", models.TextField(blank=True)),
                ("after", models.TextField(blank=True)),
                ("reason", models.TextField(blank=True)),
                (
                    "is_own_game",
                    models.BooleanField(
                        default=False, help_text="A secretary ruled on their game."
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="leagues.fixture",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="leagues.league",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="leagues.season",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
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
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("position", models.PositiveSmallIntegerField(help_text="From 0, which attacks.")),
                (
                    "side",
                    models.CharField(blank=True, help_text="Allies share one.", max_length=60),
                ),
                (
                    "has_agreed",
                    models.BooleanField(default=False, help_text="To the report that waits."),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="leagues.entry",
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="leagues.fixture",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Secretary",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="secretaries",
                        to="leagues.league",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="secretaryships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("league", "name"), name="player_name_once"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(
                fields=("league", "user"), name="player_account_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("division", "player"), name="entered_once"),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["reported", "disputed", "confirmed"])),
                fields=("fixture",),
                name="one_live_result",
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("state__in", ["reported", "disputed", "confirmed", "replaced", "withdrawn"])
                ),
                name="result_state_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.CheckConstraint(
                condition=models.Q(("how__in", ["played", "forfeit", "bye"])),
                name="result_how_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("division", "number"), name="round_once"),
        ),
        migrations.AddConstraint(
            model_name="forcelist",
            constraint=models.UniqueConstraint(fields=("entry", "round"), name="one_list_a_round"),
        ),
        migrations.AddConstraint(
            model_name="fixture",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True),
                fields=("division", "key"),
                name="fixture_key_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="fixture",
            constraint=models.CheckConstraint(
                condition=models.Q(("stage__in", ["table", "knockout", "friendly"])),
                name="fixture_stage_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="season",
            constraint=models.UniqueConstraint(fields=("league", "name"), name="season_name_once"),
        ),
        migrations.AddConstraint(
            model_name="division",
            constraint=models.UniqueConstraint(
                fields=("season", "name"), name="division_name_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="division",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "format__in",
                        ["round robin", "double round robin", "swiss", "knockout", "ladder"],
                    )
                ),
                name="division_format_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("fixture", "entry"), name="seated_once"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                fields=("fixture", "position"), name="seat_taken_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="secretary",
            constraint=models.UniqueConstraint(fields=("league", "user"), name="secretary_once"),
        ),
    ]
