"""A linked campaign from its start to its end: fight, apply the report, keep up, fight again."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from battles.models import Battle, Mode, Status
from battles.services import battle_create, battle_fight, battle_open
from campaign.bulletins.telling import ending_tell, rung_tell
from campaign.forces.models import Unit, UnitStatus
from campaign.forces.selectors import units_at_war
from campaign.history.models import Bulletin, Heading
from campaign.logistics import phases
from campaign.war import hooks
from campaign.war.aftermath import Reckoning
from campaign.war.checkpoints import checkpoint_take
from campaign.war.lineup import setup_for
from campaign.war.models import Campaign, Engagement, Faction, Rung, Tally, Turn
from campaign.war.selectors import scores_of
from campaign.war.turns import campaign_lock, require_running, require_unfinished
from core.errors import RefusedError
from rules.campaign.ladder import Outcome
from rules.campaign.theatre.victory import Position, leaders

LINKED_BATTLE = "linked"


@transaction.atomic
def campaign_start(campaign: Campaign) -> None:
    """Issue stores and open turn 1. Asking again does nothing."""
    muster = campaign_lock(campaign)
    require_unfinished(campaign)
    if campaign.is_running:
        return
    if campaign.has_map:
        hooks.map_war().start(campaign)
        return
    factions = list(campaign.factions.all())
    require_forces(factions)
    placed = {pk for pair in campaign.rungs.values_list("attacker", "defender") for pk in pair}
    if idle := [faction.name for faction in factions if faction.pk not in placed]:
        message = f"The ladder has no battle for {' or '.join(idle)}. Add one first."
        raise RefusedError("no_battle", message, status=409)
    campaign.status = Campaign.Status.RUNNING
    campaign.save(update_fields=["status"])
    phases.war_stock(muster)
    _turn_open(campaign, 1, campaign.rungs.earliest("number"))


def require_forces(factions: list[Faction]) -> None:
    if unready := [faction.name for faction in factions if not units_at_war(faction).exists()]:
        message = (
            f"Every faction needs an approved force first. Still without: {', '.join(unready)}."
        )
        raise RefusedError("no_force", message, status=409)


@transaction.atomic
def campaign_fight(campaign: Campaign, turn: UUID | None = None) -> Battle:
    """Make this turn's battle, and have the computer fight it unless people have begun to."""
    battle = campaign_engage(campaign, turn)
    if battle.status == Status.READY:
        battle_fight(battle)
    return battle


@transaction.atomic
def campaign_engage(campaign: Campaign, turn: UUID | None = None) -> Battle:
    """Make this turn's battle from the units as they now stand, ready to be fought in any way.

    Naming the `turn` makes a repeated request give the same battle, however late it comes.
    """
    now = campaign_lock(campaign)
    if campaign.has_map:
        message = "On a map, battles come of the factions' orders."
        raise RefusedError("not_linked", message, status=409)
    made = Engagement.objects.filter(turn__campaign=campaign, turn__uuid=turn or now.uuid).first()
    if made and turn:
        return made.battle
    require_running(campaign)
    if turn and turn != now.uuid:
        message = "The campaign has moved on since then. Look at the next battle again."
        raise RefusedError("stale_turn", message, "turn", status=409)
    if made:
        return made.battle
    return engagement_create(now).battle


def engagement_create(turn: Turn, mode: Mode = Mode.AUTOMATIC) -> Engagement:
    """Freeze the turn's battle, and commit its units to it. The caller holds the lock."""
    rung = turn.rung
    assert rung is not None
    armies = {
        faction: [unit for unit in units_at_war(faction) if unit.fit_elements]
        for faction in (rung.attacker, rung.defender)
    }
    battle = battle_create(
        setup_for(rung, armies, turn.rules),
        seed=turn.battle_seed(LINKED_BATTLE),
        mode=mode,
        computer=[f.key for f in armies if f.is_computer],
        scope=turn.campaign.scope,
        timeline=str(turn.uuid),
        colours={faction.key: faction.number for faction in armies},
    )
    engagement = turn.engagements.create(key=LINKED_BATTLE, title=rung.title, battle=battle)
    for faction, units in armies.items():
        engagement.participants.create(faction=faction, side=faction.key)
        Unit.objects.filter(pk__in=[unit.pk for unit in units]).update(engagement=engagement)
    return engagement


