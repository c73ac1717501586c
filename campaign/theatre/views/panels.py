"""What stands beside the map: the reader's briefing, a sector, or a group and its order."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import msgspec
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from battles.models import LIVE, Mode, Status
from campaign.history.models import Bulletin, Heading
from campaign.theatre.checkpoints import ROLLED_BACK
from campaign.theatre.drafting import PURPOSES, Choice, Draft
from campaign.theatre.drawing import WarDrawing
from campaign.theatre.forms import OrderForm
from campaign.theatre.knowledge import KnownBattle, KnownWar
from campaign.theatre.marks import Counter
from campaign.theatre.standings import standings_in
from campaign.theatre.viewing import Viewing
from campaign.war.models import Engagement, Faction
from campaign.war.selectors import failed_jobs
from rules.campaign.ladder import Outcome
from rules.campaign.stores import in_words
from rules.campaign.theatre.orders import (
    HOLD,
    Order,
    OrderKind,
    counted,
    destinations,
    order_in_words,
)

URGENT_SHOWN = 5
Context = dict[str, Any]


@dataclass(frozen=True)
class BattleLine:
    battle: KnownBattle
    sides: list[list[Faction]]
    winners: list[Faction]
    is_yours: bool  # to fight, now

    @property
    def awaits_way(self) -> bool:
        return self.battle.status == Status.READY and self.battle.mode == Mode.AUTOMATIC

    @property
    def is_called_off(self) -> bool:
        return self.battle.status == Status.ABANDONED


@dataclass(frozen=True)
class GroupLine:
    counter: Counter
    place: str
    request: str
    given_by: str
    fallback: str


def briefing(viewing: Viewing, drawing: WarDrawing) -> Context:
    war, user = viewing.war, viewing.user
    rows = standings_in(war)
    players = [player for row in rows for player in row.players]
    sees_all = viewing.standing.is_umpire and len(war.own) > 1
    own = [counter for counter in drawing.counters if counter.is_own]
    own.sort(key=lambda counter: counter.faction.number if counter.faction else 0)
    watches_jobs = viewing.standing.is_umpire and not viewing.disguise
    is_ready = any(player.uuid == user.uuid and player.is_ready for player in players)
    unordered = sum(not counter.has_order for counter in own)
    battles = _battle_lines(viewing, war.battles)
    waiting = ""
    if fights := sum(line.is_yours for line in battles):
        waiting = f"{counted(fights, 'battle')} to fight"
    elif viewing.commands and not (viewing.is_late or is_ready):
        waiting = (
            f"{counted(unordered, 'order')} to give" if unordered else "Say that you are ready"
        )
    return {
        "waiting": waiting,
        "standings": rows,
        "awaited": [player for row in rows for player in row.awaited],
        "is_ready": is_ready,
        "groups": [_group_line(counter, war) for counter in own],
        "unordered": unordered,
        "battles": battles,
        "bulletins": [] if viewing.is_live and sees_all else _bulletins(viewing),
        "failed_jobs": failed_jobs(viewing.campaign) if watches_jobs else [],
    }


def sector_panel(viewing: Viewing, drawing: WarDrawing, key: str) -> Context:
    war, place = viewing.war, drawing.places[key]
    own = [group for group in war.board.groups.values() if group.faction == viewing.commands]
    can_come = [] if war.turn.is_resolved else [g for g in own if key in destinations(g, war.board)]
    supply = war.supply[min(war.own)] if len(war.own) == 1 and war.supply else None
    return {
        "place": place,
        "drawn": next(drawn for drawn in drawing.sectors if drawn.sector.key == key),
        "exits": [
            (war.board.atlas.name(end), route.kind, viewing.url(sector=end))
            for end, route in war.board.atlas.exits(key).items()
        ],
        "in_supply": key in supply.supplied if supply else None,
        "stock": in_words(place.depot.stock) if place.depot and place.depot.stock else "",
        "battles": _battle_lines(viewing, place.battles),
        "can_come": [(g.name, viewing.url(group=g.key, kind="move", sector=key)) for g in can_come],
    }


def order_panel(
    viewing: Viewing, drawing: WarDrawing, draft: Draft, form: OrderForm | None
) -> Context:
    war, options, key = viewing.war, draft.options, draft.group.key
    counter = next(each for each in drawing.counters if each.group and each.group.key == key)
    context = {
        "draft": draft,
        "line": _group_line(counter, war),
        "purpose": PURPOSES[draft.kind],
        "kinds": [
            (kind, draft_url(viewing, draft, kind=kind), options.obstacle(kind))
            for kind in options.kinds
        ],
        "choices": _choice_lines(viewing, draft, _one_each(draft)),
        "other_ways": _choice_lines(viewing, draft, draft.other_ways),
        "standing_order": order_in_words(war.standing_orders.get(key, HOLD), war.board.atlas),
        "late_url": viewing.url(group=key, late=1),
        "form": form,
    }
    if order := draft.possible:
        blank = OrderForm(initial=_initial(order, war.order_of(key)))
        form = form or blank
        enemies = options.enemies_on(order) if order.kind is OrderKind.MOVE else []
        context |= {
            "form": form,
            "aim": blank.hidden_fields(),
            "extras": form.shown(order.kind, options),
            "cost": options.cost(order),
            "may_stand": order.kind is not OrderKind.MOVE
            and (options.standing_only or not viewing.is_late),
            "enemy_in": war.board.atlas.name(enemies[0].sector) if enemies else "",
            "forecast_url": _forecast_url(viewing, key, enemies[0].sector) if enemies else "",
        }
    return context


def draft_url(viewing: Viewing, draft: Draft, **query: object) -> str:
    late = 1 if viewing.turn.is_resolved and not draft.options.standing_only else None
    return viewing.url(**{"group": draft.group.key, "late": late, "kind": draft.kind} | query)


def _forecast_url(viewing: Viewing, group: str, sector: str) -> str:
    page = reverse("forecasts:attack", args=[viewing.campaign.slug])
    return f"{page}?{urlencode({'group': group, 'sector': sector})}"


def _initial(order: Order, present: Order) -> Context:
    """An order of the same kind as the present one starts with its extras."""
    extras = {name: getattr(present, name) for name in OrderForm.EXTRAS}
    return msgspec.structs.asdict(order) | (extras if present.kind is order.kind else {})


def _one_each(draft: Draft) -> list[Choice]:
    """Every route that can be raided, but only the best way to each sector."""
    if draft.kind is OrderKind.RAID:
        return draft.choices
    best: dict[str, Choice] = {}
    return [each for each in draft.choices if best.setdefault(each.sector, each) is each]


def _choice_lines(viewing: Viewing, draft: Draft, choices: list[Choice]) -> list[Context]:
    seen = {each.sector for each in viewing.war.sightings if not each.gone}
    return [
        {
            "label": choice.label,
            "url": draft_url(viewing, draft, sector=choice.sector, via=choice.via),
            "enemy": bool(seen & {choice.sector, *choice.order.path}),
            "hungry": bool(choice.order.path) and not draft.options.cost(choice.order).in_supply,
        }
        for choice in choices
    ]


def _group_line(counter: Counter, war: KnownWar) -> GroupLine:
    assert counter.group is not None
    key, atlas = counter.group.key, war.board.atlas
    return GroupLine(
        counter,
        atlas.name(counter.sector),
        order_in_words(war.requests[key], atlas) if key in war.requests else "",
        war.given_by.get(key, ""),
        war.conduct[key].fallback if key in war.conduct else "",
    )


def _battle_lines(viewing: Viewing, battles: list[KnownBattle]) -> list[BattleLine]:
    factions = viewing.war.factions
    return [
        BattleLine(
            battle,
            [[factions[key] for key in side] for side in battle.sides.values()],
            [factions[key] for key, outcome in battle.outcomes.items() if outcome == Outcome.WIN],
            battle.status in LIVE and viewing.commands in battle.commanders,
        )
        for battle in battles
    ]


def _bulletins(viewing: Viewing) -> list[Bulletin]:
    """Now, what is urgent in this turn and the last. Of a past turn, everything."""
    turn, own = viewing.turn, viewing.war.own
    known = Bulletin.objects.filter(Q(faction=None) | Q(faction__key__in=own))
    # A rollback has a notice of its own, at the head of the panel.
    known = known.exclude(heading=Heading.UMPIRE, text__startswith=ROLLED_BACK)
    known = known.select_related("faction")
    if not viewing.is_live:
        return list(known.filter(turn=turn))
    lately = known.filter(turn__campaign=turn.campaign, turn__abandoned=False, urgent=True)
    lately = lately.filter(Q(turn=turn) | Q(turn__number=turn.number - 1, faction__isnull=False))
    # A call to battle is already on the page as the battle, or else is out of date.
    battle = Engagement.objects.filter(turn=OuterRef("turn"), sector=OuterRef("sector"))
    lately = lately.exclude(Exists(battle), heading=Heading.BATTLE)
    return list(lately.order_by("-id")[:URGENT_SHOWN])
