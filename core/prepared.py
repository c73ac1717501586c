"""Queries that are turned into SQL once, for the few that nearly every request makes.

Building a query with subqueries takes Django several times as long as the database takes to run it.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from inspect import signature
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet

M = TypeVar("M", bound=Model)


class Parameter(Expression):
    """Stands in a filter for a value that is given later."""

    def __init__(self, name: str) -> None:
        super().__init__(Field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Prepared(Generic[M]):
    """Decorates a function that builds a queryset, and runs it with plain numbers or strings.

    The function is called once, with a `Parameter` for each argument. It may only pass them to
    filters, and must depend on nothing else that changes, such as the time.
    """

    def __init__(self, build: Callable[..., QuerySet[M]]) -> None:
        self._build = build

    def all(self, **values: int | str) -> list[M]:
        rows, compiled, sql, params = self._compiled
        filled = [values[each.name] if isinstance(each, Parameter) else each for each in params]
        rows, compiler = rows.all(), copy(compiled)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (sql, filled)
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    def first(self, **values: int | str) -> M | None:
        return next(iter(self.all(**values)), None)

    @cached_property
    def _compiled(self) -> tuple[Any, Any, str, Any]:
        rows = self._build(*map(Parameter, signature(self._build).parameters))
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        return rows, compiler, sql, params
