"""Sending a spreadsheet in the format that its address names."""

from django.http import Http404, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter

from core.pages import attachment
from rules.sheets.writer import Format

# For the OpenAPI schema.
EXTENSION = OpenApiParameter("extension", str, "path", enum=[form.value for form in Format])
SPREADSHEET = {(200, form.content_type): OpenApiTypes.BINARY for form in Format}


def format_named(extension: str) -> Format:
    try:
        return Format(extension)
    except ValueError as error:
        raise Http404 from error


def download(content: bytes, name: str, form: Format) -> HttpResponse:
    return attachment(content, f"{name}.{form}", form.content_type)
