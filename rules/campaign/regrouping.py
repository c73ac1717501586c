"""Two worn units becoming one, and the size that no unit may pass (CA-29)."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rules.campaign.aftermath import Mettle
from rules.campaign.settings import Settings
from rules.engine.workshop import Kind, Profile


def regrouped(joined: Mettle, size: int, joiner: Mettle, joiner_size: int) -> Mettle:
    """The better leader, the larger unit's quality, and the mean confidence, rounded up.

    Experience goes with the quality, and a leader keeps their wins. Ties go to the unit joined.
    """
    larger = joiner if joiner_size > size else joined
    led = joiner if joiner.leadership < joined.leadership else joined
    mean = -(-(joined.confidence.rank + joiner.confidence.rank) // 2)
    return replace(
        larger,
        leadership=led.leadership,
        leader_wins=led.leader_wins,
        confidence=joined.confidence.shifted(mean - joined.confidence.rank),
    )


def misfits(profiles: Sequence[Profile], settings: Settings) -> Iterator[str]:
    """Why these elements could not be one unit. Each reason follows the unit's name."""
    teams = sum(profile.kind is Kind.TEAM for profile in profiles)
    for number, most, what in (
        (len(profiles) - teams, settings.most_vehicles, "vehicles"),
        (teams, settings.most_teams, "teams"),
    ):
        if number > most:
            yield f"would have {number} {what}, and a unit has {most} at most."
    if len({profile.gun_class for profile in profiles if profile.munitions}) > 1:
        yield "would have guns that fire different ammunition."
