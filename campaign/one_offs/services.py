"""Making a one-off battle: its sides are planned, its guests join, and its forces come in."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from msgspec.structs import replace

from accounts.invitations import invitation_create, invitation_revoke, invitations_open
from accounts.models import Invitation, User
from battles.models import Seat, as_json
from battles.services import battle_create
from campaign.one_offs.armies import BROUGHT, SCENARIOS_OWN, army_named, with_army
from campaign.one_offs.models import WATCHING, OneOff
from campaign.one_offs.selectors import PURPOSE, Company
from campaign.scenarios.entries import Entry
from campaign.scenarios.selectors import ONE_OFF
from core.errors import RefusedError
from core.names import require_visible
from rules.engine.battle import Battle
from rules.engine.setup import Setup, SetupError
from rules.registry import ruleset_named


class Player(StrEnum):
    ME = "me"
    COMPUTER = "computer"
    INVITED = "invited"


@dataclass(frozen=True)
class SidePlan:
    player: Player = Player.COMPUTER
    force: str = SCENARIOS_OWN  # or BROUGHT, a ready-made force's key, or the uuid of one's own


@transaction.atomic
def one_off_create(
    entry: Entry,
    *,
    umpire: User,
    sides: Mapping[str, SidePlan],
    title: str = "",
    house_rules: Mapping[str, object] | None = None,
    points_limit: int | None = None,
    token: UUID | None = None,
) -> OneOff:
    """The computer plays any side that has no plan. The same `token` gives the same one-off."""
    User.objects.select_for_update(no_key=True).get(pk=umpire.pk)
    made = OneOff.objects.filter(uuid=token).first() if token else None
    if made and made.umpire_id == umpire.pk:
        return made
    require_visible(title, "title")
    plans = {side.key: sides.get(side.key, SidePlan()) for side in entry.setup.sides}
    if unknown := sorted(set(sides) - set(plans)):
        message = f'There is no side "{unknown[0]}". Choose from: {", ".join(plans)}.'
        raise RefusedError("no_such_side", message, "sides")
    setup = replace(entry.setup, options=_options(entry.setup, house_rules or {}))
    for side, plan in plans.items():
        if plan.force != BROUGHT:
            setup = _fielding(setup, side, plan.force, umpire, points_limit, f"{side}-force")
        elif plan.player != Player.INVITED:
            message = "Only someone whom you invite can bring a force. Choose one for this side."
            raise RefusedError("nobody_to_bring_it", message, f"{side}-force")
    one_off = OneOff.objects.create(
        uuid=token if token and not made else uuid4(),
        umpire=umpire,
        title=title or setup.scenario.title,
        scenario=entry.key,
        setup_json=as_json(setup),
        computer=[side for side, plan in plans.items() if plan.player == Player.COMPUTER],
        awaited=[side for side, plan in plans.items() if plan.force == BROUGHT],
        points_limit=points_limit,
    )
    for side, plan in plans.items():
        if plan.player == Player.ME:
            one_off.guests.create(user=umpire, side=side)
        elif plan.player == Player.INVITED:
            _link(one_off, side, umpire)
    _make_battle(one_off)
    return one_off


@transaction.atomic
def one_off_bring(one_off: OneOff, *, by: User, side: str, force: str) -> OneOff:
    """Field an awaited force. The last one makes the battle."""
    one_off = _locked(one_off)
    if side not in Company(one_off, by).mine:
        raise RefusedError("not_your_side", "You do not play that side.", "side", status=403)
    if side not in one_off.awaited:
        return one_off  # a second click, or a team-mate was quicker
    one_off.setup = _fielding(one_off.setup, side, force, by, one_off.points_limit, "force")
    one_off.setup_json = as_json(one_off.setup)
    one_off.awaited.remove(side)
    one_off.save()
    _make_battle(one_off)
    return one_off


@transaction.atomic
def one_off_call_off(one_off: OneOff) -> None:
    one_off = _locked(one_off)
    if one_off.battle_id:
        message = "Every force is in, so the battle has been made."
        raise RefusedError("battle_made", message, status=409)
    for invitation in invitations_open(PURPOSE, str(one_off.uuid)):
        invitation_revoke(invitation)
    one_off.delete()


@transaction.atomic
def one_off_invite(one_off: OneOff, *, by: User, side: str) -> Invitation:
    """A side has one open link at a time, so asking twice gives the same one."""
    company = Company(_locked(one_off), by)
    _require_host(company, side)
    return company.links.get(side) or _link(one_off, side, by)


@transaction.atomic
def one_off_withdraw_link(one_off: OneOff, *, by: User, side: str) -> None:
    company = Company(_locked(one_off), by)
    _require_host(company, side)
    if link := company.links.get(side):
        invitation_revoke(link)


def invitation_in_words(invitation: Invitation) -> str:
    one_off = OneOff.objects.filter(uuid=invitation.target).first()
    if one_off is None:
        return "a battle that has been called off"
    side = one_off.side_names.get(invitation.details["side"])
    return f"command {side} in {one_off}" if side else f"watch {one_off}"


def one_off_join(invitation: Invitation, user: User) -> str:
    one_off, side = _locked(OneOff(uuid=UUID(invitation.target))), invitation.details["side"]
    company = Company(one_off, user)
    if side != WATCHING:
        _require_free_to_play(company, side)
        if one_off.battle:
            Seat.objects.get_or_create(battle=one_off.battle, side=side, user=user)
    one_off.guests.get_or_create(user=user, side=side)
    return one_off.get_absolute_url()


def _require_free_to_play(company: Company, side: str) -> None:
    if company.is_umpire or side in company.mine:
        message = "This link is for your guest. Send it to them, and it will seat them."
    elif company.mine:
        message = "You already play the other side of this battle."
    elif company.is_over:
        message = "This battle is over."
    elif company.is_computers(side):
        message = "The computer has taken over that side."
    else:
        return
    raise RefusedError("cannot_join", message, status=409)


def _require_host(company: Company, side: str) -> None:
    if not company.may_invite(side):
        message = "You cannot invite anyone to that side. Its own players can."
        raise RefusedError("not_your_side", message, "side", status=403)


def _locked(one_off: OneOff) -> OneOff:
    if latest := OneOff.objects.select_for_update().filter(uuid=one_off.uuid).first():
        return latest
    raise RefusedError("called_off", "This battle has been called off.", status=410)


def _link(one_off: OneOff, side: str, by: User) -> Invitation:
    return invitation_create(
        purpose=PURPOSE,
        target=str(one_off.uuid),
        created_by=by,
        details={"side": side},
        single_use=side != WATCHING,
    )


def _options(setup: Setup, wanted: Mapping[str, object]) -> dict[str, Any]:
    offered = {rule.name: rule for rule in ruleset_named(setup.ruleset).house_rules if rule.choices}
    options = dict(setup.options)
    for name, value in wanted.items():
        if name not in offered:
            message = f'There is no house rule "{name}". Choose from: {", ".join(offered)}.'
            raise RefusedError("no_such_house_rule", message, "house_rules")
        spellings = {str(choice.value).lower(): choice.value for choice in offered[name].choices}
        if (spelt := str(value).lower()) not in spellings:
            message = f"{offered[name].label} must be one of: {', '.join(spellings)}."
            raise RefusedError("bad_house_rule", message, "house_rules")
        options[name] = spellings[spelt]
    return options


def _fielding(
    setup: Setup, side: str, force: str, user: User, limit: int | None, field: str
) -> Setup:
    if force == SCENARIOS_OWN:
        return setup
    setup = with_army(setup, side, army_named(user, setup.ruleset, force, field), limit, field)
    try:
        Battle(ruleset_named(setup.ruleset), setup)
    except SetupError as error:
        raise RefusedError("bad_setup", str(error), field) from None
    return setup


def _make_battle(one_off: OneOff) -> None:
    if one_off.awaited:
        return
    one_off.battle = battle_create(
        one_off.setup,
        seats=Company(one_off, one_off.umpire).players,
        computer=one_off.computer,
        title=one_off.title,
        umpire=one_off.umpire,
        keeps_secrets=False,
        scope=f"{ONE_OFF}{one_off.scenario}:{one_off.uuid.hex}",
    )
    one_off.save(update_fields=["battle"])
