"""Replay every battle, balance every ledger, and check every unit against its history."""

import sys
from typing import Any

from battles.models import Battle
from battles.verify import battle_faults
from campaign.logistics.models import LedgerEntry
from campaign.war.models import Campaign
from campaign.war.verify import campaign_faults
from warroom.management.base import DatabaseCommand


class Command(DatabaseCommand):
    def handle(self, *args: Any, **options: Any) -> None:
        battles, faults = list(Battle.objects.order_by("pk").values_list("pk", flat=True)), []
        with self.progress("Verifying") as show:
            for done, pk in enumerate(battles):
                battle = Battle.objects.get(pk=pk)
                show(done / len(battles), battle.title)
                faults += battle_faults(battle)
            for campaign in Campaign.objects.order_by("pk"):
                show(1, campaign.name)
                faults += campaign_faults(campaign)
        entries = LedgerEntry.objects.count()
        self.report(
            {"battles": len(battles), "ledger_entries": entries, "faults": faults},
            *faults,
            f"Battles replayed: {len(battles):,}. Ledger entries balanced: {entries:,}. "
            f"Faults: {len(faults) or 'none'}.",
        )
        if faults:
            self.stdout.flush()
            sys.exit(1)
