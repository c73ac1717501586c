"""Fifty wars among computer factions, through the real services and with real Dirtside battles.

Each has a generated map, the Standard rules and armies of about 4,000 points, and every fifth has
three factions. It shows which rules come into play, and whether wars are decided:

- A war is DECIDED if only one side is left, or if the winner has both a fifth more victory points
  than anyone else and more objectives than anyone else.
- It is a STALEMATE if any five turns running pass with no battle and no sector changing hands.

The same seeds always give the same figures.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

from benchmarks._site import throw_away_site

WARS = 50
CLEAR_LEAD = 1.2
STANDSTILL = 5
MUST_OCCUR = (
    *(f"order: {kind}" for kind in ("hold", "move", "refit", "recon", "support", "raid")),
    "march: withdrew",
    "battle: attack-and-defence",
    "battle: encounter",
    "in battle: counter-battery mission",
    "in battle: reinforcement roll",
    "fire: bombardment",
    "fire: counter-battery",
    "supply: a unit short of a store",
    "supply: a unit out of supply",
    "history: promotion",
    "history: demotion",
    "bought: unit",
    *(f"ledger: {cause}" for cause in ("convoy", "raid", "repair", "replacement", "event")),
)


def war_played(seed: int, settings: Any) -> Counter[str]:
    from campaign.strategy.services import war_play_out
    from campaign.theatre.start import war_start
    from tests.support.jobs import run_jobs
    from warroom.demo.computer_war import computer_war_muster

    groups = 6 if seed % 5 else 9
    war = computer_war_muster(groups=groups, seed=seed, ruleset="dirtside", settings=settings)
    war_start(war)
    war_play_out(war)
    failed = [f"{job.title}: {job.reason}" for job in run_jobs() if job.state == "failed"]
    war.refresh_from_db()
    assert war.is_finished, failed
    return Counter(outcomes(war)) + Counter(moves(war)) + events(war)


def outcomes(war: Any) -> Iterator[str]:
    turns = list(war.turns.select_related("situation"))
    tallies = turns[-1].tallies.order_by("-victory_points", "-points_destroyed")
    winner, *rest = [tally for tally in tallies if not tally.is_out]
    if all(
        winner.victory_points >= CLEAR_LEAD * other.victory_points
        and winner.objectives > other.objectives
        for other in rest
    ):
        yield "war: decided"
    if len(rest) + 1 < len(tallies):
        yield "war: a faction was put out"
    quiet = (
        before.situation.control == turn.situation.control and not turn.engagements.exists()
        for before, turn in pairwise(turns)
    )
    if any(is_quiet and len(list(run)) >= STANDSTILL for is_quiet, run in groupby(quiet)):
        yield "war: stalemate"


def moves(war: Any) -> Iterator[str]:
    for before, turn in pairwise(war.turns.select_related("situation")):
        control = turn.situation.control
        lost = (s for s, holder in before.situation.control.items() if control[s] != holder)
        yield from ("map: a sector was taken from an enemy" for _ in lost)
        for conduct in turn.situation.conduct.values():
            yield f"order: {'impossible' if conduct.fallback else conduct.order.kind}"
            if conduct.march:
                yield f"march: {conduct.march.upshot}"
            if conduct.retreated_to:
                yield "march: retreated"
        for engagement in turn.engagements.select_related("battle"):
            yield f"battle: {engagement.battle.setup.scenario.key}"
            if engagement.battle.setup.scenario.key != "encounter":
                won = engagement.battle.winner == engagement.battle.setup.sides[0].key
                yield f"battle: an attack {'succeeded' if won else 'failed'}"


def events(war: Any) -> Counter[str]:
    from battles.models import Battle
    from battles.selectors import milestones_in
    from campaign.history.models import Bulletin, HistoryEntry, Roll
    from campaign.logistics.models import LedgerEntry, Purchase, SupplyReturn
    from campaign.offtable.models import FireMission, Pledge

    counted: Counter[str] = Counter()
    for topic, model, field in (
        ("roll", Roll, "purpose"),
        ("history", HistoryEntry, "kind"),
        ("ledger", LedgerEntry, "cause"),
        ("bought", Purchase, "kind"),
        ("fire", FireMission, "kind"),
        ("help", Pledge, "help"),
    ):
        values = model.objects.filter(turn__campaign=war).values_list(field, flat=True)
        counted.update(f"{topic}: {value}" for value in values)
    for closed in SupplyReturn.objects.filter(turn__campaign=war, turn__number__gt=0):
        counted["supply: a unit at upkeep"] += closed.units
        counted["supply: a unit short of a store"] += closed.units_short
        counted["supply: a unit out of supply"] += closed.units - closed.units_in_supply
    gazette = Bulletin.objects.filter(turn__campaign=war, faction=None)
    counted["battle: overrun"] = gazette.filter(text__contains=" overran ").count()
    milestones = milestones_in(Battle.objects.filter(engagement__turn__campaign=war))
    return +counted + Counter({f"in battle: {name}": n for name, n in milestones.items()})


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.wars", description=__doc__)
    parser.add_argument("--wars", type=int, default=WARS)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--settings", type=json.loads, default={}, help="changes, as JSON")
    options = parser.parse_args()
    throw_away_site()
    from rules.campaign.settings import Settings

    total: Counter[str] = Counter()
    wars_with: Counter[str] = Counter()
    for seed in range(options.first, options.first + options.wars):
        counted = war_played(seed, Settings(**options.settings))
        total.update(counted)
        wars_with.update(counted.keys())
        print(json.dumps({"seed": seed, **counted}), file=sys.stderr, flush=True)
    print(f"{'':60}{'times':>8}{'wars':>6}")
    for name in sorted(total):
        print(f"{name:60}{total[name]:8,}{wars_with[name]:6}")
    dead = [name for name in MUST_OCCUR if not total[name]]
    decided, stalemates = total["war: decided"], total["war: stalemate"]
    print(f"\nOf {options.wars} wars, {decided} were decided and {stalemates} were stalemates.")
    print(f"Never seen: {'; '.join(dead)}." if dead else "Every rule looked for came into play.")
    return int(bool(dead or stalemates or 2 * decided <= options.wars))


if __name__ == "__main__":
    sys.exit(main())
