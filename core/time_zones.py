"""The time zones that a person or a league may choose."""

from functools import cache
from zoneinfo import available_timezones

from rest_framework.serializers import ValidationError


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    places = sorted(z for z in available_timezones() if "/" in z and not z.startswith("Etc/"))
    return [(zone, zone.replace("_", " ").replace("/", " / ")) for zone in ["UTC", *places]]


def known_time_zone(zone: str) -> str:
    if zone not in dict(time_zone_choices()):
        raise ValidationError("Use a time zone name such as Europe/London.")
    return zone
