"""Each faction's figures at the end of a turn (CA-6)."""

from campaign.forces.models import Force, Unit, UnitStatus
from campaign.history.models import Heading
from campaign.logistics import phases
from campaign.theatre.proceedings import Proceedings
from campaign.war.models import Tally
from campaign.war.selectors import Score, scores_of
from rules.campaign.theatre.victory import Position, held_for, worth


def tallies_record(proceedings: Proceedings) -> list[Position]:
    """The muster is tallied too, for the charts, but scores nothing."""
    turn, campaign, board = proceedings.turn, proceedings.campaign, proceedings.board
    earlier = Tally.objects.filter(
        turn__campaign=campaign, turn__number=turn.number - 1, turn__abandoned=False
    )
    before = {tally.faction.key: tally for tally in earlier.select_related("faction")}
    held = {board.sides[key]: tally.held_for for key, tally in before.items()}
    armed = Unit.objects.filter(
        force__faction__campaign=campaign,
        force__status=Force.Status.APPROVED,
        status=UnitStatus.ACTIVE,
    )
    with_units = set(armed.order_by().values_list("force__faction", flat=True).distinct())
    supply, tallies = phases.supply_distances(turn), []
    scores = scores_of(campaign, list(proceedings.factions.values()))
    for score in sorted(scores, key=lambda score: score.faction.number):
        faction = score.faction
        tally = _tally(proceedings, score, supply.get(faction.key, {}))
        tally.held_for = held_for(board, board.sides[faction.key], held) if turn.number else 0
        tally.is_out = not tally.sectors and faction.pk not in with_units
        if tally.is_out and not (faction.key in before and before[faction.key].is_out):
            proceedings.tell(None, Heading.TERRITORY, f"{faction} is out of the war.")
        tallies.append(tally)
    return [
        Position(
            faction=tally.faction.key,
            side=board.sides[tally.faction.key],
            victory_points=tally.victory_points,
            points_destroyed=tally.points_destroyed,
            held_for=tally.held_for,
            is_out=tally.is_out,
        )
        for tally in Tally.objects.bulk_create(tallies)
    ]


def _tally(proceedings: Proceedings, score: Score, supplied: dict[str, int]) -> Tally:
    board, turn, key = proceedings.board, proceedings.turn, score.faction.key
    sectors = [sector for sector in board.atlas.sectors if board.control.get(sector.key) == key]
    groups = [group for group in board.fielded if group.faction == key]
    scored = sum(worth(sector, board.settings) for sector in sectors) if turn.number else 0
    return Tally(
        turn=turn,
        faction=score.faction,
        sectors=len(sectors),
        objectives=sum(sector.objective for sector in sectors),
        territory_points=scored,
        victory_points=score.victory_points + scored,
        points_destroyed=score.points_destroyed,
        groups=len(groups),
        groups_in_supply=sum(group.sector in supplied for group in groups),
        elements=sum(group.elements for group in groups),
        strength=sum(group.points for group in groups),
    )
