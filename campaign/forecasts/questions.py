"""What someone may ask to have forecast, put together from what they know."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.http import Http404
from django.urls import reverse
from msgspec.structs import replace

from accounts.access import Standing
from battles.access import takes_part, viewer_of
from battles.doctrine.selectors import doctrines_in_force
from battles.log import position_of
from battles.models import Battle, Mode
from campaign.one_offs.models import OneOff
from campaign.theatre.knowledge import KnownMap, map_known_to
from campaign.war.models import Campaign, Engagement
from core.errors import RefusedError
from rules.campaign.theatre.fog import Detail, Sighting, sighting_of
from rules.engine.events import Viewer
from rules.engine.picture import Symbol
from rules.engine.setup import Setup, TableKind
from rules.forecast.premise import MOST_POINTS, Assumption, Premise, as_seen, points_of, symbol_of
from rules.scenarios import scenarios

# A limit far above the asker's own strength is no guide to what the enemy has.
MOST_TIMES_OWN = 2


@dataclass(frozen=True)
class Question:
    subject: str  # the address of its page
    premise: Premise  # with the assumption that the facts suggest
    viewer: Viewer  # in the keys of the battle or the campaign
    colours: Mapping[str, int]
    grounds: str = ""  # for the assumption's points, to follow "which is"
    notes: tuple[str, ...] = ()
    battle: Battle | None = None
    campaign: Campaign | None = None

    def assuming(self, assumption: Assumption | None) -> Premise:
        """With every side known, there is nothing to assume."""
        if self.premise.assumption and assumption:
            return replace(self.premise, assumption=assumption)
        return self.premise


@dataclass(frozen=True)
class Intelligence:
    """What is known of the enemy beyond what has been seen on the table."""

    points: int
    grounds: str
    types: tuple[Symbol, ...] = ()

    def assumption(self, seen: int = 0) -> Assumption:
        return Assumption(points=min(max(self.points, seen, 1), MOST_POINTS))


def why_no_forecast(battle: Battle) -> str:
    """Empty if there can be one. It takes no query."""
    if not battle.is_live:
        return "The battle is over, so there is nothing left to forecast."
    if battle.begun and battle.setup.table is not TableKind.MAPPED:
        return "The battle is being played on a real table, which the computer cannot see."
    if battle.mode == Mode.REPORT_ONLY and len(battle.sides) > 2:
        return "The computer cannot fight a battle of so many sides."
    return ""


def may_ask(battle: Battle, standing: Standing) -> bool:
    return takes_part(standing) and bool(standing.sides | standing.commands)


def battle_question(battle: Battle, standing: Standing) -> Question:
    if not may_ask(battle, standing):
        raise Http404
    if reason := why_no_forecast(battle):
        raise RefusedError("no_forecast", reason, status=409)
    viewer, game = viewer_of(battle, standing), position_of(battle).game
    premise = Premise(
        setup=replace(battle.setup, table=TableKind.MAPPED),
        known=tuple(sorted(viewer)),
        doctrines=doctrines_in_force(battle, viewer),
    )
    grounds, notes = "", []
    if viewer != game.all_seeing:
        setup = as_seen(premise.setup, viewer, game.picture(viewer), battle.rules.workshop)
        seen = [unit for side in setup.sides if side.key not in viewer for unit in side.units]
        facts = _intelligence(battle, setup, viewer)
        assumption = facts.assumption(points_of(seen, setup.designs))
        met = Counter(symbol_of(unit, setup.designs, battle.rules.workshop) for unit in seen)
        types = tuple((Counter(facts.types) - met).elements())
        premise = replace(premise, setup=setup, assumption=assumption, types=types)
        grounds = facts.grounds if assumption.points <= facts.points else "what you have seen"
        if battle.begun:
            notes.append("Play has begun, but each run starts again from the deployment.")
    elif battle.begun:
        premise = replace(premise, position=game.snapshot())
        notes.append("Each run fights on from where the battle stands. Losses so far are counted.")
    subject = reverse("forecasts:battle", args=[battle.uuid])
    return Question(subject, premise, viewer, battle.side_colours, grounds, (*notes,), battle)


def sighted(sightings: list[Sighting]) -> Intelligence | None:
    """Of the enemy in one sector, if any sighting gives a size."""
    sized = [each for each in sightings if each.points]
    if not sized:
        return None
    types = (symbol for each in sized for symbol, n in each.types.items() for _ in range(n))
    grounds = f"the strength sighted there on turn {min(each.turn for each in sized)}"
    return Intelligence(sum(each.points for each in sized), grounds, tuple(types))


def _intelligence(battle: Battle, setup: Setup, viewer: Viewer) -> Intelligence:
    """`setup` is as the viewer knows it."""
    own = points_of((u for s in setup.sides if s.key in viewer for u in s.units), setup.designs)
    engagements = Engagement.objects.select_related("turn__campaign__war_map", "turn__situation")
    engagement = engagements.defer("turn__checkpoint").filter(battle=battle).first()
    if engagement is None:
        limits = OneOff.objects.filter(battle=battle).values_list("points_limit", flat=True)
        found = _limited(limits.first(), own) or _as_published(setup, viewer)
    elif engagement.sector:
        found = _on_the_map(engagement, viewer)
    else:
        found = _limited(engagement.turn.campaign.points_limit, own)
    return found or Intelligence(own, "your own strength, for want of anything better")


def _limited(limit: int | None, own: int) -> Intelligence | None:
    usable = limit is not None and limit <= MOST_TIMES_OWN * own
    return Intelligence(limit, "the points limit") if limit and usable else None


def _as_published(setup: Setup, viewer: Viewer) -> Intelligence | None:
    roles = {side.role for side in setup.sides if side.key not in viewer}
    found = (
        Intelligence(points_of(side.units, each.designs), "the size of the scenario’s own force")
        for each in scenarios()
        if (each.ruleset, each.scenario.key) == (setup.ruleset, setup.scenario.key)
        for side in each.sides
        if side.role in roles
    )
    return next(found, None)


def _on_the_map(engagement: Engagement, viewer: Viewer) -> Intelligence | None:
    parts = list(engagement.participants.select_related("faction"))
    faction = next(part.faction.key for part in parts if part.side in viewer)
    enemies = {part.faction.key for part in parts if part.side not in viewer}
    news = sightings_in(map_known_to(engagement.turn, {faction}, as_saved=True), engagement.sector)
    return sighted([each for each in news if each.faction in enemies])


def sightings_in(war: KnownMap, sector: str) -> list[Sighting]:
    """With no fog, every group is in plain view."""
    in_view = [
        sighting_of(group, war.turn.number, Detail.ROSTER)
        for group in war.board.occupants.get(sector, [])
    ]
    return in_view + [each for each in war.sightings if each.sector == sector and not each.gone]
