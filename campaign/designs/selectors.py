from django.db.models import Q, QuerySet

from accounts.models import User
from campaign.designs.models import Design
from campaign.designs.shipped import library_sync


def design_shipped(ruleset: str, name: str) -> Design:
    """The latest mark of a shipped design. Raises Design.DoesNotExist."""
    found = Design.objects.filter(ruleset=ruleset, owner=None, name__iexact=name, successor=None)
    if design := found.first():
        return design
    library_sync(ruleset)  # a ruleset may be plugged in after the database was migrated
    return found.get()


def designs_visible(user: User) -> QuerySet[Design]:
    """Every mark that this person may look at, copy or build to."""
    return Design.objects.filter(Q(shared=True) | Q(owner=user)).select_related("owner")


def designs_current(user: User) -> QuerySet[Design]:
    """The latest mark of each."""
    return designs_visible(user).filter(successor=None)


def marks_of(design: Design) -> QuerySet[Design]:
    """All the marks of a design, first to last. They share its name."""
    return Design.objects.filter(owner=design.owner_id, ruleset=design.ruleset, name=design.name)
