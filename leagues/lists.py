"""Force lists: checked against a round's terms, frozen, and secret until the round starts."""

from collections.abc import Iterable

import msgspec
from django.db import transaction

from accounts.models import User
from campaign.forces.models import Force
from campaign.forces.rosters import Survey, roster_as_it_stands
from core.errors import RefusedError
from leagues.access import Visit
from leagues.models import Division, Entry, ForceList, Round, Season
from leagues.record import division_locked, note
from rules.admission import admitted
from rules.forces.audit import Terms
from rules.registry import ruleset_named

FAULTS_TOLD = 5


@transaction.atomic
def list_submit(entry: Entry, round_: Round, *, by: User, force: Force) -> ForceList:
    """It can be replaced until the round starts. After that, only a missing list is taken."""
    division = division_locked(entry.division)
    round_.refresh_from_db()
    if force.owner_id != by.pk or force.faction_id:
        raise RefusedError("not_yours", "Choose one of your own forces.", "force")
    if not round_.division.entries.filter(pk=entry.pk, dropped_at=None).exists():
        raise RefusedError("not_playing", f"{entry} does not play in this round.", status=409)
    replaced = entry.lists.all() if division.escalates else entry.lists.filter(round=round_)
    standing = list_in_force(entry, round_) if round_.has_started else None
    if standing or any(each.round.has_started for each in replaced):
        when = "its first round" if division.escalates else str(round_)
        message = f"{entry}'s list was locked when {when} started."
        raise RefusedError("list_locked", message, status=409)
    survey = _checked(force, round_)
    roster = msgspec.json.decode(msgspec.json.encode(roster_as_it_stands(force, survey.units)))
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
    lists = ForceList.objects.filter(round__division=round_.division_id).defer("roster_json")
    return _in_force(lists.select_related("round", "entry"), round_, round_.division)


def sees_secret_lists(visit: Visit, season: Season) -> bool:
    """A secretary does, unless they play in the season."""
    if not (season.secret_lists and visit.is_member):
        return visit.is_member
    playing = Entry.objects.filter(division__season=season, player=visit.player_id)
    return visit.is_secretary and not (visit.player_id and playing.exists())


def may_read(visit: Visit, listed: ForceList, *, sees_secrets: bool) -> bool:
    """Lists are for members, in a public league too."""
    is_own = listed.entry.player_id == visit.player_id
    return sees_secrets or is_own or (visit.is_member and listed.round.has_started)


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
