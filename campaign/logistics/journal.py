"""Changes to units, and the record of them, gathered in memory and saved in bulk."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Model

from campaign.forces.models import Element, ElementStatus, Unit
from campaign.forces.selectors import next_key
from campaign.history.models import Bulletin, Heading, HistoryEntry, Roll
from campaign.history.services import Line, rolls_of
from campaign.war.models import Engagement, Faction, Turn
from rules.campaign.rolls import Check

_UNIT_FIELDS = (
    *("status", "quality", "experience", "confidence", "leader", "leadership", "leader_wins"),
    *("replacements", "diluted", "hunger", "munitions", "is_command", "merged_into", "group"),
)
_ELEMENT_FIELDS = ("status", "damage", "returns_on", "carrier", "repair_asked")


def save_all(rows: Sequence[Model], fields: Iterable[str]) -> None:
    """Insert the new rows, and update these fields of the rest."""
    if not rows:
        return
    manager: Any = type(rows[0])._default_manager
    old, new = [row for row in rows if row.pk], [row for row in rows if not row.pk]
    # An upsert is many times quicker than bulk_update's CASE expressions.
    manager.bulk_create(old, update_conflicts=True, unique_fields=["id"], update_fields=[*fields])
    manager.bulk_create(new)


class Journal:
    """Its units have a `roll`. A history line keeps the figures that its unit had at the time."""

    def __init__(self, turn: Turn, factions: Sequence[Faction]) -> None:
        self._turn = turn
        self._factions = factions
        self._units: dict[int, Unit] = {}
        self._elements: dict[int, Element] = {}
        self._riders: list[tuple[Element, Element]] = []
        self._history: list[HistoryEntry] = []
        self._rolls: list[Roll] = []
        self._bulletins: list[Bulletin] = []
        self._keys: dict[int, set[str]] | None = None

    def changed(self, *rows: Unit | Element) -> None:
        for row in rows:
            if isinstance(row, Unit):
                self._units[id(row)] = row
            else:
                self._elements[id(row)] = row

    def enrol(self, unit: Unit, element: Element) -> Element:
        """Add a new element to a unit, under a key that none of its elements has had."""
        assert unit.roll is not None
        taken = self._keys_taken()[unit.pk]
        element.unit, element.key = unit, next_key("e", taken)
        element.position = element.position or 1 + max((e.position for e in unit.roll), default=0)
        taken.add(element.key)
        unit.roll.append(element)
        unit.roll.sort(key=lambda each: each.position)
        self.changed(element)
        return element

    def embark(self, rider: Element, carrier: Element) -> None:
        """Either of them may be new, and have no primary key yet."""
        self._riders.append((rider, carrier))

    def carrier_of(self, rider: Element) -> Element | None:
        for each, carrier in reversed(self._riders):
            if each is rider:
                return carrier
        aboard = (e for e in rider.unit.roll or () if e.pk and e.pk == rider.carrier_id)
        return next(aboard, None)

    def history(
        self, unit: Unit, *lines: Line, engagement: Engagement | None = None, past: bool = False
    ) -> None:
        if not lines:
            return
        fit = unit.fit_elements
        self._history += (
            HistoryEntry(
                unit_id=unit.pk,
                turn=None if past else self._turn,
                engagement=engagement,
                kind=line.kind,
                text=line.text,
                count=line.number,
                strength=len(fit),
                damaged=sum(bool(element.damage) for element in fit),
                points=sum(element.design.points for element in fit),
                quality=unit.quality,
                experience=unit.experience,
                confidence=unit.confidence,
                leadership=unit.leadership,
            )
            for line in lines
        )

    def rolls(self, faction: Faction, unit: Unit | None, checks: Iterable[Check]) -> None:
        self._rolls += rolls_of(self._turn, faction, unit, checks)

    def tell(
        self,
        faction: Faction | None,
        text: str,
        sector: str = "",
        *,
        urgent: bool = False,
        heading: Heading = Heading.SUPPLY,
    ) -> None:
        self._bulletins.append(
            Bulletin(
                turn=self._turn,
                faction=faction,
                heading=heading,
                sector=sector,
                text=text,
                urgent=urgent,
            )
        )

    def save(self) -> None:
        save_all(list(self._units.values()), _UNIT_FIELDS)
        save_all(list(self._elements.values()), _ELEMENT_FIELDS)
        for rider, carrier in self._riders:
            rider.carrier = carrier
        save_all(list({rider.pk: rider for rider, _ in self._riders}.values()), ["carrier"])
        HistoryEntry.objects.bulk_create(self._history)
        Roll.objects.bulk_create(self._rolls)
        Bulletin.objects.publish(self._bulletins)

    def _keys_taken(self) -> dict[int, set[str]]:
        if self._keys is None:
            self._keys = defaultdict(set)
            ever = Element.objects.filter(unit__force__faction__in=self._factions).order_by()
            for unit, key in ever.exclude(status=ElementStatus.UNDONE).values_list("unit", "key"):
                self._keys[unit].add(key)
        return self._keys
