"""An escalation force's steps. Each is stored, and the force is then worked out afresh."""

from uuid import UUID, uuid4

import msgspec
from django.db import transaction

from accounts.models import User
from campaign.forces.locks import uuid_for
from core.errors import RefusedError
from leagues.games.models import Bout, BoutState, Deed, EscalationForce, Step
from leagues.games.recruits import recruits_named
from leagues.games.scores import report_as_ruled
from leagues.games.veterans import Adjutant, Veterans
from leagues.locks import season_lock
from leagues.models import Entry, Fixture, ForceList, State
from rules.forces.roster import MOST_UNITS
from rules.league.games import Stage


def founding_list(entry: Entry) -> ForceList | None:
    return entry.lists.select_related("round").order_by("round__number").first()


def force_of(entry: Entry) -> EscalationForce | None:
    """Until its first step it is unsaved, and follows the player's first list."""
    if force := EscalationForce.objects.filter(entry=entry).first():
        force.entry = entry
        return force
    if (listed := founding_list(entry)) is None:
        return None
    veterans = msgspec.to_builtins(Veterans.of(listed.roster))
    return EscalationForce(
        entry=entry,
        name=listed.name,
        ruleset=entry.division.ruleset,
        founding_json=listed.roster_json,
        veterans_json=veterans,
        shown_json=veterans,
    )


def force_found(entry: Entry) -> EscalationForce | None:
    """Fix the first list for the season. The caller holds the season's lock."""
    if (force := force_of(entry)) and force.pk is None:
        force.save()
    return force


def limit_for(entry: Entry) -> int | None:
    """That of the player's next game or, if it is not drawn yet, of the round to come."""
    division = entry.division
    rounds = list(division.rounds.all())
    waiting = Fixture.objects.filter(seats__entry=entry, is_void=False)
    unplayed = set(waiting.exclude(results__state=State.CONFIRMED).values_list("round", flat=True))
    coming = [each for each in rounds if each.pk in unplayed or not each.is_published]
    if coming or not rounds:
        return coming[0].points_limit if coming else division.points_limit
    last = rounds[-1].points_limit
    return last and last + (division.escalation or 0)


def why_fixed(entry: Entry, force: EscalationForce) -> str:
    """Why the force cannot be changed now, if it cannot."""
    if entry.division.season.is_closed:
        return "The season is closed."
    if _open_bouts(entry):
        return f"{force} is in a battle. It can be changed once that is over."
    listed = None if force.pk else founding_list(entry)
    if listed and not listed.round.has_started:
        return f"Until {listed.round} starts, change it by handing in another list."
    return ""


def require_not_fighting(entry: Entry) -> None:
    if _open_bouts(entry):
        message = f"{entry}'s force is in another battle, which must be finished first."
        raise RefusedError("in_battle", message, status=409)


@transaction.atomic
def unit_enlist(entry: Entry, *, by: User, unit: str, token: UUID | None = None) -> None:
    """Add a green unit like one of `recruits_on_offer`. The same `token` adds it once."""
    force = _to_change(entry)
    uuid = uuid_for(force.uuid, str(token)) if token else uuid4()
    if force.steps.filter(uuid=uuid).exists():
        return
    if len(force.veterans.roster.units) >= MOST_UNITS:
        raise RefusedError("too_many_units", f"A force has {MOST_UNITS} units at most.")
    recruits = msgspec.to_builtins(recruits_named(by, force.ruleset, unit))
    _take(force, Step(uuid=uuid, deed=Deed.ENLIST, recruits_json=recruits), "unit")


@transaction.atomic
def unit_change(entry: Entry, deed: Deed, unit: int, element: int = 0) -> None:
    """Replace or repair an element, or disband a unit. What is already done is not done again."""
    force = _to_change(entry)
    veterans = force.veterans
    if not 1 <= unit <= len(veterans.services):
        raise RefusedError("no_such_unit", f"{force} has no unit {unit}.", "unit")
    own = veterans.roster.units[unit - 1]
    if deed != Deed.DISBAND:
        if not 1 <= element <= len(own.elements):
            message = f"{own.name} has no element {element}."
            raise RefusedError("no_such_element", message, "element")
        if veterans.services[unit - 1].disbanded:
            raise RefusedError("disbanded", f"{own.name} has been disbanded.", "unit", status=409)
    _take(force, Step(deed=deed, unit=unit, element=element))


def forces_commit(bout: Bout, fixture: Fixture) -> None:
    """Enter a finished battle among each force's steps. It tells once it has a result."""
    if fixture.stage == Stage.FRIENDLY:
        return
    for seat in fixture.seats.all():
        if force := EscalationForce.objects.filter(entry=seat.entry).first():
            force.steps.create(deed=Deed.FIGHT, bout=bout, side=bout.side_at(seat.position))


def forces_rework(bout: Bout) -> None:
    for force in EscalationForce.objects.filter(steps__bout=bout):
        adjutant = Adjutant(Veterans.of(force.founding), force.seed, force.workshop)
        for step in force.steps.select_related("bout__battle", "bout__fixture"):
            _apply(adjutant, step)
            if step.bout:
                force.shown_json = msgspec.to_builtins(adjutant.force)
        _keep(force, adjutant.force)


def _apply(adjutant: Adjutant, step: Step) -> None:
    if bout := step.bout:
        if report := report_as_ruled(bout, bout.fixture.result):
            adjutant.fight(bout.battle.setup, report, step.side, bout.battle.seed_hash)
    elif step.deed == Deed.ENLIST:
        adjutant.enlist(step.recruits)
    elif step.deed == Deed.REPLACE:
        adjutant.replace(step.unit, step.element)
    elif step.deed == Deed.REPAIR:
        adjutant.repair(step.unit, step.element)
    else:
        adjutant.disband(step.unit)


def _take(force: EscalationForce, step: Step, field: str | None = None) -> None:
    before, adjutant = force.veterans, Adjutant(force.veterans, force.seed, force.workshop)
    _apply(adjutant, step)
    if adjutant.force == before:
        return
    was, now = (each.points(force.workshop) for each in (before, adjutant.force))
    if (limit := limit_for(force.entry)) and now > max(limit, was):
        message = (
            f"That takes {now - was:,} points, and {force} has {max(0, limit - was):,} to spare "
            f"under the limit of {limit:,}."
        )
        raise RefusedError("over_the_limit", message, field, status=409)
    step.force = force
    step.save()
    _keep(force, adjutant.force)


def _keep(force: EscalationForce, veterans: Veterans) -> None:
    force.veterans_json = msgspec.to_builtins(veterans)
    force.save(update_fields=["veterans_json", "shown_json"])


def _to_change(entry: Entry) -> EscalationForce:
    season_lock(entry.division.season)
    if (force := force_of(entry)) is None:
        raise RefusedError("no_force_list", f"{entry} must hand in a list first.", status=409)
    if why := why_fixed(entry, force):
        raise RefusedError("force_fixed", why, status=409)
    force.save()
    return force


def _open_bouts(entry: Entry) -> bool:
    return Bout.objects.filter(fixture__seats__entry=entry, state=BoutState.OPEN).exists()
