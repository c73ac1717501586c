"""Inserting many rows, in a fraction of the time that `bulk_create` takes to build its SQL."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

BATCH = 500


def keys_reserve(model: type[Model], count: int) -> list[int]:
    """Primary keys, in rising order, for rows that this transaction is about to insert."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":  # the transaction holds the only write lock
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
            first = (cursor.fetchone()[0] or 0) + 1
            return list(range(first, first + count))
        query = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
        cursor.execute(query, [table, count])
        return sorted(key for (key,) in cursor.fetchall())


def rows_insert(model: type[Model], rows: Iterable[Mapping[str, Any]]) -> None:
    """Each has its `id`, and a key for each link. No time is stamped on it."""
    database, waiting = connections[DEFAULT_DB_ALIAS], iter(rows)
    columns, quote = model._meta.concrete_fields, database.ops.quote_name
    names = ", ".join(quote(str(column.column)) for column in columns)
    marks = ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks})"  # noqa: S608

    def stored(row: Mapping[str, Any]) -> list[Any]:
        return [
            each.get_db_prep_save(
                row[each.name] if each.name in row else each.get_default(), database
            )
            for each in columns
        ]

    with database.cursor() as cursor:
        while batch := [stored(row) for row in islice(waiting, BATCH)]:
            cursor.executemany(statement, batch)
