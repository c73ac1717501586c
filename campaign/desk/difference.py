"""All that another version of a battle changes in today's war, worked out in memory (CA-34)."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import msgspec

from campaign.desk.debts import Debts
from campaign.desk.models import Change, LooseEnd
from campaign.desk.record import Pen, changes_among
from campaign.desk.redrawing import Redrawing, redrawing_of
from campaign.desk.reposting import Reposting
from campaign.desk.secrets import sight_of
from campaign.desk.units import Condition, element_set, unit_enter
from campaign.desk.versions import Scores, Versions, versions_of
from campaign.forces.models import ON_STRENGTH, Element, ElementStatus, Unit
from campaign.history.models import Effect, Revision
from campaign.logistics.models import Account, Cause
from campaign.logistics.quartermaster import Quartermaster, staffs_of
from campaign.logistics.rear import Rear
from campaign.records import STANDING
from campaign.war.access import campaign_standing
from campaign.war.models import Engagement, Faction, Participant
from campaign.war.uncredited import uncredited_share
from core.errors import RefusedError
from rules.campaign.aftermath import ElementAftermath
from rules.campaign.allies import captor_in, outcome_of
from rules.campaign.ladder import Outcome, income
from rules.campaign.salvage import Sequel
from rules.campaign.settings import share
from rules.campaign.stores import REQUISITION, SPARES
from rules.campaign.theatre.forfeits import conceded_early
from rules.engine.report import Report

RESULT = ("outcome", "victory_points", "points_destroyed", "points_lost", "forfeited")
_AS_A_NOUN = {"win": "a win", "draw": "a draw", "loss": "a defeat", "": "void"}
_THE_MAP_STANDS = "Retreats and the sector's control still follow the first report."


class Consequence(msgspec.Struct):
    """What an amendment does beyond its campaign, such as to a league's table."""

    where: str
    changes: list[Change]
    note: str = ""


class KnownDifference(msgspec.Struct):
    standings: list[Change]
    changes: list[Change]
    loose_ends: list[str]
    hides_some: bool
    consequences: list[Consequence]
    can_redraw: bool
    on_the_map: list[Change]  # what redrawing the map would change
    hides_the_map: bool  # whether it can be redrawn, and how, would give enemy positions away


