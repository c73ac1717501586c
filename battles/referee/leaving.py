"""What leaving the site does to someone's battles outside any campaign."""

from contextlib import suppress

from accounts.models import User
from battles.models import LIVE, Seat
from battles.referee.hands import battle_concede
from core.errors import RefusedError


def battles_concede(user: User) -> None:
    """The seats stay, as history. A side that is shared fights on."""
    seats = Seat.objects.filter(user=user, battle__status__in=LIVE)
    for seat in seats.exclude(battle__scope__startswith="campaign:").select_related("battle"):
        comrades = seat.battle.seats.filter(side=seat.side).exclude(user=user)
        if not comrades.exclude(user__is_active=False).exists():
            # One that cannot be conceded, such as a three-sided one, waits for its umpire.
            with suppress(RefusedError):
                battle_concede(seat.battle, seat.side, user=user, reason="Has left the site.")
