"""A claim as the text of a form's fields, and back."""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar

from msgspec.structs import replace

from battles.paper.sheet import FaultyReportError, OwnPart, Sheet
from rules.engine.clerk import Claim, Verdict
from rules.engine.report import ElementReport, Fate, Fault, ObjectiveReport, UnitReport
from rules.engine.setup import ElementSetup, UnitSetup

Entries = dict[str, list[str]]
E = TypeVar("E", bound=StrEnum)

NOBODY = "-"
LONGEST_NUMBER = 6


def entries_of(sheet: Sheet, claim: Claim) -> Entries:
    """A unit's fields are named `KEY:field`. Its last, `listed`, shows that they all came."""
    claim = sheet.masked(claim)
    said: dict[str, object] = {"turns": claim.turns or "", "ending": claim.ending}
    said |= {f"count:{key}": value for key, value in claim.counts.items()}
    said |= {f"left:{key}": True for key in claim.left_early}
    for each in claim.objectives:
        said |= {f"holder:{each.name}": each.holder or NOBODY, f"value:{each.name}": each.value}
    if ruling := claim.ruling:
        # Left empty, the field follows whichever victor is chosen.
        holder = "" if ruling.holds_field == ruling.winner else ruling.holds_field or NOBODY
        said |= {"winner": ruling.winner or NOBODY, "holds_field": holder, "reason": ruling.reason}
    for unit in claim.units:
        said |= _unit_entries(unit)
    entries = {name: [_text(value)] for name, value in said.items()}
    return entries | {f"{key}:damage": list(e.damage) for key, e in claim.elements.items()}


def _unit_entries(unit: UnitReport) -> dict[str, object]:
    fields = {
        "confidence": unit.confidence,
        "fought": unit.fought,
        "routed": unit.routed,
        "objectives": unit.objectives_taken,
        "successor": unit.leadership if unit.leader_lost else "",
        "used_ammunition": unit.used_ammunition,
        "listed": True,
        **{f"fired:{munition}": count for munition, count in unit.munitions_spent.items()},
    }
    said: dict[str, object] = {f"{unit.key}:{name}": value for name, value in fields.items()}
    for element in unit.elements:
        said[f"{element.key}:fate"] = element.fate
        said[f"{element.key}:evacuated"] = element.evacuated
        said |= {f"{victim}:killer": element.key for victim in element.kills}
    return said


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, bool) else value)


