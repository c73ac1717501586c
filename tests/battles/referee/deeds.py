from accounts import access
from battles.account import account_after, cursor_of
from battles.log import position_of
from battles.models import Proposal
from battles.referee import proposals, undo
from tests.battles.playing import reloaded

BLUE, RED, NOBODY = frozenset({"blue"}), frozenset({"red"}), frozenset()


def told(battle, viewer):
    return [line.text for line in account_after(reloaded(battle), viewer, 0).lines]


def cursor(battle, viewer):
    return cursor_of(reloaded(battle), viewer)


def digest(battle):
    return position_of(reloaded(battle)).game.digest()


def token(battle, user, back=0):
    return undo.own_moves(reloaded(battle), access.standing_of(user, battle))[back].token


def take_back(battle, user):
    undo.move_take_back(reloaded(battle), token(battle, user), user=user)


def ask_undo(battle, user, reason="Wrong target", back=0):
    kind, move = Proposal.Kind.UNDO, token(battle, user, back)
    return proposals.proposal_make(reloaded(battle), kind, user=user, reason=reason, move=move)


def propose(battle, kind, user):
    return proposals.proposal_make(reloaded(battle), Proposal.Kind(kind), user=user)


def answer(proposal, user, *, agree=True):
    proposals.proposal_answer(reloaded(proposal.battle), proposal.uuid, agree=agree, user=user)


def overrule(battle, umpire, reason="Misread"):
    battle = reloaded(battle)
    last = undo.moves_known(battle, access.standing_of(umpire, battle))[0]
    undo.move_overrule(battle, last.token, user=umpire, reason=reason)
