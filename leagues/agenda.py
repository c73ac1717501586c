"""What waits: for a secretary on their desk, and for anyone on the home page."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from accounts.errands import Errand
from accounts.models import User
from core.prepared import Prepared
from leagues.access import leagues_of
from leagues.draws import playoff_obstacle
from leagues.lists import lists_by_round
from leagues.models import LIVE, Fixture, Result, Season, Seat, Secretary, State
from leagues.pairing import Drawer
from leagues.selectors import sheets_filled
from leagues.words import status, verdict


@dataclass(frozen=True)
class Step:
    """What a division needs next."""

    drawer: Drawer
    text: str
    can_draw: bool = False
    can_play_off: bool = False
    is_finished: bool = False


class Desk:
    """A season as its secretary needs to see it, in seven queries."""

    def __init__(self, season: Season) -> None:
        self.drawers = sheets_filled([Drawer(each) for each in season.divisions.all()])
        self.steps = [_step(drawer) for drawer in self.drawers]
        self.is_finished = bool(self.steps) and all(step.is_finished for step in self.steps)
        errands = [*self._games(), *self._lists()]
        self.errands = sorted(
            errands, key=lambda errand: ("bad", "warn", "info").index(errand.tone)
        )

    def _games(self) -> Iterator[Errand]:
        for fixture in (f for drawer in self.drawers for f in drawer.fixtures if not f.is_settled):
            if told := _trouble(fixture):
                yield Errand(fixture.division, *told, fixture.get_absolute_url())

    def _lists(self) -> Iterator[Errand]:
        """Only where somebody has handed one in, since many leagues use none."""
        coming = {
            round_: drawer
            for drawer in self.drawers
            if (round_ := next((each for each in drawer.rounds if not each.has_started), None))
        }
        for round_, lists in lists_by_round(list(coming)).items():
            drawer = coming[round_]
            entries = (drawer.entries[key] for key in drawer.playing)
            if lists and (missing := [str(entry) for entry in entries if entry.pk not in lists]):
                text = f"{round_} has no list from {', '.join(missing)}."
                yield Errand(drawer.division, "info", text, "See lists", round_.get_absolute_url())


def _trouble(fixture: Fixture) -> tuple[str, str, str] | None:
    if (result := fixture.result) is None:
        if status(fixture)[0] == "Overdue":
            return "warn", f"{fixture} is overdue.", "Open the game"
        if fixture.is_postponed and not fixture.scheduled_at:
            return "warn", f"{fixture} is postponed, with no new date.", "Set a date"
        return None
    if result.state == State.DISPUTED:
        return "bad", f"{fixture} is disputed. {result.objection}", "Settle it"
    text = f"Reported: {verdict(fixture, result)}."
    if not any(s.entry.player.user_id for s in fixture.seats.all() if not s.has_agreed):
        return "warn", f"{text} The opponent has no account to confirm it.", "Check it"
    return "info", f"{text} The opponent has not answered yet.", "Open the game"


def _step(drawer: Drawer) -> Step:
    left, can_play_off = len(drawer.unsettled), not playoff_obstacle(drawer)
    waiting = f"{left} game{pluralize(left)} still {pluralize(left, 'needs,need')} a result."
    if not drawer.has_more:
        text = waiting if left else "Every game has its result."
        return Step(drawer, text, can_play_off=can_play_off, is_finished=not left)
    if drawer.obstacle:
        return Step(drawer, drawer.obstacle)
    if drawer.is_ladder and not drawer.is_knockout and drawer.next_round is None:
        return Step(drawer, "The ladder is open for challenges.", can_play_off=can_play_off)
    name = drawer.next_round or "The next round"
    if drawer.next_round and drawer.next_round.draft_json:
        return Step(drawer, f"{name}: the draft waits to be published.", can_draw=True)
    return Step(drawer, waiting if left else f"{name} is ready to draw.", can_draw=True)


@Prepared
def _games_waiting(user: User) -> QuerySet[Fixture, Any]:
    seats = Seat.objects.filter(fixture=OuterRef("pk"))
    own = seats.filter(entry__player__user=user)
    live = Result.objects.filter(fixture=OuterRef("pk"), state__in=LIVE)
    secretaries = Secretary.objects.filter(league=OuterRef("division__season__league"))
    may_rule = Exists(secretaries.filter(user=user)) & ~(
        Exists(own) & Exists(secretaries.exclude(user=user).filter(user__is_active=True))
    )
    opponents = seats.exclude(pk__in=Seat.objects.filter(entry__player__user=user))
    return (
        Fixture.objects.filter(
            division__season__league__in=leagues_of(user),
            division__season__closed_at=None,
            is_void=False,
        )
        .annotate(
            state=Subquery(live.values("state")[:1]),
            opponent=Subquery(opponents.values("entry__player__name")[:1]),
        )
        .filter(
            (Q(state=State.REPORTED) & Exists(own.filter(has_agreed=False)))
            | (Q(state=State.DISPUTED) & may_rule)
            | (~Exists(live) & Exists(own) & Q(key=""))
        )
        .values_list(
            "uuid", "state", "opponent", "division__season__league__name", "round__starts_at"
        )
    )


def league_errands(user: User) -> list[Errand]:
    """In one query: reports to answer, disputes to settle, and each league's next game to play."""
    errands: dict[object, Errand] = {}
    for uuid, state, opponent, league, starts_at in _games_waiting.all(user=user.pk):
        url = reverse("leagues:fixture", args=[uuid])
        if state == State.DISPUTED:
            errands[uuid] = Errand(league, "bad", "A result is disputed.", "Settle it", url)
        elif state == State.REPORTED:
            text = f"The result of your game with {opponent} waits for your answer."
            errands[uuid] = Errand(league, "warn", text, "Check the result", url)
        elif not starts_at or starts_at <= timezone.now():
            text = f"You have a game to play with {opponent}."
            errands.setdefault(league, Errand(league, "info", text, "Open the game", url))
    return list(errands.values())
