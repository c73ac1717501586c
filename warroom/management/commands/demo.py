"""Play a whole map war with computer players, through the real services and worker."""

import secrets
import time
from typing import Any

from django.core.management.base import CommandParser
from rich.table import Table

from campaign.war.turns import current_turn
from jobs.models import Job
from jobs.waiting import jobs_wait
from rules.registry import DEFAULT_RULESET
from warroom.demo.computer_war import MOST_GROUPS, computer_war_launch, war_counted
from warroom.management.base import DatabaseCommand, whole_number
from warroom.worker.supervisor import worker_running


class Command(DatabaseCommand):
    makes_installation = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--turns", type=whole_number(1, 1000), default=8, help="at most (default: 8)"
        )
        parser.add_argument(
            "--groups",
            type=whole_number(2, MOST_GROUPS),
            default=6,
            help="combat groups, three a faction up to eight factions (default: 6)",
        )
        parser.add_argument("--seed", type=int, help="the same seed gives the same war")
        parser.add_argument(
            "--ruleset", default=DEFAULT_RULESET, help=f"default: {DEFAULT_RULESET}"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        began, turns = time.monotonic(), options["turns"]
        seed = secrets.randbelow(10**9) if options["seed"] is None else options["seed"]
        campaign = computer_war_launch(
            turns=turns, groups=options["groups"], seed=seed, ruleset=options["ruleset"]
        )
        with worker_running(), self.progress("Campaigning") as show:

            def on_poll(job: Job) -> None:
                show((current_turn(campaign).number - 1) / turns, job.title)

            jobs_wait(campaign.scope, on_poll)
        campaign.refresh_from_db()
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
