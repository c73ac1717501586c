"""Who someone is to a fixture's battle. A secretary umpires every game but their own."""

from django.db.models import Exists, OuterRef, Q

from accounts.access import STRANGER, Role, Standing
from accounts.models import User
from battles.models import Battle
from leagues.games.models import SCOPE, Bout
from leagues.models import Entry, Player, Seat, Secretary


def bout_standing(user: User, battle: Battle) -> Standing:
    """The league's members may watch. A secretary who plays that season sees no side's secrets."""
    if not battle.scope.startswith(SCOPE):
        return STRANGER
    own = {"league": OuterRef("fixture__division__season__league"), "user": user}
    entered = Entry.objects.filter(
        division__season=OuterRef("fixture__division__season"), player__user=user
    )
    seat = Seat.objects.filter(fixture=OuterRef("fixture"), entry__player__user=user)
    found = (
        Bout.objects.filter(battle=battle)
        .annotate(
            runs=Exists(Secretary.objects.filter(**own)),
            belongs=Exists(Player.objects.filter(**own)),
            competes=Exists(entered),
            position=seat.values("position")[:1],
        )
        .values_list("runs", "belongs", "competes", "position")
        .first()
    )
    runs, belongs, competes, position = found or (False, False, False, None)
    if position is not None:
        # Someone who has made an account since the battle opened finds their side waiting.
        side = list(battle.side_names)[position]
        is_vacant = not battle.seats.filter(side=side, user__isnull=False).exists()
        sides = frozenset({side} if is_vacant else ())
        return Standing(Role.PLAYER, sides, sides)
    if runs and not battle.seats.filter(user=user).exists():
        return Standing(Role.UMPIRE, frozenset(() if competes else battle.side_names))
    return Standing(Role.SPECTATOR) if belongs or runs else STRANGER


def bouts_umpired_by(user: User) -> Q:
    bouts = Bout.objects.filter(fixture__division__season__league__secretaries__user=user)
    return Q(pk__in=bouts.exclude(fixture__seats__entry__player__user=user).values("battle"))
