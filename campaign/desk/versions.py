"""What a battle did to each unit, and what another report would have done, with the same dice."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Prefetch, Q, Sum

from campaign.history.models import Effect, Revision
from campaign.logistics.models import LedgerEntry
from campaign.records import STANDING
from campaign.war.models import Engagement, Turn
from rules.campaign.aftermath import Aftermath, ElementAftermath, UnitAftermath
from rules.campaign.salvage import Sequel
from rules.campaign.theatre.forfeits import settings_for_reckoning
from rules.engine.dice import Die, Roll, SeededDice
from rules.engine.report import Fate, Report
from rules.engine.setup import Setup

Scores = Mapping[tuple[str, str], int]  # by a roll's subject and purpose


@dataclass(frozen=True)
class Versions:
    effect: Effect
    old: UnitAftermath
    new: UnitAftermath
    rolled: Scores  # all that is on record for this unit in this battle


class StoredDice:
    """A roll that is on record is used again. Any other falls as it would have on the day."""

    def __init__(self, dice: SeededDice, names: Mapping[str, str], scores: Scores) -> None:
        self._dice, self._names, self._scores = dice, names, scores
        self.draw, self.lot = dice.draw, dice.lot

    def roll(self, die: Die, actor: str, purpose: str) -> Roll:
        score = self._scores.get((self._names[actor], purpose))
        return Roll(die, score) if score else self._dice.roll(die, actor, purpose)


def report_in_force(engagement: Engagement) -> Report | None:
    """None if the battle is void. It holds every side's secrets."""
    amendment = engagement.amendments.filter(STANDING).last()
    return amendment.report if amendment else engagement.battle.report


def versions_of(
    engagement: Engagement, report: Report | None, corrected: Mapping[int, Scores]
) -> list[Versions]:
    """`corrected` holds new scores, by the effect's primary key."""
    revisions = Prefetch("revisions", Revision.objects.filter(STANDING))
    effects = list(engagement.effects.select_related("unit__force").prefetch_related(revisions))
    held, setup, turn = _held_before(effects), engagement.battle.setup, engagement.turn
    names, found = setup.names(), []
    for effect in effects:
        told = [effect.aftermath, *(each.aftermath for each in effect.revisions.all())]
        rolled = {(c.subject, c.purpose): c.score for each in told for c in each.checks}
        rolled |= corrected.get(effect.pk, {})
        old, new = told[-1], _untouched(setup, told[-1])
        if report:
            dice = StoredDice(turn.dice(engagement.key if engagement.sector else ""), names, rolled)
            new = _rules(turn, setup, report, dice).of_unit(
                old.key, old.before, held[effect.unit_id]
            )
        found.append(Versions(effect, old, new, rolled))
    return found


def _rules(turn: Turn, setup: Setup, report: Report, dice: StoredDice) -> Aftermath:
    rules = settings_for_reckoning(report, turn.rules)
    return Aftermath(setup, report, rules, turn.campaign.workshop, dice)


def _untouched(setup: Setup, result: UnitAftermath) -> UnitAftermath:
    damage = {element.key: element.damage for unit in setup.units for element in unit.elements}
    return UnitAftermath(
        key=result.key,
        fought=False,
        before=result.before,
        after=result.before,
        elements=tuple(
            ElementAftermath(e.key, e.name, e.points, Fate.SURVIVED, Sequel.KEPT, damage[e.key])
            for e in result.elements
        ),
        kills=(),
        awards=(),
        honours=(),
        leader_lost=False,
        leader_improved=False,
        spent={},
        lost={},
        checks=(),
    )


def _held_before(effects: Sequence[Effect]) -> dict[int, Counter[str]]:
    """Each unit's stores as its report came in. They are written off after the last effect."""
    held: dict[int, Counter[str]] = defaultdict(Counter)
    units = [effect.unit_id for effect in effects]
    if not units:
        return held
    entries = LedgerEntry.objects.filter(
        Q(source__unit__in=units) | Q(target__unit__in=units),
        created_at__lte=effects[0].created_at,
    )
    moves = entries.order_by().values_list("source__unit", "target__unit", "store")
    for source, target, store, quantity in moves.annotate(Sum("quantity")):
        held[source][store] -= quantity
        held[target][store] += quantity
    return defaultdict(Counter, {unit: +stock for unit, stock in held.items()})
