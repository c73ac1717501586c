"""The end of a turn: retreats, control, upkeep and the score. The caller holds the lock."""

from msgspec.structs import replace

from campaign.atlas.models import Control
from campaign.forces.models import ON_STRENGTH, Element
from campaign.history.models import Heading
from campaign.logistics import phases
from campaign.theatre.groups import empty_groups_disband
from campaign.theatre.models import Clash
from campaign.theatre.opening import turn_open
from campaign.theatre.proceedings import Proceedings
from campaign.theatre.scoring import tallies_record
from campaign.theatre.steps import Stage, steps_run
from campaign.theatre.work import phase_enter
from campaign.war.models import Phase, Turn
from campaign.war.services import campaign_finish
from rules.campaign.rolls import Roller
from rules.campaign.theatre.contact import Fight
from rules.campaign.theatre.orders import OrderKind, counted
from rules.campaign.theatre.retreats import Retreat, Way, nearest_friendly, retreats
from rules.campaign.theatre.victory import sectors_taken, verdict


def turn_close(turn: Turn) -> None:
    fights = _clashes_settle(turn)
    proceedings = Proceedings(turn)
    driven_out = _retreat(proceedings, fights)
    _take_control(proceedings)
    _gather_remnants(proceedings)

    fought = {key for fight in fights for key in fight.groups}
    proceedings.flush()
    phases.upkeep(
        turn,
        refit=set(proceedings.ordered_to(OrderKind.REFIT)) - fought,
        hold=set(proceedings.ordered_to(OrderKind.HOLD)) - driven_out,
    )
    empty_groups_disband(turn)
    proceedings.refresh()
    steps_run(proceedings, Stage.UPKEEP)

    proceedings.look_around()
    settings = replace(turn.rules, turn_limit=turn.campaign.rules.turn_limit)
    ending = verdict(tallies_record(proceedings), turn.number, settings)
    proceedings.save()
    phase_enter(turn, Phase.OVER)
    if ending:
        winners = [proceedings.factions[key] for key in ending.winners]
        campaign_finish(turn, winners, ending.why)
    else:
        turn_open(proceedings)


def _clashes_settle(turn: Turn) -> list[Fight]:
    """Those already beaten in a clash that is carried fall back now, with everyone else."""
    clashes = list(turn.clashes.all())
    fights = [clash.fight for clash in clashes]
    turn.clashes.filter(state=Clash.State.DECIDED).update(state=Clash.State.SETTLED)
    for clash in clashes:
        if clash.state == Clash.State.FIGHTING:
            clash.set_fight(replace(clash.fight, repulsed=()))
            clash.save(update_fields=["fight_json"])
    return fights


def _retreat(proceedings: Proceedings, fights: list[Fight]) -> set[str]:
    if not any(fight.repulsed for fight in fights):
        return set()
    turn, board = proceedings.turn, proceedings.board
    made = retreats(board, fights, phases.supply_distances(turn))
    cut_off = proceedings.elements_of(r.group for r in made if r.way is Way.BROKE_OUT)
    giving_up = proceedings.elements_of((r.group for r in made if not r.to), ON_STRENGTH)
    fallen: list[Element] = []
    for retreat in made:
        lost = _break_out(proceedings, retreat, cut_off[retreat.group])
        fallen += lost
        _report(proceedings, retreat, len(lost))
        if conduct := proceedings.conduct.get(retreat.group):
            conduct.retreated_to = retreat.to
    moved = {retreat.group: retreat.to for retreat in made if retreat.to}
    proceedings.place(moved)
    phases.marches_charge(turn, dict.fromkeys(moved, 1))
    prisoners = [element for elements in giving_up.values() for element in elements]
    for elements, why in ((fallen, "Lost breaking out"), (prisoners, "Surrendered")):
        if elements:
            phases.elements_lose(turn, elements, why)
            proceedings.refresh()
    return {retreat.group for retreat in made}


def _break_out(proceedings: Proceedings, retreat: Retreat, roster: list[Element]) -> list[Element]:
    turn, faction, lost = proceedings.turn, proceedings.board.groups[retreat.group].faction, []
    dice = turn.dice()
    for element in roster:
        roller = Roller(dice, element.battle_key, element.name)
        if not roller.passes("breaking out", turn.rules.break_out_needs):
            lost.append(element)
        proceedings.record(faction, roller.checks, element.unit_id)
    return lost


def _report(proceedings: Proceedings, retreat: Retreat, lost: int) -> None:
    group, name = proceedings.board.groups[retreat.group], proceedings.board.atlas.name
    if retreat.way is Way.SURRENDERED:
        text = f"{group.name} had nowhere to go, and surrendered in {name(group.sector)}."
        public = f"A group of {proceedings.names([group.key])} surrendered in {name(group.sector)}."
        proceedings.tell(None, Heading.BATTLE, public, group.sector)
    else:
        toll = f", losing {counted(lost, 'element')}" * (retreat.way is Way.BROKE_OUT)
        text = f"{group.name} {retreat.way} from {name(group.sector)} to {name(retreat.to)}{toll}."
    proceedings.tell(group.faction, Heading.MOVEMENT, text, retreat.to or group.sector)


def _take_control(proceedings: Proceedings) -> None:
    board, campaign, factions = proceedings.board, proceedings.campaign, proceedings.factions
    taken = sectors_taken(board)
    for sector, faction in taken.items():
        loser = f" from {factions[board.control[sector]]}" if sector in board.control else ""
        text = f"{factions[faction]} took {board.atlas.name(sector)}{loser}."
        proceedings.tell(None, Heading.TERRITORY, text, sector)
    Control.objects.bulk_create(
        (Control(campaign=campaign, sector=s, faction=factions[f]) for s, f in taken.items()),
        update_conflicts=True,
        unique_fields=["campaign", "sector"],
        update_fields=["faction"],
    )
    proceedings.board = replace(board, control={**board.control, **taken})


def _gather_remnants(proceedings: Proceedings) -> None:
    """Wrecks and stragglers with nobody to guard them go to the rear, or else are lost."""
    board = proceedings.board
    remnants = [group for _, group in sorted(board.groups.items()) if not group.units]
    refuges = {g.key: nearest_friendly(board, g) for g in remnants if not g.locked}
    moved = {key: to for key, to in refuges.items() if to and to != board.groups[key].sector}
    for key, sector in moved.items():
        text = f"What is left of {board.groups[key].name} gathered in {board.atlas.name(sector)}."
        proceedings.tell(board.groups[key].faction, Heading.MOVEMENT, text, sector)
    proceedings.place(moved)
    stranded = proceedings.elements_of((key for key, to in refuges.items() if not to), ON_STRENGTH)
    if lost := [element for elements in stranded.values() for element in elements]:
        phases.elements_lose(proceedings.turn, lost, "Surrendered")
