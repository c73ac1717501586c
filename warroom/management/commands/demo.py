"""Play a whole campaign with computer players, through the real services and worker."""

import secrets
import time
from typing import Any

from django.core.management.base import CommandParser
from rich.table import Table

from jobs.models import Job
from rules.registry import DEFAULT_RULESET
from warroom.demo.computer_war import MOST_GROUPS, computer_war_create, war_counted
from warroom.demo.playing import battle_play
from warroom.management.base import DatabaseCommand, whole_number
from warroom.worker.supervisor import worker_running


class Command(DatabaseCommand):
    makes_installation = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--turns", type=whole_number(1, 1000), default=5, help="one battle each (default: 5)"
        )
        parser.add_argument(
            "--groups",
            type=whole_number(2, MOST_GROUPS),
            default=2,
            help="combat groups, shared among up to eight factions (default: 2)",
        )
        parser.add_argument("--seed", type=int, help="the same seed gives the same war")
        parser.add_argument(
            "--ruleset", default=DEFAULT_RULESET, help=f"default: {DEFAULT_RULESET}"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        began, turns = time.monotonic(), options["turns"]
        seed = secrets.randbelow(10**9) if options["seed"] is None else options["seed"]
        campaign = computer_war_create(
            turns=turns, groups=options["groups"], seed=seed, ruleset=options["ruleset"]
        )
        with worker_running(), self.progress("Campaigning") as show:
            fought = 0

            def on_poll(job: Job) -> None:
                show((fought + job.progress) / turns, job.title)

            while campaign.is_running:
                battle_play(campaign, on_poll)
                fought += 1
        counts = war_counted(campaign)
        seconds = round(time.monotonic() - began, 2)
        table = Table.grid(padding=(0, 3))
        for name, count in counts.items():
            label = name.replace("counter_", "counter-").replace("_", " ").capitalize()
            table.add_row(label, f"{count:,}")
        self.report(
            {"campaign": campaign.slug, **counts, "seconds": seconds, "seed": seed},
            f"{campaign}: {campaign.ending}",
            table,
            f"Played in {seconds:.1f} s with seed {seed}. To read it on the site, get a password "
            f"with `warroom password {campaign.memberships.get().user.username}`.",
        )
