from enum import StrEnum

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Lower

from accounts.access import STRANGER, Role, Standing
from accounts.models import User
from campaign.designs.models import Design
from campaign.designs.shipped import library_sync
from rules.engine.workshop import Kind

SORTS = (("", "Name"), ("points", "Cheapest"), ("-points", "Dearest"))

_MOST_WORDS = 10
_MOST_TARGETS = 300


class Source(StrEnum):
    MINE = "mine"
    SHARED = "shared"  # by other people
    SHIPPED = "shipped"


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


def designs_found(
    user: User, *, q: str = "", kind: str = "", source: str = "", ruleset: str = "", sort: str = ""
) -> QuerySet[Design]:
    """The library as someone searches it: their own designs first, unless it is sorted."""
    sources = {
        Source.MINE: Q(owner=user),
        Source.SHARED: Q(owner__isnull=False) & ~Q(owner=user),
        Source.SHIPPED: Q(owner=None),
    }
    designs = designs_current(user).filter(sources[Source(source)] if source else Q())
    designs = designs.filter(Q(kind=kind) if kind else Q(), Q(ruleset=ruleset) if ruleset else Q())
    for word in q.split()[:_MOST_WORDS]:
        designs = designs.filter(
            Q(name__icontains=word) | Q(summary__icontains=word) | Q(notes__icontains=word)
        )
    first = (
        [sort] if sort else [Case(When(owner=user, then=0), When(owner=None, then=2), default=1)]
    )
    return designs.order_by(*first, Lower("name"), "pk")


def targets_for(user: User, ruleset: str) -> list[Design]:
    """What a kill chart may be drawn against, starting with the ruleset's first design."""
    designs = designs_current(user).filter(ruleset=ruleset).exclude(kind=Kind.AIRCRAFT)
    return list(designs.order_by(F("owner").asc(nulls_first=True), "pk")[:_MOST_TARGETS])


def design_standing(user: User, design: Design) -> Standing:
    if design.owner_id == user.pk:
        return Standing(Role.PLAYER)
    return Standing(Role.SPECTATOR) if design.shared else STRANGER
