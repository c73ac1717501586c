"""A viewer's account of a battle: by turn for pages, and by cursor for the API."""

from django.db.models import Max
from msgspec import Struct

from battles.log import steps_of
from battles.models import Battle
from rules.engine.battle import account, events_shown
from rules.engine.events import Viewer
from rules.engine.picture import Line, Tone

EVENTS_IN_A_PAGE = 500


class AccountPage(Struct, frozen=True):
    lines: list[Line]
    cursor: int  # how many events the viewer has now been shown
    more: bool


def account_after(battle: Battle, viewer: Viewer, cursor: int) -> AccountPage:
    """The cursor counts only what this viewer is shown, so it has no gaps to betray a secret."""
    events = events_shown(steps_of(battle), viewer)
    end = min(cursor + EVENTS_IN_A_PAGE, len(events))
    names = battle.setup.names()
    lines = [line for event in events[cursor:end] if (line := event.tell(names))]
    return AccountPage(lines, end, more=end < len(events))


def turn_ends(battle: Battle) -> dict[int, int]:
    """Each turn that has begun, and the sequence of its last entry so far."""
    if not battle.sequence:
        return {}
    entries = battle.log.filter(sequence__lte=battle.sequence)
    ends = dict(entries.values_list("turn").annotate(end=Max("sequence")).order_by("turn"))
    return {**ends, battle.turn: battle.sequence}


def turn_account(battle: Battle, viewer: Viewer, turn: int, ends: dict[int, int]) -> list[Line]:
    """The step that ends one turn also opens the next, so its lines are shared between the two."""
    start = max((end for earlier, end in ends.items() if earlier < turn), default=0)
    lines: list[Line] = []
    steps = steps_of(battle, sequence__gte=start, sequence__lte=ends[turn])
    for step in steps:
        told = account(battle.setup, [step], viewer)
        cut = next((at for at, line in enumerate(told) if line.tone is Tone.TURN), len(told))
        if step.turn < turn:
            lines += told[cut:]
        elif step is steps[-1] and turn < battle.turn:
            lines += told[:cut]
        else:
            lines += told
    return lines
