"""The designs that a request names."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from accounts import access
from accounts.access import signed_in
from campaign.designs.forms import SearchForm
from campaign.designs.models import Design
from campaign.designs.selectors import designs_found, designs_visible, targets_for

MOST_NAMED = 200


def seen(request: HttpRequest, uuid: UUID | str) -> Design:
    designs = Design.objects.select_related("owner")
    return access.find(request.user, designs, uuid=_uuid(uuid))[0]


def owned(request: HttpRequest, uuid: UUID) -> Design:
    design = seen(request, uuid)
    if design.owner_id != request.user.pk:
        raise PermissionDenied("Only its owner can change a design. You can copy it instead.")
    return design


def ticked(request: HttpRequest) -> list[Design]:
    """Those named by `design` in the query, in that order."""
    uuids = list(dict.fromkeys(map(_uuid, request.GET.getlist("design")[:MOST_NAMED])))
    found = designs_visible(signed_in(request)).in_bulk(uuids, field_name="uuid")
    if len(found) < len(uuids):
        raise Http404
    return [found[uuid] for uuid in uuids]


def listed(request: HttpRequest) -> QuerySet[Design]:
    return designs_found(signed_in(request), **SearchForm(request.GET).wanted)


def targeting(request: HttpRequest, ruleset: str) -> tuple[list[Design], Design | None]:
    """The targets on offer for a kill chart, and the one chosen."""
    targets = targets_for(signed_in(request), ruleset)
    wanted = request.POST.get("target") or request.GET.get("target")
    chosen = next((each for each in targets if str(each.uuid) == wanted), next(iter(targets), None))
    return sorted(targets, key=lambda each: each.name.casefold()), chosen


def _uuid(text: UUID | str) -> UUID:
    try:
        return UUID(str(text))
    except ValueError as error:
        raise Http404 from error
