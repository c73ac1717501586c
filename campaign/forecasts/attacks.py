"""The battle that an attack order would bring about, as the attacker knows it."""

from collections.abc import Iterator, Sequence

from django.db.models import Prefetch
from django.http import Http404
from django.urls import reverse
from django.utils.http import urlencode
from msgspec.structs import replace

from accounts.access import Standing
from campaign.forces.models import Element, Unit, UnitStatus
from campaign.forces.selectors import units_in_full
from campaign.forecasts.doctrine import side_doctrine
from campaign.forecasts.models import FactionDoctrine
from campaign.forecasts.questions import Intelligence, Question, sighted, sightings_in
from campaign.theatre.engagements import ground_seed
from campaign.theatre.knowledge import KnownMap, map_known_to
from campaign.war.lineup import Army, setup_of
from campaign.war.models import Campaign
from core.errors import RefusedError
from rules.campaign.atlas import Sector
from rules.campaign.theatre.approach import fitted_to_pace
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.fog import Sighting
from rules.campaign.theatre.ground import ATTACKER, DEFENDER, scenario_for
from rules.engine.setup import Role, SideSetup, UnitSetup
from rules.forecast.estimate import library_designs, library_unit
from rules.forecast.premise import Premise

ENEMY = "the enemy"  # with its space, no faction's key
_ALONE = "The group attacks alone, against an enemy that holds its ground and is dug in."
_NO_SUPPORT = "Support from other sectors, minefields and fortifications are left out."


def attack_question(campaign: Campaign, standing: Standing, group: str, sector: str) -> Question:
    if not (campaign.has_map and campaign.is_running):
        raise RefusedError("no_forecast", "No war is being fought on this map.", status=409)
    turns = campaign.turns.select_related("situation", "campaign__war_map").defer("checkpoint")
    viewer = standing.sides | standing.commands
    war = map_known_to(turns.filter(abandoned=False).latest("number"), viewer)
    attacker, place = war.board.groups.get(group), war.board.atlas.by_key.get(sector)
    if attacker is None or place is None or not standing.sees(attacker.faction):
        raise Http404
    present = war.board.occupants.get(sector, [])
    defenders = war.board.enemies(present, war.board.side_of(attacker))
    # Only an umpire who does not play knows the defenders' stocks and doctrine.
    if defenders and all(standing.sees(each.faction) for each in defenders):
        premise, grounds = _premise(war, place, [[attacker], defenders]), ""
    else:
        premise, grounds = _under_fog(war, place, attacker)
    query = urlencode({"group": group, "sector": sector})
    numbers = {key: faction.number for key, faction in war.factions.items()}
    numbers[ENEMY] = 2 if numbers[attacker.faction] != 2 else 1
    return Question(
        subject=f"{reverse('forecasts:attack', args=[campaign.slug])}?{query}",
        premise=premise,
        viewer=viewer,
        colours={side.key: numbers[side.key] for side in premise.setup.sides},
        grounds=grounds,
        notes=(_ALONE, _NO_SUPPORT),
        campaign=campaign,
    )


def _premise(war: KnownMap, place: Sector, parties: Sequence[Sequence[Group]]) -> Premise:
    """Of the parties that are known in full, the attacker first."""
    turn, roles = war.turn, (ATTACKER, DEFENDER)
    units = _fit_units(war, [group for groups in parties for group in groups])
    armies = [_army(war, each, role, units) for each, role in zip(parties, roles, strict=False)]
    title = f"Attack on {place.name} by {parties[0][0].name}"
    scenario = scenario_for(place, title, roles, ground_seed(turn.campaign), turn.rules)
    setup = setup_of(turn.campaign, scenario, armies, {}, turn.rules)
    setup = fitted_to_pace(setup, turn.campaign.workshop)
    factions = [war.factions[group.faction] for groups in parties for group in groups]
    rows = FactionDoctrine.objects.filter(faction__in=factions).select_related("faction")
    left = {row.faction.key: row.doctrine for row in rows}
    doctrines = {
        side.key: side_doctrine(left.get(side.key), left.values(), (u.key for u in side.units))
        for side in setup.sides
    }
    return Premise(setup=setup, known=tuple(doctrines), doctrines=doctrines)


def _fit_units(war: KnownMap, groups: Sequence[Group]) -> list[Unit]:
    rows = units_in_full().filter(
        force__faction__in=[war.factions[group.faction] for group in groups],
        group__key__in=[group.key for group in groups],
        status=UnitStatus.ACTIVE,
    )
    elements = Prefetch("elements", Element.objects.select_related("design"))
    return [u for u in rows.prefetch_related(None).prefetch_related(elements) if u.fit_elements]


def _army(war: KnownMap, groups: Sequence[Group], role: Role, units: Sequence[Unit]) -> Army:
    """Of the strongest group's side, since enemies of each other do not stand together."""
    strongest = max(groups, key=lambda group: group.points)
    friends = {g.key for g in groups if war.board.side_of(g) == war.board.side_of(strongest)}
    leader = war.factions[strongest.faction]
    return Army(
        leader.key, leader.name, role, [u for u in units if u.group and u.group.key in friends]
    )


def _under_fog(war: KnownMap, place: Sector, attacker: Group) -> tuple[Premise, str]:
    premise, sides = _premise(war, place, [[attacker]]), war.board.sides
    setup, own = premise.setup, sides[attacker.faction]
    news = [each for each in sightings_in(war, place.key) if sides.get(each.faction) != own]
    wanting = "nobody has seen its size" if news else "no enemy is known to be there"
    facts = sighted(news) or Intelligence(attacker.points, f"your own strength, since {wanting}")
    units, types = tuple(_from_rosters(setup.ruleset, news)), list(facts.types)
    for brief in (brief for each in news for brief in each.roster):
        if library_unit(setup.ruleset, "", brief.name, brief.designs):
            types.remove(brief.symbol)
    library = library_designs(setup.ruleset)
    designs = {e.design: library[e.design] for unit in units for e in unit.elements}
    enemy = SideSetup(key=ENEMY, name="The enemy", role=DEFENDER.key, units=units)
    setup = replace(setup, sides=(*setup.sides, enemy), designs=setup.designs | designs)
    premise = replace(premise, setup=setup, assumption=facts.assumption(), types=tuple(types))
    return premise, facts.grounds


def _from_rosters(ruleset: str, news: Sequence[Sighting]) -> Iterator[UnitSetup]:
    """A roster names designs, so only those of the library can be fielded as they are."""
    briefs = (brief for each in news for brief in each.roster)
    for number, brief in enumerate(briefs, 1):
        if unit := library_unit(ruleset, f"sighted/{number}", brief.name, brief.designs):
            yield replace(
                unit, quality=brief.quality, leadership=brief.leadership, command=brief.command
            )
