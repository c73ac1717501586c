"""The masthead's count comes with the signed-in user: no further query, and no tally to drift."""

from django.db.models import Count, OuterRef, QuerySet, Subquery

from accounts.backend import ThrottledBackend
from accounts.models import User
from core.prepared import Prepared
from notices.models import Notice


class InboxBackend(ThrottledBackend):
    def get_user(self, user_id: int) -> User | None:
        return _user_with_count.first(pk=user_id)


@Prepared
def _user_with_count(pk: int) -> QuerySet[User]:
    unread = Notice.objects.filter(user=OuterRef("pk"), read_at=None).order_by()
    count = unread.values("user").annotate(count=Count("*")).values("count")
    return User.objects.filter(pk=pk, is_active=True).annotate(unread_notices=Subquery(count))
