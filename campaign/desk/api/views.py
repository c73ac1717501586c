"""The umpire's desk. Sending any request again changes nothing."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import Standing, signed_in
from campaign.desk import amendments, players, positions, secrets, selectors
from campaign.desk.api import shapes
from campaign.desk.blockers import Desk
from campaign.desk.events import pending_events
from campaign.desk.latecomers import faction_admit
from campaign.desk.models import Departure, LooseEnd
from campaign.desk.remedies import Deed, remedy_apply
from campaign.desk.rolls import roll_correct
from campaign.desk.secrets import find_desk, find_reported
from campaign.desk.units import TRAITS, Condition, unit_correct
from campaign.war.access import find_campaign
from campaign.war.models import Campaign, Membership
from core.documents import decoded, no_content, shaped_response, takes
from rules.engine.clerk import Claim


def _desk(request: Request, campaign: Campaign, standing: Standing) -> Response:
    desk = Desk(campaign, standing)
    turn = {"turn": desk.turn.uuid, "number": desk.turn.number, "phase": desk.turn.phase}
    waiting = {"blockers": desk.blockers, "events": pending_events(desk, signed_in(request))}
    return shaped_response(turn | waiting | {"deadline": desk.deadline}, shapes.DeskOut)


def _person(row: Membership | Departure) -> shapes.PersonOut:
    return shapes.PersonOut(row.uuid, str(row.user), row.faction.key if row.faction else None)


class DeskView(APIView):
    @takes(None, shapes.DeskOut)
    def get(self, request: Request, slug: str) -> Response:
        """All that holds the turn up, each with its remedies."""
        return _desk(request, *find_desk(request, slug)[:2])

    @takes(shapes.DeedIn, shapes.DeskOut)
    def post(self, request: Request, slug: str) -> Response:
        """Apply a remedy: publish, extend, pause, answer a late order or settle a battle."""
        campaign, standing, _ = find_desk(request, slug)
        deed = asdict(decoded(shapes.DeedIn, request))
        turn = get_object_or_404(campaign.turns.all(), uuid=deed.pop("turn"))
        remedy_apply(Deed(turn, standing, signed_in(request), **deed))
        return _desk(request, campaign, standing)


class PreviewView(APIView):
    @takes(shapes.TurnIn, shapes.PreviewOut)
    def post(self, request: Request, slug: str) -> Response:
        """What publishing would do. It closes the orders."""
        campaign, _, _ = find_desk(request, slug)
        turn = get_object_or_404(campaign.turns.all(), uuid=decoded(shapes.TurnIn, request).turn)
        seen = secrets.turn_look_ahead(turn, by=signed_in(request))
        news = [
            shapes.NewsOut(n.faction.key if n.faction else None, n.text) for n in seen.bulletins
        ]
        sectors = {key: group.sector for key, group in seen.war.board.groups.items()}
        return shaped_response(
            {"sectors": sectors, "news": news, "rolls": seen.rolls}, shapes.PreviewOut
        )


class OpenSecretsView(APIView):
    @takes(shapes.Reasoned)
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Let an umpire who plays correct this faction, for the rest of the turn. All are told."""
        faction = get_object_or_404(find_desk(request, slug)[0].factions.all(), key=key)
        secrets.secrets_open(faction, reason=_reason(request), by=signed_in(request))
        return no_content()


class UnitView(APIView):
    @takes(shapes.UnitIn, list[shapes.ChangeOut])
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Correct a unit. Whatever is left out stays as it is."""
        campaign, _, sight = find_desk(request, slug)
        unit, said = secrets.unit_in_sight(campaign, sight, uuid), decoded(shapes.UnitIn, request)
        traits = {name: value for name in TRAITS if (value := getattr(said, name)) is not None}
        elements = {each.key: Condition(each.status, each.damage) for each in said.elements}
        changes = unit_correct(unit, traits, elements, reason=said.reason, by=signed_in(request))
        return shaped_response(changes, list[shapes.ChangeOut])


class PlaceView(APIView):
    @takes(shapes.PlaceIn)
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Put a group in another sector."""
        faction = secrets.find_faction_at_desk(request, slug, key)
        said, by = decoded(shapes.PlaceIn, request), signed_in(request)
        positions.group_place(faction, said.group, said.sector, reason=said.reason, by=by)
        return no_content()


class ControlView(APIView):
    @takes(shapes.ControlIn)
    def post(self, request: Request, slug: str) -> Response:
        """Give a sector to a faction, or to nobody."""
        campaign, _, _ = find_desk(request, slug)
        said = asdict(decoded(shapes.ControlIn, request))
        positions.control_set(campaign, **said, by=signed_in(request))
        return no_content()


