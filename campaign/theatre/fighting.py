"""Taking each clash from battle to battle until one side is left (CA-9). Callers hold the lock."""

from collections.abc import Iterator

from django.db import transaction
from msgspec.structs import replace

from battles.models import Battle, Status
from battles.services import battle_abandon, battle_fight, battle_lock
from campaign.history.models import Heading
from campaign.logistics import phases
from campaign.theatre.engagements import engagement_make
from campaign.theatre.models import Clash
from campaign.theatre.proceedings import Proceedings
from campaign.theatre.work import phase_enter, turn_lock
from campaign.war.models import Engagement, Phase, Turn
from core.errors import RefusedError
from rules.campaign.theatre.board import Board
from rules.campaign.theatre.contact import Fight, Party, lost_when_overrun, overrun
from rules.campaign.theatre.orders import counted
from rules.engine.report import Report


def clashes_begin(proceedings: Proceedings) -> None:
    turn = proceedings.turn
    new = []
    for fight in proceedings.fights():
        new.append(Clash(turn=turn, key=f"{turn.number}/{fight.sector}"))
        new[-1].set_fight(fight)
    Clash.objects.bulk_create(new)
    clashes_go_on(proceedings, list(turn.clashes.filter(carried=False)))


def clashes_go_on(proceedings: Proceedings, clashes: list[Clash]) -> None:
    """Settle what needs no battle, then make each clash's next one."""
    while overruns := [
        (clash, *odds)
        for clash in clashes
        if (odds := _next_overrun(proceedings, clash)) is not None
    ]:
        _overrun(proceedings, overruns)
    for clash in clashes:
        if clash.fight.is_over:
            clash.state, clash.postponed = Clash.State.DECIDED, False
            _ambush_over(proceedings, clash)
        else:
            clash.engagement = engagement_make(proceedings, clash)
        clash.save()


def battle_reported(turn: Turn, engagement: Engagement) -> None:
    """Its report has been applied. If time is up, the computer fights any battle that follows."""
    proceedings, clash = Proceedings(turn), Clash.objects.get(engagement=engagement)
    report = engagement.battle.report
    assert report is not None
    for text in _news(engagement, report):
        proceedings.tell(None, Heading.BATTLE, text, clash.fight.sector)
    clash.set_fight(fight_after(clash.fight, proceedings.board, report))
    clash.engagement = None
    clashes_go_on(proceedings, [clash])
    following: Engagement | None = clash.engagement
    if following and proceedings.situation.overdue and not clash.postponed:
        battle_fight(following.battle)
    proceedings.save()
    upkeep_ask_if_done(turn)


def fight_after(fight: Fight, board: Board, report: Report) -> Fight:
    side = board.sides[report.winner] if report.winner else None
    left = [key for key, group in board.groups.items() if group.faction in report.left_early]
    return fight.after(side, len(report.sides), left)


def upkeep_ask_if_done(turn: Turn) -> None:
    fighting = turn.clashes.filter(state=Clash.State.FIGHTING, postponed=False)
    if turn.phase == Phase.BATTLES and not fighting.exists():
        phase_enter(turn, Phase.UPKEEP)


@transaction.atomic
def clash_report_as_one(engagement: Engagement) -> Battle:
    """Replace a run of battles among three or more sides by one that is only reported."""
    turn = turn_lock(engagement.turn)
    stem = engagement.key.rpartition("/")[0]
    clash = turn.clashes.filter(key=stem, state=Clash.State.FIGHTING).first()
    if clash and clash.as_one and clash.engagement:
        return clash.engagement.battle
    if clash is None or clash.engagement != engagement or len(clash.fight.queue) < 3:
        message = "Only three or more sides that are still to fight can meet in one battle."
        raise RefusedError("two_sides", message, status=409)
    battle = engagement.battle
    battle_lock(battle)
    if battle.begun or battle.status == Status.FINISHED:
        raise RefusedError("already_begun", f"The {engagement} has already begun.", status=409)
    battle_abandon(battle, "All sides meet in one reported battle instead.")
    engagement.units.update(engagement=None)
    Engagement.objects.filter(pk=engagement.pk).update(called_off=True)
    proceedings, clash.as_one = Proceedings(turn), True
    clash.engagement = made = engagement_make(proceedings, clash)
    clash.save()
    proceedings.flush()
    return made.battle


def _news(engagement: Engagement, report: Report) -> Iterator[str]:
    setup, victors = engagement.battle.setup, "Nobody"
    for key in report.left_early:
        yield f"{setup.allies[key].name} left the {engagement} early."
    for side in (side for side in setup.sides if side.key == report.winner):
        stayed = [ally.name for ally in side.allies if ally.key not in report.left_early]
        victors = " and ".join(stayed) or side.name
    yield f"{victors} won the {engagement}."


def _next_overrun(proceedings: Proceedings, clash: Clash) -> tuple[Party, Party] | None:
    fight = clash.fight.among_the_living(proceedings.board)
    clash.set_fight(fight)
    if fight.is_over or clash.is_ambush or clash.as_one:
        return None
    return overrun(fight, proceedings.board)


def _overrun(proceedings: Proceedings, overruns: list[tuple[Clash, Party, Party]]) -> None:
    board, lost = proceedings.board, []
    rosters = proceedings.elements_of(key for _, _, weaker in overruns for key in weaker.groups)
    for clash, stronger, weaker in overruns:
        sector, roster = clash.fight.sector, [e for key in weaker.groups for e in rosters[key]]
        fallen = lost_when_overrun(roster, board.settings.overrun_loss_percent)
        who = f"{proceedings.names(stronger.groups)} overran {proceedings.names(weaker.groups)}"
        proceedings.tell(None, Heading.BATTLE, f"{who} in {board.atlas.name(sector)}.", sector)
        for key in weaker.groups:
            group, count = board.groups[key], sum(e.unit.group.key == key for e in fallen)
            text = f"{group.name} was overrun, and lost {counted(count, 'element')}."
            proceedings.tell(group.faction, Heading.BATTLE, text, sector, urgent=True)
        lost += fallen
        clash.set_fight(clash.fight.after(stronger.side))
    phases.elements_lose(proceedings.turn, lost, "Overrun")
    proceedings.refresh()


def _ambush_over(proceedings: Proceedings, clash: Clash) -> None:
    """Raiders and escort both stay where they were."""
    if not clash.is_ambush:
        return
    fight = clash.fight
    beaten = [repulse.party for repulse in fight.repulsed]
    for key in clash.raiders:
        won = any(key in party.groups for party in fight.queue)
        phases.ambush_settle(proceedings.turn, key, won=won)
    clash.set_fight(replace(fight, queue=(*fight.queue, *beaten), repulsed=()))