@transaction.atomic
def report_apply(engagement: Engagement) -> bool:
    """Apply a finished battle's report, and go on to whatever follows it: all, or none of it.

    False if there is nothing to apply, because it has been done already or rolled back.
    """
    campaign = engagement.turn.campaign
    turn = campaign_lock(campaign)
    engagement = Engagement.objects.select_related("battle").get(pk=engagement.pk)
    report = engagement.battle.report
    if engagement.applied_at or engagement.battle.status != Status.FINISHED or report is None:
        return False
    Reckoning(engagement, turn, report).apply()
    engagement.applied_at = timezone.now()
    engagement.save(update_fields=["applied_at"])
    hooks.results_changed(campaign, engagement.turn)
    if campaign.has_map:
        hooks.map_war().reported(turn, engagement)
        return True
    outcomes = {each.faction_id: Outcome(each.outcome) for each in engagement.participants.all()}
    _turn_close(turn, outcomes)
    return True


@transaction.atomic
def campaign_end(campaign: Campaign) -> None:
    """End the war on the umpire's word. Asking again does nothing."""
    turn = campaign_lock(campaign)
    if campaign.is_finished:
        return
    require_running(campaign)
    if unfinished := turn.engagements.filter(applied_at=None, called_off=False).first():
        message = f"{unfinished} is still being fought. Wait for its report, or roll it back."
        raise RefusedError("battle_under_way", message, status=409)
    out = Tally.objects.filter(turn__number=turn.number - 1, turn__abandoned=False, is_out=True)
    _finish(turn, "The umpire called an end.", list(campaign.factions.filter(tallies__in=out)))


def _turn_close(turn: Turn, outcomes: dict[int, Outcome]) -> None:
    campaign, fought = turn.campaign, turn.rung
    assert fought is not None
    rung = fought.after(outcomes[fought.attacker_id])
    if rung is None:
        _finish(turn, "The last battle has been fought.")
    elif turn.number >= campaign.rules.turn_limit:
        _finish(turn, f"Time ran out with battle {turn.number}.")
    else:
        factions = list(campaign.factions.all())
        phases.linked_upkeep(turn, outcomes)
        out = [faction for faction in factions if _is_out(faction)]
        if rung := _past_walkovers(rung, out):
            _turn_open(campaign, turn.number + 1, rung)
        else:
            _finish(turn, f"Nothing is left of {' or '.join(map(str, out))}.", out)


def _is_out(faction: Faction) -> bool:
    return not units_at_war(faction).filter(status=UnitStatus.ACTIVE).exists()


def _past_walkovers(rung: Rung | None, out: list[Faction]) -> Rung | None:
    """A faction with no units loses its battles unfought."""
    passed = set()
    while rung and rung not in passed:
        if rung.attacker not in out and rung.defender not in out:
            return rung
        passed.add(rung)
        rung = rung.after(Outcome.LOSS if rung.attacker in out else Outcome.WIN)
    return None


def _turn_open(campaign: Campaign, number: int, rung: Rung) -> None:
    turn = campaign.turns.create(
        number=number,
        timeline=campaign.timeline,
        rung=rung,
        settings=campaign.settings,
        checkpoint=checkpoint_take(campaign),
    )
    rung_tell(turn)


def _finish(turn: Turn, why: str, out: Sequence[Faction] = ()) -> None:
    scores = {s.faction.key: s for s in scores_of(turn.campaign) if s.faction not in out}
    positions = [
        Position(
            faction=key,
            side=score.faction.alliance or f"/{key}",
            victory_points=score.victory_points,
            points_destroyed=score.points_destroyed,
        )
        for key, score in scores.items()
    ]
    campaign_finish(turn, [scores[key].faction for key in leaders(positions)], why)


def campaign_finish(turn: Turn, winners: Sequence[Faction], why: str) -> None:
    """End the war, and open its secrets. The caller holds the lock."""
    campaign, names = turn.campaign, " and ".join(faction.name for faction in winners)
    verdict = f"Victory goes to {names}." if winners else "The war is drawn."
    campaign.status, campaign.ending = Campaign.Status.FINISHED, f"{verdict} {why}"[:300]
    campaign.save(update_fields=["status", "ending"])
    Bulletin.objects.create(
        turn=turn, heading=Heading.EVENT, text=f"The war is over. {verdict} {why}"
    )
    ending_tell(turn)
    for battle in Battle.objects.filter(engagement__turn__campaign=campaign).only("pk"):
        battle_open(battle)
