"""Writing a report's effects to the units that fought. Callers hold the campaign's lock."""

from collections.abc import Iterator

import msgspec

from campaign.forces.models import ON_STRENGTH, Element, ElementStatus, Unit, UnitStatus
from campaign.forces.selectors import units_in_full
from campaign.history.models import Effect, Happening
from campaign.history.services import Line, history_record, rolls_record
from campaign.history.telling import battle_lines, in_a_sentence
from campaign.logistics.captures import Fought, battle_settle
from campaign.logistics.ledger import Books, held_in
from campaign.war.forfeits import forfeit_punish
from campaign.war.models import Engagement, Participant, Turn
from campaign.war.uncredited import uncredited_share
from rules.campaign.aftermath import Aftermath, ElementAftermath, UnitAftermath
from rules.campaign.allies import captor_in, outcome_of
from rules.campaign.ladder import Outcome
from rules.campaign.leaders import leader_name
from rules.campaign.salvage import Sequel
from rules.campaign.theatre.forfeits import conceded_early, settings_for_reckoning
from rules.engine.report import Report

STATUS_AFTER = {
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
        # On a map, a unit may fight more than once in a turn.
        self._dice = turn.dice(engagement.key if engagement.sector else "")
        self._conceded = conceded_early(report, turn.rules)
        self._rules = Aftermath(
            engagement.battle.setup,
            report,
            settings_for_reckoning(report, turn.rules),
            turn.campaign.workshop,
            self._dice,
        )

    def apply(self) -> None:
        participants = list(self._engagement.participants.select_related("faction"))
        setup = self._engagement.battle.setup
        for part in participants:
            part.points_destroyed = uncredited_share(part, participants, setup, self._report)
        fought = [each for participant in participants for each in self._side(participant)]
        key = captor_in(setup, self._report)
        holder = next((each for each in participants if each.faction.key == key), None)
        captor = holder.faction if holder else None
        prizes = battle_settle(self._turn, self._engagement, fought, captor)
        if holder:
            holder.prizes = prizes
            holder.save(update_fields=["prizes"])
        forfeiters = [each.faction for each in participants if each.forfeited]
        punished = list(self._engagement.units.filter(force__faction__in=forfeiters))
        self._engagement.units.update(engagement=None)
        if punished:
            forfeit_punish(self._turn, self._engagement, punished, self._dice)

    def _side(self, participant: Participant) -> Iterator[Fought]:
        participant.forfeited |= participant.side == self._conceded
        outcome = outcome_of(participant.faction.key, participant.side, self._report)
        outcome = Outcome.LOSS if participant.forfeited else outcome
        books = Books(self._turn, participant.faction)
        for unit in self._units(books):
            result = self._rules.of_unit(unit.battle_key, unit.mettle, held_in(books.of(unit)))
            elements = {element.battle_key: element for element in unit.fit_elements}
            for fate in result.elements:
                self._element(elements[fate.key], fate)
            self._unit(unit, result, outcome)
            yield Fought(unit, elements, result)
            rolls_record(self._turn, books.faction, unit, result.checks)
            data = msgspec.to_builtins(result)
            Effect.objects.create(
                turn=self._turn, engagement=self._engagement, unit=unit, data=data
            )
            participant.points_destroyed += result.points_destroyed
            participant.points_lost += result.points_lost
        participant.outcome = outcome
        scores = outcome is Outcome.WIN and not participant.supporting
        participant.victory_points = self._turn.rules.victory_points * scores
        participant.save()

    def _units(self, books: Books) -> list[Unit]:
        fought = units_in_full().filter(engagement=self._engagement, force__faction=books.faction)
        return list(fought)

    def _element(self, element: Element, fate: ElementAftermath) -> None:
        status = STATUS_AFTER[fate.sequel]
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
            lines.append(Line(Happening.DESTRUCTION, f"Wiped out at {in_a_sentence(title)}."))
        unit.save()
        history_record(unit, self._turn, *lines, engagement=self._engagement)
