"""Units, their elements and their stories."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django_filters.rest_framework import FilterSet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import access
from accounts.access import Role, signed_in
from campaign.designs.selectors import designs_visible
from campaign.forces import building, chronicle, elements, photos
from campaign.forces.access import find_element, find_group, find_unit, find_unit_to_read
from campaign.forces.api import inputs, outputs
from campaign.forces.locks import unit_afresh
from campaign.forces.models import Unit
from campaign.forces.selectors import units_at_war
from campaign.forces.story import story_of
from campaign.forces.views.units import photo_response
from campaign.war.access import find_faction_to_read
from core.endpoints import FileEndpoint, validated
from core.errors import RefusedError
from core.filters import containing
from rules.forces.cells import one_line
from rules.forces.roster import Deed, PastLine, Remaining

CREATED = {201: outputs.UnitSerializer}
_THE_PLAYERS_OWN = {"name", "leader", "notes"}


def _shown(unit: Unit, code: int = status.HTTP_200_OK) -> Response:
    return Response(outputs.UnitSerializer(unit_afresh(unit)).data, code)


def _resolve(wanted: dict[str, Any], field: str, rows: QuerySet[Any]) -> None:
    """Put the row in the place of its UUID."""
    if wanted.get(field):
        wanted[field] = rows.filter(uuid=wanted[field]).first()
        if wanted[field] is None:
            raise RefusedError("no_such_row", f"There is no such {field} to choose here.", field)


class UnitFilter(FilterSet):
    q = containing("name")

    class Meta:
        model = Unit
        fields = ["status", "quality", "confidence"]


class RosterView(generics.ListAPIView[Unit]):
    """A faction's units, as they now stand."""

    serializer_class = outputs.UnitSerializer
    queryset = Unit.objects.none()
    filterset_class = UnitFilter

    def get_queryset(self) -> QuerySet[Unit]:
        return units_at_war(find_faction_to_read(self.request, **self.kwargs)[0])


class UnitsView(APIView):
    @extend_schema(request=inputs.NewUnitSerializer, responses=CREATED)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Add a unit of like elements to a combat group."""
        group, wanted = find_group(request, uuid), validated(inputs.NewUnitSerializer, request)
        _resolve(wanted, "design", designs_visible(signed_in(request)))
        return _shown(building.unit_create(group, **wanted), status.HTTP_201_CREATED)


class UnitView(APIView):
    serializer_class = outputs.UnitSerializer

    def get(self, request: Request, uuid: UUID) -> Response:
        """One unit, as it now stands."""
        return Response(outputs.UnitSerializer(find_unit_to_read(request, uuid)[0]).data)

    @extend_schema(request=inputs.UnitChangeSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        """Change a unit."""
        unit, _ = find_unit(request, uuid)
        wanted = validated(inputs.UnitChangeSerializer, request)
        own = {name: wanted.pop(name) for name in _THE_PLAYERS_OWN & wanted.keys()}
        _resolve(wanted, "group", unit.force.groups.all())
        if "remaining" in wanted:
            wanted["remaining"] = Remaining(**wanted["remaining"])
        if "past" in wanted:
            lines = wanted["past"]
            wanted["past"] = [
                PastLine(Deed(n["kind"]), one_line(n["text"]), n["count"]) for n in lines
            ]
        with transaction.atomic():
            chronicle.unit_describe(unit, **own)
            if wanted:
                building.unit_update(unit, **wanted)
        return _shown(unit)

    def delete(self, request: Request, uuid: UUID) -> Response:
        """Delete a unit of a draft."""
        building.unit_delete(find_unit(request, uuid)[0])
        return Response(status=status.HTTP_204_NO_CONTENT)


class DuplicateView(APIView):
    @extend_schema(request=inputs.OnceSerializer, responses=CREATED)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Add a fresh unit that is organised like this one."""
        unit, _ = find_unit(request, uuid)
        made = building.unit_duplicate(unit, **validated(inputs.OnceSerializer, request))
        return _shown(made, status.HTTP_201_CREATED)


class ElementsView(APIView):
    @extend_schema(request=inputs.NewElementsSerializer, responses=CREATED)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Add elements to a unit of a draft. Teams board any carrier that has room."""
        unit, _ = find_unit(request, uuid)
        wanted = validated(inputs.NewElementsSerializer, request)
        _resolve(wanted, "design", designs_visible(signed_in(request)))
        elements.elements_add(unit, **wanted)
        return _shown(unit, status.HTTP_201_CREATED)


class ElementView(APIView):
    serializer_class = outputs.UnitSerializer

    @extend_schema(request=inputs.ElementChangeSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        """Change an element of a draft, and see the unit that it is now in."""
        element = find_element(request, uuid)
        wanted = validated(inputs.ElementChangeSerializer, request)
        _resolve(wanted, "unit", element.unit.force.units.all())
        unit = wanted.pop("unit", element.unit)
        _resolve(wanted, "carrier", unit.elements.all())
        with transaction.atomic():
            elements.element_attach(element, unit)
            element.unit = unit
            elements.element_update(element, **wanted)
        return _shown(unit)

    def delete(self, request: Request, uuid: UUID) -> Response:
        """Remove an element from a draft."""
        elements.element_delete(find_element(request, uuid))
        return Response(status=status.HTTP_204_NO_CONTENT)


class StoryView(APIView):
    @extend_schema(responses=outputs.StorySerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """A unit's kills, losses, leaders and honours, and its strength battle by battle."""
        return Response(outputs.StorySerializer(story_of(find_unit_to_read(request, uuid)[0])).data)


class NotesView(APIView):
    @extend_schema(request=inputs.StoryLineSerializer, responses={204: None})
    def post(self, request: Request, uuid: UUID) -> Response:
        """Add a line of your own to a unit's story."""
        unit, _ = find_unit(request, uuid)
        chronicle.unit_add_note(unit, **validated(inputs.StoryLineSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class HonoursView(APIView):
    @extend_schema(request=inputs.StoryLineSerializer, responses={204: None})
    def post(self, request: Request, uuid: UUID) -> Response:
        """For the umpire: grant an honour."""
        unit, _ = find_unit(request, uuid)
        access.require(request.user, unit.force, Role.UMPIRE)
        chronicle.unit_honour(unit, **validated(inputs.StoryLineSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class PhotoView(FileEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, uuid: UUID) -> HttpResponse:
        """The photo of a unit's models."""
        return photo_response(find_unit_to_read(request, uuid)[0])

    @extend_schema(request=inputs.PhotoUploadSerializer, responses={204: None})
    def put(self, request: Request, uuid: UUID) -> Response:
        """Set the photo. It is turned upright, scaled down and stripped of its metadata."""
        unit, _ = find_unit(request, uuid)
        photos.photo_set(unit, **validated(inputs.PhotoUploadSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Remove the photo."""
        photos.photo_delete(find_unit(request, uuid)[0])
        return Response(status=status.HTTP_204_NO_CONTENT)
