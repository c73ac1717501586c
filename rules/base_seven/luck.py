"""What each side had at stake on its dice."""

from collections.abc import Iterable, Iterator, Sequence

from rules.base_seven.events.combat import Fired, MoraleChecked, Struck
from rules.base_seven.numbers import Number
from rules.engine.dice import Roll
from rules.engine.events import Event
from rules.engine.luck import Measure, Shot, Wager, wager_of_die, wager_on
from rules.engine.setup import Setup

HITS = Measure("Hits", "dice")
SAVES = Measure("Saves", "hits taken")
MORALE = Measure("Morale checks passed", "checks")


class BaseSevenReckoner:
    def wagers(self, setup: Setup, events: Iterable[Event]) -> Iterator[Wager]:
        for event in events:
            match event:
                case Fired():
                    yield from _wagers(event.side, HITS, event.number, event.rolls)
                case Struck(number=Number() as number, roll=Roll() as roll):
                    yield from _wagers(event.side, SAVES, number, [roll])
                case MoraleChecked():
                    yield from _wagers(event.side, MORALE, event.number, [event.roll])

    def shots(self, events: Iterable[Event]) -> Iterator[Shot]:
        return (Shot(e.firer, e.mark, e.hits > 0) for e in events if isinstance(e, Fired))


def _wagers(side: str, measure: Measure, number: Number, rolls: Sequence[Roll]) -> Iterator[Wager]:
    for roll in rolls:
        yield wager_on(side, measure, number.met_by(roll.score), float(number.chance))
        yield wager_of_die(side, roll)
