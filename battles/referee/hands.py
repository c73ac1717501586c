"""Changing hands in mid-game, and ending a battle by concession or agreement."""

from uuid import uuid4

from django.db import transaction

from accounts import access
from accounts.access import Standing
from accounts.models import User
from battles.door import step_intervene
from battles.log import Step, position_of
from battles.models import Battle, Mode, Sender
from battles.referee.floor import note, require_side, signed, take_the_floor, with_reason
from battles.selectors import computer_seats
from battles.services import (
    NO_REAL_TABLE,
    battle_choose_way,
    battle_fight,
    battle_touch,
    drop_what_waits,
    require_map,
    require_playable,
)
from battles.telling import battle_tell
from core.errors import RefusedError
from notices.models import Kind
from rules.engine.decisions import Command
from rules.engine.referee import CONCEDE, Remark


@transaction.atomic
def side_hand_to_computer(battle: Battle, side: str, *, user: User) -> None:
    """Its players keep their view, and can take it back."""
    standing = _may_hand_over(battle, side, user)
    if battle.mode == Mode.TABLE_SIDE:
        raise RefusedError("needs_a_map", NO_REAL_TABLE, status=409)
    require_map(battle.setup)
    if battle.seats.get_or_create(side=side, user=None)[1]:
        name = battle.side_names[side]
        _changed(battle, user, f"{signed(user, standing, side)} hands {name} to the computer.")


@transaction.atomic
def side_take_from_computer(battle: Battle, side: str, *, user: User) -> None:
    standing = _may_hand_over(battle, side, user)
    if battle.seats.filter(side=side, user=None).delete()[0]:
        who, name = signed(user, standing, side), battle.side_names[side]
        _changed(battle, user, f"{who} takes {name} back from the computer.")


@transaction.atomic
def side_hand_to_player(
    battle: Battle, side: str, heir: User, *, user: User, share: bool = False
) -> None:
    """Unless the side is shared, the giver leaves it; the umpire's gift unseats all its players.

    Those who command it through a campaign have no seat to lose, so they are marked as relieved.
    """
    standing = _may_hand_over(battle, side, user)
    theirs = access.standing_of(heir, battle)
    others = battle.side_names.keys() - {side}
    umpire_sits_down = heir == user and standing.is_umpire and not standing.commands
    if any(map(theirs.sees, others)) and not umpire_sits_down:
        message = f"{heir} knows another side's secrets, so cannot be given this one."
        raise RefusedError("knows_too_much", message, "player", status=409)
    if heir == user and not standing.sees(side):
        message = "Since you play in this war, you cannot take over another's side and its secrets."
        raise RefusedError("umpire_plays", message, "player", status=409)
    seats = battle.seats.filter(side=side)
    before = set(seats.values_list("user", flat=True))
    seats.filter(user=None).delete()
    relieved = False
    if not share:
        giver = user if side in standing.commands else None
        (seats.filter(user=giver) if giver else seats).delete()
        if giver != heir and (giver is None or side in access.standing_of(user, battle).commands):
            relieved = battle.reliefs.get_or_create(side=side, user=giver)[1] and giver is not None
    battle.seats.get_or_create(side=side, user=heir)
    if relieved or set(seats.values_list("user", flat=True)) != before:
        who, name = signed(user, standing, side), battle.side_names[side]
        deed = f"adds {heir} to {name}" if share else f"hands {name} to {heir}"
        _changed(battle, user, f"{who} {deed}.")
        key = f"hands:{uuid4()}"
        battle_tell(battle, [side], kind=Kind.BATTLE, key=key, title=f"{who} {deed}", but=user)


@transaction.atomic
def battle_concede(battle: Battle, side: str, *, user: User, reason: str = "") -> None:
    """At any time. The umpire may concede for a side that has walked away."""
    standing = take_the_floor(battle, user)
    require_side(battle, standing, side, or_umpire=True)
    require_playable(battle)
    position = position_of(battle)
    text = f"{signed(user, standing, side)} concedes for {battle.side_names[side]}."
    events = battle.rules.referee.concede(position.game.state, side)
    told = (Remark(with_reason(text, reason), side), *events)
    step = Step(position.game.turn, Command("", side, CONCEDE), told)
    step_intervene(position, step, Sender.RULING, user=user)
    everyone = battle.side_names
    battle_tell(battle, everyone, kind=Kind.REPORT, key=f"conceded:{side}", title=text, but=user)


def end_in_a_draw(battle: Battle, user: User, text: str) -> None:
    position = position_of(battle)
    events = (Remark(text), *battle.rules.referee.draw(position.game.state))
    step = Step(position.game.turn, Command("", "", {"action": "draw"}), events)
    step_intervene(position, step, Sender.RULING, user=user)


def go_on_paper(battle: Battle, user: User, text: str) -> None:
    """The log stays, and the report's form starts from where it ends."""
    if not battle.begun:
        battle_choose_way(battle, Mode.REPORT_ONLY)
        return
    battle.mode = Mode.REPORT_ONLY
    battle.era += 1
    battle.save(update_fields=["mode", "era"])
    note(battle, user, text)
    drop_what_waits(battle)


def leave_to_computer(battle: Battle, user: User, text: str) -> None:
    if battle.begun and battle.is_played:
        note(battle, user, text)
    battle_fight(battle)


def human_opponents(battle: Battle, standing: Standing) -> list[str]:
    own = standing.commands | computer_seats(battle)
    return [side for side in battle.side_names if side not in own]


def _may_hand_over(battle: Battle, side: str, user: User) -> Standing:
    standing = take_the_floor(battle, user)
    require_side(battle, standing, side, or_umpire=True)
    if battle.mode == Mode.AUTOMATIC and not battle.awaits_way:
        message = "The computer is already fighting this battle to its end."
        raise RefusedError("computer_commands", message, status=409)
    return standing


def _changed(battle: Battle, user: User, text: str) -> None:
    """A new era stops a move that the computer has in hand, and asks afresh for any that is due."""
    if battle.is_played:
        battle.era += 1
        note(battle, user, text)
    else:
        battle_touch(battle)
