"""Stores that an amendment could not take back, because they had since been used."""

from collections import Counter
from collections.abc import Mapping

from campaign.desk.models import LooseEnd
from campaign.forces.models import Unit
from campaign.records import STANDING
from campaign.war.models import Engagement, Faction, Turn
from rules.campaign.stores import in_words


class Debts:
    """One battle's. A later amendment cancels an open debt before it refunds anything."""

    def __init__(self, turn: Turn, engagement: Engagement) -> None:
        self._turn, self._engagement = turn, engagement
        self._open = list(LooseEnd.objects.filter(STANDING, debt_of=engagement, settled_in=None))
        self._closed: list[int] = []
        self.new: list[LooseEnd] = []

    def owe(self, faction: Faction, unit: Unit | None, stock: Mapping[str, int]) -> None:
        if owed := dict(+Counter(stock)):
            text = f"{unit or faction}, {self._engagement}: Overspent: it owes {in_words(owed)}"
            self.new.append(
                LooseEnd(
                    turn=self._turn,
                    faction=faction,
                    unit=unit,
                    text=f"{text}, which it has since used.",
                    debt_of=self._engagement,
                    owed=owed,
                )
            )

    def left_of(self, faction: Faction, unit: Unit | None, due: Mapping[str, int]) -> Counter[str]:
        """What is still to be refunded, once it has been set against these debts."""
        refund = Counter(due)
        for debt in self._open:
            owed = Counter(debt.owed)
            is_theirs = (debt.faction_id, debt.unit_id) == (faction.pk, unit and unit.pk)
            if is_theirs and debt.pk not in self._closed and owed & refund:
                self._closed.append(debt.pk)
                self.owe(faction, unit, owed - refund)
                refund -= owed
        return refund

    def save(self) -> None:
        LooseEnd.objects.filter(pk__in=self._closed).update(settled_in=self._turn)
