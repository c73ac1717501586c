"""What pages and the API both look up. What may not be seen is a 404."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest

from accounts import access
from accounts.access import Role, signed_in
from leagues.access import Visit, find_entry, one, visit_of
from leagues.games.models import Pact
from leagues.games.muster import keeps
from leagues.games.pacts import pacts_in_full
from leagues.models import Entry


def find_escalating(request: HttpRequest, uuid: UUID, *, to_change: bool) -> tuple[Entry, Visit]:
    entry, visit = find_entry(request, uuid)
    if not (entry.division.escalates and visit.is_member):
        raise Http404
    if to_change and not keeps(visit, entry):
        raise PermissionDenied("Only its own player may change this force.")
    return entry, visit


def find_pact(request: HttpRequest, uuid: UUID) -> Pact:
    """For the campaign's members and the league's."""
    user, pact = signed_in(request), one(pacts_in_full(), uuid=uuid)
    at_war = access.standing_of(user, pact.campaign).role is not Role.STRANGER
    visit = visit_of(user, pact.division.season.league)
    if not (at_war or visit.is_secretary or (visit.is_member and pact.is_agreed)):
        raise Http404
    return pact
