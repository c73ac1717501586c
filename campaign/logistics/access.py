"""Whoever may know a faction's stores may move them, and the ledger says who did."""

from uuid import UUID

from django.http import Http404, HttpRequest

from accounts import access
from campaign.forces.models import Element


def find_element(request: HttpRequest, uuid: UUID) -> Element:
    elements = Element.objects.select_related("unit__force__faction__campaign")
    element = elements.filter(uuid=uuid).first()
    if element is None:
        raise Http404
    access.require(request.user, element.unit.force)
    return element
