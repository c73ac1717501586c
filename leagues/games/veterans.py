"""An escalation force in memory, and what each battle and purchase does to it.

A force is always worked out afresh from its first list, so a step that no longer makes sense
(replacing a tank whose loss has since been voided) does nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec import Struct, structs

from campaign.history.telling import battle_lines, in_a_sentence
from rules.campaign.aftermath import Aftermath, Mettle, UnitAftermath
from rules.campaign.experience import Dilution, absorbs_replacements, dilution
from rules.campaign.ladder import outcome_for
from rules.campaign.leaders import leader_name
from rules.campaign.rolls import Roller
from rules.campaign.salvage import Sequel, repair_spares
from rules.campaign.settings import Settings
from rules.engine.dice import SeededDice
from rules.engine.report import Report
from rules.engine.setup import DesignSetup, Setup
from rules.engine.troops import Confidence, Quality
from rules.engine.workshop import Workshop
from rules.forces.audit import points_of
from rules.forces.roster import Condition, Deed, PastLine, Remaining, Roster, RosterUnit

RULES = Settings()
NEW_LEADERSHIP = 2

_CONDITION_AFTER = {
    Sequel.KEPT: Condition.FIT,
    Sequel.RETURNING: Condition.FIT,  # in time for the next round
    Sequel.SALVAGED: Condition.WRECK,
    Sequel.CAPTURED: Condition.LOST,
    Sequel.LOST: Condition.LOST,
}


class Service(Struct):
    """What is known of a unit beside its roster."""

    newcomers: int = 0  # since it last fought
    diluted: bool = False  # they have already cost it a level
    disbanded: bool = False


class Veterans(Struct):
    """Units and elements keep their places for the whole season. Both count from 1."""

    roster: Roster
    services: list[Service]
    battles: int = 0
    repairs: int = 0  # the bill since its last battle, which comes out of the next one's limit

    @classmethod
    def of(cls, roster: Roster) -> "Veterans":
        return cls(roster, [Service() for _ in roster.units])

    def points_of(self, number: int, workshop: Workshop) -> int:
        """Of what can take the field."""
        unit = self.roster.units[number - 1]
        fit = [each for each in unit.elements if each.condition is Condition.FIT]
        alone = structs.replace(self.roster, units=[structs.replace(unit, elements=fit)])
        return 0 if self.services[number - 1].disbanded else points_of(alone, workshop)

    def points(self, workshop: Workshop) -> int:
        return self.repairs + sum(self.points_of(number, workshop) for number in self.numbers)

    @property
    def numbers(self) -> list[int]:
        """Of the units that have anything fit to fight."""
        pairs = enumerate(zip(self.roster.units, self.services, strict=True), 1)
        return [n for n, (unit, service) in pairs if strength_of(unit) and not service.disbanded]

    def fielded(self, limit: int | None, workshop: Workshop) -> list[int]:
        """The oldest units first, leaving at home any that the limit has no room for."""
        chosen, spent = [], self.repairs
        for number in self.numbers:
            if (cost := spent + self.points_of(number, workshop)) <= (limit or cost):
                chosen.append(number)
                spent = cost
        return chosen

    def dilution_by_one(self, number: int) -> Dilution:
        unit, service = self.roster.units[number - 1], self.services[number - 1]
        if service.diluted:
            return Dilution.NONE
        return dilution(unit.quality, service.newcomers + 1, strength_of(unit) + 1, RULES)

    def repair_bill(self, number: int, place: int) -> int:
        element = self.roster.units[number - 1].elements[place - 1]
        points, wreck = self.roster.designs[element.design].points, element.condition
        return repair_spares(points, wreck=wreck is Condition.WRECK, captured=False, settings=RULES)


def strength_of(unit: RosterUnit) -> int:
    return sum(element.condition is Condition.FIT for element in unit.elements)


@dataclass
class Adjutant:
    """Keeps a force's books. `seed` is secret, and gives the same dice each time."""

    force: Veterans
    seed: str
    workshop: Workshop

    def fight(self, setup: Setup, report: Report, side: str, occasion: str) -> None:
        """The campaign's own aftermath (CA-25 to CA-31). The enemy keeps nothing that it takes."""
        rules = Aftermath(setup, report, RULES, self.workshop, SeededDice(self.seed, occasion))
        for fielded in next(each for each in setup.sides if each.key == side).units:
            number = _last_number(fielded.key)
            unit = self.force.roster.units[number - 1]
            before = Mettle(
                unit.quality, unit.experience, unit.confidence, unit.leadership, unit.leader_wins
            )
            result = rules.of_unit(fielded.key, before, {})
            old_leader, title = unit.leader, setup.scenario.title
            self._suffer(unit, result, f"{occasion}/{number}")
            outcome = outcome_for(side, report.winner)
            lines = battle_lines(result, title, outcome, (old_leader, unit.leader))
            unit.past += tuple(PastLine(Deed(each.kind), each.text, each.number) for each in lines)
            if all(element.condition is Condition.LOST for element in unit.elements):
                _write(unit, Deed.NOTE, f"Wiped out at {in_a_sentence(title)}.")
            if result.fought:
                service = self.force.services[number - 1]
                service.newcomers, service.diluted = 0, False
        self.force.battles, self.force.repairs = self.force.battles + 1, 0

    def _suffer(self, unit: RosterUnit, result: UnitAftermath, occasion: str) -> None:
        for fate in result.elements:
            element = unit.elements[_last_number(fate.key) - 1]
            element.condition = _CONDITION_AFTER[fate.sequel]
            element.damage = fate.damage if fate.intact else ()
        after = result.after
        unit.quality, unit.experience = after.quality, after.experience
        unit.leadership, unit.leader_wins = after.leadership, after.leader_wins
        if result.leader_lost:
            unit.leader = leader_name(self.seed, f"{occasion}/successor")

    def replace(self, number: int, place: int) -> None:
        """A green element fills an empty place (CA-29)."""
        unit, service = self.force.roster.units[number - 1], self.force.services[number - 1]
        element = unit.elements[place - 1]
        if element.condition is not Condition.LOST:
            return
        effect = self.force.dilution_by_one(number)
        is_gone = all(each.condition is Condition.LOST for each in unit.elements)
        element.condition, element.damage = Condition.FIT, ()
        service.newcomers += 1
        _write(unit, Deed.NOTE, f"A replacement arrived for {element.name}.")
        if is_gone:
            self._make_green(unit, number)
            _write(unit, Deed.NOTE, f"Re-formed as a green unit, under {unit.leader}.")
        elif effect is Dilution.DROP or (effect is Dilution.TEST and not self._absorbs(number)):
            unit.quality, unit.experience, service.diluted = unit.quality.shifted(-1), 0, True
            _write(unit, Deed.DEMOTION, f"With so many new faces, it fell to {unit.quality}.")

    def _absorbs(self, number: int) -> bool:
        """One roll serves until the next battle."""
        unit = self.force.roster.units[number - 1]
        roller = Roller(SeededDice(self.seed, self.force.battles), str(number), unit.name)
        return absorbs_replacements(unit.quality, unit.leadership, RULES, roller)

    def repair(self, number: int, place: int) -> None:
        unit = self.force.roster.units[number - 1]
        element = unit.elements[place - 1]
        if element.condition is Condition.WRECK or element.damage:
            self.force.repairs += self.force.repair_bill(number, place)
            deed = "rebuilt" if element.condition is Condition.WRECK else "repaired"
            element.condition, element.damage = Condition.FIT, ()
            _write(unit, Deed.NOTE, f"{element.name} was {deed}.")

    def enlist(self, recruits: Roster) -> None:
        """Whatever they were elsewhere, they join whole and green, with no past."""
        roster = self.force.roster
        for unit in recruits.units:
            unit.group, unit.past, unit.remaining = roster.units[0].group, (), Remaining()
            unit.name = _unlike(unit.name, (each.name for each in roster.units))
            taken = [element.name for each in roster.units for element in each.elements]
            for element in unit.elements:
                element.name = _unlike(element.name, taken)
                element.carrier = element.carrier and _unlike(element.carrier, taken)
                element.design = self._place_of(recruits.designs[element.design])
                element.condition, element.damage = Condition.FIT, ()
            unit.command &= not any(roster.units[n - 1].command for n in self.force.numbers)
            roster.units.append(unit)
            self.force.services.append(Service())
            self._make_green(unit, len(roster.units))
            _write(unit, Deed.NOTE, f"Joined as a green unit, under {unit.leader}.")

    def disband(self, number: int) -> None:
        if not (service := self.force.services[number - 1]).disbanded:
            service.disbanded = True
            _write(self.force.roster.units[number - 1], Deed.NOTE, "Disbanded.")

    def _make_green(self, unit: RosterUnit, number: int) -> None:
        unit.quality, unit.experience, unit.confidence = Quality.GREEN, 0, Confidence.CONFIDENT
        unit.leadership, unit.leader_wins = NEW_LEADERSHIP, 0
        unit.leader = leader_name(self.seed, f"{self.force.battles}/{number}/formed")

    def _place_of(self, design: DesignSetup) -> int:
        designs = self.force.roster.designs
        if design not in designs:
            designs.append(design)
        return designs.index(design)


def _write(unit: RosterUnit, kind: Deed, text: str) -> None:
    unit.past += (PastLine(kind, text),)


def _last_number(key: str) -> int:
    return int(key.rpartition(".")[2])


def _unlike(name: str, names: Iterable[str]) -> str:
    taken = set(names)
    candidates = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 3)))
    return next(each for each in candidates if each not in taken)
