"""What a forfeit or an early concession costs (CA-4). Callers hold the campaign's lock."""

from collections.abc import Sequence

from campaign.forces.models import Unit
from campaign.forces.selectors import units_in_full
from campaign.history.models import Happening
from campaign.history.services import Line, history_record, rolls_record
from campaign.history.telling import in_a_sentence
from campaign.logistics import phases
from campaign.war.models import Engagement, Turn
from rules.campaign.rolls import Roller
from rules.engine.dice import Dice
from rules.engine.troops import Confidence


def forfeit_punish(turn: Turn, engagement: Engagement, units: Sequence[Unit], dice: Dice) -> None:
    lost, battle = [], in_a_sentence(engagement.title)
    for unit in units_in_full().filter(pk__in=[unit.pk for unit in units]):
        if not unit.fit_elements or unit.force.faction is None:
            continue
        unit.confidence = Confidence(unit.confidence).shifted(-turn.rules.forfeit_levels)
        unit.save(update_fields=["confidence"])
        line = Line(Happening.LOSS, f"Gave up {battle}, and was left {unit.confidence}.", 0)
        history_record(unit, turn, line, engagement=engagement)
        for element in unit.fit_elements:
            roller = Roller(dice, element.battle_key, element.name)
            if not roller.passes("surviving a forfeit", turn.rules.forfeit_needs):
                lost.append(element)
            rolls_record(turn, unit.force.faction, unit, roller.checks)
    phases.elements_lose(turn, lost, f"Lost in giving up {battle}")
