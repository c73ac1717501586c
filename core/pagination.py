from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from rest_framework.pagination import PageNumberPagination


class Pagination(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500


class KeysFirst(Paginator[Any]):
    """For a long list with many joins: it picks the page's keys, and joins only those rows."""

    def page(self, number: int | str) -> Page[Any]:
        page, rows = super().page(number), self.object_list
        if isinstance(rows, QuerySet) and isinstance(page.object_list, QuerySet):
            page.object_list = rows.filter(pk__in=page.object_list.values("pk"))
        return page


class KeysFirstPagination(Pagination):
    django_paginator_class = KeysFirst
