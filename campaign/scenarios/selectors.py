"""Who may see which scenario, and the battles that were fought from one."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404

from accounts import access
from accounts.access import STRANGER, Role, Standing
from accounts.models import User
from battles.models import Battle
from campaign.scenarios.entries import Entry
from campaign.scenarios.models import WrittenScenario
from rules.scenarios import ScenarioError, scenarios

ONE_OFF = "one-off:"  # starts the scope of a battle outside any campaign


def written_standing(user: User, written: WrittenScenario) -> Standing:
    if written.owner_id == user.pk:
        return Standing(Role.UMPIRE)
    return Standing(Role.SPECTATOR) if written.shared else STRANGER


def written_visible(user: User) -> QuerySet[WrittenScenario]:
    return WrittenScenario.objects.filter(Q(owner=user) | Q(shared=True)).select_related("owner")


def built_in_entries() -> list[Entry]:
    return [Entry.built_in(setup.scenario.key) for setup in scenarios()]


def entry_seen(user: User, key: str) -> Entry:
    """What the user may not see is a 404."""
    try:
        uuid = UUID(key)
    except ValueError:
        try:
            return Entry.built_in(key)
        except ScenarioError:
            raise Http404 from None
    return Entry.of(access.find(user, written_visible(user), uuid=uuid)[0])


def written_owned(user: User, uuid: UUID) -> WrittenScenario:
    return access.find(user, written_visible(user), Role.UMPIRE, uuid=uuid)[0]


def one_offs(user: User, entry: Entry) -> QuerySet[Battle]:
    """The user's own, the latest first."""
    battles = Battle.objects.filter(umpire=user, scope__startswith=f"{ONE_OFF}{entry.key}:")
    return battles.defer("setup_json", "report_json").order_by("-pk")
