"""What each side had at stake on Dirtside's dice and chits."""

from collections.abc import Iterable, Iterator

from rules.dirtside.events import air, artillery, fire, morale
from rules.dirtside.odds import draw_odds, hit_counts
from rules.dirtside.options import read_house_rules
from rules.engine.dice import Roll
from rules.engine.events import Event
from rules.engine.luck import Measure, Shot, Wager, wager_of_die, wager_on
from rules.engine.setup import Setup

HITS, KILLS = Measure("Hits", "shots"), Measure("Kills", "chit draws")


class DirtsideReckoner:
    def wagers(self, setup: Setup, events: Iterable[Event]) -> Iterator[Wager]:
        owners = {e.key: side.key for side in setup.sides for u in side.units for e in u.elements}
        pot = tuple(read_house_rules(setup.options).mix.items())
        for event in events:
            yield from (wager_of_die(side, roll) for side, roll in _dice(event, owners))
            if isinstance(event, fire.ShotRolled):
                yield _hits(event)
            elif isinstance(event, fire.ChitsDrawn):
                # Mines are nobody's luck, and nobody hopes to kill their own.
                side = owners.get(event.by or "", event.side)
                if side != event.side:
                    chance = float(draw_odds(event.draw, pot).knocked_out)
                    yield wager_on(side, KILLS, event.harm.killed, chance)

    def shots(self, events: Iterable[Event]) -> Iterator[Shot]:
        for event in events:
            if isinstance(event, fire.ShotRolled):
                yield Shot(event.firer, event.target, event.hits > 0)
            elif isinstance(event, fire.ChitsDrawn) and event.by:
                yield Shot(event.by, event.target, hit=True)


def _hits(shot: fire.ShotRolled) -> Wager:
    """Barrels meet the same defence, so they tend to hit or miss together."""
    barrels = len(shot.rolls)
    opposing = tuple(roll.die for roll in shot.opposing)
    chances = hit_counts(shot.rolls[0].die, opposing, barrels, shot.bonus)
    mean = sum(hits * chance for hits, chance in enumerate(chances))
    variance = sum((hits - mean) ** 2 * chance for hits, chance in enumerate(chances))
    return Wager(shot.side, HITS, shot.hits, float(mean), float(variance), barrels)


def _dice(event: Event, owners: dict[str, str]) -> list[tuple[str, Roll]]:
    """The dice on which a high score is good, each with the side that rolled it."""
    rolled: dict[str, tuple[Roll, ...]] = {}
    match event:
        case fire.ShotRolled():
            rolled = {event.firer: event.rolls, event.target: event.opposing}
        case fire.InterceptionRolled():
            rolled = {event.ads: (event.roll,), event.firer: (event.opposing,)}
        case air.AirDefenceRolled():
            rolled = {event.firer: (event.roll,), event.craft: event.opposing}
        case (
            fire.EffectivenessRolled()
            | fire.SystemsRepairRolled()
            | morale.ConfidenceTested()
            | morale.ReactionTested()
            | morale.RallyRolled()
            | artillery.FireCalled()
            | artillery.RadarRolled()
        ):
            return [(event.side, event.roll)]
    return [(owners[key], roll) for key, rolls in rolled.items() if key in owners for roll in rolls]
