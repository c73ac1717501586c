"""Links that show a replay to people who have not signed in."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from accounts.access import STRANGER, Standing, standing_of
from accounts.models import User
from battles.access import takes_part, viewer_of
from battles.models import Battle
from battles.replay.models import ReplayLink
from battles.replay.selectors import Vantage, vantages
from core.errors import RefusedError


def replay_share(battle: Battle, *, by: User, standing: Standing) -> ReplayLink:
    """Each person has one link to a battle, so asking twice gives the same one."""
    if not takes_part(standing):
        raise PermissionDenied("Only the umpire or a player of this battle may share it.")
    if battle.is_live:
        raise RefusedError("not_over", "A battle can be shared once it is over.", status=409)
    return ReplayLink.objects.get_or_create(battle=battle, sharer=by)[0]


def replay_unshare(battle: Battle, link: UUID, *, by: User, standing: Standing) -> None:
    links_seen(battle, by, standing).filter(uuid=link).delete()


def links_seen(battle: Battle, user: User, standing: Standing) -> QuerySet[ReplayLink]:
    """A player's own. The umpire sees everyone's, and may withdraw any."""
    links = battle.replay_links.select_related("sharer")
    return links if standing.is_umpire else links.filter(sharer=user)


def shared_by(token: str) -> tuple[Battle, list[Vantage]]:
    """A link lends none of its sharer's secrets, and ends with their part in the battle."""
    link = ReplayLink.objects.select_related("battle", "sharer").filter(token=token).first()
    if link is None or not takes_part(standing_of(link.sharer, link.battle)):
        raise Http404
    return link.battle, vantages(link.battle, viewer_of(link.battle, STRANGER))
