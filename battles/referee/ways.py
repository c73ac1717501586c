"""The ways in which a battle can be fought, as its page offers them."""

from dataclasses import dataclass

from django.urls import NoReverseMatch, reverse

from accounts import access
from accounts.models import User
from battles.access import may_fight, require_part
from battles.models import Battle, Mode, Proposal
from battles.referee.proposals import proposal_make
from battles.services import battle_choose_way


@dataclass(frozen=True)
class Way:
    key: str
    mode: Mode
    title: str
    help: str
    typed_dice: bool = False
    warning: str = ""  # for a choice that cannot be changed

    def is_way_of(self, battle: Battle) -> bool:
        chosen = (battle.mode, battle.typed_dice and battle.mode == Mode.TABLE_SIDE)
        return not battle.awaits_way and chosen == (self.mode, self.typed_dice)


WAYS = {
    way.key: way
    for way in (
        Way("online", Mode.ONLINE, "Online", "On a map in the browser, live or over days."),
        Way(
            "table-side",
            Mode.TABLE_SIDE,
            "At the table",
            "You move real models. A phone does the rules and rolls the dice.",
        ),
        Way(
            "table-side-own-dice",
            Mode.TABLE_SIDE,
            "At the table, own dice",
            "The same, but you roll real dice and type them in.",
            typed_dice=True,
        ),
        Way(
            "report-only",
            Mode.REPORT_ONLY,
            "On paper",
            "Print the pack, play by the book, and report the result.",
        ),
        Way(
            "computer",
            Mode.AUTOMATIC,
            "The computer",
            "It fights for every side, at once.",
            warning="The computer will fight the whole battle for every side. Nobody will play it.",
        ),
    )
}

_PAGES = {
    Mode.ONLINE: "online:play",
    Mode.TABLE_SIDE: "tableside:play",
    Mode.REPORT_ONLY: "paper:report",
}


def way_choose(battle: Battle, way: Way, *, user: User) -> Proposal | None:
    """Nobody but the umpire hands another's troops to the computer: a player proposes it."""
    standing = access.standing_of(user, battle)
    require_part(standing)
    if way.mode == Mode.AUTOMATIC and not may_fight(battle, standing):
        return proposal_make(battle, Proposal.Kind.COMPUTER, user=user)
    battle_choose_way(battle, way.mode, typed_dice=way.typed_dice)
    return None


def page_of(battle: Battle) -> str:
    """Where the battle is played."""
    try:
        return reverse(_PAGES[Mode(battle.mode)], args=[battle.uuid])
    except (KeyError, NoReverseMatch):
        return battle.get_absolute_url()
