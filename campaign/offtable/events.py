"""The umpire's table of random events, and each turn's roll on it (CA-15)."""

from collections.abc import Sequence

import msgspec
from django.db import transaction

from campaign.history.models import Bulletin, Heading
from campaign.logistics import phases
from campaign.offtable.models import EventTable
from campaign.offtable.recon import patrol_send
from campaign.theatre.proceedings import Proceedings
from campaign.war.models import Campaign, Faction
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError
from rules.campaign.offtable.events import USUAL_TABLE, Effect, Entry, die_of, entry_for, faults_in
from rules.campaign.offtable.lots import choose, table_roll
from rules.campaign.offtable.recon import free_patrol
from rules.campaign.stores import in_words, store_label
from rules.forces.cells import one_line


def event_table_of(campaign: Campaign) -> tuple[Entry, ...]:
    table = EventTable.objects.filter(campaign=campaign).first()
    return table.entries if table else USUAL_TABLE


@transaction.atomic
def event_table_set(campaign: Campaign, entries: Sequence[Entry]) -> None:
    """It serves from the next roll, and the change is announced."""
    turn = campaign_lock(campaign)
    require_unfinished(campaign)
    entries = list(map(_tidy, entries))
    for row, _, reason in faults_in(entries):
        where = "" if row is None else f"Row {row + 1}: "
        raise RefusedError("bad_event_table", where + reason, "entries")
    table = tuple(sorted(entries, key=lambda entry: entry.low))
    if table == event_table_of(campaign):
        return
    saved = {"entries_json": msgspec.to_builtins(table)}
    EventTable.objects.update_or_create(saved, campaign=campaign)
    if campaign.is_running:
        text = "The umpire has changed the table of random events, from the next roll."
        Bulletin.objects.create(turn=turn, heading=Heading.UMPIRE, text=text)


def effect_in_words(entry: Entry) -> str:
    if entry.effect.moves_stores:
        verb = "Lose" if entry.effect is Effect.LOSE else "Gain"
        return f"{verb} {in_words({entry.store: entry.amount})}"
    named = {Effect.CONVOY_LATE: "A convoy is a turn late", Effect.FREE_RECON: "A free Recon"}
    return named.get(entry.effect, entry.effect.capitalize())


def event_roll(proceedings: Proceedings) -> None:
    """Only the faction that it befalls is told."""
    turn = proceedings.turn
    if not turn.rules.random_events:
        return
    board, dice = proceedings.board, turn.dice()
    in_the_war = {group.faction for group in board.fielded} | set(board.control.values())
    factions = [faction for key, faction in proceedings.factions.items() if key in in_the_war]
    if not factions:
        return
    names = [faction.name for faction in factions]
    place, lots = choose(dice, names, "fortune", "chosen for the random event")
    faction, table = factions[place], event_table_of(proceedings.campaign)
    roll = table_roll(dice, die_of(table), "fortune", faction.name, "random event")
    proceedings.record(faction.key, [*lots, roll])
    entry = entry_for(table, roll.score)
    if entry.effect is not Effect.NOTHING:
        text = f"{entry.words} {_befall(proceedings, faction, entry)}".strip()
        proceedings.tell(faction.key, Heading.EVENT, text)


def _befall(proceedings: Proceedings, faction: Faction, entry: Entry) -> str:
    """Gives what came of it."""
    turn, why = proceedings.turn, entry.words or "A random event"
    match entry.effect:
        case Effect.CONVOY_LATE:
            convoy = phases.convoy_delay(turn, faction)
            return f"{convoy} is a turn late." if convoy else "No convoy is on the road to be late."
        case Effect.LOSE:
            if lost := phases.stores_lose(turn, faction, entry.store, entry.amount, why):
                return f"You lose {in_words({entry.store: lost})}."
            return f"You had no {store_label(entry.store)} in store to lose."
        case Effect.GAIN:
            phases.stores_gain(turn, faction, entry.store, entry.amount, why)
            return f"You gain {in_words({entry.store: entry.amount})}."
        case Effect.FREE_RECON:
            if chance := free_patrol(proceedings.board, faction.key):
                patrol_send(proceedings, *chance, turn.dice("free recon"))
                return f"{chance[0].name} makes a free Recon."
            return "No enemy is near enough to scout."
    return ""


def _tidy(entry: Entry) -> Entry:
    stores = (entry.store, entry.amount) if entry.effect.moves_stores else ()
    return Entry(entry.low, entry.high, entry.effect, one_line(entry.words), *stores)
