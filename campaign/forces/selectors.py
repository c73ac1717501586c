"""Reading forces."""

from collections.abc import Iterable
from itertools import count

from django.db.models import Count, Q, QuerySet

from accounts.models import User
from campaign.designs.models import Design
from campaign.designs.selectors import designs_visible
from campaign.forces.models import Force, Restrictions, Unit, UnitStatus
from campaign.war.models import Campaign, Faction
from rules.admission import admitted
from rules.forces.audit import Terms


def units_in_full() -> QuerySet[Unit]:
    """Units with their force, group, elements and designs, in three queries."""
    return (
        Unit.objects.select_related("force__faction__campaign", "group")
        .prefetch_related("elements__design")
        .order_by("force", "group__position", "group", "position", "id")
    )


def units_at_war(faction: Faction) -> QuerySet[Unit]:
    """The units of a faction's approved forces, the destroyed among them."""
    approved = units_in_full().filter(force__faction=faction, force__status=Force.Status.APPROVED)
    return approved.exclude(status=UnitStatus.UNDONE)


def next_key(prefix: str, taken: Iterable[str]) -> str:
    """The first of `u1`, `u2`... that is free."""
    used = set(taken)
    return next(key for number in count(1) if (key := f"{prefix}{number}") not in used)


def units_of(force: Force) -> list[Unit]:
    """Those that have not been destroyed or undone."""
    return list(units_in_full().filter(force=force, status=UnitStatus.ACTIVE))


def veterans_of(user: User, campaign: Campaign) -> QuerySet[Unit]:
    """The surviving units of the user's factions in other wars, that could join this one."""
    theirs = user.memberships.exclude(campaign=campaign).exclude(
        campaign__status=Campaign.Status.MUSTERING
    )
    return units_in_full().filter(
        force__faction__in=theirs.values("faction"),
        force__status=Force.Status.APPROVED,
        force__ruleset__in=admitted(campaign.ruleset),
        status=UnitStatus.ACTIVE,
    )


def later_marks(units: Iterable[Unit], user: User) -> dict[Design, Design]:
    """For each outdated design in these units, its latest mark, if `user` may see that."""
    used = dict.fromkeys(element.design for unit in units for element in unit.establishment)
    marks = designs_visible(user).filter(successor=None, name__in={each.name for each in used})
    latest = {(each.owner_id, each.ruleset, each.name): each for each in marks}
    pairs = ((old, latest.get((old.owner_id, old.ruleset, old.name), old)) for old in used)
    return {old: new for old, new in pairs if new != old}


def forces_in_full() -> QuerySet[Force]:
    return Force.objects.select_related("faction__campaign", "owner")


def forces_of(user: User) -> QuerySet[Force]:
    """A player's own forces, and those of the factions that they command. Newest first."""
    theirs = Q(owner=user, faction=None) | Q(faction__in=user.memberships.values("faction"))
    return with_sizes(forces_in_full().filter(theirs)).order_by("-id")


def with_sizes(forces: QuerySet[Force]) -> QuerySet[Force]:
    """Each with its `unit_count`."""
    return forces.annotate(unit_count=Count("units", filter=Q(units__status=UnitStatus.ACTIVE)))


def restrictions_of(campaign: Campaign) -> Restrictions:
    return Restrictions.objects.filter(campaign=campaign).first() or Restrictions(campaign=campaign)


def terms_in(campaign: Campaign | None) -> Terms:
    if campaign is None:
        return Terms()
    restrictions = restrictions_of(campaign)
    return Terms(
        points_limit=campaign.points_limit,
        limits=restrictions.limits,
        banned_munitions=tuple(restrictions.banned_munitions),
        most_vehicles=campaign.rules.most_vehicles,
        most_teams=campaign.rules.most_teams,
    )
