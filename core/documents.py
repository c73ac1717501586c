"""Endpoints that take and give msgspec documents, which are so described only once."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from drf_spectacular.utils import extend_schema
from msgspec import inspect
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import RefusedError

D = TypeVar("D")
F = TypeVar("F", bound=Callable[..., Any])
Schema = dict[str, Any]

_SCALARS = {
    inspect.StrType: "string",
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.BoolType: "boolean",
    inspect.DictType: "object",
}


def decoded(shape: type[D], request: Request) -> D:
    """The request's body, or a refusal that names the place at fault."""
    try:
        return msgspec.json.decode(msgspec.json.encode(request.data), type=shape)
    except (msgspec.MsgspecError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise RefusedError("invalid", f"{error}.") from None


def document_response(document: object, status: int = 200) -> Response:
    return Response(msgspec.to_builtins(document), status)


def shaped_response(value: object, shape: Any) -> Response:
    """Only those attributes of `value` that `shape` names."""
    return document_response(msgspec.convert(value, shape, from_attributes=True))


def no_content() -> Response:
    return Response(status=204)


def takes(shape: type | None, gives: Any = None) -> Callable[[F], F]:
    """Describe an endpoint's body and its answer. With no answer, it gives a 204."""
    body = {"application/json": schema_of(shape)} if shape else None
    return extend_schema(request=body, responses={200: schema_of(gives)} if gives else {204: None})


def schema_of(document: type) -> Schema:
    return _schema(inspect.type_info(document))


def _schema(kind: inspect.Type) -> Schema:
    match kind:
        case inspect.StructType(array_like=True):
            names = ", ".join(field.name for field in kind.fields)
            return {"type": "array", "items": {}, "description": f"[{names}]"}
        case inspect.StructType():
            return _object(kind)
        case inspect.UnionType():
            others = [_schema(t) for t in kind.types if not isinstance(t, inspect.NoneType)]
            either = others[0] if len(others) == 1 else {"oneOf": others}
            return {**either, "nullable": True} if kind.includes_none else either
        case inspect.ListType() | inspect.VarTupleType():
            return {"type": "array", "items": _schema(kind.item_type)}
        case inspect.TupleType():
            size, (first, *rest) = len(kind.item_types), map(_schema, kind.item_types)
            others = [each for each in rest if each != first]
            items = {"anyOf": [first, *others]} if others else first
            return {"type": "array", "items": items, "minItems": size, "maxItems": size}
        case inspect.EnumType():
            values = [member.value for member in kind.cls]
            return {"type": "string" if isinstance(values[0], str) else "integer", "enum": values}
        case inspect.UUIDType():
            return {"type": "string", "format": "uuid"}
        case inspect.DateTimeType():
            return {"type": "string", "format": "date-time"}
        case inspect.AnyType():
            return {"nullable": True}
    return {"type": _SCALARS[type(kind)]}


def _object(kind: inspect.StructType) -> Schema:
    properties = {field.name: _schema(field.type) for field in kind.fields}
    omits_defaults = kind.cls.__struct_config__.omit_defaults
    required = [field.name for field in kind.fields if field.required or not omits_defaults]
    # OpenAPI does not allow an empty list of required properties.
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )
