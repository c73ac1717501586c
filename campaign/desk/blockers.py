"""Everything that holds a turn up, each with its remedies, as this umpire may know of it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from accounts.access import Standing
from battles.models import Mode, Proposal
from battles.paper.models import Stage
from campaign.atlas.selectors import atlas_of
from campaign.desk.remedies import Action
from campaign.desk.rulings import orders_seen
from campaign.desk.selectors import departures_of, loose_ends_of
from campaign.forces.models import Force
from campaign.strategy.services import is_playing_out
from campaign.theatre.clock import awaited_players, players_at_war
from campaign.theatre.models import GivenOrder, StandingOrder
from campaign.theatre.work import DEADLINE_JOB, deadline_of
from campaign.war.models import Campaign, Engagement, Faction, Participant, Phase, Turn
from campaign.war.schedules import schedule_of
from campaign.war.turns import current_turn
from jobs.models import UNFINISHED, Job, State
from jobs.selectors import jobs_in_scope
from rules.campaign.atlas import Atlas
from rules.campaign.theatre.orders import OrderKind, counted, order_in_words

# Other jobs are a faction's own business, and their titles may say what it plans.
PUBLIC_JOBS = ("theatre.", "war.", "battle.fight")
MOST_JOBS = 30
RESPITE = timedelta(days=1)


@dataclass(frozen=True)
class Remedy:
    """An `action` to post, or else a `url` to visit."""

    label: str
    action: str = ""
    url: str = ""
    target: str = ""
    sides: tuple[str, ...] = ()
    until: datetime | None = None
    confirm: str = ""
    asks: str = ""  # the prompt for a reason


@dataclass(frozen=True)
class Blocker:
    kind: str
    tone: str
    text: str
    detail: str = ""
    remedies: list[Remedy] = field(default_factory=list)
    last_resorts: list[Remedy] = field(default_factory=list)


class Desk:
    def __init__(self, campaign: Campaign, standing: Standing) -> None:
        self.campaign, self.standing = campaign, standing
        self.turn: Turn = current_turn(campaign)
        self.schedule = schedule_of(campaign)
        self.has_clock = campaign.has_map and campaign.is_running
        self.takes_orders = self.has_clock and self.turn.phase in (Phase.ORDERS, Phase.CLOSED)
        self.deadline = deadline_of(self.turn) if self.has_clock else None

    @cached_property
    def blockers(self) -> list[Blocker]:
        """The most pressing first."""
        found = [*self._failures(), *self._forces()]
        if self.has_clock:
            found += [*self._pause(), *self._requests(), *self._missing_orders()]
        if self.campaign.is_running:
            found += [
                *self._departures(),
                *self._battles(),
                *self._proposals(),
                *self._loose_ends(),
            ]
        if self.takes_orders:
            found += self.raids(all_seeing=False)
        return [*found, *self._work()]

    @cached_property
    def has_no_players(self) -> bool:
        return self.has_clock and not players_at_war(self.turn).exists()

    @cached_property
    def is_playing_out(self) -> bool:
        return self.has_no_players and is_playing_out(self.turn)

    @property
    def is_busy(self) -> bool:
        return any(blocker.kind == "work" for blocker in self.blockers)

    def raids(self, *, all_seeing: bool) -> list[Blocker]:
        rows = self._in_force if all_seeing else self.orders_seen
        return [self._raid(row) for row in rows if row.kind == OrderKind.RAID]

    @property
    def orders_seen(self) -> list[GivenOrder | StandingOrder]:
        return [row for row in self._in_force if self.standing.sees(_faction_of(row).key)]

    def about(self, row: GivenOrder | StandingOrder) -> str:
        return f"{row.group} of {_faction_of(row)}: {self._in_words(row)}"

    @cached_property
    def _in_force(self) -> list[GivenOrder | StandingOrder]:
        usual = StandingOrder.objects.filter(group__force__faction__campaign=self.campaign)
        orders: dict[int, GivenOrder | StandingOrder] = {
            row.group_id: row for row in usual.select_related("group__force__faction")
        }
        orders |= {r.group_id: r for r in self._orders if r.status == GivenOrder.Status.IN_FORCE}
        return [row for row in orders.values() if row.group.sector]

    @cached_property
    def _atlas(self) -> Atlas:
        return atlas_of(self.campaign)

    @cached_property
    def _orders(self) -> list[GivenOrder]:
        return list(self.turn.orders.select_related("group__force__faction", "by"))

    @cached_property
    def _jobs(self) -> list[Job]:
        pending = Q(state__in=UNFINISHED) & ~Q(kind=DEADLINE_JOB)
        if self.standing.commands:
            pending &= Q(*(("kind__startswith", k) for k in PUBLIC_JOBS), _connector=Q.OR)
        jobs = jobs_in_scope(self.campaign.scope).filter(pending | Q(state=State.FAILED))
        return list(jobs.order_by("state", "id")[:MOST_JOBS])

    def _failures(self) -> Iterator[Blocker]:
        for job in (job for job in self._jobs if job.state == State.FAILED):
            title, why = job.title, job.reason
            if self.standing.commands:
                title = title if job.kind.startswith(PUBLIC_JOBS) else "Background work"
                why = "It changed nothing. The cause is in the site's log."
            retry = Remedy("Retry", Action.RETRY, target=str(job.uuid))
            yield Blocker("failed job", "bad", f"Failed: {title}", why, [retry])

    def _work(self) -> Iterator[Blocker]:
        for job in (job for job in self._jobs if job.state != State.FAILED):
            state = "Under way." if job.state == State.RUNNING else "Waiting for a worker."
            yield Blocker("work", "info", job.title, f"{state} It needs nothing from you.")

    def _forces(self) -> Iterator[Blocker]:
        waiting = Force.objects.filter(faction__campaign=self.campaign, status="submitted")
        review = Remedy("Review", url=reverse("forces:muster", args=[self.campaign.slug]))
        for force in waiting.select_related("faction"):
            text = f"A force for {force.faction} is waiting for approval"
            yield Blocker("force", "signal", text, remedies=[review])

    def _departures(self) -> Iterator[Blocker]:
        for left in departures_of(self.campaign):
            decide = Remedy(
                "Decide", url=reverse("desk:departure", args=[self.campaign.slug, left.uuid])
            )
            detail = "Say who takes over, and whether their orders stand."
            yield Blocker("departure", "warn", str(left), detail, [decide])

    def _loose_ends(self) -> Iterator[Blocker]:
        if count := loose_ends_of(self.campaign).count():
            settle = Remedy("Settle", url=reverse("desk:correct", args=[self.campaign.slug]))
            text = f"A correction left {counted(count, 'loose end')}"
            yield Blocker("loose ends", "info", text, "The turn can go on meanwhile.", [settle])

    def _pause(self) -> Iterator[Blocker]:
        if why := self.schedule.paused:
            resume = Remedy("Resume", Action.RESUME)
            yield Blocker("paused", "warn", "The clock is stopped", why, [resume])

    def _missing_orders(self) -> Iterator[Blocker]:
        if self.turn.phase != Phase.ORDERS or not (players := awaited_players(self.turn)):
            return
        names = ", ".join(f"{player.user} ({player.faction})" for player in players)
        detail = "Orders already given count. A group with none follows its standing order."
        given = {_faction_of(row) for row in self.orders_seen if isinstance(row, GivenOrder)}
        seen = (p.faction for p in players if p.faction and self.standing.sees(p.faction.key))
        if silent := [faction.name for faction in dict.fromkeys(seen) if faction not in given]:
            detail = f"No orders at all from {', '.join(silent)}. {detail}"
        remedies = [Remedy("Close anyway", Action.PUBLISH, confirm="Publish without them?")]
        if self.deadline:
            until = max(self.deadline, timezone.now().replace(microsecond=0)) + RESPITE
            remedies.insert(0, Remedy("Give them a day", Action.EXTEND, until=until))
        yield Blocker("orders", "signal", f"Not ready: {names}", detail, remedies)

    def _requests(self) -> Iterator[Blocker]:
        """An enemy's late orders come as one, since even their number is a secret."""
        batches: dict[str, list[GivenOrder]] = defaultdict(list)
        for row in (row for row in self._orders if row.status == GivenOrder.Status.REQUESTED):
            key = _faction_of(row).key
            batches[str(row.uuid) if self.standing.sees(key) else key].append(row)
        for target, rows in batches.items():
            yield self._request(target, max(rows, key=lambda row: row.given_at))

    def _request(self, target: str, row: GivenOrder) -> Blocker:
        faction = _faction_of(row)
        text = f"Late orders from {faction}"
        if self.standing.sees(faction.key):
            text = f"A late order from {faction}, for {row.group}: {self._in_words(row)}"
        when = date_format(timezone.localtime(row.given_at), "l H:i")
        seen = orders_seen(row.enemy_orders_seen)
        detail = f"Given by {row.by or 'the computer'} on {when}, when the enemy's orders {seen}."
        remedy = Remedy("Accept", Action.ACCEPT, target=target)
        if self.turn.is_resolved:
            detail += " The groups have moved, so it can count only after a rollback."
            remedy = Remedy("Roll back", url=reverse("desk:rollback", args=[self.campaign.slug]))
        refuse = Remedy("Refuse", Action.REFUSE, target=target, asks="Why not? All can read it")
        return Blocker("late order", "warn", text, detail, [remedy, refuse])

    def _raid(self, row: GivenOrder | StandingOrder) -> Blocker:
        text = self.about(row)
        if isinstance(row, GivenOrder) and row.as_battle:
            detail, action = "If it meets an escorted convoy, there is a battle.", Action.ROLL_RAID
        else:
            detail, action = "Dice decide it, unless you have it played.", Action.PLAY_RAID
        label = "Play it as a battle" if action == Action.PLAY_RAID else "Leave it to the dice"
        return Blocker("raid", "info", text, detail, [Remedy(label, action, target=row.group.key)])

    def _in_words(self, row: GivenOrder | StandingOrder) -> str:
        return order_in_words(row.order, self._atlas)

    def _battles(self) -> Iterator[Blocker]:
        unsettled = self.turn.engagements.filter(applied_at=None, called_off=False)
        rows = unsettled.select_related("battle__paperwork", "clash")
        own = Participant.objects.filter(
            engagement=OuterRef("pk"), faction__key__in=self.standing.commands
        )
        light = rows.defer("battle__setup_json", "battle__report_json")
        engagements = list(light.annotate(is_own=Exists(own)))
        if not engagements and self.turn.rung:
            fight = Remedy("Let the computer fight", Action.FIGHT)
            page = Remedy("Set it up", url=self.campaign.get_absolute_url())
            yield Blocker("battle", "signal", f"{self.turn.rung} is next", "", [fight, page])
        for engagement in engagements:
            battle = engagement.battle
            if battle.is_live and not (battle.begun and battle.mode == Mode.AUTOMATIC):
                yield _battle(engagement, is_own=engagement.is_own)

    def _proposals(self) -> Iterator[Blocker]:
        asked = Proposal.objects.filter(battle__engagement__turn=self.turn, state="open")
        for each in asked.select_related("battle").defer("battle__setup_json"):
            battle = each.battle
            text = f"In {battle}, {battle.side_names[each.side]} {each.get_kind_display()}"
            answer = Remedy("Answer", url=battle.get_absolute_url())
            yield Blocker("request", "warn", text, remedies=[answer])


def _battle(engagement: Engagement, *, is_own: bool) -> Blocker:
    battle, target = engagement.battle, str(engagement.uuid)
    clash, papers = getattr(engagement, "clash", None), getattr(battle, "paperwork", None)
    kind, tone, state = "battle", "signal", "Nobody has begun it."
    remedies = [Remedy("Open", url=battle.get_absolute_url())]
    if papers and papers.stage in (Stage.WAITING, Stage.DISPUTED):
        kind, tone = "report", "warn"
        state = f"Its report is {'disputed' if papers.stage == Stage.DISPUTED else 'unconfirmed'}."
        remedies = [Remedy("Rule on it", url=reverse("paper:report", args=[battle.uuid]))]
        if is_own and papers.stage == Stage.DISPUTED:
            state += " You fought in it, so if yours is to stand, every member hears why."
            remedies += [Remedy("Uphold mine", Action.UPHOLD_OWN, target=target, asks="Why?")]
    elif battle.begun:
        state = f"It is unfinished, in battle turn {max(battle.turn, 1)} of {battle.turn_limit}."
    if kind == "battle" and battle.mode == Mode.REPORT_ONLY:
        remedies += [Remedy("Report the result", url=reverse("paper:report", args=[battle.uuid]))]
    if len(battle.sides) == 2 and (not battle.begun or battle.mode == Mode.ONLINE):
        confirm = f"Hand both sides of {engagement} to the computer?"
        remedies += [Remedy("Forecast", url=reverse("forecasts:battle", args=[battle.uuid]))]
        remedies += [Remedy("Let the computer fight", Action.FIGHT, target=target, confirm=confirm)]
    if clash and clash.postponed:
        tone, state = "info", f"{state} It is carried to the next turn."
    elif clash and not (clash.carried or clash.is_ambush):
        remedies += [Remedy("Carry", Action.CARRY, target=target)]
    if clash and len(clash.fight.queue) > 2 and not (clash.as_one or battle.begun):
        remedies += [Remedy("Report all sides as one", Action.AS_ONE, target=target)]
        state += f" {len(clash.fight.queue)} sides are here: they fight in turn, or all at once."
    text = f"{engagement}: {' against '.join(battle.side_names.values())}"
    return Blocker(kind, tone, text, state, remedies, _forfeits(engagement, all_may=bool(clash)))


def _forfeits(engagement: Engagement, *, all_may: bool) -> list[Remedy]:
    names = engagement.battle.side_names
    losers = [tuple(side for side in names if side != winner) for winner in reversed(names)]
    remedies = []
    for sides in [*losers, *([tuple(names)] if all_may else [])]:
        who = " and ".join(names[side] for side in sides)
        label = f"Forfeit by {'every side' if len(sides) == len(names) else who}"
        confirm = f"{label}? It costs confidence and elements."
        target = str(engagement.uuid)
        remedies.append(Remedy(label, Action.FORFEIT, target=target, sides=sides, confirm=confirm))
    return remedies


def _faction_of(row: GivenOrder | StandingOrder) -> Faction:
    faction = row.group.force.faction
    assert faction is not None
    return faction