class Reader:
    """Each method raises FaultyReportError for all that it cannot read."""

    def __init__(self, sheet: Sheet, entries: Mapping[str, list[str]]) -> None:
        self._sheet, self._entries = sheet, entries
        self._faults: list[Fault] = []

    def claim(self) -> Claim:
        """The part that this person may write, for `Sheet.merged`."""
        kills = self._kills()
        units = [self._unit(unit, kills) for unit in self._sheet.units.values()]
        claim = Claim(
            units=tuple(filter(None, units)),
            objectives=tuple(map(self._objective, self._sheet.base.objectives)),
            turns=self._number("turns", "turns", "the turns played"),
            ending=self._text("ending"),
            counts=self._counts(),
            ruling=self.ruling(),
            left_early=tuple(key for key in self._sheet.allies if self._ticked(f"left:{key}")),
        )
        self._stop_if_faulty()
        return claim

    def own_parts(self) -> dict[str, OwnPart]:
        listed = (u for u in self._sheet.own_units.values() if self._ticked(f"{u.key}:listed"))
        parts = {unit.key: self._own_part(unit) for unit in listed}
        self._stop_if_faulty()
        return parts

    def ruling(self) -> Verdict | None:
        if not (winner := self._text("winner")):
            return None
        holder = self._text("holds_field") or winner
        ruling = Verdict(
            winner=_side(winner), holds_field=_side(holder), reason=self._text("reason")
        )
        before = self._sheet.base.ruling
        stands = before is not None and before.winner == ruling.winner
        return replace(ruling, conceded=before.conceded) if before and stands else ruling

    def _kills(self) -> dict[str, list[str]]:
        """The form asks who got each loss. Kills that were already known keep their order."""
        kills = defaultdict(list)
        known = [kill for element in self._sheet.base.elements.values() for kill in element.kills]
        elements = {e.key: e for unit in self._sheet.units.values() for e in unit.elements}
        for victim in dict.fromkeys([*known, *elements]):
            if victim in elements and (killer := self._text(f"{victim}:killer")):
                kills[killer].append(victim)
                if killer not in elements:
                    self._fault(victim, f"Choose who got {elements[victim].name} from the list.")
        return kills

    def _unit(self, unit: UnitSetup, kills: Mapping[str, list[str]]) -> UnitReport | None:
        key = unit.key
        if not self._ticked(f"{key}:listed"):
            self._fault(key, f"The report leaves out {unit.name}.")
            return None
        confidence = unit.confidence
        if self._sheet.blank.units[key].has_confidence:
            confidence = self._choice(f"{key}:confidence", confidence, unit)
        report = UnitReport(
            key=key,
            elements=tuple(self._element(e, kills.get(e.key, [])) for e in unit.elements),
            confidence=confidence,
            leadership=unit.leadership,
            fought=self._ticked(f"{key}:fought"),
            routed=self._ticked(f"{key}:routed"),
            objectives_taken=self._number(f"{key}:objectives", key, f"objectives for {unit.name}"),
        )
        return self._own_part(unit).put_in(report) if key in self._sheet.own_units else report

    def _element(self, element: ElementSetup, kills: list[str]) -> ElementReport:
        key = element.key
        fate = self._choice(f"{key}:fate", Fate.SURVIVED, element)
        return ElementReport(
            key=key,
            fate=fate,
            damage=tuple(dict.fromkeys([*element.damage, *self._entries.get(f"{key}:damage", ())])),
            evacuated=fate is Fate.LOST and self._ticked(f"{key}:evacuated"),
            kills=tuple(kills),
        )

    def _own_part(self, unit: UnitSetup) -> OwnPart:
        key = unit.key
        successor = self._number(f"{key}:successor", key, f"the new leader of {unit.name}")
        fired = {
            munition: self._number(f"{key}:fired:{munition}", key, f"{munition} for {unit.name}")
            for munition in unit.munitions
        }
        return OwnPart(
            leadership=successor or unit.leadership,
            leader_lost=bool(successor),
            used_ammunition=self._ticked(f"{key}:used_ammunition"),
            munitions_spent={munition: count for munition, count in fired.items() if count},
        )

    def _objective(self, was: ObjectiveReport) -> ObjectiveReport:
        name, values = was.name, self._sheet.blank.objective_values[was.name]
        if not (holder := self._text(f"holder:{name}")):
            self._fault(name, f"The report leaves out the objective {name}.")
        value = values[0] if len(values) == 1 else self._number(f"value:{name}", name, name)
        return ObjectiveReport(name=name, value=value, holder=_side(holder))

    def _counts(self) -> dict[str, int]:
        return {
            count.key: self._number(f"count:{count.key}", count.key, f'"{count.label}"')
            for count in self._sheet.blank.counts
            if count.yes_or_no or self._text(f"count:{count.key}")
        }

    def _choice(self, name: str, usual: E, subject: UnitSetup | ElementSetup) -> E:
        try:
            return type(usual)(self._text(name))
        except ValueError:
            self._fault(subject.key, f"The report does not say how {subject.name} ended.")
            return usual

    def _number(self, name: str, subject: str, what: str) -> int:
        text = self._text(name) or "0"
        if text.isdecimal() and len(text) <= LONGEST_NUMBER:
            return int(text)
        self._fault(subject, f'Give a whole number as {what}, not "{text[:20]}".')
        return 0

    def _ticked(self, name: str) -> bool:
        return self._text(name) not in ("", "0")

    def _text(self, name: str) -> str:
        return (self._entries.get(name) or [""])[-1].strip()

    def _fault(self, subject: str, message: str) -> None:
        self._faults.append(Fault(subject, message))

    def _stop_if_faulty(self) -> None:
        if self._faults:
            raise FaultyReportError(self._faults)


def _side(text: str) -> str | None:
    return None if text == NOBODY else text
