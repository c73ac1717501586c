"""Players who leave, and what becomes of their forces (CA-36)."""

from contextlib import suppress

from django.db import transaction

from accounts.models import User
from battles.models import LIVE, Mode, Seat
from campaign.bulletins.telling import removal_tell
from campaign.desk.models import Correction, Departure
from campaign.desk.record import Pen, pen_for
from campaign.desk.units import Condition, element_set, unit_enter
from campaign.forces.models import ElementStatus
from campaign.logistics.models import Purchase
from campaign.logistics.purchases import purchase_cancel
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.rear import rear_of
from campaign.offtable.reinforcements import reinforcement_cancel
from campaign.offtable.selectors import still_to_land
from campaign.theatre.groups import empty_groups_disband
from campaign.theatre.models import GivenOrder, Readiness
from campaign.theatre.unplayed import side_leave_to_computer
from campaign.war.members import campaign_invite, campaign_join
from campaign.war.models import Campaign, Faction, Membership, Phase
from campaign.war.turns import require_running, require_unfinished
from core.errors import RefusedError

Sequel = Departure.Sequel


@transaction.atomic
def member_leave(campaign: Campaign, user: User, *, reason: str, by: User) -> Departure | None:
    """Their access ends at once, and their orders stand until the umpire settles the departure.

    An umpire gives up only their faction. A spectator leaves nothing to settle.
    """
    pen = pen_for(campaign, by, reason, running=False)
    member = campaign.memberships.filter(user=user).first()
    if member is None:
        return None
    faction, is_umpire = member.faction, member.role == Membership.Role.UMPIRE
    if is_umpire and faction is None:
        raise RefusedError("umpire_stays", "A war cannot do without its umpire.", status=409)
    if is_umpire:
        campaign.memberships.filter(pk=member.pk).update(faction=None)
    else:
        if by != user:
            removal_tell(member, pen.reason)
        member.delete()
    Seat.objects.filter(battle__engagement__turn__campaign=campaign, user=user).delete()
    if faction is None:
        return None
    Readiness.objects.filter(turn=pen.turn, user=user).delete()
    pen.write(
        Correction.Kind.PLAYERS, f"{user} has left {faction}{', and now sees all' * is_umpire}"
    )
    return None if campaign.is_finished else faction.departures.create(user=user)


@transaction.atomic
def departure_settle(
    departure: Departure,
    sequel: str,
    *,
    orders_stand: bool,
    substitute: str = "",
    reason: str,
    by: User,
) -> None:
    """With no `substitute` named, one is invited by a link. Asking again does nothing."""
    faction = departure.faction
    pen = pen_for(faction.campaign, by, reason, running=False)
    require_unfinished(faction.campaign)
    if not Departure.objects.filter(pk=departure.pk, sequel="").update(sequel=sequel):
        return
    if not (orders_stand or (pen.turn.is_resolved and faction.campaign.has_map)):
        pending = (GivenOrder.Status.IN_FORCE, GivenOrder.Status.REQUESTED)
        theirs = pen.turn.orders.filter(by=departure.user, group__force__faction=faction)
        theirs.filter(status__in=pending).update(status=GivenOrder.Status.REFUSED)
        pen.tell(faction, f"The orders that {departure.user} gave for this turn are cancelled.")
    match sequel:
        case Sequel.SUBSTITUTE:
            summary = _substitute(pen, departure, substitute)
        case Sequel.COMPUTER:
            summary = _hand_to_computer(faction)
        case Sequel.WITHDRAWN:
            summary = _withdraw(pen, departure)
        case _:
            summary = f"The force of {departure.user} stays with {faction}"
    pen.write(Correction.Kind.PLAYERS, summary)


@transaction.atomic
def player_replace(
    member: Membership,
    sequel: str,
    *,
    orders_stand: bool,
    substitute: str = "",
    reason: str,
    by: User,
) -> None:
    if departure := member_leave(member.campaign, member.user, reason=reason, by=by):
        departure_settle(
            departure,
            sequel,
            orders_stand=orders_stand,
            substitute=substitute,
            reason=reason,
            by=by,
        )


