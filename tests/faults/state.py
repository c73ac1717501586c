"""Everything that a site stores, in a form that does not depend on ids or on the time.

Every table and column counts unless it is named here, so a new one is compared by itself.
"""

import hashlib
import re

from django.apps import apps
from django.db import models

# How the work was carried, who was signed in, and caches.
APPS_LEFT_OUT = {"jobs", "gateway", "sessions", "auth", "contenttypes"}
TABLES_LEFT_OUT = {"accounts.ApiToken", "battles.Snapshot"}
COLUMNS_LEFT_OUT = {"id", "password"}
UUID = re.compile(r"\b[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b")
DEPTH = 4  # how many references are followed in telling one row from another


def state_of_site():
    """By table, each row as text. A reference stands as a digest of the row that it points to."""
    tables = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in APPS_LEFT_OUT and model._meta.label not in TABLES_LEFT_OUT
    ]
    rows = {(model, row.pk): row for model in tables for row in model._base_manager.all()}
    own = {key: _own_values(row) for key, row in rows.items()}
    digests = {key: _digest(text) for key, text in own.items()}
    for _ in range(DEPTH):
        digests = {
            key: _digest(digests[key], *(digests.get(target) for target in _targets(row)))
            for key, row in rows.items()
        }
    state = {}
    for key, text in own.items():
        state.setdefault(key[0]._meta.label, []).append(f"{text} #{digests[key]}")
    return state


def _own_values(row):
    values = {}
    for field in row._meta.concrete_fields:
        value = getattr(row, field.attname)
        if isinstance(field, models.DateTimeField | models.UUIDField | models.ForeignKey):
            values[field.name] = value is not None
        elif field.name not in COLUMNS_LEFT_OUT:
            values[field.name] = bytes(value).hex() if isinstance(value, memoryview) else value
    return _text(values)


def _text(value):
    """UUIDs are random, so they are blanked, and only then are a mapping's entries sorted."""
    if isinstance(value, dict):
        return f"{{{', '.join(sorted(f'{_text(k)}: {_text(v)}' for k, v in value.items()))}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return UUID.sub("uuid", repr(value))


def _targets(row):
    keys = [field for field in row._meta.concrete_fields if field.is_relation]
    return [(field.related_model, getattr(row, field.attname)) for field in keys]


def _digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
