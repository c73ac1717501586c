"""Django's database sessions, read by a prepared query since every poll needs one."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from core.prepared import Prepared


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        stored = _session.first(key=self.session_key or "")
        if stored and stored.expire_date > timezone.now():
            return self.decode(stored.session_data)
        return super().load()


@Prepared
def _session(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)
