"""Doing something from several threads at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from core.errors import RefusedError


def race(*actions):
    """Each action's result, or its refusal. The test needs `django_db(transaction=True)`."""
    start = Barrier(len(actions), timeout=60)  # or one failure to connect would hang the rest

    def run(action):
        try:
            connection.ensure_connection()
            start.wait()
            return action()
        except RefusedError as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))
