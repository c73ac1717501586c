"""Rows between a database and plain values, the same for SQLite and PostgreSQL."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.backends.base.operations import BaseDatabaseOperations
from django.db.models import Field, Model, QuerySet

from archives.package import Package
from archives.upgrades import Row
from core.bulk import BATCH

_TYPES: dict[type, Any] = {
    models.CharField: str,
    models.TextField: str,
    models.GenericIPAddressField: str,
    models.BooleanField: bool,
    models.IntegerField: int,
    models.FloatField: float,
    models.DecimalField: Decimal,
    models.UUIDField: UUID,
    models.DateTimeField: Annotated[dt.datetime, msgspec.Meta(tz=True)],
    models.DateField: dt.date,
    models.TimeField: dt.time,
    models.DurationField: dt.timedelta,
    models.BinaryField: bytes,
    models.JSONField: Any,
}


def label_of(model: type[Model]) -> str:
    return model._meta.label_lower


def columns_of(model: type[Model], omit: Collection[str] = ()) -> "list[Field[Any, Any]]":
    return [column for column in model._meta.concrete_fields if column.name not in omit]


def links_of(model: type[Model], omit: Collection[str] = ()) -> dict[str, str]:
    """By column, the table that it points into."""
    targets = ((column.name, column.related_model) for column in columns_of(model, omit))
    return {name: label_of(target) for name, target in targets if isinstance(target, type)}


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it stands at one moment, and hold up no writer meanwhile."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    with ExitStack() as stack:
        if database.in_atomic_block:
            pass
        elif database.vendor == "sqlite":
            database.ensure_connection()
            usual, database.transaction_mode = database.transaction_mode, "DEFERRED"
            stack.callback(setattr, database, "transaction_mode", usual)
            stack.enter_context(transaction.atomic())
        else:
            stack.enter_context(transaction.atomic())
            with database.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def rows_read(rows: QuerySet[Any], omit: Collection[str] = ()) -> Iterator[Row]:
    """In the order in which they were made, which many lists and some dice depend on."""
    names = [column.name for column in columns_of(rows.model, omit)]
    for values in rows.order_by("pk").values_list(*names).iterator(BATCH):
        yield dict(zip(names, values, strict=True))


def rows_checked(
    package: Package,
    model: type[Model],
    rows: Iterable[Row],
    omit: Collection[str] = (),
    *,
    strictly: bool,
) -> Iterator[Row]:
    """Each value as its column's type. `strictly` adds its length, its range and its choices."""
    fields = [_field(column, strictly) for column in columns_of(model, omit)]
    shape = msgspec.defstruct("Shape", fields, kw_only=True, forbid_unknown_fields=True)
    for number, row in enumerate(rows, 1):
        try:
            yield msgspec.structs.asdict(msgspec.convert(row, shape))
        except msgspec.ValidationError as error:
            raise package.unknown(f"row {number} of {label_of(model)}: {error}") from None


def _field(column: "Field[Any, Any]", strictly: bool) -> Any:
    stored = column.target_field if isinstance(column, models.ForeignKey) else column
    kind = next(_TYPES[each] for each in type(stored).__mro__ if each in _TYPES)
    if strictly and not column.is_relation:
        kind = _narrowed(kind, column)
    if column.null and kind is not Any:
        kind = kind | None
    may_be_blank = column.blank and column.empty_strings_allowed
    if (column.has_default() or column.null or may_be_blank) and column.name != "uuid":
        return column.name, kind, msgspec.field(default_factory=column.get_default)
    return column.name, kind


def _narrowed(kind: Any, column: "Field[Any, Any]") -> Any:
    if column.choices and kind in (str, int):
        values = [kind(value) for value, _ in column.flatchoices]
        return Literal[(*values, *[""] * (column.blank and kind is str))]
    if kind is int:
        least, most = BaseDatabaseOperations.integer_field_ranges[column.get_internal_type()]
        return Annotated[int, msgspec.Meta(ge=least, le=most)]
    if isinstance(column, models.CharField):
        pattern = r"\A[-\w]*\Z" if isinstance(column, models.SlugField) else None
        return Annotated[str, msgspec.Meta(max_length=column.max_length, pattern=pattern)]
    return kind
