"""Which steps a player may take back unasked. An event that is not listed here tells something."""

from collections.abc import Sequence

from rules.dirtside.events import (
    air,
    artillery,
    bookkeeping,
    fire,
    morale,
    movement,
    preparation,
    sequence,
    signals,
    terrain,
)
from rules.engine.dice import Throw
from rules.engine.events import Event

_HARMLESS = (
    *(bookkeeping.Pushed, bookkeeping.Popped, bookkeeping.Revised, bookkeeping.Noted),
    *(bookkeeping.HandedOver, bookkeeping.Advanced, bookkeeping.MarkerNumbered),
    *(preparation.Deployed, preparation.HeldBack, preparation.DummyPlaced),
    *(preparation.LeadersNamed, preparation.MarkersShown, air.KeptAloft),
    *(preparation.ObjectivePlaced, preparation.ObjectiveTaken),
    *(sequence.FirstChosen, sequence.Passed, sequence.Stopped, sequence.TurnBegan),
    *(sequence.Activated, sequence.ActivationNoticed, sequence.ActivationEnded),
    *(movement.Moved, movement.Departed, movement.Evaded, movement.WorksOccupied),
    *(movement.ModeChanged, movement.PostureTaken, movement.PoppedUp),
    *(movement.Loaded, movement.Unloaded, movement.HalfMoveOwed, air.FormedUp),
    *(morale.PanicEnded, morale.Detached, morale.Regrouped, fire.SensorsSwitched),
    *(artillery.Reloaded, artillery.CargoPassed, artillery.Relocated),
    *(terrain.HazardPlaced, terrain.MinesPrimed, terrain.WorksDug, terrain.BridgeMoved),
    *(terrain.DischargersFired, terrain.SmokeThinned, signals.FirePlotted, signals.LineLaid),
)
# Drawing these only saves the player a choice.
_OWN_LOTS = ("leaders", "hidden marker")


def is_harmless(events: Sequence[Event], throws: Sequence[Throw]) -> bool:
    purposes = (throw.key.rsplit("/", 2)[1] for throw in throws)
    return all(purpose in _OWN_LOTS for purpose in purposes) and all(
        isinstance(event, _HARMLESS) for event in events
    )