class RollView(APIView):
    @takes(shapes.RollIn)
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Enter another score for a roll. With `seen_to`, it leaves no loose end."""
        campaign, _, sight = find_desk(request, slug)
        roll = secrets.roll_in_sight(campaign, sight, uuid)
        roll_correct(roll, **asdict(decoded(shapes.RollIn, request)), by=signed_in(request))
        return no_content()


class AmendmentView(APIView):
    @takes(None, Claim)
    def get(self, request: Request, slug: str, uuid: UUID) -> Response:
        """The report in force, as a claim to edit and send."""
        campaign, _, sight = find_desk(request, slug)
        sheet = selectors.sheet_to_amend(find_reported(campaign, uuid), sight)
        return shaped_response(sheet.masked(sheet.base), Claim)

    @takes(shapes.AmendmentIn, shapes.OutcomeOut)
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """The difference that a claim makes, or with null a void battle. `post` applies it."""
        campaign, _, sight = find_desk(request, slug)
        engagement, said = find_reported(campaign, uuid), decoded(shapes.AmendmentIn, request)
        sheet, by = selectors.sheet_to_amend(engagement, sight), signed_in(request)
        report = sheet.report(sheet.merged(said.claim)) if said.claim else None
        found = amendments.report_amend(
            engagement,
            report,
            reason=said.reason,
            by=by,
            preview=not said.post,
            redraw_map=said.redraw_map,
        )
        return shaped_response(found.known_to(sight) if found else {}, shapes.OutcomeOut)


class OpenBattleView(APIView):
    @takes(shapes.Reasoned)
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Open a battle's seed and all-seeing replay to every member."""
        engagement = find_reported(find_desk(request, slug)[0], uuid)
        secrets.battle_open_early(engagement, reason=_reason(request), by=signed_in(request))
        return no_content()


class LooseEndsView(APIView):
    @takes(None, list[shapes.LooseEndOut])
    def get(self, request: Request, slug: str) -> Response:
        """What corrections could not apply."""
        campaign, _, sight = find_desk(request, slug)
        rows = selectors.loose_ends_of(campaign).filter(faction__key__in=sight)
        return shaped_response(list(rows), list[shapes.LooseEndOut])


class SettleView(APIView):
    @takes(shapes.Reasoned)
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Say how a loose end was settled."""
        campaign, _, sight = find_desk(request, slug)
        rows = LooseEnd.objects.filter(faction__campaign=campaign, faction__key__in=sight)
        loose_end = get_object_or_404(rows, uuid=uuid)
        amendments.loose_end_settle(loose_end, reason=_reason(request), by=signed_in(request))
        return no_content()


class PlayersView(APIView):
    @takes(None, shapes.PlayersOut)
    def get(self, request: Request, slug: str) -> Response:
        """The members, and those who have left with their force still to be settled."""
        campaign, _, _ = find_desk(request, slug)
        members = map(_person, campaign.memberships.select_related("user", "faction"))
        departures = map(_person, selectors.departures_of(campaign))
        return shaped_response(shapes.PlayersOut([*members], [*departures]), shapes.PlayersOut)


class LatecomerView(APIView):
    @takes(shapes.LatecomerIn, shapes.LatecomerOut)
    def post(self, request: Request, slug: str) -> Response:
        """Bring a new faction into a map war that is under way, in a sector that nobody holds."""
        campaign, _, _ = find_desk(request, slug)
        said = asdict(decoded(shapes.LatecomerIn, request))
        faction = faction_admit(campaign, **said, by=signed_in(request))
        return shaped_response({"faction": faction.key}, shapes.LatecomerOut)


class ReplaceView(APIView):
    @takes(shapes.DepartureIn)
    def post(self, request: Request, slug: str, uuid: UUID) -> Response:
        """Remove a member, or settle a departure, and say what becomes of the force."""
        campaign, _, _ = find_desk(request, slug)
        said, by = asdict(decoded(shapes.DepartureIn, request)), signed_in(request)
        if left := Departure.objects.filter(faction__campaign=campaign, uuid=uuid).first():
            players.departure_settle(left, **said, by=by)
        else:
            players.player_replace(
                get_object_or_404(campaign.memberships.all(), uuid=uuid), **said, by=by
            )
        return no_content()


class LeaveView(APIView):
    @takes(shapes.Reasoned)
    def post(self, request: Request, slug: str) -> Response:
        """Leave the campaign. For any member."""
        campaign, user = find_campaign(request, slug)[0], signed_in(request)
        players.member_leave(campaign, user, reason=_reason(request), by=user)
        return no_content()


def _reason(request: Request) -> str:
    return decoded(shapes.Reasoned, request).reason
