"""What the API's endpoints share: reading a request through a serializer, and sending a file."""

from typing import Any

from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView


def validated(
    shape: type[BaseSerializer[Any]], request: Request, *, partial: bool = False
) -> dict[str, Any]:
    """The request's body, or a 400 that names every field at fault."""
    return _checked(shape(data=request.data, partial=partial))


def validated_query(shape: type[BaseSerializer[Any]], request: Request) -> dict[str, Any]:
    return _checked(shape(data=request.query_params))


class FileEndpoint(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The address names the format, whatever the client says it accepts."""
        return super().perform_content_negotiation(request, force=True)


def _checked(serializer: BaseSerializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
