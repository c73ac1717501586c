"""What a report would do to a campaign's units, before it is final.

The real rules are run with every score in turn, so the odds are exact and no die is given away.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from django.template.defaultfilters import pluralize
from msgspec.structs import replace

from battles.models import Battle
from battles.paper.preview import Chance, Prospect
from campaign.forces.models import Unit
from campaign.history.telling import element_story
from campaign.logistics.models import Holding
from rules.campaign.aftermath import Aftermath, Mettle, UnitAftermath
from rules.campaign.salvage import Sequel
from rules.campaign.settings import Settings
from rules.campaign.stores import Stock, in_words
from rules.campaign.theatre.forfeits import conceded_early, settings_for_reckoning
from rules.engine.dice import Die, Roll
from rules.engine.events import Viewer
from rules.engine.report import Report

# Nobody rolls more than twice after a battle, and always a D6.
_SCORES = list(product(range(1, Die.D6 + 1), repeat=2))
_BEST = _SCORES[-1]
_SEQUELS = {
    Sequel.KEPT: "is brought back",
    Sequel.SALVAGED: "is salvaged",
    Sequel.RETURNING: "finds its way back",
    Sequel.CAPTURED: "falls into enemy hands",
}


class _LoadedDice:
    """Each element rolls one pair of scores, and the unit another."""

    def load(self, unit: str, own: Sequence[int], elements: Sequence[int]) -> None:
        self._scores = defaultdict(lambda: iter(elements), {unit: iter(own)})

    def roll(self, die: Die, actor: str, purpose: str) -> Roll:
        return Roll(die, next(self._scores[actor]))

    def draw(self, pot: Sequence[str], count: int, actor: str, purpose: str) -> tuple[str, ...]:
        return tuple(pot[:count])

    lot = draw


def campaign_preview(battle: Battle, report: Report, sides: Viewer) -> list[Prospect] | None:
    engaged = Unit.objects.filter(engagement__battle=battle)
    engaged = engaged.select_related("force__faction", "engagement__turn")
    units = {unit.battle_key: unit for unit in engaged.defer("engagement__turn__checkpoint")}
    engagement = next((unit.engagement for unit in units.values()), None)
    if engagement is None:
        return None
    held: dict[int, dict[str, int]] = defaultdict(dict)
    holdings = Holding.objects.filter(account__unit__engagement=engagement, quantity__gt=0)
    for pk, store, quantity in holdings.values_list("account__unit", "store", "quantity"):
        held[pk][store] = quantity
    dice, settings = _LoadedDice(), settings_for_reckoning(report, engagement.turn.rules)
    forfeiter = conceded_early(report, settings)
    rules = Aftermath(battle.setup, report, settings, battle.rules.workshop, dice)
    prospects = []
    for side in (side for side in battle.setup.sides if side.key in sides):
        for unit in filter(None, (units.get(each.key) for each in side.units)):
            forecast = _Forecast(rules, dice, unit.battle_key, unit.mettle, held[unit.pk])
            prospect = forecast.prospect(unit.name)
            prospects.append(_forfeited(prospect, settings) if side.key == forfeiter else prospect)
    return prospects


def _forfeited(prospect: Prospect, settings: Settings) -> Prospect:
    levels = f"{settings.forfeit_levels} level{pluralize(settings.forfeit_levels)}"
    penalty = f"Conceding so early is a forfeit, which then costs it {levels} of confidence."
    failures = sum(score < settings.forfeit_needs for score in range(1, Die.D6 + 1))
    risk = Chance("Each survivor is lost in the forfeit", round(100 * failures / Die.D6))
    chances = (*prospect.chances, *[risk] * bool(failures))
    return replace(prospect, certain=(*prospect.certain, penalty), chances=chances)


class _Forecast:
    def __init__(
        self, rules: Aftermath, dice: _LoadedDice, key: str, mettle: Mettle, held: Stock
    ) -> None:
        def outcome(own: Sequence[int], elements: Sequence[int]) -> UnitAftermath:
            dice.load(key, own, elements)
            return rules.of_unit(key, mettle, held)

        self._best = outcome(_BEST, _BEST)
        scores = _SCORES if self._best.checks else [_BEST]
        self._for_elements = [outcome(_BEST, each) for each in scores]
        self._for_unit = [outcome(each, _BEST) for each in scores]

    def prospect(self, name: str) -> Prospect:
        return Prospect(self._best.key, name, tuple(self._certain()), tuple(self._chances()))

    def _certain(self) -> Iterator[str]:
        best = self._best
        if best.wiped_out:
            yield "Is wiped out."
        else:
            yield f"Ends {best.after.confidence}." if best.fought else "Took no part."
        if best.awards:
            reasons = ", ".join(f"{award.amount:+} {award.reason}" for award in best.awards)
            yield f"Experience: {reasons}."
        for place, element in enumerate(best.elements):
            if len(self._sequels(place)) == 1 and (story := element_story(element)):
                yield story
        if best.leader_lost and not best.wiped_out:
            yield f"Gets a new leader, of grade {best.after.leadership}."
        if best.spent:
            yield f"Spends {in_words(best.spent)}."
        if best.lost and all(each.lost == best.lost for each in self._for_elements):
            yield f"Loses {in_words(best.lost)} with its casualties."
        yield from (f"{honour}." for honour in best.honours)

    def _chances(self) -> Iterator[Chance]:
        best, runs = self._best, len(self._for_unit)
        for place, element in enumerate(best.elements):
            sequels = self._sequels(place)
            for sequel, words in _SEQUELS.items():
                if 0 < sequels[sequel] < runs:
                    yield Chance(f"{element.name} {words}", round(100 * sequels[sequel] / runs))
        proviso = ", if any of it comes back" * best.wiped_out
        if promoted := sum(each.promoted for each in self._for_unit):
            yield Chance(f"Promoted to {best.after.quality}{proviso}", round(100 * promoted / runs))
        if improved := sum(each.leader_improved for each in self._for_unit):
            yield Chance(f"Its leader improves a grade{proviso}", round(100 * improved / runs))

    def _sequels(self, place: int) -> Counter[Sequel]:
        return Counter(each.elements[place].sequel for each in self._for_elements)
