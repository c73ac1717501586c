"""Battles that nobody plays (CA-4)."""

from collections.abc import Collection

from django.db import transaction

from battles.models import Battle, Mode
from battles.selectors import computer_seats
from battles.services import (
    battle_choose_way,
    battle_fight,
    battle_finish,
    battle_lock,
    battle_seat_computer,
)
from campaign.bulletins.telling import umpires_tell
from campaign.history.models import Bulletin, Heading
from campaign.theatre.fighting import upkeep_ask_if_done
from campaign.theatre.models import Clash, Situation
from campaign.theatre.work import turn_lock
from campaign.war.models import Engagement, Faction, Phase, Schedule, Turn
from campaign.war.schedules import schedule_of
from core.errors import RefusedError
from rules.campaign.theatre.forfeits import unfought_report

Unplayed = Schedule.Unplayed


def battles_close(turn: Turn) -> None:
    """Time is up: deal with each battle as the schedule says. The caller holds the lock.

    One that is on a real table, or whose report waits to be confirmed, is left to the umpire.
    """
    if not Situation.objects.filter(turn=turn, overdue=False).update(overdue=True):
        return
    policy = schedule_of(turn.campaign).unplayed
    for clash in turn.clashes.filter(state=Clash.State.FIGHTING, postponed=False):
        assert clash.engagement is not None
        engagement, battle = clash.engagement, clash.engagement.battle
        if not battle.is_live or (battle.begun and battle.mode == Mode.AUTOMATIC):
            continue
        if policy == Unplayed.CARRY and not (clash.carried or clash.is_ambush):
            battle_carry(engagement)
        elif clash.as_one or (battle.begun and battle.mode != Mode.ONLINE):
            _announce(turn, engagement, f"The {engagement} is overdue, and waits for the umpire.")
            key = f"turn:{turn.uuid}:phase:overdue:{engagement.uuid}:{turn.reports_due}"
            umpires_tell(turn.campaign, key, f"The {engagement} is overdue, and waits for you")
        elif policy == Unplayed.FORFEIT and not battle.begun:
            battle_forfeit(engagement, set(battle.side_names) - computer_seats(battle))
        else:
            _announce(turn, engagement, f"Time is up, so the computer fights the {engagement}.")
            battle_fight(battle)


@transaction.atomic
def battle_carry(engagement: Engagement) -> None:
    """Let it run into the next turn, with its groups locked and its sector closed."""
    turn, clash = _waiting(engagement)
    if clash.postponed:
        return
    if clash.carried or clash.is_ambush:
        why = "has been carried once already" if clash.carried else "cannot wait for another turn"
        raise RefusedError("not_carried", f"The {engagement} {why}.", status=409)
    clash.postponed = True
    clash.save(update_fields=["postponed"])
    _announce(turn, engagement, f"The {engagement} is carried to the next turn.")
    upkeep_ask_if_done(turn)


@transaction.atomic
def battle_forfeit(engagement: Engagement, sides: Collection[str]) -> None:
    """These sides lose it unfought. If all of them forfeit, whoever moved in goes back."""
    turn, _ = _waiting(engagement)
    battle = engagement.battle
    others = [side for side in battle.side_names if side not in sides]
    if not set(sides) <= set(battle.side_names) or not sides or len(others) > 1:
        message = "Name all the sides of this battle, or all but the winner."
        raise RefusedError("bad_forfeit", message, "sides")
    engagement.participants.filter(side__in=sides).update(forfeited=True)
    names = " and ".join(name for side, name in battle.side_names.items() if side in sides)
    reason = f"{names} forfeited the {engagement}."
    battle_finish(battle, unfought_report(battle.setup, others[0] if others else None, reason))
    _announce(turn, engagement, reason)


@transaction.atomic
def battle_leave_to_computer(engagement: Engagement, faction: Faction) -> None:
    """The computer takes a side once all its factions agree, and fights if it has every side."""
    _waiting(engagement)
    part = engagement.participants.filter(faction=faction).first()
    if part is None:
        raise RefusedError("not_in_battle", f"{faction} is not in the {engagement}.", status=404)
    part.left_to_computer = True
    part.save(update_fields=["left_to_computer"])
    allies = engagement.participants.filter(side=part.side, supporting=False)
    if not allies.filter(left_to_computer=False, faction__is_computer=False).exists():
        side_leave_to_computer(engagement.battle, part.side)


def side_leave_to_computer(battle: Battle, side: str) -> None:
    if computer_seats(battle) | {side} == set(battle.side_names):
        battle_fight(battle)
        return
    if battle.mode == Mode.TABLE_SIDE:
        battle_choose_way(battle, Mode.ONLINE)
    battle_seat_computer(battle, side)


def _waiting(engagement: Engagement) -> tuple[Turn, Clash]:
    engagement.refresh_from_db(fields=["turn"])
    turn = turn_lock(engagement.turn)
    clash = turn.clashes.filter(engagement=engagement).first()
    battle_lock(engagement.battle)
    if clash is None or not engagement.battle.is_live or turn.phase == Phase.OVER:
        raise RefusedError("battle_over", f"The {engagement} is already over.", status=409)
    return turn, clash


def _announce(turn: Turn, engagement: Engagement, text: str) -> None:
    Bulletin.objects.create(turn=turn, heading=Heading.BATTLE, sector=engagement.sector, text=text)
