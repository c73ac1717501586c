"""Joining by link, claiming a place, and a pasted list of players."""

import re
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction

from accounts.invitations import invitation_create, invitation_revoke, invitations_open
from accounts.models import Invitation, User
from core.errors import RefusedError
from leagues.entries import entry_add, player_claim
from leagues.limits import MOST_ENTRIES
from leagues.locks import division_locked, league_lock
from leagues.models import Division, Entry, Player
from leagues.seasons import user_named

SIGN_UP = "league sign-up"
CLAIM = "league claim"
LIFETIME = timedelta(days=90)
LONGEST_LIST = 50_000

_NUMBERING = re.compile(r"^(?:\d+[.):\t]|[-*•])\s*")
_USERNAME = re.compile(r"(?:^|[\s,;(])@([\w.@+-]+)\)?$")
_HEADINGS = {"name", "names", "player", "players"}


@dataclass(frozen=True)
class Listed:
    line: int
    name: str
    username: str = ""


@transaction.atomic
def signup_open(division: Division, *, by: User) -> Invitation:
    """The division's one link, which anyone who has it can use."""
    target = str(division_locked(division).uuid)
    return invitations_open(SIGN_UP, target).first() or invitation_create(
        purpose=SIGN_UP, target=target, created_by=by, single_use=False, lifetime=LIFETIME
    )


def signup_shut(division: Division) -> None:
    for invitation in invitations_open(SIGN_UP, str(division.uuid)):
        invitation_revoke(invitation)


@transaction.atomic
def claim_link(player: Player, *, by: User) -> Invitation:
    league_lock(player.league_id)
    player.refresh_from_db(fields=["user"])
    if player.user_id:
        raise RefusedError("claimed", f"{player} already has an account.", status=409)
    return invitations_open(CLAIM, player.key).first() or invitation_create(
        purpose=CLAIM, target=player.key, created_by=by, lifetime=LIFETIME
    )


def signup_describe(invitation: Invitation) -> str:
    if division := Division.objects.filter(uuid=invitation.target).first():
        return f"play in {division.season.league}: {division.season}, {division}"
    return "play in a division that has since been removed"


def signup_accept(invitation: Invitation, user: User) -> str:
    if (division := Division.objects.filter(uuid=invitation.target).first()) is None:
        raise RefusedError("gone", "That division has been removed.", status=410)
    entry_add(division, by=user, user=user)
    return division.get_absolute_url()


def claim_describe(invitation: Invitation) -> str:
    if player := Player.objects.filter(uuid=invitation.target).first():
        return f"claim the place of {player} in {player.league}"
    return "claim the place of a player who has since been removed"


def claim_accept(invitation: Invitation, user: User) -> str:
    if (player := Player.objects.filter(uuid=invitation.target).first()) is None:
        raise RefusedError("gone", "That player has been removed.", status=410)
    player_claim(player, user=user, by=user)
    return player.league.get_absolute_url()


@transaction.atomic
def entries_paste(division: Division, *, by: User, names: str) -> list[Entry]:
    """Enter them all or none. Those already in the division are left as they are."""
    entries: dict[Entry, int] = {}
    for listed in names_in(names):
        try:
            user = user_named(listed.username, "names") if listed.username else None
            entry = entry_add(division, by=by, name=listed.name, user=user)
            if entry in entries:
                raise RefusedError("listed_twice", f"{entry} is on line {entries[entry]} too.")
        except RefusedError as refusal:
            message = f"Line {listed.line}: {refusal.message}"
            raise RefusedError(refusal.code, message, "names", status=refusal.status) from None
        entries[entry] = listed.line
    return list(entries)


def names_in(text: str) -> list[Listed]:
    """One player a line, numbered or not, or all on one line between commas or semicolons."""
    lines = [
        (number, line.strip("\ufeff \t\xa0,;"))
        for number, line in enumerate(text[: LONGEST_LIST + 1].splitlines(), 1)
    ]
    lines = [(number, line) for number, line in lines if line]
    if len(lines) == 1:
        number, line = lines[0]
        parts = re.split(";" if ";" in line else r"[,\t](?!\s*@)", line)
        lines = [(number, part.strip()) for part in parts if part.strip()]
    elif lines and lines[0][1].casefold().rstrip(":") in _HEADINGS:
        lines = lines[1:]
    if not 0 < len(lines) <= MOST_ENTRIES or len(text) > LONGEST_LIST:
        raise RefusedError("bad_list", f"Give from 1 to {MOST_ENTRIES} names.", "names")
    return [_listed(number, _NUMBERING.sub("", line)) for number, line in lines]


def _listed(number: int, line: str) -> Listed:
    found = _USERNAME.search(line)
    name = line[: found.start()] if found else line
    return Listed(number, name.strip(' \t,;"'), found[1] if found else "")
