"""When a turn's orders and reports are due (CA-1). Days are counted on the campaign's own clock."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

WEEK = 7


class Timetable(Struct, frozen=True):
    """Turns change on `weekday` (0 is Monday), unless they are not a whole number of weeks long."""

    time_zone: str
    weekday: int
    at: time
    orders_day: int = 2
    reports_day: int = WEEK

    def orders_due(self, opened: datetime) -> datetime:
        """A turn that opens off the beat still gives at least half the usual time."""
        return self._next(self.orders_day, opened + timedelta(days=self.orders_day) / 2)

    def reports_due(self, orders_closed: datetime) -> datetime:
        days = self.reports_day - self.orders_day
        weekly = self.reports_day % WEEK == 0
        least = timedelta(days=max(days / 2, days - WEEK / 2) if weekly else days - 0.5)
        return self._next(self.reports_day, orders_closed + least)

    def _next(self, day_of_turn: int, earliest: datetime) -> datetime:
        zone, weekly = ZoneInfo(self.time_zone), self.reports_day % WEEK == 0
        day = earliest.astimezone(zone).date()
        while True:
            due = datetime.combine(day, self.at, zone).astimezone(UTC)
            on_the_beat = not weekly or day.weekday() == (self.weekday + day_of_turn) % WEEK
            if on_the_beat and due >= earliest:
                return due
            day += timedelta(days=1)
