"""Whose hand a phone is in, and so what it may show."""

from dataclasses import dataclass, field
from functools import cached_property

from django.contrib.sessions.backends.base import SessionBase

from accounts import access
from accounts.access import Role, Standing
from accounts.models import User
from battles.models import Battle
from battles.play.situation import Situation
from battles.referee.controls import Waiting, waiting_on
from battles.tableside.models import SharedPhone
from battles.tableside.services import shared_phone


@dataclass
class Phone(Situation):
    """`standing` is that of whoever holds it. While it is being passed, that is a spectator's."""

    own: Standing = access.STRANGER  # of the user who is signed in
    sharing: SharedPhone | None = None
    players: dict[str, User] = field(default_factory=dict)  # who answers for each side played here
    pass_to: str = ""  # the side that must take it before play goes on

    @property
    def is_shared(self) -> bool:
        return len(self.players) > 1 and self.battle.is_live

    @property
    def in_owners_hand(self) -> bool:
        return not self.is_shared or bool(self.standing.commands & self.own.commands)

    @property
    def is_invited(self) -> bool:
        """Another player has offered their phone, and this one may be who should answer."""
        offered = self.sharing is not None and self.sharing.guest is None
        return offered and not self.is_owner and bool(self.own.commands)

    @property
    def is_owner(self) -> bool:
        return self.sharing is not None and self.sharing.owner == self.user

    @property
    def requests(self) -> list[tuple[Waiting, str]]:
        """On a shared phone: each, in words that both may read, and the side that must answer."""
        waiting = waiting_on(self.battle, Standing(Role.SPECTATOR))
        return [(each, side) for each in waiting for side in self.players if side != each.side]

    @cached_property
    def cursor(self) -> str:
        sides = list(self.battle.side_names)
        places = [str(sides.index(side)) for side in (*self.players, self.pass_to) if side]
        return "-".join((super().cursor, *places))

    def sender(self, side: str) -> User:
        return self.players.get(side, self.user)


def phone_of(battle: Battle, own: Standing, user: User, session: SessionBase) -> Phone:
    sharing = shared_phone(battle) if own.commands and battle.is_live else None
    players = dict.fromkeys(sorted(own.commands), user)
    if sharing and sharing.owner == user and sharing.guest:
        lent = access.standing_of(sharing.guest, battle).commands
        players = dict.fromkeys(sorted(lent), sharing.guest) | players
    phone = Phone(battle, own, user, own=own, sharing=sharing, players=players)
    if phone.is_shared:
        holder, due = session.get(_key(battle)), [s for s in battle.awaited if s in players]
        if holder in players and (holder in due or not due):
            phone.standing = Standing(Role.PLAYER, frozenset({holder}), frozenset({holder}))
        else:
            # Forgotten, so that the last holder's secrets cannot come back in the other's hand.
            session.pop(_key(battle), None)
            phone.standing, phone.pass_to = Standing(Role.SPECTATOR), next(iter(due), "")
    return phone


def take_in_hand(phone: Phone, side: str, session: SessionBase) -> None:
    """Only the side whose go it is can take the phone."""
    if side and side == phone.pass_to:
        session[_key(phone.battle)] = side


def _key(battle: Battle) -> str:
    return f"phone:{battle.uuid}"
