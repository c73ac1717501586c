"""The map editor's forms, and the service that each one calls."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.forms import Form
from django.http import HttpRequest

from campaign.atlas import forms, services
from campaign.atlas.drawing import MapDrawing, opening_drawing
from campaign.atlas.selectors import atlas_of, map_faults
from campaign.war.models import Campaign
from core.pages import refusals_on
from rules.campaign.atlas import Route, Sector


class Editor:
    """One request's worth. Every change is saved as it is made."""

    route_kinds = forms.ROUTE_KINDS

    def __init__(self, request: HttpRequest, campaign: Campaign) -> None:
        self.campaign = campaign
        self.atlas = atlas_of(campaign)
        self.factions = list(campaign.factions.all())
        self.action = request.POST.get("action", "")
        self.chosen = self.atlas.by_key.get((request.POST or request.GET).get("sector", ""))
        self._request = request

    @cached_property
    def forms(self) -> dict[str, Any]:
        """By action. Only the one that was posted is bound."""
        count = len(self.factions)
        made: dict[str, Any] = {
            "add": forms.NewSectorForm(*self._data("add")),
            "generate": forms.GenerateForm(*self._data("generate"), factions=count),
            "ready_made": forms.ReadyMadeForm(*self._data("ready_made"), factions=count),
            "picture": forms.BackdropForm(*self._data("picture")),
            "no_picture": Form(*self._data("no_picture")),
            "clear": Form(*self._data("clear")),
        }
        if sector := self.chosen:
            made |= {
                "move": forms.PlaceForm(*self._data("move")),
                "save": forms.SectorForm(
                    *self._data("save"), sector=sector, factions=self.factions
                ),
                "join": forms.RouteForm(*self._data("join"), sector=sector, atlas=self.atlas),
                "part": Form(*self._data("part")),
                "remove": Form(*self._data("remove")),
            }
        return made

    @property
    def errors(self) -> list[str]:
        form = self.forms.get(self.action)
        if form is None:
            return ["That sector is no longer on the map."] if self.action else []
        return [message for messages in form.errors.values() for message in messages]

    @property
    def map(self) -> MapDrawing:
        return opening_drawing(self.campaign.war_map, self.factions)

    @property
    def faults(self) -> list[str]:
        return map_faults(self.campaign, self.factions)

    @property
    def exits(self) -> list[tuple[Sector, Route]]:
        exits = self.atlas.exits(self.chosen.key) if self.chosen else {}
        return [(self.atlas.by_key[key], route) for key, route in exits.items()]

    def carry_out(self) -> bool:
        form = self.forms.get(self.action)
        if form is not None and form.is_valid():
            with refusals_on(form):
                self._services(form)[self.action]()
                return True
        return False

    def _services(self, form: Any) -> dict[str, Callable[[], object]]:
        campaign, data = self.campaign, form.cleaned_data
        key = self.chosen.key if self.chosen else ""

        def add() -> None:
            self.chosen = services.sector_add(campaign, form.at, data["name"])

        return {
            "add": add,
            "generate": lambda: services.map_generate(campaign, data["size"]),
            "ready_made": lambda: services.map_take_ready_made(campaign, data["ready_made"]),
            "picture": lambda: services.backdrop_set(campaign, data["picture"]),
            "no_picture": lambda: services.backdrop_remove(campaign),
            "clear": lambda: services.map_clear(campaign),
            "move": lambda: services.sector_change(campaign, key, at=form.at),
            "save": lambda: services.sector_change(campaign, key, **form.changes()),
            "join": lambda: services.route_lay(campaign, form.route()),
            "part": lambda: services.route_remove(campaign, (key, form.data.get("to", ""))),
            "remove": lambda: services.sector_remove(campaign, key),
        }

    def _data(self, action: str) -> tuple[Any, ...]:
        return (self._request.POST, self._request.FILES) if action == self.action else ()
