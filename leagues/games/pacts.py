"""Agreeing that a campaign counts toward a division (LG-3)."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from accounts import access
from accounts.errands import Errand
from accounts.models import User
from campaign.history.models import Bulletin, Heading
from campaign.war.models import Campaign, Membership
from campaign.war.turns import campaign_lock, current_turn
from core.errors import RefusedError
from core.prepared import Prepared
from leagues.access import Visit, leagues_of, visit_of
from leagues.games.models import Pact
from leagues.games.postings import pact_post, pact_unpost
from leagues.locks import season_lock
from leagues.models import Division, Format, League, Secretary
from leagues.record import note
from notices.models import Kind
from notices.services import notices_withdraw, notify

# A bracket or a ladder has no place for games that it did not arrange.
WITHOUT_A_TABLE = (Format.KNOCKOUT, Format.LADDER)
LAST_TURN = 10_000


@dataclass(frozen=True)
class PactTerms:
    first_turn: int = 1
    counts_computer: bool = False
    counts_all: bool = False


def pacts_in_full() -> QuerySet[Pact]:
    return Pact.objects.select_related("campaign", "division__season__league")


def pacts_seen(division: Division, visit: Visit) -> list[Pact]:
    found = pacts_in_full().filter(division=division)
    return [pact for pact in found if pact.is_agreed or visit.is_secretary]


def divisions_on_offer(user: User) -> QuerySet[Division]:
    """Those with a table, in open seasons that the user may see."""
    seen = Q(season__league__is_public=True) | Q(season__league__in=leagues_of(user))
    divisions = Division.objects.filter(seen, season__closed_at=None)
    divisions = divisions.exclude(format__in=WITHOUT_A_TABLE).select_related("season__league")
    return divisions.order_by("season__league__name", "season", "level", "id")


@Prepared
def _proposed_to(user: User) -> QuerySet[Pact]:
    umpired = Membership.objects.filter(user=user, role=Membership.Role.UMPIRE).values("campaign")
    as_umpire = Q(umpire=None, campaign__in=umpired)
    run = Secretary.objects.filter(user=user).values("league")
    as_secretary = Q(secretary=None, division__season__league__in=run)
    return pacts_in_full().filter(as_umpire | as_secretary, division__season__closed_at=None)


def pact_errands(user: User) -> Iterator[Errand]:
    """The proposals that wait for this umpire or secretary, in one query."""
    for pact in _proposed_to.all(user=user.pk):
        text = f"It is proposed that {pact.campaign} count toward {pact.where}."
        about, url = _where_to_answer(pact)
        yield Errand(about, "warn", text, "Answer", url)


@transaction.atomic
def pact_propose(campaign: Campaign, division: Division, terms: PactTerms, *, by: User) -> Pact:
    """As the umpire, a secretary, or both. Proposing what the other has proposed agrees to it."""
    _lock(campaign, division)
    if division.format in WITHOUT_A_TABLE:
        message = f"{division} has no table, so a campaign cannot count toward it."
        raise RefusedError("no_table", message, "division")
    pact, _ = Pact.objects.get_or_create(asdict(terms), campaign=campaign, division=division)
    if any(getattr(pact, name) != value for name, value in asdict(terms).items()):
        message = f"{campaign} already has other terms with {division}. End those first."
        raise RefusedError("other_terms", message, "division", status=409)
    return pact_agree(pact, by=by)


@transaction.atomic
def pact_agree(pact: Pact, *, by: User) -> Pact:
    """With the second to agree, the battles already fought count too."""
    _lock(pact.campaign, pact.division)
    if (latest := pacts_in_full().filter(pk=pact.pk).first()) is None:
        raise RefusedError("withdrawn", "That proposal has been withdrawn.", status=409)
    pact, (is_umpire, is_secretary) = latest, _offices(latest, by)
    if pact.is_agreed:
        return pact
    pact.umpire = pact.umpire or (by if is_umpire else None)
    pact.secretary = pact.secretary or (by if is_secretary else None)
    pact.save()
    if pact.is_agreed:
        notices_withdraw(f"pact:{pact.uuid}")
        _publish(pact, by, f"{pact.campaign} counts toward {pact.where}. {pact.terms_in_words}")
        pact_post(pact)
    else:
        _ask(pact, by)
    return pact


@transaction.atomic
def pact_end(pact: Pact, *, by: User) -> None:
    """Either may decline or end it while the season is open. Its results leave the table."""
    _offices(pact, by)
    campaign_lock(pact.campaign)
    if (latest := pacts_in_full().filter(pk=pact.pk).first()) is None:
        return
    if latest.is_agreed:
        season_lock(pact.division.season)
        text = f"{pact.campaign} no longer counts toward {pact.where}."
        pact_unpost(latest, text)
        _publish(latest, by, text)
    notices_withdraw(f"pact:{pact.uuid}")
    latest.delete()


def _lock(campaign: Campaign, division: Division) -> None:
    campaign_lock(campaign)
    season_lock(division.season)


def _offices(pact: Pact, user: User) -> tuple[bool, bool]:
    is_umpire = access.standing_of(user, pact.campaign).is_umpire
    is_secretary = visit_of(user, pact.division.season.league).is_secretary
    if not (is_umpire or is_secretary):
        raise PermissionDenied("Only the campaign's umpire or the league's secretary may do that.")
    return is_umpire, is_secretary


def _publish(pact: Pact, by: User, text: str) -> None:
    note(pact.division.season, by, text)
    Bulletin.objects.create(turn=current_turn(pact.campaign), heading=Heading.UMPIRE, text=text)


def _ask(pact: Pact, by: User) -> None:
    league = pact.division.season.league
    if pact.umpire_id:
        asked = list(league.secretaries.values_list("user", flat=True))
    else:
        umpires = pact.campaign.memberships.filter(role=Membership.Role.UMPIRE)
        asked = list(umpires.values_list("user", flat=True))
    about, url = _where_to_answer(pact)
    notify(
        asked,
        kind=Kind.LEAGUE,
        key=f"pact:{pact.uuid}:proposed",
        title=f"{by} asks that {pact.campaign} count toward {league}",
        body=pact.terms_in_words,
        url=url,
        about=about,
    )


def _where_to_answer(pact: Pact) -> tuple[League | Campaign, str]:
    if pact.umpire_id:
        return pact.division.season.league, f"{pact.division.get_absolute_url()}#campaigns"
    return pact.campaign, reverse("games:pacts", args=[pact.campaign.slug])
