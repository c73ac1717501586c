"""Queries that are turned into SQL once, for the few that nearly every request makes.

Building a query with subqueries takes Django several times as long as the database takes to run it.
"""

from collections.abc import Callable
from copy import copy
from functools import lru_cache
from inspect import signature
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet

Row = TypeVar("Row")
LENGTHS_KEPT = 32


class Parameter(Expression):
    """Stands in a filter for a value that is given later, or for one place in a list."""

    def __init__(self, name: str, place: int | None = None) -> None:
        super().__init__(Field())
        self.name, self.place = name, place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]

    def taken_from(self, values: dict[str, Any]) -> Any:
        return values[self.name] if self.place is None else values[self.name][self.place]


class Prepared(Generic[Row]):
    """Decorates a function that builds a queryset, and runs it with plain numbers or strings.

    The function is called once, with a `Parameter` for each argument. It may only pass them to
    filters, and must depend on nothing else that changes, such as the time. A short list may be
    given for a `pk__in`. Each length is built once, and an empty list finds nothing.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._compiled = lru_cache(maxsize=LENGTHS_KEPT)(self._compile)

    def all(self, **values: int | str | list[int]) -> list[Row]:
        lengths = {name: len(each) for name, each in values.items() if isinstance(each, list)}
        if not all(lengths.values()):
            return []
        rows, compiled, sql, params = self._compiled(**lengths)
        filled = [p.taken_from(values) if isinstance(p, Parameter) else p for p in params]
        rows, compiler = rows.all(), copy(compiled)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (sql, filled)
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    def first(self, **values: int | str | list[int]) -> Row | None:
        return next(iter(self.all(**values)), None)

    def _compile(self, **lengths: int) -> tuple[Any, Any, str, Any]:
        lists = {name: [Parameter(name, n) for n in range(size)] for name, size in lengths.items()}
        names = signature(self._build).parameters
        rows = self._build(*(lists.get(name) or Parameter(name) for name in names))
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        return rows, compiler, sql, params
