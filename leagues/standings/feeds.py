"""Someone's fixtures in every league, as an iCalendar feed."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta

from django.db.models import Count, Max
from django.utils import timezone
from icalendar import Calendar, Event

from accounts.models import User
from leagues.models import Fixture, Seat
from leagues.selectors import fixtures_in_full
from leagues.standings.models import CalendarFeed, new_secret
from leagues.standings.sheets import day_in

GAME_LENGTH = timedelta(hours=3)


def feed_reset(user: User) -> CalendarFeed:
    """Gives the user a new address. The old one, if there was one, stops working."""
    return CalendarFeed.objects.update_or_create(user=user, defaults={"secret": new_secret()})[0]


def feed_close(user: User) -> None:
    CalendarFeed.objects.filter(user=user).delete()


def calendar_of(user: User, absolute: Callable[[str], str]) -> bytes:
    """`absolute` makes a link of a path."""
    calendar = Calendar()
    calendar.add("prodid", "-//Warroom//League fixtures//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", "Warroom fixtures")
    calendar.add("x-published-ttl", "PT1H")
    own = Seat.objects.filter(entry__player__user=user).values("fixture")
    # Every change to a fixture is on record, so their number is the event's version.
    fixtures = fixtures_in_full().filter(pk__in=own).order_by("pk")
    for fixture in fixtures.annotate(version=Count("changes"), changed=Max("changes__at")):
        if start := _start(fixture):
            event = _event(fixture, start, absolute(fixture.get_absolute_url()))
            event.add("sequence", fixture.version)
            event.add("dtstamp", fixture.changed or timezone.now())
            calendar.add_component(event)
    return bytes(calendar.to_ical())


def _start(fixture: Fixture) -> datetime | date | None:
    """Its own time or, with none, the whole of the last day of its round."""
    if fixture.scheduled_at:
        return fixture.scheduled_at.astimezone(UTC)
    moment = fixture.round and (fixture.round.ends_at or fixture.round.starts_at)
    return day_in(fixture.division.season.league, moment) if moment else None


def _event(fixture: Fixture, start: datetime | date, link: str) -> Event:
    season, is_timed = fixture.division.season, isinstance(start, datetime)
    state, prefix = "CONFIRMED", ""
    if fixture.is_void:
        state, prefix = "CANCELLED", "Called off: "
    elif fixture.is_postponed and not is_timed and not fixture.is_settled:
        state, prefix = "TENTATIVE", "Postponed: "
    elif fixture.due_at and not is_timed and not fixture.is_settled:
        prefix = "Last day to play: "
    where = ", ".join(map(str, filter(None, (season, fixture.division, fixture.round))))
    event = Event()
    event.add("uid", f"{fixture.uuid}@warroom")
    event.add("summary", f"{prefix}{fixture} ({season.league})")
    event.add("description", f"{where}\n{fixture.terms.terms_in_words}\n{link}")
    event.add("url", link)
    event.add("status", state)
    event.add("dtstart", start)
    event.add("dtend", start + (GAME_LENGTH if is_timed else timedelta(days=1)))
    event.add("transp", "OPAQUE" if is_timed and not fixture.is_bye else "TRANSPARENT")
    if fixture.venue:
        event.add("location", fixture.venue)
    return event