class Difference:
    """From the `old` report to the `new`. Either is None for a void battle."""

    def __init__(
        self,
        pen: Pen,
        engagement: Engagement,
        old: Report | None,
        new: Report | None,
        corrected: Mapping[int, Scores] | None = None,
    ) -> None:
        self.pen, self.engagement, self.old, self.new = pen, engagement, old, new
        self.standings: list[Change] = []  # which every member may know
        self.changes: dict[Faction, list[Change]] = {}
        self.loose_ends: list[LooseEnd] = []
        self.consequences: list[Consequence] = []
        self._map_ends: list[LooseEnd] = []
        self._debts = Debts(pen.turn, engagement)
        self.parts = list(engagement.participants.select_related("faction"))
        self.results_before = self.results()
        self._rear = Rear(pen.turn, *(part.faction for part in self.parts))
        self._staffs = {staff.faction.pk: staff for staff in staffs_of(self._rear)}
        self._versions = versions_of(engagement, new, corrected or {})
        later = Effect.objects.filter(STANDING, engagement__applied_at__gt=engagement.applied_at)
        later = later.filter(unit__in=[each.effect.unit_id for each in self._versions])
        self._fought_since = set(later.values_list("unit", flat=True))
        for versions in self._versions:
            if versions.old != versions.new:
                self._unit(versions)
                self._captures(versions)
        for part in self.parts:
            self._result(part)
        self.loose_ends += self._debts.new
        self.redrawing: Redrawing | None = None
        if self._map_ends:
            self.redrawing = redrawing_of(pen, engagement, new)

    def known_to(self, sight: Collection[str]) -> KnownDifference:
        redrawing = self.redrawing
        is_hidden = redrawing is not None and redrawing.is_hidden_from(sight)
        shown = redrawing if redrawing and redrawing.does_anything and not is_hidden else None
        return KnownDifference(
            self.standings,
            [
                msgspec.structs.replace(change, subject=f"{faction}: {change.subject}")
                for faction, changes in self.changes.items()
                if faction.key in sight
                for change in changes
            ],
            [each.text for each in self.loose_ends if each.faction.key in sight],
            hides_some=any(part.faction.key not in sight for part in self.parts),
            consequences=self.consequences,
            can_redraw=is_hidden or shown is not None,
            on_the_map=list(shown.changes(sight)) if shown else [],
            hides_the_map=is_hidden,
        )

    def redraw(self) -> None:
        """Put the map right, if that can be done, in place of leaving it to the umpire."""
        if self.redrawing and self.redrawing.does_anything:
            self.redrawing.apply(self.pen)
            self.loose_ends = [each for each in self.loose_ends if each not in self._map_ends]

    def results(self) -> dict[str, dict[str, Any]]:
        return {part.faction.key: result_of(part) for part in self.parts}

    def save(self) -> None:
        self._rear.save()
        Revision.objects.bulk_create(
            Revision(turn=self.pen.turn, effect=each.effect, data=msgspec.to_builtins(each.new))
            for each in self._versions
            if each.old != each.new
        )
        Participant.objects.bulk_update(self.parts, RESULT)
        self._debts.save()
        LooseEnd.objects.bulk_create(self.loose_ends)

    def _unit(self, versions: Versions) -> None:
        then = versions.effect.unit
        staff = self._staffs[then.force.faction_id or 0]
        self._require_no_hidden_battle(staff)
        unit = next((each for each in staff.units if each.pk == then.pk), then)
        posting = Reposting(staff, self.engagement, versions, unit, unit.pk in self._fought_since)
        posting.post_elements(self._heirs)
        if unit is then:
            self._leave(staff, f"{unit} has since been merged, so only its elements are amended.")
        else:
            posting.post_the_rest(self._debts)
            self._rear.journal.history(unit, *posting.tallies())
            self._enter(staff, unit, posting.changes)
        for heir, changes in posting.elsewhere.items():
            self._enter(staff, heir, changes)
        fresh = [c for c in versions.new.checks if (c.subject, c.purpose) not in versions.rolled]
        self._rear.journal.rolls(staff.faction, unit, fresh)
        self.loose_ends += posting.loose_ends

    @cached_property
    def _heirs(self) -> dict[tuple[int, str], tuple[int, str]]:
        """Where each transferred element went, by its unit's primary key and its own key."""
        moved = Element.objects.filter(
            came_from__status=ElementStatus.TRANSFERRED, unit__force__faction__in=self._staffs
        ).exclude(status=ElementStatus.UNDONE)
        rows = moved.values_list("came_from__unit", "came_from__key", "unit", "key")
        return {(unit, key): (heir, new_key) for unit, key, heir, new_key in rows}

    @cached_property
    def _hidden(self) -> set[str]:
        """The factions here whose secrets an umpire who plays has not opened."""
        campaign, by = self.pen.turn.campaign, self.pen.by
        standing = campaign_standing(by, campaign)
        if not standing.commands:
            return set()
        return {part.faction.key for part in self.parts} - sight_of(campaign, standing, by)

    def _require_no_hidden_battle(self, staff: Quartermaster) -> None:
        """All know that a faction is fighting. A refusal for one unit would say with which."""
        if any(unit.engagement_id for unit in staff.units) and staff.faction.key in self._hidden:
            message = (
                f"{staff.faction} is in a battle now, and you may not know with which units. "
                "Wait until the battle is over, or open its secrets."
            )
            raise RefusedError("in_battle", message, status=409)

    def _enter(self, staff: Quartermaster, unit: Unit, changes: list[Change]) -> None:
        if changes and unit.engagement_id:
            message = (
                "That changes a unit that is in a battle now. Post it once the battle is over."
            )
            raise RefusedError("in_battle", message, status=409)
        unit_enter(staff, unit, self.pen, f"{self.engagement} was amended", changes)
        self._note(
            staff, *(Change(f"{unit}, {each.subject}", each.was, each.now) for each in changes)
        )

    def _captures(self, versions: Versions) -> None:
        was, now = (
            {fate.key: fate for fate in each.elements if fate.sequel is Sequel.CAPTURED}
            for each in (versions.old, versions.new)
        )
        old, new = self._holder(self.old), self._holder(self.new)
        for key, fate in was.items():
            if old and (key not in now or new is not old):
                self._give_up(old, versions.effect.unit, fate)
        for key, fate in now.items():
            if new and (key not in was or new is not old):
                self._leave(new, f"It should have captured {fate.name}, and has not been given it.")

    def _give_up(self, captor: Quartermaster, owner: Unit, fate: ElementAftermath) -> None:
        self._require_no_hidden_battle(captor)
        taken = owner.elements.filter(key=fate.key.rpartition(".")[2])
        prizes = set(taken.filter(went_to__captured=True).values_list("went_to", flat=True))
        if not prizes:
            spares = share(fate.points, self.engagement.turn.rules.stripped_percent)
            self._take_back(captor, captor.store_room, SPARES, spares)
            return
        for unit in captor.units:
            for prize in (e for e in unit.elements_that_are(*ON_STRENGTH) if e.pk in prizes):
                change = Change(prize.name, str(Condition.of(prize)), "given back")
                element_set(captor, prize, Condition(ElementStatus.LOST))
                self._enter(captor, unit, [change])
                return
        self._leave(captor, f"It never captured {fate.name}, which it has since lost or moved.")

    def _holder(self, report: Report | None) -> Quartermaster | None:
        key = captor_in(self.engagement.battle.setup, report) if report else None
        return next((each for each in self._staffs.values() if each.faction.key == key), None)

    def _result(self, part: Participant) -> None:
        was, staff, rules = (
            result_of(part),
            self._staffs[part.faction_id],
            self.engagement.turn.rules,
        )
        own = [v.new for v in self._versions if v.effect.unit.force.faction_id == part.faction_id]
        part.outcome = ""
        if self.new:
            stands = self.old is not None and self.old.winner == self.new.winner
            part.forfeited &= stands and self.old is not None and self.old.turns == self.new.turns
            part.forfeited |= part.side == conceded_early(self.new, rules)
            outcome = outcome_of(part.faction.key, part.side, self.new)
            part.outcome = Outcome.LOSS if part.forfeited else outcome
        part.forfeited &= self.new is not None
        part.victory_points = rules.victory_points * (part.outcome == "win" and not part.supporting)
        part.points_destroyed = sum(each.points_destroyed for each in own)
        if self.new:
            setup = self.engagement.battle.setup
            part.points_destroyed += uncredited_share(part, self.parts, setup, self.new)
        part.points_lost = sum(each.points_lost for each in own)
        self.standings += changes_among(
            (f"{part.faction}, result", was["outcome"] or "void", part.outcome or "void"),
            *(
                (f"{part.faction}, {name.replace('_', ' ')}", was[name], getattr(part, name))
                for name in RESULT[1:4]
            ),
        )
        if was["forfeited"] != part.forfeited:
            state = (
                "is due, and has not been taken" if part.forfeited else "has not been given back"
            )
            self._leave(staff, f"The confidence and elements that a forfeit costs: that {state}.")
        if not self._rear.campaign.has_map:
            self._income(staff, was["outcome"], part.outcome)
        elif was["outcome"] != part.outcome and not part.supporting:
            old, new = (_AS_A_NOUN[each] for each in (was["outcome"], part.outcome))
            self._leave(staff, f"It was {old} and is now {new}. {_THE_MAP_STANDS}")
            self._map_ends.append(self.loose_ends[-1])

    def _income(self, staff: Quartermaster, was: str, now: str) -> None:
        """Between linked battles, a loser is paid more."""
        players, rules = self._rear.players(staff.faction), self.engagement.turn.rules
        paid, due = (income(Outcome(each or "draw"), players, rules) for each in (was, now))
        books = staff.books
        if due < paid:
            self._take_back(staff, books.treasury, REQUISITION, paid - due)
        elif refund := self._debts.left_of(
            staff.faction, None, +Counter({REQUISITION: due - paid})
        ):
            after = staff.funds + refund[REQUISITION]
            self._note(staff, Change("Requisition", f"{staff.funds:,}", f"{after:,}"))
            books.move(books.home, books.treasury, refund, Cause.UMPIRE, self._why)

    def _take_back(self, staff: Quartermaster, account: Account, store: str, owed: int) -> None:
        books = staff.books
        held = books.held(account).get(store, 0) if account.uuid != books.on_order.uuid else 0
        taken = min(held, owed)
        books.move(account, books.home, {store: taken}, Cause.UMPIRE, self._why)
        self._note(staff, *changes_among((store.capitalize(), f"{held:,}", f"{held - taken:,}")))
        self._debts.owe(staff.faction, None, {store: owed - taken})

    @property
    def _why(self) -> str:
        return f"Amendment of {self.engagement}"

    def _note(self, staff: Quartermaster, *changes: Change) -> None:
        if changes:
            self.changes.setdefault(staff.faction, []).extend(changes)

    def _leave(self, staff: Quartermaster, text: str) -> None:
        text = f"{staff.faction}, {self.engagement}: {text}"
        self.loose_ends.append(LooseEnd(turn=self.pen.turn, faction=staff.faction, text=text))


def result_of(part: Participant) -> dict[str, Any]:
    return {name: getattr(part, name) for name in RESULT}
