"""Writing a report's effects to the units that fought. Callers hold the campaign's lock."""

from collections.abc import Iterator

import msgspec

from campaign.forces.models import ON_STRENGTH, Element, ElementStatus, Unit, UnitStatus
from campaign.forces.selectors import next_key, units_in_full
from campaign.history.models import Effect, Happening
from campaign.history.services import Line, history_record, rolls_record
from campaign.history.telling import battle_lines
from campaign.logistics.ledger import Books, held_in
from campaign.logistics.models import Cause
from campaign.war.models import Engagement, Participant, Turn
from rules.campaign.aftermath import Aftermath, ElementAftermath, UnitAftermath
from rules.campaign.ladder import Outcome, outcome_for
from rules.campaign.leaders import leader_name
from rules.campaign.salvage import Sequel
from rules.campaign.settings import share
from rules.campaign.stores import SPARES, in_words
from rules.engine.report import Fate, Report
from rules.engine.setup import Posting
from rules.engine.workshop import Kind

Prize = tuple[Element, ElementAftermath]

_STATUS_AFTER = {
    Sequel.KEPT: ElementStatus.FIT,
    Sequel.SALVAGED: ElementStatus.WRECK,
    Sequel.RETURNING: ElementStatus.RETURNING,
    Sequel.CAPTURED: ElementStatus.LOST,
    Sequel.LOST: ElementStatus.LOST,
}


class Reckoning:
    def __init__(self, engagement: Engagement, turn: Turn, report: Report) -> None:
        self._engagement = engagement
        self._turn = turn
        self._report = report
        self._rules = Aftermath(
            engagement.battle.setup, report, turn.rules, turn.campaign.workshop, turn.dice()
        )

    def apply(self) -> None:
        participants = list(self._engagement.participants.select_related("faction"))
        prizes = [prize for participant in participants for prize in self._side(participant)]
        for participant in participants:
            if participant.faction.key == self._report.holds_field:
                books = Books(self._turn, participant.faction)
                participant.prizes = [self._capture(books, *prize) for prize in prizes]
                participant.save(update_fields=["prizes"])
        self._engagement.units.update(engagement=None)

    def _side(self, participant: Participant) -> Iterator[Prize]:
        outcome = outcome_for(participant.faction.key, self._report.winner)
        books = Books(self._turn, participant.faction)
        for unit in self._units(books):
            result = self._rules.of_unit(unit.battle_key, unit.mettle, held_in(books.of(unit)))
            elements = {element.battle_key: element for element in unit.fit_elements}
            for fate in result.elements:
                self._element(elements[fate.key], fate)
                if fate.sequel is Sequel.CAPTURED:
                    yield elements[fate.key], fate
            self._unit(unit, result, outcome)
            self._stores(books, unit, result)
            rolls_record(self._turn, books.faction, unit, result.checks)
            data = msgspec.to_builtins(result)
            Effect.objects.create(
                turn=self._turn, engagement=self._engagement, unit=unit, data=data
            )
            participant.points_destroyed += result.points_destroyed
            participant.points_lost += result.points_lost
        participant.outcome = outcome
        participant.victory_points = self._turn.rules.victory_points * (outcome is Outcome.WIN)
        participant.save()

    def _units(self, books: Books) -> list[Unit]:
        fought = units_in_full().filter(engagement=self._engagement, force__faction=books.faction)
        return list(fought)

    def _element(self, element: Element, fate: ElementAftermath) -> None:
        status = _STATUS_AFTER[fate.sequel]
        damage = list(fate.damage) if fate.intact else []
        if status is ElementStatus.RETURNING:
            element.returns_on = self._turn.number + 1 + self._turn.rules.team_absence
        elif status is ElementStatus.LOST and element.captured:
            status = ElementStatus.STRUCK_OFF  # The home front does not build the enemy's designs.
        if (status, damage) != (element.status, element.damage):
            element.status, element.damage = status, damage
            element.save()

    def _unit(self, unit: Unit, result: UnitAftermath, outcome: Outcome) -> None:
        old_leader, survives = unit.leader, bool(unit.elements_that_are(*ON_STRENGTH))
        for name, value in msgspec.structs.asdict(result.after).items():
            setattr(unit, name, value)
        if result.fought:
            unit.replacements, unit.diluted = 0, False
        if result.leader_lost:
            key = f"{self._turn.number}/{unit.battle_key}/successor"
            unit.leader = leader_name(self._turn.campaign.seed, key) if survives else ""
        title = self._engagement.title
        lines = list(battle_lines(result, title, outcome, (old_leader, unit.leader)))
        if not survives:
            unit.status = UnitStatus.DESTROYED
            lines.append(Line(Happening.DESTRUCTION, f"Wiped out at {title}."))
        unit.save()
        history_record(unit, self._turn, *lines, engagement=self._engagement)

    def _stores(self, books: Books, unit: Unit, result: UnitAftermath) -> None:
        account, title = books.of(unit), self._engagement.title
        books.move(account, books.spent, result.spent, Cause.BATTLE, title)
        books.move(account, books.spent, result.lost, Cause.LOSS, title)

    def _capture(self, books: Books, prize: Element, fate: ElementAftermath) -> str:
        """A vehicle joins the likest unit of its arm, or is stripped for spares. Says which."""
        crews = [unit for unit in self._units(books) if self._can_crew(unit, prize)]
        unit = min(crews, key=lambda unit: _unlikeness(unit, prize), default=None)
        if unit is None:
            spares = {SPARES: share(fate.points, self._turn.rules.stripped_percent)}
            note = f"Stripped from a captured {prize.design}"
            books.move(books.home, books.depot, spares, Cause.SALVAGE, note)
            return f"A captured {prize.design} was stripped for {in_words(spares)}."
        serving = [e for e in unit.elements.all() if e.status != ElementStatus.UNDONE]
        is_wreck = fate.fate is Fate.KNOCKED_OUT
        Element.objects.create(
            unit=unit,
            key=next_key("e", (element.key for element in serving)),
            name=f"{unit.name.split()[0][:60]} prize {1 + sum(e.captured for e in serving)}",
            position=1 + max(element.position for element in serving),
            design=prize.design,
            status=ElementStatus.WRECK if is_wreck else ElementStatus.FIT,
            damage=[] if is_wreck else list(fate.damage),
            captured=True,
        )
        what = f"{'the wreck of ' if is_wreck else ''}a captured {prize.design}"
        line = Line(Happening.REINFORCEMENT, f"Took over {what}.")
        history_record(unit, self._turn, line, engagement=self._engagement)
        return f"{unit} took over {what}."

    def _can_crew(self, unit: Unit, prize: Element) -> bool:
        profile = prize.design.profile
        vehicles = [e.design.profile for e in unit.establishment]
        vehicles = [vehicle for vehicle in vehicles if vehicle.kind is Kind.VEHICLE]
        return (
            unit.is_active
            and unit.posting != Posting.ORBIT
            and not profile.munitions
            and len(vehicles) < self._turn.rules.most_vehicles
            and any(vehicle.symbol is profile.symbol for vehicle in vehicles)
        )


def _unlikeness(unit: Unit, prize: Element) -> int:
    return min(abs(element.design.points - prize.design.points) for element in unit.establishment)
