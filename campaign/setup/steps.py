"""The steps from a new map war to its first turn."""

from dataclasses import dataclass

from django.urls import reverse

from campaign.war.models import Campaign

_PAGES = {
    "setup:factions": "Factions",
    "setup:map": "Map",
    "setup:victory": "Victory",
    "setup:schedule": "Schedule",
    "war:campaign": "Players and forces",
}


@dataclass(frozen=True)
class Step:
    title: str
    url: str


def steps_of(campaign: Campaign) -> list[Step]:
    return [Step(title, reverse(page, args=[campaign.slug])) for page, title in _PAGES.items()]


def step_after(campaign: Campaign, path: str) -> str:
    urls = [step.url for step in steps_of(campaign)]
    return urls[urls.index(path) + 1]
