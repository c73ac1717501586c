from django.apps import apps

from archives.contents import JOBS_HELD, JOBS_LEFT_OUT, LEFT_OUT
from archives.rows import label_of
from archives.subjects import KINDS
from jobs.registry import handlers

HELD = {label for kind in KINDS.values() for label in kind.tables()}


def is_ours(thing):
    return not thing.__module__.startswith(("tests.", "test_"))


def test_every_model_is_held_or_left_out_on_purpose():
    left_out = {name for names in LEFT_OUT.values() for name in names}
    models = {label_of(model) for model in apps.get_models() if is_ours(model)}
    unknown = {m for m in models - HELD if not {m, m.partition(".")[0]} & left_out}
    assert not unknown, "Name these in archives/contents.py."
    assert not HELD & left_out
    assert left_out <= models | {label.partition(".")[0] for label in models}


def test_every_kind_of_job_is_held_or_left_out_on_purpose():
    kinds = {kind for kind, handler in handlers.items() if is_ours(handler.commit)}
    assert {kind for kind in kinds if not kind.startswith(JOBS_LEFT_OUT)} == set(JOBS_HELD)


def test_no_table_points_at_one_that_its_archive_lacks():
    for kind in KINDS.values():
        tables = kind.tables()
        for table in tables.values():
            assert set(table.links.values()) <= set(tables), table.label
            assert all(hasattr(table.model, name) for name in table.documents), table.label
