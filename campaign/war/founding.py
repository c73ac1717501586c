"""Setting a campaign up: its factions, its ladder and its rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from uuid import UUID, uuid4

import msgspec
from django.db import IntegrityError, models, transaction
from django.utils.text import slugify

from accounts.models import User
from campaign.scenarios.terms import Terms, terms_named
from campaign.war.announcements import rules_announce
from campaign.war.models import MOST_FACTIONS, Campaign, Faction, Membership, new_seed
from campaign.war.turns import campaign_lock, require_mustering, require_unfinished
from core.errors import RefusedError
from core.names import require_visible
from rules.campaign.ladder import RungPlan, unreachable
from rules.campaign.settings import Settings
from rules.registry import DEFAULT_RULESET, UnknownRulesetError, ruleset_named
from rules.scenarios import ScenarioError

USUAL_FORCE = 4000  # in requisition

MOST_RUNGS = 40
MOST_POINTS = 1_000_000
RESERVED_SLUGS = {"new"}


class Command(models.TextChoices):
    PLAYER = "player", "A player, whom I will invite"
    UMPIRE = "umpire", "Me"
    COMPUTER = "computer", "The computer"


@dataclass(frozen=True)
class FactionPlan:
    name: str
    command: str = Command.PLAYER
    alliance: str = ""

    def check(self) -> None:
        require_visible(self.name, "factions", "A faction's name")
        require_visible(self.alliance, "factions", "An alliance's name")


@transaction.atomic
def campaign_create(
    *,
    umpire: User,
    name: str,
    factions: Sequence[FactionPlan],
    ladder: Sequence[RungPlan] | None,
    settings: Settings | None = None,
    ruleset: str = DEFAULT_RULESET,
    points_limit: int | None = None,
    seed: str = "",
    uuid: UUID | None = None,
    find_terms: Callable[[User, str, str], Terms] = terms_named,
) -> Campaign:
    """With no ladder, it is a map war.

    Asked again with the same `uuid`, it gives the campaign that it made before.
    """
    require_visible(name)
    User.objects.select_for_update(no_key=True).get(pk=umpire.pk)
    if made := Campaign.objects.filter(uuid=uuid).first() if uuid else None:
        if made.memberships.filter(user=umpire, role=Membership.Role.UMPIRE).exists():
            return made
        uuid = None
    try:
        ruleset = ruleset_named(ruleset).key
    except UnknownRulesetError as error:
        raise RefusedError("unknown_ruleset", str(error), "ruleset") from None
    # The usual figures are in requisition, and a game's points may each be worth several.
    rate, settings = ruleset_named(ruleset).workshop.requisition_a_point, settings or Settings()
    if settings.small_group == Settings().small_group:
        settings = msgspec.structs.replace(settings, small_group=settings.small_group // rate)
    if len(factions) < 2:
        raise RefusedError("too_few_factions", "A war needs at least two factions.", "factions")
    campaign = Campaign(
        uuid=uuid or uuid4(),
        name=name,
        kind=Campaign.Kind.MAP if ladder is None else Campaign.Kind.LINKED,
        ruleset=ruleset,
        settings=msgspec.to_builtins(settings),
        points_limit=points_limit or USUAL_FORCE // rate,
        seed=seed or new_seed(),
    )
    _save_with_a_free_slug(campaign)
    campaign.memberships.create(user=umpire, role=Membership.Role.UMPIRE)
    campaign.turns.create(number=0, timeline=campaign.timeline, settings=campaign.settings)
    for plan in factions:
        faction_add(campaign, plan)
    if ladder is not None:
        ladder_lay(campaign, ladder, umpire=umpire, find_terms=find_terms)
    return campaign


@transaction.atomic
def faction_add(campaign: Campaign, plan: FactionPlan) -> Faction:
    campaign_lock(campaign)
    require_mustering(campaign)
    return faction_enter(campaign, plan)


def faction_enter(campaign: Campaign, plan: FactionPlan) -> Faction:
    """The caller holds the lock."""
    plan.check()
    others = list(campaign.factions.all())
    if len(others) == MOST_FACTIONS:
        message = f"A campaign has at most {MOST_FACTIONS} factions."
        raise RefusedError("too_many_factions", message, "factions")
    if any(other.name.casefold() == plan.name.casefold() for other in others):
        message = f"Two factions cannot both be called {plan.name}."
        raise RefusedError("faction_name_taken", message, "factions")
    number, key = len(others) + 1, slugify(plan.name)[:50]
    while not key or key in {other.key for other in others}:
        key = f"{key or 'faction'}-{number}"
    faction = campaign.factions.create(
        number=number,
        key=key,
        name=plan.name,
        is_computer=plan.command == Command.COMPUTER,
        alliance=plan.alliance,
    )
    if plan.command == Command.UMPIRE:
        free_umpire = campaign.memberships.filter(role=Membership.Role.UMPIRE, faction=None)
        if not free_umpire.update(faction=faction):
            raise RefusedError("already_playing", "You can command only one faction.", "factions")
    return faction


@transaction.atomic
def ladder_lay(
    campaign: Campaign,
    plans: Sequence[RungPlan],
    *,
    umpire: User,
    find_terms: Callable[[User, str, str], Terms] = terms_named,
) -> None:
    """Replace the ladder, before the war starts. A scenario that it had stays as it was frozen."""
    campaign_lock(campaign)
    require_mustering(campaign)
    factions = list(campaign.factions.all())
    _check_ladder(tuple(plans), len(factions))
    kept = {
        rung.scenario_key: Terms(rung.scenario_key, rung.terms, rung.house_rules)
        for rung in campaign.rungs.all()
    }
    campaign.rungs.update(on_win=None, on_draw=None, on_loss=None)
    campaign.rungs.all().delete()
    rungs = {}
    for number, plan in enumerate(plans, 1):
        try:
            terms = kept.get(plan.scenario) or find_terms(umpire, campaign.ruleset, plan.scenario)
        except ScenarioError as error:
            raise _bad_ladder(f"Battle {number}: {' '.join(error.faults)}") from None
        rungs[number] = campaign.rungs.create(
            number=number,
            title=plan.title or terms.scenario.title,
            scenario_key=terms.key,
            scenario_title=terms.scenario.title,
            scenario=msgspec.to_builtins(terms.scenario),
            house_rules=terms.house_rules,
            attacker=factions[plan.attacker - 1],
            defender=factions[plan.defender - 1],
        )
    for rung, plan in zip(rungs.values(), plans, strict=True):
        links = (plan.on_win, plan.on_draw, plan.on_loss)
        rung.on_win, rung.on_draw, rung.on_loss = (rungs.get(link or 0) for link in links)
        rung.save()


@transaction.atomic
def campaign_set_rules(campaign: Campaign, settings: Settings) -> None:
    """A turn that has opened keeps its rules, so a change applies from the next."""
    turn = campaign_lock(campaign)
    require_unfinished(campaign)
    before = campaign.rules
    campaign.settings = msgspec.to_builtins(settings)
    campaign.save(update_fields=["settings"])
    if campaign.is_mustering:
        turn.settings = campaign.settings
        turn.save(update_fields=["settings"])
    else:
        rules_announce(turn, before, settings)


def _check_ladder(plans: tuple[RungPlan, ...], factions: int) -> None:
    if not 1 <= len(plans) <= MOST_RUNGS:
        raise _bad_ladder(f"A ladder has from 1 to {MOST_RUNGS} battles.")
    for number, plan in enumerate(plans, 1):
        require_visible(plan.title, "ladder", f"The name of battle {number}")
        if not (1 <= plan.attacker <= factions and 1 <= plan.defender <= factions):
            raise _bad_ladder(f"Battle {number} names a faction that this campaign lacks.")
        if plan.attacker == plan.defender:
            raise _bad_ladder(f"In battle {number}, a faction attacks itself.")
        for link in (plan.on_win, plan.on_draw, plan.on_loss):
            if link is not None and not 1 <= link <= len(plans):
                raise _bad_ladder(f"Battle {number} leads to battle {link}, which is not there.")
    if orphans := unreachable(plans):
        raise _bad_ladder(f"No result leads to battle {orphans[0]}. Link it, or remove it.")


def _bad_ladder(message: str) -> RefusedError:
    return RefusedError("bad_ladder", message, "ladder")


def _save_with_a_free_slug(campaign: Campaign) -> None:
    stem = slugify(campaign.name)[:80] or "campaign"
    taken = {*Campaign.objects.filter(slug__startswith=stem).values_list("slug", flat=True)}
    for number in count(1):
        campaign.slug = stem if number == 1 else f"{stem}-{number}"
        if campaign.slug in taken | RESERVED_SLUGS:
            continue
        try:
            with transaction.atomic():
                campaign.save()
        except IntegrityError:
            if not Campaign.objects.filter(slug=campaign.slug).exists():
                raise
        else:
            return
