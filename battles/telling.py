"""Telling a battle's people what waits for them. No notice holds anything of the fighting."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from accounts.models import User
from battles import hooks
from battles.hooks import Hearer
from battles.models import Battle, Mode
from battles.selectors import computer_seats
from jobs.lease import Run, StaleError
from jobs.services import job_enqueue
from notices.models import Kind
from notices.services import notices_lapse, notify

NUDGE_JOB = "battle.nudge"
LULL = timedelta(minutes=10)


def battle_tell(
    battle: Battle,
    sides: Collection[str],
    *,
    kind: Kind,
    key: str,
    title: str,
    body: str = "",
    url: str = "",
    umpire: bool = False,
    but: User | None = None,
) -> None:
    """Tell those who command these sides, and perhaps the umpire, `but` not whoever did it."""
    readers = {
        hearer.user_id
        for hearer in _audience(battle)
        if hearer.side in sides or (umpire and hearer.is_umpire)
    }
    notify(
        readers - {but.pk if but else None},
        kind=kind,
        key=key_of(battle, key),
        title=title,
        body=body,
        url=url or battle.get_absolute_url(),
        about=battle,
    )


def unattended(battle: Battle, sides: Collection[str]) -> set[str]:
    """Those of these sides that have nobody to tell, such as a player with no account."""
    return {*sides} - {hearer.side for hearer in _audience(battle)} if sides else set()


def key_of(battle: Battle, key: str = "") -> str:
    return f"battle:{battle.uuid}:{key}"


def nudge_ask(battle: Battle) -> None:
    """One job serves all the moves of ten minutes. It speaks only if play has then stopped."""
    if battle.mode == Mode.ONLINE and battle.awaited:
        lull = LULL.total_seconds()
        period = int(timezone.now().timestamp() // lull)
        job_enqueue(
            NUDGE_JOB,
            key=f"nudge:{battle.uuid}:{period}",
            payload={"battle": str(battle.uuid)},
            due_at=datetime.fromtimestamp((period + 2) * lull, UTC),
        )


def nudge_find(run: Run) -> Battle | None:
    return Battle.objects.filter(uuid=run.payload["battle"]).defer("setup_json").first()


def nudge_commit(run: Run, battle: Battle | None) -> None:
    if battle is None or not battle.is_live or battle.mode != Mode.ONLINE:
        raise StaleError("The battle is no longer being played online.")
    last_step = battle.log.order_by("-sequence").values_list("created_at", flat=True).first()
    if last_step and timezone.now() - last_step < LULL:
        notices_lapse(key_of(battle, "move:"))
        return
    for side in set(battle.awaited) - computer_seats(battle):
        # Counted by the side's own news, so that a repeat never betrays an enemy's hidden move.
        news = battle.news[battle.viewers.index(frozenset({side}))]
        key = f"move:{side}:{news}"
        battle_tell(battle, [side], kind=Kind.BATTLE, key=key, title="It is your move")


def _audience(battle: Battle) -> list[Hearer]:
    relieved = set(battle.reliefs.values_list("side", "user"))
    hearers = [
        hearer._replace(side="")
        if {(hearer.side, hearer.user_id), (hearer.side, None)} & relieved
        else hearer
        for audience in hooks.audiences
        for hearer in audience(battle)
    ]
    hearers += [
        Hearer(user, side) for user, side in battle.seats.values_list("user", "side") if user
    ]
    return hearers + ([Hearer(battle.umpire_id, "", True)] if battle.umpire_id else [])
