"""The masthead's count comes with the signed-in user: no further query, and no tally to drift."""

from django.db.models import Count, OuterRef, QuerySet, Subquery

from accounts.backend import ThrottledBackend
from accounts.models import User
from notices.models import Notice


class InboxBackend(ThrottledBackend):
    def users(self) -> QuerySet[User]:
        unread = Notice.objects.filter(user=OuterRef("pk"), read_at=None).order_by()
        count = unread.values("user").annotate(count=Count("*")).values("count")
        return super().users().annotate(unread_notices=Subquery(count))
