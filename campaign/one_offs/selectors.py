"""Who takes part in a one-off battle, and the battles that someone may see."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Case, Q, QuerySet, When
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from accounts.access import STRANGER, Role, Standing
from accounts.errands import Errand, errands_of
from accounts.invitations import invitations_open
from accounts.models import Invitation, User
from battles.hooks import Crumb, Panel, Surroundings
from battles.models import LIVE, Battle
from battles.selectors import battles_seen_by
from campaign.one_offs.models import WATCHING, Guest, OneOff
from campaign.scenarios.selectors import ONE_OFF

PURPOSE = "one-off battle"


@dataclass(frozen=True)
class Place:
    """A side, or the gallery, as one member of the company sees it."""

    key: str
    name: str
    people: list[User]
    is_computer: bool
    is_awaited: bool
    may_invite: bool
    link: Invitation | None


class Company:
    """Everyone at a one-off battle, as `user` may know them."""

    def __init__(self, one_off: OneOff, user: User) -> None:
        self.one_off, self.user = one_off, user
        self.is_umpire = one_off.umpire_id == user.pk

    @cached_property
    def _guests(self) -> list[tuple[str, User]]:
        return [(each.side, each.user) for each in self.one_off.guests.select_related("user")]

    @cached_property
    def _seats(self) -> list[tuple[str, User | None]]:
        if battle := self.one_off.battle:
            seats = battle.seats.select_related("user").order_by("pk")
            return [(seat.side, seat.user) for seat in seats]
        return [*self._guests, *((side, None) for side in self.one_off.computer)]

    @cached_property
    def players(self) -> dict[str, list[User]]:
        return {
            key: [user for side, user in self._seats if side == key and user]
            for key in self.one_off.side_names
        }

    @property
    def mine(self) -> list[str]:
        return [side for side, users in self.players.items() if self.user in users]

    @property
    def is_over(self) -> bool:
        return self.one_off.battle is not None and not self.one_off.battle.is_live

    @cached_property
    def links(self) -> dict[str, Invitation]:
        links = invitations_open(PURPOSE, str(self.one_off.uuid))
        return {link.details["side"]: link for link in links}

    def is_computers(self, side: str) -> bool:
        return (side, None) in self._seats

    def may_invite(self, side: str) -> bool:
        """An umpire who plays cannot put a friend among the enemy, once it has a commander."""
        if side == WATCHING:
            return self.is_umpire or bool(self.mine)
        if self.is_over or side not in self.players or self.is_computers(side):
            return False
        return side in self.mine or (self.is_umpire and not (self.mine and self.players[side]))

    @cached_property
    def places(self) -> list[Place]:
        playing = {user for _, user in self._seats}
        gallery = list(dict.fromkeys(user for _, user in self._guests if user not in playing))
        people = {**self.players, WATCHING: gallery}
        return [
            Place(
                key,
                name,
                people[key],
                is_computer=self.is_computers(key),
                is_awaited=key in self.one_off.awaited,
                may_invite=self.may_invite(key),
                link=self.links.get(key) if self.may_invite(key) else None,
            )
            for key, name in {**self.one_off.side_names, WATCHING: "Spectators"}.items()
        ]


def one_off_standing(user: User, one_off: OneOff) -> Standing:
    """Nobody is shown a force here, so it grants no side's secrets."""
    if one_off.umpire_id == user.pk:
        return Standing(Role.UMPIRE)
    battle = one_off.battle
    has_come = one_off.guests.filter(user=user).exists()
    has_come = has_come or (battle is not None and battle.seats.filter(user=user).exists())
    return Standing(Role.SPECTATOR) if has_come else STRANGER


def guest_standing(user: User, battle: Battle) -> Standing:
    if not battle.scope.startswith(ONE_OFF) or battle.umpire_id == user.pk:
        return STRANGER
    is_guest = Guest.objects.filter(one_off__battle=battle, user=user).exists()
    return Standing(Role.SPECTATOR) if is_guest else STRANGER


def battles_visited(user: User) -> Q:
    return Q(pk__in=Guest.objects.filter(user=user).values("one_off__battle"))


def one_offs_of(user: User) -> QuerySet[OneOff]:
    visited = Guest.objects.filter(user=user).values("one_off")
    return OneOff.objects.filter(Q(umpire=user) | Q(pk__in=visited)).order_by("-pk")


def forces_to_bring(user: User) -> list[Errand]:
    guests = Guest.objects.filter(user=user, one_off__battle=None).select_related("one_off")
    text = "The battle is waiting for your force."
    return [
        Errand(each.one_off, "signal", text, "Choose a force", each.one_off.get_absolute_url())
        for each in guests.defer("one_off__setup_json")
        if each.side in each.one_off.awaited
    ]


def errands_by_subject(user: User) -> dict[Battle | OneOff, Errand]:
    errands = reversed(errands_of(user))
    return {each.about: each for each in errands if isinstance(each.about, Battle | OneOff)}


def battles_in_order(user: User, waiting: Collection[Battle | OneOff]) -> QuerySet[Battle]:
    """Those that wait for the user, then the others that are live, then the rest."""
    first = [each.pk for each in waiting if isinstance(each, Battle)]
    rank = Case(When(pk__in=first, then=0), When(status__in=LIVE, then=1), default=2)
    return battles_seen_by(user).order_by(rank, "-pk")


def surroundings(battle: Battle, _standing: Standing) -> Surroundings | None:
    if not battle.scope.startswith(ONE_OFF):
        return None
    # Only the battle's own page shows the company, so the others make no query for it.
    context = {"one_off": SimpleLazyObject(lambda: _one_off_of(battle))}
    return Surroundings(
        crumbs=[Crumb("Battles", reverse("one_offs:list"))],
        asides=[Panel("one_offs/aside.html", context)],
    )


def _one_off_of(battle: Battle) -> OneOff | None:
    one_off = OneOff.objects.filter(battle=battle).defer("setup_json").first()
    if one_off:
        one_off.battle, one_off.setup = battle, battle.setup
    return one_off