def _substitute(pen: Pen, departure: Departure, name: str) -> str:
    faction, campaign = departure.faction, pen.turn.campaign
    if not (name := name.strip()):
        campaign_invite(campaign, faction, by=pen.by)
        return f"A substitute is invited to take over from {departure.user} in {faction}"
    heir = User.objects.filter(username__iexact=name, is_active=True).first()
    if heir is None:
        message = f'Nobody signs in as "{name}". Leave it empty to get an invitation link.'
        raise RefusedError("no_such_user", message, "substitute")
    if campaign.memberships.filter(user=heir).exclude(role="spectator").exclude(faction=faction):
        message = f"{heir} knows another faction's secrets, so cannot take over {faction}."
        raise RefusedError("knows_too_much", message, "substitute", status=409)
    campaign_join(campaign, heir, faction)
    faction.forces.filter(owner=departure.user).update(owner=heir)
    return f"{heir} takes over from {departure.user} in {faction}"


def _hand_to_computer(faction: Faction) -> str:
    if player := faction.memberships.first():
        message = f"{player.user} still plays {faction}, and the computer shares no faction."
        raise RefusedError("has_players", message, "sequel", status=409)
    Faction.objects.filter(pk=faction.pk).update(is_computer=True)
    for part in faction.participations.filter(
        engagement__battle__status__in=LIVE, supporting=False
    ):
        battle = part.engagement.battle
        allies = part.engagement.participants.filter(side=part.side, supporting=False)
        if allies.filter(faction__is_computer=False, left_to_computer=False).exists():
            continue
        if not battle.begun or battle.mode == Mode.ONLINE:
            # One that only people can fight stays on the umpire's desk.
            with suppress(RefusedError), transaction.atomic():
                side_leave_to_computer(battle, part.side)
    return f"The computer takes over {faction}"


def _withdraw(pen: Pen, departure: Departure) -> str:
    """The leaver's own force or, with no player left, all that the faction has."""
    faction, campaign, rung = departure.faction, pen.turn.campaign, pen.turn.rung
    require_running(campaign)
    wholly = not faction.memberships.exists()
    if wholly and rung and faction.pk in (rung.attacker_id, rung.defender_id):
        message = f"{faction} is due to fight {rung}. Hand it to the computer, or end the war."
        raise RefusedError("due_to_fight", message, "sequel", status=409)
    on_order = Purchase.objects.filter(faction=faction).on_order()
    for purchase in (
        on_order if wholly else on_order.filter(element__unit__force__owner=departure.user)
    ):
        purchase_cancel(purchase, by=pen.by)
    with rear_of(pen.turn, faction) as rear:
        staff = Quartermaster(rear, faction)
        units = [u for u in staff.units if wholly or u.force.owner_id == departure.user_id]
        if not units:
            message = f"{departure.user} brought no force of their own to {faction}."
            raise RefusedError("no_force", message, "sequel", status=409)
        if any(unit.engagement_id for unit in units):
            message = f"{faction} is in a battle. Settle that first, and then withdraw the force."
            raise RefusedError("in_battle", message, "sequel", status=409)
        for unit in units:
            for element in unit.establishment:
                element_set(staff, element, Condition(ElementStatus.STRUCK_OFF))
            unit_enter(staff, unit, pen, "Withdrawn from the war", [])
    if campaign.has_map and pen.turn.phase == Phase.ORDERS:
        empty_groups_disband(pen.turn)  # Otherwise they go as the turn ends.
    if wholly:
        faction.controls.all().delete()
        for coming in still_to_land(faction.reinforcements.all()):
            reinforcement_cancel(coming, by=pen.by)
    return f"{faction if wholly else f'The force of {departure.user}'} is withdrawn from the war"
