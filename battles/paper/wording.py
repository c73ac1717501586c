"""A claim in words, and where two claims differ, as one person may know them."""

from collections.abc import Iterator

from django.utils.text import capfirst
from msgspec import Struct

from battles.paper.sheet import Sheet
from rules.engine.clerk import Claim
from rules.engine.report import ElementReport, Fate, UnitReport

UNHARMED = "Unharmed"


class Difference(Struct, frozen=True):
    subject: str
    was: str
    now: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.now}, instead of {self.was}"


class Wording:
    def __init__(self, sheet: Sheet, claim: Claim) -> None:
        self._sheet, self._claim = sheet, sheet.masked(claim)
        self._sides = sheet.battle.side_names
        self.units = {unit.key: unit for unit in self._claim.units}
        self._killers = {k: e.key for e in self._claim.elements.values() for k in e.kills}

    def element(self, element: ElementReport) -> str:
        if element.fate is Fate.SURVIVED:
            return capfirst(", ".join(sorted(element.damage))) or UNHARMED
        words = str(capfirst(element.fate.value))
        if killer := self._killers.get(element.key):
            words += f", credited to {self._sheet.names[killer]}"
        return words + ", evacuated" * element.evacuated

    def unit(self, unit: UnitReport) -> str:
        taken = f"took {unit.objectives_taken} objective" + "s" * (unit.objectives_taken > 1)
        clauses = {
            unit.confidence.value: self._sheet.blank.units[unit.key].has_confidence,
            "routed during the battle": unit.routed,
            "took no part": unit.seen and not unit.fought,
            "unseen by the enemy": not unit.seen,
            taken: unit.objectives_taken,
        }
        return capfirst(", ".join(words for words, holds in clauses.items() if holds)) or "Fought"

    def own_part(self, unit: UnitReport) -> str:
        clauses = [f"fired {count} {name}" for name, count in unit.munitions_spent.items() if count]
        clauses += ["used ammunition"] * unit.used_ammunition
        clauses += [f"lost its leader (now grade {unit.leadership})"] * unit.leader_lost
        return capfirst(", ".join(clauses)) or "Nothing spent"

    def terms(self) -> Iterator[tuple[str, str]]:
        """What is said of the battle as a whole."""
        claim, blank = self._claim, self._sheet.blank
        yield "Turns played", str(claim.turns)
        if claim.ending in blank.endings:
            yield "How it ended", blank.endings[claim.ending]
        for count in blank.counts:
            given = claim.counts.get(count.key, 0)
            yield count.label, ("Yes" if given else "No") if count.yes_or_no else str(given)
        if allies := self._sheet.allies:
            left = [name for key, name in allies.items() if key in claim.left_early]
            yield "Left the field early", " and ".join(left) or "Nobody"
        for each in claim.objectives:
            holder = self._sides.get(each.holder or "")
            yield each.name, f"Held by {holder}, worth {each.value}" if holder else "Not held"
        if ruling := claim.ruling:
            yield "Victor, by ruling", self._sides.get(ruling.winner or "", "A draw")
            yield "Holds the field, by ruling", self._sides.get(ruling.holds_field or "", "Nobody")
            yield "Reason for the ruling", ruling.reason

    def statements(self, *, own_parts: bool) -> dict[tuple[str, str], str]:
        """Everything that it says, by a key and the name of its subject."""
        said, names = {("", subject): words for subject, words in self.terms()}, self._sheet.names
        for key, unit in self.units.items():
            said[key, names[key]] = self.unit(unit)
            if own_parts and key in self._sheet.own_units:
                said[key, f"{names[key]}, ammunition and leader"] = self.own_part(unit)
            said |= {(e.key, names[e.key]): self.element(e) for e in unit.elements}
        return said


def differences(
    sheet: Sheet, before: Claim, after: Claim, *, own_parts: bool = False
) -> list[Difference]:
    was, now = (Wording(sheet, each).statements(own_parts=own_parts) for each in (before, after))
    return [
        Difference(key[1], was.get(key, "Not stated"), now.get(key, "Not stated"))
        for key in now | was
        if was.get(key) != now.get(key)
    ]
