"""What the OpenAPI schema says of every endpoint."""

from typing import Any

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS

from core.api import IDEMPOTENCY_KEY, IDEMPOTENCY_KEY_PATTERN

_KEY = {
    "in": "header",
    "name": IDEMPOTENCY_KEY,
    "schema": {"type": "string", "pattern": f"^{IDEMPOTENCY_KEY_PATTERN}$"},
    "description": "Your own name for this request. Sent again, it gets the first answer.",
}


class ClockTime(OpenApiSerializerFieldExtension):
    """OpenAPI's own `time` needs an offset, and a weekly deadline has a time zone instead."""

    target_class = serializers.TimeField

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        return {"type": "string", "pattern": r"^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?$"}


class ProblemSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="Stable, for programs.")
    message = serializers.CharField(help_text="A sentence for a person.")
    field = serializers.CharField(allow_null=True, help_text="The input at fault, if one is.")


class ErrorSerializer(ProblemSerializer):
    """The first thing wrong with a request, and under `problems` all of them."""

    problems = ProblemSerializer(many=True)


class Schema(AutoSchema):
    """Documents the error shape on each operation, and the idempotency key on each write."""

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation is not None:
            error = self.resolve_serializer(ErrorSerializer(), "response")
            operation["responses"]["4XX"] = {
                "description": "The request was refused, and nothing changed.",
                "content": {"application/json": {"schema": error.ref}},
            }
            if self.method not in SAFE_METHODS:
                operation.setdefault("parameters", []).append(_KEY)
        return operation
