"""What is waiting for someone, across all their campaigns, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Subquery
from django.urls import reverse

from accounts.errands import Errand
from accounts.models import User
from campaign.forces.models import Force, UnitStatus
from campaign.forces.roll_call import units_at_a_glance
from campaign.logistics.models import Holding
from campaign.logistics.needs import Needs
from campaign.war.models import Campaign, Engagement, Faction, Membership, Turn
from jobs.models import Job, State


def campaign_errands(user: User) -> list[Errand]:
    open_wars = user.memberships.exclude(campaign__status=Campaign.Status.FINISHED)
    memberships = list(open_wars.select_related("campaign", "faction").order_by("-id"))
    desk = _Desk(memberships)
    return [errand for membership in memberships for errand in desk.errands(membership)]


class _Desk:
    def __init__(self, memberships: list[Membership]) -> None:
        campaigns = [membership.campaign for membership in memberships]
        turns = Turn.objects.filter(campaign__in=campaigns, abandoned=False)
        later = turns.filter(campaign=OuterRef("campaign"), number__gt=OuterRef("number"))
        fighting = Engagement.objects.filter(turn=OuterRef("pk"), applied_at=None)
        turns = turns.exclude(Exists(later)).select_related("rung")
        turns = turns.annotate(battle=Subquery(fighting.values("battle__uuid")[:1]))
        self._turns = {t.campaign_id: t for t in turns.defer("checkpoint", "rung__scenario")}
        self._battles = {pk: turn.battle for pk, turn in self._turns.items()}
        umpired = [m.campaign.scope for m in memberships if m.role == Membership.Role.UMPIRE]
        failed = Job.objects.filter(scope__in=umpired, state=State.FAILED)
        self._failed = Counter(failed.values_list("scope", flat=True))
        forces = Force.objects.filter(faction__campaign__in=campaigns)
        self._forces = list(forces.select_related("faction"))
        linked = [m.faction for m in memberships if m.faction and not m.campaign.has_map]
        self._needs = self._needs_by_faction(linked)

    def errands(self, membership: Membership) -> Iterator[Errand]:
        campaign, faction = membership.campaign, membership.faction
        home, rung = campaign.get_absolute_url(), self._turns[campaign.pk].rung
        is_umpire = membership.role == Membership.Role.UMPIRE
        if is_umpire and self._failed[campaign.scope]:
            yield Errand(campaign, "bad", "Background work has failed.", "See why", home)
        yield from self._force_errands(membership)
        if campaign.is_mustering:
            if is_umpire:
                yield Errand(campaign, "signal", "The war is waiting to start.", "Set it up", home)
        elif campaign.has_map:
            return
        elif battle := self._battles.get(campaign.pk):
            url = reverse("battles:detail", args=[battle])
            text = f"A battle is on: {rung}."
            yield Errand(campaign, "info", text, "Go to it", url, matter=url, detail=-1)
        else:
            if faction and (wants := _wants(self._needs[faction.pk])):
                url = reverse("logistics:supply", args=[campaign.slug, faction.key])
                yield Errand(
                    campaign, "warn", f"Before the next battle: {wants}.", "See to it", url
                )
            if is_umpire:
                yield Errand(
                    campaign, "signal", f"The next battle is ready: {rung}.", "Go to it", home
                )

    def _force_errands(self, membership: Membership) -> Iterator[Errand]:
        campaign, faction = membership.campaign, membership.faction
        forces = [f for f in self._forces if f.faction and f.faction.campaign_id == campaign.pk]
        waiting = sum(force.status == Force.Status.SUBMITTED for force in forces)
        if waiting and membership.role == Membership.Role.UMPIRE:
            text = f"{waiting} forces are" if waiting > 1 else "A force is"
            url = reverse("forces:muster", args=[campaign.slug])
            yield Errand(campaign, "signal", f"{text} waiting for approval.", "Review", url)
        theirs = [force for force in forces if force.faction == faction]
        for force in theirs:
            url = force.get_absolute_url()
            if force.status == Force.Status.RETURNED:
                yield Errand(campaign, "warn", f"The umpire returned {force}.", "See why", url)
            elif force.status == Force.Status.DRAFT and campaign.is_mustering:
                yield Errand(campaign, "signal", f"{force} has not been sent in.", "Finish it", url)
        if faction and not theirs:
            if campaign.is_mustering:
                action, url = "Choose one", campaign.get_absolute_url()
            else:  # The ready-made forces are no longer on offer.
                action, url = "Bring one", reverse("forces:muster", args=[campaign.slug])
            yield Errand(campaign, "signal", f"{faction} needs a force.", action, url)

    def _needs_by_faction(self, factions: list[Faction]) -> dict[int, list[Needs]]:
        if not factions:
            return {}
        held: dict[int, dict[str, int]] = defaultdict(dict)
        holdings = Holding.objects.filter(account__faction__in=factions)
        for pk, store, quantity in holdings.values_list("account__unit", "store", "quantity"):
            held[pk][store] = quantity
        settings = {faction.pk: self._turns[faction.campaign_id].rules for faction in factions}
        needs = defaultdict(list)
        for unit in units_at_a_glance(list(settings)):
            faction = unit.force.faction_id or 0
            needs[faction].append(Needs(unit, held[unit.pk], settings[faction]))
        return needs


def _wants(everyone: list[Needs]) -> str:
    units = [needs for needs in everyone if needs.unit.is_active]
    destroyed = [needs.unit.name for needs in everyone if needs.unit.status == UnitStatus.DESTROYED]
    short = [needs.unit.name for needs in units if needs.lacking]
    broken = [repair.element.name for needs in units for repair in needs.repairs]
    lost = [vacancy.element.name for needs in units for vacancy in needs.vacancies]
    clauses = (
        _clause(short, "is short of stores", "units are short of stores"),
        _clause(broken, "needs repair", "vehicles need repair"),
        _clause(lost, "has not been replaced", "losses have not been replaced"),
        _clause(destroyed, "can be re-formed", "destroyed units can be re-formed"),
    )
    return ", ".join(filter(None, clauses))


def _clause(names: list[str], one: str, many: str) -> str:
    if len(names) > 1:
        return f"{len(names)} {many}"
    return f"{names[0]} {one}" if names else ""
