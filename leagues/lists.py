"""Force lists: checked against a round's terms, frozen, and secret until the round starts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.http import Http404, HttpRequest

from accounts.models import User
from campaign.forces.models import Force
from campaign.forces.rosters import Survey, roster_as_it_stands
from core.errors import RefusedError
from leagues.access import Visit, admit, one
from leagues.locks import division_locked
from leagues.models import Division, Entry, ForceList, Round, Season
from leagues.record import note
from rules.admission import admitted
from rules.engine.plain import plain_json
from rules.forces.audit import Terms
from rules.forces.roster import Condition, markers_in_words
from rules.registry import ruleset_named

FAULTS_TOLD = 5


@dataclass(frozen=True)
class Listing:
    entry: Entry
    is_handed_in: bool
    readable: ForceList | None
    takes_list: bool


@dataclass(frozen=True)
class ListedUnit:
    name: str
    quality: str
    leadership: int
    elements: dict[str, int]  # how many of each design
    markers: str


@transaction.atomic
def list_submit(entry: Entry, round_: Round, *, by: User, force: Force) -> ForceList:
    """It can be replaced until the round starts. After that, only a missing list is taken."""
    division = division_locked(entry.division)
    round_.refresh_from_db()
    if force.owner_id != by.pk or force.faction_id:
        raise RefusedError("not_yours", "Choose one of your own forces.", "force")
    if entry.player.user_id not in (None, by.pk):
        raise RefusedError("not_yours", f"{entry} hands in their own list.", "entry", status=403)
    if not round_.division.entries.filter(pk=entry.pk, dropped_at=None).exists():
        raise RefusedError("not_playing", f"{entry} does not play in this round.", status=409)
    replaced = entry.lists.all() if division.escalates else entry.lists.filter(round=round_)
    standing = list_in_force(entry, round_) if round_.has_started else None
    if standing or any(each.round.has_started for each in replaced):
        when = "its first round" if division.escalates else str(round_)
        message = f"{entry}'s list was locked when {when} started."
        raise RefusedError("list_locked", message, status=409)
    survey = _checked(force, round_)
    roster = plain_json(roster_as_it_stands(force, survey.units))
    if same := replaced.filter(round=round_, name=force.name, roster_json=roster).first():
        return same
    verb = "replaced their" if replaced.delete()[0] else "handed in a"
    late = ", after it started" if round_.has_started else ""
    note(division.season, by, f"{entry} {verb} list for {round_} of {round_.division}{late}")
    return entry.lists.create(
        round=round_,
        name=force.name,
        ruleset=force.ruleset,
        points=survey.audit.points,
        roster_json=roster,
        is_late=round_.has_started,
    )


def list_in_force(entry: Entry, round_: Round | None) -> ForceList | None:
    """With no round, as for a friendly, it is the latest list that is no longer secret."""
    lists = entry.lists.select_related("round")
    return _in_force(lists, round_, entry.division).get(entry.pk)


def lists_in_force(round_: Round) -> dict[int, ForceList]:
    """By the entry's primary key, in one query and without their rosters."""
    return lists_by_round([round_])[round_]


def lists_by_round(rounds: Sequence[Round]) -> dict[Round, dict[int, ForceList]]:
    """`lists_in_force` for any number of rounds, still in one query."""
    lists = ForceList.objects.filter(round__division__in=[each.division_id for each in rounds])
    found = list(lists.defer("roster_json").select_related("round", "entry"))
    return {
        round_: _in_force(
            (each for each in found if each.round.division_id == round_.division_id),
            round_,
            round_.division,
        )
        for round_ in rounds
    }


def listings(round_: Round, visit: Visit) -> list[Listing]:
    """Each player who is still in, and as much of their list as this viewer may know."""
    in_force, sees_secrets = (
        lists_in_force(round_),
        sees_secret_lists(visit, round_.division.season),
    )
    rows = []
    for entry in round_.division.entries.filter(dropped_at=None).select_related("player"):
        listed = in_force.get(entry.pk)
        is_readable = listed and may_read(visit, listed, sees_secrets=sees_secrets)
        readable = listed if is_readable else None
        rows.append(Listing(entry, listed is not None, readable, _takes_list(round_, listed)))
    return rows


def _takes_list(round_: Round, listed: ForceList | None) -> bool:
    """Whether a player whose list in force is `listed` can hand in another."""
    if round_.division.season.is_closed:
        return False
    if listed is None:
        return True
    return not (round_.has_started or (round_.division.escalates and listed.round.has_started))


def sees_secret_lists(visit: Visit, season: Season) -> bool:
    """A secretary does, unless they play in the season."""
    if not season.secret_lists:
        return visit.is_member
    if not visit.is_secretary or visit.player_id is None:
        return visit.is_secretary
    return not Entry.objects.filter(division__season=season, player=visit.player_id).exists()


def may_read(visit: Visit, listed: ForceList, *, sees_secrets: bool) -> bool:
    """Lists are for members, in a public league too."""
    is_own = listed.entry.player_id == visit.player_id
    return sees_secrets or is_own or (visit.is_member and listed.round.has_started)


def find_list(request: HttpRequest, uuid: UUID) -> tuple[ForceList, Visit]:
    lists = ForceList.objects.select_related("entry__player", "round__division__season__league")
    listed = one(lists, uuid=uuid)
    season = listed.round.division.season
    visit = admit(request, season.league)
    if not may_read(visit, listed, sees_secrets=sees_secret_lists(visit, season)):
        raise Http404
    return listed, visit


def units_listed(listed: ForceList) -> list[ListedUnit]:
    """What an opponent may know of it, which leaves out its owner's notes."""
    roster = listed.roster
    return [
        ListedUnit(
            unit.name,
            unit.quality.value,
            unit.leadership,
            dict(
                Counter(
                    roster.designs[element.design].name
                    for element in unit.elements
                    if element.condition is Condition.FIT
                )
            ),
            markers_in_words(unit.markers),
        )
        for unit in roster.units
    ]


def _in_force(
    lists: Iterable[ForceList], round_: Round | None, division: Division
) -> dict[int, ForceList]:
    """Each player's latest list, if it fits. An escalation force has one, which always does."""
    latest = {
        each.entry_id: each
        for each in sorted(lists, key=lambda each: each.round.number)
        if (each.round.number <= round_.number if round_ else each.round.has_started)
    }
    if round_ is None or division.escalates:
        return latest
    limit, rulesets = round_.points_limit, admitted(round_.ruleset)
    return {
        key: each
        for key, each in latest.items()
        if each.ruleset in rulesets and (not limit or each.points <= limit)
    }


def _checked(force: Force, round_: Round) -> Survey:
    if force.ruleset not in admitted(round_.ruleset):
        own = ruleset_named(force.ruleset).title
        message = f"{force} is for {own}, and {round_} is fought by {round_.ruleset_title}."
        raise RefusedError("wrong_ruleset", message, "force")
    survey = Survey(force, terms=Terms(points_limit=round_.points_limit))
    if faults := [finding.message for finding in survey.audit.findings]:
        more = f" And {len(faults) - FAULTS_TOLD} more." if len(faults) > FAULTS_TOLD else ""
        message = f"{force} cannot be used. {' '.join(faults[:FAULTS_TOLD])}{more}"
        raise RefusedError("illegal_list", message, "force")
    return survey
